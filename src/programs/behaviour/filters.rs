//! Programs whose output is a function of their input. It is worked out only if something needs it.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex_lite::{Regex, RegexBuilder};

use crate::action::FileChange;
use crate::programs::call::Call;
use crate::programs::scan::NUMBER_OPTION;
use crate::text::{self, Partial, Text};

/// The most memory that one compiled pattern may take.
const PATTERN_BYTES: usize = 1 << 18;

/// Lazy text for `files` one after another, or for standard input if there are none.
pub(super) fn input(call: &mut Call, files: &[&str]) -> Text {
    match files {
        [] => call.around.stdin(),
        _ => files.iter().map(|file| call.content(file)).collect(),
    }
}

fn print_transformed(
    call: &mut Call,
    files: &[&str],
    transform: impl Fn(&str) -> Option<Text> + 'static,
) {
    let input = input(call, files);
    let output = call.around.defer(input, Rc::new(transform));
    call.print(output);
}

fn terminated<'a>(lines: impl IntoIterator<Item = &'a str>) -> Text {
    lines.into_iter().flat_map(|line| [line, "\n"]).collect()
}

pub(super) fn cat(call: &mut Call) {
    if call.has_only("-u") {
        let content = input(call, &call.operands());
        call.print(content);
    }
}

pub(super) fn base64(call: &mut Call) {
    if call.has("-d") {
        return print_transformed(call, &call.operands(), |encoded| {
            let digits = encoded.replace(['\n', '\r', '='], "");
            Some(text::from_bytes(&STANDARD_NO_PAD.decode(digits).ok()?))
        });
    }
    if let Ok(width) = call.value("-w").unwrap_or("76").parse::<usize>() {
        print_transformed(call, &call.operands(), move |plain| {
            let encoded = base64::engine::general_purpose::STANDARD.encode(plain);
            if width == 0 {
                return Some(encoded);
            }
            let lines = encoded.as_bytes().chunks(width);
            Some(terminated(lines.filter_map(|l| str::from_utf8(l).ok())))
        });
    }
}

/// The line count of `head` or `tail`, with its sign, if nothing else is asked of it.
fn line_count(call: &Call) -> Option<(Option<char>, usize)> {
    let count = call
        .value("-n")
        .or(call.value(NUMBER_OPTION))
        .unwrap_or("10");
    let sign = count.chars().next().filter(|c| matches!(c, '+' | '-'));
    let is_simple = call.has_only("-n -q -NUMBER") && call.operands().len() <= 1;
    let count = count.trim_start_matches(['+', '-']).parse().ok()?;
    is_simple.then_some((sign, count))
}

pub(super) fn head(call: &mut Call) {
    if let Some((sign, count)) = line_count(call) {
        print_transformed(call, &call.operands(), move |text| {
            let lines = text.split_inclusive('\n');
            let kept = match sign {
                Some('-') => lines.clone().count().saturating_sub(count),
                _ => count,
            };
            Some(lines.take(kept).collect())
        });
    }
}

pub(super) fn tail(call: &mut Call) {
    if let Some((sign, count)) = line_count(call) {
        print_transformed(call, &call.operands(), move |text| {
            let lines = text.split_inclusive('\n');
            let skipped = match sign {
                Some('+') => count.saturating_sub(1),
                _ => lines.clone().count().saturating_sub(count),
            };
            Some(lines.skip(skipped).collect())
        });
    }
}

/// Sorts as the C locale does.
pub(super) fn sort(call: &mut Call) {
    let (unique, reverse) = (call.has("-u"), call.has("-r"));
    if call.has_only("-u -r") {
        print_transformed(call, &call.operands(), move |text| {
            let mut lines: Vec<&str> = text.split_terminator('\n').collect();
            lines.sort_unstable();
            if unique {
                lines.dedup();
            }
            if reverse {
                lines.reverse();
            }
            Some(terminated(lines))
        });
    }
}

pub(super) fn uniq(call: &mut Call) {
    let operands = call.operands();
    if let Some(output) = operands.get(1) {
        call.write(output, FileChange::Touch);
    } else if call.has_only("") {
        print_transformed(call, &operands, |text| {
            let mut lines: Vec<&str> = text.split_terminator('\n').collect();
            lines.dedup();
            Some(terminated(lines))
        });
    }
}

pub(super) fn grep(call: &mut Call) {
    if call.has("-q") {
        return call.print(Text::new());
    }
    let operands = call.operands();
    let mut patterns: Vec<&str> = call.values("-e").collect();
    let files = match operands.split_first() {
        Some((pattern, files)) if patterns.is_empty() => {
            patterns.push(pattern);
            files
        }
        _ => &operands,
    };
    let patterns = patterns.join("\n");
    let has_no_labels = files.len() <= 1 || call.has("-h");
    let is_one_file = files.iter().all(|file| file.is_known()) && files.len() <= 1;
    if call.has("-c") && is_one_file && call.has_only("-c -e -E -F -G -P -v -i -x -w -s -a") {
        return super::outputs::number(call);
    }
    if !call.has_only("-e -E -F -G -v -i -x -s -h -a") || !has_no_labels || !patterns.is_known() {
        return;
    }
    let fixed = call.has("-F") || call.program.ends_with("fgrep");
    let extended = call.has("-E") || call.program.ends_with("egrep");
    let (inverted, any_case, whole) = (call.has("-v"), call.has("-i"), call.has("-x"));
    print_transformed(call, files, move |text| {
        let translated = patterns.split('\n').map(|pattern| match fixed {
            true => Some(regex_lite::escape(pattern)),
            false => translate(pattern, extended),
        });
        let any = translated.collect::<Option<Vec<_>>>()?.join("|");
        let regex = compile(&if whole { format!("^(?:{any})$") } else { any }, any_case)?;
        let lines = text.split_terminator('\n');
        Some(terminated(lines.filter(|l| regex.is_match(l) != inverted)))
    });
}

pub(super) fn compile(pattern: &str, any_case: bool) -> Option<Regex> {
    let mut builder = RegexBuilder::new(pattern);
    builder.case_insensitive(any_case);
    builder.size_limit(PATTERN_BYTES).build().ok()
}

/// A POSIX regular expression in the `regex-lite` crate's syntax, unless it uses what that lacks.
pub(super) fn translate(pattern: &str, extended: bool) -> Option<String> {
    const OPERATORS: &str = "(){}|+?";
    let mut translated = String::new();
    let mut chars = pattern.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next()? {
                operator if OPERATORS.contains(operator) && !extended => translated.push(operator),
                other if other.is_ascii_punctuation() || "sSwWbB".contains(other) => {
                    translated.extend(['\\', other]);
                }
                _ => return None,
            },
            '[' => translate_class(&mut chars, &mut translated)?,
            _ if extended => translated.push(c),
            // In a basic expression these are operators only at the start or the end of a branch.
            '*' if translated.is_empty() => translated.push_str("\\*"),
            '^' if !translated.is_empty() && !translated.ends_with(['(', '|']) => {
                translated.push_str("\\^");
            }
            '$' if chars.peek().is_some_and(|&next| next != '\\') => translated.push_str("\\$"),
            _ if OPERATORS.contains(c) => translated.extend(['\\', c]),
            _ => translated.push(c),
        }
    }
    Some(translated)
}

fn translate_class(
    chars: &mut std::iter::Peekable<std::str::Chars>,
    translated: &mut String,
) -> Option<()> {
    translated.push('[');
    translated.extend(chars.next_if_eq(&'^'));
    if chars.next_if_eq(&']').is_some() {
        translated.push_str("\\]");
    }
    loop {
        match chars.next()? {
            '[' if chars.peek() == Some(&':') => {
                translated.push('[');
                translated.extend(chars.by_ref().take_while(|&c| c != ']'));
                translated.push(']');
            }
            c @ ('[' | '\\' | '&' | '~') => translated.extend(['\\', c]),
            ']' => break translated.push(']'),
            c => translated.push(c),
        }
    }
    Some(())
}

/// awk is not read, but for `system("…")` with a plain string, and gawk's `-i inplace`.
pub(super) fn awk(call: &mut Call) {
    let operands = call.operands();
    call.values("-f").for_each(|file| call.unread_script(file));
    let (program, files) = match operands.split_first() {
        Some((program, files)) if !call.has("-f") => (*program, files),
        _ => ("", &operands[..]),
    };
    if call.values("-i").any(|library| library == "inplace") {
        files.iter().for_each(|f| call.write(f, FileChange::Touch));
    }
    for (before, after) in program
        .split("system(")
        .zip(program.split("system(").skip(1))
    {
        let mut strings = serde_json::Deserializer::from_str(after).into_iter::<String>();
        let is_call = !before.ends_with(|c: char| c.is_alphanumeric() || "_/\"".contains(c));
        if let Some(Ok(command)) = strings.next()
            && is_call
            && (after.get(strings.byte_offset()..)).is_some_and(|t| t.trim_start().starts_with(')'))
        {
            call.hook(&command, &[]);
        }
    }
}
