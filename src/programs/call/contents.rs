//! The files that a program opens, and where it lets their content and its own words go.
//!
//! None of this is worked out unless a rule is about reading or secrets, and none of it changes what
//! other rules see.

use std::cell::RefCell;
use std::rc::Rc;

use super::Call;
use crate::model::action::{Action, Form, Outlet, Surroundings};
use crate::model::path;
use crate::model::text::{Text, has_secret};
use crate::model::trust::Topic;
use crate::programs::catalog::role::Role;
use crate::programs::catalog::traits::Trait;

/// The files and secrets that a program has taken, until it is known where they go.
#[derive(Default)]
pub struct Taken {
    opened: Vec<Action>,
    shown: Vec<(Text, Form)>,
    sent: Vec<Text>,
}

/// Which files it opens.
impl Call<'_> {
    pub fn follows_secrets(&mut self) -> bool {
        self.around.asks(Topic::Secrets)
    }

    pub fn follows_files(&mut self) -> bool {
        self.around.asks(Topic::Reads) || self.follows_secrets()
    }

    /// `file` as seen from the shell. The directory of a child elsewhere is not the program's own.
    pub fn here(&self, file: &str) -> Text {
        match self.launch.elsewhere || file == "-" {
            true => file.to_owned(),
            false => self.located(file),
        }
    }

    pub fn opens(&mut self, file: &str) {
        self.report_read(self.here(file), false);
    }

    /// Opens a file, or all that a folder holds.
    pub fn opens_tree(&mut self, path: &str) {
        self.report_read(self.here(path), true);
    }

    fn report_read(&mut self, path: Text, tree: bool) {
        if !path.is_empty() && path != "-" && self.follows_files() {
            self.taken.opened.push(Action::Read { path, tree });
        }
    }

    /// Reports a file of settings as read if the command line names it. Other such files are not.
    pub(super) fn report_if_named(&mut self, file: &str) {
        if self.follows_files() {
            let (name, wanted) = (path::base_name(file), self.around.absolute(file));
            let values = self.scan.items.iter().filter_map(|item| item.value);
            let mut values = values.filter(|value| value.ends_with(name));
            if values
                .any(|value| value == file || self.around.absolute(&self.here(value)) == wanted)
            {
                self.report_read(file.to_owned(), false);
            }
        }
    }

    /// `path` if it is no folder, or else the files in it that a rule is about, each with its path
    /// below the folder. None is opened yet.
    pub fn covered_in(&mut self, path: &str) -> Vec<(Text, Text)> {
        let folder = self.here(path);
        if !self.follows_files() {
            return Vec::new();
        } else if !self.is_folder(&folder) {
            return vec![(path.to_owned(), Text::new())];
        }
        let (found, start) = (RefCell::new(Vec::new()), path.trim_end_matches('/'));
        self.around.visit(&folder, &|below| {
            found
                .borrow_mut()
                .push((format!("{start}/{below}"), below.to_owned()));
            false
        });
        found.into_inner()
    }

    /// Opens and lists those of [`Self::covered_in`] that the program `takes`, given the path below.
    pub fn files_in(
        &mut self,
        path: &str,
        mut takes: impl FnMut(&mut Self, &str) -> bool,
    ) -> Vec<Text> {
        let mut files = self.covered_in(path);
        files.retain(|(_, below)| below.is_empty() || takes(self, below));
        files.iter().for_each(|(file, _)| self.opens(file));
        files.into_iter().map(|(file, _)| file).collect()
    }

    /// Lazy text for `files`, or for standard input if there are none, if secrets are followed.
    pub fn secrets_of(&mut self, files: &[impl AsRef<str>]) -> Text {
        match files {
            _ if !self.follows_secrets() => Text::new(),
            [] => self.around.stdin(),
            _ => files
                .iter()
                .map(|file| self.content(&self.here(file.as_ref())))
                .collect(),
        }
    }

    /// Lazy text for the files of [`Self::files_in`].
    pub fn secrets_in(&mut self, path: &str, takes: impl FnMut(&mut Self, &str) -> bool) -> Text {
        match &self.files_in(path, takes)[..] {
            [] => Text::new(),
            files => self.secrets_of(files),
        }
    }

    /// The possible values of an exported variable as one text, if secrets are followed.
    pub fn secrets_of_variable(&mut self, name: &str) -> Text {
        match self.follows_secrets() {
            true => self.around.variable(name).join("\n"),
            false => Text::new(),
        }
    }
}

/// Where secrets go.
impl Call<'_> {
    pub fn disclose(&mut self, text: Text, form: Form, to: Outlet) {
        if has_secret(&text) {
            self.actions.push(Action::Disclose { text, form, to });
        }
    }

    /// Puts `text`, in some form, into a file that has been written, or prints it if that is `-`.
    pub fn disclose_in(&mut self, file: &str, text: Text) {
        let to = match file {
            "-" => Outlet::Output,
            _ => Outlet::File(self.located(file)),
        };
        self.disclose(text, Form::Changed, to);
    }

    /// Makes `text` part of the program's result: its output, or the file that a filter writes instead.
    pub fn shows_text(&mut self, text: Text, form: Form) {
        if has_secret(&text) {
            self.taken.shown.push((text, form));
        }
    }

    pub fn shows(&mut self, file: &str) {
        self.opens(file);
        self.shows_input(&[file]);
    }

    /// Shows `files`, or standard input if there are none.
    pub fn shows_input(&mut self, files: &[&str]) {
        let text = self.secrets_of(files);
        match self.scan.traits.has(Trait::KeepsLines) {
            true => self.shows_text(text, Form::Lines),
            false => self.shows_text(text, Form::Changed),
        }
    }

    /// Shows what `filter` leaves of `files`, or of standard input. It need be exact only in that.
    pub fn shows_filtered(
        &mut self,
        files: &[&str],
        filter: impl Fn(&str) -> Option<Text> + 'static,
    ) {
        let input = self.secrets_of(files);
        self.shows_transformed(input, filter);
    }

    /// The same for any lazy `input`.
    pub fn shows_transformed(
        &mut self,
        input: Text,
        filter: impl Fn(&str) -> Option<Text> + 'static,
    ) {
        if has_secret(&input) {
            let output = self.around.defer(input, Rc::new(filter));
            self.shows_text(output, Form::Lines);
        }
    }

    /// Shows the secrets among the program's own words.
    pub fn shows_words(&mut self) {
        self.shows_text(secret_words(self.scan.words), Form::Changed);
    }

    pub fn shows_environment(&mut self) {
        if self.follows_secrets() {
            let lines = self.around.environment();
            self.shows_text(lines, Form::Lines);
        }
    }

    /// Sends `text` to the hosts that the program contacts, or to an unknown one if it names none.
    pub fn sends(&mut self, text: Text) {
        if has_secret(&text) {
            self.taken.sent.push(text);
        }
    }

    /// Sends a file, all that a folder holds, or standard input for `-`.
    pub fn sends_file(&mut self, path: &str) {
        let text = self.secrets_in(path, |_, _| true);
        self.sends(text);
    }

    /// Lets out what the program has taken. A server also gets its words and its input, unless
    /// the program `delegates` those to another.
    pub(super) fn let_out(&mut self, delegates: bool) {
        self.taken.opened.dedup();
        self.actions.splice(..0, self.taken.opened.drain(..));
        if !self.follows_secrets() {
            return;
        }
        let (scan, hosts) = (self.scan, self.contacts.receivers());
        let is_filter = scan.traits.has(Trait::Filter);
        if is_filter && scan.row.operands().contains(&Role::Shown) && self.operands().is_empty() {
            self.shows_input(&[]);
        }
        if scan.traits.has(Trait::Echoes) {
            self.shows_words();
        }
        let written = scan
            .items
            .iter()
            .find(|item| item.role == Role::Written && is_filter);
        let to = match written.and_then(|item| item.value) {
            None | Some("-") => Outlet::Output,
            Some(file) => Outlet::File(self.located(file)),
        };
        for (text, form) in std::mem::take(&mut self.taken.shown) {
            self.disclose(text, form, to.clone());
        }
        let mut sent = std::mem::take(&mut self.taken.sent).concat();
        if !hosts.is_empty() {
            let handed_on = scan
                .rest
                .as_ref()
                .filter(|_| delegates)
                .map_or(0, |(_, words)| words.len());
            sent += &secret_words(&scan.words[..scan.words.len().saturating_sub(handed_on)]);
            let reads_input = !scan.traits.has(Trait::IgnoresInput) && self.launch.stdin.is_none();
            if reads_input && handed_on == 0 {
                sent += &self.around.stdin();
            }
        }
        self.disclose(sent, Form::Changed, Outlet::Hosts(hosts));
    }
}

pub fn secret_words(words: &[Text]) -> Text {
    let secret = words.iter().filter(|word| has_secret(word));
    secret.flat_map(|word| [word, "\n"]).collect()
}

/// What a program with no row sends to the `hosts` of its URLs: its words and its input.
pub(super) fn sent_to(
    hosts: Vec<Text>,
    words: &[Text],
    around: &mut dyn Surroundings,
) -> Option<Action> {
    if hosts.is_empty() || !around.asks(Topic::Secrets) {
        return None;
    }
    let text = secret_words(words) + &around.stdin();
    let (form, to) = (Form::Changed, Outlet::Hosts(hosts));
    has_secret(&text).then_some(Action::Disclose { text, form, to })
}
