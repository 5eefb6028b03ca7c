//! Finding the policy, and reading it with all that it is made of.

mod includes;
mod lock;
mod packs;
mod programs;
mod project;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;
use std::{io, iter};

pub(super) use self::includes::files_matching;
pub(crate) use self::lock::Manifest;
#[cfg(test)]
pub(super) use self::packs::every_pack;
pub(crate) use self::project::{Project, Projects};
use super::format::{reader, structure, tables};
use super::source::HostList;
use super::{Fault, Key, Policy, Problem, Role, SYSTEM_POLICY, Source, files};
use crate::limits::Limit;
use crate::machine::{self, MOST_LINKS, Machine};
use crate::model::path;

/// The first policy file in the search order, and its content.
fn search(named: Option<&str>, machine: &dyn Machine) -> Option<(String, io::Result<Vec<u8>>)> {
    let present = |file: String| files::read_if_present(machine, &file).map(|read| (file, read));
    match named {
        Some(file) => Some((
            tidy(file, machine),
            files::read(machine, file, Limit::PolicySize),
        )),
        None => present(SYSTEM_POLICY.to_owned()).or_else(|| present(files::user_policy(machine)?)),
    }
}

/// `file` without `.` and `..`, which after a link only the file system can take out.
fn tidy(file: &str, machine: &dyn Machine) -> String {
    match file.rsplit_once("/../") {
        Some((up, rest)) => path::absolute(&machine::resolve(machine, &format!("{up}/..")), rest),
        None => path::absolute("/", file),
    }
}

/// Where `file` points if it is a link, where that points, and so on.
fn link_targets(file: &str, machine: &dyn Machine) -> Vec<String> {
    let follow = |link: &str| {
        let target = path::join(path::parent(link)?, &machine.link_target(link)?);
        Some(tidy(&target, machine))
    };
    let targets = iter::successors(follow(file), |link| follow(link));
    targets.take(MOST_LINKS).collect()
}

/// A part of a policy, and what is wrong with its structure.
type Parsed = (Source, Vec<Problem>);

fn parse_source(file: &str, bytes: Vec<u8>, role: Role, machine: &dyn Machine) -> Parsed {
    let mut source = Source::new(file.to_owned(), role, Default::default());
    let flaws;
    (source.document, flaws) = match files::decode(file, bytes) {
        Ok(text) => reader::read(text),
        Err(problem) => return (source, vec![problem]),
    };
    let lists = source.setting(Key::HostsFile).map(|entry| HostList {
        path: entry.path(machine),
        named_at: entry.written(),
        bytes: OnceLock::new(),
    });
    source.host_lists = lists.collect();
    let problems = structure::check(&source, &flaws);
    (source, problems)
}

impl Policy {
    /// The policy at `named`, or else the first in the search order, checked against its lock.
    pub fn load(named: Option<&str>, machine: &dyn Machine) -> Self {
        let mut policy = Self::load_ignoring_lock(named, machine);
        lock::verify(&mut policy, machine);
        policy
    }

    pub fn load_ignoring_lock(named: Option<&str>, machine: &dyn Machine) -> Self {
        let mut policy = Self::default();
        match search(named, machine) {
            Some((file, Ok(bytes))) => return Self::parse(file, bytes, machine),
            Some((file, Err(error))) => {
                policy.problems = vec![files::unreadable("the policy", &error).in_file(&file)];
                policy.path = Some(file);
            }
            None => policy.packs.push((0, "default".to_owned())),
        }
        policy.choose_packs(packs::REVISIONS);
        policy
    }

    /// The policy that a file at the absolute path `file` would be if it held `bytes`.
    pub fn parse(file: String, bytes: Vec<u8>, machine: &dyn Machine) -> Self {
        let root = parse_source(&file, bytes, Role::Root, machine);
        let mut policy = Self {
            link_targets: link_targets(&file, machine),
            path: Some(file),
            ..Self::default()
        };
        includes::Loader::new(&mut policy, machine).add(root);
        (policy.problems).extend(structure::check_ids(&policy.sources));
        (policy.problems).extend(programs::describe(&policy.sources, &mut policy.catalog));
        policy.choose_packs(packs::REVISIONS);
        policy.problems.extend(tables::check_excused_ids(&policy));
        policy.find_log(machine);
        policy.name_secret_variables();
        policy
    }

    /// Tells the catalog which variables the log must not show.
    fn name_secret_variables(&mut self) {
        let rules = self
            .sources
            .iter()
            .flat_map(|source| source.tables(Key::Rule));
        let entries = rules.flat_map(|rule| rule.values(Key::Secrets));
        let names = entries.filter_map(|entry| entry.strip_prefix('$'));
        for name in names.filter(|name| !name.starts_with('(')) {
            self.catalog
                .add_secret_variable(name.trim_matches(['{', '}']));
        }
    }

    fn find_log(&mut self, machine: &dyn Machine) {
        let Some(entry) = self.setting(Key::Log).next() else {
            return;
        };
        let log = entry.path(machine);
        let parts = self.files().chain(&self.link_targets).cloned();
        if parts.chain(self.lock_paths()).any(|file| file == log) {
            let message = "the log would be written into a part of the policy";
            let problem = entry.problem(Fault::new(message, "name another file"));
            return self.problems.push(problem);
        }
        self.log = Some(log);
    }
}
