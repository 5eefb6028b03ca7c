//! The structure that the parser found, for tree-sitter to confirm.
//!
//! The skeleton is ASCII and holds only structure. Each command without a list in it is `x`, and
//! each is followed by `;` whatever its real operator: `a <<E | b && f() { c; }` is `x;x;{ x;};`.

use std::cell::RefCell;

use tree_sitter::{Parser, TreeCursor};

use super::Span;
use crate::model::text::has_word;

/// The kinds of node that stand for a command with lists in it.
const COMPOUNDS: &str =
    "compound_statement subshell if_statement while_statement for_statement case_statement";

/// Most lines have one of a few short skeletons, such as `{ x;};`, so these are confirmed only once.
const MOST_KEPT: usize = 32;
const LONGEST_KEPT: usize = 24;

thread_local! {
    static PARSER: RefCell<Option<Parser>> = RefCell::new(parser());
    static CONFIRMED: RefCell<Vec<Skeleton>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Skeleton {
    pub text: String,
    /// Where each command lies in `text`, in the order of their ends.
    commands: Vec<Span>,
}

impl Skeleton {
    /// Ends the command whose text begins at `start`.
    pub fn end_command(&mut self, start: usize) {
        self.commands.push(start..self.text.len());
        self.text.push(';');
    }

    /// Whether it is `x;x;…`, of which tree-sitter's reading is known beforehand.
    fn is_flat(&self) -> bool {
        let mut commands = self.commands.iter().zip((0..).step_by(2));
        self.text.len() == 2 * self.commands.len()
            && self.text.as_bytes().chunks(2).all(|pair| pair == b"x;")
            && commands.all(|(span, start)| *span == (start..start + 1))
    }

    /// Whether tree-sitter finds the same commands in the same places. Leaves the skeleton empty.
    pub fn confirm(&mut self) -> bool {
        let agrees = CONFIRMED.with_borrow_mut(|kept| {
            if self.is_flat() || kept.contains(self) {
                return true;
            }
            let agrees = commands_in(&self.text).is_some_and(|found| found == self.commands);
            if agrees && kept.len() < MOST_KEPT && self.text.len() <= LONGEST_KEPT {
                kept.push(self.clone());
            }
            agrees
        });
        self.text.clear();
        self.commands.clear();
        agrees
    }
}

fn parser() -> Option<Parser> {
    let mut parser = Parser::new();
    let grammar = tree_sitter_bash::LANGUAGE.into();
    parser.set_language(&grammar).ok()?;
    Some(parser)
}

fn commands_in(text: &str) -> Option<Vec<Span>> {
    let tree = PARSER.with_borrow_mut(|parser| parser.as_mut()?.parse(text, None))?;
    let mut found = Vec::new();
    collect(&mut tree.walk(), &mut found);
    (!tree.root_node().has_error()).then_some(found)
}

/// Adds the commands at and after the cursor, with all that they hold.
fn collect(cursor: &mut TreeCursor, found: &mut Vec<Span>) {
    loop {
        let node = cursor.node();
        let kind = node.kind();
        if kind != "command" && cursor.goto_first_child() {
            collect(cursor, found);
            cursor.goto_parent();
        }
        if kind == "command" || has_word(COMPOUNDS, kind) {
            found.push(node.byte_range());
        }
        if !cursor.goto_next_sibling() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tree_sitter_reads_a_flat_skeleton_as_it_is_taken_to() {
        let mut skeleton = Skeleton::default();
        for _ in 0..100 {
            let start = skeleton.text.len();
            skeleton.text.push('x');
            skeleton.end_command(start);
            assert!(skeleton.is_flat());
            assert_eq!(commands_in(&skeleton.text), Some(skeleton.commands.clone()));
        }
        skeleton.commands.swap(0, 1);
        assert!(!skeleton.confirm());
    }
}
