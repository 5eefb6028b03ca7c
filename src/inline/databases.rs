//! Connections to databases, and the statements that they are handed.

use super::eval::{ENVIRONMENT, Evaluator};
use super::table::{Kind, Network};
use super::value::{Arguments, Value};
use crate::formats::sql;
use crate::model::action::Action;
use crate::model::situation::Whereabouts;
use crate::model::text::{Partial, Text, has_word};
use crate::model::trust::Topic;

/// The methods by which a connection to a server runs SQL.
const EXECUTORS: &str = "execute executemany exec_driver_sql query";

impl Evaluator<'_> {
    pub fn connect_to_server(&mut self, network: Network, arguments: &Arguments) {
        let first = self.actions.len();
        self.peers.clear();
        self.request(0, None, arguments);
        let mut made = self.actions.iter().skip(first);
        if network == Network::Postgres
            && !made.any(|action| matches!(action, Action::Host(_)))
            && let Some(host) = self.entry(ENVIRONMENT, &Value::text("PGHOST"))
        {
            self.contact(&host);
        }
    }

    /// A database in memory holds nothing that could be lost, so it is not followed.
    pub fn open_database(&mut self, arguments: &Arguments) -> Value {
        match arguments.get(0, "database") {
            Some(file) if file != Value::text(":memory:") => {
                self.content(&file);
                Value::Object(Kind::Database, "".into())
            }
            _ => Value::Unknown,
        }
    }

    /// Hands a statement to the server of the latest connection, if `method` does that.
    pub fn execute(&mut self, method: &str, arguments: &Arguments) {
        let Some(script) = self.script_of(method, arguments) else {
            return;
        };
        if !self.peers.is_empty() {
            self.run_statements(self.peers.iter().cloned().map(Some).collect(), &script);
        }
        // A server that is not known may as well be this machine.
        if self.peers.iter().all(|peer| !peer.is_known()) {
            self.run_statements(vec![None], &script);
        }
    }

    /// The SQL that a call is handed, or that says what a call of Redis or MongoDB does.
    fn script_of(&self, method: &str, arguments: &Arguments) -> Option<Value> {
        if has_word(EXECUTORS, method) {
            return Some(arguments.at(0));
        }
        let has_filter = arguments.all().next().is_some_and(|filter| match *filter {
            Value::Map(map) => !self.maps[map].is_blank(),
            _ => true,
        });
        // Python's names have underscores, and JavaScript's capitals.
        Some(Value::text(
            match &*method.replace('_', "").to_ascii_lowercase() {
                "flushall" => "FLUSHALL",
                "flushdb" => "FLUSHDB",
                "dropdatabase" => "DROP DATABASE",
                "dropcollection" => "DROP COLLECTION",
                "drop" if !has_filter => "DROP COLLECTION",
                "deletemany" if !has_filter => "DELETE",
                "deletemany" | "deleteone" => "DELETE WHERE",
                _ => return None,
            },
        ))
    }

    pub fn run_statements(&mut self, server: Vec<Option<Text>>, scripts: &Value) {
        if !self.around.asks(Topic::Sql) {
            return;
        }
        self.actions.push(Action::Situated(Whereabouts {
            server,
            ..Whereabouts::default()
        }));
        for script in self.texts_or_contents(scripts) {
            let statements = Vec::from_iter(sql::statements(&script));
            self.actions.push(Action::Sql(statements.join(sql::BREAK)));
        }
    }
}
