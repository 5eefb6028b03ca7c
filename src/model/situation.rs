//! The facts of the place where an effect happens, which a rule's conditions ask about.

use super::text::{Text, UNKNOWN};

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
    /// git's own folder as written, if the program is told it.
    pub repository: Option<Text>,
    /// Empty if the program says nothing of it, and likewise the server.
    pub context: Fact<Text>,
    /// Normalised. The shell takes loopback and a container's neighbours for none.
    pub server: Fact<Text>,
}

impl Whereabouts {
    /// Replaces each fact that `later` says something of.
    pub fn update(&mut self, later: &Self) {
        if !later.context.is_empty() {
            self.context.clear();
        }
        if !later.server.is_empty() {
            self.server.clear();
        }
        self.widen(later);
    }

    /// Adds the values of `other`.
    pub fn widen(&mut self, other: &Self) {
        self.directory = other.directory.clone().or(self.directory.take());
        self.repository = other.repository.clone().or(self.repository.take());
        for (ours, theirs) in [
            (&mut self.context, &other.context),
            (&mut self.server, &other.server),
        ] {
            ours.extend(theirs.iter().cloned());
            ours.sort_unstable();
            ours.dedup();
        }
    }
}

/// What git's files say of a directory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Checkout {
    pub branch: Fact<Text>,
    pub is_linked: Fact<bool>,
}

impl Checkout {
    pub fn unknown() -> Self {
        Self {
            branch: vec![Some(UNKNOWN.to_string())],
            is_linked: vec![Some(true), Some(false)],
        }
    }
}
