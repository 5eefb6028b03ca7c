//! A JSON document, borrowed from its text.
//!
//! Unlike `serde_json::Value` it keeps repeated keys, so that they can be refused.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

/// What lies deeper is skipped, so that it costs no stack.
const LEVELS_KEPT: u8 = 64;

#[derive(Debug, PartialEq)]
pub(super) enum Json<'a> {
    Null,
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<(Json<'a>, Json<'a>)>),
    Flag(bool),
    /// A number, rounded up, and no less than 0.
    Count(u64),
    TooDeep,
}

impl<'a> Json<'a> {
    pub(super) fn parse(text: &'a str) -> serde_json::Result<Self> {
        let mut reader = serde_json::Deserializer::from_str(text);
        let json = Levels(LEVELS_KEPT).deserialize(&mut reader)?;
        reader.end()?;
        Ok(json)
    }

    pub(super) fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value under `key`, unless it is absent or null.
    pub(super) fn get(&self, key: &str) -> Result<Option<&Self>, String> {
        let Self::Object(members) = self else {
            return Ok(None);
        };
        let mut named = (members.iter()).filter(|(name, _)| name.as_text() == Some(key));
        match (named.next(), named.next()) {
            (_, Some(_)) => Err(format!("the payload has `{key}` twice")),
            (None | Some((_, Self::Null)), None) => Ok(None),
            (Some((_, value)), None) => Ok(Some(value)),
        }
    }

    /// The string under `key`, unless it is absent or null.
    pub(super) fn text(&self, key: &str) -> Result<Option<&str>, String> {
        match self.get(key)? {
            None => Ok(None),
            Some(Self::Text(text)) => Ok(Some(text)),
            Some(_) => Err(format!("the payload's `{key}` is not a string")),
        }
    }

    /// The string under `key`, or those in a list there.
    pub(super) fn texts(&self, key: &str) -> Result<Vec<&str>, String> {
        match self.get(key)? {
            Some(Self::List(items)) => Ok(items.iter().filter_map(Self::as_text).collect()),
            _ => Ok(Vec::from_iter(self.text(key)?)),
        }
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.get(key) != Ok(None)
    }

    pub(super) fn is(&self, key: &str, text: &str) -> bool {
        self.text(key) == Ok(Some(text))
    }

    /// Some hosts take a flag or a number in quotes too.
    pub(super) fn is_true(&self, key: &str) -> Result<bool, String> {
        Ok(self.get(key)? == Some(&Self::Flag(true)) || self.is(key, "true"))
    }

    /// The number under `key`, or 0.
    pub(super) fn count(&self, key: &str) -> Result<u64, String> {
        Ok(match self.get(key)? {
            Some(Self::Count(count)) => *count,
            Some(Self::Text(text)) => text.trim().parse().map_or(0, |it: f64| it.ceil() as u64),
            _ => 0,
        })
    }

    /// Every string, under the keys that lead to it joined by dots. Those of a list stay together.
    pub(super) fn strings(&self) -> Result<Vec<(String, Vec<String>)>, String> {
        let mut found = Vec::new();
        self.gather("", &mut found)?;
        Ok(found)
    }

    fn gather(&self, key: &str, found: &mut Vec<(String, Vec<String>)>) -> Result<(), String> {
        let items = match self {
            Self::List(items) => items.as_slice(),
            one => std::slice::from_ref(one),
        };
        let texts = Vec::from_iter(items.iter().filter_map(Self::as_text).map(str::to_owned));
        found.extend((!texts.is_empty()).then(|| (key.to_owned(), texts)));
        for item in items {
            match item {
                Self::TooDeep => return Err("the call's input is nested too deeply".to_owned()),
                Self::List(_) => item.gather(key, found)?,
                Self::Object(members) => {
                    for (name, value) in members {
                        let dot = if key.is_empty() { "" } else { "." };
                        value.gather(&[key, dot, name.as_text().unwrap_or("")].concat(), found)?;
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

/// `text` with each escaped lone surrogate replaced by U+FFFD, which is what the shell receives.
pub(crate) fn without_lone_surrogates(text: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\u0000".len();
    let unit_at = |at: usize| {
        let digits = text.get(at..at + ESCAPE)?.strip_prefix(r"\u")?;
        u16::from_str_radix(digits, 16).ok()
    };
    let mut repaired = Cow::Borrowed(text);
    let mut next = 0;
    for (at, _) in text.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + ESCAPE), Some(0xDC00..=0xDFFF)) => {
                next = at + 2 * ESCAPE;
            }
            Some(0xD800..=0xDFFF) => repaired.to_mut().replace_range(at..at + ESCAPE, r"\ufffd"),
            _ => {}
        }
    }
    repaired
}

/// Reads a value and keeps this many levels of it.
#[derive(Clone, Copy)]
struct Levels(u8);

impl<'a> DeserializeSeed<'a> for Levels {
    type Value = Json<'a>;

    fn deserialize<D: Deserializer<'a>>(self, reader: D) -> Result<Json<'a>, D::Error> {
        match self.0.checked_sub(1) {
            Some(below) => reader.deserialize_any(Self(below)),
            None => IgnoredAny::deserialize(reader).map(|_| Json::TooDeep),
        }
    }
}

impl<'a> Visitor<'a> for Levels {
    type Value = Json<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json<'a>, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Json<'a>, E> {
        Ok(Json::Flag(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json<'a>, E> {
        Ok(Json::Count(number.try_into().unwrap_or(0)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json<'a>, E> {
        Ok(Json::Count(number))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json<'a>, E> {
        Ok(Json::Count(number.ceil() as u64))
    }

    fn visit_borrowed_str<E>(self, text: &'a str) -> Result<Json<'a>, E> {
        Ok(Json::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Json<'a>, E> {
        Ok(Json::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut list: A) -> Result<Json<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Json::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut object: A) -> Result<Json<'a>, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = object.next_entry_seed(self, self)? {
            members.push(member);
        }
        Ok(Json::Object(members))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        for (written, read) in [
            (r#""a\ud800b""#, "a\u{FFFD}b"),
            (r#""\uDC00\uD800""#, "\u{FFFD}\u{FFFD}"),
            (r#""\ud800\ud83d\ude00""#, "\u{FFFD}\u{1F600}"),
            (r#""\ud800\n""#, "\u{FFFD}\n"),
            (r#""\\ud800""#, r"\ud800"),
            (r#""\\\ud800é""#, "\\\u{FFFD}é"),
        ] {
            let repaired = without_lone_surrogates(written);
            assert_eq!(Json::parse(&repaired).unwrap().as_text(), Some(read));
        }
    }

    #[test]
    fn depth_costs_no_stack() {
        let deep = ["[".repeat(100_000), "]".repeat(100_000)].concat();
        assert!(Json::parse(&deep).is_ok());
    }
}
