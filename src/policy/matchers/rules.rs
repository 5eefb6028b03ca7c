//! The rules in force for one request, and what is worked out once for all its effects.

use std::cell::{Cell, OnceCell};
use std::sync::Arc;

use super::sieve::Sieve;
use super::{Compiled, Hit, Hits, List, Met, Pattern, SCRATCH, hits_of_all};
use crate::glob::path_glob::Glob;
use crate::limits::Limit;
use crate::machine::Machine;
use crate::model::effect::Effect;
use crate::model::request::Request;
use crate::model::truth::Truth;
use crate::policy::cache::Cache;
use crate::policy::format::document::KeySet;
use crate::policy::{Entry, Fault, Key, Policy, Rule, Source, Table};

pub(crate) struct Rules<'a> {
    pub policy: &'a Policy,
    pub(super) project: &'a [Arc<Source>],
    pub all: Vec<Rule<'a>>,
    /// Every key that a rule or an exception has.
    pub(super) keys: KeySet,
    pub(in crate::policy) machine: &'a dyn Machine,
    /// The request's directory and agent host.
    pub(super) directory: &'a str,
    pub(super) agent: Option<&'a str>,
    pub(super) user: OnceCell<Option<String>>,
    /// The names of `guard:project`.
    pub(super) work_tree: OnceCell<Vec<String>>,
    /// Whether an entry has the form `NAME=pattern`.
    pub(super) names_values: OnceCell<bool>,
    /// The globs of the entries that depend on the request's machine and project.
    pub(super) globs: Cache<Result<Arc<[Glob]>, Fault>>,
    /// What a search has found of the files that reads and secrets are about, by its folder.
    pub(super) guarded: Cache<(Vec<String>, bool)>,
    /// How many more names may be looked at under folders.
    pub(super) names_left: Cell<usize>,
    pub(super) sieve: OnceCell<Sieve>,
    /// How many written files have been matched.
    pub(super) files_matched: Cell<usize>,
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
            guarded: Cache::default(),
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

    pub(in crate::policy) fn list(&'a self, table: Table<'a>, key: Key) -> List<'a> {
        let (rules, effect) = (self, None);
        List {
            rules,
            table,
            key,
            effect,
        }
    }

    /// What `meet` makes of each rule that has the matcher `key`.
    pub(in crate::policy) fn each(
        &'a self,
        key: Key,
        effect: &'a Effect,
        meet: impl Fn(List<'a>) -> Met<'a>,
    ) -> Hits<'a> {
        self.each_at(0..self.all.len(), key, effect, |_, list| meet(list))
    }

    /// The same for the rules at these `places` in [`Self::all`].
    pub(super) fn each_at(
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

    pub(super) fn sieve(&self) -> &Sieve {
        self.sieve.get_or_init(|| Sieve::new(self))
    }

    pub(super) fn compare<P: Pattern>(
        &self,
        entry: Entry,
        value: &P::Value<'_>,
    ) -> Result<Truth, Fault> {
        let text = entry.text();
        if entry.source.is_built_in() && P::rules_out_usual(text, value)
            || P::rules_out(text, value)
        {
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
