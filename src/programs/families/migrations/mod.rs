//! Migration tools, and the frameworks that have their own.

mod tools;

use super::clusters::partly_known;
use super::databases::scripts;
use super::notation::*;
use crate::formats::sql::Dialect as Sql;

/// A tool whose behaviour finds the database, in all but its offline subcommands.
const fn tool(names: &'static str) -> Spec {
    direct(names)
        .with(FindsServer)
        .with(WorksOnServer)
        .first_word(Subcommand)
}

const fn offline(names: &'static str) -> Spec {
    text(names).network(Offline)
}

const DJANGO: Spec = tool("django-admin django-admin.py manage.py")
    .with(RunAsScript)
    .sharing(HELP)
    .options(Inert, "--version")
    .values("--settings --pythonpath -v|--verbosity")
    .parameters("--database")
    .flags("--noinput|--no-input --traceback --skip-checks --force-color")
    .does(tools::django)
    .subcommands(&[
        text(
            "migrate makemigrations showmigrations sqlmigrate sqlflush sqlsequencereset flush \
             inspectdb loaddata createcachetable createsuperuser changepassword \
             clearsessions remove_stale_contenttypes runserver test testserver check",
        ),
        text("dbshell").does(tools::database_shell),
        text("dumpdata").options(Written, "-o|--output"),
        row("shell")
            .options(Source(Python), "-c|--command")
            .values("-i|--interface"),
        offline(
            "help version collectstatic findstatic makemessages compilemessages diffsettings \
             optimizemigration sendtestemail",
        ),
        row("startapp startproject")
            .network(Offline)
            .options(Package, "--template")
            .operands(&[Value]),
    ]);

const RAKE: Spec = direct("rake")
    .with(WorksOnServer)
    .with(RunAsScript)
    .note(Verb, "rake rails")
    .first_word(Operand)
    .sharing(HELP)
    .options(Inert, "-V|--version")
    .parameters("-T|--tasks? -D|--describe? -W|--where?")
    .flags("-n|--dry-run -P|--prereqs -t|--trace -q|--quiet -s|--silent")
    .does(tools::rake);

pub const ROWS: &[Spec] = &[
    tool("prisma")
        .with(RunAsScript)
        .note(Verb, "prisma")
        .sharing(HELP)
        .parameters("--url --schema")
        .values("--config")
        .does(tools::prisma)
        .subcommands(&[
            text("migrate").values("-n|--name").subcommands(&[offline("diff")
                .parameters(
                    "--from-url --to-url --shadow-database-url --from-schema-datasource \
                     --to-schema-datasource",
                )
                .flags("--from-config-datasource --to-config-datasource")
                .does(tools::prisma_diff)]),
            text("db").subcommands(&[text("execute")
                .options(StatementFile, "--file")
                .flags("--stdin")
                .does(|call| scripts::run(call, Sql::Any))]),
            text("introspect studio"),
            offline("generate").flags("--sql").does(tools::prisma_generate),
            offline("init format validate version debug dev help"),
        ])
        .examples(&[
            "DATABASE_URL=mysql://a.example/x prisma db push => host a.example",
            "DATABASE_URL=mysql://a.example/x prisma generate => maybe nothing",
            "DATABASE_URL=file:./x.db prisma migrate dev =>",
            "DATABASE_URL=mysql://a.example/x prisma migrate diff --to-url mysql://b.example => host b.example",
            "prisma db pull --url 'sqlserver://a.example:1;user=me@b' => host a.example",
            "prisma db execute --stdin <<< 'drop table t' => sql drop table t",
            "prisma init --url mysql://a.example/x => maybe nothing",
        ]),
    tool("drizzle-kit")
        .with(RunAsScript)
        .sharing(HELP)
        .parameters("--url|--connectionString|--uri")
        .options(Host, "--host")
        .values("--config --dialect --driver --schema --out --port --user --password --database")
        .does(tools::drizzle)
        .subcommands(&[
            text("studio").values("--host"),
            offline("generate generate:pg generate:mysql generate:sqlite check up drop export help"),
        ])
        .examples(&[
            "DATABASE_URL=mysql://a.example/x drizzle-kit push => host a.example",
            "DATABASE_URL=mysql://a.example/x drizzle-kit pull --host b.example => host b.example",
            "DATABASE_URL=mysql://a.example/x drizzle-kit generate =>",
        ]),
    tool("knex")
        .with(RunAsScript)
        .with(IgnoresUrls)
        .note(Verb, "knex")
        .sharing(HELP)
        .parameters("--connection")
        .options(Directory, "--cwd")
        .values("--knexfile --knexpath --client --migrations-directory --migrations-table-name --env --specific")
        .does(tools::knex)
        .subcommands(&[offline("init migrate:make seed:make help")])
        .examples(&[
            "DATABASE_URL=mysql://a.example/x knex migrate:latest => host a.example",
            "DATABASE_URL=mysql://a.example/x knex --env e migrate:make m =>",
            "knex seed:run --connection mysql://a.example/x => host a.example",
        ]),
    tool("alembic")
        .with(IgnoresUrls)
        .note(Importable, "alembic")
        .note(Verb, "alembic")
        .sharing(HELP)
        .parameters("-c|--config -n|--name -x")
        .values("-m|--message")
        .flags("--sql --autogenerate -i|--indicate-current")
        .does(tools::alembic)
        .subcommands(&[
            row("revision history"),
            offline("init heads branches show edit merge list_templates"),
        ])
        .examples(&[
            "DATABASE_URL=mysql://a.example/x alembic upgrade head => host a.example",
            "DATABASE_URL=mysql://a.example/x alembic upgrade head --sql =>",
            "DATABASE_URL=mysql://a.example/x alembic revision -m m =>",
            "DATABASE_URL=mysql://a.example/x alembic revision --autogenerate => host a.example",
            "DATABASE_URL=mysql://a.example/x alembic -x url=mysql+pymysql://b.example current => host b.example",
        ]),
    DJANGO.examples(&[
        "DATABASE_URL=mysql://a.example/x django-admin migrate => host a.example",
        "DATABASE_URL=mysql://a.example/x manage.py check => maybe nothing",
        "DATABASE_URL=mysql://a.example/x manage.py check --database default => host a.example",
        "DATABASE_URL=mysql://a.example/x manage.py import_orders => maybe host a.example",
        "manage.py shell -c x => python x",
    ]),
    DJANGO.named("python:django").examples(&["DATABASE_URL=mysql://a.example/x python -m django flush => module django; host a.example"]),
    RAKE.options(Directory, "-C|--directory").values("-f|--rakefile -I|--libdir -R|--rakelibdir -j|--jobs").examples(&[
        "DATABASE_URL=mysql://a.example/x rake lint db:migrate => host a.example",
        "DATABASE_URL=mysql://a.example/x rake -T db: =>",
        "DATABASE_URL=mysql://a.example/x rake db:seed DATABASE_URL=mysql://b.example => host b.example; set DATABASE_URL",
    ]),
    RAKE.named("rails")
        .matched(tools::RAILS)
        .first_word(Subcommand)
        .values("-e|--environment")
        .subcommands(&[
            text("console|c server|s test|t").does(tools::rails),
            text("dbconsole|db").does(|call| {
                tools::rails(call);
                tools::database_shell(call);
            }),
            row("runner|r").operands(&[Parameter, Argument]).does(tools::rails),
            offline("generate|g destroy|d routes notes stats version help"),
            offline("new").options(Package, "-m|--template"),
        ])
        .examples(&[
            "DATABASE_URL=mysql://a.example/x rails db:migrate => host a.example",
            "DATABASE_URL=mysql://a.example/x rails r 'p 1' => host a.example; other p 1",
            "DATABASE_URL=mysql://a.example/x rails g migration M =>",
            "DATABASE_URL=mysql://a.example/x rails assets:precompile =>",
        ]),
    partly_known("artisan")
        .with(RunAsScript)
        .parameters("--env")
        .options(Argument, "--execute")
        .does(tools::artisan)
        .subcommands(&[
            row("test").values("--filter --group --exclude-group --testsuite").operands(&[Value]),
            text("db").does(|call| {
                tools::artisan(call);
                scripts::run(call, Sql::Any);
            }),
        ])
        .examples(&["artisan test --filter a.example => maybe nothing"]),
    partly_known("sequelize sequelize-cli typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm mikro-orm diesel")
        .note(Verb, "sequelize typeorm diesel")
        .parameters("--url|--database-url")
        .does(tools::other_orm)
        .subcommands(&[text("query")
            .values("-d|--dataSource")
            .operands(&[Statements])
            .does(|call| {
                tools::other_orm(call);
                scripts::run_given(call, Sql::Any);
            })])
        .examples(&[
            "sequelize db:drop --url mysql://a.example/x => host a.example",
            "typeorm query -d f 'drop table t' => sql drop table t",
        ]),
    partly_known("wp")
        .note(Verb, "wp")
        .subcommands(&[row("db").subcommands(&[
            text("query cli").operands(&[Statements]).does(|call| scripts::run(call, Sql::MySql)),
            text("import").operands(&[StatementFile]).does(|call| scripts::run_given(call, Sql::MySql)),
        ])])
        .examples(&["wp db query 'drop table t' => sql drop table t"]),
    // Symfony's.
    partly_known("console")
        .with(RunAsScript)
        .note(Verb, "console")
        .values("-e|--env")
        .does(tools::other_orm)
        .examples(&["console cache:clear --env a.example => maybe nothing"]),
    tool("flyway")
        .with(SingleDash)
        .with(IgnoresUrls)
        .note(Verb, "flyway")
        .sharing(HELP)
        .parameters("-url -configFiles")
        .does(tools::flyway)
        .subcommands(&[offline("version help auth init add list-engines")])
        .examples(&[
            "FLYWAY_URL=jdbc:mysql://a.example/x flyway clean migrate => host a.example",
            "flyway -url=jdbc:oracle:thin:@a.example:1521:x info => host a.example",
            "flyway -url=jdbc:h2:mem:x -placeholders.u=https://a.example migrate => maybe nothing",
        ]),
    tool("dbmate")
        .with(IgnoresUrls)
        .note(Verb, "dbmate")
        .sharing(HELP)
        .parameters("-u|--url -e|--env --env-file")
        .values("-d|--migrations-dir --migrations-table -s|--schema-file --driver --wait-timeout")
        .does(tools::dbmate)
        .subcommands(&[offline("new|n help|h")])
        .examples(&[
            "OTHER=mysql://a.example/x dbmate -e OTHER up => host a.example",
            "dbmate -u mysql://a.example/x new m =>",
        ]),
    tool("sqlx")
        .with(IgnoresUrls)
        .note(Verb, "sqlx")
        .sharing(HELP)
        .parameters("-D|--database-url")
        .values("--source")
        .flags("--no-dotenv")
        .does(tools::sqlx)
        .subcommands(&[
            row("migrate|mig").subcommands(&[offline("add build-script help")]),
            row("database|db prepare|prep"),
            offline("completions help"),
        ])
        .examples(&[
            "sqlx db create -D postgres://a.example/x => host a.example",
            "DATABASE_URL=sqlite://x.db sqlx migrate run =>",
            "DATABASE_URL=postgres://a.example/x sqlx migrate add m =>",
        ]),
];
