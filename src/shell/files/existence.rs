//! Whether a path exists, counting what the command has done so far.

use super::{Entry, Files};
use crate::glob::partial;
use crate::glob::walk::Folders;
use crate::model::effect::FilePath;
use crate::model::path;
use crate::model::situation::Fact;
use crate::model::text::{Partial, is_hole};

/// In a larger folder, any name that is partly unknown may exist.
const NAMES_COMPARED: usize = 1024;

impl Files<'_, '_> {
    /// True if it exists on some path through the command, and both values if that cannot be known.
    pub fn existence(&mut self, file: &FilePath) -> Fact<bool> {
        let key = self.key(file);
        let entries = self.state.files.get(&key).cloned();
        let entries = entries.as_deref().unwrap_or(&[Entry::Untouched]);
        let is_made = |entry: &Entry| !matches!(entry, Entry::Untouched | Entry::Removed);
        if entries.iter().any(is_made) {
            return vec![Some(true)];
        } else if !entries.contains(&Entry::Untouched) || self.lies_in_removed(&key) {
            return vec![Some(false)];
        } else if self.state.container.is_some() {
            // A container's files go with it, so the question does not arise.
            return vec![None];
        } else if self.state.elsewhere || (!key.is_known() && self.could_exist(&key)) {
            return vec![Some(true), Some(false)];
        }
        let on_disk = self.copied_from(&key).unwrap_or_else(|| key.clone());
        vec![Some(
            self.disk.written_keys.contains(&key)
                || self.disk.kind(&on_disk).is_some()
                || self.disk.link_target(&on_disk).is_some(),
        )]
    }

    /// Whether the command has made `file`, where the disk has nothing.
    pub fn is_new(&mut self, file: &FilePath) -> bool {
        let key = self.key(file);
        self.disk.written_keys.contains(&key)
            && (key.is_known() && !self.state.elsewhere)
            && self.disk_kind(&key).is_none()
            && self.disk.link_target(&key).is_none()
    }

    /// Whether anything in the folder that `key` is known to start with could be it, or lead to it.
    fn could_exist(&mut self, key: &str) -> bool {
        let known = key.split(is_hole).next().unwrap_or_default();
        let parts = known.rfind('/').map(|at| known.split_at(at + 1));
        let Some((folder, start)) = parts.filter(|_| self.budget.is_ample()) else {
            return true;
        };
        let (names, rest) = (self.names(folder, NAMES_COMPARED), &key[folder.len()..]);
        names.len() >= NAMES_COMPARED
            || names.iter().any(|name| {
                !name.is_known()
                    || partial::could_match(name, rest, None)
                    || (name.starts_with(start)
                        && self.kind(&path::join(folder, name)) == Some(path::FileKind::Folder))
            })
    }

    fn lies_in_removed(&self, key: &str) -> bool {
        let is_gone = |entry: &Entry| matches!(entry, Entry::Removed | Entry::Remade);
        let mut folders = std::iter::successors(path::parent(key), |folder| path::parent(folder));
        !self.disk.written_keys.contains(key)
            && folders
                .any(|it| (self.state.files.get(it)).is_some_and(|all| all.iter().all(is_gone)))
    }
}
