//! Programs whose effects depend on files or on the commands before them, through the whole judge.

mod client_cases;
mod clients;
mod contents;
mod data_words;
mod find;
mod forges;
mod git;
mod limits;
mod make;
mod packages;
mod runners;
mod scripts;
mod settings;
mod task_runners;
mod version_control;
mod writers;

use crate::support::{Sandbox, data, rule_of_denial};

const HOSTS: Option<&str> = Some("forbidden-hosts");
const IDENTITY: Option<&str> = Some("identity");
const MODULES: Option<&str> = Some("internal-modules");
const UNRESOLVED: Option<&str> = Some("unresolved");
const ALLOWED: Option<&str> = None;

/// Checks the rule that denies each command under `policy`, and reports every difference at once.
#[track_caller]
fn assert_rules_under(sandbox: &Sandbox, policy: &str, cases: &[(Option<&str>, &str)]) {
    let mut wrong = Vec::new();
    for (expected, command) in cases {
        let outcome = sandbox.guard(&["check", "--policy", policy, command]);
        let found = (outcome.status != 0).then(|| rule_of_denial(&outcome.stdout));
        if found != *expected {
            wrong.push(format!("{command}\n  wanted {expected:?}\n  {outcome:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn assert_rules(sandbox: &Sandbox, cases: &[(Option<&str>, &str)]) {
    assert_rules_under(sandbox, &data("policy.toml"), cases);
}
