//! The subcommands that put files and messages into a repository, where they stay.

use super::choice::{Among, Choice};
use super::helpers::{asks_for_help, local};
use super::*;

const INDEX: Outlet = Outlet::Store("git's index");
const HISTORY: Outlet = Outlet::Store("git's history");

fn store(call: &mut Call, files: &[impl AsRef<str>], to: Outlet) {
    if !files.is_empty() {
        let text = call.secrets_of(files);
        call.disclose(text, Form::Changed, to);
    }
}

pub fn add(call: &mut Call) {
    local(call);
    let words = call.operands();
    let is_idle = call.has(opt!("git add -n --refresh"))
        || (words.is_empty() && !call.has(opt!("git add -A -u")));
    if is_idle || !call.follows_files() || asks_for_help(call) {
        return;
    }
    let among = match call.has(opt!("git add -f")) {
        _ if call.has(opt!("git add -u -p --renormalize")) => Among::Changed,
        true => Among::All,
        false => Among::Unignored,
    };
    let choice = Choice {
        is_for_adding: true,
        ..Choice::of(&words, ":/", among)
    };
    let files = choice.open(call);
    store(call, &files, INDEX);
}

pub fn update_index(call: &mut Call) {
    local(call);
    if call.has(opt!("git update-index --add")) {
        let files = call.operands();
        files.iter().for_each(|file| call.opens(file));
        store(call, &files, INDEX);
    }
}

pub fn hash_object(call: &mut Call) {
    local(call);
    if call.has(opt!("git hash-object -w")) {
        let mut files = call.operands();
        files.extend(call.has(opt!("git hash-object --stdin")).then_some("-"));
        store(call, &files, HISTORY);
    }
}

pub fn commit(call: &mut Call) {
    local(call);
    if !call.follows_files() || call.has(opt!("git commit --dry-run")) {
        return;
    }
    message(call);
    let words = call.operands();
    if !words.is_empty() || call.has(opt!("git commit -a")) {
        let files = Choice::of(&words, ":/", Among::Changed).open(call);
        store(call, &files, HISTORY);
    }
}

/// The message of a commit, a tag or a note.
pub fn message(call: &mut Call) {
    let text = call.values(opt!("git commit -m")).collect();
    call.disclose(text, Form::Changed, HISTORY);
    store(
        call,
        &Vec::from_iter(call.values(opt!("git commit -F"))),
        HISTORY,
    );
}

pub fn with_message(call: &mut Call) {
    local(call);
    message(call);
}
