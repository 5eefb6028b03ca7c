//! `tests/data/cases.jsonl` through the real binary.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{parse, payload};
use crate::case::Case;
use crate::support::{GUARD, Outcome, Sandbox, data, finish, rule_of_denial};

/// Cases that guard gets wrong, each with the reason. One that passes must leave the list.
const KNOWN_GAPS: &[(&str, &str)] = &[];

fn case_lines() -> Vec<String> {
    let text = fs::read_to_string(data("cases.jsonl")).unwrap();
    let lines: Vec<String> = text.lines().map(str::to_owned).collect();
    assert!(lines.len() > 300);
    lines
}

/// A case, laid out in a fresh folder.
struct Stage {
    case: Case,
    sandbox: Sandbox,
}

impl Stage {
    fn new(line: &str) -> Self {
        let case: Case = serde_json::from_str(line).unwrap();
        assert_eq!(case.expect == "deny", case.rule.is_some(), "{}", case.id);
        let sandbox = Sandbox::new();
        for (path, content) in &case.files {
            sandbox.write(path, content);
        }
        for (path, target) in &case.links {
            let link = sandbox.directory.join(path);
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            symlink(target, link).unwrap();
        }
        Self { case, sandbox }
    }

    fn guard(&self, subcommand: &str, args: &[&str], stdin: &[u8]) -> Outcome {
        let mut command = self.sandbox.command(GUARD);
        command.args([subcommand, "--policy", &data("policy.toml")]);
        command.args(args).envs(&self.case.env);
        finish(command, stdin)
    }

    fn check(&self) -> Outcome {
        self.guard("check", &["--", &self.case.command], b"")
    }

    /// The surfaces whose answer differs from that of `check`.
    fn dissenters(&self, line: &str) -> Vec<&'static str> {
        let check = self.check();
        let rule = denying_rule(&check);
        let command = self.case.command.as_str();
        let same_json = |subcommand| {
            let outcome = self.guard(subcommand, &["--json", "-"], command.as_bytes());
            let object = parse(&outcome.stdout);
            outcome.status == check.status
                && object["verdict"] == verdict(rule)
                && object["rule"].as_str() == rule
                && object["message"].as_str() == check.stdout.strip_suffix('\n')
        };
        let hook = self.guard("hook", &[], &payload(command));
        let explain = self.guard("explain", &["--", command], b"");
        let agreements = [
            ("check --json", same_json("check")),
            ("explain --json", same_json("explain")),
            (
                "explain",
                explain.status == check.status && explain.stdout.ends_with(&check.stdout),
            ),
            (
                "hook",
                hook.status == 2 * check.status && hook.stderr == check.stdout,
            ),
            ("replay", self.replayed_rule(line).as_deref() == rule),
            ("test", self.passes_as_test(line, rule)),
        ];
        let dissenting = agreements.into_iter().filter(|(_, agrees)| !agrees);
        dissenting.map(|(surface, _)| surface).collect()
    }

    fn replayed_rule(&self, line: &str) -> Option<String> {
        let report = parse(
            &self
                .guard("replay", &["--json", "-"], line.as_bytes())
                .stdout,
        );
        assert_eq!(report["commands"], 1);
        report["newly_denied"].as_object()?.keys().next().cloned()
    }

    /// Whether `guard test` passes the case once it expects `rule`.
    fn passes_as_test(&self, line: &str, rule: Option<&str>) -> bool {
        let mut case: Value = parse(line);
        (case["expect"], case["rule"]) = (json!(verdict(rule)), json!(rule));
        let file = self.sandbox.home.join("case.jsonl");
        fs::write(&file, case.to_string()).unwrap();
        self.guard("test", &[file.to_str().unwrap()], b"").status == 0
    }
}

fn verdict(rule: Option<&str>) -> &'static str {
    if rule.is_some() { "deny" } else { "allow" }
}

/// The rule in the two lines that `check` printed, if it did.
fn denying_rule(check: &Outcome) -> Option<&str> {
    (!check.stdout.is_empty()).then(|| rule_of_denial(&check.stdout))
}

#[test]
fn every_case_gets_its_verdict_and_rule() {
    let mut wrong = Vec::new();
    for line in case_lines() {
        let stage = Stage::new(&line);
        let Case {
            id, command, rule, ..
        } = &stage.case;
        let check = stage.check();
        let is_right = denying_rule(&check) == rule.as_deref()
            && check.status == i32::from(rule.is_some())
            && check.stderr.is_empty();
        match (is_right, KNOWN_GAPS.iter().any(|(gap, _)| gap == id)) {
            (true, true) => wrong.push(format!("{id} passes: take it off the known gaps")),
            (false, false) => {
                wrong.push(format!("{id} {command:?}\n  wants {rule:?}, got {check:?}"))
            }
            _ => {}
        }
    }
    assert!(
        wrong.is_empty(),
        "{} wrong:\n{}",
        wrong.len(),
        wrong.join("\n")
    );
}

#[test]
fn every_surface_gives_one_verdict() {
    let mut split = Vec::new();
    for line in case_lines() {
        let stage = Stage::new(&line);
        let dissenters = stage.dissenters(&line);
        if !dissenters.is_empty() {
            split.push(format!("{}: {dissenters:?}", stage.case.id));
        }
    }
    assert!(split.is_empty(), "unlike `check`:\n{}", split.join("\n"));
}
