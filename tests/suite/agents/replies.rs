//! Each host gets exactly the reply that it obeys.

use serde_json::{Value, json};

use super::{AGENTS, POLICY};
use crate::support::{Outcome, Sandbox, rule_of_denial};

const REASON: &str =
    "guard: denied by identity: sets AGENT_ID (it is set for you)\ninstead: keep it";

fn answer(agent: &str, command: Value) -> Outcome {
    let sandbox = Sandbox::new();
    let policy = sandbox.write("policy.toml", POLICY);
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}}).to_string();
    sandbox.guard_with_input(
        &["hook", "--agent", agent, "--policy", &policy],
        payload.as_bytes(),
    )
}

#[test]
fn a_denial_has_the_hosts_shape_and_no_other_key() {
    let nested = json!({"hookSpecificOutput": {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": REASON,
    }});
    for (agent, expected) in [
        ("claude", nested.clone()),
        ("codex", nested.clone()),
        ("qwen", nested),
        ("openhands", json!({"decision": "deny", "reason": REASON})),
        (
            "goose",
            json!({"decision": "block", "reason": REASON, "continue": false}),
        ),
        ("gemini", json!({"decision": "deny", "reason": REASON})),
        (
            "copilot",
            json!({"permissionDecision": "deny", "permissionDecisionReason": REASON}),
        ),
        (
            "cursor",
            json!({"permission": "deny", "agent_message": REASON, "user_message": REASON}),
        ),
    ] {
        let outcome = answer(agent, json!("AGENT_ID=x ls"));
        assert_eq!(
            (outcome.status, outcome.stderr.as_str()),
            (0, ""),
            "{agent}"
        );
        assert_eq!(
            serde_json::from_str::<Value>(&outcome.stdout).unwrap(),
            expected
        );
    }
    let plain = answer("opencode", json!("AGENT_ID=x ls"));
    assert_eq!((plain.status, plain.stdout.as_str()), (2, ""));
    assert_eq!(plain.stderr, format!("{REASON}\n"));
}

#[test]
fn no_objection_is_silence_except_for_cursor() {
    for agent in AGENTS {
        let expected = if agent == "cursor" {
            "{\"permission\":\"allow\"}\n"
        } else {
            ""
        };
        let outcome = answer(agent, json!("ls"));
        assert_eq!(
            (outcome.status, &*outcome.stdout, &*outcome.stderr),
            (0, expected, "")
        );
    }
}

#[test]
fn an_error_blocks_and_keeps_its_reason() {
    for agent in AGENTS {
        let outcome = answer(agent, Value::Null);
        let reason = if agent == "copilot" {
            let reply: Value = serde_json::from_str(&outcome.stdout).unwrap();
            assert_eq!(
                (outcome.status, &reply["permissionDecision"]),
                (0, &json!("deny"))
            );
            reply["permissionDecisionReason"]
                .as_str()
                .unwrap()
                .to_owned()
        } else {
            assert_eq!(
                (outcome.status, outcome.stdout.as_str()),
                (2, ""),
                "{agent}"
            );
            outcome.stderr
        };
        assert_eq!(rule_of_denial(&reason), "error");
    }
}
