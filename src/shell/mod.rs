//! The shell model: walks the tree as Bash would, and records effects where Bash would act.
//!
//! Every path is followed. Where paths meet, each variable, file and directory keeps all the
//! values that it may have. Nothing here knows a rule.

mod builtins;
mod exec;
mod expand;
mod files;
mod launch;
mod recorder;
mod secrecy;
mod situation;
mod state;
#[cfg(test)]
mod tests;
mod values;

use std::rc::Rc;

use self::files::{Disk, Files};
use self::recorder::{Place, Recorder, TextKind};
use self::state::secrets::Lookout;
use self::values::Values;
use crate::limits::{Budget, Limit};
use crate::machine::Machine;
use crate::model::action::Action;
use crate::model::effect::{Effect, Unknown};
use crate::model::text::Text;
use crate::model::trust::{Topic, Trust};
use crate::programs::Catalog;

/// What the model starts from.
#[derive(Clone)]
pub(crate) enum Start<'a> {
    Script(&'a str),
    /// What a tool does without a shell.
    Actions(Vec<Action>),
    /// What the tool of this name does, and then what it may do.
    Tool(Text, Vec<Action>, Vec<Action>),
}

/// The effects of starting in `directory`. `length` is that of the text which spans refer to.
pub(crate) fn effects(
    start: Start,
    length: usize,
    directory: Text,
    has_input: bool,
    machine: &dyn Machine,
    catalog: &Catalog,
    trust: &dyn Trust,
) -> Vec<Effect> {
    let judged = Judged {
        length,
        directory,
        has_input,
        machine,
        catalog,
        trust,
    };
    let budget = Budget::new();
    if !trust.asks(Topic::Secrets) {
        return judged.follow(start, budget, None);
    }
    let (lookout, again) = (Lookout::new(trust), budget.for_another_pass());
    let veiled = judged.follow(start.clone(), budget, Some(&lookout));
    if lookout.veils.is_empty() {
        return veiled;
    }
    let real = judged.follow(start, again, None);
    secrecy::combined(veiled, real, &lookout.veils.values())
}

/// What each pass over a request starts from.
struct Judged<'s> {
    length: usize,
    directory: Text,
    has_input: bool,
    machine: &'s dyn Machine,
    catalog: &'s Catalog,
    trust: &'s dyn Trust,
}

impl<'s> Judged<'s> {
    /// With a `lookout`, a hole stands for each secret.
    fn follow(
        &self,
        start: Start<'s>,
        budget: Budget,
        lookout: Option<&'s Lookout>,
    ) -> Vec<Effect> {
        let mut shell = Shell {
            catalog: self.catalog,
            trust: self.trust,
            root: self.directory.clone(),
            state: state::State::new(self.directory.clone(), self.machine),
            flow: exec::control::Flow::default(),
            plumbing: exec::streams::Plumbing::default(),
            command: match start {
                Start::Script(text) => text,
                Start::Actions(_) | Start::Tool(..) => "",
            },
            recorder: Recorder::at(Place {
                span: 0..self.length,
                via: [].into(),
                task: None,
                text: TextKind::ORIGINAL,
            }),
            facts: situation::Facts::for_rules(self.trust),
            budget,
            values: Values::default(),
            disk: Disk::new(self.machine),
            running: exec::Running::default(),
            depth: 0,
            site: 0,
        };
        if let Some(lookout) = lookout {
            shell.follow_secrets(lookout);
        }
        if self.has_input {
            let input = shell.files().unknown_stream();
            shell.replace_descriptor("0", input);
        }
        match start {
            Start::Script(text) => drop(shell.run_text(text)),
            Start::Actions(actions) => shell.perform(&Rc::from([]), actions),
            Start::Tool(name, actions, possible) => {
                shell.perform(&Rc::from([]), actions);
                shell.suppose(&name, None, possible);
            }
        }
        shell.end_process();
        shell.report_filings(0);
        if shell.values.veils.is_full() {
            shell.record_limit(Limit::Secrets);
        }
        if let Some(limit) = shell.budget.exceeded() {
            shell.record_unknown(Unknown::Limit(limit), "");
        }
        shell.recorder.finish()
    }
}

struct Shell<'s> {
    catalog: &'s Catalog,
    trust: &'s dyn Trust,
    state: state::State<'s>,
    flow: exec::control::Flow<'s>,
    plumbing: exec::streams::Plumbing,
    /// The request's directory.
    root: Text,
    /// The text that is judged.
    command: &'s str,
    recorder: Recorder,
    facts: situation::Facts,
    budget: Budget,
    values: Values,
    disk: Disk<'s>,
    running: exec::Running<'s>,
    depth: usize,
    /// Where the current command starts in its own text.
    site: usize,
}

impl<'s> Shell<'s> {
    fn files(&mut self) -> Files<'_, 's> {
        let (disk, state) = (&mut self.disk, &mut self.state);
        Files::new(disk, state, &mut self.values, &mut self.budget, self.site)
    }
}
