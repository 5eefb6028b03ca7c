//! How each tool chooses its database.

use super::*;
use crate::formats::ini::{self, Style};
use crate::programs::families::databases::urls::{Repeat, USUAL, contact, contact_all, lookup};

/// Contacts the database that `option` names, or else those that `otherwise` finds.
fn connect(call: &mut Call, option: Opt, otherwise: impl FnOnce(&mut Call) -> Vec<Text>) {
    if call.only_prints_usage() || call.contacts.names_server {
        return;
    }
    match call.value(option) {
        Some(url) => contact(call, url),
        None => {
            let urls = otherwise(call);
            contact_all(call, &urls);
        }
    }
}

/// The tool runs the project's own settings, which may take the database from any variable.
fn runs_project_code(call: &mut Call) {
    call.actions.push(Action::Inherit(call.launch.clone()));
}

pub fn prisma(call: &mut Call) {
    let schema = call.value(opt!("prisma --schema"));
    connect(call, opt!("prisma --url"), |call| datasource(call, schema));
}

/// Only typed SQL is generated from the database.
pub fn prisma_generate(call: &mut Call) {
    if call.has(opt!("prisma generate --sql")) {
        prisma(call);
    }
}

pub fn prisma_diff(call: &mut Call) {
    let urls = opt!("prisma migrate diff --from-url --to-url --shadow-database-url");
    call.values(urls).for_each(|url| contact(call, url));
    let sources = opt!(
        "prisma migrate diff --from-schema-datasource --to-schema-datasource --from-config-datasource --to-config-datasource"
    );
    for source in call.given(sources) {
        let urls = datasource(call, source.value);
        contact_all(call, &urls);
    }
}

/// The URLs in a Prisma schema, each of which may be `env("NAME")`.
fn datasource(call: &mut Call, schema: Option<&str>) -> Vec<Text> {
    let usual = &[
        "prisma/schema.prisma",
        "schema.prisma",
        "prisma/schema/schema.prisma",
    ];
    let schema = schema.map(Text::from).or_else(|| call.file_here(usual));
    let beside = schema
        .as_deref()
        .and_then(path::parent)
        .map(|folder| path::join(folder, ".env"));
    let files: Vec<Text> = [
        Some(".env".to_owned()),
        beside,
        Some("prisma/.env".to_owned()),
    ]
    .into_iter()
    .flatten()
    .collect();
    let contents = schema.map_or_else(Vec::new, |file| call.read(&file));
    let lines = contents.iter().flat_map(|content| content.lines());
    let mut sources: Vec<&str> = (lines.filter_map(|line| line.split_once('=')))
        .filter(|(key, _)| matches!(key.trim(), "url" | "directUrl" | "shadowDatabaseUrl"))
        .map(|(_, source)| source.trim())
        .collect();
    if sources.is_empty() {
        sources.push("env(\"DATABASE_URL\")");
    }
    let urls = sources
        .into_iter()
        .flat_map(|source| match source.split('"').nth(1) {
            Some(name) if source.starts_with("env") => lookup(call, name, &files, Repeat::Last),
            url => Vec::from_iter(url.map(Text::from)),
        });
    urls.collect()
}

pub fn drizzle(call: &mut Call) {
    connect(call, opt!("drizzle-kit --url"), |call| {
        runs_project_code(call);
        lookup(call, USUAL, &[".env".to_owned()], Repeat::Last)
    });
}

pub fn knex(call: &mut Call) {
    connect(call, opt!("knex --connection"), |call| {
        runs_project_code(call);
        call.variable_values(USUAL)
    });
}

pub fn alembic(call: &mut Call) {
    let only_reads_scripts = matches!(call.subcommand(), "revision" | "history")
        && !call.has(opt!("alembic --autogenerate -i"));
    if only_reads_scripts || call.has(opt!("alembic --sql")) || call.only_prints_usage() {
        return;
    }
    // `-x` hands `key=value` to the project's own `env.py`.
    let extras = call
        .values(opt!("alembic -x"))
        .map(|pair| pair.split_once('=').map_or(pair, |(_, value)| value));
    let (mut urls, others): (Vec<Text>, Vec<Text>) = extras
        .map(Text::from)
        .partition(|value| value.contains("://"));
    call.unexplained(&others);
    if urls.is_empty() {
        runs_project_code(call);
        urls = call.variable_or(USUAL, |call| {
            let file = call.value(opt!("alembic -c")).unwrap_or("alembic.ini");
            let section = call.value(opt!("alembic -n")).unwrap_or("alembic");
            let mut urls = ini_values(call, file, Style::Python, section, "sqlalchemy.url");
            // The template's placeholder, and a URL that `env.py` fills in.
            urls.retain(|url| {
                !url.starts_with("driver:") && !server_of(url).contains(['%', '$', '{'])
            });
            urls
        });
    }
    contact_all(call, &urls);
}

fn ini_values(call: &mut Call, file: &str, style: Style, section: &str, key: &str) -> Vec<Text> {
    let value =
        |content: &str| Ok(ini::value(&ini::parse(content, style), section, key).map(Text::from));
    call.read_parsed(file, value)
        .into_iter()
        .flatten()
        .collect()
}

pub fn django(call: &mut Call) {
    if call.only_prints_usage()
        || (call.subcommand() == "check" && !call.has(opt!("manage.py --database")))
    {
        return;
    }
    runs_project_code(call);
    let urls = call.variable_values(USUAL);
    match call.subcommand() {
        // A command of the project's own may or may not use the database.
        "" => call.actions.push(Action::Unexplained {
            taker: None,
            words: urls,
        }),
        _ => contact_all(call, &urls),
    }
}

/// Starts the database's own client, and hands it the words after `--`.
pub fn database_shell(call: &mut Call) {
    let words = call.operands();
    let pairs = words.windows(2).filter_map(|pair| match pair {
        ["-c" | "--command" | "-e" | "--execute", script] => Some(*script),
        _ => None,
    });
    // sqlite3 takes statements as an operand.
    let lone = words
        .first()
        .filter(|word| word.contains(' ') && !word.starts_with('-'));
    let given: Vec<&str> = pairs.chain(lone.copied()).collect();
    (given.iter()).for_each(|script| scripts::run_text(call, Sql::Any, script));
    if given.is_empty() {
        scripts::run(call, Sql::Any);
    }
}

/// Laravel's settings name the server for every command, whether it connects or not.
pub fn artisan(call: &mut Call) {
    scripts::name_server(call, |call| {
        let environment = call.value(opt!("artisan --env")).map(Text::from);
        let own = environment.or_else(|| call.variable("APP_ENV"));
        let own = own.and_then(|name| call.file_here(&[&format!(".env.{name}")]));
        let files = [own.unwrap_or_else(|| ".env".to_owned())];
        let mut setting = |name| lookup(call, name, &files, Repeat::Last);
        let (urls, hosts) = (setting("DB_URL"), setting("DB_HOST"));
        let is_file = setting("DB_CONNECTION") == ["sqlite"];
        contact_all(call, &urls);
        if urls.is_empty() && !is_file {
            hosts.iter().for_each(|host| call.contacts.hosts(host));
        }
    });
}

/// A tool whose settings are code, which commonly takes the usual variable.
pub fn other_orm(call: &mut Call) {
    if let Some(url) = call.value(opt!("sequelize --url")) {
        contact(call, url);
        return call.work_on_contacts();
    }
    scripts::name_server(call, |call| {
        let urls = lookup(call, USUAL, &[".env".to_owned()], Repeat::Last);
        contact_all(call, &urls);
    });
}

/// Rails hands what is no command of its own to rake.
pub const RAILS: Matching = Matching {
    equivalent: Some(|_, words, scan| {
        (scan.subcommands.is_empty()).then(|| prefixed(&["rake"], words))
    }),
    ..Matching::PLAIN
};

/// Tasks, among which `NAME=value` sets a variable. Those of `db:` and `test` use the database.
pub fn rake(call: &mut Call) {
    let (assignments, tasks): (Vec<&str>, Vec<&str>) =
        (call.operands().into_iter()).partition(|word| {
            word.split_once('=')
                .is_some_and(|(name, _)| !name.contains([':', '[']))
        });
    assignments
        .into_iter()
        .for_each(|assignment| call.assign(assignment));
    if call.has(opt!("rake -T -D -W -n -P --help")) {
        return;
    }
    let connects = |task: &&str| matches!(task.split(':').next(), Some("db" | "test"));
    match tasks.iter().any(connects) {
        true => active_record(call),
        false => runs_project_code(call),
    }
}

/// The commands of Rails that start the application.
pub fn rails(call: &mut Call) {
    if call.only_prints_usage() {
        return;
    }
    active_record(call);
    match call.operands().first() {
        _ if call.subcommand() != "runner" => {}
        Some(&file) if file == "-" || file.ends_with(".rb") => call.unread_script(file),
        Some(code) => call.inline(Other, code, &[]),
        None => {}
    }
}

fn active_record(call: &mut Call) {
    runs_project_code(call);
    let urls = call.variable_or("PRIMARY_DATABASE_URL", |call| {
        match call.launch.set.iter().rfind(|(name, _)| name == USUAL) {
            Some((_, url)) => vec![url.clone()],
            None => call.variable_values(USUAL),
        }
    });
    contact_all(call, &urls);
}

pub fn flyway(call: &mut Call) {
    connect(call, opt!("flyway -url"), |call| {
        call.variable_or("FLYWAY_URL", |call| {
            let named = call.value(opt!("flyway -configFiles")).unwrap_or_default();
            let files = named
                .rsplit(',')
                .chain(["flyway.conf"])
                .filter(|file| !file.is_empty());
            let mut urls = files.map(|file| ini_values(call, file, Style::Plain, "", "flyway.url"));
            urls.find(|urls| !urls.is_empty()).unwrap_or_default()
        })
    });
}

pub fn dbmate(call: &mut Call) {
    connect(call, opt!("dbmate -u"), |call| {
        let mut files: Vec<Text> = call
            .values(opt!("dbmate --env-file"))
            .map(Text::from)
            .collect();
        if files.is_empty() {
            files.push(".env".to_owned());
        }
        let name = call.value(opt!("dbmate -e")).unwrap_or(USUAL);
        lookup(call, name, &files, Repeat::Last)
    });
}

pub fn sqlx(call: &mut Call) {
    connect(call, opt!("sqlx -D"), |call| {
        let file = call
            .file_above(&[".env"])
            .filter(|_| !call.has(opt!("sqlx --no-dotenv")));
        lookup(call, USUAL, file.as_slice(), Repeat::First)
    });
}
