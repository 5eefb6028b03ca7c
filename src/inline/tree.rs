//! The small language that Python and JavaScript are read into.

use std::rc::Rc;

use crate::limits::Limit;

/// One level of nesting in the source is up to three in its tree.
pub(super) const TREE_DEPTH: usize = 3 * Limit::Depth.most();

/// A method of maps that removes the given keys. Neither language has it.
pub(super) const WITHOUT: &str = "<without>";

/// An expression, a statement or the target of an assignment.
#[derive(Clone, Debug)]
pub(super) enum Expr {
    Unknown,
    /// `None`, `null`, `undefined` or false.
    Nothing,
    Number(i64),
    Text(Rc<str>),
    Name(String),
    /// An attribute or a subscript.
    Member(Box<Expr>, Box<Expr>),
    /// A first operand and what is applied to it, from left to right.
    Operation(Box<Expr>, Vec<(Operator, Expr)>),
    List(Vec<Expr>),
    /// Holds `Pair`s and `Spread`s.
    Map(Vec<Expr>),
    /// An entry of a map, or a keyword argument.
    Pair(Box<Expr>, Box<Expr>),
    Spread(Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    /// In a parameter or pattern, `value` is the default.
    Assign {
        target: Box<Expr>,
        value: Box<Expr>,
        local: bool,
    },
    Delete(Box<Expr>),
    /// Python's `global` and `nonlocal`, with the names that they declare.
    Outer(Vec<Expr>),
    /// A Python import, whose value is the module.
    Import(String),
    /// `from module import *`
    ImportAll(String),
    Function(Box<Function>),
    Return(Box<Expr>),
    /// `raise` or `throw`, with the exception and its cause.
    Raise(Vec<Expr>),
    /// What a relative import gives.
    Foreign,
    /// A loop's target, items and body. Its value is the list of its body's values.
    For(Box<[Expr; 3]>),
    /// A test, and the value for each of its outcomes.
    Choice(Box<[Expr; 3]>),
    /// Parts of which each may or may not run. If the first is a test, the second depends on it.
    Branches(Vec<Expr>),
    /// Parts that run in order, with the last one's value.
    Block(Vec<Expr>),
    /// Parts of something that is not modelled, whose value is unknown.
    Opaque(Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    /// Joins paths.
    Divide,
    /// Formats text.
    Percent,
    /// Merges maps.
    Merge,
    /// The left value, or the right if that may be empty.
    Or,
    /// The right value, or the left if that may be empty.
    And,
    In,
    Equals,
    /// It ignores its right operand.
    Not,
    Other,
}

impl Operator {
    pub fn spelt(text: &str) -> Self {
        match text {
            "+" => Self::Add,
            "/" => Self::Divide,
            "%" => Self::Percent,
            "|" => Self::Merge,
            "or" | "||" | "??" => Self::Or,
            "and" | "&&" => Self::And,
            "in" => Self::In,
            "==" | "===" => Self::Equals,
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    /// Assignment targets. A `Pair` takes the keyword arguments that are left over.
    pub parameters: Vec<Expr>,
    pub body: Expr,
    /// Whether it can only run if code mentions its name, unlike a method or a callback.
    pub needs_mention: bool,
}

impl Expr {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    pub fn name(name: &str) -> Self {
        Self::Name(name.to_owned())
    }

    pub fn member(self, name: &str) -> Self {
        Self::Member(self.into(), Self::text(name).into())
    }

    pub fn call(self, arguments: Vec<Self>) -> Self {
        Self::Call(self.into(), arguments)
    }

    pub fn pair(self, value: Self) -> Self {
        Self::Pair(self.into(), value.into())
    }

    pub fn apply(self, operator: Operator, operand: Self) -> Self {
        Self::Operation(self.into(), vec![(operator, operand)])
    }

    pub fn negated(self) -> Self {
        self.apply(Operator::Not, Self::Unknown)
    }

    pub fn assign(self, value: Self, local: bool) -> Self {
        let (target, value) = (self.into(), value.into());
        Self::Assign {
            target,
            value,
            local,
        }
    }

    /// This as the target of an assignment, if it is a subscript. Only an attribute's key is bare text.
    pub fn element(self) -> Self {
        match self {
            Self::Member(owner, key) => Self::Member(owner, Self::Block(vec![*key]).into()),
            other => other,
        }
    }

    /// An assignment such as `a += b`.
    pub fn augment(self, operator: Operator, operand: Self) -> Self {
        if operator == Operator::Merge {
            return self.member("update").call(vec![operand]);
        }
        let old = if self.is_path() {
            self.clone()
        } else {
            Self::Unknown
        };
        self.assign(old.apply(operator, operand), false)
    }

    /// Whether it is only names and constant keys, so that it is small and does nothing.
    fn is_path(&self) -> bool {
        match self {
            Self::Member(owner, key) => owner.is_path() && key.is_path(),
            other => matches!(other, Self::Name(_) | Self::Text(_) | Self::Number(_)),
        }
    }

    /// `parts` in order, with the last one's value.
    pub fn sequence(parts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(Self::Block, |[only]| only)
    }

    /// The text of all `parts` in a row.
    pub fn joined(parts: Vec<Self>) -> Self {
        match <[Self; 1]>::try_from(parts) {
            Ok([text @ Self::Text(_)]) => text,
            Ok(part) => Self::text("").member("concat").call(part.into()),
            Err(parts) => Self::text("").member("concat").call(parts),
        }
    }

    /// Whether this is what [`Self::joined`] calls.
    pub fn is_joining(&self) -> bool {
        matches!(self, Self::Member(owner, key)
            if matches!((&**owner, &**key), (Self::Text(_), Self::Text(name)) if &**name == "concat"))
    }

    /// A class. All classes and their instances share one map, which the name `self` holds.
    pub fn class(name: &str, members: Vec<Self>) -> Self {
        let shared = members.into_iter().map(|member| match member {
            Self::Assign { target, value, .. } => match *target {
                Self::Name(name) => Self::name("self").member(&name).assign(*value, false),
                other => other.assign(*value, false),
            },
            other => other,
        });
        let named = Self::name(name).assign(Self::name("self"), true);
        Self::Block(shared.chain([named]).collect())
    }
}
