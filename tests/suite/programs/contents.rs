//! What ordinary programs read, print, keep, send and delete.
//!
//! Each line of a file in `tests/data/contents` is `deny` or `pass` and a command, which is judged
//! among the files of `project.json`.

use std::collections::BTreeMap;
use std::fs;

use crate::support::{GUARD, Sandbox, data, finish, rule_of_denial};

const SECRETS: &str = r#"
secrets = [".env", ".env.*", "*.key", "*.key.*", "token.json", "$CI_TOKEN"]
except = [".env.example"]
send_to = ["vault.example"]
"#;

fn assert_verdicts(file: &str, matcher: &str) {
    let read = |name| fs::read_to_string(data(&format!("contents/{name}"))).unwrap();
    let sandbox = Sandbox::new();
    let files: BTreeMap<String, String> = serde_json::from_str(&read("project.json")).unwrap();
    for (name, content) in files {
        sandbox.write(name, content);
    }
    let rule = format!("version = 1\n[[rule]]\nid = 'kept'\nreason = 'it is kept'\n{matcher}");
    let policy = sandbox.write("../policy.toml", rule);
    let (lines, mut wrong) = (read(file), Vec::new());
    for line in lines.lines().filter(|line| !line.starts_with('#')) {
        let (verdict, text) = line.split_once(' ').unwrap();
        let mut command = sandbox.command(GUARD);
        command.args(["check", "--policy", &policy, "-"]);
        command.env("CI_TOKEN", "mark-six-3d7b");
        let outcome = finish(command, text.as_bytes());
        let rule = (outcome.status != 0).then(|| rule_of_denial(&outcome.stdout));
        if rule != (verdict == "deny").then_some("kept") || outcome.stdout.contains("mark-") {
            wrong.push(format!("{line}\n  {outcome:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_secret_is_not_printed() {
    assert_verdicts("printed.txt", SECRETS);
    assert_verdicts("idioms.txt", SECRETS);
}

#[test]
fn a_secret_is_not_left_in_another_file() {
    assert_verdicts("kept.txt", SECRETS);
}

#[test]
fn a_secret_is_sent_only_where_it_may_go() {
    assert_verdicts("sent.txt", SECRETS);
}

#[test]
fn a_file_is_not_read_by_any_program() {
    assert_verdicts("read.txt", "reads = ['hr/**']");
}

#[test]
fn a_file_is_not_deleted_by_any_means() {
    assert_verdicts("deleted.txt", "deletes = ['data/**']");
}
