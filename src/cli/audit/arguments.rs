//! The strings of a call to an unknown tool, each logged as `KEY=VALUE`.

use super::redact::{MASK, redact};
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

pub(super) fn redacted(pair: &str, catalog: &Catalog) -> String {
    let (key, value) = pair.split_once('=').unwrap_or_default();
    match is_secret_name(key) {
        true => format!("{key}={MASK}"),
        false => format!("{key}={}", redact(value, catalog)),
    }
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
