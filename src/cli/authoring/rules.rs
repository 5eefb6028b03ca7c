//! `guard rules`.

use serde_json::{Value, json};

use super::{InForce, Outcome, broken, finish, json_line, shown};
use crate::cli::terminal::{DENIED, FAINT, LOGGED, Palette, escape};
use crate::machine::{Machine, System};
use crate::policy::{Entry, Key, Policy, Role, Rule, Rules, Shape, Table};

const LABEL_WIDTH: usize = 16;
const LINE_WIDTH: usize = 100;

#[derive(clap::Args)]
pub(in crate::cli) struct Options {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    in_force: InForce,
}

impl Options {
    pub(super) fn run(&self) -> Outcome {
        let (guard, project) = self.in_force.load_valid()?;
        let policy = guard.policy();
        let manifest = policy.manifest(&System).map_err(broken)?;
        let rules = Rules::new(policy, &project.sources, &System).all;
        let report = if self.json {
            json_line(&as_json(policy, &manifest.digest, &rules))
        } else {
            let palette = Palette::of_stdout();
            let rules: String = rules.iter().map(|rule| describe(rule, palette)).collect();
            let mut text = describe_settings(policy, &manifest.digest) + &rules;
            text.extend(
                policy
                    .tables(Key::Exception)
                    .map(|it| describe_exception(it, palette)),
            );
            text.extend(
                policy
                    .tables(Key::Program)
                    .map(|it| describe_program(it, palette)),
            );
            text.extend(
                policy
                    .tables(Key::Tool)
                    .map(|it| describe_tool(it, palette)),
            );
            text
        };
        finish(&report, true)
    }
}

/// The name and value of each `[unresolved]` choice.
fn choices(policy: &Policy) -> impl Iterator<Item = (&str, &str)> {
    let keys = Key::Unresolved
        .children()
        .filter(|key| key.shape() == Shape::Choice);
    keys.map(|key| (key.name(), policy.unresolved(key).name()))
}

/// The matchers and exceptions that a rule has.
fn lists<'a>(rule: &Rule<'a>) -> impl Iterator<Item = (&'static str, Vec<&'a str>)> {
    let table = rule.table;
    let others = [Key::SendTo, Key::Except].into_iter();
    let keys = table
        .matchers()
        .chain(others.filter(move |&key| table.has(key)));
    keys.map(move |key| (key.name(), table.values(key).collect()))
}

fn values(policy: &Policy, key: Key) -> Vec<&str> {
    policy.setting(key).map(Entry::text).collect()
}

fn mode(policy: &Policy) -> &str {
    if policy.is_observing() {
        "observe"
    } else {
        "enforce"
    }
}

/// Adds those of `when` and `unless` that the table has.
fn with_conditions(mut described: Value, table: Table, keys: &[Key]) -> Value {
    for &key in keys {
        for (name, entries) in table.conditions(key) {
            described[key.name()][name] = match key.child(name).map(Key::shape) {
                Some(Shape::Switch) => (entries == ["true"]).into(),
                _ => entries.into(),
            };
        }
    }
    described
}

fn exception_as_json(exception: Table) -> Value {
    let described = json!({
        "rules": exception.values(Key::ExceptionRules).collect::<Value>(),
        "source": exception.source.name,
        "line": exception.line(),
        "values": exception.values(Key::ExceptionValues).collect::<Value>(),
        "expires": exception.value(Key::Expires),
        "expired": exception.has_expired(System.now()),
        "reason": exception.value(Key::ExceptionReason),
    });
    with_conditions(described, exception, &[Key::ExceptionWhen])
}

fn tool_as_json(tool: Table) -> Value {
    let arguments = tool
        .pairs(Key::Arguments)
        .map(|(path, role)| (path.text(), role.text()));
    json!({
        "names": tool.values(Key::ToolNames).collect::<Value>(),
        "source": tool.source.name,
        "line": tool.line(),
        "arguments": arguments.collect::<Value>(),
    })
}

fn program_as_json(program: Table) -> Value {
    let options = program
        .options()
        .map(|(names, role)| (names.text(), role.text()));
    json!({
        "names": program.values(Key::Names).collect::<Value>(),
        "source": program.source.name,
        "line": program.line(),
        "options": options.collect::<Value>(),
        "operands": program.values(Key::Operands).collect::<Value>(),
    })
}

fn as_json(policy: &Policy, digest: &str, rules: &[Rule]) -> Value {
    let rules = rules.iter().map(|rule| {
        let mut described = json!({
            "id": rule.id,
            "action": rule.action.name(),
            "source": rule.table.source.name,
            "line": rule.table.line(),
            "reason": rule.reason(),
            "instead": rule.table.value(Key::Instead),
        });
        lists(rule).for_each(|(name, entries)| described[name] = entries.into());
        with_conditions(described, rule.table, &[Key::When, Key::Unless])
    });
    let mut unresolved: Value = choices(policy).collect();
    unresolved["trusted"] = values(policy, Key::UnresolvedTrusted).into();
    json!({
        "policy": policy.name(),
        "digest": digest,
        "locked": policy.is_locked,
        "log": policy.log,
        "unresolved": unresolved,
        "trusted_scripts": values(policy, Key::TrustedScripts),
        "rules": rules.collect::<Value>(),
        "programs": policy.tables(Key::Program).map(program_as_json).collect::<Value>(),
        "mode": mode(policy),
        "exceptions": policy.tables(Key::Exception).map(exception_as_json).collect::<Value>(),
        "tools": policy.tables(Key::Tool).map(tool_as_json).collect::<Value>(),
    })
}

fn describe_settings(policy: &Policy, digest: &str) -> String {
    let lock = if policy.is_locked { "" } else { "not " };
    let unresolved =
        Vec::from_iter(choices(policy).map(|(name, value)| format!("{name} = {value}")));
    [
        row("policy", [&*shown(policy.name()), &format!("{lock}locked")]),
        row("digest", [digest]),
        row("log", policy.log.as_deref().map(shown).as_deref()),
        row("mode", policy.is_observing().then_some(mode(policy))),
        row("unresolved", unresolved.iter().map(String::as_str)),
        row("trusted output", values(policy, Key::UnresolvedTrusted)),
        row("trusted scripts", values(policy, Key::TrustedScripts)),
    ]
    .concat()
}

/// A table's first line: its name, what it is and where it stands.
fn heading(table: Table, name: &str, kind: &str, palette: Palette) -> String {
    let source = table.source;
    let origin = match source.role {
        Role::Pack { revision } => format!("from {}@{revision}", source.name),
        _ => format!("from {}:{}", shown(&source.name), table.line()),
    };
    format!(
        "\n{} ({kind}) {}\n",
        escape(name),
        palette.paint(FAINT, &origin)
    )
}

fn joined(table: Table, key: Key) -> String {
    Vec::from_iter(table.values(key)).join(", ")
}

fn condition_rows(table: Table, under: Key) -> String {
    let describe =
        |(name, entries): (&str, Vec<&str>)| format!("{name} = {}", entries.join(" or "));
    let conditions = Vec::from_iter(table.conditions(under).map(describe));
    row(
        &format!("  {}", under.name()),
        conditions.iter().map(String::as_str),
    )
}

fn pairs_row(table: Table, key: Key) -> String {
    let pairs = table
        .pairs(key)
        .map(|(name, role)| [name.text(), role.text()].join(" = "));
    row(
        &format!("  {}", key.name()),
        Vec::from_iter(pairs).iter().map(String::as_str),
    )
}

fn describe(rule: &Rule, palette: Palette) -> String {
    let style = if rule.denies() { DENIED } else { LOGGED };
    let action = palette.paint(style, rule.action.name());
    let mut text = heading(rule.table, rule.id, &action, palette);
    text.extend(lists(rule).map(|(name, entries)| row(&format!("  {name}"), entries)));
    text.extend([Key::When, Key::Unless].map(|key| condition_rows(rule.table, key)));
    text + &row("  reason", [rule.reason()]) + &row("  instead", rule.table.value(Key::Instead))
}

fn describe_exception(exception: Table, palette: Palette) -> String {
    let kind = match exception.has_expired(System.now()) {
        true => "expired exception",
        false => "exception",
    };
    heading(
        exception,
        &joined(exception, Key::ExceptionRules),
        kind,
        palette,
    ) + &row("  values", exception.values(Key::ExceptionValues))
        + &condition_rows(exception, Key::ExceptionWhen)
        + &row("  expires", exception.value(Key::Expires))
        + &row("  reason", exception.value(Key::ExceptionReason))
}

fn describe_program(program: Table, palette: Palette) -> String {
    heading(program, &joined(program, Key::Names), "program", palette)
        + &pairs_row(program, Key::Options)
        + &row("  operands", program.values(Key::Operands))
}

fn describe_tool(tool: Table, palette: Palette) -> String {
    heading(tool, &joined(tool, Key::ToolNames), "tool", palette) + &pairs_row(tool, Key::Arguments)
}

/// A label and its values, wrapped between values. Nothing if there are none.
fn row<'a>(label: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for value in values.into_iter().map(escape) {
        match lines.last_mut() {
            None => lines.push(format!("{label:LABEL_WIDTH$}{value}")),
            Some(line) if line.len() + value.len() + 3 <= LINE_WIDTH => line.extend([", ", &value]),
            Some(line) => {
                line.push(',');
                lines.push(format!("{:LABEL_WIDTH$}{value}", ""));
            }
        }
    }
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}
