//! Host names and addresses in one normal form: a lower-case ASCII name, dotted IPv4, or IPv6
//! without brackets. Holes stay where they are.

mod mention;
#[cfg(test)]
mod tests;
mod url;

use std::net::Ipv6Addr;

use ::url::Host;

pub(crate) use self::mention::mentioned_in;
pub(crate) use self::url::{is_url, of_url};
use super::text::{Partial, Text};

/// The normal form of `[user@]host[:port]`, with or without brackets. `None` if it names no host.
pub(crate) fn normalise(authority: &str) -> Option<Text> {
    let authority = authority.trim();
    let place = authority.rsplit('@').next().unwrap_or(authority);
    if let Some((inside, after)) = place.strip_prefix('[').and_then(|p| p.split_once(']'))
        && (after.is_empty() || after.starts_with(':'))
    {
        return ipv6(inside).or_else(|| name(inside));
    }
    let Some((host, port)) = place.split_once(':') else {
        return name(place);
    };
    if port.contains(':') {
        let without_port = || ipv6(place.rsplit_once(':')?.0);
        if let Some(address) = ipv6(place).or_else(without_port) {
            return Some(address);
        }
    }
    name(host)
}

/// Whether `host`, as a container sees it, is a name in its own network or cluster.
pub(crate) fn is_internal(host: &str) -> bool {
    let is_one_label = !host.contains(['.', ':']) && !host.has_open_hole();
    is_one_label || host.ends_with(".svc") || host.ends_with(".cluster.local")
}

/// Whether the normalised `host` is this machine.
pub(crate) fn is_loopback(host: &str) -> bool {
    let is_own = |address: std::net::IpAddr| address.is_loopback() || address.is_unspecified();
    host == "localhost" || host.ends_with(".localhost") || host.parse().is_ok_and(is_own)
}

/// Whether the list in a `no_proxy` variable covers `host`.
pub(crate) fn bypasses_proxy(no_proxy: &str, host: &str) -> bool {
    no_proxy.split([',', ' ']).any(|entry| {
        let domain = entry.trim_start_matches('.').to_ascii_lowercase();
        let front = host.strip_suffix(&domain).filter(|_| !domain.is_empty());
        entry == "*" || front.is_some_and(|front| front.is_empty() || front.ends_with('.'))
    })
}

fn ipv6(text: &str) -> Option<Text> {
    let address = text.split('%').next().unwrap_or(text);
    if !address.is_known() {
        let fits = |c: char| c.is_ascii_hexdigit() || matches!(c, ':' | '.') || !c.is_ascii();
        return (address.contains(':') && address.chars().all(fits))
            .then(|| address.trim_end_matches('.').to_ascii_lowercase());
    }
    let address: Ipv6Addr = address.parse().ok()?;
    Some(address.to_canonical().to_string())
}

fn name(text: &str) -> Option<Text> {
    // Without its final dots, what was no address may have become one.
    let first = spelt_normally(text);
    let is_settled = is_plain(&first) || !first.is_known() || first == text;
    let name = if is_settled {
        first
    } else {
        spelt_normally(&first)
    };
    let impossible = |c: char| matches!(c, '/' | '\\') || c.is_whitespace();
    (!name.is_empty() && !name.contains(impossible) && !name.starts_with("%2f")).then_some(name)
}

fn spelt_normally(text: &str) -> Text {
    let mut name = if is_plain(text) {
        text.to_ascii_lowercase()
    } else if text.is_known() {
        Host::parse(text).map_or_else(|_| by_label(text), |host| host.to_string())
    } else {
        by_label(text)
    };
    name.truncate(name.trim_end_matches('.').len());
    name
}

/// Whether `text` is surely a name, and lower-casing is all that IDNA would do to it.
fn is_plain(text: &str) -> bool {
    let last_label = text.trim_end_matches('.').rsplit('.').next();
    text.bytes()
        .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'.' | b'-' | b'_'))
        && !last_label.is_some_and(|label| label.starts_with(|c: char| c.is_ascii_digit()))
}

/// Normalises each label that can be. A resolver takes names that a URL may not hold, so one odd
/// or unknown label must not hide the others.
fn by_label(text: &str) -> Text {
    let dotted = text.replace("%2e", ".").replace("%2E", ".");
    let labels = dotted.split(['.', '\u{3002}', '\u{FF0E}', '\u{FF61}']);
    let normal = labels.map(|label| {
        // The suffix keeps a number from being read as a whole address.
        (label.is_known() && !is_plain(label))
            .then(|| Host::parse(&format!("{label}.a")).ok())
            .flatten()
            .and_then(|host| host.to_string().strip_suffix(".a").map(str::to_owned))
            .unwrap_or_else(|| label.to_ascii_lowercase())
    });
    normal.collect::<Vec<_>>().join(".")
}
