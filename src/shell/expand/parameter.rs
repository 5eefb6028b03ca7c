//! Parameter expansion: finding the value that `${…}` names.

use super::lists::{self, Context};
use super::operators::operate;
use super::{Expansions, Piece, Tilde, World, expand, joined, subscripts, text, tilde_text};
use crate::limits::Limit;
use crate::model::text::{NUMBER, OVERFLOW, Partial, Text, UNKNOWN, is_hole, with_secrets};
use crate::model::truth::Truth;

use crate::shell::state::variables::{POSITIONAL, split_subscript};
use crate::shell::values::choices;
use crate::shell::values::value::{Index, Value};
use crate::shell::values::{Origin, is_open};
use crate::syntax::{self, Fallback, Operation, Parameter, Subscript};

/// One value that a parameter may have.
#[derive(Clone, PartialEq)]
pub enum Found {
    /// Set neither in the environment nor in the command. This hole stands for it.
    Absent(Text),
    Unset,
    One(Text),
    /// All elements, which `joined` makes one text when they are quoted.
    Many {
        items: Vec<(Index, Text)>,
        joined: bool,
    },
}

/// Which elements of a variable are meant.
enum Selection {
    All { joined: bool },
    At(Vec<Index>),
}

impl Found {
    pub fn list(items: impl IntoIterator<Item = Text>, joined: bool) -> Self {
        let items = (0..).map(Index::Number).zip(items).collect();
        Self::Many { items, joined }
    }

    /// What stands for it among too many values.
    pub fn overflow(&self) -> Text {
        match self {
            Self::Unset => OVERFLOW.to_string(),
            Self::One(text) | Self::Absent(text) => with_secrets(OVERFLOW, [text]),
            Self::Many { items, .. } => with_secrets(OVERFLOW, items.iter().map(|item| &item.1)),
        }
    }

    /// This in the orders that it may have. Bash promises none for an associative array, so each
    /// element is tried in each place. One with an unknown index may also replace another.
    fn in_each_order(self) -> Vec<Self> {
        let Self::Many { items, joined } = &self else {
            return vec![self];
        };
        let (fixed, loose) = items.split_at(items.partition_point(|item| item.0.is_number()));
        if loose.is_empty() || items.len() == 1 {
            return vec![self];
        } else if (2 * fixed.len() + 1) * loose.len() > Limit::Values.most() {
            return vec![Self::list([self.overflow()], *joined)];
        }
        let turned = |at| [&loose[at..], &loose[..at]].concat();
        let mut turns = Vec::from_iter((0..loose.len()).map(turned));
        if let [a, b, c] = loose {
            turns.extend(
                [[a, c, b], [b, a, c], [c, b, a]].map(|turn| turn.map(Clone::clone).into()),
            );
        }
        let may_replace = loose.iter().any(|item| !item.0.is_known());
        let places = (0..=fixed.len()).map(|at| (at, at));
        let places = places.chain(
            (0..fixed.len())
                .filter(|_| may_replace)
                .map(|at| (at, at + 1)),
        );
        let orders = places.flat_map(|(from, to)| {
            (turns.iter()).map(move |turn| [&fixed[..from], turn, &fixed[to..]].concat())
        });
        let joined = *joined;
        orders.map(|items| Self::Many { items, joined }).collect()
    }

    /// Whether this is a list whose elements may all be empty.
    fn is_blank_list(&self) -> bool {
        matches!(self, Self::Many { items, .. }
            if !items.is_empty() && items.iter().all(|(_, item)| is_empty(item) != Some(false)))
    }

    /// Whether `${name-word}`, or with `or_empty` `${name:-word}`, takes the word.
    fn is_lacking(&self, or_empty: bool) -> Option<bool> {
        match self {
            Self::Absent(_) | Self::Unset => Some(true),
            Self::Many { items, .. } if items.is_empty() => Some(true),
            Self::Many { items, .. } if items.len() > 1 => Some(false),
            Self::Many { items, .. } => is_empty(&items[0].1)
                .filter(|_| or_empty || items[0].1.is_known())
                .map(|empty| empty && or_empty),
            Self::One(text) if or_empty => is_empty(text),
            Self::One(_) => Some(false),
        }
    }
}

fn is_empty(text: &str) -> Option<bool> {
    let may_be_empty = text.chars().all(is_open);
    (text.is_empty() || !may_be_empty).then_some(text.is_empty())
}

pub fn expand_parameter(
    world: &mut impl World,
    parameter: &Parameter,
    context: Context,
) -> Expansions {
    let (name, operation) = (&parameter.name, &parameter.operation);
    // With a variable that is no array, `${name[@]:1}` cuts its text.
    let cuts_scalar = matches!(operation, Operation::Slice { .. })
        && matches!(parameter.subscript, Some(Subscript::All { .. }))
        && is_scalar(world, name);
    let mut found = match operation {
        Operation::Foreign(word) => {
            text(world, word);
            world.may_fail();
            vec![Found::One(UNKNOWN.to_string())]
        }
        Operation::Names { joined } => {
            let mut names = world.state().variable_names();
            world.budget().steps(names.len());
            names.retain(|other| other.starts_with(name));
            vec![Found::list(names, *joined)]
        }
        _ if cuts_scalar => look_up(world, name, None),
        _ => look_up(world, name, parameter.subscript.as_ref()),
    };
    let mut targets = Vec::new();
    if parameter.indirect {
        if found.contains(&Found::Unset) {
            world.may_fail();
        }
        targets = choices::collect(found.drain(..).map(|found| match found {
            Found::One(text) | Found::Absent(text) => text,
            _ => unknown_value(world, name),
        }));
        found.extend(
            targets
                .iter()
                .flat_map(|target| look_up_target(world, target)),
        );
    }
    if !matches!(operation, Operation::Length) {
        found = found.into_iter().flat_map(Found::in_each_order).collect();
    }
    if let Operation::Fallback { .. } = operation {
        return fall_back(world, parameter, &targets, found, context);
    }
    let mut expansions = Vec::new();
    for result in operate(world, operation, name, found) {
        // Past the end of the text, it gives no field.
        if cuts_scalar && result == Found::One(Text::new()) {
            choices::add(&mut expansions, Vec::new());
        }
        choices::extend(&mut expansions, pieces(world, result, operation, context));
    }
    expansions
}

fn is_scalar(world: &impl World, name: &str) -> bool {
    let state = world.state();
    let is_set = !state.texts_of(name).is_empty();
    is_set && state.is_array(name) == Truth::No && !state.attributes(name).reference
}

/// The hole for the variable `name`, of which nothing is known.
pub fn unknown_value(world: &mut impl World, name: &str) -> Text {
    world
        .values()
        .of(Origin::Variable(name.to_owned()))
        .to_string()
}

/// The values of a parameter whose name, perhaps with a subscript, comes from a value.
fn look_up_target(world: &mut impl World, target: &str) -> Vec<Found> {
    let (name, subscript) = split_subscript(target);
    if let Some(hole) = name.chars().find(|&c| is_hole(c)) {
        let hole = if hole == NUMBER {
            UNKNOWN
        } else {
            world.values().derived(hole)
        };
        return vec![Found::One(hole.to_string())];
    }
    let selection = match subscript {
        Some(all @ ("@" | "*")) => Selection::All { joined: all == "*" },
        Some(subscript) => Selection::At(subscripts::of_text(world, name, subscript)),
        None => return look_up(world, name, None),
    };
    select(world, name, &selection)
}

fn look_up(world: &mut impl World, name: &str, subscript: Option<&Subscript>) -> Vec<Found> {
    let joined = name == "*";
    match (name, name.parse::<i64>()) {
        ("@" | "*", _) => return select(world, POSITIONAL, &Selection::All { joined }),
        ("#", _) => {
            let all = select(world, POSITIONAL, &Selection::All { joined });
            return operate(world, &Operation::Length, name, all);
        }
        (_, Ok(position @ 1..)) => {
            let selection = Selection::At(vec![Index::Number(position - 1)]);
            return select(world, POSITIONAL, &selection);
        }
        _ => {}
    }
    let mut found = Vec::new();
    for target in world.state().referents(name) {
        let selection = match subscript {
            _ if !syntax::is_name(&target) && target != name => {
                world.deeper(|world| found.extend(look_up_target(world, &target)));
                continue;
            }
            Some(Subscript::All { joined }) => Selection::All { joined: *joined },
            Some(Subscript::Index(word)) => {
                Selection::At(subscripts::of_word(world, &target, word))
            }
            None => Selection::At(vec![Index::Number(0)]),
        };
        found.extend(select(world, &target, &selection));
    }
    found.extend(found.is_empty().then(|| Found::One(UNKNOWN.to_string())));
    found
}

fn select(world: &mut impl World, name: &str, selection: &Selection) -> Vec<Found> {
    let Some(variable) = world.state().variable(name) else {
        return vec![match world.state().lookout.and_then(|it| it.loaded(name)) {
            Some(hole) => Found::One(hole.into()),
            None => Found::Absent(unknown_value(world, name)),
        }];
    };
    let mut found = Vec::new();
    for value in &variable.values {
        match (selection, value) {
            (Selection::At(indices), Value::Scalar(text)) if *indices == [Index::Number(0)] => {
                found.push(Found::One(text.to_string()));
            }
            (Selection::At(indices), _) => {
                let elements =
                    (indices.iter()).flat_map(|at| subscripts::elements_at(world, value, at));
                found.extend(elements.map(|element| element.map_or(Found::Unset, Found::One)));
            }
            (Selection::All { joined }, _) => {
                let array = value.clone().into_array();
                if !world.budget().steps(2 * array.len()) {
                    return vec![Found::Unset];
                }
                let items = array.iter().map(|(at, it)| (at.clone(), it.to_string()));
                let (items, joined) = (items.collect(), *joined);
                found.push(Found::Many { items, joined });
            }
        }
    }
    found
}

/// `${name:-word}` and its kin. `targets` are the names that an indirect one leads to.
fn fall_back(
    world: &mut impl World,
    parameter: &Parameter,
    targets: &[Text],
    found: Vec<Found>,
    context: Context,
) -> Expansions {
    let Operation::Fallback {
        kind,
        or_empty,
        ref word,
    } = parameter.operation
    else {
        return vec![Vec::new()];
    };
    let is_irregular = or_empty
        && found.iter().any(Found::is_blank_list)
        && !lists::is_regular_blank_list(&world.state().separators(), context);
    let takes_word = |found: &Found| {
        found
            .is_lacking(or_empty)
            .filter(|_| !(is_irregular && found.is_blank_list()))
            .map(|lacking| lacking != (kind == Fallback::Alternative))
    };
    let all = (found.iter()).map(|found| Truth::Maybe.switched(takes_word(found)));
    let taken = all.reduce(Truth::either).filter(|_| kind != Fallback::Fail);
    let taken = taken.unwrap_or_default();
    let mut expansions = world.branch(taken, |world| {
        if kind != Fallback::Assign || taken == Truth::No {
            return expand(world, word, context.in_fallback(), Tilde::AtStart);
        }
        let texts = tilde_text(world, word);
        assign_fallback(world, parameter, targets, &texts);
        Vec::from_iter(
            texts
                .into_iter()
                .map(|text| vec![Piece::result(text, context)]),
        )
    });
    if kind == Fallback::Fail && found.iter().any(|it| takes_word(it) != Some(false)) {
        world.complain(&expansions.iter().map(|it| joined(it)).collect::<Text>());
    }
    expansions.retain(|_| taken != Truth::No);
    for pieces in &mut expansions {
        for piece in pieces.iter_mut() {
            if let Piece::Bare(text) = piece {
                *piece = Piece::result(std::mem::take(text), context);
            }
        }
        pieces.extend((!context.splits() && pieces.is_empty()).then(|| Piece::Quoted(Text::new())));
    }
    for mut found in found {
        if kind == Fallback::Fail && found.is_lacking(or_empty) == Some(true) {
            // Bash stops here, so whatever runs later has some other value.
            let hole = unknown_value(world, &parameter.name);
            world.values().mark_checked(&hole);
            found = Found::One(hole);
        }
        if kind == Fallback::Fail || takes_word(&found) != Some(true) {
            let is_empty_list = matches!(&found, Found::Many { items, .. } if items.is_empty());
            if kind == Fallback::Alternative && !is_empty_list {
                found = Found::Unset;
            }
            choices::extend(
                &mut expansions,
                pieces(world, found, &parameter.operation, context),
            );
        }
    }
    expansions
}

fn assign_fallback(
    world: &mut impl World,
    parameter: &Parameter,
    targets: &[Text],
    texts: &[Text],
) {
    let name = &parameter.name;
    let targets = match &parameter.subscript {
        _ if parameter.indirect => targets.to_vec(),
        _ if !syntax::is_name(name) => return world.may_fail(),
        Some(Subscript::Index(word)) => {
            let indices = subscripts::of_word(world, name, word);
            vec![subscripts::element_target(name, &indices)]
        }
        _ => vec![name.clone()],
    };
    world.for_each(targets, |world, one| {
        world.assign_text(&one, texts.to_vec())
    });
}

fn pieces(world: &impl World, found: Found, operation: &Operation, context: Context) -> Expansions {
    match found {
        Found::Unset => vec![vec![Piece::result(Text::new(), context)]],
        Found::One(text) | Found::Absent(text) => vec![vec![Piece::result(text, context)]],
        Found::Many { items, joined } => {
            let items = Vec::from_iter(items.into_iter().map(|(_, text)| text));
            let separators = world.state().separators();
            lists::pieces(&separators, &items, joined, operation, context)
        }
    }
}
