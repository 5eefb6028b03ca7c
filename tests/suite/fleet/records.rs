//! What a record holds, and that it stays one safe line in its own file.

use std::os::unix::fs::symlink;

use super::*;

const VIOLATION: &str = "curl https://db.prod.example/";

fn last_record(sandbox: &Sandbox) -> Value {
    parse(read(sandbox, "log").lines().last().unwrap())
}

#[test]
fn a_record_says_who_and_where_and_by_which_file() {
    let sandbox = logging("");
    send(
        &sandbox,
        &["curl b.example a.example b.example; acmectl c.example; ssh db.prod.example"],
    );
    let record = last_record(&sandbox);
    let printed = |program, option| {
        let output = sandbox.command(program).arg(option).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    // Elsewhere, /etc/passwd does not list people.
    if cfg!(target_os = "linux") {
        assert_eq!(record["user"], printed("id", "-un"));
    }
    assert_eq!(record["machine"], printed("uname", "-n"));
    assert_eq!(record["session"], "s1");
    assert_eq!(
        record["hosts"],
        json!(["a.example", "b.example", "db.prod.example"])
    );
    assert_eq!(
        record["source"],
        json!(sandbox.directory.join("policy.toml"))
    );

    send(&sandbox, &["acmectl deploy"]);
    assert_eq!(last_record(&sandbox)["ask"], true);
    send(&sandbox, &["psql -h replica.prod.example"]);
    assert_eq!(last_record(&sandbox)["excused"], json!(["production"]));
}

#[test]
fn a_torn_line_does_not_swallow_the_next_record() {
    let sandbox = logging("");
    sandbox.write("log", r#"{"version":1,"time":"20"#);
    send(&sandbox, &[VIOLATION]);
    assert_eq!(read(&sandbox, "log").lines().count(), 2);
    assert_eq!(last_record(&sandbox)["command"], VIOLATION);
}

#[test]
fn a_long_command_loses_its_middle_and_is_not_replayed_as_if_whole() {
    let sandbox = logging("");
    send(
        &sandbox,
        &[
            "ls",
            &format!("echo {}; {VIOLATION}", "a".repeat(7_000_000)),
        ],
    );
    assert!(read(&sandbox, "log").len() < 256 << 10);
    let record = last_record(&sandbox);
    assert_eq!(record["verdict"], "deny");
    let replayed = parse(&guard(&sandbox, &["replay", "--json", "log"]).stdout);
    assert_eq!(
        [&replayed["commands"], &replayed["unreadable_lines"]],
        [1, 1]
    );

    send(
        &sandbox,
        &[&format!("echo {}; {VIOLATION}", "a ".repeat(70_000))],
    );
    let record = last_record(&sandbox);
    let command = record["command"].as_str().unwrap();
    assert!(command.starts_with("echo a") && command.ends_with(VIOLATION));
    assert_eq!(record["cut"], json!(["command"]));
}

#[test]
fn control_and_direction_characters_are_escaped() {
    let sandbox = logging("");
    let text = "echo \u{9b}31m \u{202e} \u{2028} \u{7f} \u{1b}";
    let mut payload = bash(text);
    payload["session_id"] = text.into();
    hook(&sandbox, &payload);
    let log = read(&sandbox, "log");
    assert!(
        log.trim_end()
            .bytes()
            .all(|byte| (b' '..=b'~').contains(&byte)),
        "{log}"
    );
    assert_eq!(
        [&parse(&log)["command"], &parse(&log)["session"]],
        [text; 2]
    );
}

#[test]
fn a_link_is_followed_only_within_the_logs_folder() {
    let (inside, outside) = (logging(""), logging(""));
    symlink("today", inside.directory.join("log")).unwrap();
    assert_eq!(hook(&inside, &bash("ls")).stderr, "");
    assert_eq!(parse(&read(&inside, "today"))["command"], "ls");

    outside.write("../home/notes", "mine");
    symlink("../home/notes", outside.directory.join("log")).unwrap();
    let outcome = hook(&outside, &bash("ls"));
    assert_eq!(outcome.status, 0);
    assert!(
        outcome.stderr.contains("a link out of its folder"),
        "{outcome:?}"
    );
    assert_eq!(read(&outside, "../home/notes"), "mine");
}

#[test]
fn the_hooks_own_output_is_no_log() {
    let sandbox = Sandbox::new();
    for log in ["/dev/stdout", "/dev/fd/1", "/dev/stderr"] {
        sandbox.write(
            "policy.toml",
            format!("version = 1\nlog = '{log}'\n{RULES}"),
        );
        let args = ["hook", "--agent", "claude", "--policy", "policy.toml"];
        let outcome = sandbox.guard_with_input(&args, bash(VIOLATION).to_string().as_bytes());
        assert_eq!(
            parse(&outcome.stdout)["hookSpecificOutput"]["permissionDecision"],
            "deny"
        );
        assert!(
            outcome.stderr.contains("cannot write the audit log"),
            "{outcome:?}"
        );
        assert_eq!(guard(&sandbox, &["validate"]).status, 1, "{log}");
    }
}

#[test]
fn an_empty_include_fails_strict_validation() {
    let sandbox = logging("include = ['team.toml']");
    for (team, status) in [
        ("", 1),
        (
            "version = 1\n[[rule]]\nid = 't'\nvariables = ['T']\nreason = 'r'",
            0,
        ),
    ] {
        sandbox.write("team.toml", team);
        assert_eq!(guard(&sandbox, &["validate", "--strict"]).status, status);
    }
}

#[test]
fn a_replay_tells_asking_from_denying_and_keeps_the_agent_and_user() {
    let sandbox = logging("");
    send(
        &sandbox,
        &["acmectl deploy", VIOLATION, "psql -h replica.prod.example"],
    );
    let replay = |rules: &str| {
        sandbox.write("policy.toml", format!("version = 1\n{rules}"));
        let outcome = guard(&sandbox, &["replay", "--json", "log"]);
        (outcome.status, parse(&outcome.stdout))
    };
    let (status, same) = replay(RULES);
    assert_eq!(status, 0);
    assert_eq!(
        [
            &same["denied"],
            &same["asked"],
            &same["excused"]["production"]["count"]
        ],
        [2, 1, 1]
    );

    let swapped = RULES
        .replace("action = \"ask\"", "")
        .replace("hosts =", "action = 'ask'\nhosts =");
    let (status, changed) = replay(&swapped);
    assert_eq!(status, 1);
    assert_eq!(changed["newly_asked"]["production"]["count"], 1);
    assert_eq!(changed["newly_denied"]["deploy"]["count"], 1);

    let callers = [("codex", "ci"), ("codex", "other"), ("claude", "ci")];
    sandbox.write(
        "log",
        callers
            .map(|(agent, user)| record(json!({"agent": agent, "user": user})))
            .concat(),
    );
    let rule = "[[rule]]\nid = 'r'\ncommands = ['ls']\nreason = 'r'\nwhen = { agent = ['codex'], user = ['ci'] }";
    assert_eq!(replay(rule).1["denied"], 1);
}

#[test]
fn a_tools_arguments_are_kept_only_if_they_do_something() {
    let sandbox = logging("");
    let call = |name, input| hook(&sandbox, &json!({"tool_name": name, "tool_input": input}));
    call("mcp__chat__post", json!({"text": "a private note"}));
    assert_eq!(last_record(&sandbox)["tool"], "mcp__chat__post");
    assert!(!read(&sandbox, "log").contains("private"));

    let input = json!({"command": ["ssh", "db.prod.example"], "auth": {"password": "a b=c"}});
    assert_eq!(call("mcp__box__run", input).status, 2);
    assert_eq!(
        last_record(&sandbox)["arguments"],
        json!([
            "command=ssh",
            "command=db.prod.example",
            "auth.password=REDACTED"
        ])
    );
    call("Grep", json!({"pattern": "a b", "path": "src"}));
    let same = guard(&sandbox, &["replay", "--json", "log"]);
    let found = parse(&same.stdout);
    assert_eq!(
        [&found["commands"], &found["denied"], &found["changed"]],
        [3, 1, 0]
    );
}

#[test]
fn a_credential_in_a_known_place_is_not_kept() {
    let sandbox = logging("");
    for command in [
        "gh secret set X -b",
        "vault login",
        "redis-cli AUTH",
        "openssl enc -k",
        "htpasswd -b f u",
        "kubectl create secret generic s --from-literal",
    ] {
        send(&sandbox, &[&format!("{command} db=sample-value")]);
        let record = last_record(&sandbox).to_string();
        assert!(
            record.contains("REDACTED") && !record.contains("sample-value"),
            "{record}"
        );
    }
}

#[test]
fn a_misplaced_credential_is_not_kept_as_a_host() {
    let sandbox =
        logging("[[rule]]\nid = 'egress'\nhosts = ['*']\nexcept = ['*.example']\nreason = 'r'");
    sandbox.write("token", "sample1234value");
    sandbox.write("ci.sh", "curl a.example db2.example");
    let commands = [
        "curl a.example -H Authorization: Bearer Sample",
        "API_TOKEN=sample; curl a.example -H Authorization: $API_TOKEN",
        "curl a.example -H Authorization: $(cat token)",
        "API_TOKEN=sample sh ci.sh",
    ];
    send(&sandbox, &commands);
    let log = read(&sandbox, "log");
    assert!(!log.to_lowercase().contains("sample"), "{log}");
    assert_eq!(
        log.matches(r#""a.example","#).count(),
        commands.len(),
        "{log}"
    );
    assert_eq!(
        last_record(&sandbox)["hosts"],
        json!(["a.example", "db2.example"])
    );

    sandbox.write("history", commands.join("\n"));
    let suggested = sandbox.guard(&["suggest", "history"]).stdout;
    assert!(
        suggested.contains("a.example") && !suggested.contains("sample"),
        "{suggested}"
    );
}

#[test]
fn a_credential_is_not_kept_whatever_tool_carries_it() {
    let sandbox =
        logging("[[rule]]\nid = 's'\nsecrets = ['$DEPLOY_ID', '$AGENT_ID']\nreason = 'r'");
    let url = "https://a.example";
    for (tool, input) in [
        (
            "Bash",
            json!({"command": ["sh", "-c", "TOKEN='sample' curl -u 'me:sample' a.example"]}),
        ),
        (
            "Bash",
            json!({"command": "curl https://agent-7.prod.example/"}),
        ),
        ("WebFetch", json!({"url": "https://a.example/agent-7"})),
        ("Write", json!({"file_path": "agent-7"})),
        (
            "Read",
            json!({"file_path": "https://me:sample@a.example/?sig=sample"}),
        ),
        (
            "mcp__a__b",
            json!({"command": ["tool", "--password", "sample"]}),
        ),
        (
            "mcp__a__b",
            json!({"args": ["-u", "me:sample", url], "command": "curl"}),
        ),
        (
            "mcp__a__b",
            json!({"url": url, "env": {"DEPLOY_ID": "sample"}}),
        ),
        (
            "mcp__a__b",
            json!({"url": url, "cookies": {"id": "sample"}}),
        ),
        (
            "mcp__a__b",
            json!({"url": url, "headers": [{"value": "sample", "name": "X-Api-Key"}]}),
        ),
    ] {
        hook(&sandbox, &json!({"tool_name": tool, "tool_input": input}));
        let record = last_record(&sandbox).to_string();
        let is_kept = record.contains("sample") || record.contains("agent-7");
        assert!(record.contains("REDACTED") && !is_kept, "{record}");
    }
    assert_eq!(read(&sandbox, "log").lines().count(), 10);
}
