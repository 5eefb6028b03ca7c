//! A repository's branches and tags, loose and packed, and the command's changes to them.

use std::collections::BTreeSet;

use super::checkouts::{Repository, contents, remember};
use super::*;

pub const BRANCHES: &str = "refs/heads/";
pub const TAGS: &str = "refs/tags/";
pub const TRACKING: &str = "refs/remotes/";
/// What a line that the command adds to the packed refs has in place of an id, to drop a ref.
const DROPPED: &str = "dropped";

pub struct Refs {
    folder: Text,
    packed: BTreeSet<Text>,
    /// Whether some are in a file that cannot be read.
    is_partial: bool,
}

impl Refs {
    pub fn of(call: &mut Call, repository: &Repository) -> Self {
        let folder = repository.common.clone();
        let mut is_partial = call.holds(&folder, "reftable");
        let mut packed = BTreeSet::new();
        for content in contents(call.around, &path::join(&folder, "packed-refs")) {
            is_partial |= !content.is_known();
            call.around.spend(content.len() / 256);
            let mut own = BTreeSet::new();
            for (id, name) in content.lines().filter_map(|line| line.split_once(' ')) {
                match id {
                    DROPPED => own.remove(name),
                    _ => own.insert(name),
                };
            }
            packed.extend(own.into_iter().map(Text::from));
        }
        Self {
            folder,
            packed,
            is_partial,
        }
    }

    /// Whether there is a ref `name` of the `kind`, which is one of the constants here.
    pub fn has(&self, call: &mut Call, kind: &str, name: &str) -> bool {
        let name = [kind, name].concat();
        self.packed.contains(&name)
            || call.around.file_kind(&path::join(&self.folder, &name)) == Some(FileKind::File)
    }

    /// The rest of each name that starts with `folder`, which ends in a slash. A hole stands for
    /// those that cannot be listed.
    pub fn under(&self, call: &mut Call, folder: &str) -> Vec<Text> {
        let packed = self.packed.iter();
        let mut names =
            BTreeSet::from_iter(packed.filter_map(|it| it.strip_prefix(folder).map(Text::from)));
        let (root, mut pending) = (path::join(&self.folder, folder), vec![Text::new()]);
        let mut left = Limit::Search.most();
        while let Some(inner) = pending.pop().filter(|_| left > 0) {
            for name in call.around.names_in(&[&*root, &inner].concat(), left) {
                left = left.saturating_sub(1);
                let name = [&*inner, &name].concat();
                match call.around.file_kind(&[&*root, &name].concat()) {
                    Some(FileKind::File) => drop(names.insert(name)),
                    _ => pending.push(name + "/"),
                }
            }
        }
        if left == 0 {
            call.give_up(Limit::Search);
        }
        names.extend((left == 0 || self.is_partial).then(|| text::UNKNOWN.to_string()));
        names.into_iter().collect()
    }
}

/// Makes a ref, whose commit is of no account.
pub fn add(call: &mut Call, repository: &Repository, kind: &str, name: &str) {
    let file = path::join(&repository.common, &[kind, name].concat());
    remember(call, file, FileChange::Replace(text::UNKNOWN.to_string()));
}

pub fn remove(call: &mut Call, repository: &Repository, kind: &str, name: &str) {
    let file = path::join(&repository.common, &[kind, name].concat());
    remember(call, file, FileChange::Remove { tree: false });
    if call.holds(&repository.common, "packed-refs") {
        let line = FileChange::Append(format!("\n{DROPPED} {kind}{name}\n"));
        remember(call, path::join(&repository.common, "packed-refs"), line);
    }
}
