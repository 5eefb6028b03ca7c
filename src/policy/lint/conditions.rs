//! Conditions that are wrong, or that can never hold.

use super::{names_a_port, spelling};
use crate::glob::partial;
use crate::model::host;
use crate::policy::matchers::{Rules, regexp};
use crate::policy::problem::nearest;
use crate::policy::{Condition, Entry, Fault, Key, Problem, Table};

fn entries(table: Table<'_>) -> impl Iterator<Item = (Condition, Entry<'_>)> {
    let entries = table.all_entries().filter(|entry| !entry.text().is_empty());
    entries.filter_map(|entry| Some((Condition::of(entry.key())?, entry)))
}

impl Rules<'_> {
    /// The problems with the conditions of a rule or an exception.
    pub(super) fn lint_conditions(&self, table: Table) -> Vec<Problem> {
        let each = entries(table).filter_map(|(condition, entry)| match condition.check(entry) {
            Err(fault) => Some(entry.problem(fault)),
            Ok(()) => Some(
                entry
                    .problem(self.doubt(condition, entry.text())?)
                    .into_warning(),
            ),
        });
        let mut problems: Vec<Problem> = each.collect();
        problems.extend(contradiction(table));
        if table.matchers().next().is_some() {
            problems.extend(out_of_reach(table, &[table]));
        }
        problems
    }

    fn doubt(&self, condition: Condition, text: &str) -> Option<Fault> {
        match condition {
            _ if text.starts_with(regexp::PREFIX) => None,
            Condition::Directory => spelling::doubt(Key::Writes, text, &self.policy.catalog),
            Condition::Server if host::normalise(text).is_some_and(|it| host::is_loopback(&it)) => {
                Some(Fault::new(
                    format!("`{text}` is loopback, which counts as no server"),
                    "for work on this machine alone, write `unless.server = [\"*\"]`",
                ))
            }
            Condition::Server => names_a_port(text),
            Condition::Branch | Condition::Context | Condition::User if text.starts_with('!') => {
                Some(Fault::new(
                    format!("`{text}` is taken as it is written, `!` included"),
                    "leave out the `!`, and move it between `when` and `unless`",
                ))
            }
            _ => None,
        }
    }

    /// A warning for each `agent` entry that names none of the agent hosts.
    pub fn lint_agents(&self, agents: &[&str]) -> Vec<Problem> {
        let tables = self.tables().chain(self.policy.tables(Key::Exception));
        let named = tables.flat_map(entries).filter(|(condition, entry)| {
            *condition == Condition::Agent
                && !entry.text().starts_with(regexp::PREFIX)
                && !agents
                    .iter()
                    .any(|agent| partial::covers(entry.text(), agent))
        });
        let describe = |(_, entry): (_, Entry)| {
            let fix = match nearest(entry.text(), agents) {
                Some(meant) => format!("write `{meant}`"),
                None => format!("use one of {}", agents.join(", ")),
            };
            let message = format!("no agent host is called `{}`", entry.text());
            entry.problem(Fault::new(message, fix)).into_warning()
        };
        named.map(describe).collect()
    }
}

/// Whether what `matcher` meets can have the fact at all.
fn can_have(matcher: Key, condition: Condition) -> bool {
    use Key::*;
    match condition {
        Condition::Exists => matches!(matcher, Scripts | Writes | Deletes | Reads),
        Condition::Context => !matches!(matcher, Pushes | Tools),
        Condition::Server => matcher != Tools,
        _ => true,
    }
}

/// A warning for each of the table's conditions whose fact no matcher of the `rules` can have.
pub(super) fn out_of_reach(table: Table, rules: &[Table]) -> Vec<Problem> {
    let matchers = Vec::from_iter(rules.iter().flat_map(|rule| rule.matchers()));
    let is_idle = |condition| !matchers.iter().any(|&matcher| can_have(matcher, condition));
    let mut idle = Vec::from_iter(entries(table).filter(|&(condition, _)| is_idle(condition)));
    idle.dedup_by_key(|(_, entry)| entry.key());
    let describe = |(condition, entry): (Condition, Entry)| {
        let (under, name) = (entry.key().table().name(), condition.name());
        let lacks = if condition == Condition::Exists {
            "path"
        } else {
            name
        };
        let matcher = matchers.first()?.name();
        let message =
            format!("`{under}.{name}` can never hold, as what `{matcher}` matches has no {lacks}");
        let fault = Fault::new(message, "remove it, or use another condition");
        Some(entry.problem(fault).into_warning())
    };
    idle.into_iter().filter_map(describe).collect()
}

/// For an `unless` that holds wherever `when` does.
fn contradiction(rule: Table) -> Option<Problem> {
    let (_, first) = entries(rule).find(|(_, entry)| entry.key().table() == Key::Unless)?;
    let follows = |condition: Condition| {
        let [when, unless, _] = condition.keys();
        let is_lifted = |entry| {
            rule.values(unless)
                .any(|other| other == entry || other == "*")
        };
        !rule.has(unless) || (rule.has(when) && rule.values(when).all(is_lifted))
    };
    let fault = Fault::new(
        "`unless` holds wherever `when` does, so the rule never applies",
        "narrow `unless`, or remove it",
    );
    (Condition::ALL.into_iter().all(follows)).then(|| first.problem(fault).into_warning())
}
