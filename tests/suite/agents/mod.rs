//! The agent hosts: payloads, replies, install and doctor. `tests/clients` runs the real clients.

mod asking;
mod doctor;
mod install;
mod payloads;
mod reading;
mod replies;
mod rollout;
mod sh;
mod tools;

use std::fs;

use serde_json::Value;

use crate::support::{Outcome, Sandbox, rule_of_denial};

const AGENTS: [&str; 9] = [
    "claude",
    "codex",
    "gemini",
    "copilot",
    "cursor",
    "opencode",
    "openhands",
    "goose",
    "qwen",
];

fn scopes_of(agent: &str) -> &'static [&'static str] {
    match agent {
        "openhands" | "goose" => &["user", "project"],
        _ => &["system", "user", "project"],
    }
}

const POLICY: &str = r#"version = 1

[[rule]]
id = "identity"
variables = ["AGENT_ID"]
reason = "it is set for you"
instead = "keep it"
"#;

/// Runs guard with the sandbox's working folder as `--root`.
fn rooted(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.guard(&[args, &["--root", "."]].concat())
}

#[track_caller]
fn succeed(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    let outcome = rooted(sandbox, args);
    assert_eq!(outcome.status, 0, "{args:?}: {outcome:?}");
    outcome
}

/// Hands `payload` to a hook under the sandbox's `policy.toml`.
fn hook(sandbox: &Sandbox, options: &[&str], payload: &Value) -> Outcome {
    let args = [&["hook", "--policy", "policy.toml"], options].concat();
    sandbox.guard_with_input(&args, payload.to_string().as_bytes())
}

/// The rule by which a plain hook denies `payload`, or nothing.
#[track_caller]
fn denier(sandbox: &Sandbox, payload: &Value) -> String {
    match hook(sandbox, &[], payload) {
        Outcome { status: 0, .. } => String::new(),
        outcome => rule_of_denial(&outcome.stderr).to_owned(),
    }
}

/// The rows of a table, each a payload and the rule that denies it. `TOOL INPUT` stands for a
/// payload of Claude's shape.
#[track_caller]
fn check_table(sandbox: &Sandbox, table: &str) {
    let mut wrong = Vec::new();
    for row in table.trim().lines().map(str::trim) {
        let (call, rule) = row.rsplit_once(" =>").unwrap();
        let payload = match call.split_once(' ').filter(|_| !call.starts_with('{')) {
            Some((tool, input)) => format!(r#"{{"tool_name":"{tool}","tool_input":{input}}}"#),
            None => call.to_owned(),
        };
        let found = denier(sandbox, &serde_json::from_str(&payload).unwrap());
        wrong.extend((found != rule.trim()).then(|| format!("{row}, not `{found}`")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.directory.join(path)).unwrap()
}
