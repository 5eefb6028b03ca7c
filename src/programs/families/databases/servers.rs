//! The clients of Postgres and MySQL: where they find their server, and what they send it.

use std::collections::BTreeSet;

use super::*;
use crate::formats::ini::{self, Style};
use crate::programs::call::layers::{Values, distinct};

/// libpq takes each setting from the command line, else from a service, else from a variable.
pub fn postgres(call: &mut Call) {
    let connections = call
        .scan
        .items
        .iter()
        .filter(|item| item.role == Connection);
    let connections: Vec<&str> = connections.filter_map(|item| item.value).collect();
    let given = |key| connections.iter().rev().find_map(|text| keyword(text, key));
    let names = match given("service") {
        Some(name) => vec![name.to_owned()],
        None => call.variable_values("PGSERVICE"),
    };
    let files = if names.is_empty() {
        Vec::new()
    } else {
        service_files(call)
    };
    let services = call.read_layers(&files, parse_services);
    // `hostaddr` is what is connected to, even if there is a `host`.
    let wanted = [
        ("host", "PGHOST", !call.contacts.names_server),
        ("hostaddr", "PGHOSTADDR", given("hostaddr").is_none()),
    ];
    for (key, variable, _) in wanted.into_iter().filter(|&(.., is_open)| is_open) {
        let listed = services
            .contents()
            .flat_map(|file| file.names_in("service"));
        let is_any = names.iter().any(|name| name.has_open_hole());
        let names = names
            .iter()
            .map(Text::as_str)
            .chain(listed.filter(|_| is_any));
        let found: Vec<Option<&str>> = names
            .flat_map(|name| {
                services.find(move |_, file| {
                    file.get(&["service", name])
                        .map(|_| file.get(&["service", name, key]))
                })
            })
            .collect();
        found
            .iter()
            .flatten()
            .for_each(|hosts| call.contacts.hosts(hosts));
        if found.is_empty() || found.contains(&None) {
            for hosts in call.variable_values(variable) {
                call.contacts.hosts(&hosts);
            }
        }
    }
}

/// The value of `key` in `key = value …`, or in a URL's query.
fn keyword<'a>(connection: &'a str, key: &str) -> Option<&'a str> {
    let is_separator = |c: char| c.is_whitespace() || c == '?' || c == '&';
    connection.rmatch_indices(key).find_map(|(at, _)| {
        let value = connection[at + key.len()..]
            .trim_start()
            .strip_prefix('=')?;
        let value = value.trim_start().split(is_separator).next()?;
        (at == 0 || connection[..at].ends_with(is_separator)).then(|| value.trim_matches('\''))
    })
}

fn service_files(call: &mut Call) -> Vec<Text> {
    let mut files = call.settings_path("PGSERVICEFILE", ".pg_service.conf");
    let folders = call.variable_or("PGSYSCONFDIR", |_| {
        prefixed(&["/etc/postgresql-common", "/etc"], &[])
    });
    files.extend(
        folders
            .iter()
            .map(|folder| path::join(folder, "pg_service.conf")),
    );
    files
}

fn parse_services(content: &str) -> Result<Values, Unknown> {
    let mut values = Values::default();
    // The first value of a key counts.
    for entry in ini::parse(content, Style::Plain).iter().rev() {
        values.set(&["service", entry.section], "");
        values.set(&["service", entry.section, entry.key], &entry.value);
    }
    Ok(values)
}

/// psql, whose output may go to a command.
pub fn psql(call: &mut Call) {
    postgres(call);
    for output in call.values(opt!("psql -o")) {
        match output.strip_prefix('|') {
            Some(command) => call.hook(command, &[]),
            None => call.touch(output),
        }
    }
    if !call.has(opt!("psql -l")) {
        scripts::run(call, Sql::Postgres);
    }
}

/// `dropdb` and `dropuser`.
pub fn postgres_drop(call: &mut Call) {
    postgres(call);
    let verb = match call.program.starts_with("dropdb") {
        true => "DROP DATABASE",
        false => "DROP ROLE",
    };
    for name in call.operands() {
        scripts::act_on(call, verb, name);
    }
}

pub fn pg_dump(call: &mut Call) {
    postgres(call);
    let format = call.value(opt!("pg_dump -F"));
    let is_script = format.is_none_or(|format| format.starts_with('p'));
    if call.has(opt!("pg_dump -c")) && is_script && !call.has(opt!("pg_dump -f")) {
        print_dump(call);
    }
}

pub fn mysqldump(call: &mut Call) {
    mysql(call);
    if !call.has(opt!(
        "mysqldump -r -t --skip-add-drop-table --compact --skip-opt"
    )) {
        print_dump(call);
    }
}

/// Prints a dump that drops each table before it makes it anew.
fn print_dump(call: &mut Call) {
    if call.around.asks(Topic::Sql) {
        let rest = call.around.unknown_output();
        call.print(format!("DROP TABLE IF EXISTS {};\n{rest}", text::NAME));
    }
}

/// Without a database it only writes a script.
pub fn pg_restore(call: &mut Call) {
    if !call.has(opt!("pg_restore -d")) && call.has(opt!("pg_restore -f -l")) {
        return call.contacts = Default::default();
    }
    postgres(call);
    if call.has(opt!("pg_restore -c")) {
        let kind = if call.has(opt!("pg_restore -C")) {
            "DATABASE"
        } else {
            "TABLE"
        };
        scripts::hand_over(call, &[format!("DROP {kind}")]);
    }
}

pub fn mysql_shell(call: &mut Call) {
    mysql(call);
    scripts::run(call, Sql::MySql);
}

/// Several commands may follow each other.
pub fn mysqladmin(call: &mut Call) {
    mysql(call);
    for pair in call.operands().windows(2) {
        if let [command, name] = pair
            && command.eq_ignore_ascii_case("drop")
        {
            scripts::act_on(call, "DROP DATABASE", name);
        }
    }
}

pub fn mysqlimport(call: &mut Call) {
    mysql(call);
    if call.has(opt!("mysqlimport --delete")) {
        scripts::hand_over(call, &["DELETE".to_owned()]);
    }
}

/// MySQL's clients take the host from the command line, else the last option file, else a variable.
pub fn mysql(call: &mut Call) {
    if call.contacts.names_server {
        return;
    }
    if call.has(opt!("mysql --login-path")) {
        return call.leave_unread("a login path of MySQL, which is encrypted");
    }
    let mut files = OptionFiles {
        groups: groups(call),
        hosts: call.variable_values("MYSQL_HOST"),
        seen: BTreeSet::new(),
    };
    for file in option_files(call) {
        files.read(call, &file, 0);
    }
    files
        .hosts
        .iter()
        .for_each(|host| call.contacts.hosts(host));
}

/// It reads files on this machine unless it is told otherwise.
pub fn mysqlbinlog(call: &mut Call) {
    match call.has(opt!(
        "mysqlbinlog -R --read-from-remote-source --read-from-remote-master"
    )) {
        true => mysql(call),
        false => call.contacts = Default::default(),
    }
}

/// The groups that the program reads, under its names in both MySQL and MariaDB.
fn groups(call: &mut Call) -> Vec<Text> {
    let tool = ["mysql", "mariadb-", "mariadb"]
        .iter()
        .find_map(|start| call.program.strip_prefix(start));
    let own = match tool.unwrap_or_default() {
        "" => ["mysql".to_owned(), "mariadb-client".to_owned()],
        tool => [format!("mysql{tool}"), format!("mariadb-{tool}")],
    };
    let mut groups = prefixed(&["client", "client-server", "client-mariadb"], &own);
    let suffix = call
        .value(opt!("mysql --defaults-group-suffix"))
        .map(Text::from);
    if let Some(suffix) = suffix.or_else(|| call.variable("MYSQL_GROUP_SUFFIX")) {
        groups.extend(groups.clone().into_iter().map(|group| group + &suffix));
    }
    groups
}

/// The weakest first.
fn option_files(call: &mut Call) -> Vec<Text> {
    if call.has(opt!("mysql --no-defaults")) {
        return Vec::new();
    }
    if let Some(only) = call.value(opt!("mysql --defaults-file")) {
        return vec![only.to_owned()];
    }
    let mut files = prefixed(&["/etc/my.cnf", "/etc/mysql/my.cnf"], &[]);
    files.extend(
        call.variable("MYSQL_HOME")
            .map(|home| path::join(&home, "my.cnf")),
    );
    files.extend(
        call.value(opt!("mysql --defaults-extra-file"))
            .map(Text::from),
    );
    files.extend(call.in_home(".my.cnf"));
    files
}

struct OptionFiles {
    groups: Vec<Text>,
    /// What the host may be so far.
    hosts: Vec<Text>,
    /// The files that have been included.
    seen: BTreeSet<Text>,
}

impl OptionFiles {
    fn read(&mut self, call: &mut Call, file: &str, depth: usize) {
        if depth > Limit::Depth.most() {
            return call.give_up(Limit::Depth);
        }
        if depth > 0 && !self.seen.insert(file.to_owned()) {
            return;
        }
        let (before, mut after) = (self.hosts.clone(), Vec::new());
        for content in call.read_parsed(file, |content| Ok(content.to_owned())) {
            self.hosts.clone_from(&before);
            for entry in ini::parse(&content, Style::Quoted) {
                let is_read = || {
                    self.groups
                        .iter()
                        .any(|group| group.eq_ignore_ascii_case(entry.section))
                };
                match entry.key.split_once([' ', '\t']) {
                    Some(("!include", file)) => self.read(call, file.trim(), depth + 1),
                    Some(("!includedir", folder)) => {
                        for name in call.expand(folder.trim(), "*.cnf") {
                            self.read(call, &path::join(folder.trim(), &name), depth + 1);
                        }
                    }
                    _ if matches!(entry.key, "host" | "loose-host") && is_read() => {
                        self.hosts = vec![entry.value]
                    }
                    _ => {}
                }
            }
            after.extend_from_slice(&self.hosts);
            self.hosts = distinct(after.clone());
        }
    }
}
