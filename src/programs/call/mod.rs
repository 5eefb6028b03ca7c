//! One call of a program: what it was given, what it can see and what it does.

pub mod contacts;
pub mod contents;
pub mod described;
pub mod ignored;
pub mod layers;
mod readings;
pub mod rest;
mod roles;
pub mod settings;
pub mod tasks;
mod trees;

use std::rc::Rc;

use super::catalog::Catalog;
use super::catalog::opt::Opt;
use super::catalog::role::{Dialect, Rest, Role};
use super::catalog::scan::{Item, Scan};
use super::catalog::spec::Note;
use crate::limits::Limit;
use crate::model::action::{Action, Code, Edit, FileChange, Launch, PRINTS_RESULT, Surroundings};
use crate::model::effect::Unknown;
use crate::model::path::{self, FileKind};
use crate::model::search::LineTest;
use crate::model::situation::Whereabouts;
use crate::model::text::Text;
use contacts::Contacts;
pub use readings::actions;

/// A scanned command line, and the actions found in it so far.
pub struct Call<'a> {
    pub catalog: &'a Catalog,
    pub program: &'a str,
    pub scan: &'a Scan<'a>,
    pub around: &'a mut dyn Surroundings,
    pub actions: Vec<Action>,
    /// How the program's child would be started.
    pub launch: Launch,
    /// The words that end the command line. A behaviour that understands them takes them.
    pub rest: Option<(Rest, Vec<Text>)>,
    pub contacts: Contacts,
    /// Where it works, as far as a rule asks.
    pub whereabouts: Whereabouts,
    /// Whether the program prints something that its children do not.
    pub noisy: bool,
    taken: contents::Taken,
    /// The value of [`Role::NamedShell`].
    shell: Option<Text>,
    /// Whether a child has started, and so has reported the variables in `launch`.
    launched: bool,
    /// The text that its commands may still take up. A short line can ask for gigabytes.
    room: usize,
}

/// What was scanned.
impl<'a> Call<'a> {
    /// Whether any of `options` is given, or implied by the program's name.
    pub fn has(&self, options: Opt) -> bool {
        let mut implied = self.scan.row.note(Note::Implied, self.program);
        self.given(options).next().is_some() || implied.any(|name| options.covers(name))
    }

    /// Whether no option is given but `options`.
    pub fn has_only(&self, options: Opt) -> bool {
        self.options().all(|item| item.is(options))
    }

    pub fn has_role(&self, role: Role) -> bool {
        self.scan.items.iter().any(|item| item.role == role)
    }

    pub fn options(&self) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
        let scan = self.scan;
        scan.options.iter().filter_map(|&at| scan.items.get(at))
    }

    pub fn given(&self, options: Opt) -> impl Iterator<Item = &'a Item<'a>> + use<'a> {
        self.options().filter(move |item| item.is(options))
    }

    pub fn values(&self, options: Opt) -> impl Iterator<Item = &'a str> + use<'a> {
        self.given(options).filter_map(|item| item.value)
    }

    /// The last value of any of `options`.
    pub fn value(&self, options: Opt) -> Option<&'a str> {
        self.values(options).last()
    }

    pub fn operands(&self) -> Vec<&'a str> {
        let operands = self.scan.items.iter().filter(|item| item.name.is_none());
        operands.filter_map(|item| item.value).collect()
    }

    /// The main name of the innermost subcommand.
    pub fn subcommand(&self) -> &'a str {
        self.scan.subcommands.last().copied().unwrap_or_default()
    }

    pub fn take_rest(&mut self) -> Vec<Text> {
        self.rest.take().map(|(_, words)| words).unwrap_or_default()
    }
}

/// What the program can see.
impl Call<'_> {
    /// `path` as seen from the directory that the program was told to work in.
    pub fn located(&self, path: &str) -> Text {
        match &self.launch.directory {
            Some(directory) => path::join(directory, path),
            None => path.to_owned(),
        }
    }

    pub fn is_folder(&mut self, path: &str) -> bool {
        self.around.file_kind(path) == Some(FileKind::Folder)
    }

    /// Lazy text for a file, or for standard input if it is `-`.
    pub fn content(&mut self, file: &str) -> Text {
        match file {
            "-" => self.around.stdin(),
            _ => self.around.content(file),
        }
    }

    /// Lazy text for `files` one after another, or for standard input if there are none.
    pub fn input(&mut self, files: &[&str]) -> Text {
        match files {
            [] => self.around.stdin(),
            _ => files.iter().map(|file| self.content(file)).collect(),
        }
    }

    /// Whether there is anything called `name` in `folder`.
    pub fn holds(&mut self, folder: &str, name: &str) -> bool {
        self.around.file_kind(&path::join(folder, name)).is_some()
    }

    /// The first possible value of a variable, unless that is empty.
    pub fn variable(&mut self, name: &str) -> Option<Text> {
        let values = self.around.variable(name);
        values.into_iter().find(|value| !value.is_empty())
    }

    pub fn in_home(&mut self, path: &str) -> Option<Text> {
        Some(path::join(&self.variable("HOME")?, path))
    }

    /// The nearest folder at or above the working directory for which `holds` is true.
    pub fn nearest_folder(
        &mut self,
        mut holds: impl FnMut(&mut Self, &str) -> bool,
    ) -> Option<Text> {
        let start = self.around.absolute(&self.located("."));
        std::iter::successors(Some(start.as_str()), |folder| path::parent(folder))
            .find(|folder| holds(self, folder))
            .map(Text::from)
    }
}

/// What the program does.
impl Call<'_> {
    pub fn run(&mut self, argv: Vec<Text>) {
        if !argv.is_empty() {
            self.launched = true;
            let launch = self.launch.clone();
            self.actions.push(Action::Run { argv, launch });
        }
    }

    /// Pays for `template` with `filling` bytes at each `marker`, or reports that it is past the limit.
    pub fn affords(&mut self, template: &[Text], marker: &str, filling: usize) -> bool {
        let left = template.iter().try_fold(self.room, |left, word| {
            let filled = word.matches(marker).count().checked_mul(filling)?;
            left.checked_sub(filled.checked_add(word.len() + size_of::<Text>())?)
        });
        self.room = left.unwrap_or(0);
        if left.is_none() {
            self.unknown(Unknown::Limit(Limit::FanOut));
        }
        left.is_some()
    }

    pub fn code(&mut self, dialect: Dialect, code: Code, args: &[Text]) {
        self.launched = true;
        self.start_code(dialect, code, args, self.launch.clone());
    }

    fn start_code(&mut self, dialect: Dialect, code: Code, args: &[Text], launch: Launch) {
        let shell = self.shell.as_deref().filter(|_| dialect == Dialect::Shell);
        let shell = shell.and_then(|named| unusual_shell(self.catalog, named));
        self.actions.push(match (shell, code) {
            (Some(mut argv), Code::Inline { text, .. } | Code::Configured(text)) => {
                argv.extend(["-c".to_owned(), text]);
                argv.extend((!args.is_empty()).then(|| "sh".to_owned()));
                argv.extend_from_slice(args);
                Action::Run { argv, launch }
            }
            (_, code) => Action::Code {
                language: dialect.into(),
                code,
                args: args.to_vec(),
                launch,
            },
        });
    }

    pub fn inline(&mut self, dialect: Dialect, text: &str, args: &[Text]) {
        let text = text.to_owned();
        let is_print = |item: &Item| matches!(item.name.as_deref(), Some("-p" | "-pe"));
        let prints = dialect == Dialect::JavaScript && self.options().any(is_print);
        let name = prints.then(|| PRINTS_RESULT.to_owned());
        self.code(dialect, Code::Inline { text, name }, args);
    }

    /// Runs a file, or standard input if it is `-`, in a language that is not read.
    pub fn unread_script(&mut self, file: &str) {
        let code = match file {
            "-" => Code::Stdin,
            _ => Code::File(file.to_owned()),
        };
        self.code(Dialect::Other, code, &[]);
        self.noisy = true;
    }

    /// Runs shell code on this machine as a side job, whose output is not the program's.
    pub fn hook(&mut self, text: &str, args: &[Text]) {
        let text = with_arguments(text, args);
        self.side_job(Code::Inline { text, name: None }, args);
    }

    pub fn side_job(&mut self, code: Code, args: &[Text]) {
        self.noisy = true;
        let directory = self.launch.directory.clone();
        let launch = Launch {
            directory: directory.filter(|_| !self.launch.elsewhere),
            stdin: Some(Text::new()),
            ..Launch::default()
        };
        self.start_code(Dialect::Shell, code, args, launch);
    }

    pub fn module(&mut self, name: &str) {
        self.actions.push(Action::Module(name.to_owned()));
    }

    /// Changes a file, which is named as from the program's working directory.
    pub fn write(&mut self, path: &str, change: FileChange) {
        if !path.is_empty() && path != "-" {
            let path = self.located(path);
            self.actions.push(Action::Write { path, change });
        }
    }

    pub fn touch(&mut self, path: &str) {
        self.write(path, FileChange::Touch);
    }

    pub fn write_all(&mut self, files: &[&str], change: &FileChange) {
        files
            .iter()
            .for_each(|file| self.write(file, change.clone()));
    }

    /// Edits `files` in place. What becomes of one is worked out only if something needs it.
    pub fn edit(&mut self, files: &[&str], edit: impl Fn(&str) -> Result<Text, Unknown> + 'static) {
        let edit: Edit = Rc::new(edit);
        for file in files {
            self.opens(file);
            let content = self.around.content(&self.located(file));
            let edited = self.around.defer_edit(content, Rc::clone(&edit));
            self.write(file, FileChange::Replace(edited));
        }
    }

    /// Prints a function of the input, which is worked out only if something needs it.
    pub fn print_transformed(
        &mut self,
        files: &[&str],
        transform: impl Fn(&str) -> Option<Text> + 'static,
    ) {
        let input = self.input(files);
        let output = self.around.defer(input, Rc::new(transform));
        self.print(output);
    }

    /// If the input is the paths that a search prints, prints those that pass the `test`.
    pub fn print_kept_results(&mut self, test: impl Fn() -> Option<LineTest>) -> bool {
        let kept = self.around.kept_results(&test);
        kept.map(|paths| self.print(paths)).is_some()
    }

    /// Prints a list of files that is unknown but for `names`, so that what is handed them is followed.
    pub fn print_among_others(&mut self, names: &[Text], ends_with_nul: bool) {
        if !names.is_empty() {
            let others = self.around.unknown_output();
            let end = if ends_with_nul { "\0" } else { "\n" };
            let all = names.iter().chain([&others]);
            self.print(all.flat_map(|name| [name, end]).collect());
        }
    }

    /// Reports that settings or code on disk are left unread past `limit`.
    pub fn give_up(&mut self, limit: Limit) {
        self.actions.push(Action::Unread(Unknown::Limit(limit)));
    }

    pub fn print(&mut self, text: Text) {
        self.actions.push(Action::Print(text));
    }

    pub fn unknown(&mut self, what: Unknown) {
        let cause = Text::new();
        self.actions.push(Action::Unknown { what, cause });
    }
}

/// The words that start the shell `named`, unless it reads code just as `sh` would.
fn unusual_shell(catalog: &Catalog, named: &str) -> Option<Vec<Text>> {
    let name = (["/bin/", "/usr/bin/"].iter()).find_map(|folder| named.strip_prefix(folder));
    // hyperfine has words for its usual shell, and for none at all.
    let is_usual = matches!(named, "default" | "none")
        || catalog.is_noted(Note::PlainShell, name.unwrap_or(named));
    let words = shell_words::split(named).ok();
    words.filter(|words| !is_usual && !words.is_empty())
}

/// Shell code that passes `args` to its last command, as git and npm do.
pub fn with_arguments(code: &str, args: &[Text]) -> Text {
    match args {
        [] => code.to_owned(),
        _ => format!("{} \"$@\"", code.trim_end()),
    }
}
