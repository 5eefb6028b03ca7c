//! Network and database clients.

use super::notation::*;

pub(super) const FAMILY: Family = Family {
    title: "Network and database clients",
    rows: ROWS,
};

const fn direct(names: &'static str) -> Spec {
    row(names).with(Traits::DIRECT)
}

const POSTGRES: Options = &[
    (Host, "-h|--host|$PGHOST|$PGHOSTADDR"),
    (Connection, "-d|--dbname"),
    (Inert, "-V|--version --help"),
    (Value, "-p|--port -U|--username"),
    (Flag, "-w|--no-password -W|--password -q|--quiet"),
];

const SSH: Spec = direct("ssh mosh")
    .with(Traits::ELSEWHERE)
    .shared(&[
        (Forward, "-L -R"),
        (Host, "-W"),
        (Written, "-E"),
        (Inert, "-G -V -Q"),
        (Value, "-o -J -F -i -l -p -b -B -c -D -e -I -m -O -P -S -w"),
        (
            Flag,
            "-4 -6 -A -a -C -f -g -K -k -N -n -q -s -T -t -v -X -x -Y -y",
        ),
    ])
    .operands(&[Value, Tail(Data)])
    .does(B::Ssh);

const ROWS: &[Spec] = &[
    Spec {
        names: "autossh",
        ..SSH
    }
    .options(&[(Value, "-M")])
    .examples(&["autossh -M 0 -N a.example => host a.example"]),
    SSH.options(&[(Flag, "-M")]).examples(&[
        "ssh -p 22 me@a.example -t x 'y; z' => host a.example; remote shell x y; z",
        "ssh -oHostName=a.example -J j.example:22,k.example box => host a.example; host \
         j.example; host k.example; remote shell stdin",
        "ssh -NL 5432:db.example:5432 ssh://a.example:22 => host db.example; host a.example",
        "ssh -N -o 'ProxyCommand nc %h %p' a.example => host a.example; shell nc a.example 22",
        "ssh -o SetEnv=A=1 -i b.example a.example x => host a.example; set A; remote shell x",
        "ssh -G a.example =>",
    ]),
    direct("scp")
        .options(&[
            (Value, "-o -J -F -i -l -P -c -D -S -X"),
            (Flag, "-3 -4 -6 -A -B -C -O -p -q -R -r -T -v"),
        ])
        .operands(&[Value])
        .does(B::RemoteCopy)
        .examples(&[
            "scp -P 22 … ./b.example:c me@a.example:d => host a.example",
            "scp '[2001:db8::1]:d/f' . => host 2001:db8::1; write ./f",
            "scp f … => host …; copy …",
        ]),
    direct("sftp ssh-copy-id sshfs")
        .options(&[
            (Value, "-o -J -F -i -l -P -p -b -B -c -D -R -s -S -X"),
            (Flag, "-4 -6 -a -A -C -f -N -q -r -v"),
        ])
        .operands(&[Value, Value])
        .does(B::Sftp)
        .examples(&["sftp -b f me@a.example:d => host a.example"]),
    direct("rsync")
        .options(&[
            (
                Value,
                "-e|--rsh -f|--filter -B|--block-size -T|--temp-dir -M|--remote-option --exclude \
                 --include --exclude-from --include-from --files-from --rsync-path --port --chmod \
                 --chown --bwlimit --timeout --link-dest --compare-dest --copy-dest --backup-dir \
                 --partial-dir --suffix --log-file --out-format --password-file --max-size \
                 --min-size --info --usermap --groupmap",
            ),
            (
                Flag,
                "-a|--archive -r|--recursive --dry-run|-n -v|--verbose -z|--compress -h -P -q -u \
                 -c -l -L -p -t -i -R -H -A -X -x --delete --progress --partial \
                 --remove-source-files",
            ),
        ])
        .operands(&[Value])
        .does(B::RemoteCopy)
        .examples(&[
            "rsync -az --exclude b.example: d/ a.example::m => host a.example",
            "rsync -e 'ssh -J j.example' f a.example: => host a.example; shell ssh -J j.example \
             \"$@\"",
            "rsync -a …/ b.example/ => copy b.example/",
        ]),
    direct("nc netcat ncat nc.openbsd nc.traditional")
        .options(&[
            (Host, "-x|--proxy"),
            (Hook, "-e|--exec -c|--sh-exec"),
            (
                Value,
                "-w|--wait -p|--source-port -s|--source -i|--idle-timeout -q -I -O -P -T -V -W -X \
                 -m -M -g -G -o|--output --proxy-type --proxy-auth --ssl-servername",
            ),
            (
                Flag,
                "-l|--listen -U|--unixsock -4 -6 -C -d -k -n -N -u|--udp -v|--verbose -z --ssl",
            ),
        ])
        .operands(&[Value, Value])
        .does(B::Netcat)
        .examples(&[
            "nc -zw2 a.example 22 => host a.example",
            "nc -l 8080 =>",
            "ncat --proxy p.example:1 a.example 2 => host p.example; host a.example",
        ]),
    direct("socat")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Value, "-b -t -T -L -W -lf -lp -r -R"),
            (Flag, "-d -u -U -v -x"),
        ])
        .operands(&[SocatAddress])
        .examples(&[
            "socat TCP-LISTEN:80,fork tcp4:a.example:80,retry=1 => host a.example",
            "socat - PROXY:p.example:a.example:443 => host p.example; host a.example",
            "socat UNIX-CONNECT:a.example 'EXEC:x y,pty' => shell x y",
        ]),
    direct("telnet ftp tftp ncftp")
        .options(&[
            (Value, "-l -b -e -P -o -u"),
            (Flag, "-4 -6 -8 -a -d -i -n -p -v"),
        ])
        .operands(&[Host, Argument])
        .examples(&[
            "telnet -l me a.example 23 => host a.example",
            "ftp ftp://a.example/f => host a.example",
        ]),
    row("lftp")
        .options(&[(Value, "-u -p -e -c -f")])
        .operands(&[Host, Value])
        .examples(&["lftp -u me,pw sftp://a.example => host a.example"]),
    direct("ping fping arping")
        .options(&[
            (Value, "-c -e -F -i -I -l -m -M -p -Q -s -S -t -T -w -W"),
            (Flag, "-4 -6 -a -A -b -D -f -n -o -O -q -v"),
        ])
        .operands(&[Host])
        .examples(&["ping -c … -W1 a.example => host a.example"]),
    direct("traceroute tracepath mtr")
        .options(&[
            (Value, "-c -f -i -m -p -q -s -z"),
            (Flag, "-4 -6 -I -n -r -T -U"),
        ])
        .operands(&[Host, Value])
        .examples(&["traceroute -m 5 a.example => host a.example"]),
    direct("ssh-keyscan nmap")
        .options(&[(
            Value,
            "-p -t -T -f -e -iL -oN -oX -oG -oA --script --top-ports --exclude -s -P",
        )])
        .operands(&[Host])
        .examples(&[
            "ssh-keyscan -t rsa a.example => host a.example",
            "nmap -sV -p 22 192.0.2.1 => host 192.0.2.1",
        ]),
    text("dig")
        .options(&[(Value, "-p -t -x -q -f -b")])
        .does(B::Dig)
        .examples(&["dig @a.example b.example => host a.example"]),
    text("openssl")
        .with(Traits::SINGLE_DASH.and(Traits::DIRECT))
        .options(&[(Written, "-out -keyout")])
        .subcommands(&[
            row("s_client s_time ocsp")
                .options(&[
                    (Host, "-connect -host -proxy -url"),
                    (
                        Value,
                        "-servername -port -CAfile -CApath -cert -key -pass -cipher -ciphersuites \
                         -starttls -alpn -verify -verify_hostname -name -sess_in -sess_out -unix \
                         -bind -issuer -curves -groups -keylogfile -time",
                    ),
                    (
                        Flag,
                        "-showcerts -quiet -brief -crlf -ign_eof -status -debug -msg -state",
                    ),
                ])
                .operands(&[Host]),
            text("base64").options(&[(Flag, "-d -A")]).does(B::Base64),
        ])
        .examples(&[
            "openssl s_client -servername b.example -connect a.example:443 => host a.example",
            "openssl x509 -in a.example =>",
        ]),
    direct("psql pgcli")
        .with(Traits::PREFIXES)
        .shared(POSTGRES)
        .options(&[
            (Written, "-o|--output -L|--log-file"),
            (
                Value,
                "-c|--command -f|--file -v|--set|--variable -F|--field-separator \
                 -R|--record-separator -P|--pset -T|--table-attr",
            ),
            (
                Flag,
                "-a -A|--no-align -b -e -E -H -l|--list -t|--tuples-only -x|--expanded \
                 -X|--no-psqlrc -1|--single-transaction --csv",
            ),
        ])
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
        ]),
    direct("pg_dump pg_dumpall pg_basebackup pgbench")
        .with(Traits::PREFIXES)
        .shared(POSTGRES)
        .options(&[(
            Value,
            "-f|--file -F|--format -t|--table -T|--exclude-table -n|--schema -N|--exclude-schema \
             -j|--jobs -Z|--compress -E|--encoding -D|--pgdata --role",
        )])
        .operands(&[Connection])
        .examples(&["pg_dump -t … postgres://a.example/x => host a.example"]),
    direct("pg_isready pg_restore createdb dropdb createuser dropuser vacuumdb reindexdb")
        .with(Traits::PREFIXES)
        .shared(POSTGRES)
        .operands(&[Value])
        .examples(&["pg_restore --host=a.example … => host a.example"]),
    direct(
        "mysql mariadb mysqldump mariadb-dump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlsh \
         mycli",
    )
    .with(Traits::PREFIXES)
    .options(&[
        (Host, "-h|--host|$MYSQL_HOST --uri"),
        (Inert, "-V|--version --help"),
        (
            Value,
            "-u|--user -P|--port -D|--database -e|--execute -S|--socket -p|--password?",
        ),
    ])
    .operands(&[DatabaseUrl])
    .examples(&["mysql -uroot -phunter -ha.example -e 'select 1' … => host a.example"]),
    direct("redis-cli valkey-cli keydb-cli redis-benchmark")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Host, "-h -u"),
            (Tail(Data), "--cluster"),
            (Inert, "-v|--version --help"),
            (
                Value,
                "-p -a|--pass -n -s -r -i -d -t -c? --user --sni --cacert --cert --key --pattern \
                 --eval --rdb",
            ),
            (Flag, "-x -e --tls --raw --scan --csv --json --insecure"),
        ])
        .operands(&[Tail(Data)])
        .does(B::Redis)
        .examples(&[
            "redis-cli -u redis://:pw@a.example:1/0 set k https://b.example => host a.example",
            "redis-cli --cluster check a.example:6379 => host a.example",
        ]),
    direct("mongosh mongo mongodump mongorestore mongoexport mongoimport mongostat")
        .options(&[
            (Host, "-h|--host"),
            (DatabaseUrl, "--uri"),
            (
                Value,
                "--port -u|--username -p|--password -d|--db -c|--collection -o|--out -f|--file \
                 -q|--query --eval --authenticationDatabase --tlsCAFile",
            ),
            (Flag, "--quiet --tls --ssl --nodb --norc --gzip --drop"),
        ])
        .operands(&[DatabaseUrl])
        .does(B::Mongo)
        .examples(&[
            "mongosh mongodb://u:p@a.example:1,b.example:2/x => host a.example; host b.example",
            "mongosh a.example:27017/x --eval https://b.example => host a.example",
            "mongodump --host rs/a.example:1,b.example => host a.example; host b.example",
            "mongosh x.example.js =>",
        ]),
    direct("clickhouse-client mosquitto_pub mosquitto_sub ldapsearch influx")
        .options(&[(Host, "-h|--host"), (Value, "-q|--query -m|--message")])
        .examples(&["clickhouse-client --host a.example => host a.example"]),
    direct("kcat kafkacat")
        .options(&[(Host, "-b"), (Value, "-t -X")])
        .examples(&["kcat -b a.example:9092 -t t => host a.example"]),
];
