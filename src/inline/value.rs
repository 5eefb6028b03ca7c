//! What an expression can be known to be.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::table::Kind;
use crate::limits::Limit;

/// Lists, maps and functions are indices into the evaluator's stores, so that they can be shared
/// and changed, and no value is ever deep.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Unknown,
    /// An unknown value from a library that the table does not list, or anything made from one.
    Foreign,
    /// `None`, `null`, `undefined` or false; in a map, an entry that is removed.
    Nothing,
    Number(i64),
    /// The outcome of a test that is decided.
    Truth(bool),
    Text(Rc<str>),
    /// Several texts, which are not worked out yet.
    Joined(usize),
    List(usize),
    Map(usize),
    Function(usize),
    /// A global or a module's member, by its dotted name.
    Library(Rc<str>),
    /// An object of a kind in the table, with its path or base URL.
    Object(Kind, Rc<str>),
    /// What a file holds, or with no path standard input.
    Content(Option<Rc<str>>),
    /// A response, or anything made from one.
    Download,
    /// What lies past the limit on values, or anything made from it. As text it is a hole that
    /// never counts as wholly unknown.
    TooMany,
    /// Any of several values, none of which is itself several.
    OneOf(Rc<[Value]>),
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Self {
        Self::Text(text.as_ref().into())
    }

    pub fn one_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter();
        let first = values.next().unwrap_or_default();
        let Some(second) = values.find(|value| *value != first) else {
            return first;
        };
        let is_single = |value: &Self| !matches!(value, Self::OneOf(_));
        let are_unknown = first.is_unknown() && second.is_unknown();
        if values.size_hint().1 == Some(0)
            && is_single(&first)
            && is_single(&second)
            && !are_unknown
        {
            return Self::OneOf(Rc::new([first, second]));
        }
        let mut kept = Vec::with_capacity(first.alternatives().len() + 3);
        kept.extend_from_slice(first.alternatives());
        'all: for value in [second].into_iter().chain(values) {
            for alternative in value.alternatives() {
                if kept.contains(alternative) {
                    continue;
                }
                // Two unknowns would double the forms of every text that holds them.
                if alternative.is_unknown()
                    && let Some(other) = kept.iter_mut().find(|other| other.is_unknown())
                {
                    *other = Self::Foreign;
                    continue;
                }
                if kept.len() >= Limit::Values.most() {
                    kept.truncate(Limit::Values.most());
                    kept.push(Self::TooMany);
                    break 'all;
                }
                kept.push(alternative.clone());
            }
        }
        match &kept[..] {
            same if same == first.alternatives() => first,
            [only] => only.clone(),
            _ => Self::OneOf(kept.into()),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Foreign)
    }

    #[inline(always)]
    pub fn may_be_several(&self) -> bool {
        matches!(self, Self::OneOf(_) | Self::Joined(_))
    }

    #[inline(always)]
    pub fn alternatives(&self) -> &[Self] {
        match self {
            Self::OneOf(values) => values,
            single => std::slice::from_ref(single),
        }
    }

    /// Applies `change` to each alternative.
    pub fn map(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::OneOf(values) => Self::one_of(values.iter().map(change)),
            single => change(single),
        }
    }

    /// A value made from this one in a way that is not modelled.
    pub fn derived(&self) -> Self {
        let mut lasting = Self::Unknown;
        for value in self.alternatives() {
            match value {
                Self::Download => return Self::Download,
                Self::TooMany => lasting = Self::TooMany,
                Self::Foreign if lasting.is_unknown() => lasting = Self::Foreign,
                _ => {}
            }
        }
        lasting
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::Truth(truth) => Some(*truth),
            _ => None,
        }
    }

    /// Whether this is a flag that may be on.
    pub fn may_be_true(&self) -> bool {
        !matches!(self, Self::Nothing | Self::Number(0))
    }
}

/// A dictionary or an object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Map {
    pub entries: BTreeMap<Rc<str>, Value>,
    /// Whether the environment that the program started with lies under the entries.
    pub inherits: bool,
    /// Whether it may have other entries that are not known.
    pub is_open: bool,
}

impl Map {
    pub fn is_blank(&self) -> bool {
        self.entries.is_empty() && !self.inherits && !self.is_open
    }

    /// The entry for the first of `names` that has one.
    pub fn any_of(&self, names: &str) -> Option<&Value> {
        (!self.entries.is_empty()).then_some(())?;
        names.split(' ').find_map(|name| self.entries.get(name))
    }
}

/// The arguments of a call.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Arguments {
    pub positional: Vec<Value>,
    pub keywords: Map,
    /// Whether the call makes an exception.
    pub are_raised: bool,
}

impl Arguments {
    pub fn of(positional: Vec<Value>) -> Self {
        Self {
            positional,
            ..Self::default()
        }
    }

    pub fn at(&self, position: usize) -> Value {
        self.positional.get(position).cloned().unwrap_or_default()
    }

    /// The argument at `position`, or else the one with any of these `names`.
    pub fn get(&self, position: usize, names: &str) -> Option<Value> {
        self.positional
            .get(position)
            .cloned()
            .or_else(|| self.keyword(names))
    }

    pub fn keyword(&self, names: &str) -> Option<Value> {
        self.keywords.any_of(names).cloned()
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.positional.iter().chain(self.keywords.entries.values())
    }
}

/// Each way to extend one of `starts` by one of `ends`. Says whether some had to be left out.
#[must_use]
pub(super) fn product<T: Clone, E>(
    starts: &mut Vec<T>,
    ends: &[E],
    extend: impl Fn(&mut T, &E),
) -> bool {
    if let [end] = ends {
        starts.iter_mut().for_each(|start| extend(start, end));
        return false;
    }
    // A full set has one more member, which stands for the rest.
    let most = Limit::Values.most() + 1;
    let is_cut = starts.len() * ends.len() > most;
    let pairs = starts
        .iter()
        .flat_map(|start| ends.iter().map(move |end| (start, end)));
    let extended = pairs.take(most).map(|(start, end)| {
        let mut whole = start.clone();
        extend(&mut whole, end);
        whole
    });
    *starts = extended.collect();
    is_cut
}
