//! `guard install` and `guard uninstall`.

use std::fs::File;
use std::path::Path;

use serde_json::{Value, json};

use super::file::{self, Change};
use super::{Places, doctor};
use crate::agents::Agent;
use crate::agents::settings::{self, Document, Invocation, Layout, Scope, Undo, is_guard, plugin};
use crate::cli::{PolicyOption, absolute, terminal};
use crate::machine::System;
use crate::model::path::{base_name, parent};

#[derive(clap::Args)]
pub(in crate::cli) struct Target {
    /// The agent whose settings to change
    #[arg(value_enum)]
    agent: Agent,
    /// Whose settings to change
    #[arg(long, value_enum, default_value_t = Scope::User)]
    scope: Scope,
    #[command(flatten)]
    places: Places,
    /// Show what would be written, and change nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    policy: PolicyOption,
    /// The guard binary for the hook to run, instead of this one
    #[arg(long, value_name = "FILE")]
    binary: Option<String>,
    /// Make the hook deny everything unless the policy has this digest; if repeated, any one
    #[arg(long, value_name = "SHA256", value_parser = digest)]
    expect_digest: Vec<String>,
    /// Like --expect-digest, with the digest that the policy has now
    #[arg(long, conflicts_with = "expect_digest")]
    pin: bool,
    /// Drop the pin of the installed hook, which is otherwise kept
    #[arg(long, conflicts_with_all = ["expect_digest", "pin"])]
    unpin: bool,
}

/// A hook with any other text in this place would deny every call.
fn digest(text: &str) -> Result<String, &'static str> {
    let digits = text.strip_prefix("sha256:").unwrap_or(text);
    if digits.len() == 64 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Ok(text.to_owned());
    }
    Err("give the 64 hexadecimal digits that `guard lock` prints")
}

pub(super) fn install(options: &Options) -> Result<(), String> {
    let target = &options.target;
    let (places, folder) = (&target.places, folder_of(target)?);
    if !Path::new(&folder).exists() {
        // A mistake in the options must not leave even a folder.
        invocation(options, places, None)?;
    }
    let _lock = lock(target, &folder)?;
    let pinned = pinned_hook(target).filter(|_| !options.unpin);
    let call = invocation(options, places, pinned.as_ref())?;

    // The plugin and the undo record go first, so that an interrupted install leaves no orphan.
    let mut changes = Vec::new();
    if let Some(path) = places.plugin(target.agent, target.scope) {
        let mut change = Change::of(path.clone())?;
        if (change.before.as_deref()).is_some_and(|source| plugin::invocation(source).is_none()) {
            return Err(format!("{path} is not guard's plugin; move it away first"));
        }
        change.after = Some(plugin::source(&call));
        changes.push(change);
    }
    for (path, layout) in settings_files(target) {
        changes.extend(edited(&path, &layout, |document, existed, undo| {
            settings::install(&layout, &call, document, existed, undo).map(|()| true)
        })?);
    }
    carry_out(target, changes, "already installed")?;
    if pinned.is_some() && !options.pin && options.expect_digest.is_empty() {
        say("the pin is kept; --pin renews it, and --unpin drops it");
    }
    if target.scope == Scope::System {
        for lock in target.agent.host().locks {
            say(&format!("{}: {}", lock.shown(), lock.cost));
        }
    }
    for advice in doctor::advice_after_install(places, target.agent, target.scope, &call) {
        terminal::write_stderr(&format!("{advice}\n"));
    }
    Ok(())
}

pub(super) fn uninstall(target: &Target) -> Result<(), String> {
    let (places, folder) = (&target.places, folder_of(target)?);
    let mut places_used = settings_files(target)
        .map(|(path, _)| path)
        .chain([folder.clone()]);
    if !places_used.any(|path| Path::new(&path).exists()) {
        return carry_out(target, Vec::new(), "not installed");
    }
    let _lock = lock(target, &folder)?;
    let mut changes = Vec::new();
    if let Some(path) = places.plugin(target.agent, target.scope) {
        let removal = Change::of(path)?;
        let call = removal.before.as_deref().and_then(plugin::invocation);
        changes.extend(call.map(|_| removal));
    }
    for (path, layout) in settings_files(target) {
        changes.extend(edited(&path, &layout, |document, existed, undo| {
            let stays = settings::uninstall(&layout, document, &std::mem::take(undo))?;
            Ok(existed && stays)
        })?);
    }
    changes.reverse();
    carry_out(target, changes, "not installed")
}

fn lock(target: &Target, folder: &str) -> Result<Option<File>, String> {
    let lock = || file::lock(folder, target.scope == Scope::System);
    (!target.dry_run).then(lock).transpose()
}

/// The installed hook, if it has a pin. A file that cannot be read is refused when it is edited.
fn pinned_hook(target: &Target) -> Option<Invocation> {
    let text_of = |path: &str| file::read(path).ok()?;
    let in_settings = settings_files(target).filter_map(|(path, layout)| {
        let document = Document::parse(&text_of(&path)?, layout.syntax).ok()?;
        let settings = document.value().ok()?;
        Some(layout.as_in(&settings).own_hooks(&settings))
    });
    let plugin = target.places.plugin(target.agent, target.scope);
    (in_settings.flatten().filter_map(|hook| hook.invocation))
        .chain(plugin.and_then(|path| plugin::invocation(&text_of(&path)?)))
        .find(|call| !call.digests.is_empty())
}

fn settings_files(target: &Target) -> impl Iterator<Item = (String, Layout)> {
    let (places, agent, scope) = (&target.places, target.agent, target.scope);
    let hooks = (places.settings(agent, scope)).zip(Some(Layout::of(agent, scope)));
    let locks = (places.lock_file(agent)).zip(Layout::of_lock_file(agent, scope));
    hooks.into_iter().chain(locks)
}

/// The folder that is locked for a change.
fn folder_of(target: &Target) -> Result<String, String> {
    let (places, agent, scope) = (&target.places, target.agent, target.scope);
    if !agent.host().has_scope(scope) {
        let (agent, scope) = (agent.name(), scope.name());
        return Err(format!("{agent} has no {scope} settings; use --scope user"));
    }
    if scope == Scope::System && !places.knows_system() {
        return Err("guard knows the hosts' system settings on Linux and macOS only".to_owned());
    }
    // The last, as Copilot's locks lie above its hooks.
    let last = settings_files(target).last().map(|(path, _)| path);
    let file = last.or_else(|| places.plugin(agent, scope));
    let file = file.ok_or("HOME is not set; name the home folder with --root")?;
    Ok(parent(&file).unwrap_or("/").to_owned())
}

/// The hook's command line. What the options leave out is taken from the `pinned` hook that it
/// replaces: a pin is of no use without its policy.
fn invocation(
    options: &Options,
    places: &Places,
    pinned: Option<&Invocation>,
) -> Result<Invocation, String> {
    let binary = match &options.binary {
        Some(binary) => absolute(binary),
        None => (std::env::current_exe().ok())
            .and_then(|path| path.into_os_string().into_string().ok())
            .ok_or("cannot tell where this binary is; name it with --binary")?,
    };
    if !is_guard(&binary) {
        return Err(format!(
            "uninstall and doctor would not recognise {binary}; name it `guard` or `guard-…`"
        ));
    }
    let policy = (options.policy.path())
        .or_else(|| pinned?.policy.clone())
        .or_else(|| places.default_policy(options.target.scope));
    let digests = match pinned {
        _ if options.pin => {
            let guard = places.load_policy(policy.as_deref(), &[]);
            let digest = guard.digest(&System).filter(|_| guard.error().is_none());
            vec![(digest.ok_or("cannot pin a broken policy; see `guard validate`")?).to_owned()]
        }
        Some(pinned) if options.expect_digest.is_empty() => pinned.digests.clone(),
        _ => options.expect_digest.clone(),
    };
    // By its full path, so that a folder on the agent's PATH cannot supply another.
    // On macOS it comes with Homebrew's coreutils.
    let timeout_program = ["/usr/bin", "/bin", "/opt/homebrew/bin", "/usr/local/bin"]
        .map(|folder| format!("{folder}/timeout"))
        .into_iter()
        .find(|program| Path::new(&places.locate(program)).exists());
    Ok(Invocation {
        binary,
        agent: Some(options.target.agent.name().to_owned()),
        policy,
        digests,
        timeout_program,
        other_words: Vec::new(),
    })
}

/// The changes to the undo record and to the settings. `edit` gives whether the file is to exist.
fn edited(
    path: &str,
    layout: &Layout,
    edit: impl FnOnce(&mut Document, bool, &mut Undo) -> Result<bool, String>,
) -> Result<[Change; 2], String> {
    let refusal = |cause: String| format!("{path} is left as it is: {cause}");
    let mut file = Change::of(path.to_owned())?;
    let text = file.before.as_deref().unwrap_or("");
    let mut document = Document::parse(text, layout.syntax).map_err(refusal)?;
    let untouched = document.text();

    let folder = parent(path).unwrap_or("/");
    let mut record = Change::of(format!("{folder}/.{}.guard-undo", base_name(path)))?;
    let damaged = || refusal(format!("{} is damaged; remove it", record.path));
    let mut undo = match &record.before {
        Some(text) => read_undo(text).ok_or_else(damaged)?,
        None => Undo::new(),
    };

    let exists = edit(&mut document, file.before.is_some(), &mut undo).map_err(refusal)?;
    file.after = match document.text() {
        _ if !exists => None,
        text if text == untouched => file.before.clone(),
        text => Some(text),
    };
    if !undo.is_empty() {
        record.after = Some(format!("{:#}\n", json!({"version": 1, "before": undo})));
    }
    Ok([record, file])
}

fn read_undo(text: &str) -> Option<Undo> {
    let record: Value = serde_json::from_str(text).ok()?;
    (record["before"].as_object().cloned()).filter(|_| record["version"] == 1)
}

fn carry_out(target: &Target, mut changes: Vec<Change>, if_none: &str) -> Result<(), String> {
    changes.retain(|change| change.before != change.after);
    if changes.is_empty() {
        let (agent, scope) = (target.agent.name(), target.scope.name());
        let place = format!("for {agent} at {scope} scope");
        say(&format!("{if_none} {place}; nothing changed"));
    }
    for change in &changes {
        if !target.dry_run {
            change.apply(target.scope == Scope::System)?;
        }
        let path = &change.path;
        say(&match (&change.after, target.dry_run) {
            (Some(text), true) => format!("would write {path}:\n{}", text.trim_end()),
            (Some(_), false) => format!("wrote {path}"),
            (None, true) => format!("would remove {path}"),
            (None, false) => format!("removed {path}"),
        });
    }
    Ok(())
}

/// Prints a line. A closed pipe must not stop an install half-way.
fn say(line: &str) {
    let _ = terminal::write_stdout(format!("{line}\n").as_bytes());
}
