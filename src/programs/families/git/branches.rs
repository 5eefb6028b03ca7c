//! Making, renaming and deleting branches and tags, and what each branch follows.

use super::checkouts::{Repository, remember};
use super::config::{Config, assignment, removal};
use super::helpers::{asks_for_help, local};
use super::refs::{self, BRANCHES, Refs, TAGS, TRACKING};
use super::*;

/// A remote, or `.` for this repository, and one of its branches.
pub type Upstream = (Text, Text);

pub fn set_upstream(call: &mut Call, repository: &Repository, branch: &str, to: &Upstream) {
    let settings = assignment(&format!("branch.{branch}.remote"), &to.0)
        + &assignment(
            &format!("branch.{branch}.merge"),
            &[BRANCHES, &to.1].concat(),
        );
    add_settings(call, repository, settings);
}

pub fn add_settings(call: &mut Call, repository: &Repository, settings: Text) {
    let file = path::join(&repository.common, "config");
    remember(call, file, FileChange::Append(settings));
}

/// The remote and branch that `name` stands for, if it is spelt as `origin/main` is.
pub fn remote_branch(config: &Config, name: &str) -> Option<Upstream> {
    let short = (name
        .strip_prefix(TRACKING)
        .or(name.strip_prefix("remotes/")))
    .unwrap_or(name);
    let mut remotes = config.remotes().into_iter().chain(["origin"]);
    remotes.find_map(|remote| {
        let branch = short.strip_prefix(remote)?.strip_prefix('/')?;
        (!branch.contains(['~', '^'])).then(|| (remote.to_owned(), branch.to_owned()))
    })
}

/// Makes `branch` at `start`, and lets it follow that as the options and settings say.
pub fn create(call: &mut Call, repository: &Repository, branch: &str, start: Option<&str>) {
    refs::add(call, repository, BRANCHES, branch);
    if call.has(opt!("git branch --no-track")) {
        return;
    }
    let config = Config::load(call);
    let mode = match call.given(opt!("git branch -t")).last() {
        Some(option) if option.value == Some("inherit") => "inherit",
        Some(_) => "always",
        None if config.switch("branch.autosetupmerge") == Some(false) => return,
        None => config.value("branch.autosetupmerge").unwrap_or_default(),
    };
    let Some(start) = start
        .filter(|it| *it != "HEAD")
        .or(config.branch.as_deref())
    else {
        return;
    };
    let upstream = match (mode, remote_branch(&config, start)) {
        ("inherit", _) => config.upstream(start),
        ("simple", Some((_, name))) if name != branch => None,
        ("always", None) => Some((".".to_owned(), start.to_owned())),
        (_, upstream) => upstream,
    };
    if let Some(upstream) = upstream {
        set_upstream(call, repository, branch, &upstream);
    }
}

pub fn branch(call: &mut Call) {
    local(call);
    if call.has(opt!("git branch --show-current")) {
        return heads::print(call, "HEAD", |head| {
            Some(
                head.strip_prefix(BRANCHES)
                    .map_or(Text::new(), |it| format!("{it}\n")),
            )
        });
    }
    let (names, upstream) = (call.operands(), call.value(opt!("git branch -u")));
    let unsets = call.has(opt!("git branch --unset-upstream"));
    let lists = opt!(
        "git branch -l -r -a --contains --no-contains --merged --no-merged --points-at --edit-description"
    );
    if (names.is_empty() && upstream.is_none() && !unsets) || call.has(lists) || asks_for_help(call)
    {
        return;
    }
    let repository = Repository::assumed(call);
    let current = repository
        .branches(call.around)
        .into_iter()
        .flatten()
        .next();
    let subject = names.first().copied().or(current.as_deref());
    if call.has(opt!("git branch -d -D")) {
        let config = Config::load(call);
        for name in names {
            refs::remove(call, &repository, BRANCHES, name);
            add_settings(
                call,
                &repository,
                config.without_section(&format!("branch.{name}")),
            );
        }
    } else if call.has(opt!("git branch -m -M --copy -C")) {
        match (&names[..], &current) {
            ([old, new], _) => rename(call, &repository, old, new),
            ([new], Some(old)) => rename(call, &repository, old, new),
            ([new], None) if !call.has(opt!("git branch --copy -C")) => {
                heads::move_to(call, &repository, Some(new));
            }
            _ => {}
        }
    } else if let (Some(name), Some(branch)) = (upstream, subject) {
        let upstream = remote_branch(&Config::load(call), name);
        let upstream = upstream.unwrap_or((".".to_owned(), name.to_owned()));
        set_upstream(call, &repository, branch, &upstream);
    } else if let Some(branch) = subject.filter(|_| unsets) {
        let keys = ["remote", "merge"].map(|name| removal(&format!("branch.{branch}.{name}")));
        add_settings(call, &repository, keys.concat());
    } else if let [name, start @ ..] = &names[..] {
        create(call, &repository, name, start.first().copied());
    }
}

fn rename(call: &mut Call, repository: &Repository, old: &str, new: &str) {
    if old == new {
        return;
    }
    let (config, section) = (Config::load(call), format!("branch.{old}"));
    let mut settings = config.section_as(&section, &format!("branch.{new}"));
    if !call.has(opt!("git branch --copy -C")) {
        settings += &config.without_section(&section);
        refs::remove(call, repository, BRANCHES, old);
        let branches = repository.branches(call.around);
        if branches.contains(&Some(old.to_owned()))
            && (branches.len() == 1 || call.operands().len() == 1)
        {
            heads::move_to(call, repository, Some(new));
        }
    }
    refs::add(call, repository, BRANCHES, new);
    add_settings(call, repository, settings);
}

/// A tag matters only to a later push, which must not take it for a branch.
pub fn tag(call: &mut Call) {
    storing::with_message(call);
    let lists = opt!("git tag -l -v --contains --no-contains --merged --no-merged --points-at");
    if let Some(name) = call.operands().first()
        && call.around.asks(Topic::Pushes)
        && !call.has(lists)
        && !call.has(opt!("git tag -d"))
        && let Some(repository) = Repository::find(call)
        && !Refs::of(call, &repository).has(call, BRANCHES, name)
    {
        refs::add(call, &repository, TAGS, name);
    }
}
