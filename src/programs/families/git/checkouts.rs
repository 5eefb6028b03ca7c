//! The state of a checkout, from git's files.

use super::*;
use crate::model::action::Surroundings;
use crate::model::situation::{Checkout, Fact};

/// The folders of a repository.
#[derive(Clone)]
pub struct Repository {
    /// The one that holds `HEAD`.
    pub own: Text,
    /// The one that holds `config` and the branches, which work trees share.
    pub common: Text,
    /// The work tree that it was found from, unless it was named or is bare.
    pub top: Option<Text>,
}

/// The repository that the environment names.
pub fn named(around: &mut dyn Surroundings) -> Option<Text> {
    let mut folders = around.variable("GIT_DIR").into_iter();
    folders.find(|folder| !folder.is_empty())
}

/// Whether a change to `file` could change what [`at`] says of `directory`.
pub fn could_change(file: &str, directory: &str) -> bool {
    file.contains(".git") || file.ends_with("/HEAD") || directory.starts_with(file)
}

/// The checkout in the absolute `directory`, or that of the repository which is `named` from there.
pub fn at(around: &mut dyn Surroundings, directory: &str, named: Option<&str>) -> Checkout {
    if named.is_some_and(str::has_open_hole) {
        return Checkout::unknown();
    }
    match Repository::of(around, directory, named) {
        Some(repository) => Checkout {
            branch: repository.branches(around),
            is_linked: vec![Some(repository.own != repository.common)],
        },
        None => Checkout {
            branch: vec![None],
            is_linked: vec![None],
        },
    }
}

/// The possible contents of one of git's small files. None if it is absent.
pub fn contents(around: &mut dyn Surroundings, file: &str) -> Vec<Text> {
    if around.file_kind(file) != Some(FileKind::File) {
        return Vec::new();
    }
    let lazy = around.content(file);
    around.settle(&lazy)
}

/// The files of patterns that hold for all of the work tree at `top`, the stronger first.
pub fn exclude_files(call: &mut Call, top: &str) -> Vec<Text> {
    let repository = Repository::in_place(call.around, top);
    let own = repository.map(|it| path::join(&it.common, "info/exclude"));
    let users = match config::Config::load(call).value("core.excludesfile") {
        Some(file) => Some(path::join(top, &config::expanded(call, file))),
        None => config::user_folder(call).map(|folder| path::join(&folder, "git/ignore")),
    };
    own.into_iter().chain(users).collect()
}

/// Changes one of git's own files, for later commands to see.
pub fn remember(call: &mut Call, path: Text, mut change: FileChange) {
    // A token in a remote's URL counts as sent there, and not as filed.
    if let FileChange::Append(settings) = &mut change {
        *settings = settings.replace(text::is_secret, &text::UNKNOWN.to_string());
    }
    call.actions.push(Action::Remember { path, change });
}

/// The one line of a file, without what an editor may have put around it.
pub fn line_of(content: &str) -> &str {
    content.trim_start_matches('\u{FEFF}').trim()
}

impl Repository {
    pub fn find(call: &mut Call) -> Option<Self> {
        let directory = call.around.absolute(&call.located("."));
        let given = call.value(opt!("git --git-dir")).map(Text::from);
        let named = given.or_else(|| named(call.around));
        let mut found = Self::of(call.around, &directory, named.as_deref())?;
        let given = call.value(opt!("git --work-tree")).map(Text::from);
        if let Some(top) = given.or_else(|| call.variable("GIT_WORK_TREE")) {
            found.top = Some(path::absolute(&directory, &top));
        }
        Some(found)
    }

    /// The one that is found. A subcommand that needs one has succeeded if what follows it matters,
    /// so else there is one here, as in a directory that guard cannot see.
    pub fn assumed(call: &mut Call) -> Self {
        Self::find(call)
            .unwrap_or_else(|| Self::made_in(call.around.absolute(&call.located(".")), false))
    }

    pub fn made_in(folder: Text, is_bare: bool) -> Self {
        let own = path::normalise(&path::join(&folder, if is_bare { "" } else { ".git" }));
        Self {
            common: own.clone(),
            own,
            top: (!is_bare).then_some(folder),
        }
    }

    /// The one at `place` itself, bare or not.
    pub fn in_place(around: &mut dyn Surroundings, place: &str) -> Option<Self> {
        let inner = Self::in_folder(around, place).map(|(own, _)| own);
        let own = inner.or_else(|| {
            around
                .file_kind(&path::join(place, "HEAD"))
                .map(|_| place.to_owned())
        })?;
        Self::of(around, place, Some(&own))
    }

    fn of(around: &mut dyn Surroundings, directory: &str, named: Option<&str>) -> Option<Self> {
        let (mut own, top) = match named {
            Some(folder) => (path::absolute(directory, folder), None),
            None => std::iter::successors(Some(directory), |folder| path::parent(folder))
                .find_map(|folder| Self::in_folder(around, folder))?,
        };
        let pointers = contents(around, &own);
        if !pointers.is_empty() {
            let target =
                (pointers.iter()).find_map(|text| line_of(text).strip_prefix("gitdir:"))?;
            own = path::absolute(path::parent(&own).unwrap_or("."), target.trim());
        }
        let shared = contents(around, &path::join(&own, "commondir"));
        let common = match shared.iter().find(|text| !text.is_wholly_unknown()) {
            Some(target) => path::absolute(&own, line_of(target)),
            None => own.clone(),
        };
        Some(Self { own, common, top })
    }

    /// The repository that `folder` holds, with its work tree, or else the bare one that it is.
    fn in_folder(around: &mut dyn Surroundings, folder: &str) -> Option<(Text, Option<Text>)> {
        let mut holds = |name| around.file_kind(&path::join(folder, name)).is_some();
        // What the command writes into a folder does not make the folder itself.
        if holds(".git") || holds(".git/HEAD") || holds(".git/config") {
            return Some((path::join(folder, ".git"), Some(folder.to_owned())));
        }
        let is_bare = folder.ends_with(".git") && holds("HEAD");
        is_bare.then(|| (folder.to_owned(), None))
    }

    /// What the current branch may be. With a detached head there is none.
    pub fn branches(&self, around: &mut dyn Surroundings) -> Fact<Text> {
        let mut branches = Vec::new();
        for head in contents(around, &path::join(&self.own, "HEAD")) {
            let target = line_of(&head).strip_prefix("ref:").map(str::trim);
            let branch = match target.and_then(|target| target.strip_prefix("refs/heads/")) {
                // With the reftable format, the real head lies in a binary file.
                Some(".invalid") => Some(text::UNKNOWN.to_string()),
                None if head.is_wholly_unknown() => Some(head),
                branch => branch.map(Text::from),
            };
            if !branches.contains(&branch) {
                branches.push(branch);
            }
        }
        branches.extend(branches.is_empty().then_some(None));
        branches
    }
}
