//! The shape of each host's settings, with guard's hook in its fail-closed form.

use serde_json::{Value, json};

use super::lock::Lock;
use super::{Invocation, Scope, Syntax, plugin};
use crate::agents::hosts::{Agent, Event};

/// Where guard belongs in one settings file. Places are JSON pointers, in TOML too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub agent: Agent,
    pub scope: Scope,
    pub syntax: Syntax,
    pub events: &'static [Event],
    pub locks: &'static [Lock],
}

/// A hook in a settings file that calls guard.
#[derive(Debug)]
pub(crate) struct Hook {
    pub list: &'static str,
    /// Its index in the list, and then in its group if the host has groups.
    pub index: usize,
    pub index_in_group: Option<usize>,
    pub handler: Value,
    pub matcher: Option<String>,
    /// `None` for OpenCode's entry, which only names the plugin.
    pub invocation: Option<Invocation>,
}

impl Layout {
    pub(crate) fn of(agent: Agent, scope: Scope) -> Self {
        let host = agent.host();
        let first_file = host.files[scope as usize].split(' ').next();
        let is_toml = first_file.is_some_and(|file| file.ends_with(".toml"));
        let has_locks = scope == Scope::System && host.lock_file.is_none();
        Self {
            agent,
            scope,
            syntax: if is_toml { Syntax::Toml } else { host.syntax },
            events: host.events,
            locks: if has_locks { host.locks } else { &[] },
        }
    }

    /// That of the file of locks, if the host has one apart from its hooks.
    pub(crate) fn of_lock_file(agent: Agent, scope: Scope) -> Option<Self> {
        (agent.host().lock_file.is_some() && scope == Scope::System).then(|| Self {
            events: &[],
            locks: agent.host().locks,
            ..Self::of(agent, scope)
        })
    }

    /// The same, with the events spelt as in `settings`.
    pub(crate) fn as_in(self, settings: &Value) -> Self {
        let events = (self.agent.host().respelt)(settings).unwrap_or(self.events);
        Self { events, ..self }
    }

    /// Whether the host wants `"version": 1` in the file.
    pub(super) fn is_versioned(&self) -> bool {
        self.agent.host().is_versioned && !self.events.is_empty()
    }

    /// Without a matcher, every host runs a hook for all tools.
    pub(super) fn matcher(event: &Event) -> Option<String> {
        (event.is_narrowed).then(|| format!("^({}|{})$", event.tools, event.readers))
    }

    /// The hook that runs `call` and blocks the tool on any failure.
    pub(super) fn handler(&self, event: &Event, call: &Invocation) -> Value {
        let mut handler = (self.agent.host().handler)(call, self.scope);
        if let Some(matcher) = Self::matcher(event) {
            handler["matcher"] = matcher.into();
        }
        handler
    }

    /// What goes into the event's list.
    pub(super) fn entry(&self, event: &Event, call: &Invocation) -> Value {
        let handler = self.handler(event, call);
        if self.agent.host().is_grouped {
            json!({"hooks": [handler]})
        } else {
            handler
        }
    }

    /// Those of [`Self::hooks`] that are install's: one without `--agent` was written by hand.
    pub(crate) fn own_hooks(&self, settings: &Value) -> Vec<Hook> {
        let mut hooks = self.hooks(settings);
        hooks.retain(|hook| (hook.invocation.as_ref()).is_none_or(|call| call.is_for(self.agent)));
        hooks
    }

    /// Every hook in `settings` that calls guard, in the file's order.
    pub(crate) fn hooks(&self, settings: &Value) -> Vec<Hook> {
        let is_grouped = self.agent.host().is_grouped;
        let mut hooks = Vec::new();
        for Event { list, .. } in self.events {
            for (index, entry) in items(settings.pointer(list)).iter().enumerate() {
                let handlers = match is_grouped {
                    true => items(entry.get("hooks")),
                    false => std::slice::from_ref(entry),
                };
                for (position, handler) in handlers.iter().enumerate() {
                    let invocation = self.invocation(handler);
                    if invocation.is_some() || handler == plugin::SYSTEM_URL {
                        hooks.push(Hook {
                            list,
                            index,
                            index_in_group: is_grouped.then_some(position),
                            handler: handler.clone(),
                            matcher: entry["matcher"].as_str().map(str::to_owned),
                            invocation,
                        });
                    }
                }
            }
        }
        hooks
    }

    fn invocation(&self, handler: &Value) -> Option<Invocation> {
        let starts_program =
            |key: &&str| handler[key].is_string() && (*key == "exec" || handler["args"].is_array());
        let Some(program_key) = self.agent.host().exec_key.filter(starts_program) else {
            let text = handler["bash"].as_str().or(handler["command"].as_str());
            return Invocation::from_shell_text(text?);
        };
        let argv: Option<Vec<String>> = std::iter::once(&handler[program_key])
            .chain(items(handler.get("args")))
            .map(|word| word.as_str().map(str::to_owned))
            .collect();
        Invocation::from_argv(&argv?)
    }
}

fn items(list: Option<&Value>) -> &[Value] {
    list.and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
