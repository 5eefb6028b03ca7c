//! Asking, conditions and exceptions, as the commands show them.

use std::fs;

use super::*;
use crate::support::{GUARD, finish};

const POLICY: &str = r#"version = 1

[[rule]]
id = "publish"
commands = "npm publish"
action = "ask"
unless.agent = "codex"
reason = "a person signs off releases"

[[rule]]
id = "data"
deletes = "data/**"
when = { branch = ["main", "release/*"], exists = true }
reason = "it has no backup"

[[exception]]
rules = "data"
values = "*.tmp"
when.directory = "**"
expires = 2999-01-31
reason = "scratch files"

[[exception]]
rules = "publish"
expires = 2020-01-31
reason = "the first release"

[[tool]]
names = "mcp__*__query"
arguments = { sql = "sql", "db.host" = "host" }
"#;

fn in_a_checkout() -> Sandbox {
    let sandbox = with_policy(POLICY);
    for file in [
        "data/a.csv",
        "data/b.tmp",
        ".git/refs/heads/main",
        ".git/objects/x",
    ] {
        sandbox.write(file, "");
    }
    sandbox.write(".git/HEAD", "ref: refs/heads/main\n");
    sandbox
}

#[test]
fn an_ask_is_a_denial_to_a_caller_that_knows_no_better() {
    let sandbox = in_a_checkout();
    let outcome = guard(&sandbox, &["check", "--json", "npm publish"]);
    let answer = json_of(&outcome);
    assert_eq!(
        (outcome.status, &answer["verdict"], &answer["ask"]),
        (1, &json!("deny"), &json!(true))
    );
    assert_eq!(answer["logged"], json!([]));
    let answer = json_of(&guard(
        &sandbox,
        &["check", "--json", "npm publish; rm data/a.csv"],
    ));
    assert_eq!((&answer["rule"], answer.get("ask")), (&json!("data"), None));
}

#[test]
fn check_takes_the_agent() {
    let sandbox = in_a_checkout();
    let status = |agent| guard(&sandbox, &["check", "--agent", agent, "npm publish"]).status;
    assert_eq!(["codex", "claude", "nobody"].map(status), [0, 1, 2]);
}

#[test]
fn a_condition_on_the_user_is_about_the_real_one() {
    let sandbox = Sandbox::new();
    let mut id = sandbox.command("id");
    id.arg("-un");
    let user = finish(id, b"").stdout;
    for (name, status) in [(user.trim(), 1), ("someone-else", 0)] {
        sandbox.write(
            "policy.toml",
            format!("{RULE}commands = 'x'\nwhen.user = '{name}'"),
        );
        let mut check = sandbox.command(GUARD);
        check.args(["check", "--policy", "policy.toml", "x"]);
        // Where /etc/passwd lacks the user, the variable stands in.
        let is_listed = fs::read_to_string("/etc/passwd")
            .unwrap()
            .contains(&format!("{}:", user.trim()));
        check.env(
            "USER",
            if is_listed {
                "someone-else"
            } else {
                user.trim()
            },
        );
        assert_eq!(finish(check, b"").status, status, "{name}");
    }
}

#[test]
fn explain_shows_the_situation_and_each_excuse() {
    let sandbox = in_a_checkout();
    let command = "rm data/b.tmp && npm publish";
    let answer = json_of(&guard(&sandbox, &["explain", "--json", command]));
    let removal = &answer["effects"][1];
    assert_eq!(
        (&answer["excused"], &removal["excused"]),
        (&json!(["data"]), &json!(["data"]))
    );
    assert_eq!(
        (&removal["removal"], &removal["situation"]["branch"]),
        (&json!(true), &json!(["main"]))
    );
    assert_eq!(
        answer["effects"][2]["rules"],
        json!([{"id": "publish", "action": "ask"}])
    );
    snapshot!(portable(
        &sandbox,
        &guard(&sandbox, &["explain", command]).stdout
    ));
}

#[test]
fn rules_lists_conditions_exceptions_and_tools() {
    let sandbox = in_a_checkout();
    let listed = json_of(&guard(&sandbox, &["rules", "--json"]));
    assert_eq!(
        listed["rules"][1]["when"],
        json!({"branch": ["main", "release/*"], "exists": true})
    );
    assert_eq!(
        [0, 1].map(|at| &listed["exceptions"][at]["expired"]),
        [false, true]
    );
    assert_eq!(
        listed["tools"][0]["arguments"],
        json!({"sql": "sql", "db.host": "host"})
    );
    snapshot!(guard(&sandbox, &["rules"]).stdout);
}

/// The `expected` of each failure of `guard test`.
fn failures(sandbox: &Sandbox, files: &[&str]) -> Vec<String> {
    let report = json_of(&guard(sandbox, &[&["test", "--json"], files].concat()));
    let failures = report["failures"].as_array().unwrap().iter();
    failures
        .map(|it| it["expected"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn tests_ask_fails_unless_a_person_would_be_asked() {
    let other = "[[rule]]\nid = 's'\nreason = 'r'\ncommands = 'b'\ntests.ask = 'b'";
    let tests = "tests.ask = ['a', 'c', 'a; b']\ntests.deny = 'a'\ntests.allow = 'a'";
    let sandbox = with_policy(format!(
        "{RULE}commands = 'a'\naction = 'ask'\n{tests}\n{other}"
    ));
    assert_eq!(
        failures(&sandbox, &[]),
        [
            "held for approval by r",
            "held for approval by r, and not denied",
            "allowed",
            "held for approval by s"
        ]
    );
}

#[test]
fn a_rules_tests_can_set_the_stage() {
    let rule = "writes = 'a'\nwhen = { directory = '~/app', branch = 'main', exists = true, agent = 'codex', user = 'ci' }";
    let stage = [
        "directory = '~/app'",
        "branch = 'main'",
        "files = { a = '' }",
        "agent = 'codex'",
        "user = 'ci'",
        "env.F = 'a'",
    ];
    let failed = |stage: &[&str]| {
        let tests = format!("[rule.tests]\ndeny = 'touch \"$F\"'\n{}", stage.join("\n"));
        failures(&with_policy(format!("{RULE}{rule}\n{tests}")), &[]).len()
    };
    assert_eq!(failed(&stage), 0);
    for left_out in 0..stage.len() {
        assert_eq!(
            failed(&[&stage[..left_out], &stage[left_out + 1..]].concat()),
            1,
            "{}",
            stage[left_out]
        );
    }
}

#[test]
fn a_case_tells_asking_from_denying() {
    let sandbox = in_a_checkout();
    let cases = ["ask", "stop", "deny", "allow"].map(|expect| {
        let asks = json!({"command": "npm publish", "expect": expect});
        let denies = json!({"command": "rm data/a", "expect": expect, "branch": "main", "files": {"data/a": ""}});
        format!("{asks}\n{denies}\n")
    });
    sandbox.write("cases.jsonl", cases.concat());
    assert_eq!(
        failures(&sandbox, &["cases.jsonl"]),
        ["held for approval", "denied", "allowed", "allowed"]
    );
}

#[test]
fn a_test_that_an_exception_lets_through_is_pointed_out() {
    let exception = "[[exception]]\nrules = 'force-push'\nreason = 'r'";
    let sandbox = with_policy(format!(
        "version = 1\ninclude = 'builtin:destructive@1'\n{exception}"
    ));
    let outcome = guard(&sandbox, &["test"]);
    assert_eq!(outcome.status, 0);
    assert!(
        outcome
            .stdout
            .starts_with("an exception lets tests through in: force-push\n"),
        "{outcome:?}"
    );
}

#[test]
fn a_test_can_call_a_tool() {
    let rule = "tools = 'mcp__db__*'\nexcept = 'mcp__db__list'\nwrites = '*.pem'";
    let tests = r#"tests.deny = ['tool:mcp__db__drop', 'tool:Write {"file_path": "a.pem"}', 'tool:mcp__dbx__drop']
        tests.allow = ['tool:mcp__db__list {"of": "a.pem"}', 'tool:mcp__db__list {of}']"#;
    let sandbox = with_policy(format!("{RULE}{rule}\n{tests}"));
    assert_eq!(failures(&sandbox, &[]), ["denied by r", "allowed"]);
}
