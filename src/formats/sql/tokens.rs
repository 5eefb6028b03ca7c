//! From text to words, strings and marks, by a dialect's quotes and comments.

use super::Dialect::{self, *};
use super::is_among;
use crate::model::text::is_hole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What is between the quotes of a name.
    Name(&'a str),
    /// What is between the quotes of a string.
    String(&'a str),
    Mark(char),
    /// Where the client sends what it has, so that no block goes on past it.
    Send,
    /// A command of the client's own, with its arguments.
    Command(&'a str),
}

impl<'a> Token<'a> {
    pub fn word(self) -> &'a str {
        match self {
            Self::Word(word) => word,
            _ => "",
        }
    }

    /// Whether it is one of these keywords.
    pub fn is(self, keywords: &str) -> bool {
        matches!(self, Self::Word(word) if is_among(keywords, word))
    }
}

pub fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$') || is_hole(c)
}

pub fn tokens(text: &str, dialect: Dialect) -> Vec<Token<'_>> {
    let mut lexer = Lexer {
        dialect,
        rest: text.trim_start_matches('\u{FEFF}'),
        tokens: Vec::new(),
        starts_line: true,
        is_idle: true,
        delimiter: "",
        rows_follow: false,
        rows_have_end: true,
        is_unclosed: false,
    };
    while let Some(c) = lexer.rest.chars().next() {
        lexer.step(c);
    }
    match lexer.is_unclosed && dialect == Any {
        // The other common way to put a quote in a string is with a backslash.
        true => tokens(text, MySql),
        false => lexer.tokens,
    }
}

struct Lexer<'a> {
    dialect: Dialect,
    rest: &'a str,
    tokens: Vec<Token<'a>>,
    /// Whether the line has had only blanks.
    starts_line: bool,
    /// Whether no statement has begun.
    is_idle: bool,
    /// What MySQL's `delimiter` has chosen besides `;`.
    delimiter: &'a str,
    /// Whether the next lines are the rows of `COPY … FROM STDIN`.
    rows_follow: bool,
    /// False once a search for the end of such rows has failed, as any later one would.
    rows_have_end: bool,
    is_unclosed: bool,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at_checked(length)
            .unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    fn take_line(&mut self) -> &'a str {
        self.take(self.line().len()).trim_end()
    }

    fn take_until(&mut self, end: &str) -> &'a str {
        let (inside, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        inside
    }

    fn step(&mut self, c: char) {
        if c.is_whitespace() {
            self.take(c.len_utf8());
            self.starts_line |= c == '\n';
            if c == '\n' && self.is_idle && std::mem::take(&mut self.rows_follow) {
                self.skip_rows();
            }
            return;
        }
        let token = match self.command(c) {
            None if self.skips_comment() => None,
            command => command.or_else(|| Some(self.token(c))),
        };
        self.starts_line = false;
        let Some(token) = token else { return };
        self.is_idle = match token {
            Token::Command(_) => self.is_idle,
            token => matches!(token, Token::Send | Token::Mark(';')),
        };
        self.rows_follow |= self.dialect == Postgres
            && match token {
                Token::Command(line) => line.to_ascii_lowercase().contains(" from stdin"),
                token => token.is("STDIN") && self.tokens.last().is_some_and(|it| it.is("FROM")),
            };
        self.tokens.push(token);
    }

    fn skip_rows(&mut self) {
        let is_end = |line: &str| line.trim_end() == "\\.";
        let lines = || self.rest.split_inclusive('\n');
        self.rows_have_end = self.rows_have_end && lines().any(is_end);
        if self.rows_have_end {
            let rows = lines().take_while(|line| !is_end(line));
            self.take(rows.map(str::len).sum());
        }
    }

    /// What the client takes for itself.
    fn command(&mut self, c: char) -> Option<Token<'a>> {
        if !self.delimiter.is_empty() && self.rest.starts_with(self.delimiter) {
            self.take(self.delimiter.len());
            return Some(Token::Send);
        }
        let is_first = self.starts_line && self.is_idle;
        match (self.dialect, c) {
            (Postgres | MySql, '\\') => Some(self.backslash_command()),
            (Sqlite | DuckDb, '.' | '#') | (Snowflake, '!') if is_first => {
                Some(Token::Command(self.take_line()))
            }
            (SqlServer, ':' | '!') if self.starts_line => Some(Token::Command(self.take_line())),
            (SqlServer | Sqlite, 'g' | 'G') | (Sqlite | Any, '/') if self.starts_line => {
                let line = self.line().split("--").next().unwrap_or_default();
                let word = line.trim_end_matches(|c: char| c.is_ascii_digit() || c.is_whitespace());
                (is_among("GO", word) || line.trim_end() == "/").then(|| {
                    self.take_line();
                    Token::Send
                })
            }
            (MySql | Cassandra, _) if self.is_idle => self.named_command(),
            _ => None,
        }
    }

    fn backslash_command(&mut self) -> Token<'a> {
        let after = self.rest.get(1..).unwrap_or_default();
        let length = match (self.dialect, after.chars().next()) {
            (MySql, Some('g' | 'G' | 'c')) | (Postgres, Some(';')) => {
                self.take(2);
                return Token::Send;
            }
            (MySql, Some('d')) => {
                self.take(2);
                return self.choose_delimiter();
            }
            (MySql, Some('.' | 'u' | 'r')) => after.find([';', '\n']),
            (_, Some('!')) => after.find('\n'),
            (MySql, _) | (_, Some('\\')) => Some(1),
            // Another backslash starts the next command, or with a second one more SQL.
            _ => {
                let mut is_quoted = false;
                after.find(|c| {
                    is_quoted ^= c == '\'';
                    c == '\n' || (c == '\\' && !is_quoted)
                })
            }
        };
        let command = self.take(1 + length.unwrap_or(after.len()));
        // Those that start with `g` send the statement.
        self.is_idle |= command.starts_with("\\g");
        Token::Command(command.trim_end())
    }

    /// The commands that look like statements, but need no `;`.
    fn named_command(&mut self) -> Option<Token<'a>> {
        let length = self.rest.find(|c: char| !c.is_ascii_alphabetic())?;
        let name = self.rest.get(..length)?;
        if is_among("DELIMITER", name) {
            self.take(length);
            return Some(self.choose_delimiter());
        }
        is_among("SOURCE SYSTEM USE TEE", name).then(|| {
            let end = self.rest.find([';', '\n']).unwrap_or(self.rest.len());
            Token::Command(self.take(end).trim_end())
        })
    }

    fn choose_delimiter(&mut self) -> Token<'a> {
        self.rest = self.rest.trim_start_matches([' ', '\t']);
        let chosen = self.take(
            self.rest
                .find(char::is_whitespace)
                .unwrap_or(self.rest.len()),
        );
        // MySQL keeps no more than fifteen bytes of it.
        let chosen = chosen
            .get(..15)
            .unwrap_or(chosen)
            .trim_matches(['\'', '"', '`']);
        self.delimiter = if chosen == ";" { "" } else { chosen };
        Token::Send
    }

    fn skips_comment(&mut self) -> bool {
        let (dialect, rest) = (self.dialect, self.rest);
        let is_line = match rest.as_bytes() {
            [b'-', b'-', next, ..] if dialect == MySql => {
                next.is_ascii_whitespace() || self.is_idle
            }
            [b'-', b'-', ..] => dialect != MongoShell,
            [b'/', b'/', ..] => matches!(dialect, Snowflake | Cassandra | MongoShell),
            [b'#', ..] => matches!(dialect, MySql | ClickHouse | BigQuery),
            _ => false,
        };
        if is_line {
            self.take_line();
        } else if let Some(code) = rest.strip_prefix("/*!").or(rest.strip_prefix("/*M!"))
            && matches!(dialect, MySql | Any)
        {
            // MySQL runs what is in such a comment, after the number of a version.
            self.rest = code.trim_start_matches(|c: char| c.is_ascii_digit());
        } else if rest.starts_with("*/") {
            self.take(2);
        } else if rest.starts_with("/*") {
            self.skip_block_comment();
        }
        self.rest.len() < rest.len()
    }

    fn skip_block_comment(&mut self) {
        let nests = matches!(self.dialect, Postgres | DuckDb | SqlServer | ClickHouse);
        let (bytes, mut at, mut depth) = (self.rest.as_bytes(), 2, 1);
        while depth > 0 && at < bytes.len() {
            match bytes.get(at..at + 2) {
                Some(b"*/") => (at, depth) = (at + 2, depth - 1),
                Some(b"/*") if nests => (at, depth) = (at + 2, depth + 1),
                _ => at += 1,
            }
        }
        self.take(at);
    }

    fn token(&mut self, c: char) -> Token<'a> {
        let dialect = self.dialect;
        let has_two_quotes = matches!(dialect, MySql | BigQuery | MongoShell);
        let escapes = has_two_quotes || matches!(dialect, ClickHouse | Snowflake);
        match c {
            '\'' => Token::String(self.quoted('\'', escapes)),
            '"' if has_two_quotes => Token::String(self.quoted('"', true)),
            '`' if dialect == MongoShell => Token::String(self.quoted('`', true)),
            '"' => Token::Name(self.quoted('"', dialect == ClickHouse)),
            '`' if dialect != Postgres => Token::Name(self.quoted('`', false)),
            '[' if matches!(dialect, Sqlite | SqlServer) => Token::Name(self.quoted(']', false)),
            _ if is_in_word(c) => self.dollar_quoted().unwrap_or_else(|| self.word()),
            _ => {
                self.take(c.len_utf8());
                Token::Mark(c)
            }
        }
    }

    fn word(&mut self) -> Token<'a> {
        let (rest, delimiter) = (self.rest, self.delimiter);
        let end = rest.char_indices().skip(1).find(|&(at, c)| {
            !is_in_word(c) || (!delimiter.is_empty() && rest[at..].starts_with(delimiter))
        });
        let word = self.take(end.map_or(rest.len(), |(at, _)| at));
        // A letter before a quote says what kind of string it is.
        match self.dialect {
            _ if !self.rest.starts_with('\'') => Token::Word(word),
            Any | Postgres | DuckDb if is_among("E", word) => {
                Token::String(self.quoted('\'', true))
            }
            _ if is_among("N", word) => self.token('\''),
            _ => Token::Word(word),
        }
    }

    fn dollar_quoted(&mut self) -> Option<Token<'a>> {
        let after = self.rest.strip_prefix('$')?;
        let length = after.find(|c: char| c == '$' || !is_in_word(c))?;
        let is_allowed = match self.dialect {
            Any | Postgres | DuckDb | ClickHouse => {
                !after.starts_with(|c: char| c.is_ascii_digit())
            }
            Snowflake | Cassandra => length == 0,
            _ => false,
        };
        (is_allowed && after[length..].starts_with('$')).then(|| {
            let tag = self.take(length + 2);
            Token::String(self.take_until(tag))
        })
    }

    /// From the opening quote to `end`, which stands for itself if it is doubled.
    fn quoted(&mut self, end: char, escapes: bool) -> &'a str {
        if let Some(triple @ ("'''" | "\"\"\"")) = self.rest.get(..3)
            && self.dialect == BigQuery
        {
            self.take(3);
            return self.take_until(triple);
        }
        self.take(1);
        let mut chars = self.rest.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            if c == '\\' && escapes {
                chars.next();
            } else if c == end && chars.next_if(|&(_, next)| next == end).is_none() {
                let inside = self.take(at);
                self.take(1);
                return inside;
            }
        }
        self.is_unclosed = true;
        self.take(self.rest.len())
    }
}
