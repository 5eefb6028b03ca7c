//! `sql` entries. A statement comes with a blank between its words and marks, and with no data.

use super::{Case, Hits, List, Pattern, Regexp, Rules, plain, regexp};
use crate::formats::sql::is_among;
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind};
use crate::model::text::{Partial, is_overflow};
use crate::model::truth::Truth;
use crate::policy::{Fault, Key};

/// In quotes or after a dot these are names, which an entry's keyword does not mean.
const KEYWORDS: &str = "add all cascade column constraint database default delete drop exists from \
    if index insert into limit partition role schema select set table temporary truncate update \
    user view where";

/// Words in lower case, which may hold `*`.
#[derive(Debug)]
pub struct SqlPattern(Vec<String>);

impl Pattern for SqlPattern {
    /// In lower case.
    type Value<'v> = str;
    const CASE: Case = Case::Ignored;

    fn compile(entry: &str) -> Result<Self, Fault> {
        let entry = entry.trim().trim_end_matches(';').to_lowercase();
        let fits = |c: char| c.is_alphanumeric() || " \t_*.$".contains(c);
        let cause = match entry.chars().find(|&c| !fits(c)) {
            Some(c) => format!("holds {c:?}"),
            None if entry.is_empty() => "is empty".to_owned(),
            None => return Ok(Self(entry.split_whitespace().map(Into::into).collect())),
        };
        Err(Fault::new(
            format!("bad statement pattern: it {cause}"),
            "write one statement's keywords, such as `DROP TABLE`, or begin with `re:`",
        ))
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        let EffectKind::Sql { statement } = &effect.kind else {
            return Vec::new();
        };
        let lower = statement.to_lowercase();
        let mut hits = rules.each(key, effect, |list| list.meet::<Self>(&lower, ""));
        for hit in hits.iter_mut().flatten() {
            let says_little = hit.entry.starts_with(regexp::PREFIX) || hit.entry == "*";
            let verb = statement.split(' ').next().filter(|_| says_little);
            hit.subject += verb.unwrap_or(hit.entry);
        }
        hits
    }

    fn compare(&self, key: Key, statement: &str, _: &Rules) -> Result<Truth, Fault> {
        let excuses = matches!(key, Key::Except | Key::ExceptionValues);
        let mut depth = 0_usize;
        let mut words = statement.split(' ').filter(|&word| {
            match word {
                "(" => depth += 1,
                ")" => depth = depth.saturating_sub(1),
                _ => return depth == 0 || !excuses,
            }
            false
        });
        let (Some((verb, later)), Some(first)) = (self.0.split_first(), words.next()) else {
            return Ok(Truth::No);
        };
        let answer = match partial::compare(verb, first) {
            Truth::Yes => follow(later, &Vec::from_iter(words)),
            Truth::Maybe => Truth::maybe_if(first.contains(is_overflow)),
            Truth::No => Truth::No,
        };
        Ok(answer)
    }

    fn compare_regex(regex: &Regexp, statement: &str) -> Result<Truth, Fault> {
        let answer = regex.compare(statement)?;
        let is_doubt = answer == Truth::Maybe && !statement.contains(is_overflow);
        Ok(if is_doubt { Truth::No } else { answer })
    }

    fn could_excuse(&self, list: List) -> bool {
        let agree =
            |one: &str, other: &str| partial::covers(one, other) || partial::covers(other, one);
        list.entries().map(plain::<Self>).any(|entry| {
            let verbs = entry.and_then(|entry| entry.0.first().zip(self.0.first()));
            verbs.is_none_or(|(one, other)| agree(one, other))
        })
    }
}

/// Whether `wanted` are among the words after the first, in order.
fn follow(wanted: &[String], words: &[&str]) -> Truth {
    let are_among = |wanted: &[String]| {
        let mut words = words.iter();
        (wanted.iter()).all(|one| words.any(|word| is_named(one, word)))
    };
    // An unknown is taken for a name, but in the second place it may say what kind of statement it is.
    let has_unknown_kind = words.first().is_some_and(|word| word.is_wholly_unknown())
        && are_among(wanted.get(1..).unwrap_or_default());
    let is_padded = words.iter().any(|word| word.contains(is_overflow));
    Truth::yes_if(are_among(wanted)).max(Truth::maybe_if(has_unknown_kind || is_padded))
}

/// A name counts with its schema and without, quoted or not.
fn is_named(wanted: &str, word: &str) -> bool {
    if !word.contains(['.', '"']) {
        return partial::covers(wanted, word);
    }
    let name = word.replace('"', "");
    let mut forms = [&*name].into_iter().chain(name.rsplit('.').next());
    !is_among(KEYWORDS, wanted) && forms.any(|form| partial::covers(wanted, form))
}
