//! Writing a policy's text, for `suggest` and `import`.

use std::fmt::Write;

use super::terminal::escape;
use crate::verdict::is_unprintable;

/// `text` as a TOML string on one line, with nothing in it that a terminal would obey.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(quoted, "\\{c}"),
            _ if is_unprintable(c) => write!(quoted, "\\U{:08X}", u32::from(c)),
            _ => quoted.write_char(c),
        };
    }
    quoted + "\""
}

/// A key with a list, or nothing for an empty one.
pub(super) fn list(key: &str, values: &[String]) -> String {
    let values = Vec::from_iter(values.iter().map(|value| quoted(value)));
    match values.is_empty() {
        true => String::new(),
        false => format!("{key} = [{}]\n", values.join(", ")),
    }
}

/// A comment that `text` cannot end early.
pub(super) fn comment(text: &str) -> String {
    format!("# {}\n", escape(text))
}
