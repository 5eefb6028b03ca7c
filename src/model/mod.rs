//! The words that every other part uses. Nothing here touches a machine or knows a rule.

pub mod action;
pub mod effect;
pub mod host;
pub mod path;
pub mod request;
pub mod search;
pub mod secret;
pub mod situation;
pub mod text;
pub mod trust;
pub mod truth;
