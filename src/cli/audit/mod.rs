//! The audit log: one JSON line for each decision of the hook.

mod arguments;
mod contacts;
mod file;
mod line;
mod recorded;
mod redact;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::{logged_rules, verdict_name};
use crate::agents::Agent;
use crate::limits::Limit;
use crate::machine::{Machine, System};
use crate::model::effect::{Effect, EffectKind, Unknown, UnknownSource};
use crate::model::request::{Call, Request};
use crate::programs::Catalog;
use crate::verdict::{ERROR, Judgement};
use contacts::{Spelling, contacts};
pub(super) use file::Log;
pub(super) use line::of_json as json_line;
pub(super) use recorded::{Recorded, Stop, host_in_cause};
use redact::Traced;
pub(super) use redact::redact;

/// Raised only when a field changes its meaning or goes. Readers ignore fields that they do not know.
pub(super) const VERSION: u32 = 1;
const REQUEST_FIELDS: [&str; 7] = [
    "command",
    "directory",
    "targets",
    "removed",
    "shown",
    "tool",
    "arguments",
];

/// One line of the log.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Record {
    version: u32,
    time: String,
    agent: Option<String>,
    directory: Option<String>,
    call: Option<CallKind>,
    command: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    targets: Vec<String>,
    /// The targets that a write removes, and those of which it shows lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arguments: Vec<String>,
    #[serde(skip_serializing_if = "is_false")]
    input: bool,
    verdict: String,
    rule: Option<String>,
    cause: Option<String>,
    logged: Vec<String>,
    /// The limits that the judgement went past.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    gave_up: BTreeSet<String>,
    digest: Option<String>,
    user: Option<String>,
    machine: Option<String>,
    session: Option<String>,
    /// `None` in the records of a release that did not list them.
    hosts: Option<Vec<String>>,
    source: Option<String>,
    #[serde(skip_serializing_if = "is_false")]
    ask: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    excused: Vec<String>,
    #[serde(skip_serializing_if = "is_false")]
    observed: bool,
    /// The fields that were too long to be kept whole.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    cut: BTreeSet<String>,
    #[serde(skip)]
    is_observing: bool,
    #[serde(skip)]
    unredacted: String,
}

fn is_false(flag: &bool) -> bool {
    !flag
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
enum CallKind {
    Shell,
    Argv,
    Fetch,
    Write,
    Read,
    Search,
    Tool,
    ForeignShell,
}

impl Record {
    /// A record that has no request and no verdict yet.
    pub(super) fn new(agent: Option<Agent>, session: Option<&str>, digest: Option<&str>) -> Self {
        let now = SystemTime::now().max(UNIX_EPOCH);
        Self {
            version: VERSION,
            time: humantime::format_rfc3339_millis(now).to_string(),
            agent: agent.map(|agent| agent.name().to_owned()),
            session: session.map(str::to_owned),
            digest: digest.map(str::to_owned),
            user: System.user(),
            machine: Some(rustix::system::uname().nodename().to_string_lossy().into()),
            ..Self::default()
        }
    }

    /// Adds the request, redacted.
    pub(super) fn set_request(&mut self, request: &Request, catalog: &Catalog) {
        self.directory = Some(request.directory.clone());
        self.input = request.has_input;
        self.call = Some(match &request.call {
            Call::Shell(_) => CallKind::Shell,
            Call::Argv(_) => CallKind::Argv,
            Call::Fetch(_) => CallKind::Fetch,
            Call::Write(_) | Call::Edit { .. } => CallKind::Write,
            Call::Read(_) => CallKind::Read,
            Call::Search { .. } => CallKind::Search,
            Call::Tool { .. } => CallKind::Tool,
            Call::ForeignShell { language, .. } => {
                self.language = Some(language.clone());
                CallKind::ForeignShell
            }
        });
        match &request.call {
            Call::Fetch(targets) | Call::Write(targets) | Call::Read(targets) => {
                self.targets.clone_from(targets);
            }
            Call::Edit {
                files,
                removed,
                shown,
            } => {
                self.targets.clone_from(files);
                self.removed.clone_from(removed);
                self.shown.clone_from(shown);
            }
            Call::Search { options, paths } => {
                self.command = Some(shell_words::join(options));
                self.targets.clone_from(paths);
            }
            Call::Tool { name, arguments } => {
                self.tool = Some(name.clone());
                self.arguments = arguments::written(arguments);
            }
            call => self.command = Some(call_text(call).into_owned()),
        }
        // Redacting megabytes would use up the hook's time, and so leave no record. The margin
        // goes later, with any secret that this cuts in two.
        self.cut_to_size(2);
        self.unredacted = self.text();
        let is_fetch = matches!(request.call, Call::Fetch(_));
        // Some read tools take a URL too.
        let urls = (self.targets.iter_mut()).filter(|it| is_fetch || it.contains("://"));
        for text in self.command.iter_mut().chain(urls) {
            *text = redact(text, catalog);
        }
        self.arguments = arguments::redacted(&self.arguments, catalog);
    }

    fn text(&self) -> String {
        let parts = (self.command.iter().chain(&self.targets)).chain(&self.arguments);
        Vec::from_iter(parts.map(String::as_str)).join(" ")
    }

    /// Says whether the hook lets everything through but an `error`.
    pub(super) fn set_observing(&mut self, is_observing: bool) {
        self.is_observing = is_observing;
    }

    /// The log's line for this request with that outcome.
    pub(super) fn line(&self, judgement: &Judgement, catalog: &Catalog) -> Vec<u8> {
        // A secret that is traced only by the judgement must not be cut in two before that.
        let mut record = self.clone();
        record.decide(judgement, catalog);
        record.cut_to_size(1);
        // Strings and numbers always serialise.
        line::of_json(&serde_json::to_string(&record).unwrap_or_default())
    }

    fn decide(&mut self, judgement: &Judgement, catalog: &Catalog) {
        let denial = judgement.denial.as_ref();
        self.verdict = verdict_name(denial).to_owned();
        self.rule = denial.map(|denial| denial.rule.clone());
        self.cause = denial
            .and_then(|denial| denial.cause())
            .map(|cause| redact(cause, catalog));
        let traced = Traced::of(&judgement.effects, catalog);
        let lists = [
            &mut self.targets,
            &mut self.removed,
            &mut self.shown,
            &mut self.arguments,
        ];
        let texts = self.command.iter_mut().chain(&mut self.cause);
        for text in texts.chain(lists.into_iter().flatten()) {
            *text = traced.hide(text);
        }
        let spelling = Spelling::new(&self.unredacted, &self.text());
        // Arguments that do nothing are the user's data, such as a message or a document.
        let is_only_call = |effect: &Effect| matches!(effect.kind, EffectKind::Tool { .. });
        if judgement.effects.iter().all(is_only_call) {
            self.arguments.clear();
            self.cut.remove("arguments");
        }
        self.logged = Vec::from_iter(logged_rules(judgement).into_iter().map(String::from));
        let limits = judgement.effects.iter().filter_map(limit_passed);
        self.gave_up = limits.map(|limit| limit.to_string()).collect();
        let hosts = self.hosts.insert(contacts(&judgement.effects));
        // Each host is looked for in the command, so there must not be too many.
        if line::cut_list(hosts, 1) {
            self.cut.insert("hosts".to_owned());
        }
        for secret in spelling.hide(hosts) {
            let hidden =
                |it: &str| it.replace(&format!(" {secret} "), &format!(" {} ", redact::MASK));
            self.cause = self.cause.as_deref().map(hidden);
        }
        self.source = denial.and_then(|denial| denial.source.clone());
        self.ask = denial.is_some_and(|denial| denial.ask);
        self.excused.clone_from(&judgement.excused);
        self.observed = self.is_observing && self.rule.as_deref() != Some(ERROR);
    }

    /// Cuts each field to so many times its room.
    fn cut_to_size(&mut self, times: usize) {
        for (field, text, room) in [
            ("command", &mut self.command, line::COMMAND_BYTES),
            ("directory", &mut self.directory, line::PATH_BYTES),
            ("source", &mut self.source, line::PATH_BYTES),
            ("cause", &mut self.cause, line::PATH_BYTES),
            ("rule", &mut self.rule, line::NAME_BYTES),
            ("tool", &mut self.tool, line::NAME_BYTES),
            ("user", &mut self.user, line::NAME_BYTES),
            ("session", &mut self.session, line::NAME_BYTES),
        ] {
            if text
                .as_mut()
                .is_some_and(|text| line::cut_text(text, times * room))
            {
                self.cut.insert(field.to_owned());
            }
        }
        for (field, list) in [
            ("targets", &mut self.targets),
            ("removed", &mut self.removed),
            ("shown", &mut self.shown),
            ("arguments", &mut self.arguments),
            ("logged", &mut self.logged),
            ("excused", &mut self.excused),
        ] {
            if line::cut_list(list, times) {
                self.cut.insert(field.to_owned());
            }
        }
    }

    /// The recorded request and what became of it, if the record holds the whole request.
    pub(super) fn into_request(self) -> Option<(Request, Recorded)> {
        let is_whole = (self.cut).is_disjoint(&REQUEST_FIELDS.map(String::from).into());
        let call = match self.call.filter(|_| self.version == VERSION && is_whole)? {
            CallKind::Shell => Call::Shell(self.command?),
            CallKind::Argv => Call::Argv(shell_words::split(&self.command?).ok()?),
            CallKind::Fetch => Call::Fetch(self.targets),
            CallKind::Write => Call::editing(self.targets, self.removed, self.shown),
            CallKind::Read => Call::Read(self.targets),
            CallKind::Search => Call::Search {
                options: shell_words::split(&self.command?).ok()?,
                paths: self.targets,
            },
            CallKind::Tool => Call::Tool {
                name: self.tool?,
                arguments: arguments::read(&self.arguments),
            },
            CallKind::ForeignShell => Call::ForeignShell {
                language: self.language?,
                code: self.command?,
            },
        };
        let mut request = Request::new(call, self.directory?);
        request.agent = self.agent;
        request.has_input = self.input;
        let recorded = Recorded {
            stop: (self.rule).map(|rule| Stop::new(rule, self.ask, self.cause.as_deref())),
            observed: self.observed,
            hosts: self.hosts,
            user: self.user,
        };
        Some((request, recorded))
    }
}

fn limit_passed(effect: &Effect) -> Option<Limit> {
    match (&effect.kind, &effect.source) {
        (EffectKind::Unknown(Unknown::Limit(limit)), _) => Some(*limit),
        (_, Some(UnknownSource::Search)) => Some(Limit::Search),
        (_, Some(UnknownSource::TooManyValues)) => Some(Limit::Values),
        _ => None,
    }
}

/// A call as one piece of text, redacted as its record would be.
pub(super) fn redacted_call(call: &Call, effects: &[Effect], catalog: &Catalog) -> String {
    Traced::of(effects, catalog).hide(&redact(&call_text(call), catalog))
}

/// A call as one piece of text.
fn call_text(call: &Call) -> Cow<'_, str> {
    match call {
        Call::Shell(code) | Call::ForeignShell { code, .. } => Cow::Borrowed(code),
        Call::Argv(argv) => Cow::Owned(shell_words::join(argv)),
        Call::Fetch(urls) => Cow::Owned(format!("(fetch) {}", urls.join(" "))),
        Call::Write(paths) | Call::Edit { files: paths, .. } => {
            Cow::Owned(format!("(write) {}", paths.join(" ")))
        }
        Call::Read(paths) => Cow::Owned(format!("(read) {}", paths.join(" "))),
        Call::Search { paths, .. } => Cow::Owned(format!("(search) {}", paths.join(" "))),
        Call::Tool { name, .. } => Cow::Owned(format!("(tool) {name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_call_can_be_read_back() {
        let words = || vec!["a b".to_owned(), "it's".to_owned()];
        let foreign = Call::ForeignShell {
            language: "PowerShell".to_owned(),
            code: "dir".to_owned(),
        };
        for call in [
            Call::Shell("ls\n\0".to_owned()),
            Call::Argv(words()),
            Call::Fetch(words()),
            Call::Write(words()),
            Call::editing(words(), words(), Vec::new()),
            Call::editing(words(), Vec::new(), words()),
            Call::Read(words()),
            Call::Search {
                options: words(),
                paths: words(),
            },
            foreign,
        ] {
            let request = Request::new(call, "/app");
            let catalog = &Catalog::default();
            let mut record = Record::new(None, None, None);
            record.set_request(&request, catalog);
            let line = record.line(&Judgement::default(), catalog);
            let record: Record = serde_json::from_slice(&line).unwrap();
            assert_eq!(record.into_request().unwrap().0, request);
        }
    }
}
