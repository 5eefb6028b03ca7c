//! Reading JavaScript and TypeScript, straight into the small language.
//!
//! A project's scripts are read at every `npm test`. tree-sitter takes about 850 instructions a byte
//! for that, and the fast parsers have no bound on nesting and keep nothing of a file that is cut or
//! invalid. This reader checks little: it notes what it cannot place, and goes on after it.

mod expressions;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use std::mem;

use self::tokens::{Kind, Token};
use super::tree::{Expr, TREE_DEPTH};
use crate::limits::Limit;
use crate::model::effect::Unknown;

/// The program in `source` as far as it can be read, and what kept the rest from being read.
pub(super) fn parse(source: &str) -> (Expr, Option<Unknown>) {
    let start = match source.trim_start_matches('\u{FEFF}').starts_with("#!") {
        true => source.find(['\n', '\r']).unwrap_or(source.len()),
        false => 0,
    };
    let token = Token::after(source, start);
    let mut reader = Reader {
        source,
        token,
        previous: token,
        depth: 0,
        deepest: 0,
        problem: None,
    };
    let mut parts = vec![reader.statements()];
    while reader.token.kind != Kind::End {
        reader.skip_misplaced();
        parts.push(reader.statements());
    }
    (Expr::Block(parts), reader.problem)
}

struct Reader<'s> {
    source: &'s str,
    token: Token<'s>,
    previous: Token<'s>,
    depth: usize,
    /// The depth of the deepest part of the expression that is being read.
    deepest: usize,
    problem: Option<Unknown>,
}

impl<'s> Reader<'s> {
    fn advance(&mut self) -> Token<'s> {
        self.previous = self.token;
        self.token = self.peek();
        self.previous
    }

    fn peek(&self) -> Token<'s> {
        Token::after(self.source, self.token.end)
    }

    #[inline(always)]
    fn is(&self, text: &str) -> bool {
        self.token.text == text
    }

    #[inline(always)]
    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is(text);
        if is_there {
            self.advance();
        }
        is_there
    }

    fn expect(&mut self, text: &str) {
        if !self.eat(text) {
            self.note_invalid();
        }
    }

    fn note_invalid(&mut self) {
        (self.problem).get_or_insert_with(|| Unknown::Invalid("it is not valid JavaScript".into()));
    }

    fn skip_misplaced(&mut self) {
        self.note_invalid();
        self.advance();
    }

    /// Whether a closing bracket or the end is next.
    fn is_closed(&self) -> bool {
        matches!(self.token.text, ")" | "]" | "}") || self.token.kind == Kind::End
    }

    /// Calls `read` up to the next closing bracket.
    fn until_closed(&mut self, mut read: impl FnMut(&mut Self)) {
        while !self.is_closed() {
            let start = self.token.end;
            read(self);
            if self.token.end == start && !self.is_closed() {
                self.skip_misplaced();
            }
        }
    }

    /// Items with commas between them, and then `closing`.
    fn list(&mut self, closing: &str, item: fn(&mut Self) -> Expr) -> Vec<Expr> {
        let mut items = Vec::new();
        self.until_closed(|this| {
            let is_gap = this.is(",");
            items.push(if is_gap { Expr::Unknown } else { item(this) });
            if !this.is_closed() {
                this.expect(",");
            }
        });
        self.expect(closing);
        items
    }

    /// Reads one level further in, or skips what is too deep.
    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth >= TREE_DEPTH {
            self.problem = Some(Unknown::Limit(Limit::Depth));
            self.skip_group();
            return Expr::Unknown;
        }
        self.depth += 1;
        let outer = mem::replace(&mut self.deepest, self.depth);
        let expr = read(self);
        self.deepest = self.deepest.max(outer);
        self.depth -= 1;
        expr
    }

    /// `inner`, which is about to become part of something more, unless that would be too deep.
    fn wrapped(&mut self, inner: Expr) -> Expr {
        self.deepest += 1;
        if self.deepest <= TREE_DEPTH {
            return inner;
        }
        self.problem = Some(Unknown::Limit(Limit::Depth));
        self.deepest = self.depth;
        Expr::Unknown
    }

    /// Skips one token, or a pair of brackets with all between them.
    fn skip_group(&mut self) {
        let mut open = 0_usize;
        while self.token.kind != Kind::End && (open > 0 || !self.is_closed()) {
            match self.advance().text {
                "(" | "[" | "{" => open += 1,
                ")" | "]" | "}" => open -= 1,
                _ => {}
            }
            if open == 0 {
                break;
            }
        }
    }
}
