//! The ignore files that git and search tools obey.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Call;
use crate::formats::ignore::{Rules, steps};
use crate::model::path;
use crate::model::text::Text;
use crate::programs::families::git::checkouts::exclude_files;

/// The patterns of each file that counts in a folder, the strongest first, after the length of the
/// path that they are relative to.
type Sources = Rc<[(usize, Rc<Rules>)]>;

/// Which ignore files count, and those that have been read.
#[derive(Default)]
pub struct Ignores {
    /// The names of a tool's own files, the strongest first. They outrank git's.
    pub own: &'static [&'static str],
    pub obeys_git: bool,
    /// Whether `.gitignore` counts outside a repository too.
    pub needs_no_repository: bool,
    /// Whether the files above the folder that is searched are passed over.
    pub skips_parents: bool,
    pub read: Known,
}

/// What has been worked out, since a walk asks about many files.
#[derive(Default)]
pub struct Known {
    by_file: BTreeMap<Text, Rc<Rules>>,
    by_folder: BTreeMap<Text, Sources>,
    excludes_by_top: BTreeMap<Text, Vec<Text>>,
}

impl Ignores {
    /// Those that git itself obeys.
    pub fn of_git() -> Self {
        Self {
            obeys_git: true,
            needs_no_repository: true,
            ..Self::default()
        }
    }

    /// Whether `below`, in the absolute folder `root`, is ignored, if a pattern speaks of it.
    pub fn verdict(
        &mut self,
        call: &mut Call,
        root: &str,
        below: &str,
        is_folder: bool,
    ) -> Option<bool> {
        let file = path::join(root, below);
        let folder = path::parent(&file)?;
        let key = [root, "\0", folder].concat();
        let sources = self.read.by_folder.get(&key).cloned();
        let sources = sources.unwrap_or_else(|| self.sources(call, root, folder));
        self.read.by_folder.insert(key, Rc::clone(&sources));
        sources.iter().find_map(|(start, rules)| {
            rules.selects(file.get(*start..)?.trim_start_matches('/'), is_folder)
        })
    }

    fn sources(&mut self, call: &mut Call, root: &str, folder: &str) -> Sources {
        let folders = Vec::from_iter(std::iter::successors(Some(folder), |it| path::parent(it)));
        let top = folders.iter().position(|folder| call.holds(folder, ".git"));
        let in_repository = match top {
            _ if !self.obeys_git => 0,
            Some(top) => top + 1,
            None if self.needs_no_repository => folders.len(),
            None => 0,
        };
        let own = self.own.iter().map(|&name| (name, folders.len()));
        let mut sources = Vec::new();
        for (name, count) in own.chain([(".gitignore", in_repository)]) {
            let near = folders.iter().take(count);
            let near = near.filter(|folder| !self.skips_parents || folder.len() >= root.len());
            sources.extend(near.map(|&folder| (folder, path::join(folder, name))));
        }
        if let Some(top) = top.filter(|_| self.obeys_git).map(|top| folders[top]) {
            let known = self.read.excludes_by_top.entry(top.to_owned());
            let files = known.or_insert_with(|| exclude_files(call, top));
            sources.extend(files.iter().map(|file| (top, file.clone())));
        }
        let read = |(folder, source): (&str, Text)| {
            let rules = self
                .read
                .by_file
                .entry(source)
                .or_insert_with_key(|source| {
                    Rc::new(Rules::parse(
                        call.read(source).first().map_or("", Text::as_str),
                    ))
                });
            (folder.len(), Rc::clone(rules))
        };
        sources.into_iter().map(read).collect()
    }

    /// Whether the file `below`, or a folder on the way to it from `root`, is ignored.
    pub fn hides(&mut self, call: &mut Call, root: &str, below: &str) -> bool {
        steps(below)
            .any(|(path, is_folder)| self.verdict(call, root, path, is_folder) == Some(true))
    }

    /// The same for an `absolute` path, whose kind is looked up.
    pub fn covers(&mut self, call: &mut Call, absolute: &str) -> bool {
        let below = absolute.trim_start_matches('/');
        self.hides(call, "/", below)
            || (call.is_folder(absolute) && self.verdict(call, "/", below, true) == Some(true))
    }
}
