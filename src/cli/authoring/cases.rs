//! Case files, and the made-up machine that tests are judged on.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents;
use crate::cli::refusal;
use crate::cli::terminal::escape;
use crate::judge::Guard;
use crate::machine::Memory;
use crate::model::path;
use crate::model::request::Request;
use crate::policy::{Entry, Key, Table};
use crate::verdict::{Denial, Judgement};

const HOME: &str = "/home/agent";
/// A clone's settings. Its remote is a folder, so that a push meets no rule for hosts.
const GIT_CONFIG: &str = "[remote \"origin\"]\nurl = /srv/origin.git\n\
    [branch \"BRANCH\"]\nremote = origin\nmerge = refs/heads/BRANCH\n";

/// One line of a case file. Other fields are the author's notes.
#[derive(Deserialize)]
pub(super) struct Case {
    #[serde(skip)]
    pub line: usize,
    pub id: Option<String>,
    pub command: String,
    pub expect: Verdict,
    pub rule: Option<String>,
    #[serde(flatten)]
    pub stage: Stage,
}

/// What a case, or a rule's tests, add to the bare machine.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Stage {
    directory: Option<String>,
    branch: Option<String>,
    agent: Option<String>,
    user: Option<String>,
    files: BTreeMap<String, String>,
    links: BTreeMap<String, String>,
    env: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Allow,
    Deny,
    Ask,
    /// Either of those two.
    Stop,
}

/// A machine without files, so that a test has one outcome wherever it is run.
pub(super) fn bare_machine() -> Memory {
    Memory::new()
        .with_variable("PATH", "/usr/local/bin:/usr/bin:/bin")
        .with_variable("HOME", HOME)
        .with_variable("AGENT_ID", "agent-7")
        .with_user("agent")
        .with_link("/proc/self/exe", "/usr/local/bin/guard")
}

impl Stage {
    pub(super) fn of_rule(rule: Table) -> Self {
        let value = |key| rule.value(key).map(str::to_owned);
        let owned = |(name, value): (Entry, Entry)| (name.text().into(), value.text().into());
        Self {
            directory: value(Key::TestsDirectory),
            branch: value(Key::TestsBranch),
            agent: value(Key::TestsAgent),
            user: value(Key::TestsUser),
            files: rule.pairs(Key::TestsFiles).map(owned).collect(),
            links: BTreeMap::new(),
            env: rule.pairs(Key::TestsEnv).map(owned).collect(),
        }
    }

    fn directory(&self, default: &str) -> String {
        locate(default, self.directory.as_deref().unwrap_or("."))
    }

    /// `machine` with all this on it. `default` is the directory, unless another is named.
    pub(super) fn set(&self, mut machine: Memory, default: &str) -> Memory {
        let directory = self.directory(default);
        let place = |file: &str| locate(&directory, file);
        if let Some(branch) = &self.branch {
            let name = format!("refs/heads/{branch}");
            machine = machine
                .with_file(&place(".git/HEAD"), format!("ref: {name}\n"))
                .with_file(&place(&format!(".git/{name}")), "1".repeat(40))
                .with_file(&place(".git/config"), GIT_CONFIG.replace("BRANCH", branch));
        }
        if let Some(user) = &self.user {
            machine = machine.with_user(user);
        }
        for (name, value) in &self.env {
            machine = machine.with_variable(name, value);
        }
        for (file, content) in &self.files {
            machine = machine.with_file(&place(file), content.as_str());
        }
        for (link, target) in &self.links {
            machine = machine.with_link(&place(link), target);
        }
        machine
    }

    /// Judges a command, or a call in the form `tool:NAME {"argument": …}`, on the machine that was set.
    pub(super) fn judge(
        &self,
        test: &str,
        default: &str,
        guard: &Guard,
        machine: &Memory,
    ) -> Judgement {
        let directory = self.directory(default);
        let request = match test.strip_prefix("tool:") {
            Some(call) => tool_request(call, &directory),
            None => Ok(Some(Request::shell(test, directory))),
        };
        match request {
            Ok(Some(mut request)) => {
                request.agent.clone_from(&self.agent);
                guard.forget_projects();
                guard.judge(&request, machine)
            }
            Ok(None) => Judgement::default(),
            Err(denial) => refusal(denial),
        }
    }
}

/// What the hook would make of the call.
fn tool_request(call: &str, directory: &str) -> Result<Option<Request>, Denial> {
    let (name, arguments) = call.split_once(char::is_whitespace).unwrap_or((call, "{}"));
    let arguments: Value = serde_json::from_str(arguments).map_err(|error| {
        let cause = format!("the tool's arguments are not JSON: {error}");
        Denial::error(
            &cause,
            "write the test as `tool:NAME {\"argument\": \"value\"}`",
        )
    })?;
    let payload = json!({"tool_name": name, "tool_input": arguments, "cwd": directory});
    agents::decode(payload.to_string().as_bytes(), &|| directory.to_owned())
}

fn locate(directory: &str, file: &str) -> String {
    match file.strip_prefix("~/").or((file == "~").then_some("")) {
        Some(rest) => path::absolute(HOME, rest),
        None => path::absolute(directory, file),
    }
}

/// Every case in a JSON Lines file. One bad line fails the whole, so that none is skipped unseen.
pub(super) fn read(file: &str) -> Result<Vec<Case>, String> {
    let name = escape(file);
    let bytes = fs::read(file).map_err(|error| format!("guard: cannot read {name}: {error}"))?;
    let text = String::from_utf8(bytes)
        .map_err(|_| format!("guard: {name} is not UTF-8; save it as UTF-8"))?;
    let lines = text.trim_start_matches('\u{FEFF}').lines().zip(1..);
    let cases: Vec<Case> = (lines.filter(|(text, _)| !text.trim().is_empty()))
        .map(|(text, line)| match serde_json::from_str(text) {
            Ok(case) => Ok(Case { line, ..case }),
            Err(_) if file.ends_with(".toml") => Err(format!(
                "guard: {name} is not a case file; to test a policy, name it with --policy"
            )),
            Err(error) => {
                let report = error.to_string();
                let cause = escape(report.split(" at line ").next().unwrap_or(&report));
                Err(format!(
                    "guard: {name}:{line}:{}: not a case: {cause}",
                    error.column()
                ))
            }
        })
        .collect::<Result<_, _>>()?;
    if cases.is_empty() {
        return Err(format!("guard: {name} holds no case"));
    }
    Ok(cases)
}
