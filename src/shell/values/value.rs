//! What a variable holds.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::choices::{self, Summary};
use crate::model::text::{OVERFLOW, Text, with_secrets};
use crate::model::truth::Truth;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Unset,
    Scalar(Rc<str>),
    Array(Rc<Array>),
}

pub type Array = BTreeMap<Index, Rc<str>>;

/// A subscript.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Index {
    Number(i64),
    Name(Rc<str>),
    /// It may be any element. In an array it holds the element's text too, which keeps it apart.
    Unknown(Rc<str>, Rc<str>),
}

impl Index {
    pub fn unknown(subscript: impl ToString) -> Self {
        Self::Unknown(subscript.to_string().into(), Rc::default())
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown(..))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub fn text(&self) -> Text {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Name(name) | Self::Unknown(name, _) => name.to_string(),
        }
    }
}

impl Value {
    pub fn scalar(text: &str) -> Self {
        Self::Scalar(text.into())
    }

    pub fn list<T: AsRef<str>>(items: &[T]) -> Self {
        let items = items.iter().map(|item| item.as_ref().into());
        Self::Array(Rc::new((0..).map(Index::Number).zip(items).collect()))
    }

    /// The value as `$name` gives it.
    pub fn first(&self) -> Option<&str> {
        match self {
            Self::Unset => None,
            Self::Scalar(text) => Some(text),
            Self::Array(array) => array.get(&Index::Number(0)).map(|text| &**text),
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_))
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

    /// The value with `text` for each `hole`. An array with names is left as it is.
    pub fn replacing(self, hole: char, text: &str) -> Self {
        match &self {
            Self::Scalar(old) => Self::scalar(&old.replace(hole, text)),
            Self::Array(array) if array.keys().all(Index::is_number) => {
                let items = array.values().map(|item| item.replace(hole, text));
                Self::list(&items.collect::<Vec<_>>())
            }
            _ => self,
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

impl Summary for Value {
    fn summary(all: &[Self]) -> Self {
        if !all.iter().any(Self::is_array) {
            let texts = all.iter().map(|value| value.first().unwrap_or(""));
            return Self::scalar(&choices::summarise(texts));
        }
        let has_names = |value: &Self| !value.clone().into_array().keys().all(Index::is_number);
        if all.iter().any(has_names) {
            let any = with_secrets(OVERFLOW, all.iter().flat_map(Self::items));
            let any = (Index::unknown(OVERFLOW), any.into());
            return Self::Array(Rc::new([any].into()));
        }
        let lists: Vec<_> = all.iter().map(Self::items).collect();
        Self::list(&Vec::<Text>::summary(&lists))
    }
}

/// What a variable makes of the text that is assigned to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Conversion {
    None,
    Integer,
    LowerCase,
    UpperCase,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attributes {
    pub exported: Truth,
    pub associative: bool,
    pub integer: Truth,
    pub lower_case: Truth,
    pub upper_case: Truth,
    pub readonly: Truth,
    /// The value is the name of another variable.
    pub reference: bool,
    /// It is local on some paths only, so a change may reach the variable that it hides.
    pub partly_local: bool,
}

impl Attributes {
    /// The conversions that may apply, at least one.
    pub fn conversions(self) -> impl Iterator<Item = Conversion> {
        let is_text = self.integer.negated_if(true);
        let keeps_case = self.lower_case.max(self.upper_case).negated_if(true);
        [
            (Conversion::None, is_text.min(keeps_case)),
            (Conversion::Integer, self.integer),
            (Conversion::LowerCase, is_text.min(self.lower_case)),
            (Conversion::UpperCase, is_text.min(self.upper_case)),
        ]
        .into_iter()
        .filter_map(|(conversion, applies)| (applies != Truth::No).then_some(conversion))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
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
        variable.attributes.exported = Truth::Yes;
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
        choices::extend(&mut joined.values, outer.values.iter().cloned());
        let (attributes, theirs) = (&mut joined.attributes, outer.attributes);
        if attributes.exported != theirs.exported {
            let is_unset = |variable: &Self| variable.values == [Value::Unset];
            attributes.exported = match (is_unset(inner), is_unset(outer)) {
                (true, false) => theirs.exported,
                (false, true) => attributes.exported,
                _ => Truth::Maybe,
            };
        }
        attributes.associative |= theirs.associative;
        attributes.integer = attributes.integer.either(theirs.integer);
        attributes.lower_case = attributes.lower_case.either(theirs.lower_case);
        attributes.upper_case = attributes.upper_case.either(theirs.upper_case);
        attributes.readonly = attributes.readonly.either(theirs.readonly);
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
