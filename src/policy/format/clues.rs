//! One byte for each entry of a pack, by which most entries are passed over unread.
//!
//! A clue stands for the start of a word that every match has. `build.rs` shares this module. A
//! policy's own entries have none, since a bad one must be reported when it is consulted.

use super::document::Key;

/// The clue of an entry that may match anything.
pub(crate) const NONE: u8 = 0;
/// How many of a word's bytes count.
const LENGTH: usize = 3;

#[derive(Clone, Copy)]
pub(crate) enum Word {
    Program = 1,
    /// One name in a path.
    Name,
    /// Its end counts, not its start.
    Variable,
}

/// The clues that a value has.
#[derive(Clone, Copy)]
pub(crate) struct Clues([u64; 4]);

impl Clues {
    pub const ALL: Self = Self([u64::MAX; 4]);

    pub fn of<'w>(kind: Word, words: impl IntoIterator<Item = &'w str>) -> Self {
        let mut bits = [1 << NONE, 0, 0, 0];
        for word in words {
            let clue = usize::from(clue(kind, word));
            bits[clue / 64] |= 1 << (clue % 64);
        }
        Self(bits)
    }

    pub fn has(&self, clue: u8) -> bool {
        self.0[usize::from(clue / 64)] >> (clue % 64) & 1 != 0
    }
}

fn counted(kind: Word, word: &str) -> &[u8] {
    let (bytes, length) = (word.as_bytes(), word.len().min(LENGTH));
    match kind {
        Word::Variable => &bytes[bytes.len() - length..],
        _ => &bytes[..length],
    }
}

fn clue(kind: Word, word: &str) -> u8 {
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x9E37_79B1);
    let [top, ..] = counted(kind, word)
        .iter()
        .fold(kind as u32, mix)
        .to_be_bytes();
    top.max(NONE + 1)
}

fn is_literal(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-_.".contains(byte)
}

/// The clue of a word of a pattern, if the bytes that count stand for themselves.
fn of_pattern(kind: Word, word: &str) -> Option<u8> {
    let is_known = !matches!(word, "" | ".") && counted(kind, word).iter().all(is_literal);
    is_known.then(|| clue(kind, word))
}

fn of_command(entry: &str) -> Option<u8> {
    let Some(regex) = entry.strip_prefix("re:") else {
        let program = entry.split([' ', ')']).next()?;
        return of_pattern(Word::Program, program).filter(|_| !program.contains(['/', '\'', '"']));
    };
    let (program, rest) = regex.split_once(' ')?;
    let mut depth = 0;
    let has_alternative = rest.bytes().any(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth <= 0 && byte == b'|'
    });
    let is_plain = program
        .bytes()
        .all(|byte| is_literal(&byte) && byte != b'.');
    let is_sure = is_plain && !has_alternative && !rest.starts_with(['?', '*', '{']);
    of_pattern(Word::Program, program).filter(|_| is_sure)
}

fn of_path(entry: &str) -> Option<u8> {
    // From a brace on, a name may be one of several.
    let (sure, rest) = entry.split_at(entry.find('{').unwrap_or(entry.len()));
    let sure = [sure, if rest.is_empty() { "" } else { "*" }].concat();
    let mut names = sure.rsplit('/').filter(|name| !name.starts_with("guard:"));
    (names.find_map(|name| of_pattern(Word::Name, name))).filter(|_| !entry.starts_with("re:"))
}

#[cfg_attr(not(test), allow(dead_code, reason = "build.rs calls it"))]
pub(crate) fn of_entry(key: Key, entry: &str) -> u8 {
    let clue = match (key, entry.strip_prefix('$')) {
        (Key::Commands, _) => of_command(entry),
        (Key::Secrets, Some(rest)) => match rest.strip_prefix('(') {
            Some(command) => of_command(command),
            None => of_pattern(Word::Variable, rest),
        },
        (Key::Secrets | Key::Writes | Key::Deletes | Key::Reads, _) => of_path(entry),
        _ => None,
    };
    clue.unwrap_or(NONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clue_is_of_a_word_that_every_match_has() {
        use {
            Key::{Commands, Deletes, Except, Secrets, Writes},
            Word::*,
        };
        for (key, entry, word) in [
            (Commands, "git push", Some((Program, "git"))),
            (Commands, "mkfs* /dev/*", Some((Program, "mkfs.ext4"))),
            (Commands, "re:gh api (a|b)", Some((Program, "gh"))),
            (Commands, "re:gh api|glab api", None),
            (Commands, "re:gh ?api", None),
            (Commands, "g* push", None),
            (Commands, "bin/rails db:drop", None),
            (Secrets, "$(gh auth token)", Some((Program, "gh"))),
            (Secrets, "$*_TOKEN", Some((Variable, "GH_TOKEN"))),
            (Secrets, "$AWS_*", None),
            (Secrets, "~/.aws/{sso,cli}/cache/**", Some((Name, ".aws"))),
            (Secrets, "id_{rsa,dsa}", Some((Name, "id_rsa"))),
            (Writes, "~/.{a,b/c}/token", None),
            (Writes, "guard:policy", None),
            (Deletes, "guard:project/.git/.", Some((Name, ".git"))),
            (Except, "git push", None),
        ] {
            let expected = word.map_or(NONE, |(kind, word)| clue(kind, word));
            assert_eq!(of_entry(key, entry), expected, "{entry}");
        }
    }
}
