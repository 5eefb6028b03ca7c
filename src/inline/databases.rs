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

/// The hosts of the latest connection of each kind, if there has been one.
#[derive(Default)]
pub(super) struct Servers {
    sql: Option<Vec<Text>>,
    store: Option<Vec<Text>>,
}

impl Evaluator<'_> {
    pub fn connect_to_server(&mut self, network: Network, arguments: &Arguments) {
        let first = self.actions.len();
        self.request(0, None, arguments);
        if network == Network::Postgres
            && self.hosts_since(first).is_empty()
            && let Some(host) = self.entry(ENVIRONMENT, &Value::text("PGHOST"))
        {
            self.contact(&host);
        }
        let hosts = Some(self.hosts_since(first));
        match network {
            Network::Store => self.servers.store = hosts,
            _ => self.servers.sql = hosts,
        }
    }

    /// A database in memory or in a temporary folder holds nothing to lose, so it is not followed.
    pub fn open_database(&mut self, arguments: &Arguments) -> Value {
        let file = arguments.get(0, "database").unwrap_or(Value::text(""));
        let temporary = self.around.picked_name();
        let is_passing = |name: &Text| {
            name.is_empty()
                || name.starts_with(&temporary)
                || name.contains(":memory:")
                || name.contains("mode=memory")
        };
        if self.texts(&file).iter().all(is_passing) {
            return Value::Unknown;
        }
        self.content(&file);
        Value::Object(Kind::Database, "".into())
    }

    /// Hands a statement to the server of the latest connection, if `method` does that.
    pub fn execute(&mut self, method: &str, arguments: &Arguments) {
        let (script, hosts) = if has_word(EXECUTORS, method) {
            let hosts = self.servers.sql.as_ref().unwrap_or(&self.peers);
            (arguments.at(0), hosts.clone())
        } else if let Some(hosts) = &self.servers.store
            && let Some(statement) = self.statement_of(method, arguments)
        {
            (Value::text(statement), hosts.clone())
        } else {
            return;
        };
        // A server that is not known may as well be this machine.
        if hosts.iter().all(|host| !host.is_known()) {
            self.run_statements(vec![None], &script);
        }
        if !hosts.is_empty() {
            self.run_statements(hosts.into_iter().map(Some).collect(), &script);
        }
    }

    /// What a call of Redis or MongoDB does, as a statement.
    fn statement_of(&self, method: &str, arguments: &Arguments) -> Option<&'static str> {
        let has_filter = arguments.all().next().is_some_and(|filter| match *filter {
            Value::Map(map) => !self.maps[map].is_blank(),
            _ => true,
        });
        // Python's names have underscores, and JavaScript's capitals.
        Some(match &*method.replace('_', "").to_ascii_lowercase() {
            "flushall" => "FLUSHALL",
            "flushdb" => "FLUSHDB",
            "dropdatabase" => "DROP DATABASE",
            "dropcollection" => "DROP COLLECTION",
            "drop" if !has_filter => "DROP COLLECTION",
            "deletemany" if !has_filter => "DELETE",
            "deletemany" | "deleteone" => "DELETE WHERE",
            _ => return None,
        })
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
