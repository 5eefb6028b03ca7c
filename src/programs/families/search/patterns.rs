//! The patterns of search tools, in the syntax of `regex-lite`.
//!
//! What that lacks is widened, so that a pattern fits at least the lines which the tool's own does.

use super::*;
use crate::formats::regex::{from_posix, take_char};

/// The group that holds a match without what a pattern only looks at around it.
pub const KEPT: &str = "kept";

pub struct Translated {
    pub pattern: Text,
    pub is_widened: bool,
}

/// A POSIX pattern as GNU's or BSD's grep reads it.
pub fn posix(mut written: &str, extended: bool) -> Option<Translated> {
    let (mut plain, mut is_widened, mut in_class) = (Text::new(), false, false);
    if extended {
        written = written.trim_start_matches(['*', '+', '?']);
    }
    while let Some(c) = take_char(&mut written) {
        if c != '\\' || in_class {
            in_class = (in_class || c == '[') && c != ']';
            plain.push(c);
            continue;
        }
        let escaped = take_char(&mut written)?;
        match escaped {
            '<' | '>' => plain += r"\b",
            '1'..='9' => plain += ".*",
            // To GNU's grep these are letters.
            'd' => plain += "[d0-9]",
            't' => plain += "[t\t]",
            'D' => plain += "[^0-9]",
            _ if escaped.is_alphabetic() && !"sSwWbB".contains(escaped) => plain.push(escaped),
            _ => plain.extend([c, escaped]),
        }
        is_widened |= matches!(escaped, '1'..='9' | 'd' | 'D' | 't');
    }
    let pattern = from_posix(&plain, extended)?;
    Some(Translated {
        pattern,
        is_widened,
    })
}

/// A Perl pattern. If it `is_alone`, its `\K`, first look-behind and last look-ahead become text
/// around the group [`KEPT`].
pub fn perl(written: &str, is_alone: bool) -> Option<Translated> {
    let looks_behind = written.strip_prefix("(?<=").and_then(split_group);
    let (before, rest) = (looks_behind.or(written.split_once(r"\K"))).unwrap_or(("", written));
    let last_group = |(kept, look)| Some((kept, split_group(look).filter(|it| it.1.is_empty())?.0));
    let (kept, after) = (rest.rsplit_once("(?=").and_then(last_group)).unwrap_or((rest, ""));
    let mut is_widened = false;
    let [before, kept, after] = [before, kept, after].map(|part| perl_part(part, &mut is_widened));
    let pattern = match (before?, kept?, after?) {
        (before, kept, after) if before.is_empty() && after.is_empty() => kept,
        (before, kept, after) if is_alone => format!("(?:{before})(?<{KEPT}>{kept})(?:{after})"),
        (before, kept, after) => format!("(?:{before})(?:{kept})(?:{after})"),
    };
    Some(Translated {
        pattern,
        is_widened,
    })
}

/// What is left of a group that has been opened before `text`, and what follows its end.
fn split_group(text: &str) -> Option<(&str, &str)> {
    let (mut chars, mut depth) = (text.char_indices(), 0);
    while let Some((at, c)) = chars.next() {
        match c {
            '\\' => drop(chars.next()),
            '(' => depth += 1,
            ')' if depth == 0 => return Some((&text[..at], &text[at + 1..])),
            ')' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn perl_part(mut written: &str, is_widened: &mut bool) -> Option<Text> {
    let (mut pattern, mut in_class) = (Text::new(), false);
    while !written.is_empty() {
        let mut looks = ["(?=", "(?!", "(?<=", "(?<!"].into_iter();
        if let Some(look) = looks.find_map(|start| written.strip_prefix(start)) {
            (written, *is_widened) = (split_group(look)?.1, true);
            continue;
        }
        let c = take_char(&mut written)?;
        if c != '\\' {
            in_class = (in_class || c == '[') && c != ']';
            pattern.push(c);
            continue;
        }
        let class = match take_char(&mut written)? {
            'h' => r" \t",
            'p' => {
                let name;
                (name, written) = written.strip_prefix('{')?.split_once('}')?;
                *is_widened = true;
                match has_word(
                    "Han Hiragana Katakana Hangul Cyrillic Greek Arabic Hebrew Thai",
                    name,
                ) {
                    true => r"\x80-\x{10FFFF}",
                    false => r"\x00-\x{10FFFF}",
                }
            }
            '1'..='9' => {
                *is_widened = true;
                pattern += ".*";
                continue;
            }
            other => {
                pattern.extend([c, other]);
                continue;
            }
        };
        pattern.extend(if in_class {
            ["", class, ""]
        } else {
            ["[", class, "]"]
        });
    }
    Some(pattern)
}
