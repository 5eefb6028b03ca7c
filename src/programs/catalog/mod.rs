//! The programs that guard knows, and all that the other parts may ask about them.

#[cfg(test)]
mod checks;
mod credentials;
pub mod described;
pub mod opt;
pub mod outline;
pub mod role;
pub mod scan;
pub mod spec;
pub mod table;
pub mod traits;

use std::collections::BTreeSet;
use std::fmt;

use super::call;
use crate::model::action::{Action, Surroundings};
use crate::model::path;
use crate::model::text::Text;
use described::Added;
use outline::Outline;
use spec::Note;
use table::{Row, Table};
use traits::{FirstWord, Trait};

pub struct Catalog {
    built_in: &'static Table<'static>,
    /// Its subcommands are the programs that the policy describes.
    described: Added,
    /// The names, with `*`, of the variables that the policy's rules call secret.
    secret_variables: BTreeSet<Text>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self {
            built_in: &table::BUILT_IN,
            described: Added::default(),
            secret_variables: BTreeSet::new(),
        }
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog").finish_non_exhaustive()
    }
}

impl Catalog {
    /// The built-in row that lists `name`.
    fn row(&self, name: &str) -> Option<Row<'static>> {
        self.built_in.row(name)
    }

    fn scanned(&self, name: &str) -> Option<Row<'static>> {
        self.row(name)
            .filter(|row| !row.traits().has(Trait::Unscanned))
    }

    fn find_built_in(&self, name: &str) -> Option<Row<'static>> {
        self.scanned(name)
            .or_else(|| self.scanned(without_version(name)?))
    }

    /// The row that gives a program's options. `python3.12` and `pip3` have that of the plain name.
    pub(super) fn find(&self, name: &str) -> Option<Row<'_>> {
        let (built_in, described) = (self.find_built_in(name), &self.described.subcommands);
        if described.is_empty() {
            return built_in;
        }
        let added = (described.get(name)).or_else(|| described.get(self.plain_name(name)?));
        Row::overlaid(built_in, added.map(|added| &**added))
    }

    fn note<'c>(&'c self, note: Note, name: &str) -> impl Iterator<Item = &'c str> {
        self.row(name)
            .into_iter()
            .flat_map(move |row| row.note(note, name))
    }

    /// Whether a note that lists names has this one.
    pub(super) fn is_noted(&self, note: Note, name: &str) -> bool {
        self.note(note, name).any(|noted| noted == name)
    }

    fn has(&self, one: Trait, name: &str) -> bool {
        self.row(name).is_some_and(|row| row.traits().has(one))
    }

    /// Whether the options of the program with this base name are known.
    pub fn knows(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// What the program `argv[0]` would do.
    pub fn actions(&self, argv: &[Text], around: &mut dyn Surroundings) -> Vec<Action> {
        let (name, words) = name_and_words(argv);
        call::actions(self, name, words, around)
    }

    /// The likeliest reading of a command line as options and operands.
    pub fn outline(&self, argv: &[Text]) -> Outline {
        self.outlines(argv).into_iter().next().unwrap_or_default()
    }

    /// Each reading of a command line as options and operands.
    pub fn outlines(&self, argv: &[Text]) -> Vec<Outline> {
        let (name, words) = name_and_words(argv);
        outline::outlines(self.find(name), words)
    }

    /// Each reading of a `commands` pattern.
    pub fn pattern_outlines(&self, pattern: &[Text]) -> Vec<Outline> {
        let (name, words) = name_and_words(pattern);
        outline::of_pattern(self.find(name), words)
    }

    /// The same command under its ordinary spelling, if this is another one.
    pub fn equivalent(&self, program: &str, words: &[Text]) -> Option<Vec<Text>> {
        let row = self.find(program)?;
        row.matching().equivalent?(program, words, &scan::scan(row, words, &[]))
    }

    /// The program's name without its version, if it has one.
    pub fn plain_name<'n>(&self, program: &'n str) -> Option<&'n str> {
        let is_described = |name| self.described.subcommands.contains_key(name);
        without_version(program).filter(|&plain| {
            self.scanned(program).is_none()
                && (self.scanned(plain).is_some()
                    || (is_described(plain) && !is_described(program)))
        })
    }

    /// Whether the command's output is made to be evaluated.
    pub fn prints_start_up_code(&self, argv: &[Text]) -> bool {
        let (name, words) = name_and_words(argv);
        let first = words.first().map_or("", String::as_str);
        self.note(Note::StartUp, name)
            .any(|wanted| match wanted.strip_suffix('*') {
                Some(start) => first.starts_with(start),
                // Other words would be a command for the tool to run.
                None if wanted == "-" => words.iter().all(|word| {
                    word.starts_with(|c: char| c == '-' || c == '/' || c.is_ascii_digit())
                        && !word.contains("bin/")
                }),
                None => first == wanted,
            })
    }

    /// Whether its first word is a fixed subcommand, and never a file or a task.
    pub fn has_subcommands(&self, name: &str) -> bool {
        self.row(name).and_then(|row| row.traits().first_word) == Some(FirstWord::Subcommand)
    }

    /// Whether its operands are all alike, so that the first is no subcommand however it looks.
    pub fn has_plain_operands(&self, name: &str) -> bool {
        self.row(name).and_then(|row| row.traits().first_word) == Some(FirstWord::Operand)
    }

    /// Whether its child follows its options, and at most a duration.
    pub fn is_wrapper(&self, name: &str) -> bool {
        self.has(Trait::Wrapper, name)
    }

    /// Whether its operands may be headers, and its `-u` is always a login.
    pub fn is_http_client(&self, name: &str) -> bool {
        self.has(Trait::HttpClient, name)
    }
}

fn name_and_words(argv: &[Text]) -> (&str, &[Text]) {
    let split = argv.split_first();
    split.map_or(("", argv), |(program, words)| {
        (path::base_name(program), words)
    })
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
