//! A line on the terminal that shows how far the reading has come.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use super::cannot_read;
use crate::cli::terminal::write_stderr;

const REFRESH: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(in crate::cli) struct Progress {
    /// When to draw next, or `None` without a terminal.
    due: Option<Instant>,
    read_bytes: u64,
    /// The size of the input, if all of it is in files.
    total_bytes: Option<u64>,
}

impl Progress {
    /// Progress through `files`. One that cannot be read is found here, before any work.
    pub(in crate::cli) fn through(files: &[String]) -> Result<Self, String> {
        if files.iter().filter(|file| *file == "-").count() > 1 {
            return Err("guard: stdin can be read only once".to_owned());
        }
        let mut total_bytes = Some(0);
        for file in files {
            let metadata = (file != "-").then(|| std::fs::metadata(file)).transpose();
            total_bytes = match metadata.map_err(|error| cannot_read(file, &error))? {
                Some(found) if found.is_file() => total_bytes.map(|total| total + found.len()),
                _ => None,
            };
        }
        Ok(Self {
            due: io::stderr().is_terminal().then(Instant::now),
            read_bytes: 0,
            total_bytes,
        })
    }

    pub(in crate::cli) fn advance(&mut self, bytes: u64, lines: u64) {
        self.read_bytes += bytes;
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + REFRESH);
        let share = (self.total_bytes)
            .and_then(|total| (self.read_bytes * 100).checked_div(total))
            .map(|percent| format!(", {}% of the input", percent.min(100)))
            .unwrap_or_default();
        write_stderr(&format!("{CLEAR_LINE}reading: {lines} so far{share}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.due.is_some() {
            write_stderr(CLEAR_LINE);
        }
    }
}
