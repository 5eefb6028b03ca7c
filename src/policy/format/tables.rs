//! The checks at every load on descriptions and exceptions, and on the keys of a rule that go together.

use super::document::{Key, Span};
use super::structure::MOST_PROBLEMS;
use crate::policy::Policy;
use crate::policy::problem::{Fault, Problem, nearest};
use crate::policy::rule::RESERVED_IDS;
use crate::policy::source::{Entry, Role, Source, Table};
use crate::programs::Meaning;

/// The role that a tool's argument can have, and a program's word cannot.
const SQL: &str = "sql";

/// The roles of a tool's arguments.
pub fn roles() -> impl Iterator<Item = &'static str> {
    Meaning::names().chain([SQL])
}

pub(super) fn check(source: &Source) -> Vec<(Span, Fault)> {
    let mut faults = Vec::new();
    for key in [Key::Exception, Key::Program, Key::Tool] {
        let tables = source.tables(key);
        faults.extend(tables.filter_map(|table| Some((table.header(), check_table(key, table)?))));
    }
    for rule in source.tables(Key::Rule) {
        let idle = rule
            .entries(Key::SendTo)
            .next()
            .filter(|_| !rule.has(Key::Secrets));
        faults.extend(idle.map(|entry| {
            let fix = "add `secrets`, or remove it; to let a host through `hosts`, list it under `except`";
            (entry.written(), Fault::new("`send_to` says where secrets may go, and this rule has none", fix))
        }));
        faults.extend(repeated(rule, Key::FilePath).chain(repeated(rule, Key::EnvName)));
    }
    for tool in source.tables(Key::Tool) {
        faults.extend(repeated(tool, Key::ArgumentName));
    }
    faults
}

fn check_table(key: Key, table: Table) -> Option<Fault> {
    if table.source.role == Role::Project {
        let deed = match key {
            Key::Exception => "make an exception".to_owned(),
            _ => format!("describe a {}", key.name()),
        };
        return Some(Fault::new(
            format!("a project's file can only add rules, so it cannot {deed}"),
            "remove it, or move it to the main policy",
        ));
    }
    let (message, fix) = match key {
        Key::Exception if !table.has(Key::ExceptionRules) => (
            "an exception has no `rules`",
            "name the rules that it excuses: `rules = [\"…\"]`",
        ),
        Key::Exception if !table.has(Key::ExceptionReason) => (
            "an exception has no `reason`",
            "say why it is made: `reason = \"…\"`",
        ),
        Key::Program if !table.has(Key::Names) => (
            "a program has no `names`",
            "say what it describes: `names = [\"…\"]`",
        ),
        Key::Tool if !table.has(Key::ToolNames) => (
            "a tool has no `names`",
            "say what it describes: `names = [\"…\"]`",
        ),
        _ => return None,
    };
    Some(Fault::new(message, fix))
}

/// Each of the author's keys that stands twice in one table.
fn repeated(table: Table, key: Key) -> impl Iterator<Item = (Span, Fault)> {
    let mut names: Vec<Entry> = table.entries(key).collect();
    names.sort_by_key(|name| name.text());
    let repeats = names.array_windows().filter(|[a, b]| a.text() == b.text());
    let describe = |[_, name]: &[Entry; 2]| {
        let message = format!("`{}` is given twice", name.text());
        (name.written(), Fault::new(message, "keep one of them"))
    };
    Vec::from_iter(repeats.map(describe)).into_iter()
}

pub(super) fn check_role(role: &str) -> Option<Fault> {
    let names: Vec<&str> = roles().collect();
    let fix = match nearest(role, &names) {
        _ if names.contains(&role) => return None,
        Some(meant) => format!("write `{meant}`"),
        None => format!("use one of {}", names.join(", ")),
    };
    Some(Fault::new(format!("unknown role `{role}`"), fix))
}

/// Each id in an exception that no rule of the policy or its packs has.
pub fn check_excused_ids(policy: &Policy) -> Vec<Problem> {
    let exceptions = policy.tables(Key::Exception);
    let mut named = exceptions
        .flat_map(|it| it.entries(Key::ExceptionRules))
        .peekable();
    if named.peek().is_none() {
        return Vec::new();
    }
    let mut ids: Vec<&str> = policy.setting(Key::Id).map(Entry::text).collect();
    ids.sort_unstable();
    let unknown =
        named.filter(|id| !id.text().is_empty() && ids.binary_search(&id.text()).is_err());
    let describe = |entry: Entry| {
        let id = entry.text();
        entry.problem(match nearest(id, &ids) {
            _ if RESERVED_IDS.contains(&id) => Fault::new(
                format!("`{id}` is guard's own denial, which no exception lifts"),
                "remove it; `[unresolved]` says what to do about unknowns",
            ),
            meant => Fault::new(
                format!("no rule of the policy or its packs has the id `{id}`"),
                match meant {
                    Some(meant) => format!("write `{meant}`"),
                    None => "remove it, or include the file or pack that has the rule".to_owned(),
                },
            ),
        })
    };
    unknown.take(MOST_PROBLEMS).map(describe).collect()
}
