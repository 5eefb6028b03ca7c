//! What the operators of `${…}` make of a value, which may be only partly known.

use std::iter::once;

use super::parameter::Found;
use crate::glob::pattern::{Pattern, PatternChar};
use crate::limits::Limit;

use super::{World, arithmetic, patterns};
use crate::model::text::{
    NUMBER, OVERFLOW, Partial, Text, UNKNOWN, has_secret, is_hole, secrets_of, with_secrets,
};
use crate::shell::values::choices::Summary;
use crate::shell::values::is_open;
use crate::shell::values::value::Index;
use crate::syntax::{self, Anchor, Escapes, LetterCase, Operation};

/// `text` in single quotes, as the shell would read it back.
pub fn single_quoted(text: &str) -> Text {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A hole for what is made from `text` in an unknown way. It keeps `text`'s source if it can.
fn blurred(text: &str) -> Text {
    if has_secret(text) {
        return secrets_of([text]);
    }
    let hole = text.chars().find(|&c| is_open(c));
    hole.unwrap_or(UNKNOWN).to_string()
}

/// What an operator has made of `text`. It may have changed what a hole stands for.
fn changed(world: &mut impl World, text: &str) -> Text {
    text.chars().map(|c| world.values().derived(c)).collect()
}

pub fn operate(
    world: &mut impl World,
    operation: &Operation,
    name: &str,
    found: Vec<Found>,
) -> Vec<Found> {
    match operation {
        Operation::Value
        | Operation::Names { .. }
        | Operation::Foreign(_)
        | Operation::Fallback { .. } => found,
        Operation::Length => {
            Vec::from_iter(found.iter().map(|one| length(world, one)).map(Found::One))
        }
        Operation::Keys => found.into_iter().map(|one| keys(world, one)).collect(),
        Operation::Slice { offset, length } => {
            let offset = arithmetic::of_word(world, offset);
            let length = length
                .as_ref()
                .map(|length| arithmetic::of_word(world, length));
            if let Some(length @ (None | Some(..0))) = length {
                for one in &found {
                    match ends_before_it_starts(one, offset, length) {
                        Some(true) => world.may_fail(),
                        None => world.may_exit(),
                        Some(false) => {}
                    }
                }
            }
            let slice = |one| slice(world, one, name, offset, length);
            found.into_iter().map(slice).collect()
        }
        Operation::Trim {
            suffix,
            longest,
            pattern,
        } => with_patterns(world, pattern, &found, *suffix, |text, pattern| {
            trimmed(text, pattern, *suffix, *longest)
        }),
        Operation::Recase { case, all, pattern } => {
            with_patterns(world, pattern, &found, false, |text, pattern| {
                vec![recased(text, *case, *all, pattern)]
            })
        }
        Operation::Replace {
            anchor,
            pattern,
            replacement,
        } => {
            let replacements = patterns(world, replacement);
            let secrets = secrets_of([Text::from_iter(
                replacements.iter().flatten().map(|it| it.0),
            )]);
            let keeps_match = replacements.iter().any(|new| new.contains(&('&', false)));
            let is_mask = *anchor == Anchor::Every && !keeps_match;
            let mut results = with_patterns(
                world,
                pattern,
                &found,
                *anchor == Anchor::End,
                |text, pattern| {
                    let is_masked = |c: char| pattern.matches(&c.to_string());
                    if has_secret(text) && is_mask && (' '..='~').all(is_masked) {
                        return vec![UNKNOWN.to_string()];
                    }
                    if !text.is_known() && pattern.literal().is_none() {
                        return vec![blurred(text)];
                    }
                    let with = |new: &Vec<_>| replaced(text, pattern, *anchor, new);
                    replacements.iter().map(with).collect()
                },
            );
            // Where the outcome is not known, the replacement may be in it.
            let is_vague = |it: &Found| !matches!(it, Found::One(text) if text.is_known());
            if !secrets.is_empty() && results.iter().any(is_vague) {
                results.push(Found::One(secrets));
            }
            results
        }
        Operation::Transform(letter) => {
            let mut transform = |text: &str| transformed(world, text, *letter);
            Vec::from_iter(found.iter().flat_map(|one| mapped(one, &mut transform)))
        }
    }
}

fn keys(world: &mut impl World, mut found: Found) -> Found {
    if let Found::Many { items, .. } = &mut found {
        for (position, (index, item)) in (0..).zip(items) {
            let is_run = index.is_number() && world.values().may_be_several(item);
            *item = if is_run {
                NUMBER.to_string()
            } else {
                index.text()
            };
            *index = Index::Number(position);
        }
    }
    found
}

fn length(world: &mut impl World, found: &Found) -> Text {
    let is_one =
        |(index, item): &(Index, Text)| index.is_known() && !world.values().may_be_several(item);
    match found {
        Found::Unset => "0".to_owned(),
        Found::One(text) if text.is_known() => text.chars().count().to_string(),
        Found::Many { items, .. } if items.iter().all(is_one) => items.len().to_string(),
        _ => NUMBER.to_string(),
    }
}

fn with_patterns(
    world: &mut impl World,
    word: &syntax::Word,
    found: &[Found],
    backwards: bool,
    apply: impl Fn(&str, &Pattern) -> Vec<Text>,
) -> Vec<Found> {
    let mut results = Vec::new();
    for source in patterns(world, word) {
        let mut pattern = Pattern::new(&source);
        if backwards {
            pattern = pattern.reversed();
        }
        // What a final backslash matches differs from one operator to the next.
        let known =
            !source.iter().any(|&(c, _)| is_hole(c)) && source.last() != Some(&('\\', false));
        for found in found {
            results.extend(mapped(found, &mut |text| {
                let affordable = world.budget().text(4 * text.len());
                let texts = if known && affordable || text.is_empty() {
                    apply(text, &pattern)
                } else {
                    vec![blurred(text)]
                };
                texts.iter().map(|text| changed(world, text)).collect()
            }));
        }
        pattern.charge(world.budget());
        world.budget().steps(found.len());
        if results.len() > Limit::Combinations.most() {
            let all = found.iter().map(Found::overflow);
            return vec![Found::One(with_secrets(OVERFLOW, all))];
        }
    }
    results
}

fn transformed(world: &mut impl World, text: &str, letter: char) -> Vec<Text> {
    let any = Pattern::new(&[]);
    let result = match letter {
        'Q' if text == "'" => r"\'".to_owned(),
        'Q' if !text.contains(char::is_control) => return vec![single_quoted(text)],
        'E' => syntax::decode_escapes(text, Escapes::AnsiC).0,
        'U' | 'u' => recased(text, LetterCase::Upper, letter == 'U', &any),
        'L' => recased(text, LetterCase::Lower, true, &any),
        // A prompt's octal escapes can spell a substitution.
        'P' => return world.expand_prompt(&syntax::decode_escapes(text, Escapes::Format).0),
        _ => blurred(text),
    };
    vec![changed(world, &result)]
}

fn slice(
    world: &mut impl World,
    found: Found,
    name: &str,
    offset: Option<i64>,
    length: Option<Option<i64>>,
) -> Found {
    let bounds = offset.zip(length.map_or(Some(None), |length| length.map(Some)));
    match (found, bounds) {
        (Found::Many { mut items, joined }, Some((offset, length)))
            if (items.iter())
                .all(|(at, item)| at.is_number() && !world.values().may_be_several(item)) =>
        {
            if matches!(name, "@" | "*") {
                let own_name = world.state().texts_of("0").pop().unwrap_or_default();
                let all = once(own_name).chain(items.into_iter().map(|item| item.1));
                items = (0..).map(Index::Number).zip(all).collect();
            }
            let start = match items.last() {
                Some((Index::Number(last), _)) if offset < 0 => last.saturating_add(offset + 1),
                _ => offset,
            };
            items.retain(|(index, _)| start >= 0 && *index >= Index::Number(start));
            let most = length.and_then(|length| usize::try_from(length).ok());
            items.truncate(most.unwrap_or(usize::MAX));
            Found::Many { items, joined }
        }
        (all @ Found::Many { joined, .. }, _) => Found::list([all.overflow()], joined),
        (Found::One(text), _) => {
            let part = bounds.and_then(|(offset, length)| substring(&text, offset, length));
            Found::One(part.unwrap_or_else(|| changed(world, &blurred(&text))))
        }
        (other, _) => other,
    }
}

/// `found` with `change` applied to each text. A list keeps one outcome for each element.
fn mapped(found: &Found, change: &mut dyn FnMut(&str) -> Vec<Text>) -> Vec<Found> {
    match found {
        Found::Unset | Found::Absent(_) => vec![found.clone()],
        Found::One(text) => change(text).into_iter().map(Found::One).collect(),
        Found::Many { items, joined } => {
            let items = items.iter().map(|(_, text)| Text::summary(&change(text)));
            vec![Found::list(items, *joined)]
        }
    }
}

/// Whether a negative length makes the substring an error, if that is known.
fn ends_before_it_starts(found: &Found, offset: Option<i64>, length: Option<i64>) -> Option<bool> {
    let size = match found {
        Found::One(text) if text.is_known() => text.chars().count() as i64,
        Found::Unset => return Some(false),
        _ => return None,
    };
    let start = if offset? < 0 { size + offset? } else { offset? };
    Some((0..=size).contains(&start) && size + length? < start)
}

/// `None` if the answer depends on a hole.
fn substring(text: &str, offset: i64, length: Option<i64>) -> Option<Text> {
    let chars: Vec<char> = text.chars().collect();
    let size = chars.len() as i64;
    let start = if offset < 0 { size + offset } else { offset };
    let end = match length {
        None => size,
        Some(length @ ..0) => size + length,
        Some(length) => start.saturating_add(length),
    };
    if let Some(hole) = chars.iter().position(|&c| is_hole(c)) {
        let counted = if length.is_none() { start } else { end };
        (offset >= 0 && length.is_none_or(|length| length >= 0) && counted <= hole as i64)
            .then_some(())?;
    }
    let kept = (0..)
        .zip(chars)
        .filter(|(at, _)| start >= 0 && (start..end).contains(at));
    Some(kept.map(|(_, c)| c).collect())
}

/// What is left without a matching prefix, or suffix. For a suffix, `pattern` reads backwards.
fn trimmed(text: &str, pattern: &Pattern, suffix: bool, longest: bool) -> Vec<Text> {
    let chars: Vec<char> = if suffix {
        text.chars().rev().collect()
    } else {
        text.chars().collect()
    };
    let ends = pattern.ends(&chars, 0);
    let cut = if longest { ends.last() } else { ends.first() }.copied();
    let mut cuts = vec![cut.unwrap_or(0)];
    // A match may also end inside a hole, and then all before that hole goes.
    let reach = (pattern.literal()).map_or(usize::MAX, |literal| literal.chars().count());
    let mut holes = (0..chars.len()).filter(|&at| is_open(chars[at]) && at < reach);
    let hole = if longest {
        holes.next_back().filter(|&at| at >= cuts[0])
    } else {
        holes.find(|&at| cut.is_none_or(|cut| at < cut))
    };
    cuts.extend(hole.filter(|&hole| hole != cuts[0]));
    let rest = |cut: usize| {
        if suffix {
            chars[cut..].iter().rev().collect()
        } else {
            chars[cut..].iter().collect()
        }
    };
    cuts.into_iter().map(rest).collect()
}

fn recased(text: &str, case: LetterCase, all: bool, pattern: &Pattern) -> Text {
    let any = pattern.literal().is_some_and(|literal| literal.is_empty());
    let change = |(position, c): (usize, char)| -> Text {
        match case {
            _ if !(all || position == 0) || !(any || pattern.matches(&c.to_string())) => {
                c.to_string()
            }
            LetterCase::Lower => c.to_lowercase().collect(),
            LetterCase::Toggle if c.is_uppercase() => c.to_lowercase().collect(),
            LetterCase::Upper | LetterCase::Toggle => c.to_uppercase().collect(),
        }
    };
    text.chars().enumerate().map(change).collect()
}

/// For [`Anchor::End`], `pattern` reads backwards.
fn replaced(text: &str, pattern: &Pattern, anchor: Anchor, replacement: &[PatternChar]) -> Text {
    let chars: Vec<char> = text.chars().collect();
    let mut result = Text::new();
    let replace = |result: &mut Text, matched: &[char]| {
        let mut items = replacement.iter().peekable();
        while let Some(&item) = items.next() {
            match item {
                ('&', false) => result.extend(matched),
                ('\\', false) => {
                    let escaped = items.next_if(|next| matches!(next, ('&' | '\\', false)));
                    result.push(escaped.map_or('\\', |next| next.0));
                }
                (c, _) => result.push(c),
            }
        }
    };
    if anchor == Anchor::End {
        let backwards: Vec<char> = chars.iter().rev().copied().collect();
        let Some(length) = pattern.ends(&backwards, 0).pop() else {
            return text.to_owned();
        };
        let (kept, matched) = chars.split_at(chars.len() - length);
        result.extend(kept);
        replace(&mut result, matched);
        return result;
    }
    let may_be_empty = anchor == Anchor::Start || (chars.is_empty() && pattern.literal().is_none());
    let mut at = 0;
    loop {
        let end = (pattern.ends(&chars, at).pop()).filter(|&end| end > at || may_be_empty);
        if let Some(end) = end {
            replace(&mut result, &chars[at..end]);
            at = end;
        }
        if result.len() > Limit::Replacement.most() {
            return with_secrets(OVERFLOW, [text, &result]);
        }
        if at == chars.len()
            || anchor == Anchor::Start
            || (end.is_some() && anchor == Anchor::First)
        {
            result.extend(&chars[at..]);
            return result;
        }
        if end.is_none() {
            result.push(chars[at]);
            at += 1;
        }
    }
}
