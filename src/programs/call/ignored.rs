//! The ignore files that git and search tools obey.

use std::collections::BTreeMap;

use super::Call;
use crate::formats::ignore::{Rules, steps};
use crate::model::path;
use crate::model::text::Text;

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
    pub read: BTreeMap<Text, Rules>,
}

impl Ignores {
    /// Whether `below`, in the absolute folder `root`, is ignored, if a pattern speaks of it.
    pub fn verdict(
        &mut self,
        call: &mut Call,
        root: &str,
        below: &str,
        is_folder: bool,
    ) -> Option<bool> {
        let file = path::join(root, below);
        let folders: Vec<&str> =
            std::iter::successors(path::parent(&file), |it| path::parent(it)).collect();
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
            let settings = (call.variable("XDG_CONFIG_HOME")).or_else(|| call.in_home(".config"));
            sources.push((top, path::join(top, ".git/info/exclude")));
            sources.extend(settings.map(|folder| (top, path::join(&folder, "git/ignore"))));
        }
        sources.into_iter().find_map(|(folder, source)| {
            let parse =
                |source: &Text| Rules::parse(call.read(source).first().map_or("", Text::as_str));
            let rules = self.read.entry(source).or_insert_with_key(parse);
            rules.selects(file.get(folder.len()..)?.trim_start_matches('/'), is_folder)
        })
    }

    /// Whether the file `below`, or a folder on the way to it from `root`, is ignored.
    pub fn hides(&mut self, call: &mut Call, root: &str, below: &str) -> bool {
        steps(below)
            .any(|(path, is_folder)| self.verdict(call, root, path, is_folder) == Some(true))
    }
}

impl Call<'_> {
    /// Like [`Self::files_in`], for the files that git does not ignore.
    pub fn unignored_by_git(&mut self, path: &str) -> Vec<Text> {
        let mut ignores = Ignores {
            obeys_git: true,
            needs_no_repository: true,
            ..Ignores::default()
        };
        let mut files = self.covered_in(path);
        files.retain(|(file, _)| {
            let file = self.around.absolute(&self.here(file));
            !ignores.hides(self, "/", file.trim_start_matches('/'))
        });
        files.iter().for_each(|(file, _)| self.opens(file));
        files.into_iter().map(|(file, _)| file).collect()
    }
}
