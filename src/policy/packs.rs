//! The built-in packs, which `build.rs` makes from `rules/*.toml`.

use std::borrow::Cow;

use super::document::Key::*;
use super::document::{Document, Item, KeySet, RuleRecord, Span};
use super::problem::{Fault, nearest};
use super::source::Source;

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// What an `include` entry starts with to name a pack.
pub(super) const PREFIX: &str = "builtin:";

pub(super) fn named(name: &str) -> Result<Source, Fault> {
    let document = compiled(name).ok_or_else(|| {
        let fix = match nearest(name, NAMES.split(", ")) {
            Some(meant) => format!("write `{PREFIX}{meant}`"),
            None => format!("name one of {NAMES}"),
        };
        Fault::new(format!("there is no built-in pack `{name}`"), fix)
    })?;
    Ok(Source::new([PREFIX, name].concat(), document))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::source::Role;

    /// Packs are not checked when they load, so they must be sound.
    #[test]
    fn each_pack_is_what_its_text_reads_as_and_has_no_problem() {
        for name in NAMES.split(", ") {
            let pack = compiled(name).unwrap();
            let machine = crate::machine::Memory::new();
            let mut problems = Vec::new();
            let bytes = pack.file().into();
            let read = Source::parse("/pack.toml", bytes, Role::Root, &machine, &mut problems);
            assert_eq!(problems, []);
            assert_eq!(read.document, pack);
            for rule in read.rules() {
                assert!(rule.has(TestsDeny) && rule.has(TestsAllow) && rule.has(Instead));
            }
        }
    }
}
