//! Text, lists and maps: their members and operators.

use std::borrow::Cow;
use std::rc::Rc;

use super::eval::{ENVIRONMENT, Evaluator, HEADERS, PROXIES};
use super::inert;
use super::strings::{Piece, percent_pieces};
use super::table::Kind;
use super::tree::Operator;
use super::value::{Arguments, Map, Value};
use crate::limits::Limit;
use crate::model::action::Action;
use crate::model::effect::VariableChange;
use crate::model::path;
use crate::model::text::{OVERFLOW, Partial, Text, UNKNOWN, has_secret};

/// Copying this many bytes costs about as much as evaluating one expression.
pub(super) const BYTES_PER_STEP: usize = 64;

impl Evaluator<'_> {
    pub fn new_list(&mut self, items: Vec<Value>) -> Value {
        self.lists.push(items);
        Value::List(self.lists.len() - 1)
    }

    pub fn new_map(&mut self, map: Map) -> Value {
        self.maps.push(map);
        Value::Map(self.maps.len() - 1)
    }

    /// The texts that `value` may be, at least one.
    pub fn texts(&mut self, value: &Value) -> Vec<Text> {
        let value = self.worked_out(value);
        let text = |value| self.single_text(value).into_owned();
        value.alternatives().iter().map(text).collect()
    }

    /// The text of a value that is neither several nor a join.
    pub fn single_text<'v>(&mut self, value: &'v Value) -> Cow<'v, str> {
        match value {
            Value::Text(text) | Value::Object(Kind::Path, text)
                if self.afford(text.len() / BYTES_PER_STEP) =>
            {
                Cow::Borrowed(text)
            }
            Value::Text(_) | Value::Object(Kind::Path, _) | Value::TooMany => {
                Text::from(OVERFLOW).into()
            }
            Value::Number(number) => number.to_string().into(),
            Value::Download => {
                let hole = self.download.get_or_insert_with(|| self.around.download());
                hole.clone().into()
            }
            other => self.stand_in(other).into(),
        }
    }

    /// The text of a value that is not several.
    pub fn text(&mut self, single: &Value) -> Text {
        self.texts(single).swap_remove(0)
    }

    pub fn map_text(&mut self, value: &Value, change: impl Fn(&str) -> Text) -> Value {
        let value = self.worked_out(value);
        value.map(|one| Value::text(change(&self.single_text(one))))
    }

    /// What a loop over `value` would see.
    pub fn items(&mut self, value: &Value) -> Vec<Value> {
        let mut items = Vec::new();
        for value in value.alternatives() {
            match *value {
                Value::List(list) if self.afford(self.lists[list].len()) => {
                    items.extend_from_slice(&self.lists[list]);
                }
                Value::Map(map) => items.extend(self.entries(map).into_iter().map(|[key, _]| key)),
                Value::Content(_) => match self.secret_text(value) {
                    Some(text) => {
                        let texts = self.texts(&text);
                        items.extend(texts.iter().flat_map(|text| text.lines()).map(Value::text));
                    }
                    None => items.push(value.clone()),
                },
                Value::Text(ref text) if has_secret(text) => items.push(value.clone()),
                _ => items.push(value.derived()),
            }
        }
        items
    }

    /// The keys and values of a map. An unknown pair stands for those that are not known.
    pub fn entries(&mut self, map: usize) -> Vec<[Value; 2]> {
        if !self.afford(self.maps[map].entries.len()) {
            return vec![Default::default()];
        }
        let secrets = self.secret_variables(map);
        let map = &self.maps[map];
        let present = map
            .entries
            .iter()
            .filter(|(_, value)| **value != Value::Nothing);
        let known = present.map(|(key, value)| [Value::Text(key.clone()), value.clone()]);
        known
            .chain(secrets)
            .chain((map.inherits || map.is_open).then(Default::default))
            .collect()
    }

    /// Adds to `map` the entries of another map, or a list of pairs.
    pub fn merge(&mut self, map: &mut Map, from: &Value) {
        for from in from.alternatives() {
            match *from {
                Value::Nothing => {}
                Value::Map(from) if self.afford(self.maps[from].entries.len()) => {
                    let from = &self.maps[from];
                    if from.inherits && !map.inherits {
                        // In `{"A": default, **os.environ}` the environment wins.
                        map.entries
                            .retain(|name, _| self.around.variable(name).is_empty());
                    }
                    map.inherits |= from.inherits;
                    map.is_open |= from.is_open;
                    map.entries.extend(from.entries.clone());
                }
                Value::List(_) => {
                    for pair in self.items(from) {
                        let [key, value] = [0, 1].map(|at| self.member(&pair, &Value::Number(at)));
                        map.is_open |= key.is_unknown();
                        let keys = self
                            .texts(&key)
                            .into_iter()
                            .filter(|key| !key.is_wholly_unknown());
                        map.entries
                            .extend(keys.map(|key| (key.into(), value.clone())));
                    }
                }
                _ => map.is_open = true,
            }
        }
    }

    /// A new map with the entries of all `arguments`.
    pub fn merged(&mut self, arguments: &Arguments) -> Value {
        let mut map = Map::default();
        let keywords = self.new_map(arguments.keywords.clone());
        for from in arguments.positional.iter().chain([&keywords]) {
            self.merge(&mut map, from);
        }
        self.new_map(map)
    }

    pub fn member(&mut self, owner: &Value, key: &Value) -> Value {
        match (owner, key) {
            (Value::Unknown, Value::Text(_)) => return Value::Unknown,
            (Value::Map(map), Value::Text(_)) => return self.entry(*map, key).unwrap_or_default(),
            _ => {}
        }
        let key = self.worked_out(key);
        self.afford(owner.alternatives().len() * key.alternatives().len());
        owner.map(|owner| {
            key.map(|key| match (owner, key) {
                (Value::List(list), Value::Number(at)) => {
                    let items = &self.lists[*list];
                    items
                        .get(offset(*at, items.len()))
                        .cloned()
                        .unwrap_or_default()
                }
                (Value::List(_), Value::Text(name)) if name.is_known() => {
                    self.secret_part(owner, key).unwrap_or_default()
                }
                (Value::List(_), _) => Value::one_of(self.items(owner)),
                (Value::Map(map), _) => self.entry(*map, key).unwrap_or_default(),
                (Value::Library(owner), Value::Text(name)) => self.library_member(owner, name),
                (Value::Object(Kind::Path, path), Value::Text(name)) if &**name == "parent" => {
                    Value::Object(Kind::Path, path::parent(path).unwrap_or(".").into())
                }
                (Value::Object(Kind::Client, _), Value::Text(name)) if &**name == "proxies" => {
                    Value::Map(PROXIES)
                }
                (Value::Object(Kind::Client, _), Value::Text(name))
                    if self.follows_secrets && &**name == "headers" =>
                {
                    Value::Map(HEADERS)
                }
                (Value::Library(_), Value::TooMany) => Value::TooMany,
                (Value::Text(_) | Value::Joined(_), Value::Text(name)) if &**name == "href" => {
                    owner.clone()
                }
                (Value::Foreign, Value::Text(name)) if inert::is_key(name) => Value::Unknown,
                (Value::Text(_) | Value::Joined(_) | Value::Content(_), _)
                    if let Some(part) = self.secret_part(owner, key) =>
                {
                    part
                }
                (Value::Content(_), Value::Text(_)) => owner.clone(),
                _ => owner.derived(),
            })
        })
    }

    /// The value under `key`, unless there is surely none.
    pub fn entry(&mut self, map: usize, key: &Value) -> Option<Value> {
        let key = match key {
            Value::Text(key) if key.len() < BYTES_PER_STEP => key.clone(),
            other => self.text(other).into(),
        };
        let map = &self.maps[map];
        match map.entries.get(&key) {
            Some(Value::Nothing) => None,
            Some(value) => Some(value.clone()),
            None if key.contains(OVERFLOW) => Some(Value::TooMany),
            None if !key.is_known() => Some(Value::Unknown),
            None if map.inherits => {
                let values = self.around.variable(&key);
                (!values.is_empty()).then(|| Value::one_of(values.into_iter().map(Value::text)))
            }
            None => None,
        }
    }

    /// Sets a member, or with `Nothing` removes it.
    pub fn set_member(&mut self, owner: &Value, key: &Value, value: &Value) {
        self.changes += 1;
        for owner in owner.alternatives() {
            match (owner, key) {
                (Value::Map(map), _) => {
                    for key in self.texts(key) {
                        self.set_entry(*map, key.into(), value.clone());
                    }
                }
                (Value::List(list), Value::Number(at)) => {
                    let items = &mut self.lists[*list];
                    let at = offset(*at, items.len());
                    if let Some(item) = items.get_mut(at) {
                        *item = value.clone();
                    }
                }
                (Value::Object(Kind::Client, _), _) if self.secrets_in([value]).is_some() => {
                    self.attach(None, &Arguments::of(vec![value.clone()]));
                }
                (Value::TooMany, _) => self.leave_unread(Limit::Values),
                _ => match self.member(owner, key) {
                    Value::Map(ENVIRONMENT) => self.replace_environment(value),
                    Value::Map(PROXIES) => {
                        self.update(PROXIES, &Arguments::of(vec![value.clone()]))
                    }
                    _ => {}
                },
            }
        }
    }

    fn set_entry(&mut self, map: usize, key: Rc<str>, value: Value) {
        if map == ENVIRONMENT {
            let change = match value {
                Value::Nothing => VariableChange::Unset,
                _ => VariableChange::Set,
            };
            let mut values = Vec::from_iter(self.texts(&value).into_iter().map(Some));
            if values.is_empty() || change == VariableChange::Unset {
                values = vec![None];
            }
            self.actions
                .extend(values.into_iter().map(|value| Action::Variable {
                    name: key.to_string(),
                    change,
                    value,
                }));
            self.hand_over_variable(&key, &value);
        } else if map == PROXIES && &*key != "no_proxy" {
            self.contact(&value);
        }
        self.maps[map].entries.insert(key, value);
    }

    /// Sets in `map` each entry of `arguments`.
    pub fn update(&mut self, map: usize, arguments: &Arguments) {
        self.changes += 1;
        let merged = self.merged(arguments);
        let Value::Map(from) = merged else { return };
        let from = std::mem::take(&mut self.maps[from]);
        self.maps[map].inherits |= from.inherits;
        self.maps[map].is_open |= from.is_open;
        if from.is_open && matches!(map, ENVIRONMENT | PROXIES) {
            self.set_entry(map, Text::from(UNKNOWN).into(), Value::Unknown);
        }
        for (key, value) in from.entries {
            self.set_entry(map, key, value);
        }
    }

    pub fn clear(&mut self, map: usize) {
        self.changes += 1;
        self.maps[map] = Map::default();
        if map == ENVIRONMENT {
            let change = VariableChange::Cleared;
            let names = self.around.variable_names().into_iter();
            self.actions.extend(names.map(|name| Action::Variable {
                name,
                change,
                value: None,
            }));
        }
    }

    fn replace_environment(&mut self, value: &Value) {
        if matches!(*value, Value::Map(map) if !self.maps[map].inherits && !self.maps[map].is_open)
        {
            self.clear(ENVIRONMENT);
        }
        self.update(ENVIRONMENT, &Arguments::of(vec![value.clone()]));
    }

    pub fn operate(&mut self, left: &Value, operator: Operator, right: &Value) -> Value {
        if let Some(decided) = self.decided_operation(left, operator, right) {
            return decided;
        }
        let both = |left: &Value| [left.clone(), right.clone()];
        let is_text = |value: &Value| {
            value
                .alternatives()
                .iter()
                .any(|v| matches!(v, Value::Text(_) | Value::Joined(_) | Value::TooMany))
        };
        let is_texts = |value: &Value| {
            let mut all = value.alternatives().iter();
            all.all(|one| matches!(one, Value::Text(_) | Value::Joined(_) | Value::TooMany))
        };
        let is_other = |one: &Value| matches!(one, Value::List(_) | Value::Content(_));
        if operator == Operator::Add && is_texts(left) && !is_other(right) {
            return self.join(&both(left), "");
        }
        let left = match operator {
            Operator::Percent => self.worked_out(left),
            _ => Cow::Borrowed(left),
        };
        left.map(|left| match (left, operator, right) {
            (Value::Text(text), Operator::Or, _) if !text.is_empty() && text.is_known() => {
                left.clone()
            }
            (Value::Nothing, Operator::Or, _) => right.clone(),
            (Value::Text(text), Operator::And, _) if has_secret(text) => right.clone(),
            (_, Operator::Or | Operator::And, _) => Value::one_of(both(left)),
            (_, Operator::In | Operator::Equals | Operator::Not, _) => Value::Unknown,
            (Value::Text(text), Operator::Add, Value::Content(_)) if text.is_empty() => {
                right.clone()
            }
            (Value::List(_), Operator::Add, _) | (_, Operator::Add, Value::List(_)) => {
                right.map(|right| {
                    let items = [self.items(left), self.items(right)].concat();
                    self.new_list(items)
                })
            }
            (_, Operator::Add, _) if is_text(left) || is_text(right) => self.join(&both(left), ""),
            (Value::Object(Kind::Path, _), Operator::Divide, _) => self.path_object(&both(left)),
            (_, Operator::Divide, _) if is_text(right) => self.path_object(&both(left)),
            (Value::Text(template), Operator::Percent, _) => {
                let arguments = match *right {
                    Value::List(_) => Arguments::of(self.items(right)),
                    _ => Arguments::of(vec![right.clone()]),
                };
                self.format(&percent_pieces(template), &arguments, right)
            }
            (Value::Map(_), Operator::Merge, _) => self.merged(&Arguments::of(both(left).into())),
            // Flags such as `os.O_WRONLY | os.O_CREAT` are each kept.
            (Value::Library(_), Operator::Merge, _) => Value::one_of(both(left)),
            _ => Value::one_of(both(left)).derived(),
        })
    }

    pub fn format(&mut self, pieces: &[Piece], arguments: &Arguments, named: &Value) -> Value {
        if !self.afford(pieces.len()) {
            return Value::Unknown;
        }
        let mut next = arguments.positional.iter().cloned();
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Literal(text) => Value::text(text),
            Piece::Field("") => next.next().unwrap_or_default(),
            Piece::Field(name) => match name.parse() {
                Ok(position) => arguments.at(position),
                Err(_) => self.member(named, &Value::text(name)),
            },
        });
        let parts: Vec<Value> = parts.collect();
        self.join(&parts, "")
    }
}

/// The position that an index means, counting from the end if it is negative.
pub(super) fn offset(index: i64, length: usize) -> usize {
    let distance = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    if index < 0 {
        length.saturating_sub(distance)
    } else {
        distance.min(length)
    }
}
