//! Where a command line holds credentials: by the roles in rows, and by what all programs share.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::role::Role;
use super::scan::{self, Scan};
use super::table::Row;
use super::traits::Trait;
use super::{Catalog, name_and_words};
use crate::formats::secret_names::is_secret_name;
use crate::glob::pattern::Pattern;
use crate::limits::Limit;
use crate::model::text::{Text, has_word};

/// Options with a secret's name that take a file or an algorithm, or are bundles of letters.
const HARMLESS_OPTIONS: &str = "-pat -sig -key -inkey -signkey -CAkey -newkey -pubkey -genkey";
/// The letters that commonly stand before a login's option in a bundle, as in `-sSu`.
const BUNDLED_FLAGS: &str = "sSfLkviIgGjJlnNOqRZ046";

/// The credentials that a command is given.
#[derive(Default)]
pub struct Credentials {
    /// Each with the place of its word, and its own in that word.
    pub places: Vec<(usize, Range<usize>)>,
    /// Whether standard input is one.
    pub is_on_input: bool,
}

impl Credentials {
    /// Adds `secret`, which is the end of the word at `at`.
    fn add(&mut self, words: &[Text], at: usize, secret: &str) {
        let length = words[at].len();
        self.places.push((at, length - secret.len()..length));
    }

    fn add_scanned(&mut self, scan: &Scan, first: usize) {
        let end_of = |text: &str| text.as_bytes().as_ptr_range().end;
        let mut lengths = BTreeMap::new();
        self.is_on_input |= scan.traits.has(Trait::CredentialOnInput);
        for item in &scan.items {
            self.is_on_input |= item.role == Role::AsksCredential;
            let value = item.value.filter(|_| item.role == Role::Credential);
            lengths.extend(value.map(|value| (end_of(value), value.len())));
        }
        // A value is the end of its word.
        for (at, word) in (first..).zip(scan.words) {
            let length = lengths.get(&end_of(word));
            let start = length.and_then(|&length| word.len().checked_sub(length));
            self.places
                .extend(start.map(|start| (at, start..word.len())));
        }
    }
}

impl Catalog {
    /// What the row of the program `argv[0]` calls a credential.
    pub fn credentials_of(&self, argv: &[Text]) -> Credentials {
        let mut found = Credentials::default();
        if let Some(row) = self.row_with_credentials(name_and_words(argv).0) {
            add_by_row(&mut found, row, argv, 0);
        }
        found
    }

    /// The same for words of which any may be the program, and with what no row need say.
    pub fn credentials_among(&self, words: &[Text]) -> Credentials {
        let mut found = Credentials::default();
        let (mut starts, mut is_http) = (BTreeMap::<_, Vec<_>>::new(), false);
        for (at, word) in words.iter().enumerate() {
            let name = word.rsplit(['/', '=']).next().unwrap_or(word);
            if !word.contains("://") && self.row_with_credentials(name).is_some() {
                starts.entry(name).or_default().push(at);
            }
            // A variable such as `$CURL` is named for the program that it holds.
            is_http |= self.is_http_client(&name.trim_matches(['$', '{', '}']).to_lowercase());
        }
        for (name, starts) in starts {
            // A name's later mentions end at the next one, which keeps this linear.
            let ends = [words.len()]
                .into_iter()
                .chain(starts.iter().skip(2).copied());
            for (&start, end) in starts.iter().zip(ends.chain([words.len()])) {
                let rows = self.row_with_credentials(name).into_iter();
                rows.for_each(|row| add_by_row(&mut found, row, &words[..end], start));
            }
        }
        add_by_convention(&mut found, words, is_http);
        found
    }

    fn row_with_credentials(&self, name: &str) -> Option<Row<'_>> {
        let row = self.find(name).or_else(|| self.row(name));
        row.filter(|row| row.added().is_some() || row.has_credentials())
    }

    /// Counts the variables whose names fit `pattern` as secret.
    pub fn add_secret_variable(&mut self, pattern: &str) {
        self.secret_variables.insert(pattern.to_owned());
    }

    /// Tells whether the policy calls a variable secret, in a rule or a description.
    pub fn secret_variables(&self) -> impl Fn(&str) -> bool {
        let entries = self.secret_variables.iter().map(Text::as_str);
        let all: BTreeSet<&str> = entries.chain(self.described.secret_variables()).collect();
        let patterns: Vec<Pattern> = all.into_iter().map(Pattern::plain).collect();
        move |name| patterns.iter().any(|pattern| pattern.matches(name))
    }
}

/// Reads the words after `start`, whichever way the options that the row lacks are taken.
fn add_by_row(found: &mut Credentials, row: Row, words: &[Text], start: usize) {
    let words = words.get(start + 1..).unwrap_or_default();
    let plain = scan::scan(row, words, &[]);
    found.add_scanned(&plain, start + 1);
    if !plain.doubts.is_empty() {
        let first = &plain.doubts[..plain.doubts.len().min(Limit::Readings.most())];
        found.add_scanned(&scan::scan(row, words, first), start + 1);
    }
}

fn add_by_convention(found: &mut Credentials, words: &[Text], is_http: bool) {
    let (mut before, mut verb, mut is_login) = ("", "", false);
    // Whether the word before names a secret, so that this one is its value.
    let mut is_named = false;
    for (at, word) in words.iter().enumerate() {
        let is_option = word.starts_with('-');
        if !is_option && (is_named || is_login && before == "-p") {
            found.add(words, at, word);
        } else if let Some(password) = word.strip_prefix("-p").filter(|_| is_login)
            && !is_secret_name(word)
        {
            found.add(words, at, password);
        } else if let Some(value) = header_value(before, word, is_http) {
            found.add(words, at, value);
        } else if let Some(login) = login(before, word, is_http) {
            match login.split_once(':') {
                // With no password, the name is the secret.
                Some((_, "")) => found
                    .places
                    .push((at, word.len() - login.len()..word.len() - 1)),
                Some((_, password)) => found.add(words, at, password),
                None => {}
            }
        }
        let name = word.rsplit(['/', ':']).next().unwrap_or(word);
        let may_name = match is_option {
            true => !has_word(HARMLESS_OPTIONS, word) && (word.starts_with("--") || name == word),
            false => has_word("set config setenv", verb),
        };
        is_named = may_name && !word.contains(['=', ' ']) && is_secret_name(name);
        is_login |= word == "login";
        found.is_on_input |= has_word("--with-token --with-api-key --passphrase-fd", word)
            || (before == "secret" && has_word("set create put", word))
            || (is_option && word.strip_suffix("-stdin").is_some_and(is_secret_name));
        (before, verb) = (word, if is_option { verb } else { word });
    }
}

/// The value in `Name:value`, if that is a header with a secret's name, and no host or image.
fn header_value<'w>(before: &str, word: &'w str, is_http: bool) -> Option<&'w str> {
    let (name, value) = word.split_once(':').filter(|_| !word.contains(' '))?;
    let (option, name) = name.rsplit_once('=').unwrap_or((before, name));
    let port = value.split('/').next().unwrap_or(value);
    let is_host = name.contains('.') || port.is_empty() || port.parse::<u16>().is_ok();
    let is_header = name.starts_with("-H")
        || option.starts_with('-') && (option.ends_with('H') || option.ends_with("-header"))
        || is_http && !is_host;
    (is_header && is_secret_name(name)).then_some(value)
}

/// The `user:password` after `-u` and its like.
fn login<'w>(before: &str, word: &'w str, is_http: bool) -> Option<&'w str> {
    let attached = |word: &'w str| match word.split_once('=') {
        Some(("--user" | "--proxy-user", login)) => Some(login),
        _ => {
            let letters = word.strip_prefix('-')?;
            let unbundled = letters.trim_start_matches(|c| BUNDLED_FLAGS.contains(c));
            match is_http {
                true => unbundled.strip_prefix(['u', 'U', 'a']),
                false => letters.strip_prefix('u'),
            }
        }
    };
    let option = before.strip_prefix('-').unwrap_or_default();
    let option = option.trim_start_matches(|c| BUNDLED_FLAGS.contains(c));
    let login = match has_word("u U a -user -proxy-user", option) {
        true => word,
        false => attached(word)?,
    };
    let (user, password) = login.split_once(':')?;
    // As in docker's `1000:1000`.
    let is_user_id = user.parse::<u32>().is_ok() && !is_http;
    (!is_user_id && !user.contains(' ') && !password.starts_with("//")).then_some(login)
}
