//! The full check of a policy, which `validate` prints and the other commands begin with.

use clap::ValueEnum;
use serde_json::{Value, json};

use super::shown;
use crate::agents::Agent;
use crate::cli::judging::excerpt;
use crate::cli::terminal::{ALLOWED, DENIED, LOGGED, Palette, count, escape};
use crate::machine::System;
use crate::policy::{Policy, Problem, Project, Rules};

/// All that is wrong with a policy and a directory's project files.
pub(super) struct Review {
    name: String,
    rules: usize,
    /// There was no policy to check.
    pub is_missing: bool,
    problems: Vec<Problem>,
    notes: Vec<String>,
}

impl Review {
    pub(super) fn of(policy: &Policy, project: &Project, directory: &str) -> Self {
        let rules = Rules::new(policy, &project.sources, &System).in_directory(directory);
        let mut problems = [&policy.problems[..], &project.problems].concat();
        let mut further = rules.lint(directory);
        let agents = Vec::from_iter(Agent::value_variants().iter().map(|agent| agent.name()));
        further.extend(rules.lint_agents(&agents));
        // A value that is not even TOML needs no second complaint.
        further.retain(|new| {
            !(problems.iter()).any(|old| (&old.file, &old.place) == (&new.file, &new.place))
        });
        problems.append(&mut further);
        problems.sort_by_cached_key(|Problem { file, place, .. }| {
            let order = rules.sources().position(|source| source.name == *file);
            let place = place.as_ref().map(|place| (place.line, place.column));
            (order.unwrap_or(usize::MAX), file.clone(), place)
        });
        problems.dedup();
        Self {
            name: policy.name().to_owned(),
            rules: rules.tables().count(),
            is_missing: policy.sources.is_empty(),
            problems,
            notes: policy.revision_notes().collect(),
        }
    }

    /// For a command that cannot run under an invalid policy.
    pub(super) fn require_valid(&self) -> Result<(), String> {
        if self.is_valid() {
            return Ok(());
        }
        let errors = self.errors().map(|error| describe(error, Palette::PLAIN));
        Err(errors.collect::<String>() + "guard: correct the policy first")
    }

    fn errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| !problem.is_warning)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.errors().next().is_none()
    }

    pub(super) fn warnings(&self) -> usize {
        self.problems.len() - self.errors().count()
    }

    pub(super) fn text(&self, palette: Palette) -> String {
        let mut summary = match self.errors().count() {
            0 => palette.paint(ALLOWED, "valid") + ", " + &count(self.rules, "rule"),
            errors => palette.paint(DENIED, &count(errors, "error")),
        };
        if let warnings @ 1.. = self.warnings() {
            summary += &format!(", {}", count(warnings, "warning"));
        }
        let problems = (self.problems.iter()).map(|problem| describe(problem, palette));
        let notes = self.notes.iter().map(|note| format!("note: {note}\n"));
        let report: String = problems.chain(notes).collect();
        format!("{report}{}: {summary}\n", shown(&self.name))
    }

    pub(super) fn json(&self) -> Value {
        let problems = self.problems.iter().map(|problem| {
            json!({
                "severity": if problem.is_warning { "warning" } else { "error" },
                "file": problem.file,
                "line": problem.line(),
                "column": problem.place.as_ref().map(|place| place.column),
                "message": problem.fault.message,
                "fix": problem.fault.fix,
            })
        });
        let mut report = json!({
            "policy": self.name,
            "valid": self.is_valid(),
            "rules": self.rules,
            "problems": problems.collect::<Value>(),
        });
        if !self.notes.is_empty() {
            report["notes"] = json!(self.notes);
        }
        report
    }
}

fn describe(problem: &Problem, palette: Palette) -> String {
    let (style, label) = match problem.is_warning {
        true => (LOGGED, "warning"),
        false => (DENIED, "error"),
    };
    let label = palette.paint(style, label);
    let (message, fix) = (escape(&problem.fault.message), escape(&problem.fault.fix));
    let file = shown(&problem.file);
    let Some(place) = &problem.place else {
        return format!("{file}: {label}: {message}\n  fix: {fix}\n\n");
    };
    let (line, column) = (place.line.to_string(), place.column);
    let margin = excerpt::Margin {
        width: line.len() + 2,
        palette,
    };
    let excerpt = margin.line(&line, &place.text, Some(place.marked.clone()), style);
    format!("{file}:{line}:{column}: {label}: {message}\n{excerpt}  fix: {fix}\n\n")
}
