//! What Python and JavaScript source would do.

use crate::action::{Action, Language, Surroundings};
use crate::text::Text;

/// The actions of `source`, which may hold holes. `argv` is the script's name (or `-c`) and arguments.
pub(crate) fn actions(
    language: Language,
    source: &str,
    argv: &[Text],
    around: &mut dyn Surroundings,
) -> Vec<Action> {
    let _ = (language, source, argv, around);
    Vec::new()
}
