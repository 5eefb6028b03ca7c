//! `guard report`: what the logs of a fleet say.

mod findings;
mod page;
mod record;
mod tally;
mod text;
mod totals;

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use super::PolicyOption;
use super::audit::json_line;
use super::stream::{Lines, Place, Progress, cannot_read};
use super::terminal::{self, Palette, escape};
use crate::machine::System;
use findings::Report;
use record::Record;
use totals::Totals;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 reported, 2 could not run")]
pub(super) struct Options {
    /// Audit logs, plain or gzip; - is stdin
    #[arg(required = true, value_name = "LOG")]
    files: Vec<String>,
    /// Leave out what is older: a day (2026-03-02), a time in UTC, or an age (7d, 12h)
    #[arg(long, value_name = "WHEN", value_parser = seconds_of)]
    since: Option<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a page that needs no other file
    #[arg(long, value_name = "FILE")]
    html: Option<String>,
    #[command(flatten)]
    policy: PolicyOption,
}

impl Options {
    pub(super) fn run(&self) -> ExitCode {
        terminal::status(self.report().map(|()| ExitCode::SUCCESS))
    }

    fn report(&self) -> Result<(), String> {
        let guard = self.policy.load(None);
        let is_named = self.policy.policy.is_some();
        if let Some(denial) = guard.error().filter(|_| is_named) {
            return Err(denial.message.clone());
        }
        if let Some(page) = self
            .html
            .as_ref()
            .filter(|page| self.reads(page) || is_log(page))
        {
            let page = escape(page);
            return Err(format!(
                "guard: {page} looks like a log; give --html another file"
            ));
        }
        let totals = self.read()?;
        let records = totals.all.counts.calls + totals.before_since;
        if let Some(unreadable) = totals.unreadable.sentence().filter(|_| records == 0) {
            return Err(format!(
                "guard: found no record of an audit log: {unreadable}"
            ));
        }
        // Logs are often read far from the machines that wrote them, under some other policy.
        let is_logged = || (guard.digest(&System)).is_some_and(|it| totals.policies.has(it));
        let report = Report::new(&totals, (is_named || is_logged()).then(|| guard.policy()));
        if let Some(file) = &self.html {
            write_page(file, &page::render(&report, &totals))
                .map_err(|error| format!("guard: cannot write {}: {error}", escape(file)))?;
        }
        if self.json {
            // Strings and numbers always serialise.
            return terminal::print(&json_line(
                &serde_json::to_string(&report).unwrap_or_default(),
            ));
        }
        terminal::print(text::summary(&report, Palette::of_stdout()).as_bytes())
    }

    fn reads(&self, file: &str) -> bool {
        let identity = |file: &str| fs::metadata(file).ok().map(|it| (it.dev(), it.ino()));
        identity(file).is_some_and(|it| self.files.iter().any(|log| identity(log) == Some(it)))
    }

    fn read(&self) -> Result<Totals, String> {
        let mut progress = Progress::through(&self.files)?;
        let (mut totals, mut line) = (Totals::new(), Vec::new());
        for file in &self.files {
            let failed = |error| cannot_read(file, &error);
            let mut lines = Lines::open(file).map_err(failed)?;
            while lines.read(&mut line).map_err(failed)? {
                let place = Place {
                    file,
                    line: lines.number,
                };
                match Record::read(&line) {
                    Ok(record) if Some(record.time()) < self.since => totals.before_since += 1,
                    Ok(record) => totals.count(&record, place),
                    Err(_) if line.trim_ascii().is_empty() => {}
                    Err(cause) => totals.unreadable.count_because(place, cause),
                }
                if let bytes @ 1.. = lines.take_progress() {
                    progress.advance(bytes, totals.all.counts.calls);
                }
            }
        }
        Ok(totals)
    }
}

/// `--html logs/*` must not cost the first of them.
fn is_log(file: &str) -> bool {
    let holds_record = || {
        let (mut lines, mut line) = (Lines::open(file).ok()?, Vec::new());
        while lines.read(&mut line).ok()? {
            if Record::read(&line).is_ok() {
                return Some(());
            }
        }
        None
    };
    file != "-" && fs::metadata(file).is_ok_and(|it| it.is_file()) && holds_record().is_some()
}

/// The page quotes the log, and so is as private.
fn write_page(file: &str, page: &str) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true).mode(0o600);
    options.open(file)?.write_all(page.as_bytes())
}

/// The seconds since 1970 that `--since` means.
fn seconds_of(when: &str) -> Result<u64, &'static str> {
    let time = match humantime::parse_duration(when) {
        Ok(age) => SystemTime::now().checked_sub(age).unwrap_or(UNIX_EPOCH),
        Err(_) => humantime::parse_rfc3339_weak(when)
            .or_else(|_| humantime::parse_rfc3339_weak(&format!("{when}T00:00:00")))
            .map_err(
                |_| "write a day (2026-03-02), a time (2026-03-02T09:15:00Z) or an age (7d)",
            )?,
    };
    Ok(time
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_secs())
}
