//! Observing, changing a pinned policy, and many installs at once.

use std::process::Stdio;

use serde_json::{Value, json};

use super::{AGENTS, POLICY, hook, read, rooted, succeed};
use crate::support::{GUARD, Sandbox, rule_of_denial};

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

fn last_record(sandbox: &Sandbox) -> Value {
    serde_json::from_str(read(sandbox, "log").lines().last().unwrap()).unwrap()
}

fn digest(sandbox: &Sandbox, policy: &str) -> String {
    sandbox.write("policy.toml", policy);
    let rules = sandbox.guard(&["rules", "--policy", "policy.toml", "--json"]);
    let rules: Value = serde_json::from_str(&rules.stdout).unwrap();
    rules["digest"].as_str().unwrap().to_owned()
}

#[test]
fn an_observing_hook_logs_a_denial_and_stops_only_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "policy.toml",
        format!("mode = 'observe'\nlog = 'log'\n{POLICY}"),
    );
    for agent in AGENTS {
        let answer = |command| hook(&sandbox, &["--agent", agent], &bash(command));
        assert_eq!(answer("ls"), answer("AGENT_ID=x ls"));
        let record = last_record(&sandbox);
        assert_eq!(
            (&record["rule"], &record["observed"]),
            (&json!("identity"), &json!(true))
        );
    }
    assert_eq!(hook(&sandbox, &[], &bash("(")).status, 0);
    for (options, payload) in [
        (&[][..], json!({})),
        (&["--expect-digest", "0"], bash("ls")),
    ] {
        assert_eq!(
            rule_of_denial(&hook(&sandbox, options, &payload).stderr),
            "error"
        );
    }
    let check = sandbox.guard(&["check", "--policy", "policy.toml", "AGENT_ID=x ls"]);
    assert_eq!(check.status, 1, "{check:?}");
}

#[test]
fn the_log_names_the_session_under_each_hosts_key() {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", format!("log = 'log'\n{POLICY}"));
    for key in ["session_id", "sessionId", "sessionID", "conversation_id"] {
        let mut payload = bash("ls");
        payload[key] = key.into();
        hook(&sandbox, &[], &payload);
        assert_eq!(last_record(&sandbox)["session"], key);
    }
}

#[test]
fn any_one_of_the_expected_digests_passes() {
    let sandbox = Sandbox::new();
    let policies = ["# old", "# new", "# other"].map(|line| format!("{line}\n{POLICY}"));
    let [old, new] = [0, 1].map(|at| digest(&sandbox, &policies[at]));
    let statuses = policies.map(|policy| {
        sandbox.write("policy.toml", policy);
        let options = ["--expect-digest", &old, "--expect-digest", &new];
        hook(&sandbox, &options, &bash("ls")).status
    });
    assert_eq!(statuses, [0, 0, 2]);
}

#[test]
fn a_pin_stays_until_it_is_replaced_or_dropped() {
    for agent in AGENTS {
        let sandbox = Sandbox::new();
        let (old, new) = ("0".repeat(64), digest(&sandbox, POLICY));
        let install = |options: &[&str]| {
            let options = [&["install", agent], options].concat();
            succeed(&sandbox, &options);
            // Another binary, so that all is printed.
            let again = ["install", agent, "--dry-run", "--binary", "/guard"];
            let shown = succeed(&sandbox, &again).stdout;
            [&old, &new, "policy.toml"].map(|part| shown.contains(part))
        };
        let both = [
            "--policy",
            "policy.toml",
            "--expect-digest",
            &old,
            "--expect-digest",
            &new,
        ];
        assert_eq!(install(&both), [true; 3], "{agent}");
        assert_eq!(install(&[]), [true; 3], "{agent}");
        assert!(!rooted(&sandbox, &["doctor"]).stdout.contains("broken"));
        assert_eq!(install(&["--pin"]), [false, true, true], "{agent}");
        assert_eq!(install(&["--unpin"]), [false; 3], "{agent}");
    }
}

#[test]
fn installs_at_once_lose_no_setting() {
    let (path, theirs) = (
        "etc/claude-code/managed-settings.json",
        r#"{"allowManagedHooksOnly":true}"#,
    );
    for _ in 0..60 {
        let sandbox = Sandbox::new();
        sandbox.write(path, theirs);
        let racing = ["install", "uninstall", "install", "uninstall"].map(|verb| {
            let mut guard = sandbox.command(GUARD);
            guard.args([verb, "claude", "--scope", "system", "--root", "."]);
            guard
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        });
        for mut guard in racing {
            assert!(guard.wait().unwrap().success());
        }
        succeed(&sandbox, &["uninstall", "claude", "--scope", "system"]);
        let left: Value = serde_json::from_str(&read(&sandbox, path)).unwrap();
        assert_eq!(left.to_string(), theirs);
    }
}
