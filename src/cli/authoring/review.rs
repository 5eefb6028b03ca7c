//! The full check of a policy, which `validate` prints and the other commands begin with.

use serde_json::{Value, json};

use super::shown;
use crate::cli::terminal::{ALLOWED, DENIED, FAINT, LOGGED, Palette, count, escape};
use crate::machine::System;
use crate::policy::{Matcher, Place, Policy, Problem, Project, Severity};

/// The most characters of a line that are shown on either side of a problem's start.
const CONTEXT: usize = 100;

/// All that is wrong with a policy and a directory's project files.
pub(super) struct Review {
    name: String,
    rules: usize,
    /// There was no policy to check.
    pub is_missing: bool,
    problems: Vec<Problem>,
}

impl Review {
    pub(super) fn of(policy: &Policy, project: &Project, directory: &str) -> Self {
        let matcher = Matcher::new(policy, &project.sources, &System);
        let mut problems = [&policy.problems[..], &project.problems].concat();
        let mut further = [matcher.lint(), matcher.lint_folders(directory)].concat();
        // A value that is not even TOML needs no second complaint.
        further.retain(|new| {
            !problems
                .iter()
                .any(|old| (&old.file, &old.place) == (&new.file, &new.place))
        });
        problems.append(&mut further);
        let order = |file: &str| matcher.sources().position(|source| source.name == file);
        problems.sort_by_cached_key(|problem| {
            let place = problem
                .place
                .as_ref()
                .map(|place| (place.line, place.column));
            (
                order(&problem.file).unwrap_or(usize::MAX),
                problem.file.clone(),
                place,
            )
        });
        problems.dedup();
        Self {
            name: policy.name().to_owned(),
            rules: matcher.rules().count(),
            is_missing: policy.sources.is_empty(),
            problems,
        }
    }

    /// For a command that cannot run under an invalid policy.
    pub(super) fn require_valid(&self) -> Result<(), String> {
        let errors = self
            .problems
            .iter()
            .filter(|problem| problem.severity == Severity::Error);
        let report: String = errors
            .map(|error| describe(error, Palette::PLAIN))
            .collect();
        if report.is_empty() {
            return Ok(());
        }
        Err(format!("{report}guard: correct the policy first"))
    }

    fn number_of(&self, severity: Severity) -> usize {
        let problems = self.problems.iter();
        problems
            .filter(|problem| problem.severity == severity)
            .count()
    }

    pub(super) fn is_valid(&self) -> bool {
        self.number_of(Severity::Error) == 0
    }

    pub(super) fn has_warnings(&self) -> bool {
        self.number_of(Severity::Warning) > 0
    }

    pub(super) fn text(&self, palette: Palette) -> String {
        let mut summary = match self.number_of(Severity::Error) {
            0 => format!(
                "{}, {}",
                palette.paint(ALLOWED, "valid"),
                count(self.rules, "rule")
            ),
            errors => palette.paint(DENIED, &count(errors, "error")),
        };
        if let warnings @ 1.. = self.number_of(Severity::Warning) {
            summary += &format!(", {}", count(warnings, "warning"));
        }
        let problems = self
            .problems
            .iter()
            .map(|problem| describe(problem, palette));
        format!(
            "{}{}: {summary}\n",
            problems.collect::<String>(),
            shown(&self.name)
        )
    }

    pub(super) fn json(&self) -> Value {
        let problems = self.problems.iter().map(|problem| {
            json!({
                "severity": severity_name(problem.severity),
                "file": problem.file,
                "line": problem.line(),
                "column": problem.place.as_ref().map(|place| place.column),
                "message": problem.fault.message,
                "fix": problem.fault.fix,
            })
        });
        json!({
            "policy": self.name,
            "valid": self.is_valid(),
            "rules": self.rules,
            "problems": problems.collect::<Value>(),
        })
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

fn describe(problem: &Problem, palette: Palette) -> String {
    let style = match problem.severity {
        Severity::Error => DENIED,
        Severity::Warning => LOGGED,
    };
    let label = palette.paint(style, severity_name(problem.severity));
    let (message, fix) = (escape(&problem.fault.message), escape(&problem.fault.fix));
    let file = shown(&problem.file);
    let Some(place) = &problem.place else {
        return format!("{file}: {label}: {message}\n  fix: {fix}\n\n");
    };
    let (lead, marked, rest) = excerpt(place);
    let number = place.line.to_string();
    let gutter = |number: &str| palette.paint(FAINT, &format!("  {number} |"));
    let underline = palette.paint(style, &"^".repeat(marked.chars().count().max(1)));
    format!(
        "{file}:{number}:{}: {label}: {message}\n{} {lead}{marked}{rest}\n{} {}{underline}\n  fix: {fix}\n\n",
        place.column,
        gutter(&number),
        gutter(&" ".repeat(number.len())),
        " ".repeat(lead.chars().count()),
    )
}

/// The line before, at and after the problem, as it will be printed.
fn excerpt(place: &Place) -> (String, String, String) {
    let part = |from: usize, to: usize| {
        let chars = place.text.chars().take(to).skip(from);
        escape(&chars.collect::<String>().replace('\t', " ")).into_owned()
    };
    let start = place.column - 1;
    let end = start + place.width.min(CONTEXT);
    (
        part(start.saturating_sub(CONTEXT), start),
        part(start, end),
        part(end, start + CONTEXT),
    )
}
