//! From a path entry to its globs, with `~` and the `guard:` placeholders filled in.

use std::iter::successors;
use std::sync::Arc;

use super::Rules;
use crate::glob::braces;
use crate::glob::path_glob::Glob;
use crate::limits::Limit;
use crate::machine;
use crate::model::path;
use crate::policy::{Fault, SYSTEM_POLICY, files};

const PROJECT: &str = "guard:project";

/// The globs of an entry, unless they depend on the request.
pub(super) fn fixed(entry: &str) -> Result<Option<Arc<[Glob]>>, Fault> {
    if let Some(rest) = after(PROJECT, entry) {
        return parse(rest, &[]).map(|_| None);
    }
    match entry.strip_prefix("guard:") {
        Some("policy" | "binary") => Ok(None),
        Some(_) => {
            let fix = "write `guard:policy`, `guard:binary` or `guard:project/…`";
            Err(Fault::new(format!("unknown placeholder `{entry}`"), fix))
        }
        None => Ok(Some(parse(entry, &[])?).filter(|_| !entry.contains('~'))),
    }
}

/// What follows `folder` and its slash. `folder/` stands for all that is in it.
fn after<'a>(folder: &str, entry: &'a str) -> Option<&'a str> {
    match entry.strip_prefix(folder)? {
        "" => Some(""),
        "/" => Some("**"),
        rest => rest.strip_prefix('/'),
    }
}

/// The git work tree that holds the request's directory, or else that directory: by its real name,
/// and by the name that it was entered by.
fn work_tree(rules: &Rules) -> Vec<String> {
    let machine = rules.machine;
    let named = path::absolute("/", rules.directory);
    let real = machine::resolve(machine, &named);
    let upwards = |from| successors(Some(from), |folder: &&str| path::parent(folder));
    let is_top = |folder: &&str| machine.kind(&path::join(folder, ".git")).is_some();
    let top = upwards(&real).find(is_top).unwrap_or(&real);
    let is_alias = |folder: &&str| named != real && machine::resolve(machine, folder) == top;
    let names = [top].into_iter().chain(upwards(&named).find(is_alias));
    names.map(str::to_owned).collect()
}

/// The globs of an entry that depends on the request.
pub(super) fn place(entry: &str, rules: &Rules) -> Result<Arc<[Glob]>, Fault> {
    let machine = rules.machine;
    if let Some(rest) = after(PROJECT, entry) {
        let tops = rules.work_tree.get_or_init(|| work_tree(rules));
        let tops = Vec::from_iter(tops.iter().map(String::as_str));
        return parse(&["~/", rest].concat(), &tops);
    }
    match entry {
        "guard:policy" => {
            let own = rules.policy.own_files(machine).iter();
            let project = rules.project.iter().flat_map(|source| source.paths());
            // A new file earlier in the search order would take this policy's place.
            let user = files::user_policy(machine);
            let all = own.chain(project).chain(&user).map(String::as_str);
            Ok(all.chain([SYSTEM_POLICY]).map(Glob::of_file).collect())
        }
        "guard:binary" => {
            let program = machine.own_program().map_err(|error| {
                let fix = "mount /proc, or start guard by its full path";
                Fault::new(format!("guard cannot find its own program: {error}"), fix)
            })?;
            Ok(program.iter().map(|file| Glob::of_program(file)).collect())
        }
        _ => match files::home(machine) {
            Some(home) => parse(entry, &[&home]),
            // Unsetting HOME must not switch a rule off.
            None => parse(entry, &["/root", "/home/*"]),
        },
    }
}

/// The globs that an entry stands for, with `~` as each of `homes`.
fn parse(entry: &str, homes: &[&str]) -> Result<Arc<[Glob]>, Fault> {
    check(entry)?;
    let texts = braces::alternatives(entry).ok_or_else(|| {
        let message = format!("the glob goes past {}", Limit::Alternatives);
        Fault::new(message, "split it into several entries")
    })?;
    let mut globs = Vec::new();
    for text in &texts {
        match text.strip_prefix("~/").or((text == "~").then_some("")) {
            Some(rest) => globs.extend(homes.iter().map(|home| Glob::new(Some(home), rest))),
            None => globs.push(Glob::new(None, text)),
        }
    }
    Ok(globs.into())
}

fn check(entry: &str) -> Result<(), Fault> {
    let bad = |cause: &str, fix: &str| Fault::new(format!("bad glob `{entry}`: {cause}"), fix);
    let unplaced = |cause| Err(bad(cause, "write the path from `/` or `~/`"));
    if entry.split('/').any(|name| name == "..") {
        return unplaced("paths are matched without `..`");
    }
    let after = |sign| entry.strip_prefix(sign).unwrap_or_default();
    if after('~').starts_with(char::is_alphabetic) && entry.contains('/') {
        return unplaced("`~` stands only for guard's own home folder");
    }
    let name = after('$').split('/').next().unwrap_or_default();
    if name.starts_with(|c: char| c == '{' || c.is_ascii_uppercase()) && !name.contains('.') {
        return unplaced("variables are not expanded");
    }
    if entry.contains(['[', '{', '}', '\\']) {
        // Braces may span segments. Classes may not.
        let classes = entry.split('/').map(|name| name.replace(['{', '}'], "x"));
        for text in classes.chain([entry.to_owned()]) {
            let fix = "correct it; write `[[]` or `[{]` for the character itself";
            globset::Glob::new(&text).map_err(|error| bad(&error.kind().to_string(), fix))?;
        }
    }
    Ok(())
}
