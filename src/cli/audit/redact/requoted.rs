//! Strings in single quotes that hold such a quote, as when `sh -c` is given a quoted script.

use std::ops::Range;

/// How a quote is put into such a string, by hand and by the libraries that join words.
const INNER_QUOTES: [&str; 2] = [r"'\''", r#"'"'"'"#];

pub(super) struct Requoted {
    /// The string as the shell passes it on.
    pub value: String,
    /// Where each of its bytes starts in the text, and then where the last one ends.
    places: Vec<usize>,
}

impl Requoted {
    pub(super) fn all_in(text: &str) -> Vec<Self> {
        let (mut all, mut opening, mut at) = (Vec::new(), None, 0);
        while let Some(quote) = text[at..].find('\'').map(|found| at + found) {
            match opening.replace(quote) {
                Some(before) if inner_quote(&text[quote..]).is_some() => {
                    let string = Self::starting_at(text, before + 1);
                    (at, opening) = (text.len().min(string.whole().end + 1), None);
                    all.push(string);
                }
                _ => at = quote + 1,
            }
        }
        all
    }

    fn starting_at(text: &str, mut at: usize) -> Self {
        let (mut value, mut places) = (String::new(), Vec::new());
        loop {
            let length = text[at..].find('\'').unwrap_or(text.len() - at);
            value += &text[at..at + length];
            places.extend(at..=at + length);
            let Some(spelling) = inner_quote(&text[at + length..]) else {
                return Self { value, places };
            };
            value.push('\'');
            at += length + spelling.len();
        }
    }

    /// Where `part` of the value is in the text.
    pub(super) fn place_of(&self, part: Range<usize>) -> Range<usize> {
        self.places[part.start]..self.places[part.end]
    }

    fn whole(&self) -> Range<usize> {
        self.place_of(0..self.value.len())
    }

    /// Writes over what would mislead a reader of the text around it: all of a script, and the
    /// quotes in a single word.
    pub(super) fn blank_out(&self, text: &mut String) {
        let quotes = self.value.match_indices('\'');
        let places = match self.value.contains([' ', '\n']) {
            true => vec![self.whole()],
            false => quotes.map(|(at, _)| self.place_of(at..at + 1)).collect(),
        };
        for place in places {
            text.replace_range(place.clone(), &"_".repeat(place.len()));
        }
    }
}

fn inner_quote(text: &str) -> Option<&'static str> {
    INNER_QUOTES.into_iter().find(|it| text.starts_with(it))
}
