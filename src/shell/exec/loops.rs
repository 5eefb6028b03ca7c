//! Loops: round by round while their course is known, and otherwise until nothing new can happen.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::limits::Limit;
use crate::model::text::{HoleKind, NUMBER, OVERFLOW, Text, hole_kind, secrets_of, with_secrets};
use crate::model::truth::Truth;
use crate::shell::Shell;
use crate::shell::expand::{self, World, arithmetic};
use crate::shell::files::Entry;
use crate::shell::state::variables::POSITIONAL;
use crate::shell::state::{Paths, State, Status, capped_directories};
use crate::shell::values::Origin;
use crate::shell::values::choices;
use crate::shell::values::map::Key;
use crate::shell::values::value::Value;
use crate::syntax::{List, LoopHeader, Part, Word};

/// After this many changes, a value is summed up: sooner if it counts or grows.
const CHANGES_WHILE_GROWING: usize = 2;
const CHANGES_OTHERWISE: usize = 16;
/// More orders of the same words are followed all at once.
const ORDERS_IN_TURN: usize = 8;

#[derive(Default)]
pub struct LoopExits<'s> {
    pub broken: Paths<'s>,
    pub continued: Paths<'s>,
}

/// How often each variable and file has changed in a loop's uncounted rounds.
#[derive(Default)]
struct Changes(BTreeMap<Key, usize>);

impl Changes {
    /// Counts a change. Gives `None` if the value is already summed up, or else whether to do so now.
    fn note(&mut self, key: &Key, growing: bool) -> Option<bool> {
        let count = self.0.entry(Rc::clone(key)).or_default();
        *count = count.checked_add(1)?;
        let enough = *count >= CHANGES_OTHERWISE || growing && *count >= CHANGES_WHILE_GROWING;
        if enough {
            *count = usize::MAX;
        }
        Some(enough)
    }
}

/// Whether what `summary` leaves out of `values` was unknown anyway, and so is not padding.
fn grows_by_unknown_text(values: &[Value], summary: &Value) -> bool {
    let holes = |value: &Value, kind| {
        let text = value.items().concat();
        text.chars().filter(|&c| hole_kind(c) == Some(kind)).count()
    };
    let kept = holes(summary, HoleKind::Any);
    let most = |kind| values.iter().map(|value| holes(value, kind)).max();
    most(HoleKind::Any) > Some(kept) && most(HoleKind::Overflow) == Some(0)
}

fn is_blank(word: &[Part]) -> bool {
    word.iter()
        .all(|part| matches!(part, Part::Quoted(text) if text.trim().is_empty()))
}

impl<'s> Shell<'s> {
    pub fn run_loop(&mut self, header: &LoopHeader, body: &List) {
        self.flow.loops.push(LoopExits::default());
        let skimmed_outside = self.running.skimmed.len();
        match header {
            LoopHeader::While { until, condition } => self.repeat(
                |shell| shell.run_list(condition).map(|outcome| outcome != *until),
                |shell| shell.run_round(body),
            ),
            LoopHeader::Counting {
                start,
                condition,
                step,
            } => {
                arithmetic::of_word(self, start);
                let endless = is_blank(condition);
                self.repeat(
                    |shell| Some(arithmetic::of_word(shell, condition).filter(|_| !endless)? != 0),
                    |shell| {
                        shell.run_round(body);
                        arithmetic::of_word(shell, step);
                    },
                );
            }
            LoopHeader::Each {
                name,
                words,
                select,
            } => {
                let taken = self.state.attributes(name).readonly.min(Truth::Maybe);
                self.branch(taken.negated_if(true), |shell| {
                    shell.run_each(name, words.as_deref(), *select, body)
                })
            }
        }
        let exits = self.flow.loops.pop().unwrap_or_default();
        self.rejoin(exits.broken);
        // The loop may have stopped at any line.
        for key in self.running.skimmed.split_off(skimmed_outside) {
            if let Some(entries) = self.state.files.get(&key) {
                let texts = entries.iter().filter_map(Entry::text);
                let rest = Entry::holding(&with_secrets(OVERFLOW, texts));
                self.state.files.insert(&key, Rc::new([rest]));
            }
        }
    }

    fn run_round(&mut self, body: &List) {
        self.run_list(body);
        if let Some(exits) = self.flow.loops.last_mut() {
            let continued = std::mem::take(&mut exits.continued);
            self.rejoin(continued);
        }
    }

    fn run_each(&mut self, name: &str, words: Option<&[Word]>, select: bool, body: &List) {
        let mut lists = match words {
            Some(words) => expand::words(self, words),
            None => self.state.lists_of(POSITIONAL),
        };
        if select {
            self.complain(&secrets_of(lists.iter().flatten()));
        }
        let round = |shell: &mut Self, texts: Vec<Text>| {
            if shell.state.attributes(name).reference {
                shell
                    .state
                    .set_quietly(name, texts.iter().map(|text| Value::scalar(text)).collect());
            } else {
                shell.assign_text(name, texts);
            }
            shell.run_round(body);
        };
        let is_unordered = lists.len() > ORDERS_IN_TURN
            && lists
                .iter()
                .map(BTreeSet::from_iter)
                .is_sorted_by(PartialEq::eq);
        lists.truncate(if is_unordered { 1 } else { usize::MAX });
        self.for_each(lists, |shell, items| {
            for (position, item) in items.iter().enumerate() {
                if select || is_unordered || !shell.budget.is_ample() {
                    let rest = choices::collect(items[position..].iter().cloned());
                    shell.repeat(|_| None, |shell| round(shell, rest.clone()));
                    break;
                } else if shell.values.may_be_several(item) || item.contains(NUMBER) {
                    shell.repeat(|_| None, |shell| round(shell, vec![item.clone()]));
                } else {
                    round(shell, vec![item.clone()]);
                }
            }
        });
    }

    pub fn repeat(
        &mut self,
        mut condition: impl FnMut(&mut Self) -> Status,
        mut body: impl FnMut(&mut Self),
    ) {
        let (mut ends, mut changes) = (Paths::default(), Changes::default());
        let (mut counted, mut uncounted) = (0, 0);
        while self.budget.steps(1) {
            let (before, lines_read) = (self.state.clone(), self.running.lines_read);
            let goes_on = condition(self);
            if goes_on == Some(false) {
                if counted + uncounted == 0 {
                    self.aside(&mut body);
                }
                break;
            }
            if goes_on.is_none() {
                self.gather(&mut ends);
            }
            let is_counted = goes_on == Some(true) || self.running.lines_read != lines_read;
            let at_body = self.state.clone();
            body(self);
            if before.live && !self.state.live {
                break;
            }
            let moved_on =
                self.running.lines_read != lines_read || before.variables != self.state.variables;
            if is_counted
                && moved_on
                && uncounted == 0
                && (counted < Limit::Rounds.most() || self.running.lines_read != lines_read)
                && self.budget.is_ample()
            {
                counted += 1;
                continue;
            }
            uncounted += 1;
            let has_input_left =
                self.running.lines_read != lines_read && self.skim_streams(&before);
            self.merge(before.clone());
            if !self.widen(&before, &mut changes, uncounted < Limit::Widenings.most())
                && !has_input_left
            {
                // The loop ends just after its condition, unless that was never seen to fail.
                if goes_on.is_none() {
                    return self.resume(ends);
                }
                self.merge(at_body);
                break;
            }
        }
        self.rejoin(ends);
    }

    /// Has `read` take all lines at once from each stream that it got on in since `before`.
    /// Gives whether there is a new one.
    fn skim_streams(&mut self, before: &State<'s>) -> bool {
        let known = self.running.skimmed.len();
        for key in before.files.changed_keys(&self.state.files) {
            let is_begun = |entry: &Entry| matches!(entry, Entry::Text { from: 1.., .. });
            if before.files.get(&key).is_some()
                && (self.state.files.get(&key)).is_some_and(|entries| entries.iter().any(is_begun))
                && !self.running.skimmed.contains(&key)
            {
                self.running.skimmed.push(key);
            }
        }
        self.running.skimmed.len() > known
    }

    /// Sums up what keeps changing since `before`. Gives whether another round could show anything new.
    /// New files and ever wider summaries need not end, so they count only while `is_early`.
    fn widen(&mut self, before: &State<'s>, changes: &mut Changes, is_early: bool) -> bool {
        let (mut unsettled, mut is_spreading) = (false, false);
        for name in before.variables.changed_keys(&self.state.variables) {
            let size = |state: &State| state.variable(&name)?.values.iter().map(Value::size).max();
            let texts = self.state.texts_of(&name);
            let counts = texts.iter().all(|text| choices::is_numeric(text)) && &*name != POSITIONAL;
            let outcome = changes.note(&name, counts || size(&self.state) > size(before));

            let is_wider =
                outcome.is_none() && before.summary_of(&name) != self.state.summary_of(&name);
            let has_outgrown = is_wider && is_early;
            is_spreading |= is_wider;
            unsettled |= outcome.is_some() || has_outgrown;
            if outcome == Some(true) || has_outgrown {
                self.sum_up_variable(&name);
            }
        }
        for key in before.files.changed_keys(&self.state.files) {
            let Some(entries) = self.state.files.get(&key).cloned() else {
                continue;
            };
            let is_new = before.files.get(&key).is_none();
            is_spreading |= is_new && !key.starts_with('|');
            if is_new && (key.starts_with('|') || !is_early) || self.running.skimmed.contains(&key)
            {
                continue;
            }
            let outcome = changes.note(&format!("/{key}").into(), true);
            unsettled |= outcome.is_some();
            if outcome == Some(true) && entries.iter().filter_map(Entry::text).nth(1).is_some() {
                let all = [&entries[..], &[Entry::summary(&entries)]].concat();
                self.state.files.insert(&key, Entry::capped(all).into());
            }
        }
        if before.directories != self.state.directories {
            let are_many = self.state.directories.len() > Limit::Directories.most() / 2;
            let outcome = changes.note(&"/".into(), are_many);
            unsettled |= outcome.is_some();
            if outcome == Some(true) {
                let all = [&self.state.directories[..], &[OVERFLOW.to_string()]].concat();
                self.state.directories = capped_directories(all);
            }
        }
        // Text that is parsed again gives new functions without end, so they count by their tree.
        for name in (before.names.functions).changed_keys(&self.state.names.functions) {
            let all = self.state.names.functions.get(&name).cloned();
            for function in all.unwrap_or_default().iter().flatten() {
                let key = format!("{name}() {:?}", function.body);
                self.budget.steps(key.len() / 256);
                unsettled |= changes.note(&key.into(), true).is_some();
            }
        }
        if is_spreading && !is_early {
            self.record_limit(Limit::Widenings);
        }
        let (old, new) = (&before.names, &self.state.names);
        let is_renamed =
            old.aliases != new.aliases || old.hashed != new.hashed || old.disabled != new.disabled;
        unsettled || is_renamed
    }

    /// Adds a value that stands for all that the variable has had and may yet get.
    pub fn sum_up_variable(&mut self, name: &str) {
        let Some(variable) = self.state.variable(name) else {
            return;
        };
        let has_several = variable
            .values
            .iter()
            .filter(|it| **it != Value::Unset)
            .count()
            > 1;
        let Some(mut summary) = self.state.summary_of(name).filter(|_| has_several) else {
            return;
        };
        if grows_by_unknown_text(&variable.values, &summary) {
            let rest = self.values.of(Origin::Growth(name.to_owned())).to_string();
            self.values.mark_split(&rest);
            summary = summary.replacing(OVERFLOW, &rest);
        }
        self.state
            .update(name, |variable| choices::add(&mut variable.values, summary));
    }
}
