//! A person is asked only where the call is sure to wait for the answer.

use serde_json::{Value, json};

use super::{AGENTS, POLICY, hook};
use crate::support::Sandbox;

/// `ask` or `deny`, whatever the host's words for it.
fn decision(agent: &str, rule: &str, payload: &Value) -> &'static str {
    let sandbox = Sandbox::new();
    sandbox.write(
        "policy.toml",
        format!("{POLICY}[[rule]]\nid = 'r'\nreason = 'r'\n{rule}"),
    );
    let outcome = hook(&sandbox, &["--agent", agent], payload);
    let said = |word: &str| outcome.stdout.contains(&format!(r#":"{word}""#));
    assert!(
        [&*outcome.stdout, &outcome.stderr]
            .concat()
            .contains("\\ninstead: ")
            || outcome.status == 2
    );
    match outcome.status {
        0 if said("ask") => "ask",
        0 if said("deny") || said("block") => "deny",
        2 => "deny",
        _ => panic!("{agent} lets it through: {outcome:?}"),
    }
}

const ASKS: &str = "action = 'ask'\nhosts = ['db.example']";

fn bash(command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}})
}

#[test]
fn only_the_hosts_that_can_ask_do() {
    for agent in AGENTS {
        let expected = if matches!(agent, "claude" | "copilot") {
            "ask"
        } else {
            "deny"
        };
        assert_eq!(
            decision(agent, ASKS, &bash("curl db.example")),
            expected,
            "{agent}"
        );
        let both = bash("curl db.example; AGENT_ID=x ls");
        assert_eq!(decision(agent, ASKS, &both), "deny", "{agent}");
    }
}

#[test]
fn cursor_asks_in_its_shell_event_alone() {
    let shell = json!({"hook_event_name": "beforeShellExecution", "command": "curl db.example"});
    assert_eq!(decision("cursor", ASKS, &shell), "ask");
    let fetch = json!({"hook_event_name": "preToolUse", "tool_name": "WebFetch",
        "tool_input": {"url": "https://db.example"}});
    assert_eq!(decision("cursor", ASKS, &fetch), "deny");
}

#[test]
fn another_host_that_runs_claudes_hook_gets_a_denial() {
    for key in ["cursor_version", "turn_id", "timestamp"] {
        let mut payload = bash("curl db.example");
        payload[key] = "1".into();
        assert_eq!(decision("claude", ASKS, &payload), "deny", "{key}");
    }
}

#[test]
fn a_rule_can_name_the_hooks_agent() {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", format!("{POLICY}when.agent = ['opencode']"));
    let status = |options| hook(&sandbox, options, &bash("AGENT_ID=x ls")).status;
    assert_eq!(status(&["--agent", "opencode"]), 2);
    assert_eq!(status(&[]), 0);
    assert_eq!(
        hook(&sandbox, &["--agent", "claude"], &bash("AGENT_ID=x ls")).stdout,
        ""
    );
}
