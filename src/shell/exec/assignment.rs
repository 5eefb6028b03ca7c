//! Giving values to variables and to the elements of arrays.

use std::iter::repeat_n;
use std::rc::Rc;

use crate::model::effect::{Unknown, VariableChange};
use crate::model::secret::Sink;
use crate::model::text::{NUMBER, OVERFLOW, Partial, Text, UNKNOWN, has_secret, with_secrets};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::expand::{self, World, arithmetic, subscripts};
use crate::shell::state::arrays::{Element, Write};
use crate::shell::state::variables::split_subscript;
use crate::shell::values::choices;
use crate::shell::values::value::{Conversion, Index, Value};
use crate::syntax::{self, Assigned, Assignment};

/// The inside of `( … )`, expanded.
pub type Elements = Vec<Element<Text>>;

fn plain_elements(list: Vec<Text>) -> Elements {
    Vec::from_iter(list.into_iter().map(|text| Element::new(None, false, text)))
}

impl choices::Summary for Elements {
    fn summary(all: &[Self]) -> Self {
        choices::summarise_lists(all, |middles| {
            // An element with a subscript may take the place of any other.
            let is_placed = middles
                .concat()
                .iter()
                .any(|element| element.subscript.is_some());
            Element::new(
                is_placed.then(|| NUMBER.to_string()),
                false,
                with_secrets(
                    OVERFLOW,
                    middles.iter().copied().flatten().map(|it| &it.text),
                ),
            )
        })
    }
}

impl Shell<'_> {
    /// Reports an assignment to the plain name `name`, and writes one of `lists` to each value.
    fn store(&mut self, name: &str, write: Write, mut lists: Vec<Vec<Element<Index>>>) {
        for element in lists.iter_mut().flatten().filter(|it| has_secret(&it.text)) {
            element.text = self.values.held(name, &element.text).into();
        }
        let mut converted = Vec::new();
        let conversions = Vec::from_iter(self.state.attributes(name).conversions());
        for (mut lists, how) in repeat_n(lists, conversions.len()).zip(conversions) {
            for element in lists.iter_mut().flatten() {
                element.text = match how {
                    Conversion::None => break,
                    Conversion::Integer => {
                        arithmetic::text_of(arithmetic::evaluate(self, &element.text))
                    }
                    Conversion::LowerCase => element.text.to_lowercase(),
                    Conversion::UpperCase => element.text.to_uppercase(),
                }
                .into();
            }
            converted.extend(lists.into_iter().map(|list| (list, how)));
        }
        if !syntax::is_name(name) {
            return self.record_change(name, VariableChange::Set);
        }
        let export_all = self.state.options.export_all;
        let (mut copied, mut refused) = (0, false);
        self.state.update(name, |variable| {
            let old = std::mem::take(&mut variable.values);
            if variable.attributes.readonly != Truth::No {
                (variable.values, refused) = (old.clone(), true);
            }
            for value in old {
                if let Value::Array(array) = &value
                    && Rc::strong_count(array) > 1
                {
                    copied += array.len();
                }
                for (old, (list, how)) in repeat_n(value, converted.len()).zip(&converted) {
                    let (new, is_bad) = write.apply(old, list, *how);
                    refused |= is_bad;
                    choices::add(&mut variable.values, new);
                }
            }
            if export_all {
                variable.attributes.exported = Truth::Yes;
            }
        });
        let values = self.facts.asked.values.then(|| self.state.texts_of(name));
        self.record_setting(name, &values.unwrap_or_default());
        self.budget.steps(copied / 16);
        if refused {
            self.may_fail();
        }
        self.judge_if_code_variable(name);
    }

    /// The shell runs the values of a few variables.
    fn judge_if_code_variable(&mut self, name: &str) {
        match name {
            "BASH_ALIASES" | "BASH_CMDS" | "NULLCMD" | "READNULLCMD" => {
                self.record_unknown(Unknown::Unreadable(format!("a change to {name}")), "")
            }
            "PS4" => {
                for text in self.state.texts_of(name) {
                    let prompts = self.expand_again(&text);
                    self.print_error(&prompts.concat(), &Sink::Traced);
                }
            }
            "PROMPT_COMMAND" => {
                let mut own = self.state.texts_of(name);
                own.retain(|code| code.is_known());
                self.aside(|shell| shell.each(own, |shell, code| shell.evaluate(name, &code)));
            }
            _ => {}
        }
    }

    /// Gives `target`, which may be `name[subscript]` or a reference, one of `texts`.
    pub fn assign(&mut self, target: &str, texts: &[Text], append: bool) {
        self.for_each(self.state.referents(target), |shell, target| {
            let indices = subscripts::of_target(shell, &target);
            shell.assign_at(split_subscript(&target).0, indices, texts, append);
        });
    }

    fn assign_at(&mut self, name: &str, indices: Option<Vec<Index>>, texts: &[Text], append: bool) {
        if append {
            let old: usize = self.state.texts_of(name).iter().map(String::len).sum();
            if !self.budget.text(old * texts.len() / 4) {
                return;
            }
        }
        let (write, indices) = match &indices {
            Some(indices) => (Write::Elements, &indices[..]),
            None => (Write::Scalar, &[Index::Number(0)][..]),
        };
        let lists = indices.iter().flat_map(|at| {
            (texts.iter()).map(move |text| vec![Element::new(Some(at.clone()), append, &**text)])
        });
        self.store(name, write, lists.collect());
    }

    /// Gives `target` one of `lists` as an array.
    pub fn assign_array(&mut self, target: &str, lists: &[Elements], append: bool) {
        let write = if append {
            Write::Elements
        } else {
            Write::Array
        };
        self.for_each(self.state.referents(target), |shell, name| {
            let lists = lists.iter().map(|list| shell.placed(&name, list)).collect();
            shell.store(&name, write, lists);
        });
    }

    /// For builtins that fill an array. Those of Bash refuse an associative one.
    pub fn assign_list(&mut self, target: &str, lists: Vec<Vec<Text>>) {
        let lists = Vec::from_iter(lists.into_iter().map(plain_elements));
        let names = self.state.referents(target);
        let refuses = |name: &Text| self.state.attributes(name).associative;
        let taken = Truth::maybe_if(names.iter().any(refuses)).negated_if(true);
        self.branch(taken, |shell| shell.assign_array(target, &lists, false));
    }

    /// `list` with its subscripts evaluated.
    fn placed(&mut self, name: &str, list: &[Element<Text>]) -> Vec<Element<Index>> {
        // Without subscripts, the keys and values of an associative array take turns.
        let is_bare = |element: &Element<Text>| element.subscript.is_none();
        let in_pairs = self.state.attributes(name).associative && list.iter().all(is_bare);
        let place = |chunk: &[Element<Text>]| {
            let (subscript, text) = match chunk {
                [only] if !in_pairs => (only.subscript.as_deref(), Rc::clone(&only.text)),
                [key, value] => (Some(&*key.text), Rc::clone(&value.text)),
                _ => (Some(&*chunk[0].text), Rc::default()),
            };
            let index = subscript.map(|subscript| subscripts::index(self, name, subscript));
            Element::new(index, chunk[0].append, text)
        };
        list.chunks(1 + usize::from(in_pairs)).map(place).collect()
    }

    /// The possible element lists of `( … )`.
    pub fn expand_elements(&mut self, elements: &[syntax::Element]) -> Vec<Elements> {
        let mut lists = vec![Vec::new()];
        for element in elements {
            let more = if let Some(subscript) = &element.subscript {
                let keys = expand::text(self, subscript);
                let mut texts = expand::assigned(self, &element.value);
                // Here Bash may join a list by the first separator, and not by a blank.
                let joins_otherwise = self
                    .state
                    .separators()
                    .iter()
                    .any(|all| !all.starts_with(' '));
                if joins_otherwise && texts.iter().any(|text| text.contains(' ')) {
                    texts.push(UNKNOWN.to_string());
                }
                choices::collect(keys.iter().flat_map(|key| {
                    let keyed =
                        |text: &Text| Element::new(Some(key.clone()), element.append, &**text);
                    texts.iter().map(move |text| vec![keyed(text)])
                }))
            } else {
                let fields = expand::fields(self, &element.value);
                fields.into_iter().map(plain_elements).collect()
            };
            choices::concat_each(&mut lists, more);
        }
        lists
    }

    /// Carries out an assignment. `prepare` runs once the value is expanded.
    pub fn run_assignment(&mut self, assignment: &Assignment, prepare: impl FnOnce(&mut Self)) {
        let (name, append) = (&assignment.name, assignment.append);
        self.check_zsh_table(assignment);
        match (&assignment.value, &assignment.subscript) {
            (Assigned::Array(elements), None) => {
                let lists = self.expand_elements(elements);
                prepare(self);
                self.assign_array(name, &lists, append);
            }
            // Bash refuses a list for one element.
            (Assigned::Array(elements), Some(_)) => {
                self.record_change(name, VariableChange::Set);
                self.perhaps(|shell| shell.expand_elements(elements));
                self.may_fail();
            }
            (Assigned::Scalar(word), None) => {
                let texts = expand::assigned(self, word);
                self.trace(&texts);
                prepare(self);
                self.assign(name, &texts, append);
            }
            (Assigned::Scalar(word), Some(subscript)) => {
                let texts = expand::assigned(self, word);
                self.trace(&texts);
                self.for_each(self.state.referents(name), |shell, name| {
                    let mut indices = subscripts::of_word(shell, &name, subscript);
                    if subscript.is_empty() {
                        indices = vec![Index::Name(Rc::default())];
                    }
                    shell.assign_at(&name, Some(indices), &texts, append);
                });
            }
        }
    }
}
