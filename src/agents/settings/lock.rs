//! The system settings that keep an agent from switching its hook off.

use super::dotted;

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

pub(in crate::agents) const fn only_managed_hooks(pointer: &'static str) -> Lock {
    Lock {
        pointer,
        value: true,
        prevents: "another hook can rewrite a command after guard has seen it",
        cost: "users' and projects' own hooks no longer run",
    }
}

pub(in crate::agents) const fn hooks_on(pointer: &'static str, value: bool) -> Lock {
    Lock {
        pointer,
        value,
        prevents: "a user's settings can switch all hooks off",
        cost: "users can no longer switch all hooks off",
    }
}

pub(in crate::agents) const fn no_terminal(pointer: &'static str) -> Lock {
    Lock {
        pointer,
        value: false,
        prevents: "the agent can type into a running shell, which no hook sees",
        cost: "the agent can no longer run programs on a terminal",
    }
}

impl Lock {
    /// The setting as a person would write it.
    pub(crate) fn shown(&self) -> String {
        format!("{} = {}", dotted(self.pointer), self.value)
    }
}
