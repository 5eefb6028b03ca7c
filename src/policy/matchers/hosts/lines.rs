//! The lines of a host list: what each holds, and which are worth parsing for one host.

use std::net::IpAddr;
use std::ops::Range;

use memchr::{memchr2, memmem, memrchr2};
use wide::u8x16;

/// The bytes that are tested at once.
const BLOCK: usize = 16;

/// The entries on one line: none, one, or the names after the address in a hosts file.
pub(super) fn entries_on(line: &str) -> impl Iterator<Item = &str> {
    let line = line.trim_start_matches('\u{FEFF}');
    let line = line.split('#').next().unwrap_or(line).trim();
    let is_address = |column: &str| {
        let without_zone = column.split('%').next().unwrap_or(column);
        column == "0" || without_zone.parse::<IpAddr>().is_ok()
    };
    let columns = line.split_once(char::is_whitespace);
    // A second address makes the line a mistake, unless it is the first one's own name.
    let names = columns.filter(|(first, rest)| {
        is_address(first)
            && (rest.split_whitespace()).all(|name| name == *first || !is_address(name))
    });
    let alone = Some(line).filter(|line| names.is_none() && !line.is_empty());
    let names = names.into_iter().flat_map(|(address, rest)| {
        (rest.split_whitespace()).filter(move |name| *name != address && !names_this_machine(name))
    });
    alone.into_iter().chain(names)
}

/// The names at the top of every hosts file, which are not part of its list.
fn names_this_machine(name: &str) -> bool {
    matches!(
        name,
        "localhost" | "localhost.localdomain" | "local" | "broadcasthost"
    ) || (name.starts_with("ip6-") && !name.contains('.'))
}

pub(super) fn line_around(bytes: &[u8], at: usize) -> Range<usize> {
    let (before, after) = bytes.split_at(at.min(bytes.len()));
    let start = memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
    start..before.len() + memchr2(b'\n', b'\r', after).unwrap_or(after.len())
}

/// The lines that hold the positions which `find` gives, each at or after the one that it is given.
fn lines_found(
    bytes: &[u8],
    find: impl Fn(usize) -> Option<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let line = line_around(bytes, (from < bytes.len()).then(|| find(from))??);
        from = line.end + 1;
        Some(line)
    })
}

pub(super) fn all_lines(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    lines_found(bytes, Some)
}

/// Every line but those that are surely a plain name other than `name`.
pub(super) fn lines_worth_parsing<'a>(
    bytes: &'a [u8],
    name: Option<&'a str>,
) -> impl Iterator<Item = Range<usize>> {
    // An address's line ends in a digit, and so is odd, unless it is in hexadecimal.
    let name = name.filter(|name| name.parse::<IpAddr>().is_err());
    let finder = memmem::Finder::new(name.unwrap_or("0x"));
    let holding = lines_found(bytes, move |from| {
        Some(from + finder.find(bytes.get(from..)?)?)
    });
    let odd = lines_found(bytes, |from| next_odd_byte(bytes, from));
    // The pairs of bytes that `first_odd_block` sees leave out the two ends of the file.
    let ends = [line_around(bytes, 0), line_around(bytes, bytes.len())];
    ends.into_iter().chain(odd).chain(holding)
}

fn next_odd_byte(bytes: &[u8], from: usize) -> Option<usize> {
    let start = from.max(1);
    let (before, last_before) = bytes
        .get(start - 1..bytes.len().checked_sub(1)?)?
        .as_chunks();
    let (here, last_here) = bytes.get(start..)?.as_chunks();
    let (plain, odd) = first_odd_block(before, here).or_else(|| {
        let (_, odd) = first_odd_block(&[padded(last_before)], &[padded(last_here)])?;
        Some((here.len(), odd))
    })?;
    Some(start + BLOCK * plain + odd.trailing_zeros() as usize).filter(|&at| at < bytes.len())
}

fn padded(bytes: &[u8]) -> [u8; BLOCK] {
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or_default())
}

/// The first block with a byte that would not follow the one before it in a list of lower-case
/// names, with or without an address column, and a bit for each such byte.
fn first_odd_block(before: &[[u8; BLOCK]], here: &[[u8; BLOCK]]) -> Option<(usize, u32)> {
    for at in 0..before.len().min(here.len()) {
        let (before, bytes) = (u8x16::from_array(before[at]), u8x16::from_array(here[at]));
        let fits = within(bytes, b'a', b'z')
            | within(bytes, b'0', b'9')
            | is(bytes, b'-')
            | (is(bytes, b'.') & within(before, b'0', u8::MAX))
            | (is_break(bytes) & (within(before, b'a', b'z') | is_break(before)))
            | (is(bytes, b' ') & within(before, b'0', b'1'));
        let odd = fits.to_bitmask() ^ u32::from(u16::MAX);
        if odd != 0 {
            return Some((at, odd));
        }
    }
    None
}

#[inline(always)]
fn is(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::from_array([byte; BLOCK]))
}

#[inline(always)]
fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let above = bytes - u8x16::from_array([low; BLOCK]);
    is(
        above.saturating_sub(u8x16::from_array([high - low; BLOCK])),
        0,
    )
}

#[inline(always)]
fn is_break(bytes: u8x16) -> u8x16 {
    is(bytes, b'\n') | is(bytes, b'\r')
}

#[cfg(test)]
mod tests {
    use super::next_odd_byte;

    fn fits(before: u8, byte: u8) -> bool {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' => true,
            b'.' => before >= b'0',
            b'\n' | b'\r' => matches!(before, b'a'..=b'z' | b'\n' | b'\r'),
            b' ' => matches!(before, b'0' | b'1'),
            _ => false,
        }
    }

    #[test]
    fn the_vectors_find_what_a_plain_loop_finds() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let byte = |_| match random.u8(..40) {
                0 => random.u8(..),
                1..6 => b".\n\r 0"[random.usize(..5)],
                _ => b'a',
            };
            let bytes = Vec::from_iter((0..90).map(byte));
            let bytes = &bytes[..random.usize(..90)];
            let from = random.usize(..40);
            let plain = (from.max(1)..bytes.len()).find(|&at| !fits(bytes[at - 1], bytes[at]));
            assert_eq!(next_odd_byte(bytes, from), plain, "{bytes:?} from {from}");
        }
    }
}
