//! Word expansion. A word becomes pieces that remember their quoting, and each context makes
//! its own use of them: fields, one text, or a pattern.

pub mod arithmetic;
mod braces;

mod lists;
mod operators;
mod parameter;
mod splitting;
pub mod subscripts;
mod world;

pub use self::braces::applies as has_braces;
pub use self::operators::single_quoted;
pub use self::parameter::unknown_value;
pub use self::splitting::is_blank;
pub(super) use self::world::World;

use self::braces::Item;
use self::lists::Context;
use self::parameter::expand_parameter;
use self::splitting::split_fields;
use super::values::choices::{self, Summary};
use crate::glob::pattern::PatternChar;

use crate::model::effect::Unknown;
use crate::model::text::{NAME, OVERFLOW, Text, UNKNOWN, with_secrets};
use crate::syntax::{self, Operation, Parameter, Part};

#[derive(Clone, PartialEq)]
pub(super) enum Piece {
    /// Unquoted source text: a pattern, but not split.
    Bare(Text),
    Quoted(Text),
    /// The result of an unquoted expansion: split, and a pattern.
    Expanded(Text),
    /// The boundary between two elements of `$@` or an array.
    Break,
}

/// The possible expansions of a word, at least one.
pub(super) type Expansions = Vec<Vec<Piece>>;

impl Piece {
    pub fn result(text: Text, context: Context) -> Self {
        if context.splits() {
            Self::Expanded(text)
        } else {
            Self::Quoted(text)
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Bare(text) | Self::Quoted(text) | Self::Expanded(text) => text,
            Self::Break => " ",
        }
    }
}

impl Summary for Vec<Piece> {
    fn summary(all: &[Self]) -> Self {
        choices::summarise_lists(all, |middles| {
            let texts: Vec<Text> = middles.iter().map(|middle| joined(middle)).collect();
            let pieces = || middles.iter().copied().flatten();
            if pieces().all(|piece| matches!(piece, Piece::Quoted(_))) {
                Piece::Quoted(Text::summary(&texts))
            } else if pieces().all(|piece| matches!(piece, Piece::Expanded(_))) {
                Piece::Expanded(Text::summary(&texts))
            } else {
                Piece::Expanded(with_secrets(OVERFLOW, &texts))
            }
        })
    }
}

pub(super) fn joined(pieces: &[Piece]) -> Text {
    pieces.iter().map(Piece::text).collect()
}

fn each_joined(expansions: &Expansions) -> Vec<Text> {
    choices::collect(expansions.iter().map(|pieces| joined(pieces)))
}

/// Where a `~` stands for a home folder.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tilde {
    Nowhere,
    AtStart,
    /// Also after each `:`, as in an assignment.
    InList,
}

/// A part of a word, after brace expansion has perhaps rebuilt it.
enum Segment<'w> {
    Bare(std::borrow::Cow<'w, str>),
    Part(&'w Part),
    Renamed(Parameter),
}

/// The possible field lists of a command's argument.
pub fn fields(world: &mut impl World, word: &[Part]) -> Vec<Vec<Text>> {
    let is_special = |byte| matches!(byte, b'*' | b'?' | b'[' | b'(' | b'{' | b'~');
    if let [part @ (Part::Quoted(text) | Part::Bare(text))] = word
        && (matches!(part, Part::Quoted(_)) || !text.bytes().any(is_special))
        && world.budget().text(text.len())
    {
        return vec![vec![text.clone()]];
    }
    if braces::may_apply(word) {
        return fields_after(world, "", word);
    }
    let expansions = expand(world, word, Context::Unquoted, Tilde::AtStart);
    split_fields(world, expansions)
}

/// The possible field lists of an argument that is the unquoted `prefix` and then `word`.
pub fn fields_after(world: &mut impl World, prefix: &str, word: &[Part]) -> Vec<Vec<Text>> {
    let words = braces::expand(prefix, word).unwrap_or_else(|limit| {
        world.report(Unknown::Limit(limit));
        vec![vec![Item::Char(OVERFLOW)]]
    });
    let (mut lists, were_braces) = (vec![Vec::new()], words.len() > 1);
    for items in words {
        // What braces make is never taken for an assignment.
        let is_home = !were_braces || matches!(items[..], [Item::Char('~'), ..]);
        let tilde = if is_home {
            Tilde::AtStart
        } else {
            Tilde::Nowhere
        };
        let expansions = expand_segments(world, regrouped(&items), Context::Unquoted, tilde);
        choices::concat_each(&mut lists, split_fields(world, expansions));
        if !world.budget().steps(1 + items.len() / 16) {
            break;
        }
    }
    lists
}

/// The possible field lists of several words.
pub fn words(world: &mut impl World, words: &[syntax::Word]) -> Vec<Vec<Text>> {
    let mut lists = vec![Vec::new()];
    for word in words {
        choices::concat_each(&mut lists, fields(world, word));
    }
    lists
}

/// The possible texts of a word that is not split.
pub fn text(world: &mut impl World, word: &[Part]) -> Vec<Text> {
    texts(world, word, Tilde::Nowhere)
}

pub fn tilde_text(world: &mut impl World, word: &[Part]) -> Vec<Text> {
    texts(world, word, Tilde::AtStart)
}

pub fn assigned(world: &mut impl World, word: &[Part]) -> Vec<Text> {
    texts(world, word, Tilde::InList)
}

pub fn here_document(world: &mut impl World, body: &[Part]) -> Vec<Text> {
    let context = Context::HereDocument.unless_mixed(body);
    each_joined(&expand(world, body, context, Tilde::Nowhere))
}

fn texts(world: &mut impl World, word: &[Part], tilde: Tilde) -> Vec<Text> {
    each_joined(&expand(world, word, Context::of_text(word), tilde))
}

fn patterns(world: &mut impl World, word: &[Part]) -> Vec<Vec<PatternChar>> {
    let all = expand(world, word, Context::Unquoted, Tilde::AtStart);
    all.iter().map(|pieces| pattern_chars(pieces)).collect()
}

fn expand(world: &mut impl World, word: &[Part], context: Context, tilde: Tilde) -> Expansions {
    let segments = word.iter().map(|part| match part {
        Part::Bare(text) => Segment::Bare(text.into()),
        _ => Segment::Part(part),
    });
    expand_segments(world, segments.collect(), context, tilde)
}

fn expand_segments(
    world: &mut impl World,
    segments: Vec<Segment>,
    context: Context,
    mut tilde: Tilde,
) -> Expansions {
    let mut expansions: Expansions = vec![Vec::new()];
    for (position, segment) in segments.iter().enumerate() {
        let more = match segment {
            Segment::Bare(text) if tilde != Tilde::Nowhere => {
                let mut start = (position == 0).then_some(0);
                // An argument that looks like an assignment is expanded like one.
                if let (Tilde::AtStart, 0, Some((name, _))) =
                    (tilde, position, text.split_once('='))
                    && syntax::is_name(name)
                    && context.splits()
                {
                    (tilde, start) = (Tilde::InList, Some(name.len() + 1));
                }
                expand_tildes(world, text, start, tilde, position + 1 == segments.len())
            }
            Segment::Bare(text) => vec![vec![Piece::Bare(text.to_string())]],
            Segment::Part(part) => expand_part(world, part, context),
            Segment::Renamed(parameter) => expand_parameter(world, parameter, context),
        };
        let size = |all: &Expansions, each: usize| -> usize {
            all.iter()
                .flatten()
                .map(|piece| each + piece.text().len())
                .sum()
        };
        let copied = if more.len() > 1 {
            size(&expansions, 16)
        } else {
            0
        };
        let bytes = size(&more, 0) * expansions.len() + copied * more.len();
        if !world.budget().text(bytes) || !world.budget().steps(expansions.len() * more.len()) {
            return vec![vec![Piece::Quoted(UNKNOWN.to_string())]];
        }
        choices::concat_each(&mut expansions, more);
    }
    expansions
}

fn expand_tildes(
    world: &mut impl World,
    text: &str,
    start: Option<usize>,
    tilde: Tilde,
    ends_word: bool,
) -> Expansions {
    let mut expansions: Expansions = vec![Vec::new()];
    let mut done = 0;
    for (at, _) in text.match_indices('~') {
        let in_place = start == Some(at) || (tilde == Tilde::InList && text[..at].ends_with(':'));
        let length = text[at..].find(['/', ':']);
        let length = length.or(ends_word.then_some(text.len() - at));
        let Some(length) = length.filter(|_| in_place && at >= done) else {
            continue;
        };
        let Some(homes) = homes(world, &text[at + 1..at + length]) else {
            continue;
        };
        let more = homes
            .into_iter()
            .map(|home| vec![Piece::Bare(text[done..at].to_owned()), Piece::Quoted(home)]);
        choices::concat_each(&mut expansions, more.collect());
        done = at + length;
    }
    choices::concat_each(
        &mut expansions,
        vec![vec![Piece::Bare(text[done..].to_owned())]],
    );
    expansions
}

fn homes(world: &mut impl World, user: &str) -> Option<Vec<Text>> {
    let name = match user {
        "" => "HOME",
        "+" => "PWD",
        "-" => "OLDPWD",
        _ if !syntax::is_name(&user.replace(['-', '.'], "_")) => return None,
        _ if world.state().texts_of("USER") == [user] => "HOME",
        _ => return Some(vec![format!("{}/{user}", NAME)]),
    };
    let mut homes = world.state().texts_of(name);
    homes.extend(homes.is_empty().then(|| NAME.to_string()));
    Some(homes)
}

fn expand_part(world: &mut impl World, part: &Part, context: Context) -> Expansions {
    let result = |text| vec![Piece::result(text, context)];
    match part {
        Part::Bare(text) => vec![vec![Piece::Bare(text.clone())]],
        Part::Quoted(text) => vec![vec![Piece::Quoted(text.clone())]],
        Part::DoubleQuoted(parts) if context.splits() => expand_double_quoted(world, parts),
        Part::DoubleQuoted(parts) => expand(world, parts, context, Tilde::Nowhere),
        Part::Parameter(parameter) => expand_parameter(world, parameter, context),
        Part::Command(parsed) => world.substitute(parsed).into_iter().map(result).collect(),
        Part::Process { reads, list } => {
            vec![vec![Piece::Quoted(world.substitute_process(*reads, list))]]
        }
        Part::Arithmetic(word) => {
            vec![result(arithmetic::text_of(arithmetic::of_word(
                world, word,
            )))]
        }
        Part::Broken(error) => {
            world.report_error(error);
            vec![result(UNKNOWN.to_string())]
        }
        Part::Unreadable(form) => {
            world.report(Unknown::Unreadable((*form).to_owned()));
            vec![result(Text::new())]
        }
    }
}

fn expand_double_quoted(world: &mut impl World, parts: &[Part]) -> Expansions {
    let mut expansions = expand(
        world,
        parts,
        Context::Quoted.unless_mixed(parts),
        Tilde::Nowhere,
    );
    for pieces in &mut expansions {
        // Only an empty list gives no piece. With one in them, empty quotes make no field.
        if pieces.len() < parts.len() && pieces.iter().all(|piece| piece.text().is_empty()) {
            pieces.clear();
        }
    }
    expansions
}

pub(super) fn pattern_chars(pieces: &[Piece]) -> Vec<PatternChar> {
    let chars = pieces.iter().flat_map(|piece| {
        piece.text().chars().map(move |c| match piece {
            // In a pattern, Bash has no one way to join a list.
            Piece::Break => (UNKNOWN, true),
            _ => (c, matches!(piece, Piece::Quoted(_))),
        })
    });
    chars.collect()
}

/// The segments of a word that brace expansion made.
fn regrouped<'w>(items: &[Item<'w>]) -> Vec<Segment<'w>> {
    let mut segments = Vec::new();
    for item in items {
        let name_char = |c: char| c.is_ascii_alphanumeric() || c == '_';
        match (*item, segments.last_mut()) {
            (Item::Char(c), Some(Segment::Bare(text))) => text.to_mut().push(c),
            // Braces come first, so `$a{b,c}` names `ab` and `ac`.
            (Item::Char(c), Some(Segment::Renamed(parameter))) if name_char(c) => {
                parameter.name.push(c)
            }
            (Item::Char(c), _) => segments.push(Segment::Bare(c.to_string().into())),
            (Item::Part(Part::Parameter(parameter)), _)
                if !parameter.braced && syntax::is_name(&parameter.name) =>
            {
                let plain = Parameter::plain(parameter.name.clone(), Operation::Value);
                segments.push(Segment::Renamed(plain));
            }
            (Item::Part(part), _) => segments.push(Segment::Part(part)),
        }
    }
    segments
}
