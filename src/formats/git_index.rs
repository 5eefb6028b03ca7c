//! git's index, in the versions 2 to 4 of `gitformat-index(5)`.

use std::collections::BTreeMap;

use crate::model::text::{self, Text};

/// An entry starts with ten numbers of four bytes, of which the last is the file's size.
const NUMBERS: usize = 40;
/// In the first byte of an entry's flags: two more bytes of flags follow.
const EXTENDED: u8 = 0x40;

/// Each tracked path, with the size of the file when it was last added. None if the index is damaged,
/// or is split so that most paths lie in another file.
pub fn parse(bytes: &[u8], id_length: usize) -> Option<BTreeMap<Text, u32>> {
    let mut rest = bytes.strip_prefix(b"DIRC")?;
    let version = number(&mut rest).filter(|version| (2..=4).contains(version))?;
    let (mut sizes, mut path) = (BTreeMap::new(), Vec::new());
    for _ in 0..number(&mut rest)? {
        let start = rest.len();
        rest.split_off(..NUMBERS - 4)?;
        let size = number(&mut rest)?;
        let is_extended = rest.get(id_length)? & EXTENDED != 0;
        rest.split_off(..id_length + if is_extended { 4 } else { 2 })?;
        // Version 4 spells a path by how it differs from the one before.
        let kept = match version {
            4 => path.len().checked_sub(offset(&mut rest)?)?,
            _ => 0,
        };
        path.truncate(kept);
        path.extend(rest.split_off(..memchr::memchr(0, rest)?)?);
        // No system takes a longer one, and each may repeat all of the last.
        (path.len() <= libc::PATH_MAX as usize).then_some(())?;
        let padding = 8 - (start - rest.len()) % 8;
        rest.split_off(..if version == 4 { 1 } else { padding })?;
        sizes.insert(text::from_bytes(&path), size);
    }
    while rest.len() > id_length {
        rest.split_off(..4).filter(|name| name != b"link")?;
        let length = number(&mut rest)?;
        rest.split_off(..length as usize)?;
    }
    Some(sizes)
}

fn number(rest: &mut &[u8]) -> Option<u32> {
    Some(u32::from_be_bytes(rest.split_off(..4)?.try_into().ok()?))
}

/// A number of seven bits a byte, in which each longer form starts where the shorter ones end.
fn offset(rest: &mut &[u8]) -> Option<usize> {
    let mut value = 0_usize;
    loop {
        let byte = rest.split_off_first()?;
        value = value.checked_add(usize::from(byte & 0x7F))?;
        if byte & 0x80 == 0 {
            return Some(value);
        }
        value = value.checked_add(1)?.checked_mul(0x80)?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_that_is_cut_or_split_is_not_read() {
        let entry = [&[0; 39][..], &[7], &[0; 22], b"a/b\0\0\0\0\0\0\0"].concat();
        let index = [b"DIRC\0\0\0\x02\0\0\0\x01", &entry[..]].concat();
        assert_eq!(parse(&index, 20), Some([("a/b".into(), 7)].into()));
        assert!((0..index.len()).all(|end| parse(&index[..end], 20).is_none()));
        let split = [&index[..], b"link\0\0\0\0", &[0; 20]].concat();
        assert_eq!(parse(&split, 20), None);
    }
}
