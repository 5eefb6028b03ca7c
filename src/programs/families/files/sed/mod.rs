//! sed: what a script runs and writes, and its output as far as [`editing`] follows that.

mod editing;

use super::*;
use crate::formats::regex::{self, Substitution, take_char, take_while};

pub fn sed(call: &mut Call) {
    let mut files = call.operands();
    // BSD's `-i` takes its suffix as a word of its own, which is commonly empty.
    files.retain(|file| !file.is_empty() || !call.has(opt!("sed -i")));
    let mut script = call.values(opt!("sed -e")).collect::<Vec<_>>().join("\n");
    if !call.has(opt!("sed -e -f")) && !files.is_empty() {
        script = files.remove(0).to_owned();
    }
    let mut sides = Sides::default();
    side_effects(call, &script, &mut sides);
    (files.iter().copied().chain(call.values(opt!("sed -f")))).for_each(|file| call.opens(file));
    let is_simple = call.has_only(opt!("sed -e -E -n -i -u -s --posix"))
        && script.is_known()
        && (files.len() < 2 || !call.has(opt!("sed -s")));
    let (extended, quiet, in_place) = (
        call.has(opt!("sed -E")),
        call.has(opt!("sed -n")),
        call.has(opt!("sed -i")),
    );
    let appended = appended_text(&script).filter(|_| is_simple && !quiet);
    let transform = move |text: &str| match is_simple {
        true => editing::parse(&script, extended)?.edit(text, quiet),
        false => Err(unmodelled()),
    };
    if in_place {
        match appended {
            Some(text) => call.write_all(&files, &FileChange::Append(text)),
            None => call.edit(&files, transform),
        }
        call.print(Text::new());
    } else if is_simple {
        call.print_transformed(&files, move |text| transform(text).ok());
    } else {
        call.shows_filtered(&files, |_| None);
    }
    let_out(call, &files, sides);
}

/// What a script does besides editing lines.
#[derive(Default)]
struct Sides {
    /// Replacements, and the lines and files that it adds.
    added: Text,
    written: Vec<Text>,
}

/// Follows the secrets that the script adds, and those that go to other files.
fn let_out(call: &mut Call, files: &[&str], sides: Sides) {
    if !call.follows_secrets() {
        return;
    }
    for copy in &sides.written {
        let (text, to) = (call.secrets_of(files), Outlet::File(call.located(copy)));
        call.disclose(text, Form::Possible, to);
    }
    if !call.has(opt!("sed -i")) {
        return call.shows_text(sides.added, Form::Changed);
    }
    let suffix = call
        .value(opt!("sed -i"))
        .filter(|suffix| !suffix.is_empty());
    for file in files {
        call.disclose_in(file, sides.added.clone());
        if let Some(suffix) = suffix {
            let old = call.secrets_of(&[file]);
            call.disclose_in(&[file, suffix].concat(), old);
        }
    }
}

/// Reports what `e` runs and `w` writes, up to the first command that cannot be read.
fn side_effects(call: &mut Call, mut script: &str, sides: &mut Sides) -> Option<()> {
    let script = &mut script;
    loop {
        take_while(script, |c| {
            c.is_ascii_digit() || " \t\n;{},$~+!IM".contains(c)
        });
        match take_char(script)? {
            '/' => skip_pattern(script, '/')?,
            '\\' => take_char(script).and_then(|delimiter| skip_pattern(script, delimiter))?,
            's' => {
                let delimiter = take_char(script)?;
                skip_pattern(script, delimiter)?;
                sides.added += &take_delimited(script, delimiter)?;
                // The flag `w` is left to be read as the command, which it equals.
                let flags = take_while(script, |c| c.is_ascii_digit() || "gpiImMe".contains(c));
                if flags.contains('e') {
                    run_input(call);
                }
            }
            'y' => {
                let delimiter = take_char(script)?;
                take_delimited(script, delimiter)?;
                take_delimited(script, delimiter)?;
            }
            'e' => match take_while(script, |c| c != '\n').trim() {
                "" => run_input(call),
                command => call.hook(command, &[]),
            },
            'w' | 'W' => match take_while(script, |c| c != '\n').trim_start() {
                "/dev/stdout" | "/dev/stderr" => {}
                file => {
                    call.touch(file);
                    sides.written.push(file.to_owned());
                }
            },
            'a' | 'i' | 'c' => sides.added += &take_text(script),
            'r' | 'R' => {
                let file = take_while(script, |c| c != '\n').trim_start();
                sides.added += &call.secrets_in(file, |_, _| false);
            }
            '#' => _ = take_while(script, |c| c != '\n'),
            ':' | 'b' | 't' | 'T' | 'v' => _ = take_while(script, |c| c != '\n' && c != ';'),
            plain if "=dDFgGhHlnNpPqQxz".contains(plain) => {}
            _ => return None,
        }
    }
}

/// The line being edited is run as shell code.
fn run_input(call: &mut Call) {
    let code = call.around.unknown_output();
    call.hook(&code, &[]);
}

/// Passes a pattern and its `delimiter`, which does not count inside brackets.
fn skip_pattern(script: &mut &str, delimiter: char) -> Option<()> {
    loop {
        match take_char(script)? {
            c if c == delimiter => return Some(()),
            '\\' => _ = take_char(script)?,
            '[' => skip_brackets(script)?,
            _ => {}
        }
    }
}

fn skip_brackets(script: &mut &str) -> Option<()> {
    *script = script.strip_prefix('^').unwrap_or(script);
    *script = script.strip_prefix(']').unwrap_or(script);
    loop {
        match take_char(script)? {
            ']' => return Some(()),
            '[' if script.starts_with(':') => *script = script.split_once(":]")?.1,
            _ => {}
        }
    }
}

/// The text of a script that only adds to the end, so that the rest of the file is not judged anew.
fn appended_text(script: &str) -> Option<Text> {
    let mut rest = script.strip_prefix('$')?.trim_start().strip_prefix('a')?;
    let text = take_text(&mut rest);
    rest.trim().is_empty().then_some(text)
}

/// The text up to an unescaped `delimiter`.
fn take_delimited(script: &mut &str, delimiter: char) -> Option<String> {
    let mut taken = String::new();
    loop {
        match take_char(script)? {
            '\\' => match take_char(script)? {
                c if c == delimiter => taken.push(c),
                c => taken.extend(['\\', c]),
            },
            c if c == delimiter => return Some(taken),
            c => taken.push(c),
        }
    }
}

/// The lines that follow `i`, `a` or `c`, up to an unescaped line break.
fn take_text(script: &mut &str) -> Text {
    *script = script.trim_start_matches([' ', '\t']);
    if let Some(rest) = script.strip_prefix('\\') {
        *script = rest.strip_prefix('\n').unwrap_or(rest);
    }
    let mut text = Text::new();
    while let Some(c) = take_char(script).filter(|&c| c != '\n') {
        text.extend(match c {
            '\\' => take_char(script).map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            }),
            _ => Some(c),
        });
    }
    text + "\n"
}
