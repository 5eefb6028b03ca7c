//! The common part of sed's language: `s`, `d`, `p`, `=`, `q`, `i`, `a`, `c` and blocks.

use regex_lite::Regex;

use super::*;

enum Place {
    Last,
    Line(usize),
    Matching(Regex),
}

impl Place {
    fn fits(&self, line: &Line) -> bool {
        match self {
            Self::Last => line.is_last,
            Self::Line(number) => line.number == *number,
            Self::Matching(pattern) => pattern.is_match(&line.text),
        }
    }
}

struct Line {
    text: Text,
    number: usize,
    is_last: bool,
}

struct Address {
    first: Option<Place>,
    last: Option<Place>,
    is_negated: bool,
}

impl Address {
    /// `is_open` says whether a range goes on past a line.
    fn selects(&self, line: &Line, is_open: &mut bool) -> bool {
        // An earlier command may have ended the turn of the range's last line.
        let is_past = matches!(self.last, Some(Place::Line(last)) if line.number > last);
        let was_open = *is_open && !is_past;
        let is_inside = was_open || self.first.as_ref().is_none_or(|first| first.fits(line));
        *is_open = is_inside
            && match &self.last {
                None => false,
                Some(Place::Line(last)) => line.number < *last,
                Some(last @ Place::Matching(_)) => !was_open || !last.fits(line),
                Some(Place::Last) => !line.is_last,
            };
        is_inside != self.is_negated
    }
}

enum Operation {
    /// With the place of the command after its end.
    Block(usize),
    Delete,
    Print,
    Number,
    Quit,
    Insert(Text),
    Append(Text),
    Change(Text),
    /// With whether a changed line is printed.
    Substitute(Substitution, bool),
}

pub struct Script(Vec<(Address, Operation)>);

pub fn parse(mut script: &str, extended: bool) -> Result<Script, Unknown> {
    let (mut commands, mut blocks) = (Vec::<(Address, Operation)>::new(), Vec::<usize>::new());
    while commands.len() <= Limit::EditCommands.most() {
        script = script.trim_start_matches([' ', '\t', ';', '\n']);
        if script.is_empty() {
            return blocks
                .is_empty()
                .then_some(Script(commands))
                .ok_or_else(unmodelled);
        } else if let Some(rest) = script.strip_prefix('}') {
            let start = blocks.pop().ok_or_else(unmodelled)?;
            (commands[start].1, script) = (Operation::Block(commands.len()), rest);
            continue;
        }
        let address = address(&mut script, extended)?;
        let operation = match take_char(&mut script) {
            Some('{') => {
                blocks.push(commands.len());
                Operation::Block(0)
            }
            Some('d') => Operation::Delete,
            Some('p') => Operation::Print,
            Some('=') => Operation::Number,
            Some('q') => Operation::Quit,
            Some('i') => Operation::Insert(take_text(&mut script)),
            Some('a') => Operation::Append(take_text(&mut script)),
            Some('c') => Operation::Change(take_text(&mut script)),
            Some('s') => substitution(&mut script, extended).ok_or_else(unmodelled)??,
            _ => return Err(unmodelled()),
        };
        commands.push((address, operation));
    }
    Err(Unknown::Limit(Limit::EditCommands))
}

fn address(script: &mut &str, extended: bool) -> Result<Address, Unknown> {
    let (first, mut last) = (place(script, extended)?, None);
    if let Some(rest) = script.strip_prefix(',') {
        *script = rest;
        last = Some(place(script, extended)?.ok_or_else(unmodelled)?);
    }
    let is_negated = take_while(script, |c| c == ' ' || c == '!').contains('!');
    Ok(Address {
        first,
        last,
        is_negated,
    })
}

fn place(script: &mut &str, extended: bool) -> Result<Option<Place>, Unknown> {
    if let Some(rest) = script.strip_prefix('$') {
        *script = rest;
        return Ok(Some(Place::Last));
    } else if let Some(rest) = script.strip_prefix('/') {
        *script = rest;
        let written = take_delimited(script, '/').filter(|pattern| !pattern.is_empty());
        let pattern = written.and_then(|pattern| translated(&pattern, extended));
        let any_case = !take_while(script, |c| c == 'I').is_empty();
        let pattern = regex::compile(&pattern.ok_or_else(unmodelled)?, any_case)?;
        return Ok(Some(Place::Matching(pattern)));
    }
    match take_while(script, |c| c.is_ascii_digit()) {
        "" => Ok(None),
        digits => match digits.parse() {
            Ok(number @ 1..) => Ok(Some(Place::Line(number))),
            _ => Err(unmodelled()),
        },
    }
}

/// Unlike grep, sed has escapes for a tab and the ends of lines.
fn translated(pattern: &str, extended: bool) -> Option<Text> {
    let plain = |part: &str| {
        part.replace(r"\t", "\t")
            .replace(r"\r", "\r")
            .replace(r"\n", "\n")
    };
    regex::from_posix(
        &Vec::from_iter(pattern.split(r"\\").map(plain)).join(r"\\"),
        extended,
    )
}

fn substitution(script: &mut &str, extended: bool) -> Option<Result<Operation, Unknown>> {
    let delimiter = take_char(script)?;
    let pattern = take_delimited(script, delimiter).filter(|pattern| !pattern.is_empty())?;
    let replacement = regex::sed_replacement(&take_delimited(script, delimiter)?)?;
    let flags = take_while(script, |c| c.is_ascii_alphanumeric());
    flags.chars().all(|c| "gpiI".contains(c)).then_some(())?;
    let compiled = Substitution::new(&translated(&pattern, extended)?, replacement, flags);
    Some(compiled.map(|compiled| Operation::Substitute(compiled, flags.contains('p'))))
}

impl Script {
    pub fn edit(&self, text: &str, quiet: bool) -> Result<Text, Unknown> {
        let (mut output, mut are_open) = (Text::new(), vec![false; self.0.len()]);
        let count = text.split_terminator('\n').count();
        for (number, text) in (1..).zip(text.split_terminator('\n')) {
            let (text, is_last) = (text.to_owned(), number == count);
            let mut line = Line {
                text,
                number,
                is_last,
            };
            let (mut shown, mut quits, mut appended) = (!quiet, false, Text::new());
            let mut next = 0;
            while let Some((address, operation)) = self.0.get(next) {
                let is_open = &mut are_open[next];
                next += 1;
                match (operation, address.selects(&line, is_open)) {
                    (Operation::Block(end), false) => next = *end,
                    (Operation::Block(_), true) | (_, false) => {}
                    (Operation::Quit, _) => (quits, next) = (true, usize::MAX),
                    (Operation::Delete, _) => (shown, next) = (false, usize::MAX),
                    (Operation::Insert(added), _) => output.push_str(added),
                    (Operation::Append(added), _) => appended.push_str(added),
                    (Operation::Change(added), _) => {
                        // A range is changed as a whole, at its end.
                        output.extend((!*is_open || is_last).then_some(added.as_str()));
                        (shown, next) = (false, usize::MAX);
                    }
                    (Operation::Number, _) => output += &format!("{number}\n"),
                    (Operation::Print, _) => output.extend([&line.text, "\n"]),
                    (Operation::Substitute(substitution, prints), _) => {
                        let is_printed = *prints && substitution.pattern.is_match(&line.text);
                        line.text = substitution.apply(&line.text)?;
                        if is_printed {
                            output.extend([&line.text, "\n"]);
                        }
                    }
                }
            }
            if shown {
                output.extend([&line.text, "\n"]);
            }
            output.push_str(&appended);
            regex::check_size(output.len())?;
            if quits && !is_last {
                return Ok(output);
            }
        }
        if !text.ends_with('\n') {
            output.pop();
        }
        Ok(output)
    }
}
