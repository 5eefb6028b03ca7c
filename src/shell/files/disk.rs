//! The one door to the machine's files, and what is kept of them for a whole judgement.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::glob::walk::Extent;
use crate::limits::{Budget, Limit};
use crate::machine::Machine;
use crate::model::path::FileKind;
use crate::model::secret::Sink;
use crate::model::text::{self, Partial, Text};

/// What is the same on every path through the command.
pub struct Disk<'m> {
    machine: &'m dyn Machine,
    contents: BTreeMap<Text, Rc<str>>,
    links: BTreeMap<Text, Option<Text>>,
    /// Each inherited value, with its name.
    environment: OnceCell<Vec<(Text, Text)>>,
    /// The keys of all files that have been written, on any path, and their names as written.
    pub(super) written_keys: BTreeSet<Text>,
    pub(super) written_names: BTreeSet<Text>,
    /// Each word such as `folder/*`, by its command's site and its last match. Removing all that
    /// it names empties the folder, which is more than the single names say.
    pub(super) whole_listings: BTreeMap<(usize, Text), Text>,
    /// The results of searches that have been written to, by site, directory and reach.
    pub(super) searched: BTreeSet<(usize, Text, Text, [bool; 3])>,
    pub(super) names_searched: usize,
    pub(super) pipes_made: usize,
    /// The streams that are no files and lead out of the command, by their keys.
    pub outlets: BTreeMap<Text, Sink>,
    /// Each text with a secret that has been written and not yet reported, after its stream's key.
    pub secrets_written: Vec<(Text, Text)>,
    /// Whether a search for the files that rules are about has been cut short, and not yet reported.
    pub is_search_cut: bool,
}

impl<'m> Disk<'m> {
    pub fn new(machine: &'m dyn Machine) -> Self {
        Self {
            machine,
            contents: BTreeMap::new(),
            links: BTreeMap::new(),
            environment: OnceCell::new(),
            written_keys: BTreeSet::new(),
            written_names: BTreeSet::new(),
            whole_listings: BTreeMap::new(),
            searched: BTreeSet::new(),
            names_searched: 0,
            pipes_made: 0,
            outlets: BTreeMap::new(),
            secrets_written: Vec::new(),
            is_search_cut: false,
        }
    }

    pub fn kind(&self, path: &str) -> Option<FileKind> {
        path.is_known().then(|| self.machine.kind(path))?
    }

    pub(super) fn link_target(&mut self, path: &str) -> Option<Text> {
        if let Some(known) = self.links.get(path) {
            return known.clone();
        }
        let target = self.machine.link_target(path);
        let target = target.map(|target| text::literal(&target).into_owned());
        self.links.insert(path.to_owned(), target.clone());
        target
    }

    pub(super) fn names(&self, folder: &str, most: usize) -> Vec<Text> {
        let names = folder
            .is_known()
            .then(|| self.machine.list(folder, most).ok());
        let names = names.flatten().into_iter().flatten();
        names
            .map(|name| text::literal(&name).into_owned())
            .collect()
    }

    /// The first `bytes` of a file, which are not charged for.
    pub fn peek(&self, path: &str, bytes: usize) -> Text {
        text::from_bytes(&self.first_bytes(path, bytes))
    }

    pub(super) fn first_bytes(&self, path: &str, bytes: usize) -> Vec<u8> {
        let start = path.is_known().then(|| self.machine.read(path, bytes).ok());
        start.flatten().unwrap_or_default()
    }

    /// As much of a regular file as the size limit and the budget allow.
    pub fn read(&mut self, path: &str, budget: &mut Budget) -> Option<(Rc<str>, Extent)> {
        if let Some(content) = self.contents.get(path) {
            return Some((Rc::clone(content), Extent::Complete));
        }
        if self.kind(path) != Some(FileKind::File) || !budget.file_read() {
            return None;
        }
        let most = Limit::Size.most().min(budget.text_left() / 2);
        let bytes = self.machine.read(path, most + 1).ok()?;
        budget.text(bytes.len());
        let content: Rc<str> = text::from_bytes(&bytes).into();
        if bytes.len() > most {
            return Some((content, Extent::Cut));
        }
        self.contents.insert(path.to_owned(), Rc::clone(&content));
        Some((content, Extent::Complete))
    }

    /// The variable in guard's own environment whose value is such.
    pub fn inherited(&self, is_such: impl Fn(&Text) -> bool) -> Option<Text> {
        let all = self.environment.get_or_init(|| {
            let names = self.machine.variable_names().into_iter();
            let pairs = names.filter_map(|name| Some((self.machine.variable(&name)?, name)));
            pairs.collect()
        });
        let (_, name) = all.iter().find(|(value, _)| is_such(value))?;
        Some(name.clone())
    }

    /// Whether `text` stands in a file that has been read.
    pub fn has_read(&self, text: &str) -> bool {
        self.contents.values().any(|file| file.contains(text))
    }

    /// The file that has been read and holds just `text`, as `"$(cat file)"` gives it.
    pub fn holder_of(&self, text: &str) -> Option<Text> {
        let mut files = self.contents.iter().filter(|_| !text.is_empty());
        let (path, _) = files.find(|(_, content)| content.trim_end_matches('\n') == text)?;
        Some(path.clone())
    }
}
