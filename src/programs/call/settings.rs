//! Finding and reading a program's files. Whatever is left unread is reported here.

use super::Call;
use crate::formats::json::{self, Json};
use crate::glob::pathname::{Pathname, Wildcards};
use crate::glob::pattern::PatternChar;
use crate::glob::walk::{Extent, Folders};
use crate::limits::Limit;
use crate::model::action::{Action, Code};
use crate::model::path::{self, FileKind};
use crate::model::text::{Partial, Text};

impl Call<'_> {
    /// The possible contents of a file, or of standard input if it is `-`. None if it is absent.
    pub fn read(&mut self, file: &str) -> Vec<Text> {
        self.report_if_named(file);
        let is_stream = file == "-" || file.starts_with("/dev/");
        if !is_stream && self.around.file_kind(file) != Some(FileKind::File) {
            return Vec::new();
        }
        let lazy = self.content(file);
        let contents = self.around.settle(&lazy);
        if contents
            .iter()
            .any(|content| !content.is_known() && self.around.is_too_large(content))
        {
            self.give_up(Limit::Size);
        }
        contents
    }

    /// The possible values of a file of JSON. None if it is absent or is reported as unreadable.
    pub fn read_json(&mut self, file: &str) -> Vec<Json> {
        let (reported, mut values) = (self.actions.len(), Vec::new());
        for content in self.read(file) {
            match json::parse(&content) {
                Ok(value) => values.push(value),
                Err(why) if self.actions.len() == reported => {
                    self.actions.push(Action::Unread(why))
                }
                Err(_) => {}
            }
        }
        values
    }

    /// The paths from `root` that `glob` names, in order. What follows the last wildcard need not exist.
    pub fn expand(&mut self, root: &str, glob: &str) -> Vec<Text> {
        let chars: Vec<PatternChar> = glob.chars().map(|c| (c, false)).collect();
        let wildcards = Wildcards {
            match_any_depth: true,
            ..Wildcards::default()
        };
        let allowance = &mut Limit::Search.most();
        let (found, extent) = Pathname::new(&chars).expand(self, root, wildcards, allowance);
        if extent == Extent::Cut {
            self.give_up(Limit::Search);
        }
        found
    }
}

impl Folders for Call<'_> {
    /// Wildcards pass over installed packages.
    fn names(&mut self, folder: &str, most: usize) -> Vec<Text> {
        match path::base_name(folder) != "node_modules" && self.is_folder(folder) {
            true => self.around.names_in(folder, most),
            false => Vec::new(),
        }
    }
}

pub struct Setting {
    pub key: Text,
    pub value: Text,
    /// Whether the command gives it, and not a file.
    pub is_given: bool,
}

impl Setting {
    pub fn new(key: Text, value: &str, is_given: bool) -> Self {
        let value = value.to_owned();
        Self {
            key,
            value,
            is_given,
        }
    }

    /// `text` as code that comes from where the setting does.
    pub fn code(&self, text: Text) -> Code {
        match self.is_given {
            true => Code::Inline { text, name: None },
            false => Code::Configured(text),
        }
    }
}
