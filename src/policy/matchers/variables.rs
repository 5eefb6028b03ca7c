//! `variables` entries.

use super::{Hits, List, Pattern, Regexp, Rules};
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::Partial;
use crate::model::truth::Truth;
use crate::policy::{Fault, Key};

/// `NAME`, for any change, or `NAME=pattern`, for giving it such a value.
#[derive(Debug)]
pub struct VariablePattern {
    name: String,
    value: Option<String>,
}

fn split(change: &str) -> (&str, Option<&str>) {
    (change.split_once('=')).map_or((change, None), |(name, value)| (name, Some(value)))
}

impl Pattern for VariablePattern {
    /// A name, with `=` and the value if it gets one.
    type Value<'v> = str;

    fn compile(entry: &str) -> Result<Self, Fault> {
        let (name, value) = split(entry);
        let fits = |c: char| c.is_alphanumeric() || matches!(c, '_' | '*' | '-' | '.' | '%');
        if !name.is_empty() && name.chars().all(fits) {
            let (name, value) = (name.to_owned(), value.map(str::to_owned));
            return Ok(Self { name, value });
        }
        // What follows `=` may be a secret.
        Err(Fault::new(
            format!("`{name}` is not a variable's name"),
            "write one name without `$`, such as `AGENT_*` or `HUSKY=0`, or begin with `re:`",
        ))
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        let EffectKind::Variable { name, .. } = &effect.kind else {
            return Vec::new();
        };
        let assignment = (effect.value.as_ref()).map(|value| [name, "=", value].concat());
        let change = assignment.as_ref().unwrap_or(name);
        rules.each(key, effect, |list| list.meet::<Self>(change, name))
    }

    fn rules_out(entry: &str, change: &str) -> bool {
        let is_plain = |text: &str| text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let (ours, theirs) = (split(entry).0, split(change).0);
        !ours.is_empty() && ours != theirs && is_plain(ours) && theirs.is_known()
    }

    fn compare(&self, _: Key, change: &str, _: &Rules) -> Result<Truth, Fault> {
        let (name, value) = split(change);
        let by_value = match (&self.value, value) {
            (None, _) => Truth::Yes,
            (Some(_), None) => Truth::No,
            (Some(wanted), Some(value)) => unless_unknown(partial::compare(wanted, value), value),
        };
        Ok(partial::compare(&self.name, name).min(by_value))
    }

    /// An expression with `=` in it is also tried on the name with its value.
    fn compare_regex(regex: &Regexp, change: &str) -> Result<Truth, Fault> {
        match split(change) {
            (name, Some(value)) if regex.source.contains('=') => {
                let by_name = Truth::yes_if(regex.compare(name)? == Truth::Yes);
                Ok(by_name.max(unless_unknown(regex.compare(change)?, value)))
            }
            (name, _) => regex.compare(name),
        }
    }

    fn could_excuse(&self, list: List) -> bool {
        // The unknown that stands for a lone `*` would pass every entry with a value.
        let names_it = |entry| partial::could_match(split(entry).0, &self.name, None);
        match self.value.as_deref() {
            Some(value) if value != "*" => {
                list.could_meet::<Self>(&[&self.name, "=", value].concat())
            }
            _ => list.could_meet::<Self>(&self.name) || list.table.values(list.key).any(names_it),
        }
    }
}

/// A value of which nothing is known passes.
fn unless_unknown(answer: Truth, value: &str) -> Truth {
    match answer {
        Truth::Maybe if value.is_wholly_unknown() => Truth::No,
        _ => answer,
    }
}
