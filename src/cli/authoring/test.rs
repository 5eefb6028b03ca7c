//! `guard test`.

use serde_json::{Value, json};

use super::cases::{self, Case, Stage, Verdict};
use super::{InForce, Outcome, finish, json_line, shown};
use crate::cli::terminal::{ALLOWED, DENIED, Palette, count, escape};
use crate::cli::{absolute, judging, verdict_name};
use crate::judge::Guard;
use crate::machine::{Memory, System};
use crate::model::path;
use crate::policy::{Key, Project, Rule, Source};
use crate::verdict::{Denial, Judgement};

/// Where tests run on their made-up machine.
const DIRECTORY: &str = "/work";

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// Case files: one JSON object a line, with "command" and "expect"
    #[arg(value_name = "CASES")]
    files: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    in_force: InForce,
}

struct Failure {
    /// The rule's id or the case's.
    name: Option<String>,
    file: String,
    line: usize,
    command: String,
    expected: String,
    judgement: Judgement,
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failures: Vec<Failure>,
    /// The rules that have no test which they must match.
    untested: Vec<String>,
    /// The rules that match one of those tests, which an exception then lets through.
    excused: Vec<String>,
}

impl Options {
    pub(super) fn run(&self) -> Outcome {
        // Checking reads the host lists, which the tests' own machines do not have.
        let (guard, project) = self.in_force.load_valid()?;
        let mut tally = Tally::default();
        for source in &guard.policy().sources {
            tally.run_rules(source, &guard, DIRECTORY, &cases::bare_machine());
        }
        let machine = machine_with(&project);
        for source in &project.sources {
            tally.run_rules(source, &guard, source.folder(), &machine);
        }
        for file in &self.files {
            for case in cases::read(file)? {
                tally.run_case(case, file, &guard);
            }
        }
        let report = if self.json {
            json_line(&tally.json())
        } else {
            tally.text(Palette::of_stdout())
        };
        finish(&report, tally.failures.is_empty())
    }
}

/// The bare machine with the project's files, as a guard finds those anew for each directory.
fn machine_with(project: &Project) -> Memory {
    let sources = project.sources.iter();
    let files = sources.flat_map(|source| source.files(&System).flatten());
    files.fold(cases::bare_machine(), |machine, (file, content)| {
        machine.with_file(file, content)
    })
}

impl Tally {
    fn run_rules(&mut self, source: &Source, guard: &Guard, directory: &str, machine: &Memory) {
        for rule in source.tables(Key::Rule).filter_map(Rule::of) {
            if !rule.table.has(Key::TestsDeny) && !rule.table.has(Key::TestsAsk) {
                self.untested.push(rule.id.to_owned());
            }
            let stage = Stage::of_rule(rule.table);
            let machine = stage.set(machine.clone(), directory);
            let keys = [Key::TestsDeny, Key::TestsAsk, Key::TestsAllow];
            for test in keys.into_iter().flat_map(|key| rule.table.entries(key)) {
                let command = test.text();
                let judgement = stage.judge(command, directory, guard, &machine);
                let is_excused = test.key() != Key::TestsAllow
                    && judgement.excused.iter().any(|id| id == rule.id);
                if is_excused && self.excused.last().is_none_or(|last| last != rule.id) {
                    self.excused.push(rule.id.to_owned());
                }
                match unmet_by_rule(rule, test.key(), &judgement) {
                    None => self.passed += 1,
                    Some(expected) => self.failures.push(Failure {
                        name: Some(rule.id.to_owned()),
                        file: source.name.clone(),
                        line: source.line_of(test.written()),
                        command: command.to_owned(),
                        expected,
                        judgement,
                    }),
                }
            }
        }
    }

    fn run_case(&mut self, case: Case, file: &str, guard: &Guard) {
        let machine = case.stage.set(cases::bare_machine(), DIRECTORY);
        let judgement = case.stage.judge(&case.command, DIRECTORY, guard, &machine);
        let Some(expected) = unmet_by_case(&case, judgement.denial.as_ref()) else {
            return self.passed += 1;
        };
        self.failures.push(Failure {
            name: case.id,
            file: path::normalise(&absolute(file)),
            line: case.line,
            command: case.command,
            expected,
            judgement,
        });
    }

    fn text(&self, palette: Palette) -> String {
        let failures = self.failures.iter().map(|failure| failure.text(palette));
        let mut text: String = failures.collect();
        if !self.untested.is_empty() {
            text += &format!("no tests.deny in: {}\n", self.untested.join(", "));
        }
        if !self.excused.is_empty() {
            text += &format!(
                "an exception lets tests through in: {}\n",
                self.excused.join(", ")
            );
        }
        let passed = format!("{} passed", count(self.passed, "test"));
        text += &match self.failures.len() {
            0 => palette.paint(ALLOWED, &passed),
            failed => format!(
                "{passed}, {}",
                palette.paint(DENIED, &format!("{failed} failed"))
            ),
        };
        text + "\n"
    }

    fn json(&self) -> Value {
        json!({
            "passed": self.passed,
            "failed": self.failures.len(),
            "untested": self.untested,
            "excused": self.excused,
            "failures": self.failures.iter().map(Failure::json).collect::<Value>(),
        })
    }
}

/// What should have become of a case, unless it did.
fn unmet_by_case(case: &Case, denial: Option<&Denial>) -> Option<String> {
    let (expected, fits): (_, fn(&Denial) -> bool) = match case.expect {
        Verdict::Allow => return denial.map(|_| "allowed".to_owned()),
        Verdict::Deny => ("denied", |denial| !denial.ask),
        Verdict::Ask => ("held for approval", |denial| denial.ask),
        Verdict::Stop => ("stopped", |_| true),
    };
    let is_by_rule = |denial: &Denial| case.rule.as_ref().is_none_or(|rule| *rule == denial.rule);
    let by = case.rule.as_ref().map(|rule| format!(" by {rule}"));
    (!denial.is_some_and(|denial| fits(denial) && is_by_rule(denial)))
        .then(|| expected.to_owned() + &by.unwrap_or_default())
}

/// What should have become of one of a rule's tests, unless it did.
fn unmet_by_rule(rule: Rule, key: Key, judgement: &Judgement) -> Option<String> {
    let id = rule.id;
    // `unresolved.possible` may have a rule that denies only log.
    let mut own = judgement.findings.iter().filter(|it| it.rule == id);
    let asks = own.clone().any(|finding| finding.asks);
    let is_matched = own.any(|finding| finding.denies == rule.denies());
    // A rule's tests are about the rule, so they hold while an exception to it lasts.
    let is_excused = judgement.excused.iter().any(|excused| excused == id);
    // A pack's tests know nothing of the rules that a policy puts beside it.
    let is_denied = judgement.denial.is_some() && !rule.table.source.is_built_in();
    match key {
        Key::TestsDeny | Key::TestsAsk if is_excused => None,
        Key::TestsAsk if !asks => Some(format!("held for approval by {id}")),
        // The person would never be asked.
        Key::TestsAsk if is_denied && judgement.denial.as_ref().is_some_and(|it| !it.ask) => {
            Some(format!("held for approval by {id}, and not denied"))
        }
        Key::TestsDeny if !is_matched && rule.denies() => Some(format!("denied by {id}")),
        Key::TestsDeny if !is_matched => Some(format!("logged by {id}")),
        Key::TestsAllow if is_matched && !rule.denies() => Some(format!("passed over by {id}")),
        Key::TestsAllow if is_matched || is_denied => Some("allowed".to_owned()),
        _ => None,
    }
}

impl Failure {
    fn text(&self, palette: Palette) -> String {
        let (file, line, expected) = (shown(&self.file), self.line, escape(&self.expected));
        let mut failed = palette.paint(DENIED, "failed");
        failed.extend(self.name.iter().map(|name| format!(" {}", escape(name))));
        let explanation = judging::explain(&self.command, &self.judgement, palette);
        let lines = explanation.lines().filter(|line| !line.is_empty());
        let indented: String = lines.flat_map(|line| ["  ", line, "\n"]).collect();
        format!("{file}:{line}: {failed}: should be {expected}\n{indented}\n")
    }

    fn json(&self) -> Value {
        let denial = self.judgement.denial.as_ref();
        json!({
            "name": self.name,
            "file": self.file,
            "line": self.line,
            "command": self.command,
            "expected": self.expected,
            "verdict": verdict_name(denial),
            "ask": denial.is_some_and(|denial| denial.ask),
            "rule": denial.map(|denial| &denial.rule),
            "message": denial.map(|denial| &denial.message),
        })
    }
}
