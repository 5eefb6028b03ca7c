//! git's configuration files.

use crate::model::text::Text;

/// `key` in lower case but for its subsection, the only part whose case counts.
pub fn normal_key(key: &str) -> Text {
    let (section, Some(inner), name) = split_key(key) else {
        return key.to_ascii_lowercase();
    };
    let (section, name) = (section.to_ascii_lowercase(), name.to_ascii_lowercase());
    format!("{section}.{inner}.{name}")
}

fn split_key(key: &str) -> (&str, Option<&str>, &str) {
    let (section, rest) = key.split_once('.').unwrap_or((key, ""));
    match rest.rsplit_once('.') {
        Some((inner, name)) => (section, Some(inner), name),
        None => (section, None, rest),
    }
}

/// The lines that set `key` to `value` at the end of a configuration file.
pub fn stanza(key: &str, value: &str) -> Text {
    let value = value.replace('\\', "\\\\").replace('"', "\\\"");
    let value = value.replace('\n', "\\n");
    let (section, inner, name) = split_key(key);
    let inner = inner.map_or(String::new(), |inner| format!(" \"{inner}\""));
    format!("\n[{section}{inner}]\n{name} = \"{value}\"\n")
}

/// Each key, with its section before it, and its value.
pub fn parse(content: &str) -> Vec<(Text, Text)> {
    let mut settings = Vec::new();
    let mut section = Text::new();
    let content = content.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    for mut line in content.replace("\\\n", "").lines().map(str::trim) {
        if let Some(header) = line.strip_prefix('[') {
            let (name, after) =
                (header.split_once("\"]").or(header.split_once(']'))).unwrap_or((header, ""));
            section = match name.split_once('"') {
                Some((name, inner)) => [name.trim(), inner].join("."),
                None => name.trim().to_owned(),
            };
            line = after.trim();
        }
        let (name, rest) = line.split_at(line.find(['=', '#', ';']).unwrap_or(line.len()));
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            // A name alone switches something on.
            let value = unquote(rest.strip_prefix('=').map_or("true", str::trim));
            settings.push(([&section, name.trim()].join("."), value));
        }
    }
    settings
}

fn unquote(written: &str) -> Text {
    let mut value = Text::new();
    let mut quoted = false;
    let mut chars = written.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => quoted = !quoted,
            '#' | ';' if !quoted => break,
            '\\' => value.extend(chars.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            })),
            _ => value.push(c),
        }
    }
    value.trim_end().to_owned()
}
