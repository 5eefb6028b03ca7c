//! Replacing one value, and keeping its quotes and the code in it.

use super::words::{ends_shell_word, is_reference, length_until, opening_quote};
use super::{MASK, Scan, secrets};

impl Scan<'_> {
    /// Replaces the next `length` bytes.
    pub(super) fn mask(&mut self, length: usize) {
        if length > 0 {
            self.output.extend([&self.text[self.copied..self.at], MASK]);
            self.at += length;
            self.copied = self.at;
        }
    }

    /// Like [`Self::mask`], but keeps what the shell would expand: that is code, and no secret.
    pub(super) fn mask_literal(&mut self, length: usize) {
        let value = &self.rest()[..length];
        let code = [value.find("$("), value.find('`')]
            .into_iter()
            .flatten()
            .min();
        let literal = &value[..code.unwrap_or(length)];
        if !is_reference(literal) && !secrets::is_constant(literal) {
            let opens_substitution = self.rest()[literal.len()..].starts_with('(');
            let dollar = usize::from(opens_substitution && literal.ends_with('$'));
            self.mask(literal.len() - dollar);
        }
    }

    /// A value that may follow blanks, unless the next option does.
    pub(super) fn separate_value(&mut self) {
        if !(self.skip_blanks() && self.rest().starts_with('-')) {
            self.value(ends_shell_word);
        }
    }

    /// A value in quotes, or else up to the character that `ends` it.
    pub(super) fn value(&mut self, ends: impl Fn(char) -> bool) {
        if !self.quoted_value() {
            self.mask_literal(length_until(self.rest(), ends));
        }
    }

    pub(super) fn quoted_value(&mut self) -> bool {
        let quote = opening_quote(self.rest());
        if let Some(quote) = quote {
            self.at += quote.len();
            self.quoted(quote);
        }
        quote.is_some()
    }

    /// The rest of a string that began with `quote`. If that never closes, one word.
    pub(super) fn quoted(&mut self, quote: &str) {
        let rest = self.rest();
        let closing = quote.trim_start_matches('$');
        let end = (rest.match_indices(closing).map(|(index, _)| index))
            .find(|&index| quote == "'" || !rest[..index].ends_with('\\'));
        match end {
            Some(length) if closing == "'" && !is_reference(&rest[..length]) => self.mask(length),
            Some(length) => self.mask_literal(length),
            None => self.mask_literal(length_until(rest, ends_shell_word)),
        }
    }
}
