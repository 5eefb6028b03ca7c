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
    // These leave the choice to a person, or touch only files with conflicts.
    let is_selective = call.has(opt!("git restore -p --ours --theirs"));
    let mut folders = Vec::new();
    for word in pathspecs {
        call.touch(word);
        let is_folder = matches!(path::base_name(word), "." | ".." | "*" | ":")
            || word.ends_with('/')
            || call.is_folder(&call.located(word));
        if is_folder && !is_selective && !word.starts_with(":!") {
            folders.push(path::join(word.trim_end_matches('*'), ""));
        }
    }
    if !folders.is_empty() {
        let named = |folder: Text| {
            if folder == "/" {
                "./".to_owned()
            } else {
                folder
            }
        };
        let folders = Vec::from_iter(folders.into_iter().map(named));
        helpers::counts_as(call, prefixed(&["git", "restore", "--worktree"], &folders));
    }
}
