//! What a hook, as written, lets through.

use regex_lite::Regex;

use super::{Hook, Layout, SECONDS};
use crate::agents::Agent;

/// Each way in which the host would run a tool that `hook` did not allow.
pub(crate) fn open_failures(agent: Agent, hook: &Hook) -> Vec<String> {
    let (handler, Some(call)) = (&hook.handler, &hook.invocation) else {
        return Vec::new();
    };
    let (timeout_key, per_second) = agent.host().timeout;
    let timeout = &handler[timeout_key];
    let wrapper_limit = (SECONDS * per_second) as f64;
    let host_stops_first = timeout.as_f64().is_some_and(|limit| limit <= wrapper_limit);
    let wrapper_holds = call.timeout_program.is_some() && !host_stops_first;

    let mut failures = Vec::new();
    if !wrapper_holds && !(agent.host().blocks)(handler) {
        failures.push("the tool runs if guard crashes or hangs".to_owned());
    }
    if !timeout.is_null() && !timeout.is_number() {
        failures.push(format!("`{timeout_key}` is not a number"));
    }
    if (agent.host().needs_type || !handler["type"].is_null()) && handler["type"] != "command" {
        failures.push("its `type` is not `command`".to_owned());
    }
    if handler["async"] == true {
        failures.push("the host does not wait for an `async` hook".to_owned());
    }
    if handler.get("if").is_some() {
        failures.push("`if` keeps some calls from it".to_owned());
    }
    if let Some(other) = call.agent.as_ref().filter(|_| !call.is_for(agent)) {
        failures.push(format!("it answers as `{other}` would be answered"));
    }
    if !call.other_words.is_empty() {
        let words = call.other_words.join(" ");
        failures.push(format!("`{words}` may change guard's answer"));
    }
    failures
}

/// The tools that a file's hooks are not run for.
#[derive(Debug, Default)]
pub(crate) struct Unjudged {
    /// Those that any policy is about.
    pub tools: Vec<&'static str>,
    /// The read and search tools.
    pub readers: Vec<&'static str>,
    pub has_mcp: bool,
}

impl Unjudged {
    pub(crate) fn by(hooks: &[Hook], layout: &Layout) -> Self {
        let mut unjudged = Self::default();
        for event in layout.events {
            let is_missed = |tool: &&str| {
                let mut on_event = hooks.iter().filter(|hook| hook.list == event.list);
                !on_event.any(|hook| matches(hook.matcher.as_deref().unwrap_or(""), tool))
            };
            let missed = |tools: &'static str| tools.split_terminator('|').filter(is_missed);
            unjudged.tools.extend(missed(event.tools));
            unjudged.readers.extend(missed(event.readers));
            unjudged.has_mcp |= event.has_mcp && is_missed(&"mcp__server__tool");
        }
        unjudged
    }
}

/// Hosts differ on whether part of a name is enough, so only the whole counts.
fn matches(matcher: &str, tool: &str) -> bool {
    matches!(matcher, "" | "*")
        || Regex::new(&format!("^(?:{matcher})$")).is_ok_and(|pattern| pattern.is_match(tool))
}
