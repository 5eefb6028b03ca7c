//! The facts of the place where an effect happens, which a rule's conditions ask about.

use super::text::Text;

/// The values that a fact may have. `None` is a path on which it does not exist, and a hole is what
/// cannot be known. It is empty if no rule asks for it.
pub(crate) type Fact<T> = Vec<Option<T>>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Situation {
    /// The working directory, absolute.
    pub directory: Fact<Text>,
    /// The current git branch there.
    pub branch: Fact<Text>,
    /// What the program would act on, such as the kube context.
    pub context: Fact<Text>,
    /// The host that the effect happens on, or is sent to.
    pub server: Fact<Text>,
    /// Whether the effect's path exists. Both values stand for not knowing.
    pub exists: Fact<bool>,
    pub linked_worktree: Fact<bool>,
}

/// What a program knows of the situation that it works in, beyond the shell's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Whereabouts {
    /// As written, if the program changes to one, as with `git -C`.
    pub directory: Option<Text>,
    pub context: Fact<Text>,
    pub server: Fact<Text>,
}
