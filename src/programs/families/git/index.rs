//! Which files git tracks.

use std::collections::BTreeMap;

use super::checkouts::Repository;
use super::config::Config;
use super::*;
use crate::formats::git_index;

/// The index as it is on disk.
#[derive(Default)]
pub struct Index {
    top: Text,
    sizes: BTreeMap<Text, u32>,
}

impl Index {
    /// None if it is too large, or in a form that is not read. A new repository has an empty one.
    pub fn of(call: &mut Call, repository: &Repository) -> Option<Self> {
        let file = path::join(&repository.own, "index");
        if call.around.file_kind(&file).is_none() {
            return Some(Self::default());
        }
        let is_long = Config::load(call).value("extensions.objectformat") == Some("sha256");
        let bytes = call.around.bytes(&file)?;
        Some(Self {
            top: path::join(repository.top.as_ref()?, ""),
            sizes: git_index::parse(&bytes, if is_long { 32 } else { 20 })?,
        })
    }

    /// Whether it has the file at the `absolute` path, or anything in a folder there.
    pub fn tracks(&self, absolute: &str) -> bool {
        absolute.strip_prefix(&self.top).is_some_and(|inside| {
            let folder = format!("{inside}/");
            let next = self.sizes.range::<Text, _>(&folder..).next();
            self.sizes.contains_key(inside) || next.is_some_and(|(it, _)| it.starts_with(&folder))
        })
    }

    /// Whether it has the file as it is now, as far as the size tells.
    pub fn is_current(&self, call: &mut Call, absolute: &str) -> bool {
        let size = (absolute.strip_prefix(&self.top)).and_then(|inside| self.sizes.get(inside));
        size.is_some_and(|&size| {
            (call.around.bytes(absolute)).is_some_and(|bytes| bytes.len() == size as usize)
        })
    }
}
