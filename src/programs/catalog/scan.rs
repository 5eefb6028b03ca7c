//! The option scanner: from words and a row to options and operands with roles.

use std::borrow::Cow;
use std::ops::Range;

use super::opt::Opt;
use super::role::{Rest, Role};
use super::table::{Entry, Row};
use super::traits::{FirstWord, Trait, Traits};
use crate::model::text::{Partial, Text};

/// The name under which `-20` and its like are scanned.
pub const NUMBER_OPTION: &str = "-NUMBER";

/// An option or an operand.
pub struct Item<'a> {
    /// An option's main name. An operand has none.
    pub name: Option<Cow<'a, str>>,
    pub role: Role,
    pub value: Option<&'a str>,
    /// The words after the first, for a role that takes several.
    pub more: &'a [Text],
    /// How many subcommands came before it.
    pub depth: usize,
}

impl Item<'_> {
    pub fn is(&self, options: Opt) -> bool {
        self.name.as_ref().is_some_and(|name| options.covers(name))
    }
}

/// One reading of a command line.
pub struct Scan<'a> {
    /// The program's row, or its innermost subcommand's.
    pub row: Row<'a>,
    /// The rows that lead to it, outermost first.
    outer: Vec<Row<'a>>,
    pub traits: Traits,
    /// Subcommands, under their main names.
    pub subcommands: Vec<&'a str>,
    pub items: Vec<Item<'a>>,
    /// Where the options are among `items`, so that finding one is quick among many operands.
    pub options: Vec<usize>,
    pub rest: Option<(Rest, Vec<Text>)>,
    /// How many operands came before `--`.
    pub before_dashes: Option<usize>,
    /// Words read as operands that may instead be options, or values of options not in the table.
    pub doubts: Vec<usize>,
    /// Each run of words to which the row gives no role.
    pub unexplained: Vec<Range<usize>>,
    /// What is spelt like an option but can be none, such as `+nightly` or the end of `-r*`.
    pub passed_over: Vec<Text>,
    pub words: &'a [Text],
}

impl<'a> Scan<'a> {
    /// The rows of the subcommands and the program, innermost first.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        std::iter::once(self.row).chain(self.outer.iter().rev().copied())
    }

    pub fn names_script(&self) -> bool {
        self.traits.first_word == Some(FirstWord::ScriptName)
    }

    /// The words that end the command line and their meaning, unless nothing is run.
    pub fn active_rest(&self) -> Option<&(Rest, Vec<Text>)> {
        let is_active = self.items.iter().all(|item| item.role != Role::Inert);
        self.rest.as_ref().filter(|_| is_active)
    }

    /// The rows whose options are accepted now.
    fn accepted(&self) -> impl Iterator<Item = Row<'a>> {
        let inherited = self.rows().skip(1);
        let inherited = inherited.filter(|row| !row.traits().has(Trait::OwnOptions));
        std::iter::once(self.row).chain(inherited)
    }
}

/// Reads the words after a program's name. `skipped` lists the doubts to settle the other way.
pub fn scan<'a>(row: Row<'a>, words: &'a [Text], skipped: &[usize]) -> Scan<'a> {
    read(row, words, skipped, false)
}

/// The reading in which whatever may be an option or its value gives way to a later subcommand.
pub fn seek_subcommands<'a>(row: Row<'a>, words: &'a [Text]) -> Scan<'a> {
    read(row, words, &[], true)
}

fn read<'a>(row: Row<'a>, words: &'a [Text], skipped: &[usize], seeks: bool) -> Scan<'a> {
    let mut scanner = Scanner {
        words,
        skipped,
        seeks,
        next: 0,
        operands: 0,
        options_ended: false,
        selected: None,
        scan: Scan {
            row,
            outer: Vec::new(),
            traits: row.traits(),
            subcommands: Vec::new(),
            items: Vec::new(),
            options: Vec::new(),
            rest: None,
            before_dashes: None,
            doubts: Vec::new(),
            unexplained: Vec::new(),
            passed_over: Vec::new(),
            words,
        },
    };
    while let Some(word) = scanner.take() {
        if scanner.options_ended || !scanner.option(word) {
            scanner.operand(word);
        }
    }
    scanner.finish()
}

struct Scanner<'a, 's> {
    words: &'a [Text],
    skipped: &'s [usize],
    seeks: bool,
    next: usize,
    operands: usize,
    options_ended: bool,
    /// What an option has made of the operands.
    selected: Option<Rest>,
    scan: Scan<'a>,
}

impl<'a> Scanner<'a, '_> {
    fn has(&self, one: Trait) -> bool {
        self.scan.traits.has(one)
    }

    fn remaining(&self) -> &'a [Text] {
        self.words.get(self.next..).unwrap_or_default()
    }

    fn take(&mut self) -> Option<&'a str> {
        self.take_many(1).first().map(String::as_str)
    }

    fn take_many(&mut self, count: usize) -> &'a [Text] {
        let remaining = self.remaining();
        let taken = remaining.get(..count).unwrap_or(remaining);
        self.next += taken.len();
        taken
    }

    fn push(&mut self, name: Option<Cow<'a, str>>, role: Role, value: Option<&'a str>) {
        if name.is_some() {
            self.scan.options.push(self.scan.items.len());
        }
        self.scan.items.push(Item {
            name,
            role,
            value,
            more: &[],
            depth: self.scan.subcommands.len(),
        });
    }

    fn unexplained(&self) -> Role {
        if self.has(Trait::IgnoresUrls) {
            Role::Value
        } else {
            Role::Unexplained
        }
    }

    fn leave_unexplained(&mut self, at: usize) {
        match self.scan.unexplained.last_mut() {
            Some(run) if run.end >= at => run.end = run.end.max(at + 1),
            _ if self.scan.traits.has(Trait::IgnoresUrls) => {}
            _ => self.scan.unexplained.push(at..at + 1),
        }
    }

    fn lookup(&self, name: &str) -> Option<Entry<'a>> {
        self.scan.accepted().find_map(|row| row.option(name))
    }

    fn lookup_long(&self, name: &str) -> Option<Entry<'a>> {
        if let Some(entry) = self.lookup(name) {
            return Some(entry);
        }
        if self.has(Trait::SingleDash) {
            return self.lookup(name.strip_prefix('-').filter(|n| n.starts_with('-'))?);
        }
        if !self.has(Trait::Prefixes) {
            return None;
        }
        let mut fitting = (self.scan.accepted().flat_map(|row| row.options_with(name)))
            .filter(|entry| entry.names().any(|full| full.starts_with(name)));
        let first = fitting.next()?;
        let is_same = |other: Entry| {
            (other.main_name(), other.role.takes_value())
                == (first.main_name(), first.role.takes_value())
        };
        fitting.all(is_same).then_some(first)
    }

    /// Reads `word` if it is an option.
    fn option(&mut self, word: &'a str) -> bool {
        let is_signed =
            word.starts_with('-') || (word.starts_with('+') && self.has(Trait::ShellStyle));
        if !is_signed {
            let is_bundle = self.next == 1
                && self.has(Trait::BareBundle)
                && !self.skipped.contains(&0)
                && word.bytes().all(|byte| byte.is_ascii_alphanumeric());
            if is_bundle {
                self.bundle('-', word, true);
            }
            return is_bundle;
        }
        let (sign, letters) = word.split_at(1);
        if let Some(entry) = self.lookup(word) {
            self.known(entry, None);
        } else if word == "--" {
            self.options_ended = true;
            if (self.scan.unexplained.last()).is_some_and(|run| run.end + 1 == self.next) {
                self.leave_unexplained(self.next - 1);
            }
            self.scan.before_dashes = Some(self.operands);
        } else if letters.is_empty() {
            return false;
        } else if letters.bytes().all(|byte| byte.is_ascii_digit()) {
            self.push(Some(NUMBER_OPTION.into()), Role::Parameter, Some(letters));
        } else if letters.starts_with('-') || self.has(Trait::SingleDash) {
            self.long(word);
        } else {
            let sign = if sign == "+" { '+' } else { '-' };
            self.bundle(sign, letters, self.has(Trait::ShellStyle));
        }
        true
    }

    fn long(&mut self, word: &'a str) {
        let (name, value) = match word.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (word, None),
        };
        if let Some(entry) = self.lookup_long(name) {
            return self.known(entry, value);
        }
        let single = name.strip_prefix('-').filter(|name| name.starts_with('-'));
        let main = single.filter(|_| self.has(Trait::SingleDash));
        self.push(Some(main.unwrap_or(name).into()), self.unexplained(), value);
        self.leave_unexplained(self.next - 1);
        // `--no-cache` and `-Xmx2g` are complete by their look.
        let is_complete = value.is_some()
            || name.starts_with("--no-")
            || name.contains(':')
            || (!name.starts_with("--") && name.contains(|c: char| c.is_ascii_digit()));
        if !is_complete {
            self.doubt_value();
        }
    }

    /// Reads short options. With `detached`, their values are always the next words.
    fn bundle(&mut self, sign: char, letters: &'a str, detached: bool) {
        let (at_word, mut after_unknown) = (self.next - 1, false);
        let mut ends_unknown = false;
        for (at, letter) in letters.char_indices() {
            let name = String::from_iter([sign, letter]);
            let attached = letters.get(at + letter.len_utf8()..).unwrap_or_default();
            // Help excuses a command, so a letter of an unknown option's value must not pass for it.
            let entry = (self.lookup(&name))
                .filter(|entry| !after_unknown || entry.main_name() != "--help");
            ends_unknown = entry.is_none();
            match entry {
                Some(entry) if entry.role == Role::Flag && attached.starts_with('=') => {
                    return self.known(entry, Some(attached));
                }
                Some(entry) if detached || !entry.role.takes_value() => self.known(entry, None),
                Some(entry) if !attached.is_empty() => return self.known(entry, Some(attached)),
                // The letters may have been the unknown option's value, so the next word stays.
                Some(entry) if after_unknown && entry.role.is_plain() && self.is_careful() => {
                    self.push(Some(entry.main_name().into()), Role::Flag, None);
                    ends_unknown = true;
                }
                Some(entry) => self.known(entry, None),
                None if letter == '=' => return,
                None if !letter.is_ascii_alphanumeric() => {
                    return self.scan.passed_over.push(name + attached);
                }
                None => {
                    self.push(Some(name.into()), Role::Flag, None);
                    self.leave_unexplained(at_word);
                    after_unknown = true;
                }
            }
        }
        if ends_unknown {
            self.doubt_value();
        }
    }

    fn known(&mut self, entry: Entry<'a>, attached: Option<&'a str>) {
        // `-e=value` means `-e value` to most parsers, and no name starts with `=`.
        let attached = attached.map(|value| match entry.role {
            Role::Value | Role::Parameter => value,
            _ => value.strip_prefix('=').unwrap_or(value),
        });
        let value = attached.or_else(|| entry.needs_value().then(|| self.take())?);
        self.push(Some(entry.main_name().into()), entry.role, value);
        let more = match entry.role {
            Role::Pair | Role::AssignedPair => self.take_many(1),
            Role::Terminated => self.take_to_terminator(),
            Role::FlagBefore(rest) | Role::ValueBefore(rest) => return self.selected = Some(rest),
            Role::StartOf(rest) => self.take_rest(rest, value),
            _ => return,
        };
        if let Some(item) = self.scan.items.last_mut() {
            item.more = more;
        }
    }

    fn take_to_terminator(&mut self) -> &'a [Text] {
        let remaining = self.remaining();
        let mut previous = "";
        let end = remaining.iter().position(|word| {
            let before = std::mem::replace(&mut previous, word);
            word == ";" || (word == "+" && before == "{}")
        });
        let words = self.take_many(end.unwrap_or(remaining.len()));
        self.take();
        words
    }

    fn take_rest(&mut self, rest: Rest, first: Option<&str>) -> &'a [Text] {
        let later = self.take_many(usize::MAX);
        let first = first.map(str::to_owned);
        self.scan.rest = Some((rest, first.into_iter().chain(later.to_vec()).collect()));
        later
    }

    /// Whether a misread word could hide anything.
    fn is_careful(&self) -> bool {
        !self.has(Trait::IgnoresUrls)
    }

    fn expects_subcommand(&self) -> bool {
        self.operands == 0 && self.scan.row.has_subcommands()
    }

    /// Whether a subcommand may still come among the `later` words.
    fn seeks_among(&self, later: &[Text]) -> bool {
        self.seeks && later.first().is_some_and(|next| next != "--")
    }

    fn expects_script_name(&self) -> bool {
        self.operands == 0 && self.scan.names_script()
    }

    fn operand_role(&self) -> Role {
        let roles = self.scan.row.operands();
        let listed = roles.get(self.operands).or(roles.last()).copied();
        (self.selected.map(Role::StartOf).or(listed)).unwrap_or_else(|| self.unexplained())
    }

    /// Whether one operand fewer here would change the roles of later words.
    fn position_matters(&self) -> bool {
        self.expects_subcommand()
            || self.operands + 1 < self.scan.row.operands().len()
            || matches!(self.operand_role(), Role::StartOf(_))
    }

    /// Decides whether the next word is the value of an option that the table lacks.
    fn doubt_value(&mut self) {
        let [word, later @ ..] = self.remaining() else {
            return;
        };
        if word.starts_with('-') || !self.is_careful() {
            return;
        }
        if !self.expects_subcommand() || self.scan.row.subcommand(word).is_none() {
            self.leave_unexplained(self.next);
        }
        let is_unknown_value = word.is_wholly_unknown() && !later.is_empty();
        let is_in_the_way = self.seeks_among(later)
            && (self.expects_subcommand() || self.expects_script_name())
            && self.scan.row.subcommand(word).is_none();
        if is_unknown_value || is_in_the_way || self.skipped.contains(&self.next) {
            self.next += 1;
            let role = self.unexplained();
            if let Some(option) = self.scan.items.last_mut() {
                (option.role, option.value) = (role, Some(word.as_str()));
            }
        } else if self.position_matters() && !later.is_empty() {
            self.scan.doubts.push(self.next);
        }
    }

    /// Decides whether the wholly unknown word just taken stands for options, as `$FLAGS` may.
    fn skips_unknown(&mut self) -> bool {
        if self.seeks_among(self.remaining()) {
            return self.scan.subcommands.is_empty()
                || self.scan.row.has_subcommands()
                || self.expects_script_name();
        }
        let is_plausible = self.remaining().first().is_some_and(|next| {
            next.starts_with('-') || self.expects_subcommand() || self.operand_role() == Role::Image
        });
        if !is_plausible || self.options_ended || !self.is_careful() || !self.position_matters() {
            return false;
        }
        let at = self.next - 1;
        let skips = self.skipped.contains(&at);
        if !skips {
            self.scan.doubts.push(at);
        }
        skips
    }

    fn operand(&mut self, word: &'a str) {
        if word.is_wholly_unknown() && self.skips_unknown() {
            return;
        }
        if self.expects_subcommand() && self.enter_subcommand(word) {
            return;
        }
        match self.operand_role() {
            Role::StartOf(_) if self.has(Trait::Assigns) && word.contains('=') => {
                self.push(None, Role::Assignment, Some(word));
            }
            Role::StartOf(rest) => drop(self.take_rest(rest, Some(word))),
            role => {
                self.push(None, role, Some(word));
                if role == Role::Unexplained {
                    self.leave_unexplained(self.next - 1);
                }
                self.operands += 1;
                self.options_ended |= self.has(Trait::OptionsFirst);
            }
        }
    }

    fn enter_subcommand(&mut self, word: &str) -> bool {
        // `cargo +nightly build` names a toolchain.
        if word.starts_with('+') {
            self.scan.passed_over.push(word.to_owned());
            return true;
        }
        let Some((row, name)) = self.scan.row.subcommand(word) else {
            return false;
        };
        let parent = std::mem::replace(&mut self.scan.row, row);
        self.scan.outer.push(parent);
        self.scan.traits = self.scan.traits.with(row.traits());
        self.scan.subcommands.push(name);
        true
    }

    fn finish(mut self) -> Scan<'a> {
        if self.scan.rest.is_none() {
            let listed = match self.scan.row.operands().last() {
                Some(&Role::StartOf(rest)) => Some(rest),
                _ => None,
            };
            self.scan.rest = self.selected.or(listed).map(|rest| (rest, Vec::new()));
        }
        self.scan
    }
}
