//! What a policy says about programs, as an overlay on the built-in rows.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Catalog;
use super::role::{Dialect, Rest, Role};
use super::table::{Entry, Row};
use super::traits::{FirstWord, Trait, Traits};

/// A role under the name that a policy gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Flag,
    Data,
    Host,
    Command,
    Shell,
    Module,
    Script,
    Assignment,
    Read,
    Write,
    Directory,
    Secret,
}

impl Meaning {
    const NAMES: &str =
        "flag data host command shell module script assignment read write directory secret";
    const ALL: [Self; 12] = {
        use Meaning::*;
        [
            Flag, Data, Host, Command, Shell, Module, Script, Assignment, Read, Write, Directory,
            Secret,
        ]
    };

    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMES.split(' ')
    }

    pub fn named(name: &str) -> Option<Self> {
        let mut all = Self::names().zip(Self::ALL);
        all.find_map(|(own, meaning)| (own == name).then_some(meaning))
    }

    pub fn name(self) -> &'static str {
        Self::names().nth(self as usize).unwrap_or_default()
    }

    fn role(self) -> Role {
        match self {
            Self::Flag => Role::Flag,
            Self::Data => Role::Value,
            Self::Read => Role::Read,
            Self::Secret => Role::Credential,
            Self::Command => Role::StartOf(Rest::CommandOrCode),
            Self::Assignment => Role::Assignment,
            Self::Write => Role::Written,
            Self::Directory => Role::Directory,
            Self::Host | Self::Shell | Self::Module | Self::Script => Role::Described(self),
        }
    }

    /// What a policy would call a built-in role, if it has a word for it.
    fn of(role: Role) -> Option<Self> {
        use Rest::{Command, CommandOrCode, CommandOrPython, CommandOrShell};
        Some(match role {
            _ if !role.takes_value() => Self::Flag,
            Role::Value => Self::Data,
            Role::Url | Role::Host | Role::Proxy | Role::Connection | Role::DatabaseUrl => {
                Self::Host
            }
            Role::StartOf(Command | CommandOrShell | CommandOrCode | CommandOrPython) => {
                Self::Command
            }
            Role::Hook
            | Role::Source(Dialect::Shell)
            | Role::StartOf(Rest::Joined | Rest::Inline(Dialect::Shell)) => Self::Shell,
            Role::Module
            | Role::Preload(_)
            | Role::Application
            | Role::PerlModule
            | Role::StartOf(Rest::PythonModule) => Self::Module,
            Role::SourceFile(_) | Role::StartOf(Rest::Script(_) | Rest::Entry) => Self::Script,
            Role::Assignment => Self::Assignment,
            Role::EnvironmentFile | Role::Requirements => Self::Read,
            _ if role.is_opened() => Self::Read,
            Role::Credential => Self::Secret,
            Role::Written => Self::Write,
            Role::Directory => Self::Directory,
            _ => return None,
        })
    }

    /// The role of a word to which the built-in row gives `built_in`.
    fn over(self, built_in: Role) -> Result<Role, Clash> {
        use Meaning::{Data, Host, Module, Read, Script, Secret, Shell, Write};
        match (built_in, self) {
            (Role::Unexplained | Role::Argument, _) | (Role::Value, Read | Secret) => {
                Ok(self.role())
            }
            // The row's behaviour finds the word by its name or place, so this only adds an effect.
            (Role::Parameter, Host | Shell | Module | Script | Write | Secret) => Ok(self.role()),
            _ if Self::of(built_in) == Some(self) => Ok(built_in),
            // A file or a credential is data too, and one word may be both.
            (_, Data) if built_in.is_opened() || built_in == Role::Credential => Ok(built_in),
            (Role::Credential, Read) => Ok(self.role()),
            (_, Secret) if built_in.is_opened() => Ok(self.role()),
            _ => Err(Clash::BuiltIn(Self::of(built_in))),
        }
    }
}

/// What has already given a word another role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clash {
    BuiltIn(Option<Meaning>),
    /// A description, by the number that it came with.
    Earlier(usize),
}

#[derive(Clone, Debug)]
pub struct AddedOption {
    pub role: Role,
    /// One entry of a list of options, as a built-in row would write it.
    pub spellings: String,
    meaning: Meaning,
    origin: usize,
}

/// All that descriptions say about one program or subcommand.
#[derive(Clone, Debug, Default)]
pub struct Added {
    pub options: Vec<AddedOption>,
    pub operands: Vec<Role>,
    given_operands: Option<(Vec<Meaning>, usize)>,
    pub subcommands: BTreeMap<String, Arc<Added>>,
    /// Whether it is described itself, and not only on the way to a subcommand.
    pub is_named: bool,
    /// Whether it has options such as `-server`, which rule out bundles.
    pub has_single_dash: bool,
}

/// One program or subcommand, open for describing.
pub struct Description<'c> {
    added: &'c mut Added,
    /// The built-in row, if there is one.
    own: Option<Row<'static>>,
    /// The built-in rows whose options it accepts, innermost first.
    accepted: Vec<Row<'static>>,
    traits: Traits,
}

impl Description<'_> {
    /// Gives a meaning to an option with its synonyms, or says which of them has another.
    pub fn option<'n>(
        &mut self,
        names: &[&'n str],
        meaning: Meaning,
        origin: usize,
    ) -> Result<(), (&'n str, Clash)> {
        let (mut role, mut same) = (meaning.role(), None);
        for &name in names {
            if let Some(entry) = self.accepted.iter().find_map(|row| row.option(name)) {
                role = meaning.over(entry.role).map_err(|clash| (name, clash))?;
                same = Some(entry);
            }
        }
        let inherited = same.into_iter().flat_map(Entry::names);
        let mut all: Vec<&str> = inherited.filter(|name| !name.starts_with('$')).collect();
        all.extend(names);
        let shared = |option: &AddedOption| {
            let mut theirs = Entry::added(option).names();
            theirs.find(|name| all.contains(name)).map(str::to_owned)
        };
        let mut earlier = Vec::new();
        for (at, option) in self.added.options.iter().enumerate() {
            match shared(option) {
                Some(name) if option.meaning != meaning => {
                    let given = names.iter().find(|own| **own == name).or(names.first());
                    return Err((given.unwrap_or(&""), Clash::Earlier(option.origin)));
                }
                Some(_) => earlier.push(at),
                None => {}
            }
        }
        // Synonyms are one option, under the main name that it had first.
        let earlier = earlier.into_iter().rev();
        let earlier: Vec<_> = earlier.map(|at| self.added.options.remove(at)).collect();
        let mut merged: Vec<&str> = Vec::new();
        for name in (earlier.iter().rev().flat_map(|it| Entry::added(it).names())).chain(all) {
            merged.extend((!merged.contains(&name)).then_some(name));
        }
        merged.sort_by_key(|name| name.starts_with('$'));
        let is_optional = same.is_some_and(|it| it.role.takes_value() && !it.needs_value());
        let is_single_dash = |name: &&str| name.len() > 2 && !name.starts_with("--");
        self.added.has_single_dash |= self.own.is_none()
            && (merged.iter().filter(|name| name.starts_with('-'))).any(is_single_dash);
        self.added.options.push(AddedOption {
            role,
            spellings: merged.join("|") + if is_optional { "?" } else { "" },
            meaning,
            origin: earlier.last().map_or(origin, |first| first.origin),
        });
        Ok(())
    }

    /// Gives the operands their meanings, or says which of those clashes.
    pub fn operands(&mut self, meanings: &[Meaning], origin: usize) -> Result<(), (usize, Clash)> {
        fn nth<T: Copy>(list: &[T], at: usize) -> Option<T> {
            list.get(at).or(list.last()).copied()
        }
        let last = meanings.len().saturating_sub(1);
        if let Some((earlier, origin)) = &self.added.given_operands {
            let mut places = 0..earlier.len().max(meanings.len());
            let differing = places.find(|&at| nth(earlier, at) != nth(meanings, at));
            return differing.map_or(Ok(()), |at| Err((at.min(last), Clash::Earlier(*origin))));
        }
        let listed = self.own.map_or(&[][..], Row::operands);
        let unlisted = match self.own.is_some() && self.traits.has(Trait::IgnoresUrls) {
            true => Role::Value,
            false => Role::Unexplained,
        };
        let roles = (0..listed.len().max(meanings.len())).filter_map(|at| {
            let role = nth(meanings, at)?.over(nth(listed, at).unwrap_or(unlisted));
            Some(role.map_err(|clash| (at.min(last), clash)))
        });
        self.added.operands = roles.collect::<Result<_, _>>()?;
        self.added.given_operands = Some((meanings.to_vec(), origin));
        Ok(())
    }
}

/// Whether a new subcommand would take no word from what the row says of its operands.
fn has_room_for_subcommand(row: Row) -> bool {
    let is_idle = |role: &Role| matches!(role, Role::Value | Role::Unexplained | Role::Argument);
    row.has_subcommands()
        || row.traits().first_word == Some(FirstWord::Subcommand)
        || (row.behaviour().is_none() && row.operands().iter().all(is_idle))
}

impl Catalog {
    /// Opens the description of a program and the subcommands after it in `path`. It fails with
    /// the place of a word that the built-in row takes for an operand.
    pub fn describe(&mut self, path: &[&str]) -> Result<Description<'_>, usize> {
        let (mut own, mut traits) = (None::<Row>, Traits::NONE);
        let (mut accepted, mut names) = (Vec::<Row>::new(), Vec::new());
        for (at, &word) in path.iter().enumerate() {
            let (row, name) = match own.map(|row| (row, row.subcommand(word))) {
                None if at == 0 => (self.find_built_in(word), word),
                Some((_, Some((row, main_name)))) => (Some(row), main_name),
                Some((row, None)) if !has_room_for_subcommand(row) => return Err(at),
                _ => (None, word),
            };
            accepted.retain(|row| !row.traits().has(Trait::OwnOptions));
            accepted.splice(..0, row);
            (own, traits) = (row, row.map_or(traits, |row| traits.with(row.traits())));
            names.push(name);
        }
        let added = self.described.descend(&names);
        added.is_named = true;
        Ok(Description {
            added,
            own,
            accepted,
            traits,
        })
    }

    /// Gives each of the names of one description the subcommands that only the others have.
    pub fn share_subcommands(&mut self, paths: &[Vec<&str>]) {
        let is_new = |path: &&Vec<&str>| {
            (path.first()).is_some_and(|program| self.find_built_in(program).is_none())
        };
        let paths: Vec<_> = paths.iter().filter(is_new).collect();
        let mut by_depth: BTreeMap<usize, BTreeMap<_, _>> = BTreeMap::new();
        for path in paths.iter().rev() {
            let own = self.described.descend(path).subcommands.clone();
            by_depth.entry(path.len()).or_default().extend(own);
        }
        for path in paths {
            let own = &mut self.described.descend(path).subcommands;
            for (name, added) in by_depth.get(&path.len()).into_iter().flatten() {
                own.entry(name.clone()).or_insert_with(|| Arc::clone(added));
            }
        }
    }
}

impl Added {
    /// The variables that hold a credential, here and in all subcommands.
    pub(super) fn secret_variables(&self) -> impl Iterator<Item = &str> {
        (self.with_all_below().into_iter())
            .flat_map(|added| &added.options)
            .filter(|option| option.meaning == Meaning::Secret)
            .flat_map(|option| Entry::added(option).names())
            .filter_map(|name| name.strip_prefix('$'))
    }

    fn descend(&mut self, path: &[&str]) -> &mut Self {
        path.iter().fold(self, |added, &name| {
            Arc::make_mut(added.subcommands.entry(name.to_owned()).or_default())
        })
    }

    fn with_all_below(&self) -> Vec<&Self> {
        let below = self
            .subcommands
            .values()
            .flat_map(|sub| sub.with_all_below());
        [self].into_iter().chain(below).collect()
    }
}
