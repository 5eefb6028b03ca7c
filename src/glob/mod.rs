//! Wildcards and folder walks, for the shell, the programs and the policy alike.

pub mod braces;
pub mod finding;
pub mod partial;
pub mod path_glob;
pub mod pathname;
pub mod pattern;
pub mod walk;
