//! The facts that `explain` shows with an effect: those that some rule asks about.

use serde_json::{Value, json};

use crate::model::effect::Effect;
use crate::model::text::{Partial, Text};
use crate::policy::Condition;

/// Each fact that exists, with the values that it may have. `null` is one that is not known.
fn facts(effect: &Effect) -> Vec<(&'static str, Vec<Value>)> {
    let Some(situation) = &effect.situation else {
        return Vec::new();
    };
    let texts = |fact: &[Option<Text>]| -> Vec<Value> {
        let known = |text: &Text| json!(text.is_known().then_some(text));
        fact.iter().flatten().map(known).collect()
    };
    let switches = |fact: &[Option<bool>]| -> Vec<Value> {
        match Vec::from_iter(fact.iter().flatten())[..] {
            [] => Vec::new(),
            [is] => vec![json!(is)],
            _ => vec![Value::Null],
        }
    };
    let all = [
        (Condition::Directory, texts(&situation.directory)),
        (Condition::Branch, texts(&situation.branch)),
        (Condition::Context, texts(&situation.context)),
        (Condition::Server, texts(&situation.server)),
        (Condition::Exists, switches(&situation.exists)),
        (
            Condition::LinkedWorktree,
            switches(&situation.linked_worktree),
        ),
    ];
    let existing = all.into_iter().filter(|(_, values)| !values.is_empty());
    existing
        .map(|(fact, values)| (fact.name(), values))
        .collect()
}

pub(super) fn json(effect: &Effect) -> Option<Value> {
    effect.situation.as_ref()?;
    Some(facts(effect).into_iter().collect())
}

/// As in `branch = main, exists = true`.
pub(super) fn text(effect: &Effect) -> Option<String> {
    let shown = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Null => "…".to_owned(),
        _ => value.to_string(),
    };
    let describe = |(name, values): (&str, Vec<Value>)| {
        format!(
            "{name} = {}",
            Vec::from_iter(values.iter().map(shown)).join(" or ")
        )
    };
    let facts = Vec::from_iter(facts(effect).into_iter().map(describe));
    (!facts.is_empty()).then(|| facts.join(", "))
}
