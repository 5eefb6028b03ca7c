//! What cut and tr print, and what the programs that mark lines leave of a secret.

use std::ops::RangeInclusive;

use super::*;

fn each_line(text: &str, end: char, change: impl Fn(usize, &str) -> Option<Text>) -> Option<Text> {
    let lines = (1..).zip(text.split_terminator(end));
    Some(
        lines
            .filter_map(|(number, line)| Some(format!("{}{end}", change(number, line)?)))
            .collect(),
    )
}

/// cut's `1,3-5,7-`.
fn ranges(list: &str) -> Option<Vec<RangeInclusive<usize>>> {
    let bound = |text: &str, open| {
        if text.is_empty() {
            Some(open)
        } else {
            text.parse().ok()
        }
    };
    let range = |one: &str| {
        let (first, last) = one.split_once('-').unwrap_or((one, one));
        Some(bound(first, 1)?..=bound(last, usize::MAX)?)
    };
    list.split([',', ' ']).map(range).collect()
}

pub fn cut(call: &mut Call) {
    let list = call.value(opt!("cut -f -c")).and_then(ranges);
    let delimiter = call.value(opt!("cut -d")).unwrap_or("\t").to_owned();
    let joiner = call
        .value(opt!("cut --output-delimiter"))
        .unwrap_or(&delimiter)
        .to_owned();
    let modes = [opt!("cut -f"), opt!("cut -s"), opt!("cut --complement")];
    let [by_fields, skips_plain, is_complement] = modes.map(|mode| call.has(mode));
    let is_followed = delimiter.is_known() && !delimiter.is_empty();
    let end = if call.has(opt!("cut -z")) { '\0' } else { '\n' };
    let is_plain = !call.has(opt!("cut --output-delimiter"));
    call.print_transformed(&call.operands(), move |text| {
        // Releases differ on whether a character is a byte.
        let is_sure = by_fields || (is_plain && text.is_ascii());
        let list = list.as_ref().filter(|_| is_followed && is_sure)?;
        let is_kept =
            |at: usize| list.iter().any(|range| range.contains(&(at + 1))) != is_complement;
        each_line(text, end, |_, line| match by_fields {
            false => Some(
                line.chars()
                    .enumerate()
                    .filter(|it| is_kept(it.0))
                    .map(|it| it.1)
                    .collect(),
            ),
            true if !line.contains(&delimiter) => (!skips_plain).then(|| line.to_owned()),
            true => {
                let fields = line
                    .split(&delimiter)
                    .enumerate()
                    .filter(|it| is_kept(it.0));
                Some(fields.map(|it| it.1).collect::<Vec<_>>().join(&joiner))
            }
        })
    });
}

/// The characters of one of tr's sets, in order, if they are all ASCII.
fn characters(mut set: &str) -> Option<Vec<char>> {
    let mut all = Vec::new();
    set.is_ascii().then_some(())?;
    while !set.is_empty() {
        if let Some((class, rest)) = set.strip_prefix("[:").and_then(|it| it.split_once(":]")) {
            let class = compile(&format!("[[:{class}:]]"), false).ok()?;
            all.extend(('\0'..='\x7F').filter(|c| class.is_match(&c.to_string())));
            set = rest;
            continue;
        }
        let first = character(&mut set)?;
        match set.strip_prefix('-').filter(|rest| !rest.is_empty()) {
            Some(rest) => {
                set = rest;
                all.extend(first..=character(&mut set)?);
            }
            None => all.push(first),
        }
    }
    Some(all)
}

fn character(set: &mut &str) -> Option<char> {
    let first = take_char(set)?;
    if first != '\\' || set.is_empty() {
        return Some(first);
    }
    let digits = set
        .bytes()
        .take(3)
        .take_while(|it| matches!(it, b'0'..=b'7'))
        .count();
    let (octal, rest) = set.split_at(digits);
    *set = rest;
    match u8::from_str_radix(octal, 8) {
        Ok(code) => Some(code.into()),
        Err(_) => take_char(set).map(unescaped),
    }
}

/// What a letter stands for after a backslash.
fn unescaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0C',
        'v' => '\x0B',
        other => other,
    }
}

pub fn translate(call: &mut Call) {
    let sets: Vec<Text> = call.operands().into_iter().map(Text::from).collect();
    let modes = [opt!("tr -c"), opt!("tr -d"), opt!("tr -s")];
    let [is_complement, deletes, squeezes] = modes.map(|mode| call.has(mode));
    let is_followed = call.has_only(opt!("tr -c -d -s"))
        && !sets
            .iter()
            .any(|set| set.contains("[=") || set.contains('[') && set.contains('*'));
    call.print_transformed(&[], move |text| {
        (is_followed && (text.is_ascii() || !is_complement)).then_some(())?;
        let (mut from, to) = (characters(sets.first()?)?, characters(sets.last()?)?);
        if is_complement {
            from = ('\0'..='\u{FF}').filter(|c| !from.contains(c)).collect();
        }
        let places: BTreeMap<char, usize> = from.iter().copied().zip(0..).collect();
        let squeezed: BTreeSet<&char> = if sets.len() > 1 { &to } else { &from }.iter().collect();
        let changed = text.chars().filter_map(|c| match places.get(&c) {
            Some(_) if deletes => None,
            Some(&at) if sets.len() > 1 => to.get(at).or(to.last()).copied(),
            _ => Some(c),
        });
        let mut output: Vec<char> = changed.collect();
        output.dedup_by(|one, other| squeezes && one == other && squeezed.contains(one));
        Some(output.into_iter().collect())
    });
}

/// Shows each line between a number, if it is `numbered`, and `end`.
pub fn marked(call: &mut Call, numbered: bool, end: &'static str) {
    call.shows_filtered(&call.operands(), move |text| {
        each_line(text, '\n', |number, line| match numbered {
            true => Some(format!("{number:6}\t{line}{end}")),
            false => Some(format!("{line}{end}")),
        })
    });
}

pub fn reversed(call: &mut Call) {
    let by_lines = call.options().next().is_none();
    call.shows_filtered(&call.operands(), move |text| {
        by_lines.then(|| text.split_inclusive('\n').rev().collect())
    });
}
