//! Lowering Python.

mod grammar;

use tree_sitter::Node;

pub(super) use self::grammar::parse;
use self::grammar::{Lowering, children};
use super::strings::unescape;
use super::tree::{Expr, Function, Operator, WITHOUT};
use crate::model::action::Language;

fn lower(source: &mut Lowering, node: Node) -> Expr {
    match node.kind() {
        "identifier" => Expr::name(source.text(node)),
        "integer" | "unary_operator" if source.text(node).parse::<i64>().is_ok() => {
            source.number(node)
        }
        "true" => Expr::Number(1),
        "false" | "none" => Expr::Nothing,
        "string" => string(source, node),
        "concatenated_string" => Expr::joined(source.parts(node)),
        "attribute" => (source.field(node, "object")).member(source.field_text(node, "attribute")),
        "subscript" => subscript(source, node),
        "call" => source.call(node, "function"),
        "keyword_argument" => {
            Expr::text(source.field_text(node, "name")).pair(source.field(node, "value"))
        }
        "pair" => source.field(node, "key").pair(source.field(node, "value")),
        "list" | "tuple" | "set" | "expression_list" | "pattern_list" | "tuple_pattern"
        | "list_pattern" => Expr::List(source.parts(node)),
        "dictionary" => Expr::Map(source.parts(node)),
        "list_splat" | "dictionary_splat" | "list_splat_pattern" => {
            Expr::Spread(source.inner(node).into())
        }
        "dictionary_splat_pattern" => Expr::Unknown.pair(source.inner(node)),
        "binary_operator" | "boolean_operator" => source.operation(node),
        "conditional_expression" => match <[Expr; 3]>::try_from(source.parts(node)) {
            Ok([yes, test, no]) => Expr::Choice([test, yes, no].into()),
            Err(parts) => Expr::Opaque(parts),
        },
        "not_operator" => source.inner(node).negated(),
        "comparison_operator" => comparison(source, node),
        "list_comprehension" | "set_comprehension" | "generator_expression" => {
            comprehension(source, node)
        }
        "dictionary_comprehension" => without_keys(source, node)
            .unwrap_or_else(|| Expr::name("dict").call(vec![comprehension(source, node)])),
        "module"
        | "block"
        | "expression_statement"
        | "parenthesized_expression"
        | "await"
        | "if_clause"
        | "as_pattern_target" => source.inner(node),
        _ => statement(source, node),
    }
}

fn statement(source: &mut Lowering, node: Node) -> Expr {
    match node.kind() {
        "assignment" => source.assignment(node, "left", "right", true),
        "named_expression" | "default_parameter" | "typed_default_parameter" => {
            source.assignment(node, "name", "value", true)
        }
        "typed_parameter" => (node.named_child(0)).map_or(Expr::Unknown, |name| source.node(name)),
        "augmented_assignment" => source.augmented(node),
        "as_pattern" => match <[Expr; 2]>::try_from(source.parts(node)) {
            Ok([value, target]) => target.assign(value, true),
            Err(parts) => Expr::Opaque(parts),
        },
        "global_statement" | "nonlocal_statement" => Expr::Outer(source.parts(node)),
        "delete_statement" => Expr::Delete(source.inner(node).into()),
        "return_statement" => Expr::Return(source.inner(node).into()),
        "raise_statement" => Expr::Raise(source.parts(node)),
        "import_statement" | "import_from_statement" => import(source, node),
        "for_statement" => {
            let turns = Expr::For(
                ["left", "right", "body"]
                    .map(|part| source.field(node, part))
                    .into(),
            );
            Expr::Branches(vec![turns, source.field(node, "alternative")])
        }
        "if_statement" | "while_statement" | "try_statement" | "case_clause" => {
            Expr::Branches(source.parts(node))
        }
        "lambda" => {
            let body = Expr::Return(source.field(node, "body").into());
            function(source, node, body)
        }
        "function_definition" => {
            let body = source.field(node, "body");
            Expr::name(source.field_text(node, "name")).assign(function(source, node, body), true)
        }
        "decorated_definition" => decorated(source, node),
        "class_definition" => {
            let members = source.field_parts(node, "body");
            let class = Expr::class(source.field_text(node, "name"), escaped(members));
            Expr::Block(vec![source.field(node, "superclasses"), class])
        }
        _ => Expr::Opaque(source.parts(node)),
    }
}

fn comparison(source: &mut Lowering, node: Node) -> Expr {
    let [left, right] = children(node)[..] else {
        return Expr::Opaque(source.parts(node));
    };
    let (operator, is_negated) = match source.between(left.end_byte(), right.start_byte()).trim() {
        "not in" => (Operator::In, true),
        "!=" => (Operator::Equals, true),
        relation @ ("in" | "==") => (Operator::spelt(relation), false),
        _ => return Expr::Opaque(source.parts(node)),
    };
    let test = source.node(left).apply(operator, source.node(right));
    if is_negated { test.negated() } else { test }
}

fn string(source: &mut Lowering, node: Node) -> Expr {
    let mut prefix = String::new();
    let mut parts = Vec::new();
    for part in children(node) {
        match part.kind() {
            "string_start" => prefix = source.text(part).to_ascii_lowercase(),
            "string_content" => {
                let mut text = source.text(part).to_owned();
                if prefix.contains('f') {
                    text = text.replace("{{", "{").replace("}}", "}");
                }
                if !prefix.contains('r') {
                    text = unescape(&text, Language::Python);
                }
                parts.push(Expr::text(&text));
            }
            "interpolation" => parts.push(source.field(part, "expression")),
            _ => {}
        }
    }
    Expr::joined(parts)
}

fn subscript(source: &mut Lowering, node: Node) -> Expr {
    let owner = source.field(node, "value");
    match node.child_by_field_name("subscript") {
        Some(slice) if slice.kind() == "slice" => {
            let bounds = source
                .text(slice)
                .splitn(3, ':')
                .map(|bound| match bound.trim() {
                    "" => Expr::Nothing,
                    bound => bound.parse().map_or(Expr::Unknown, Expr::Number),
                });
            let sliced = owner.member("slice").call(bounds.collect());
            Expr::Block(vec![source.node(slice), sliced])
        }
        _ => Expr::Member(owner.into(), source.field(node, "subscript").into()),
    }
}

fn comprehension(source: &mut Lowering, node: Node) -> Expr {
    let clauses = children(node);
    source.nested(clauses.len(), |source| {
        let mut body = match source.field(node, "body") {
            Expr::Pair(key, value) => Expr::List(vec![*key, *value]),
            body => body,
        };
        let mut is_loop = false;
        for &clause in clauses.iter().skip(1).rev() {
            if clause.kind() != "for_in_clause" {
                body = Expr::Choice([source.node(clause), body, Expr::Opaque(Vec::new())].into());
                continue;
            }
            let [target, items] = ["left", "right"].map(|part| source.field(clause, part));
            body = Expr::For([target, items, body].into());
            if std::mem::replace(&mut is_loop, true) {
                body = body.member("flat").call(Vec::new());
            }
        }
        body
    })
}

/// `{k: v for k, v in map.items() if k != key}`, the usual way to drop a variable.
fn without_keys(source: &mut Lowering, node: Node) -> Option<Expr> {
    let [entry, turns, filter] = children(node)[..] else {
        return None;
    };
    let test = filter.named_child(0)?;
    let [key, dropped] = children(test)[..] else {
        return None;
    };
    let (name, value) = (source.text(key), source.field_text(entry, "value"));
    let relation = source.between(key.end_byte(), dropped.start_byte()).trim();
    let unchanged = source.field_text(entry, "key") == name
        && (source.field_text(turns, "left").split(',').map(str::trim)).eq([name, value]);
    (unchanged && matches!(relation, "!=" | "not in")).then(|| {
        let copy = Expr::name("dict").call(vec![source.field(turns, "right")]);
        copy.member(WITHOUT).call(vec![source.node(dropped)])
    })
}

fn function(source: &mut Lowering, node: Node, body: Expr) -> Expr {
    let declared = node.child_by_field_name("parameters").map(children);
    let parameters = (declared.unwrap_or_default().into_iter())
        .filter(|parameter| !matches!(source.text(*parameter), "self" | "cls" | "*" | "/"))
        .collect::<Vec<_>>();
    Expr::Function(Box::new(Function {
        parameters: parameters.into_iter().map(|p| source.node(p)).collect(),
        body,
        needs_mention: node.kind() != "lambda",
    }))
}

fn decorated(source: &mut Lowering, node: Node) -> Expr {
    let mut parts = escaped(source.parts(node));
    match parts.pop() {
        // It stays an assignment, so that a class sees it as a member.
        Some(Expr::Assign { target, value, .. }) => {
            parts.push(*value);
            target.assign(Expr::Block(parts), true)
        }
        last => Expr::Block(parts.into_iter().chain(last).collect()),
    }
}

/// Marks the functions defined by `parts` as ones that unseen code may call.
fn escaped(mut parts: Vec<Expr>) -> Vec<Expr> {
    for part in &mut parts {
        if let Expr::Assign { value, .. } = part
            && let Expr::Function(function) = &mut **value
        {
            function.needs_mention = false;
        }
    }
    parts
}

fn import(source: &mut Lowering, node: Node) -> Expr {
    let dotted = |text: &str| text.replace(|c: char| c.is_whitespace() || c == '\\', "");
    let package = dotted(source.field_text(node, "module_name"));
    let is_relative = package.starts_with('.');
    let import = |module| match is_relative {
        true => Expr::Foreign,
        false => Expr::Import(module),
    };
    let mut steps = Vec::new();
    if !package.is_empty() {
        steps.push(import(package.clone()));
    }
    for item in children(node).into_iter().skip(steps.len()) {
        let (name, alias) = match item.kind() {
            "wildcard_import" => {
                steps.push(Expr::ImportAll(package.clone()));
                continue;
            }
            "aliased_import" => (
                source.field_text(item, "name"),
                source.field_text(item, "alias"),
            ),
            _ => (source.text(item), source.text(item)),
        };
        let module = import(match package.as_str() {
            "" => dotted(name),
            package => format!("{package}.{}", dotted(name)),
        });
        // `import a.b` binds `a`, which an unbound name stands for anyway.
        steps.push(Expr::name(alias).assign(module, true));
    }
    Expr::Block(steps)
}
