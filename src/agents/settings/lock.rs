//! The system settings that keep an agent from switching its hook off.

use super::dotted;
use crate::agents::Agent;

/// A system setting that keeps the agent from getting around the hook.
#[derive(Debug)]
pub(crate) struct Lock {
    pub pointer: &'static str,
    pub value: bool,
    /// What can happen without it.
    pub prevents: &'static str,
    /// What users give up for it.
    pub cost: &'static str,
}

/// The locks of a system install.
pub(crate) fn locks(agent: Agent) -> Vec<Lock> {
    let only_managed_hooks = |pointer| Lock {
        pointer,
        value: true,
        prevents: "another hook can rewrite a command after guard has seen it",
        cost: "users' and projects' own hooks no longer run",
    };
    let hooks_on = |pointer| Lock {
        pointer,
        value: true,
        prevents: "a user's settings can switch all hooks off",
        cost: "users can no longer switch all hooks off",
    };
    match agent {
        Agent::Claude | Agent::Copilot => vec![only_managed_hooks("/allowManagedHooksOnly")],
        Agent::Codex => vec![
            only_managed_hooks("/allow_managed_hooks_only"),
            hooks_on("/features/hooks"),
            Lock {
                pointer: "/features/unified_exec_tty",
                value: false,
                prevents: "the agent can type into a running shell, which no hook sees",
                cost: "the agent can no longer run programs on a terminal",
            },
        ],
        Agent::Gemini => vec![hooks_on("/hooksConfig/enabled")],
        Agent::Cursor | Agent::Opencode => Vec::new(),
    }
}

impl Lock {
    /// The setting as a person would write it.
    pub(crate) fn shown(&self) -> String {
        format!("{} = {}", dotted(self.pointer), self.value)
    }
}
