//! Variables as commands change them: scopes, unsetting, and reporting a change.

use std::collections::BTreeSet;

use crate::limits::Limit;
use crate::model::effect::{Effect, EffectKind, VariableChange};
use crate::model::text::{Text, UNKNOWN};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::expand::{World, subscripts};
use crate::shell::state::Status;
use crate::shell::state::variables::{may_be_name, split_subscript};
use crate::shell::values::value::{Attributes, Index, Value};
use crate::shell::values::{choices, is_open};
use crate::syntax;

impl Shell<'_> {
    pub fn record_change(&mut self, subject: &str, change: VariableChange) {
        if change == VariableChange::Set {
            self.record_setting(subject, &[]);
        } else if may_be_name(subject) {
            let name = subject.to_owned();
            self.record(EffectKind::Variable { name, change }, subject);
        }
    }

    /// Reports that a variable is given one of `values`, or with none an unknown one.
    pub fn record_setting(&mut self, subject: &str, values: &[Text]) {
        let (name, change) = (subject.to_owned(), VariableChange::Set);
        let kind = may_be_name(subject).then_some(EffectKind::Variable { name, change });
        let Some(effect) = kind.and_then(|kind| self.effect(kind, subject)) else {
            return;
        };
        if !self.facts.asked.values {
            self.add_situated(effect, None);
            return;
        }
        let unknown = values.is_empty().then(|| UNKNOWN.to_string());
        for value in values.iter().chain(&unknown) {
            // Each round of a loop may give another value, and all are kept.
            if self.budget.steps(value.len() / 256) {
                let value = Some(value.clone());
                self.add_situated(
                    Effect {
                        value,
                        ..effect.clone()
                    },
                    None,
                );
            }
        }
    }

    pub fn exported_names(&mut self) -> Vec<Text> {
        let mut names = self.state.variable_names();
        self.budget.steps(names.len());
        names.retain(|name| !self.state.exported_texts(name).is_empty());
        names
    }

    /// Runs `run`, and then uncovers the variables that it made local.
    pub fn in_scope(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        self.running.scopes.push(Vec::new());
        let status = run(self);
        for name in self.running.scopes.pop().unwrap_or_default() {
            if self.state.scope_of(&name) > self.running.scopes.len() {
                self.state.uncover(&name);
            }
        }
        status
    }

    /// Hides `name` behind an unset variable of the scope at this depth.
    pub fn make_local(&mut self, name: &str, scope: usize) {
        if let Some(names) = self.running.scopes.get_mut(scope.wrapping_sub(1))
            && self.state.hide(name, scope)
        {
            names.push(name.to_owned());
        }
    }

    /// Runs `run` on `name`, or if `global` on the global variable that it may hide.
    pub fn reaching(&mut self, name: &str, global: bool, run: impl FnOnce(&mut Self)) {
        let scope = if global { 0 } else { usize::MAX };
        let locals = self.state.uncover_to(name, scope);
        run(self);
        self.state.cover(name, locals);
    }

    /// Unsets `target`, which is not followed if it is a reference.
    pub fn unset(&mut self, target: &str) {
        let (name, subscript) = split_subscript(target);
        self.record_change(name, VariableChange::Unset);
        let attributes = self.state.attributes(name);
        if !syntax::is_name(name) || attributes.readonly == Truth::Yes {
            return;
        }
        let is_of_other_scope = !attributes.partly_local
            && ![0, self.flow.function_scope].contains(&self.state.scope_of(name));
        self.branch(
            attributes.readonly.negated_if(true),
            |shell| match subscript.filter(|subscript| !matches!(*subscript, "@" | "*")) {
                Some(subscript) => {
                    let indices = subscripts::of_text(shell, name, subscript);
                    shell.for_each(indices, |shell, index| shell.unset_element(name, &index));
                }
                None if is_of_other_scope => drop(shell.state.uncover(name)),
                None => shell.state.update(name, |variable| {
                    variable.values = vec![Value::Unset];
                    variable.attributes = Attributes::default();
                }),
            },
        );
    }

    fn unset_element(&mut self, name: &str, index: &Index) {
        // After an element that may be several or none, the indices are not what they seem.
        let items = self.state.lists_of(name).concat();
        self.budget.steps(items.len() / 16);
        let loose = items
            .into_iter()
            .find(|item| self.values.may_be_several(item));
        if index.is_known() {
            self.state.remove_element(name, index);
        }
        if let Some(hole) = loose.and_then(|item| item.chars().rfind(|&c| is_open(c))) {
            let any = Value::list(&[hole.to_string()]);
            (self.state).update(name, |variable| choices::add(&mut variable.values, any));
        }
        // An element whose own index is unknown may be the one that is meant.
        let is_any = matches!(index, Index::Unknown(..) | Index::Number(..0));
        let (mut indices, mut size) = (BTreeSet::new(), 0);
        let variable = self.state.variable(name);
        for value in variable.iter().flat_map(|variable| &variable.values) {
            // More values than the cap are summed up, and the two ends decide what stays known.
            let array = value.clone().into_array();
            let has_unknown = array.keys().next_back().is_some_and(|at| !at.is_known());
            if !index.is_known() || has_unknown {
                let keys = (array.keys()).filter(|at| is_any || !at.is_known());
                let first = keys.take(Limit::Values.most());
                indices.extend(first.chain(array.keys().next_back()).cloned());
            }
            size += array.len();
        }
        self.perhaps(|shell| {
            shell.for_each(Vec::from_iter(indices), |shell, index| {
                if shell.budget.steps(size / 4) {
                    shell.state.remove_element(name, &index);
                }
            })
        });
    }
}
