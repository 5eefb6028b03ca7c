//! Putting files back as git has them.

use super::*;

pub fn restore(call: &mut Call) {
    helpers::local(call);
    let is_for_index = call.has(opt!("git restore -S")) && !call.has(opt!("git restore -W"));
    if !is_for_index && !helpers::asks_for_help(call) {
        files(call, &call.operands());
    }
}

/// Restores what `pathspecs` choose. A `commands` pattern cannot tell a folder from a file, so each
/// way to restore a whole folder also counts as `git restore --worktree FOLDER/`.
pub fn files(call: &mut Call, pathspecs: &[&str]) {
    pathspecs.iter().for_each(|word| call.touch(word));
    let folders = pathspecs::folders_among(call, pathspecs);
    // These leave the choice to a person, or touch only files with conflicts.
    if folders.is_empty() || call.has(opt!("git restore -p --ours --theirs")) {
        return;
    }
    let argv = match call.subcommand() {
        "restore" => helpers::with_option(call, "--worktree"),
        _ => prefixed(&["git", "restore", "--worktree"], &[]),
    };
    helpers::counts_as(call, [argv, folders].concat());
}
