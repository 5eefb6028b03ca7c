//! Entries against effects. In a value, `¿` is an unknown, `№` a number, `¤` a picked name and
//! `∞` one of too many values. `§` is part of a name that was not listed, and `¶` a path that was not searched.

mod commands;
mod hosts;
mod names;
mod paths;
mod rules;

use super::*;
use crate::limits::Limit;
use crate::machine::{Machine, Memory};
use crate::model::effect::{EffectKind, FilePath, VariableChange};
use crate::model::text::{NAME, NUMBER, OVERFLOW, Text, UNKNOWN, UNLISTED, UNSEARCHED};
use crate::model::truth::Truth::{self, Maybe, No, Yes};
use crate::policy::Policy;

fn holes(text: &str) -> Text {
    let hole = |c| match c {
        '¿' => UNKNOWN,
        '№' => NUMBER,
        '¤' => NAME,
        '∞' => OVERFLOW,
        '§' => UNLISTED,
        '¶' => UNSEARCHED,
        _ => c,
    };
    text.chars().map(hole).collect()
}

fn file(written: &str) -> FilePath {
    let written = holes(written);
    FilePath {
        absolute: crate::model::path::absolute("/app", &written),
        written,
        resolved: None,
    }
}

fn host(host: &str) -> EffectKind {
    EffectKind::Host { host: holes(host) }
}

fn module(name: &str) -> EffectKind {
    EffectKind::Module { name: holes(name) }
}

fn variable(name: &str) -> EffectKind {
    let (name, change) = (holes(name), VariableChange::Set);
    EffectKind::Variable { name, change }
}

fn script(path: &str) -> EffectKind {
    EffectKind::Script { path: file(path) }
}

fn write(path: &str) -> EffectKind {
    let (path, whole_tree) = (file(path), false);
    EffectKind::Write { path, whole_tree }
}

fn remove(path: &str) -> EffectKind {
    let (path, whole_tree) = (file(path), true);
    EffectKind::Write { path, whole_tree }
}

fn run(line: &str) -> EffectKind {
    let argv = shell_words::split(&holes(line)).unwrap();
    EffectKind::Run { argv }
}

fn machine() -> Memory {
    Memory::new().with_variable("HOME", "/home/me")
}

fn policy(rule: &str, machine: &Memory) -> Policy {
    let text = format!("version = 1\n[[rule]]\nid = 'r'\nreason = 'r'\n{rule}");
    let policy = Policy::parse("/conf/policy.toml".to_owned(), text.into(), machine);
    assert_eq!(policy.problems, []);
    policy
}

fn answer(policy: &Policy, machine: &dyn Machine, effect: &EffectKind) -> Truth {
    let rules = Rules::new(policy, &[], machine);
    let effect = effect.clone().into();
    let hits = rules.hits(&effect).into_iter();
    hits.map(|hit| hit.unwrap().answer).max().unwrap_or(No)
}

/// A rule on a machine, and the kind of effect to try it with.
struct Trial(Policy, Memory, fn(&str) -> EffectKind);

fn under(rule: &str, effect: fn(&str) -> EffectKind) -> Trial {
    Trial(policy(rule, &machine()), machine(), effect)
}

impl Trial {
    fn on(self, machine: &Memory) -> Self {
        Self(self.0, machine.clone(), self.2)
    }

    /// Checks the answer for each of `values`, which are separated by `; `.
    #[track_caller]
    fn gives(self, expected: Truth, values: &str) -> Self {
        for value in values.split("; ") {
            assert_eq!(
                answer(&self.0, &self.1, &self.2(value)),
                expected,
                "{value}"
            );
        }
        self
    }
}
