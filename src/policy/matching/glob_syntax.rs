//! Checking a glob's text, and writing out its braces.

use crate::policy::Fault;

const MOST_ALTERNATIVES: usize = 256;

pub(super) fn check(entry: &str) -> Result<(), Fault> {
    let bad = |cause: &dyn std::fmt::Display, fix: &str| {
        Fault::new(format!("bad glob `{entry}`: {cause}"), fix)
    };
    if entry.split('/').any(|name| name == "..") {
        return Err(bad(
            &"paths are matched without `..`",
            "write the path from `/` or `~/`",
        ));
    }
    let after = |sign| entry.strip_prefix(sign).unwrap_or_default();
    if after('~').starts_with(char::is_alphabetic) && entry.contains('/') {
        return Err(bad(
            &"`~` stands only for guard's own home folder",
            "write the path from `/` or `~/`",
        ));
    }
    let name = after('$').split('/').next().unwrap_or_default();
    if name.starts_with(|c: char| c == '{' || c.is_ascii_uppercase()) && !name.contains('.') {
        return Err(bad(
            &"variables are not expanded",
            "write the path from `/` or `~/`",
        ));
    }
    if entry.contains(['[', '{', '}', '\\']) {
        // Braces may span segments. Classes may not.
        let classes = entry.split('/').map(|name| name.replace(['{', '}'], "x"));
        for text in classes.chain([entry.to_owned()]) {
            let fix = "correct it; write `[[]` or `[{]` for the character itself";
            globset::Glob::new(&text).map_err(|error| bad(error.kind(), fix))?;
        }
    }
    Ok(())
}

pub(super) fn expand_braces(entry: &str) -> Result<Vec<String>, Fault> {
    let (mut done, mut pending) = (Vec::new(), vec![entry.to_owned()]);
    while let Some(text) = pending.pop() {
        match first_alternatives(&text) {
            Some(alternatives) => pending.extend(alternatives),
            None => done.push(text),
        }
        if done.len() + pending.len() > MOST_ALTERNATIVES {
            let message = format!("the glob has more than {MOST_ALTERNATIVES} alternatives");
            return Err(Fault::new(message, "split it into several entries"));
        }
    }
    Ok(done)
}

/// `text` once for each alternative in its first braces.
fn first_alternatives(text: &str) -> Option<Vec<String>> {
    let (mut marks, mut depth) = (Vec::new(), 0_usize);
    let mut chars = text.char_indices();
    loop {
        let (at, c) = chars.next()?;
        match c {
            '\\' => drop(chars.next()),
            '[' => drop(chars.by_ref().skip(1).find(|(_, c)| *c == ']')),
            '{' => depth += 1,
            _ => {}
        }
        if depth == 1 && matches!(c, '{' | ',' | '}') {
            marks.push(at);
        }
        match (c, depth) {
            ('}', 1) => break,
            ('}', _) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let (before, after) = (text.get(..*marks.first()?)?, text.get(marks.last()? + 1..)?);
    (marks.array_windows())
        .map(|[start, end]| Some([before, text.get(start + 1..*end)?, after].concat()))
        .collect()
}
