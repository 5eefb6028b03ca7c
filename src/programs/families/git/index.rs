//! Which files git tracks.

use std::collections::BTreeSet;

use super::checkouts::Repository;
use super::*;

/// The starts of the versions of the index that spell each path in full.
const PLAIN_INDEXES: [&str; 2] = ["DIRC\0\0\0\x02", "DIRC\0\0\0\x03"];

/// The index, read as text: each path in it follows its length, and ends in a zero byte.
#[derive(Default)]
pub struct Index {
    content: Text,
    paths: BTreeSet<Text>,
}

impl Index {
    /// None if it is too large, or in a form that is not read. A new repository has an empty one.
    pub fn of(call: &mut Call, repository: &Repository) -> Option<Self> {
        let file = path::join(&repository.own, "index");
        if call.around.file_kind(&file).is_none() {
            return Some(Self::default());
        }
        let beside = call.around.names_in(&repository.own, Limit::Search.most());
        let is_split = beside.iter().any(|name| name.starts_with("sharedindex."));
        let content = call.read(&file).pop().filter(|_| !is_split)?;
        (PLAIN_INDEXES.iter()).find(|start| content.starts_with(*start))?;
        let paths = content.split('\0').filter_map(|entry| {
            let mut chars = entry.chars();
            (chars.next()? as usize == chars.as_str().len()).then(|| chars.as_str().to_owned())
        });
        Some(Self {
            paths: paths.collect(),
            content,
        })
    }

    /// Whether it has the file `inside` the work tree, or anything in a folder of that name.
    pub fn tracks(&self, call: &mut Call, inside: &str) -> bool {
        let folder = format!("{inside}/");
        let mut later = self.paths.range::<Text, _>(&folder..);
        if self.paths.contains(inside) || later.next().is_some_and(|it| it.starts_with(&folder)) {
            return true;
        }
        // A long path, or one in a conflict, does not follow a plain length.
        call.around.spend(self.content.len() / 4096);
        self.content.match_indices(inside).any(|(at, _)| {
            let is_whole = self.content[at + inside.len()..].starts_with(['\0', '/']);
            let before = self.content[..at].chars().rev().take(2);
            is_whole
                && before
                    .into_iter()
                    .any(|c| c == '\0' || c == '\x10' || c == ' ' || c == '\x01')
        })
    }
}
