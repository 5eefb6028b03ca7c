//! Calls that read or change files.

use super::eval::Evaluator;
use super::table::{File, Kind, PATH};
use super::value::{Arguments, Value};
use crate::model::action::{Action, FileChange, Outlet};
use crate::model::path;
use crate::model::path::FileKind;
use crate::model::text::{Partial, Text, has_word};
use crate::model::trust::Topic;

impl Evaluator<'_> {
    /// The paths that `value` may be, from where the program started.
    pub fn paths(&mut self, value: &Value) -> Vec<Text> {
        let mut paths = self.texts(value);
        if let Some(directory) = self.directory.clone() {
            let folders = self.texts(&directory);
            self.afford(folders.iter().map(Text::len).sum());
            self.combine(&mut paths, &folders, |path, folder| {
                *path = path::absolute(folder, path)
            });
        }
        paths
    }

    /// What the file at `path` holds.
    pub fn content(&mut self, path: &Value) -> Value {
        if matches!(path, Value::Number(0) | Value::Content(None)) {
            return Value::Content(None);
        }
        let paths = self.paths(path);
        if self.around.asks(Topic::Reads) {
            let read = |path| Action::Read { path, tree: false };
            self.actions.extend(paths.iter().cloned().map(read));
        }
        let content = |path: Text| Value::Content((path != "/dev/stdin").then(|| path.into()));
        Value::one_of(paths.into_iter().map(content))
    }

    /// Lazy text for what a file holds, or with no path standard input.
    pub fn lazy_content(&mut self, path: Option<&str>) -> Text {
        self.around.content(path.unwrap_or("/dev/stdin"))
    }

    /// The texts that `value` may be, for which a file is now read.
    pub fn texts_or_contents(&mut self, value: &Value) -> Vec<Text> {
        let Value::Content(path) = value else {
            return self.texts(value);
        };
        let lazy = self.lazy_content(path.as_deref());
        self.around.settle(&lazy)
    }

    /// Any one path that the call `name` lists, whose first argument is a pattern or a folder.
    pub fn glob(&mut self, name: &str, first: Value, arguments: &Arguments) -> Value {
        let (mut parts, is_method) = (vec![first], name.starts_with(PATH));
        if is_method {
            let pattern = arguments.get(1, "pattern");
            parts.extend(name.ends_with("rglob").then(|| Value::text("**")));
            parts.push(pattern.unwrap_or_else(|| Value::text("*")));
        }
        let (globs, any) = (self.path_object(&parts), self.around.unknown_output());
        let mut forms = Vec::new();
        for glob in self.texts(&globs) {
            forms.push(glob.replace("**", "*").replace(['*', '?'], &any));
            if self.directory.is_none() {
                forms.extend(self.around.matched(&glob, is_method));
            }
        }
        Value::one_of(forms.into_iter().map(Value::text))
    }

    pub fn file(&mut self, file: File, name: &str, arguments: &Arguments) -> Value {
        let first = arguments
            .get(0, "file path src name filename")
            .unwrap_or_default();
        let second = arguments.get(1, "dst target data").unwrap_or_default();
        let is_on = |flag: Option<Value>| flag.is_some_and(|flag| flag.may_be_true());
        let recursive = is_on(self.option(arguments, "recursive"));
        let change = match file {
            File::Open => {
                let mode = arguments.get(1, "mode flags").unwrap_or(Value::Nothing);
                let is_archive = name.starts_with("tarfile.") || name.starts_with("zipfile.");
                return self.open(&first, &mode).map(|opened| match opened {
                    Value::Object(Kind::File, path) if is_archive => {
                        Value::Object(Kind::Archive, path.clone())
                    }
                    other => other.clone(),
                });
            }
            File::Pack => {
                self.pack(&first, &second);
                return Value::Unknown;
            }
            File::Create => {
                let mode = self
                    .option(arguments, "flags")
                    .unwrap_or_else(|| Value::text("w"));
                return self.open(&first, &mode);
            }
            File::Put => {
                let pieces = self.flatten(&[second]);
                let text = self.join(&pieces, "");
                for file in first.alternatives() {
                    if let (Value::Object(Kind::File, path), 2..) =
                        (file, arguments.positional.len())
                    {
                        self.put(path, &text);
                    }
                }
                return Value::Unknown;
            }
            File::Write if self.option(arguments, "flag") != Some(Value::text("a")) => {
                self.written(&second, FileChange::Replace)
            }
            File::Write | File::Append => self.written(&second, FileChange::Append),
            File::Touch => FileChange::Touch,
            File::Filter => {
                let files = arguments.get(0, "files").unwrap_or_default();
                let files = Value::one_of(self.flatten(&[files]));
                let content = self.content(&files);
                if is_on(arguments.get(1, "inplace")) {
                    self.change_files(&files, &FileChange::Touch);
                    return Value::Unknown;
                }
                return self
                    .secret_part(&content, &Value::Unknown)
                    .unwrap_or_default();
            }
            File::Remove | File::RemoveTree => FileChange::Remove {
                tree: recursive || file == File::RemoveTree,
            },
            File::MakeFolder => FileChange::MakeFolder,
            File::Unpack => {
                if let Some(folder) = arguments.get(1, "extract_dir") {
                    self.change_files(&folder, &FileChange::MakeFolder);
                    let member = Value::text(self.around.unknown_output());
                    let members = self.concatenate(&[folder, member], "/");
                    self.change_files(&members, &FileChange::Touch);
                }
                return Value::Unknown;
            }
            File::Link | File::LinkTo => {
                let (link, target) = if file == File::Link {
                    (second, first)
                } else {
                    (first, second)
                };
                for target in self.texts(&target) {
                    self.change_files(&link, &FileChange::Link { target });
                }
                return Value::Unknown;
            }
            File::Copy | File::CopyTree | File::Move => {
                let tree = recursive || file == File::CopyTree;
                let enters = has_word("shutil.copy shutil.copy2 shutil.move", name);
                self.transfer(&first, &second, enters, |from| match file {
                    File::Move => FileChange::Move { from },
                    _ => FileChange::Copy { from, tree },
                });
                return Value::Unknown;
            }
        };
        self.change_files(&first, &change);
        if matches!(file, File::Write | File::Append) && self.secrets_in([&second]).is_some() {
            for path in self.paths(&first) {
                self.disclose([&second], Outlet::File(path));
            }
        }
        Value::Unknown
    }

    fn pack(&mut self, archive: &Value, added: &Value) {
        let mut files = self.paths(added);
        for folder in files.clone() {
            files.extend(self.around.visit(&folder, &|_| true));
        }
        let content = self.content(&Value::one_of(files.into_iter().map(Value::text)));
        if let Value::Object(_, path) = archive {
            self.disclose([&content], Outlet::File(path.to_string()));
        }
    }

    /// With `enters`, a destination that is a folder receives the file under its own name.
    fn transfer(
        &mut self,
        from: &Value,
        to: &Value,
        enters: bool,
        change: impl Fn(Text) -> FileChange,
    ) {
        for from in self.paths(from) {
            for mut path in self.paths(to) {
                if enters && self.around.file_kind(&path) == Some(FileKind::Folder) {
                    path = format!("{path}/{}", path::base_name(&from));
                }
                let change = change(from.clone());
                self.actions.push(Action::Write { path, change });
            }
        }
    }

    fn open(&mut self, path: &Value, mode: &Value) -> Value {
        let has = |letters: &str| {
            mode.alternatives().iter().any(|mode| match mode {
                // `tarfile` names its compression after the mode.
                Value::Text(mode) => mode
                    .chars()
                    .take_while(|c| !":|".contains(*c))
                    .any(|c| letters.contains(c)),
                Value::Library(flag) => {
                    has_word("os.O_WRONLY os.O_RDWR os.O_CREAT os.O_TRUNC", flag)
                }
                _ => false,
            })
        };
        if !has("wax+") {
            return self.content(path);
        }
        if has("+") && !has("wx") {
            self.content(path);
        }
        self.change_files(path, &FileChange::Touch);
        let paths = self.paths(path);
        if has("wx") {
            self.emptied.extend(paths.clone());
        }
        let file = |path: Text| Value::Object(Kind::File, path.into());
        Value::one_of(paths.into_iter().map(file))
    }

    /// Writes to an open file.
    pub fn put(&mut self, path: &str, content: &Value) {
        let change = if self.emptied.remove(path) {
            self.written(content, FileChange::Replace)
        } else {
            self.written(content, FileChange::Append)
        };
        self.actions.push(Action::Write {
            path: path.to_owned(),
            change,
        });
        self.disclose([content], Outlet::File(path.to_owned()));
    }

    /// `change` for content that is known or downloaded, and otherwise just a touch.
    pub fn written(&mut self, content: &Value, change: fn(Text) -> FileChange) -> FileChange {
        if content.may_be_several() {
            return FileChange::Touch;
        }
        match <[Text; 1]>::try_from(self.texts(content)) {
            Ok([text]) if !text.is_wholly_unknown() || Some(&text) == self.download.as_ref() => {
                change(text)
            }
            _ => FileChange::Touch,
        }
    }

    pub fn change_files(&mut self, files: &Value, change: &FileChange) {
        for path in self.paths(files) {
            let change = change.clone();
            self.actions.push(Action::Write { path, change });
        }
    }
}
