//! One token at a time. Only the reader can tell where a regular expression or a template starts.

use memchr::{memchr2, memchr3, memmem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name or a keyword. A hole counts as a letter.
    Word,
    Number,
    /// With its quotes.
    String,
    Mark,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub kind: Kind,
    pub text: &'s str,
    pub end: usize,
    pub starts_line: bool,
}

const LINE_BREAKS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// The bytes of ASCII that a word may hold.
static LETTERS: [bool; 256] = {
    let (mut letters, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        letters[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\');
        byte += 1;
    }
    letters
};

impl<'s> Token<'s> {
    /// The first token from the byte `from` on.
    pub fn after(source: &'s str, from: usize) -> Self {
        let (start, starts_line) = skip_blanks(source, from);
        let rest = source.get(start..).unwrap_or_default();
        let (kind, length) = match rest.as_bytes() {
            [] => (Kind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
            [b'"' | b'\'', ..] => {
                string_length(rest).map_or((Kind::Mark, 1), |n| (Kind::String, n))
            }
            [
                b'(' | b')' | b'[' | b']' | b'{' | b'}' | b',' | b';' | b':',
                ..,
            ] => (Kind::Mark, 1),
            [b'#', ..] => (Kind::Word, 1 + word_length(&rest[1..])),
            bytes => match word_length(rest) {
                0 => (Kind::Mark, mark_length(bytes)),
                length => (Kind::Word, length),
            },
        };
        Self {
            kind,
            text: rest.get(..length).unwrap_or_default(),
            end: start + length,
            starts_line,
        }
    }

    pub fn start(&self) -> usize {
        self.end - self.text.len()
    }

    /// Whether it is a word on the same line as the token before.
    pub fn is_word_beside(&self) -> bool {
        self.kind == Kind::Word && !self.starts_line
    }
}

fn is_wide_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}'
}

/// Where the blanks and comments at `at` end, and whether they hold a line break.
fn skip_blanks(source: &str, mut at: usize) -> (usize, bool) {
    let mut has_break = false;
    loop {
        while source.as_bytes().get(at) == Some(&b' ') {
            at += 1;
        }
        match source.as_bytes().get(at..).unwrap_or_default() {
            [b'\t' | b'\x0B' | b'\x0C', ..] => at += 1,
            [b'\n' | b'\r', ..] => (at, has_break) = (at + 1, true),
            [b'/', b'/', ..] | [b'<', b'!', b'-', b'-', ..] => at += line_length(&source[at..]),
            [b'/', b'*', rest @ ..] => {
                let length = memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2);
                has_break |= memchr2(b'\n', b'\r', &rest[..length]).is_some();
                at += 2 + length;
            }
            [0x80..=0xFF, ..] => match source.get(at..).and_then(|rest| rest.chars().next()) {
                Some(c) if is_wide_blank(c) => {
                    has_break |= LINE_BREAKS.contains(&c);
                    at += c.len_utf8();
                }
                _ => return (at, has_break),
            },
            _ => return (at, has_break),
        }
    }
}

fn line_length(text: &str) -> usize {
    // The two wide line breaks start with 0xE2.
    memchr::memchr3_iter(b'\n', b'\r', 0xE2, text.as_bytes())
        .find(|&at| text[at..].starts_with(LINE_BREAKS))
        .unwrap_or(text.len())
}

fn word_length(text: &str) -> usize {
    let is_letter = |byte: &u8| LETTERS[usize::from(*byte)];
    let plain = text.bytes().take_while(is_letter).count();
    if text.as_bytes().get(plain).is_none_or(u8::is_ascii) {
        return plain;
    }
    let ends = |c: char| match u8::try_from(c) {
        Ok(byte) if byte.is_ascii() => !is_letter(&byte),
        _ => is_wide_blank(c),
    };
    text.find(ends).unwrap_or(text.len())
}

fn number_length(text: &str) -> usize {
    let whole = word_length(text);
    match text[whole..].strip_prefix('.') {
        Some(rest)
            if text[..whole]
                .bytes()
                .all(|b| b.is_ascii_digit() || b == b'_') =>
        {
            whole + 1 + word_length(rest)
        }
        _ => whole,
    }
}

fn string_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    loop {
        at += memchr3(bytes[0], b'\\', b'\n', bytes.get(at..)?)?;
        match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] => return None,
            _ => return Some(at + 1),
        }
    }
}

fn mark_length(bytes: &[u8]) -> usize {
    let operator = match *bytes {
        [b'.', b'.', b'.', ..] | [b'=' | b'!', b'=', b'=', ..] => return 3,
        [b'?', b'.', b'0'..=b'9', ..] => return 1,
        [b'=', b'>', ..] | [b'?', b'.', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => return 2,
        [b'>', b'>', b'>', ..] => 3,
        [
            first @ (b'<' | b'>' | b'*' | b'&' | b'|' | b'?'),
            second,
            ..,
        ] if first == second => 2,
        [
            b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^',
            ..,
        ] => 1,
        _ => return 1,
    };
    operator + usize::from(bytes.get(operator) == Some(&b'='))
}

/// The length of the regular expression that starts `text`, or else of its line.
pub(super) fn pattern_length(text: &str) -> Result<usize, usize> {
    let (mut in_class, mut is_escaped) = (false, false);
    for (at, byte) in text.bytes().enumerate().skip(1) {
        match byte {
            b'\n' | b'\r' => return Err(at),
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => return Ok(at + 1 + word_length(&text[at + 1..])),
            _ => {}
        }
    }
    Err(text.len())
}

/// The length of a template's text up to its next `${` or its end.
pub(super) fn template_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        at += memchr3(b'`', b'\\', b'$', bytes.get(at..)?)?;
        match bytes[at..] {
            [b'`', ..] | [b'$', b'{', ..] => return Some(at),
            [b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
