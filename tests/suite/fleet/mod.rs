//! Running a fleet: the log's records, what is made of them, and changing the policy.

mod import;
mod records;
mod report;
#[cfg(target_os = "linux")]
mod shipping;
mod suggest;
mod switch;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox};

const RULES: &str = r#"
[[rule]]
id = "production"
hosts = ["prod.example", "*.prod.example"]
reason = "it is off limits"

[[rule]]
id = "deploy"
action = "ask"
commands = ["acmectl deploy"]
reason = "a person approves it"

[[rule]]
id = "trial"
action = "log"
commands = ["make"]
reason = "it is on trial"

[[rule]]
id = "unused"
variables = ["UNUSED"]
reason = "nobody sets it"

[[exception]]
rules = ["production"]
values = ["replica.prod.example"]
reason = "it is read-only"
"#;

/// A sandbox whose `policy.toml` has these settings and [`RULES`], and logs to `log`.
fn logging(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "policy.toml",
        format!("version = 1\nlog = 'log'\n{settings}\n{RULES}"),
    );
    sandbox
}

/// Runs `guard ARGS --policy policy.toml`.
fn guard(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.guard(&[args, &["--policy", "policy.toml"]].concat())
}

fn bash(command: &str) -> Value {
    json!({"session_id": "s1", "tool_name": "Bash", "tool_input": {"command": command}})
}

fn hook(sandbox: &Sandbox, payload: &Value) -> Outcome {
    let args = ["hook", "--policy", "policy.toml"];
    sandbox.guard_with_input(&args, payload.to_string().as_bytes())
}

fn send(sandbox: &Sandbox, commands: &[&str]) {
    for command in commands {
        hook(sandbox, &bash(command));
    }
}

fn read(sandbox: &Sandbox, file: &str) -> String {
    fs::read_to_string(sandbox.directory.join(file)).unwrap()
}

#[track_caller]
fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|error| panic!("{error}: {json:?}"))
}

/// A line of a log: an allowed `ls`, but for `fields`.
fn record(mut fields: Value) -> String {
    let mut record = json!({
        "version": 1, "time": "2026-03-02T09:15:04.211Z", "directory": "/app", "call": "shell",
        "command": "ls", "verdict": "allow", "hosts": [],
    });
    (record.as_object_mut().unwrap()).append(fields.as_object_mut().unwrap());
    format!("{record}\n")
}

/// Saves a printed policy as `made.toml`, which must draw no warning and pass its tests.
#[track_caller]
fn adopt(sandbox: &Sandbox, policy: &str) {
    sandbox.write("made.toml", policy);
    for args in [&["validate", "--strict"][..], &["test"]] {
        let outcome = sandbox.guard(&[args, &["--policy", "made.toml"]].concat());
        assert_eq!(
            outcome.status, 0,
            "{}{}{policy}",
            outcome.stdout, outcome.stderr
        );
    }
}

/// `allow`, `ask` or `deny`, under `made.toml`.
fn verdict(sandbox: &Sandbox, command: &str) -> String {
    let check = sandbox.guard(&["check", "--json", "--policy", "made.toml", command]);
    match parse(&check.stdout) {
        judged if judged["ask"] == true => "ask".to_owned(),
        judged => judged["verdict"].as_str().unwrap().to_owned(),
    }
}
