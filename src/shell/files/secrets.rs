//! Secret files: what reading one gives, where its text goes, and which lie in a folder.

use std::collections::BTreeSet;

use super::assignments::{has_dotenv_name, secret_parts};
use super::{Entry, Files, Settling};
use crate::glob::walk::Extent;
use crate::model::effect::FilePath;
use crate::model::path::{self, FileKind};
use crate::model::search::{Candidate, Search};
use crate::model::secret::Secret;
use crate::model::text::{NAME, Partial, Text, UNKNOWN, has_secret, is_secret};
use crate::model::trust::{Topic, Trust};
use crate::model::truth::Truth;
use crate::shell::state::State;
use crate::shell::values::veils::{Behind, Marks};
use crate::shell::values::{Lazy, Origin};

impl Files<'_, '_> {
    /// The file at `joined`, if it is secret.
    fn secret_file(&mut self, written: &str, joined: &str) -> Option<FilePath> {
        let trust = self.state.lookout?.trust;
        let file = self.path_at(written, joined, true);
        trust.covers(Topic::Secrets, &file).then_some(file)
    }

    /// Lazy text for the file at `joined`, if that is secret. Its content lies at `original`.
    pub(super) fn secret_content(
        &mut self,
        written: &str,
        joined: &str,
        original: Option<&str>,
    ) -> Option<Text> {
        self.state.lookout?;
        let (machine, absolute) = (self.state.environment, path::normalise(joined));
        let process = absolute
            .strip_prefix("/proc/")
            .and_then(|it| it.strip_suffix("/environ"));
        if let Some(process) = process {
            let mut listing = self.state.environment_listing('\0');
            if let Some(machine) = machine.filter(|_| !process.ends_with("self")) {
                let mut first = State::new(Text::new(), machine);
                first.lookout = self.state.lookout;
                listing += &first.environment_listing('\0');
            }
            // The order is not known, so a secret may come first.
            let mut entries = Vec::from_iter(listing.split_inclusive('\0'));
            entries.sort_by_key(|entry| !has_secret(entry));
            return (!entries.is_empty()).then(|| format!("{UNKNOWN}\0{}", entries.concat()));
        }
        let file = original.and_then(|original| self.secret_file(original, original));
        let file = file.or_else(|| self.secret_file(written, joined))?;
        let path = match self.state.elsewhere {
            true => format!("{NAME}{joined}"),
            false => self.real_path(original.unwrap_or(joined)),
        };
        let behind = Behind::File(path.into());
        Some(self.values.veils.veil(Secret::File(file), behind).into())
    }

    /// `content` with the secrets that it has for being that of `written`: what a program has put
    /// into a secret file, or the secret files that a search's result stands for.
    pub(super) fn with_secrets(&mut self, written: &str, mut content: Text) -> Text {
        let Some(trust) = self.state.lookout.map(|lookout| lookout.trust) else {
            return content;
        };
        for file in self.guarded_results(written, trust) {
            let more = self.content(&file);
            if has_secret(&more) {
                content.extend(["\n", &more]);
            }
        }
        let is_output = |files: &Self, c| matches!(files.values.origin(c), Some(Origin::Output(_)));
        if content.chars().any(|c| is_output(self, c))
            && let Some(file) = self.secret_file(written, &self.joined(written))
        {
            let hole = self.values.veils.veil(Secret::File(file), Behind::Unknown);
            content = content.replace(|c| is_output(self, c), &hole.to_string());
        }
        content
    }

    /// The text of the secret file at `path`, with a hole for each secret in it.
    pub(super) fn veiled(&mut self, hole: char, path: &str, settling: &mut Settling) -> Text {
        let veils = self.values.veils.clone();
        let marks = veils.marks_of(hole);
        let Some((mark, Secret::File(file))) = marks.first().map(|it| (it, veils.source(it).0))
        else {
            return hole.into();
        };
        settling.read_disk = true;
        let Some((content, Extent::Complete)) = self.disk.read(path, self.budget) else {
            let behind = match has_dotenv_name(&file.absolute) {
                true => Behind::Assignments,
                false => Behind::Unknown,
            };
            return match self.state.lookout.filter(|_| settling.is_code) {
                Some(lookout) => {
                    lookout.unread.replace(Some(file));
                    Text::new()
                }
                None => format!("{}\n", veils.hole(marks, behind)),
            };
        };
        let parts = secret_parts(&file.absolute, &content);
        if parts.is_empty() && content.trim().contains('\n') {
            veils.add_whole(content.trim(), mark.clone());
        }
        self.budget.steps(8 * parts.len());
        let (mut text, mut done) = (Text::new(), 0);
        for part in parts {
            let file = file.clone();
            let secret = match part.name.map(Text::from) {
                Some(name) if name == name.to_uppercase() || has_dotenv_name(&file.absolute) => {
                    Secret::Loaded { file, name }
                }
                _ => Secret::File(file),
            };
            text += &content[done..part.bytes.start];
            done = part.bytes.end;
            text.push(veils.veil(secret, Behind::Text(content[part.bytes].into())));
        }
        text + &content[done..]
    }

    /// The secrets that lazy text works out to hold. A file that is there as a whole is not read.
    pub fn secrets_in(&mut self, lazy: &str) -> Marks {
        let veils = self.values.veils.clone();
        let (mut marks, mut seen) = (Marks::new(), BTreeSet::new());
        let mut pending = vec![lazy.to_owned()];
        while let Some(mut text) = pending.pop() {
            self.budget.steps(1 + text.len() / 256);
            text.retain(|c| {
                let Some(Behind::Lazy(lazy)) = is_secret(c).then(|| veils.behind(c)).flatten()
                else {
                    return true;
                };
                match lazy {
                    _ if !seen.insert(c) => {}
                    Lazy::OneOf(texts) => pending.extend_from_slice(&texts),
                    _ => pending.extend(self.settle(&c.to_string(), &mut Settling::default())),
                }
                false
            });
            marks.extend(veils.marks_in(&text));
        }
        marks
    }

    /// The secrets that the command has left in the file with this key.
    pub fn secrets_left(&mut self, key: &str) -> Marks {
        let is_gone = |folder: &str| {
            let entries = self.state.files.get(folder);
            // Of a path with holes, the earlier entries are kept after the latest.
            entries.is_some_and(|it| {
                it.first() == Some(&Entry::Removed) && (it.len() == 1 || !folder.is_known())
            })
        };
        if std::iter::successors(Some(key), |it| path::parent(it)).any(is_gone) {
            return Marks::new();
        }
        let entries = self.state.files.get(key).cloned().unwrap_or_default();
        let texts = entries.iter().filter_map(Entry::text);
        texts.flat_map(|text| self.secrets_in(text)).collect()
    }

    /// The files under `folder` that a rule is about or that now hold a secret, as paths below it.
    pub fn guarded_under(&mut self, folder: &str, trust: &dyn Trust) -> Vec<Text> {
        let joined = self.joined(folder);
        if self.state.elsewhere || self.kind(folder) == Some(FileKind::File) {
            return Vec::new();
        }
        let named = self
            .copied_from(&joined)
            .unwrap_or_else(|| path::normalise(&joined));
        let real = self.real_path(&joined);
        let mut found = BTreeSet::new();
        for root in BTreeSet::from([self.real_path(&named), named]) {
            let (files, is_cut) = trust.guarded_under(&root, self.state.lookout.is_some());
            self.disk.is_search_cut |= is_cut;
            let inside = path::join(&root, "");
            found.extend(
                files
                    .iter()
                    .filter_map(|it| it.strip_prefix(&inside))
                    .map(Text::from),
            );
        }
        let inside = path::join(&real, "");
        let written = self.disk.written_keys.range::<Text, _>(&inside..);
        let written = written.map_while(|key| Some((key, key.strip_prefix(&inside)?)));
        found.extend(written.filter_map(|(key, below)| {
            let mut texts = self.state.files.get(key)?.iter().filter_map(Entry::text);
            texts.any(has_secret).then(|| below.to_owned())
        }));
        let mut found = Vec::from_iter(found);
        found.retain(|below| self.kind(&path::join(folder, below)) == Some(FileKind::File));
        found
    }

    /// The files that a rule is about among those that `written` stands for, if a search gave it.
    pub fn guarded_results(&mut self, written: &str, trust: &dyn Trust) -> Vec<Text> {
        let search = (!written.is_known()).then(|| self.values.search(written));
        let Some((search, directory)) = search.flatten() else {
            return Vec::new();
        };
        let mut results = Vec::new();
        for start in search.starts.iter().filter(|start| start.is_known()) {
            let root = path::join(&directory, start);
            let mut below = self.guarded_under(&root, trust);
            below.extend((self.kind(&root) == Some(FileKind::File)).then(Text::new));
            self.budget.steps(below.len() * search.cost);
            below.retain(|below| is_chosen(&search, start, below));
            results.extend(below.iter().map(|below| path::absolute(&root, below)));
        }
        results
    }

    /// Keeps `text`, which goes to the stream with this key, for the shell to report if it is secret.
    pub(super) fn note_secrets(&mut self, key: &str, text: &str) {
        let is_seen = !key.starts_with('|') || self.disk.outlets.contains_key(key);
        if self.state.lookout.is_some() && is_seen && self.values.veils.may_be_in(text) {
            self.disk
                .secrets_written
                .push((key.to_owned(), text.to_owned()));
        }
    }

    /// Has the copy of a folder at `key` hold the secret files of the original.
    pub(super) fn copy_secrets(&mut self, from: &str, key: &str) {
        let Some(lookout) = self.state.lookout else {
            return;
        };
        for below in self.guarded_under(from, lookout.trust) {
            let content = self.content(&path::join(from, &below));
            if has_secret(&content) {
                let copy = path::join(key, &below);
                self.put(&copy, Entry::holding(&content));
                self.note_secrets(&copy, &content);
                self.disk.written_keys.insert(copy);
            }
        }
    }
}

/// Whether `search` comes to the file at the path `below` its `start`, and may choose it.
fn is_chosen(search: &Search, start: &str, below: &str) -> bool {
    let Some(choose) = &search.choose else {
        return false;
    };
    let at = |path: &str, depth, kind| {
        choose(&Candidate {
            path,
            depth,
            kind,
            has_content: &|| true,
        })
    };
    let (mut path, mut depth) = (start.to_owned(), 0);
    for name in below.split_terminator('/') {
        if !at(&path, depth, 'd').1 {
            return false;
        }
        (path, depth) = (path::join(&path, name), depth + 1);
    }
    at(&path, depth, 'f').0 != Truth::No
}
