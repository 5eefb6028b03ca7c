//! Taking credentials out of a command.
//!
//! [`places`] asks the catalog which words of a command are credentials. [`looks`] finds those that
//! a name or a shape gives away, in any language. Only values are replaced: quotes, names, hosts and
//! substitutions stay, so that the command can be judged again.

mod looks;
mod places;
mod requoted;
mod traced;

use std::ops::Range;

use crate::model::text::has_word;
use crate::programs::Catalog;
use requoted::Requoted;
pub(in crate::cli) use traced::Traced;

pub(super) const MASK: &str = "REDACTED";

/// `text` with whatever is a credential by its place or its looks replaced.
pub(in crate::cli) fn redact(text: &str, catalog: &Catalog) -> String {
    masked(text, secrets(text, catalog))
}

/// `words`, which are a command's, with the same replaced.
pub(super) fn redact_words(words: &[String], catalog: &Catalog) -> Vec<String> {
    let mut places = vec![Vec::new(); words.len()];
    for (at, secret) in catalog.credentials_among(words).places {
        places[at].push(literal(&words[at], secret, false));
    }
    let redacted = |(word, mut places): (&String, Vec<_>)| {
        places.extend(secrets(word, catalog));
        masked(word, places)
    };
    words.iter().zip(places).map(redacted).collect()
}

fn secrets(text: &str, catalog: &Catalog) -> Vec<Range<usize>> {
    let (mut around, mut found) = (text.to_owned(), Vec::new());
    // Each level has at most half the quotes of the one around it, so this is not deep.
    for string in Requoted::all_in(text) {
        let within = secrets(&string.value, catalog).into_iter();
        found.extend(within.map(|secret| string.place_of(secret)));
        string.blank_out(&mut around);
    }
    found.extend(places::secrets(&around, catalog));
    found.extend(looks::secrets(&around, &catalog.secret_variables()));
    found
}

fn masked(text: &str, mut secrets: Vec<Range<usize>>) -> String {
    secrets.retain(|secret| !secret.is_empty());
    secrets.sort_by_key(|secret| secret.start);
    let (mut output, mut copied) = (String::with_capacity(text.len()), 0);
    for secret in secrets {
        // Within a string that was blanked out, a place may lie inside a character.
        let start = text.floor_char_boundary(secret.start);
        if start > copied || output.is_empty() {
            output.extend([&text[copied..start], MASK]);
        }
        copied = copied.max(text.ceil_char_boundary(secret.end));
    }
    output + &text[copied..]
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
