//! A machine that exists only in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::SystemTime;

use super::{FileKind, Machine, resolve};
use crate::model::path;

/// A made-up environment and file system, for judging a command apart from the real ones.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    variables: BTreeMap<String, String>,
    files: BTreeMap<String, Vec<u8>>,
    links: BTreeMap<String, String>,
    user: Option<String>,
    time: Option<SystemTime>,
}

impl Memory {
    /// A machine with no variables and no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an environment variable.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.variables.insert(name.to_owned(), value.to_owned());
        self
    }

    /// Adds a file at an absolute path, and the folders above it.
    #[must_use]
    pub fn with_file(mut self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path::normalise(path), content.into());
        self
    }

    /// Adds a symbolic link at an absolute path.
    #[must_use]
    pub fn with_link(mut self, path: &str, target: &str) -> Self {
        self.links.insert(path::normalise(path), target.to_owned());
        self
    }

    /// Names the user that guard runs as.
    #[must_use]
    pub fn with_user(mut self, name: &str) -> Self {
        self.user = Some(name.to_owned());
        self
    }

    /// Stops the clock, which is otherwise the real one.
    #[must_use]
    pub fn with_time(mut self, time: SystemTime) -> Self {
        self.time = Some(time);
        self
    }

    fn names_in(&self, folder: &str) -> BTreeSet<&str> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        // `0` follows `/`.
        let inside = prefix.clone()..format!("{}0", folder.trim_end_matches('/'));
        let files = self.files.range(inside.clone()).map(|(path, _)| path);
        (files.chain(self.links.range(inside).map(|(path, _)| path)))
            .filter_map(|path| path.strip_prefix(&prefix)?.split('/').next())
            .collect()
    }
}

impl Machine for Memory {
    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).cloned()
    }

    fn variable_names(&self) -> Vec<String> {
        self.variables.keys().cloned().collect()
    }

    fn kind(&self, path: &str) -> Option<FileKind> {
        let path = resolve(self, path);
        if self.files.contains_key(&path) {
            Some(FileKind::File)
        } else {
            (!self.names_in(&path).is_empty()).then_some(FileKind::Folder)
        }
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        match self.files.get(&resolve(self, path)) {
            Some(content) => Ok(content.iter().take(limit).copied().collect()),
            None if self.kind(path).is_some() => Err(io::Error::other("not a regular file")),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, path: &str, limit: usize) -> io::Result<Vec<String>> {
        let names = self.names_in(&resolve(self, path));
        if names.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(names.into_iter().take(limit).map(str::to_owned).collect())
    }

    fn link_target(&self, path: &str) -> Option<String> {
        self.links.get(path).cloned()
    }

    fn user(&self) -> Option<String> {
        self.user.clone()
    }

    fn now(&self) -> SystemTime {
        self.time.unwrap_or_else(SystemTime::now)
    }
}
