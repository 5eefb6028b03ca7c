//! guard works out what a Bash command would do and judges that against a policy.
//! It never runs anything and never opens a connection.
//!
//! [`Guard::judge`] is the one entry point: the hook and every subcommand call it.

mod action;
mod agents;
mod analysis;
#[doc(hidden)]
pub mod cli;
pub mod effect;
#[cfg(fuzzing)]
pub mod fuzzing;
mod host;
mod inline;
mod judge;
pub mod limits;
pub mod machine;
mod path;
mod policy;
mod programs;
mod request;
mod shell;
mod syntax;
pub mod text;
mod verdict;

pub use judge::Guard;
pub use request::{Call, Request};
pub use verdict::{Denial, Finding, Judgement};
