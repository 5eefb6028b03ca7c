//! What the entries of every matcher have in common.

use super::regexp::{self, Case, Regexp};
use super::{Hits, List, Rules};
use crate::model::effect::Effect;
use crate::model::truth::Truth;
use crate::policy::cache::Kept;
use crate::policy::format::clues::Clues;
use crate::policy::{Entry, Fault, Key, Problem};

/// An entry of one matcher, unless it begins with `re:`.
pub(in crate::policy) trait Pattern: Kept + Sized {
    /// What it is matched against. `except` excuses these one by one.
    type Value<'v>: ?Sized;
    const CASE: Case = Case::Matters;

    fn compile(entry: &str) -> Result<Self, Fault>;

    /// The hits of the matcher `key` on the values in `effect`.
    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a>;

    /// A cheap test of an entry's text, which saves compiling it.
    fn rules_out(_entry: &str, _value: &Self::Value<'_>) -> bool {
        false
    }

    /// The same for a pack's entry, which is valid and spells each word in the usual way.
    fn rules_out_usual(_entry: &str, _value: &Self::Value<'_>) -> bool {
        false
    }

    fn clues(_value: &Self::Value<'_>) -> Clues {
        Clues::ALL
    }

    /// How it meets the value, where it stands under `key`, which may be `except`.
    fn compare(&self, key: Key, value: &Self::Value<'_>, rules: &Rules) -> Result<Truth, Fault>;

    fn compare_regex(regex: &Regexp, value: &Self::Value<'_>) -> Result<Truth, Fault>;

    /// The best answer among the list's entries, and the entry that gives it.
    fn best<'a>(list: List<'a>, value: &Self::Value<'_>) -> Result<(Truth, &'a str), Problem> {
        list.best::<Self>(value)
    }

    /// Whether a value could match both this and one of the list's entries. In doubt, it could.
    fn could_excuse(&self, list: List) -> bool;
}

#[derive(Debug)]
pub(in crate::policy) enum Compiled<P> {
    Plain(P),
    Regex(Box<Regexp>),
}

impl<P: Pattern> Compiled<P> {
    pub(super) fn new(entry: &str) -> Result<Self, Fault> {
        match entry.strip_prefix(regexp::PREFIX) {
            Some(source) => Ok(Self::Regex(Regexp::new(source, P::CASE).into())),
            None => P::compile(entry).map(Self::Plain),
        }
    }

    pub(super) fn of(entry: Entry<'_>) -> Result<&Self, Fault> {
        entry.compiled(Self::new).as_ref().map_err(Fault::clone)
    }

    pub(super) fn check(&self) -> Result<(), Fault> {
        match self {
            Self::Plain(_) => Ok(()),
            Self::Regex(regex) => regex.compiled().map(drop),
        }
    }
}

/// The entry as a pattern, unless it is a regular expression or a bad one.
pub(super) fn plain<P: Pattern>(entry: Entry<'_>) -> Option<&P> {
    match Compiled::of(entry) {
        Ok(Compiled::Plain(pattern)) => Some(pattern),
        _ => None,
    }
}

/// Whether an entry matches everything, and so names nothing.
pub(crate) fn is_catch_all(entry: &str) -> bool {
    match (entry.strip_prefix(regexp::PREFIX), entry.strip_suffix("/0")) {
        (Some(regex), _) => matches!(regex.trim_matches(['^', '$']), "" | "." | ".*" | ".+"),
        (_, Some(range)) => range.parse::<std::net::IpAddr>().is_ok(),
        _ => matches!(entry, "*" | "**" | "/**" | "**/*" | "/**/*"),
    }
}
