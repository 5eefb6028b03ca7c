//! Which lines of a file a search prints.

use regex_lite::Regex;

use super::patterns::{self, KEPT, Translated};
use super::*;
use crate::formats::regex::compile;
use crate::model::search::LineTest;
use crate::model::truth::Truth;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Syntax {
    Fixed,
    #[default]
    Basic,
    Extended,
    /// Perl's, or that of Rust's `regex`.
    Perl,
}

#[derive(Clone, Default)]
pub struct LinePicker {
    /// One on each line.
    pub patterns: Text,
    pub syntax: Syntax,
    pub any_case: bool,
    pub is_inverted: bool,
    pub whole_words: bool,
    pub whole_lines: bool,
    /// Whether a match may span lines.
    pub spans_lines: bool,
    /// Whether all that has no zero byte is one line.
    pub is_one_record: bool,
    pub only_matches: bool,
    /// What each match is printed as, with `$1` for a group.
    pub replacement: Option<Text>,
    pub before: usize,
    pub after: usize,
    pub most: Option<usize>,
    /// The file's name, if that comes before each line.
    pub label: Option<Text>,
    pub numbers: bool,
}

impl LinePicker {
    /// What is printed of `text`, unless a pattern cannot be followed.
    pub fn pick(&self, text: &str) -> Option<Text> {
        let regex = self.regex()?;
        let lines: Vec<&str> = match self.spans_lines || self.is_one_record {
            true => text.split_terminator('\0').collect(),
            false => text.split_terminator('\n').collect(),
        };
        let (mut output, mut printed, mut last_match) = (Text::new(), 0, None::<usize>);
        let mut left = self.most.unwrap_or(usize::MAX);
        let required = self.required_text();
        let matches = |line: &str| line.contains(required) && regex.is_match(line);
        for (at, line) in lines.iter().enumerate() {
            let first = if left > 0 && matches(line) != self.is_inverted {
                (left, last_match) = (left - 1, Some(at));
                at.saturating_sub(self.before).max(printed)
            } else if last_match.is_some_and(|last| at - last <= self.after) {
                at
            } else {
                continue;
            };
            for (number, line) in (first + 1..).zip(&lines[first..=at]) {
                let mark = if last_match == Some(number - 1) {
                    ":"
                } else {
                    "-"
                };
                for part in self.parts(&regex, line) {
                    output.extend(self.label.iter().flat_map(|label| [label, mark]));
                    output.extend(self.numbers.then(|| format!("{number}{mark}")));
                    output.extend([&part, "\n"]);
                }
                check_size(output.len()).ok()?;
            }
            printed = at + 1;
        }
        Some(output)
    }

    /// Whether a line is printed, if each is either printed as it is or left out.
    pub fn line_test(&self) -> Option<LineTest> {
        let changes = self.only_matches || self.numbers || self.replacement.is_some();
        (!changes && self.before + self.after == 0).then_some(())?;
        let (regex, is_inverted) = (self.regex()?, self.is_inverted);
        let is_sure = self.is_exact() && self.most.is_none();
        Some(Box::new(move |line| {
            match regex.is_match(line) != is_inverted {
                true if is_sure => Truth::Yes,
                true => Truth::Maybe,
                false => Truth::No,
            }
        }))
    }

    fn parts(&self, regex: &Regex, line: &str) -> Vec<Text> {
        match (&self.replacement, self.only_matches) {
            // The lines that the matches touch, with as many around them as is asked for.
            (_, false)
                if self.spans_lines && !self.is_inverted && self.before + self.after == 0 =>
            {
                let around = regex.find_iter(line).map(|found| {
                    let start = line[..found.start()].rfind('\n').map_or(0, |at| at + 1);
                    let rest = line[found.end()..].split('\n').next().unwrap_or_default();
                    [&line[start..found.end()], rest].concat()
                });
                around.take(Limit::Values.most()).collect()
            }
            (None, false) => vec![line.to_owned()],
            (Some(with), false) => vec![regex.replace_all(line, with.as_str()).into()],
            (with, true) => (regex.captures_iter(line))
                .map(|found| {
                    let mut part = Text::new();
                    match (with, found.name(KEPT).or(found.get(0))) {
                        (Some(with), _) => found.expand(with, &mut part),
                        (None, kept) => part.extend(kept.map(|kept| kept.as_str())),
                    }
                    part
                })
                .filter(|part| !part.is_empty())
                .collect(),
        }
    }

    /// Whether [`Self::pick`] gives just what the tool prints, if it gives anything.
    pub fn is_exact(&self) -> bool {
        // Of several alternatives, POSIX takes the longest and `regex-lite` the first.
        let has_choice = self.only_matches && self.patterns.contains(['|', '\n']);
        !has_choice
            && self
                .translated()
                .is_some_and(|all| all.iter().all(|it| !it.is_widened))
    }

    /// Text that every match holds, and that is much quicker to look for. It may be empty.
    fn required_text(&self) -> &str {
        if self.any_case
            || self
                .patterns
                .contains(['\n', '|', '\\', '[', '(', '{', '?', '*'])
        {
            return "";
        }
        let pieces = self.patterns.split(['.', '^', '$', '+']);
        pieces.max_by_key(|piece| piece.len()).unwrap_or_default()
    }

    fn translated(&self) -> Option<Vec<Translated>> {
        self.patterns.is_known().then_some(())?;
        let is_alone = !self.patterns.contains('\n');
        let translated = self.patterns.split('\n').map(|pattern| match self.syntax {
            Syntax::Fixed => Some(Translated {
                pattern: regex_lite::escape(pattern),
                is_widened: false,
            }),
            Syntax::Perl => patterns::perl(pattern, is_alone),
            syntax => patterns::posix(pattern, syntax == Syntax::Extended),
        });
        translated.collect()
    }

    fn regex(&self) -> Option<Regex> {
        let translated = self.translated()?;
        // With these, a wider pattern could leave out a line that is printed.
        if (self.is_inverted || self.most.is_some() || self.replacement.is_some())
            && translated.iter().any(|it| it.is_widened)
        {
            return None;
        }
        let any = Vec::from_iter(translated.into_iter().map(|it| it.pattern)).join("|");
        let whole = |any: &str| match (self.whole_lines, self.whole_words) {
            (true, _) => format!("(?m)^(?:{any})$"),
            (_, true) => format!(r"(?m)\b{{start-half}}(?:{any})\b{{end-half}}"),
            _ => format!("(?m){any}"),
        };
        // A brace that starts no count stands for itself.
        let plain_braces = || any.replace("\\{", "{").replace('{', "\\{");
        let first = compile(&whole(&any), self.any_case);
        first
            .or_else(|_| compile(&whole(&plain_braces()), self.any_case))
            .ok()
    }
}
