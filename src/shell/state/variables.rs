//! Finding and updating variables.

use std::rc::Rc;

use super::State;
use crate::machine::Machine;
use crate::model::text::{self, HoleKind, NUMBER, Text, is_hole};
use crate::model::truth::Truth;
use crate::shell::values::choices;
use crate::shell::values::value::{Attributes, Value, Variable};
use crate::syntax;

/// The positional parameters are kept as an array under this name.
pub const POSITIONAL: &str = "@";
/// Bash gives up on a longer chain of name references too.
const MOST_REFERENCES: usize = 8;
const DEFAULT_SEPARATORS: &str = " \t\n";

/// `name[subscript]` as its two parts.
pub fn split_subscript(target: &str) -> (&str, Option<&str>) {
    let parts = (target.strip_suffix(']')).and_then(|open| open.split_once('['));
    parts.map_or((target, None), |(name, subscript)| (name, Some(subscript)))
}

/// `name` in each folder of `lists`, which are values of a variable such as `PATH`.
pub fn in_folders(lists: &[Text], name: &str) -> impl Iterator<Item = Text> {
    let folders = lists.iter().flat_map(|list| list.split(':'));
    // An empty entry means the current directory, where `cd` and `source` look anyway.
    folders
        .filter(|folder| !folder.is_empty())
        .map(move |folder| format!("{folder}/{name}"))
}

/// Whether `name` is, or with its holes filled could be, the name of a variable.
pub fn may_be_name(name: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit() || text::hole_kind(c) == Some(HoleKind::Number);

    name.starts_with(|c| !is_digit(c)) && name.chars().all(is_name_char)
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || is_hole(c)
}

impl State<'_> {
    /// `None` if nothing says what it is.
    pub fn variable(&self, name: &str) -> Option<Rc<Variable>> {
        if let Some(variable) = self.variables.get(name) {
            return Some(Rc::clone(variable));
        }
        let scalar = |text: &str| Variable::holding(Value::scalar(text));
        let mut variable = match name {
            POSITIONAL | "DIRSTACK" => Variable::holding(Value::Unset),
            "IFS" => scalar(DEFAULT_SEPARATORS),
            "PWD" => Variable {
                values: self
                    .directories
                    .iter()
                    .map(|here| Value::scalar(here))
                    .collect(),
                ..scalar("")
            },
            "0" => scalar("bash"),
            "?" | "$" | "!" | "RANDOM" | "SRANDOM" | "SECONDS" | "LINENO" | "BASHPID" | "PPID"
            | "UID" | "EUID" | "EPOCHSECONDS" | "PIPESTATUS" | "OPTIND" | "SHLVL" => {
                scalar(&NUMBER.to_string())
            }
            "_" | "-" => return None,
            _ => {
                let value = self.environment?.variable(name);
                let value = value.as_deref().map(text::literal);
                match self
                    .lookout
                    .and_then(|it| it.inherited(name, value.as_deref()))
                {
                    Some(hole) => Variable::exported(&hole.to_string()),
                    None => Variable::exported(&value?),
                }
            }
        };
        variable.attributes.readonly = Truth::maybe_if(matches!(name, "UID" | "EUID" | "PPID"));
        Some(Rc::new(variable))
    }

    pub fn attributes(&self, name: &str) -> Attributes {
        let variable = self.variables.get(name);
        variable.map_or_else(Attributes::default, |variable| variable.attributes)
    }

    /// What `view` makes of each possible value.
    fn viewed<T>(&self, name: &str, view: impl Fn(&Value) -> Option<T>) -> Vec<T> {
        let all = |variable: Rc<Variable>| variable.values.iter().filter_map(view).collect();
        self.variable(name).map_or_else(Vec::new, all)
    }

    pub fn is_array(&self, name: &str) -> Truth {
        let all = self.viewed(name, |value| Some(Truth::yes_if(value.is_array())));
        all.into_iter().reduce(Truth::either).unwrap_or_default()
    }

    /// One value that stands for all those with which the variable is set.
    pub fn summary_of(&self, name: &str) -> Option<Value> {
        let mut set = self.viewed(name, |it| (*it != Value::Unset).then(|| it.clone()));
        choices::collapse(&mut set);
        set.pop()
    }

    /// The possible values of `IFS`.
    pub fn separators(&self) -> Vec<Text> {
        choices::collect(self.viewed("IFS", |value| match value {
            Value::Unset => Some(DEFAULT_SEPARATORS.to_owned()),
            _ => Some(value.first().unwrap_or("").to_owned()),
        }))
    }

    /// The possible values of `$name`, without any path on which it is unset.
    pub fn texts_of(&self, name: &str) -> Vec<Text> {
        self.viewed(name, |value| value.first().map(str::to_owned))
    }

    /// The possible element lists of `${name[@]}`.
    pub fn lists_of(&self, name: &str) -> Vec<Vec<Text>> {
        self.viewed(name, |value| Some(value.items()))
    }

    /// The possible values of a variable as a program would get it.
    pub fn exported_texts(&self, name: &str) -> Vec<Text> {
        match self.variable(name) {
            Some(variable) if variable.attributes.exported != Truth::No => self.texts_of(name),
            _ => Vec::new(),
        }
    }

    /// The names of all variables that may be set, in order.
    pub fn variable_names(&self) -> Vec<Text> {
        let mut names = (self.environment).map_or_else(Vec::new, Machine::variable_names);
        names.extend(self.variables.keys().iter().map(|name| name.to_string()));
        let may_be_set = |own: &Rc<Variable>| own.values != [Value::Unset];
        names.retain(|name| {
            syntax::is_name(name) && self.variables.get(name).is_none_or(may_be_set)
        });
        names.sort_unstable();
        names.dedup();
        names
    }

    /// What `target` may lead to through name references.
    pub fn referents(&self, target: &str) -> Vec<Text> {
        let refers = |target: &Text| self.attributes(split_subscript(target).0).reference;
        let followed = |target: &Text| {
            let name = split_subscript(target).0;
            let mut referred = self.texts_of(name);
            if !refers(target) || referred.is_empty() {
                referred = vec![name.to_owned()];
            }
            Vec::from_iter(
                referred
                    .into_iter()
                    .map(|other| other + &target[name.len()..]),
            )
        };
        let mut targets = vec![target.to_owned()];
        for _ in 0..MOST_REFERENCES {
            if !targets.iter().any(refers) {
                break;
            }
            targets = choices::collect(targets.iter().flat_map(followed));
        }
        targets
    }

    /// Changes a variable without reporting it.
    pub fn update(&mut self, name: &str, change: impl FnOnce(&mut Variable)) {
        // Taking it out first lets a large array change in place.
        let current = self.variables.remove(name).or_else(|| self.variable(name));
        let mut variable = current.unwrap_or_else(|| Rc::new(Variable::holding(Value::Unset)));
        let changed = Rc::make_mut(&mut variable);
        change(changed);
        if changed.attributes.partly_local
            && let Some(hidden) = &mut changed.hidden
        {
            choices::extend(&mut Rc::make_mut(hidden).values, changed.values.clone());
        }
        self.variables.insert(name, variable);
    }

    /// Sets a variable that the shell itself keeps up.
    pub fn set_quietly(&mut self, name: &str, values: Vec<Value>) {
        self.update(name, |variable| variable.values = values);
    }
}
