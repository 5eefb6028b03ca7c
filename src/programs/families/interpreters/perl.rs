//! What `perl -pi` makes of a file, if its code is only substitutions.

use super::launch::leave_files_out;
use super::*;
use crate::formats::regex::{self, Substitution, take_char, take_while};

/// What the code is run on, once for each.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Record {
    Line,
    /// With `-l`, the line break is taken off first and put back afterwards.
    BareLine,
    File,
}

pub fn perl(call: &mut Call) {
    let is_plain =
        call.has_only(opt!("perl -e -i -p -l -w -C -0 -7 -NUMBER")) && call.has(opt!("perl -p"));
    let record = if call.has(opt!("perl -0 -NUMBER")) {
        Record::File
    } else if call.has(opt!("perl -l")) {
        Record::BareLine
    } else {
        Record::Line
    };
    let code = call.values(opt!("perl -e")).collect::<Vec<_>>().join("\n");
    let files = files::after_code(call, call.has(opt!("perl -e")));
    leave_files_out(call, opt!("perl -i -p -n"));
    let added = match call.has(opt!("perl -i -p")) {
        true => secret_words(call.scan.words),
        false => Text::new(),
    };
    let transform = move |text: &str| match is_plain && code.is_known() {
        true => edit(&parse(&code, record)?, text, record),
        false => Err(unmodelled()),
    };
    if call.has(opt!("perl -i")) {
        call.edit(&files, transform);
        for file in files {
            call.disclose(
                added.clone(),
                Form::Possible,
                Outlet::File(call.located(file)),
            );
        }
    } else if call.has(opt!("perl -e -p -n")) {
        files.iter().for_each(|file| call.opens(file));
        call.shows_filtered(&files, move |text| transform(text).ok());
        call.shows_text(added, Form::Possible);
    }
}

/// What `code` makes of one line, if it is only substitutions.
pub fn substituted(code: &str, line: &str) -> Option<Text> {
    edit(&parse(code, Record::File).ok()?, line, Record::File).ok()
}

fn parse(mut code: &str, record: Record) -> Result<Vec<Substitution>, Unknown> {
    let mut substitutions = Vec::new();
    while substitutions.len() < Limit::EditCommands.most() {
        substitutions.push(substitution(&mut code, record).ok_or_else(unmodelled)??);
        let gap = take_while(&mut code, |c| c == ';' || c.is_whitespace());
        if code.is_empty() {
            return Ok(substitutions);
        } else if !gap.contains(';') {
            return Err(unmodelled());
        }
    }
    Err(Unknown::Limit(Limit::EditCommands))
}

fn substitution(code: &mut &str, record: Record) -> Option<Result<Substitution, Unknown>> {
    *code = code.trim_start().strip_prefix('s')?;
    let mut open = take_char(code)?;
    let pattern = take_quoted(code, open)?;
    if closing(open) != open {
        *code = code.trim_start();
        open = take_char(code)?;
    }
    let replacement = take_quoted(code, open)?;
    let flags = take_while(code, |c| c.is_ascii_alphabetic());
    flags.chars().all(|c| "gims".contains(c)).then_some(())?;
    let modes = flags.chars().filter(|c| matches!(c, 'm' | 's'));
    let modes: String = modes.map(|mode| format!("(?{mode})")).collect();
    let pattern = modes + &regex::from_perl(pattern, record == Record::Line)?;
    let replacement = regex::perl_replacement(replacement)?;
    Some(Substitution::new(&pattern, replacement, flags))
}

fn closing(open: char) -> char {
    match open {
        '{' => '}',
        '(' => ')',
        '[' => ']',
        '<' => '>',
        other => other,
    }
}

/// The text up to the delimiter that closes `open`. Brackets nest.
fn take_quoted<'a>(code: &mut &'a str, open: char) -> Option<&'a str> {
    // Between single quotes, `$1` and `\n` would be plain text.
    (open.is_ascii_punctuation() && open != '\'').then_some(())?;
    let (whole, mut depth) = (*code, 1);
    while depth > 0 {
        match take_char(code)? {
            '\\' => _ = take_char(code)?,
            c if c == closing(open) => depth -= 1,
            c if c == open => depth += 1,
            _ => {}
        }
    }
    whole.get(..whole.len() - code.len() - 1)
}

fn edit(substitutions: &[Substitution], text: &str, record: Record) -> Result<Text, Unknown> {
    let (records, end): (Vec<&str>, _) = match record {
        Record::Line => (text.split_inclusive('\n').collect(), ""),
        Record::BareLine => (text.split_terminator('\n').collect(), "\n"),
        Record::File => (vec![text], ""),
    };
    let mut output = Text::new();
    for original in records {
        let mut edited = original.to_owned();
        for substitution in substitutions {
            edited = substitution.apply(&edited)?;
        }
        output.extend([&edited, end]);
        regex::check_size(output.len())?;
    }
    Ok(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutions_give_what_perl_gives() {
        for (code, record, text, expected) in [
            ("s/a/b/", Record::Line, "aa\na", "ba\nb"),
            ("s/A/$&$&/gi; s/$/;/", Record::Line, "a a\n", "aa aa;\n"),
            (r"s{(a{2})} {${1}x\$y}", Record::Line, "aa\n", "aax$y\n"),
            (r"s/^#.*\n//", Record::Line, "#a\nb\n", "b\n"),
            (r"s/\s+$//", Record::BareLine, "a \nb", "a\nb\n"),
            (r"s|\Q.[\E\<[\$]|/|", Record::Line, ".[<$\n", "/\n"),
            (r"s/^b.c$/d/ms", Record::File, "a\nb\nc\n", "a\nd\n"),
        ] {
            let edited = edit(&parse(code, record).unwrap(), text, record);
            assert_eq!(edited.unwrap(), expected, "{code}");
        }
    }

    #[test]
    fn other_code_is_not_taken_for_a_substitution() {
        for code in [
            "s/a/b/e",
            "s/a/b/ if /c/",
            "s/$a/b/",
            "s/a/$ENV{B}/",
            "say",
            "s/a/",
            "",
        ] {
            assert!(parse(code, Record::Line).is_err(), "{code}");
        }
    }
}
