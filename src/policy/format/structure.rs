//! The checks on a file that run at every load. Patterns are checked when they are consulted.

use toml_parser::{Expected, ParseError};

use super::document::{Key, Shape, Span};
use super::reader::{Flaw, FlawKind};
use super::tables;
use crate::policy::matchers::MATCHERS;
use crate::policy::matchers::exceptions::end_of;
use crate::policy::problem::{Fault, Problem, nearest};
use crate::policy::rule::{RESERVED_IDS, Response};
use crate::policy::source::{Entry, Role, Source, Table};
use crate::policy::{ENFORCE, OBSERVE};

const LONGEST_ID: usize = 64;
/// Finding a problem's line takes a pass over the file, so a file of noise must not have thousands.
pub const MOST_PROBLEMS: usize = 200;

pub fn check(source: &Source, flaws: &[Flaw]) -> Vec<Problem> {
    let mut faults: Vec<(Span, Fault)> = (flaws.iter().take(MOST_PROBLEMS))
        .map(|flaw| (flaw.span, describe(source, flaw)))
        .collect();
    // After a syntax error, what seems to be missing may only be unread.
    let is_toml = !(flaws.iter()).any(|flaw| matches!(flaw.kind, FlawKind::Syntax(_)));
    if is_toml {
        faults.extend(check_version(source, flaws).map(|fault| (Span::default(), fault)));
        let entries = source.entries();
        faults.extend(entries.filter_map(|entry| Some((entry.written(), check_value(entry)?))));
        for rule in source.tables(Key::Rule) {
            faults.extend(lacks_of(rule).map(|fault| (rule.header(), fault)));
        }
        faults.extend(tables::check(source));
    }
    let mut problems: Vec<Problem> = (faults.into_iter().take(MOST_PROBLEMS))
        .map(|(span, fault)| source.problem(span, fault))
        .collect();
    if !is_toml {
        problems.sort_by_key(Problem::line);
        problems.dedup_by_key(|problem| problem.line());
    }
    problems
}

fn describe(source: &Source, flaw: &Flaw) -> Fault {
    match &flaw.kind {
        FlawKind::Syntax(error) => syntax(source.document.file(), flaw.span, error),
        FlawKind::UnknownKey { table, name } => unknown_key(*table, name),
        FlawKind::Repeated(key) => Fault::new(
            format!("`{}` is given twice", key.name()),
            if key.table() == Key::Program {
                "keep one of them, or begin a new description with `[[program]]`"
            } else if record_of(*key) == Key::Exception {
                "keep one of them, or begin a new exception with `[[exception]]`"
            } else if record_of(*key) == Key::Tool {
                "keep one of them, or begin a new description with `[[tool]]`"
            } else if key.is_in_record() {
                "keep one of them, or begin a new rule with `[[rule]]`"
            } else {
                "keep one of them"
            },
        ),
        FlawKind::WrongShape(key) => wrong_shape(*key),
        FlawKind::Empty(key) => Fault::new(
            format!("`{}` is an empty list, which nothing matches", key.name()),
            "fill it in; without the key, there is no such restriction",
        ),
    }
}

/// The list of tables that a key stands in, or else the root.
fn record_of(key: Key) -> Key {
    match key.table() {
        table if table == Key::Root || table.shape() == Shape::Tables => table,
        table => record_of(table),
    }
}

fn syntax(text: &str, span: Span, error: &ParseError) -> Fault {
    let (before, after) = text.split_at(text.floor_char_boundary(span.range().start));
    let line = [before.rsplit('\n').next(), after.split('\n').next()];
    let holds = |odd: &[char]| line.iter().flatten().any(|part| part.contains(odd));
    if holds(&['“', '”', '„', '‘', '’']) {
        return Fault::new("curly quotes are not TOML", "use straight quotes: \"");
    }
    if holds(&['\u{A0}', '\u{200B}', '\u{202F}']) {
        let message = "a no-break or zero-width space is not TOML";
        return Fault::new(message, "type the line's spaces again");
    }
    if error.description().contains("carriage return") {
        let message = "a line ends in a carriage return alone";
        return Fault::new(message, "save the file with LF or CRLF line ends");
    }
    let expected: Vec<String> = (error.expected().unwrap_or_default().iter())
        .filter_map(|expected| match expected {
            Expected::Literal("\n") => Some("a line break".to_owned()),
            Expected::Literal(text) => Some(format!("`{text}`")),
            Expected::Description(text) => Some((*text).to_owned()),
            _ => None,
        })
        .collect();
    let fix = if error.description().contains("escape") {
        "put text that holds a backslash in single quotes".to_owned()
    } else if error.description().contains("must be quoted") {
        "put the value in double quotes".to_owned()
    } else if expected.is_empty() || error.description().contains("key") {
        "write the line as `key = value`, a `[header]` or a `# comment`".to_owned()
    } else {
        format!("write {} here", expected.join(" or "))
    };
    Fault::new(format!("invalid TOML: {}", error.description()), fix)
}

fn unknown_key(table: Key, name: &str) -> Fault {
    let names: Vec<&str> = table.children().map(Key::name).collect();
    let meant = nearest(name, &names);
    let is_misplaced = record_of(table).child(name).is_some();
    if table.children().any(Key::is_condition) && !is_misplaced {
        let all = || format!("use one of {}", names.join(", "));
        let fix = meant.map_or_else(all, |meant| format!("write `{meant}`"));
        return Fault::new(format!("unknown condition `{name}`"), fix);
    }
    let mut homes = Key::ALL
        .iter()
        .filter(|key| key.name() == name && key.table().pair().is_none());
    let elsewhere = homes
        .clone()
        .find(|key| key.is_condition())
        .or(homes.next());
    let fix = match (elsewhere.map(|key| key.table()), meant) {
        (_, Some(meant)) => format!("write `{meant}`"),
        (Some(Key::When), _) if matches!(table, Key::Rule | Key::Exception) => {
            format!("write `when.{name}`")
        }
        (Some(Key::Rule), _) if table == Key::Exception && name == "unless" => {
            "say with `when` where the exception holds".to_owned()
        }
        (Some(Key::Rule), _) if table == Key::Exception => {
            "name the rules under `rules`, and what they let through under `values`".to_owned()
        }
        (Some(Key::Rule), _) if table != Key::Rule && record_of(table) == Key::Rule => {
            format!("move it above `[rule.{}]`", table.name())
        }
        _ if is_misplaced && table == Key::ExceptionWhen => {
            "move it above `[exception.when]`".to_owned()
        }
        (Some(Key::Exception), _) => "move it under an `[[exception]]`".to_owned(),
        (Some(Key::Root), _) => "move it above the first `[table]` or `[[rule]]`".to_owned(),
        (Some(Key::Rule), _) => "move it under a `[[rule]]`".to_owned(),
        (Some(Key::Program), _) => "move it under a `[[program]]`".to_owned(),
        _ if table == Key::Program && name.starts_with(['-', '$']) => {
            "move it into `options = { … }`".to_owned()
        }
        (Some(Key::Unresolved), _) => "move it under `[unresolved]`".to_owned(),
        _ => format!("use one of {}", names.join(", ")),
    };
    Fault::new(format!("unknown key `{name}`"), fix)
}

fn wrong_shape(key: Key) -> Fault {
    let name = key.name();
    let (shape, example) = match key.shape() {
        Shape::Number => ("a number", format!("{name} = 1")),
        _ if key == Key::OptionRole => {
            return Fault::new(
                "an option's role must be a string",
                "write `\"--name\" = \"data\"`, with the option in quotes",
            );
        }
        _ if key == Key::ArgumentRole => {
            return Fault::new(
                "an argument's role must be a string",
                "write `\"a.b\" = \"host\"`, with the argument in quotes",
            );
        }
        _ if key.table().pair().is_some() => {
            return Fault::new(
                format!("each value in `{}` must be a string", key.table().name()),
                "write `\"name\" = \"…\"`, with both in quotes",
            );
        }
        Shape::Switch => ("true or false", format!("{name} = true")),
        Shape::Date => ("a date", format!("{name} = 2027-01-31")),
        Shape::Table if key.children().any(Key::is_condition) => {
            ("a table", format!("{name}.branch = [\"…\"]"))
        }
        Shape::Table if key != Key::Options && key.pair().is_some() => {
            ("a table", format!("{name} = {{ \"…\" = \"…\" }}"))
        }
        Shape::Table if key == Key::Options => (
            "a table",
            "options = { \"-s|--server\" = \"host\" }".to_owned(),
        ),
        Shape::String | Shape::Choice => ("a string", format!("{name} = \"…\"")),
        Shape::List => ("a list of strings", format!("{name} = [\"…\", \"…\"]")),
        Shape::Table if key == Key::Tests => ("a table", "tests.deny = [\"…\"]".to_owned()),
        Shape::Table => ("a table", format!("[{name}]")),
        Shape::Tables => ("a list of tables", format!("[[{name}]]")),
    };
    Fault::new(
        format!("`{name}` must be {shape}"),
        format!("write `{example}`"),
    )
}

/// This also keeps an emptied file from passing for a policy without rules.
fn check_version(source: &Source, flaws: &[Flaw]) -> Option<Fault> {
    let has_version = source.setting(Key::Version).next().is_some()
        || (flaws.iter()).any(|flaw| matches!(flaw.kind, FlawKind::WrongShape(Key::Version)));
    (source.role == Role::Root && !has_version)
        .then(|| Fault::new("`version` is missing", "begin the file with `version = 1`"))
}

fn lacks_of(rule: Table) -> impl Iterator<Item = Fault> {
    let needs: [&[Key]; 3] = [&[Key::Id], &[Key::Reason], MATCHERS];
    let unmet = (needs.into_iter()).filter(move |keys| !keys.iter().any(|&key| rule.has(key)));
    unmet.map(move |keys| {
        let names: Vec<&str> = keys.iter().map(|key| key.name()).collect();
        let (what, fix) = match keys {
            [Key::Id] => ("`id`", "add a short name for it: `id = \"…\"`".to_owned()),
            [Key::Reason] => (
                "`reason`",
                "say why the rule exists: `reason = \"…\"`".to_owned(),
            ),
            _ => ("matcher", format!("give it one of {}", names.join(", "))),
        };
        match rule.value(Key::Id).unwrap_or_default() {
            "" => Fault::new(format!("a rule has no {what}"), fix),
            id => Fault::new(format!("rule `{id}` has no {what}"), fix),
        }
    })
}

fn check_value(entry: Entry) -> Option<Fault> {
    let (key, value) = (entry.key(), entry.text());
    let name = key.name();
    // A description in a project's file is refused as a whole.
    let is_for_projects = || key.is_in_record() || key == Key::Version;
    let (message, fix) = match key {
        Key::TestsAllow | Key::TestsAsk | Key::TestsDeny | Key::FileContent | Key::EnvValue => {
            return None;
        }
        _ if entry.source.role == Role::Project && !is_for_projects() => (
            format!("a project's file can only add rules, so it cannot set `{name}`"),
            "remove it, or move it to the main policy",
        ),
        _ if value.is_empty() => (
            format!("`{name}` has an empty value"),
            "fill it in or remove it",
        ),
        Key::Version if value != "1" => (
            format!("unknown version {value}"),
            "write `version = 1`, or install a guard that knows this version",
        ),
        Key::Mode if entry.source.role != Role::Root => (
            "only the root policy can set `mode`".to_owned(),
            "move it to the file that includes this one",
        ),
        Key::Mode if ![ENFORCE, OBSERVE].contains(&value) => (
            format!("unknown mode `{value}`"),
            "write \"enforce\" or \"observe\"",
        ),
        Key::Expires if end_of(value).is_none() => (
            format!("`{value}` is not a date"),
            "write the last day as year, month and day, without a time: `expires = 2027-01-31`",
        ),
        Key::ArgumentRole => return tables::check_role(value),
        _ if key.shape() == Shape::Switch && value.parse::<bool>().is_err() => (
            format!("`{name}` must be true or false"),
            "write `true` or `false`",
        ),
        Key::Id => return check_id(value),
        Key::Action if Response::named(value) < Some(Response::Log) => (
            format!("unknown action `{value}`"),
            "write \"deny\", \"ask\" or \"log\"; to let a value through, list it under `except`",
        ),
        _ if key.shape() == Shape::Choice && Response::named(value).is_none() => (
            format!("unknown setting `{value}` for `unresolved.{name}`"),
            "write \"deny\", \"ask\", \"log\" or \"allow\"",
        ),
        _ => return None,
    };
    Some(Fault::new(message, fix))
}

fn check_id(id: &str) -> Option<Fault> {
    if RESERVED_IDS.contains(&id) {
        let message = format!("the id `{id}` is reserved for guard's own denials");
        return Some(Fault::new(message, "choose another id"));
    }
    let fits = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '/' | ' ');
    (id.len() > LONGEST_ID || !id.chars().all(fits)).then(|| {
        Fault::new(
            "the id would not fit in a denial",
            format!("use at most {LONGEST_ID} letters, digits, spaces, `-`, `_`, `.` and `/`"),
        )
    })
}

/// Each id that stands twice in these files. Packs are left out, so that a rule which a later
/// revision adds cannot break a policy.
pub fn check_ids(files: &[Source]) -> Vec<Problem> {
    let mut ids: Vec<(Entry, Table)> = (files.iter().flat_map(|file| file.tables(Key::Rule)))
        .filter_map(|rule| Some((rule.entries(Key::Id).next()?, rule)))
        .filter(|(id, _)| !id.text().is_empty())
        .collect();
    ids.sort_by_key(|(id, _)| id.text());
    let repeats = ids
        .array_windows()
        .filter(|[a, b]| a.0.text() == b.0.text());
    let describe = |[(_, first), (id, _)]: &[(Entry, Table); 2]| {
        let (file, line) = (&first.source.name, first.line());
        let message = format!("the id `{}` is already used at {file}:{line}", id.text());
        id.problem(Fault::new(message, "give each rule an id of its own"))
    };
    repeats.take(MOST_PROBLEMS).map(describe).collect()
}
