//! Telling the formats apart, and the commands in a list or a shell's history.

use serde::de::IgnoredAny;

/// zsh stores some bytes as this one, followed by the byte with one bit flipped.
const ZSH_META: u8 = 0x83;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    /// Only blank lines so far.
    Undecided,
    /// One JSON value a line.
    Json,
    /// One command a line. As in a script, a backslash at the end joins the next.
    List,
    /// `#1700000000`, then the lines of a command.
    TimedBash,
    /// A command, perhaps after `: 1700000000:0;`, with a backslash before each line break in it.
    Zsh,
    /// What `history` prints: a number, perhaps a time, then the lines of a command.
    Numbered,
    /// A JSON array or fish's history. Its lines would pass for harmless commands.
    Unsupported,
}

impl Format {
    pub(super) fn of_file(name: &str) -> Self {
        if name.ends_with(".jsonl") || name.ends_with(".ndjson") {
            Self::Json
        } else if name.ends_with("zsh_history") || name.ends_with(".zhistory") {
            Self::Zsh
        } else {
            Self::Undecided
        }
    }

    /// The format from `line` on. A history gains and loses timestamps as settings change.
    pub(super) fn after(self, line: &[u8]) -> Self {
        match self {
            Self::Json | Self::Unsupported => self,
            _ if is_bash_timestamp(line) => Self::TimedBash,
            _ if after_zsh_timestamp(line).is_some() => Self::Zsh,
            Self::Undecided if is_json(line) => Self::Json,
            Self::Undecided if is_unsupported(line) => Self::Unsupported,
            Self::Undecided if after_number(line).is_some() => Self::Numbered,
            Self::Undecided if !line.trim_ascii().is_empty() => Self::List,
            _ => self,
        }
    }

    /// Whether `entry` may go on in the next line.
    pub(super) fn may_continue(self, entry: &[u8]) -> bool {
        match self {
            Self::Undecided | Self::Json | Self::Unsupported => false,
            Self::List => {
                let backslashes = entry.iter().rev().take_while(|&&byte| byte == b'\\');
                backslashes.count() % 2 == 1
            }
            Self::Numbered => true,
            Self::TimedBash => !is_bash_timestamp(entry),
            Self::Zsh => entry.ends_with(b"\\"),
        }
    }

    /// Whether `line` belongs to an entry that may go on.
    pub(super) fn continues_with(self, line: &[u8]) -> bool {
        match self {
            Self::TimedBash => !is_bash_timestamp(line),
            Self::Numbered => after_number(line).is_none(),
            _ => true,
        }
    }

    /// The command in `entry`, unless it is not text.
    pub(super) fn command(self, entry: Vec<u8>) -> Option<String> {
        let command = match self {
            Self::Zsh => {
                let stored = after_zsh_timestamp(&entry).unwrap_or(&entry);
                (String::from_utf8(without_zsh_meta(stored)).ok()?).replace("\\\n", "\n")
            }
            Self::Numbered => String::from_utf8(after_number(&entry)?.to_vec()).ok()?,
            _ => String::from_utf8(entry).ok()?,
        };
        (!command.contains('\0') && !is_record_with_prefix(&command)).then_some(command)
    }
}

/// A record behind what syslog or `grep` puts before a line would pass for a harmless command.
fn is_record_with_prefix(line: &str) -> bool {
    let record = line.find(r#"{"version":"#).map(|start| &line[start..]);
    record.is_some_and(|it| it.contains(r#""verdict":"#) && is_json_value(it.as_bytes()))
}

fn is_json_value(text: &[u8]) -> bool {
    serde_json::from_slice::<IgnoredAny>(text).is_ok()
}

/// Whether `line` is a JSON object, or the start of one. `{ "$tool"; }` is a command.
pub(super) fn is_json(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.starts_with(b"{\"") || line == b"{" || (line.starts_with(b"{") && is_json_value(line))
}

/// The `[` of a test has a space after it.
fn is_unsupported(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), [b'['] | [b'[', b'{' | b'"', ..]) || line.starts_with(b"- cmd: ")
}

/// What follows `  501  ` or, for an edited entry, `  501* `, and then any date and time in figures.
fn after_number(line: &[u8]) -> Option<&[u8]> {
    let line = line.trim_ascii_start();
    let digits = line.iter().position(|byte| !byte.is_ascii_digit())?;
    let [b' ' | b'*', b' ', rest @ ..] = &line[digits..] else {
        return None;
    };
    let in_time = |byte: &u8| byte.is_ascii_digit() || b"-+:/.TZ ".contains(byte);
    let is_time = |word: &&[u8]| matches!(word, [b'0'..=b'9', ..]) && word.iter().all(in_time);
    let words = rest.split_inclusive(|&byte| byte == b' ');
    let time: usize = words.take_while(is_time).map(<[u8]>::len).sum();
    (digits > 0).then(|| rest[time..].trim_ascii_start())
}

fn is_bash_timestamp(line: &[u8]) -> bool {
    line.strip_prefix(b"#")
        .is_some_and(|digits| digits.len() >= 9 && digits.iter().all(u8::is_ascii_digit))
}

fn after_zsh_timestamp(line: &[u8]) -> Option<&[u8]> {
    let mut rest = line.strip_prefix(b": ")?;
    for separator in [b":", b";"] {
        let digits = rest.iter().position(|byte| !byte.is_ascii_digit())?;
        rest = rest[digits..]
            .strip_prefix(separator)
            .filter(|_| digits > 0)?;
    }
    Some(rest)
}

fn without_zsh_meta(stored: &[u8]) -> Vec<u8> {
    let mut bytes = stored.iter().copied();
    std::iter::from_fn(|| match bytes.next()? {
        ZSH_META => bytes.next().map(|byte| byte ^ 0x20),
        byte => Some(byte),
    })
    .collect()
}
