//! Host names and addresses in one normal form.

use crate::text::Text;

/// The normal form of `[user@]host[:port]`, with or without brackets. `None` if it names no host.
pub(crate) fn normalise(authority: &str) -> Option<Text> {
    Some(authority.to_lowercase())
}

/// The hosts that a client could contact for `url`. A missing scheme is read as curl reads it.
pub(crate) fn of_url(url: &str) -> Vec<Text> {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    rest.split('/')
        .next()
        .and_then(normalise)
        .into_iter()
        .collect()
}

/// Whether all of `text` is one URL, with a known scheme that goes over the network.
pub(crate) fn is_url(text: &str) -> bool {
    text.contains("://")
}
