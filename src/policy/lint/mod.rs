//! The checks of `guard validate` that loading leaves out: every pattern, and likely mistakes.

mod allow_lists;
mod conditions;
mod exceptions;
mod log;
mod spelling;

use super::matchers::hosts::{HostPattern, list};
use super::matchers::paths::{File, PathPattern, Reach};
use super::matchers::{self, Pattern, Rules, SCRATCH, commands, regexp};
use super::source::{HostList, Table};
use super::{Entry, Fault, Key, Problem, Role, Rule, Source, files, load};
use crate::machine::FileKind;
use crate::model::path;
use crate::model::truth::Truth;

impl Rules<'_> {
    /// Every problem with the patterns and host lists in force, which it reads. A relative path
    /// entry is looked for in `directory` and beside its policy file.
    pub fn lint(&self, directory: &str) -> Vec<Problem> {
        let mut problems = Vec::new();
        for source in self.sources() {
            problems.extend(source.entries().filter_map(|it| self.lint_setting(it)));
            problems.extend(holds_nothing(source));
            for list in &source.host_lists {
                problems.extend(self.lint_list(source, list));
            }
        }
        for rule in self.tables() {
            for entry in Key::Rule.children().flat_map(|key| rule.entries(key)) {
                problems.extend(self.lint_entry(rule, entry, directory));
            }
            problems.extend(self.lint_conditions(rule));
        }
        for exception in self.policy.tables(Key::Exception) {
            problems.extend(self.lint_exception(exception));
        }
        problems.extend(self.lint_allow_lists());
        problems
    }

    fn lint_setting(&self, entry: Entry) -> Option<Problem> {
        let matcher = match entry.key() {
            _ if entry.text().is_empty() => return None,
            Key::TrustedScripts => Key::Scripts,
            Key::UnresolvedTrusted => Key::Commands,
            Key::ToolNames => return not_a_tools_name(entry),
            Key::Log => return log::not_a_file(entry, self.machine),
            Key::Include => return self.includes_nothing(entry),
            _ => return None,
        };
        Some(entry.problem(matchers::check(matcher, entry).err()?))
    }

    fn includes_nothing(&self, entry: Entry) -> Option<Problem> {
        let pattern = entry.path(self.machine);
        let is_idle = self.policy.include_patterns.contains(&pattern)
            && load::files_matching(&pattern, self.machine).is_ok_and(|files| files.is_empty());
        let fix = "correct the pattern, unless the files come later";
        let fault = Fault::new(format!("`{}` matches no file", entry.text()), fix);
        is_idle.then(|| entry.problem(fault).into_warning())
    }

    fn lint_list(&self, source: &Source, list: &HostList) -> Vec<Problem> {
        match source.read_list(list, self.machine) {
            Ok(bytes) if list::is_empty(bytes) => {
                let fault = Fault::new("the host list is empty", "add hosts to it, one a line");
                vec![source.problem(list.named_at, fault).into_warning()]
            }
            Ok(bytes) => list::Reader::of(source, list).problems(bytes),
            Err(problem) => vec![problem],
        }
    }

    fn lint_entry(&self, rule: Table, entry: Entry, directory: &str) -> Option<Problem> {
        let (key, text) = (entry.key(), entry.text());
        let checked = match key {
            _ if text.is_empty() => return None,
            Key::Except => matchers::check_except(rule, entry),
            Key::HostsFile => Ok(()),
            Key::SendTo => matchers::check(Key::Hosts, entry),
            _ => matchers::check(key, entry),
        };
        if let Err(fault) = checked {
            return Some(entry.problem(fault));
        }
        let spelling = || spelling::doubt(key, text, &self.policy.catalog);
        let doubt = match key {
            _ if text == regexp::PREFIX => Some(Fault::new(
                "the regular expression is empty",
                "write it after `re:`",
            )),
            _ if rule.source.is_built_in() || text.starts_with(regexp::PREFIX) => None,
            Key::Except if matches!(text, "*" | "**") => Some(Fault::new(
                format!("`{text}` excuses everything"),
                "narrow it; for a trial, give the rule `action = \"log\"`",
            )),
            Key::Modules => names_a_file(text).or_else(spelling),
            Key::Scripts | Key::Writes | Key::Deletes | Key::Reads => {
                spelling().or_else(|| self.misses_content(rule, entry, directory))
            }
            Key::Secrets if !text.starts_with('$') => {
                spelling().or_else(|| self.misses_content(rule, entry, directory))
            }
            Key::Variables | Key::Commands => spelling(),
            Key::Pushes => names_a_remote(text),
            Key::Tools => spelling::known_tool(text).or_else(spelling),
            Key::SendTo => names_a_port(text),
            Key::Id => self.shares_id_with_a_pack(text),
            Key::Except => self.excuses_nothing(rule, entry),
            Key::Hosts => names_a_port(text).or_else(|| self.leaves_bare_domain(rule, text)),
            _ => None,
        };
        Some(entry.problem(doubt?).into_warning())
    }

    /// For an entry that names a folder, and so none of the files in it.
    fn misses_content(&self, rule: Table, entry: Entry, directory: &str) -> Option<Fault> {
        let (key, text) = (entry.key(), entry.text());
        // `/.` says that the folder is meant, and a script may share a folder's name.
        if matches!(text.rsplit('/').next(), Some("" | "."))
            || (key == Key::Scripts && !text.contains('/'))
        {
            return None;
        }
        let path = if text == "~" { "~/" } else { text };
        let misses = |place| {
            let folder = files::locate(self.machine, place, path.trim_start_matches("**/"));
            let inside = path::join(&folder, "x");
            let best = PathPattern::best(self.list(rule, key), &File::new(&inside, Reach::File));
            self.machine.kind(&folder) == Some(FileKind::Folder)
                && matches!(best, Ok((Truth::No, _)))
        };
        let message = format!("`{text}` is a folder, and this does not cover the files in it");
        (misses(directory) || misses(rule.source.folder()))
            .then(|| Fault::new(message, format!("write `{text}/`")))
    }

    fn shares_id_with_a_pack(&self, id: &str) -> Option<Fault> {
        let mut packs = self.sources().filter(|source| source.is_built_in());
        let pack = packs.find(|pack| pack.setting(Key::Id).any(|entry| entry.text() == id))?;
        Some(Fault::new(
            format!("{} has a rule `{id}` too, and both apply", pack.name),
            "choose another id, so that a denial says which one it met",
        ))
    }

    fn leaves_bare_domain(&self, rule: Table, entry: &str) -> Option<Fault> {
        let HostPattern::Name(name) = HostPattern::compile(entry).ok()? else {
            return None;
        };
        let domain =
            (name.strip_prefix("*.")).filter(|rest| rest.contains('.') && !rest.contains('*'))?;
        let action = Rule::of(rule)?.action;
        let lists = |table| [Key::Hosts, Key::HostsFile].map(|key| self.list(table, key));
        let lists = self.tables().flat_map(lists);
        let hits = lists.filter_map(|list| list.meet::<HostPattern>(domain, domain).ok());
        let is_meant = self.list(rule, Key::Hosts).excuse::<HostPattern>(domain) == Ok(Truth::Yes)
            || hits.flatten().any(|hit| hit.rule.action >= action);
        (!is_meant).then(|| {
            Fault::new(
                format!("`{entry}` leaves `{domain}` itself open"),
                format!("add \"{domain}\" to `hosts`, or to `except` if it is meant to stay open"),
            )
        })
    }

    fn excuses_nothing(&self, rule: Table, exception: Entry) -> Option<Fault> {
        let text = exception.text();
        rule.matchers().next()?;
        (!self.could_excuse(rule, exception)).then(|| {
            Fault::new(
                format!("`{text}` excuses nothing, as nothing in this rule matches it"),
                "correct it, or move it to the rule that it is meant for",
            )
        })
    }

    /// Whether a value could match both `exception` and the rule.
    fn could_excuse(&self, rule: Table, exception: Entry) -> bool {
        let mut lists = rule.matchers().map(|key| (key, self.list(rule, key)));
        match exception.text() {
            SCRATCH => {
                rule.has(Key::Pushes)
                    || rule.has(Key::Deletes)
                    || commands::could_name(self.list(rule, Key::Commands), "git")
            }
            text if text.starts_with(regexp::PREFIX) => true,
            text => lists.any(|(key, it)| {
                it.could_be_meant_by(text) && matchers::could_overlap(key, exception, it)
            }),
        }
    }
}

/// A file that was emptied by accident is still a valid one.
fn holds_nothing(source: &Source) -> Option<Problem> {
    let is_empty = source.entries().all(|entry| entry.key() == Key::Version);
    let fault = Fault::new(
        "the included file is empty",
        "restore its rules, or stop including it",
    );
    (source.role == Role::Included && is_empty && source.document.records.is_empty())
        .then(|| fault.in_file(&source.name).into_warning())
}

fn not_a_tools_name(entry: Entry) -> Option<Problem> {
    let fault = match entry.text().starts_with(regexp::PREFIX) {
        true => Fault::new(
            "a description takes no regular expression",
            "list the names, with `*` for any text",
        ),
        false => matchers::check(Key::Tools, entry).err()?,
    };
    Some(entry.problem(fault))
}

fn names_a_remote(entry: &str) -> Option<Fault> {
    let (remote, branch) = entry.split_once('/')?;
    matches!(remote, "origin" | "upstream").then(|| {
        Fault::new(
            format!("`{entry}` is taken for a branch's name, remote included"),
            format!("write `{branch}`, which counts on every remote"),
        )
    })
}

fn names_a_file(module: &str) -> Option<Fault> {
    (module.contains('/') && module.ends_with(".py")).then(|| {
        Fault::new(
            format!("`{module}` looks like a file, not a module"),
            "move it to `scripts`, or write the name that `import` takes",
        )
    })
}

fn names_a_port(entry: &str) -> Option<Fault> {
    let (host, port) = entry.rsplit_once(':')?;
    let is_port = port.parse::<u16>().is_ok() && (!host.contains(':') || host.ends_with(']'));
    is_port.then(|| {
        Fault::new(
            format!("the port is ignored: this matches every port of `{host}`"),
            format!("leave out `:{port}`"),
        )
    })
}
