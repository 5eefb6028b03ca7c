//! What else a removal of a folder may take, when its path starts from something unknown.

use crate::model::path;
use crate::model::text::{NAME, Partial, Text};
use crate::shell::Shell;
use crate::shell::values::Origin;

impl Shell<'_> {
    /// The known path that removing the folder `written` may come to.
    pub fn also_removed(&mut self, written: &str) -> Option<Text> {
        if written.is_known() && !self.state.elsewhere {
            return None;
        }
        self.remote_home(written)
            .or_else(|| self.with_absent_variables_empty(written))
    }

    /// ssh starts a command in the home folder of some user.
    fn remote_home(&self, written: &str) -> Option<Text> {
        let absolute = path::absolute(self.state.directory(), written);
        let mut chars = absolute.chars();
        let (root, rest) = (chars.next()?, chars.as_str());
        let is_home = root == NAME
            || matches!(self.values.origin(root), Some(Origin::Variable(name)) if name == "HOME");
        let is_remote = self.state.elsewhere && self.state.container.is_none();
        (is_remote && is_home && matches!(rest, "" | "/*")).then(|| format!("/home/{NAME}{rest}"))
    }

    /// A variable that is set nowhere is empty, unless the command would have stopped at that.
    fn with_absent_variables_empty(&mut self, written: &str) -> Option<Text> {
        let may_be_empty = |hole: char| {
            matches!(self.values.origin(hole), Some(Origin::Variable(name)) if name != "HOME")
                && !self.values.is_checked(hole)
        };
        let bare = written.replace(may_be_empty, "");
        let is_worked_out = bare.is_known() && !bare.is_empty() && bare != written;
        // rm refuses these names.
        let is_refused = matches!(path::base_name(&bare), "." | "..");
        (is_worked_out && !is_refused && !self.state.options.no_unset).then_some(())?;
        (bare.ends_with('*') || bare == "/" || self.files().kind(&bare).is_some()).then_some(bare)
    }
}
