//! Each agent host's payload, reply and settings. Nothing here decides anything.

mod json;
mod payload;
mod reply;
pub(crate) mod settings;
mod tools;

pub(crate) use json::without_lone_surrogates;
pub(crate) use payload::decode;
pub(crate) use reply::{Reply, reply};

/// An agent host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
    Opencode,
}

impl Agent {
    /// The name on guard's command line.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
            Self::Cursor => "cursor",
            Self::Opencode => "opencode",
        }
    }
}
