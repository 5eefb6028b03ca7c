//! Path globs, segment by segment, against paths that may hold holes.

use std::sync::OnceLock;

use regex_lite::Regex;

use super::partial;
use crate::model::text::{Partial, UNLISTED, UNSEARCHED, is_hole};

/// What makes a segment more than a `*` pattern.
const CLASS_SYNTAX: [char; 3] = ['?', '[', '\\'];

#[derive(Clone, Debug)]
enum Segment {
    Literal(String),
    /// A `*` pattern. If the segment holds `?`, a class or an escape, this is only a sketch of it.
    Wild(String, Option<Box<Class>>),
    /// `**`: any number of segments.
    Deep,
}

/// A segment that is left to `globset`, and compiled once a name fits its sketch.
#[derive(Clone, Debug)]
struct Class(String, OnceLock<Option<Regex>>);

/// A glob without braces. A relative one begins with [`Segment::Deep`].
#[derive(Clone, Debug)]
pub struct Glob {
    segments: Vec<Segment>,
    stands_for: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Target {
    Files,
    /// A folder as a whole and nothing in it: the glob ended in `/.`.
    Folder,
    /// A program, beside which others are installed under names that are often unknown.
    Program,
}

/// A path split at `/`. An unknown root is its first segment.
pub fn split(path: &str) -> Vec<&str> {
    path.split('/').filter(|name| !name.is_empty()).collect()
}

impl Glob {
    /// The glob `text`, which holds no braces, under `folder` if it has one.
    pub fn new(folder: Option<&str>, text: &str) -> Self {
        let mut segments = match folder {
            Some(folder) => Self::of_file(folder).segments,
            None => Vec::from_iter((!text.starts_with('/')).then_some(Segment::Deep)),
        };
        for name in text.split('/').chain(text.ends_with('/').then_some("**")) {
            match name {
                "" | "." => {}
                "**" if is_deep(segments.last()) => {}
                "**" => segments.push(Segment::Deep),
                _ if name.contains(CLASS_SYNTAX) => segments.push(Segment::class(name)),
                _ => segments.push(Segment::plain(name)),
            }
        }
        let stands_for = match text == "." || text.ends_with("/.") {
            true => Target::Folder,
            false => Target::Files,
        };
        Self {
            segments,
            stands_for,
        }
    }

    /// The glob for an absolute path in which only `*` is special.
    pub fn of_file(path: &str) -> Self {
        Self {
            segments: split(path).into_iter().map(Segment::plain).collect(),
            stands_for: Target::Files,
        }
    }

    pub fn of_program(path: &str) -> Self {
        Self {
            stands_for: Target::Program,
            ..Self::of_file(path)
        }
    }

    pub fn names_a_folder(&self) -> bool {
        self.stands_for == Target::Folder
    }

    /// Whether the glob matches the path, in which only a wildcard takes in a hole.
    pub fn covers(&self, path: &[&str]) -> bool {
        // Most paths fail on their last name.
        let mut ends = self.segments.last().into_iter().zip(path.last());
        let covers = |path: &[&str]| align(&self.segments, path, Segment::covers);
        // What was not searched may be several names.
        let unsearched = || path.iter().position(|name| name.contains(UNSEARCHED));
        !self.names_a_folder()
            && ends.all(|(segment, name)| segment.covers(name))
            && covers(path)
            && unsearched().is_none_or(|at| covers(&[&path[..=at], &path[at..]].concat()))
    }

    /// Whether the glob matches the folder itself, be it written with `/.` or not.
    pub fn covers_folder(&self, folder: &[&str]) -> bool {
        align(&self.segments, folder, Segment::covers)
    }

    /// The same glob, with the absolute path that it begins with put through `change`.
    pub fn with_folder(&self, change: impl Fn(&str) -> String) -> Self {
        let names = self.segments.iter().map_while(|segment| match segment {
            Segment::Literal(name) => Some(name.as_str()),
            _ => None,
        });
        let names = Vec::from_iter(names);
        let folder = Self::of_file(&change(&format!("/{}", names.join("/"))));
        let mut glob = self.clone();
        glob.segments.splice(..names.len(), folder.segments);
        glob
    }

    /// Whether the glob matches all that lies in this folder.
    pub fn covers_content(&self, folder: &[&str]) -> bool {
        is_deep(self.segments.last()) && self.covers(&[folder, &["x"]].concat())
    }

    /// Whether a path with holes could be one that the glob names. That takes more than a hole in
    /// the right place: the path must show the glob's literal folder, or its root and file name.
    pub fn could_name(&self, path: &[&str]) -> bool {
        let (anchor, literal) = self.literal_part();
        let depth = literal.min(self.segments.len().saturating_sub(anchor + 1));
        let folder = &self.segments[..anchor + depth];
        let shows_folder =
            depth > 0 && align(&[folder, &[Segment::Deep]].concat(), path, Segment::covers);
        let shows_ends = anchor == 0
            && path.first().is_some_and(|name| name.is_known())
            && matches!((self.segments.last(), path.last()), (Some(Segment::Literal(a)), Some(b)) if a == b);
        let is_any_neighbour = self.stands_for == Target::Program
            && path.last().is_some_and(|name| name.is_wholly_unknown());
        !self.names_a_folder()
            && !is_any_neighbour
            && (shows_folder || shows_ends)
            && align(&self.segments, path, Segment::could_be)
    }

    /// Whether the glob could match a path in which a hole stands for one of too many values.
    pub fn could_match_overflow(&self, path: &str) -> bool {
        if !path.contains(|c| is_hole(c) && c != UNLISTED) {
            return align(&self.segments, &split(path), Segment::could_be);
        }
        let sketch = self.segments.iter().map(|segment| match segment {
            Segment::Literal(text) | Segment::Wild(text, _) => format!("/{text}"),
            Segment::Deep => "*".to_owned(),
        });
        // What was not searched may be no folder at all.
        let path = path.replace(&format!("{UNSEARCHED}/"), &UNSEARCHED.to_string());
        partial::could_match(&sketch.collect::<String>(), &path, None)
    }

    /// A `*` pattern whose literal pieces every matching path holds, once it has a `/` at its end.
    pub fn sketch(&self) -> String {
        let pieces = self.segments.iter().flat_map(|segment| match segment {
            Segment::Literal(text) | Segment::Wild(text, _) => ["*/", text, "/"],
            Segment::Deep => [""; 3],
        });
        pieces.collect()
    }

    /// Whether the glob is tied to the root, and does not apply at any depth.
    pub fn is_anchored(&self) -> bool {
        !is_deep(self.segments.first())
    }

    /// The one name that a match can have below a folder of this depth.
    pub fn name_at(&self, depth: usize) -> Option<&str> {
        match self.segments.get(depth)? {
            Segment::Literal(name) if depth < fixed(self.segments.iter()).count() => Some(name),
            _ => None,
        }
    }

    /// Whether the glob's literal part names this folder, as the one that it ends in or one above.
    /// `folder/*` is how a removal of all that is in a folder is reported.
    pub fn names_folder(&self, folder: &[&str]) -> bool {
        let (anchor, literal) = self.literal_part();
        let is_whole =
            |folder| self.names_a_folder() && align(&self.segments, folder, Segment::covers);
        (2 * anchor..=anchor + literal)
            .any(|length| align(&self.segments[..length], folder, Segment::covers))
            || is_whole(match folder {
                [above @ .., "*" | "**"] => above,
                _ => folder,
            })
    }

    /// The last names of the folders below the root that [`Self::names_folder`] accepts; `*` is any.
    pub fn folder_names(&self) -> impl Iterator<Item = &str> {
        let names = self.segments.iter().filter_map(|segment| match segment {
            Segment::Literal(name) => Some(name.as_str()),
            _ => None,
        });
        names.chain(self.names_a_folder().then_some("*"))
    }

    /// Whether a file that matches could lie in `folder` unnamed by [`Self::names_folder`].
    pub fn reaches_into(&self, folder: &[&str]) -> bool {
        self.literal_part() != (0, self.segments.len()) && self.leads_through(folder)
    }

    /// Whether a file that matches could lie in `folder`.
    pub fn leads_through(&self, folder: &[&str]) -> bool {
        let fixed = || fixed(self.segments.iter());
        !self.names_a_folder()
            && (fixed().zip(folder)).all(|(segment, name)| segment.covers(name))
            && folder.len().min(fixed().count()) < self.segments.len()
    }

    /// A relative glob that begins with a name, as it applies right in `folder`.
    pub fn anchored_at(&self, folder: &str) -> Option<Self> {
        let [Segment::Deep, Segment::Literal(_), ..] = self.segments[..] else {
            return None;
        };
        let mut glob = self.clone();
        glob.segments.splice(..1, Self::of_file(folder).segments);
        Some(glob)
    }

    /// How many `**` the glob begins with (none or one), and how many literal segments follow.
    fn literal_part(&self) -> (usize, usize) {
        let anchor = usize::from(!self.is_anchored());
        let rest = self.segments.iter().skip(anchor);
        let literal = rest.take_while(|segment| matches!(segment, Segment::Literal(_)));
        (anchor, literal.count())
    }

    /// Whether some path could match both globs. It may err towards yes.
    pub fn could_overlap(&self, other: &Glob) -> bool {
        let agree = |(a, b): (&Segment, &Segment)| match (a, b) {
            (segment, Segment::Literal(name)) | (Segment::Literal(name), segment) => {
                segment.covers(name)
            }
            _ => true,
        };
        let (ours, theirs) = (self.segments.iter(), other.segments.iter());
        fixed(ours.clone()).zip(fixed(theirs.clone())).all(agree)
            && fixed(ours.rev()).zip(fixed(theirs.rev())).all(agree)
    }
}

fn is_deep(segment: Option<&Segment>) -> bool {
    matches!(segment, Some(Segment::Deep))
}

/// The segments before the first `**`.
fn fixed<'a>(segments: impl Iterator<Item = &'a Segment>) -> impl Iterator<Item = &'a Segment> {
    segments.take_while(|segment| !is_deep(Some(segment)))
}

impl Segment {
    fn plain(name: &str) -> Self {
        match name.contains('*') {
            true => Self::Wild(name.to_owned(), None),
            false => Self::Literal(name.to_owned()),
        }
    }

    fn class(name: &str) -> Self {
        let start = name.split(CLASS_SYNTAX).next().unwrap_or_default();
        let end = name.rsplit(['?', ']', '\\']).next().unwrap_or_default();
        let class = Class(name.to_owned(), OnceLock::new());
        Self::Wild(format!("{start}*{end}"), Some(class.into()))
    }

    fn covers(&self, name: &str) -> bool {
        match self {
            Self::Literal(text) => text == name,
            Self::Wild(pattern, class) => {
                partial::covers(pattern, name) && class.iter().all(|class| class.covers(name))
            }
            Self::Deep => true,
        }
    }

    fn could_be(&self, name: &str) -> bool {
        match self {
            Self::Literal(pattern) | Self::Wild(pattern, _) if !name.is_known() => {
                partial::could_match(pattern, name, None)
            }
            _ => self.covers(name),
        }
    }
}

impl Class {
    fn covers(&self, name: &str) -> bool {
        let regex = self.1.get_or_init(|| {
            let glob = globset::Glob::new(&self.0).ok()?;
            Regex::new(&glob.regex().replacen("(?-u)", "(?s)", 1)).ok()
        });
        // globset's expressions speak of bytes.
        let bytes: String = name.bytes().map(char::from).collect();
        regex.as_ref().is_some_and(|regex| regex.is_match(&bytes))
    }
}

/// Whether the segments take up the whole path. A `**` at the end takes at least one name.
fn align(segments: &[Segment], path: &[&str], fits: impl Fn(&Segment, &str) -> bool) -> bool {
    let (mut at, mut name) = (0, 0);
    // Where to go back to when the last `**` must take one more name.
    let mut retry = None;
    while let Some(next) = path.get(name) {
        match (segments.get(at), retry) {
            (Some(Segment::Deep), _) if at + 1 == segments.len() => return true,
            (Some(Segment::Deep), _) => {
                at += 1;
                retry = Some((at, name));
            }
            (Some(segment), _) if fits(segment, next) => (at, name) = (at + 1, name + 1),
            (_, Some((after_deep, taken))) => {
                (at, name) = (after_deep, taken + 1);
                retry = Some((at, name));
            }
            (_, None) => return false,
        }
    }
    at == segments.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_paths_match_as_in_globset() {
        let segments = [
            "a", "b", "*", "**", "a*", "?", "[ab]", "{a,b/c}", "*.x", "[!a]*",
        ];
        let names = ["a", "b", "c", "ab", "a.x", ".x"];
        let mut random = fastrand::Rng::with_seed(4);
        let mut path_of = |names: &[&str]| -> String {
            let length = random.usize(1..5);
            (0..length)
                .flat_map(|_| ["/", random.choice(names).unwrap()])
                .collect()
        };
        let mut matches = 0;
        for _ in 0..300 {
            let entry = path_of(&segments);
            // In globset, a negated class takes in `/`.
            let mut oracle = entry.replace("[!a]", "[!a/]");
            while oracle.contains("**/**") {
                oracle = oracle.replace("**/**", "**");
            }
            let oracle = globset::GlobBuilder::new(&oracle)
                .literal_separator(true)
                .build();
            let oracle = oracle.unwrap().compile_matcher();
            let texts = crate::glob::braces::alternatives(&entry).unwrap();
            let globs: Vec<_> = texts.iter().map(|text| Glob::new(None, text)).collect();
            for path in (0..30).map(|_| path_of(&names)) {
                let covers = globs.iter().any(|glob| glob.covers(&split(&path)));
                assert_eq!(covers, oracle.is_match(&path), "{entry} against {path}");
                matches += usize::from(covers);
            }
        }
        assert!(matches > 300, "{matches}");
    }
}
