//! The subcommands that change or print the current branch.

use std::rc::Rc;

use super::branches::{self, remote_branch, set_upstream};
use super::checkouts::{Repository, contents, remember};
use super::config::Config;
use super::helpers::{asks_for_help, local};
use super::index::Index;
use super::refs::{self, BRANCHES, Refs, TAGS};
use super::*;

/// What a head holds in place of the id of a commit.
const DETACHED: &str = "0000000000000000000000000000000000000000";
/// The words with which git's log of the head notes a switch.
const MOVE: &str = "checkout: moving from ";

pub fn head_on(branch: Option<&str>) -> FileChange {
    FileChange::Replace(branch.map_or(DETACHED.to_owned(), |it| format!("ref: {BRANCHES}{it}\n")))
}

/// Puts the head on `branch`, or detaches it.
pub fn move_to(call: &mut Call, repository: &Repository, branch: Option<&str>) {
    remember(call, path::join(&repository.own, "HEAD"), head_on(branch));
}

/// The same, so that `git switch -` comes back.
fn switch_to(call: &mut Call, repository: &Repository, branch: Option<&str>) {
    let from = match &repository.branches(call.around)[..] {
        [only] => only.clone().unwrap_or(DETACHED.to_owned()),
        _ => text::UNKNOWN.to_string(),
    };
    let line = FileChange::Replace(format!("{MOVE}{from} to\n"));
    remember(call, path::join(&repository.own, "logs/HEAD"), line);
    move_to(call, repository, branch);
}

fn previous(call: &mut Call, repository: &Repository) -> Text {
    let logs = contents(call.around, &path::join(&repository.own, "logs/HEAD"));
    let last = match &logs[..] {
        [log] => log
            .rsplit_once(MOVE)
            .and_then(|(_, later)| later.split(' ').next()),
        _ => None,
    };
    last.map_or_else(|| call.around.unknown_output(), Text::from)
}

/// What a word stands for where git expects something to check out.
#[derive(PartialEq)]
pub enum Target {
    Branch(Text),
    /// A name that is nothing here yet, so that git looks for it among a remote's branches.
    Guess(Text),
    Commit,
    Current,
}

pub fn target(call: &mut Call, repository: &Repository, word: &str) -> Target {
    let name = match word {
        "HEAD" | "@" => return Target::Current,
        "-" | "@{-1}" => previous(call, repository),
        _ if word.starts_with("@{-") => call.around.unknown_output(),
        _ => word.to_owned(),
    };
    let refs = Refs::of(call, repository);
    if !name.is_known() || refs.has(call, BRANCHES, &name) {
        return Target::Branch(name);
    }
    let is_commit = (name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit()))
        || name.contains(['~', '^', '{'])
        || name.ends_with("_HEAD")
        || name.starts_with("refs/")
        || name.starts_with("tags/")
        || refs.has(call, TAGS, &name)
        || remote_branch(&Config::load(call), &name).is_some();
    match is_commit {
        true => Target::Commit,
        false => Target::Guess(name),
    }
}

/// Makes the branch that git guesses at, which follows the remote's of that name.
pub fn adopt(call: &mut Call, repository: &Repository, name: &str) {
    let config = Config::load(call);
    refs::add(call, repository, BRANCHES, name);
    if config.upstream(name).is_none() {
        let upstream = (config.main_remote().to_owned(), name.to_owned());
        set_upstream(call, repository, name, &upstream);
    }
}

fn go_to(call: &mut Call, repository: &Repository, target: Target) {
    match target {
        Target::Branch(name) => switch_to(call, repository, Some(&name)),
        Target::Guess(name) => {
            adopt(call, repository, &name);
            switch_to(call, repository, Some(&name));
        }
        Target::Commit => switch_to(call, repository, None),
        Target::Current => {}
    }
}

/// Carries out the options by which `checkout` and `switch` make a branch or detach, if any is given.
fn start_anew(call: &mut Call) -> bool {
    let start = call.operands().first().copied();
    let named = (call.value(opt!("git checkout -b -B --orphan")))
        .or(call.value(opt!("git switch --create --force-create")));
    let tracked = start.filter(|_| call.has(opt!("git switch -t --no-track")));
    let name = named.or_else(|| {
        let name = tracked?
            .trim_start_matches("refs/")
            .trim_start_matches("remotes/");
        Some(name.split_once('/')?.1)
    });
    if name.is_none() && !call.has(opt!("git switch -d")) {
        return false;
    }
    let repository = Repository::assumed(call);
    if let Some(name) = name {
        branches::create(call, &repository, name, start);
    }
    switch_to(call, &repository, name);
    true
}

pub fn switch(call: &mut Call) {
    local(call);
    if !asks_for_help(call)
        && !start_anew(call)
        && let Some(word) = call.operands().first()
    {
        let repository = Repository::assumed(call);
        let target = target(call, &repository, word);
        go_to(call, &repository, target);
    }
}

/// `git checkout`, which switches if it is given nothing but a branch or a commit.
pub fn checkout(call: &mut Call) {
    local(call);
    if asks_for_help(call) || start_anew(call) {
        return;
    }
    let (operands, repository) = (call.operands(), Repository::assumed(call));
    let Some(first) = operands.first() else {
        return;
    };
    let target = (call.scan.before_dashes != Some(0)).then(|| target(call, &repository, first));
    let target = target.filter(|target| {
        call.scan.before_dashes.is_some()
            || !matches!(target, Target::Guess(_))
            || !is_file(call, &repository, first)
    });
    match target {
        Some(target) if operands.len() == 1 && !call.has(opt!("git checkout -p")) => {
            go_to(call, &repository, target);
        }
        _ => restore::files(call, &operands[usize::from(target.is_some())..]),
    }
}

/// Whether `word` chooses files, be they deleted ones.
fn is_file(call: &mut Call, repository: &Repository, word: &str) -> bool {
    let file = call.around.absolute(&call.located(word));
    // No branch has such a name.
    (word.starts_with(['.', ':', '/']) || word.ends_with('/') || word.contains(['*', '?', '[']))
        || call.around.file_kind(&file).is_some()
        || Index::of(call, repository).is_some_and(|index| index.tracks(&file))
}

/// `git rebase`, which ends on the branch that it is given or was started on.
pub fn rebase(call: &mut Call) {
    local(call);
    let named = call
        .operands()
        .get(usize::from(!call.has(opt!("git rebase --root"))))
        .copied();
    let goes_on = call.has(opt!("git rebase --continue --abort --skip"));
    let found = (named.is_some() || goes_on).then(|| Repository::find(call));
    let Some(repository) = found.flatten() else {
        return;
    };
    if let Some(word) = named {
        let target = target(call, &repository, word);
        return go_to(call, &repository, target);
    }
    for file in ["rebase-merge/head-name", "rebase-apply/head-name"] {
        for name in contents(call.around, &path::join(&repository.own, file)) {
            move_to(call, &repository, name.trim().strip_prefix(BRANCHES));
        }
    }
}

pub fn stash(call: &mut Call) {
    local(call);
    if let ["branch", name, ..] = call.operands()[..] {
        let repository = Repository::assumed(call);
        refs::add(call, &repository, BRANCHES, name);
        switch_to(call, &repository, Some(name));
    }
}

/// A forge's client checks out the branch `name`, or with none one that only the server knows.
pub fn check_out_for_review(call: &mut Call, name: Option<&str>, detaches: bool) {
    let repository = Repository::assumed(call);
    let name = name.map_or_else(|| call.around.unknown_output(), Text::from);
    let target = if detaches {
        Target::Commit
    } else {
        Target::Guess(name)
    };
    go_to(call, &repository, target);
}

pub fn symbolic_ref(call: &mut Call) {
    local(call);
    match call.operands()[..] {
        _ if call.has(opt!("git symbolic-ref -d")) => {}
        ["HEAD", name] => {
            let repository = Repository::assumed(call);
            move_to(
                call,
                &repository,
                Some(name.strip_prefix(BRANCHES).unwrap_or(name)),
            );
        }
        [name] if call.has(opt!("git symbolic-ref --short")) => print(call, name, |target| {
            Some(format!("{}\n", target.splitn(3, '/').nth(2)?))
        }),
        [name] => print(call, name, |target| {
            (!target.is_empty()).then(|| format!("{target}\n"))
        }),
        _ => {}
    }
}

pub fn rev_parse(call: &mut Call) {
    local(call);
    let of_head = opt!("git rev-parse -C --abbrev-ref --symbolic-full-name --verify -q");
    match call.operands()[..] {
        [] if call.has(opt!("git rev-parse --show-toplevel"))
            && call.has_only(opt!("git rev-parse -C --show-toplevel")) =>
        {
            let top = Repository::find(call).and_then(|repository| repository.top);
            let top = top.unwrap_or_else(|| format!("/{}", call.around.picked_name()));
            call.print(top + "\n");
        }
        ["HEAD" | "@"] if !call.has_only(of_head) => {}
        ["HEAD" | "@"] if call.has(opt!("git rev-parse --abbrev-ref")) => {
            print(call, "HEAD", |head| {
                Some(format!(
                    "{}\n",
                    head.strip_prefix(BRANCHES).unwrap_or("HEAD")
                ))
            });
        }
        ["HEAD" | "@"] if call.has(opt!("git rev-parse --symbolic-full-name")) => {
            print(call, "HEAD", |head| {
                Some(format!("{}\n", if head.is_empty() { "HEAD" } else { head }))
            });
        }
        _ => {}
    }
}

/// Prints what `form` makes of the ref that `name` leads to, which is empty for a detached head.
pub fn print(call: &mut Call, name: &str, form: fn(&str) -> Option<Text>) {
    let Some(Repository { own, common, .. }) = Repository::find(call) else {
        return;
    };
    let file = path::join(if name == "HEAD" { &own } else { &common }, name);
    let transform = move |content: &str| {
        let target = checkouts::line_of(content)
            .strip_prefix("ref:")
            .unwrap_or_default();
        form(target.trim()).filter(|_| !target.ends_with("/.invalid"))
    };
    let content = call.around.content(&file);
    let output = call.around.defer(content, Rc::new(transform));
    call.print(output);
}
