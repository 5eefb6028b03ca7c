//! A rule, and what it does about a match.

use super::format::document::Key;
use super::source::Table;

pub(crate) const UNRESOLVED: &str = "unresolved";
pub(crate) const UNPARSED: &str = "unparsed";
pub(crate) const ERROR: &str = "error";
/// The ids of guard's own denials, which no rule may take.
pub(super) const RESERVED_IDS: [&str; 3] = [UNRESOLVED, UNPARSED, ERROR];

/// What to do about a match, from the mildest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Response {
    Allow,
    Log,
    /// A denial that a person may overrule.
    Ask,
    Deny,
}

impl Response {
    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Allow, Self::Log, Self::Ask, Self::Deny]
            .into_iter()
            .find(|response| response.name().eq_ignore_ascii_case(name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Log => "log",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

/// A `[[rule]]` that has all that a rule needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rule<'a> {
    pub id: &'a str,
    pub action: Response,
    /// Its matchers, exceptions, advice and tests.
    pub table: Table<'a>,
}

impl<'a> Rule<'a> {
    /// A table that makes no rule has been reported as a problem when it was loaded.
    pub fn of(table: Table<'a>) -> Option<Self> {
        Some(Self {
            id: table.value(Key::Id).filter(|_| table.has(Key::Reason))?,
            action: (table.value(Key::Action)).map_or(Some(Response::Deny), Response::named)?,
            table,
        })
    }

    pub fn reason(self) -> &'a str {
        self.table.value(Key::Reason).unwrap_or_default()
    }

    /// Whether it stops a command, be it only until a person agrees.
    pub fn denies(self) -> bool {
        self.action >= Response::Ask
    }
}
