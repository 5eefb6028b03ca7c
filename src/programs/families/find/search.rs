//! Which files find's expression is sure to choose. A test that is not modelled may go either way.

use std::ops::RangeInclusive;

use super::*;
use crate::glob::pattern::Pattern;
use crate::model::search::{Candidate, Choice, Search};
use crate::model::truth::Truth;

/// With none of these, and no command, find prints what it chooses. They hold for every file.
const ACTIONS: Opt = opt!("find -print -print0 -printf -ls -fprint -fprint0 -fprintf -fls -delete");
/// The other words that hold for every file.
const ALWAYS_TRUE: Opt = opt!(
    "find -true -maxdepth -mindepth -depth -xdev -mount -noleaf -daystart -follow -regextype \
     -ignore_readdir_race"
);

enum Token {
    Open,
    Close,
    Not,
    Or,
    Comma,
    Name {
        pattern: Pattern,
        any_case: bool,
        is_whole_path: bool,
    },
    Type(Text),
    Empty,
    Prune,
    /// Hands the path to the consumer with this number.
    Use(usize),
    Constant(Truth),
}

struct Expression {
    tokens: Vec<Token>,
    /// How many different commands get the same hole. A file must reach each, as any may be the writer.
    consumers: usize,
    depths: RangeInclusive<usize>,
    follows_links: bool,
}

/// The whole expression, or a part in parentheses, as far as it has been evaluated.
struct Group {
    is_reached: Truth,
    earlier_alternatives: Truth,
    alternative: Truth,
    negates_next: bool,
}

impl Group {
    fn new(is_reached: Truth) -> Self {
        Self {
            is_reached,
            earlier_alternatives: Truth::No,
            alternative: Truth::Yes,
            negates_next: false,
        }
    }

    fn reaches_next(&self) -> Truth {
        (self.is_reached.min(self.alternative)).min(self.earlier_alternatives.negated_if(true))
    }

    fn value(&self) -> Truth {
        self.earlier_alternatives.max(self.alternative)
    }
}

/// The search behind the paths from `starts` that find prints, or else puts for `{}` or deletes.
pub fn search(scan: &Scan, starts: &[&str], is_printed: bool) -> Search {
    let (_, items) = starts_and_expression(scan);
    let expression = Expression::of(scan, items, is_printed);
    let size = |item: &Item| 4 + item.value.map_or(0, str::len);
    Search {
        starts: starts.iter().map(|&start| start.into()).collect(),
        ending: demanded_name(items).map(ending),
        is_printed,
        prints_names: false,
        cost: 1 + items.iter().map(size).sum::<usize>() / 64,
        choose: expression
            .map(|expression| -> Choice { Box::new(move |file| expression.visit(file)) }),
    }
}

impl Expression {
    fn of(scan: &Scan, items: &[Item], is_printed: bool) -> Option<Self> {
        let given = |name| scan.items.iter().rfind(|item| item.is(name));
        let depth =
            |name, default| given(name).map_or(Some(default), |item| item.value?.parse().ok());
        // An unknown word may hold tests, and `-quit` leaves it to the order of the files.
        let quits = given(opt!("find -quit")).is_some();
        let is_loose = |item: &Item| word(item).is_wholly_unknown();
        if scan.items.iter().any(is_loose) || (quits && !is_printed) {
            return None;
        }
        let own = match is_printed {
            true => opt!("find -print -print0"),
            false => opt!("find -delete"),
        };
        let (mut tokens, mut consumers) = (vec![Token::Open], Vec::new());
        if quits {
            tokens.insert(0, Token::Constant(Truth::Maybe));
        }
        for item in items {
            let consumer = match item {
                _ if item.is(own) => Some((None, &[][..])),
                _ if is_printed || item.role != Role::Terminated => None,
                _ => Some((item.value, item.more))
                    .filter(|(_, words)| words.iter().any(|word| word.contains("{}"))),
            };
            if let Some(consumer) = consumer {
                let known = consumers.iter().position(|other| *other == consumer);
                tokens.push(Token::Use(known.unwrap_or(consumers.len())));
                consumers.extend(known.is_none().then_some(consumer));
            }
            tokens.extend(token(item));
        }
        tokens.push(Token::Close);
        let acts = |item: &Item| item.role == Role::Terminated || item.is(ACTIONS);
        if !items.iter().any(acts) {
            tokens.push(Token::Use(0));
        }
        // What prints something other than the paths has no results to follow.
        tokens.iter().find(|token| matches!(token, Token::Use(_)))?;
        Some(Self {
            tokens,
            consumers: consumers.len().max(1),
            depths: depth(opt!("find -mindepth"), 0)?..=depth(opt!("find -maxdepth"), usize::MAX)?,
            follows_links: given(opt!("find -L -H -follow")).is_some(),
        })
    }

    /// Whether `file` is chosen, and whether find surely goes on into it.
    fn visit(&self, file: &Candidate) -> (Truth, bool) {
        let mut enters = file.kind == 'd' && file.depth < *self.depths.end();
        if !self.depths.contains(&file.depth) {
            return (Truth::No, enters);
        }
        let mut uses = vec![Truth::No; self.consumers];
        let (mut group, mut outer) = (Group::new(Truth::Yes), Vec::new());
        for token in &self.tokens {
            let is_reached = group.reaches_next();
            let value = match *token {
                Token::Open => {
                    outer.push(std::mem::replace(&mut group, Group::new(is_reached)));
                    continue;
                }
                Token::Not => {
                    group.negates_next ^= true;
                    continue;
                }
                Token::Or => {
                    (group.earlier_alternatives, group.alternative) = (group.value(), Truth::Yes);
                    continue;
                }
                Token::Comma => {
                    group = Group::new(group.is_reached);
                    continue;
                }
                Token::Use(consumer) => {
                    uses[consumer] = uses[consumer].max(is_reached);
                    continue;
                }
                Token::Close => match outer.pop() {
                    Some(around) => std::mem::replace(&mut group, around).value(),
                    None => return (Truth::No, false),
                },
                Token::Name {
                    ref pattern,
                    any_case,
                    is_whole_path,
                } => {
                    let text = if is_whole_path {
                        file.path
                    } else {
                        path::base_name(file.path)
                    };
                    let lower_case = any_case.then(|| text.to_lowercase());
                    match pattern.matches(lower_case.as_deref().unwrap_or(text)) {
                        _ if !text.is_known() || pattern.has_given_up() => Truth::Maybe,
                        matches => Truth::yes_if(matches),
                    }
                }
                Token::Type(_) if file.kind == 'l' && self.follows_links => Truth::Maybe,
                Token::Type(ref kinds) => Truth::yes_if(kinds.contains(file.kind)),
                Token::Empty if is_reached != Truth::No && (file.has_content)() => Truth::No,
                Token::Empty => Truth::Maybe,
                Token::Prune => {
                    enters &= is_reached == Truth::No;
                    Truth::Yes
                }
                Token::Constant(value) => value,
            };
            let value = value.negated_if(std::mem::take(&mut group.negates_next));
            group.alternative = group.alternative.min(value);
        }
        // Of several commands, any may be the one that writes.
        let (least, most) = (uses.iter().min(), uses.iter().max());
        let choice = least.max(most.min(Some(&Truth::Maybe)));
        (choice.copied().unwrap_or(Truth::No), enters)
    }
}

fn token(item: &Item) -> Option<Token> {
    let (pattern, any_case) = (item.value.unwrap_or_default(), word(item).starts_with("-i"));
    let is = |options| item.is(options) && pattern.is_known();
    Some(match word(item) {
        "(" => Token::Open,
        ")" => Token::Close,
        "," => Token::Comma,
        word if word == "!" || is(opt!("find -not")) => Token::Not,
        _ if is(opt!("find -a -and")) => return None,
        _ if is(opt!("find -o")) => Token::Or,
        _ if is(opt!("find -name -iname -path -ipath")) => Token::Name {
            pattern: match any_case {
                true => Pattern::plain(&pattern.to_lowercase()),
                false => Pattern::plain(pattern),
            },
            any_case,
            is_whole_path: is(opt!("find -path -ipath")),
        },
        _ if is(opt!("find -type")) => Token::Type(pattern.into()),
        _ if is(opt!("find -empty")) => Token::Empty,
        _ if is(opt!("find -prune")) => Token::Prune,
        _ if is(opt!("find -false")) => Token::Constant(Truth::No),
        _ if item.is(ACTIONS) || item.is(ALWAYS_TRUE) => Token::Constant(Truth::Yes),
        _ => Token::Constant(Truth::Maybe),
    })
}
