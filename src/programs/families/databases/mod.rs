//! Database clients.

pub mod hosted;
pub mod scripts;
mod servers;
pub mod shells;
mod stores;
pub mod urls;

use super::clusters::partly_known;
use super::notation::*;
use crate::formats::sql::{self, Dialect as Sql};
use crate::model::trust::Topic;

const fn client(names: &'static str) -> Spec {
    direct(names).with(WorksOnServer)
}

const POSTGRES: Spec = SHARED
    .options(Host, "-h|--host")
    .options(Inert, "-V|--version --help")
    .values("-p|--port -U|--username")
    .flags("-w|--no-password -W|--password -q|--quiet");

const MYSQL: Spec = SHARED
    .options(Host, "-h|--host --uri")
    .options(Inert, "-V|--version --help --print-defaults")
    .parameters("--defaults-file --defaults-extra-file --defaults-group-suffix --login-path")
    .flags("--no-defaults")
    .credentials("-p|--password?")
    .reads("--ssl-ca --ssl-cert --ssl-key")
    .values("-u|--user -P|--port -S|--socket --protocol --ssl-mode --default-character-set");

/// Not among [`POSTGRES`], because some of the tools have a flag `-d`.
const DATABASE: Spec = SHARED.options(Connection, "-d|--dbname");

/// A program that connects through libpq.
const fn postgres(names: &'static str) -> Spec {
    client(names)
        .with(Prefixes)
        .sharing(POSTGRES)
        .does(servers::postgres)
}

/// One of MySQL's or MariaDB's clients.
const fn mysql(names: &'static str) -> Spec {
    client(names)
        .with(Prefixes)
        .sharing(MYSQL)
        .operands(&[DatabaseUrl])
        .does(servers::mysql)
}

const MONGO: Spec = client("mongodump mongoexport mongostat mongotop mongofiles")
    .options(Host, "-h|--host")
    .options(DatabaseUrl, "--uri")
    .credentials("-p|--password --tlsCertificateKeyFilePassword")
    .reads("-f|--file --tlsCAFile --tlsCertificateKeyFile --tlsCRLFile")
    .values(
        "--port -u|--username -d|--db -c|--collection -o|--out -q|--query --authenticationDatabase \
         --authenticationMechanism --gssapiHostName --gssapiServiceName --keyVaultNamespace",
    )
    .flags("--quiet --tls --ssl --nodb --norc --gzip --drop --dryRun")
    .operands(&[DatabaseUrl]);

pub const ROWS: &[Spec] = &[
    postgres("psql pgcli")
        .sharing(DATABASE)
        .options(Written, "-L|--log-file")
        .parameters("-o|--output")
        .options(Statements, "-c|--command")
        .options(StatementFile, "-f|--file")
        .does(servers::psql)
        .values(
            "-v|--set|--variable -F|--field-separator -R|--record-separator -P|--pset -T|--table-attr",
        )
        .flags(
            "-a -A|--no-align -b -e -E -H -l|--list -t|--tuples-only -x|--expanded -X|--no-psqlrc \
             -1|--single-transaction --csv -n -s -S -z -0",
        )
        .operands(&[Connection, Value])
        .examples(&[
            "psql -h a.example -c \"a 'host=b.example'\" … => host a.example; sql a ''",
            "psql <<< '\\c d u a.example⏎b' => host a.example; sql b",
            "psql -c 'copy t from stdin' <<< 'drop table t' => sql copy t from stdin",
            "psql 'dbname=x host = a.example' => host a.example",
            "psql postgres://u:p@a.example:1,b.example/x?host=c.example => host a.example; host \
             b.example; host c.example",
            "PGHOST=a.example psql x => host a.example",
            "PGHOST=a.example psql -h /run/postgresql =>",
            "psql … -h a.example => host a.example",
            "psql … => host …",
            "PGHOSTADDR=192.0.2.1 psql -h a.example => host a.example; host 192.0.2.1",
            "psql -o '|x y' -o f -c '\\! z' => shell x y; write f; shell z",
        ]),
    postgres("pg_dump")
        .sharing(DATABASE)
        .options(Written, "-f|--file")
        .values(
            "-t|--table -T|--exclude-table -n|--schema -N|--exclude-schema -j|--jobs \
             -Z|--compress -E|--encoding -e|--extension -S|--superuser --role --section \
             --exclude-table-data",
        )
        .flags("-c|--clean")
        .parameters("-F|--format")
        .operands(&[Connection])
        .does(servers::pg_dump)
        .examples(&[
            "pg_dump -t … postgres://a.example/x => host a.example",
            "pg_dump x -f g -e … => write g",
        ]),
    postgres("pg_dumpall")
        .sharing(DATABASE)
        .options(Written, "-f|--file")
        .values("-E|--encoding -S|--superuser -l|--database --exclude-database --role")
        .examples(&["pg_dumpall -t -h a.example -f g => host a.example; write g"]),
    postgres("pg_restore")
        .sharing(DATABASE)
        .options(Written, "-f|--file")
        .values(
            "-F|--format -I|--index -j|--jobs -L|--use-list -n|--schema -N|--exclude-schema \
             -P|--function -S|--superuser -t|--table -T|--trigger --section --role",
        )
        .flags("-a -c|--clean -C|--create -e -l|--list -O -s -v -x -1 --if-exists")
        .operands(&[ReadTree])
        .does(servers::pg_restore)
        .examples(&[
            "pg_restore --host=a.example -d x … => host a.example",
            "PGHOST=a.example pg_restore -l f =>",
            "pg_restore --clean -d x f => sql DROP TABLE",
            "pg_restore --clean -f g f => write g",
        ]),
    postgres("pgbench")
        .values(
            "-b|--builtin -c|--client -D|--define -f|--file -F|--fillfactor -I|--init-steps \
             -j|--jobs -L|--latency-limit -M|--protocol -P|--progress -R|--rate -s|--scale \
             -t|--transactions -T|--time",
        )
        .options(Connection, "--dbname")
        // From release 17 a database follows `-d`, and is read as the operand that it equals.
        .flags("-C -d -i -l -n -N -r -S -v --debug")
        .operands(&[Connection])
        .examples(&[
            "pgbench -n -h a.example => host a.example",
            "pgbench x -c … =>",
            "pgbench -d -h a.example x => host a.example",
            "pgbench -d host=a.example => host a.example",
            "pgbench -d a.example =>",
        ]),
    postgres("createuser")
        .flags("-d|--createdb")
        .operands(&[Value])
        .examples(&[
            "createuser -d -h a.example x => host a.example",
            "createuser -d … =>",
        ]),
    postgres("createdb")
        .options(Connection, "--maintenance-db")
        .values(
            "-D|--tablespace -E|--encoding -l|--locale --lc-collate --lc-ctype --icu-locale \
             --locale-provider -O|--owner -S|--strategy -T|--template",
        )
        .flags("-e|--echo")
        .operands(&[Value])
        .examples(&[
            "createdb --maintenance-db host=a.example x => host a.example",
            "createdb -Oharry -O a.example x => maybe nothing",
        ]),
    postgres("dropdb dropuser")
        .options(Connection, "--maintenance-db")
        .flags("-e|--echo -f|--force -i|--interactive --if-exists")
        .operands(&[Value])
        .does(servers::postgres_drop)
        .examples(&["dropdb -f -h a.example x => host a.example; sql DROP DATABASE \"x\""]),
    postgres(
        "pg_isready pg_basebackup pg_receivewal pg_recvlogical pg_amcheck vacuumdb reindexdb clusterdb",
    )
    .sharing(DATABASE)
    .options(Connection, "--maintenance-db")
    .operands(&[Value])
    .examples(&[
        "pg_basebackup -N -h a.example => host a.example",
    ]),
    mysql("mysql mariadb mycli")
        .options(Written, "--tee")
        .options(Hook, "--pager?")
        .options(Statements, "-e|--execute --init-command --init-command-add")
        .values("-D|--database --delimiter --prompt --connect-timeout --max-allowed-packet")
        .flags("-A -B|--batch -c -C -E -f|--force -H -N|--skip-column-names -n -q -r -s -t -U -v -X")
        .does(servers::mysql_shell)
        .examples(&[
            "mysql -uroot -phunter -ha.example -e 'select 1' … => host a.example; sql select 1",
            "mysql --init-command a <<< b => sql a; sql b",
            "mysql --tee=f --pager=x => write f; shell x",
        ]),
    mysql("mysqlsh")
        .options(Statements, "-e|--execute")
        .options(StatementFile, "-f|--file")
        .values("-D|--database|--schema")
        .flags("--sql")
        .does(servers::mysql_shell)
        .examples(&["mysqlsh --sql -h a.example -e 'drop table t' => host a.example; sql drop table t"]),
    mysql("mysqldump mariadb-dump")
        .options(Written, "-r|--result-file")
        .values("-w|--where -T|--tab")
        .flags("-t|--no-create-info --skip-add-drop-table --compact --skip-opt")
        .does(servers::mysqldump)
        .examples(&["mysqldump -e -h a.example -r f x => host a.example; write f"]),
    mysql("mysqladmin mariadb-admin")
        .flags("-f|--force")
        .does(servers::mysqladmin)
        .subcommands(&[row("password").operands(&[Credential]).does(servers::mysql)])
        .examples(&[
            "mysqladmin -h a.example ping => host a.example",
            "MYSQL_HOST=a.example mariadb-admin ping => host a.example",
            "mysqladmin -f drop x create x => sql DROP DATABASE \"x\"",
        ]),
    mysql("mysqlimport mariadb-import")
        .flags("--delete|-D|-d")
        .operands(&[DatabaseUrl, Sent])
        .does(servers::mysqlimport)
        .examples(&["mysqlimport --delete x f => sql DELETE"]),
    mysql(
        "mysqlcheck mysqlshow mysqlslap mysqlpump mysql_upgrade mariadb-check mariadb-show \
         mariadb-slap mariadb-upgrade",
    )
    .examples(&["mysqlcheck -h a.example x => host a.example"]),
    mysql("mysqlbinlog mariadb-binlog")
        .options(Written, "-r|--result-file")
        .flags("-R|--read-from-remote-server")
        .parameters("--read-from-remote-source --read-from-remote-master")
        .does(servers::mysqlbinlog)
        .examples(&[
            "mysqlbinlog -R -h a.example f => host a.example",
            "MYSQL_HOST=a.example mysqlbinlog f =>",
        ]),
    direct("redis-benchmark")
        .with(SingleDash)
        .options(Host, "-h -u")
        .options(Inert, "--version --help")
        .credentials("-a")
        .values("-c -d -k -n -p -P -r -s -t --user --dbnum --threads --precision")
        .flags("-I -l -q -x --cluster --csv --tls")
        .operands(&[StartOf(Words)])
        .examples(&[
            "redis-benchmark -c 50 -h a.example => host a.example",
            "redis-benchmark -c 50 set -h a.example =>",
        ]),
    client("redis-cli valkey-cli keydb-cli")
        .credentials("-a|--pass")
        .reads("--cacert --cert --key --eval")
        .with(SingleDash)
        .options(Host, "-h -u")
        .options(StartOf(Words), "--cluster")
        .options(Written, "--rdb")
        .options(Inert, "-v|--version --help")
        .values(
            "-p -n -r -i -d -t --user --sni --pattern -D --cacertdir --pipe-timeout --name --count",
        )
        .parameters("-s")
        .flags("-2 -3 -c -x -e --tls --raw --scan --csv --json --insecure --pipe")
        .operands(&[StartOf(Words)])
        .subcommands(&[text("AUTH|auth|Auth").operands(&[Credential])])
        .does(stores::redis)
        .examples(&[
            "redis-cli -u redis://:pw@a.example:1/0 set k https://b.example => host a.example; sql set",
            "redis-cli -h a.example -s /run/r.sock ping => sql ping",
            "redis-cli --cluster call a.example:1 flushall => host a.example; sql flushall",
            "redis-cli <<< FLUSHDB => sql FLUSHDB",
            "redis-cli --cluster check a.example:6379 => host a.example",
            "redis-cli -h a.example --rdb f => host a.example; write f",
        ]),
    MONGO
        .examples(&["mongodump --host rs/a.example:1,b.example => host a.example; host b.example"]),
    MONGO
        .named("mongorestore mongoimport")
        .operands(&[Parameter])
        .does(stores::mongo_load)
        .examples(&["mongorestore --drop d => sql DROP COLLECTION"]),
    MONGO
        .named("mongosh mongo")
        .options(Source(Other), "--eval")
        .does(stores::mongo)
        .examples(&[
            "mongosh mongodb://u:p@a.example:1,b.example:2/x => host a.example; host b.example",
            "mongosh a.example:27017/x --eval y => host a.example; other y",
            "mongosh x.example.js =>",
            "mongosh --eval 'db.a.drop()' => sql DROP COLLECTION; other db.a.drop()",
            "mongosh x <<< y => other y",
            "mongosh --tlsCertificateKeyFile c.pem a.example/x f.js => host a.example",
        ]),
];
