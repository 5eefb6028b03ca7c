//! guard works out what a Bash command would do and judges that against a policy.
//! It never runs anything and never opens a connection.
//!
//! [`Guard::judge`] is the one entry point: the hook and every subcommand call it.
//!
//! The default feature `cli` adds the `guard` binary. The library does not need it.

// Some inner items have no caller but the command line. The default build finds those with none.
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports),
    forbid(unsafe_code)
)]

#[cfg(feature = "cli")]
mod agents;
mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod formats;
#[cfg(fuzzing)]
pub mod fuzzing;
mod glob;
mod inline;
mod judge;
pub mod limits;
pub mod machine;
mod model;
mod policy;
mod programs;
mod shell;
mod syntax;
mod verdict;

pub use judge::Guard;
pub use model::request::{Call, Request};
pub use model::{effect, secret, text};
pub use verdict::{Denial, Finding, Judgement};
