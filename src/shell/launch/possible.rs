//! Possible effects: what a program may do with words and variables that guard cannot explain.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::model::action::{Action, Launch};
use crate::model::effect::{Inference, Unknown};
use crate::model::path::FileKind;
use crate::model::text::Text;
use crate::model::trust::Topic;
use crate::model::truth::Truth;
use crate::programs::lists_names;
use crate::shell::Shell;

/// Later words are taken for hosts without a look at the disk, which is only stricter.
const FILES_LOOKED_FOR: usize = 1024;

impl Shell<'_> {
    /// Records what `taker` may do with `words`, which may be the value of its `variable`.
    /// Nothing that this changes or prints lasts. Gives the words that no command among them explains.
    pub fn infer<'w>(
        &mut self,
        taker: &str,
        variable: Option<&str>,
        words: &'w [Text],
    ) -> &'w [Text] {
        let size: usize = words.iter().map(|word| 4 + word.len()).sum();
        let mut actions = match self.budget.steps(size / 64) {
            true => self.catalog.infer(words),
            false => return &[],
        };
        // `transfer.sh` is a file where there is one.
        let bare: BTreeSet<&Text> = words.iter().take(FILES_LOOKED_FOR).collect();
        actions.retain(|action| {
            !matches!(action, Action::Host(host) if bare.contains(host) && self.files().kind(host) == Some(FileKind::File))
        });
        let explained = actions.iter().map(|action| match action {
            Action::Run { argv, .. } if words.ends_with(argv) => argv.len(),
            _ => 0,
        });
        let own = &words[..words.len() - explained.max().unwrap_or(0)];
        self.suppose(taker, variable, actions);
        if self.trust.asks(Topic::Reads) {
            self.infer_reads(|shell| shell.inference(taker, variable), own);
        }
        own
    }

    fn inference(&self, taker: &str, variable: Option<&str>) -> Inference {
        Inference {
            taker: self.unless_a_value(taker),
            variable: variable.map(|name| self.unless_a_value(name)),
        }
    }

    /// Records `actions` as what `taker` may do.
    pub fn suppose(&mut self, taker: &str, variable: Option<&str>, actions: Vec<Action>) {
        if actions.is_empty() {
            return;
        }
        let outer = self.recorder.suppose(self.inference(taker, variable));
        let starts_more =
            |action: &Action| matches!(action, Action::Run { .. } | Action::Code { .. });
        let (commands, names): (Vec<_>, Vec<_>) = actions.into_iter().partition(starts_more);
        for action in names {
            self.act(&Rc::from([]), action);
        }
        // A guess has the allowance of a script, so that following it gets no command denied.
        if !commands.is_empty() && self.budget.enter_script() {
            self.aside(|shell| shell.perform(&Rc::from([taker.to_owned()]), commands));
            if let Some(limit) = self.budget.leave_script() {
                self.record_unknown(Unknown::Limit(limit), "");
            }
        }
        self.recorder.resume(outer);
    }

    /// Records what `taker`, which can run any code, may do with the variables that the command
    /// gives it. Each value counts once, for the first such program.
    pub fn infer_from_environment(&mut self, taker: &str, launch: &Launch) {
        let is_replaced = |name: &str| {
            launch
                .unset
                .iter()
                .chain(launch.set.iter().map(|(name, _)| name))
                .any(|other| other == name)
        };
        let mut names: Vec<Text> = launch.pass.clone();
        if !launch.elsewhere && !launch.clear_environment {
            let changed = self.running.inherited.changed_keys(&self.state.variables);
            names.extend(changed.iter().map(|name| name.to_string()));
            if launch.set.is_empty() && launch.unset.is_empty() {
                self.running.inherited = self.state.variables.clone();
            }
        }
        self.budget.steps(names.len() * (1 + launch.set.len() / 16));
        let mut given: Vec<(Text, Text)> = Vec::new();
        for name in names.iter().filter(|name| !is_replaced(name)) {
            if self.state.attributes(name).exported != Truth::No {
                let own = self
                    .state
                    .environment
                    .and_then(|machine| machine.variable(name));
                let values = self
                    .state
                    .texts_of(name)
                    .into_iter()
                    .filter(|value| Some(value) != own.as_ref());
                given.extend(values.map(|value| (name.clone(), value)));
            }
        }
        // Of several values for one name, the child gets the last.
        let set: BTreeMap<&Text, &Text> = launch
            .set
            .iter()
            .map(|(name, value)| (name, value))
            .collect();
        let set = set
            .into_iter()
            .filter(|(name, _)| !launch.explained.contains(name));
        given.extend(set.map(|(name, value)| (name.clone(), value.clone())));
        for (name, value) in given {
            if !lists_names(&name) && self.running.explained.insert((name.clone(), value.clone())) {
                self.infer(taker, Some(&name), &[value]);
            }
        }
    }
}
