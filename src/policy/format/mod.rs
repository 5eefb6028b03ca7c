//! The format of a policy file: its keys, the reader, and the checks that run at every load.

pub mod clues;
pub mod document;
pub mod reader;
pub mod structure;
pub mod tables;
