//! What Python and JavaScript source would do.
//!
//! Both are read into one small language (`tree`), whose evaluator follows
//! constants and names into the library calls that `table` lists. The strings given to any other
//! library call are `unexplained`, unless they are data (`inert`). Python that can have neither kind
//! of effect is not parsed at all (`scan`), and neither are statements unconnected to one (`prune`).

mod data;
mod databases;
mod dotenv;
mod eval;
mod files;
mod inert;
mod javascript;
mod joining;
mod library;
mod literals;
mod methods;
mod network;
mod picking;
mod process;
mod prune;
mod python;
mod scan;
mod secrets;
mod strings;
mod table;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod unexplained;
pub(crate) mod unread;
mod value;

use std::time::{Duration, Instant};

use self::scan::Relevant;
use crate::limits::Limit;
use crate::model::action::{Action, Language, Surroundings};
use crate::model::effect::Unknown;
use crate::model::text::Text;

/// Reading this much source costs one of the shell's steps.
const SOURCE_BYTES_PER_STEP: usize = 8;

/// The actions of `source`, which may hold holes. `argv` is the script's name (or `-c`) and arguments.
/// What cannot be read within `time`, or with half of the steps that are left, is a limit.
#[inline(never)]
pub(crate) fn actions(
    language: Language,
    source: &str,
    argv: &[Text],
    time: Duration,
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let affordable = around.steps_left() / 2 * SOURCE_BYTES_PER_STEP;
    let head = &source[..source.floor_char_boundary(affordable)];
    let is_cut = head.len() < source.len();
    let source = match head.rsplit_once('\n') {
        Some((lines, _)) if is_cut => lines,
        _ => head,
    };
    around.spend(source.len() / SOURCE_BYTES_PER_STEP);
    let relevant = match language {
        Language::Python => scan::relevant(source, around),
        _ => Relevant::All,
    };
    let mut actions = match relevant {
        Relevant::Imports(modules) => modules.into_iter().map(Action::Module).collect(),
        Relevant::Part(part) => evaluate(language, &[&part, source], argv, time, around),
        Relevant::All => evaluate(language, &[source], argv, time, around),
    };
    actions.extend(is_cut.then(|| unknown(Unknown::Limit(Limit::Steps))));
    actions
}

/// The actions of the first of `versions` that is valid, or else of the last.
fn evaluate(
    language: Language,
    versions: &[&str],
    argv: &[Text],
    time: Duration,
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let started = Instant::now();
    let time_left = || time.saturating_sub(started.elapsed());
    let (mut program, mut problem) = (tree::Expr::Unknown, None);
    for source in versions {
        (program, problem) = match language {
            Language::Python => python::parse(source, time_left()),
            _ => javascript::parse(source),
        };
        if !matches!(problem, Some(Unknown::Invalid(_))) {
            break;
        }
    }
    // Stopping short of the deadline leaves time to judge what was found.
    let deadline = Instant::now() + time_left() * 4 / 5;
    let mut actions = eval::Evaluator::new(language, argv, around, deadline).run(&program);
    actions.extend(problem.map(unknown));
    actions
}

fn unknown(what: Unknown) -> Action {
    let cause = Text::new();
    Action::Unknown { what, cause }
}
