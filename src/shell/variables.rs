//! Reading and changing variables.

use std::rc::Rc;

use super::holes::Origin;
use super::state::State;
use super::value::{Attributes, Exported, Index, Value, Variable, next_index};
use super::{Shell, choices};
use crate::effect::{EffectKind, Unknown, VariableChange};
use crate::syntax::{self, Assigned, Assignment};
use crate::text::{self, NUMBER, Partial, Text, is_hole};

/// The positional parameters are kept as an array under this name.
pub(super) const POSITIONAL: &str = "@";
/// Bash gives up on a longer chain of name references too.
const MOST_REFERENCES: usize = 8;

/// One element of an array assignment, expanded.
#[derive(Clone, PartialEq)]
pub(super) struct Element {
    pub subscript: Option<Text>,
    pub text: Text,
}

impl choices::Summary for Vec<Element> {
    fn summary(all: &[Self]) -> Self {
        choices::summarise_lists(all, |_| Element {
            subscript: None,
            text: text::OVERFLOW.to_string(),
        })
    }
}

/// `name[subscript]` as its two parts.
pub(super) fn split_subscript(target: &str) -> (&str, Option<&str>) {
    match target
        .strip_suffix(']')
        .and_then(|open| open.split_once('['))
    {
        Some((name, subscript)) => (name, Some(subscript)),
        None => (target, None),
    }
}

/// Whether `name` is, or with its holes filled could be, the name of a variable.
pub(super) fn may_be_name(name: &str) -> bool {
    name.starts_with(|c: char| {
        !c.is_ascii_digit() && text::hole_kind(c) != Some(text::HoleKind::Number)
    }) && name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '_' || is_hole(c))
}

impl Shell<'_> {
    /// The variable as it is in `state`, or `None` if nothing says what it is.
    pub fn variable_in(&self, state: &State, name: &str) -> Option<Rc<Variable>> {
        if let Some(variable) = state.variables.get(name) {
            return Some(Rc::clone(variable));
        }
        let scalar = |text: &str| Variable::holding(Value::scalar(text));
        Some(Rc::new(match name {
            POSITIONAL | "DIRSTACK" => Variable::holding(Value::Unset),
            "IFS" => scalar(" \t\n"),
            "PWD" => Variable {
                values: state
                    .directories
                    .iter()
                    .map(|directory| Value::scalar(directory))
                    .collect(),
                ..scalar("")
            },
            "0" => scalar("bash"),
            "?" | "$" | "!" | "RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "BASHPID" | "PPID"
            | "UID" | "EUID" | "EPOCHSECONDS" | "PIPESTATUS" | "OPTIND" | "SHLVL" => {
                scalar(&NUMBER.to_string())
            }
            "_" | "-" => return None,
            _ if !state.inherits_environment => return None,
            _ => Variable::exported(&text::literal(&self.machine.variable(name)?)),
        }))
    }

    pub fn variable(&self, name: &str) -> Option<Rc<Variable>> {
        self.variable_in(&self.state, name)
    }

    pub fn attributes(&self, name: &str) -> Attributes {
        self.state
            .variables
            .get(name)
            .map(|variable| variable.attributes)
            .unwrap_or_default()
    }

    /// The possible values of `$name`, without any path on which it is unset.
    pub fn texts_of(&self, name: &str) -> Vec<Text> {
        let variable = self.variable(name);
        let values = variable.iter().flat_map(|variable| &variable.values);
        values
            .filter_map(|value| value.first().map(str::to_owned))
            .collect()
    }

    /// The possible values of a variable as a program would get it.
    pub fn exported_texts(&self, name: &str) -> Vec<Text> {
        let exported = self
            .variable(name)
            .is_some_and(|variable| variable.attributes.exported != Exported::No);
        if exported {
            self.texts_of(name)
        } else {
            Vec::new()
        }
    }

    /// The names of all variables that may be set, in order.
    pub fn variable_names(&mut self) -> Vec<Text> {
        let inherited = if self.state.inherits_environment {
            self.machine.variable_names()
        } else {
            Vec::new()
        };
        let own = self.state.variables.keys();
        let mut names: Vec<Text> = own
            .iter()
            .map(|name| name.to_string())
            .chain(inherited)
            .collect();
        self.budget.steps(names.len());
        names.retain(|name| {
            syntax::is_name(name)
                && self
                    .state
                    .variables
                    .get(name)
                    .is_none_or(|own| own.values != [Value::Unset])
        });
        names.sort_unstable();
        names.dedup();
        names
    }

    pub fn exported_names(&mut self) -> Vec<Text> {
        let mut names = self.variable_names();
        names.retain(|name| !self.exported_texts(name).is_empty());
        names
    }

    pub fn unknown_value(&mut self, name: &str) -> Text {
        self.holes.of(Origin::Variable(name.to_owned())).to_string()
    }

    /// What `target` may lead to through name references.
    pub fn referents(&self, target: &str) -> Vec<Text> {
        let mut targets = vec![target.to_owned()];
        for _ in 0..MOST_REFERENCES {
            if !targets
                .iter()
                .any(|target| self.attributes(split_subscript(target).0).reference)
            {
                break;
            }
            targets = choices::collect(targets.iter().flat_map(|target| {
                let name = split_subscript(target).0;
                let referred = if self.attributes(name).reference {
                    self.texts_of(name)
                } else {
                    Vec::new()
                };
                let subscript = &target[name.len()..];
                let followed: Vec<Text> = referred
                    .iter()
                    .map(|referred| format!("{referred}{subscript}"))
                    .collect();
                if followed.is_empty() {
                    vec![target.clone()]
                } else {
                    followed
                }
            }));
        }
        targets
    }

    pub fn record_change(&mut self, name: &str, change: VariableChange) {
        if may_be_name(name) {
            self.record(
                EffectKind::Variable {
                    name: name.to_owned(),
                    change,
                },
                name,
            );
        }
    }

    /// Changes a variable without reporting it.
    pub fn update(&mut self, name: &str, change: impl FnOnce(&mut Variable)) {
        // Taking it out first lets a large array change in place.
        let current = self
            .state
            .variables
            .remove(name)
            .or_else(|| self.variable(name));
        let mut variable = current.unwrap_or_else(|| Rc::new(Variable::holding(Value::Unset)));
        let changed = Rc::make_mut(&mut variable);
        change(changed);
        if let Some(hidden) = changed
            .hidden
            .as_mut()
            .filter(|_| changed.attributes.partly_local)
        {
            let values = &mut Rc::make_mut(hidden).values;
            changed
                .values
                .iter()
                .for_each(|value| choices::add(values, value.clone()));
        }
        self.state.variables.insert(name, variable);
    }

    /// Sets a variable that the shell itself keeps up.
    pub fn set_quietly(&mut self, name: &str, values: Vec<Value>) {
        self.update(name, |variable| variable.values = values);
    }

    /// Reports an assignment to the plain name `name`, and maps each value that it may have had.
    fn store(&mut self, name: &str, new: impl Fn(Value, &mut Vec<Value>)) {
        self.record_change(name, VariableChange::Set);
        if !syntax::is_name(name) {
            return;
        }
        let export_all = self.state.options.export_all;
        let mut copied = 0;
        self.update(name, |variable| {
            let old = std::mem::take(&mut variable.values);
            if variable.attributes.readonly {
                variable.values.clone_from(&old);
            }
            for value in old {
                if let Value::Array(array) = &value
                    && Rc::strong_count(array) > 1
                {
                    copied += array.len();
                }
                new(value, &mut variable.values);
            }
            if export_all {
                variable.attributes.exported = Exported::Yes;
            }
        });
        self.budget.steps(copied / 16);
        self.judge_if_code_variable(name);
    }

    /// The shell runs the values of a few variables.
    fn judge_if_code_variable(&mut self, name: &str) {
        match name {
            "BASH_ALIASES" | "BASH_CMDS" | "NULLCMD" | "READNULLCMD" => {
                self.record_unknown(Unknown::Unreadable(format!("a change to {name}")), "")
            }
            "PS4" => self
                .texts_of(name)
                .iter()
                .for_each(|text| drop(self.expand_again(text))),
            "PROMPT_COMMAND" => {
                let own = self
                    .texts_of(name)
                    .into_iter()
                    .filter(|code| code.is_known())
                    .collect();
                self.aside(|shell| shell.each(own, |shell, code| shell.evaluate(name, &code)));
            }
            _ => {}
        }
    }

    /// Gives `target`, which may be `name[subscript]` or a reference, one of `texts`.
    pub fn assign_text(&mut self, target: &str, texts: Vec<Text>) {
        self.assign(target, &texts, false);
    }

    pub fn assign(&mut self, target: &str, texts: &[Text], append: bool) {
        self.each(self.referents(target), |shell, target| {
            let (name, subscript) = split_subscript(&target);
            let indices = subscript.map(|subscript| shell.indices_of_text(name, subscript));
            shell.assign_at(name, indices, texts, append);
            None
        });
    }

    fn assign_at(&mut self, name: &str, indices: Option<Vec<Index>>, texts: &[Text], append: bool) {
        let attributes = self.attributes(name);
        let texts: Vec<Text> = texts
            .iter()
            .map(|text| self.converted(text, attributes))
            .collect();
        if append && self.variable(name).is_none() {
            self.set_quietly(name, vec![Value::Unset]);
        }
        let combined = |old: Option<&str>, text: &str| -> Rc<str> {
            match old.filter(|_| append) {
                Some(old) if attributes.integer => {
                    match (old.parse::<i64>(), text.parse::<i64>()) {
                        (Ok(old), Ok(added)) => old.wrapping_add(added).to_string().into(),
                        _ => NUMBER.to_string().into(),
                    }
                }
                Some(old) => [old, text].concat().into(),
                None => text.into(),
            }
        };
        if append {
            let old: usize = self.texts_of(name).iter().map(String::len).sum();
            if !self.budget.text(old * texts.len() / 4) {
                return;
            }
        }
        let first = [Index::Number(0)];
        self.store(name, |old, values| {
            let places = indices.as_deref().unwrap_or(&first);
            let writes: Vec<(&Index, &Text)> = places
                .iter()
                .flat_map(|at| texts.iter().map(move |text| (at, text)))
                .collect();
            for (old, (at, text)) in std::iter::repeat_n(old, writes.len()).zip(writes) {
                let new = if indices.is_none() && !matches!(old, Value::Array(_)) {
                    Value::Scalar(combined(old.first(), text))
                } else {
                    let mut array = old.into_array();
                    let at = super::arrays::from_end(&array, at);
                    let element = combined(array.get(&at).map(|old| &**old), text);
                    Rc::make_mut(&mut array).insert(at, element);
                    Value::Array(array)
                };
                choices::add(values, new);
            }
        });
    }

    fn converted(&mut self, text: &str, attributes: Attributes) -> Text {
        if attributes.integer {
            self.arithmetic_text(text)
        } else if attributes.lower_case {
            text.to_lowercase()
        } else if attributes.upper_case {
            text.to_uppercase()
        } else {
            text.to_owned()
        }
    }

    /// Gives `target` one of `lists` as an array.
    pub fn assign_array(&mut self, target: &str, lists: &[Vec<Element>], append: bool) {
        self.each(self.referents(target), |shell, name| {
            let lists: Vec<_> = lists.iter().map(|list| shell.placed(&name, list)).collect();
            shell.store(&name, |old, values| {
                for (old, list) in std::iter::repeat_n(old, lists.len()).zip(&lists) {
                    let mut array = if append {
                        old.into_array()
                    } else {
                        Rc::default()
                    };
                    let elements = Rc::make_mut(&mut array);
                    let mut next = next_index(elements);
                    for (index, text) in list {
                        let index = index.clone().unwrap_or(Index::Number(next));
                        if let Index::Number(number) = index {
                            next = number.saturating_add(1);
                        }
                        elements.insert(index, Rc::clone(text));
                    }
                    choices::add(values, Value::Array(array));
                }
            });
            None
        });
    }

    pub fn assign_list(&mut self, target: &str, lists: Vec<Vec<Text>>) {
        let elements = |list: Vec<Text>| {
            list.into_iter()
                .map(|text| Element {
                    subscript: None,
                    text,
                })
                .collect()
        };
        self.assign_array(
            target,
            &lists.into_iter().map(elements).collect::<Vec<_>>(),
            false,
        );
    }

    /// The elements with their subscripts evaluated.
    fn placed(&mut self, name: &str, list: &[Element]) -> Vec<(Option<Index>, Rc<str>)> {
        let attributes = self.attributes(name);
        if attributes.associative && list.iter().all(|element| element.subscript.is_none()) {
            let value = |pair: &[Element]| pair.get(1).map_or("", |value| &value.text).into();
            return list
                .chunks(2)
                .map(|pair| (Some(self.index(name, &pair[0].text)), value(pair)))
                .collect();
        }
        let place = |element: &Element| {
            let index = element
                .subscript
                .as_ref()
                .map(|subscript| self.index(name, subscript));
            (index, self.converted(&element.text, attributes).into())
        };
        list.iter().map(place).collect()
    }

    /// The possible element lists of `( … )`.
    pub fn expand_elements(
        &mut self,
        elements: &[(Option<syntax::Word>, syntax::Word)],
    ) -> Vec<Vec<Element>> {
        let mut lists = vec![Vec::new()];
        for (subscript, word) in elements {
            let more = if let Some(subscript) = subscript {
                let (subscripts, texts) = (self.expand_text(subscript), self.expand_assigned(word));
                let keyed = |key: &Text, text: &Text| {
                    vec![Element {
                        subscript: Some(key.clone()),
                        text: text.clone(),
                    }]
                };
                choices::collect(
                    subscripts
                        .iter()
                        .flat_map(|key| texts.iter().map(move |text| keyed(key, text))),
                )
            } else {
                let plain = |fields: Vec<Text>| {
                    fields
                        .into_iter()
                        .map(|text| Element {
                            subscript: None,
                            text,
                        })
                        .collect()
                };
                self.expand_fields(word).into_iter().map(plain).collect()
            };
            choices::append_each(&mut lists, more, |list, more| list.extend(more));
        }
        lists
    }

    /// Carries out an assignment. `prepare` runs once the value is expanded.
    pub fn run_assignment(&mut self, assignment: &Assignment, prepare: impl FnOnce(&mut Self)) {
        let Assignment {
            name,
            subscript,
            append,
            value,
        } = assignment;
        self.check_zsh_table(assignment);
        match (value, subscript) {
            (Assigned::Array(elements), _) => {
                let lists = self.expand_elements(elements);
                prepare(self);
                self.assign_array(name, &lists, *append);
            }
            (Assigned::Scalar(word), None) => {
                let texts = self.expand_assigned(word);
                prepare(self);
                self.assign(name, &texts, *append);
            }
            (Assigned::Scalar(word), Some(subscript)) => {
                let texts = self.expand_assigned(word);
                self.each(self.referents(name), |shell, name| {
                    let indices = shell.indices_of_word(&name, subscript);
                    shell.assign_at(&name, Some(indices), &texts, *append);
                    None
                });
            }
        }
    }

    /// Unsets `target`; without `follow`, a reference itself.
    pub fn unset(&mut self, target: &str, follow: bool) {
        let targets = if follow {
            self.referents(target)
        } else {
            vec![target.to_owned()]
        };
        self.each(targets, |shell, target| {
            let (name, subscript) = split_subscript(&target);
            shell.record_change(name, VariableChange::Unset);
            if !syntax::is_name(name) || shell.attributes(name).readonly {
                return None;
            }
            match subscript.filter(|subscript| !matches!(*subscript, "@" | "*")) {
                Some(subscript) => shell.unset_element(name, subscript),
                None => shell.update(name, |variable| {
                    variable.values = vec![Value::Unset];
                    variable.attributes = Attributes::default();
                }),
            }
            None
        });
    }
}
