//! Each host's settings: where guard's hook goes in them, and how to put it in and take it out.
//! Everything here works on text, and `cli::setup` does the I/O.

mod document;
mod edit;
mod invocation;
mod layout;
pub(super) mod lock;
pub(crate) mod plugin;
mod review;

pub(crate) use document::{Document, Syntax, dotted, repeated_key};
pub(crate) use edit::{Undo, install, uninstall};
pub(crate) use invocation::{Invocation, SECONDS, is_guard};
pub(crate) use layout::{Hook, Layout};
pub(crate) use review::{Unjudged, open_failures};

/// Whose settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Scope {
    /// Every user's, with the settings that keep hooks switched on
    System,
    /// This user's, in every project
    User,
    /// Those of the project in the current directory
    Project,
}

impl Scope {
    /// The name on guard's command line.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Project => "project",
        }
    }
}
