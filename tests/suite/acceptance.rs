//! The case files whose cases may bring their own policy and home folder. They are judged on a
//! machine in memory, since some rules excuse the temporary folder.

use std::fs;

use guard::machine::Memory;
use guard::{Guard, Request};

use crate::case::Case;
use crate::support::{data, rule_of_denial};

const HOME: &str = "/home/dev";
const PROJECT: &str = "/home/dev/project";

fn machine(case: &Case) -> Memory {
    let place = |name: &str| match name.strip_prefix("~/") {
        Some(inside) => format!("{HOME}/{inside}"),
        None => format!("{PROJECT}/{name}"),
    };
    let shared = || fs::read_to_string(data("policy.toml")).unwrap();
    let mut machine = Memory::new()
        .with_variable("PATH", "/usr/bin:/bin")
        .with_variable("HOME", HOME)
        .with_variable("AGENT_ID", "agent-7")
        .with_file(&place(".keep"), "")
        .with_file("/policy.toml", case.policy.clone().unwrap_or_else(shared));
    for (name, value) in &case.env {
        machine = machine.with_variable(name, value);
    }
    for (name, content) in &case.files {
        machine = machine.with_file(&place(name), content.as_str());
    }
    for (name, target) in &case.links {
        machine = machine.with_link(&place(name), target);
    }
    machine
}

/// What is wrong with guard's answer, if anything.
fn fault(case: &Case) -> Option<String> {
    let machine = machine(case);
    let guard = Guard::load(Some("/policy.toml"), &machine);
    let judgement = guard.judge(&Request::shell(&case.command, PROJECT), &machine);
    let is_right = match &judgement.denial {
        None => case.expect == "allow",
        Some(denial) => {
            let asked = denial.message.replace("needs approval under", "denied by");
            let rule = rule_of_denial(&asked);
            let verdict = if denial.ask { "ask" } else { "deny" };
            let is_said = |secret: &String| denial.message.contains(secret);
            [verdict, "stop"].contains(&case.expect.as_str())
                && case.rule.as_ref().map_or(rule != "error", |it| it == rule)
                && !case.never_says.as_ref().is_some_and(is_said)
        }
    };
    (!is_right).then(|| format!("{} {:?}: {:?}", case.id, case.command, judgement.denial))
}

fn assert_all_right(file: &str, count: usize) {
    let text = fs::read_to_string(data(file)).unwrap();
    let cases = text.lines().map(|line| serde_json::from_str(line).unwrap());
    let wrong: Vec<String> = cases.filter_map(|case| fault(&case)).collect();
    assert_eq!(text.lines().count(), count);
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn bash_that_is_easily_misread() {
    assert_all_right("shell-model.jsonl", 12);
}

#[test]
fn what_guard_has_never_heard_of() {
    assert_all_right("open-world.jsonl", 128);
}

#[test]
fn what_the_manuals_say() {
    assert_all_right("manuals.jsonl", 440);
}

#[test]
fn task_files_and_settings() {
    assert_all_right("projects.jsonl", 144);
}

#[test]
fn secrets_and_reads() {
    assert_all_right("secrets.jsonl", 124);
}

#[test]
fn the_situation_and_the_packs() {
    assert_all_right("situation.jsonl", 118);
}

#[test]
fn public_incidents() {
    assert_all_right("incidents.jsonl", 104);
}
