//! The shells of the other SQL databases.

use super::*;

const FILE_SHELL: Spec = direct("")
    .with(SingleDash)
    .options(Inert, "-help -version")
    .values("-newline -nullvalue -separator")
    .flags(
        "-ascii -bail -batch -box -column -csv -echo -header -noheader -html -interactive -json \
         -line -list -markdown -quote -readonly -safe -table",
    )
    .operands(&[Shown, Statements]);

const CLICKHOUSE: Spec = client("")
    .options(Inert, "--help -V|--version")
    .options(Host, "-h|--host|$CLICKHOUSE_HOST")
    .options(Statements, "-q|--query")
    .options(StatementFile, "--queries-file")
    .credentials("--password")
    .reads("-C|--config-file")
    .values("--port -u|--user -d|--database -f|--format --query_id --history_file")
    .flags("-n|--multiquery -m|--multiline -s|--secure -t|--time")
    .operands(&[Parameter])
    .does(clickhouse);

const COCKROACH: Spec = client("")
    .options(Host, "--host|$COCKROACH_HOST")
    .options(Connection, "--url|$COCKROACH_URL")
    .options(Statements, "-e|--execute")
    .options(StatementFile, "-f|--file")
    .values("-p|--port -u|--user -d|--database --certs-dir --format --set --watch")
    .flags("--insecure --echo-sql --safe-updates")
    .does(|call| scripts::run(call, Sql::Postgres));

pub const ROWS: &[Spec] = &[
    FILE_SHELL
        .named("sqlite3 sqlite")
        .note(Importable, "sqlite3")
        .options(Statements, "-cmd")
        .options(StatementFile, "-init")
        .options(Pair, "-lookaside -pagecache")
        .values("-maxsize -mmap -nonce -vfs")
        .flags("-append -deserialize -nofollow -stats -tabs -zip")
        .does(|call| file_shell(call, Sql::Sqlite))
        .examples(&[
            "sqlite3 -separator , f \"select 'a.example'\" => sql select ''; maybe nothing",
            "sqlite3 -cmd '.shell x' f <<< 'drop table t' => shell x; sql drop table t; write f",
            "sqlite3 f '.import /dev/stdin t' <<< 'drop table t' =>",
            "sqlite3 :memory: 'drop table t' => sql drop table t",
        ]),
    FILE_SHELL
        .named("duckdb")
        .options(Statements, "-cmd -c|-s")
        .options(StatementFile, "-init -f")
        .values("-storage-version")
        .flags("-jsonlines -no-init -no-stdin -unsigned -unredacted")
        .does(|call| file_shell(call, Sql::DuckDb))
        .examples(&["duckdb -s 'truncate t' f => sql truncate t; write f"]),
    direct("litecli")
        .options(Inert, "--help -V|--version")
        .options(Statements, "-e|--execute")
        .options(Shown, "-D|--database")
        .options(Written, "-l|--logfile")
        .reads("--liteclirc")
        .values("-R|--prompt")
        .flags("-t|--table --csv --warn --no-warn --auto-vertical-output")
        .operands(&[Shown])
        .does(|call| file_shell(call, Sql::Sqlite))
        .examples(&["litecli f -e 'drop table t' => sql drop table t; write f"]),
    client("sqlplus")
        .with(SingleDash)
        .flags("-S|-s|-SILENT|-silent")
        .operands(&[Parameter])
        .does(sqlplus)
        .examples(&[
            "sqlplus -s u/p@//a.example:1521/d <<< 'drop table t;' => host a.example; sql drop table t",
            "sqlplus u/p@alias =>",
        ]),
    client("sqlcmd")
        .options(Inert, "-?|--help --version")
        .options(Statements, "-Q|--query --initial-query|-q")
        .options(Written, "-o|--output-file")
        .credentials("-P|--password -z|--change-password -Z|--change-password-exit")
        .parameters("-S|--server -i|--input-file")
        .values(
            "-U|--user-name -d|--database-name -v|--variables -h|--headers -s|--column-separator \
             -l|--login-timeOut -t|--query-timeout -w|--screen-width -H|--workstation-name -a -c -f \
             -F -J -K -m -V -y -Y -r? -k? -X? -N? -L?",
        )
        .flags("-A -b -C -e -E -g -G -I -M -R -u -W -x")
        .subcommands(&[row("query").operands(&[Statements]).does(sqlcmd)])
        .does(sqlcmd)
        .examples(&[
            "sqlcmd -S tcp:a.example,1433 -C -Q 'drop table t' => host a.example; sql drop table t",
            r"SQLCMDSERVER='a.example\i' sqlcmd <<< 'a⏎GO' => host a.example; sql a",
            r"sqlcmd -S '(localdb)\i' -q a <<< b => sql a; sql b",
        ]),
    client("bcp")
        .credentials("-P")
        .parameters("-S")
        .values("-U -d")
        .does(sql_server)
        .examples(&["bcp t in f -S a.example,1 => host a.example"]),
    CLICKHOUSE.named("clickhouse-client").examples(&[
        "clickhouse-client --host a.example -q 'truncate t' => host a.example; sql truncate t",
        "clickhouse-client clickhouse://a.example/d -n 'drop table t' => host a.example; sql drop table t",
    ]),
    partly_known("clickhouse")
        .note(Verb, "clickhouse")
        .subcommands(&[CLICKHOUSE.named("client")])
        .examples(&["clickhouse client <<< 'drop table t' => sql drop table t"]),
    COCKROACH.named("cockroach-sql").examples(&["cockroach-sql -e a => sql a"]),
    partly_known("cockroach")
        .subcommands(&[COCKROACH.named("sql")])
        .examples(&["cockroach sql --url postgres://a.example/d -e a => host a.example; sql a"]),
    client("cqlsh")
        .options(Inert, "-h|--help -v|--version")
        .options(Statements, "-e|--execute")
        .options(StatementFile, "-f|--file")
        .options(Host, "$CQLSH_HOST")
        .credentials("-p|--password")
        .reads("--cqlshrc --credentials")
        .values(
            "-u|--username -k|--keyspace --browser --encoding --cqlversion --protocol-version \
             --connect-timeout --request-timeout",
        )
        .flags("-C|--color --ssl --debug -t|--tty")
        .operands(&[Host, Value])
        .does(|call| scripts::run(call, Sql::Cassandra))
        .examples(&["cqlsh a.example 9042 -e 'truncate t' => host a.example; sql truncate t"]),
    client("usql")
        .options(Inert, "-?|--help -V|--version")
        .options(Statements, "-c|--command")
        .options(StatementFile, "-f|--file")
        .options(Written, "-o|--out")
        .values("-v|--set|--variable -P|--pset -F|--field-separator -R|--record-separator")
        .flags("-w -W -X -1 -q -A -J -C -H -t -x")
        .operands(&[Parameter])
        .does(usql)
        .examples(&[
            "usql pg://a.example/d -c a => host a.example; sql a",
            "usql sqlite://a.db -c a => sql a",
        ]),
    partly_known("hive spark-sql")
        .note(Verb, "hive")
        .with(SingleDash)
        .options(Statements, "-e")
        .options(StatementFile, "-f -i")
        .values("-database")
        .does(|call| scripts::run(call, Sql::Any))
        .examples(&["spark-sql -e 'drop table t' => sql drop table t"]),
    client("beeline")
        .options(Statements, "-e")
        .options(StatementFile, "-f -i")
        .credentials("-p")
        .reads("-w|--password-file")
        .parameters("-u")
        .values("-n -d")
        .does(|call| {
            for url in call.values(opt!("beeline -u")) {
                urls::contact(call, url.split(';').next().unwrap_or(url));
            }
            scripts::run(call, Sql::Any);
        })
        .examples(&["beeline -u 'jdbc:hive2://a.example:1/d;a=b' -e a => host a.example; sql a"]),
    row("trino presto")
        .with(WorksOnServer)
        .note(Verb, "trino presto")
        .options(Inert, "-h|--help --version")
        .options(Url, "--server")
        .options(Statements, "--execute")
        .options(StatementFile, "-f|--file")
        .values("--catalog --schema --user --output-format --session")
        .flags("--password --insecure --debug")
        .does(|call| scripts::run(call, Sql::Any))
        .examples(&["trino --server a.example:8080 --execute a => host a.example; sql a"]),
];

/// A database that is a file, which all but a query may change.
fn file_shell(call: &mut Call, dialect: Sql) {
    scripts::run(call, dialect);
    let changes = |action: &Action| {
        matches!(action, Action::Sql(script) if script.split(sql::BREAK).any(|statement| {
            let verb = statement.split(' ').next().unwrap_or_default();
            sql::is_among("INSERT REPLACE UPDATE DELETE CREATE ALTER DROP TRUNCATE", verb)
        }))
    };
    if let Some(file) = call.operands().first()
        && !file.contains(':')
        && !call.has(opt!("sqlite3 -readonly"))
        && call.actions.iter().any(changes)
    {
        call.touch(file);
    }
}

/// `[protocol:]host[\instance][,port]`.
fn sql_server(call: &mut Call) {
    let servers = match call.value(opt!("sqlcmd -S")) {
        Some(server) => vec![server.to_owned()],
        None => call.variable_values("SQLCMDSERVER"),
    };
    for server in &servers {
        let address = server.strip_prefix("tcp:").unwrap_or(server);
        let host = address.split([',', '\\']).next().unwrap_or(address);
        if !host.starts_with(['.', '(']) && !host.starts_with("np:") && !host.starts_with("lpc:") {
            call.contacts.host(host);
        }
    }
}

fn sqlcmd(call: &mut Call) {
    sql_server(call);
    let files = call
        .values(opt!("sqlcmd -i"))
        .flat_map(|list| list.split(','));
    for file in files {
        call.apply(Read, file);
        scripts::run_file(call, Sql::SqlServer, file);
    }
    match call.has(opt!("sqlcmd -i")) {
        true => scripts::run_given(call, Sql::SqlServer),
        false => scripts::run(call, Sql::SqlServer),
    }
}

/// `user/password@database` and `@script`. A database that is no address has its own in a file.
fn sqlplus(call: &mut Call) {
    for word in call.operands() {
        match word.rsplit_once('@') {
            Some(("", file)) => {
                let has_ending = path::base_name(file).contains('.');
                let file = [file, if has_ending { "" } else { ".sql" }].concat();
                call.apply(Read, &file);
                scripts::run_file(call, Sql::Any, &file);
            }
            Some((_, database)) if database.contains(['.', ':', '/', '(']) => {
                urls::contact_oracle(call, database);
            }
            Some((_, alias)) => hosted::served_by(call, alias),
            None => {}
        }
    }
    scripts::run(call, Sql::Any);
}

/// An operand is a URL, or else statements.
fn clickhouse(call: &mut Call) {
    let (urls, texts): (Vec<&str>, Vec<&str>) =
        (call.operands().into_iter()).partition(|word| word.starts_with("clickhouse:"));
    urls.iter().for_each(|url| call.contacts.connection(url));
    (texts.iter()).for_each(|text| scripts::run_text(call, Sql::ClickHouse, text));
    match texts.is_empty() {
        true => scripts::run(call, Sql::ClickHouse),
        false => scripts::run_given(call, Sql::ClickHouse),
    }
}

fn usql(call: &mut Call) {
    for url in call.operands() {
        urls::contact(call, url);
    }
    scripts::run(call, Sql::Postgres);
}
