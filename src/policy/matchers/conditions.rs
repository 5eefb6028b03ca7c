//! `when` and `unless`: whether a rule applies where an effect happens.

use super::hosts::HostPattern;
use super::names::NamePattern;
use super::paths::PathPattern;
use super::{Compiled, Rules};
use crate::glob::path_glob::{Glob, split};
use crate::machine;
use crate::model::effect::Effect;
use crate::model::path;
use crate::model::situation::Situation;
use crate::model::text::{Partial, Text};
use crate::model::truth::Truth;
use crate::policy::{Entry, Fault, Key, Problem, Table};

/// A fact that `when` and `unless` can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Directory,
    Branch,
    Context,
    Server,
    Exists,
    LinkedWorktree,
    Agent,
    User,
}

impl Condition {
    pub const ALL: [Self; 8] = {
        use Condition::*;
        [
            Directory,
            Branch,
            Context,
            Server,
            Exists,
            LinkedWorktree,
            Agent,
            User,
        ]
    };

    /// Its key in a rule's `when`, in a rule's `unless` and in an exception's `when`.
    pub(in crate::policy) fn keys(self) -> [Key; 3] {
        use Key::*;
        match self {
            Self::Directory => [WhenDirectory, UnlessDirectory, ExceptionWhenDirectory],
            Self::Branch => [WhenBranch, UnlessBranch, ExceptionWhenBranch],
            Self::Context => [WhenContext, UnlessContext, ExceptionWhenContext],
            Self::Server => [WhenServer, UnlessServer, ExceptionWhenServer],
            Self::Exists => [WhenExists, UnlessExists, ExceptionWhenExists],
            Self::LinkedWorktree => [
                WhenLinkedWorktree,
                UnlessLinkedWorktree,
                ExceptionWhenLinkedWorktree,
            ],
            Self::Agent => [WhenAgent, UnlessAgent, ExceptionWhenAgent],
            Self::User => [WhenUser, UnlessUser, ExceptionWhenUser],
        }
    }

    pub fn name(self) -> &'static str {
        self.keys()[0].name()
    }

    pub(in crate::policy) fn of(key: Key) -> Option<Self> {
        (Self::ALL.into_iter()).find(|condition| condition.keys().contains(&key))
    }

    /// Checks one of its entries in full.
    pub(in crate::policy) fn check(self, entry: Entry) -> Result<(), Fault> {
        match self {
            Self::Directory => Compiled::<PathPattern>::of(entry)?.check(),
            Self::Server => Compiled::<HostPattern>::of(entry)?.check(),
            Self::Exists | Self::LinkedWorktree => Ok(()),
            _ => Compiled::<NamePattern>::of(entry)?.check(),
        }
    }
}

impl<'a> Table<'a> {
    /// The conditions that it has under `when` or `unless`, each by its name and with its entries.
    pub fn conditions(self, under: Key) -> impl Iterator<Item = (&'static str, Vec<&'a str>)> {
        let keys = under.children().filter(move |&key| self.has(key));
        keys.map(move |key| (key.name(), self.values(key).collect()))
    }

    pub fn has_conditions(self) -> bool {
        (Condition::ALL.iter().flat_map(|it| it.keys())).any(|key| self.has(key))
    }
}

/// A fact, on one path through the command.
#[derive(Clone, Copy)]
enum Value<'a> {
    Absent,
    Unknown,
    Text(&'a str),
    Switch(bool),
}

fn texts(fact: &[Option<Text>]) -> Vec<Value<'_>> {
    let values = fact.iter().map(Option::as_deref);
    values
        .map(|text| text.map_or(Value::Absent, Value::Text))
        .collect()
}

fn switches(fact: &[Option<bool>]) -> Vec<Value<'static>> {
    if fact.contains(&Some(true)) && fact.contains(&Some(false)) {
        return vec![Value::Unknown];
    }
    (fact
        .iter()
        .map(|is| is.map_or(Value::Absent, Value::Switch)))
    .collect()
}

/// Whether a rule applies, and if that is not known, the condition that it turns on.
type Applies = Result<(Truth, Option<Condition>), Problem>;

impl Rules<'_> {
    /// Whether the rule applies on some path through the command.
    pub(super) fn applies(&self, rule: Table, effect: &Effect) -> Applies {
        self.applies_given(rule, &|condition| self.values(condition, effect))
    }

    /// Whether the rule could apply to code that is not known, and so could go anywhere first.
    pub fn could_apply(&self, rule: Table, effect: &Effect) -> bool {
        let values = |condition| match condition {
            Condition::Agent | Condition::User => self.values(condition, effect),
            _ => vec![Value::Unknown],
        };
        !matches!(self.applies_given(rule, &values), Ok((Truth::No, _)))
    }

    fn applies_given<'v>(
        &self,
        rule: Table,
        values: &dyn Fn(Condition) -> Vec<Value<'v>>,
    ) -> Applies {
        let has_unless = Condition::ALL.iter().any(|it| rule.has(it.keys()[1]));
        // What all of `when` and all of `unless` come to, for each way to choose the values so far.
        let mut outcomes = vec![(Truth::Yes, Truth::yes_if(has_unless))];
        let mut doubt = None;
        for condition in Condition::ALL {
            let [when, unless, _] = condition.keys();
            if !rule.has(when) && !rule.has(unless) {
                continue;
            }
            let mut next = Vec::new();
            for value in values(condition) {
                let holds = |key| self.holds(rule, key, condition, value);
                let (when, unless) = (holds(when)?, holds(unless)?);
                doubt = doubt.or([when, unless].contains(&Truth::Maybe).then_some(condition));
                next.extend(
                    outcomes
                        .iter()
                        .map(|so_far| (when.min(so_far.0), unless.min(so_far.1))),
                );
            }
            next.sort_unstable();
            next.dedup();
            outcomes = next;
        }
        let each = (outcomes.into_iter()).map(|(when, unless)| when.min(unless.negated_if(true)));
        Ok((each.max().unwrap_or_default(), doubt))
    }

    /// Whether an exception's `when` surely holds, on every path through the command.
    pub(super) fn surely_holds(&self, exception: Table, effect: &Effect) -> Result<bool, Problem> {
        for condition in Condition::ALL {
            let [.., key] = condition.keys();
            let values = exception.has(key).then(|| self.values(condition, effect));
            for value in values.into_iter().flatten() {
                if self.holds(exception, key, condition, value)? != Truth::Yes {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The values that a fact may have where the effect happens: at least one.
    fn values<'v>(&'v self, condition: Condition, effect: &'v Effect) -> Vec<Value<'v>> {
        let user = || self.user.get_or_init(|| self.machine.user()).as_deref();
        let situation: Option<&Situation> = effect.situation.as_deref();
        let mut values = match (condition, situation) {
            (Condition::Agent, _) => Vec::from_iter(self.agent.map(Value::Text)),
            (Condition::User, _) => Vec::from_iter(user().map(Value::Text)),
            (_, None) => Vec::new(),
            (Condition::Directory, Some(it)) => texts(&it.directory),
            (Condition::Branch, Some(it)) => texts(&it.branch),
            (Condition::Context, Some(it)) => texts(&it.context),
            (Condition::Server, Some(it)) => texts(&it.server),
            (Condition::Exists, Some(it)) => switches(&it.exists),
            (Condition::LinkedWorktree, Some(it)) => switches(&it.linked_worktree),
        };
        if values.is_empty() {
            values.push(Value::Absent);
        }
        values
    }

    /// How the entries under `key` meet the value. A key that the table lacks asks for nothing.
    fn holds(
        &self,
        table: Table,
        key: Key,
        condition: Condition,
        value: Value,
    ) -> Result<Truth, Problem> {
        let mut best = Truth::yes_if(!table.has(key));
        for entry in table.entries(key) {
            let answer = match (value, condition) {
                (Value::Absent, _) => Ok(Truth::No),
                (Value::Unknown, _) => Ok(Truth::Maybe),
                (Value::Switch(is), _) => Ok(Truth::yes_if(entry.text().parse() == Ok(is))),
                (Value::Text(text), Condition::Directory) => self.meet_directory(entry, text),
                (Value::Text(text), Condition::Server) => self.compare::<HostPattern>(entry, text),
                (Value::Text(text), _) => self.compare::<NamePattern>(entry, text),
            };
            best = best.max(answer.map_err(|fault| entry.problem(fault))?);
        }
        // An unknown may be no branch or context at all, so not even `*` is sure of it.
        Ok(match value {
            Value::Text(text)
                if table.has(key) && text.is_wholly_unknown() && text.has_open_hole() =>
            {
                best.min(Truth::Maybe)
            }
            _ => best,
        })
    }

    /// Links are resolved on both sides. The name that a directory was entered by can bring a rule
    /// into force, but not lift one.
    fn meet_directory(&self, entry: Entry, directory: &str) -> Result<Truth, Fault> {
        let resolve = |path: &str| match path.starts_with('/') {
            true => machine::resolve(self.machine, path),
            false => path.to_owned(),
        };
        let real = resolve(directory);
        let named = Some(directory).filter(|_| entry.key() == Key::WhenDirectory);
        let mut names = [&*real].into_iter().chain(named);
        let globs = match Compiled::<PathPattern>::of(entry)? {
            Compiled::Plain(pattern) => pattern.globs(self)?,
            Compiled::Regex(regex) => {
                return names.try_fold(Truth::No, |best, name| Ok(best.max(regex.compare(name)?)));
            }
        };
        let globs = Vec::from_iter(
            globs
                .iter()
                .flat_map(|it| [it.clone(), it.with_folder(resolve)]),
        );
        let each = names.flat_map(|name| globs.iter().map(move |glob| meet_folder(glob, name)));
        Ok(each.max().unwrap_or_default())
    }
}

/// `dir/**` takes in `dir` itself.
fn meet_folder(glob: &Glob, folder: &str) -> Truth {
    let names = split(folder);
    if glob.covers_folder(&names) || glob.covers_content(&names) {
        return Truth::Yes;
    }
    let could_be = |path: &str| glob.could_match_overflow(path);
    Truth::maybe_if(
        folder.has_open_hole() && (could_be(folder) || could_be(&path::join(folder, "x"))),
    )
}
