//! What the analysis asks of a policy.

use super::effect::FilePath;
use super::text::Text;

/// Something that is only worked out if a rule is about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topic {
    Reads,
    Secrets,
    Pushes,
    Sql,
    /// The values that variables are given.
    Values,
    Directory,
    Branch,
    Context,
    Server,
    Exists,
    LinkedWorktree,
}

/// What the policy lets the analysis take on trust.
pub(crate) trait Trust {
    /// Whether the script at this absolute path is run without being read.
    fn trusts_script(&self, path: &str) -> bool;
    /// Whether the output of this command may be evaluated, beyond the built-in start-up idioms.
    fn trusts_output(&self, argv: &[String]) -> bool;
    /// If the policy describes this tool: the path of each argument that it names, and its role.
    fn tool_arguments(&self, _name: &str) -> Option<Vec<(&str, &str)>> {
        None
    }
    /// Whether any rule is about this.
    fn asks(&self, _topic: Topic) -> bool {
        false
    }
    /// Whether a rule about reads, or about secrets, could be about this file.
    fn covers(&self, _topic: Topic, _file: &FilePath) -> bool {
        false
    }
    /// The paths under an absolute folder that a rule about reads, or `with_secrets` about those, could
    /// be about. Then whether the search was cut short.
    fn guarded_under(&self, _folder: &str, _with_secrets: bool) -> (Vec<Text>, bool) {
        (Vec::new(), false)
    }
    /// Whether the inherited value of this variable is a secret.
    fn is_secret_variable(&self, _name: &str) -> bool {
        false
    }
    /// Whether the output of this command is a secret.
    fn prints_secret(&self, _argv: &[Text]) -> bool {
        false
    }
}
