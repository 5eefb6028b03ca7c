//! Where a command runs: in whose text, how deep and by which way, and reporting effects from there.

use crate::limits::{self, Limit, Outcome};
use crate::model::effect::{Effect, EffectKind, Scope, Unknown};
use crate::model::host;
use crate::model::text::{Partial, Text};
use crate::shell::Shell;
use crate::shell::recorder::TextKind;
use crate::shell::state::Status;
use crate::syntax::{Problem, SyntaxError};

/// What meeting the depth limit costs, so that endless recursion that branches ends promptly.
const STEPS_PER_DEAD_END: usize = 10_000;

impl Shell<'_> {
    /// Records an effect. The holes in `subject` give its source.
    pub fn record(&mut self, kind: EffectKind, subject: &str) {
        if let Some(effect) = self.effect(kind, subject) {
            self.add_situated(effect, None);
        }
    }

    /// The effect `kind` as it would be recorded here, if at all.
    pub fn effect(&mut self, kind: EffectKind, subject: &str) -> Option<Effect> {
        // Past a limit, values are cut short, and effects made from them would mislead.
        if self.budget.exceeded().is_none()
            || matches!(kind, EffectKind::Unknown(Unknown::Limit(_)))
        {
            let mut effect = self.recorder.effect(kind, subject, &self.values);
            if let EffectKind::Module { name } = &effect.kind
                && !self.text().is_on_disk
            {
                let holder = self.unless_a_value(name);
                effect.variable = holder.strip_prefix('$').map(Text::from);
            }
            if let EffectKind::Host { host } = &effect.kind {
                effect.variable = self.variable_behind(host);
                effect.is_internal = (self.state.container.as_ref())
                    .is_some_and(|services| services.contains(host) || host::is_internal(host));
            }
            return Some(effect);
        }
        None
    }

    pub fn record_run(&mut self, argv: &[Text]) {
        if let Some(effect) = self.run_effect(argv) {
            self.add_situated(effect, None);
        }
    }

    pub fn run_effect(&mut self, argv: &[Text]) -> Option<Effect> {
        let size = argv.iter().map(|word| word.len() + size_of::<Text>()).sum();
        self.budget.text(size).then_some(())?;
        let unknown = argv.iter().find(|word| !word.is_known());
        let argv = argv.to_vec();
        self.effect(EffectKind::Run { argv }, unknown.map_or("", String::as_str))
    }

    pub fn record_unknown(&mut self, what: Unknown, cause: &str) {
        self.record(EffectKind::Unknown(what), cause);
    }

    /// Records an unknown under the `[unresolved]` setting of `scope`, whatever the text's own.
    pub fn record_in(&mut self, scope: Scope, what: Unknown, cause: &str) {
        let outer = self.recorder.enter(TextKind {
            scope,
            ..self.text()
        });
        self.record_unknown(what, cause);
        self.recorder.enter(outer);
    }

    /// A limit in the command's own Python or JavaScript denies. In a script on disk it is the
    /// scripts' share that has run out, whereas the time limit denies everywhere.
    pub fn record_limit(&mut self, mut limit: Limit) {
        let is_on_disk = self.text().is_on_disk;
        if is_on_disk && limit == Limit::Time && self.budget.scripts_had_their_time() {
            limit = Limit::Steps;
        }
        let scope = match limit.outcome() {
            _ if is_on_disk => Scope::Script,
            Outcome::Unread => Scope::Script,
            Outcome::Unresolved | Outcome::Widens => self.text().scope,
            _ => Scope::Command,
        };
        self.record_in(scope, Unknown::Limit(limit), "");
    }

    pub fn record_error(&mut self, error: &SyntaxError) {
        let outer = self.recorder.move_to(&error.span);
        match &error.problem {
            Problem::Invalid(reason) => self.record_unknown(Unknown::Invalid(reason.clone()), ""),
            Problem::Limit(limit) => self.record_unknown(Unknown::Limit(*limit), ""),
        }
        self.recorder.move_to(&outer);
    }

    /// Whose text is being run.
    pub fn text(&self) -> TextKind {
        self.recorder.place().text
    }

    /// The kind of any text that the current text hands to a shell.
    pub fn derived_text(&self) -> TextKind {
        TextKind {
            is_original: false,
            ..self.text()
        }
    }

    /// Runs `run` one level deeper, unless that is too deep or the budget is spent.
    pub fn nested(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        if self.depth >= limits::DEPTH {
            self.record_limit(Limit::Depth);
            self.budget.steps(STEPS_PER_DEAD_END);
            return None;
        }
        if !self.budget.steps(1) {
            return None;
        }
        self.depth += 1;
        let status = run(self);
        self.depth -= 1;
        status
    }

    /// Runs `run` as something that the wrapper, function or script `name` leads to.
    pub fn through(&mut self, name: &str, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let name: String = name.shown().chars().take(100).collect();
        let via = &self.recorder.place().via;
        self.budget.steps(via.len() / 2);
        let via = via.iter().cloned().chain([name]).collect();
        let outer = self.recorder.reroute(via);
        let status = self.nested(run);
        self.recorder.reroute(outer);
        status
    }

    /// Runs `run` as part of another text. Each text on disk has an allowance of its own, so that
    /// its caller goes on if it is given up.
    pub fn in_text(&mut self, text: TextKind, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let outer = self.recorder.enter(text);
        let before = (text.is_on_disk && self.budget.enter_script()).then(|| self.state.clone());
        let is_called_back =
            outer.is_on_disk && !text.is_on_disk && self.budget.exceeded().is_none();
        let mut status = run(self);
        if let Some(before) = before
            && let Some(limit) = self.budget.leave_script()
        {
            self.record_unknown(Unknown::Limit(limit), "");
            self.merge(before);
            status = None;
        }
        // A function or trap of the command's own is not excused with the script that it runs in.
        if is_called_back && let Some(limit) = self.budget.exceeded() {
            self.record_limit(limit);
        }
        self.recorder.enter(outer);
        status
    }
}
