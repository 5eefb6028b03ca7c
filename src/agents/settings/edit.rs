//! Putting guard into a settings file, and taking out exactly that.

use serde_json::{Map, Value, json};

use super::{Document, Hook, Invocation, Layout};

const VERSION: &str = "/version";

/// What a file held before guard, by JSON pointer, where that cannot be worked out afterwards:
/// a lock that already had a value, a list or table that was there but empty, and null for a key
/// that was missing. The pointer `""` stands for a file that was there but empty.
pub(crate) type Undo = Map<String, Value>;

/// Adds the hooks that run `call` and the locks, in place of any from an earlier install.
pub(crate) fn install(
    layout: &Layout,
    call: &Invocation,
    document: &mut Document,
    existed: bool,
    undo: &mut Undo,
) -> Result<(), String> {
    let before = document.value()?;
    let layout = &layout.as_in(&before);
    let present = layout.own_hooks(&before);
    // A file of locks alone has no hook to show an earlier install. Its record does.
    if present.is_empty() && (!layout.events.is_empty() || undo.is_empty()) {
        *undo = starting_point(layout, &before, existed);
    }
    if layout.is_versioned() && before.pointer(VERSION).is_none() {
        document.set(VERSION, &json!(1))?;
    }
    for lock in layout.locks {
        let prior = before.pointer(lock.pointer);
        if prior != Some(&lock.value.into()) {
            undo.extend(prior.map(|prior| (lock.pointer.to_owned(), prior.clone())));
            document.set(lock.pointer, &lock.value.into())?;
        }
    }
    for event in layout.events {
        let old: Vec<&Hook> = (present.iter().filter(|hook| hook.list == event.list)).collect();
        let is_current = matches!(old[..], [hook]
            if hook.handler == layout.handler(event, call) && hook.matcher == Layout::matcher(event));
        if !is_current {
            document.push(event.list, &layout.entry(event, call))?;
            remove_hooks(document, &old)?;
        }
    }
    Ok(())
}

/// Takes out what [`install`] put in. Gives whether the file is to stay.
pub(crate) fn uninstall(
    layout: &Layout,
    document: &mut Document,
    undo: &Undo,
) -> Result<bool, String> {
    let before = document.value()?;
    let layout = &layout.as_in(&before);
    let present = layout.own_hooks(&before);
    if present.is_empty() && undo.is_empty() {
        return Ok(true);
    }
    remove_hooks(document, &Vec::from_iter(&present))?;
    for lock in layout.locks {
        // A value that someone has changed since is theirs.
        if before.pointer(lock.pointer) == Some(&lock.value.into()) {
            match undo.get(lock.pointer) {
                None | Some(Value::Null) => document.remove(lock.pointer),
                Some(prior) => document.set(lock.pointer, prior)?,
            }
        }
    }
    for container in containers(layout) {
        if !undo.contains_key(container) && is_empty(document.value()?.pointer(container)) {
            document.remove(container);
        }
    }
    let was_there = undo.contains_key("");
    let only_version = layout.is_versioned() && document.value()? == json!({"version": 1});
    if undo.contains_key(VERSION) || (only_version && !was_there) {
        document.remove(VERSION);
    }
    Ok(was_there || !document.is_blank())
}

fn starting_point(layout: &Layout, settings: &Value, existed: bool) -> Undo {
    let locks = layout.locks.iter().map(|lock| lock.pointer);
    let empty = (containers(layout).into_iter()).filter(|at| is_empty(settings.pointer(at)));
    let mut undo: Undo = locks
        .chain(empty)
        .filter_map(|at| Some((at.to_owned(), settings.pointer(at)?.clone())))
        .collect();
    for lock in layout.locks.iter().filter(|_| layout.events.is_empty()) {
        undo.entry(lock.pointer).or_insert(Value::Null);
    }
    if existed && (is_empty(Some(settings)) || *settings == json!({"version": 1})) {
        undo.insert(String::new(), settings.clone());
    }
    if existed && layout.is_versioned() && settings.pointer(VERSION).is_none() {
        undo.insert(VERSION.to_owned(), Value::Null);
    }
    undo
}

/// The lists and tables that install may have to create, the inner ones first.
fn containers(layout: &Layout) -> Vec<&'static str> {
    let lists = layout.events.iter().map(|event| event.list);
    let locks = layout.locks.iter().map(|lock| lock.pointer);
    let tables = (lists.clone().chain(locks))
        .filter_map(|pointer| Some(pointer.rsplit_once('/')?.0))
        .filter(|table| !table.is_empty());
    lists.chain(tables).collect()
}

fn is_empty(value: Option<&Value>) -> bool {
    value == Some(&json!([])) || value == Some(&json!({}))
}

/// Removes `hooks`, and each group that held nothing else.
fn remove_hooks(document: &mut Document, hooks: &[&Hook]) -> Result<(), String> {
    for hook in hooks.iter().rev() {
        let entry = format!("{}/{}", hook.list, hook.index);
        let is_shared = (document.value()?.pointer(&format!("{entry}/hooks/1"))).is_some();
        match hook.index_in_group {
            Some(index) if is_shared => document.remove(&format!("{entry}/hooks/{index}")),
            _ => document.remove(&entry),
        }
    }
    Ok(())
}
