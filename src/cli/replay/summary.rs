//! Counts and a few examples for each rule, in memory that does not grow with the input.

use std::collections::BTreeMap;

use clap::builder::styling::Style;
use serde::Serialize;

use crate::cli::audit::{Stop, json_line, redacted_call};
use crate::cli::logged_rules;
use crate::cli::stream::{Place, Unreadable};
use crate::cli::terminal::{ALLOWED, DENIED, FAINT, LOGGED, Palette, clip, count, escape};
use crate::model::request::Request;
use crate::programs::Catalog;
use crate::verdict::Judgement;

/// How many characters of an example a person is shown.
const EXAMPLE_WIDTH: usize = 160;

#[derive(Default, Serialize)]
pub(super) struct Summary {
    pub commands: u64,
    denied: u64,
    pub changed: u64,
    #[serde(flatten)]
    pub unreadable: Unreadable,
    newly_denied: ByRule,
    newly_allowed: ByRule,
    denied_by_another_rule: ByRule,
    logged: ByRule,
    /// Those of the denied that a person may overrule.
    asked: u64,
    newly_asked: ByRule,
    excused: ByRule,
    #[serde(skip)]
    most_examples: usize,
}

type ByRule = BTreeMap<String, Group>;

#[derive(Default, Serialize)]
struct Group {
    count: u64,
    examples: Vec<Example>,
}

#[derive(Serialize)]
struct Example {
    command: String,
    file: String,
    line: u64,
}

impl Summary {
    pub(super) fn new(most_examples: usize) -> Self {
        Self {
            most_examples,
            ..Self::default()
        }
    }

    /// Counts a request with what used to stop it, if anything did.
    pub(super) fn count(
        &mut self,
        request: &Request,
        place: Place,
        before: Option<&Stop>,
        now: &Judgement,
        catalog: &Catalog,
    ) {
        let after = now.denial.as_ref();
        let (asked, asks) = (before.map(|stop| stop.asks), after.map(|denial| denial.ask));
        self.commands += 1;
        self.denied += u64::from(after.is_some());
        self.asked += u64::from(asks == Some(true));
        self.changed += u64::from(asks != asked);
        let command = || redacted_call(&request.call, &now.effects, catalog);
        let add = |groups: &mut ByRule, rule: &str| {
            let group = groups.entry(rule.to_owned()).or_default();
            group.add(command, place, self.most_examples);
        };
        match (before, after) {
            (_, Some(new)) if asks != asked && new.ask => add(&mut self.newly_asked, &new.rule),
            (_, Some(new)) if asks != asked => add(&mut self.newly_denied, &new.rule),
            (Some(old), None) => add(&mut self.newly_allowed, &old.rule),
            (Some(old), Some(new)) if old.rule != new.rule => {
                add(&mut self.denied_by_another_rule, &new.rule);
            }
            _ => {}
        }
        for rule in logged_rules(now) {
            add(&mut self.logged, rule);
        }
        for rule in &now.excused {
            add(&mut self.excused, rule);
        }
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        // Strings and numbers always serialise.
        json_line(&serde_json::to_string(self).unwrap_or_default())
    }

    pub(super) fn to_text(&self, palette: Palette) -> String {
        let still_denied = &self.denied_by_another_rule;
        let mut text = section(&self.newly_denied, "newly denied by", DENIED, palette);
        text += &section(&self.newly_asked, "newly asked about by", LOGGED, palette);
        text += &section(&self.newly_allowed, "no longer denied by", ALLOWED, palette);
        text += &section(still_denied, "still denied, but now by", FAINT, palette);
        text += &section(&self.logged, "logged by", LOGGED, palette);
        text += &section(&self.excused, "excused from", FAINT, palette);
        let total = |groups: &ByRule| groups.values().map(|group| group.count).sum::<u64>();
        text += &format!(
            "{}: {} newly denied, {} newly allowed, {} denied in all\n",
            count(self.commands, "command"),
            total(&self.newly_denied),
            total(&self.newly_allowed),
            self.denied,
        );
        if self.asked > 0 {
            let (asked, newly) = (self.asked, total(&self.newly_asked));
            text += &format!("{asked} of the denied may be approved by a person, {newly} newly\n");
        }
        text.extend(self.unreadable.sentence().map(|sentence| sentence + "\n"));
        text
    }
}

impl Group {
    fn add(&mut self, command: impl Fn() -> String, place: Place, most_examples: usize) {
        self.count += 1;
        if self.examples.len() >= most_examples {
            return;
        }
        let command = command();
        if self.examples.iter().all(|seen| seen.command != command) {
            self.examples.push(Example {
                command,
                file: place.file.to_owned(),
                line: place.line,
            });
        }
    }
}

/// The rules of one kind of change, the most frequent first.
fn section(groups: &ByRule, change: &str, style: Style, palette: Palette) -> String {
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, group)| std::cmp::Reverse(group.count));
    let mut text = String::new();
    for (rule, group) in groups {
        let heading = palette.paint(style, &format!("{change} {}", escape(rule)));
        text += &format!("{heading}: {}\n", count(group.count, "command"));
        for example in &group.examples {
            let place = format!("{}:{}", escape(&example.file), example.line);
            let command = clip(&example.command, EXAMPLE_WIDTH);
            text += &format!("  {}  {command}\n", palette.paint(FAINT, &place));
        }
        text.push('\n');
    }
    text
}
