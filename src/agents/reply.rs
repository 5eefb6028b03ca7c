//! The one reply that each host obeys.

use serde_json::Value;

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
    fn giving_reason(form: &str, denial: &Denial) -> Self {
        let reason = Value::from(denial.message.as_str()).to_string();
        Self {
            stdout: form.replace('@', &reason) + "\n",
            ..Self::default()
        }
    }
}

/// The reply that `agent` obeys, or that of plain `guard hook`. It denies what would be asked.
pub(crate) fn reply(agent: Option<Agent>, denial: Option<&Denial>) -> Reply {
    let host = agent.map(Agent::host);
    let Some(denial) = denial else {
        return Reply {
            stdout: host.map_or("", |host| host.allowance).to_owned(),
            ..Reply::default()
        };
    };
    let replying = host.filter(|host| denial.rule != ERROR || host.drops_errors);
    match replying.and_then(|host| host.denial) {
        Some(form) => Reply::giving_reason(form, denial),
        // Status 2 with a reason on stderr stops the call in every host.
        None => Reply {
            stdout: String::new(),
            stderr: format!("{}\n", denial.message),
            status: 2,
        },
    }
}

/// The reply that has `agent` ask a person, if it has one and a person may overrule `denial`.
pub(crate) fn asking_reply(agent: Agent, denial: &Denial) -> Option<Reply> {
    let asking = agent.host().asking.as_ref().filter(|_| denial.ask)?;
    Some(Reply::giving_reason(asking.reply, denial))
}
