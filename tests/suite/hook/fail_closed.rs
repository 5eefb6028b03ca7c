//! Whatever is wrong with the hook's input, arguments or policy, the command does not run.

use guard::limits::PAYLOAD_BYTES;

use super::{assert_blocked, assert_silent, judging, parse, payload};
use crate::support::{Sandbox, rule_of_denial};

#[test]
fn a_broken_payload_is_an_error() {
    let sandbox = Sandbox::new();
    let whole = payload("ls");
    let broken: [&[u8]; 8] = [
        b"",
        b"ls",
        b"\xff\xfe",
        b"[]",
        b"{}",
        &whole[..whole.len() - 1],
        br#"{"tool_name":"Bash","tool_input":{}}"#,
        br#"{"tool_name":"Bash","tool_input":{"command":7}}"#,
    ];
    for bytes in broken {
        assert_blocked(&judging(&sandbox, "hook", &[], bytes), "error", "");
    }
}

#[test]
fn a_payload_may_be_as_long_as_the_limit_and_no_longer() {
    let sandbox = Sandbox::new();
    let mut padded = payload("ls");
    padded.resize(PAYLOAD_BYTES, b' ');
    assert_silent(&judging(&sandbox, "hook", &[], &padded));
    padded.push(b' ');
    assert_blocked(
        &judging(&sandbox, "hook", &[], &padded),
        "unparsed",
        "of 8 MiB",
    );
}

#[test]
fn invalid_bash_is_denied_and_is_no_error() {
    let sandbox = Sandbox::new();
    assert_blocked(
        &judging(&sandbox, "hook", &[], &payload("if (")),
        "unparsed",
        "",
    );
    assert_eq!(judging(&sandbox, "check", &["if ("], b"").status, 1);
}

#[test]
fn without_a_policy_only_a_tool_that_no_rule_can_be_about_passes() {
    let hook = |tool: &str| {
        let call = format!(r#"{{"tool_name":"{tool}","tool_input":{{"path":"a"}}}}"#);
        Sandbox::new().guard_with_input(&["hook", "--policy", "missing.toml"], call.as_bytes())
    };
    assert_silent(&hook("Glob"));
    for tool in ["Read", "Grep", "mcp__db__query"] {
        assert_eq!(hook(tool).status, 2, "{tool}");
    }
}

#[test]
fn a_missing_or_invalid_policy_is_an_error_on_every_surface() {
    let sandbox = Sandbox::new();
    sandbox.write("invalid.toml", "version = ");
    sandbox.write("folder.toml/inside", "");
    for policy in ["missing.toml", "invalid.toml", "folder.toml"] {
        let hook = sandbox.guard_with_input(&["hook", "--policy", policy], &payload("ls"));
        assert_blocked(&hook, "error", policy);
        for subcommand in ["check", "explain"] {
            let outcome = sandbox.guard(&[subcommand, "--policy", policy, "ls"]);
            assert_eq!(outcome.status, 2);
            assert!(outcome.stdout.ends_with(&hook.stderr), "{outcome:?}");
        }
    }
}

#[test]
fn another_digest_is_an_error() {
    let sandbox = Sandbox::new();
    let pin = ["--expect-digest", &"0".repeat(64)];
    assert_blocked(
        &judging(&sandbox, "hook", &pin, &payload("ls")),
        "error",
        "digest",
    );
    assert_eq!(
        judging(&sandbox, "check", &[pin[0], pin[1], "ls"], b"").status,
        2
    );
}

#[test]
fn wrong_usage_of_the_hook_is_a_denial() {
    let sandbox = Sandbox::new();
    let mistakes: [(&[&str], &str); 8] = [
        (&["--json"], "does not take --json"),
        (&["ls\n\x1b"], "does not take ls"),
        (&["--help", "--agent", "opencode"], "does not take --help"),
        (&["--agent"], "needs a value after --agent"),
        (&["--policy="], "needs a value after --policy"),
        (&["--agent", "hal"], "knows no agent called hal"),
        (&["--policy", "a", "--policy=b"], "takes --policy only once"),
        (
            &["--agent=copilot", "--agent=gemini", "--agent=copilot"],
            "takes --agent only once",
        ),
    ];
    for (args, cause) in mistakes {
        let outcome = sandbox.guard_with_input(&[&["hook"], args].concat(), &payload("ls"));
        assert_blocked(&outcome, "error", cause);
    }
}

#[test]
fn wrong_usage_reaches_the_agent_that_is_named_after_it() {
    let outcome = Sandbox::new().guard(&["hook", "--oops", "--agent", "copilot"]);
    let reply = parse(&outcome.stdout);
    assert_eq!(reply["permissionDecision"], "deny");
    assert_eq!(
        rule_of_denial(reply["permissionDecisionReason"].as_str().unwrap()),
        "error"
    );
}
