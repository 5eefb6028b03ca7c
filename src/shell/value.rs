//! What a variable holds.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::choices::{self, Summary};
use crate::text::{OVERFLOW, Text};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Unset,
    Scalar(Rc<str>),
    Array(Rc<Array>),
}

pub(super) type Array = BTreeMap<Index, Rc<str>>;

/// A subscript. A `Name` with holes may be any element, of either kind of array.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Index {
    Number(i64),
    Name(Rc<str>),
}

impl Value {
    pub fn scalar(text: &str) -> Self {
        Self::Scalar(text.into())
    }

    pub fn list<T: AsRef<str>>(items: &[T]) -> Self {
        let numbered = (0..)
            .map(Index::Number)
            .zip(items.iter().map(|item| item.as_ref().into()));
        Self::Array(Rc::new(numbered.collect()))
    }

    /// The value as `$name` gives it.
    pub fn first(&self) -> Option<&str> {
        match self {
            Self::Unset => None,
            Self::Scalar(text) => Some(text),
            Self::Array(array) => array.get(&Index::Number(0)).map(|text| &**text),
        }
    }

    pub fn items(&self) -> Vec<Text> {
        match self {
            Self::Array(array) => array.values().map(|item| item.to_string()).collect(),
            _ => self.first().into_iter().map(str::to_owned).collect(),
        }
    }

    pub fn into_array(self) -> Rc<Array> {
        match self {
            Self::Unset => Rc::default(),
            Self::Scalar(text) => Rc::new([(Index::Number(0), text)].into()),
            Self::Array(array) => array,
        }
    }

    /// How much the value holds, to tell one that grows from one that only changes.
    pub fn size(&self) -> usize {
        match self {
            Self::Array(array) => array.values().map(|item| item.len() + 1).sum(),
            _ => self.first().map_or(0, str::len),
        }
    }
}

/// The index after an array's last numbered element.
pub(super) fn next_index(array: &Array) -> i64 {
    match array.range(..=Index::Number(i64::MAX)).next_back() {
        Some((Index::Number(last), _)) => last.saturating_add(1),
        _ => 0,
    }
}

impl Summary for Value {
    fn summary(all: &[Self]) -> Self {
        let arrays = || {
            all.iter().filter_map(|value| {
                if let Self::Array(array) = value {
                    Some(array)
                } else {
                    None
                }
            })
        };
        if arrays().next().is_none() {
            return Self::scalar(&choices::summarise(
                all.iter().map(|value| value.first().unwrap_or("")),
            ));
        }
        if arrays()
            .flat_map(|array| array.keys())
            .any(|index| matches!(index, Index::Name(_)))
        {
            let any: Rc<str> = OVERFLOW.to_string().into();
            return Self::Array(Rc::new([(Index::Name(any.clone()), any)].into()));
        }
        Self::list(&Vec::<Text>::summary(
            &all.iter().map(Self::items).collect::<Vec<_>>(),
        ))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Exported {
    #[default]
    No,
    OnSomePaths,
    Yes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Attributes {
    pub exported: Exported,
    pub associative: bool,
    pub integer: bool,
    pub lower_case: bool,
    pub upper_case: bool,
    pub readonly: bool,
    /// The value is the name of another variable.
    pub reference: bool,
    /// It is local on some paths only, so a change may reach the variable that it hides.
    pub partly_local: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Variable {
    /// The possible values, at least one.
    pub values: Vec<Value>,
    pub attributes: Attributes,
    /// The depth of the call that it is local to; 0 is global.
    pub scope: usize,
    /// The variable that this one hides.
    pub hidden: Option<Rc<Variable>>,
}

impl Variable {
    pub fn holding(value: Value) -> Self {
        Self {
            values: vec![value],
            attributes: Attributes::default(),
            scope: 0,
            hidden: None,
        }
    }

    pub fn exported(text: &str) -> Self {
        let mut variable = Self::holding(Value::scalar(text));
        variable.attributes.exported = Exported::Yes;
        variable
    }

    /// A variable that may be either of two.
    pub fn either(&self, other: &Self) -> Self {
        let (inner, outer) = if self.scope >= other.scope {
            (self, other)
        } else {
            (other, self)
        };
        let mut joined = inner.clone();
        outer
            .values
            .iter()
            .for_each(|value| choices::add(&mut joined.values, value.clone()));
        let (attributes, theirs) = (&mut joined.attributes, outer.attributes);
        if attributes.exported != theirs.exported {
            let is_unset = |variable: &Self| variable.values == [Value::Unset];
            attributes.exported = match (is_unset(inner), is_unset(outer)) {
                (true, false) => theirs.exported,
                (false, true) => attributes.exported,
                _ => Exported::OnSomePaths,
            };
        }
        attributes.associative |= theirs.associative;
        attributes.integer |= theirs.integer;
        attributes.readonly |= theirs.readonly;
        attributes.reference |= theirs.reference;
        attributes.partly_local |= theirs.partly_local || inner.scope != outer.scope;
        let uncovered = if inner.scope == outer.scope {
            outer.hidden.as_deref()
        } else {
            Some(outer)
        };
        joined.hidden = match (&inner.hidden, uncovered) {
            (Some(ours), Some(theirs)) => Some(Rc::new(ours.either(theirs))),
            (ours, theirs) => ours.clone().or_else(|| theirs.cloned().map(Rc::new)),
        };
        joined
    }
}
