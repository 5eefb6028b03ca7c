//! Which files git ignores.

use std::collections::BTreeMap;

use super::checkouts::{Repository, contents};
use super::config::Config;
use super::*;
use crate::formats::git_ignore::IgnoreFile;

/// The ignore files of a work tree, each read when it is first needed.
#[derive(Default)]
pub struct Ignores {
    /// The outermost folder whose files count.
    top: Text,
    /// The names of each folder's files, the weakest first.
    names: Text,
    by_folder: BTreeMap<Text, IgnoreFile>,
    /// What holds for the whole tree, unless a folder's file says otherwise.
    general: IgnoreFile,
    /// What outranks all files.
    given: IgnoreFile,
}

impl Ignores {
    /// Those of the repository that the program works in. Outside one, nothing is ignored.
    pub fn of_git(call: &mut Call) -> Self {
        let Some(Repository {
            common,
            top: Some(top),
            ..
        }) = Repository::find(call)
        else {
            return Self::none(call.around.absolute(&call.located(".")));
        };
        let named = Config::load(call)
            .value("core.excludesfile")
            .map(Text::from);
        let own = match named {
            Some(file) => Some(config::expanded(call, &file)),
            None => config::user_folder(call).map(|folder| path::join(&folder, "git/ignore")),
        };
        let files = own.into_iter().chain([path::join(&common, "info/exclude")]);
        let general = Vec::from_iter(files.flat_map(|file| contents(call.around, &file)));
        Self {
            names: ".gitignore".to_owned(),
            general: IgnoreFile::parse(&general.join("\n")),
            ..Self::none(top)
        }
    }

    pub fn none(top: Text) -> Self {
        Self {
            top,
            ..Self::default()
        }
    }

    pub fn with_patterns(mut self, patterns: &[&str]) -> Self {
        self.given = IgnoreFile::parse(&patterns.join("\n"));
        self
    }

    /// Whether `file` is ignored, or lies in a folder that is.
    pub fn covers(&mut self, call: &mut Call, file: &str) -> bool {
        let file = call.around.absolute(file);
        let folders = file.match_indices('/').map(|(at, _)| &file[..at]);
        let is_folder = call.is_folder(&file);
        (folders.map(|folder| (folder, true)))
            .chain([(file.as_str(), is_folder)])
            .any(|(path, is_folder)| self.names_it(call, path, is_folder))
    }

    /// Whether a line ignores the absolute `path` itself.
    pub fn names_it(&mut self, call: &mut Call, path: &str, is_folder: bool) -> bool {
        let Some(inside) = path.strip_prefix(&path::join(&self.top, "")) else {
            return false;
        };
        let start = path.len() - inside.len();
        let mut starts = (inside.rmatch_indices('/').map(|(at, _)| start + at + 1)).chain([start]);
        let by_folder = || {
            starts.find_map(|at| {
                let (folder, rest) = path.split_at(at);
                let file = self.by_folder.entry(folder.to_owned()).or_insert_with(|| {
                    let files = (self.names.split_whitespace()).map(|name| [folder, name].concat());
                    let texts = Vec::from_iter(files.flat_map(|it| contents(call.around, &it)));
                    IgnoreFile::parse(&texts.join("\n"))
                });
                call.around.spend(file.line_count() / 16);
                file.says(rest, is_folder)
            })
        };
        (self.given.says(inside, is_folder).or_else(by_folder))
            .or_else(|| self.general.says(inside, is_folder))
            .unwrap_or(false)
    }
}
