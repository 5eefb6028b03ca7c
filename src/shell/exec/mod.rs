//! Running commands in the current shell: control flow, calls, assignments and redirections.

pub mod aliases;
pub mod assignment;
pub mod context;
pub mod control;
mod disclosures;
mod expansion;
pub mod functions;
mod literal;
pub mod loops;
mod paths;
mod reads;
pub mod redirect;
pub mod simple;
pub mod streams;
mod variables;

use std::collections::BTreeSet;
use std::rc::Rc;

use super::values::map::{Key, Map};
use super::values::value::Variable;
use crate::model::text::Text;

/// What the commands that are under way keep track of, whichever path is being followed.
#[derive(Default)]
pub struct Running<'s> {
    /// The functions and scripts, outermost first.
    pub calls: Vec<functions::Call<'s>>,
    /// The aliases, which are not expanded again inside themselves.
    aliases: Vec<Text>,
    /// The names that each function call, or command with assignments before it, has made local.
    pub scopes: Vec<Vec<Text>>,
    /// How often `read` has got on in known input, which is progress for a loop.
    pub lines_read: usize,
    /// The streams of loops that are no longer counted out. `read` may give any line left there.
    pub skimmed: Vec<Key>,
    /// The variables as the latest program that can run any code got them.
    pub inherited: Map<Rc<Variable>>,
    /// The names and values of variables that need no more inference.
    pub explained: BTreeSet<(Text, Text)>,
    /// The files that have been given a secret, which may yet be removed.
    pub filings: Vec<disclosures::Filing>,
    /// Until `$_` has come up, commands skip the work of setting it.
    pub uses_last_argument: bool,
    /// Whether a `cd` that seems to fail may not, as a program has run, or may be caught by `$?`.
    pub trusts_cd: bool,
    /// Where the shell stays, after a `cd` to a missing folder whose outcome nothing has looked at.
    pub stranded_in: Option<Rc<[Text]>>,
}
