//! Telling cheaply how much of Python source can matter.
//!
//! Parsing a kilobyte costs more than the rest of a judgement. Every effect other than an
//! import starts at a name in the table, or at a telling string in source that imports a foreign
//! library. Source with neither needs no parse. Whatever is in doubt is parsed.

use std::collections::BTreeSet;

use super::table::{self, Constant, File, Pure, Role};
use super::tokens::tokenise;
use super::{inert, literals, prune};
use crate::model::action::{Language, Surroundings};
use crate::model::text::{Text, has_secret};
use crate::model::trust::Topic;

/// How many tokens of a call are read before it counts as doubtful, and so is parsed.
const LOOKAHEAD: usize = 96;
/// An import of a longer name is parsed, since each of its items would copy that name here.
const LONGEST_IMPORT: usize = 1024;

/// What of the source can have an effect.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Relevant {
    /// Only the imports of these modules.
    Imports(Vec<Text>),
    /// This shorter source, provided that it is valid.
    Part(Text),
    All,
}

pub(super) fn relevant(source: &str, around: &mut dyn Surroundings) -> Relevant {
    let mut tokens = Vec::with_capacity(source.len() / 4);
    if has_secret(source) || tokenise(source, &mut tokens).is_none() {
        return Relevant::All;
    }
    let has_pair = |first, second| tokens.windows(2).any(|pair| pair == [first, second]);
    let reads_count = around.asks(Topic::Reads) || around.asks(Topic::Secrets);
    let mut triggers = Names::of(&tokens).triggers(reads_count);
    if triggers.is_empty()
        && let Some(modules) = imports(&tokens)
    {
        let is_foreign = |module: &Text| !inert::is_module(Language::Python, module);
        let has_foreign = modules.iter().any(is_foreign) || has_pair("from", ".");
        if !has_foreign || !around.asks(Topic::Reads) && !literals::in_python(&tokens, around) {
            return Relevant::Imports(modules);
        }
    }
    // Any name may be the library's.
    if has_pair("import", "*") {
        return Relevant::All;
    }
    triggers.extend(["import", "getattr"]);
    Relevant::Part(prune::connected(&tokens, &triggers))
}

/// A set of words. Ordering them by length first spares most comparisons of their bytes.
#[derive(Default)]
struct Words<'s>(BTreeSet<(usize, &'s str)>);

impl<'s> Words<'s> {
    fn insert(&mut self, word: &'s str) {
        self.0.insert((word.len(), word));
    }

    fn contains(&self, word: &'s str) -> bool {
        self.0.contains(&(word.len(), word))
    }
}

#[derive(Default)]
struct Names<'s> {
    words: Words<'s>,
    /// Whether a member can be reached without being spelt.
    computes_members: bool,
    /// Whether every `open` plainly reads.
    only_reads: bool,
    /// Whether every `replace` has the two arguments of a string's, not the one of a path's.
    only_replaces_text: bool,
    /// The members of `os` that are used, unless the module goes by another name too. Many of
    /// them, such as `open` and `remove`, are common words.
    os_members: Option<Words<'s>>,
}

impl<'s> Names<'s> {
    fn of(tokens: &[&'s str]) -> Self {
        let mut names = Self {
            only_reads: true,
            only_replaces_text: true,
            os_members: Some(Words::default()),
            ..Self::default()
        };
        let mut in_import = false;
        for (at, &token) in tokens.iter().enumerate() {
            let arguments = || arguments(&tokens[at + 1..]);
            match token {
                "getattr" | "__dict__" => names.computes_members = true,
                "import" => in_import = true,
                "os" => match (&tokens[at + 1..], &mut names.os_members) {
                    ([".", member, ..], Some(members)) => members.insert(member),
                    (after, _) if in_import && after.first() != Some(&"as") => {}
                    _ => names.os_members = None,
                },
                _ if token.starts_with(['\n', '\r', ';']) => in_import = false,
                "replace" => names.only_replaces_text &= arguments().is_some_and(|a| a.len() > 1),
                "open" => {
                    let is_method = tokens[..at].last() == Some(&".");
                    names.only_reads &= arguments().is_some_and(|a| reads(&a, is_method));
                }
                _ => {}
            }
            if token.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
                names.words.insert(token);
            }
        }
        names
    }

    /// The words at which an effect may start.
    fn triggers(&self, reads_count: bool) -> BTreeSet<&'static str> {
        let mut triggers = BTreeSet::new();
        table::rows(Language::Python, &mut |role, owners, members| {
            let has_effect = match role {
                Role::Constant(Constant::Environment | Constant::Globals) => true,
                Role::Constant(Constant::Stdin | Constant::Arguments)
                | Role::Pure(
                    Pure::Read
                    | Pure::Settings
                    | Pure::Variable
                    | Pure::Parser
                    | Pure::ExpandVariables,
                ) => reads_count,
                Role::Constant(_) | Role::Pure(_) => false,
                Role::File(File::Open) if members == "open" => reads_count || !self.only_reads,
                _ => true,
            };
            for owner in owners.split(' ').filter(|_| has_effect) {
                self.add_triggers(owner, members, &mut triggers);
            }
        });
        triggers
    }

    fn add_triggers(
        &self,
        owner: &'static str,
        members: &'static str,
        found: &mut BTreeSet<&'static str>,
    ) {
        let words = self.os_members.as_ref().filter(|_| owner == "os");
        let words = words.unwrap_or(&self.words);
        let spelt = members.split(' ').filter(|member| words.contains(member));
        let root = owner.split('.').next().unwrap_or(owner);
        match owner {
            "" => found.extend(spelt),
            table::PATH => {
                found.extend(spelt.filter(|m| *m != "replace" || !self.only_replaces_text));
                found.extend(self.computes_members.then_some("getattr"));
            }
            // No word is in angle brackets: other objects count through the calls that make them.
            _ if self.words.contains(root) => {
                found.extend(spelt);
                found.extend(self.computes_members.then_some(root));
            }
            _ => {}
        }
    }
}

/// The tokens of each argument, if `tokens` start with a short argument list.
fn arguments<'t, 's>(tokens: &'t [&'s str]) -> Option<Vec<&'t [&'s str]>> {
    let tokens = tokens.strip_prefix(&["("])?;
    let mut arguments = Vec::new();
    let (mut depth, mut start) = (0_usize, 0);
    for (at, &token) in tokens.iter().enumerate().take(LOOKAHEAD) {
        match token {
            "," | ")" if depth == 0 => {
                arguments.extend(Some(&tokens[start..at]).filter(|argument| !argument.is_empty()));
                start = at + 1;
                if token == ")" {
                    return Some(arguments);
                }
            }
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// Whether these arguments of `open` hold no mode but one for reading.
fn reads(arguments: &[&[&str]], is_method: bool) -> bool {
    (arguments.iter().enumerate()).all(|(position, argument)| match argument {
        [mode] | ["mode", "=", mode]
            if matches!(mode.trim_matches(['"', '\'']), "r" | "rb" | "rt") =>
        {
            mode.starts_with(['"', '\'']) || position == 0 && !is_method && argument.len() == 1
        }
        [keyword, "=", next, ..] if *next != "=" => !matches!(*keyword, "mode" | "flags"),
        _ => position == 0 && !is_method && argument.first() != Some(&"*"),
    })
}

/// The modules named by import statements, unless one may be in a function that is never called.
fn imports(tokens: &[&str]) -> Option<Vec<Text>> {
    let mut modules = Vec::new();
    let mut after_def = false;
    for line in tokens.split(|token| *token == "\n") {
        for statement in line.split(|token| token.starts_with(['\n', '\r', ';', ':'])) {
            let Some(keyword) = statement.iter().position(|token| *token == "import") else {
                after_def |= statement.contains(&"def");
                continue;
            };
            if after_def && statement.as_ptr() != line.as_ptr() {
                return None;
            }
            let package = match &statement[..keyword] {
                [] => Text::new(),
                ["from", ".", ..] => continue,
                ["from", package @ ..] => {
                    modules.push(package.concat());
                    package.concat() + "."
                }
                _ => return None,
            };
            for item in statement[keyword + 1..].split(|token| matches!(*token, "," | "(" | ")")) {
                let name = item.split(|token| *token == "as").next()?.concat();
                if package.len() + name.len() > LONGEST_IMPORT {
                    return None;
                }
                if !matches!(name.as_str(), "" | "*") {
                    modules.push(package.clone() + &name);
                }
            }
        }
    }
    Some(modules)
}
