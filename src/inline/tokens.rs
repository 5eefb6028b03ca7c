//! A quick split of Python into tokens, which gives up wherever it could be wrong.

pub(super) fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Splits Python into words, strings, single marks and line breaks with their indentation.
/// The code in an f-string comes after the string. `None` if the source is not plainly valid.
pub(super) fn tokenise<'s>(source: &'s str, tokens: &mut Vec<&'s str>) -> Option<()> {
    let bytes = source.as_bytes();
    let run = |from: usize, within: fn(u8) -> bool| {
        from + bytes[from..].iter().take_while(|b| within(**b)).count()
    };
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(&byte) = bytes.get(at) {
        let (start, position) = (at, tokens.len());
        at += 1;
        match byte {
            b' ' | b'\t' | b'\x0C' => continue,
            b'\n' | b'\r' if depth > 0 => continue,
            b'\n' | b'\r' => at = run(at, |b| matches!(b, b' ' | b'\t')),
            b'#' => {
                at = run(at, |b| !matches!(b, b'\n' | b'\r'));
                continue;
            }
            b'\\' => {
                at += (bytes.get(at) == Some(&b'\n')).then_some(1)?;
                continue;
            }
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            b'"' | b'\'' => at = string_end(source, start, false, tokens)?,
            // A number may touch a keyword, as in `1if`, but that hides no name.
            _ if in_word(byte) => {
                at = run(at, in_word);
                if matches!(bytes.get(at), Some(b'"' | b'\'')) {
                    let prefix = &bytes[start..at];
                    if !prefix.iter().all(|b| b"rRbBuUfFtT".contains(b)) {
                        return None;
                    }
                    let formats = prefix.iter().any(|b| b"fFtT".contains(b));
                    at = string_end(source, at, formats, tokens)?;
                }
            }
            _ => {}
        }
        tokens.insert(position, source.get(start..at)?);
    }
    (depth == 0).then_some(())
}

/// The end of the string whose opening quote is at `start`.
fn string_end<'s>(
    source: &'s str,
    start: usize,
    formats: bool,
    tokens: &mut Vec<&'s str>,
) -> Option<usize> {
    let bytes = source.as_bytes();
    let quote = bytes[start];
    let is_triple = bytes[start..].starts_with(&[quote; 3]);
    let closing = &[quote; 3][..if is_triple { 3 } else { 1 }];
    let mut at = start + closing.len();
    loop {
        let special = if formats { b'{' } else { quote };
        at += memchr::memchr3(quote, b'\\', special, bytes.get(at..)?)?;
        match bytes[at..] {
            [b'\\', b'{', ..] => at += 1,
            [b'\\', ..] | [b'{', b'{', ..] => at += 2,
            [b'{', ..] => {
                let field = source.get(at..at + field_length(&bytes[at..], closing)?)?;
                tokenise(field, tokens)?;
                at += field.len();
            }
            _ if bytes[at..].starts_with(closing) => return Some(at + closing.len()),
            _ => at += 1,
        }
    }
}

/// The length of an f-string's field with its braces, if it is one that all versions read alike.
fn field_length(bytes: &[u8], closing: &[u8]) -> Option<usize> {
    let (mut depth, mut inside) = (0_usize, None);
    for (at, &byte) in bytes.iter().enumerate() {
        match (byte, inside) {
            _ if bytes[at..].starts_with(closing) => return None,
            (b'\\', _) | (b'#', None) => return None,
            (b'"' | b'\'', None) if bytes[at..].starts_with(&[byte; 3]) => return None,
            (b'"' | b'\'', None) => inside = Some(byte),
            (_, Some(quote)) if byte == quote => inside = None,
            (b'{', None) => depth += 1,
            (b'}', None) if depth == 1 => return Some(at + 1),
            (b'}', None) => depth -= 1,
            _ => {}
        }
    }
    None
}
