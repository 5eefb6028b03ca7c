//! The clients of databases that a service hosts. Their server is the service, whose own address
//! is no contact that is reported.

use super::*;
use crate::programs::families::clusters::google;

const SNOWFLAKE: Spec = row("")
    .options(Host, "--host|-h")
    .options(Statements, "-q|--query")
    .options(StatementFile, "-f|--filename")
    .parameters("--accountname|-a|--account")
    .credentials("--password -m|--mfa-passcode")
    .values(
        "-u|--username|--user -d|--dbname|--database -s|--schemaname|--schema -r|--rolename|--role \
         -w|--warehouse -p|--port -c|--connection -D|--variable -o|--option --format",
    )
    .flags("-i|--stdin")
    .does(snowflake);

pub const ROWS: &[Spec] = &[
    online("bq")
        .first_word(Subcommand)
        .with(FindsServer)
        .sharing(HELP)
        .options(Url, "--api")
        .parameters("--project_id")
        .values("--dataset_id --location --job_id --format --job_property --apilog --trace")
        .does(|call| {
            google::name_project(call, call.value(opt!("bq --project_id")));
            served_by(call, "bigquery.googleapis.com");
        })
        .subcommands(&[
            row("query")
                .values(
                    "--destination_table --destination_schema -s|--start_row -n|--max_rows --label \
                     --parameter --priority --maximum_bytes_billed --schedule --display_name \
                     --target_dataset --session_id",
                )
                .flags("--dry_run --use_legacy_sql --nouse_legacy_sql --batch --replace")
                .operands(&[Parameter])
                .does(big_query),
            text("rm")
                .flags("-d|--dataset -r|--recursive -t|--table -f|--force -m|--model")
                .does(big_query_removal),
        ])
        .examples(&[
            "bq --project_id p query --nouse_legacy_sql drop table t => sql drop table t",
            "bq query --dry_run 'drop table t' =>",
            "bq rm -f d.t => sql DROP TABLE \"d.t\"",
            "bq rm -r d => sql DROP SCHEMA \"d\"",
        ]),
    SNOWFLAKE
        .named("snowsql")
        .examples(&["snowsql -a a -q 'drop table t' => sql drop table t"]),
    partly_known("snow")
        .note(Verb, "snow")
        .subcommands(&[SNOWFLAKE.named("sql")])
        .examples(&["snow sql -i <<< a => sql a"]),
    partly_known("wrangler")
        .sharing(HELP)
        .options(Directory, "--cwd")
        .values("-c|--config -e|--env")
        .subcommands(&[row("d1").subcommands(&[
            text("execute")
                .options(Statements, "--command")
                .options(StatementFile, "--file")
                .values("--persist-to")
                .flags("--local --remote --preview --json -y|--yes")
                .does(|call| {
                    if call.given(opt!("wrangler d1 execute --remote")).any(is_on) {
                        served_by(call, CLOUDFLARE);
                    }
                    scripts::run_given(call, Sql::Sqlite);
                }),
            text("delete").does(|call| drop_database(call, CLOUDFLARE)),
        ])])
        .examples(&[
            "wrangler d1 execute d --remote --command 'drop table t' => sql drop table t",
            "wrangler d1 delete d -y => sql DROP DATABASE \"d\"",
        ]),
    partly_known("turso")
        .sharing(HELP)
        .subcommands(&[row("db").subcommands(&[
            row("shell")
                .options(Url, "--proxy")
                .values("--instance --location")
                .operands(&[Parameter, Statements])
                .does(turso),
            text("destroy").does(|call| drop_database(call, TURSO)),
        ])])
        .examples(&[
            "turso db shell d 'drop table t' => sql drop table t",
            "turso db shell libsql://a.example <<< a => host a.example; sql a",
        ]),
    partly_known("pscale")
        .sharing(HELP)
        .subcommands(&[text("shell").does(|call| {
            served_by(call, "api.planetscale.com");
            scripts::run(call, Sql::Any);
        })])
        .examples(&["pscale shell d main <<< 'drop table t' => sql drop table t"]),
    partly_known("supabase")
        .note(Verb, "supabase")
        .sharing(HELP)
        .options(Directory, "--workdir")
        .subcommands(&[row("db migration")
            .with(WorksOnServer)
            .with(FindsServer)
            .options(Connection, "--db-url")
            .credentials("-p|--password")
            .flags("--linked --local")
            .does(|call| {
                if call.given(opt!("supabase db --linked")).any(is_on) {
                    served_by(call, "supabase.co");
                }
            })
            .subcommands(&[text("query")
                .options(StatementFile, "-f|--file")
                .values("-o|--output")
                .operands(&[Statements])
                .does(|call| scripts::run(call, Sql::Any))])])
        .examples(&["supabase db reset --db-url postgres://a.example/d => host a.example"]),
    partly_known("heroku")
        .note(Verb, "heroku")
        .values("-a|--app -r|--remote")
        .subcommands(&[
            text("pg:psql|psql")
                .options(Statements, "-c|--command")
                .options(StatementFile, "-f|--file")
                .does(|call| {
                    served_by(call, HEROKU);
                    scripts::run(call, Sql::Postgres);
                }),
            text("pg:reset").does(|call| drop_database(call, HEROKU)),
            row("run|run:detached")
                .with(Elsewhere)
                .options(Assignment, "-e|--env")
                .values("-s|--size --type")
                .flags("-x|--exit-code -t|--tail --no-launcher --no-notify --no-tty")
                .operands(&[StartOf(Joined)])
                .does(|call| served_by(call, HEROKU)),
        ])
        .examples(&[
            "heroku pg:psql -a a -c 'truncate t' => sql truncate t",
            "heroku run -a a -e A=1 x y => set A; remote shell x y",
        ]),
    partly_known("fly flyctl")
        .note(Verb, "fly")
        .sharing(HELP)
        .credentials("-t|--access-token")
        .values("-a|--app -c|--config")
        .subcommands(&[
            row("postgres|pg mpg").subcommands(&[text("connect")
                .credentials("-p|--password")
                .values("-d|--database -u|--user|--username")
                .does(|call| {
                    served_by(call, FLY);
                    scripts::run(call, Sql::Postgres);
                })]),
            row("ssh").subcommands(&[text("console")
                .with(Elsewhere)
                .options(Source(Shell), "-C|--command")
                .does(|call| served_by(call, FLY))]),
        ])
        .examples(&[
            "fly pg connect -a a <<< 'truncate t' => sql truncate t",
            "fly ssh console -a a.example -C 'x y' => remote shell x y; maybe nothing",
        ]),
];

const CLOUDFLARE: &str = "api.cloudflare.com";
const FLY: &str = "api.fly.io";
const HEROKU: &str = "api.heroku.com";
const TURSO: &str = "api.turso.tech";

fn is_on(flag: &Item) -> bool {
    flag.value != Some("false")
}

/// The server is the host that the command names, or else the service's.
pub fn served_by(call: &mut Call, service: &str) {
    call.work_on_contacts();
    scripts::name_server(call, |call| call.contacts.host(service));
}

fn drop_database(call: &mut Call, service: &str) {
    if !call.only_prints_usage() {
        served_by(call, service);
        let name = call.operands().pop().unwrap_or_default();
        scripts::act_on(call, "DROP DATABASE", name);
    }
}

fn big_query(call: &mut Call) {
    match call.operands().join(" ") {
        _ if call.given(opt!("bq query --dry_run")).any(is_on) => {}
        query if query.is_empty() => scripts::run(call, Sql::BigQuery),
        query => scripts::run_text(call, Sql::BigQuery, &query),
    }
}

fn big_query_removal(call: &mut Call) {
    // Each other option names another kind of thing to remove.
    let is_data = call.has_only(opt!("bq rm -d -r -t -f --project_id"))
        || call.has(opt!("bq rm -d -r -t"))
        || call
            .options()
            .all(|item| item.depth == 0 || item.is(opt!("bq rm -f")));
    for name in call.operands().into_iter().filter(|_| is_data) {
        let name = name.rsplit(':').next().unwrap_or(name);
        let verb = if name.contains('.') {
            "DROP TABLE"
        } else {
            "DROP SCHEMA"
        };
        scripts::act_on(call, verb, name);
    }
}

fn snowflake(call: &mut Call) {
    let account = call.value(opt!("snowsql --accountname")).map(Text::from);
    let account = account.or_else(|| call.variable("SNOWSQL_ACCOUNT"));
    let account = account.unwrap_or_else(|| text::UNKNOWN.into());
    served_by(call, &format!("{account}.snowflakecomputing.com"));
    scripts::run(call, Sql::Snowflake);
}

fn turso(call: &mut Call) {
    if let Some(url) = call.operands().first().filter(|name| name.contains("://")) {
        call.contacts.url(url);
    }
    served_by(call, TURSO);
    scripts::run(call, Sql::Sqlite);
}
