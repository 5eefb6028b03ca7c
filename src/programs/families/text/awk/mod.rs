//! awk, whose code is unread but for `system("…")` with a plain string, gawk's `-i inplace`, and
//! what it prints of a secret.

mod output;
mod syntax;

use std::cmp::Ordering;

use super::*;

pub fn awk(call: &mut Call) {
    let operands = call.operands();
    call.values(opt!("awk -f"))
        .for_each(|file| call.unread_script(file));
    let mut sources: Vec<&str> = call.values(opt!("awk -e")).collect();
    let first_file = usize::from(!call.has(opt!("awk -f -e"))).min(operands.len());
    let (program, files) = operands.split_at(first_file);
    sources.extend(program);
    let program = sources.join("\n");
    let (assignments, files): (Vec<&str>, Vec<&str>) =
        files.iter().partition(|word| is_assignment(word));
    if (call.values(opt!("awk -i"))).any(|library| matches!(library, "inplace" | "inplace.awk")) {
        call.edit(&files, |_| Err(unmodelled()));
    } else if call.follows_files() || picks_field(&program) {
        show_output(call, &program, &assignments, &files);
    }
    if program.contains('"') {
        call.inline(
            Other,
            &program.replace(text::is_hole, &text::NAME.to_string()),
            &[],
        );
    }
    let pieces = program.split("system");
    let mut read_to = 0;
    for (before, (at, name)) in pieces.zip(program.match_indices("system")) {
        let is_call = !before.ends_with(|c: char| c.is_alphanumeric() || "_/\"".contains(c));
        let argument = program[at + name.len()..].trim_start().strip_prefix('(');
        if let Some(body) = argument.and_then(|text| text.trim_start().strip_prefix('"'))
            && is_call
            && at >= read_to
        {
            let (command, after) = string(body);
            read_to = program.len() - after.len();
            if after.trim_start().starts_with(')') {
                call.hook(&command, &[]);
            }
        }
    }
}

/// Whether the program is `[/pattern/] { print $N }`, whose output is exact enough for every rule.
fn picks_field(program: &str) -> bool {
    let tight = program.replace(' ', "");
    let parts = tight
        .strip_suffix('}')
        .and_then(|it| it.rsplit_once("{print$"));
    parts.is_some_and(|(pattern, field)| {
        let inner = pattern
            .strip_prefix('/')
            .and_then(|it| it.strip_suffix('/'));
        (pattern.is_empty() || inner.is_some_and(|it| !it.contains(['/', '"'])))
            && (field == "NF" || field.parse::<u8>().is_ok())
    })
}

fn show_output<'a>(call: &mut Call<'a>, program: &str, assignments: &[&'a str], files: &[&str]) {
    files.iter().for_each(|file| call.opens(file));
    let separator = call
        .value(opt!("awk -F"))
        .map(|separator| ("FS", separator));
    let given = call
        .values(opt!("awk -v"))
        .chain(assignments.iter().copied());
    let given = separator
        .into_iter()
        .chain(given.filter_map(|it| it.split_once('=')));
    let variables: Vec<(Text, Text)> = given
        .map(|(name, value)| (name.into(), value.replace("\\t", "\t")))
        .collect();
    let is_followed =
        call.scan.words.iter().all(|word| word.is_known()) && !call.has(opt!("awk -f"));
    let source = program.to_owned();
    let filter =
        move |text: &str| output::printed(&source, &variables, text).filter(|_| is_followed);
    if picks_field(program) && call.has_only(opt!("awk -F")) && assignments.is_empty() {
        return call.print_transformed(files, filter);
    }
    let files = if files.is_empty() { &["-"] } else { files };
    let input = Vec::from_iter(files.iter().map(|file| call.secrets_of(&[file])));
    call.shows_transformed(input.join(output::NEXT_FILE), filter);
    if program.contains("print") && call.follows_secrets() {
        let mut given = secret_words(call.scan.words);
        for after in program.split("ENVIRON").skip(1) {
            given += &match after.strip_prefix("[\"") {
                Some(name) => call.secrets_of_variable(&string(name).0),
                None => call.around.environment(),
            };
        }
        call.shows_text(given, Form::Possible);
    }
}

fn is_assignment(operand: &str) -> bool {
    let name = operand.split_once('=').map(|(name, _)| name);
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// The value of the string that `body` starts inside, and the text after its closing quote.
fn string(body: &str) -> (Text, &str) {
    let (mut value, mut chars) = (Text::new(), body.chars());
    while let Some(c) = chars.next().filter(|&c| c != '"') {
        if c != '\\' {
            value.push(c);
            continue;
        }
        let escape = chars.as_str();
        let (digits, radix, most) = match escape.strip_prefix('x') {
            Some(digits) => (digits, 16, 2),
            None => (escape, 8, 3),
        };
        let count = (digits.chars().take(most).take_while(|c| c.is_digit(radix))).count();
        if let Ok(code) = u32::from_str_radix(&digits[..count], radix) {
            value.push(char::from(code as u8));
            chars = digits[count..].chars();
            continue;
        }
        match chars.next() {
            Some('n') => value.push('\n'),
            Some('t') => value.push('\t'),
            Some('r') => value.push('\r'),
            Some('\n') => {}
            other => value.extend(other),
        }
    }
    (value, chars.as_str())
}
