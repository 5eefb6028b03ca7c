//! Keeping a record to one line, of a bounded size, that is safe to look at.

use std::fmt::Write;

use crate::verdict::is_unprintable;

/// The room for each kind of value, in bytes as they are written. A record stays under 256 KiB.
pub(super) const COMMAND_BYTES: usize = 128 << 10;
pub(super) const LIST_BYTES: usize = 16 << 10;
pub(super) const PATH_BYTES: usize = 4 << 10;
pub(super) const NAME_BYTES: usize = 1 << 10;

const GAP: &str = " [...] ";
/// The most that one byte grows to, as in `\u0001`.
const MOST_GROWTH: usize = 6;

/// The most bytes that `c` takes up in a line.
fn width(c: char) -> usize {
    match c {
        '"' | '\\' | '\n' | '\r' | '\t' => 2,
        _ if is_unprintable(c) => MOST_GROWTH * c.len_utf16(),
        _ => c.len_utf8(),
    }
}

/// How many bytes of `chars` can be written in `room`.
fn fitting(chars: impl Iterator<Item = char>, room: usize) -> usize {
    let fits = |left: &mut usize, c: char| {
        *left = left.checked_sub(width(c))?;
        Some(c.len_utf8())
    };
    chars.scan(room, fits).sum()
}

/// Takes the middle out of a text that is too long, as padding may stand at either end. Was it?
pub(super) fn cut_text(text: &mut String, room: usize) -> bool {
    if text.len() <= room / MOST_GROWTH || fitting(text.chars(), room) == text.len() {
        return false;
    }
    let half = (room - GAP.len()) / 2;
    let middle = fitting(text.chars(), half)..text.len() - fitting(text.chars().rev(), half);
    text.replace_range(middle, GAP);
    true
}

/// Drops the end of a list that is past so many times its room. Was anything lost?
pub(super) fn cut_list(list: &mut Vec<String>, times: usize) -> bool {
    let (mut is_cut, mut used) = (false, 0);
    list.retain_mut(|text| {
        if used > times * LIST_BYTES {
            return false;
        }
        is_cut |= cut_text(text, times * PATH_BYTES);
        used += text.chars().map(width).sum::<usize>() + r#""","#.len();
        used <= times * LIST_BYTES
    });
    is_cut || used > times * LIST_BYTES
}

/// `json` as a line. JSON itself escapes only the control characters below the space.
pub(in crate::cli) fn of_json(json: &str) -> Vec<u8> {
    let mut line = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if is_unprintable(c) {
            for unit in c.encode_utf16(&mut [0; 2]) {
                let _ = write!(line, "\\u{unit:04x}");
            }
        } else {
            line.push(c);
        }
    }
    line.push('\n');
    line.into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_its_room_and_reads_back() {
        let mut random = fastrand::Rng::with_seed(7);
        let alphabet = [
            'a',
            '"',
            '\n',
            '\0',
            '\u{7f}',
            'é',
            '\u{202e}',
            '\u{e0041}',
            '😀',
        ];
        for _ in 0..2000 {
            let length = random.usize(..60);
            let whole: String = (0..length)
                .map(|_| random.choice(alphabet).unwrap())
                .collect();
            let mut text = whole.clone();
            assert_eq!(cut_text(&mut text, 100), text != whole);
            let line = String::from_utf8(of_json(&serde_json::json!(text).to_string())).unwrap();
            assert!(line.len() <= 100 + "\"\"\n".len(), "{line}");
            assert!(!line.trim_end().contains(is_unprintable), "{line}");
            assert_eq!(serde_json::from_str::<String>(&line).unwrap(), text);
        }
    }
}
