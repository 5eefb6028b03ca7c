//! The built-in packs, which `build.rs` makes from `rules/NAME/REVISION.toml`.

use std::borrow::Cow;
use std::{iter, mem};

use crate::model::text::has_word;
use crate::policy::format::document::Key::*;
use crate::policy::format::document::{Document, Item, KeySet, Record, Span};
use crate::policy::problem::nearest;
use crate::policy::{Fault, Policy, Role, Source};

include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// What an `include` entry starts with to name a pack.
pub(super) const PREFIX: &str = "builtin:";

/// What the bare names meant in each earlier release, the latest first.
pub(super) const EARLIER_RELEASES: [&str; 2] = [
    "default@1 destructive@1 git-identity@2 infrastructure@1 publishing@1 self-protection@1",
    "default@1 destructive@1 git-identity@1 infrastructure@1 publishing@1 self-protection@1",
];

/// Gives a pack by its name and revision.
type Shelf = fn(&str, u32) -> Option<Document>;

fn split(pack: &str) -> (&str, Option<u32>) {
    let (name, revision) = pack.split_once('@').unwrap_or((pack, ""));
    (name, revision.parse().ok())
}

fn newest(revisions: &str, name: &str) -> Option<u32> {
    let all = revisions.as_bytes().split(|byte| *byte == b' ');
    let numbers = all.filter_map(|pack| pack.strip_prefix(name.as_bytes())?.strip_prefix(b"@"));
    (numbers.filter_map(|number| str::from_utf8(number).ok()?.parse().ok())).max()
}

#[cfg(test)]
pub(in crate::policy) fn every_pack() -> impl Iterator<Item = Document> {
    let all = REVISIONS.split(' ').map(split);
    all.filter_map(|(name, revision)| compiled(name, revision?))
}

/// Checks a pack's name, with its revision if it has one.
pub(super) fn check(pack: &str) -> Result<(), Fault> {
    if newest(REVISIONS, pack).is_some() || has_word(REVISIONS, pack) {
        return Ok(());
    }
    let mut names: Vec<&str> = REVISIONS.split(' ').map(|pack| split(pack).0).collect();
    names.dedup();
    let meant = nearest(split(pack).0, &names);
    let fix = match meant.map(|name| (name, newest(REVISIONS, name))) {
        Some((name, Some(newest))) if pack.contains('@') => {
            format!("write `{PREFIX}{name}@{newest}`")
        }
        Some((name, _)) => format!("write `{PREFIX}{name}`"),
        None => format!("name one of {}", names.join(", ")),
    };
    let message = format!("there is no built-in pack `{pack}`");
    Err(Fault::new(message, fix))
}

impl Policy {
    /// Puts the packs among the files. A bare name stands for the newest revision in `release`.
    pub(super) fn choose_packs(&mut self, release: &str) {
        self.choose_among(compiled, release);
    }

    fn choose_among(&mut self, shelf: Shelf, release: &str) {
        let named = |name: &str| {
            let all = self.packs.iter().map(|(_, pack)| split(pack));
            let bare = || newest(release, name).or_else(|| newest(REVISIONS, name));
            let wanted = all.filter(|pack| pack.0 == name);
            wanted.filter_map(|pack| pack.1.or_else(bare)).max()
        };
        let files = mem::take(&mut self.sources).into_iter();
        let files = files.filter(|source| !source.is_built_in()).map(Some);
        for (place, file) in iter::once(None).chain(files).enumerate() {
            self.sources.extend(file);
            for (_, pack) in self.packs.iter().filter(|(after, _)| *after == place) {
                add(&mut self.sources, shelf, pack, &named);
            }
        }
        self.manifest.take();
    }

    /// A sentence on each pack in force that has a newer revision.
    pub fn revision_notes(&self) -> impl Iterator<Item = String> {
        self.sources.iter().filter_map(|Source { name, role, .. }| {
            let newest = newest(REVISIONS, name.strip_prefix(PREFIX)?)?;
            let Role::Pack { revision } = *role else {
                return None;
            };
            (revision < newest)
                .then(|| format!("{name}@{revision} is in force, and {name}@{newest} is newer"))
        })
    }
}

/// Adds a pack and those that it includes. A revision that the policy has `named` outranks a pack's
/// choice, and of two packs' choices the newer counts. Within a pack, a bare name is revision 1.
fn add(sources: &mut Vec<Source>, shelf: Shelf, pack: &str, named: &dyn Fn(&str) -> Option<u32>) {
    let (name, included) = split(pack.strip_prefix(PREFIX).unwrap_or(pack));
    let revision = named(name).or(included).unwrap_or(1);
    let Some(document) = shelf(name, revision) else {
        return;
    };
    let pack = Source::new([PREFIX, name].concat(), Role::Pack { revision }, document);
    let includes = Vec::from_iter(pack.setting(Include).map(|entry| entry.text().to_owned()));
    match sources.iter_mut().find(|source| source.name == pack.name) {
        Some(other) if other.role >= pack.role => return,
        Some(older) => *older = pack,
        None => sources.push(pack),
    }
    includes
        .iter()
        .for_each(|pack| add(sources, shelf, pack, named));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_that_the_policy_names_replaces_one_that_a_pack_includes() {
        let shelf: Shelf = |name, _| {
            let text = if name == "outer" {
                "include = 'builtin:inner@2'"
            } else {
                ""
            };
            Some(crate::policy::format::reader::read(text.to_owned()).0)
        };
        for (included, revision) in [
            ("outer", 2),
            ("outer inner@1", 1),
            ("inner@1 outer", 1),
            ("outer inner", 3),
        ] {
            let packs = included
                .split(' ')
                .map(|pack| (0, pack.to_owned()))
                .collect();
            let mut policy = Policy {
                packs,
                ..Policy::default()
            };
            policy.choose_among(shelf, "outer@1 inner@3");
            let inner = policy
                .sources
                .iter()
                .filter(|it| it.name == "builtin:inner");
            let roles: Vec<Role> = inner.map(|source| source.role).collect();
            assert_eq!(roles, [Role::Pack { revision }], "{included}");
        }
    }

    /// Packs are not checked when they load, so they must be sound.
    #[test]
    fn each_pack_is_what_its_text_reads_as_and_has_no_problem() {
        for (name, revision) in REVISIONS.split(' ').map(split) {
            let mut pack = compiled(name, revision.unwrap()).unwrap();
            pack.items.to_mut().iter_mut().for_each(|it| it.clue = 0);
            let machine = crate::machine::Memory::new();
            let policy = Policy::parse("/p.toml".to_owned(), pack.file().into(), &machine);
            assert_eq!(policy.problems, []);
            assert_eq!(policy.sources[0].document, pack);
            // Only the files' descriptions are loaded.
            assert_eq!(policy.sources[0].tables(Program).count(), 0);
            for table in policy.sources[0].tables(Rule) {
                assert!(table.has(TestsDeny) || table.has(TestsAsk));
                assert!(table.has(TestsAllow) && table.has(Instead));
            }
        }
    }
}
