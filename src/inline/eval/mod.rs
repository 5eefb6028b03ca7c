//! Following branches, loops and calls. Every path counts, but for the tests in `picking`.

mod functions;
mod names;

use std::collections::BTreeSet;
use std::mem;
use std::rc::Rc;
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use self::functions::Closure;
use super::data::BYTES_PER_STEP;
use super::databases::Servers;
use super::joining::Join;
use super::table::Role;
use super::tree::Expr;
use super::value::{Arguments, Map, Value, product};
use crate::limits::Limit;
use crate::model::action::{Action, Language, Outlet, PRINTS_RESULT, Surroundings};
use crate::model::effect::Unknown;
use crate::model::text::Text;
use crate::model::trust::Topic;

/// The map that stands for `os.environ` or `process.env`.
pub(super) const ENVIRONMENT: usize = 0;
/// The map that stands for every class and instance.
pub(super) const SELF: usize = 1;
/// The map that stands for the `proxies` of every session.
pub(super) const PROXIES: usize = 2;
/// The map that stands for all that any client sends with each request.
pub(super) const HEADERS: usize = 3;

/// How many steps here take as long as one of the shell's.
const STEPS_PER_SHELL_STEP: usize = 2;

/// Work of fewer steps than this goes on past the limit.
const SMALL_WORK: usize = 16;

#[derive(Default)]
struct Scope<'a> {
    names: FxHashMap<&'a str, Value>,
    /// Names that are assigned in a scope around this one.
    outer: BTreeSet<&'a str>,
    parent: Option<usize>,
    /// Whether a function has been defined here, and so sees these names.
    is_captured: bool,
}

pub(super) struct Evaluator<'a> {
    pub language: Language,
    pub argv: &'a [Text],
    pub around: &'a mut dyn Surroundings,
    pub actions: Vec<Action>,
    pub joins: Vec<Join>,
    pub lists: Vec<Vec<Value>>,
    pub maps: Vec<Map>,
    /// Where the program has moved to, from where it started.
    pub directory: Option<Value>,
    /// The hole for everything downloaded, once it is needed.
    pub download: Option<Text>,
    /// Files that were emptied when they were opened, and not written since.
    pub emptied: BTreeSet<Text>,
    /// Modules whose members are all imported.
    pub opened_modules: BTreeSet<&'a str>,
    /// The imported packages that may do anything with a string.
    pub foreign_packages: BTreeSet<Text>,
    /// The unexplained words so far.
    pub reported: BTreeSet<Vec<Text>>,
    pub roles: FxHashMap<Rc<str>, Option<Role>>,
    pub follows_secrets: bool,
    /// Whether secrets have been listed, so that the program may pick among them.
    pub decides_tests: bool,
    /// The hosts of the latest connection.
    pub peers: Vec<Text>,
    pub servers: Servers,
    /// Counts the changes that a function could see, apart from those with an action.
    pub changes: usize,
    pub scratch: Text,
    /// Arguments that have been used, emptied for the next calls.
    spare: Vec<Arguments>,
    scopes: Vec<Scope<'a>>,
    scope: usize,
    closures: Vec<Closure<'a>>,
    /// Functions that may run and have not yet.
    pending: Vec<usize>,
    /// The values that names had before the open branches changed them.
    overwritten: Vec<(usize, &'a str, Value)>,
    returned: Vec<Value>,
    depth: usize,
    steps: usize,
    most_steps: usize,
    visits: usize,
    deadline: Instant,
    limit: Option<Limit>,
    /// The limits at which a part of the program was not followed, while the rest was.
    unread: Vec<Limit>,
}

impl<'a> Evaluator<'a> {
    pub fn new(
        language: Language,
        argv: &'a [Text],
        around: &'a mut dyn Surroundings,
        deadline: Instant,
    ) -> Self {
        let mut maps = vec![Map::default(); 4];
        maps[ENVIRONMENT].inherits = true;
        let mut globals = Scope::default();
        globals
            .names
            .extend(["self", "cls"].map(|name| (name, Value::Map(SELF))));
        // The other half is left for carrying out the actions, and for the rest of the command.
        let most_steps = around.steps_left() / 2 * STEPS_PER_SHELL_STEP;
        Self {
            language,
            argv,
            follows_secrets: around.asks(Topic::Secrets),
            decides_tests: false,
            peers: Vec::new(),
            around,
            actions: Vec::new(),
            joins: Vec::new(),
            lists: Vec::new(),
            maps,
            directory: None,
            download: None,
            emptied: BTreeSet::new(),
            opened_modules: BTreeSet::new(),
            foreign_packages: BTreeSet::new(),
            reported: BTreeSet::new(),
            roles: FxHashMap::default(),
            servers: Servers::default(),
            changes: 0,
            scratch: Text::new(),
            spare: Vec::new(),
            scopes: vec![globals],
            scope: 0,
            closures: Vec::new(),
            pending: Vec::new(),
            overwritten: Vec::new(),
            returned: Vec::new(),
            depth: 0,
            steps: 0,
            most_steps,
            visits: 0,
            deadline,
            limit: None,
            unread: Vec::new(),
        }
    }

    pub fn run(mut self, program: &'a Expr) -> Vec<Action> {
        let last = self.eval(program);
        if self
            .argv
            .first()
            .is_some_and(|option| option == PRINTS_RESULT)
        {
            self.disclose([&last], Outlet::Output);
        }
        self.call_pending();
        // What children print is only a part of this program's output.
        let starts = |action: &Action| matches!(action, Action::Run { .. } | Action::Code { .. });
        if self.actions.iter().any(starts) {
            let rest = self.around.unknown_output();
            self.actions.push(Action::Print(rest));
        }
        self.around
            .spend(self.steps.min(self.most_steps) / STEPS_PER_SHELL_STEP);
        let unread = self.unread.into_iter().map(Unknown::Limit);
        self.actions.extend(unread.map(Action::Unread));
        let passed = self.limit.map(Unknown::Limit);
        self.actions.extend(passed.map(super::unknown));
        self.actions
    }

    pub fn leave_unread(&mut self, limit: Limit) {
        if !self.unread.contains(&limit) {
            self.unread.push(limit);
        }
    }

    /// A [`product`] of things that no hole can stand for, so that what it leaves out is unread.
    pub fn combine<T: Clone, E>(
        &mut self,
        starts: &mut Vec<T>,
        ends: &[E],
        extend: impl Fn(&mut T, &E),
    ) {
        if product(starts, ends, extend) {
            self.leave_unread(Limit::Values);
        }
    }

    /// Pays for work that the source's length does not bound. Past the limit small work still
    /// goes on, and all code is still read once, so that padding hides nothing.
    #[inline(always)]
    pub fn afford(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        steps < SMALL_WORK || self.may_repeat()
    }

    fn may_repeat(&mut self) -> bool {
        let may = self.steps <= self.most_steps;
        if !may {
            self.limit.get_or_insert(Limit::Steps);
        }
        may
    }

    fn eval(&mut self, expr: &'a Expr) -> Value {
        self.steps = self.steps.saturating_add(1);
        self.visits += 1;
        if self.visits.is_multiple_of(256) {
            self.read_clock();
        }
        if self.limit == Some(Limit::Time) {
            return Value::Unknown;
        }
        match expr {
            Expr::Nothing => Value::Nothing,
            Expr::Number(number) => Value::Number(*number),
            Expr::Text(text) => Value::Text(text.clone()),
            Expr::Name(name) => self.look_up(name),
            _ => {
                self.depth += 1;
                let value = self.compound(expr);
                self.depth -= 1;
                value
            }
        }
    }

    #[cold]
    fn read_clock(&mut self) {
        if Instant::now() > self.deadline {
            self.limit = Some(Limit::Time);
        }
    }

    // Apart, so that the many names and constants do not pay for its large frame.
    #[inline(never)]
    fn compound(&mut self, expr: &'a Expr) -> Value {
        match expr {
            Expr::Member(owner, key) => {
                let (owner, key) = (self.eval(owner), self.eval(key));
                self.member(&owner, &key)
            }
            Expr::Operation(first, applied) => {
                let first = self.eval(first);
                applied.iter().fold(first, |left, (operator, right)| {
                    let right = self.eval(right);
                    self.operate(&left, *operator, &right)
                })
            }
            Expr::List(items) => {
                let room = Arguments::of(Vec::with_capacity(items.len()));
                let items = self.arguments(items, room).positional;
                self.new_list(items)
            }
            Expr::Map(entries) => {
                let map = self.arguments(entries, Arguments::default()).keywords;
                self.new_map(map)
            }
            Expr::Call(callee, arguments) => self.call_expression(callee, arguments, false),
            Expr::Foreign => Value::Foreign,
            Expr::Assign {
                target,
                value,
                local,
            } => {
                let value = self.eval(value);
                self.assign(target, &value, *local);
                value
            }
            Expr::Import(module) => {
                self.import(module);
                self.library(module)
            }
            Expr::Function(function) => self.define(function),
            Expr::For(parts) => self.repeat(parts),
            Expr::Choice(parts) => self.choose(parts),
            Expr::Block(parts) => parts.iter().fold(Value::Unknown, |_, part| self.eval(part)),
            statement => {
                self.statement(statement);
                Value::Unknown
            }
        }
    }

    fn statement(&mut self, statement: &'a Expr) {
        match statement {
            Expr::Delete(target) => self.assign(target, &Value::Nothing, false),
            Expr::Outer(names) => {
                for name in names {
                    if let Expr::Name(name) = name {
                        self.scopes[self.scope].outer.insert(name);
                    }
                }
            }
            Expr::ImportAll(module) => drop(self.opened_modules.insert(module)),
            Expr::Return(value) => {
                let value = self.eval(value);
                self.returned.push(value);
            }
            Expr::Raise(parts) => {
                for part in parts {
                    match part {
                        Expr::Call(callee, given) => self.call_expression(callee, given, true),
                        other => self.eval(other),
                    };
                }
            }
            Expr::Branches(parts) => self.branches(parts),
            Expr::Opaque(parts) => parts.iter().for_each(|part| drop(self.eval(part))),
            Expr::Pair(key, value) => drop([key, value].map(|part| self.eval(part))),
            Expr::Spread(inner) => drop(self.eval(inner)),
            _ => {}
        }
    }

    fn choose(&mut self, [test, yes, no]: &'a [Expr; 3]) -> Value {
        match self.eval(test).truth() {
            Some(holds) => self.eval(if holds { yes } else { no }),
            // A filter gives no value in place of what it leaves out.
            None if matches!(no, Expr::Opaque(parts) if parts.is_empty()) => self.eval(yes),
            None => Value::one_of([self.eval(yes), self.eval(no)]),
        }
    }

    fn branches(&mut self, parts: &'a [Expr]) {
        let Some((first, rest)) = parts.split_first() else {
            return;
        };
        let (then, otherwise) = rest.split_at(rest.len().min(1));
        let open = match self.branch(first).truth() {
            Some(true) => then,
            Some(false) => otherwise,
            None => rest,
        };
        open.iter().for_each(|part| drop(self.branch(part)));
    }

    /// Afterwards, each name that `part` changed has either value.
    fn branch(&mut self, part: &'a Expr) -> Value {
        let first = self.overwritten.len();
        let value = self.eval(part);
        if self.overwritten.len() == first {
            return value;
        }
        let (mut merged, is_alone) = (FxHashSet::default(), self.overwritten.len() == first + 1);
        for (scope, name, old) in self.overwritten.drain(first..) {
            self.changes += usize::from(self.scopes[scope].is_captured);
            if (is_alone || merged.insert((scope, name)))
                && let Some(new) = self.scopes[scope].names.get_mut(name)
            {
                *new = Value::one_of([mem::take(new), old]);
            }
        }
        value
    }

    fn repeat(&mut self, [target, items, body]: &'a [Expr; 3]) -> Value {
        let items = self.eval(items);
        let mut items = self.items(&items);
        // The loop may be in a function that runs again later, when the list has grown.
        if items.is_empty() {
            items.push(Value::Unknown);
        }
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            if !results.is_empty() && !self.may_repeat() {
                break;
            }
            self.assign(target, &item, true);
            results.push(self.eval(body));
        }
        self.new_list(results)
    }

    fn arguments(&mut self, written: &'a [Expr], mut arguments: Arguments) -> Arguments {
        for argument in written {
            match argument {
                Expr::Pair(key, value) => {
                    let (key, value) = (self.eval(key), self.eval(value));
                    self.mention(&value);
                    let entries = &mut arguments.keywords.entries;
                    match key {
                        Value::Text(key) if key.len() < BYTES_PER_STEP => {
                            entries.insert(key, value);
                        }
                        _ => entries.extend(
                            (self.texts(&key).into_iter()).map(|key| (key.into(), value.clone())),
                        ),
                    }
                }
                Expr::Spread(inner) => match self.eval(inner) {
                    map @ Value::Map(_) => self.merge(&mut arguments.keywords, &map),
                    list => {
                        arguments.keywords.is_open |= !matches!(list, Value::List(_));
                        arguments.positional.extend(self.items(&list));
                    }
                },
                other => {
                    let value = self.eval(other);
                    self.mention(&value);
                    arguments.positional.push(value);
                }
            }
        }
        arguments
    }
}
