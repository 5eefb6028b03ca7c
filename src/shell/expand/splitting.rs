//! Field splitting.

use super::World;
use super::{Expansions, Piece};
use crate::model::text::{Partial, Text, UNKNOWN, with_secrets};
use crate::shell::values::choices;

pub fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n')
}

/// The possible field lists of an expanded word, split and globbed.
pub fn split_fields(world: &mut impl World, expansions: Expansions) -> Vec<Vec<Text>> {
    let splits = |piece: &Piece| matches!(piece, Piece::Expanded(_));
    let all_separators = if expansions.iter().flatten().any(splits) {
        world.state().separators()
    } else {
        vec![Text::new()]
    };
    let mut all = Vec::new();
    for pieces in &expansions {
        for separators in &all_separators {
            let mut lists = vec![Vec::new()];
            for field in split(world, pieces, separators) {
                choices::concat_each(&mut lists, world.match_names(&field));
            }
            choices::extend(&mut all, lists);
        }
    }
    all
}

fn split(world: &mut impl World, pieces: &[Piece], separators: &str) -> Vec<Vec<Piece>> {
    let mut fields = Vec::new();
    let mut field: Vec<Piece> = Vec::new();
    // Blanks around one other separator make a single boundary with it.
    let mut ended_by_blank = false;
    for piece in pieces {
        let text = match piece {
            Piece::Expanded(text) if separators.has_open_hole() => &with_secrets(UNKNOWN, [text]),
            Piece::Expanded(text) => text,
            Piece::Break => {
                fields.extend((!field.is_empty()).then(|| std::mem::take(&mut field)));
                ended_by_blank = false;
                continue;
            }
            Piece::Bare(text) if text.is_empty() => continue,
            literal => {
                field.push(literal.clone());
                continue;
            }
        };
        world.values().mark_split(text);
        for run in text.split_inclusive(|c| separators.contains(c)) {
            let separator = run.chars().next_back().filter(|&c| separators.contains(c));
            let word = &run[..run.len() - separator.map_or(0, char::len_utf8)];
            field.extend((!word.is_empty()).then(|| Piece::Expanded(word.to_owned())));
            match separator.map(is_blank) {
                None => {}
                Some(true) if field.is_empty() => {}
                Some(false) if field.is_empty() && ended_by_blank => ended_by_blank = false,
                Some(blank) => {
                    fields.push(std::mem::take(&mut field));
                    ended_by_blank = blank;
                }
            }
            if !world.budget().steps(1) {
                return Vec::new();
            }
        }
    }
    fields.extend((!field.is_empty()).then_some(field));
    fields
}
