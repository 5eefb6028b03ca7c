//! `scripts`, `writes` and `deletes` entries.

use std::cell::OnceCell;
use std::iter::once;
use std::sync::Arc;

use super::placeholders::{self, place};
use super::{Hits, List, Met, Pattern, Regexp, Rules, is_catch_all, plain, reads, search};
use crate::glob::path_glob::{Glob, split};
use crate::machine::FileKind;
use crate::model::effect::{Effect, EffectKind, FilePath};
use crate::model::path;
use crate::model::text::{HoleKind, Partial, UNLISTED, UNSEARCHED, hole_kind, is_overflow};
use crate::model::truth::Truth;
use crate::policy::format::clues::{Clues, Word};
use crate::policy::{Entry, Fault, Key};

/// Making the sieve costs about as much as matching this many files against every rule.
const FILES_BEFORE_A_SIEVE: usize = 16;

/// One file, by the names under which an entry may know it.
pub struct File<'a> {
    pub absolute: &'a str,
    pub written: &'a str,
    pub segments: Vec<&'a str>,
    pub reach: Reach,
    clues: OnceCell<Clues>,
}

/// What an effect does to all that lies under its path.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    File,
    Filled,
    Removed,
}

impl Reach {
    pub fn of(whole_tree: bool) -> Self {
        if whole_tree {
            Self::Removed
        } else {
            Self::File
        }
    }
}

impl<'a> File<'a> {
    pub fn new(absolute: &'a str, reach: Reach) -> Self {
        Self {
            absolute,
            written: absolute,
            segments: split(absolute),
            reach,
            clues: OnceCell::new(),
        }
    }

    /// The file by its name, and then the target if that is a link. They are two values, so that
    /// excusing the one does not excuse the other.
    pub fn with_target(path: &'a FilePath, reach: Reach) -> impl Iterator<Item = Self> {
        let mut named = Self::new(&path.absolute, reach);
        named.written = &path.written;
        once(named).chain(path.resolved.iter().map(move |it| Self::new(it, reach)))
    }

    /// Whether it is one of many files, of which all is known and under which nothing lies.
    fn is_for_the_sieve(&self, rules: &Rules) -> bool {
        rules.files_matched.update(|count| count + 1);
        rules.files_matched.get() > FILES_BEFORE_A_SIEVE
            && self.absolute.is_known()
            && self.written.is_known()
            && (self.reach == Reach::File
                || rules.machine.kind(self.absolute) == Some(FileKind::File))
    }

    fn is_covered_by(&self, glob: &Glob, key: Key) -> bool {
        glob.covers(&self.segments)
            || match self.reach {
                _ if key == Key::Except => glob.covers_content(&self.segments),
                Reach::File => false,
                Reach::Filled if glob.names_a_folder() => false,
                _ => glob.names_folder(&self.segments),
            }
    }

    fn could_be_in(&self, glob: &Glob, key: Key) -> bool {
        let path = self.absolute;
        if !path.contains(is_overflow) {
            return matches!(key, Key::Writes | Key::Deletes) && glob.could_name(&self.segments);
        }
        // Which of too many folders hold a file of some name is a matter for a search.
        let could_hold = self.reach != Reach::File
            && (glob.is_anchored() || path.contains([UNLISTED, UNSEARCHED]));
        glob.could_match_overflow(path)
            || (could_hold && glob.could_match_overflow(&format!("{path}/{UNSEARCHED}")))
    }
}

#[derive(Debug)]
pub enum PathPattern {
    Fixed(Arc<[Glob]>),
    /// An entry with `~` or a placeholder, whose globs depend on the request.
    Varying(String),
}

impl PathPattern {
    pub fn globs(&self, rules: &Rules) -> Result<Arc<[Glob]>, Fault> {
        match self {
            Self::Fixed(globs) => Ok(globs.clone()),
            Self::Varying(entry) => rules.globs.get_or_make(entry, || place(entry, rules)),
        }
    }
}

impl Pattern for PathPattern {
    type Value<'v> = File<'v>;

    fn compile(entry: &str) -> Result<Self, Fault> {
        let globs = placeholders::fixed(entry)?;
        Ok(globs.map_or_else(|| Self::Varying(entry.to_owned()), Self::Fixed))
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        use EffectKind::{Fill, Script, Write};
        let (path, reach) = match (key, &effect.kind) {
            (Key::Reads, _) => return reads::hits(effect, rules),
            (Key::Deletes, _) if !effect.is_removal => return Vec::new(),
            (Key::Writes | Key::Deletes, Write { path, whole_tree }) => {
                (path, Reach::of(*whole_tree))
            }
            (Key::Writes, Fill { path }) => (path, Reach::Filled),
            (Key::Scripts, Script { path }) => (path, Reach::File),
            _ => return Vec::new(),
        };
        hits_at(key, effect, path, reach, rules)
    }

    /// A file that matches has each of the entry's literal names in its path.
    fn rules_out(entry: &str, file: &File) -> bool {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/*._-".contains(&byte);
        let is_missing = |name: &str| {
            !matches!(name, "" | ".") && !name.contains('*') && !file.segments.contains(&name)
        };
        let entry = entry.strip_prefix("~/").unwrap_or(entry);
        file.reach == Reach::File
            && entry.split('/').any(is_missing)
            && entry.bytes().all(is_plain)
            && !entry.contains("..")
            && file.absolute.is_known()
    }

    fn rules_out_usual(entry: &str, file: &File) -> bool {
        file.reach == Reach::File && entry.ends_with("/.") && file.absolute.is_known()
    }

    fn clues(file: &File) -> Clues {
        *(file.clues).get_or_init(
            || match file.reach == Reach::File && file.absolute.is_known() {
                true => Clues::of(Word::Name, file.segments.iter().copied()),
                false => Clues::ALL,
            },
        )
    }

    /// This leaves aside what lies under the file.
    fn compare(&self, key: Key, file: &File, rules: &Rules) -> Result<Truth, Fault> {
        let globs = self.globs(rules)?;
        if globs.iter().any(|glob| file.is_covered_by(glob, key)) {
            return Ok(Truth::Yes);
        }
        let could_be = || globs.iter().any(|glob| file.could_be_in(glob, key));
        Ok(Truth::maybe_if(!file.absolute.is_known() && could_be()))
    }

    fn compare_regex(regex: &Regexp, file: &File) -> Result<Truth, Fault> {
        let best = regex.compare(&path::normalise(file.written))?;
        Ok(match best.max(regex.compare(file.absolute)?) {
            Truth::Maybe => Truth::maybe_if(file.absolute.contains(is_overflow)),
            answer => answer,
        })
    }

    fn could_excuse(&self, list: List) -> bool {
        let ours = self.globs(list.rules).unwrap_or_default();
        let overlaps = |theirs: &Glob| ours.iter().any(|glob| glob.could_overlap(theirs));
        (list.entries().map(|entry| globs_of(entry, list.rules)))
            .any(|globs| globs.is_none_or(|globs| globs.iter().any(overlaps)))
    }
}

/// The globs of an entry, unless it is a regular expression or a bad one.
pub(super) fn globs_of(entry: Entry, rules: &Rules) -> Option<Arc<[Glob]>> {
    plain::<PathPattern>(entry)?.globs(rules).ok()
}

/// The hits of the matcher `key` on the file that an effect reaches.
pub(super) fn hits_at<'a>(
    key: Key,
    effect: &'a Effect,
    path: &FilePath,
    reach: Reach,
    rules: &'a Rules,
) -> Hits<'a> {
    if path.absolute.is_wholly_unknown() {
        return Vec::new();
    }
    let hits_of = |file: File| {
        let tree = OnceCell::new();
        let meet = |at, list: List<'a>| match meet_by_name(list, &file)? {
            Some(hit) if hit.answer == Truth::Yes && !hit.is_excused => Ok(Some(hit)),
            by_name => {
                let inside = search::meet_inside(at, list, &file, &tree)?;
                Ok(inside
                    .into_iter()
                    .chain(by_name)
                    .min_by_key(|hit| hit.is_excused))
            }
        };
        match key != Key::Scripts && file.is_for_the_sieve(rules) {
            true => rules.each_at(rules.sieve().rules_for(&file), key, effect, meet),
            false => rules.each_at(0..rules.all.len(), key, effect, meet),
        }
    };
    File::with_target(path, reach).flat_map(hits_of).collect()
}

fn meet_by_name<'a>(list: List<'a>, file: &File) -> Met<'a> {
    let met = list.meet::<PathPattern>(file, file.absolute)?;
    // A path that starts from an unknown folder could be anywhere, so it passes as an unknown one does.
    let is_adrift = match file.absolute.chars().next().and_then(hole_kind) {
        Some(HoleKind::Name) => list.table.has(Key::Except) || list.key != Key::Writes,
        Some(HoleKind::Any) => matches!(list.key, Key::Deletes | Key::Reads),
        _ => false,
    };
    Ok(met.filter(|hit| !(is_adrift && list.key != Key::Scripts && is_catch_all(hit.entry))))
}
