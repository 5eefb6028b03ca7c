//! Credentials that a name or a shape gives away, in shell words, headers, JSON or code.

use std::ops::Range;

use super::{is_quote, literal};
use crate::model::text::has_word;
use crate::programs::is_secret_name;

const TOKEN_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ \
    rk_live_ xoxb- xoxp- xapp- AKIA ASIA AIza ya29. hvs. hf_ npm_ pypi- eyJ";
const SHORTEST_TOKEN: usize = 20;
const SHORTEST_SETTING: usize = 8;
const LONGEST_LOGIN: usize = 256;
/// What comes before the secret in a header.
const SCHEMES: &str = "bearer basic token digest negotiate";

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    secrets: Vec<Range<usize>>,
}

pub(super) fn secrets(text: &str, is_secret_variable: &dyn Fn(&str) -> bool) -> Vec<Range<usize>> {
    let secrets = Vec::new();
    let (mut cursor, mut in_url) = (
        Cursor {
            text,
            at: 0,
            secrets,
        },
        false,
    );
    while let Some(c) = cursor.rest().chars().next() {
        let (before, word) = (&text[..cursor.at], leading_word(cursor.rest()));
        let is_variable = before.ends_with("${");
        let word = word
            .split('-')
            .next()
            .filter(|_| is_variable)
            .unwrap_or(word);
        cursor.at += word.len().max(c.len_utf8());
        in_url &= !" \t\n;|".contains(c);
        if c == ':' && cursor.skip("//") {
            cursor.login(before.ends_with("ssh"));
            in_url = true;
        } else if is_token(word) {
            cursor.secrets.push(before.len()..cursor.at);
        } else if in_url && before.ends_with(['?', '&', '#']) && cursor.skip("=") {
            // Any parameter of a URL may be a signature or a session, whatever its name.
            cursor.value(ends_word);
        } else if word == "-----BEGIN" {
            cursor.private_key();
        } else if word == "Bearer" && cursor.skip_blanks() {
            cursor.value(ends_word);
        } else if cursor.rest().starts_with(" '") && is_before_sql_password(before, word) {
            cursor.skip_blanks();
            cursor.quoted_value();
        } else if !word.is_empty() && (is_secret_name(word) || is_secret_variable(word)) {
            match is_variable {
                true => cursor.default_value(),
                false => cursor.named(before.ends_with(is_quote)),
            }
        }
    }
    cursor.secrets
}

/// Whether `word` has the shape of a well-known service's access token.
fn is_token(word: &str) -> bool {
    word.len() >= SHORTEST_TOKEN
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        && TOKEN_PREFIXES.split(' ').any(|it| word.starts_with(it))
}

/// `ALTER USER a PASSWORD` or `IDENTIFIED BY`, but not `grep PASSWORD`.
fn is_before_sql_password(before: &str, word: &str) -> bool {
    let follows = |keywords| {
        let near =
            &before[before.floor_char_boundary(before.len().saturating_sub(LONGEST_LOGIN))..];
        let mut words = near
            .rsplit([';', '|', '&'])
            .take(1)
            .flat_map(str::split_whitespace);
        words.any(|it| has_word(keywords, &it.to_lowercase()))
    };
    (word.eq_ignore_ascii_case("password") && follows("user role"))
        || (word.eq_ignore_ascii_case("by") && follows("identified"))
}

fn leading_word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c));
    &text[..end.unwrap_or(text.len())]
}

fn ends_word(c: char) -> bool {
    c.is_ascii_whitespace() || is_quote(c) || ";&|<>()`".contains(c)
}

/// The length of `text` before the first unescaped character that `ends` it.
fn length_until(text: &str, ends: impl Fn(char) -> bool) -> usize {
    let mut chars = text.char_indices();
    while let Some((index, c)) = chars.next() {
        let is_end = match c {
            '\\' => (chars.next()).is_none_or(|(_, next)| is_quote(next) || next == '\n'),
            _ => ends(c),
        };
        if is_end {
            return index;
        }
    }
    text.len()
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn skip_blanks(&mut self) -> bool {
        let start = self.at;
        while self.skip(" ") || self.skip("\t") {}
        self.at > start
    }

    fn take(&mut self, length: usize, expands: bool) {
        let secret = literal(self.text, self.at..self.at + length, expands);
        self.at = self.at.max(secret.end);
        self.secrets.push(secret);
    }

    /// A value in quotes, or else up to the character that `ends` it.
    fn value(&mut self, ends: impl Fn(char) -> bool) {
        if !self.quoted_value() {
            self.take(length_until(self.rest(), ends), true);
        }
    }

    /// A string, or one word if that never closes. A quote before a blank is the end of another.
    fn quoted_value(&mut self) -> bool {
        let opens = |quote: &&str| {
            let inside = self.rest().strip_prefix(quote);
            inside.is_some_and(|it| !it.starts_with([' ', '\n', ';', '|', ')']))
        };
        let Some(quote) = ["\"", "'", "\\\"", "$'"].into_iter().find(opens) else {
            return false;
        };
        self.at += quote.len();
        let (rest, closing) = (self.rest(), quote.trim_start_matches('$'));
        let end = (rest.match_indices(closing).map(|(index, _)| index))
            .find(|&index| quote == "'" || !rest[..index].ends_with('\\'));
        let length = end.unwrap_or_else(|| length_until(rest, ends_word));
        self.take(length, end.is_none() || closing != "'");
        true
    }

    /// The default in `${TOKEN:-abc}` and `${TOKEN:=abc}`.
    fn default_value(&mut self) {
        self.skip(":");
        if (self.skip("-") || self.skip("=")) && !self.rest().starts_with('$') {
            self.value(|c| matches!(c, '}' | '\n') || is_quote(c));
        }
    }

    /// After `://`. A user's name can be a token too, but not in SSH.
    fn login(&mut self, is_ssh: bool) {
        let ends = |c: char| c.is_ascii_whitespace() || is_quote(c);
        let mut authority = &self.rest()[..length_until(self.rest(), |c| ends(c) || c == '/')];
        // What is no port is a password, which may go on past a slash.
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || c == '+';
        if let Some((_, after)) = authority.split_once(':')
            && after.chars().all(is_base64)
            && after.parse::<u16>().is_err()
        {
            let ahead = &self.rest()[..self.rest().floor_char_boundary(LONGEST_LOGIN)];
            let url = &ahead[..length_until(ahead, ends)];
            authority = url.split_inclusive('@').next().unwrap_or(url);
        }
        if let Some((login, _)) = authority.rsplit_once('@')
            && (login.contains(':') || !is_ssh)
        {
            self.take(login.len(), true);
        }
    }

    /// The value after a secret's name, in an assignment, a header or a field.
    fn named(&mut self, opens_string: bool) {
        let is_quoted = opens_string && ["\"", "'", "\\\""].iter().any(|quote| self.skip(quote));
        self.skip("]");
        let is_spaced = self.skip_blanks();
        if self.rest().starts_with("==") || self.rest().starts_with("://") {
            return;
        }
        if self.skip("=") || self.skip("+=") {
            if is_spaced || is_quoted {
                self.skip_blanks();
                if !self.quoted_value() {
                    self.bare_setting();
                }
            } else if opens_string {
                self.value(|c| c.is_ascii_whitespace() || is_quote(c));
            } else {
                self.value(ends_word);
            }
        } else if self.skip(":") {
            let is_field = self.skip_blanks() || opens_string;
            if !self.quoted_value() && !is_quoted && is_field {
                let first = leading_word(self.rest());
                if has_word(SCHEMES, &first.to_lowercase())
                    && self.rest()[first.len()..].starts_with(' ')
                {
                    self.at += first.len() + 1;
                }
                // In a string of its own, the value may hold blanks.
                self.value(|c| is_quote(c) || c == '\n' || (!opens_string && ends_word(c)));
            }
        }
    }

    /// The rest of the line in `name = value`, if it is one word with a digit, unlike most code.
    fn bare_setting(&mut self) {
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/-_".contains(c);
        let after = self
            .rest()
            .trim_start_matches(is_base64)
            .trim_start_matches('=');
        let value = &self.rest()[..self.rest().len() - after.len()];
        if (after.is_empty() || after.starts_with(['\n', '\r', '"', '\'']))
            && value.len() >= SHORTEST_SETTING
            && value.contains(|c: char| c.is_ascii_digit())
        {
            self.take(value.len(), false);
        }
    }

    /// After `-----BEGIN`: the base64 text of a private key.
    fn private_key(&mut self) {
        let label = self.rest().split('-').next().unwrap_or_default();
        if label.contains("PRIVATE KEY") && self.rest()[label.len()..].starts_with("-----") {
            self.at += label.len() + "-----".len();
            let is_body = |c: char| c.is_ascii_alphanumeric() || "+/=\\ \t\r\n".contains(c);
            let after = self.rest().trim_start_matches(is_body);
            if after.starts_with('-') {
                self.take(self.rest().len() - after.len(), false);
            }
        }
    }
}
