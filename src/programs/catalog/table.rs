//! The rows, packed while compiling into arrays that hold offsets instead of pointers.
//!
//! Each pointer in static data is a relocation, paid at every start. Packed, a row costs nothing
//! until a command touches it, but for one pointer if it has a behaviour.

use std::ops::Range;

// The plain `memchr` first asks the processor for its features, which is slow in a virtual machine.
use memchr::arch::all::memchr::One;

use super::described::{Added, AddedOption};
use super::opt::first_word;
use super::outline::Matching;
use super::role::Role;
use super::spec::{self, Behaviour, NOTES, Note, Spec};
use super::traits::{Trait, Traits};
use crate::programs::call::described;
use crate::programs::families::FAMILIES;

const MOST_OPERAND_ROLES: usize = 4;
/// The size of the hash index of program names. A test keeps it under half full.
pub const SLOTS: usize = 8192;
/// An index that is past the end of any array.
const NONE: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Span(u32, u32);

impl Span {
    fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

/// A set of programs.
pub struct Table<'a> {
    index: &'a [u16; SLOTS],
    rows: &'a [PackedRow],
    lists: &'a [(Role, Span)],
    text: &'a str,
    behaviours: &'a [Behaviour],
    matching: &'a [Matching],
}

impl Table<'_> {
    /// The row that lists the program `name`.
    pub fn row(&self, name: &str) -> Option<Row<'_>> {
        let first = slot(name.as_bytes());
        (first..first + SLOTS)
            .map_while(|at| self.rows.get(usize::from(self.index[at % SLOTS])))
            .find(|packed| entry_with(self.text(packed.names), name).is_some())
            .map(|packed| Row(self, packed, None))
    }

    fn text(&self, span: Span) -> &str {
        self.text.get(span.range()).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct PackedRow {
    traits: Traits,
    names: Span,
    lists: Span,
    subcommands: Span,
    notes: [Span; NOTES],
    operands: List<Role, MOST_OPERAND_ROLES>,
    behaviour: u16,
    matching: u16,
    has_credentials: bool,
}

impl PackedRow {
    const fn new(spec: &Spec, names: Span) -> Self {
        let mut operands = List::new(Role::Value);
        operands.add(spec.operands);
        Self {
            traits: spec.traits,
            names,
            lists: Span(0, 0),
            subcommands: Span(0, 0),
            notes: [Span(0, 0); NOTES],
            operands,
            behaviour: NONE,
            matching: NONE,
            has_credentials: false,
        }
    }
}

/// One option with its synonyms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Entry<'a> {
    pub role: Role,
    spellings: &'a str,
}

impl<'a> Entry<'a> {
    pub fn added(option: &'a AddedOption) -> Self {
        let (role, spellings) = (option.role, option.spellings.as_str());
        Self { role, spellings }
    }

    pub fn names(self) -> impl Iterator<Item = &'a str> {
        self.spellings.trim_end_matches('?').split('|')
    }

    pub fn main_name(self) -> &'a str {
        self.names().next().unwrap_or_default()
    }

    pub fn needs_value(self) -> bool {
        self.role.takes_value() && !self.spellings.ends_with('?')
    }
}

/// A program or a subcommand, as its [`Spec`] and the policy describe it.
#[derive(Clone, Copy)]
pub struct Row<'a>(&'a Table<'a>, &'a PackedRow, Option<&'a Added>);

/// What is built in of a program that only the policy knows.
static BLANK: PackedRow = PackedRow::new(&spec::SHARED, Span(0, 0));

impl<'a> Row<'a> {
    pub fn overlaid(built_in: Option<Self>, added: Option<&'a Added>) -> Option<Self> {
        match built_in {
            Some(Self(table, packed, _)) => Some(Self(table, packed, added)),
            None => added.map(|_| Self(&BUILT_IN, &BLANK, added)),
        }
    }

    pub fn added(self) -> Option<&'a Added> {
        self.2
    }

    pub fn is_built_in(self) -> bool {
        !std::ptr::eq(self.1, &BLANK)
    }

    pub fn traits(self) -> Traits {
        let mut traits = self.1.traits;
        if self.2.is_some_and(|added| added.has_single_dash) {
            traits.add(Trait::SingleDash);
        }
        traits
    }

    pub fn operands(self) -> &'a [Role] {
        match self.2 {
            Some(added) if !added.operands.is_empty() => &added.operands,
            _ => &self.1.operands.items[..self.1.operands.len],
        }
    }

    pub fn behaviour(self) -> Option<Behaviour> {
        if !self.is_built_in() {
            return Some(described::behaviour);
        }
        let at = usize::from(self.1.behaviour);
        self.0.behaviours.get(at).copied()
    }

    pub fn matching(self) -> &'a Matching {
        let own = self.0.matching.get(usize::from(self.1.matching));
        own.unwrap_or(&Matching::PLAIN)
    }

    /// The words of a note that hold for the program `name`.
    pub fn note(self, note: Note, name: &str) -> impl Iterator<Item = &'a str> {
        let words = self.0.text(self.1.notes[note as usize]);
        words
            .split_terminator(' ')
            .filter_map(move |word| match word.split_once('=') {
                Some((only, word)) => (only == name).then_some(word),
                None => Some(word),
            })
    }

    pub fn has_subcommands(self) -> bool {
        !self.1.subcommands.range().is_empty()
            || self.2.is_some_and(|added| !added.subcommands.is_empty())
    }

    /// The subcommand that `word` names, and its main name.
    pub fn subcommand(self, word: &str) -> Option<(Self, &'a str)> {
        let mut rows = self.0.rows.get(self.1.subcommands.range())?.iter();
        let built_in = rows.find_map(|packed| {
            let entry = entry_with(self.0.text(packed.names), word)?;
            Some((Self(self.0, packed, None), entry.split('|').next()?))
        });
        let (row, name) = built_in.unzip();
        let added =
            (self.2).and_then(|added| added.subcommands.get_key_value(name.unwrap_or(word)));
        let name = name.or(added.map(|(name, _)| name.as_str()))?;
        Some((Self::overlaid(row, added.map(|(_, added)| &**added))?, name))
    }

    /// Whether the built-in row, or that of a subcommand, takes a credential.
    pub fn has_credentials(self) -> bool {
        self.1.has_credentials
    }

    fn lists(self) -> impl Iterator<Item = (Role, &'a str)> {
        let lists = self.0.lists.get(self.1.lists.range()).unwrap_or(&[]);
        let added = self.2.map_or(&[][..], |added| &added.options).iter();
        (added.map(|option| (option.role, option.spellings.as_str())))
            .chain(lists.iter().map(|&(role, span)| (role, self.0.text(span))))
    }

    /// The option that is spelt `name`.
    pub fn option(self, name: &str) -> Option<Entry<'a>> {
        self.lists().find_map(|(role, list)| {
            entry_with(list, name).map(|spellings| Entry { role, spellings })
        })
    }

    /// The options whose spellings hold `part`.
    pub fn options_with(self, part: &str) -> impl Iterator<Item = Entry<'a>> {
        self.lists()
            .filter(move |(_, list)| list.contains(part))
            .flat_map(|(role, list)| {
                let entries = list.split_ascii_whitespace();
                entries.map(move |spellings| Entry { role, spellings })
            })
            .filter(move |entry| entry.spellings.contains(part))
    }
}

/// The entry of `list` that has `name` among its synonyms.
fn entry_with<'a>(list: &'a str, name: &str) -> Option<&'a str> {
    let (bytes, name) = (list.as_bytes(), name.as_bytes());
    // Most names begin with a dash, so the last byte is the rarer one.
    let last = One::new(*name.last()?).iter(bytes).find(|&last| {
        matches!(bytes.get(last + 1), None | Some(b' ' | b'|' | b'?'))
            && matches!(
                bytes[..=last].strip_suffix(name),
                Some([] | [.., b' ' | b'|'])
            )
    })?;
    if name.iter().any(|byte| matches!(byte, b' ' | b'|')) {
        return None;
    }
    let blank = One::new(b' ');
    let start = blank.rfind(&bytes[..last]).map_or(0, |at| at + 1);
    let end = (blank.find(&bytes[last..])).map_or(bytes.len(), |at| last + at);
    list.get(start..end)
}

/// FNV-1a.
const fn slot(mut name: &[u8]) -> usize {
    let mut hash: u32 = 0x811C_9DC5;
    while let [byte, later @ ..] = name {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        name = later;
    }
    hash as usize % SLOTS
}

// Everything below runs in the compiler.

pub static BUILT_IN: Table = Table {
    index: &{ PACKED.index },
    rows: &PACKED.rows.trimmed::<{ PACKED.rows.len }>(),
    lists: &PACKED.lists.trimmed::<{ PACKED.lists.len }>(),
    text: match str::from_utf8(&TEXT) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    },
    behaviours: &PACKED.behaviours.trimmed::<{ PACKED.behaviours.len }>(),
    matching: &PACKED.matching.trimmed::<{ PACKED.matching.len }>(),
};

#[allow(long_running_const_eval)]
const PACKED: Packed = Packed::new();
static TEXT: [u8; PACKED.text.len] = PACKED.text.trimmed();

/// A list that can grow while compiling. One that outgrows its room fails the build.
#[derive(Clone, Copy)]
struct List<T, const ROOM: usize> {
    items: [T; ROOM],
    len: usize,
}

impl<T: Copy, const ROOM: usize> List<T, ROOM> {
    const fn new(blank: T) -> Self {
        let items = [blank; ROOM];
        Self { items, len: 0 }
    }

    const fn add(&mut self, items: &[T]) -> Span {
        let free = self.items.split_at_mut(self.len).1;
        free.split_at_mut(items.len()).0.copy_from_slice(items);
        self.len += items.len();
        Span((self.len - items.len()) as u32, self.len as u32)
    }

    const fn trimmed<const LEN: usize>(&self) -> [T; LEN] {
        let mut list = List::<T, LEN>::new(self.items[0]);
        list.add(self.items.split_at(LEN).0);
        list.items
    }
}

struct Packed {
    index: [u16; SLOTS],
    rows: List<PackedRow, SLOTS>,
    lists: List<(Role, Span), { 4 * SLOTS }>,
    text: List<u8, { 64 * SLOTS }>,
    behaviours: List<Behaviour, SLOTS>,
    matching: List<Matching, 256>,
}

impl Packed {
    const fn new() -> Self {
        let mut packed = Self {
            index: [NONE; SLOTS],
            rows: List::new(PackedRow::new(&spec::SHARED, Span(0, 0))),
            lists: List::new((Role::Flag, Span(0, 0))),
            text: List::new(0),
            behaviours: List::new(|_| {}),
            matching: List::new(Matching::PLAIN),
        };
        let mut families = FAMILIES;
        while let [(_, specs), later @ ..] = families {
            let (first, mut at) = (packed.add_rows(specs).0 as usize, 0);
            while at < specs.len() {
                packed.add_to_index(specs[at].names, (first + at) as u16);
                at += 1;
            }
            families = later;
        }
        packed
    }

    const fn add_rows(&mut self, specs: &[Spec]) -> Span {
        let (first, mut unnamed, mut at) = (self.rows.len, specs, 0);
        // Siblings' names lie together, so that finding a subcommand touches one page.
        while let [spec, later @ ..] = unnamed {
            let names = self.text.add(spec.names.as_bytes());
            self.rows.add(&[PackedRow::new(spec, names)]);
            unnamed = later;
        }
        while at < specs.len() {
            self.rows.items[first + at] = self.complete(self.rows.items[first + at], &specs[at]);
            at += 1;
        }
        Span(first as u32, (first + at) as u32)
    }

    const fn complete(&mut self, mut row: PackedRow, spec: &Spec) -> PackedRow {
        let (first, mut lists, mut note) = (self.lists.len, spec.lists(), 0);
        while let [(role, list), later @ ..] = lists {
            self.lists.add(&[(*role, self.text.add(list.as_bytes()))]);
            row.has_credentials |= matches!(role, Role::Credential | Role::AsksCredential);
            lists = later;
        }
        let mut operands = spec.operands;
        while let [role, later @ ..] = operands {
            row.has_credentials |= matches!(role, Role::Credential);
            operands = later;
        }
        row.has_credentials |= spec.traits.has(Trait::CredentialOnInput);
        row.lists = Span(first as u32, self.lists.len as u32);
        while note < NOTES {
            row.notes[note] = self.text.add(spec.notes[note].as_bytes());
            note += 1;
        }
        if let Some(behaviour) = spec.behaviour {
            row.behaviour = self.behaviours.add(&[behaviour]).0 as u16;
        }
        if let Some(matching) = spec.matching {
            row.matching = self.matching.add(&[matching]).0 as u16;
        }
        row.subcommands = self.add_rows(spec.subcommands);
        let mut below = row.subcommands.0;
        while below < row.subcommands.1 {
            row.has_credentials |= self.rows.items[below as usize].has_credentials;
            below += 1;
        }
        row
    }

    const fn add_to_index(&mut self, mut names: &str, row: u16) {
        while !names.is_empty() {
            let (name, later) = first_word(names);
            let mut at = slot(name.as_bytes());
            while self.index[at] != NONE {
                at = (at + 1) % SLOTS;
            }
            (self.index[at], names) = (row, later);
        }
    }
}
