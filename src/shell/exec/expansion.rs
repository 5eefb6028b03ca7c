//! The shell as expansion sees it.

use std::rc::Rc;

use crate::limits::Budget;
use crate::model::effect::Unknown;
use crate::model::secret::Sink;
use crate::model::text::{Partial, Text, has_secret};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::expand::{self, Piece, World};
use crate::shell::state::State;
use crate::shell::values::Values;
use crate::shell::values::choices;
use crate::syntax::{self, List, Parsed, SyntaxError};

/// `text` without the lines of which nothing is known, if it has such and others.
fn without_unknown_lines(text: &str) -> Option<Text> {
    let is_kept = |line: &&str| !line.trim_end().is_wholly_unknown() || has_secret(line);
    let kept: Text = text.split_inclusive('\n').filter(is_kept).collect();
    (kept.len() < text.len() && !kept.trim().is_empty()).then_some(kept)
}

impl World for Shell<'_> {
    fn state(&self) -> &State<'_> {
        &self.state
    }

    fn budget(&mut self) -> &mut Budget {
        &mut self.budget
    }

    fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    fn assign_text(&mut self, target: &str, texts: Vec<Text>) {
        self.assign(target, &texts, false);
    }

    fn substitute(&mut self, parsed: &Parsed) -> Vec<Text> {
        let output = self.captured(|shell| {
            shell.nested(|shell| match parsed.lone_input_redirection() {
                Some(redirect) => shell.print_input(redirect),
                None => shell.run_parsed(parsed),
            })
        });
        let trimmed = |output: Text| output.replace('\0', "").trim_end_matches('\n').to_owned();
        let mut outputs = self.settle(&output);
        (outputs.iter()).for_each(|output| self.values.mark_substituted(output));
        // What is printed beside the lines that are followed for their secrets may be nothing.
        if !self.values.veils.is_empty() {
            outputs.extend(Vec::from_iter(
                outputs.iter().filter_map(|it| without_unknown_lines(it)),
            ));
        }
        choices::collect(outputs.into_iter().map(trimmed))
    }

    fn substitute_process(&mut self, reads: bool, list: &Rc<List>) -> Text {
        self.process_substitution(reads, list)
    }

    fn match_names(&mut self, field: &[Piece]) -> Vec<Vec<Text>> {
        if self.state.options.fail_glob && expand::joined(field).contains(['*', '?', '[']) {
            self.may_fail();
        }
        self.glob(field)
    }

    fn expand_again(&mut self, text: &str) -> Vec<Text> {
        let mut texts = None;
        if text.contains(['$', '`']) && self.budget.steps(8 + text.len() / 8) {
            let word = syntax::parse_expandable(text, self.depth);
            self.in_text(self.derived_text(), |shell| {
                texts = shell.deeper(|shell| expand::text(shell, &word));
                None
            });
        }
        texts.unwrap_or_else(|| vec![text.to_owned()])
    }

    fn expand_prompt(&mut self, text: &str) -> Vec<Text> {
        self.report_unknown_code(text);
        self.expand_again(text)
    }

    fn for_each<T>(&mut self, options: Vec<T>, mut follow: impl FnMut(&mut Self, T)) {
        self.each(options, |shell, option| {
            follow(shell, option);
            None
        });
    }

    fn branch<T>(&mut self, taken: Truth, path: impl FnOnce(&mut Self) -> T) -> T {
        match taken {
            Truth::Yes => path(self),
            Truth::Maybe => self.perhaps(path),
            Truth::No => self.aside(path),
        }
    }

    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut result = None;
        self.nested(|shell| {
            result = Some(run(shell));
            None
        });
        result
    }

    fn may_exit(&mut self) {
        self.flow.exited.add(&self.state, &mut self.budget);
    }

    fn may_fail(&mut self) {
        self.may_exit();
        if !self.flow.is_subshell {
            self.flow.failed.add(&self.state, &mut self.budget);
        }
    }

    fn complain(&mut self, message: &str) {
        self.print_error(message, &Sink::Printed);
    }

    fn report(&mut self, what: Unknown) {
        self.record_unknown(what, "");
    }

    fn report_error(&mut self, error: &SyntaxError) {
        self.record_error(error);
    }
}
