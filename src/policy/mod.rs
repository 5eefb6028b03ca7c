//! Policies: reading them, and matching effects against their rules.
//!
//! A policy is loaded at every start of the hook, so loading checks only its structure. A pattern
//! is compiled, and a host list read, when an effect first needs it.

mod cache;
mod files;
mod format;
mod lint;
mod load;
mod matchers;
mod problem;
mod rule;
mod source;

use std::sync::OnceLock;

pub(crate) use self::files::SYSTEM_POLICY;
pub(crate) use self::format::document::{Key, Shape};
#[cfg(test)]
pub(crate) use self::format::tables::roles as argument_roles;
pub(crate) use self::load::{Manifest, Project, Projects};
pub(crate) use self::matchers::conditions::Condition;
pub(crate) use self::matchers::{Hit, Hits, Rules, is_catch_all};
pub(crate) use self::problem::{Fault, Problem};
pub(crate) use self::rule::{ERROR, Response, Rule, UNPARSED, UNRESOLVED};
pub(crate) use self::source::{Entry, Role, Source, Table};
use crate::machine::{self, Machine};
use crate::model::path;
use crate::programs::Catalog;

/// The values of `mode`.
const ENFORCE: &str = "enforce";
const OBSERVE: &str = "observe";

/// The root policy and all that it includes.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    /// The root file, unless the policy is the built-in one.
    pub path: Option<String>,
    /// If the root file is a link, each name on the way to the real file.
    link_targets: Vec<String>,
    /// The root first.
    pub sources: Vec<Source>,
    /// The errors met in loading. While there is one, every request is denied.
    pub problems: Vec<Problem>,
    /// The audit log's absolute path.
    pub log: Option<String>,
    /// Whether a lock pins every part.
    pub is_locked: bool,
    pub catalog: Catalog,
    /// The includes with `*`, under which a new file would join the policy.
    include_patterns: Vec<String>,
    /// Each pack that the files include, after how many of them. A digest depends on the order.
    packs: Vec<(usize, String)>,
    manifest: OnceLock<Result<Manifest, Problem>>,
    own_files: OnceLock<Vec<String>>,
}

impl Policy {
    /// The root file, or the built-in pack that stands in for one.
    pub fn name(&self) -> &str {
        self.path.as_deref().unwrap_or("builtin:default")
    }

    fn folder(&self) -> &str {
        self.path.as_deref().and_then(path::parent).unwrap_or("/")
    }

    /// Where a lock counts: beside the root file, under each of its names.
    fn lock_paths(&self) -> impl Iterator<Item = String> {
        (self.path.iter().chain(&self.link_targets)).map(|name| files::lock_beside(name))
    }

    /// Every value that the files give a list outside rules.
    pub fn setting(&self, key: Key) -> impl Iterator<Item = Entry<'_>> {
        (self.sources.iter()).flat_map(move |source| source.setting(key))
    }

    /// Every table of one kind, such as `[[exception]]`.
    pub fn tables(&self, key: Key) -> impl Iterator<Item = Table<'_>> {
        (self.sources.iter()).flat_map(move |source| source.tables(key))
    }

    /// Whether the root file has `mode = "observe"`.
    pub fn is_observing(&self) -> bool {
        let mut modes = self
            .sources
            .iter()
            .take(1)
            .flat_map(|it| it.setting(Key::Mode));
        modes.any(|mode| mode.text() == OBSERVE)
    }

    /// An `[unresolved]` setting: the root file's, or the strictest included one, or the default.
    pub fn unresolved(&self, key: Key) -> Response {
        let of = |source: &Source| Response::named(source.setting(key).next()?.text());
        let default = match key {
            Key::UnresolvedCommand | Key::UnresolvedPossible => Response::Deny,
            _ => Response::Allow,
        };
        (self.sources.first().and_then(of))
            .or_else(|| self.sources.iter().filter_map(of).max())
            .unwrap_or(default)
    }

    /// The root file, its includes and its host lists.
    pub fn files(&self) -> impl Iterator<Item = &String> {
        let files = self.sources.iter().filter(|source| !source.is_built_in());
        files.flat_map(Source::paths)
    }

    /// The files whose change would change the policy or its record, named and with links resolved.
    fn own_files(&self, machine: &dyn Machine) -> &[String] {
        self.own_files.get_or_init(|| {
            let mut own: Vec<String> = (self.files().cloned())
                .chain(self.include_patterns.iter().cloned())
                .chain(self.link_targets.iter().cloned())
                .chain(self.lock_paths())
                .chain(self.log.clone())
                .collect();
            let real = own.iter().map(|file| machine::resolve(machine, file));
            own.extend(real.collect::<Vec<_>>());
            own.sort();
            own.dedup();
            own
        })
    }
}
