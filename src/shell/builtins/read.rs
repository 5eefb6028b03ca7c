//! Builtins that take input into variables.

use std::rc::Rc;

use super::flags::{Flag, Flags};
use crate::model::text::{NUMBER, Partial, Text, has_secret, is_hole, secrets_of};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::exec::simple::Argv;
use crate::shell::expand::{World, is_blank, single_quoted};
use crate::shell::files::Entry;
use crate::shell::state::Status;
use crate::shell::state::variables::{POSITIONAL, may_be_name, split_subscript};
use crate::shell::values::choices;
use crate::shell::values::value::Value;
use crate::shell::values::{Origin, is_open};

/// A character of a line, and whether a backslash protects it from splitting.
type LineChar = (char, bool);

/// What is left to read in a stream.
struct Unread {
    key: Option<Text>,
    text: Rc<str>,
    from: usize,
}

/// The possible unread texts of the descriptor that `-u` names.
fn unread(shell: &mut Shell, flags: &Flags) -> Vec<Unread> {
    let keys = shell.files().keys_behind(flags.value('u').unwrap_or("0"));
    let typed = shell.values.of(Origin::Typed).to_string();
    let mut all = Vec::new();
    for key in keys.iter() {
        let entries = shell
            .state
            .files
            .get(key)
            .cloned()
            .unwrap_or_else(|| Rc::new([Entry::holding("")]));
        for entry in entries.iter() {
            let key = Some(key.clone()).filter(|key| key.starts_with('|'));
            match entry {
                // Once reading has begun, the text is settled already.
                Entry::Text {
                    text,
                    from: from @ 1..,
                } => all.push(Unread {
                    key,
                    text: Rc::clone(text),
                    from: *from,
                }),
                _ => {
                    let texts = shell.settle(entry.text().unwrap_or(&typed));
                    let input = shell.values.of(Origin::Input);
                    all.extend(texts.iter().map(|text| Unread {
                        key: key.clone(),
                        text: text.replace(input, &typed).into(),
                        from: 0,
                    }));
                }
            }
        }
    }
    all.extend(all.is_empty().then(|| Unread {
        key: None,
        text: typed.into(),
        from: 0,
    }));
    all
}

fn delimiter(flags: &Flags) -> char {
    let given = flags.value('d').unwrap_or("\n");
    given.chars().next().unwrap_or('\0')
}

fn text_of(line: &[LineChar]) -> Text {
    line.iter().map(|item| item.0).collect()
}

/// The next line of `text`, the bytes that it takes up, and whether it was ended.
fn next_line(text: &str, flags: &Flags) -> (Vec<LineChar>, usize, bool) {
    let count = flags.value('N').or(flags.value('n')).unwrap_or("");
    let most = count.parse().unwrap_or(usize::MAX);
    let ending = Some(delimiter(flags)).filter(|_| flags.value('N').is_none());
    let (mut line, mut chars) = (Vec::new(), text.chars());
    let ended = loop {
        if line.len() >= most {
            break true;
        }
        match chars.next() {
            None => break false,
            Some('\\') if !flags.has('r') => {
                line.extend(chars.next().filter(|&c| c != '\n').map(|c| (c, true)))
            }
            next if next == ending => break true,
            Some('\0') => {}
            Some(c) => line.push((c, false)),
        }
    };
    (line, text.len() - chars.as_str().len(), ended)
}

/// Splits a line into at most `most` fields. The last takes the rest.
fn split_line(line: &[LineChar], separators: &str, most: usize) -> Vec<Text> {
    let separates = |&(c, protected): &LineChar| !protected && separators.contains(c);
    let blanks = |items: &mut dyn Iterator<Item = &LineChar>| {
        items
            .take_while(|item| separates(item) && is_blank(item.0))
            .count()
    };
    let mut rest = &line[blanks(&mut line.iter())..];
    rest = &rest[..rest.len() - blanks(&mut rest.iter().rev())];
    let mut fields = Vec::new();
    while !rest.is_empty() {
        let (field, mut after) =
            rest.split_at(rest.iter().position(separates).unwrap_or(rest.len()));
        after = &after[blanks(&mut after.iter())..];
        if after.first().is_some_and(separates) {
            after = &after[1 + blanks(&mut after[1..].iter())..];
        }
        let takes_rest = fields.len() + 1 == most && !after.is_empty();
        // From the rest, Bash takes even the final blanks that a backslash protects.
        let is_spare = |item: &&LineChar| is_blank(item.0) && separators.contains(item.0);
        let spare = || rest.iter().rev().take_while(is_spare).count();
        fields.push(text_of(if takes_rest {
            &rest[..rest.len() - spare()]
        } else {
            field
        }));
        rest = if takes_rest { &[] } else { after };
    }
    fields
}

pub(super) fn read(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "adinNptu");
    let streams = unread(shell, &flags);
    shell.each(streams, |shell, Unread { key, text, from }| {
        if (key.as_deref()).is_some_and(|key| shell.running.skimmed.contains(&key.into())) {
            return read_any_line(shell, &flags, text.get(from..)?);
        }
        let (line, length, ended) = next_line(text.get(from..)?, &flags);
        shell.budget.steps(length / 16);
        let whole = text_of(&line);
        // A hole may hold any number of fields and lines.
        let hole = spilling(&whole);
        let is_one_line = |c| shell.values.veils.lacks(c, delimiter(&flags)) || !is_open(c);
        let is_taken =
            flags.value('n').or(flags.value('N')).is_none() && whole.chars().all(is_one_line);
        let at_end = from + length == text.len();
        let strays = stray_secrets(shell, &flags, &text, from + length);
        if let Some(key) = key {
            let left = match &hole {
                Some(hole) if at_end && !is_taken => Entry::holding(hole),
                _ => Entry::Text {
                    text,
                    from: from + length,
                },
            };
            shell.state.files.insert(&key, Rc::new([left]));
            shell.running.lines_read +=
                usize::from(length > 0 && (is_taken || !at_end || hole.is_none()));
        }
        assign_line(shell, &flags, &line, hole.as_deref());
        if !strays.is_empty() {
            shell.perhaps(|shell| read_any_line(shell, &flags, &strays));
        }
        ((hole.is_none() || is_taken) && !whole.contains(NUMBER)).then_some(ended)
    })
}

/// The lines with a secret that a `read` up to `end` may give in place of its own, because a hole
/// before there may hold any number of lines.
fn stray_secrets(shell: &mut Shell, flags: &Flags, text: &str, end: usize) -> Text {
    let (veils, ending) = (&shell.values.veils, delimiter(flags));
    if veils.is_empty() || !shell.budget.steps(text.len() / 256) || !has_secret(text) {
        return Text::new();
    }
    let Some(at) = text[..end].find(|c| is_open(c) && !veils.lacks(c, ending)) else {
        return Text::new();
    };
    let start = text[..at]
        .rfind(ending)
        .map_or(0, |at| at + ending.len_utf8());
    let lines = text[start..].split_inclusive(ending);
    lines.filter(|line| has_secret(line)).collect()
}

/// What stands for the fields and lines that the holes in `line` may hold.
fn spilling(line: &str) -> Option<Text> {
    match has_secret(line) {
        true => Some(secrets_of([line])),
        false => line.chars().rfind(|&c| is_open(c)).map(Text::from),
    }
}

/// Reads each line of `rest` as if it were the next.
fn read_any_line(shell: &mut Shell, flags: &Flags, mut rest: &str) -> Status {
    shell.budget.steps(rest.len() / 16);
    let lines = choices::collect(std::iter::from_fn(|| {
        let (line, after) = rest.split_at_checked(next_line(rest, flags).1)?;
        rest = after;
        (!line.is_empty()).then(|| line.to_owned())
    }));
    shell.each(lines, |shell, text| {
        let hole = spilling(&text);
        assign_line(shell, flags, &next_line(&text, flags).0, hole.as_deref());
        None
    })
}

fn assign_line(shell: &mut Shell, flags: &Flags, line: &[LineChar], hole: Option<&str>) {
    let all_separators = if flags.value('N').is_some() {
        vec![Text::new()]
    } else {
        shell.state.separators()
    };
    let splits = |most| {
        let split = |separators: &Text| split_line(line, separators, most);
        choices::collect(all_separators.iter().map(split))
    };
    let zsh_array = flags.operands.first().filter(|_| flags.has('A'));
    if let Some(array) = flags.value('a').or(zsh_array.map(String::as_str)) {
        shell.values.mark_split(hole.unwrap_or(""));
        return shell.assign_list(array, splits(usize::MAX));
    }
    if flags.operands.is_empty() {
        return shell.assign_text("REPLY", vec![text_of(line)]);
    }
    // Bash stops at a word that is no name.
    let (lists, mut taken) = (splits(flags.operands.len()), Truth::Yes);
    for (position, name) in flags.operands.iter().enumerate() {
        let missing = hole.unwrap_or("").to_owned();
        let field = |fields: &Vec<Text>| fields.get(position).unwrap_or(&missing).clone();
        let mut texts = choices::collect(lists.iter().map(field));
        let mut earlier = lists.iter().flat_map(|fields| fields.iter().take(position));
        if hole.is_some() && earlier.any(|field| field.has_open_hole()) {
            choices::add(&mut texts, missing);
        }
        // zsh writes a prompt after the name.
        let name = name.split('?').next().unwrap_or(name);
        if !may_be_name(split_subscript(name).0) {
            taken = Truth::Maybe;
        }
        shell.branch(taken, |shell| shell.assign_text(name, texts));
    }
}

pub(super) fn mapfile(shell: &mut Shell, argv: &Argv) -> Status {
    let flags = Flags::read(argv, "dnOsuCc");
    let count = |letter| flags.value(letter)?.parse().ok().filter(|&count| count > 0);
    let ending = delimiter(&flags);
    let mut lists = Vec::new();
    for Unread { text, from, .. } in unread(shell, &flags) {
        let text = text.get(from..)?;
        shell.values.mark_split(text);
        let [skipped, most] = ['s', 'n'].map(|letter| count(letter).filter(|_| text.is_known()));
        let lines = text.split_inclusive(ending).skip(skipped.unwrap_or(0));
        let lines = (lines.take(most.unwrap_or(usize::MAX))).take_while(|_| shell.budget.steps(1));
        let trims = flags.has('t') || ending == '\0';
        let trimmed = |line: &str| line.trim_end_matches(|c| trims && c == ending).to_owned();
        lists.push(Vec::from_iter(lines.map(trimmed)));
    }
    if let Some(callback) = flags.value('C') {
        let first = count('O').unwrap_or(0);
        for (offset, line) in lists.iter().flat_map(|lines| lines.iter().enumerate()) {
            let code = format!(
                "{callback} {} {}",
                offset.wrapping_add(first),
                single_quoted(line)
            );
            shell.perhaps(|shell| shell.evaluate("mapfile", &code));
        }
    }
    let name = flags.operands.first().map_or("MAPFILE", String::as_str);
    let Some(origin) = flags.value('O') else {
        shell.assign_list(name, lists);
        return None;
    };
    shell.each(lists, |shell, lines: Vec<Text>| {
        for (offset, line) in lines.into_iter().enumerate() {
            shell.assign_text(&format!("{name}[{origin}+{offset}]"), vec![line]);
        }
        None
    })
}

/// Every option that is given counts at once, since the loop around it tries each arm anyway.
pub(super) fn getopts(shell: &mut Shell, argv: &Argv) -> Status {
    let [_, letters, name, given @ ..] = &argv[..] else {
        return None;
    };
    let lists = if given.is_empty() {
        shell.state.lists_of(POSITIONAL)
    } else {
        vec![given.to_vec()]
    };
    let with_value = letters
        .split_inclusive(':')
        .filter_map(|run| run.strip_suffix(':')?.chars().last());
    let with_value = String::from_iter(with_value);
    let (mut options, mut values, mut ends) = (vec!["?".to_owned()], vec![Text::new()], Vec::new());
    for list in lists {
        let words = [&[Text::new()], &list[..]].concat();
        let flags = Flags::read(&words, &with_value);
        for &Flag { letter, value, .. } in flags.all() {
            choices::add(&mut options, letter.to_string());
            choices::add(&mut values, value.to_owned());
        }
        let mut next = (words.len() - flags.operands.len()).to_string();
        if let Some(word) = (flags.operands.first()).filter(|word| word.starts_with(is_hole)) {
            choices::add(&mut values, word.clone());
            next = NUMBER.to_string();
        }
        choices::add(&mut ends, Value::scalar(&next));
    }
    shell.assign_text(name, options);
    shell.assign_text("OPTARG", values);
    shell.state.set_quietly("OPTIND", ends);
    None
}
