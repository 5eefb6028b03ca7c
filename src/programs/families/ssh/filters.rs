//! Which files rsync takes from a source.

use std::collections::BTreeSet;

use super::*;
use crate::formats::ignore::{Rules, steps};
use crate::programs::families::files::archives::{listed_in, within};
use crate::programs::families::files::changes::copied;

#[derive(Default)]
pub struct Filters {
    /// Those that leave out. rsync obeys the first that fits, so they are in reverse order.
    rules: Rules,
    ignores: Ignores,
    recurses: bool,
    /// What `--files-from` lists in place of all.
    listed: Option<Vec<Text>>,
}

impl Filters {
    pub fn of(call: &mut Call) -> Self {
        let (mut filters, mut lines) = (Self::default(), Vec::new());
        for item in call.options() {
            let value = item.value.unwrap_or_default();
            let sign = if item.is(opt!("rsync --include --include-from")) {
                "+"
            } else {
                "-"
            };
            if item.is(opt!("rsync --exclude --include")) {
                lines.push(format!("{sign} {value}"));
            } else if item.is(opt!("rsync --exclude-from --include-from")) {
                lines.extend(
                    listed_in(call, value)
                        .iter()
                        .map(|line| match line.get(..2) {
                            Some("+ " | "- ") => line.clone(),
                            _ => format!("{sign} {line}"),
                        }),
                );
            } else if item.is(opt!("rsync -f")) {
                lines.push(value.to_owned());
            } else if item.is(opt!("rsync --files-from")) {
                filters.listed = Some(listed_in(call, value));
            }
        }
        for (kind, pattern) in lines.iter().rev().filter_map(|line| line.split_once(' ')) {
            // A pattern with a slash inside may fit at any depth, unless it starts with one.
            let depth = if pattern.starts_with('/') { "" } else { "**/" };
            // `folder/***` is the folder and all that it holds.
            let forms = match pattern.strip_suffix("***") {
                Some(folder) => vec![folder.to_owned(), format!("{folder}**")],
                None => vec![pattern.to_owned()],
            };
            let mut add = |sign| {
                forms
                    .iter()
                    .for_each(|it| filters.rules.add(&[sign, depth, it].concat()))
            };
            match kind {
                "-" | "exclude" => add(""),
                "+" | "include" => add("!"),
                ":-" | "dir-merge,-" if pattern == ".gitignore" => {
                    filters.ignores.own = &[".gitignore"]
                }
                _ => {}
            }
        }
        filters.ignores.skips_parents = true;
        filters.recurses = call.has(opt!("rsync -r -a"));
        filters
    }

    /// Opens what rsync takes of `source`, and gives lazy text for it.
    pub fn secrets_in(&mut self, call: &mut Call, source: &str) -> Text {
        match call.is_folder(source) || self.takes(call, source, "") {
            true => call.secrets_in(source, |call, below| self.takes(call, source, below)),
            false => Text::new(),
        }
    }

    /// Reports what `--delete` may remove: `target`, or all in it but the names that are left out.
    pub fn delete_in(&self, call: &mut Call, target: &str) {
        if call.has(opt!("rsync --dry-run")) {
            return;
        }
        let mut names = match call.has(opt!("rsync --delete-excluded")) {
            false if self.rules.selects_any() => call.around.names_in(target, Limit::Search.most()),
            _ => Vec::new(),
        };
        let count = names.len();
        names.retain(|name| {
            self.rules
                .selects(name, call.is_folder(&within(target, name)))
                != Some(true)
        });
        if names.len() == count || count >= Limit::Search.most() {
            names = vec![Text::new()];
        }
        for name in names {
            call.write(&within(target, &name), FileChange::Remove { tree: true });
        }
    }

    /// Copies `source` to `target`, in parts if a file that a rule is about is left out.
    pub fn copy(&mut self, call: &mut Call, source: &str, target: &str) {
        let mut left_out: BTreeSet<Text> =
            call.covered_in(source).into_iter().map(|it| it.1).collect();
        left_out.retain(|below| !self.takes(call, source, below));
        let folders: BTreeSet<&str> = left_out
            .iter()
            .flat_map(|it| steps(it))
            .filter(|it| it.1)
            .map(|it| it.0)
            .collect();
        let mut pending = vec![Text::new()];
        while let Some(below) = pending.pop() {
            let [from, to] = [source, target].map(|root| within(root, &below));
            if left_out.contains(&below) {
                continue;
            } else if left_out.is_empty() || !(below.is_empty() || folders.contains(&*below)) {
                call.write(&to, copied(call, &from));
                continue;
            }
            let names = call.around.names_in(&from, Limit::Search.most());
            if names.len() >= Limit::Search.most() {
                call.give_up(Limit::Search);
            }
            call.write(&to, FileChange::MakeFolder);
            pending.extend(names.iter().map(|name| within(&below, name)));
        }
    }

    /// Whether rsync takes the file `below` the folder `source`, or with nothing below, `source` itself.
    pub fn takes(&mut self, call: &mut Call, source: &str, below: &str) -> bool {
        // Of `folder/` and `.` only the content is sent, so their own name is in no path.
        let name = path::base_name(source);
        let is_content = source.ends_with('/') || matches!(name, "." | "..");
        let sent = [if is_content { "" } else { name }, below].join("/");
        let is_listed = |entry: &Text| steps(below).any(|(step, _)| step == path::normalise(entry));
        let is_reached = match &self.listed {
            Some(listed) => listed.iter().any(is_listed),
            None => self.recurses || below.is_empty(),
        };
        let root = call.around.absolute(source);
        is_reached
            && steps(sent.trim_matches('/'))
                .all(|(step, is_folder)| self.rules.selects(step, is_folder) != Some(true))
            && (below.is_empty() || !self.ignores.hides(call, &root, below))
    }
}
