//! Policies, and the commands for their authors.

/// Compares text with the snapshot that is named after the test alone.
macro_rules! snapshot {
    ($text:expr) => {
        insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
            insta::assert_snapshot!($text);
        })
    };
}

mod asking;
mod commands;
mod docs;
mod errors;
mod lock;
mod pack_list;
mod packs;
mod possible;
mod programs;
mod projects;
mod reach;
mod revisions;
mod saved_files;
mod situation;
mod speaker;

use serde_json::{Value, json};

use crate::support::{Outcome, Sandbox, rule_of_denial};

/// The start of a policy whose one rule still needs a matcher.
const RULE: &str = "version = 1\n\n[[rule]]\nid = \"r\"\nreason = \"it is off limits\"\n";

/// A sandbox whose `policy.toml` holds `text`.
fn with_policy(text: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", text);
    sandbox
}

/// Runs `guard ARGS --policy policy.toml`.
fn guard(sandbox: &Sandbox, args: &[&str]) -> Outcome {
    sandbox.guard(&[args, &["--policy", "policy.toml"]].concat())
}

fn json_of(outcome: &Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
}

/// What the hook says about `command` in a folder of the sandbox, without the sandbox's path.
fn hook_in(sandbox: &Sandbox, folder: &str, options: &[&str], command: &str) -> Option<String> {
    let directory = sandbox.directory.join(folder);
    let call = json!({"tool_name": "Bash", "cwd": directory, "tool_input": {"command": command}});
    let args = [&["hook", "--policy", "policy.toml"], options].concat();
    let outcome = sandbox.guard_with_input(&args, call.to_string().as_bytes());
    if outcome.status == 0 {
        assert_eq!(outcome.stderr, "");
        return None;
    }
    assert_eq!(outcome.status, 2, "{outcome:?}");
    rule_of_denial(&outcome.stderr);
    Some(portable(sandbox, &outcome.stderr))
}

fn hook(sandbox: &Sandbox, command: &str) -> Option<String> {
    hook_in(sandbox, ".", &[], command)
}

/// The rule that denies, or `allow`.
fn verdict(denial: Option<String>) -> String {
    denial.as_deref().map_or("allow", rule_of_denial).to_owned()
}

fn portable(sandbox: &Sandbox, text: &str) -> String {
    text.replace(sandbox.directory.parent().unwrap().to_str().unwrap(), "")
}
