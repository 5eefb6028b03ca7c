//! The strings of a call to an unknown tool, each logged as `KEY=VALUE`.

use super::redact::{MASK, redact_words};
use crate::formats::secret_names::is_secret_name;
use crate::programs::Catalog;

/// A key is repeated for each string of its list.
const LONGEST_KEY: usize = 128;

pub(super) fn written(arguments: &[(String, Vec<String>)]) -> Vec<String> {
    let mut pairs = Vec::new();
    for (key, values) in arguments {
        let key = key[..key.floor_char_boundary(LONGEST_KEY)].replace('=', "_");
        pairs.extend(values.iter().map(|value| format!("{key}={value}")));
    }
    pairs
}

/// A list may be the words of a command, so it is redacted as one.
pub(super) fn redacted(pairs: &[String], catalog: &Catalog) -> Vec<String> {
    let is_variable = catalog.secret_variables();
    let is_secret = |name: &str| is_secret_name(name) || is_variable(name);
    let mut lists = read(pairs);
    let first_of = |keys: &[&str]| {
        let (_, values) = lists.iter().find(|(key, _)| keys.contains(&last_of(key)))?;
        values.first().cloned()
    };
    let program = first_of(&["command", "cmd"]);
    // As in `{"name": "X-Api-Key", "value": "abc"}`, whose members may come in any order.
    let names = lists
        .iter()
        .filter(|(key, _)| matches!(last_of(key), "name" | "key"));
    let names_a_secret = names.flat_map(|(_, values)| values).any(|it| is_secret(it));
    for (key, values) in &mut lists {
        let last = last_of(key);
        let is_cookie = key.split('.').any(|it| it.eq_ignore_ascii_case("cookies"));
        if is_secret(key) || is_variable(last) || is_cookie || (last == "value" && names_a_secret) {
            values.fill(MASK.to_owned());
            continue;
        }
        let before = program.as_slice().iter().filter(|_| last == "args");
        let words = Vec::from_iter(before.chain(&*values).cloned());
        *values = redact_words(&words, catalog).split_off(words.len() - values.len());
    }
    written(&lists)
}

fn last_of(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

pub(super) fn read(written: &[String]) -> Vec<(String, Vec<String>)> {
    let pairs = Vec::from_iter(written.iter().filter_map(|pair| pair.split_once('=')));
    let lists = pairs.chunk_by(|one, next| one.0 == next.0);
    let list = |pairs: &[(&str, &str)]| {
        let values = pairs.iter().map(|&(_, value)| value.to_owned());
        Some((pairs.first()?.0.to_owned(), values.collect()))
    };
    lists.filter_map(list).collect()
}
