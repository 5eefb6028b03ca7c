//! What make is told, on its command line and by the make that started it.

use super::syntax::Assignment;
use super::*;
use crate::programs::catalog::scan::scan;

/// The options that change what runs or is printed. A sub-make gets them too.
const HANDED_DOWN: Opt = opt!("make -n -q -t -e -B -r -R -s");

#[derive(Default)]
pub struct Arguments {
    /// One letter for each option in [`HANDED_DOWN`].
    pub letters: Text,
    /// Assignments, with those that were handed down first.
    pub assignments: Vec<Text>,
    pub statements: Vec<Text>,
    pub include_folders: Vec<Text>,
    pub goals: Vec<Text>,
}

impl Arguments {
    pub fn of(call: &mut Call) -> Self {
        let mut arguments = Self::default();
        for name in ["GNUMAKEFLAGS", "MAKEFLAGS"] {
            let values = call.around.variable(name);
            for value in &values {
                let mut words = unescaped_words(value);
                if let Some(first) = words.first_mut().filter(|word| !word.contains(['-', '='])) {
                    first.insert(0, '-');
                }
                words.retain(|word| word != "--");
                arguments.add(&scan(call.scan.row, &words, &[]));
            }
            if values.len() > 1 || values.iter().any(|value| is_unknown_word(value)) {
                arguments.letters.retain(|letter| !"nqt".contains(letter));
                call.actions.push(Action::Unread(Unknown::Splice));
            }
        }
        arguments.goals.clear();
        arguments.add(call.scan);
        arguments
    }

    fn add(&mut self, scan: &Scan) {
        let mut may_be_count = false;
        for item in &scan.items {
            let value = item.value.unwrap_or_default().to_owned();
            let is_count = value
                .chars()
                .all(|c| c.is_ascii_digit() || c == '.' || text::is_hole(c));
            match &item.name {
                Some(name) if item.is(HANDED_DOWN) => self.letters.extend(name.chars().nth(1)),
                Some(_) if item.is(opt!("make -E")) => self.statements.push(value),
                Some(_) if item.is(opt!("make -I")) => self.include_folders.push(value),
                Some(_) => {}
                None if may_be_count && is_count => {}
                None if Assignment::parse(&value).is_some() => self.assignments.push(value),
                None => self.goals.push(value),
            }
            may_be_count = item.is(opt!("make -j -l")) && item.value.is_none();
        }
    }

    pub fn has_any(&self, letters: &str) -> bool {
        self.letters.contains(|letter| letters.contains(letter))
    }

    /// The names and values that are assigned, as they are written.
    pub fn variables(&self) -> Vec<(Text, Text)> {
        let all = self
            .assignments
            .iter()
            .filter_map(|text| Assignment::parse(text));
        all.map(|one| (one.name.to_owned(), one.value.to_owned()))
            .collect()
    }

    /// The options with values that a sub-make gets in `MAKEFLAGS`.
    pub fn handed_down(&self, with_statements: bool) -> impl Iterator<Item = Text> {
        let folders = self
            .include_folders
            .iter()
            .map(|folder| format!("-I{folder}"));
        let statements = self.statements.iter().filter(move |_| with_statements);
        let statements = statements.map(|text| format!("--eval={text}"));
        folders.chain(statements).map(|word| escaped_word(&word))
    }
}

fn is_unknown_word(flags: &str) -> bool {
    unescaped_words(flags)
        .iter()
        .any(|word| word.is_wholly_unknown())
}

pub fn escaped_word(word: &str) -> Text {
    word.replace('\\', r"\\").replace(' ', r"\ ")
}

fn unescaped_words(flags: &str) -> Vec<Text> {
    let (mut words, mut chars) = (vec![Text::new()], flags.chars());
    while let Some(c) = chars.next() {
        match (c, words.last_mut()) {
            ('\\', Some(word)) => word.extend(chars.next()),
            (' ', _) | (_, None) => words.push(Text::new()),
            (_, Some(word)) => word.push(c),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
