//! Each agent host's payload, reply and settings.

use crate::request::Request;
use crate::verdict::Denial;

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

/// What a hook process prints and how it exits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

/// The request in a hook payload, or `None` for a tool that guard does not judge.
/// `own_directory` is asked only if the payload gives no absolute directory.
pub(crate) fn decode(
    payload: &[u8],
    own_directory: &dyn Fn() -> String,
) -> Result<Option<Request>, Denial> {
    let _ = (payload, own_directory);
    Ok(None)
}

/// The reply that `agent` obeys, or that of plain `guard hook`.
pub(crate) fn reply(agent: Option<Agent>, denial: Option<&Denial>) -> Reply {
    let _ = (agent, denial);
    Reply::default()
}
