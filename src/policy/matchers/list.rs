//! How one value meets one rule: the best of its entries, less what is excused.

use super::conditions::Condition;
use super::{Pattern, Rules, SCRATCH, check_except, is_catch_all};
use crate::limits::Limit;
use crate::model::effect::Effect;
use crate::model::text::{Partial, UNKNOWN};
use crate::model::truth::Truth;
use crate::policy::{Entry, Key, Problem, Rule, Table};

/// A rule that an effect meets, or may meet.
#[derive(Debug)]
pub(crate) struct Hit<'a> {
    pub rule: Rule<'a>,
    pub matcher: Key,
    pub answer: Truth,
    pub entry: &'a str,
    /// What met the rule: the host, name or path, or for a command the pattern.
    pub subject: String,
    /// The file that met the rule, if the subject is a folder above it.
    pub inside: Option<String>,
    /// The limit that kept the answer from being a yes or a no.
    pub past: Option<Limit>,
    /// The condition whose fact is not known, if all else is a yes.
    pub doubt: Option<Condition>,
    /// Whether an `[[exception]]` lets it through.
    pub is_excused: bool,
}

/// How a value meets one rule.
pub(super) type Met<'a> = Result<Option<Hit<'a>>, Problem>;
pub(crate) type Hits<'a> = Vec<Result<Hit<'a>, Problem>>;

/// The entries of one matcher in one rule.
#[derive(Clone, Copy)]
pub(in crate::policy) struct List<'a> {
    pub(super) rules: &'a Rules<'a>,
    pub(super) table: Table<'a>,
    pub(super) key: Key,
    /// What is being matched, unless the policy is only checked.
    pub(super) effect: Option<&'a Effect>,
}

impl<'a> List<'a> {
    pub(super) fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.table.entries(self.key)
    }

    pub(super) fn best<P: Pattern>(
        self,
        value: &P::Value<'_>,
    ) -> Result<(Truth, &'a str), Problem> {
        let mut best = (Truth::No, "");
        let clues = P::clues(value);
        for entry in self.table.entries_for(self.key, &clues) {
            let answer = self.rules.compare::<P>(entry, value);
            let answer = answer.map_err(|fault| entry.problem(fault))?;
            if answer > best.0 || (answer == best.0 && answer != Truth::No && is_catch_all(best.1))
            {
                best = (answer, entry.text());
            }
        }
        Ok(best)
    }

    /// Whether the entries could meet one of `names`, a `*` pattern.
    pub(super) fn could_meet<P: for<'v> Pattern<Value<'v> = str>>(self, names: &str) -> bool {
        let name = names.replace('*', &UNKNOWN.to_string());
        !matches!(P::best(self, &name), Ok((Truth::No, _)))
    }

    /// What the rule's `except` and the policy's exceptions leave of the best answer.
    pub fn meet<P: Pattern>(self, value: &P::Value<'_>, subject: &str) -> Met<'a> {
        let (answer, entry) = P::best(self, value)?;
        if answer == Truth::No {
            return Ok(None);
        }
        let answer = match self.excuse::<P>(value)? {
            Truth::Yes => return Ok(None),
            // On an allow-list, it all turns on whether the value is one of those allowed.
            Truth::Maybe if entry == "*" => Truth::Maybe,
            // A value of which nothing is known is better reported as that than as a match.
            _ if subject.is_wholly_unknown() => Truth::Maybe,
            _ => answer,
        };
        let is_excused = self.is_excused::<P>(value)?;
        Ok((self.hit(answer, entry, subject)).map(|hit| Hit { is_excused, ..hit }))
    }

    pub(super) fn hit(self, answer: Truth, entry: &'a str, subject: &str) -> Option<Hit<'a>> {
        Some(Hit {
            rule: Rule::of(self.table)?,
            matcher: self.key,
            answer,
            entry,
            subject: subject.to_owned(),
            inside: None,
            past: None,
            doubt: None,
            is_excused: false,
        })
    }

    /// How the rule's `except` meets the value.
    pub fn excuse<P: Pattern>(self, value: &P::Value<'_>) -> Result<Truth, Problem> {
        self.best_excuse::<P>(self.table.entries(Key::Except), value)
    }

    pub(super) fn best_excuse<'e, P: Pattern>(
        self,
        entries: impl Iterator<Item = Entry<'e>>,
        value: &P::Value<'_>,
    ) -> Result<Truth, Problem> {
        let mut best = Truth::No;
        for entry in entries {
            match self.rules.compare::<P>(entry, value) {
                _ if !self.could_be_meant_by(entry.text()) => {}
                Ok(answer) => best = best.max(answer),
                // It may be meant for another of the rule's matchers, or another of an exception's rules.
                Err(_) if check_except(self.table, entry).is_ok() => {}
                Err(_) if entry.key() == Key::ExceptionValues => {}
                Err(fault) => return Err(entry.problem(fault)),
            }
        }
        Ok(best)
    }

    /// A command line is a valid glob too, but beside `commands` it is not meant as one.
    pub fn could_be_meant_by(self, exception: &str) -> bool {
        let program = exception.split_once(' ').map(|(program, _)| program);
        let is_command_line = program.is_some_and(|word| !word.contains(['/', ':', '=', '$']));
        let is_for_commands = is_command_line && self.table.has(Key::Commands);
        exception != SCRATCH && (matches!(self.key, Key::Commands | Key::Sql) || !is_for_commands)
    }
}
