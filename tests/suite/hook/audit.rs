//! The audit log.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{VIOLATION, assert_silent, parse, payload};
use crate::support::{Outcome, Sandbox};

const RULES: &str = r#"
[[rule]]
id = "identity"
variables = ["AGENT_ID"]
reason = "the identity is fixed"

[[rule]]
id = "trial"
action = "log"
hosts = ["new.example"]
reason = "on trial"
"#;

struct Audited {
    sandbox: Sandbox,
    log: PathBuf,
}

impl Audited {
    fn at(log: &str) -> Self {
        let sandbox = Sandbox::new();
        let log = sandbox.directory.join(log);
        sandbox.write(
            "policy.toml",
            format!("version = 1\nlog = {log:?}\n{RULES}"),
        );
        Self { sandbox, log }
    }

    fn new() -> Self {
        Self::at("audit.jsonl")
    }

    fn guard(&self, args: &[&str], stdin: &[u8]) -> Outcome {
        self.sandbox
            .guard_with_input(&[args, &["--policy", "policy.toml"]].concat(), stdin)
    }

    fn hook(&self, command: &str) -> Outcome {
        self.guard(&["hook"], &payload(command))
    }

    fn records(&self) -> Vec<Value> {
        fs::read_to_string(&self.log)
            .unwrap()
            .lines()
            .map(parse)
            .collect()
    }
}

#[test]
fn a_decision_is_one_line_in_a_private_file() {
    let audited = Audited::new();
    audited.guard(&["hook", "--agent", "codex"], &payload(VIOLATION));
    let [mut record] = audited.records().try_into().unwrap();
    humantime::parse_rfc3339(record["time"].take().as_str().unwrap()).unwrap();
    let digest = record["digest"].take();
    for field in ["user", "machine", "source"] {
        record[field].take();
    }
    assert_eq!(
        record,
        json!({
            "version": 1, "time": null, "agent": "codex", "directory": audited.sandbox.directory,
            "call": "shell", "command": VIOLATION, "verdict": "deny", "rule": "identity",
            "cause": "sets AGENT_ID (the identity is fixed)", "logged": [], "digest": null,
            "user": null, "machine": null, "session": null, "hosts": [], "source": null,
        })
    );
    assert_eq!(
        fs::metadata(&audited.log).unwrap().permissions().mode() & 0o777,
        0o600
    );
    let pinned = ["hook", "--expect-digest", digest.as_str().unwrap()];
    assert_silent(&audited.guard(&pinned, &payload("ls")));
}

#[test]
fn allowed_commands_trial_rules_and_errors_are_recorded() {
    let audited = Audited::new();
    assert_silent(&audited.hook("ls"));
    assert_silent(&audited.hook("curl new.example; curl new.example/again"));
    audited.guard(&["hook"], b"{");
    audited.guard(
        &["hook", "--expect-digest", &"0".repeat(64)],
        &payload("ls"),
    );
    let outcomes: Vec<Value> = (audited.records().iter())
        .map(|record| json!([record["verdict"], record["rule"], record["logged"]]))
        .collect();
    assert_eq!(
        outcomes,
        [
            json!(["allow", null, []]),
            json!(["allow", null, ["trial"]]),
            json!(["deny", "error", []]),
            json!(["deny", "error", []]),
        ]
    );
}

#[test]
fn credentials_reach_neither_command_nor_targets() {
    let audited = Audited::new();
    audited
        .hook("API_TOKEN=s3cret curl -H 'Authorization: Bearer s3cret' https://a:s3cret@x.example");
    let fetch =
        json!({"tool_name": "WebFetch", "tool_input": {"url": "https://x.example/?k=s3cret"}});
    audited.guard(&["hook"], fetch.to_string().as_bytes());
    assert!(!fs::read_to_string(&audited.log).unwrap().contains("s3cret"));
    assert_eq!(
        audited.records()[1]["targets"],
        json!(["https://x.example/?k=REDACTED"])
    );
}

#[test]
fn sixty_four_writers_leave_every_line_whole() {
    let audited = Audited::new();
    // Longer than any buffer or page that could split a line.
    let padding = "x".repeat(20_000);
    let commands: BTreeSet<String> = (0..64).map(|n| format!("echo {n} #{padding}")).collect();
    let start = std::sync::Barrier::new(commands.len());
    std::thread::scope(|scope| {
        for command in &commands {
            scope.spawn(|| {
                start.wait();
                assert_silent(&audited.hook(command));
            });
        }
    });
    let records = audited.records();
    assert_eq!(records.len(), commands.len());
    let logged = records
        .iter()
        .map(|record| record["command"].as_str().unwrap().to_owned());
    assert!(logged.collect::<BTreeSet<_>>() == commands);
}

#[test]
fn a_log_that_cannot_be_written_is_reported_and_changes_no_verdict() {
    let pipe = Audited::at("pipe");
    assert!(
        pipe.sandbox
            .command("mkfifo")
            .arg("pipe")
            .status()
            .unwrap()
            .success()
    );
    for audited in [Audited::at("missing/audit.jsonl"), pipe] {
        for (command, status, lines) in [("ls", 0, 1), (VIOLATION, 2, 3)] {
            let outcome = audited.hook(command);
            assert_eq!(
                (outcome.status, outcome.stderr.lines().count()),
                (status, lines)
            );
            let warning = outcome.stderr.lines().last().unwrap();
            assert!(
                warning.starts_with("guard: cannot write the audit log /"),
                "{warning}"
            );
        }
    }
}

#[test]
fn only_the_hook_writes_to_the_log() {
    let audited = Audited::new();
    for args in [["check", "-"], ["explain", "-"], ["replay", "-"]] {
        assert_eq!(audited.guard(&args, VIOLATION.as_bytes()).status, 1);
    }
    assert!(!audited.log.exists());
}

#[test]
fn a_log_is_replayed_against_its_own_verdicts() {
    let audited = Audited::new();
    for command in [VIOLATION, "curl https://dev:pw@new.example", "TOKEN=abc ls"] {
        audited.hook(command);
    }
    let replay = || audited.guard(&["replay", "--json", "audit.jsonl"], b"");
    let same = replay();
    assert_eq!(
        (same.status, &parse(&same.stdout)["denied"]),
        (0, &json!(1))
    );

    let changed = RULES
        .replace("action = \"log\"", "")
        .replace("AGENT_ID", "OTHER");
    audited
        .sandbox
        .write("policy.toml", format!("version = 1\n{changed}"));
    let report = parse(&replay().stdout);
    assert_eq!(report["newly_denied"]["trial"]["count"], 1);
    assert_eq!(report["newly_allowed"]["identity"]["count"], 1);
}
