//! Counts by name with a few examples each, in memory that does not grow with the input.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::rc::Rc;

use serde::Serialize;

use super::record::{Outcome, Record};
use crate::cli::stream::Place;

/// Room for any host's name.
const NAME_BYTES: usize = 256;
const COMMAND_BYTES: usize = 400;
const DETAIL_BYTES: usize = 200;
const LABEL_BYTES: usize = 64;

/// How many calls had each outcome.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Counts {
    pub calls: u64,
    pub denied: u64,
    pub asked: u64,
    pub excused: u64,
    pub logged: u64,
    pub allowed: u64,
    /// Those of the denied and asked that the hook let through, as it was only observing.
    pub observed: u64,
}

impl Counts {
    pub(super) fn count(&mut self, outcome: Outcome, record: &Record) {
        self.calls += 1;
        self.observed += u64::from(outcome >= Outcome::Asked && record.is_let_through());
        *match outcome {
            Outcome::Allowed => &mut self.allowed,
            Outcome::Logged => &mut self.logged,
            Outcome::Excused => &mut self.excused,
            Outcome::Asked => &mut self.asked,
            Outcome::Denied => &mut self.denied,
        } += 1;
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.calls += other.calls;
        self.denied += other.denied;
        self.asked += other.asked;
        self.excused += other.excused;
        self.logged += other.logged;
        self.allowed += other.allowed;
        self.observed += other.observed;
    }

    pub(super) fn of(&self, outcome: Outcome) -> u64 {
        match outcome {
            Outcome::Allowed => self.allowed,
            Outcome::Logged => self.logged,
            Outcome::Excused => self.excused,
            Outcome::Asked => self.asked,
            Outcome::Denied => self.denied,
        }
    }

    /// The calls that a rule denied, asked about or logged.
    pub(super) fn fired(&self) -> u64 {
        self.denied + self.asked + self.logged
    }
}

/// The start of a record, kept to be shown.
pub(super) struct Sample {
    pub command: Box<str>,
    pub cause: Option<Box<str>>,
    pub rule: Option<Box<str>>,
    pub source: Option<Box<str>>,
    pub directory: Option<Box<str>>,
    pub agent: Option<Box<str>>,
    pub user: Option<Box<str>>,
    pub machine: Option<Box<str>>,
    pub outcome: Outcome,
    pub is_let_through: bool,
    pub time: u64,
    pub file: Box<str>,
    pub line: u64,
}

/// A record on its way into the tallies, which share one sample of it.
pub(super) struct Sighting<'a> {
    pub record: &'a Record<'a>,
    place: Place<'a>,
    text: &'a str,
    sample: OnceCell<Rc<Sample>>,
}

impl<'a> Sighting<'a> {
    pub(super) fn new(record: &'a Record<'a>, text: &'a str, place: Place<'a>) -> Self {
        Self {
            record,
            place,
            text,
            sample: OnceCell::new(),
        }
    }

    fn has_command_of(&self, sample: &Sample) -> bool {
        match self.text.len() <= COMMAND_BYTES {
            true => self.text == &*sample.command,
            false => {
                sample.command.strip_suffix('…') == Some(whole_words(self.text, COMMAND_BYTES))
            }
        }
    }

    fn sample(&self) -> Rc<Sample> {
        let record = self.record;
        let kept = |text: Option<&str>, most| text.map(|text| shortened(text, most));
        let make = || Sample {
            command: shortened(self.text, COMMAND_BYTES),
            cause: kept(record.cause.as_deref(), DETAIL_BYTES),
            rule: kept(record.rule.as_deref(), LABEL_BYTES),
            source: kept(record.source.as_deref(), DETAIL_BYTES),
            directory: kept(record.directory.as_deref(), DETAIL_BYTES),
            agent: kept(record.agent.as_deref(), LABEL_BYTES),
            user: kept(record.user.as_deref(), LABEL_BYTES),
            machine: kept(record.machine.as_deref(), LABEL_BYTES),
            outcome: record.outcome(),
            is_let_through: record.is_let_through(),
            time: record.time(),
            file: shortened(self.place.file, DETAIL_BYTES),
            line: self.place.line,
        };
        Rc::clone(self.sample.get_or_init(|| Rc::new(make())))
    }
}

fn shortened(text: &str, most: usize) -> Box<str> {
    match text.len() <= most {
        true => text.into(),
        false => [whole_words(text, most), "…"].concat().into(),
    }
}

/// The start of `text`. Half of a word could be half of a secret, which redaction would not know.
fn whole_words(text: &str, most: usize) -> &str {
    let start = &text[..text.floor_char_boundary(most)];
    start.rfind(' ').map_or(start, |end| &start[..=end])
}

/// One command of a row, and how often the row has seen it with this outcome.
pub(super) struct Example {
    pub sample: Rc<Sample>,
    pub outcome: Outcome,
    pub count: u64,
}

#[derive(Default)]
pub(super) struct Row {
    pub counts: Counts,
    pub first: u64,
    pub last: u64,
    pub examples: Vec<Example>,
}

impl Row {
    /// Examples are the first different commands, and a stricter outcome pushes out a milder one.
    pub(super) fn count(&mut self, outcome: Outcome, sighting: &Sighting, most_examples: usize) {
        let time = sighting.record.time();
        self.first = if self.counts.calls == 0 {
            time
        } else {
            self.first.min(time)
        };
        self.last = self.last.max(time);
        self.counts.count(outcome, sighting.record);
        let is_same =
            |it: &&mut Example| it.outcome == outcome && sighting.has_command_of(&it.sample);
        if let Some(same) = self.examples.iter_mut().find(is_same) {
            same.count += 1;
            return;
        }
        let at = self.examples.partition_point(|it| it.outcome >= outcome);
        if at < most_examples {
            self.examples.truncate(most_examples - 1);
            let (sample, count) = (sighting.sample(), 1);
            self.examples.insert(
                at,
                Example {
                    sample,
                    outcome,
                    count,
                },
            );
        }
    }

    /// What keeps a row in a full tally. A new one gets its chance by being recent.
    fn weight(&self) -> (u64, u64) {
        (
            self.counts.calls + 100 * (self.counts.calls - self.counts.allowed),
            self.last,
        )
    }
}

/// A row for each name, or for the weightiest once there are too many.
pub(super) struct Tally {
    rows: HashMap<Box<str>, Row>,
    most_rows: usize,
    most_examples: usize,
    /// The calls that were counted in rows which had to go.
    pub left_out: u64,
}

impl Tally {
    pub(super) fn new(most_rows: usize, most_examples: usize) -> Self {
        Self {
            rows: HashMap::new(),
            most_rows,
            most_examples,
            left_out: 0,
        }
    }

    pub(super) fn count(&mut self, name: &str, outcome: Outcome, sighting: &Sighting) {
        let name = key(name);
        if let Some(row) = self.rows.get_mut(name) {
            return row.count(outcome, sighting, self.most_examples);
        }
        if self.rows.len() == self.most_rows {
            self.make_room();
        }
        let row = self.rows.entry(name.into()).or_default();
        row.count(outcome, sighting, self.most_examples);
    }

    /// Drops the lighter half at once, so that the cost for each record stays the same.
    fn make_room(&mut self) {
        let mut rows = Vec::from_iter(self.rows.drain());
        let half = rows.len() / 2;
        rows.select_nth_unstable_by(half, |(name, row), (other_name, other)| {
            (other.weight(), name).cmp(&(row.weight(), other_name))
        });
        self.left_out += (rows.drain(half..).map(|(_, row)| row.counts.calls)).sum::<u64>();
        self.rows.extend(rows);
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.rows.contains_key(key(name))
    }

    /// The rows, those with the most `rank` first.
    pub(super) fn ranked<K: Ord>(&self, rank: impl Fn(&Row) -> K) -> Vec<(&str, &Row)> {
        let mut rows = Vec::from_iter(self.rows.iter().map(|(name, row)| (&**name, row)));
        rows.sort_unstable_by_key(|&(name, row)| (Reverse(rank(row)), name));
        rows
    }
}

fn key(name: &str) -> &str {
    &name[..name.floor_char_boundary(NAME_BYTES)]
}
