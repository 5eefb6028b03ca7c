//! The hosts that a judgement is sure of.

use std::collections::BTreeSet;

use crate::formats::secret_names::is_secret_name;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::{Partial, has_word};

/// A variable whose name ends so is meant to hold a host.
const PLACE_WORDS: &str = "url uri host hostname server endpoint addr address proxy registry dsn";

/// Each host that is surely contacted and wholly known, once and sorted.
///
/// A misplaced `$TOKEN` is a host to curl. So a variable's value stands as `$NAME`, unless the name
/// says that it is a place.
pub(in crate::cli) fn contacts(effects: &[Effect]) -> Vec<String> {
    let named = |effect: &Effect| match (&effect.kind, &effect.variable) {
        (EffectKind::Host { host }, _) if effect.possible.is_some() || !host.is_known() => None,
        (EffectKind::Host { .. }, Some(name)) if !names_a_place(name) => Some(format!("${name}")),
        (EffectKind::Host { host }, _) => Some(host.clone()),
        _ => None,
    };
    Vec::from_iter(effects.iter().filter_map(named).collect::<BTreeSet<_>>())
}

fn names_a_place(variable: &str) -> bool {
    let name = variable.to_ascii_lowercase();
    let last = name.rsplit('_').next().unwrap_or_default();
    (has_word(PLACE_WORDS, last) || last.ends_with("host")) && !is_secret_name(variable)
}
