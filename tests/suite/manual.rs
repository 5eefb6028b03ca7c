//! Running the examples of a page of the manual.
//!
//! A block whose first line is a comment with a file's name is saved under that name. In a
//! `console` block, each line after `$ ` is run by bash and must print what follows it, where `…`
//! stands for any text.

use std::path::Path;

use crate::support::{GUARD, Sandbox, finish};

pub enum Step<'a> {
    Save { name: &'a str, text: &'a str },
    Run { command: &'a str, output: &'a str },
}

/// Runs a page's examples in order in an empty folder, and counts the commands.
pub fn follow(page: &str) -> usize {
    let (sandbox, steps) = (Sandbox::new(), steps(page));
    for step in &steps {
        step.take(&sandbox);
    }
    (steps.iter().filter(|step| matches!(step, Step::Run { .. }))).count()
}

pub fn steps(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        if language == "console" {
            steps.extend(block.split("\n$ ").skip(1).map(|example| {
                let (command, output) = example.split_once('\n').unwrap_or((example, ""));
                Step::Run { command, output }
            }));
        } else {
            let name = text.lines().next().and_then(|line| line.strip_prefix("# "));
            let name = name.expect("a block that is neither run nor saved");
            steps.push(Step::Save { name, text });
        }
    }
    steps
}

impl Step<'_> {
    pub fn take(&self, sandbox: &Sandbox) {
        match *self {
            Self::Save { name, text } => drop(sandbox.write(name, text)),
            Self::Run { command, output } => {
                let printed = run(sandbox, command);
                assert!(
                    fits(output.trim_end(), printed.trim_end()),
                    "$ {command}\n{printed}"
                );
            }
        }
    }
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
