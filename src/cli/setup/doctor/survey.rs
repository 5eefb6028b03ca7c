//! Reading one agent's settings, at every scope.

use clap::ValueEnum;
use serde_json::Value;

use crate::agents::Agent;
use crate::agents::settings::{
    Document, Hook, Invocation, Layout, Scope, Syntax, Unjudged, open_failures, plugin,
};
use crate::cli::setup::{Places, file};
use crate::model::path::base_name;

pub(super) struct Settings {
    pub scope: Scope,
    pub path: String,
    pub value: Value,
}

/// A file that makes the agent call guard.
pub(super) struct Wiring {
    pub scope: Scope,
    pub path: String,
    /// Its soundest hook. OpenCode's plugin has none.
    pub hook: Option<Hook>,
    pub call: Invocation,
    pub open_failures: Vec<String>,
    pub unjudged: Unjudged,
}

impl Wiring {
    /// The fix that writes this hook anew at `scope`, with the same policy and pin.
    pub(super) fn reinstall(&self, agent: Agent, scope: Scope) -> String {
        let mut words = vec!["guard", "install", agent.name(), "--scope", scope.name()];
        words.extend(self.call.policy_options());
        format!("run `{}`", shell_words::join(words))
    }
}

pub(super) struct Survey<'a> {
    pub places: &'a Places,
    pub agent: Agent,
    pub settings: Vec<Settings>,
    pub wirings: Vec<Wiring>,
    /// What is wrong with each file that cannot be read.
    pub unreadable: Vec<String>,
}

impl<'a> Survey<'a> {
    pub(super) fn take(places: &'a Places, agent: Agent) -> Self {
        let mut survey = Self {
            places,
            agent,
            settings: Vec::new(),
            wirings: Vec::new(),
            unreadable: Vec::new(),
        };
        for &scope in Scope::value_variants() {
            for path in places.all_settings(agent, scope) {
                let added = survey.add_settings(scope, path);
                survey.unreadable.extend(added.err());
            }
            if let Some(path) = places.plugin(agent, scope) {
                let added = survey.add_plugin(scope, path);
                survey.unreadable.extend(added.err());
            }
        }
        survey
    }

    /// The files at one of `scopes` in which `pointer` has `value`.
    pub(super) fn having<'s>(
        &'s self,
        scopes: &'s [Scope],
        pointer: &'s str,
        value: bool,
    ) -> impl Iterator<Item = &'s Settings> {
        self.settings.iter().filter(move |file| {
            scopes.contains(&file.scope) && file.value.pointer(pointer) == Some(&value.into())
        })
    }

    /// Whether `pointer` has `value` where no user's setting can outrank it.
    pub(super) fn is_locked(&self, pointer: &str, value: bool) -> bool {
        let lock_file = self.places.lock_file(self.agent);
        self.having(&[Scope::System], pointer, value)
            .any(|file| self.agent.host().merges_locks || lock_file.as_ref() == Some(&file.path))
    }

    fn add_settings(&mut self, scope: Scope, path: String) -> Result<(), String> {
        // In the home folder, the project's file is the user's.
        if self.settings.iter().any(|file| file.path == path) {
            return Ok(());
        }
        let mut layout = Layout::of(self.agent, scope);
        // Copilot's general settings, unlike its hook files, may hold comments.
        if self.agent == Agent::Copilot && base_name(&path).starts_with("settings.") {
            layout.syntax = Syntax::JsonWithCommentsAndCommas;
        }
        let Some(value) = read_settings(&path, layout.syntax)? else {
            return Ok(());
        };
        let layout = layout.as_in(&value);
        let hooks = layout.hooks(&value);
        let unjudged = Unjudged::by(&hooks, &layout);
        let mut reviewed: Vec<_> = (hooks.into_iter())
            .map(|hook| (open_failures(self.agent, &hook), hook))
            .collect();
        // A weak hook does no harm beside a sound one on the same event.
        reviewed.sort_by_key(|(failures, _)| failures.len());
        let soundest = |list| reviewed.iter().position(|(_, hook)| hook.list == list);
        let lists = layout.events.iter().map(|event| event.list);
        let weakest_event = lists.filter_map(soundest).max();
        if let Some((open_failures, hook)) = weakest_event.map(|at| reviewed.swap_remove(at))
            && let Some(call) = hook.invocation.clone()
        {
            self.wirings.push(Wiring {
                scope,
                path: path.clone(),
                hook: Some(hook),
                call,
                open_failures,
                unjudged,
            });
        }
        self.settings.push(Settings { scope, path, value });
        Ok(())
    }

    fn add_plugin(&mut self, scope: Scope, path: String) -> Result<(), String> {
        let source = file::read(&path)?.unwrap_or_default();
        let Some(call) = plugin::invocation(&source) else {
            return Ok(());
        };
        let differs = source != plugin::source(&call);
        let failure = "it is not this version's plugin, and OpenCode skips one that fails to load";
        self.wirings.push(Wiring {
            scope,
            path,
            hook: None,
            call,
            open_failures: Vec::from_iter(differs.then(|| failure.to_owned())),
            unjudged: Unjudged::default(),
        });
        Ok(())
    }
}

/// A host's file, in the JSON that the host accepts unless its name says TOML.
pub(super) fn read_settings(path: &str, syntax: Syntax) -> Result<Option<Value>, String> {
    let syntax = match syntax {
        _ if path.ends_with(".toml") => Syntax::Toml,
        Syntax::Toml => Syntax::Json,
        json => json,
    };
    let parse = |text: String| Document::parse(&text, syntax)?.value();
    (file::read(path)?.map(parse).transpose()).map_err(|cause| format!("{path}: {cause}"))
}
