//! The rows, packed while compiling into arrays that hold offsets instead of pointers.
//!
//! Each pointer in static data is a relocation, paid at every start. Packed, the tables cost
//! nothing until a command touches them, however many programs they hold.

use std::ops::Range;

use super::behaviour::Behaviour;
use super::role::Role;
use super::rows::FAMILIES;
use super::spec::{self, Options, Spec, Traits};

const MOST_OPERAND_ROLES: usize = 3;
/// The size of the hash index of program names. A test keeps it under half full.
pub(super) const SLOTS: usize = 2048;
const FREE: u16 = u16::MAX;

#[derive(Clone, Copy)]
struct Span {
    start: u32,
    end: u32,
}

impl Span {
    const EMPTY: Self = Self::new(0, 0);

    const fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    fn text(self) -> &'static str {
        TEXT.get(self.range()).unwrap_or_default()
    }
}

/// A packed [`Spec`].
#[derive(Clone, Copy)]
pub(super) struct Row {
    names: Span,
    groups: Span,
    subcommands: Span,
    operands: [Role; MOST_OPERAND_ROLES],
    operand_count: u8,
    pub traits: Traits,
    pub behaviour: Behaviour,
}

/// One option with its synonyms.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry {
    pub role: Role,
    spellings: &'static str,
}

impl Entry {
    pub(super) fn names(self) -> impl Iterator<Item = &'static str> {
        self.spellings.trim_end_matches('?').split('|')
    }

    pub(super) fn main_name(self) -> &'static str {
        self.names().next().unwrap_or_default()
    }

    pub(super) fn needs_value(self) -> bool {
        self.role.takes_value() && !self.spellings.ends_with('?')
    }
}

impl Row {
    pub(super) fn operands(&self) -> &[Role] {
        let count = usize::from(self.operand_count);
        self.operands.get(..count).unwrap_or_default()
    }

    pub(super) fn subcommands(&self) -> &'static [Row] {
        PACKED.rows.get(self.subcommands.range()).unwrap_or(&[])
    }

    /// The subcommand that `word` names, and its main name.
    pub(super) fn subcommand(&self, word: &str) -> Option<(&'static Row, &'static str)> {
        self.subcommands().iter().find_map(|row| {
            let entry = entry_with(row.names.text(), word)?;
            Some((row, entry.split('|').next()?))
        })
    }

    fn groups(&self) -> impl Iterator<Item = (Role, &'static str)> {
        let groups = PACKED.groups.get(self.groups.range()).unwrap_or(&[]);
        groups.iter().map(|&(role, span)| (role, span.text()))
    }

    /// The option that is spelt `name`.
    pub(super) fn option(&self, name: &str) -> Option<Entry> {
        self.groups().find_map(|(role, list)| {
            entry_with(list, name).map(|spellings| Entry { role, spellings })
        })
    }

    /// The options whose spellings hold `part`.
    pub(super) fn options_with(&self, part: &str) -> impl Iterator<Item = Entry> {
        self.groups()
            .filter(move |(_, list)| list.contains(part))
            .flat_map(|(role, list)| {
                let entries = list.split_ascii_whitespace();
                entries.map(move |spellings| Entry { role, spellings })
            })
            .filter(move |entry| entry.spellings.contains(part))
    }
}

/// The entry of `list` that has `name` among its synonyms.
fn entry_with(list: &'static str, name: &str) -> Option<&'static str> {
    let (bytes, name) = (list.as_bytes(), name.as_bytes());
    // Most names begin with a dash, so the last byte is the rarer one.
    let last = memchr::memchr_iter(*name.last()?, bytes).find(|&last| {
        matches!(bytes.get(last + 1), None | Some(b' ' | b'|' | b'?'))
            && matches!(
                bytes[..=last].strip_suffix(name),
                Some([] | [.., b' ' | b'|'])
            )
    })?;
    if name.iter().any(|byte| matches!(byte, b' ' | b'|')) {
        return None;
    }
    let is_space = |byte: &u8| *byte == b' ';
    let start = bytes[..last]
        .iter()
        .rposition(is_space)
        .map_or(0, |at| at + 1);
    let end = bytes[last..]
        .iter()
        .position(is_space)
        .map_or(bytes.len(), |at| last + at);
    list.get(start..end)
}

/// The row for a program's base name. `python3.12` and `pip3` share the row of the plain name.
pub(super) fn find(name: &str) -> Option<&'static Row> {
    find_exactly(name).or_else(|| find_exactly(without_version(name)?))
}

/// `pip` for `pip3`: the name under which a versioned program has its row.
pub(crate) fn plain_name(name: &str) -> Option<&str> {
    without_version(name)
        .filter(|plain| find_exactly(name).is_none() && find_exactly(plain).is_some())
}

fn without_version(name: &str) -> Option<&str> {
    let mut plain = name.strip_suffix(".exe").unwrap_or(name);
    if plain.starts_with("python3") {
        // Debugging and free-threaded builds.
        plain = plain.trim_end_matches("-dbg").trim_end_matches(['d', 't']);
    }
    let plain = plain.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    (plain.len() < name.len()).then_some(plain)
}

fn find_exactly(name: &str) -> Option<&'static Row> {
    let first = slot(name.as_bytes());
    (first..first + SLOTS)
        .map_while(|at| PACKED.rows.get(usize::from(PACKED.index[at % SLOTS])))
        .find(|row| entry_with(row.names.text(), name).is_some())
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

static PACKED: Packed = Packed::new();
static TEXT: &str = match str::from_utf8(&PACKED.text) {
    Ok(text) => text,
    Err(_) => unreachable!(),
};

const SIZE: Size = Size::of_families();

struct Size {
    rows: usize,
    groups: usize,
    bytes: usize,
}

impl Size {
    const ZERO: Self = Self {
        rows: 0,
        groups: 0,
        bytes: 0,
    };

    const fn of_families() -> Self {
        let (mut size, mut families) = (Self::ZERO, FAMILIES);
        while let [family, later @ ..] = families {
            size.add_rows(family.rows);
            families = later;
        }
        size
    }

    const fn add_rows(&mut self, mut specs: &[Spec]) {
        while let [spec, later @ ..] = specs {
            self.rows += 1;
            self.bytes += spec.names.len();
            self.add_options(spec.options);
            self.add_options(spec.shared);
            self.add_rows(spec.subcommands);
            specs = later;
        }
    }

    const fn add_options(&mut self, mut options: Options) {
        while let [(_, list), later @ ..] = options {
            self.groups += 1;
            self.bytes += list.len();
            options = later;
        }
    }
}

struct Packed {
    index: [u16; SLOTS],
    rows: [Row; SIZE.rows],
    groups: [(Role, Span); SIZE.groups],
    text: [u8; SIZE.bytes],
    used: Size,
}

impl Packed {
    const fn new() -> Self {
        let blank = spec::row("");
        let mut packed = Self {
            index: [FREE; SLOTS],
            rows: [Self::row(&blank, Span::EMPTY, Span::EMPTY, Span::EMPTY); SIZE.rows],
            groups: [(Role::Flag, Span::EMPTY); SIZE.groups],
            text: [0; SIZE.bytes],
            used: Size::ZERO,
        };
        let mut families = FAMILIES;
        while let [family, later @ ..] = families {
            let mut at = packed.add_rows(family.rows).start as u16;
            let mut specs = family.rows;
            while let [spec, others @ ..] = specs {
                packed.add_to_index(spec.names.as_bytes(), at);
                at += 1;
                specs = others;
            }
            families = later;
        }
        packed
    }

    const fn row(spec: &Spec, names: Span, groups: Span, subcommands: Span) -> Row {
        let mut operands = [Role::Value; MOST_OPERAND_ROLES];
        let count = spec.operands.len();
        operands
            .split_at_mut(count)
            .0
            .copy_from_slice(spec.operands);
        Row {
            names,
            groups,
            subcommands,
            operands,
            operand_count: count as u8,
            traits: spec.traits,
            behaviour: spec.behaviour,
        }
    }

    const fn add_rows(&mut self, mut specs: &[Spec]) -> Span {
        let mut at = self.used.rows;
        self.used.rows += specs.len();
        let span = Span::new(at, self.used.rows);
        // Siblings' names lie together, so that finding a subcommand touches one page.
        let mut name_start = self.used.bytes;
        let mut unnamed = specs;
        while let [spec, later @ ..] = unnamed {
            self.add_text(spec.names);
            unnamed = later;
        }
        while let [spec, later @ ..] = specs {
            let names = Span::new(name_start, name_start + spec.names.len());
            let first_group = self.used.groups;
            self.add_options(spec.options);
            self.add_options(spec.shared);
            let groups = Span::new(first_group, self.used.groups);
            let subcommands = self.add_rows(spec.subcommands);
            self.rows[at] = Self::row(spec, names, groups, subcommands);
            name_start += spec.names.len();
            at += 1;
            specs = later;
        }
        span
    }

    const fn add_options(&mut self, mut options: Options) {
        while let [(role, list), later @ ..] = options {
            let span = self.add_text(list);
            self.groups[self.used.groups] = (*role, span);
            self.used.groups += 1;
            options = later;
        }
    }

    const fn add_text(&mut self, text: &str) -> Span {
        let start = self.used.bytes;
        let free = self.text.split_at_mut(start).1;
        let target = free.split_at_mut(text.len()).0;
        target.copy_from_slice(text.as_bytes());
        self.used.bytes += text.len();
        Span::new(start, self.used.bytes)
    }

    const fn add_to_index(&mut self, mut names: &[u8], row: u16) {
        while !names.is_empty() {
            let mut length = 0;
            while length < names.len() && !matches!(names[length], b' ' | b'|') {
                length += 1;
            }
            let (name, later) = names.split_at(length);
            let mut at = slot(name);
            while self.index[at] != FREE {
                at = (at + 1) % SLOTS;
            }
            self.index[at] = row;
            names = match later {
                [_, later @ ..] => later,
                [] => later,
            };
        }
    }
}
