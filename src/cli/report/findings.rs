//! The report itself, which the terminal, the JSON and the page each show in their own way.

use std::time::{Duration, UNIX_EPOCH};

use serde::Serialize;

use super::record::Outcome;
use super::tally::{self, Counts, Tally};
use super::totals::Totals;
use crate::cli::audit::redact;
use crate::cli::stream::Unreadable;
use crate::cli::terminal::count;
use crate::policy::{Key, Policy, Rule};
use crate::programs::Catalog;

/// A rule is noisy if it fires this often, and on at least one call in so many.
pub(super) const NOISY_CALLS: u64 = 10;
const NOISY_ONE_IN: u64 = 100;
/// A session with this many denials kept trying.
pub(super) const TRIES: u64 = 3;
/// The rows of a table that have examples, and that the page shows.
pub(super) const TOP_ROWS: usize = 100;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(flatten)]
    pub counts: Counts,
    pub first: Option<String>,
    pub last: Option<String>,
    #[serde(flatten)]
    unreadable: &'a Unreadable,
    before_since: u64,
    pub notes: Vec<String>,
    pub noisy: Vec<&'a str>,
    /// `None` if the logs' policy is not at hand.
    pub never_fired: Option<Vec<&'a str>>,
    pub rules: Vec<Row<'a>>,
    pub exceptions: Vec<Row<'a>>,
    pub hosts: Vec<Row<'a>>,
    pub sessions: Vec<Row<'a>>,
    pub agents: Vec<Row<'a>>,
    pub users: Vec<Row<'a>>,
    pub machines: Vec<Row<'a>>,
    pub policies: Vec<Row<'a>>,
    pub gave_up: Vec<Row<'a>>,
    pub days: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub(super) struct Row<'a> {
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
    pub first: String,
    pub last: String,
    pub examples: Vec<Example<'a>>,
}

#[derive(Serialize)]
pub(super) struct Example<'a> {
    pub command: String,
    pub count: u64,
    pub outcome: Outcome,
    pub observed: bool,
    pub rule: Option<&'a str>,
    pub cause: Option<String>,
    pub source: Option<&'a str>,
    pub time: String,
    pub agent: Option<&'a str>,
    pub user: Option<&'a str>,
    pub machine: Option<&'a str>,
    pub directory: Option<&'a str>,
    pub file: &'a str,
    pub line: u64,
}

impl<'a> Report<'a> {
    pub(super) fn new(totals: &'a Totals, policy: Option<&'a Policy>) -> Self {
        let built_in = Catalog::default();
        let catalog = policy.map_or(&built_in, |policy| &policy.catalog);
        let rows = |ranked: Vec<(&str, &'a tally::Row)>| {
            let row = |(at, (name, row))| Row::new(name, row, at < TOP_ROWS, catalog);
            Vec::from_iter(ranked.into_iter().enumerate().map(row))
        };
        let by_calls = |tally: &'a Tally| rows(tally.ranked(|row| row.counts.calls));
        let all = &totals.all;
        let rules = totals
            .rules
            .ranked(|row| (row.counts.fired(), row.counts.calls));
        let least_noise = NOISY_CALLS.max(all.counts.calls.div_ceil(NOISY_ONE_IN));
        let noisy = (rules.iter()).filter(|(_, row)| row.counts.fired() >= least_noise);
        let mut sessions = totals.sessions.ranked(|row| row.counts.calls);
        sessions.retain(|(_, row)| row.counts.calls >= TRIES);
        let days = totals.days.iter().enumerate().map(|(at, (&day, row))| {
            Row::new(&date(day), row, at + TOP_ROWS >= totals.days.len(), catalog)
        });
        let time = |seconds| (all.counts.calls > 0).then(|| timestamp(seconds));
        Self {
            counts: all.counts,
            first: time(all.first),
            last: time(all.last),
            unreadable: &totals.unreadable,
            before_since: totals.before_since,
            notes: notes(totals),
            noisy: noisy.map(|&(name, _)| name).collect(),
            never_fired: policy.map(|policy| never_fired(policy, &totals.rules)),
            rules: rows(rules),
            exceptions: by_calls(&totals.exceptions),
            hosts: by_calls(&totals.hosts),
            sessions: rows(sessions),
            agents: by_calls(&totals.agents),
            users: by_calls(&totals.users),
            machines: by_calls(&totals.machines),
            policies: rows(totals.policies.ranked(|row| row.last)),
            gave_up: by_calls(&totals.limits),
            days: days.collect(),
        }
    }

    /// The days that it covers, in words.
    pub(super) fn period(&self) -> Option<String> {
        let (first, last) = (
            self.first.as_ref()?.get(..10)?,
            self.last.as_ref()?.get(..10)?,
        );
        Some(match first == last {
            true => format!("on {first}"),
            false => format!("from {first} to {last}"),
        })
    }

    /// What to know about the denials that stopped nothing.
    pub(super) fn observation(&self) -> Option<String> {
        let Counts {
            observed,
            denied,
            asked,
            ..
        } = self.counts;
        let (share, stopped) = (grouped(observed), grouped(denied + asked));
        (observed > 0).then(|| {
            format!("{share} of the {stopped} denied or asked ran anyway, under mode = \"observe\"")
        })
    }
}

impl<'a> Row<'a> {
    fn new(name: &str, row: &'a tally::Row, has_examples: bool, catalog: &Catalog) -> Self {
        let examples = row.examples.iter().filter(|_| has_examples);
        Self {
            name: name.to_owned(),
            counts: row.counts,
            first: timestamp(row.first),
            last: timestamp(row.last),
            examples: examples.map(|it| Example::new(it, catalog)).collect(),
        }
    }
}

impl<'a> Example<'a> {
    /// The guard that wrote the log may have known fewer kinds of secret, so it is redacted again.
    fn new(example: &'a tally::Example, catalog: &Catalog) -> Self {
        let sample = &*example.sample;
        // A rule that only logged a call is not the one that denied it.
        let is_own = example.outcome == sample.outcome;
        let own = |text: &'a Option<Box<str>>| text.as_deref().filter(|_| is_own);
        Self {
            command: redact(&sample.command, catalog),
            count: example.count,
            outcome: example.outcome,
            observed: sample.is_let_through && is_own,
            rule: own(&sample.rule),
            cause: own(&sample.cause).map(|cause| redact(cause, catalog)),
            source: own(&sample.source),
            time: timestamp(sample.time),
            agent: sample.agent.as_deref(),
            user: sample.user.as_deref(),
            machine: sample.machine.as_deref(),
            directory: sample.directory.as_deref(),
            file: &sample.file,
            line: sample.line,
        }
    }
}

fn never_fired<'a>(policy: &'a Policy, fired: &Tally) -> Vec<&'a str> {
    let tables = (policy.sources.iter()).flat_map(|source| source.tables(Key::Rule));
    let ids = tables.filter_map(Rule::of).map(|rule| rule.id);
    ids.filter(|id| !fired.has(id)).collect()
}

/// Where the figures fall short of the logs.
fn notes(totals: &Totals) -> Vec<String> {
    let mut notes = Vec::from_iter(totals.unreadable.sentence());
    if totals.without_hosts > 0 {
        let records = count(grouped(totals.without_hosts), "record");
        notes.push(format!("{records} came from an earlier guard, which named no session and only the host that it denied"));
    }
    for (names, left_out) in [
        ("rules", totals.rules.left_out),
        ("exceptions", totals.exceptions.left_out),
        ("hosts", totals.hosts.left_out),
        ("sessions", totals.sessions.left_out),
        ("agents", totals.agents.left_out),
        ("users", totals.users.left_out),
        ("machines", totals.machines.left_out),
        ("policies", totals.policies.left_out),
        ("limits", totals.limits.left_out),
        ("days", totals.days_left_out),
    ] {
        if left_out > 0 {
            let calls = count(grouped(left_out), "call");
            notes.push(format!(
                "there are too many {names} to keep, so their table leaves out {calls}"
            ));
        }
    }
    notes
}

/// RFC 3339, for a time that was read in that form.
pub(super) fn timestamp(seconds: u64) -> String {
    const END_OF_9999: u64 = 253_402_300_799;
    let time = UNIX_EPOCH + Duration::from_secs(seconds.min(END_OF_9999));
    humantime::format_rfc3339_seconds(time).to_string()
}

pub(super) fn date(seconds: u64) -> String {
    timestamp(seconds).chars().take(10).collect()
}

/// `1,234,567`.
pub(super) fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `2.5%`, and never `0.0%` of something.
pub(super) fn share(part: u64, whole: u64) -> String {
    match 100.0 * part as f64 / whole.max(1) as f64 {
        ..0.1 if part > 0 => "<0.1%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
