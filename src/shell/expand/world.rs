//! All that expansion needs from the shell around it.

use std::rc::Rc;

use super::Piece;
use crate::limits::Budget;
use crate::model::effect::Unknown;
use crate::model::text::Text;
use crate::model::truth::Truth;
use crate::shell::state::State;
use crate::shell::values::Values;
use crate::syntax::{List, Parsed, SyntaxError};

pub trait World {
    fn state(&self) -> &State<'_>;
    fn budget(&mut self) -> &mut Budget;
    fn values(&mut self) -> &mut Values;

    /// Gives `target`, which may be `name[subscript]` or a reference, one of `texts`.
    fn assign_text(&mut self, target: &str, texts: Vec<Text>);
    /// The possible outputs of a command substitution.
    fn substitute(&mut self, parsed: &Parsed) -> Vec<Text>;
    /// The path that stands for `<( )`, or with `reads` for `>( )`.
    fn substitute_process(&mut self, reads: bool, list: &Rc<List>) -> Text;
    /// The possible lists of names that one field becomes.
    fn match_names(&mut self, field: &[Piece]) -> Vec<Vec<Text>>;
    /// Expands a value in which Bash looks for substitutions, such as a prompt or a subscript.
    fn expand_again(&mut self, text: &str) -> Vec<Text>;
    /// Expands a prompt, whose unknown parts may hold substitutions too.
    fn expand_prompt(&mut self, text: &str) -> Vec<Text>;

    /// Follows each option from the current state, and joins where they end.
    fn for_each<T>(&mut self, options: Vec<T>, follow: impl FnMut(&mut Self, T));
    /// Follows `path`. Its effects count even if it is not `taken`.
    fn branch<T>(&mut self, taken: Truth, path: impl FnOnce(&mut Self) -> T) -> T;
    /// Runs `run` one level deeper, unless that is too deep.
    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> Option<T>;
    /// Bash may end its process here.
    fn may_exit(&mut self);
    /// Bash may give up here, on its subshell or else on the rest of the line.
    fn may_fail(&mut self);
    /// Prints a message to standard error.
    fn complain(&mut self, message: &str);
    fn report(&mut self, what: Unknown);
    fn report_error(&mut self, error: &SyntaxError);
}
