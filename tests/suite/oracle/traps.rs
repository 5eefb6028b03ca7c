//! Commands that parsers get wrong, each with every argv that bash ran for it.

use guard::Request;
use serde::Deserialize;

use super::{covers, guard, is_unparsed, runs};
use crate::support::data;

#[derive(Deserialize)]
struct Trap {
    command: String,
    runs: Vec<Vec<String>>,
}

#[test]
fn every_run_is_found_and_data_never_runs() {
    let (guard, machine) = guard();
    let machine = machine.with_variable("x", "abc");
    let lines = std::fs::read_to_string(data("parser-traps.jsonl")).unwrap();
    let (mut wrong, mut refused) = (Vec::new(), Vec::new());
    for line in lines.lines() {
        let trap: Trap = serde_json::from_str(line).unwrap();
        let judgement = guard.judge(&Request::shell(&trap.command, "/work"), &machine);
        if is_unparsed(&judgement) {
            refused.push(trap.command);
            continue;
        }
        for real in &trap.runs {
            if !runs(&judgement).any(|reported| covers(reported, real)) {
                wrong.push(format!("{:?}: {real:?} is missed", trap.command));
            }
        }
        if runs(&judgement).any(|argv| argv.first().is_some_and(|program| program == "z")) {
            wrong.push(format!("{:?}: z is said to run", trap.command));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(refused.len() <= 2, "unparsed: {refused:#?}");
}
