//! Options: how builtins read theirs, and `set`, `shopt` and `shift`, which change the shell's.

use crate::shell::simple::Argv;
use crate::shell::state::{Options, Status};
use crate::shell::value::Value;
use crate::shell::variables::POSITIONAL;
use crate::shell::{Shell, choices};
use crate::text::{OVERFLOW, Partial, Text};

/// A builtin's options. Bash reads them alike for all: single letters, before any operand.
pub(super) struct Flags<'a> {
    /// Each letter, whether it came with `-` and not `+`, and its value.
    given: Vec<(char, bool, &'a str)>,
    pub operands: &'a [Text],
}

impl<'a> Flags<'a> {
    /// `with_value` lists the letters that take one; a `+` in it lets options start with `+` too.
    pub fn read(argv: &'a [Text], with_value: &str) -> Self {
        let mut flags = Self {
            given: Vec::new(),
            operands: argv.get(1..).unwrap_or_default(),
        };
        while let [word, rest @ ..] = flags.operands {
            let on = word.starts_with('-');
            if word.len() < 2 || !(on || word.starts_with('+') && with_value.contains('+')) {
                break;
            }
            flags.operands = rest;
            if word == "--" {
                break;
            }
            for (at, letter) in word.char_indices().skip(1) {
                if !with_value.contains(letter) {
                    flags.given.push((letter, on, ""));
                    continue;
                }
                let mut value = &word[at + letter.len_utf8()..];
                if let ("", [next, rest @ ..]) = (value, flags.operands) {
                    (value, flags.operands) = (next, rest);
                }
                flags.given.push((letter, on, value));
                break;
            }
        }
        flags
    }

    /// Whether the letter was last given with `-` or with `+`, if at all.
    pub fn switch(&self, letter: char) -> Option<bool> {
        self.given
            .iter()
            .rfind(|flag| flag.0 == letter)
            .map(|flag| flag.1)
    }

    pub fn all(&self) -> impl Iterator<Item = (char, &'a str)> {
        self.given.iter().map(|flag| (flag.0, flag.2))
    }

    pub fn has(&self, letter: char) -> bool {
        self.switch(letter) == Some(true)
    }

    pub fn value(&self, letter: char) -> Option<&'a str> {
        self.given
            .iter()
            .rfind(|flag| flag.0 == letter)
            .map(|flag| flag.2)
    }
}

fn switch(options: &mut Options, name: &str, on: bool) {
    match name {
        "a" | "allexport" => options.export_all = on,
        "f" | "noglob" => options.no_glob = on,
        "k" | "keyword" => options.keywords = on,
        "nullglob" => options.null_glob = on,
        "dotglob" => options.dot_glob = on,
        "globstar" => options.glob_star = on,
        "lastpipe" => options.last_pipe = on,
        _ => {}
    }
}

pub(super) fn set(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "+oA");
    for &(letter, on, value) in &flags.given {
        let name = if letter == 'o' {
            value.to_owned()
        } else {
            letter.to_string()
        };
        switch(&mut shell.state.options, &name, on);
    }
    let ended = argv[..argv.len() - flags.operands.len()]
        .last()
        .is_some_and(|last| last == "--");
    let operands = match flags.operands {
        [dash, rest @ ..] if dash == "-" && !ended => rest,
        all => all,
    };
    if let Some(array) = flags.value('A') {
        // zsh assigns an array this way.
        shell.assign_list(array, vec![operands.to_vec()]);
    } else if ended || !operands.is_empty() {
        shell.set_quietly(POSITIONAL, vec![Value::list(operands)]);
    } else if argv.len() == 1 {
        shell.print_unknown_output(argv);
    }
    None
}

pub(super) fn shopt(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "");
    if flags.has('s') || flags.has('u') {
        flags
            .operands
            .iter()
            .for_each(|name| switch(&mut shell.state.options, name, flags.has('s')));
    } else {
        shell.print_unknown_output(argv);
    }
    None
}

pub(super) fn shift(shell: &mut Shell, argv: &Argv) -> Status {
    let count = argv.get(1).map_or("1", String::as_str);
    let mut lists = Vec::new();
    for items in shell.variable(POSITIONAL)?.values.iter().map(Value::items) {
        shell.budget.steps(items.len() / 4);
        let counts = match count.trim().parse::<usize>() {
            Ok(count) => count..=count,
            Err(_) if count.is_known() => 0..=0,
            Err(_) => 0..=items.len(),
        };
        for count in counts.take(crate::limits::VALUES + 1) {
            // An item that may be several may also outlast the shift, or be none and let later ones go.
            let several = items
                .iter()
                .take(count)
                .position(|item| shell.holes.may_be_several(item));
            choices::add(
                &mut lists,
                Value::list(items.get(several.unwrap_or(count)..).unwrap_or(&items)),
            );
        }
        if !count.is_known() && items.len() > crate::limits::VALUES {
            choices::add(&mut lists, Value::list(&[OVERFLOW.to_string()]));
        }
    }
    shell.set_quietly(POSITIONAL, lists);
    None
}
