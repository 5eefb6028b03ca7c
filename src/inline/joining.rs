//! Joining texts. Where a part has several values, that waits until something needs the result:
//! most such texts are only printed.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::data::BYTES_PER_STEP;
use super::eval::Evaluator;
use super::value::{Arguments, Value, product};
use crate::model::text::{OVERFLOW, Text};

pub(super) struct Join {
    pub parts: Rc<[Value]>,
    separator: Text,
    result: Option<Value>,
}

fn joins(value: &Value) -> impl Iterator<Item = usize> {
    value.alternatives().iter().filter_map(|value| match value {
        Value::Joined(join) => Some(*join),
        _ => None,
    })
}

impl Evaluator<'_> {
    /// The text of all `parts` in a row, which may be a [`Value::Joined`].
    pub fn join(&mut self, parts: &[Value], separator: &str) -> Value {
        if !parts.iter().any(Value::may_be_several) {
            return self.concatenate_single(parts, separator);
        }
        self.afford(parts.len() / 8);
        self.joins.push(Join {
            parts: parts.into(),
            separator: separator.into(),
            result: None,
        });
        Value::Joined(self.joins.len() - 1)
    }

    /// The same, worked out at once.
    pub fn concatenate(&mut self, parts: &[Value], separator: &str) -> Value {
        if !parts.iter().any(Value::may_be_several) {
            return self.concatenate_single(parts, separator);
        }
        let (mut wholes, mut is_cut) = (vec![Text::new()], false);
        for (position, part) in parts.iter().enumerate() {
            let separator = if position == 0 { "" } else { separator };
            let ends = self.texts(part);
            let longest = ends.iter().map(Text::len).max().unwrap_or(0) + separator.len();
            let copied = if ends.len() > 1 { wholes[0].len() } else { 0 };
            if !self.afford(wholes.len() * ends.len() * (copied + longest) / BYTES_PER_STEP) {
                return Value::text(Text::from(OVERFLOW));
            }
            is_cut |= product(&mut wholes, &ends, |whole, end| {
                whole.extend([separator, end])
            });
        }
        let rest = is_cut.then_some(Value::TooMany);
        Value::one_of(wholes.into_iter().map(Value::text).chain(rest))
    }

    fn concatenate_single(&mut self, parts: &[Value], separator: &str) -> Value {
        self.with_scratch(|this, whole| {
            for (position, part) in parts.iter().enumerate() {
                let separator = if position == 0 { "" } else { separator };
                let end = this.single_text(part);
                if !this.afford((end.len() + separator.len()) / BYTES_PER_STEP) {
                    return Value::text(Text::from(OVERFLOW));
                }
                whole.push_str(separator);
                whole.push_str(&end);
            }
            Value::text(whole)
        })
    }

    /// Lends `build` an empty text that is seldom new.
    pub fn with_scratch(&mut self, build: impl FnOnce(&mut Self, &mut Text) -> Value) -> Value {
        let mut text = std::mem::take(&mut self.scratch);
        text.clear();
        let built = build(self, &mut text);
        self.scratch = text;
        built
    }

    /// `value` with its joins worked out.
    #[inline(always)]
    pub fn worked_out<'v>(&mut self, value: &'v Value) -> Cow<'v, Value> {
        match value.may_be_several() && joins(value).next().is_some() {
            true => Cow::Owned(self.work_out_joins(value)),
            false => Cow::Borrowed(value),
        }
    }

    fn work_out_joins(&mut self, value: &Value) -> Value {
        // A text that grows in a loop is a long chain of joins, too deep for recursion.
        let mut pending = Vec::from_iter(joins(value));
        while let Some(&join) = pending.last() {
            let (parts, count) = (self.joins[join].parts.clone(), pending.len());
            if self.joins[join].result.is_none() {
                let inner = parts.iter().flat_map(joins);
                pending.extend(inner.filter(|inner| self.joins[*inner].result.is_none()));
                if pending.len() > count {
                    continue;
                }
                let separator = self.joins[join].separator.clone();
                self.joins[join].result = Some(self.concatenate(&parts, &separator));
            }
            pending.pop();
        }
        value.map(|value| match value {
            Value::Joined(join) => self.joins[*join].result.clone().unwrap_or_default(),
            other => other.clone(),
        })
    }

    /// `arguments` with the joins worked out, also those in their lists and maps.
    pub fn all_worked_out(&mut self, arguments: &Arguments) -> Arguments {
        let mut arguments = arguments.clone();
        let (mut pending, mut seen) = (Vec::new(), BTreeSet::new());
        let keywords = arguments.keywords.entries.values_mut();
        self.work_out_each(
            arguments.positional.iter_mut().chain(keywords),
            &mut pending,
        );
        while let Some(value) = pending.pop().filter(|_| !self.joins.is_empty()) {
            match value {
                Value::List(at) if seen.insert((true, at)) && self.afford(self.lists[at].len()) => {
                    let mut items = self.lists[at].clone();
                    self.work_out_each(items.iter_mut(), &mut pending);
                    self.lists[at] = items;
                }
                Value::Map(at)
                    if seen.insert((false, at)) && self.afford(self.maps[at].entries.len()) =>
                {
                    let mut entries = self.maps[at].entries.clone();
                    self.work_out_each(entries.values_mut(), &mut pending);
                    self.maps[at].entries = entries;
                }
                _ => {}
            }
        }
        arguments
    }

    fn work_out_each<'v>(
        &mut self,
        values: impl Iterator<Item = &'v mut Value>,
        inner: &mut Vec<Value>,
    ) {
        for value in values {
            *value = self.worked_out(value).into_owned();
            inner.extend_from_slice(value.alternatives());
        }
    }
}
