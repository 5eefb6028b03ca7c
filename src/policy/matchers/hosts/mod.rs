//! `hosts` and `hosts_file` entries.

mod address;
mod lines;
pub mod list;
mod words;

use std::net::IpAddr;

use ipnet::IpNet;

use super::{Case, Hits, List, Pattern, Regexp, Rules, plain, typography};
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind};
use crate::model::host;
use crate::model::truth::Truth;
use crate::policy::{Fault, Key, Problem};

/// An entry in the normal form that hosts in effects have.
#[derive(Debug, PartialEq, Eq)]
pub enum HostPattern {
    /// A name, which may hold `*`.
    Name(String),
    Range(IpNet),
}

impl HostPattern {
    fn meets(&self, host: &str) -> Truth {
        match self {
            Self::Name(pattern) => partial::compare(pattern, host),
            Self::Range(range) => address::compare(range, host),
        }
    }
}

impl Pattern for HostPattern {
    type Value<'v> = str;
    const CASE: Case = Case::Ignored;

    fn compile(entry: &str) -> Result<Self, Fault> {
        if is_normal_name(entry) {
            return Ok(Self::Name(entry.to_owned()));
        }
        if let Some((before, after)) = entry.split_once('/') {
            return (address::range(before.trim(), after).map(Self::Range))
                .ok_or_else(|| not_a_range(entry, before));
        }
        if let Some(domain) = entry.strip_prefix('.') {
            let fix = format!("write `*.{domain}`, and `{domain}` for the bare name");
            return Err(Fault::new(format!("`{entry}` begins with a dot"), fix));
        }
        // IDNA would encode these, into a name that nobody contacts.
        if typography::flaw(entry).is_some() {
            return Err(not_a_host(entry));
        }
        let name = host::normalise(entry).ok_or_else(|| not_a_host(entry))?;
        match name.parse::<IpAddr>() {
            Ok(address) => Ok(Self::Range(address.into())),
            Err(_) if is_name(&name) && is_port_or_none(entry) => Ok(Self::Name(name)),
            Err(_) => Err(not_a_host(entry)),
        }
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        match &effect.kind {
            EffectKind::Host { host } => {
                rules.each(key, effect, |list| list.meet::<Self>(host, host))
            }
            _ => Vec::new(),
        }
    }

    fn best<'a>(list: List<'a>, host: &str) -> Result<(Truth, &'a str), Problem> {
        match list.key {
            Key::HostsFile => list::compare(list, host).map(list::Answer::with_entry),
            _ => list.best::<Self>(host),
        }
    }

    fn compare(&self, _: Key, host: &str, _: &Rules) -> Result<Truth, Fault> {
        Ok(self.meets(host))
    }

    fn compare_regex(regex: &Regexp, host: &str) -> Result<Truth, Fault> {
        regex.compare(host)
    }

    fn could_excuse(&self, list: List) -> bool {
        let mut entries = list.table.entries(Key::Hosts).filter_map(plain);
        match self {
            Self::Name(name) => {
                // A bare domain excuses nothing, but it is how an author says that it stays open.
                let below = Self::Name(format!("*.{name}"));
                list.could_meet::<Self>(name) || entries.any(|entry| below == *entry)
            }
            Self::Range(range) => {
                list.could_meet::<Self>(&range.addr().to_string())
                    || entries.any(|entry| matches!(entry, Self::Range(it) if range.contains(it)))
                    || (list.key == Key::HostsFile && range.prefix_len() < range.max_prefix_len())
            }
        }
    }
}

/// Whether normalising would surely leave `entry` as it is. An address's last label is a number.
fn is_normal_name(entry: &str) -> bool {
    let last_label = entry.rsplit('.').next().unwrap_or(entry);
    is_name(entry) && !last_label.starts_with(|c: char| c.is_ascii_digit())
}

fn is_name(name: &str) -> bool {
    let mut previous = b'.';
    let mut has_letter = false;
    let fits = name.bytes().all(|byte| {
        let after = std::mem::replace(&mut previous, byte);
        has_letter |= matches!(byte, b'a'..=b'z' | b'_' | b'*');
        matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'*')
            || (byte == b'.' && after != b'.')
    });
    fits && has_letter && previous != b'.'
}

/// Whether all that normalising cut from the end of `entry` was a port.
fn is_port_or_none(entry: &str) -> bool {
    let place = entry.rsplit('@').next().unwrap_or(entry);
    (place.split_once(':')).is_none_or(|(_, port)| port == "*" || port.parse::<u16>().is_ok())
}

fn not_a_range(entry: &str, before_slash: &str) -> Fault {
    let is_address = |c: char| c.is_ascii_hexdigit() || ".:[] ".contains(c);
    if before_slash.contains(|c: char| c.is_ascii_digit()) && before_slash.chars().all(is_address) {
        return Fault::new(
            format!("`{entry}` is not an address range"),
            "write a whole address and a prefix length, as in `192.0.2.0/24` or `2001:db8::/32`",
        );
    }
    let fix = match host::of_url(entry).first() {
        Some(host) => format!("write only its host: `{host}`"),
        None => "write only its host".to_owned(),
    };
    Fault::new("this is a URL, not a host", fix)
}

fn not_a_host(entry: &str) -> Fault {
    let shown = entry.rsplit('@').next().unwrap_or(entry);
    let flaw = typography::flaw(entry).unwrap_or_else(|| "is not a host".to_owned());
    let message = format!("`{shown}` {flaw}");
    Fault::new(message, "write one name, `*.name`, address or CIDR range")
}
