//! Reading files of any size a line at a time, for `replay`, `report` and `suggest`.

mod lines;
mod progress;

use std::io;

use serde::Serialize;

use super::terminal::{clip, count, escape};
pub(super) use lines::{LONGEST_LINE, Lines};
pub(super) use progress::Progress;

/// A line of the input.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub file: &'a str,
    pub line: u64,
}

/// The lines that were skipped.
#[derive(Default, Serialize)]
pub(super) struct Unreadable {
    pub unreadable_lines: u64,
    first_unreadable: Option<String>,
    #[serde(skip)]
    first_cause: Option<String>,
}

impl Unreadable {
    pub(super) fn count(&mut self, Place { file, line }: Place) {
        self.unreadable_lines += 1;
        self.first_unreadable
            .get_or_insert_with(|| format!("{file}:{line}"));
    }

    pub(super) fn count_because(&mut self, place: Place, cause: String) {
        self.count(place);
        self.first_cause.get_or_insert(cause);
    }

    pub(super) fn sentence(&self) -> Option<String> {
        let first = escape(self.first_unreadable.as_ref()?);
        let lines = count(self.unreadable_lines, "line");
        let cause = (self.first_cause.as_ref()).map(|cause| format!(" ({})", clip(cause, 120)));
        Some(format!(
            "{lines} could not be read, starting at {first}{}",
            cause.unwrap_or_default()
        ))
    }
}

pub(super) fn cannot_read(file: &str, error: &io::Error) -> String {
    format!("guard: cannot read {}: {error}", escape(file))
}
