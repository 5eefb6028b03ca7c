//! Lists, pipelines, branches and subshells.

use std::rc::Rc;

use super::literal;
use super::loops::LoopExits;
use crate::model::text::{NUMBER, Text, UNKNOWN};
use crate::shell::Shell;
use crate::shell::builtins::Trap;
use crate::shell::expand::{self, World, arithmetic};
use crate::shell::state::{Paths, Status, capped_directories};
use crate::shell::values::{Origin, choices};
use crate::syntax::{
    CaseArm, Command, CommandKind, Connector, List, Parsed, Pipeline, Statement, Word, bare_text,
};

/// Where the paths that leave early are waiting to be joined. Each process has its own.
#[derive(Default)]
pub struct Flow<'s> {
    pub is_subshell: bool,
    pub exited: Paths<'s>,
    /// Those on which an error makes Bash drop the rest of the line.
    pub failed: Paths<'s>,
    /// Present inside a function or sourced file.
    pub returned: Option<Paths<'s>>,
    /// The depth of the scope that `local` uses, or 0 outside a function.
    pub function_scope: usize,
    pub loops: Vec<LoopExits<'s>>,
    pub traps: Vec<Trap<'s>>,
}

impl Shell<'_> {
    pub fn run_parsed(&mut self, parsed: &Parsed) -> Status {
        let (outer, mut status) = (std::mem::take(&mut self.flow.failed), None);
        for line in parsed.list.split_inclusive(|statement| statement.ends_line) {
            status = self.run_list(line);
            if let Some(mut failed) = std::mem::take(&mut self.flow.failed).joined() {
                // The functions and redirections that it was inside have ended.
                for name in failed.variables.changed_keys(&self.state.variables) {
                    failed.uncover_to(&name, self.running.scopes.len());
                }
                failed.descriptors = self.state.descriptors.clone();
                self.merge(failed);
                status = None;
            }
        }
        self.flow.failed = outer;
        if let Some(error) = &parsed.error {
            self.record_error(error);
        }
        status
    }

    pub fn run_list(&mut self, list: &[Statement]) -> Status {
        let mut status = None;
        for statement in list {
            if self.budget.exceeded().is_some() {
                break;
            }
            // The folder may be one that guard cannot see, so both count.
            if let Some(earlier) = self.running.stranded_in.take() {
                let mut both = self.state.directories.to_vec();
                (earlier.iter()).for_each(|folder| choices::add(&mut both, folder.clone()));
                self.state.directories = capped_directories(both);
            }
            status = if statement.background {
                self.in_subshell(|shell| shell.run_statement(statement))
                    .and(None)
            } else {
                self.run_statement(statement)
            };
        }
        status
    }

    fn run_statement(&mut self, statement: &Statement) -> Status {
        let mut directories = Rc::clone(&self.state.directories);
        let filings = self.running.filings.len();
        let mut status = self.run_pipeline(&statement.first);
        // The paths that skip the pipelines since the last change of connector.
        let (mut skipping, mut previous) = (Paths::default(), None);
        let mut decided = literal::outcome(&statement.first, status);
        for (connector, pipeline) in &statement.rest {
            self.running.stranded_in = None;
            let runs_after = *connector == Connector::And;
            if decided.is_some_and(|outcome| outcome != runs_after) {
                continue;
            }
            decided = None;
            if !Rc::ptr_eq(&directories, &self.state.directories) {
                // The outcome of this `cd` is looked at, so it does not fail unnoticed.
                self.state.directory_before = None;
            }
            let turns = previous.replace(connector) != Some(connector);
            let arriving = turns.then(|| std::mem::take(&mut skipping));
            self.gather(&mut skipping);
            self.rejoin(arriving.unwrap_or_default());
            directories = Rc::clone(&self.state.directories);
            let next = self.run_pipeline(pipeline);
            status = match status {
                Some(outcome) if outcome == runs_after => next,
                Some(_) => status,
                None => next.filter(|&outcome| outcome != runs_after),
            };
        }
        let needs_success = |(connector, _): &(Connector, _)| *connector == Connector::And;
        if !statement.rest.is_empty() && statement.rest.iter().all(needs_success) {
            self.forget_cleared_filings(filings);
        }
        self.rejoin(skipping);
        status
    }

    fn run_pipeline(&mut self, pipeline: &Pipeline) -> Status {
        let (last, earlier) = pipeline.commands.split_last()?;
        let mut input: Option<Text> = None;
        let stage = |shell: &mut Self, command: &Command, input: Option<Text>| {
            shell.with_plumbing(|shell| {
                if let Some(input) = input {
                    shell.feed(&input);
                }
                shell.run_command(command)
            })
        };
        for command in earlier {
            input = Some(self.captured(|shell| stage(shell, command, input)));
        }
        let status = match input {
            None => self.run_command(last),
            Some(_) if self.state.options.last_pipe => stage(self, last, input),
            Some(_) => self.in_subshell(|shell| stage(shell, last, input)),
        };
        status.map(|outcome| outcome != pipeline.negated)
    }

    /// Runs `run` in a copy of the shell. Only what it writes outlasts it.
    pub fn in_subshell(&mut self, run: impl FnOnce(&mut Self) -> Status) -> Status {
        let mut outer_state = self.state.clone();
        let inner = Flow {
            is_subshell: true,
            returned: self.flow.returned.as_ref().map(|_| Paths::default()),
            function_scope: self.flow.function_scope,
            ..Flow::default()
        };
        let outer_flow = std::mem::replace(&mut self.flow, inner);
        let status = run(self).filter(|_| self.flow.exited.is_empty());
        self.end_process();
        (self.flow, self.running.stranded_in) = (outer_flow, None);
        outer_state.files = std::mem::take(&mut self.state.files);
        self.state = outer_state;
        status
    }

    /// Joins the paths that left early, and runs the traps.
    pub fn end_process(&mut self) {
        let exited = std::mem::take(&mut self.flow.exited);
        let returned = self.flow.returned.take();
        self.rejoin(exited);
        self.rejoin(returned.unwrap_or_default());
        self.run_traps_at_end();
    }

    pub fn run_command(&mut self, command: &Command) -> Status {
        let (outer_span, outer_site) = (self.recorder.move_to(&command.span), self.site);
        let status = self.with_plumbing(|shell| match &command.kind {
            CommandKind::Simple {
                assignments,
                arguments,
            } => {
                shell.site = command.span.start;
                shell.run_simple(assignments, arguments, &command.redirects)
            }
            CommandKind::Subshell(list) => shell.nested(|shell| {
                shell.in_subshell(|shell| {
                    shell.redirect_all(&command.redirects);
                    shell.run_list(list)
                })
            }),
            compound => shell.nested(|shell| {
                shell.redirect_all(&command.redirects);
                shell.run_compound(compound)
            }),
        });
        self.site = outer_site;
        if self.budget.exceeded().is_none() {
            self.recorder.move_to(&outer_span);
        }
        status
    }

    fn run_compound(&mut self, kind: &CommandKind) -> Status {
        match kind {
            CommandKind::Simple { .. } | CommandKind::Subshell(_) => {}
            CommandKind::Group(list) => return self.run_list(list),
            CommandKind::If {
                branches,
                otherwise,
            } => self.run_if(branches, otherwise),
            CommandKind::Loop { header, body } => self.run_loop(header, body),
            CommandKind::Case { subject, arms } => self.run_case(subject, arms),
            CommandKind::Test(words) => return self.run_test(words),
            CommandKind::Arithmetic(word) => {
                return arithmetic::of_word(self, word).map(|value| value != 0);
            }
            CommandKind::Function { name, body } => self.define_function(name, body),
            CommandKind::Coprocess { name, body } => {
                let output = self.captured(|shell| {
                    shell.feed(&UNKNOWN.to_string());
                    shell.run_command(body)
                });
                let picked = Origin::Picked(self.site, Rc::new([name.clone()]));
                let (reader, pipe) = (
                    self.values.of(picked).to_string(),
                    self.files().new_pipe(&output),
                );
                self.connect(&reader, &pipe);
                self.assign_list(name, vec![vec![reader, NUMBER.to_string()]]);
                self.assign_text(&format!("{name}_PID"), vec![NUMBER.to_string()]);
            }
        }
        None
    }

    fn run_if(&mut self, branches: &[(List, List)], otherwise: &List) {
        let mut ends = Paths::default();
        for (condition, body) in branches {
            let status = self.run_list(condition);
            self.running.stranded_in = None;
            match literal::outcome_of_list(condition, status) {
                Some(false) => continue,
                Some(true) => {
                    self.run_list(body);
                    return self.rejoin(ends);
                }
                None => {}
            }
            let not_taken = self.state.clone();
            self.run_list(body);
            self.gather(&mut ends);
            self.state = not_taken;
        }
        self.run_list(otherwise);
        self.rejoin(ends);
    }

    fn run_case(&mut self, subject: &Word, arms: &[CaseArm]) {
        expand::tilde_text(self, subject);
        let (mut ends, mut always_matches) = (Paths::default(), false);
        let falls_through = arms.iter().any(|arm| arm.continues);
        for arm in arms {
            let is_taken = literal::takes(subject, arm).filter(|_| !falls_through);
            if is_taken == Some(false) {
                continue;
            }
            for pattern in &arm.patterns {
                expand::text(self, pattern);
                always_matches |= bare_text(pattern) == Some("*");
            }
            let not_taken = self.state.clone();
            self.run_list(&arm.body);
            self.gather(&mut ends);
            if is_taken == Some(true) {
                return self.resume(ends);
            } else if arm.continues {
                self.merge(not_taken);
            } else {
                self.state = not_taken;
            }
        }
        if always_matches {
            self.resume(ends)
        } else {
            self.rejoin(ends)
        }
    }
}
