//! Whether an effect meets a rule: yes, maybe or no. What follows from that is the verdict's matter.

pub(super) mod commands;
pub(super) mod conditions;
pub(super) mod exceptions;
pub(super) mod hosts;
mod list;
mod modules;
mod names;
pub(super) mod paths;
mod pattern;
mod placeholders;
mod reads;
pub(super) mod regexp;
mod rules;
mod search;
mod secrets;
mod sieve;
mod sql;
#[cfg(test)]
mod tests;
mod trust;
mod typography;
mod variables;

use self::commands::CommandPattern;
pub(crate) use self::list::{Hit, Hits};
use self::list::{List, Met};
use self::paths::PathPattern;
pub(super) use self::pattern::Pattern;
pub(crate) use self::pattern::is_catch_all;
use self::pattern::{Compiled, plain};
use self::regexp::{Case, Regexp};
pub(crate) use self::rules::Rules;
use super::{Entry, Fault, Key, Table};
use crate::model::effect::Effect;

/// The exception for git commands in a scratch repository.
pub(super) const SCRATCH: &str = "guard:scratch";

/// Declares each matcher once: its key, and the type of its entries.
macro_rules! matchers {
    ($($key:ident: $pattern:ty,)*) => {
        /// The keys that say what a rule matches.
        pub(crate) const MATCHERS: &[Key] = &[$(Key::$key),*];

        fn hits_of_all<'a>(effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
            let mut hits = Vec::new();
            $(if rules.keys.has(Key::$key) {
                hits.append(&mut <$pattern>::hits(Key::$key, effect, rules));
            })*
            hits
        }

        /// Whether a value could match both `entry` and one of the list's, as entries of `matcher`.
        pub(super) fn could_overlap(matcher: Key, entry: Entry, list: List) -> bool {
            match matcher {
                $(Key::$key => plain::<$pattern>(entry).is_some_and(|it| it.could_excuse(list)),)*
                _ => false,
            }
        }

        /// Checks `entry` in full, as one of the matcher `key`.
        pub(super) fn check(key: Key, entry: Entry) -> Result<(), Fault> {
            match key {
                $(Key::$key => Compiled::<$pattern>::of(entry)?.check(),)*
                _ => Ok(()),
            }
        }
    };
}

matchers! {
    Modules: modules::ModulePattern,
    Scripts: PathPattern,
    Variables: variables::VariablePattern,
    Hosts: hosts::HostPattern,
    HostsFile: hosts::HostPattern,
    Commands: CommandPattern,
    Writes: PathPattern,
    Deletes: PathPattern,
    Reads: PathPattern,
    Secrets: secrets::SecretPattern,
    Pushes: names::NamePattern,
    Sql: sql::SqlPattern,
    Tools: names::NamePattern,
}

impl Table<'_> {
    pub fn matchers(self) -> impl Iterator<Item = Key> {
        MATCHERS.iter().copied().filter(move |&key| self.has(key))
    }
}

/// An `except` entry must suit one of its rule's matchers.
pub(super) fn check_except(rule: Table, entry: Entry) -> Result<(), Fault> {
    let keys = rule.matchers().filter(|_| entry.text() != SCRATCH);
    let checks = keys.map(|key| check(key, entry));
    checks
        .reduce(|first, next| next.or(first))
        .unwrap_or(Ok(()))
}
