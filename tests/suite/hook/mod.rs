//! `check`, `explain`, `hook`, the audit log and `replay`.

mod audit;
mod backstop;
mod cases;
mod command_line;
mod fail_closed;
mod replay;
mod snapshots;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, data, rule_of_denial};

/// Denied by the rule `identity` of the shared policy.
const VIOLATION: &str = "AGENT_ID=other true";

/// A Claude Code payload that leaves the directory to the hook.
fn payload(command: &str) -> Vec<u8> {
    let call = json!({"tool_name": "Bash", "tool_input": {"command": command}});
    call.to_string().into_bytes()
}

/// Runs `guard SUBCOMMAND --policy <the shared policy> ARGS`.
fn judging(sandbox: &Sandbox, subcommand: &str, args: &[&str], stdin: &[u8]) -> Outcome {
    let policy = data("policy.toml");
    sandbox.guard_with_input(&[&[subcommand, "--policy", &policy], args].concat(), stdin)
}

#[track_caller]
fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error}: {json:?}"))
}

#[track_caller]
fn assert_silent(outcome: &Outcome) {
    assert_eq!(
        (outcome.status, &*outcome.stdout, &*outcome.stderr),
        (0, "", "")
    );
}

/// Checks for the plain hook's denial by `rule`, with `cause` in it.
#[track_caller]
fn assert_blocked(outcome: &Outcome, rule: &str, cause: &str) {
    assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{outcome:?}");
    assert_eq!(rule_of_denial(&outcome.stderr), rule, "{outcome:?}");
    assert!(outcome.stderr.contains(cause), "{outcome:?}");
}
