//! One input of a replay, read an entry at a time.

use std::io;

use super::history::{self, Format};
use super::{Past, records};
use crate::cli::stream::{LONGEST_LINE, Lines, Place, Progress, Unreadable, cannot_read};
use crate::model::request::Request;

/// Hands each call in `files` to `take`. Those that name no directory ran in `directory`.
pub(in crate::cli) fn each_call(
    files: &[String],
    directory: &str,
    mut take: impl FnMut(Past, Place),
) -> Result<Unreadable, String> {
    let mut progress = Progress::through(files)?;
    let (mut unreadable, mut calls) = (Unreadable::default(), 0);
    for file in files {
        let failed = |error| cannot_read(file, &error);
        let mut source = Source::open(file, directory).map_err(failed)?;
        while let Some(entry) = source.next_entry().map_err(failed)? {
            let line = entry.line;
            let place = Place { file, line };
            if entry.calls.is_none() {
                unreadable.count(place);
            }
            for past in entry.calls.into_iter().flatten() {
                calls += 1;
                take(past, place);
            }
            progress.advance(source.lines.take_progress(), calls);
        }
    }
    Ok(unreadable)
}

/// A line, or the lines of one command in a history.
struct Entry {
    /// The number of its first line.
    line: u64,
    /// The calls in it, if it can be read. Comments and an agent's prose hold none.
    calls: Option<Vec<Past>>,
}

struct Source {
    lines: Lines,
    /// A line that was read but belongs to the next entry.
    held: Option<Vec<u8>>,
    format: Format,
    /// Where commands run that do not say. A transcript changes it as it goes.
    directory: String,
}

impl Source {
    fn open(file: &str, directory: &str) -> io::Result<Self> {
        Ok(Self {
            lines: Lines::open(file)?,
            held: None,
            format: Format::of_file(file.strip_suffix(".gz").unwrap_or(file)),
            directory: directory.to_owned(),
        })
    }

    fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        let Some(mut text) = self.next_line()? else {
            return Ok(None);
        };
        let line = self.lines.number;
        self.format = self.format.after(&text);
        while self.format.may_continue(&text)
            && let Some(next) = self.next_line()?
        {
            if !self.format.continues_with(&next) {
                self.held = Some(next);
                break;
            }
            text.push(b'\n');
            text.extend(next);
            if text.len() > LONGEST_LINE {
                break;
            }
        }
        Ok(Some(Entry {
            line,
            calls: self.calls(text),
        }))
    }

    fn calls(&mut self, entry: Vec<u8>) -> Option<Vec<Past>> {
        if entry.len() > LONGEST_LINE || self.format == Format::Unsupported {
            return None;
        }
        if entry.trim_ascii().is_empty() {
            return Some(Vec::new());
        }
        if self.format == Format::Json || history::is_json(&entry) {
            return records::calls(str::from_utf8(&entry).ok()?, &mut self.directory);
        }
        let command = self.format.command(entry)?;
        let is_comment = |line: &str| line.trim_ascii_start().starts_with('#');
        if command.lines().all(is_comment) {
            return Some(Vec::new());
        }
        Some(vec![Request::shell(command, &self.directory).into()])
    }

    fn next_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        if self.held.is_some() {
            return Ok(self.held.take());
        }
        let mut line = Vec::new();
        Ok(self.lines.read(&mut line)?.then_some(line))
    }
}
