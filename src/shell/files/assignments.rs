//! Which parts of a secret file are secret.

use std::ops::Range;

use crate::formats::secret_names::is_secret_name;
use crate::model::path;

/// Past so many parts, the rest of a file is one.
const MOST_PARTS: usize = 256;

/// A stretch of a file.
pub struct Part<'a> {
    pub bytes: Range<usize>,
    /// The name whose value it is, unless it is made of other lines.
    pub name: Option<&'a str>,
}

pub fn has_dotenv_name(file: &str) -> bool {
    let name = path::base_name(file);
    name.starts_with(".env") || name.ends_with(".env") || name.starts_with(".dev.vars")
}

/// Names are never secret. In a dotenv file, nor are comments and harmless settings.
pub fn secret_parts<'a>(file: &str, content: &'a str) -> Vec<Part<'a>> {
    let mut settings = parts(content, true);
    let is_variable = |part: &Part| part.name.is_some_and(|name| name == name.to_uppercase());
    if has_dotenv_name(file) || (settings.len() > 1 && settings.iter().all(is_variable)) {
        settings.retain(|Part { bytes, name }| {
            name.is_none_or(is_secret_name) || holds_password(&content[bytes.clone()])
        });
    } else {
        settings = parts(content, false);
    }
    if let Some(last) = settings.get_mut(MOST_PARTS) {
        (last.bytes.end, last.name) = (content.len(), None);
    }
    settings.truncate(MOST_PARTS + 1);
    settings
}

/// Whether `value` is a URL with a password.
fn holds_password(value: &str) -> bool {
    let rest = value.split_once("://").map_or("", |(_, rest)| rest);
    let login = rest
        .rsplit_once('@')
        .and_then(|(login, _)| login.split_once(':'));
    let is_port = |text: &str| {
        text.split_once('/')
            .is_some_and(|it| it.0.parse::<u16>().is_ok())
    };
    let has_login = login.is_some_and(|(user, password)| {
        !user.contains('/') && !password.is_empty() && !is_port(password)
    });
    let mut fields = rest
        .split(['?', '&', ';'])
        .skip(1)
        .filter_map(|it| it.split_once('='));
    has_login || fields.any(|(name, _)| is_secret_name(name))
}

/// Each value that is not empty, and each run of other lines.
fn parts(content: &str, has_comments: bool) -> Vec<Part<'_>> {
    let mut found: Vec<Part> = Vec::new();
    let mut at = content.len() - content.trim_start_matches('\u{FEFF}').len();
    let mut is_after_other = false;
    while let Some(line) = content[at..].split_inclusive('\n').next() {
        let (start, mut end) = (at, at + line.trim_end().len());
        let is_comment = has_comments && line.trim_start().starts_with('#');
        let text = line.trim_start_matches(|c: char| c.is_whitespace() || (is_comment && c == '#'));
        match assignment(text, has_comments) {
            Some((name, value)) => {
                let from = at + line.len() - value.len();
                // A setting that is commented out still holds its secret.
                let room = if is_comment {
                    at + line.len()
                } else {
                    content.len()
                };
                let bytes = value_at(&content[..room], from);
                end = end.max(bytes.end);
                let name = Some(name);
                found.extend((!bytes.is_empty()).then_some(Part { bytes, name }));
                is_after_other = false;
            }
            None if is_comment || text.is_empty() => {}
            None => {
                match found.last_mut().filter(|_| is_after_other) {
                    Some(last) => last.bytes.end = end,
                    None => found.push(Part {
                        bytes: start..end,
                        name: None,
                    }),
                }
                is_after_other = true;
            }
        }
        at = content[end..]
            .find('\n')
            .map_or(content.len(), |length| end + length + 1);
    }
    found
}

/// The name that `line` assigns, and the rest of it from the value on.
fn assignment(line: &str, may_be_empty: bool) -> Option<(&str, &str)> {
    let (name, value) = line
        .strip_prefix("export ")
        .unwrap_or(line)
        .split_once('=')?;
    let (name, value) = (name.trim(), value.trim_start_matches([' ', '\t']));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    // The last line of base64 looks much like an assignment.
    let is_padding = value.starts_with('=')
        || (value.trim().is_empty() && !(may_be_empty && name == name.to_uppercase()));
    (is_name && !is_padding).then_some((name, value))
}

/// The value that starts at `from`, without its quotes or a comment after it.
fn value_at(content: &str, from: usize) -> Range<usize> {
    let rest = &content[from..];
    let line = rest.lines().next().unwrap_or_default();
    if let Some(quote @ ('"' | '\'')) = rest.chars().next() {
        let mut ends = rest.match_indices(quote).skip(1);
        let end = ends.find(|(end, _)| quote == '\'' || !rest[..*end].ends_with('\\'));
        let is_last = |end: usize| {
            rest[end + 1..]
                .chars()
                .next()
                .is_none_or(char::is_whitespace)
        };
        if let Some((end, _)) = end.filter(|(end, _)| is_last(*end)) {
            return from + 1..from + end;
        }
    }
    from..from + line.split(" #").next().unwrap_or(line).trim_end().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets<'a>(file: &str, content: &'a str) -> Vec<&'a str> {
        let parts = secret_parts(file, content).into_iter();
        parts.map(|part| &content[part.bytes]).collect()
    }

    #[test]
    fn a_dotenv_file_keeps_its_harmless_settings() {
        let content = "\u{FEFF}API_KEY=a b # c\r\nPORT=1\r\n# OLD_TOKEN=d\n# note\nEMPTY_KEY=\n\
            export DB='pg://u:p@h/x'\nSITE=https://h:1/@x\nPEM_KEY=\"e\nf=\"\nstray\nline\n";
        let expected = ["a b", "d", "pg://u:p@h/x", "e\nf=", "stray\nline"];
        assert_eq!(secrets(".env", content), expected);
    }

    #[test]
    fn another_file_keeps_only_its_names() {
        let content = "[default]\n# note\nregion = a\nQUJD=\nQQ==\n";
        assert_eq!(
            secrets("credentials", content),
            ["[default]\n# note", "a", "QUJD=\nQQ=="]
        );
    }
}
