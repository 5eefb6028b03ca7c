//! Editing JSON, with or without comments.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::Value;

use super::{Syntax, Tree};

pub(super) struct Json {
    root: CstRootNode,
    options: ParseOptions,
}

impl Json {
    pub(super) fn parse(text: &str, syntax: Syntax) -> Result<Self, String> {
        let options = ParseOptions {
            allow_comments: syntax != Syntax::Json,
            allow_trailing_commas: syntax == Syntax::JsonWithCommentsAndCommas,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let root = CstRootNode::parse(text, &options).map_err(|error| error.to_string())?;
        let top = root.object_value_or_create();
        if let Some(key) = repeated_key(&top.ok_or("it is not a JSON object")?.into()) {
            return Err(format!("it has the key `{key}` twice"));
        }
        Ok(Self { root, options })
    }

    fn table(&self, tables: &[&str]) -> Option<CstObject> {
        (tables.iter()).try_fold(self.root.object_value()?, |table, key| {
            table.object_value_or_create(key)
        })
    }
}

/// Hosts read the last of two equal keys, and an edit would go to the first.
pub(crate) fn repeated_key(node: &CstNode) -> Option<String> {
    let mut seen = std::collections::BTreeSet::new();
    node.children().iter().find_map(|child| {
        let key = child.as_object_prop().and_then(|it| it.decoded_name());
        (key.filter(|key| !seen.insert(key.clone()))).or_else(|| repeated_key(child))
    })
}

impl Tree for Json {
    fn text(&self) -> String {
        self.root.to_string()
    }

    fn value(&self) -> Result<Value, String> {
        jsonc_parser::parse_to_serde_value(&self.root.to_string(), &self.options)
            .map_err(|error| error.to_string())
    }

    fn set(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()> {
        let table = self.table(tables)?;
        match table.get(key) {
            Some(member) => member.set_value(input(value)),
            None => drop(table.append(key, input(value))),
        }
        Some(())
    }

    fn push(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()> {
        let list = self.table(tables)?.array_value_or_create(key)?;
        list.append(input(value));
        Some(())
    }

    fn remove(&mut self, path: &[&str], last: &str) -> Option<()> {
        let item = |list: &CstNode, index: &str| {
            (list.as_array()?.elements().into_iter()).nth(index.parse().ok()?)
        };
        let parent =
            (path.iter()).try_fold(self.root.value()?, |node, step| match node.as_object() {
                Some(table) => table.get(step)?.value(),
                None => item(&node, step),
            })?;
        match parent.as_object() {
            Some(table) => table.get(last)?.remove(),
            None => item(&parent, last)?.remove(),
        }
        Some(())
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            let member = |(key, value): (&String, _)| (key.clone(), input(value));
            CstInputValue::Object(members.iter().map(member).collect())
        }
    }
}
