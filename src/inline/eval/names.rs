//! Looking names up, and assigning to names, members and patterns.

use std::mem;

use super::Evaluator;
use crate::inline::tree::{Expr, WITHOUT};
use crate::inline::value::{Arguments, Value};
use crate::model::text::{Partial, has_secret};

impl<'a> Evaluator<'a> {
    fn scope_of(&self, name: &str) -> Option<usize> {
        std::iter::successors(Some(self.scope), |scope| self.scopes[*scope].parent)
            .find(|scope| self.scopes[*scope].names.contains_key(name))
    }

    #[inline(never)]
    pub(super) fn look_up(&mut self, name: &str) -> Value {
        let mut next = Some(self.scope);
        while let Some(scope) = next.and_then(|scope| self.scopes.get(scope)) {
            if let Some(value) = scope.names.get(name) {
                let value = value.clone();
                self.mention(&value);
                return value;
            }
            next = scope.parent;
        }
        match name {
            _ if name.is_known() => self.global(name),
            _ if has_secret(name) => Value::text(name),
            _ => Value::Unknown,
        }
    }

    pub(super) fn assign(&mut self, target: &'a Expr, value: &Value, local: bool) {
        match target {
            Expr::Name(name) => {
                let scope = if local && !self.scopes[self.scope].outer.contains(name.as_str()) {
                    self.scope
                } else {
                    self.scope_of(name).unwrap_or(0)
                };
                self.changes += usize::from(self.scopes[scope].is_captured);
                if let Some(old) = self.scopes[scope].names.insert(name, value.clone()) {
                    self.overwritten.push((scope, name, old));
                }
            }
            Expr::Member(owner, key) => {
                let is_attribute = matches!(**key, Expr::Text(_));
                let (owner, key) = (self.eval(owner), self.eval(key));
                self.mention(value);
                for owner in owner.alternatives().iter().filter(|_| is_attribute) {
                    self.hand_over_attribute(owner, &key, value);
                }
                self.set_member(&owner, &key, value);
            }
            Expr::List(targets) => {
                for (position, target) in (0..).zip(targets) {
                    let position = Value::Number(position);
                    let part = match target {
                        _ if *value == Value::Nothing => Value::Nothing,
                        Expr::Spread(_) => {
                            self.method(value, "slice", &Arguments::of(vec![position]))
                        }
                        _ => self.member(value, &position),
                    };
                    self.assign(target, &part, local);
                }
            }
            Expr::Map(targets) => self.take_apart(targets, value, local),
            Expr::Spread(target) => self.assign(target, value, local),
            Expr::Assign {
                target,
                value: default,
                ..
            } => {
                let default = self.eval(default);
                let is_missing = value.is_unknown() || *value == Value::Nothing;
                self.assign(target, if is_missing { &default } else { value }, local);
            }
            _ => {}
        }
    }

    fn take_apart(&mut self, targets: &'a [Expr], whole: &Value, local: bool) {
        let mut taken = Vec::new();
        for target in targets {
            if let Expr::Pair(key, target) = target {
                let key = self.eval(key);
                let part = self.member(whole, &key);
                self.assign(target, &part, local);
                taken.push(key);
            } else {
                let copy = self.merged(&Arguments::of(vec![whole.clone()]));
                let rest = self.method(&copy, WITHOUT, &Arguments::of(mem::take(&mut taken)));
                self.assign(target, &rest, local);
            }
        }
    }
}
