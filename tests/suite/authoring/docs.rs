//! The examples in the policy reference and the guide, run in order in an empty folder.
//!
//! A block whose first line is a comment with a file's name is saved under that name. In a
//! `console` block, each line after `$ ` is run by bash and must print what follows it, where `…`
//! stands for any text.

use std::path::Path;

use super::*;
use crate::support::{GUARD, finish};

/// Runs a page's examples and counts the commands.
fn follow(page: &str) -> usize {
    let sandbox = Sandbox::new();
    let mut commands = 0;
    for block in page.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        if language == "console" {
            for example in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let output = run(&sandbox, command);
                assert!(
                    fits(expected.trim_end(), output.trim_end()),
                    "$ {command}\n{output}"
                );
                commands += 1;
            }
        } else {
            let name = body.lines().next().and_then(|line| line.strip_prefix("# "));
            sandbox.write(name.expect("a block that is neither run nor saved"), body);
        }
    }
    commands
}

fn run(sandbox: &Sandbox, line: &str) -> String {
    let mut bash = sandbox.command("bash");
    let script = format!("PATH=$1:$PATH; exec 2>&1; {line}");
    bash.args(["-c", &script, "bash"])
        .arg(Path::new(GUARD).parent().unwrap());
    finish(bash, b"").stdout
}

fn fits(expected: &str, output: &str) -> bool {
    let pieces: Vec<String> = expected.split('…').map(regex_lite::escape).collect();
    let pattern = format!("(?s)^{}$", pieces.join(".*"));
    regex_lite::Regex::new(&pattern).unwrap().is_match(output)
}

#[test]
fn the_guide_works_as_written() {
    assert!(follow(include_str!("../../../docs/guide.md")) >= 10);
}

#[test]
fn the_reference_works_as_written() {
    assert!(follow(include_str!("../../../docs/policy.md")) >= 3);
}

#[test]
fn the_pages_on_conditions_and_authoring_work_as_written() {
    assert!(follow(include_str!("../../../docs/conditions.md")) >= 6);
    assert!(follow(include_str!("../../../docs/authoring.md")) >= 4);
}

#[test]
fn the_companys_policy_works_as_written() {
    assert!(follow(include_str!("../../../docs/company.md")) >= 11);
}
