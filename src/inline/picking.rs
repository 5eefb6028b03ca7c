//! The tests by which a program picks among variables or a file's lines, so that one which prints
//! only harmless ones discloses nothing. No other condition is decided.

use super::eval::Evaluator;
use super::tree::Operator;
use super::value::{Arguments, Value};
use crate::model::text::{Partial, has_word, is_hole};

/// `Some` if any of `answers` is yes or all are no.
fn any(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let answers = Vec::from_iter(answers);
    match answers.contains(&Some(true)) {
        true => Some(true),
        false => (!answers.contains(&None)).then_some(false),
    }
}

/// Whether `text` starts with `part`, or holds it, as far as its holes leave that certain.
fn test(name: &str, text: &str, part: &str) -> Option<bool> {
    let start = text.split(is_hole).next().unwrap_or_default();
    let is_known = text.is_known();
    match name {
        _ if !part.is_known() => None,
        "startswith" | "startsWith" => {
            (is_known || !part.starts_with(start) || part == start).then(|| start.starts_with(part))
        }
        "endswith" | "endsWith" => is_known.then(|| text.ends_with(part)),
        "includes" => (is_known || text.contains(part)).then(|| text.contains(part)),
        _ => is_known.then(|| text == part),
    }
}

impl Evaluator<'_> {
    /// Whether the test `name` holds of `owner` and `given`, which may be a list of choices.
    fn holds(&mut self, name: &str, owner: &Value, given: &Value) -> Option<bool> {
        match (owner, given) {
            (Value::Text(text), Value::Text(part)) => test(name, text, part),
            (Value::Text(_), Value::List(_)) => {
                let parts = self.items(given).into_iter();
                any(parts.map(|part| match (owner, part) {
                    (Value::Text(text), Value::Text(part)) => test(name, text, &part),
                    _ => None,
                }))
            }
            (Value::List(_), Value::Text(_)) if name == "includes" => {
                self.holds("==", given, owner)
            }
            _ => None,
        }
    }

    pub fn decided_method(
        &mut self,
        owner: &Value,
        name: &str,
        given: &Arguments,
    ) -> Option<Value> {
        self.decides_tests.then_some(())?;
        let answers = match (owner, name, &given.positional[..]) {
            (_, _, [part])
                if has_word("startswith startsWith endswith endsWith includes", name) =>
            {
                return self.holds(name, owner, part).map(Value::Truth);
            }
            (Value::Library(_), "any", [list]) => self.items(list),
            (Value::List(_), "some", [_]) => {
                let results = self.method(owner, "map", given);
                self.items(&results)
            }
            (Value::List(_), "filter", [function]) => {
                let mut kept = self.items(owner);
                kept.retain(|item| {
                    self.call(function, &Arguments::of(vec![item.clone()])) != Value::Truth(false)
                });
                return Some(self.new_list(kept));
            }
            _ => return None,
        };
        any(answers.iter().map(Value::truth)).map(Value::Truth)
    }

    pub fn decided_operation(
        &mut self,
        left: &Value,
        operator: Operator,
        right: &Value,
    ) -> Option<Value> {
        self.decides_tests.then_some(())?;
        let not = |answer: Option<bool>| answer.map(|answer| !answer);
        let answer = match operator {
            Operator::In => self.holds("includes", right, left),
            Operator::Equals => self.holds("==", left, right),
            Operator::Not => not(left.truth()),
            Operator::Or => any([left.truth(), right.truth()]),
            Operator::And => not(any([not(left.truth()), not(right.truth())])),
            _ => None,
        };
        answer.map(Value::Truth)
    }
}
