//! The facts of the place where an effect happens. Only those that a rule asks for are worked out.

mod removals;

use std::rc::Rc;
use std::sync::Arc;

use super::Shell;
use super::files::Entry;
use super::launch::Process;
use super::recorder::Slot;
use super::values::map::Map;
use crate::model::action::{Action, Launch};
use crate::model::effect::{Effect, EffectKind};
use crate::model::situation::{Checkout, Fact, Situation, Whereabouts};
use crate::model::text::{Partial, Text, UNKNOWN};
use crate::model::trust::{Topic, Trust};
use crate::model::{host, path};
use crate::programs::checkouts;

/// Which facts some rule asks for.
#[derive(Clone, Copy)]
pub struct Asked {
    directory: bool,
    checkout: bool,
    context: bool,
    server: bool,
    pub exists: bool,
    pub values: bool,
}

impl Asked {
    fn any_fact(self) -> bool {
        self.directory || self.checkout || self.context || self.server || self.exists
    }
}

/// What is true while one program is at work.
#[derive(Clone, Default)]
pub struct Program {
    /// What it has said of itself.
    own: Option<Rc<Whereabouts>>,
    /// The context and server of the machine or container that it runs in.
    outer: Option<Rc<Whereabouts>>,
    /// The situation of its run, which was recorded before it said anything.
    run: Option<Slot>,
}

/// The checkout that was looked at last, which most effects share.
struct Seen {
    directory: Text,
    repository: Option<Text>,
    files: Map<Rc<[Entry]>>,
    checkout: Checkout,
}

pub struct Facts {
    pub asked: Asked,
    pub program: Program,
    seen: Option<Seen>,
    latest: Option<Arc<Situation>>,
}

impl Facts {
    pub fn for_rules(trust: &dyn Trust) -> Self {
        Self {
            asked: Asked {
                directory: trust.asks(Topic::Directory),
                checkout: trust.asks(Topic::Branch) || trust.asks(Topic::LinkedWorktree),
                context: trust.asks(Topic::Context),
                server: trust.asks(Topic::Server),
                exists: trust.asks(Topic::Exists),
                values: trust.asks(Topic::Values),
            },
            program: Program::default(),
            seen: None,
            latest: None,
        }
    }
}

impl Shell<'_> {
    /// Records `effect` in the situation of each directory that the shell may be in, and gives its
    /// place in the list. `exists` is for a path that has been changed since it was looked at.
    pub fn add_situated(&mut self, effect: Effect, exists: Option<Fact<bool>>) -> Option<usize> {
        if !self.facts.asked.any_fact() {
            return self.recorder.add(effect);
        }
        let exists = exists.unwrap_or_else(|| match &effect.kind {
            EffectKind::Script { path }
            | EffectKind::Read { path, .. }
            | EffectKind::Write { path, .. }
            | EffectKind::Fill { path }
                if self.facts.asked.exists =>
            {
                self.files().existence(path)
            }
            _ => vec![None],
        });
        let value = effect.value.clone();
        let at = self.recorder.add_unplaced(effect)?;
        for directory in Rc::clone(&self.state.directories).iter() {
            let situation = self.situation(directory, exists.clone());
            self.recorder.situate(at, Some(situation), value.clone());
        }
        Some(at)
    }

    /// Records the run of a program, whose situation [`Self::as_program`] gives.
    pub fn record_start(&mut self, argv: &[Text]) -> Option<usize> {
        let effect = self.run_effect(argv)?;
        self.recorder.add_unplaced(effect)
    }

    /// Records that the program at work does just what `argv` would.
    pub fn record_equivalent(&mut self, argv: &[Text]) {
        let may_be_scratch = self.recorder.may_tag();
        self.record_run(argv);
        if !may_be_scratch {
            self.recorder.forbid_tag();
        }
    }

    /// Runs `work` as the program whose run is the effect at `run`, in the one current directory.
    pub fn as_program<T>(&mut self, run: Option<usize>, work: impl FnOnce(&mut Self) -> T) -> T {
        if !self.facts.asked.any_fact() {
            return work(self);
        }
        let before = self.facts.program.clone();
        self.facts.program.own = None;
        self.facts.program.run = run.map(|at| {
            let situation = self.situation_here();
            self.recorder.situate(at, Some(situation), None)
        });
        let result = work(self);
        self.facts.program = before;
        result
    }

    /// Takes in what a program says of itself before any of its `actions`, for its run too.
    pub fn hear_whereabouts(&mut self, actions: &[Action]) {
        if !self.facts.asked.any_fact() {
            return;
        }
        let mut all: Option<Whereabouts> = None;
        for said in actions.iter().filter_map(Action::whereabouts) {
            all.get_or_insert_default().widen(said);
        }
        let Some(all) = all else { return };
        self.go_by(&all);
        if let Some(slot) = self.facts.program.run.take() {
            let situation = self.situation_here();
            self.recorder.correct(slot, situation);
        }
    }

    /// Lets what `said` holds replace what the program has said before.
    pub fn go_by(&mut self, said: &Whereabouts) {
        if self.facts.asked.any_fact() {
            Rc::make_mut(self.facts.program.own.get_or_insert_default()).update(said);
        }
    }

    /// A child on another machine or in a container is where its parent said that it works.
    pub fn situate_child(&mut self, launch: &Launch) {
        let Program { own, outer, run } = &mut self.facts.program;
        let (own, _) = (own.take(), run.take());
        if !launch.elsewhere || !self.facts.asked.any_fact() {
            return;
        }
        let (own, before) = (own.unwrap_or_default(), outer.take().unwrap_or_default());
        let mut server = own.server.clone();
        if server.is_empty() && launch.container.is_none() {
            server.push(Some(UNKNOWN.to_string()));
        }
        *outer = Some(Rc::new(Whereabouts {
            context: within(&own.context, &before.context, |_| true),
            server: within(&server, &before.server, |name| !host::is_loopback(name)),
            ..Whereabouts::default()
        }));
    }

    fn situation_here(&mut self) -> Arc<Situation> {
        let directory = self.state.directory().to_owned();
        self.situation(&directory, vec![None])
    }

    fn situation(&mut self, directory: &str, exists: Fact<bool>) -> Arc<Situation> {
        let (asked, Program { own, outer, .. }) = (self.facts.asked, self.facts.program.clone());
        let nowhere = Whereabouts::default();
        let [own, outer] = [&own, &outer].map(|said| said.as_deref().unwrap_or(&nowhere));
        let mut situation = Situation::default();
        if asked.directory || asked.checkout {
            let directory = path::absolute(directory, own.directory.as_deref().unwrap_or("."));
            if asked.checkout {
                let checkout = self.checkout(&directory, own.repository.as_deref());
                situation.branch = checkout.branch;
                situation.linked_worktree = checkout.is_linked;
            }
            situation.directory = vec![Some(directory)];
        }
        if asked.context {
            situation.context = within(&own.context, &outer.context, |_| true);
        }
        if asked.server {
            let services = self.state.container.as_deref();
            let is_container = |name: &Text| {
                services.is_some_and(|all| all.contains(name) || host::is_internal(name))
            };
            situation.server = within(&own.server, &outer.server, |name| {
                !host::is_loopback(name) && !is_container(name)
            });
        }
        if asked.exists {
            situation.exists = exists;
        }
        match &self.facts.latest {
            Some(latest) if **latest == situation => Arc::clone(latest),
            _ => Arc::clone(self.facts.latest.insert(Arc::new(situation))),
        }
    }

    fn checkout(&mut self, directory: &str, repository: Option<&str>) -> Checkout {
        let is_unseen = self.state.elsewhere || directory.has_open_hole();
        let (files, argv) = (self.state.files.clone(), &Rc::from([]));
        let around = &mut Process { shell: self, argv };
        let repository = (repository.map(Text::from)).or_else(|| checkouts::named(around));
        if is_unseen {
            // There, only a branch that the command has switched to is known.
            let Checkout { branch, .. } = checkouts::at(around, directory, repository.as_deref());
            let unknown = Checkout::unknown();
            return match branch == [None] {
                true => unknown,
                false => Checkout { branch, ..unknown },
            };
        }
        if let Some(seen) = &mut around.shell.facts.seen
            && (seen.directory == directory && seen.repository == repository)
            && !(seen.files.changed_keys(&files).iter())
                .any(|file| checkouts::could_change(file, directory))
        {
            seen.files = files;
            return seen.checkout.clone();
        }
        let checkout = checkouts::at(around, directory, repository.as_deref());
        self.facts.seen = Some(Seen {
            directory: directory.to_owned(),
            repository,
            files,
            checkout: checkout.clone(),
        });
        checkout
    }
}

/// The values of `own` that count. Where one does not, those of `outer` stand in.
fn within(own: &Fact<Text>, outer: &Fact<Text>, counts: impl Fn(&Text) -> bool) -> Fact<Text> {
    let mut values = own.clone();
    values.retain(|value| value.as_ref().is_some_and(&counts));
    if values.is_empty() || values.len() < own.len() {
        values.extend(
            outer
                .iter()
                .cloned()
                .chain(outer.is_empty().then_some(None)),
        );
    }
    values
}
