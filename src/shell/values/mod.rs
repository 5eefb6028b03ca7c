//! Values: the holes in them, with the origin and labels of each, and sets of them.

pub mod choices;
mod filters;
mod holes;
pub mod map;
pub mod value;
pub mod veils;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use self::holes::{Label, Lazy, Origin};
use self::veils::{Behind, Veils};
use crate::limits::Limit;
use crate::model::effect::UnknownSource;
use crate::model::search::Search;
use crate::model::text::{self, HoleKind, OVERFLOW, Partial, Text, UNLISTED, UNSEARCHED, is_hole};

/// Whether `c` is a hole that could hold any text, not just a number or a picked name.
pub fn is_open(c: char) -> bool {
    matches!(text::hole_kind(c), Some(HoleKind::Any | HoleKind::Overflow))
}

enum Meaning {
    Unknown(Origin),
    Lazy(Lazy),
}

/// All holes of one judgement.
#[derive(Default)]
pub struct Values {
    /// The holes that stand for secrets.
    pub veils: Rc<Veils>,
    holes: Vec<Meaning>,
    by_origin: BTreeMap<(Origin, BTreeSet<Label>), char>,
    labels: BTreeMap<char, BTreeSet<Label>>,
    searches: BTreeMap<char, Rc<Search>>,
    /// Holes that went through field splitting, so that each may be any number of fields.
    split: BTreeSet<char>,
    /// The holes of searches whose output has been substituted, and so may be several lines.
    substituted: BTreeSet<char>,
    /// Holes that the command has tested by themselves, as it does before it relies on one.
    checked: BTreeSet<char>,
}

impl Values {
    pub fn of(&mut self, origin: Origin) -> char {
        self.labelled(origin, BTreeSet::new())
    }

    pub fn labelled(&mut self, origin: Origin, labels: BTreeSet<Label>) -> char {
        let key = (origin, labels);
        if let Some(&hole) = self.by_origin.get(&key) {
            return hole;
        }
        let hole = self.add(Meaning::Unknown(key.0.clone()), key.0.kind(), key.1.clone());
        self.by_origin.insert(key, hole);
        hole
    }

    /// A hole for something that is made from `input`, and so has its labels, or as many values.
    pub fn made_from(&mut self, origin: Origin, input: &str) -> char {
        let labels = self.labels(input);
        match labels.is_empty() && input.contains(OVERFLOW) {
            true => OVERFLOW,
            false => self.labelled(origin, labels),
        }
    }

    /// A hole for a part or a changed form of `hole`. Only a bare hole is ever the value itself.
    pub fn derived(&mut self, hole: char) -> char {
        if text::is_secret(hole) {
            let derived = self.veils.hole(self.veils.marks_of(hole), Behind::Unknown);
            return self.split_like(hole, derived);
        }
        if text::hole_kind(hole) != Some(HoleKind::Any)
            || matches!(self.origin(hole), None | Some(Origin::Derived(_)))
        {
            return hole;
        }
        let derived = self.made_from(Origin::Derived(hole), hole.encode_utf8(&mut [0; 4]));
        self.split_like(hole, derived)
    }

    /// `text` as the variable `name` holds it.
    pub fn held(&mut self, name: &str, text: &str) -> Text {
        let held = self.veils.held(name, text);
        let pairs = text.chars().zip(held.chars());
        pairs.map(|(old, new)| self.split_like(old, new)).collect()
    }

    /// Has `new` be any number of fields if `old` may be.
    fn split_like(&mut self, old: char, new: char) -> char {
        if self.split.contains(&old) {
            self.split.insert(new);
        }
        new
    }

    /// Text for any one result of `search`.
    pub fn found(&mut self, origin: Origin, search: Search) -> Text {
        let hole = self.of(origin);
        let result = search.result(hole);
        self.searches.insert(hole, Rc::new(search));
        result
    }

    pub fn defer(&mut self, lazy: Lazy) -> char {
        let inputs = match &lazy {
            Lazy::OneOf(texts) => Vec::from_iter(texts.iter().map(Text::as_str)),
            Lazy::Transformed { input, .. } | Lazy::Edited { input, .. } => vec![&**input],
        };
        if inputs.iter().any(|input| self.veils.may_be_in(input)) {
            let marks = inputs.iter().flat_map(|input| self.veils.marks_in(input));
            return self.veils.hole(marks.collect(), Behind::Lazy(lazy));
        }
        let labels = inputs.iter().flat_map(|text| self.labels(text)).collect();
        self.add(Meaning::Lazy(lazy), HoleKind::Any, labels)
    }

    /// Lazy text for one of `texts`.
    pub fn one_of(&mut self, mut texts: Vec<Text>) -> Text {
        match texts.len() {
            0 | 1 => texts.pop().unwrap_or_default(),
            _ => self.defer(Lazy::OneOf(texts.into())).to_string(),
        }
    }

    /// When the holes run out, the rest count as too many values.
    fn add(&mut self, meaning: Meaning, kind: HoleKind, labels: BTreeSet<Label>) -> char {
        let hole = text::hole(self.holes.len() + text::FIRST_SERIAL, kind);
        let Some(hole) = hole.filter(|_| self.holes.len() < Limit::Unknowns.most()) else {
            return OVERFLOW;
        };
        self.holes.push(meaning);
        if !labels.is_empty() {
            self.labels.insert(hole, labels);
        }
        hole
    }

    fn meaning(&self, hole: char) -> Option<&Meaning> {
        (self.holes).get(text::serial(hole).checked_sub(text::FIRST_SERIAL)?)
    }

    pub fn origin(&self, hole: char) -> Option<&Origin> {
        match self.meaning(hole)? {
            Meaning::Unknown(origin) => Some(origin),
            Meaning::Lazy(_) => None,
        }
    }

    /// The origin of `hole`, or of the one that it is derived from.
    pub fn first_origin(&self, hole: char) -> Option<&Origin> {
        match self.origin(hole)? {
            Origin::Derived(whole) => self.origin(*whole),
            origin => Some(origin),
        }
    }

    /// The origin of `text`, if it is one hole and nothing else.
    pub fn sole_origin(&self, text: &str) -> Option<&Origin> {
        self.origin(text.parse().ok()?)
    }

    pub fn lazy(&self, hole: char) -> Option<Lazy> {
        if let Some(Behind::Lazy(lazy)) = self.veils.behind(hole) {
            return Some(lazy);
        }
        match self.meaning(hole)? {
            Meaning::Lazy(lazy) => Some(lazy.clone()),
            Meaning::Unknown(_) => None,
        }
    }

    /// The search of which `path` is a result, with the directory that it is made in.
    pub fn search(&self, path: &str) -> Option<(Rc<Search>, Text)> {
        let hole = path.chars().rfind(|&c| is_hole(c))?;
        (self.search_behind(hole)).filter(|(search, _)| search.result(hole) == path)
    }

    pub fn mark_substituted(&mut self, output: &str) {
        if !self.searches.is_empty() {
            let holes = output.chars().filter(|c| self.searches.contains_key(c));
            self.substituted.extend(holes);
        }
    }

    pub fn may_be_lines(&self, hole: char) -> bool {
        self.substituted.contains(&hole)
    }

    pub fn search_behind(&self, hole: char) -> Option<(Rc<Search>, Text)> {
        match (self.searches.get(&hole)?, self.origin(hole)?) {
            (search, Origin::Found { directory, .. }) => {
                Some((Rc::clone(search), directory.clone()))
            }
            _ => None,
        }
    }

    /// The labels of all holes in `text`.
    pub fn labels(&self, text: &str) -> BTreeSet<Label> {
        if self.labels.is_empty() || text.is_known() {
            return BTreeSet::new();
        }
        let all = text.chars().filter_map(|c| self.labels.get(&c));
        all.flatten().cloned().collect()
    }

    pub fn holds_download(&self, text: &str) -> bool {
        (self.labels(text).iter()).any(|label| matches!(label, Label::Download(_)))
    }

    pub fn mark_checked(&mut self, text: &str) {
        let hole = text.parse().ok().filter(|&c| is_hole(c));
        self.checked.extend(hole);
    }

    pub fn is_checked(&self, hole: char) -> bool {
        self.checked.contains(&hole)
    }

    pub fn mark_split(&mut self, text: &str) {
        if text.has_open_hole() {
            let is_any = |&c: &char| text::hole_kind(c) == Some(HoleKind::Any);
            self.split.extend(text.chars().filter(is_any));
        }
    }

    /// Whether `field` may really be several fields, or none.
    pub fn may_be_several(&self, field: &str) -> bool {
        !field.is_known()
            && (field.chars()).any(|c| text::is_overflow(c) || self.split.contains(&c))
    }

    /// Where the first hole in `text` that is worth naming comes from.
    pub fn source(&self, text: &str) -> Option<UnknownSource> {
        text.chars().filter(|&c| is_hole(c)).find_map(|hole| {
            match (hole, self.labels.get(&hole).and_then(BTreeSet::first)) {
                (OVERFLOW, _) => Some(UnknownSource::TooManyValues),
                (UNLISTED | UNSEARCHED, _) => Some(UnknownSource::Search),
                (_, Some(Label::Download(client))) => Some(UnknownSource::Download(client.clone())),
                (_, None) => self.first_origin(hole)?.source(),
            }
        })
    }
}
