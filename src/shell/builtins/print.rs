//! `echo` and `printf`.

use super::flags::Flags;
use crate::limits::Limit;
use crate::model::text::{NAME, NUMBER, OVERFLOW, Partial, Text, UNKNOWN, is_hole, secrets_of};
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::World;
use crate::shell::state::Status;
use crate::syntax::{Escapes, decode_escapes};

pub(super) fn echo(shell: &mut Shell, argv: &Argv) -> Status {
    if !shell.output_is_kept() && !shell.may_hold_secret(argv) {
        return None;
    }
    let is_option = |word: &&Text| {
        word.strip_prefix('-').is_some_and(|letters| {
            !letters.is_empty() && letters.chars().all(|c| "neE".contains(c))
        })
    };
    let options: Vec<&Text> = argv.iter().skip(1).take_while(is_option).collect();
    let letters: String = options.iter().map(|word| word.as_str()).collect();
    let words = &argv[1 + options.len()..];
    // An unknown word may be none at all, and then the space before it goes too.
    let may_vanish = |word: &&Text| word.is_wholly_unknown() && shell.values.may_be_several(word);
    let kept = words.len() - words.iter().rev().take_while(may_vanish).count();
    let shorter = Some(&words[..kept]).filter(|_| (1..words.len()).contains(&kept));
    let readings = [words].into_iter().chain(shorter).collect();
    shell.for_each(readings, |shell, words| {
        let (mut text, mut stopped) = (words.join(" "), false);
        if letters.chars().rfind(|c| "eE".contains(*c)) == Some('e') {
            (text, stopped) = decode_escapes(&text, Escapes::Echo);
        }
        text.extend((!stopped && !letters.contains('n')).then_some('\n'));
        shell.print(&text);
    });
    None
}

pub(super) fn printf(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "v");
    let (format, arguments) = flags.operands.split_first()?;
    let is_followed = shell.output_is_kept() || shell.may_hold_secret(argv);
    if flags.value('v').is_none() && !is_followed && !format.contains("%n") {
        return None;
    }
    let mut formatter = Formatter {
        shell,
        arguments,
        output: Text::new(),
    };
    loop {
        let unused = formatter.arguments.len();
        let goes_on =
            formatter.format(format).is_some() && formatter.shell.budget.text(format.len());
        if !goes_on || formatter.arguments.is_empty() || formatter.arguments.len() == unused {
            break;
        }
    }
    let mut output = formatter.output;
    // From an argument that may be several on, any may meet another conversion.
    let moved = arguments
        .iter()
        .skip_while(|it| !shell.values.may_be_several(it));
    output.extend(Vec::from_iter(
        secrets_of(moved).chars().filter(|&c| !output.contains(c)),
    ));
    match flags.value('v') {
        Some(target) => shell.assign_text(target, vec![output.split('\0').next()?.to_owned()]),
        None => shell.print(&output),
    }
    None
}

struct Formatter<'f, 's> {
    shell: &'f mut Shell<'s>,
    arguments: &'f [Text],
    output: Text,
}

/// One `%` conversion.
struct Conversion<'a> {
    flags: &'a str,
    width: Option<i64>,
    precision: Precision,
}

#[derive(Clone, Copy)]
enum Precision {
    None,
    Of(usize),
    Unknown,
}

impl<'f> Formatter<'f, '_> {
    fn argument(&mut self) -> &'f str {
        self.arguments.split_off_first().map_or("", String::as_str)
    }

    /// Goes through the format once. Gives `None` if all output ends there.
    fn format(&mut self, mut format: &str) -> Option<()> {
        while let Some((plain, rest)) = format.split_once('%') {
            self.output += &decode_escapes(plain, Escapes::Format).0;
            let (flags, rest) = split_while(rest, |c| "-+ #0'".contains(c));
            let (width, rest) = self.count(rest);
            let (precision, rest) = self.precision(rest);
            let time = rest.strip_prefix('(').and_then(|time| time.split_once(')'));
            let rest = time.map_or(rest, |(_, rest)| rest);
            let mut rest = split_while(rest, |c| "lhjztL".contains(c)).1.chars();
            let conversion = Conversion {
                flags,
                width,
                precision,
            };
            self.convert(rest.next()?, &conversion)?;
            format = rest.as_str();
        }
        self.output += &decode_escapes(format, Escapes::Format).0;
        Some(())
    }

    fn count<'t>(&mut self, text: &'t str) -> (Option<i64>, &'t str) {
        if let Some(rest) = text.strip_prefix('*') {
            return (integer(self.argument()), rest);
        }
        let (digits, rest) = split_while(text, |c| c.is_ascii_digit());
        (digits.parse().ok(), rest)
    }

    fn precision<'t>(&mut self, text: &'t str) -> (Precision, &'t str) {
        let Some(text) = text.strip_prefix('.') else {
            return (Precision::None, text);
        };
        let (count, rest) = self.count(text);
        let precision = match count {
            Some(count) => usize::try_from(count).map_or(Precision::None, Precision::Of),
            None if text.starts_with('*') => Precision::Unknown,
            None => Precision::Of(0),
        };
        (precision, rest)
    }

    fn convert(&mut self, letter: char, conversion: &Conversion) -> Option<()> {
        if letter == '%' {
            self.output.push('%');
            return Some(());
        }
        let argument = self.argument();
        let mut stopped = false;
        let cut = |text: &str| match conversion.precision {
            // A hole may fill all the room that is left.
            Precision::Of(most) => {
                let start = text.split_inclusive(is_hole).take(1);
                let start: Text = start.flat_map(str::chars).take(most).collect();
                let hidden = text.get(start.len()..).filter(|_| !start.is_known());
                start + &secrets_of(hidden)
            }
            Precision::None => text.to_owned(),
            Precision::Unknown => format!("{UNKNOWN}{}", secrets_of([text])),
        };
        let mut text = match letter {
            's' => cut(argument),
            'b' => {
                let decoded;
                (decoded, stopped) = decode_escapes(argument, Escapes::Operand);
                cut(&decoded)
            }
            'q' | 'Q' => quoted(argument),
            'c' => argument.chars().take(1).collect(),
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => number(argument, letter, conversion),
            'n' => {
                self.shell.assign_text(argument, vec![NUMBER.to_string()]);
                Text::new()
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' | 'a' | 'A' | 'T' => NAME.to_string(),
            _ if is_hole(letter) => UNKNOWN.to_string(),
            _ => return None,
        };
        // What is no number is repeated in the error.
        if !"sbcqQ".contains(letter) {
            let secrets = self.shell.values.veils.surely_in(argument);
            self.shell.complain(&secrets);
        }
        if is_hole(letter) {
            text += &secrets_of([argument]);
        }
        // What is cut from an argument that may be several can be printed for a later one.
        if "sbc".contains(letter) && text.is_known() && self.shell.values.may_be_several(argument) {
            text.push(UNKNOWN);
        }
        let width = conversion.width.unwrap_or(0).unsigned_abs() as usize;
        let padding = match width.saturating_sub(text.chars().count()) {
            _ if !text.is_known() => Text::new(),
            missing if missing <= Limit::Width.most() => " ".repeat(missing),
            _ => OVERFLOW.to_string(),
        };
        let left =
            conversion.flags.contains('-') || conversion.width.is_some_and(|width| width < 0);
        self.output.extend(if left {
            [&*text, &padding]
        } else {
            [&*padding, &text]
        });
        (self.shell.budget.text(text.len() + padding.len()) && !stopped).then_some(())
    }
}

fn split_while(text: &str, wanted: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !wanted(c)).unwrap_or(text.len()))
}

fn integer(argument: &str) -> Option<i64> {
    if let Some(quoted) = argument.strip_prefix(['\'', '"']) {
        let first = quoted.chars().next().map_or(0, u32::from);
        return argument.is_known().then_some(first.into());
    }
    let trimmed = argument.trim_start();
    let digits = trimmed.strip_prefix(['-', '+']).unwrap_or(trimmed);
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        _ if trimmed.is_empty() => Ok(0),
        Some(digits) => i64::from_str_radix(digits, 16),
        None => i64::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }),
    };
    let sign = if trimmed.starts_with('-') { -1 } else { 1 };
    Some(value.ok()?.wrapping_mul(sign))
}

fn number(argument: &str, letter: char, conversion: &Conversion) -> Text {
    let (flags, width) = (conversion.flags, conversion.width);
    let Some(value) = integer(argument).filter(|_| !flags.contains('#')) else {
        return if "xX".contains(letter) { NAME } else { NUMBER }.to_string();
    };
    let signed = matches!(letter, 'd' | 'i');
    let sign = ['+', ' '].into_iter().find(|&sign| flags.contains(sign));
    let sign = Text::from_iter(if value < 0 { Some('-') } else { sign }.filter(|_| signed));
    let digits = match letter {
        'o' => format!("{value:o}"),
        'x' => format!("{value:x}"),
        'X' => format!("{value:X}"),
        'u' => (value as u64).to_string(),
        _ => value.unsigned_abs().to_string(),
    };
    let zero_filled = width.filter(|_| flags.contains('0') && !flags.contains('-'));
    let least = match conversion.precision {
        Precision::Of(digits) => Some(digits),
        Precision::None => {
            zero_filled.and_then(|width| usize::try_from(width).ok()?.checked_sub(sign.len()))
        }
        Precision::Unknown => return format!("{sign}{NUMBER}{digits}"),
    };
    match least.unwrap_or(0) {
        least if least <= Limit::Width.most() => format!("{sign}{digits:0>least$}"),
        _ => format!("{sign}{NUMBER}{digits}"),
    }
}

/// `text` as `%q` writes it.
fn quoted(text: &str) -> Text {
    if text.is_empty() {
        return "''".to_owned();
    }
    if text.contains(|c: char| c.is_ascii_control()) {
        let escape = |c: char| match c {
            '\n' | '\t' | '\r' | '\'' | '\\' => c.escape_default().to_string(),
            _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c)),
            _ => c.to_string(),
        };
        return format!("$'{}'", text.chars().map(escape).collect::<Text>());
    }
    let is_special = |at: usize, c: char| {
        " !\"$&'()*,;<>?[\\]^`{|}".contains(c) || (at == 0 && "#~".contains(c))
    };
    text.char_indices()
        .flat_map(|(at, c)| is_special(at, c).then_some('\\').into_iter().chain([c]))
        .collect()
}
