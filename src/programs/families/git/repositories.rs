//! New repositories and work trees, as later commands find them.

use super::branches::{self, add_settings, set_upstream};
use super::checkouts::{Repository, remember};
use super::config::{Config, assignment};
use super::heads::{self, Target, head_on};
use super::helpers::local;
use super::*;

/// The repository that the command makes in `folder`, on `branch`.
fn make(call: &mut Call, folder: &str, is_bare: bool, branch: Option<&str>) -> Repository {
    let top = call.around.absolute(&call.located(folder));
    let repository = Repository::made_in(top, is_bare);
    heads::move_to(call, &repository, branch);
    let settings = path::join(&repository.common, "config");
    remember(call, settings, FileChange::Replace(Text::new()));
    repository
}

/// A new repository hides the remotes of any that encloses it.
pub fn init(call: &mut Call) {
    let folder = call.operands().first().copied();
    if let Some(folder) = folder {
        call.write(folder, FileChange::MakeFolder);
    }
    if let Some(apart) = call.value(opt!("git init --separate-git-dir")) {
        call.write(apart, FileChange::MakeFolder);
    }
    let (folder, is_bare) = (folder.unwrap_or("."), call.has(opt!("git init --bare")));
    if call.has_only(opt!("git init -C -c -q -b")) {
        call.write(&path::join(folder, ".git"), FileChange::MakeFolder);
    }
    let marks = if is_bare { "HEAD" } else { ".git .git/HEAD" };
    let located = call.located(folder);
    if !marks.split(' ').any(|mark| call.holds(&located, mark)) {
        let config = Config::load(call);
        let branch = (call.value(opt!("git init -b"))).or(config.value("init.defaultbranch"));
        make(call, folder, is_bare, branch.or(Some("master")));
    }
}

/// Notes that `folder` is a clone of `source`, whose first branch is known only if that is at hand.
pub fn cloned(call: &mut Call, source: &str, folder: &str) {
    let is_git = call.scan.row.option("--mirror").is_some();
    let place = call.around.absolute(&call.located(source));
    let original = Repository::in_place(call.around, &place);
    let mut first = original.as_ref().map(|it| it.branches(call.around));
    let branch = match (call.value(opt!("git clone -b")), first.as_deref_mut()) {
        (Some(named), _) => Some(named.to_owned()),
        (None, Some([only])) => only.take(),
        _ => Some(call.around.unknown_output()),
    };
    let is_bare = is_git && call.has(opt!("git clone --bare --mirror"));
    let repository = make(call, folder, is_bare, branch.as_deref());
    let remote = call.value(opt!("git clone -o")).unwrap_or("origin");
    let url = if original.is_some() { &place } else { source };
    let mut settings = assignment(&format!("remote.{remote}.url"), url);
    if is_git && call.has(opt!("git clone --mirror")) {
        settings += &assignment(&format!("remote.{remote}.mirror"), "true");
    }
    let given = call.given(opt!("git clone -c")).filter(|it| it.depth > 0);
    for (key, value) in given.filter_map(|option| option.value?.split_once('=')) {
        settings += &assignment(key, value);
    }
    add_settings(call, &repository, settings);
    if let Some(branch) = branch {
        set_upstream(
            call,
            &repository,
            &branch,
            &(remote.to_owned(), branch.clone()),
        );
    }
}

pub fn worktree(call: &mut Call) {
    local(call);
    match (call.subcommand(), &call.operands()[..]) {
        ("add", [folder, start @ ..]) => add_worktree(call, folder, start.first().copied()),
        ("move", [old, new]) => {
            let pointer = call.around.content(&path::join(&call.located(old), ".git"));
            call.write(old, FileChange::Remove { tree: false });
            call.write(new, FileChange::MakeFolder);
            let file = path::join(&call.located(new), ".git");
            remember(call, file, FileChange::Replace(pointer));
        }
        // What it holds is git's own copy, so only the folder counts.
        ("remove", [folder]) => call.write(folder, FileChange::Remove { tree: false }),
        _ => {}
    }
}

fn add_worktree(call: &mut Call, folder: &str, start: Option<&str>) {
    let owner = Repository::assumed(call);
    let place = call.around.absolute(&call.located(folder));
    let name = path::base_name(&place);
    let branch = match (call.value(opt!("git worktree -b -B")), start) {
        (Some(branch), _) => {
            branches::create(call, &owner, branch, start);
            Some(branch.to_owned())
        }
        _ if call.has(opt!("git worktree -d")) => None,
        (None, None) => {
            refs::add(call, &owner, refs::BRANCHES, name);
            Some(name.to_owned())
        }
        (None, Some(word)) => match heads::target(call, &owner, word) {
            Target::Branch(branch) => Some(branch),
            Target::Guess(branch) => {
                heads::adopt(call, &owner, &branch);
                Some(branch)
            }
            Target::Commit | Target::Current => None,
        },
    };
    // git numbers work trees of one name. The whole path keeps them apart just as well.
    let own = path::join(
        &owner.common,
        &format!("worktrees/{}", place.replace('/', "-")),
    );
    remember(call, path::join(&own, "HEAD"), head_on(branch.as_deref()));
    remember(
        call,
        path::join(&own, "commondir"),
        FileChange::Replace("../..".to_owned()),
    );
    call.write(folder, FileChange::MakeFolder);
    let pointer = FileChange::Replace(format!("gitdir: {own}\n"));
    call.write(&path::join(folder, ".git"), pointer);
}
