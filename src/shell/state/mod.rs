//! All that differs from one path through a command to another, and how paths join.

pub mod arrays;
pub mod scopes;
pub mod secrets;
pub mod variables;

use std::convert::identity;
use std::rc::Rc;

use super::files::Entry;
use super::recorder::TextKind;
use super::values::choices;
use super::values::map::Map;
use super::values::value::{Value, Variable};
use crate::limits::{Budget, Limit};
use crate::machine::Machine;
use crate::model::path;
use crate::model::text::{OVERFLOW, Text};
use crate::syntax::Command;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Options {
    pub export_all: bool,
    pub no_glob: bool,
    pub no_unset: bool,
    pub exits_on_error: bool,
    pub null_glob: bool,
    pub dot_glob: bool,
    pub glob_star: bool,
    pub fail_glob: bool,
    pub inherit_locals: bool,
    pub last_pipe: bool,
    /// `set -k`: an assignment anywhere in a command goes to its environment.
    pub keywords: bool,
    /// `set -x`: each command is printed once it is expanded.
    pub traces: bool,
    /// `set -v`: code is printed as it is read.
    pub echoes: bool,
}

#[derive(Clone)]
pub(super) struct Function {
    pub body: Rc<Command>,
    pub text: TextKind,
    pub exported: bool,
    pub readonly: bool,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.body, &other.body)
            && (self.exported, self.readonly) == (other.exported, other.readonly)
    }
}

/// What a command name may stand for. `None` is a path on which it has no such meaning.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Names {
    pub functions: Map<Rc<[Option<Function>]>>,
    pub aliases: Map<Rc<[Option<Text>]>>,
    /// The paths that `hash -p` gave.
    pub hashed: Map<Rc<[Option<Text>]>>,
    /// Whether `enable -n` has turned a builtin off.
    pub disabled: Map<Rc<[bool]>>,
}

/// Cheap to copy: everything in it is shared until it changes.
#[derive(Clone)]
pub(super) struct State<'s> {
    pub variables: Map<Rc<Variable>>,
    pub names: Names,
    /// The files and pipes that the command has written.
    pub files: Map<Rc<[Entry]>>,
    /// The keys in `files` that each descriptor may lead to. One that is missing is inherited.
    pub descriptors: Map<Rc<[Text]>>,
    pub directories: Rc<[Text]>,
    /// Where the shell still is if the last `cd` failed unnoticed.
    pub directory_before: Option<Rc<str>>,
    pub options: Options,
    /// Where the variables that are not in `variables` come from, unless they were cleared.
    pub environment: Option<&'s dyn Machine>,
    /// Present if a hole stands for each secret.
    pub lookout: Option<&'s secrets::Lookout<'s>>,
    /// Whether this is another machine or a container, whose disk guard cannot see.
    pub elsewhere: bool,
    /// In a container, the compose services beside it.
    pub container: Option<Rc<[Text]>>,
    /// False after `exit`, `return`, `break` or `continue`. Such a path is still judged, but its
    /// values do not reach the code where paths meet.
    pub live: bool,
}

impl<'s> State<'s> {
    pub fn new(directory: Text, machine: &'s dyn Machine) -> Self {
        Self {
            variables: Map::default(),
            names: Names::default(),
            files: Map::default(),
            descriptors: Map::default(),
            directories: Rc::new([directory]),
            directory_before: None,
            options: Options::default(),
            environment: Some(machine),
            lookout: None,
            elsewhere: false,
            container: None,
            live: true,
        }
    }

    pub fn directory(&self) -> &str {
        self.directories.first().map_or("/", String::as_str)
    }

    /// Makes this state cover `other` as well, and gives the work that it took. It covers `base`
    /// already, so only what changed since then is compared. Both must be live, or both not.
    fn join(&mut self, base: &Self, other: &Self) -> usize {
        let mut work = 0;
        for name in base.variables.changed_keys(&other.variables) {
            // A variable that only one path sets is set in the command, so elsewhere it is empty.
            let unset = || Rc::new(Variable::holding(Value::Unset));
            let [ours, theirs] =
                [&*self, other].map(|side| side.variable(&name).unwrap_or_else(unset));
            work += ours.values.len() + theirs.values.len();
            self.variables.insert(&name, Rc::new(ours.either(&theirs)));
        }
        macro_rules! join {
            ($($map:ident).+, $absent:expr, $cap:expr) => {
                work += join_maps(&mut self.$($map).+, &base.$($map).+, &other.$($map).+, $absent, $cap)
            };
        }
        join!(names.functions, &[None], identity);
        join!(names.aliases, &[None], identity);
        join!(names.hashed, &[None], identity);
        join!(names.disabled, &[false], identity);
        join!(files, &[Entry::Untouched], Entry::capped);
        join!(descriptors, &[], identity);

        if !Rc::ptr_eq(&self.directories, &other.directories) {
            self.directories = capped_directories(union(&self.directories, &other.directories));
        }
        if self.directory_before.is_none() {
            self.directory_before.clone_from(&other.directory_before);
        }
        let (ours, theirs) = (&mut self.options, other.options);
        ours.export_all |= theirs.export_all;
        ours.no_glob &= theirs.no_glob;
        ours.no_unset &= theirs.no_unset;
        ours.null_glob &= theirs.null_glob;
        ours.dot_glob |= theirs.dot_glob;
        ours.glob_star |= theirs.glob_star;
        ours.fail_glob |= theirs.fail_glob;
        ours.inherit_locals |= theirs.inherit_locals;
        ours.traces |= theirs.traces;
        ours.echoes |= theirs.echoes;
        ours.keywords |= theirs.keywords;
        ours.last_pipe |= theirs.last_pipe;
        work
    }
}

/// Paths that wait to go on together: their joined state, and that of the latest. The next one
/// differs little from the latest, so a long list of branches does not take quadratic time.
#[derive(Default)]
pub(super) struct Paths<'s>(Option<(State<'s>, State<'s>)>);

impl<'s> Paths<'s> {
    pub fn of(state: State<'s>) -> Self {
        Self(Some((state.clone(), state)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn add(&mut self, state: &State<'s>, budget: &mut Budget) {
        match &mut self.0 {
            Some((joined, latest)) if joined.live == state.live => {
                budget.steps(3 * joined.join(latest, state));
                *latest = state.clone();
            }
            Some(_) if !state.live => {}
            _ => *self = Self::of(state.clone()),
        }
    }

    pub fn joined(self) -> Option<State<'s>> {
        Some(self.0?.0)
    }
}

/// How a command ends, where that is known. Only loops use it: every branch counts regardless.
pub(super) type Status = Option<bool>;

fn union<T: Clone + PartialEq>(left: &[T], right: &[T]) -> Vec<T> {
    let added = right.iter().filter(|item| !left.contains(item));
    left.iter().chain(added).cloned().collect()
}

/// Joins the entries of `other` that differ from `base` into `map`. `absent` is what having no entry means.
fn join_maps<T: Clone + PartialEq>(
    map: &mut Map<Rc<[T]>>,
    base: &Map<Rc<[T]>>,
    other: &Map<Rc<[T]>>,
    absent: &[T],
    cap: impl Fn(Vec<T>) -> Vec<T>,
) -> usize {
    let keys = base.changed_keys(other);
    for key in &keys {
        let ours = map.get(key).map_or(absent, |entries| entries);
        let theirs = other.get(key).map_or(absent, |entries| entries);
        map.insert(key, cap(union(ours, theirs)).into());
    }
    keys.len()
}

/// A program is judged once in each possible directory, so few are kept apart.
pub(super) fn capped_directories(mut directories: Vec<Text>) -> Rc<[Text]> {
    if directories.len() > Limit::Directories.most() {
        let rest = directories.split_off(Limit::Directories.most() - 1);
        let summary = choices::summarise(rest.iter().map(String::as_str));
        let rooted = Some(summary).filter(|summary| path::is_rooted(summary));
        directories.push(rooted.unwrap_or_else(|| OVERFLOW.to_string()));
    }
    directories.into()
}
