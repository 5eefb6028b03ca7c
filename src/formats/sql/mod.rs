//! What database clients are given: the statements that would run, and the clients' own commands.
//!
//! A statement comes out in one form for all dialects: its words and marks with a blank between
//! them, no comments, and `''` for each string. So it holds no data, and reads the same again.

mod commands;
pub mod mongo;
pub mod redis;
mod running;
#[cfg(test)]
mod tests;
mod tokens;

use crate::model::text::Text;

/// Parts statements for [`statements`], so that none runs on into the next.
pub const BREAK: &str = "\n/\n";

/// How text is quoted and parted, by a database and by its usual client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// That of a database which is not known.
    Any,
    Postgres,
    MySql,
    Sqlite,
    DuckDb,
    SqlServer,
    ClickHouse,
    BigQuery,
    Snowflake,
    Cassandra,
    /// JavaScript, as far as its strings and comments go.
    MongoShell,
}

/// One thing that a script has its client do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Statement(Text),
    /// Runs this file too. It is named from the script's folder if it is `beside` it.
    Include {
        file: Text,
        beside: bool,
    },
    Shell(Text),
    /// Takes rows or a value from this file.
    Input(Text),
    /// Writes to this file.
    Output(Text),
    /// Goes on with this host, or with a URL or `host=…` settings.
    Connect(Text),
}

pub fn steps(script: &str, dialect: Dialect) -> Vec<Step> {
    let mut steps = Vec::new();
    running::add_script(&mut steps, script, dialect, 0);
    steps
}

/// The statements in text whose dialect is not known.
pub fn statements(script: &str) -> impl Iterator<Item = Text> {
    let steps = steps(script, Dialect::Any).into_iter();
    steps.filter_map(|step| match step {
        Step::Statement(statement) => Some(statement),
        _ => None,
    })
}

/// Whether `word`, in any case, is in a list separated by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|one| one.eq_ignore_ascii_case(word))
}
