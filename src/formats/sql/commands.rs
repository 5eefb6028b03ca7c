//! The clients' own commands that run, write or reach something.

use super::{Step, is_among};

const INCLUDES: &str = "\\i \\include \\. source .read :r !source !load";
const INCLUDES_BESIDE: &str = "\\ir \\include_relative";
const SHELLS: &str = "system .shell .system !system";
const OUTPUTS: &str = "\\o \\out \\g \\gx \\w \\write tee .output .once .save .backup :out !spool";

pub fn step(command: &str) -> Option<Step> {
    let bangs = ["\\!", "!!", ":!!"];
    if let Some(code) = bangs.iter().find_map(|bang| command.strip_prefix(bang)) {
        return Some(Step::Shell(code.trim().to_owned()));
    }
    let (name, arguments) = command.split_once(char::is_whitespace)?;
    let whole = unquoted(arguments.trim().trim_end_matches(';'));
    let words: Vec<&str> = arguments.split_whitespace().map(unquoted).collect();
    let beside = is_among(INCLUDES_BESIDE, name);
    let names_file = beside || is_among(INCLUDES, name) || is_among(OUTPUTS, name);
    Some(match whole.strip_prefix('|') {
        Some(code) if names_file => Step::Shell(code.trim().to_owned()),
        _ if is_among(SHELLS, name) => Step::Shell(arguments.trim().to_owned()),
        // Options and a schema's name come before the file.
        _ if is_among(OUTPUTS, name) => {
            let file = words.last().filter(|word| is_file(word))?;
            Step::Output((*file).to_owned())
        }
        _ if names_file => Step::Include {
            file: whole.to_owned(),
            beside,
        },
        // The table comes last.
        _ if name == ".import" => Step::Input((*words.iter().nth_back(1)?).to_owned()),
        _ if is_among("\\copy", name) => {
            let from = words.iter().rposition(|word| is_among("from", word))?;
            let file = words
                .get(from + 1)
                .filter(|word| !is_among("stdin pstdin program", word));
            Step::Input(
                (*file.filter(|_| !words.iter().any(|word| is_among("to", word)))?).to_owned(),
            )
        }
        _ if matches!(name, "\\c" | "\\connect") => Step::Connect(match words[..] {
            [_, _, host, ..] if !whole.contains('=') && host != "-" => format!("host={host}"),
            _ if whole.contains(['=', ':']) => whole.to_owned(),
            _ => return None,
        }),
        _ => return None,
    })
}

fn is_file(word: &str) -> bool {
    !word.starts_with('-') && !word.ends_with(')') && !is_among("stdout stderr off", word)
}

fn unquoted(word: &str) -> &str {
    word.trim_matches(['\'', '"'])
}
