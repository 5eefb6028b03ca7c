//! Editing TOML.

use serde_json::Value;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

use super::Tree;

pub(super) struct Toml {
    document: DocumentMut,
    /// The parser keeps neither of these.
    has_crlf: bool,
    has_byte_order_mark: bool,
}

impl Toml {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let start = error.span().map_or(0, |span| span.start);
            let line = text.bytes().take(start).filter(|b| *b == b'\n').count() + 1;
            format!("{} on line {line}", error.message().trim_end())
        })?;
        Ok(Self {
            document,
            has_crlf: text.contains("\r\n"),
            has_byte_order_mark: text.starts_with('\u{FEFF}'),
        })
    }

    /// The table at a path, and whether it is written inline.
    fn table(&mut self, tables: &[&str]) -> Option<(&mut dyn TableLike, bool)> {
        let mut item = self.document.as_item_mut();
        for key in tables {
            let new = if item.is_inline_table() {
                toml_edit::value(InlineTable::new())
            } else {
                let mut table = Table::new();
                table.set_implicit(true);
                Item::Table(table)
            };
            item = item.as_table_like_mut()?.entry(key).or_insert(new);
        }
        let is_inline = item.is_inline_table();
        Some((item.as_table_like_mut()?, is_inline))
    }
}

impl Tree for Toml {
    fn text(&self) -> String {
        let mut text = self.document.to_string();
        if self.has_crlf {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        if self.has_byte_order_mark && !text.starts_with('\u{FEFF}') {
            text.insert(0, '\u{FEFF}');
        }
        text
    }

    fn value(&self) -> Result<Value, String> {
        let all = self.document.as_table().clone().into_inline_table();
        Ok(to_json(&all.into()))
    }

    fn set(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()> {
        let (table, _) = self.table(tables)?;
        let mut new = to_toml(value)?;
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => drop(table.insert(key, Item::Value(new))),
        }
        Some(())
    }

    fn push(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()> {
        let (table, is_inline) = self.table(tables)?;
        let empty = if is_inline {
            toml_edit::value(toml_edit::Array::new())
        } else {
            Item::ArrayOfTables(ArrayOfTables::new())
        };
        match (table.entry(key).or_insert(empty), to_toml(value)?) {
            (Item::ArrayOfTables(list), toml_edit::Value::InlineTable(new)) => {
                list.push(with_headers(new));
            }
            (list, new) => list.as_array_mut()?.push(new),
        }
        Some(())
    }

    fn remove(&mut self, path: &[&str], last: &str) -> Option<()> {
        let mut item = self.document.as_item_mut();
        for step in path {
            item = match step.parse::<usize>() {
                Ok(index) => item.get_mut(index)?,
                Err(_) => item.as_table_like_mut()?.get_mut(step)?,
            };
        }
        let index = last
            .parse()
            .ok()
            .filter(|at: &usize| item.get(*at).is_some());
        match (item, index) {
            (Item::ArrayOfTables(list), Some(index)) => drop(list.remove(index)),
            (list, Some(index)) => drop(list.as_array_mut()?.remove(index)),
            (table, None) => drop(table.as_table_like_mut()?.remove(last)?),
        }
        Some(())
    }
}

/// `inline` as a table whose lists of tables have `[[headers]]`.
fn with_headers(inline: InlineTable) -> Table {
    let mut table = inline.into_table();
    for (_, item) in table.iter_mut() {
        *item = (std::mem::take(item).into_array_of_tables()).map_or_else(|same| same, Item::from);
    }
    table
}

/// `None` for a null, which TOML lacks.
fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match number.as_i64() {
            Some(integer) => integer.into(),
            None => number.as_f64()?.into(),
        },
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(to_toml).collect::<Option<_>>()?,
        Value::Object(members) => (members.iter())
            .map(|(key, value)| Some((key.as_str(), to_toml(value)?)))
            .collect::<Option<_>>()?,
    })
}

fn to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value as Toml;
    match value {
        Toml::String(text) => text.value().as_str().into(),
        Toml::Integer(integer) => (*integer.value()).into(),
        Toml::Float(number) => (*number.value()).into(),
        Toml::Boolean(flag) => (*flag.value()).into(),
        Toml::Datetime(time) => time.value().to_string().into(),
        Toml::Array(items) => items.iter().map(to_json).collect(),
        Toml::InlineTable(members) => {
            (members.iter().map(|(key, value)| (key, to_json(value)))).collect()
        }
    }
}
