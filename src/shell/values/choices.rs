//! Small sets of possible values, and what becomes of them past the cap.

use crate::limits::Limit;
use crate::model::text::{HoleKind, NUMBER, OVERFLOW, Text, hole_kind, with_secrets};

/// Something of which many can be summed up as one that stands for them all.
pub trait Summary: Sized + PartialEq {
    fn summary(all: &[Self]) -> Self;
}

/// Adds `choice` unless it is there. Past the cap, the set becomes its summary.
pub fn add<T: Summary>(choices: &mut Vec<T>, choice: T) {
    if !choices.contains(&choice) {
        choices.push(choice);
        if choices.len() > Limit::Values.most() {
            collapse(choices);
        }
    }
}

pub fn collect<T: Summary>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut choices = Vec::new();
    extend(&mut choices, all);
    choices
}

pub fn extend<T: Summary>(choices: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    more.into_iter().for_each(|choice| add(choices, choice));
}

pub fn collapse<T: Summary>(choices: &mut Vec<T>) {
    if choices.len() > 1 {
        *choices = vec![T::summary(choices)];
    }
}

/// Follows each of `heads` by each of `tails`.
pub fn append_each<T: Summary + Clone>(
    heads: &mut Vec<T>,
    mut tails: Vec<T>,
    append: impl Fn(&mut T, T),
) {
    if heads.len() * tails.len() > Limit::Values.most() {
        collapse(if heads.len() > tails.len() {
            heads
        } else {
            &mut tails
        });
    }
    if let ([head], 1) = (heads.as_mut_slice(), tails.len()) {
        tails.into_iter().for_each(|tail| append(head, tail));
        return;
    }
    for head in std::mem::take(heads) {
        for tail in &tails {
            let mut joined = head.clone();
            append(&mut joined, tail.clone());
            add(heads, joined);
        }
    }
}

/// Follows each of the lists `heads` by each of `tails`.
pub fn concat_each<T: Clone>(heads: &mut Vec<Vec<T>>, tails: Vec<Vec<T>>)
where
    Vec<T>: Summary,
{
    append_each(heads, tails, |head, tail| head.extend(tail));
}

pub fn is_numeric(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits
        .chars()
        .all(|c| c.is_ascii_digit() || hole_kind(c) == Some(HoleKind::Number))
}

/// How many items all of `lists` share at their start, and then at their end.
fn shared_ends<T: PartialEq>(lists: &[&[T]]) -> (usize, usize) {
    let Some(first) = lists.first() else {
        return (0, 0);
    };
    let (mut start, mut end, mut shortest) = (first.len(), first.len(), first.len());
    for list in lists {
        let is_same = |(a, b): &(&T, &T)| a == b;
        let backwards = first.iter().rev().zip(list.iter().rev());
        start = start.min(first.iter().zip(*list).take_while(is_same).count());
        end = end.min(backwards.take_while(is_same).count());
        shortest = shortest.min(list.len());
    }
    (start, end.min(shortest - start))
}

/// What `texts` share at both ends, with a hole between.
pub fn summarise<'a>(texts: impl Iterator<Item = &'a str>) -> Text {
    let texts: Vec<&str> = texts.collect();
    let Some(&first) = texts.first() else {
        return Text::new();
    };
    if texts.iter().all(|&text| text == first) {
        return first.to_owned();
    }
    if texts.iter().all(|text| is_numeric(text)) {
        return NUMBER.to_string();
    }
    let (start, end) = shared_ends(&texts.iter().map(|text| text.as_bytes()).collect::<Vec<_>>());
    let head = &first[..first.floor_char_boundary(start)];
    let tail = &first[first.ceil_char_boundary(first.len() - end)..];
    let digits_only = texts.iter().all(|text| {
        let middle = text.get(head.len()..text.len() - tail.len());
        middle.is_some_and(|middle| {
            !middle.is_empty() && !middle.starts_with('-') && is_numeric(middle)
        })
    });
    let middles = texts
        .iter()
        .filter_map(|text| text.get(head.len()..text.len() - tail.len()));
    let middle = with_secrets(if digits_only { NUMBER } else { OVERFLOW }, middles);
    format!("{head}{middle}{tail}")
}

/// What `lists` share at both ends, with `middle` of their differing parts between.
pub fn summarise_lists<T: PartialEq + Clone>(
    lists: &[Vec<T>],
    middle: impl Fn(&[&[T]]) -> T,
) -> Vec<T> {
    let lists: Vec<&[T]> = lists.iter().map(Vec::as_slice).collect();
    let (start, end) = shared_ends(&lists);
    let first = lists.first().copied().unwrap_or_default();
    let middles: Vec<&[T]> = lists
        .iter()
        .map(|list| &list[start..list.len() - end])
        .collect();
    [
        &first[..start],
        &[middle(&middles)],
        &first[first.len() - end..],
    ]
    .concat()
}

impl Summary for Text {
    fn summary(all: &[Self]) -> Self {
        summarise(all.iter().map(String::as_str))
    }
}

impl Summary for Vec<Text> {
    fn summary(all: &[Self]) -> Self {
        summarise_lists(all, |middles| {
            if middles.iter().all(|middle| middle.len() == 1) {
                summarise(middles.iter().map(|middle| middle[0].as_str()))
            } else {
                with_secrets(OVERFLOW, middles.iter().copied().flatten())
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_keeps_what_all_values_share() {
        let summary = |texts: &[&str]| summarise(texts.iter().copied());
        assert_eq!(summary(&["a.test", "bb.test"]), format!("{OVERFLOW}.test"));
        assert_eq!(
            summary(&["10.0.0.1", "10.0.0.22"]),
            format!("10.0.0.{NUMBER}")
        );
        assert_eq!(summary(&["é", "è"]), OVERFLOW.to_string());
        assert_eq!(summary(&["aa", "aaa"]), format!("aa{OVERFLOW}"));
    }
}
