//! Files as the command would find them: the disk, under what the command has written so far.
//!
//! A path is `written` as a program gets it, `joined` to the directory, or a `key` of the state's
//! files: a path with links resolved, or a [stream](streams).

mod assignments;
mod changes;
mod disk;
mod entry;
mod existence;
mod found;
mod listing;
mod scratch;
mod secrets;
mod settle;
mod streams;

use std::rc::Rc;

pub use self::changes::Changes;
pub use self::disk::Disk;
pub use self::entry::Entry;
pub use self::settle::Settling;
pub use self::streams::{INHERITED, SCREEN};
use super::state::State;
use super::values::{Origin, Values};
use crate::limits::{Budget, COMMAND_BYTES};
use crate::machine;
use crate::model::effect::FilePath;
use crate::model::path::{self, FileKind};
use crate::model::text::{Partial, Text};

/// The files on the current path through the command.
pub struct Files<'f, 'm> {
    disk: &'f mut Disk<'m>,
    state: &'f mut State<'m>,
    values: &'f mut Values,
    budget: &'f mut Budget,
    /// Where the current command starts in its own text.
    site: usize,
}

impl<'f, 'm> Files<'f, 'm> {
    pub fn new(
        disk: &'f mut Disk<'m>,
        state: &'f mut State<'m>,
        values: &'f mut Values,
        budget: &'f mut Budget,
        site: usize,
    ) -> Self {
        Self {
            disk,
            state,
            values,
            budget,
            site,
        }
    }

    fn joined(&self, written: &str) -> Text {
        path::join(self.state.directory(), written)
    }

    /// `written` as the effects report it. `follow` resolves a link in the last segment too.
    pub fn path(&mut self, written: &str, follow: bool) -> FilePath {
        self.path_at(written, &self.joined(written), follow)
    }

    pub fn path_at(&mut self, written: &str, joined: &str, follow: bool) -> FilePath {
        let absolute = path::normalise(joined);
        let real = match joined.rsplit_once('/') {
            Some((folder, name)) if !follow && !matches!(name, "" | "." | "..") => {
                // A name that starts with a hole is still in this folder.
                path::join(&self.real_path(&format!("{folder}/")), "") + name
            }
            _ => self.real_path(joined),
        };
        FilePath {
            written: written.to_owned(),
            resolved: (real != absolute).then_some(real),
            absolute,
        }
    }

    /// `joined` with links resolved, those that the command has made included.
    pub fn real_path(&mut self, joined: &str) -> Text {
        if !joined.starts_with('/')
            || self.state.elsewhere
            || !self.budget.steps(2 + joined.len() / 8)
        {
            return path::normalise(joined);
        }
        machine::resolve_with(joined, |step| self.link_target(step))
    }

    fn link_target(&mut self, key: &str) -> Option<Text> {
        let made = self.state.files.get(key);
        (made
            .map_or(&[Entry::Untouched][..], |entries| entries)
            .iter())
        .find_map(|entry| match entry {
            Entry::Link(target) => Some(target.to_string()),
            Entry::Untouched if key.is_known() => self.disk.link_target(key),
            _ => None,
        })
    }

    fn key(&self, path: &FilePath) -> Text {
        self.key_of_real(path.resolved.as_ref().unwrap_or(&path.absolute))
    }

    /// Files on other machines are kept apart from this one's.
    fn key_of_real(&self, real: &str) -> Text {
        [
            if self.state.elsewhere {
                "elsewhere:"
            } else {
                ""
            },
            real,
        ]
        .concat()
    }

    fn wrote_any(&self) -> bool {
        !self.disk.written_keys.is_empty()
    }

    /// What the command has made of `written`, with its key, if anything.
    fn entries(&mut self, written: &str, follow: bool) -> Option<(Text, Rc<[Entry]>)> {
        let path = self.wrote_any().then(|| self.path(written, follow))?;
        let key = self.key(&path);
        let entries = self.state.files.get(&key)?.clone();
        Some((key, entries))
    }

    /// Whether the command has made anything of `written`.
    pub fn is_changed(&mut self, written: &str) -> bool {
        self.entries(written, true).is_some()
    }

    /// Whether the command has written all that `written` holds, with nothing from the disk.
    pub fn is_own_text(&mut self, written: &str) -> bool {
        let mut settling = Settling::default();
        self.is_changed(written) && {
            let content = self.content(written);
            self.settle(&content, &mut settling);
            !settling.read_disk
        }
    }

    /// Whether the command has put a file or a link at `written`.
    pub fn is_made(&mut self, written: &str) -> bool {
        let mut holds = |follow, is_wanted: fn(&Entry) -> bool| {
            (self.entries(written, follow))
                .is_some_and(|(_, entries)| entries.iter().any(is_wanted))
        };
        holds(true, |entry| entry.text().is_some())
            || holds(false, |entry| matches!(entry, Entry::Link(_)))
    }

    /// Whether the command has written a file with this base name, anywhere.
    pub fn wrote_name(&self, name: &str) -> bool {
        self.disk.written_names.contains(name)
    }

    /// Lazy text for what reading `written` gives.
    pub fn content(&mut self, written: &str) -> Text {
        if let Some(keys) = self.device(written) {
            return self.stream_content(&keys);
        }
        let joined = self.joined(written);
        let key = self.entries(written, true).map(|(key, _)| key).or_else(|| {
            (self.copied_from(&joined)).filter(|original| self.state.files.get(original).is_some())
        });
        let content = match key {
            Some(key) => self.stream_content(&[key]),
            None => self.untouched_content(written, joined),
        };
        self.with_secrets(written, content)
    }

    /// Lazy text for the file as it is on disk.
    pub fn untouched_content(&mut self, written: &str, joined: Text) -> Text {
        let original = self.copied_from(&joined);
        if let Some(content) = self.secret_content(written, &joined, original.as_deref()) {
            return content;
        }
        let written = written.to_owned();
        let path = match original {
            _ if self.state.elsewhere => return self.values.of(Origin::Elsewhere(written)).into(),
            Some(original) => original,
            None if self.wrote_any() => self.real_path(&joined),
            None => joined,
        };
        self.values.of(Origin::Disk { written, path }).into()
    }

    /// The start of a file that the command has not changed, up to just past the size limit.
    pub fn glimpse(&mut self, written: &str) -> Option<Text> {
        Some(crate::model::text::from_bytes(&self.first_bytes(written)?))
    }

    /// The same, undecoded.
    pub fn first_bytes(&mut self, written: &str) -> Option<Vec<u8>> {
        let joined = self.joined(written);
        let is_on_disk = !self.state.elsewhere
            && !self.is_changed(written)
            && self.copied_from(&joined).is_none();
        let start = is_on_disk.then(|| self.disk.first_bytes(&joined, COMMAND_BYTES + 1))?;
        self.budget.steps(8 + start.len() / 1024).then_some(start)
    }

    pub fn kind(&mut self, written: &str) -> Option<FileKind> {
        let joined = self.joined(written);
        let made = self.entries(written, true);
        let entries = made
            .as_ref()
            .map_or(&[Entry::Untouched][..], |made| &made.1);
        entries.iter().find_map(|entry| match entry {
            Entry::Text { .. } => Some(FileKind::File),
            Entry::Folder | Entry::Remade | Entry::CopyOf(_) => Some(FileKind::Folder),
            Entry::Untouched => {
                self.disk_kind(self.copied_from(&joined).as_ref().unwrap_or(&joined))
            }
            Entry::Removed | Entry::Link(_) => None,
        })
    }

    fn disk_kind(&mut self, joined: &str) -> Option<FileKind> {
        let is_visible = joined.is_known() && !self.state.elsewhere && self.budget.steps(4);
        is_visible.then(|| self.disk.kind(joined))?
    }

    /// The original of a file that lies in a folder which the command has copied or moved.
    fn copied_from(&self, joined: &str) -> Option<Text> {
        let absolute = self.wrote_any().then(|| path::normalise(joined))?;
        let mut folders = std::iter::successors(Some(&*absolute), |folder| path::parent(folder));
        folders.find_map(|folder| {
            self.state
                .files
                .get(folder)?
                .iter()
                .find_map(|entry| match entry {
                    Entry::CopyOf(original) => {
                        Some([original, absolute.get(folder.len()..)?].concat())
                    }
                    _ => None,
                })
        })
    }
}
