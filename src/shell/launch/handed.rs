//! The secrets that come from programs, and the files that are handed to those which are not modelled.

use crate::model::action::{Form, Outlet};
use crate::model::effect::{EffectKind, Inference};
use crate::model::path::{self, FileKind};
use crate::model::secret::{Secret, Sink};
use crate::model::text::{Text, has_secret, has_word, secrets_of};
use crate::model::trust::Topic;
use crate::shell::state::variables::is_name_char;
use crate::shell::values::veils::{Behind, Marks, doubted};
use crate::shell::{Shell, builtins};

/// Later words are not looked for on the disk.
const FILES_LOOKED_FOR: usize = 4096;

/// How Ruby, Perl, PHP, Lua and R print, and how they look a variable up.
const PRINTERS: &str = "print printf puts p pp say echo print_r var_dump cat";
const LOOKUPS: &str = "ENV _ENV _SERVER getenv fetch";
const KEYWORDS: &str = "if then else elif fi case esac for while do done [[ { }";

/// Whether the word after this one is its value.
fn is_open_option(word: &str) -> bool {
    word.starts_with('-') && !word.contains('=') && !matches!(word, "-" | "--")
}

impl Shell<'_> {
    /// Prints a secret, if a rule says that the program `argv` does.
    pub fn print_own_secret(&mut self, argv: &[Text]) {
        if self.follows_secrets() && self.trust.prints_secret(argv) {
            let secret = Secret::Output(argv.to_vec());
            let hole = self.values.veils.veil(secret, Behind::Unknown);
            self.print(&format!("{hole}\n"));
        }
    }

    /// Has `name`, which is not modelled, perhaps print the secret files in its input.
    pub fn perhaps_print_input(&mut self, name: &str, argv: &[Text]) {
        let input = self.stdin();
        // As in `--password-stdin` and `--config -`, the input is the option's value.
        let takes_input = |pair: &[Text]| {
            pair[1].contains("stdin") || (pair[1] == "-" && is_open_option(&pair[0]))
        };
        if has_secret(&input) && !argv.windows(2).any(takes_input) {
            let files = self.secret_files_in(&input);
            let output = self.values.veils.holding(doubted(files, name));
            self.disclose(name, &output, Form::Lines, &Outlet::Output);
        }
    }

    fn secret_files_in(&mut self, lazy: &str) -> Marks {
        let mut marks = self.files().secrets_in(lazy);
        marks.retain(|mark| matches!(self.values.veils.source(mark).0, Secret::File(_)));
        marks
    }

    /// Has `taker` perhaps print the secret variables that its `code`, which is not read, names in a
    /// statement that prints.
    pub fn perhaps_print_variables(&mut self, taker: &str, code: &str) {
        for statement in code.split([';', '\n']) {
            let words = statement
                .split(|c| !is_name_char(c))
                .filter(|word| !word.is_empty());
            let words = Vec::from_iter(words.skip_while(|word| !has_word(PRINTERS, word)));
            let lookups = words
                .array_windows()
                .filter(|[word, _]| has_word(LOOKUPS, word));
            let mut text =
                secrets_of(lookups.flat_map(|[_, name]| self.state.exported_texts(name)));
            text += &secrets_of(&words);
            self.disclose(taker, &text, Form::Possible, &Outlet::Output);
        }
    }

    /// The shell repeats a command that it does not find. Code that guard has not seen may be valid.
    pub fn fail_to_run(&mut self, text: &str, is_code: bool) {
        let is_command = |line: &str| {
            let first = line.split_whitespace().next().unwrap_or(":");
            builtins::find(first).is_some()
                || self.catalog.knows(first)
                || has_word(KEYWORDS, first)
                || first.starts_with('#')
        };
        let fails = |c| match self.values.veils.behind(c) {
            Some(Behind::Text(text)) => !text.lines().all(is_command),
            _ => !is_code,
        };
        let mut secrets = self.values.veils.surely_in(text);
        secrets.retain(fails);
        self.print_error(&secrets, &Sink::Printed);
    }

    /// The file that an unexplained word may name.
    fn file_named_by(&mut self, word: &str) -> Option<Text> {
        let value = word.rsplit('=').next()?.trim_start_matches('@');
        let value = value.strip_prefix("file://").unwrap_or(value);
        let file = match value.strip_prefix("~/") {
            Some(rest) => path::join(self.state.texts_of("HOME").first()?, rest),
            None => value.to_owned(),
        };
        let is_like_path = file.contains(['/', '.'])
            && !file.contains(char::is_whitespace)
            && !file.contains("://");
        (is_like_path || (!file.is_empty() && self.files().kind(&file).is_some())).then_some(file)
    }

    /// Records that `inference`'s taker may open the files among `words`.
    pub fn infer_reads(&mut self, inference: impl Fn(&Self) -> Inference, words: &[Text]) {
        for word in words.iter().take(FILES_LOOKED_FOR) {
            let Some(file) = self.file_named_by(word) else {
                continue;
            };
            let whole_tree = self.files().kind(&file) == Some(FileKind::Folder);
            let inside = path::join(&file, if whole_tree { "*" } else { "." });
            if self
                .trust
                .covers(Topic::Reads, &self.files().path(&inside, true))
            {
                let path = self.files().path(&file, true);
                let outer = self.recorder.suppose(inference(self));
                self.record(EffectKind::Read { path, whole_tree }, &file);
                self.recorder.resume(outer);
            }
        }
    }

    /// Has `taker` perhaps print the secret files among its operands. An option's value is use.
    pub fn infer_prints(&mut self, taker: &str, words: &[Text]) {
        for (at, word) in words.iter().enumerate().take(FILES_LOOKED_FOR) {
            let is_of_option = words[..at].last().is_some_and(|it| is_open_option(it));
            if !is_of_option
                && !word.starts_with('-')
                && !word.contains('=')
                && let Some(file) = self.file_named_by(word)
            {
                let content = self.files().content(&file);
                self.disclose(taker, &content, Form::Possible, &Outlet::Output);
            }
        }
    }
}
