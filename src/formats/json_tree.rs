//! JSON whose values keep their lines, as those of YAML and TOML do.

use std::cell::RefCell;
use std::rc::Rc;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::tree::{Node, Value};
use crate::limits::Limit;
use crate::model::effect::Unknown;

thread_local! {
    /// A `package.json` is read again for each script that runs another.
    static LATEST: RefCell<Option<(String, Node)>> = const { RefCell::new(None) };
}

pub fn parse(content: &str) -> Result<Node, Unknown> {
    LATEST.with_borrow_mut(|latest| match latest {
        Some((text, root)) if text == content => Ok(root.clone()),
        _ => parse_anew(content).inspect(|root| *latest = Some((content.into(), root.clone()))),
    })
}

fn parse_anew(content: &str) -> Result<Node, Unknown> {
    let content = content.trim_start_matches('\u{FEFF}');
    // The parser's own message could quote the file.
    let parsed = jsonc_parser::parse_to_ast(content, &Default::default(), &Default::default())
        .map_err(|_| Unknown::Invalid("a file of settings is not JSON".to_owned()))?;
    let line_ends: Vec<usize> = memchr::memchr_iter(b'\n', content.as_bytes()).collect();
    (parsed.value).map_or(Ok(Node::default()), |root| {
        node(&root, content, &line_ends, 0)
    })
}

fn node(
    json: &ast::Value,
    content: &str,
    line_ends: &[usize],
    depth: usize,
) -> Result<Node, Unknown> {
    if depth > Limit::Depth.most() {
        return Err(Unknown::Limit(Limit::Depth));
    }
    let child = |json| node(json, content, line_ends, depth + 1);
    let value = match json {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::StringLit(text) => Value::Text(text.value.as_ref().into()),
        ast::Value::Array(list) => {
            Value::List(list.elements.iter().map(child).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(map) => {
            let entries = (map.properties.iter())
                .map(|entry| Ok((entry.name.as_str().to_owned(), child(&entry.value)?)));
            Value::Map(Rc::new(entries.collect::<Result<_, Unknown>>()?))
        }
        _ => Value::Text(
            content
                .get(json.start()..json.end())
                .unwrap_or_default()
                .into(),
        ),
    };
    let line = 1 + line_ends.partition_point(|&end| end < json.start());
    Ok(Node::new(line, value))
}
