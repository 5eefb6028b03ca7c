//! Credentials that their place in a command gives away.
//!
//! The text need not be valid Bash, and any string in it may hold commands, so it is only cut at
//! blanks and operators, outside quotes and then within them.

use std::ops::Range;

use super::{is_quote, literal};
use crate::model::text::Text;
use crate::programs::Catalog;

/// Quotes need escapes to nest, so strings lie no deeper in practice.
const DEEPEST: usize = 6;

#[derive(Default)]
struct Command {
    words: Vec<Range<usize>>,
    /// The words that are its input: a here-string, or what `echo` pipes into it.
    input: Vec<Range<usize>>,
    has_document: bool,
}

struct Cutter<'a> {
    text: &'a str,
    catalog: &'a Catalog,
    secrets: Vec<Range<usize>>,
}

pub(super) fn secrets(text: &str, catalog: &Catalog) -> Vec<Range<usize>> {
    let secrets = Vec::new();
    let mut cutter = Cutter {
        text,
        catalog,
        secrets,
    };
    cutter.commands(0..text.len(), 0);
    cutter.secrets
}

impl Cutter<'_> {
    fn commands(&mut self, part: Range<usize>, depth: usize) {
        let (text, mut at) = (&self.text[..part.end], part.start);
        let (mut command, mut operator) = (Command::default(), "");
        let (mut unclosed, mut is_next_line_secret) = (Vec::new(), false);
        while let Some(c) = text[at..].chars().next() {
            let (start, rest) = (at, &text[at..]);
            at += c.len_utf8();
            match c {
                ' ' | '\t' => {}
                '\\' if rest.starts_with("\\\n") => at += 1,
                '<' | '>' => {
                    at = text.len() - rest.trim_start_matches(['<', '>', '&']).len();
                    operator = &text[start..at];
                    command.has_document |= operator == "<<";
                }
                '\n' | ';' | '|' | '&' | '(' | ')' | '`' => {
                    is_next_line_secret |= self.finish(&mut command, c == '|');
                    if c == '\n' && std::mem::take(&mut is_next_line_secret) {
                        let length = text[at..].find('\n').unwrap_or(text.len() - at);
                        self.secrets.push(literal(text, at..at + length, true));
                    }
                }
                _ => {
                    at = self.word(start..part.end, depth, &mut unclosed);
                    let is_descriptor =
                        c.is_ascii_digit() && text[start + 1..].starts_with(['<', '>']);
                    match std::mem::take(&mut operator) {
                        "" if !is_descriptor => command.words.push(start..at),
                        "<<<" => command.input.push(start..at),
                        _ => {}
                    }
                }
            }
        }
        self.finish(&mut command, false);
    }

    /// The end of the word that starts `part`. A quote that is `unclosed` is not sought again.
    fn word(&mut self, part: Range<usize>, depth: usize, unclosed: &mut Vec<&str>) -> usize {
        let (text, mut at, mut is_prose) = (&self.text[..part.end], part.start, true);
        while let Some(c) = text[at..].chars().next() {
            let rest = &text[at..];
            if " \t\n;|&()<>`".contains(c) || rest.starts_with("\\\n") {
                break;
            }
            let is_apostrophe = c == '\'' && is_prose && at > part.start;
            is_prose &= c.is_alphabetic();
            let mut openers = ["'", "\"", "$(", "\\\""].into_iter().take(3 + depth.min(1));
            let opener = openers.find(|it| rest.starts_with(it) && !unclosed.contains(it));
            let Some(opener) = opener.filter(|_| !is_apostrophe) else {
                let taken = rest.chars().take(1 + usize::from(c == '\\'));
                at += taken.map(char::len_utf8).sum::<usize>();
                continue;
            };
            at += opener.len();
            match length_within(&text[at..], opener) {
                Some(length) => {
                    if depth < DEEPEST && text[at..at + length].contains([' ', '\n']) {
                        self.commands(at..at + length, depth + 1);
                    }
                    at += length + opener.trim_start_matches('$').len();
                }
                None => unclosed.push(opener),
            }
        }
        at
    }

    /// Takes the secrets of `command` and starts the next. Says whether its here-document is one.
    fn finish(&mut self, command: &mut Command, is_piped: bool) -> bool {
        if command.words.is_empty() {
            return false;
        }
        let Command {
            words,
            input,
            has_document,
        } = std::mem::take(command);
        let unquoted = |word: &Range<usize>| self.text[word.clone()].replace(is_quote, "");
        let argv: Vec<Text> = words.iter().map(unquoted).collect();
        let found = self.catalog.credentials_among(&argv);
        for (at, secret) in found.places {
            self.take(words[at].clone(), secret);
        }
        for word in input.into_iter().filter(|_| found.is_on_input) {
            self.take(word, 0..usize::MAX);
        }
        let all = argv.iter().zip(words).filter(|_| is_piped);
        let printed = all
            .skip_while(|(word, _)| !matches!(&word[..], "echo" | "printf"))
            .skip(1);
        let is_format = |word: &str| matches!(word, "-n" | "-e") || word.starts_with("%s");
        command.input.extend(
            printed
                .filter(|(word, _)| !is_format(word))
                .map(|(_, place)| place),
        );
        has_document && found.is_on_input
    }

    /// Takes the part of `word` that lies at `secret` once its quotes are gone.
    fn take(&mut self, word: Range<usize>, secret: Range<usize>) {
        let (mut start, mut passed) = (word.start, 0);
        for piece in self.text[word].split(is_quote) {
            let length = piece.trim_end_matches('\\').len();
            let [from, to] =
                [secret.start, secret.end].map(|at| at.saturating_sub(passed).min(length));
            let expands = !self.text[..start].ends_with('\'');
            self.secrets
                .push(literal(self.text, start + from..start + to, expands));
            if expands && piece.contains("$(") {
                return;
            }
            (start, passed) = (start + piece.len() + 1, passed + piece.len());
        }
    }
}

/// The length of the string or substitution that `opener` began just before `text`.
fn length_within(text: &str, opener: &str) -> Option<usize> {
    if matches!(opener, "'" | "\\\"") {
        return text.find(opener);
    }
    let (mut bytes, mut open) = (text.bytes().enumerate(), 0);
    while let Some((at, byte)) = bytes.next() {
        match (byte, opener) {
            (b'\\', _) => drop(bytes.next()),
            (b'"', "\"") => return Some(at),
            (b')', "$(") if open == 0 => return Some(at),
            (b')', _) => open -= 1,
            (b'(', _) => open += 1,
            _ => {}
        }
    }
    None
}
