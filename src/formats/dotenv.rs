//! Dotenv files, and the placeholders that they share with compose files.

use crate::limits::Limit;
use crate::model::text::{Partial, Text, UNKNOWN};

type Lookup<'a> = &'a mut dyn FnMut(&str) -> Option<Text>;

/// Each name in `content`, and its value as a template for [`fill`]. A bare name hands itself on.
pub fn assignments(content: &str) -> Vec<(&str, Text)> {
    let content = content.trim_start_matches('\u{FEFF}');
    let (mut rest, mut found) = (content.trim_start(), Vec::new());
    while !rest.is_empty() {
        rest = rest.strip_prefix("export ").unwrap_or(rest).trim_start();
        let (name, after) = rest.split_at(rest.find(['=', ':', '\n', '#']).unwrap_or(rest.len()));
        rest = after;
        match (name.trim(), after.strip_prefix(['=', ':'])) {
            ("", _) => {}
            (name, None) => found.push((name, format!("${{{name}}}"))),
            (name, Some(written)) => {
                let (template, after) = value(written);
                found.push((name, template));
                rest = after;
            }
        }
        rest = rest
            .split_once('\n')
            .map_or("", |(_, later)| later.trim_start());
    }
    found
}

/// The value that starts `written`, and the text after it.
fn value(written: &str) -> (Text, &str) {
    let mut chars = written.trim_start_matches([' ', '\t']).chars();
    let Some(quote @ ('"' | '\'')) = chars.next() else {
        let (line, after) = written.split_at(written.find('\n').unwrap_or(written.len()));
        return (
            line.split(" #").next().unwrap_or(line).trim().to_owned(),
            after,
        );
    };
    let mut template = Text::new();
    while let Some(c) = chars.next().filter(|c| *c != quote) {
        match (quote, c) {
            ('\'', '$') => template.push_str("$$"),
            ('"', '\\') => match chars.next() {
                Some('n') => template.push('\n'),
                Some('$') => template.push_str("$$"),
                other => template.extend(other),
            },
            _ => template.push(c),
        }
    }
    (template, chars.as_str())
}

/// `template` with `$NAME`, `${NAME}` and the forms with `-`, `+` and `?` filled in. `$$` is `$`.
pub fn fill(template: &str, lookup: Lookup) -> Text {
    fill_from(&mut { template }, lookup, 0)
}

/// Fills `rest` up to its end, or within a placeholder up to the closing brace.
fn fill_from(rest: &mut &str, lookup: Lookup, depth: usize) -> Text {
    let mut filled = Text::new();
    while let Some(at) = rest.find(|c| c == '$' || (c == '}' && depth > 0)) {
        let (before, marked) = rest.split_at(at);
        filled.push_str(before);
        let is_braced = marked.starts_with("${");
        *rest = &marked[1 + usize::from(is_braced)..];
        if marked.starts_with('}') {
            return filled;
        }
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
        if !is_braced && !name.starts_with(|c: char| !c.is_ascii_digit()) {
            *rest = rest.strip_prefix('$').unwrap_or(rest);
            filled.push('$');
            continue;
        }
        *rest = after;
        let value = lookup(name);
        filled += &match is_braced {
            true if depth >= Limit::Depth.most() => UNKNOWN.into(),
            true => operated(value, &fill_from(rest, lookup, depth + 1)),
            false => value.unwrap_or_default(),
        };
    }
    filled + std::mem::take(rest)
}

fn operated(value: Option<Text>, operation: &str) -> Text {
    let (value, operation) = match operation.strip_prefix(':') {
        Some(operation) => (value.filter(|value| !value.is_empty()), operation),
        None => (value, operation),
    };
    match (operation.split_at_checked(1), value) {
        (Some(("-", default)), None) => default.to_owned(),
        (Some(("+", other)), Some(value)) if !value.is_wholly_unknown() => other.to_owned(),
        (_, value) => value.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_comments_and_placeholders_are_read() {
        let content = "# c\nexport A=1 # c\nB='$X\n#'\nC=\"\\$X$X\\n\"\nX\n\
            D=${Y:-${E:-a}b}${E-c}${X:+d}$$X$1";
        let mut lookup = |name: &str| match name {
            "X" => Some("x".to_owned()),
            "E" => Some(Text::new()),
            _ => None,
        };
        let filled = assignments(content).into_iter();
        let filled = filled.map(|(name, value)| format!("{name}={}", fill(&value, &mut lookup)));
        let expected = ["A=1", "B=$X\n#", "C=$Xx\n", "X=x", "D=abd$X$1"];
        assert_eq!(filled.collect::<Vec<_>>(), expected);
    }
}
