//! What a program does with its arguments.
//!
//! [`families`] describes each program as a row, beside the behaviour that says what a row cannot.
//! [`catalog`] finds the row and pairs each word with a role, and [`call`] turns roles into actions.

mod call;
mod catalog;
mod families;
mod unexplained;

pub(crate) use crate::formats::secret_names::is_secret_name;
pub(crate) use catalog::Catalog;
pub(crate) use catalog::described::{Clash, Meaning};
pub(crate) use catalog::outline::Outline;
pub(crate) use families::git::checkouts;
pub(crate) use unexplained::lists_names;
