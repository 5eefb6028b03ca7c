//! The calls of MongoDB's shell that remove data, as the statements that SQL has for them.

use super::Dialect;
use super::tokens::Token::{self, Mark, Word};
use super::tokens::tokens;
use crate::model::text::Text;

pub fn statements(code: &str) -> Vec<Text> {
    let tokens = tokens(code, Dialect::MongoShell);
    let calls = (0..tokens.len()).filter_map(|at| match tokens.get(at..)? {
        [Mark('.'), Word(method), Mark('('), arguments @ ..] => statement(method, arguments),
        _ => None,
    });
    calls.map(Text::from).collect()
}

fn statement(method: &str, arguments: &[Token]) -> Option<&'static str> {
    Some(match (method, arguments) {
        ("dropDatabase", _) => "DROP DATABASE",
        ("drop", _) => "DROP COLLECTION",
        ("dropIndex" | "dropIndexes", _) => "DROP INDEX",
        ("dropUser" | "dropAllUsers", _) => "DROP USER",
        ("dropRole" | "dropAllRoles", _) => "DROP ROLE",
        ("deleteMany" | "remove", [Mark(')'), ..] | [Mark('{'), Mark('}'), ..]) => "DELETE",
        ("deleteMany" | "remove" | "deleteOne" | "findOneAndDelete", _) => "DELETE WHERE",
        // The first key of a command is its name.
        ("runCommand" | "adminCommand", [Mark('{'), Word(name) | Token::String(name), ..])
        | ("runCommand" | "adminCommand", [Token::String(name), ..]) => statement(name, &[])?,
        _ => return None,
    })
}
