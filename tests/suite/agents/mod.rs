//! The agent hosts: payloads, replies, install and doctor. `tests/clients` runs the real clients.

mod doctor;
mod install;
mod payloads;
mod replies;

use std::fs;

use crate::support::{Outcome, Sandbox};

const AGENTS: [&str; 6] = ["claude", "codex", "gemini", "copilot", "cursor", "opencode"];
const SCOPES: [&str; 3] = ["system", "user", "project"];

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

fn read(sandbox: &Sandbox, path: &str) -> String {
    fs::read_to_string(sandbox.directory.join(path)).unwrap()
}
