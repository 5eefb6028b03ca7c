//! The text that tree-sitter parses, and the tokens that it stands for.
//!
//! The skeleton is ASCII and holds only structure. Each command without a list in it is `x`, and
//! each is followed by `;` whatever its real operator: `a <<E | b && f() { c; }` is `x;x;{ x;};`.

use std::collections::VecDeque;

use super::{Command, Connector, LoopHeader, Redirect, Word};

/// What stands before a command without being part of it.
#[derive(Default)]
pub(super) struct Prefixes {
    pub negated: bool,
    pub function: Option<String>,
    pub coprocess: Option<String>,
}

/// The real operator after a command.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Separator {
    Sequence,
    Background,
    /// `|`, or with `both` `|&`.
    Pipe {
        both: bool,
    },
    Connector(Connector),
}

/// What the lexer read of a compound command's first line.
pub(super) enum Header {
    None,
    While { until: bool },
    Loop(LoopHeader),
    Case(Word),
}

pub(super) enum Token {
    Command(Prefixes, Command),
    /// A compound command starts at this position in the source.
    Open(Prefixes, Header, usize),
    /// It ends at this position.
    Close(Vec<Redirect>, usize),
    Separator(Separator),
    Patterns(Vec<Word>),
    ArmEnd {
        continues: bool,
    },
}

#[derive(Default)]
pub(super) struct Skeleton {
    pub text: String,
    /// Each token with its position in `text`.
    pub tokens: VecDeque<(usize, Token)>,
}

impl Skeleton {
    pub fn push(&mut self, text: &str, token: Token) {
        self.tokens.push_back((self.text.len(), token));
        self.text.push_str(text);
    }
}
