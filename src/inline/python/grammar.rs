//! tree-sitter's tree of Python, within the limits on time and depth.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Node, ParseOptions, ParseState, Parser};

use super::lower;
use crate::inline::tree::{Expr, Operator, TREE_DEPTH};
use crate::limits::Limit;
use crate::model::effect::Unknown;
use crate::model::text::{Partial, is_hole};

/// tree-sitter gets this much source at a time, until its time is up.
const PIECE_BYTES: usize = 16 << 10;

/// The program in `source` as far as it can be read, and what kept the rest from being read.
pub fn parse(source: &str, time: Duration) -> (Expr, Option<Unknown>) {
    let mut parser = Parser::new();
    if parser
        .set_language(&tree_sitter_python::LANGUAGE.into())
        .is_err()
    {
        return (
            Expr::Unknown,
            Some(Unknown::Unreadable("Python".to_owned())),
        );
    }
    let masked = masked(source);
    // Ending the source early still gives a tree. Breaking off, which gives none, is the last resort.
    let (started, mut given) = (Instant::now(), 0);
    let mut read = |offset, _| {
        if offset >= given && started.elapsed() < time / 2 {
            given = source.ceil_char_boundary(offset + PIECE_BYTES);
        }
        masked.get(offset..given).unwrap_or_default()
    };
    let mut in_time = |_: &ParseState| {
        if started.elapsed() < time * 3 / 5 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let Some(tree) = parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut in_time)),
    ) else {
        return (Expr::Unknown, Some(Unknown::Limit(Limit::Time)));
    };
    let root = tree.root_node();
    let mut lowering = Lowering {
        source,
        depth: 0,
        problem: (root.has_error()).then(|| Unknown::Invalid("it is not valid Python".into())),
    };
    let program = lowering.node(root);
    let late = (given < source.len()).then_some(Unknown::Limit(Limit::Time));
    (program, late.or(lowering.problem))
}

/// `source` at the same length, with letters for each hole and a line feed for each lone return.
fn masked(source: &str) -> Vec<u8> {
    let mut bytes = if source.is_known() {
        source.as_bytes().to_vec()
    } else {
        source.replace(is_hole, "zzzz").into_bytes()
    };
    for at in memchr::memchr_iter(b'\r', source.as_bytes()) {
        if bytes.get(at + 1) != Some(&b'\n') {
            bytes[at] = b'\n';
        }
    }
    bytes
}

pub(super) struct Lowering<'s> {
    source: &'s str,
    depth: usize,
    problem: Option<Unknown>,
}

impl<'s> Lowering<'s> {
    pub fn node(&mut self, node: Node) -> Expr {
        self.nested(1, |this| lower(this, node))
    }

    /// Builds an expression that is `levels` deep in itself, unless that is too deep.
    pub fn nested(&mut self, levels: usize, build: impl FnOnce(&mut Self) -> Expr) -> Expr {
        if self.depth + levels > TREE_DEPTH {
            self.problem = Some(Unknown::Limit(Limit::Depth));
            return Expr::Unknown;
        }
        self.depth += levels;
        let expr = build(self);
        self.depth -= levels;
        expr
    }

    pub fn field(&mut self, node: Node, name: &str) -> Expr {
        (node.child_by_field_name(name)).map_or(Expr::Unknown, |child| self.node(child))
    }

    pub fn parts(&mut self, node: Node) -> Vec<Expr> {
        children(node).into_iter().map(|c| self.node(c)).collect()
    }

    /// The parts of the child in the field `name`.
    pub fn field_parts(&mut self, node: Node, name: &str) -> Vec<Expr> {
        (node.child_by_field_name(name)).map_or_else(Vec::new, |child| self.parts(child))
    }

    /// The one thing that `node` wraps.
    pub fn inner(&mut self, node: Node) -> Expr {
        Expr::sequence(self.parts(node))
    }

    pub fn between(&self, start: usize, end: usize) -> &'s str {
        self.source.get(start..end).unwrap_or_default()
    }

    pub fn text(&self, node: Node) -> &'s str {
        self.between(node.start_byte(), node.end_byte())
    }

    pub fn field_text(&self, node: Node, name: &str) -> &'s str {
        (node.child_by_field_name(name)).map_or("", |child| self.text(child))
    }

    pub fn number(&self, node: Node) -> Expr {
        self.text(node).parse().map_or(Expr::Unknown, Expr::Number)
    }

    /// An assignment between the fields `target` and `value`.
    pub fn assignment(&mut self, node: Node, target: &str, value: &str, local: bool) -> Expr {
        let is_element = self.field_text(node, target).ends_with(']');
        let target = self.field(node, target);
        let target = if is_element { target.element() } else { target };
        target.assign(self.field(node, value), local)
    }

    /// A call of the field `callee`. A lone generator is its one argument.
    pub fn call(&mut self, node: Node, callee: &str) -> Expr {
        let arguments = match node.child_by_field_name("arguments") {
            Some(list) if list.kind() == "argument_list" => self.parts(list),
            lone => Vec::from_iter(lone.map(|lone| self.node(lone))),
        };
        self.field(node, callee).call(arguments)
    }

    /// A chain of binary operators, made flat so that a long one is not a deep one.
    pub fn operation(&mut self, node: Node) -> Expr {
        let mut applied = Vec::new();
        let mut first = Some(node);
        while let Some(link) = first.filter(|link| link.kind_id() == node.kind_id()) {
            let operator = Operator::spelt(self.field_text(link, "operator"));
            applied.push((operator, self.field(link, "right")));
            first = link.child_by_field_name("left");
        }
        applied.reverse();
        let first = first.map_or(Expr::Unknown, |first| self.node(first));
        Expr::Operation(first.into(), applied)
    }

    /// An assignment such as `a += b`.
    pub fn augmented(&mut self, node: Node) -> Expr {
        let (target, operand) = (self.field(node, "left"), self.field(node, "right"));
        let operator = Operator::spelt(self.field_text(node, "operator").trim_end_matches('='));
        target.augment(operator, operand)
    }
}

/// The named children of `node`, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    node.named_children(&mut cursor)
        .filter(|child| !child.is_extra() || child.is_error())
        .collect()
}
