//! The program's own functions. One counts when it is called, or goes where it may be.

use std::mem;

use super::{Evaluator, SELF, Scope};
use crate::inline::table::Kind;
use crate::inline::tree::{Expr, Function};
use crate::inline::value::{Arguments, Value};
use crate::limits::Limit;
use crate::model::action::Language;
use crate::model::text::has_word;

pub(super) struct Closure<'a> {
    function: &'a Function,
    scope: usize,
    may_run: bool,
    has_run: bool,
    /// The arguments of its calls that have not yet returned.
    running: Vec<Arguments>,
    has_acted: bool,
    /// The steps that all its calls have taken.
    cost: usize,
    latest: Option<Repeatable>,
}

/// A call that changed nothing, and so gives the same again until something else does.
struct Repeatable {
    arguments: Arguments,
    moment: [usize; 2],
    result: Value,
}

impl<'a> Evaluator<'a> {
    /// Notes that a function has gone where it may be called from.
    #[inline(always)]
    pub fn mention(&mut self, value: &Value) {
        if matches!(value, Value::Function(_) | Value::OneOf(_)) {
            self.mention_functions(value);
        }
    }

    fn mention_functions(&mut self, value: &Value) {
        for value in value.alternatives() {
            if let Value::Function(closure) = *value
                && !mem::replace(&mut self.closures[closure].may_run, true)
            {
                self.pending.push(closure);
            }
        }
    }

    /// Calls each function that may run and has not, with unknown arguments.
    pub(super) fn call_pending(&mut self) {
        while let Some(closure) = self.pending.pop() {
            if !self.closures[closure].has_run {
                self.call_function(closure, &Arguments::default());
            }
        }
    }

    pub(super) fn call_expression(
        &mut self,
        callee: &'a Expr,
        written: &'a [Expr],
        are_raised: bool,
    ) -> Value {
        let (callee, method) = match callee {
            Expr::Member(owner, key) if let Expr::Text(name) = &**key => (&**owner, Some(name)),
            _ => (callee, None),
        };
        let callee = self.eval(callee);
        let is_printed = self.language != Language::Python
            && matches!(&callee, Value::Library(name) if &**name == "console")
            && method.is_some_and(|name| has_word("log info warn error debug", name));
        if is_printed && !self.follows_secrets {
            written.iter().for_each(|printed| self.run_unused(printed));
            return Value::Unknown;
        }
        let room = self.spare.pop().unwrap_or_default();
        let mut arguments = self.arguments(written, room);
        arguments.are_raised = are_raised;
        let result = match method {
            Some(name) => self.method(&callee, name, &arguments),
            None => self.call(&callee, &arguments),
        };
        if arguments.keywords.is_blank() {
            arguments.positional.clear();
            self.spare.push(arguments);
        }
        result
    }

    /// Follows only the calls in what is printed. Test scripts are mostly such text.
    fn run_unused(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Text(_) | Expr::Name(_) => {}
            Expr::Member(owner, key) => [owner, key].into_iter().for_each(|it| self.run_unused(it)),
            Expr::Call(callee, parts) if callee.is_joining() => {
                parts.iter().for_each(|part| self.run_unused(part));
            }
            other => drop(self.eval(other)),
        }
    }

    pub fn call(&mut self, callee: &Value, arguments: &Arguments) -> Value {
        callee.map(|callee| match callee {
            Value::Function(closure) => self.call_function(*closure, arguments),
            Value::Library(name) => self.call_library(name, arguments),
            Value::Map(SELF) => {
                for constructor in ["__init__", "constructor"] {
                    if let Some(&Value::Function(closure)) =
                        self.maps[SELF].entries.get(constructor)
                    {
                        self.call_function(closure, arguments);
                    }
                }
                callee.clone()
            }
            Value::Object(Kind::Client, _) => self.method(callee, "request", arguments),
            other => self.call_unknown(other, "", arguments),
        })
    }

    pub(super) fn define(&mut self, function: &'a Function) -> Value {
        let value = Value::Function(self.closures.len());
        self.closures.push(Closure {
            function,
            scope: self.scope,
            may_run: false,
            has_run: false,
            running: Vec::new(),
            has_acted: false,
            cost: 0,
            latest: None,
        });
        self.scopes[self.scope].is_captured = true;
        if !function.needs_mention {
            self.mention(&value);
        }
        value
    }

    fn call_function(&mut self, index: usize, arguments: &Arguments) -> Value {
        let (closure, moment) = (&self.closures[index], self.moment());
        if let Some(latest) = &closure.latest
            && latest.moment == moment
            && latest.arguments == *arguments
        {
            return latest.result.clone();
        }
        let says_something = |value: &Value| {
            !matches!(
                value,
                Value::Unknown | Value::Foreign | Value::Library(_) | Value::Map(SELF)
            )
        };
        let is_telling = arguments.all().any(says_something);
        if closure.running.contains(arguments) || !closure.running.is_empty() && !is_telling {
            return Value::Unknown;
        }
        let (steps, actions) = (self.steps, self.actions.len());
        let (function, parent, has_run) = (closure.function, Some(closure.scope), closure.has_run);
        // Following every call of an ordinary program takes exponential time.
        let is_promising = closure.has_acted && is_telling;
        let spent = if is_promising { 0 } else { closure.cost };
        let nested = closure.running.len() + 1;
        let is_followed = self.is_within(Limit::FunctionSteps, spent)
            && self.is_within(Limit::SelfCalls, nested)
            && self.is_within(Limit::CallDepth, self.depth)
            && (!has_run || self.may_repeat());
        if !is_followed {
            self.mention(&Value::Function(index));
            return Value::Unknown;
        }
        self.closures[index].has_run = true;
        self.closures[index].running.push(arguments.clone());
        let own_scope = self.scopes.len();
        let caller = mem::replace(&mut self.scope, own_scope);
        self.scopes.push(Scope {
            parent,
            ..Scope::default()
        });
        let outer_returns = self.returned.len();
        self.bind(&function.parameters, arguments);
        self.eval(&function.body);
        let result = Value::one_of(self.returned.drain(outer_returns..));
        self.scope = caller;
        if !self.scopes[own_scope].is_captured {
            self.scopes[own_scope] = Scope::default();
        }
        // Each call makes lists, maps and functions of its own.
        let is_made =
            |it: &Value| matches!(it, Value::List(_) | Value::Map(_) | Value::Function(_));
        let is_repeatable = self.moment() == moment
            && !self.follows_secrets
            && !result.alternatives().iter().any(is_made);
        let closure = &mut self.closures[index];
        let arguments = closure.running.pop().filter(|_| is_repeatable);
        closure.latest = arguments.map(|arguments| Repeatable {
            arguments,
            moment,
            result: result.clone(),
        });
        closure.has_acted |= self.actions.len() > actions;
        closure.cost = closure.cost.saturating_add(self.steps - steps);
        result
    }

    fn moment(&self) -> [usize; 2] {
        [self.changes, self.actions.len()]
    }

    fn is_within(&mut self, limit: Limit, used: usize) -> bool {
        if used > limit.most() {
            self.leave_unread(limit);
        }
        used <= limit.most()
    }

    fn bind(&mut self, parameters: &'a [Expr], arguments: &Arguments) {
        self.afford(parameters.len());
        let mut keywords = arguments.keywords.clone();
        let mut positional = arguments.positional.iter().cloned();
        for parameter in parameters {
            let target = match parameter {
                Expr::Assign { target, .. } | Expr::Pair(_, target) => target,
                plain => plain,
            };
            let given = match (parameter, target) {
                (Expr::Spread(_), _) => Some(self.new_list(positional.by_ref().collect())),
                (Expr::Pair(..), _) => Some(self.new_map(mem::take(&mut keywords))),
                (_, Expr::Name(name)) => positional
                    .next()
                    .or_else(|| keywords.entries.remove(name.as_str())),
                _ => positional.next(),
            };
            match given {
                Some(value) => self.assign(target, &value, true),
                None => self.assign(parameter, &Value::Unknown, true),
            }
        }
    }
}
