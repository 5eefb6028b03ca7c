//! Which of the files that a rule is about a subcommand comes to.

use super::checkouts::Repository;
use super::index::Index;
use super::pathspecs::Pathspecs;
use super::*;

/// The files that a subcommand takes from a folder. Those that it is given by name always count,
/// since history may hold what the index does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Among {
    None,
    /// The tracked ones that differ from the index.
    Changed,
    Tracked,
    /// The tracked ones, and those that are not ignored.
    Unignored,
    All,
}

pub struct Choice<'w> {
    pub words: &'w [&'w str],
    /// The pathspec that holds without any words.
    pub otherwise: &'w str,
    pub among: Among,
    /// As `git add` does: it passes over what the index has, and refuses an ignored name.
    pub is_for_adding: bool,
}

impl<'w> Choice<'w> {
    pub fn of(words: &'w [&'w str], otherwise: &'w str, among: Among) -> Self {
        Self {
            words,
            otherwise,
            among,
            is_for_adding: false,
        }
    }

    /// Opens the files, and gives their paths from git's directory.
    pub fn open(&self, call: &mut Call) -> Vec<Text> {
        let files = self.files(call);
        files.iter().for_each(|file| call.opens(file));
        files
    }

    pub fn files(&self, call: &mut Call) -> Vec<Text> {
        let here = call.around.absolute(&call.located("."));
        let repository = Repository::find(call);
        let top = repository.as_ref().and_then(|it| it.top.as_ref());
        let chosen = Pathspecs::read(call, self.words, top.unwrap_or(&here), self.otherwise);
        let has_index = repository
            .as_ref()
            .is_some_and(|it| call.holds(&it.own, "index"));
        let needs_index = matches!(self.among, Among::Changed | Among::Tracked);
        // Outside a repository, git refuses to add a folder's files.
        let is_refused = self.is_for_adding && repository.is_none() && here.is_known();
        let searches = self.among != Among::None && (has_index || !needs_index) && !is_refused;
        let mut found = Vec::new();
        for (base, _) in chosen.bases() {
            if searches || !call.is_folder(base) {
                found.extend(call.covered_in(base));
            }
        }
        found.retain(|(file, below)| {
            chosen.choose(file) && !below.split('/').any(|name| name == ".git")
        });
        let index = match &repository {
            Some(repository) if !found.is_empty() => Index::of(call, repository),
            _ => Some(Index::default()),
        };
        if index.is_none() {
            call.leave_unread("git's index");
        }
        let (mut ignores, inside) = (Ignores::of_git(), path::join(&here, ""));
        let mut files = Vec::new();
        for (file, below) in found {
            let mut is_ignored = |call: &mut Call| ignores.covers(call, &file);
            let is_tracked = match &index {
                Some(index) => index.tracks(&file),
                None => !is_ignored(call),
            };
            let is_current =
                |call: &mut Call| index.as_ref().map(|index| index.is_current(call, &file));
            let is_taken = match self.among {
                Among::Unignored if self.is_for_adding && !is_tracked => !is_ignored(call),
                _ if below.is_empty() => true,
                Among::None => false,
                Among::Changed => is_tracked && is_current(call) == Some(false),
                _ if self.is_for_adding && is_current(call) == Some(true) => false,
                Among::Tracked => is_tracked,
                Among::Unignored => is_tracked || !is_ignored(call),
                Among::All => true,
            };
            if is_taken {
                files.push(file.strip_prefix(&inside).unwrap_or(&file).to_owned());
            }
        }
        files
    }
}
