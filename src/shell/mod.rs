//! The shell model: walks the tree as Bash would, and records effects where Bash would act.
//!
//! Every path is followed. Where paths meet, each variable, file and directory keeps all the
//! values that it may have. Nothing here knows a rule.

mod aliases;
mod arithmetic;
mod arrays;
mod assignment;
mod braces;
mod budget;
mod builtins;
mod choices;
mod code;
mod control;
mod expand;
mod fields;
mod file_changes;
mod files;
mod functions;
mod glob;
mod holes;
mod launch;
mod lists;
mod loops;
mod map;
mod operators;
mod parameter;
mod pattern;
mod process;
mod record;
mod redirect;
mod scopes;
mod scratch;
mod simple;
mod start_up;
mod state;
mod streams;
mod surroundings;
#[cfg(test)]
mod tests;
mod unknown_code;
mod value;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::action::Action;
use crate::analysis::Trust;
use crate::effect::{Effect, Unknown};
use crate::machine::Machine;
use crate::text::Text;

/// What the model starts from.
pub(crate) enum Start<'a> {
    Script(&'a str),
    /// What a tool does without a shell.
    Actions(Vec<Action>),
}

/// The effects of starting in `directory`. `length` is that of the text which spans refer to.
pub(crate) fn effects(
    start: Start,
    length: usize,
    directory: Text,
    machine: &dyn Machine,
    trust: &dyn Trust,
) -> Vec<Effect> {
    let mut shell = Shell {
        machine,
        trust,
        state: state::State::new(directory),
        flow: control::Flow::default(),
        plumbing: streams::Plumbing::default(),
        place: record::Place {
            span: 0..length,
            via: [].into(),
            text: record::TextKind::ORIGINAL,
        },
        effects: record::Effects::default(),
        budget: budget::Budget::new(),
        holes: holes::Holes::default(),
        calls: Vec::new(),
        scopes: Vec::new(),
        disk: BTreeMap::new(),
        links: BTreeMap::new(),
        whole_listings: BTreeMap::new(),
        depth: 0,
        site: 0,
        pipes_made: 0,
        lines_read: 0,
        skimmed: Vec::new(),
        written_names: BTreeSet::new(),
        files_visited: 0,
        seen: Seen::default(),
    };
    match start {
        Start::Script(text) => drop(shell.run_text(text)),
        Start::Actions(actions) => shell.perform(&Rc::from([]), actions),
    }
    shell.end_process();
    if let Some(limit) = shell.budget.exceeded() {
        shell.record_unknown(Unknown::Limit(limit), "");
    }
    scratch::revoke_if_shared(&mut shell.effects.list);
    shell.effects.list
}

struct Shell<'s> {
    machine: &'s dyn Machine,
    trust: &'s dyn Trust,
    state: state::State,
    flow: control::Flow,
    plumbing: streams::Plumbing,
    place: record::Place,
    effects: record::Effects,
    budget: budget::Budget,
    holes: holes::Holes,
    /// The functions and scripts that are running, outermost first.
    calls: Vec<functions::Call>,
    /// The names that each function call, or command with assignments before it, has made local.
    scopes: Vec<Vec<Text>>,
    /// The files that have been read, and what has been learnt about links.
    disk: BTreeMap<Text, Option<Rc<str>>>,
    links: BTreeMap<Text, Option<Text>>,
    whole_listings: glob::WholeListings,
    depth: usize,
    /// Where the current command starts in its own text.
    site: usize,
    pipes_made: usize,
    /// How often `read` has got on in known input, which is progress for a loop.
    lines_read: usize,
    /// The streams of loops that are no longer counted out. `read` may give any line that is left there.
    skimmed: Vec<map::Key>,
    /// The base names of all files that have been written, on any path.
    written_names: BTreeSet<Text>,
    /// By all searches for what `find` chooses.
    files_visited: usize,
    seen: Seen,
}

/// What has come up so far, on any path. Until it does, each command skips the work for it.
#[derive(Default)]
struct Seen {
    /// An alias or a hashed path.
    renaming: bool,
    /// A use of `$_`.
    last_argument: bool,
}
