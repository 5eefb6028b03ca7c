//! The one reply that each host obeys.

use serde_json::json;

use super::Agent;
use crate::verdict::{Denial, ERROR};

/// What a hook process prints and how it exits.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub status: u8,
}

impl Reply {
    fn printing(stdout: String) -> Self {
        Self {
            stdout,
            ..Self::default()
        }
    }

    /// Status 2 with a reason on stderr stops the call in every host.
    fn failing(reason: &str) -> Self {
        Self {
            stdout: String::new(),
            stderr: format!("{reason}\n"),
            status: 2,
        }
    }
}

/// The reply that `agent` obeys, or that of plain `guard hook`.
pub(crate) fn reply(agent: Option<Agent>, denial: Option<&Denial>) -> Reply {
    let Some(denial) = denial else {
        return match agent {
            // With `failClosed`, Cursor takes silence for a failure.
            Some(Agent::Cursor) => Reply::printing("{\"permission\":\"allow\"}\n".to_owned()),
            // Elsewhere `allow` would skip the host's own approval.
            _ => Reply::default(),
        };
    };
    let reason = denial.message.as_str();
    // One key too many, and Codex runs the command.
    let object = match agent {
        // Copilot drops the reason that comes with status 2, so its errors are replies too.
        Some(Agent::Copilot) => {
            json!({"permissionDecision": "deny", "permissionDecisionReason": reason})
        }
        None | Some(Agent::Opencode) => return Reply::failing(reason),
        _ if denial.rule == ERROR => return Reply::failing(reason),
        Some(Agent::Claude | Agent::Codex) => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }}),
        Some(Agent::Gemini) => json!({"decision": "deny", "reason": reason}),
        Some(Agent::Cursor) => {
            json!({"permission": "deny", "agent_message": reason, "user_message": reason})
        }
    };
    Reply::printing(format!("{object}\n"))
}
