//! All that is gathered while the logs stream by.

use std::collections::BTreeMap;

use super::record::{Outcome, Record};
use super::tally::{Counts, Row, Sighting, Tally};
use crate::cli::stream::{Place, Unreadable};

pub(super) const HOUR: u64 = 3600;
pub(super) const DAY: u64 = 24 * HOUR;
/// A log that spans no more than this is charted by the hour.
const MOST_HOURS: u64 = 72;
/// Ten years.
const MOST_DAYS: usize = 3660;

pub(super) struct Totals {
    pub all: Row,
    pub unreadable: Unreadable,
    pub before_since: u64,
    /// The records of a release that did not list hosts.
    pub without_hosts: u64,
    pub rules: Tally,
    pub exceptions: Tally,
    pub hosts: Tally,
    pub agents: Tally,
    pub users: Tally,
    pub machines: Tally,
    /// Only denials count here, so the many sessions that had none take no room.
    pub sessions: Tally,
    pub policies: Tally,
    pub limits: Tally,
    /// By the first second of each, the latest ones.
    pub days: BTreeMap<u64, Row>,
    pub days_left_out: u64,
    /// Likewise, and empty if the records span too many.
    pub hours: BTreeMap<u64, Counts>,
}

impl Totals {
    /// These sizes bound the memory: an example takes up to 2 KB.
    pub(super) fn new() -> Self {
        Self {
            all: Row::default(),
            unreadable: Unreadable::default(),
            before_since: 0,
            without_hosts: 0,
            rules: Tally::new(1000, 5),
            exceptions: Tally::new(200, 5),
            hosts: Tally::new(5000, 2),
            agents: Tally::new(100, 3),
            users: Tally::new(2000, 1),
            machines: Tally::new(2000, 1),
            sessions: Tally::new(2000, 3),
            policies: Tally::new(100, 1),
            limits: Tally::new(100, 3),
            days: BTreeMap::new(),
            days_left_out: 0,
            hours: BTreeMap::new(),
        }
    }

    pub(super) fn count(&mut self, record: &Record, place: Place) {
        let text = record.text();
        let sighting = &Sighting::new(record, &text, place);
        let outcome = record.outcome();
        self.all.count(outcome, sighting, 0);
        self.without_hosts += u64::from(record.hosts.is_none());
        self.count_time(outcome, sighting);

        let speaker = record.rule.as_deref().filter(|_| outcome >= Outcome::Asked);
        if let Some(rule) = speaker {
            self.rules.count(rule, outcome, sighting);
        }
        for rule in record.logged.each().filter(|rule| Some(*rule) != speaker) {
            self.rules.count(rule, Outcome::Logged, sighting);
        }
        for rule in record.excused.each() {
            self.rules.count(rule, Outcome::Excused, sighting);
            self.exceptions.count(rule, Outcome::Excused, sighting);
        }
        for host in record.contacts() {
            self.hosts.count(host, outcome, sighting);
        }
        for limit in record.gave_up.each() {
            self.limits.count(limit, outcome, sighting);
        }
        let agent = record.agent.as_deref().unwrap_or("(unnamed)");
        let session = (record.session.as_deref()).filter(|_| outcome == Outcome::Denied);
        for (tally, name) in [
            (&mut self.agents, Some(agent)),
            (&mut self.users, record.user.as_deref()),
            (&mut self.machines, record.machine.as_deref()),
            (&mut self.policies, record.digest.as_deref()),
            (&mut self.sessions, session),
        ] {
            if let Some(name) = name {
                tally.count(name, outcome, sighting);
            }
        }
    }

    fn count_time(&mut self, outcome: Outcome, sighting: &Sighting) {
        let time = sighting.record.time();
        let day = self.days.entry(time - time % DAY).or_default();
        day.count(outcome, sighting, 1);
        if self.days.len() > MOST_DAYS {
            self.days_left_out += self.days.pop_first().map_or(0, |(_, day)| day.counts.calls);
        }
        if self.all.last / HOUR - self.all.first / HOUR < MOST_HOURS {
            let hour = self.hours.entry(time - time % HOUR).or_default();
            hour.count(outcome, sighting.record);
        } else {
            self.hours.clear();
        }
    }
}
