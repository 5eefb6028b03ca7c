//! Following several paths through a command, and joining them.

use std::rc::Rc;

use crate::shell::Shell;
use crate::shell::state::{Paths, State, Status};

impl<'s> Shell<'s> {
    /// Makes the current state cover `other` as well.
    pub fn merge(&mut self, other: State<'s>) {
        self.rejoin(Paths::of(other));
    }

    /// Makes the current state cover the gathered `paths` as well.
    pub fn rejoin(&mut self, mut paths: Paths<'s>) {
        if !paths.is_empty() {
            self.gather(&mut paths);
            self.resume(paths);
        }
    }

    /// Goes on from the gathered `paths` alone, if there are any.
    pub fn resume(&mut self, paths: Paths<'s>) {
        if let Some(joined) = paths.joined() {
            self.state = joined;
        }
    }

    /// Adds the current state to `paths`.
    pub fn gather(&mut self, paths: &mut Paths<'s>) {
        paths.add(&self.state, &mut self.budget);
    }

    /// Follows each option from the current state, and joins where they end.
    pub fn each<T>(
        &mut self,
        mut options: Vec<T>,
        mut follow: impl FnMut(&mut Self, T) -> Status,
    ) -> Status {
        if options.len() <= 1 {
            return follow(self, options.pop()?);
        }
        let start = self.state.clone();
        let (mut ends, mut agreed) = (Paths::default(), None);
        for option in options {
            self.state = start.clone();
            let status = follow(self, option);
            agreed = Some(status.filter(|_| agreed.is_none_or(|so_far| so_far == status)));
            self.gather(&mut ends);
            if !self.budget.steps(1) {
                break;
            }
        }
        self.resume(ends);
        agreed.flatten()
    }

    /// Follows `path`, which may or may not be taken.
    pub fn perhaps<T>(&mut self, path: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.state.clone();
        let result = path(self);
        self.merge(before);
        result
    }

    /// Follows `path` for its effects alone.
    pub fn aside<T>(&mut self, path: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.state.clone();
        self.state.live = false;
        let filings = self.running.filings.len();
        let result = path(self);
        self.report_filings(filings);
        self.state = before;
        result
    }

    /// Follows `path` once in each directory that the shell may be in.
    pub fn in_each_directory(&mut self, mut path: impl FnMut(&mut Self) -> Status) -> Status {
        if self.state.directories.len() == 1 {
            return path(self);
        }
        self.each(self.state.directories.to_vec(), |shell, directory| {
            shell.state.directories = Rc::new([directory]);
            path(shell)
        })
    }
}
