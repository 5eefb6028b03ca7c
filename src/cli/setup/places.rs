//! Where each host keeps its settings on this machine.

use std::collections::BTreeSet;
use std::path::Path;

use clap::builder::{StringValueParser, TypedValueParser};

use crate::agents::Agent;
use crate::agents::settings::Scope;
use crate::cli::{PolicyOption, own_directory};
use crate::judge::Guard;
use crate::machine::System;
use crate::model::path::{self, absolute};
use crate::policy::SYSTEM_POLICY;

/// The folders that the three scopes start from.
#[derive(clap::Args)]
pub(super) struct Places {
    /// The folder to take for /, the home folder and the project folder
    #[arg(long, value_name = "DIR", value_parser = StringValueParser::new().map(full_path))]
    pub root: Option<String>,
    /// The system whose paths to use; by default this one's, and Linux under --root
    #[arg(long, value_enum)]
    os: Option<Os>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Os {
    Linux,
    Macos,
}

fn full_path(named: String) -> String {
    absolute(&own_directory(), &named)
}

impl Places {
    /// A variable of this process. Under `--root` they describe another machine, and are ignored.
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let value = std::env::var(name).ok();
        value.filter(|value| self.root.is_none() && !value.is_empty())
    }

    pub(super) fn project(&self) -> String {
        self.root.clone().unwrap_or_else(own_directory)
    }

    /// Whether guard knows where the hosts keep their system settings here.
    pub(super) fn knows_system(&self) -> bool {
        let is_named = self.root.is_some() || self.os.is_some();
        is_named || cfg!(any(target_os = "linux", target_os = "macos"))
    }

    fn is_macos(&self) -> bool {
        let is_own = cfg!(target_os = "macos") && self.root.is_none();
        self.os.map_or(is_own, |os| os == Os::Macos)
    }

    /// The folder of an agent's settings, if it has that scope. The user's needs `HOME`.
    pub(super) fn folder(&self, agent: Agent, scope: Scope) -> Option<String> {
        let host = Some(agent.host()).filter(|host| host.has_scope(scope))?;
        let (name, moved_by) = (host.folders[scope as usize], host.moved_by);
        let moved = |(variable, below)| Some(format!("{}/{below}", self.variable(variable)?));
        Some(match (scope, moved_by.and_then(moved)) {
            (Scope::System, _) => absolute(self.root.as_deref().unwrap_or("/"), name),
            (Scope::User, Some(folder)) => full_path(folder),
            (Scope::User, None) => absolute(&self.root.clone().or(self.variable("HOME"))?, name),
            (Scope::Project, _) => absolute(&self.project(), name),
        })
    }

    pub(super) fn file(&self, agent: Agent, scope: Scope, name: &str) -> Option<String> {
        let folder = match agent.host().on_macos {
            Some((start, folder))
                if scope == Scope::System && self.is_macos() && name.starts_with(start) =>
            {
                absolute(self.root.as_deref().unwrap_or("/"), folder)
            }
            _ => self.folder(agent, scope)?,
        };
        Some(format!("{}/{name}", folder.trim_end_matches('/')))
    }

    /// The settings file that install edits. OpenCode's own folders need none.
    pub(super) fn settings(&self, agent: Agent, scope: Scope) -> Option<String> {
        let mut names = agent.host().files[scope as usize].split_whitespace();
        let first = self.file(agent, scope, names.next()?)?;
        let in_folder = first.ends_with('/').then(|| format!("{first}guard.json"));
        in_folder.or(Some(first))
    }

    /// The file in which the host obeys its locks.
    pub(super) fn lock_file(&self, agent: Agent) -> Option<String> {
        match agent.host().lock_file {
            Some(name) => self.file(agent, Scope::System, name),
            None => self.settings(agent, Scope::System),
        }
    }

    /// Every settings file that the host takes hooks or locks from.
    pub(super) fn all_settings(&self, agent: Agent, scope: Scope) -> Vec<String> {
        let mut files = Vec::new();
        for name in agent.host().files[scope as usize].split_whitespace() {
            match self.file(agent, scope, name) {
                Some(folder) if folder.ends_with('/') => files.extend(json_files(&folder)),
                file => files.extend(file),
            }
        }
        files
    }

    /// The file of guard's plugin, if the host needs one.
    pub(super) fn plugin(&self, agent: Agent, scope: Scope) -> Option<String> {
        self.file(agent, scope, agent.host().plugin?[scope as usize])
    }

    /// Where to find a path that settings name: below the root, if it is there.
    pub(super) fn locate(&self, named: &str) -> String {
        let below_root = self.root.as_ref().map(|root| format!("{root}{named}"));
        match below_root.filter(|at| named.starts_with('/') && Path::new(at).exists()) {
            Some(at) => path::normalise(&at),
            None => absolute(&self.project(), named),
        }
    }

    /// Where to find a log, which need not exist yet.
    pub(super) fn locate_log(&self, named: &str) -> String {
        let folder = self.locate(path::parent(named).unwrap_or("/"));
        absolute(&folder, path::base_name(named))
    }

    /// The policy file that the search order finds, as a hook of this scope would name it.
    pub(super) fn default_policy(&self, scope: Scope) -> Option<String> {
        if Path::new(&self.locate(SYSTEM_POLICY)).exists() {
            return Some(SYSTEM_POLICY.to_owned());
        }
        // The installing user's own policy is not for everyone.
        let guard = (scope != Scope::System).then(|| Guard::load(None, &System))?;
        guard.policy_path().map(str::to_owned)
    }

    /// The policy that a hook gets with these options.
    pub(super) fn load_policy(&self, named: Option<&str>, digests: &[String]) -> Guard {
        let found = (named.map(str::to_owned)).or_else(|| self.default_policy(Scope::System));
        let policy = found.map(|file| self.locate(&file));
        PolicyOption { policy }.load_pinned(digests)
    }
}

fn json_files(folder: &str) -> BTreeSet<String> {
    (std::fs::read_dir(folder).into_iter().flatten().flatten())
        .map(|entry| entry.path().to_string_lossy().into_owned())
        .filter(|file| file.ends_with(".json"))
        .collect()
}
