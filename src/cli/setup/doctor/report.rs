//! What doctor found, for people and as JSON.
//!
//! A project's settings may come from anyone, so what is quoted from them is escaped.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::agents::Agent;
use crate::cli::terminal::escape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    /// guard is not in force, fails open, denies everything or loses its log.
    Error,
    /// guard is in force, but the agent could undo that.
    Warning,
    /// A limit that no setting removes, or a newer revision of a pack.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(super) struct Finding {
    pub level: Level,
    pub id: &'static str,
    pub agent: Option<&'static str>,
    pub message: String,
    pub fix: String,
}

impl Level {
    pub(super) fn finding(
        self,
        id: &'static str,
        message: impl Display,
        fix: impl Display,
    ) -> Finding {
        Finding {
            level: self,
            id,
            agent: None,
            message: message.to_string(),
            fix: fix.to_string(),
        }
    }
}

impl Finding {
    pub(super) fn about(self, agent: Agent) -> Self {
        let agent = Some(agent.name());
        Self { agent, ..self }
    }
}

/// A file that makes an agent call guard.
#[derive(Debug, Serialize)]
pub(super) struct HookSummary {
    pub agent: &'static str,
    pub scope: &'static str,
    pub file: String,
    pub binary: String,
    pub policy: Option<String>,
    pub enabled: bool,
    pub fails_closed: bool,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(super) struct PolicySummary {
    /// `None` for the built-in policy.
    pub path: Option<String>,
    pub valid: bool,
    pub digest: Option<String>,
    pub locked: bool,
    /// Whether the hook's command line holds a digest.
    pub pinned: bool,
    pub log: Option<String>,
    pub log_writable: Option<bool>,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Report {
    pub hooks: Vec<HookSummary>,
    pub policies: Vec<PolicySummary>,
    pub findings: Vec<Finding>,
}

impl Report {
    /// Adds a finding once, and keeps the gravest first.
    pub(super) fn add(&mut self, finding: Finding) {
        if !self.findings.contains(&finding) {
            let at = (self.findings).partition_point(|other| other.level <= finding.level);
            self.findings.insert(at, finding);
        }
    }

    pub(super) fn add_all(&mut self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }

    pub(super) fn count(&self, level: Level) -> usize {
        (self.findings.iter().filter(|found| found.level == level)).count()
    }
}

impl Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", format!("{:?}", self.level).to_lowercase())?;
        if let Some(agent) = self.agent {
            write!(f, "{agent}: ")?;
        }
        write!(f, "{}\n  fix: {}", escape(&self.message), escape(&self.fix))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.hooks.iter().map(|hook| hook.agent.len());
        let width = names.fold("opencode".len(), usize::max);
        for hook in &self.hooks {
            let state = match (hook.enabled, hook.fails_closed) {
                (false, _) => "does not run",
                (true, false) => "fails open",
                (true, true) => "fails closed",
            };
            let (agent, scope, file) = (hook.agent, hook.scope, escape(&hook.file));
            writeln!(f, "{agent:<width$} {scope:<8}{state:<13} {file}")?;
        }
        for policy in &self.policies {
            let name = escape(policy.path.as_deref().unwrap_or("the built-in default"));
            let state = match (policy.valid, policy.locked) {
                (false, _) => "broken",
                (true, false) => "not locked",
                (true, true) => "locked",
            };
            let pin = if policy.pinned { ", pinned" } else { "" };
            writeln!(f, "policy   {name} ({state}{pin})")?;
            if let Some(digest) = &policy.digest {
                writeln!(f, "digest   {digest}")?;
            }
            match (policy.log.as_deref().map(escape), policy.log_writable) {
                (Some(log), Some(true)) => writeln!(f, "log      {log} (writable)")?,
                (Some(log), _) => writeln!(f, "log      {log} (not writable)")?,
                (None, _) => writeln!(f, "log      none")?,
            }
        }
        for finding in &self.findings {
            writeln!(f, "\n{finding}")?;
        }
        let (errors, warnings) = (self.count(Level::Error), self.count(Level::Warning));
        write!(f, "\nerrors: {errors}, warnings: {warnings}")
    }
}
