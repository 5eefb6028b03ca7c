//! Taking credentials out of a command.
//!
//! [`places`] asks the catalog which words of a command are credentials. [`looks`] finds those that
//! a name or a shape gives away, in any language. Only values are replaced: quotes, names, hosts and
//! substitutions stay, so that the command can be judged again.

mod looks;
mod places;

use std::collections::BTreeSet;
use std::ops::Range;

use crate::model::effect::{Effect, EffectKind};
use crate::model::text::{Partial, has_word};
use crate::programs::Catalog;

pub(super) const MASK: &str = "REDACTED";
/// A shorter value would be found in innocent words too.
const SHORTEST_TRACED: usize = 4;
const MOST_TRACED: usize = 64;

/// `text` with whatever is a credential by its place or its looks replaced.
pub(in crate::cli) fn redact(text: &str, catalog: &Catalog) -> String {
    let mut secrets = places::secrets(text, catalog);
    secrets.extend(looks::secrets(text, &catalog.secret_variables()));
    secrets.retain(|secret| !secret.is_empty());
    secrets.sort_by_key(|secret| secret.start);
    let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        if secret.start > copied || output.is_empty() {
            output.extend([&text[copied..secret.start], MASK]);
        }
        copied = copied.max(secret.end);
    }
    output + &text[copied..]
}

/// `text` without the values that reach a credential's place by another way, as through a variable,
/// and without those that the policy's secret variables have here.
pub(in crate::cli) fn traced(text: &str, effects: &[Effect], catalog: &Catalog) -> String {
    let is_secret = catalog.secret_variables();
    let inherited = std::env::vars_os().filter(|(name, _)| is_secret(&name.to_string_lossy()));
    let mut secrets: Vec<String> = inherited.flat_map(|(_, it)| it.into_string()).collect();
    for effect in effects {
        if let EffectKind::Run { argv } = &effect.kind {
            let mut places = catalog.credentials_of(argv).places;
            places.sort_by_key(|(at, _)| *at);
            let is_open = |at: &usize| places.binary_search_by_key(at, |(at, _)| *at).is_err();
            let open: BTreeSet<&str> = (0..argv.len())
                .filter(|at| !places.is_empty() && is_open(at))
                .map(|at| &*argv[at])
                .collect();
            // A password that is also the name of the program or the user is no secret elsewhere.
            let values = places.iter().map(|(at, secret)| &argv[*at][secret.clone()]);
            secrets.extend(values.filter(|it| !open.contains(it)).map(String::from));
        }
    }
    secrets.retain(|it| it.len() >= SHORTEST_TRACED && it.is_known());
    secrets.retain(|it| !MASK.contains(it) && !is_constant(it));
    secrets.sort_by(|one, other| other.len().cmp(&one.len()).then(one.cmp(other)));
    secrets.dedup();
    let secrets = secrets.iter().take(MOST_TRACED);
    secrets.fold(text.to_owned(), |text, secret| text.replace(secret, MASK))
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'')
}

/// Whether `value` only switches something on or off, as in `primary_key=True,`.
fn is_constant(value: &str) -> bool {
    has_word(
        "true false none null",
        &value.trim_end_matches(',').to_lowercase(),
    )
}

/// The part of the value at `place` that is secret. What the shell would expand is code, and is not.
fn literal(text: &str, place: Range<usize>, expands: bool) -> Range<usize> {
    let value = &text[place.clone()];
    let opens =
        |&(at, mark): &(usize, &str)| mark == "`" || text[place.start + at + 1..].starts_with('(');
    let code = value
        .match_indices(['$', '`'])
        .find(opens)
        .filter(|_| expands);
    let value = code.map_or(value, |(at, _)| &value[..at]);
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let name = value
        .strip_prefix('$')
        .map(|it| it.trim_matches(['{', '}']));
    match is_constant(value) || name.is_some_and(|name| name.chars().all(is_name)) {
        true => 0..0,
        false => place.start..place.start + value.len(),
    }
}

#[cfg(test)]
mod tests;
