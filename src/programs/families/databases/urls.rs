//! Database URLs, and the variables and dotenv files that hold them.

use super::*;
use crate::formats::dotenv;
use crate::model::action::Surroundings;
use crate::model::situation::Fact;
use crate::programs::call::contacts::Contacts;
use crate::programs::call::layers::Values;

pub const USUAL: &str = "DATABASE_URL";

/// The schemes of databases that are files or live in the process.
const EMBEDDED: &str = "sqlite sqlite3 sq file duckdb spatialite";

/// The schemes of databases that have a server.
const SERVED: &str = "postgres postgresql mysql mariadb sqlserver mssql mongodb redis rediss \
    clickhouse cockroachdb cassandra ecto";

/// Contacts the server in a URL of any tool's, JDBC's too.
pub fn contact(call: &mut Call, url: &str) {
    let url = url.strip_prefix("jdbc:").unwrap_or(url);
    match url.split([':', '+']).next().unwrap_or_default() {
        scheme if has_word(EMBEDDED, scheme) => {}
        "sqlserver" => call
            .contacts
            .connection(url.split([';', '\\']).next().unwrap_or(url)),
        "oracle" if url.starts_with("oracle:thin:") => {
            contact_oracle(call, url.rsplit('@').next().unwrap_or(url));
        }
        _ => call.contacts.connection(url),
    }
}

/// `[//]host[:port][/service]`, or a descriptor in parentheses.
pub fn contact_oracle(call: &mut Call, address: &str) {
    let address = without_scheme(address).trim_start_matches('/');
    match address.starts_with('(') {
        true => call.unexplained(&[address.to_owned()]),
        false => (call.contacts).host(address.split([':', '/']).next().unwrap_or(address)),
    }
}

/// Where a program works that is known only by the database URLs that the command gives it.
pub fn named_servers(words: &[Text], around: &mut dyn Surroundings) -> Fact<Text> {
    let mut contacts = Contacts::default();
    if around.asks(Topic::Server) {
        let own = (!around.is_inherited(USUAL)).then(|| around.variable(USUAL));
        let is_database = |url: &&Text| {
            let scheme = url.split_once("://").map_or("", |(scheme, _)| scheme);
            scheme
                .split(['=', ':', '+'])
                .any(|part| has_word(SERVED, part))
        };
        let urls = own.iter().flatten().chain(words);
        if let Some(url) = urls.rev().find(is_database) {
            contacts.connection(url.split(';').next().unwrap_or(url));
        }
    }
    contacts.so_far().iter().cloned().map(Some).collect()
}

pub fn contact_all(call: &mut Call, urls: &[Text]) {
    urls.iter().for_each(|url| contact(call, url));
}

/// Which of two lines for one name counts in a dotenv file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    First,
    Last,
}

/// The possible values of a variable, or else those in the first of the dotenv `files` that sets it.
pub fn lookup(call: &mut Call, name: &str, files: &[Text], repeat: Repeat) -> Vec<Text> {
    call.variable_or(name, |call| {
        let files = call.read_layers(files, |content| Ok(parse_dotenv(content, repeat)));
        let mut value_of = |name: &str| call.variable_or(name, |_| files.get(&[name])).pop();
        (files.get(&[name]).iter())
            .map(|url| dotenv::fill(url, &mut value_of))
            .collect()
    })
}

fn parse_dotenv(content: &str, repeat: Repeat) -> Values {
    let mut values = Values::default();
    for (name, template) in dotenv::assignments(content) {
        if repeat == Repeat::Last || values.get(&[name]).is_none() {
            values.set(&[name], &template);
        }
    }
    values
}
