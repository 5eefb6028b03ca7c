//! Changes that programs make to files: the writes to report, and what the files hold afterwards.

use super::{Entry, Files};
use crate::glob::walk::{Extent, Next};
use crate::model::action::FileChange;
use crate::model::effect::{EffectKind, FilePath};
use crate::model::path::{self, FileKind};
use crate::model::situation::Fact;
use crate::model::text::{Partial, Text, UNSEARCHED};

/// What a change comes to, for the shell to record and judge.
#[derive(Default)]
pub struct Changes {
    /// Whether the change is made in the body of a loop.
    pub is_in_loop: bool,
    /// Whether a rule asks if a path exists.
    pub notes_existence: bool,
    pub effects: Vec<Change>,
    /// The key of each file that gets text, with that text.
    pub texts: Vec<(Text, Text)>,
}

pub struct Change {
    pub kind: EffectKind,
    pub written: Text,
    pub is_removal: bool,
    /// Whether it removes nothing but what the command has made.
    pub is_scratch: bool,
    /// Whether the path was there before.
    pub existed: Option<Fact<bool>>,
}

/// What a write to a path takes with it.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub(super) follows_link: bool,
    pub(super) takes_tree: bool,
    pub(super) removes: bool,
}

impl Reach {
    /// The content of the file, or of the one that it links to.
    const CONTENT: Self = Self {
        follows_link: true,
        takes_tree: false,
        removes: false,
    };

    /// The name itself, even if it is a link.
    const fn name(takes_tree: bool) -> Self {
        Self {
            follows_link: false,
            takes_tree,
            removes: false,
        }
    }

    /// The same, and nothing takes its place.
    const fn removal(takes_tree: bool) -> Self {
        Self {
            removes: true,
            ..Self::name(takes_tree)
        }
    }
}

/// Why a program is given a path that it writes to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Content,
    Mode,
}

impl Files<'_, '_> {
    pub fn change(&mut self, written: &str, change: &FileChange, changes: &mut Changes) {
        if let Some(keys) = self.device(written) {
            let text = match change {
                FileChange::Replace(text) | FileChange::Append(text) => text.clone(),
                FileChange::Copy { from, .. } => self.content(from),
                _ => return,
            };
            return self.append(&keys, &text);
        }
        match change {
            FileChange::Replace(text) | FileChange::Append(text) => {
                let key = self.open(written, matches!(change, FileChange::Append(_)), changes);
                self.append(std::slice::from_ref(&key), text);
                changes.texts.push((key, text.clone()));
            }
            // `find . -exec cp {} . ';'` gives source and target one hole, and overwrites no source.
            FileChange::Copy { from, .. } if from == written && !from.is_known() => {}
            FileChange::Copy { from, tree: true }
                if path::normalise(written).is_empty() || self.is_folder(written) =>
            {
                self.merge_folders(from, written, changes);
            }
            FileChange::Copy { from, tree } => self.copy(from, written, *tree, changes),
            FileChange::Move { from } => {
                let key = match self.may_be_folder(from) || self.kind(written).is_some() {
                    true => self.replace(written, changes),
                    false => self.write(written, Reach::name(false), changes),
                };
                self.put_copy(&key, from, changes);
                let old_key = self.write(from, Reach::removal(true), changes);
                // A moved folder is still read from where it is on disk.
                if old_key != key && !self.is_folder(from) {
                    self.put(&old_key, Entry::Removed);
                }
            }
            FileChange::Link { target } => {
                let key = self.replace(written, changes);
                self.put(&key, Entry::Link(target.as_str().into()));
            }
            FileChange::Remove { tree } => {
                let key = self.write(written, Reach::removal(*tree), changes);
                self.put(&key, Entry::Removed);
            }
            FileChange::MakeFolder | FileChange::Touch => {
                let key = self.write(written, Reach::CONTENT, changes);
                match (self.state.files.get(&key).map(|entries| &**entries), change) {
                    (None, FileChange::MakeFolder) => self.put(&key, Entry::Folder),
                    (Some([Entry::Removed]), FileChange::MakeFolder) => {
                        self.put(&key, Entry::Remade)
                    }
                    (Some([Entry::Removed]), _) => self.put(&key, Entry::holding("")),
                    _ => {}
                }
            }
            FileChange::Mode => {
                drop(self.write_for(Purpose::Mode, written, Reach::CONTENT, changes))
            }
        }
    }

    /// Opens a file for writing, and gives its key.
    pub fn open(&mut self, written: &str, keeps_content: bool, changes: &mut Changes) -> Text {
        let key = self.write(written, Reach::CONTENT, changes);
        if !keeps_content {
            self.put(&key, Entry::holding(""));
        }
        key
    }

    fn copy(&mut self, from: &str, to: &str, tree: bool, changes: &mut Changes) {
        let key = match tree && self.may_be_folder(from) {
            true => self.fill_folder(to, Reach::CONTENT, changes),
            false => self.write(to, Reach::CONTENT, changes),
        };
        self.put_copy(&key, from, changes);
    }

    fn put_copy(&mut self, key: &str, from: &str, changes: &mut Changes) {
        if self.is_folder(from) {
            let original = self.real_path(&self.joined(from));
            self.copy_secrets(from, key);
            return self.put(key, Entry::CopyOf(original.into()));
        }
        let content = self.content(from);
        self.put(key, Entry::holding(&content));
        self.note_secrets(key, &content);
        changes.texts.push((key.to_owned(), content));
    }

    /// A copy into a folder that exists changes only the files that it brings.
    fn merge_folders(&mut self, from: &str, into: &str, changes: &mut Changes) {
        let root_length = from.strip_suffix('/').unwrap_or(from).len();
        let extent = self.search(vec![from.to_owned()], |files, source, depth| {
            let target = [
                into,
                if depth == 0 {
                    ""
                } else {
                    &source[root_length..]
                },
            ]
            .concat();
            if depth == 0 || (files.is_folder(source) && files.is_folder(&target)) {
                files.write(&target, Reach::CONTENT, changes);
                return Next::Enter;
            }
            files.copy(source, &target, true, changes);
            Next::Pass
        });
        if extent == Extent::Cut {
            self.report(&format!("{into}/{UNSEARCHED}"), Reach::CONTENT, changes);
        }
    }

    fn is_folder(&mut self, written: &str) -> bool {
        self.kind(written) == Some(FileKind::Folder)
    }

    fn may_be_folder(&mut self, written: &str) -> bool {
        self.kind(written) != Some(FileKind::File)
    }

    /// Reports that what may be a folder takes the place of `written`, if anything is there.
    fn replace(&mut self, written: &str, changes: &mut Changes) -> Text {
        match self.kind(written) {
            Some(_) => self.write(written, Reach::name(true), changes),
            None => self.fill_folder(written, Reach::name(false), changes),
        }
    }

    /// Reports a write that may bring any files under `written`, but removes no folder.
    fn fill_folder(&mut self, written: &str, reach: Reach, changes: &mut Changes) -> Text {
        let path = self.path(written, reach.follows_link);
        let existed = changes.notes_existence.then(|| self.existence(&path));
        let key = self.write(written, reach, changes);
        changes.effects.push(Change {
            kind: EffectKind::Fill { path },
            written: written.to_owned(),
            is_removal: false,
            is_scratch: false,
            existed,
        });
        key
    }

    /// Reports a write to a file, which need not exist, and gives its key.
    fn write(&mut self, written: &str, reach: Reach, changes: &mut Changes) -> Text {
        self.write_for(Purpose::Content, written, reach, changes)
    }

    fn write_for(
        &mut self,
        purpose: Purpose,
        written: &str,
        reach: Reach,
        changes: &mut Changes,
    ) -> Text {
        let path = self.path(written, reach.follows_link);
        let (key, whole_tree) = (self.key(&path), reach.takes_tree);
        if self
            .report_found(written, reach, purpose, changes)
            .is_none()
        {
            self.report_path(path, reach, changes);
        }
        let listing = whole_tree.then(|| {
            self.disk
                .whole_listings
                .get(&(self.site, written.to_owned()))
        });
        if let Some(pattern) = listing.flatten().cloned() {
            self.report(&pattern, reach, changes);
        }
        for file in self.looked_up(written) {
            self.report(
                &file,
                Reach {
                    takes_tree: false,
                    ..reach
                },
                changes,
            );
        }
        self.disk
            .written_names
            .insert(path::base_name(written).to_owned());
        self.disk.written_keys.insert(key.clone());
        key
    }

    /// Reports a write under a name that tells more than the one which the program was given.
    pub(super) fn report(&mut self, name: &str, reach: Reach, changes: &mut Changes) {
        let path = self.path(name, reach.follows_link);
        self.report_path(path, reach, changes);
    }

    /// Reports that the folder `name` may be removed, which later commands do not see.
    pub fn report_removal(&mut self, name: &str, changes: &mut Changes) {
        self.report(name, Reach::removal(true), changes);
    }

    fn report_path(&mut self, path: FilePath, reach: Reach, changes: &mut Changes) {
        let whole_tree = reach.takes_tree;
        changes.effects.push(Change {
            written: path.written.clone(),
            is_removal: reach.removes,
            is_scratch: reach.removes && self.is_new(&path),
            existed: changes.notes_existence.then(|| self.existence(&path)),
            kind: EffectKind::Write { path, whole_tree },
        });
    }
}
