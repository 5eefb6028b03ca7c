//! `guard replay`.

use serde_json::{Value, json};

use super::{VIOLATION, judging, parse};
use crate::support::{Sandbox, data};

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

/// Replays a file and gives the count of commands, that of unreadable lines, and the line and
/// text of each command that `identity` denies. `sub/job.sh` breaks that rule.
fn replayed(name: &str, content: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("sub/job.sh", VIOLATION);
    sandbox.write(name, content);
    let report = parse(&judging(&sandbox, "replay", &["--json", "--examples=9", name], b"").stdout);
    let examples = report["newly_denied"]["identity"]["examples"].as_array();
    let denied: Vec<Value> = (examples.into_iter().flatten())
        .map(|example| json!([example["line"], example["command"]]))
        .collect();
    assert_eq!(report["denied"], denied.len(), "{report}");
    json!([report["commands"], report["unreadable_lines"], denied])
}

#[test]
fn a_plain_list() {
    let list = b"\xef\xbb\xbfAGENT_ID=a ls\r\n\n# note\n{ \"ls\"; }\n\xff\nenv \\\nAGENT_ID=b ls";
    assert_eq!(
        replayed("list.txt", list),
        json!([3, 1, [[1, "AGENT_ID=a ls"], [6, "env \\\nAGENT_ID=b ls"]]])
    );
}

#[test]
fn lines_may_end_in_a_lone_cr_which_is_otherwise_part_of_a_command() {
    assert_eq!(
        replayed("list.txt", b"ls\r# note\rAGENT_ID=a ls\r"),
        json!([2, 0, [[3, "AGENT_ID=a ls"]]])
    );
    assert_eq!(
        replayed("list.txt", b"ls\nAGENT_ID=a sed 's/\r//'\n"),
        json!([2, 0, [[2, "AGENT_ID=a sed 's/\r//'"]]])
    );
}

#[test]
fn bash_history_with_timestamps() {
    let history = "ls\n#1700000000\nif true; then\nAGENT_ID=a\nfi\n#1700000001\nls\n";
    assert_eq!(
        replayed(".bash_history", history),
        json!([3, 0, [[3, "if true; then\nAGENT_ID=a\nfi"]]])
    );
}

#[test]
fn zsh_history() {
    let history = b": 1700000000:0;ls\n: 1700000001:12;echo \xc4\x83\xbf\\\nAGENT_ID=a\n";
    assert_eq!(
        replayed("history", history),
        json!([2, 0, [[2, "echo ğ\nAGENT_ID=a"]]])
    );
}

#[test]
fn what_history_prints() {
    let history = "    9  ls\n   10* AGENT_ID=a\n   11  2026-03-02 09:15:04 if true; then\nAGENT_ID=b\nfi\n   12  7z l a\n";
    assert_eq!(
        replayed("history", history),
        json!([
            4,
            0,
            [[2, "AGENT_ID=a"], [3, "if true; then\nAGENT_ID=b\nfi"]]
        ])
    );
}

#[test]
fn a_json_array_or_fish_history_does_not_pass_for_a_list() {
    for (content, expected) in [
        ("[{\"command\":\"AGENT_ID=a\"}]", json!([0, 1, []])),
        ("[\n\"AGENT_ID=a\"\n]", json!([0, 3, []])),
        (
            "[\n{\"command\":\"ls\"},\n{\"command\":\"ls\"}\n]",
            json!([0, 4, []]),
        ),
        (
            "- cmd: AGENT_ID=a ls\n  when: 1700000000",
            json!([0, 2, []]),
        ),
        ("[ \"a\" ] && ls\n[[ a ]]", json!([2, 0, []])),
    ] {
        assert_eq!(replayed("past", content), expected, "{content}");
    }
}

#[test]
fn json_lines_and_hook_payloads() {
    let records = lines(&[
        json!({"command": "bash job.sh", "cwd": "sub"}),
        json!({"command": "sh job.sh"}),
        json!({"command": ["env", "AGENT_ID=a", "ls"]}),
        json!({"tool_name": "Bash", "tool_input": {"command": "AGENT_ID=b"}}),
        json!({"other": 1}),
        json!({"version": 2, "call": "shell", "command": "ls", "directory": "/", "verdict": "allow"}),
    ]);
    let rest = "{\"command\":\"ls \\ud800\"}\n{\"command\":\"cut\nnot json\n";
    assert_eq!(
        replayed("commands", records + rest),
        json!([
            5,
            4,
            [
                [1, "bash job.sh"],
                [3, "env 'AGENT_ID=a' ls"],
                [4, "AGENT_ID=b"]
            ]
        ])
    );
}

#[test]
fn a_claude_code_transcript() {
    let call = |name, input| json!({"type": "tool_use", "id": "t", "name": name, "input": input});
    let transcript = lines(&[
        json!({"type": "summary", "summary": VIOLATION}),
        json!({"type": "user", "version": "2.1.0", "message": {"content": VIOLATION}}),
        json!({"type": "assistant", "cwd": "sub", "message": {"content": [
            {"type": "text", "text": VIOLATION},
            call("Read", json!({"file_path": "job.sh"})),
            call("WebFetch", json!({"url": "https://docs.example"})),
            call("Bash", json!({"command": "bash job.sh"})),
        ]}}),
    ]);
    assert_eq!(
        replayed("session.jsonl", transcript),
        json!([3, 0, [[3, "bash job.sh"]]])
    );
}

#[test]
fn a_codex_transcript() {
    let item = |payload| json!({"type": "response_item", "payload": payload});
    let call = |name, arguments: Value| {
        item(json!({"type": "function_call", "name": name, "arguments": arguments.to_string()}))
    };
    let ran = json!({"type": "command_execution", "command": "bash -lc AGENT_ID=a"});
    let transcript = lines(&[
        json!({"type": "session_meta", "payload": {"cwd": "sub"}}),
        call("exec_command", json!({"cmd": "bash job.sh"})),
        call(
            "shell",
            json!({"command": ["sh", "job.sh"], "workdir": "/"}),
        ),
        call("update_plan", json!({"plan": []})),
        item(json!({"type": "local_shell_call", "action": {"command": ["dash", "job.sh"]}})),
        item(
            json!({"type": "custom_tool_call", "name": "apply_patch", "input": "*** Add File: a"}),
        ),
        item(json!({"type": "custom_tool_call", "name": "exec", "input": "await run()"})),
        item(json!({"type": "function_call_output", "output": VIOLATION})),
        json!({"type": "item.started", "item": ran}),
        json!({"type": "item.completed", "item": ran}),
    ]);
    assert_eq!(
        replayed("rollout.jsonl", transcript),
        json!([
            6,
            1,
            [
                [2, "bash job.sh"],
                [5, "dash job.sh"],
                [10, "bash -lc AGENT_ID=a"]
            ]
        ])
    );
}

#[test]
fn an_endless_line_is_skipped_and_the_next_is_read() {
    let list = format!("{}\nAGENT_ID=a\n", "x".repeat(17 << 20));
    assert_eq!(replayed("list", list), json!([1, 1, [[2, "AGENT_ID=a"]]]));
}

#[test]
fn two_policies_are_compared_by_rule() {
    let sandbox = Sandbox::new();
    let rules = [
        "id = 'who'\nvariables = ['AGENT_ID']",
        "id = 'uploads'\nhosts = ['upload.example']",
        "id = 'trial'\naction = 'log'\nhosts = ['*.example']",
    ];
    let rules = rules
        .map(|rule| format!("[[rule]]\n{rule}\nreason = 'r'\n"))
        .concat();
    sandbox.write("new.toml", format!("version = 1\n{rules}"));
    let upload = "curl -u dev:s3cret upload.example\n".repeat(2);
    sandbox.write(
        "past",
        format!("ls\n{VIOLATION}\n{upload}python -m acme.internal\n\0\n"),
    );
    let old = data("policy.toml");
    let args = ["replay", "--policy", "new.toml", "--against", &old, "past"];
    let outcome = sandbox.guard(&args);
    assert_eq!((outcome.status, &*outcome.stderr), (1, ""));
    insta::assert_snapshot!("replay", outcome.stdout);
    let json = sandbox.guard(&[&args[..], &["--json"]].concat()).stdout;
    insta::assert_snapshot!("replay_json", format!("{:#}", parse(&json)));
}

#[test]
fn the_same_policy_changes_nothing() {
    let args = ["--against", &data("policy.toml"), "-"];
    let outcome = judging(&Sandbox::new(), "replay", &args, VIOLATION.as_bytes());
    assert_eq!(outcome.status, 0);
    assert_eq!(
        outcome.stdout,
        "1 command: 0 newly denied, 0 newly allowed, 1 denied in all\n"
    );
}

#[test]
fn what_cannot_be_replayed_is_status_2() {
    let sandbox = Sandbox::new();
    sandbox.write("list", "ls");
    sandbox.write("pretty.json", "{\n  \"command\": \"ls\"\n}\n");
    sandbox.write(
        "syslog",
        r#"box guard: {"version":1,"command":"ls","verdict":"allow"}"#,
    );
    let problems: [(&[&str], &str); 6] = [
        (&["syslog"], "no command could be read"),
        (&["list", "missing"], "cannot read missing"),
        (&["."], "cannot read ."),
        (&["-", "-"], "only once"),
        (&["--against", "gone.toml", "list"], "gone.toml"),
        (&["pretty.json"], "no command could be read"),
    ];
    for (args, cause) in problems {
        let outcome = judging(&sandbox, "replay", args, b"");
        assert!(
            outcome.status == 2 && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
    }
}
