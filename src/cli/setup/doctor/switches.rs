//! What keeps a host from running a hook that is in its settings, now or at the agent's wish.

use std::path::Path;

use serde_json::Value;

use super::access;
use super::report::Finding;
use super::report::Level::{Error, Note, Warning};
use super::survey::{Survey, Wiring, read_settings};
use crate::agents::settings::{Layout, Scope, Syntax, dotted};
use crate::agents::{Agent, Switch};

const SYSTEM: &[Scope] = &[Scope::System];
const ANY: &[Scope] = &[Scope::System, Scope::User, Scope::Project];

/// Why the host does not run this hook.
pub(super) fn obstacles(survey: &Survey<'_>, wiring: &Wiring) -> Vec<Finding> {
    let host = survey.agent.host();
    let switches = match wiring.scope {
        Scope::System => host.system_switches,
        _ => host.switches,
    };
    let thrown = |&switch| obstacle(switch, survey, wiring);
    switches.iter().filter_map(thrown).collect()
}

fn obstacle(switch: Switch, survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let set = |scopes, pointer, value| {
        let file = survey.having(scopes, pointer, value).next()?;
        let cause = format!("{} sets `{}` to {value}", file.path, dotted(pointer));
        Some(disabled(wiring, &cause, "remove that setting"))
    };
    match switch {
        Switch::Set(pointer) => set(ANY, pointer, true),
        Switch::SetBySystem(pointer) => set(SYSTEM, pointer, true),
        Switch::Unlocked(pointer, off) => {
            set(ANY, pointer, off).filter(|_| !survey.is_locked(pointer, !off))
        }
        Switch::HookListed(pointer) => {
            let handler = &wiring.hook.as_ref()?.handler;
            let name = handler.get("name").or(handler.get("command"))?;
            listed(survey, wiring, pointer, name)
        }
        Switch::PluginListed(pointer) => listed(survey, wiring, pointer, &"guard".into()),
        Switch::PluginUnlisted => unlisted_plugin(survey, wiring),
        Switch::MovedBy(variable) => {
            let cause = format!("{variable} names another file");
            (survey.places.variable(variable)? != wiring.path)
                .then(|| disabled(wiring, &cause, "unset that variable"))
        }
        Switch::NotRoots => copilot_policy_owner(wiring),
        Switch::Unreviewed => codex_distrust(survey, wiring),
        Switch::HiddenByProject => hiding_project(survey, wiring),
    }
}

fn disabled(wiring: &Wiring, cause: &str, fix: &str) -> Finding {
    let message = format!("the hook in {} does not run: {cause}", wiring.path);
    Error.finding("disabled", message, fix)
}

/// Codex keeps a record for each hook that a person has reviewed. The hash in it is Codex's own.
fn codex_distrust(survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let hook = wiring.hook.as_ref()?;
    let (group, index) = (hook.index, hook.index_in_group?);
    let key = format!("{}:pre_tool_use:{group}:{index}", wiring.path);
    let record = (survey.settings.iter())
        .filter(|file| file.scope == Scope::User)
        .find_map(|file| file.value.pointer("/hooks/state")?.get(&key))
        .unwrap_or(&Value::Null);
    let fix = "trust and enable it under /hooks in Codex, or install with --scope system";
    if record["enabled"] == false {
        return Some(disabled(wiring, "it is switched off in Codex", fix));
    }
    let cause = "Codex silently skips it until a person trusts it";
    (!record["trusted_hash"].is_string()).then(|| Finding {
        id: "untrusted",
        ..disabled(wiring, cause, fix)
    })
}

fn listed(survey: &Survey<'_>, wiring: &Wiring, pointer: &str, name: &Value) -> Option<Finding> {
    let file = survey.settings.iter().find(|file| {
        let list = file.value.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.contains(name))
    })?;
    let cause = format!("{} lists it under `{}`", file.path, dotted(pointer));
    Some(disabled(wiring, &cause, "take it off that list"))
}

/// A project's file that calls guard too does no harm.
fn hiding_project(survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let file = (survey.settings.iter()).find(|file| file.scope == Scope::Project)?;
    let calls_guard = survey.wirings.iter().any(|other| other.path == file.path);
    let cause = format!("{} takes its place", file.path);
    let fix = wiring.reinstall(survey.agent, Scope::Project);
    (!calls_guard).then(|| disabled(wiring, &cause, &fix))
}

fn copilot_policy_owner(wiring: &Wiring) -> Option<Finding> {
    let cause = "Copilot skips a policy file that anyone but root can write";
    (!access::only_root_can_write(&wiring.path))
        .then(|| disabled(wiring, cause, "give the file to root, with mode 644"))
}

fn unlisted_plugin(survey: &Survey<'_>, wiring: &Wiring) -> Option<Finding> {
    let layout = Layout::of(survey.agent, Scope::System);
    let is_listed = (survey.settings.iter()).any(|file| !layout.hooks(&file.value).is_empty());
    let fix = wiring.reinstall(survey.agent, Scope::System);
    (!is_listed).then(|| disabled(wiring, "opencode.json does not list the plugin", &fix))
}

/// How the agent could get around a hook that does run, where `widest` has the widest scope.
pub(super) fn ways_around(survey: &Survey<'_>, widest: &Wiring) -> Vec<Finding> {
    let agent = survey.agent;
    let fix = format!("as root, {}", widest.reinstall(agent, Scope::System));
    let unlocked = |message: &str| Warning.finding("not-locked", message, &fix);
    let mut found = Vec::new();
    if widest.scope == Scope::System {
        for lock in agent.host().locks {
            if !survey.is_locked(lock.pointer, lock.value) {
                let message = format!("without `{}`, {}", lock.shown(), lock.prevents);
                found.push(unlocked(&message));
            }
        }
    } else if agent.host().has_scope(Scope::System) {
        let message = "the agent can switch off a hook that is not in the system's settings";
        found.push(unlocked(message));
    }
    found.extend(gemini_distrust(survey));
    found.extend(limit_of(agent));
    found
}

fn gemini_distrust(survey: &Survey<'_>) -> Option<Finding> {
    let places = survey.places;
    let list = (places.variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH"))
        .or_else(|| places.file(Agent::Gemini, Scope::User, "trustedFolders.json"))
        .filter(|_| survey.agent == Agent::Gemini)?;
    let project = places.project();
    let rules = read_settings(&list, Syntax::JsonWithComments).unwrap_or_default();
    let nearest = (rules.iter().filter_map(Value::as_object).flatten())
        .filter(|(folder, trust)| {
            let folder = Path::new(folder);
            let parent = folder.parent().filter(|_| *trust == "TRUST_PARENT");
            Path::new(&project).starts_with(parent.unwrap_or(folder))
        })
        .max_by_key(|(folder, _)| folder.len());
    let mut unchecked = survey.having(ANY, "/security/folderTrust/enabled", false);
    let is_trusted = nearest.is_some_and(|(_, trust)| trust != "DO_NOT_TRUST")
        || places.variable("GEMINI_CLI_TRUST_WORKSPACE").as_deref() == Some("true")
        || unchecked.next().is_some();
    let message = format!("Gemini loads no hooks in {project} until that folder is trusted");
    let fix = "trust the folder in Gemini, or set GEMINI_CLI_TRUST_WORKSPACE=true";
    (!is_trusted).then(|| Warning.finding("untrusted", message, fix))
}

/// What no setting of this host closes.
pub(super) fn limit_of(agent: Agent) -> Option<Finding> {
    let (id, message, fix) = agent.host().limit?;
    Some(Note.finding(id, message, fix))
}
