//! Redis's commands as statements: their names, without keys or values.

use super::is_among;
use crate::model::text::{Partial, Text, is_hole};

/// The commands whose second word is part of their name.
const GROUPS: &str = "ACL CLIENT CLUSTER CONFIG DEBUG FUNCTION MEMORY MODULE SCRIPT XGROUP";

/// The command in `words`, and those that its script calls.
pub fn statements(words: &[Text]) -> Vec<Text> {
    let mut names = Vec::new();
    match words {
        [group, name, ..] if is_among(GROUPS, group) => names.push(format!("{group} {name}")),
        [name, script, ..] if is_among("EVAL", name) => {
            names.push(name.clone());
            names.extend(called_by(script));
        }
        _ => names.extend(words.first().cloned()),
    }
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || " ._-".contains(c) || is_hole(c);
    names.retain(|name| !name.is_wholly_unknown() && name.chars().all(is_in_name));
    names
}

/// Commands as they are typed, one a line. A count before one repeats it.
pub fn typed(input: &str) -> Vec<Text> {
    let lines = input.trim_start_matches('\u{FEFF}').lines();
    // In the protocol's own form each word has a line, and only the first after `*` is a name.
    if input.starts_with('*') {
        let lines: Vec<&str> = lines.collect();
        let names = lines.windows(3).filter(|three| three[0].starts_with('*'));
        return names
            .flat_map(|three| statements(&[three[2].to_owned()]))
            .collect();
    }
    let commands = lines.filter_map(|line| {
        shell_words::split(line.trim_start_matches(|c: char| c.is_ascii_digit())).ok()
    });
    commands.flat_map(|words| statements(&words)).collect()
}

/// The commands that Lua code names in `redis.call` and `redis.pcall`.
pub fn called_by(script: &str) -> impl Iterator<Item = Text> {
    script.split("redis.").skip(1).filter_map(|after| {
        let arguments = after.trim_start_matches('p').strip_prefix("call")?;
        let quoted = arguments
            .trim_start_matches([' ', '('])
            .strip_prefix(['\'', '"'])?;
        quoted.split(['\'', '"']).next().map(Text::from)
    })
}
