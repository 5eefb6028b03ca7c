//! Text that may be only partly known.
//!
//! A *hole* stands for characters that cannot be known without running something. Each hole is
//! one code point of Unicode's last private-use plane, so partly known text is an ordinary
//! string: it can be split, joined, written to a modelled file or parsed again and still keep its
//! known parts. Two equal holes stand for the same value.

use std::borrow::Cow;
use std::collections::BTreeSet;

/// A string that may hold holes.
pub type Text = String;

const FIRST_HOLE: u32 = 0x10_0000;
/// The first byte of every hole in UTF-8, and of no other character.
const HOLE_LEAD_BYTE: u8 = 0xF4;

/// What a hole can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HoleKind {
    /// Any text, or none.
    Any,
    /// Decimal digits.
    Number,
    /// A name or folder that the system picks, as `mktemp` does. It holds no shell syntax.
    Name,
    /// One of too many known values. It never counts as wholly unknown, so padding hides nothing.
    Overflow,
}

/// Any text, from no source worth naming.
pub const UNKNOWN: char = '\u{100000}';
/// Some number.
pub const NUMBER: char = '\u{100001}';
/// Some name or folder that the system picks.
pub const NAME: char = '\u{100002}';
/// One of too many values.
pub const OVERFLOW: char = '\u{100003}';

/// Part of one name in a folder that has too many to list. It holds no slash.
pub(crate) const UNLISTED: char = '\u{100007}';
/// A path below a folder whose search was cut short.
pub(crate) const UNSEARCHED: char = '\u{10000B}';
/// The constants above take the serial numbers before this one.
pub(crate) const FIRST_SERIAL: usize = 3;

/// The holes from this serial number on stand for secrets, or for what is made from them.
pub(crate) const FIRST_SECRET_SERIAL: usize = (1 << 14) - 2048;

/// Whether `c` is a hole that may hold a secret.
pub(crate) fn is_secret(c: char) -> bool {
    is_hole(c) && serial(c) >= FIRST_SECRET_SERIAL
}

/// Whether `text`, which may be lazy, may hold a secret.
pub(crate) fn has_secret(text: &str) -> bool {
    !text.is_known() && text.contains(is_secret)
}

/// The holes in `texts` that may hold a secret, in order and each once.
pub(crate) fn secrets_of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Text {
    let mut holes = BTreeSet::new();
    for text in texts.into_iter().filter(|text| !text.as_ref().is_known()) {
        holes.extend(text.as_ref().chars().filter(|&c| is_secret(c)));
    }
    holes.into_iter().collect()
}

/// `hole` as it stands for something that is made from `texts`, and so holds their secrets.
pub(crate) fn with_secrets(hole: char, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Text {
    format!("{hole}{}", secrets_of(texts))
}

/// The hole with this serial number, if there are that many.
pub(crate) fn hole(serial: usize, kind: HoleKind) -> Option<char> {
    let offset = u32::try_from(serial).ok()?.checked_mul(4)?;
    char::from_u32(FIRST_HOLE.checked_add(offset)? + kind as u32)
}

/// The serial number of a hole.
pub(crate) fn serial(hole: char) -> usize {
    (u32::from(hole).saturating_sub(FIRST_HOLE) / 4) as usize
}

/// Whether `c` is a hole.
pub fn is_hole(c: char) -> bool {
    u32::from(c) >= FIRST_HOLE
}

/// Whether `c` stands for one of too many values or names.
pub(crate) fn is_overflow(c: char) -> bool {
    hole_kind(c) == Some(HoleKind::Overflow)
}

/// What `c` stands for, if it is a hole.
pub fn hole_kind(c: char) -> Option<HoleKind> {
    is_hole(c).then(|| match u32::from(c) % 4 {
        0 => HoleKind::Any,
        1 => HoleKind::Number,
        2 => HoleKind::Name,
        _ => HoleKind::Overflow,
    })
}

/// Whether `word` is in a list separated by spaces. Such lists cost no relocations at start-up.
pub(crate) fn has_word(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|b| *b == b' ')
        .any(|entry| entry == word.as_bytes())
}

/// Text from outside, with any character that would read as a hole replaced by U+FFFD.
pub fn literal(outside: &str) -> Cow<'_, str> {
    if outside.is_known() {
        Cow::Borrowed(outside)
    } else {
        Cow::Owned(outside.replace(is_hole, "\u{FFFD}"))
    }
}

/// Bytes from outside as wholly known text.
pub fn from_bytes(outside: &[u8]) -> Text {
    literal(&bstr::ByteSlice::to_str_lossy(outside)).into_owned()
}

/// Questions about partly known text.
pub trait Partial {
    /// Whether there is no hole.
    fn is_known(&self) -> bool;
    /// Whether there are holes and nothing else is known.
    fn is_wholly_unknown(&self) -> bool;
    /// Whether a hole could hold arbitrary text, not just a number or a picked name.
    fn has_open_hole(&self) -> bool;
    /// The text for a person to read, with `…` for each hole.
    fn shown(&self) -> Cow<'_, str>;
}

impl Partial for str {
    fn is_known(&self) -> bool {
        !self.as_bytes().contains(&HOLE_LEAD_BYTE)
    }

    fn is_wholly_unknown(&self) -> bool {
        !self.is_empty()
            && self
                .chars()
                .all(|c| hole_kind(c).is_some_and(|kind| kind != HoleKind::Overflow))
    }

    fn has_open_hole(&self) -> bool {
        !self.is_known()
            && self
                .chars()
                .any(|c| matches!(hole_kind(c), Some(HoleKind::Any | HoleKind::Overflow)))
    }

    fn shown(&self) -> Cow<'_, str> {
        if self.is_known() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(self.replace(is_hole, "…"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hole_keeps_its_serial_and_kind() {
        let number = hole(7, HoleKind::Number).unwrap();
        assert_eq!(serial(number), 7);
        assert_eq!(hole_kind(number), Some(HoleKind::Number));
        assert_eq!(hole(1 << 14, HoleKind::Any), None);
    }

    #[test]
    fn outside_text_cannot_forge_a_hole() {
        assert_eq!(literal("a\u{10FFFF}b"), "a\u{FFFD}b");
    }

    #[test]
    fn overflow_is_never_wholly_unknown() {
        assert!(UNKNOWN.to_string().is_wholly_unknown());
        assert!(!OVERFLOW.to_string().is_wholly_unknown());
    }
}
