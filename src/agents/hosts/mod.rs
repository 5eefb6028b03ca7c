//! What tells the agent hosts apart. Each is one entry in [`entries`].

mod entries;

use serde_json::Value;

use super::json::Json;
use super::settings::lock::Lock;
use super::settings::{Invocation, Scope, Syntax};
use super::tools::Tool;

/// What a host sends, how it is answered, where its settings are, and how they hold a hook.
pub(crate) struct Host {
    pub name: &'static str,
    /// The name of its client on `PATH`.
    pub program: &'static str,

    /// Its own tools, by their names between blanks.
    pub(super) tools: &'static [(&'static str, Tool)],
    /// Knows its payloads, if it has no tool but those. Other hosts load each other's hooks, so a
    /// name that one lacks is looked up with the rest.
    pub(super) sends: Option<fn(&Json<'_>) -> bool>,

    /// The reply that denies a call, with `@` for the reason. Without one, status 2 does.
    pub denial: Option<&'static str>,
    /// Whether an error needs that reply too, as the reason that comes with status 2 is dropped.
    pub drops_errors: bool,
    /// The reply that allows a call. Most hosts get none: `allow` would skip their own approval.
    pub allowance: &'static str,
    pub(super) asking: Option<Asking>,

    /// The folder of the settings, by scope. Empty if the host has no such scope.
    pub folders: [&'static str; 3],
    /// The variable that moves the user's folder, and the path below its value.
    pub moved_by: Option<(&'static str, &'static str)>,
    /// On macOS, the system's files whose names start so lie in this other folder.
    pub on_macos: Option<(&'static str, &'static str)>,
    /// The files that the host takes hooks or locks from, by scope. Install edits the first.
    /// A final slash stands for the JSON files in a folder, of which install's is `guard.json`.
    pub files: [&'static str; 3],
    /// The file of guard's plugin, by scope, if the host has no hook protocol.
    pub plugin: Option<[&'static str; 3]>,
    /// That of its files which are not TOML.
    pub syntax: Syntax,
    /// Whether the host wants `"version": 1` beside its hooks.
    pub is_versioned: bool,
    /// Whether an event's list holds groups, each a matcher and its hooks.
    pub is_grouped: bool,
    pub events: &'static [Event],
    /// The events as these settings spell them, if they have another way.
    pub respelt: fn(&Value) -> Option<&'static [Event]>,
    /// The hook that runs a call and blocks the tool on any failure.
    pub handler: fn(&Invocation, Scope) -> Value,
    /// The key of a program that a hook starts with its `args`, and without a shell.
    pub exec_key: Option<&'static str>,
    /// Whether a hook must have `"type": "command"`.
    pub needs_type: bool,
    /// Whether a hook has the host itself block the tool on a failure.
    pub blocks: fn(&Value) -> bool,
    /// The key of a hook's timeout, and how many of its units make a second.
    pub timeout: (&'static str, u64),

    pub locks: &'static [Lock],
    /// The system's file that holds the locks, if the hook's does not.
    pub lock_file: Option<&'static str>,
    /// Whether a lock holds in any of the system's files.
    pub merges_locks: bool,
    /// What keeps the system's hook from running.
    pub system_switches: &'static [Switch],
    /// What keeps a user's or a project's from running.
    pub switches: &'static [Switch],
    /// What no setting closes: doctor's id for it, the matter and the advice.
    pub limit: Option<(&'static str, &'static str, &'static str)>,
}

/// How a host is told to ask a person.
pub(super) struct Asking {
    /// With `@` for the reason.
    pub reply: &'static str,
    /// Whether the sender of this payload holds the call until a person has agreed.
    pub is_obeyed: fn(&Json<'_>) -> bool,
}

/// A list of hooks that the host runs before a tool.
#[derive(Debug)]
pub(crate) struct Event {
    pub list: &'static str,
    /// The tools that any policy needs it for, between bars.
    pub tools: &'static str,
    /// Those that only rules about reading need it for.
    pub readers: &'static str,
    /// Whether it is run for MCP tools.
    pub has_mcp: bool,
    /// Whether install's hook lists its tools, as the others come by other events.
    pub is_narrowed: bool,
}

/// Something that keeps a host from running a hook that is in its settings.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Switch {
    /// This setting is true, at any scope.
    Set(&'static str),
    /// It is true in the system's settings.
    SetBySystem(&'static str),
    /// It has this value at any scope, and the system's settings do not lock it.
    Unlocked(&'static str, bool),
    /// The hook's name is on this list.
    HookListed(&'static str),
    /// guard's plugin is on this list.
    PluginListed(&'static str),
    /// The system's settings do not name guard's plugin.
    PluginUnlisted,
    /// This variable names other system settings.
    MovedBy(&'static str),
    /// Someone other than root can write the file.
    NotRoots,
    /// No person has reviewed the hook.
    Unreviewed,
    /// The project has settings, which take the place of the user's.
    HiddenByProject,
}

/// An agent host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
    Opencode,
    Openhands,
    Goose,
    Qwen,
}

impl Agent {
    pub(crate) fn host(self) -> &'static Host {
        &entries::HOSTS[self as usize]
    }

    /// The name on guard's command line.
    pub(crate) fn name(self) -> &'static str {
        self.host().name
    }
}

impl Host {
    pub(super) fn all() -> impl Iterator<Item = &'static Self> {
        entries::HOSTS.iter()
    }

    pub(super) fn tool(&self, name: &str) -> Option<Tool> {
        let mut tools = self.tools.iter();
        tools.find_map(|(names, tool)| names.split(' ').any(|own| own == name).then_some(*tool))
    }

    pub(crate) fn has_scope(&self, scope: Scope) -> bool {
        !self.folders[scope as usize].is_empty()
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn each_agent_has_its_own_entry() {
        for agent in Agent::value_variants() {
            assert_eq!(agent.to_possible_value().unwrap().get_name(), agent.name());
        }
    }

    #[test]
    fn every_tool_that_doctor_expects_is_one_of_the_hosts() {
        for host in Host::all() {
            let lists = host.events.iter().flat_map(|it| [it.tools, it.readers]);
            for name in lists.flat_map(|list| list.split_terminator('|')) {
                assert!(host.tool(name).is_some(), "{}: {name}", host.name);
            }
        }
    }
}
