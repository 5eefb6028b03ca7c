//! The tools that change files.

use super::{named_files, with_cleaned};
use crate::agents::json::Json;
use crate::formats::patch::{patched_files, removed_files};
use crate::model::request::Call;

/// What a tool does to the file that it names, besides changing it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::agents) enum Writer {
    Plain,
    Deleting,
    /// Answers with the lines around its change, unless it creates the file.
    Showing,
}

impl Writer {
    /// Copilot also presents its patch tool as `Edit`, so a patch counts for every tool.
    pub(super) fn call(self, input: &Json<'_>, cleans_paths: bool) -> Result<Call, String> {
        let mut files = named_files(input)?;
        let patches = patches_in(input)?;
        if files.is_empty() && patches.is_empty() {
            return Err("the write call names no file".to_owned());
        }
        if cleans_paths {
            files = with_cleaned(files);
        }
        let (mut removed, shown) = match self {
            Self::Deleting => (files.clone(), Vec::new()),
            Self::Showing if !input.is("old_string", "") => (Vec::new(), files.clone()),
            _ => Default::default(),
        };
        for patch in patches {
            files.extend(patched_files(patch));
            removed.extend(removed_files(patch).into_iter().map(str::to_owned));
        }
        Ok(Call::editing(files, removed, shown))
    }
}

fn patches_in<'j>(input: &'j Json<'_>) -> Result<Vec<&'j str>, String> {
    let mut patches = Vec::from_iter(input.as_text());
    for key in ["command", "input", "patch", "patchText"] {
        match input.get(key)? {
            Some(Json::List(words)) => patches.extend(words.iter().filter_map(Json::as_text)),
            value => patches.extend(value.and_then(Json::as_text)),
        }
    }
    Ok(patches)
}
