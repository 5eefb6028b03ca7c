//! Keeps the tables in `docs/programs.md` equal to the rows.

use std::{env, fs};

use super::spellings;
use crate::programs::catalog::role::{Rest, Role};
use crate::programs::catalog::spec::Spec;
use crate::programs::catalog::traits::Trait;
use crate::programs::families::FAMILIES;

const MANUAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/programs.md");
const MARKER: &str = "<!-- The rest is generated from src/programs/families. -->\n";

fn code_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut listed: Vec<String> = Vec::new();
    for name in names {
        let name = format!("`{}`", name.replace("python:", "python -m "));
        if !listed.contains(&name) {
            listed.push(name);
        }
    }
    listed.join(" ")
}

/// A row and all its subcommands.
fn tree(spec: &'static Spec) -> Vec<&'static Spec> {
    let below = spec.subcommands.iter().flat_map(tree);
    std::iter::once(spec).chain(below).collect()
}

fn has_effect(role: Role) -> bool {
    use Role::{Active, Argument, Flag, Inert, LoadsOnly, Pair, StartOf, Value};
    let is_ignored = matches!(role, Flag | Value | Pair | Argument | StartOf(Rest::Words));
    let is_secrecy = role.is_opened() || matches!(role, Role::Credential | Role::AsksCredential);
    !is_ignored && !is_secrecy && !matches!(role, Inert | Active | LoadsOnly)
}

fn line(spec: &'static Spec) -> String {
    let rows = tree(spec);
    let subcommands = (spec.subcommands.iter())
        .filter(|sub| {
            let mut roles = sub
                .operands
                .iter()
                .chain(sub.lists().iter().map(|(role, _)| role));
            sub.behaviour.is_some()
                || !sub.subcommands.is_empty()
                || roles.any(|&role| has_effect(role))
        })
        .flat_map(|sub| {
            sub.names
                .split(' ')
                .filter_map(|entry| entry.split('|').next())
        });
    let lists = (rows.iter().flat_map(|row| row.lists()))
        .filter(|(role, _)| has_effect(*role))
        .map(|(_, list)| *list);
    let options = (lists.clone().flat_map(|list| list.split(' ')))
        .filter_map(|entry| spellings(entry).next())
        .filter(|name| !name.starts_with('$') && *name != "--");
    let variables = lists
        .flat_map(spellings)
        .filter_map(|name| name.strip_prefix('$'));
    let cells = [
        code_list(spellings(spec.names)),
        code_list(subcommands),
        code_list(options),
        code_list(variables),
    ];
    format!("| {} |\n", cells.join(" | "))
}

fn tables() -> String {
    let mut tables = String::new();
    for (title, rows) in FAMILIES {
        tables += &format!("\n### {title}\n\n");
        let rows = rows
            .iter()
            .filter(|spec| !spec.traits.has(Trait::Unscanned));
        let lines: Vec<String> = rows.clone().map(line).collect();
        let (plain, detailed): (Vec<_>, Vec<_>) = rows
            .zip(&lines)
            .partition(|(_, line)| line.ends_with("|  |  |  |\n"));
        if !detailed.is_empty() {
            tables += "| Programs | Subcommands | Options | Variables |\n|---|---|---|---|\n";
            tables.extend(detailed.iter().map(|(_, line)| line.as_str()));
        }
        if !plain.is_empty() {
            let names = code_list(plain.iter().flat_map(|(spec, _)| spellings(spec.names)));
            tables += &format!("\nAlso: {names}\n");
        }
    }
    tables
}

#[test]
fn the_manual_lists_the_rows() {
    let manual = fs::read_to_string(MANUAL).unwrap();
    let (prose, _) = manual.split_once(MARKER).unwrap();
    let current = [prose, MARKER, &tables()].concat();
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(MANUAL, &current).unwrap();
    } else {
        assert!(
            manual == current,
            "run UPDATE_DOCS=1 cargo test --lib programs"
        );
    }
}
