//! The methods of text, lists and maps, under their names in either language.

use super::data::{BYTES_PER_STEP, offset};
use super::eval::Evaluator;
use super::strings::brace_pieces;
use super::tree::WITHOUT;
use super::value::{Arguments, Value};
use crate::model::action::Language;
use crate::model::text::{OVERFLOW, Partial, Text, has_secret, has_word};

impl Evaluator<'_> {
    pub fn method(&mut self, owner: &Value, name: &str, arguments: &Arguments) -> Value {
        self.worked_out(owner).map(|owner| {
            let result = match owner {
                _ if name == "then" => {
                    Some(self.call(&arguments.at(0), &Arguments::of(vec![owner.clone()])))
                }
                _ if let Some(decided) = self.decided_method(owner, name, arguments) => {
                    Some(decided)
                }
                Value::Text(text) => self.text_method(text, name, arguments),
                Value::List(list) => self.list_method(*list, name, arguments),
                Value::Map(map) => self.map_method(*map, name, arguments),
                Value::Object(kind, text) => self.object_method(*kind, text, name, arguments),
                Value::Library(module) => {
                    let callee = self.library_member(module, name);
                    Some(self.call(&callee, arguments))
                }
                Value::Content(_) if has_word("read readline decode strip trim toString", name) => {
                    Some(owner.clone())
                }
                Value::Content(_) if has_word("split splitlines readlines", name) => {
                    let text = self.secret_text(owner);
                    text.map(|text| self.method(&text, name, arguments))
                }
                _ => None,
            };
            result.unwrap_or_else(|| self.call_unknown(owner, name, arguments))
        })
    }

    fn text_method(&mut self, text: &str, name: &str, arguments: &Arguments) -> Option<Value> {
        self.afford(text.len() / BYTES_PER_STEP).then_some(())?;
        let given = &arguments.positional[..];
        Some(match (name, given) {
            ("encode" | "decode" | "toString", _) => Value::text(text),
            ("strip" | "trim", []) => Value::text(text.trim()),
            ("rstrip", [Value::Text(set)])
                if self.afford(text.len() * set.len() / BYTES_PER_STEP) =>
            {
                Value::text(text.trim_end_matches(|c| set.contains(c)))
            }
            ("lower" | "toLowerCase", []) => Value::text(text.to_lowercase()),
            ("upper" | "toUpperCase", []) => Value::text(text.to_uppercase()),
            ("concat", _) if text.is_empty() => self.join(given, ""),
            ("concat", _) => self.join(&[&[Value::text(text)], given].concat(), ""),
            ("join", [items]) => items.map(|items| {
                let items = self.items(items);
                self.join(&items, text)
            }),
            ("format", _) => {
                let named = self.new_map(arguments.keywords.clone());
                self.format(&brace_pieces(text), arguments, &named)
            }
            ("replace" | "replaceAll", [Value::Text(old), _]) if !text.contains(&**old) => {
                Value::text(text)
            }
            ("replace" | "replaceAll", [Value::Text(old), new]) if !old.is_empty() => {
                let once = name == "replace" && self.language != Language::Python;
                let pieces = text.splitn(if once { 2 } else { usize::MAX }, &**old);
                let pieces: Vec<Value> = pieces.map(Value::text).collect();
                self.afford(pieces.len()).then_some(())?;
                let news = self.texts(new);
                Value::one_of(news.iter().map(|new| self.concatenate(&pieces, new)))
            }
            ("split" | "splitlines" | "slice", _) if text.contains(OVERFLOW) => Value::TooMany,
            ("split" | "partition", [Value::Text(mark), ..])
                if has_secret(text) && !mark.is_empty() && &**mark != "\n" =>
            {
                // The secret may hold the mark too.
                let rest = self.stand_in(&Value::text(text));
                self.text_list(text.split(&**mark).chain([rest.as_str(); 3]))?
            }
            ("split", []) => self.text_list(text.split_whitespace())?,
            ("split", [Value::Text(mark)]) if !mark.is_empty() => {
                self.text_list(text.split(&**mark))?
            }
            ("splitlines" | "readlines", []) => self.text_list(text.lines())?,
            ("slice", _) if text.is_known() => Value::text(
                slice(text.chars().collect(), given)?
                    .into_iter()
                    .collect::<Text>(),
            ),
            _ => return None,
        })
    }

    pub fn text_list<T: AsRef<str>>(&mut self, texts: impl Iterator<Item = T>) -> Option<Value> {
        let items: Vec<Value> = texts.map(Value::text).collect();
        self.afford(items.len()).then(|| self.new_list(items))
    }

    fn list_method(&mut self, list: usize, name: &str, arguments: &Arguments) -> Option<Value> {
        let (whole, given) = (Value::List(list), &arguments.positional[..]);
        self.changes += 1;
        let items = match (name, given) {
            ("append" | "push" | "add", _) => {
                self.lists[list].extend_from_slice(given);
                return Some(Value::Unknown);
            }
            ("read" | "read_file" | "read_string", [source, ..]) => {
                for source in self.flatten(std::slice::from_ref(source)) {
                    let read = if name == "read" {
                        self.content(&source)
                    } else {
                        source
                    };
                    self.lists[list].push(read);
                }
                return Some(Value::Unknown);
            }
            ("extend", [more]) => {
                let more = self.items(more);
                self.lists[list].extend(more);
                return Some(Value::Unknown);
            }
            ("insert", [Value::Number(at), item]) if self.afford(self.lists[list].len()) => {
                let at = offset(*at, self.lists[list].len());
                self.lists[list].insert(at, item.clone());
                return Some(Value::Unknown);
            }
            ("join", [Value::Text(separator)]) => {
                let items = self.items(&whole);
                return Some(self.join(&items, separator));
            }
            ("forEach" | "map", [function]) => (self.items(&whole).into_iter())
                .map(|item| self.call(function, &Arguments::of(vec![item])))
                .collect(),
            ("copy" | "filter" | "sort", _) => self.items(&whole),
            ("slice", _) => slice(self.items(&whole), given)?,
            ("concat", _) => [self.items(&whole), self.flatten(given)].concat(),
            ("flat", []) => {
                let items = self.items(&whole);
                self.flatten(&items)
            }
            _ => return None,
        };
        Some(self.new_list(items))
    }

    /// `values` with each list replaced by its items.
    pub fn flatten(&mut self, values: &[Value]) -> Vec<Value> {
        let items = |value: &Value| match value {
            Value::List(_) => self.items(value),
            single => vec![single.clone()],
        };
        values.iter().flat_map(items).collect()
    }

    pub fn map_method(&mut self, map: usize, name: &str, arguments: &Arguments) -> Option<Value> {
        if let Some(function) = self.maps[map].entries.get(name).cloned()
            && matches!(
                function,
                Value::Function(_) | Value::Library(_) | Value::Foreign
            )
        {
            return Some(self.call(&function, arguments));
        }
        let key = self.worked_out(&arguments.at(0)).into_owned();
        let whole = Value::Map(map);
        let old = |this: &mut Self| {
            key.map(|key| {
                this.entry(map, key)
                    .or_else(|| arguments.get(1, "default"))
                    .unwrap_or_default()
            })
        };
        let mut result = Value::Unknown;
        match name {
            "get" | "__getitem__" => result = old(self),
            "copy" | "toObject" | "items" | "entries" | "keys" | "values" => {
                result = self.map_view(map, name)
            }
            "set" | "setdefault" | "__setitem__" => self.set_member(&whole, &key, &arguments.at(1)),
            "pop" | "delete" | "__delitem__" => {
                result = old(self);
                self.set_member(&whole, &key, &Value::Nothing);
            }
            WITHOUT => {
                for key in self.flatten(&arguments.positional) {
                    self.set_member(&whole, &key, &Value::Nothing);
                }
                result = whole;
            }
            "update" => self.update(map, arguments),
            "clear" => self.clear(map),
            _ => return None,
        }
        Some(result)
    }

    fn map_view(&mut self, map: usize, view: &str) -> Value {
        // The environment's items cannot be listed, but a copy made from them inherits it.
        let is_unlisted = view == "items" && self.maps[map].inherits;
        if matches!(view, "copy" | "toObject")
            || is_unlisted && self.secret_variables(map).is_empty()
        {
            return self.merged(&Arguments::of(vec![Value::Map(map)]));
        }
        let items = (self.entries(map).into_iter()).map(|[key, value]| match view {
            "keys" => key,
            "values" => value,
            _ => self.new_list(vec![key, value]),
        });
        let items = items.collect();
        self.new_list(items)
    }
}

fn slice<T>(mut items: Vec<T>, bounds: &[Value]) -> Option<Vec<T>> {
    let bound = |position: usize, default| match bounds.get(position) {
        Some(Value::Number(index)) => Some(offset(*index, items.len())),
        Some(Value::Nothing) | None => Some(default),
        Some(_) => None,
    };
    let (start, end) = (bound(0, 0)?, bound(1, items.len())?);
    match bounds {
        [Value::Nothing, Value::Nothing, Value::Number(-1)] => items.reverse(),
        [_, _, step] if *step != Value::Nothing => return None,
        _ => {}
    }
    Some(items.drain(start..end.max(start)).collect())
}
