//! Whether an effect meets a rule: yes, maybe or no. What follows from that is the verdict's matter.

pub(super) mod commands;
pub(super) mod conditions;
pub(super) mod exceptions;
pub(super) mod hosts;
mod modules;
mod names;
pub(super) mod paths;
mod placeholders;
mod reads;
pub(super) mod regexp;
mod search;
mod secrets;
mod sieve;
mod sql;
#[cfg(test)]
mod tests;
mod trust;
mod typography;
mod variables;

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use self::commands::CommandPattern;
use self::conditions::Condition;
use self::paths::PathPattern;
use self::regexp::{Case, Regexp};
use self::sieve::Sieve;
use super::cache::{Cache, Kept};
use super::format::document::KeySet;
use super::source::Table;
use super::{Entry, Fault, Key, Policy, Problem, Rule, Source};
use crate::glob::path_glob::Glob;
use crate::limits::Limit;
use crate::machine::Machine;
use crate::model::effect::Effect;
use crate::model::request::Request;
use crate::model::text::{Partial, UNKNOWN};
use crate::model::truth::Truth;

/// The exception for git commands in a scratch repository.
pub(super) const SCRATCH: &str = "guard:scratch";

/// Declares each matcher once: its key, and the type of its entries.
macro_rules! matchers {
    ($($key:ident: $pattern:ty,)*) => {
        /// The keys that say what a rule matches.
        pub(crate) const MATCHERS: &[Key] = &[$(Key::$key),*];

        fn hits_of_all<'a>(effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
            let mut hits = Vec::new();
            $(if rules.keys.has(Key::$key) {
                hits.append(&mut <$pattern>::hits(Key::$key, effect, rules));
            })*
            hits
        }

        /// Whether a value could match both `entry` and one of the list's, as entries of `matcher`.
        pub(super) fn could_overlap(matcher: Key, entry: Entry, list: List) -> bool {
            match matcher {
                $(Key::$key => plain::<$pattern>(entry).is_some_and(|it| it.could_excuse(list)),)*
                _ => false,
            }
        }

        /// Checks `entry` in full, as one of the matcher `key`.
        pub(super) fn check(key: Key, entry: Entry) -> Result<(), Fault> {
            match key {
                $(Key::$key => Compiled::<$pattern>::of(entry)?.check(),)*
                _ => Ok(()),
            }
        }
    };
}

matchers! {
    Modules: modules::ModulePattern,
    Scripts: PathPattern,
    Variables: variables::VariablePattern,
    Hosts: hosts::HostPattern,
    HostsFile: hosts::HostPattern,
    Commands: CommandPattern,
    Writes: PathPattern,
    Deletes: PathPattern,
    Reads: PathPattern,
    Secrets: secrets::SecretPattern,
    Pushes: names::NamePattern,
    Sql: sql::SqlPattern,
    Tools: names::NamePattern,
}

/// An entry of one matcher, unless it begins with `re:`.
pub(super) trait Pattern: Kept + Sized {
    /// What it is matched against. `except` excuses these one by one.
    type Value<'v>: ?Sized;
    const CASE: Case = Case::Matters;

    fn compile(entry: &str) -> Result<Self, Fault>;

    /// The hits of the matcher `key` on the values in `effect`.
    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a>;

    /// A cheap test of an entry's text, which saves compiling it.
    fn rules_out(_entry: &str, _value: &Self::Value<'_>) -> bool {
        false
    }

    /// How it meets the value, where it stands under `key`, which may be `except`.
    fn compare(&self, key: Key, value: &Self::Value<'_>, rules: &Rules) -> Result<Truth, Fault>;

    fn compare_regex(regex: &Regexp, value: &Self::Value<'_>) -> Result<Truth, Fault>;

    /// The best answer among the list's entries, and the entry that gives it.
    fn best<'a>(list: List<'a>, value: &Self::Value<'_>) -> Result<(Truth, &'a str), Problem> {
        list.best::<Self>(value)
    }

    /// Whether a value could match both this and one of the list's entries. In doubt, it could.
    fn could_excuse(&self, list: List) -> bool;
}

#[derive(Debug)]
pub(super) enum Compiled<P> {
    Plain(P),
    Regex(Box<Regexp>),
}

impl<P: Pattern> Compiled<P> {
    fn new(entry: &str) -> Result<Self, Fault> {
        match entry.strip_prefix(regexp::PREFIX) {
            Some(source) => Ok(Self::Regex(Regexp::new(source, P::CASE).into())),
            None => P::compile(entry).map(Self::Plain),
        }
    }

    fn of(entry: Entry<'_>) -> Result<&Self, Fault> {
        entry.compiled(Self::new).as_ref().map_err(Fault::clone)
    }

    fn check(&self) -> Result<(), Fault> {
        match self {
            Self::Plain(_) => Ok(()),
            Self::Regex(regex) => regex.compiled().map(drop),
        }
    }
}

/// The entry as a pattern, unless it is a regular expression or a bad one.
fn plain<P: Pattern>(entry: Entry<'_>) -> Option<&P> {
    match Compiled::of(entry) {
        Ok(Compiled::Plain(pattern)) => Some(pattern),
        _ => None,
    }
}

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
type Met<'a> = Result<Option<Hit<'a>>, Problem>;
pub(crate) type Hits<'a> = Vec<Result<Hit<'a>, Problem>>;

/// Whether an entry matches everything, and so names nothing.
pub(crate) fn is_catch_all(entry: &str) -> bool {
    match (entry.strip_prefix(regexp::PREFIX), entry.strip_suffix("/0")) {
        (Some(regex), _) => matches!(regex.trim_matches(['^', '$']), "" | "." | ".*" | ".+"),
        (_, Some(range)) => range.parse::<std::net::IpAddr>().is_ok(),
        _ => matches!(entry, "*" | "**" | "/**" | "**/*" | "/**/*"),
    }
}

/// The rules in force for one request.
pub(crate) struct Rules<'a> {
    pub policy: &'a Policy,
    project: &'a [Arc<Source>],
    pub all: Vec<Rule<'a>>,
    /// Every key that a rule or an exception has.
    keys: KeySet,
    pub(super) machine: &'a dyn Machine,
    /// The request's directory and agent host.
    directory: &'a str,
    agent: Option<&'a str>,
    user: OnceCell<Option<String>>,
    /// The names of `guard:project`.
    work_tree: OnceCell<Vec<String>>,
    /// Whether an entry has the form `NAME=pattern`.
    names_values: OnceCell<bool>,
    /// The globs of the entries that depend on the request's machine and project.
    globs: Cache<Result<Arc<[Glob]>, Fault>>,
    /// How many more names may be looked at under folders.
    names_left: Cell<usize>,
    sieve: OnceCell<Sieve>,
    /// How many written files have been matched.
    files_matched: Cell<usize>,
    /// Off, a folder matches only by its name. Searching is slow, and pointless after a denial.
    pub searches_folders: Cell<bool>,
}

impl<'a> Rules<'a> {
    pub fn new(policy: &'a Policy, project: &'a [Arc<Source>], machine: &'a dyn Machine) -> Self {
        let mut rules = Self {
            policy,
            project,
            all: Vec::new(),
            keys: KeySet::default(),
            machine,
            directory: "/",
            agent: None,
            user: OnceCell::new(),
            work_tree: OnceCell::new(),
            names_values: OnceCell::new(),
            globs: Cache::default(),
            names_left: Cell::new(Limit::Searches.most()),
            sieve: OnceCell::new(),
            files_matched: Cell::new(0),
            searches_folders: Cell::new(true),
        };
        rules.all = rules.tables().filter_map(Rule::of).collect();
        let tables = rules.tables().chain(policy.tables(Key::Exception));
        rules.keys = tables.fold(rules.keys, |keys, table| keys.with(table.keys()));
        rules
    }

    /// The same rules, for a request that is made in `directory`.
    pub fn in_directory(self, directory: &'a str) -> Self {
        Self { directory, ..self }
    }

    pub fn for_request(mut self, request: &'a Request) -> Self {
        self.agent = request.agent.as_deref();
        self.in_directory(&request.directory)
    }

    pub fn sources(&self) -> impl Iterator<Item = &'a Source> + use<'a> {
        (self.policy.sources.iter()).chain(self.project.iter().map(|source| &**source))
    }

    /// Every `[[rule]]`, be it a broken one.
    pub fn tables(&self) -> impl Iterator<Item = Table<'a>> + use<'a> {
        self.sources().flat_map(|source| source.tables(Key::Rule))
    }

    /// Each rule that the effect meets or may meet, and each broken one that it consults.
    pub fn hits(&'a self, effect: &'a Effect) -> Hits<'a> {
        let hits = hits_of_all(effect, self).into_iter();
        let placed = hits.map(|hit| self.in_its_situation(hit?, effect));
        placed.filter_map(Result::transpose).collect()
    }

    /// What the rule's conditions, and the exceptions to it as a whole, make of a hit.
    fn in_its_situation(&self, mut hit: Hit<'a>, effect: &Effect) -> Met<'a> {
        let table = hit.rule.table;
        if effect.is_scratch && table.values(Key::Except).any(|tag| tag == SCRATCH) {
            return Ok(None);
        }
        match self.applies(table, effect)? {
            (Truth::No, _) => return Ok(None),
            (Truth::Maybe, doubt) if hit.answer == Truth::Yes => {
                (hit.answer, hit.doubt) = (Truth::Maybe, doubt);
            }
            _ => {}
        }
        hit.is_excused |= self.is_wholly_excused(table, effect)?;
        Ok(Some(hit))
    }

    pub(super) fn list(&'a self, table: Table<'a>, key: Key) -> List<'a> {
        let (rules, effect) = (self, None);
        List {
            rules,
            table,
            key,
            effect,
        }
    }

    /// What `meet` makes of each rule that has the matcher `key`.
    pub(super) fn each(
        &'a self,
        key: Key,
        effect: &'a Effect,
        meet: impl Fn(List<'a>) -> Met<'a>,
    ) -> Hits<'a> {
        self.each_at(0..self.all.len(), key, effect, |_, list| meet(list))
    }

    /// The same for the rules at these `places` in [`Self::all`].
    fn each_at(
        &'a self,
        places: impl IntoIterator<Item = usize>,
        key: Key,
        effect: &'a Effect,
        meet: impl Fn(usize, List<'a>) -> Met<'a>,
    ) -> Hits<'a> {
        let places = places.into_iter().filter(|&at| self.all[at].table.has(key));
        let list = |at: usize| List {
            effect: Some(effect),
            ..self.list(self.all[at].table, key)
        };
        let met = places.map(|at| meet(at, list(at)));
        met.filter_map(Result::transpose).collect()
    }

    fn sieve(&self) -> &Sieve {
        self.sieve.get_or_init(|| Sieve::new(self))
    }

    fn compare<P: Pattern>(&self, entry: Entry, value: &P::Value<'_>) -> Result<Truth, Fault> {
        if P::rules_out(entry.text(), value) {
            return Ok(Truth::No);
        }
        let key = match entry.key() {
            Key::ExceptionValues => Key::Except,
            key => key,
        };
        match Compiled::<P>::of(entry)? {
            Compiled::Plain(pattern) => pattern.compare(key, value, self),
            Compiled::Regex(regex) => P::compare_regex(regex, value),
        }
    }
}

/// The entries of one matcher in one rule.
#[derive(Clone, Copy)]
pub(super) struct List<'a> {
    rules: &'a Rules<'a>,
    table: Table<'a>,
    key: Key,
    /// What is being matched, unless the policy is only checked.
    effect: Option<&'a Effect>,
}

impl<'a> List<'a> {
    fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.table.entries(self.key)
    }

    fn best<P: Pattern>(self, value: &P::Value<'_>) -> Result<(Truth, &'a str), Problem> {
        let mut best = (Truth::No, "");
        for entry in self.entries() {
            let answer = self.rules.compare::<P>(entry, value);
            let answer = answer.map_err(|fault| entry.problem(fault))?;
            if answer > best.0 || (answer == best.0 && is_catch_all(best.1)) {
                best = (answer, entry.text());
            }
        }
        Ok(best)
    }

    /// Whether the entries could meet one of `names`, a `*` pattern.
    fn could_meet<P: for<'v> Pattern<Value<'v> = str>>(self, names: &str) -> bool {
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

    fn hit(self, answer: Truth, entry: &'a str, subject: &str) -> Option<Hit<'a>> {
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

    fn best_excuse<'e, P: Pattern>(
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

impl Table<'_> {
    pub fn matchers(self) -> impl Iterator<Item = Key> {
        MATCHERS.iter().copied().filter(move |&key| self.has(key))
    }
}

/// An `except` entry must suit one of its rule's matchers.
pub(super) fn check_except(rule: Table, entry: Entry) -> Result<(), Fault> {
    let keys = rule.matchers().filter(|_| entry.text() != SCRATCH);
    let checks = keys.map(|key| check(key, entry));
    checks
        .reduce(|first, next| next.or(first))
        .unwrap_or(Ok(()))
}
