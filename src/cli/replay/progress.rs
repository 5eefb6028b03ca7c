//! A line on the terminal that shows how far a replay has come.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crate::cli::terminal::write_stderr;

const REFRESH: Duration = Duration::from_millis(100);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(super) struct Progress {
    /// When to draw next, or `None` without a terminal.
    due: Option<Instant>,
    read_bytes: u64,
    total_bytes: Option<u64>,
}

impl Progress {
    pub(super) fn new(total_bytes: Option<u64>) -> Self {
        Self {
            due: io::stderr().is_terminal().then(Instant::now),
            read_bytes: 0,
            total_bytes,
        }
    }

    pub(super) fn advance(&mut self, bytes: usize, commands: u64) {
        self.read_bytes += bytes as u64;
        if self.due.is_none_or(|due| Instant::now() < due) {
            return;
        }
        self.due = Some(Instant::now() + REFRESH);
        let share = (self.total_bytes)
            .and_then(|total| (self.read_bytes * 100).checked_div(total))
            .map(|percent| format!(", {}% of the input", percent.min(100)))
            .unwrap_or_default();
        write_stderr(&format!("{CLEAR_LINE}replaying: {commands} judged{share}"));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.due.is_some() {
            write_stderr(CLEAR_LINE);
        }
    }
}
