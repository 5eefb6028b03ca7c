//! The files behind a path that a search or a look-up gave. They are sought only when it is used.

use super::Files;
use super::changes::{Changes, Purpose, Reach};
use crate::glob::walk::{Extent, Next, walk};
use crate::limits::Limit;
use crate::model::path::{self, FileKind};
use crate::model::search::{Candidate, Search};
use crate::model::text::{Partial, Text, UNKNOWN, UNSEARCHED};
use crate::model::truth::Truth;
use crate::shell::values::Origin;

/// What a search still gets when those before it have used up the command's share.
const NAMES_AT_LEAST: usize = 200;

/// A file that a search has come to.
struct Considered<'a> {
    /// As the search would print it.
    path: Text,
    joined: &'a str,
    depth: usize,
    kind: char,
    choice: Truth,
    enters: bool,
}

impl Files<'_, '_> {
    /// Walks as far as the limits on searches allow. They end a search well before the budget
    /// does, so that a large tree alone is never denied.
    pub(super) fn search(
        &mut self,
        starts: Vec<Text>,
        mut visit: impl FnMut(&mut Self, &str, usize) -> Next,
    ) -> Extent {
        let left = Limit::Searches
            .most()
            .saturating_sub(self.disk.names_searched);
        let mut allowance = left.clamp(NAMES_AT_LEAST, Limit::Search.most());
        let (mut visited, mut extent) = (0, Extent::Complete);
        let walked = walk(self, starts, &mut allowance, |files, path, depth| {
            visited += 1;
            if visited > NAMES_AT_LEAST && !files.budget.is_ample() {
                extent = Extent::Cut;
                return Next::Stop;
            }
            visit(files, path, depth)
        });
        self.disk.names_searched += visited;
        walked.max(extent)
    }

    /// Walks from `start`, which lies at `root`, and tells `visit` what `search` makes of each file.
    fn consider_each(
        &mut self,
        search: &Search,
        start: &str,
        root: &str,
        mut visit: impl FnMut(&mut Self, &Considered) -> Next,
    ) -> Extent {
        let Some(choose) = &search.choose else {
            return Extent::Complete;
        };
        self.search(vec![root.to_owned()], |files, joined, depth| {
            files.budget.steps(search.cost);
            let (path, kind) = (
                as_printed(start, root, joined, depth),
                files.type_letter(joined),
            );
            let (choice, enters) = choose(&Candidate {
                path: &path,
                depth,
                kind,
                has_content: &|| kind == 'f' && !files.disk.peek(joined, 1).is_empty(),
            });
            let file = Considered {
                path,
                joined,
                depth,
                kind,
                choice,
                enters,
            };
            visit(files, &file)
        })
    }

    /// Reports a write to each file that `written` stands for, if it is the result of a search.
    pub(super) fn report_found(
        &mut self,
        written: &str,
        reach: Reach,
        purpose: Purpose,
        changes: &mut Changes,
    ) -> Option<()> {
        let (search, directory) = self.values.search(written)?;
        // A loop over all files mostly picks among them, and a sweep of modes is a `chmod -R`.
        let is_sweep = (search.is_printed && changes.is_in_loop) || purpose == Purpose::Mode;
        if search.choose.is_none() || (is_sweep && search.ending.is_none()) {
            return None;
        }
        let mut starts = search.starts.clone();
        starts.retain(|start| self.kind(&path::join(&directory, start)).is_some());
        starts.first()?;
        let here = self.state.directory().to_owned();
        let key = (
            self.site,
            here,
            written.to_owned(),
            [reach.follows_link, reach.takes_tree, reach.removes],
        );
        // This meets a rule that takes in any such name there, with no need for a walk.
        let any_name = self.values.of(Origin::Picked(self.site, [].into()));
        for start in (starts.iter()).filter(|_| !search.is_printed || search.ending.is_some()) {
            self.report(&search.below(start, any_name), reach, changes);
        }
        if self.disk.searched.insert(key) {
            // Relative results are found from one directory, and may be used in another.
            let inside = |start: &Text| path::join(&directory, start);
            for start in &starts {
                if self.report_chosen(&search, start, &inside(start), reach, changes) == Extent::Cut
                {
                    let unseen = search.below(start, UNSEARCHED);
                    self.report(
                        &unseen.replace(&format!("{UNSEARCHED}/"), &UNSEARCHED.to_string()),
                        reach,
                        changes,
                    );
                }
            }
        }
        Some(())
    }

    /// Reports what is chosen under `start`, which lies at `root`. With the tree, a folder stands
    /// for its content.
    fn report_chosen(
        &mut self,
        search: &Search,
        start: &str,
        root: &str,
        reach: Reach,
        changes: &mut Changes,
    ) -> Extent {
        let below = |rest: &str| [start.strip_suffix('/').unwrap_or(start), rest].concat();
        self.consider_each(search, start, root, |files, file| {
            let Considered {
                ref path,
                depth,
                kind,
                choice,
                enters,
                ..
            } = *file;
            let takes_content = reach.takes_tree
                && depth == 0
                && enters
                && choice != Truth::Yes
                && search.takes_all(&below(&format!("/{UNKNOWN}")), kind);
            let alone = Reach {
                takes_tree: false,
                ..reach
            };
            match choice {
                Truth::Yes if matches!(kind, 'd' | 'l') => files.report(path, reach, changes),
                Truth::Yes => files.report(path, alone, changes),
                // With a hole it is a maybe, as any unknown name is in the very folder that a rule names.
                Truth::Maybe if depth == 1 && kind == 'f' => {
                    files.report(&format!("{path}{UNKNOWN}"), alone, changes);
                }
                _ => {}
            }
            if takes_content {
                files.report(&below("/*"), reach, changes);
            }
            match enters && !(choice == Truth::Yes && reach.takes_tree) {
                true => Next::Enter,
                false => Next::Pass,
            }
        })
    }

    /// Adds the files that `written` surely stands for, if it is the result of a search.
    pub fn add_results(&mut self, written: &str, results: &mut Vec<Text>) -> Extent {
        let search = self
            .values
            .search(written)
            .filter(|_| !self.state.elsewhere);
        let Some((search, directory)) = search else {
            return Extent::Complete;
        };
        let mut extent = Extent::Complete;
        for start in &search.starts {
            let root = path::join(&directory, start);
            let walked = self.consider_each(&search, start, &root, |_, file| {
                let is_result = file.choice == Truth::Yes && file.kind != 'd';
                results.extend(is_result.then(|| file.joined.to_owned()));
                if file.enters { Next::Enter } else { Next::Pass }
            });
            extent = extent.max(walked);
        }
        extent
    }

    /// Whether `hole` is of a search for a name that can give no path with shell syntax in it.
    pub fn finds_plain_paths(&mut self, hole: char) -> bool {
        let Some((search, directory)) = self.values.search_behind(hole) else {
            return false;
        };
        if search.choose.is_none() || search.ending.is_none() || self.state.elsewhere {
            return false;
        }
        let is_plain = |path: &str| {
            (path.bytes()).all(|byte| byte.is_ascii_alphanumeric() || b"/._-+@".contains(&byte))
        };
        search.starts.iter().all(|start| {
            let root = path::join(&directory, start);
            let mut are_plain = is_plain(start) && root.is_known();
            let extent = self.consider_each(&search, start, &root, |files, file| {
                // What lies behind a link is not seen.
                let hides_files =
                    file.kind == 'l' && files.kind(file.joined) == Some(FileKind::Folder);
                are_plain &= !hides_files && (file.choice == Truth::No || is_plain(&file.path));
                match file.kind {
                    _ if !are_plain => Next::Stop,
                    'd' => Next::Enter,
                    _ => Next::Pass,
                }
            });
            are_plain && extent == Extent::Complete
        })
    }

    fn type_letter(&mut self, joined: &str) -> char {
        if self.disk.link_target(joined).is_some() {
            return 'l';
        }
        match self.disk.kind(joined).or_else(|| self.kind(joined)) {
            Some(FileKind::Folder) => 'd',
            Some(FileKind::File) | None => 'f',
            Some(_) => '?',
        }
    }

    /// Where `PATH` leads, if `written` is the result of looking a program up. Its folder stays a
    /// hole, so that a program which is run by that path is not opened.
    pub(super) fn looked_up(&mut self, written: &str) -> Vec<Text> {
        let origin = written
            .split_once('/')
            .and_then(|(folder, _)| self.values.sole_origin(folder));
        let Some(Origin::OnPath {
            folders,
            name,
            is_any,
        }) = origin.cloned()
        else {
            return Vec::new();
        };
        let files = folders.iter().map(|folder| path::join(folder, &name));
        let found = files.filter(|file| {
            path::base_name(written) == name && self.kind(file) == Some(FileKind::File)
        });
        found.take(if is_any { usize::MAX } else { 1 }).collect()
    }
}

/// The path `joined`, as a search prints it whose `start` lies at `root`.
fn as_printed(start: &str, root: &str, joined: &str, depth: usize) -> Text {
    let [folder, root] = [start, root].map(|path| path.strip_suffix('/').unwrap_or(path));
    match depth {
        0 => start.to_owned(),
        _ => [folder, &joined[root.len()..]].concat(),
    }
}
