//! Each agent host's payload, reply and settings. Nothing here decides anything.

mod hosts;
mod json;
mod payload;
mod reply;
pub(crate) mod settings;
mod tools;

pub(crate) use hosts::{Agent, Switch};
pub(crate) use json::without_lone_surrogates;
pub(crate) use payload::{Payload, decode};
pub(crate) use reply::{Reply, asking_reply, reply};
