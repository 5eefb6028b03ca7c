//! The hosts that a judgement is sure of.

use std::collections::BTreeSet;

use super::redact::MASK;
use crate::formats::secret_names::is_secret_name;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::{Partial, has_word};

/// A variable whose name ends so is meant to hold a host.
const PLACE_WORDS: &str = "url uri host hostname server endpoint addr address proxy registry dsn";

/// Each host that is surely contacted and wholly known, once and sorted.
///
/// A misplaced `$TOKEN` is a host to curl. So a variable's value stands as `$NAME`, unless the name
/// says that it is a place.
pub(super) fn contacts(effects: &[Effect]) -> Vec<String> {
    let named = |effect: &Effect| match (&effect.kind, &effect.variable) {
        (EffectKind::Host { host }, _) if effect.possible.is_some() || !host.is_known() => None,
        (EffectKind::Host { .. }, Some(name)) if !names_a_place(name) => Some(format!("${name}")),
        (EffectKind::Host { host }, _) => Some(host.clone()),
        _ => None,
    };
    Vec::from_iter(effects.iter().filter_map(named).collect::<BTreeSet<_>>())
}

/// A command before and after redaction, in the case that hosts have.
pub(super) struct Spelling {
    whole: String,
    redacted: String,
}

impl Spelling {
    pub(super) fn new(whole: &str, redacted: &str) -> Self {
        Self {
            whole: whole.to_ascii_lowercase(),
            redacted: redacted.to_ascii_lowercase(),
        }
    }

    /// Replaces the hosts that are misplaced credentials, as in `curl -H Authorization: TOKEN`,
    /// and gives them.
    pub(super) fn hide(&self, hosts: &mut Vec<String>) -> Vec<String> {
        let is_secret = |host: &mut String| {
            (looks_like_a_token(host) || self.whole.contains(&**host))
                && !self.redacted.contains(&**host)
        };
        let hidden = Vec::from_iter(hosts.extract_if(.., is_secret));
        hosts.extend((!hidden.is_empty()).then(|| MASK.to_owned()));
        hidden
    }
}

/// For a word that comes out of a file, where redaction has no place or name to go by.
fn looks_like_a_token(host: &str) -> bool {
    let digits = host.bytes().filter(u8::is_ascii_digit).count();
    host.len() >= 12 && digits >= 4 && !host.contains(['.', ':', '$'])
}

fn names_a_place(variable: &str) -> bool {
    let name = variable.to_ascii_lowercase();
    let last = name.rsplit('_').next().unwrap_or_default();
    (has_word(PLACE_WORDS, last) || last.ends_with("host")) && !is_secret_name(variable)
}
