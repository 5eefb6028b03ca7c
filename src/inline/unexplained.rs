//! The strings given to calls that no table lists.

use std::collections::BTreeSet;

use super::eval::{Evaluator, SELF};
use super::inert::{self, Takes};
use super::table::Kind;
use super::value::{Arguments, Map, Value};
use crate::model::action::{Action, Language};
use crate::model::path;
use crate::model::text::{Partial, Text, has_word};
use crate::model::trust::Topic;

/// The globals of JavaScript that are libraries of their own.
const RUNTIMES: &str = "Bun Deno navigator";
/// Keys whose value is a map of variables.
pub(super) const ENVIRONMENTS: &str = "env environment";

/// Whether `text` may hold a host, a command or an assignment, or a part of one. A program's bare
/// name is left to the caller.
pub(super) fn may_tell(text: &str) -> bool {
    // A dot after a slash is in a path.
    let start = text.split('/').next().unwrap_or(text);
    start.contains('.')
        || text.contains(|c: char| "=:,;@[(".contains(c) || c.is_whitespace())
        || text.contains("//")
}

fn root(name: &str) -> &str {
    let dot = name.bytes().position(|byte| byte == b'.');
    dot.and_then(|dot| name.get(..dot)).unwrap_or(name)
}

impl Evaluator<'_> {
    /// Records an import.
    pub fn import(&mut self, module: &str) {
        self.actions.push(Action::Module(module.to_owned()));
        if !inert::is_module(self.language, module) {
            let package = module.trim_end_matches("/promises");
            let package = package.trim_end_matches("/promise");
            self.foreign_packages.insert(root(package).into());
        }
    }

    /// Whether `name` is in a library that may do anything with a string. What is built into the
    /// language, and so needs no import, is not.
    pub fn is_foreign(&self, name: &str) -> bool {
        let is_runtime = self.language != Language::Python && has_word(RUNTIMES, root(name));
        (is_runtime || self.foreign_packages.contains(root(name)))
            && !inert::is_module(self.language, name)
    }

    /// Whether `value` is such a library or one of its objects.
    pub fn is_foreign_value(&self, value: &Value) -> bool {
        match value {
            Value::Library(name) => self.is_foreign(name),
            Value::Foreign | Value::Object(Kind::Client | Kind::Socket, _) => true,
            _ => false,
        }
    }

    /// Reports the strings given to the unlisted call `name` of `owner`. Says whether its result is
    /// a foreign object.
    pub fn hand_over(&mut self, owner: &Value, name: &str, arguments: &Arguments) -> bool {
        // A connection is a download too, as all that is read from it is.
        if !self.is_foreign_value(owner) && *owner != Value::Download {
            return false;
        }
        let takes = inert::takes(name);
        let arguments = match takes {
            Takes::TextToParse | Takes::Data => arguments,
            _ => &self.all_worked_out(arguments),
        };
        let is_sql = matches!(arguments.at(0), Value::Text(text) if inert::is_sql(&text));
        let mut lines = match takes {
            Takes::TextToParse => return false,
            Takes::Data => return true,
            _ if arguments.are_raised => return true,
            _ if is_sql => self.side_by_side(&arguments.positional[1..]),
            _ => self.lines_in(arguments),
        };
        if takes == Takes::KeyOrUrl {
            let has_url = |line: &Vec<Text>| line.iter().any(|word| word.contains("://"));
            lines.retain(|line| has_url(line) && *owner != Value::Download);
            if lines.is_empty() && name.ends_with("load") {
                return false;
            }
        }
        self.report(name, lines);
        true
    }

    /// Reports the strings in `value`, which becomes the attribute `key` of `owner`.
    pub fn hand_over_attribute(&mut self, owner: &Value, key: &Value, value: &Value) {
        if !self.is_foreign_value(owner) || matches!(self.member(owner, key), Value::Map(_)) {
            return;
        }
        let key = self.text(key);
        let is_payload =
            matches!(owner, Value::Library(name) if name.split('.').skip(1).any(inert::is_key));
        if !inert::is_key(&key) && !is_payload {
            let value = self.all_worked_out(&Arguments::of(vec![value.clone()]));
            let lines = self.lines_in(&value);
            match owner {
                Value::Library(name) => self.report(&format!("{name}.{key}"), lines),
                _ => self.report(&key, lines),
            }
        }
    }

    /// Reports the strings among keywords that the table does not explain for the call `name`.
    pub fn hand_over_keywords(&mut self, name: &str, keywords: Map) {
        let lines = self.lines_in(&Arguments {
            keywords,
            ..Arguments::default()
        });
        self.report(name, lines);
    }

    /// Reports the value that the program gives a variable, which any library may read.
    pub fn hand_over_variable(&mut self, name: &str, value: &Value) {
        let mut values = self.texts(value);
        values.retain(|value| may_tell(value));
        let lines = values.iter().map(|value| vec![format!("{name}={value}")]);
        let taker = match self.language {
            Language::Python => "python",
            _ => "node",
        };
        self.report(taker, lines.collect());
    }

    fn report(&mut self, taker: &str, lines: Vec<Vec<Text>>) {
        for words in lines {
            let mut before_last = words.iter().rev().skip(1);
            let may_matter = words.iter().any(|word| may_tell(word))
                || words.iter().any(|word| word.contains('/')) && self.around.asks(Topic::Reads)
                || before_last.any(|word| self.around.knows_program(path::base_name(word)));
            if may_matter && self.reported.insert(words.clone()) {
                let taker = Some(if taker.is_empty() { "a library" } else { taker }.to_owned());
                self.actions.push(Action::Unexplained { taker, words });
            }
        }
    }

    /// The strings in `arguments`, at any depth. Those side by side in a list or a call stay
    /// together, as they may be a command.
    fn lines_in(&mut self, arguments: &Arguments) -> Vec<Vec<Text>> {
        let mut lines = Vec::new();
        let mut pending = vec![arguments.positional.clone()];
        self.queue_entries(&arguments.keywords, &mut pending);
        let (mut lists, mut maps) = (BTreeSet::new(), BTreeSet::new());
        let mut next = 0;
        while let Some(values) = pending.get_mut(next).map(std::mem::take) {
            next += 1;
            lines.extend(self.side_by_side(&values));
            for value in values.iter().flat_map(Value::alternatives) {
                match *value {
                    Value::List(list) if lists.insert(list) => pending.push(self.items(value)),
                    Value::Map(map)
                        if map != SELF
                            && !self.maps[map].inherits
                            && maps.insert(map)
                            && self.afford(self.maps[map].entries.len()) =>
                    {
                        self.queue_entries(&self.maps[map].clone(), &mut pending);
                    }
                    _ => {}
                }
            }
        }
        lines
    }

    fn queue_entries(&mut self, map: &Map, pending: &mut Vec<Vec<Value>>) {
        for (key, value) in map.entries.iter().filter(|(key, _)| !inert::is_key(key)) {
            match *value {
                Value::Map(variables) if has_word(ENVIRONMENTS, key) => {
                    for entry in self.entries(variables) {
                        pending.push(vec![self.concatenate(&entry, "=")]);
                    }
                }
                _ => {
                    pending.extend(may_tell(key).then(|| vec![Value::Text(key.clone())]));
                    pending.push(vec![value.clone()]);
                }
            }
        }
    }

    /// Lines of words in which each text that one of `values` may be stands at least once.
    fn side_by_side(&mut self, values: &[Value]) -> Vec<Vec<Text>> {
        let is_text =
            |value: &Value| matches!(value, Value::Text(text) if !text.is_wholly_unknown());
        if !values.iter().flat_map(Value::alternatives).any(is_text) {
            return Vec::new();
        }
        let is_word =
            |value: &&Value| !matches!(value, Value::List(_) | Value::Map(_) | Value::Function(_));
        let words = values.iter().filter(is_word);
        let words = Vec::from_iter(words.map(|value| self.texts(value)));
        let size: usize = words.iter().flatten().map(|word| 1 + word.len() / 64).sum();
        let mut count = words.iter().map(Vec::len).max().unwrap_or(0);
        if !self.afford(count.saturating_sub(1) * size) {
            count = 1;
        }
        let line = |turn: usize| {
            let chosen = words
                .iter()
                .filter_map(|texts| texts.get(turn).or(texts.first()));
            chosen.cloned().collect()
        };
        (0..count).map(line).collect()
    }
}
