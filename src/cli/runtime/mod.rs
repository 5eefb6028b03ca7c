//! What the binary puts in place of Rust's own runtime. This is the only module with `unsafe` code.

#![allow(unsafe_code)]

pub(super) mod backstop;
pub(super) mod recycler;
