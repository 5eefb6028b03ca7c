//! What a program does with its arguments.

use crate::action::{Action, Surroundings};
use crate::text::Text;

/// Whether the program with this base name has a table.
pub(crate) fn has_table(name: &str) -> bool {
    let _ = name;
    false
}

/// What the program `argv[0]` would do, by the table for its base name or the rule for having none.
pub(crate) fn actions(argv: &[Text], around: &mut dyn Surroundings) -> Vec<Action> {
    let _ = (argv, around);
    Vec::new()
}

/// A command line as its program reads it, for comparing with a `commands` pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Outline {
    /// Subcommands, under their main names, and operands, in order.
    pub operands: Vec<Text>,
    /// Each flag, unbundled and under the main name in its table, with its value if it has one.
    pub flags: Vec<(Text, Option<Text>)>,
}

/// The outline of `argv`, which may be a pattern whose words hold `*`.
pub(crate) fn outline(argv: &[Text]) -> Outline {
    let operands = argv.iter().skip(1).cloned().collect();
    Outline {
        operands,
        flags: Vec::new(),
    }
}
