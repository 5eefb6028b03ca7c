//! `secrets` entries, and the places that a secret may go to.

use super::commands::{Command, CommandPattern};
use super::hosts::HostPattern;
use super::paths::{File, PathPattern, Reach};
use super::{Hits, List, Met, Pattern, Regexp, Rules, regexp};
use crate::glob::partial;
use crate::model::effect::{Effect, EffectKind, FilePath};
use crate::model::host;
use crate::model::secret::{Disclosure, Secret, Sink};
use crate::model::text::Partial;
use crate::model::truth::Truth;
use crate::policy::format::clues::{Clues, Word};
use crate::policy::{Fault, Key, Problem};

/// What an entry is matched against.
pub enum Holder<'a> {
    /// With the name of the value that is loaded from it, if it is only that.
    File(File<'a>, Option<&'a str>),
    Variable(&'a str),
    Output(Vec<Command<'a>>),
}

impl<'a> Holder<'a> {
    pub fn files(path: &'a FilePath, name: Option<&'a str>) -> impl Iterator<Item = Self> {
        let files = File::with_target(path, Reach::File);
        let files = files.filter(|file| !file.absolute.is_wholly_unknown());
        files.map(move |file| Self::File(file, name))
    }
}

#[derive(Debug)]
pub enum SecretPattern {
    File(PathPattern),
    Variable(String),
    Output(CommandPattern),
}

/// The pattern in `$NAME` or `${NAME}`.
fn variable_in(entry: &str) -> Option<&str> {
    let name = entry.strip_prefix('$')?;
    let braced = name.strip_prefix('{').and_then(|it| it.strip_suffix('}'));
    let is_of_name = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'*');
    Some(braced.unwrap_or(name)).filter(|name| !name.is_empty() && name.bytes().all(is_of_name))
}

/// Whether the entry can be about a file.
pub fn is_for_files(entry: &str) -> bool {
    !entry.starts_with("$(") && variable_in(entry).is_none()
}

impl Pattern for SecretPattern {
    type Value<'v> = Holder<'v>;

    fn compile(entry: &str) -> Result<Self, Fault> {
        if let Some(command) = entry.strip_prefix("$(") {
            let command = command.strip_suffix(')').ok_or_else(|| {
                Fault::new(format!("`{entry}` does not end with `)`"), "close it")
            })?;
            return CommandPattern::compile(command).map(Self::Output);
        }
        match variable_in(entry) {
            Some(name) => Ok(Self::Variable(name.to_owned())),
            None => PathPattern::compile(entry).map(Self::File),
        }
    }

    fn hits<'a>(key: Key, effect: &'a Effect, rules: &'a Rules) -> Hits<'a> {
        let EffectKind::Disclosure(disclosure) = &effect.kind else {
            return Vec::new();
        };
        let holders = match &disclosure.secret {
            Secret::File(file) => Holder::files(file, None).collect(),
            Secret::Loaded { file, name } => Holder::files(file, Some(name)).collect(),
            Secret::Variable(name) => vec![Holder::Variable(name)],
            Secret::Output(argv) => {
                vec![Holder::Output(Command::spellings(
                    argv,
                    &rules.policy.catalog,
                ))]
            }
        };
        let hits_of = |holder| rules.each(key, effect, |list| meet(list, holder, disclosure));
        holders.iter().flat_map(hits_of).collect()
    }

    fn rules_out(entry: &str, holder: &Holder) -> bool {
        match holder {
            _ if entry.starts_with(regexp::PREFIX) => false,
            Holder::File(file, _) if is_for_files(entry) => {
                // Braces are slow to compile, and the folder before them mostly tells.
                let folder = entry.split_once('{').and_then(|it| it.0.rsplit_once('/'));
                PathPattern::rules_out(folder.map_or(entry, |it| it.0), file)
            }
            Holder::File(_, name) => name.is_none() || variable_in(entry).is_none(),
            Holder::Variable(name) => {
                variable_in(entry).is_none_or(|it| !partial::covers(it, name))
            }
            Holder::Output(command) => (entry.strip_prefix("$(")).is_none_or(|entry| {
                CommandPattern::rules_out(entry.trim_end_matches(')'), command)
            }),
        }
    }

    fn rules_out_usual(entry: &str, holder: &Holder) -> bool {
        match (holder, entry.strip_prefix("$(")) {
            (Holder::Output(command), Some(entry)) => {
                CommandPattern::rules_out_usual(entry, command)
            }
            _ => false,
        }
    }

    fn clues(holder: &Holder) -> Clues {
        match holder {
            Holder::File(file, _) => PathPattern::clues(file),
            Holder::Variable(name) => Clues::of(Word::Variable, [*name]),
            Holder::Output(command) => CommandPattern::clues(command),
        }
    }

    fn compare(&self, key: Key, holder: &Holder, rules: &Rules) -> Result<Truth, Fault> {
        match (self, holder) {
            (Self::File(pattern), Holder::File(file, _)) => pattern.compare(key, file, rules),
            (Self::Output(pattern), Holder::Output(command)) => {
                pattern.compare(key, command, rules)
            }
            (Self::Variable(pattern), Holder::Variable(name)) => {
                Ok(partial::compare(pattern, name))
            }
            // An entry is about the inherited value, but an exception about a loaded one too.
            (Self::Variable(pattern), Holder::File(_, Some(name))) if key == Key::Except => {
                Ok(partial::compare(pattern, name))
            }
            _ => Ok(Truth::No),
        }
    }

    /// It sees a path, `$NAME`, or a command's line.
    fn compare_regex(regex: &Regexp, holder: &Holder) -> Result<Truth, Fault> {
        match holder {
            Holder::File(file, _) => PathPattern::compare_regex(regex, file),
            Holder::Variable(name) => regex.compare(&format!("${name}")),
            Holder::Output(command) => command.iter().try_fold(Truth::No, |best, it| {
                let is_met = regex.compare(&format!("$({})", it.line()))? == Truth::Yes;
                Ok(best.max(Truth::yes_if(is_met)))
            }),
        }
    }

    fn could_excuse(&self, list: List) -> bool {
        let mut entries = list.entries().map(|entry| entry.text());
        match self {
            Self::File(pattern) => entries.any(is_for_files) && pattern.could_excuse(list),
            Self::Variable(_) => entries.any(|entry| !entry.starts_with("$(")),
            Self::Output(_) => {
                entries.any(|it| it.starts_with("$(") || it.starts_with(regexp::PREFIX))
            }
        }
    }
}

fn meet<'a>(list: List<'a>, holder: &Holder, disclosure: &Disclosure) -> Met<'a> {
    let Some(mut hit) = list.meet::<SecretPattern>(holder, &disclosure.secret.name())? else {
        return Ok(None);
    };
    // The arguments may be credentials, and the pattern says enough.
    if let Some(command) = (hit.entry.strip_prefix("$(")).and_then(|it| it.strip_suffix(')')) {
        hit.subject = format!("the output of `{command}`");
    }
    Ok((!may_receive(list, disclosure)?).then_some(hit))
}

/// Whether the rule lets its secret go where this one does.
fn may_receive(list: List, Disclosure { secret, sink, .. }: &Disclosure) -> Result<bool, Problem> {
    let rules = list.rules;
    match sink {
        Sink::Host(host) => {
            let receivers = rules.list(list.table, Key::SendTo);
            Ok(host::is_loopback(host) || receivers.best::<HostPattern>(host)?.0 == Truth::Yes)
        }
        Sink::File(file) => {
            let real = |file: &FilePath| file.resolved.clone().unwrap_or(file.absolute.clone());
            let mut is_kept = secret.file().map(real) == Some(real(file));
            for table in list.table.source.tables(Key::Rule) {
                for holder in Holder::files(file, None) {
                    let hit =
                        (rules.list(table, Key::Secrets)).meet::<SecretPattern>(&holder, "")?;
                    is_kept |= hit.is_some_and(|hit| hit.answer == Truth::Yes);
                }
            }
            Ok(is_kept)
        }
        Sink::Printed | Sink::Traced | Sink::Store(_) => Ok(false),
    }
}
