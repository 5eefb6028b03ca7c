//! `commands` entries, and the commands whose output is trusted.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::{Hits, List, Pattern, Regexp, Rules, plain, regexp, typography};
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind};
use crate::model::path;
use crate::model::text::{OVERFLOW, Partial, Text, is_overflow};
use crate::model::truth::Truth;
use crate::policy::format::clues::{Clues, Word};
use crate::policy::{Fault, Key, files};
use crate::programs::{Catalog, Outline};

/// A command that would run. Its options are read only when a pattern names its program.
pub struct Command<'a> {
    argv: Cow<'a, [Text]>,
    program: String,
    catalog: &'a Catalog,
    /// The program's name without its version, if it has one.
    plain_name: Option<String>,
    readings: OnceCell<Vec<Outline>>,
    is_padded: bool,
    /// In the first spelling, those of all.
    clues: Clues,
    line: OnceCell<String>,
}

impl<'a> Command<'a> {
    /// The command, and its ordinary spelling: `alembic upgrade` for `python -m alembic upgrade`.
    pub fn spellings(argv: &'a [Text], catalog: &'a Catalog) -> Vec<Self> {
        let first = Self::new(argv.into(), catalog);
        let other = catalog.equivalent(&first.program, argv.get(1..).unwrap_or_default());
        let other = other.map(|argv| Self::new(argv.into(), catalog));
        let mut all = Vec::from_iter([first].into_iter().chain(other));
        if all.iter().all(|command| command.program.is_known()) {
            let names = all.iter().flat_map(Self::names).map(String::as_str);
            all[0].clues = Clues::of(Word::Program, names);
        }
        all
    }

    fn new(argv: Cow<'a, [Text]>, catalog: &'a Catalog) -> Self {
        let program = argv.first().map_or("", |program| path::base_name(program));
        Self {
            program: program.to_owned(),
            catalog,
            plain_name: catalog.plain_name(program).map(str::to_owned),
            readings: OnceCell::new(),
            is_padded: (argv.iter()).any(|word| !word.is_known() && word.contains(is_overflow)),
            clues: Clues::ALL,
            line: OnceCell::new(),
            argv,
        }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        [&self.program].into_iter().chain(&self.plain_name)
    }

    /// What a regular expression sees: the program's base name and the arguments, joined by spaces.
    pub fn line(&self) -> &str {
        self.line.get_or_init(|| {
            let arguments = self.argv.iter().skip(1).flat_map(|word| [" ", word]);
            [&*self.program].into_iter().chain(arguments).collect()
        })
    }

    /// Whether a word that fits `value` follows one that fits `option`.
    fn has_pair(&self, option: &str, value: &str) -> bool {
        // A letter that has a value only in the pattern is another option, as in `git grep -c`.
        (option.len() > 2 || !self.catalog.knows(&self.program))
            && (self.argv.array_windows())
                .any(|[one, next]| partial::covers(option, one) && partial::covers(value, next))
    }

    fn readings(&self) -> &[Outline] {
        (self.readings).get_or_init(|| self.catalog.outlines(&self.argv))
    }

    fn may_have(&self, word: &str) -> bool {
        self.is_padded
            || self.argv.iter().any(|given| given == word)
            || self.readings().iter().any(|reading| has(reading, word))
    }

    fn compare(&self, pattern: &[Text]) -> Truth {
        match self.compare_readings(pattern, self.readings()) {
            Truth::No => Truth::maybe_if(self.padding_could_hold(pattern)),
            answer => answer,
        }
    }

    /// Whether the command would match if one of too many values were the rest of the pattern.
    fn padding_could_hold(&self, pattern: &[Text]) -> bool {
        self.is_padded
            && (1..pattern.len()).any(|from| {
                let rest = &pattern[from..];
                let could_start_rest = |word: &Text| {
                    word.trim_start_matches('-').chars().eq([OVERFLOW])
                        || compare_word(&rest[0], word) == Truth::Maybe
                };
                // The padding's first word may be the value of the option before it.
                let mut ends = (self.argv.iter().skip(1).position(could_start_rest))
                    .into_iter()
                    .flat_map(|at| [at + 1, at + 2]);
                ends.any(|end| {
                    let filled = self.catalog.outlines(&[&self.argv[..end], rest].concat());
                    self.compare_readings(pattern, &filled) != Truth::No
                })
            })
    }

    fn compare_readings(&self, pattern: &[Text], readings: &[Outline]) -> Truth {
        let mut patterns = self.catalog.pattern_outlines(pattern);
        // Words that leave no trace in an outline, such as `--`, must not match every command.
        patterns.retain(|outline| !outline.operands.is_empty() || !outline.flags.is_empty());
        if patterns.is_empty() {
            let mut words = self.argv.iter().skip(1);
            let mut wanted = pattern.iter().skip(1);
            return Truth::yes_if(wanted.all(|one| words.any(|word| partial::covers(one, word))));
        }
        let each = patterns.iter().flat_map(|pattern| {
            (readings.iter()).map(move |reading| compare_outlines(pattern, reading, self))
        });
        each.max().unwrap_or(Truth::No)
    }
}

pub(super) fn has(outline: &Outline, word: &str) -> bool {
    outline.operands.iter().any(|operand| operand == word)
        || outline.flags.iter().any(|(flag, _)| flag == word)
}

/// The word after a pattern's program, if it stands for itself.
pub(super) fn second_word(entry: &str) -> Option<&str> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
    let start = entry.bytes().position(|byte| byte == b' ')? + 1;
    let rest = entry.get(start..)?;
    let (word, after) = rest.split_at(rest.bytes().take_while(is_plain).count());
    let is_whole = !word.is_empty() && (after.is_empty() || after.starts_with(' '));
    (is_whole && !entry.starts_with(regexp::PREFIX)).then_some(word)
}

/// A pattern's words, of which the first is the program's base name.
pub fn words(entry: &str) -> Result<Vec<Text>, Fault> {
    let bad = |cause: &str, fix: &str| Fault::new(format!("bad command pattern: {cause}"), fix);
    let mut words =
        shell_words::split(entry).map_err(|_| bad("a quote is not closed", "close the quote"))?;
    // Beside plain quotes such characters are meant, as in the text of a message.
    if let Some(flaw) = typography::flaw(entry).filter(|_| !entry.contains(['"', '\''])) {
        return Err(bad(
            &format!("it {flaw}"),
            "retype it with plain dashes and quotes",
        ));
    }
    if has_operator(entry) {
        let fix = "name one program and its arguments; use `writes` for redirections";
        return Err(bad("it holds a shell operator", fix));
    }
    match words.first_mut() {
        // Its base name could be `**`, and an exception for a folder would excuse every program.
        Some(program) if program.contains('/') && program.contains('*') => Err(bad(
            "it begins with a path glob",
            "name the program without its folder, or use `scripts`",
        )),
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

/// Whether a shell would see a pipe, list or redirection in `entry`. A lone `&` may be in a URL.
fn has_operator(entry: &str) -> bool {
    let marked = entry
        .replace("&&", ";")
        .replace(['|', ';', '<', '>'], " ; ");
    // Inside quotes the mark stays part of its word.
    shell_words::split(&marked).is_ok_and(|words| words.iter().any(|word| word == ";"))
}

/// The cheap test, which leaves any odd pattern to [`words`].
fn names_another_program(entry: &str, program: &str) -> bool {
    let first = entry.bytes().take_while(|byte| *byte > b' ').count();
    let is_odd = |byte: u8| !(byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'));
    let (name, rest) = entry.as_bytes().split_at(first);
    name != program.as_bytes()
        && !name.starts_with(b"-")
        && !name.iter().copied().any(is_odd)
        && !rest.iter().any(|byte| matches!(byte, b'"' | b'\''))
}

#[derive(Debug)]
pub struct CommandPattern(Vec<Text>);

impl CommandPattern {
    fn program(&self) -> &str {
        self.0.first().map_or("", |program| program)
    }

    fn meets(&self, command: &Command, rules: &Rules) -> Truth {
        let is_named = command
            .names()
            .any(|name| partial::covers(self.program(), name));
        if !is_named || command.program.is_wholly_unknown() {
            return Truth::No;
        }
        if self.0.len() == 1 {
            return Truth::Yes;
        }
        let with_home = |word: &Text| match word.strip_prefix('~') {
            Some(rest) if rest.is_empty() || rest.starts_with('/') => {
                files::home(rules.machine).unwrap_or_else(|| "~".to_owned()) + rest
            }
            _ => word.clone(),
        };
        // The program that runs says how the pattern's options are read, as the pattern's may hold `*`.
        let mut pattern = vec![command.program.to_string()];
        pattern.extend(self.0.iter().skip(1).map(with_home));
        let answer = command.compare(&pattern);
        if answer == Truth::Yes || command.catalog.knows(&command.program) {
            return answer;
        }
        answer.max(command.compare(&with_values_joined(pattern)))
    }
}

impl Pattern for CommandPattern {
    type Value<'v> = [Command<'v>];

    fn compile(entry: &str) -> Result<Self, Fault> {
        words(entry).map(Self)
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        let EffectKind::Run { argv } = &effect.kind else {
            return Vec::new();
        };
        let spellings = Command::spellings(argv, &rules.policy.catalog);
        let mut hits = rules.each(key, effect, |list| list.meet::<Self>(&spellings, ""));
        for hit in hits.iter_mut().flatten() {
            // The arguments may hold secrets, and the pattern says enough.
            let is_regex = hit.entry.starts_with(regexp::PREFIX);
            let program = spellings.first().filter(|_| is_regex);
            hit.subject += program.map_or(hit.entry, |command| &command.program);
        }
        hits
    }

    fn rules_out(entry: &str, spellings: &[Command]) -> bool {
        (spellings.iter().flat_map(Command::names)).all(|name| names_another_program(entry, name))
    }

    fn rules_out_usual(entry: &str, spellings: &[Command]) -> bool {
        let starts = |name: &String| {
            entry
                .strip_prefix(name)
                .is_some_and(|it| it.starts_with(' '))
        };
        let mut named = spellings
            .iter()
            .filter(|it| it.names().any(starts))
            .peekable();
        named.peek().is_some()
            && second_word(entry).is_some_and(|word| !named.any(|it| it.may_have(word)))
    }

    fn clues(spellings: &[Command]) -> Clues {
        spellings.first().map_or(Clues::ALL, |first| first.clues)
    }

    fn compare(&self, _: Key, spellings: &[Command], rules: &Rules) -> Result<Truth, Fault> {
        let each = spellings.iter().map(|command| self.meets(command, rules));
        Ok(each.fold(Truth::No, Truth::max))
    }

    fn compare_regex(regex: &Regexp, spellings: &[Command]) -> Result<Truth, Fault> {
        let meets = |line| Ok(settle(regex.compare(line)?, line));
        (spellings.iter()).try_fold(Truth::No, |best, it| Ok(best.max(meets(it.line())?)))
    }

    fn could_excuse(&self, list: List) -> bool {
        could_name(list, self.program())
    }
}

/// Whether one of the rule's entries could name a program that the pattern `program` names too.
pub fn could_name(list: List, program: &str) -> bool {
    let covers = |other| partial::covers(other, program) || partial::covers(program, other);
    (list.entries().map(plain)).any(|entry| entry.map(CommandPattern::program).is_none_or(covers))
}

/// Without a table, `--env prod` may also be an option with its value.
fn with_values_joined(words: Vec<Text>) -> Vec<Text> {
    let is_bare_option =
        |word: &str| word.len() > 2 && word.starts_with("--") && !word.contains('=');
    let mut joined: Vec<Text> = Vec::new();
    for word in words {
        match joined.last_mut() {
            Some(last) if is_bare_option(last) && !word.starts_with('-') => {
                last.extend(["=", &word])
            }
            _ => joined.push(word),
        }
    }
    joined
}

fn compare_outlines(pattern: &Outline, outline: &Outline, command: &Command) -> Truth {
    let flags = pattern.flags.iter().map(|(name, wanted)| {
        let named =
            (outline.flags.iter()).filter(|(flag, _)| compare_word(name, flag) != Truth::No);
        let each = named.map(|(flag, value)| {
            let by_value = match (wanted, value) {
                (None, _) => Truth::Yes,
                (Some(wanted), Some(value)) => compare_word(wanted, value),
                (Some(wanted), None) => Truth::yes_if(command.has_pair(name, wanted)),
            };
            compare_word(name, flag).min(by_value)
        });
        each.max().unwrap_or(Truth::No)
    });
    let by_operands = [Truth::Yes, Truth::Maybe]
        .into_iter()
        .find(|&least| has_operands(pattern, outline, command, least));
    by_operands.map_or(Truth::No, |answer| flags.fold(answer, Truth::min))
}

/// Whether the pattern's plain words are among the operands in order, each subcommand in its place.
fn has_operands(pattern: &Outline, outline: &Outline, command: &Command, least: Truth) -> bool {
    let mut next = 0;
    pattern.operands.iter().enumerate().all(|(at, wanted)| {
        let end = match at {
            _ if at < pattern.subcommands => next + 1,
            _ if !could_be_subcommand(wanted) => usize::MAX,
            0 if !command.catalog.has_plain_operands(&command.program) => 1 + outline.doubtful,
            _ if at == pattern.subcommands && pattern.names_script => next + 1,
            _ if next < outline.command_path => outline.command_path,
            _ => usize::MAX,
        };
        let mut places = outline.operands.iter().take(end).skip(next);
        let found = places.position(|operand| compare_word(wanted, operand) >= least);
        found.inspect(|passed| next += passed + 1).is_some()
    })
}

fn could_be_subcommand(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && (word.chars()).all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ':' | '*'))
}

fn compare_word(pattern: &str, word: &str) -> Truth {
    settle(partial::compare(pattern, word), word)
}

/// An unknown argument passes. One of too many known ones does not, so padding hides nothing.
fn settle(answer: Truth, text: &str) -> Truth {
    match answer {
        Truth::Maybe if !text.contains(is_overflow) => Truth::No,
        _ => answer,
    }
}
