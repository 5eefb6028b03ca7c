//! A settings file that is edited in place: comments, layout and key order stay.

mod json;
mod toml;

use serde_json::Value;

pub(crate) use json::repeated_key;

/// What a host accepts in its settings file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Json,
    JsonWithComments,
    /// Trailing commas as well.
    JsonWithCommentsAndCommas,
    Toml,
}

/// The edits that each syntax provides. A path's steps are keys, or indices into lists.
trait Tree {
    fn text(&self) -> String;
    fn value(&self) -> Result<Value, String>;
    /// `None` if something other than a table is in the way.
    fn set(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()>;
    /// `None` if something other than a table, or at the end a list, is in the way.
    fn push(&mut self, tables: &[&str], key: &str, value: &Value) -> Option<()>;
    /// `None` if nothing is there.
    fn remove(&mut self, path: &[&str], last: &str) -> Option<()>;
}

/// A parsed settings file. Places in it are JSON pointers.
pub(crate) struct Document {
    byte_order_mark: String,
    tree: Box<dyn Tree>,
}

impl Document {
    /// A blank text is an empty table.
    pub(crate) fn parse(text: &str, syntax: Syntax) -> Result<Self, String> {
        let body = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        Ok(Self {
            byte_order_mark: text[..text.len() - body.len()].to_owned(),
            tree: match syntax {
                Syntax::Toml => Box::new(toml::Toml::parse(body)?),
                _ => Box::new(json::Json::parse(body, syntax)?),
            },
        })
    }

    pub(crate) fn text(&self) -> String {
        self.byte_order_mark.clone() + &self.tree.text()
    }

    pub(crate) fn value(&self) -> Result<Value, String> {
        self.tree.value()
    }

    /// Whether there is no setting and no comment.
    pub(super) fn is_blank(&self) -> bool {
        (self.text().chars()).all(|c| c.is_whitespace() || c == '{' || c == '}')
    }

    /// Sets a key, and creates the tables above it.
    pub(super) fn set(&mut self, pointer: &str, value: &Value) -> Result<(), String> {
        let (tables, key) = steps(pointer);
        (self.tree.set(&tables, key, value)).ok_or_else(|| misshapen(pointer))
    }

    /// Adds to a list, and creates it and the tables above it.
    pub(super) fn push(&mut self, pointer: &str, value: &Value) -> Result<(), String> {
        let (tables, key) = steps(pointer);
        (self.tree.push(&tables, key, value)).ok_or_else(|| misshapen(pointer))
    }

    pub(super) fn remove(&mut self, pointer: &str) {
        let (path, last) = steps(pointer);
        self.tree.remove(&path, last);
    }
}

fn steps(pointer: &str) -> (Vec<&str>, &str) {
    let mut steps: Vec<&str> = pointer.split('/').skip(1).collect();
    let last = steps.pop().unwrap_or_default();
    (steps, last)
}

/// A pointer as a dotted key.
pub(crate) fn dotted(pointer: &str) -> String {
    pointer.trim_start_matches('/').replace('/', ".")
}

fn misshapen(pointer: &str) -> String {
    let key = dotted(pointer);
    format!("a value of another type is in the way of `{key}`")
}
