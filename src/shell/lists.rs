//! `$@`, `$*` and arrays inside quotes, where Bash's rules for joining them are irregular.

use super::Shell;
use super::expand::{Expansions, Piece, Tilde};
use super::parameter::Found;
use super::value::Index;
use crate::syntax::{self, Operation, Part};
use crate::text::{Text, UNKNOWN};

#[derive(Clone, Copy)]
pub(super) enum Quoting {
    Double,
    HereDocument,
}

impl Shell<'_> {
    pub fn expand_quoted(&mut self, parts: &[Part], quoting: Quoting) -> Expansions {
        let outer = std::mem::replace(&mut self.beside_list, holds_list(parts).then_some(quoting));
        let mut expansions = self.expand(parts, true, Tilde::Nowhere);
        // With an empty list in them, quotes that hold nothing else make no field.
        if let [_, _, ..] = parts
            && self.beside_list.is_some()
        {
            for pieces in expansions
                .iter_mut()
                .filter(|pieces| pieces.len() < parts.len())
            {
                if pieces.iter().all(|piece| piece.text().is_empty()) {
                    pieces.clear();
                }
            }
        }
        for pieces in expansions.iter_mut().filter(|_| self.beside_list.is_some()) {
            while pieces.pop_if(|last| *last == Piece::Break).is_some() {}
            pieces.drain(
                ..pieces
                    .iter()
                    .take_while(|piece| **piece == Piece::Break)
                    .count(),
            );
        }
        self.beside_list = outer;
        if matches!(quoting, Quoting::HereDocument)
            && self.separator_of_joined() != " "
            && parts.iter().any(is_any_list)
        {
            // How a list is joined there depends on its operator and on the release of Bash.
            return vec![vec![Piece::Quoted(UNKNOWN.to_string())]];
        }
        expansions
    }

    /// Bash treats `$*` differently in the same quotes or here-document as `$@`.
    pub fn joined_beside_list(
        &self,
        items: Vec<(Index, Text)>,
        quoting: Quoting,
        operation: &Operation,
    ) -> Vec<Piece> {
        let is_plain = matches!(operation, Operation::Value);
        match quoting {
            Quoting::Double if !is_plain => {
                let pieces = items
                    .into_iter()
                    .flat_map(|(_, text)| [Piece::Break, Piece::Quoted(text)]);
                return pieces
                    .skip(1)
                    .filter(|piece| !piece.text().is_empty())
                    .collect();
            }
            // There it is split and joined again, which changes its blanks.
            Quoting::HereDocument
                if is_plain
                    && items.iter().any(|(_, text)| {
                        text.is_empty() || text.contains(super::fields::is_blank)
                    }) =>
            {
                return vec![Piece::Quoted(UNKNOWN.to_string())];
            }
            _ => {}
        }
        self.pieces(
            Found::Many {
                items,
                joined: true,
            },
            true,
        )
    }

    pub fn separator_of_joined(&self) -> Text {
        match self.separators().as_slice() {
            [separators] => separators.chars().take(1).collect(),
            _ => UNKNOWN.to_string(),
        }
    }
}

/// Leaves unknown what joins the elements of a list.
pub(super) fn blur_boundaries(expansions: &mut Expansions) {
    for piece in expansions
        .iter_mut()
        .flatten()
        .filter(|piece| **piece == Piece::Break)
    {
        *piece = Piece::Quoted(UNKNOWN.to_string());
    }
}

fn holds_list(word: &[Part]) -> bool {
    word.iter().any(|part| match part {
        Part::DoubleQuoted(parts) => holds_list(parts),
        Part::Parameter(parameter) => match &parameter.operation {
            Operation::Fallback {
                kind: syntax::Fallback::Alternative,
                word,
                ..
            } => holds_list(word),
            _ => parameter.is_list(),
        },
        _ => false,
    })
}

fn is_any_list(part: &Part) -> bool {
    let Part::Parameter(parameter) = part else {
        return false;
    };
    let is_all = matches!(parameter.name.as_str(), "@" | "*")
        || matches!(parameter.subscript, Some(syntax::Subscript::All { .. }));
    match &parameter.operation {
        Operation::Length => false,
        Operation::Fallback { word, .. } => {
            is_all || holds_list(word) || word.iter().any(is_any_list)
        }
        _ => is_all,
    }
}

/// Whether `word` holds a list that is unquoted or has an operator.
pub(super) fn joins_irregularly(word: &[Part]) -> bool {
    operates_on_list(word) || word.iter().any(is_any_list)
}

fn operates_on_list(word: &[Part]) -> bool {
    word.iter().any(|part| match part {
        Part::DoubleQuoted(parts) => operates_on_list(parts),
        Part::Parameter(parameter) => match &parameter.operation {
            Operation::Value => false,
            Operation::Fallback { word, .. } if !word.is_empty() => true,
            _ => parameter.is_list(),
        },
        _ => false,
    })
}
