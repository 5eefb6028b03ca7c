//! Tests of guard as its users meet it. One binary keeps the link time down.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod acceptance;
mod agents;
mod authoring;
mod case;
mod fleet;
mod hook;
mod inline;
mod inline_secrets;
mod layers;
mod limits;
mod manual;
mod oracle;
mod programs;
mod released;
mod secrets;
mod support;
