//! Database clients.

mod servers;

use super::notation::*;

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
    .values("-u|--user -P|--port -S|--socket -p|--password?");

/// Not among [`POSTGRES`], because some of the tools have a flag `-d`.
const DATABASE: Spec = SHARED.options(Connection, "-d|--dbname");

/// A program that connects through libpq.
const fn postgres(names: &'static str) -> Spec {
    direct(names)
        .with(Prefixes)
        .sharing(POSTGRES)
        .does(servers::postgres)
}

/// One of MySQL's or MariaDB's clients.
const fn mysql(names: &'static str) -> Spec {
    direct(names)
        .with(Prefixes)
        .sharing(MYSQL)
        .note(Secret, "-p")
        .operands(&[DatabaseUrl])
        .does(servers::mysql)
}

const MONGO: Spec = direct(
    "mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles",
)
.options(Host, "-h|--host")
.options(DatabaseUrl, "--uri")
.values(
    "--port -u|--username -p|--password -d|--db -c|--collection -o|--out -f|--file -q|--query \
         --authenticationDatabase --tlsCAFile --authenticationMechanism \
         --tlsCertificateKeyFile --tlsCertificateKeyFilePassword --tlsCRLFile --gssapiHostName \
         --gssapiServiceName --keyVaultNamespace",
)
.flags("--quiet --tls --ssl --nodb --norc --gzip --drop")
.operands(&[DatabaseUrl])
.note(Secret, "-p");

pub const ROWS: &[Spec] = &[
    postgres("psql pgcli")
        .sharing(DATABASE)
        .options(Written, "-L|--log-file")
        .parameters("-o|--output -c|--command")
        .does(servers::psql)
        .values(
            "-f|--file -v|--set|--variable -F|--field-separator \
             -R|--record-separator -P|--pset -T|--table-attr",
        )
        .flags(
            "-a -A|--no-align -b -e -E -H -l|--list -t|--tuples-only -x|--expanded -X|--no-psqlrc \
             -1|--single-transaction --csv -n -s -S -z -0",
        )
        .operands(&[Connection, Value])
        .examples(&[
            "psql -h a.example -c 'host=b.example' … => host a.example",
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
            "-F|--format -t|--table -T|--exclude-table -n|--schema -N|--exclude-schema -j|--jobs \
             -Z|--compress -E|--encoding -e|--extension -S|--superuser --role --section \
             --exclude-table-data",
        )
        .operands(&[Connection])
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
        .flags("-a -c -C -e -l|--list -O -s -v -x -1")
        .operands(&[Value])
        .does(servers::pg_restore)
        .examples(&[
            "pg_restore --host=a.example -d x … => host a.example",
            "PGHOST=a.example pg_restore -l f =>",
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
    postgres(
        "pg_isready pg_basebackup pg_receivewal pg_recvlogical pg_amcheck createdb dropdb dropuser \
         vacuumdb reindexdb clusterdb",
    )
    .sharing(DATABASE)
    .options(Connection, "--maintenance-db")
    .operands(&[Value])
    .examples(&[
        "pg_basebackup -N -h a.example => host a.example",
        "createdb --maintenance-db host=a.example x => host a.example",
    ]),
    mysql("mysql mariadb mysqlsh mycli")
        .with(Namesakes)
        .options(Written, "--tee")
        .options(Hook, "--pager?")
        .values("-D|--database -e|--execute")
        .examples(&[
            "mysql -uroot -phunter -ha.example -e 'select 1' … => host a.example",
            "mysql --tee=f --pager=x => write f; shell x",
        ]),
    mysql("mysqldump mariadb-dump")
        .options(Written, "-r|--result-file")
        .values("-w|--where -T|--tab")
        .examples(&["mysqldump -e -h a.example -r f x => host a.example; write f"]),
    mysql(
        "mysqladmin mysqlimport mysqlcheck mysqlshow mysqlslap mysqlpump mariadb-admin \
         mariadb-import mariadb-check mariadb-show mariadb-slap",
    )
    .examples(&[
        "mysqladmin -h a.example ping => host a.example",
        "MYSQL_HOST=a.example mariadb-admin ping => host a.example",
    ]),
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
        .values("-a -c -d -k -n -p -P -r -s -t --user --dbnum --threads --precision")
        .flags("-I -l -q -x --cluster --csv --tls")
        .operands(&[StartOf(Words)])
        .examples(&[
            "redis-benchmark -c 50 -h a.example => host a.example",
            "redis-benchmark -c 50 set -h a.example =>",
        ]),
    direct("redis-cli valkey-cli keydb-cli")
        .note(Secret, "-a")
        .with(SingleDash)
        .options(Host, "-h -u")
        .options(StartOf(Words), "--cluster")
        .options(Written, "--rdb")
        .options(Inert, "-v|--version --help")
        .values(
            "-p -a|--pass -n -r -i -d -t --user --sni --cacert --cert --key --pattern --eval \
             -D --cacertdir --pipe-timeout --name --count",
        )
        .parameters("-s")
        .flags("-2 -3 -c -x -e --tls --raw --scan --csv --json --insecure")
        .operands(&[StartOf(Words)])
        .does(servers::redis)
        .examples(&[
            "redis-cli -u redis://:pw@a.example:1/0 set k https://b.example => host a.example",
            "redis-cli -h a.example -s /run/r.sock ping =>",
            "redis-cli --cluster check a.example:6379 => host a.example",
            "redis-cli -h a.example --rdb f => host a.example; write f",
        ]),
    MONGO
        .examples(&["mongodump --host rs/a.example:1,b.example => host a.example; host b.example"]),
    MONGO
        .named("mongosh mongo")
        .options(Source(Other), "--eval")
        .does(servers::mongo)
        .examples(&[
            "mongosh mongodb://u:p@a.example:1,b.example:2/x => host a.example; host b.example",
            "mongosh a.example:27017/x --eval y => host a.example; other y",
            "mongosh x.example.js =>",
            "mongosh x <<< y => other y",
            "mongosh --tlsCertificateKeyFile c.pem a.example/x f.js => host a.example",
        ]),
    direct("clickhouse-client")
        .options(Host, "-h|--host")
        .values("-q|--query")
        .examples(&["clickhouse-client --host a.example => host a.example"]),
    unscanned("cqlsh").note(Secret, "-p"),
    unscanned("sqlcmd bcp").note(Secret, "-P"),
];
