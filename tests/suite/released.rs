//! What guard 0.1.0 (commit 86532ff) wrote must keep working. Never regenerate `tests/data/released`.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Sandbox, data, rule_of_denial};

const POLICY: &str = "etc/guard/policy.toml";
const LOCK: &str = "etc/guard/policy.toml.lock";
const DIGEST: &str = "f1f255d191bdca38b0c37e378c9bb4839ad0484d22e1460ead8e274663e165c1";

/// The text of each file, by its relative path.
type Files = BTreeMap<String, String>;

fn files_in(folder: &Path) -> Files {
    let mut files = Files::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let (name, path) = (entry.file_name().into_string().unwrap(), entry.path());
        if path.is_dir() {
            let below = files_in(&path).into_iter();
            files.extend(below.map(|(rest, text)| (format!("{name}/{rest}"), text)));
        } else {
            files.insert(name, fs::read_to_string(path).unwrap());
        }
    }
    files
}

/// A root with the locked policy, which uses every key and includes every pack.
fn with_policy() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files_in(Path::new(&data("released/policy"))) {
        sandbox.write(format!("etc/guard/{name}"), text);
    }
    sandbox
}

#[track_caller]
fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    let outcome = sandbox.guard(&[args, &["--json"]].concat());
    serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
}

/// The rule by which the hook denies `command`.
fn denied_by(sandbox: &Sandbox, options: &[&str], command: &str) -> Option<String> {
    let payload = json!({"tool_name": "Bash", "tool_input": {"command": command}}).to_string();
    let args = [&["hook", "--policy", POLICY], options].concat();
    let outcome = sandbox.guard_with_input(&args, payload.as_bytes());
    (outcome.status != 0).then(|| rule_of_denial(&outcome.stderr).to_owned())
}

#[track_caller]
fn holds_until_the_policy_changes(sandbox: &Sandbox, options: &[&str]) {
    let rule = |command| denied_by(sandbox, options, command);
    assert_eq!(rule("ls"), None);
    assert_eq!(rule("AGENT_ID=x make").as_deref(), Some("agent-identity"));
    assert_eq!(rule("curl ledger.example").as_deref(), Some("production"));
    sandbox.write("etc/guard/hosts.txt", "other.example\n");
    assert_eq!(rule("ls").as_deref(), Some("error"));
}

#[test]
fn the_policy_is_valid_and_passes_its_tests() {
    let sandbox = with_policy();
    let validation = report(&sandbox, &["validate", "--policy", POLICY]);
    assert_eq!(validation["valid"], true, "{validation}");
    assert_eq!(validation["rules"], 18);
    let tests = sandbox.guard(&["test", "--policy", POLICY]);
    assert_eq!(tests.status, 0, "{tests:?}");
}

#[test]
fn the_lock_holds() {
    let sandbox = with_policy();
    let rules = report(&sandbox, &["rules", "--policy", POLICY]);
    assert_eq!(rules["locked"], true);
    assert_eq!(rules["digest"], DIGEST);
    holds_until_the_policy_changes(&sandbox, &[]);
}

#[test]
fn the_digest_holds_with_the_lock_and_without_it() {
    holds_until_the_policy_changes(&with_policy(), &["--expect-digest", DIGEST]);
    let bare = with_policy();
    fs::remove_file(bare.directory.join(LOCK)).unwrap();
    holds_until_the_policy_changes(&bare, &["--expect-digest", DIGEST]);
}

#[test]
fn replay_reads_every_call_in_the_log() {
    let log = data("released/audit.jsonl");
    let replay = report(&with_policy(), &["replay", "--policy", POLICY, &log]);
    // The last line records a payload that held no call.
    assert_eq!(replay["first_unreadable"], format!("{log}:10"));
    let counts = ["commands", "denied", "changed"].map(|key| replay[key].as_u64());
    assert_eq!(counts, [9, 7, 0].map(Some), "{replay}");
    assert_eq!(replay["logged"]["deploys"]["count"], 1);
}

/// The settings before and after `guard install AGENT --scope SCOPE --pin`.
struct Install {
    agent: &'static str,
    scope: &'static str,
    before: Files,
    after: Files,
}

impl Install {
    fn all() -> impl Iterator<Item = Self> {
        ["claude", "codex", "gemini", "copilot", "cursor", "opencode"]
            .into_iter()
            .flat_map(|agent| ["system", "user", "project"].map(|scope| Self::read(agent, scope)))
    }

    /// Each install is one text, so that no host takes these files for the checkout's settings.
    fn read(agent: &'static str, scope: &'static str) -> Self {
        let record = data(&format!("released/installs/{agent}-{scope}.txt"));
        let record = fs::read_to_string(record).unwrap();
        let files = |when| -> Files {
            (record.split("==> "))
                .filter_map(|section| section.strip_prefix(when)?.split_once('\n'))
                .map(|(path, text)| (path.to_owned(), text.to_owned()))
                .collect()
        };
        Self {
            agent,
            scope,
            before: files("before "),
            after: files("after "),
        }
    }

    /// What `command` makes of `settings`.
    fn run(&self, command: &[&str], settings: &Files) -> Files {
        let sandbox = root_with(settings);
        let target = [self.agent, "--scope", self.scope, "--root", "."];
        let outcome = sandbox.guard(&[command, &target].concat());
        assert_eq!(outcome.status, 0, "{target:?}: {outcome:?}");
        let mut files = files_in(&sandbox.directory);
        files.retain(|path, _| !path.starts_with("etc/guard/") && !path.starts_with("usr/"));
        files
    }
}

fn root_with(settings: &Files) -> Sandbox {
    let sandbox = with_policy();
    for (path, text) in settings {
        sandbox.write(path, text);
    }
    for program in ["usr/local/bin/guard", "usr/bin/timeout"] {
        fs::set_permissions(sandbox.write(program, ""), Permissions::from_mode(0o755)).unwrap();
    }
    sandbox
}

#[test]
fn doctor_finds_each_install_sound() {
    for install in Install::all() {
        let report = report(&root_with(&install.after), &["doctor", "--root", "."]);
        let [hook] = &report["hooks"].as_array().unwrap()[..] else {
            panic!("{} {}: {report}", install.agent, install.scope)
        };
        assert_eq!(hook["agent"], install.agent);
        assert_eq!(hook["fails_closed"], true, "{report}");
        assert_eq!(report["policies"][0]["digest"], DIGEST);
        for finding in report["findings"].as_array().unwrap() {
            // Codex waits for a person's trust, and Copilot for a file that is root's.
            let is_the_hosts_condition = matches!(
                (install.agent, install.scope, finding["id"].as_str()),
                ("codex", _, Some("untrusted")) | ("copilot", "system", Some("disabled"))
            );
            assert!(
                finding["level"] != "error" || is_the_hosts_condition,
                "{finding}"
            );
        }
    }
}

#[test]
fn doctor_names_the_tools_that_an_install_lacks_once_a_rule_is_about_them() {
    for install in Install::all().filter(|install| install.scope == "system") {
        for (matcher, tool) in [
            ("reads = ['/srv/**']", "(?i)read|view"),
            ("tools = ['x']", "MCP"),
        ] {
            let sandbox = root_with(&install.after);
            let rule = format!("version = 1\n[[rule]]\nid = 'r'\n{matcher}\nreason = 'r'");
            sandbox.write(POLICY, rule);
            fs::remove_file(sandbox.directory.join(LOCK)).unwrap();
            let unjudged = || {
                let report = report(&sandbox, &["doctor", "--root", "."]);
                let mut findings = report["findings"].as_array().unwrap().iter();
                let finding = findings.find(|finding| finding["id"] == "unjudged-tools")?;
                Some(
                    finding["message"]
                        .as_str()?
                        .split_once("run for")?
                        .1
                        .to_owned(),
                )
            };
            // OpenCode's plugin has always passed on every call.
            let names_it = |tools: String| regex_lite::Regex::new(tool).unwrap().is_match(&tools);
            assert_eq!(
                unjudged().is_some_and(names_it),
                install.agent != "opencode"
            );
            sandbox.guard(&["install", install.agent, "--scope", "system", "--root", "."]);
            assert_eq!(unjudged(), None, "{}", install.agent);
        }
    }
}

#[test]
fn installing_again_replaces_each_hook_and_keeps_its_pin() {
    let command = ["install", "--binary", "/usr/local/bin/guard-next"];
    for install in Install::all() {
        let replaced = install.run(&command, &install.after);
        let text = String::from_iter(replaced.values().cloned());
        assert!(
            text.contains("guard-next") && text.contains(DIGEST),
            "{text}"
        );
        assert_eq!(install.run(&["uninstall"], &replaced), install.before);
    }
}

#[test]
fn uninstall_restores_what_was_there_before() {
    for install in Install::all() {
        assert_eq!(install.run(&["uninstall"], &install.after), install.before);
    }
}
