//! `commands` entries, and the commands whose output is trusted.

use std::cell::OnceCell;
use std::sync::Arc;

use super::regexp::{self, Case};
use super::{Match, Matcher, glob, wildcard};
use crate::path;
use crate::policy::Fault;
use crate::programs::{self, Outline};
use crate::text::{Partial, Text};

const MOST_LEADING_OPTIONS: usize = 64;

/// A command that would run. Its options are read only when a pattern names its program.
pub(super) struct Command<'a> {
    argv: &'a [Text],
    pub program: &'a str,
    outline: OnceCell<Outline>,
    line: OnceCell<String>,
}

impl<'a> Command<'a> {
    pub fn new(argv: &'a [Text]) -> Self {
        Self {
            argv,
            program: argv.first().map_or("", |program| path::base_name(program)),
            outline: OnceCell::new(),
            line: OnceCell::new(),
        }
    }

    /// What a regular expression sees: the program's base name and the arguments, joined by spaces.
    fn line(&self) -> &str {
        self.line.get_or_init(|| {
            let arguments = self.argv.iter().skip(1).flat_map(|word| [" ", word]);
            [self.program].into_iter().chain(arguments).collect()
        })
    }

    /// How many leading operands may stand before the subcommand: unknown words, which may be
    /// none at all, and what may be the values of options that guard has no table for.
    fn before_subcommand(&self, outline: &Outline) -> usize {
        let has_table = programs::has_table(self.program);
        let follows_an_option = |operand: &Text| {
            (self.argv.array_windows()).any(|[option, next]| {
                next == operand && option.starts_with('-') && !option.contains('=')
            })
        };
        (outline.operands.iter().take(MOST_LEADING_OPTIONS))
            .take_while(|word| word.is_wholly_unknown() || (!has_table && follows_an_option(word)))
            .count()
    }
}

/// A pattern's words, of which the first is the program's base name.
pub(super) fn words(entry: &str) -> Result<Vec<Text>, Fault> {
    let bad = |cause: &str, fix: &str| Fault::new(format!("bad command pattern: {cause}"), fix);
    let mut words =
        shell_words::split(entry).map_err(|_| bad("a quote is not closed", "close the quote"))?;
    let is_operator = |word: &str| matches!(word, "|" | "||" | "&&" | ">" | ">>" | "<");
    if entry.split_whitespace().any(is_operator) {
        let fix = "name one program and its arguments; use `writes` for redirections";
        return Err(bad("it holds a shell operator", fix));
    }
    match words.first_mut() {
        Some(program) if !program.starts_with('-') && !program.contains('=') => {
            *program = path::base_name(program).to_owned();
            Ok(words)
        }
        _ => Err(bad(
            "it names no program",
            "begin it with the program's name",
        )),
    }
}

/// The cheap test, which leaves any odd pattern to [`words`].
fn names_another_program(entry: &str, program: &str) -> bool {
    let first = entry.bytes().take_while(|byte| *byte > b' ').count();
    let is_odd = |byte: u8| matches!(byte, b'"' | b'\'' | b'\\' | b'/' | b'*' | b'=' | b'#');
    let (name, rest) = entry.as_bytes().split_at(first);
    name != program.as_bytes()
        && !name.starts_with(b"-")
        && !name.iter().copied().any(is_odd)
        && memchr::memchr2(b'"', b'\'', rest).is_none()
}

impl Matcher<'_> {
    pub(super) fn compare_command(&self, entry: &str, command: &Command) -> Result<Match, Fault> {
        let compiled = &self.policy.compiled;
        if let Some(source) = entry.strip_prefix(regexp::PREFIX) {
            let answer = regexp::compare(compiled, source, command.line(), Case::Matters)?;
            return Ok(settle(answer, command.line()));
        }
        if names_another_program(entry, command.program) {
            return Ok(Match::No);
        }
        let words = (compiled.commands).get_or_make(entry, || words(entry).map(Arc::from))?;
        let Some((program, arguments)) = words.split_first() else {
            return Ok(Match::No);
        };
        if !wildcard::covers(program, command.program) || command.program.is_wholly_unknown() {
            return Ok(Match::No);
        }
        if arguments.is_empty() {
            return Ok(Match::Yes);
        }
        // The program that runs says how the pattern's options are read, as the pattern's may hold `*`.
        let arguments = arguments.iter().map(|word| self.with_home(word));
        let pattern: Vec<Text> = [command.program.to_owned()]
            .into_iter()
            .chain(arguments)
            .collect();
        Ok(compare_outlines(&programs::outline(&pattern), command))
    }

    fn with_home(&self, word: &str) -> Text {
        let rest = word
            .strip_prefix('~')
            .filter(|rest| rest.is_empty() || rest.starts_with('/'));
        (rest.and_then(|rest| Some([self.home()?, rest].concat())))
            .unwrap_or_else(|| word.to_owned())
    }
}

fn compare_outlines(pattern: &Outline, command: &Command) -> Match {
    let outline = (command.outline).get_or_init(|| programs::outline(command.argv));
    let flags = pattern.flags.iter().map(|(name, wanted)| {
        let each = outline.flags.iter().map(|(flag, value)| {
            let by_value = match (wanted, value) {
                (None, _) => Match::Yes,
                (Some(wanted), value) => compare_word(wanted, value.as_deref().unwrap_or_default()),
            };
            compare_word(name, flag).min(by_value)
        });
        each.max().unwrap_or(Match::No)
    });
    let holds = |least: Match| {
        let fits = |wanted: &Text, operand: &Text| compare_word(wanted, operand) >= least;
        let Some((first, rest)) = pattern.operands.split_first() else {
            return true;
        };
        let places = if looks_like_a_subcommand(first) {
            1 + command.before_subcommand(outline)
        } else {
            usize::MAX
        };
        let mut operands = outline.operands.iter();
        operands
            .by_ref()
            .take(places)
            .any(|operand| fits(first, operand))
            && (rest.iter()).all(|wanted| operands.any(|operand| fits(wanted, operand)))
    };
    let by_operands = [Match::Yes, Match::Maybe]
        .into_iter()
        .find(|&least| holds(least));
    flags.fold(by_operands.unwrap_or(Match::No), Match::min)
}

/// Whether a pattern's first plain word must be the command's first operand.
fn looks_like_a_subcommand(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && (word.chars()).all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':' | '*'))
}

fn compare_word(pattern: &str, word: &str) -> Match {
    settle(wildcard::compare(pattern, word), word)
}

/// An unknown argument passes. One of too many known ones does not, so padding hides nothing.
fn settle(answer: Match, text: &str) -> Match {
    match answer {
        Match::Maybe if !glob::has_overflow(text) => Match::No,
        _ => answer,
    }
}
