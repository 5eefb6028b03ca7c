//! Taking credentials out of a command.
//!
//! A secret can stand in shell words, heredocs, JSON or inline code, and in text that does not
//! parse, so this is one pass over the plain text. It replaces values only: quotes, names, hosts
//! and substitutions stay, so that the command can be judged again.

mod secrets;

const MASK: &str = "REDACTED";
/// Looking no further than this for the end of a user's name keeps the pass linear.
const LONGEST_USER: usize = 128;

/// `text` with whatever looks like a credential replaced.
pub(in crate::cli) fn redact(text: &str) -> String {
    let mut scan = Scan {
        text,
        at: 0,
        output: String::with_capacity(text.len()),
        copied: 0,
        previous_word: "",
        secret_option: None,
        in_query: false,
    };
    while let Some(c) = scan.rest().chars().next() {
        if is_word_character(c) {
            scan.word();
        } else {
            scan.punctuation(c);
        }
    }
    scan.output + &text[scan.copied..]
}

struct Scan<'a> {
    text: &'a str,
    at: usize,
    /// The redacted form of the first `copied` bytes.
    output: String,
    copied: usize,
    previous_word: &'a str,
    /// The option that takes a secret in the present command.
    secret_option: Option<&'static str>,
    /// Whether the scan is past the host of a URL.
    in_query: bool,
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'')
}

fn ends_shell_word(c: char) -> bool {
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

fn leading_word(text: &str) -> &str {
    text.split(|c| !is_word_character(c))
        .next()
        .unwrap_or_default()
}

/// The quote that opens a value at the start of `text`. One before a blank closes a string.
fn opening_quote(text: &str) -> Option<&'static str> {
    let quote = ["\"", "'", "\\\"", "$'"]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    let closes = text[quote.len()..].starts_with([' ', '\n', ';', '|', ')']);
    (!closes).then_some(quote)
}

/// Whether `value` is `$NAME` or `${NAME}`.
fn is_reference(value: &str) -> bool {
    value.strip_prefix('$').is_some_and(|name| {
        (name.trim_matches(['{', '}']).chars()).all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

impl<'a> Scan<'a> {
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
        while self.skip(" ") || self.skip("\t") || self.skip("\\\n") {}
        self.at > start
    }

    /// Replaces the next `length` bytes.
    fn mask(&mut self, length: usize) {
        if length > 0 {
            self.output.extend([&self.text[self.copied..self.at], MASK]);
            self.at += length;
            self.copied = self.at;
        }
    }

    /// Like [`Self::mask`], but keeps what the shell would expand: that is code, and no secret.
    fn mask_literal(&mut self, length: usize) {
        let value = &self.rest()[..length];
        let code = [value.find("$("), value.find('`')]
            .into_iter()
            .flatten()
            .min();
        let literal = &value[..code.unwrap_or(length)];
        if !is_reference(literal) && !secrets::is_constant(literal) {
            let opens_substitution = self.rest()[literal.len()..].starts_with('(');
            let dollar = usize::from(opens_substitution && literal.ends_with('$'));
            self.mask(literal.len() - dollar);
        }
    }

    fn punctuation(&mut self, c: char) {
        if self.skip("://") {
            return self.authority();
        }
        if self.skip("\\\n") {
            return;
        }
        self.at += c.len_utf8();
        match c {
            '?' | '&' | '#' if self.in_query => self.parameter(),
            '\n' | ';' | '|' | '&' => (self.secret_option, self.in_query) = (None, false),
            ' ' | '\t' => self.in_query = false,
            _ => {}
        }
    }

    /// After `://`. A user's name can be a token too, but not in SSH.
    fn authority(&mut self) {
        let ends = |c: char| c.is_ascii_whitespace() || is_quote(c) || c == '/';
        let authority = &self.rest()[..length_until(self.rest(), ends)];
        if let Some((login, _)) = authority.rsplit_once('@')
            && (login.contains(':') || self.previous_word != "ssh")
        {
            self.mask_literal(login.len());
        }
        self.in_query = true;
    }

    /// Any parameter of a URL may be a signature or a session, whatever its name.
    fn parameter(&mut self) {
        let name = leading_word(self.rest());
        if self.rest()[name.len()..].starts_with('=') {
            self.at += name.len() + 1;
            self.value(ends_shell_word);
        }
    }

    fn word(&mut self) {
        let word = leading_word(self.rest());
        if secrets::is_token(word) {
            return self.mask(word.len());
        }
        if self.short_option(word) {
            return;
        }
        let opens_string = self.text[..self.at].ends_with(is_quote);
        self.at += word.len();
        if word == "-----BEGIN" {
            self.private_key();
        } else if word == "Bearer" && self.skip_blanks() {
            self.value(ends_shell_word);
        } else if secrets::takes_login(word) && (self.skip("=") || self.skip_blanks()) {
            self.login(0);
        } else if secrets::is_secret_name(word) {
            self.named_secret(word, opens_string);
        }
        self.secret_option = secrets::secret_option(word).or(self.secret_option);
        self.previous_word = word;
    }

    /// `-pSECRET`, `-p SECRET` and `-uNAME:SECRET`. Says whether `word` was one of them.
    fn short_option(&mut self, word: &str) -> bool {
        if self.secret_option.is_some_and(|option| self.skip(option)) {
            self.secret_option = None;
            self.separate_value();
            return true;
        }
        word.len() > 2 && word.starts_with("-u") && self.login("-u".len())
    }

    /// A value that may follow blanks, unless the next option does.
    fn separate_value(&mut self) {
        if !(self.skip_blanks() && self.rest().starts_with('-')) {
            self.value(ends_shell_word);
        }
    }

    /// `user:password`, `offset` bytes ahead. Says whether one was there.
    fn login(&mut self, offset: usize) -> bool {
        let quote = opening_quote(&self.rest()[offset..]).unwrap_or_default();
        let login = &self.rest()[offset + quote.len()..];
        let nearby = &login[..login.floor_char_boundary(LONGEST_USER)];
        let (user, after) =
            login.split_at(length_until(nearby, |c| c == ':' || ends_shell_word(c)));
        // Neither a URL nor docker's `1000:1000` is a login.
        if !after.starts_with(':') || after.starts_with("://") || user.parse::<u32>().is_ok() {
            return false;
        }
        self.at += offset + quote.len();
        // With no password, the name is the secret.
        if secrets::is_token(user) || after[1..].chars().next().is_none_or(|c| c == ' ') {
            self.mask_literal(user.len());
        }
        self.at = self.text.len() - after.len() + 1;
        match quote {
            "" => self.value(ends_shell_word),
            _ => self.quoted(quote),
        }
        true
    }

    /// The value after a secret's name, in an assignment, option, header or field.
    fn named_secret(&mut self, name: &str, opens_string: bool) {
        let is_quoted = opens_string && ["\"", "'", "\\\""].iter().any(|quote| self.skip(quote));
        self.skip("]");
        let is_spaced = self.skip_blanks();
        if self.rest().starts_with("==") || self.rest().starts_with("://") {
            return;
        }
        if self.skip("=") {
            if is_spaced || is_quoted {
                self.skip_blanks();
                self.quoted_value();
            } else if opens_string {
                self.value(|c| c.is_ascii_whitespace() || is_quote(c));
            } else {
                self.value(ends_shell_word);
            }
        } else if self.skip(":") {
            let is_field = self.skip_blanks();
            if !self.quoted_value() && !is_quoted && (is_field || opens_string) {
                self.header(opens_string);
            }
        } else if is_spaced
            && (name.starts_with("--") || self.previous_word == "set")
            && !self.rest().starts_with('-')
        {
            self.value(ends_shell_word);
        }
    }

    /// The unquoted value after `Name:`, which in a string of its own may hold blanks.
    fn header(&mut self, fills_string: bool) {
        let first = leading_word(self.rest());
        if secrets::is_scheme(first) && self.rest()[first.len()..].starts_with(' ') {
            self.at += first.len() + 1;
        }
        self.value(|c| is_quote(c) || c == '\n' || (!fills_string && ends_shell_word(c)));
    }

    /// A value in quotes, or else up to the character that `ends` it.
    fn value(&mut self, ends: impl Fn(char) -> bool) {
        if !self.quoted_value() {
            self.mask_literal(length_until(self.rest(), ends));
        }
    }

    fn quoted_value(&mut self) -> bool {
        let quote = opening_quote(self.rest());
        if let Some(quote) = quote {
            self.at += quote.len();
            self.quoted(quote);
        }
        quote.is_some()
    }

    /// The rest of a string that began with `quote`. If that never closes, one word.
    fn quoted(&mut self, quote: &str) {
        let rest = self.rest();
        let closing = quote.trim_start_matches('$');
        let end = (rest.match_indices(closing).map(|(index, _)| index))
            .find(|&index| quote == "'" || !rest[..index].ends_with('\\'));
        match end {
            Some(length) if closing == "'" && !is_reference(&rest[..length]) => self.mask(length),
            Some(length) => self.mask_literal(length),
            None => self.mask_literal(length_until(rest, ends_shell_word)),
        }
    }

    /// After `-----BEGIN`: the base64 text of a private key.
    fn private_key(&mut self) {
        let label = self.rest().split('-').next().unwrap_or_default();
        if label.contains("PRIVATE KEY") && self.rest()[label.len()..].starts_with("-----") {
            self.at += label.len() + "-----".len();
            let is_body = |c: char| c.is_ascii_alphanumeric() || "+/=\\ \t\r\n".contains(c);
            let body = self
                .rest()
                .split(|c| !is_body(c))
                .next()
                .unwrap_or_default();
            if self.rest()[body.len()..].starts_with('-') {
                self.mask(body.len());
            }
        }
    }
}

#[cfg(test)]
mod tests;
