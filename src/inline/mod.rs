//! What Python and JavaScript source would do.
//!
//! Each grammar's tree is lowered to one small language (`tree`), whose evaluator follows
//! constants and names into the library calls that `table` lists. Source that names none of
//! those calls is not parsed at all (`scan`).

mod data;
mod eval;
mod javascript;
mod library;
mod methods;
mod process;
mod python;
mod scan;
mod strings;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod value;
mod world;

use std::time::Instant;

use crate::action::{Action, Language, Surroundings};
use crate::effect::Unknown;
use crate::limits::DEADLINE;
use crate::text::Text;

/// The actions of `source`, which may hold holes. `argv` is the script's name (or `-c`) and arguments.
pub(crate) fn actions(
    language: Language,
    source: &str,
    argv: &[Text],
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    match scan::only_imports(language, source) {
        Some(modules) => modules.into_iter().map(Action::Module).collect(),
        None => evaluate(language, source, argv, around),
    }
}

fn evaluate(
    language: Language,
    source: &str,
    argv: &[Text],
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let deadline = Instant::now() + DEADLINE;
    let (program, problem) = tree::parse(language, source, deadline);
    let mut actions = eval::Evaluator::new(language, argv, around, deadline).run(&program);
    actions.extend(problem.map(unknown));
    actions
}

fn unknown(what: Unknown) -> Action {
    let cause = Text::new();
    Action::Unknown { what, cause }
}

/// Whether `word` is in a list separated by spaces. Such lists cost no relocations at start-up.
fn lists(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|b| *b == b' ')
        .any(|entry| entry == word.as_bytes())
}
