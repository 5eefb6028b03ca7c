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
    (Inert, "-V|--version --help"),
    (Value, "-p|--port -U|--username"),
    (Flag, "-w|--no-password -W|--password -q|--quiet"),
];

const MYSQL: Options = &[
    (Host, "-h|--host|$MYSQL_HOST --uri"),
    (Inert, "-V|--version --help"),
    (Value, "-u|--user -P|--port -S|--socket -p|--password?"),
];

const NETCAT: Options = &[
    (Hook, "-e|--exec -c|--sh-exec"),
    (Written, "-o|--output"),
    (
        Value,
        "-w|--wait -p|--source-port -s|--source -i|--idle-timeout -m|--max-conns -g -G",
    ),
    (
        Flag,
        "-l|--listen -U|--unixsock -4 -6 -C -k -n -t -u|--udp -v|--verbose -z",
    ),
];

/// Not among [`POSTGRES`], because some of the tools have a flag `-d`.
const DATABASE: (Role, &str) = (Connection, "-d|--dbname");

/// A program that connects through libpq.
const fn postgres(names: &'static str) -> Spec {
    direct(names).with(Traits::PREFIXES).shared(POSTGRES)
}

/// One of MySQL's or MariaDB's clients.
const fn mysql(names: &'static str) -> Spec {
    direct(names)
        .with(Traits::PREFIXES)
        .shared(MYSQL)
        .operands(&[DatabaseUrl])
}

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
        "ssh -oHostName=a.example -J j.example:22,k.example box => host a.example; host j.example; \
         host k.example; remote shell stdin",
        "ssh -NL 5432:db.example:5432 ssh://a.example:22 => host db.example; host a.example",
        "ssh -N -o 'ProxyCommand nc %h %p' a.example => host a.example; shell nc a.example 22",
        "ssh -o SetEnv=A=1 -i b.example a.example x => host a.example; set A; remote shell x",
        "ssh -G a.example =>",
    ]),
    direct("scp")
        .options(&[
            (Hook, "-S -D"),
            (Value, "-o -J -F -i -l -P -c -X"),
            (Flag, "-3 -4 -6 -A -B -C -O -p -q -R -r -T -v"),
        ])
        .operands(&[Value])
        .does(B::RemoteCopy)
        .examples(&[
            "scp -P 22 … ./b.example:c me@a.example:d => host a.example",
            "scp '[2001:db8::1]:d/f' . => host 2001:db8::1; write ./f",
            "scp f … => host …; copy …",
            "scp -S x f a.example: => host a.example; shell x",
        ]),
    direct("sftp")
        .options(&[
            (Hook, "-S -D"),
            (Value, "-o -J -F -i -l -P -b -B -c -R -s -X"),
            (Flag, "-4 -6 -a -A -C -f -N -p -q -r -v"),
        ])
        .operands(&[Value, Value])
        .does(B::Sftp)
        .examples(&[
            "sftp -b f me@a.example:d => host a.example",
            "sftp -p a.example => host a.example",
            "sftp -D 'x y' => shell x y",
        ]),
    direct("ssh-copy-id sshfs")
        .options(&[(Value, "-o -F -i -p"), (Flag, "-C -d -f -n -s")])
        .operands(&[Value, Value])
        .does(B::Sftp)
        .examples(&["ssh-copy-id -p 22 -s a.example => host a.example"]),
    direct("rsync")
        .options(&[
            (Written, "--log-file --write-batch --only-write-batch"),
            (
                Value,
                "-e|--rsh -f|--filter -B|--block-size -T|--temp-dir -M|--remote-option --exclude \
                 --include --exclude-from --include-from --files-from --rsync-path --port --chmod \
                 --chown --bwlimit --timeout --link-dest --compare-dest --copy-dest --backup-dir \
                 --partial-dir --suffix --log-file-format --out-format --password-file --max-size \
                 --min-size --info --usermap --groupmap --address --contimeout -@|--modify-window \
                 --copy-as --debug --iconv --max-delete --compress-level --compress-choice \
                 --checksum-choice --skip-compress --sockopts --stop-after --stop-at --read-batch",
            ),
            (
                Flag,
                "-a|--archive -r|--recursive --dry-run|-n -v|--verbose -z|--compress -h -P -q -u \
                 -c -l -L -p -t -i -R -H -A -X -x --delete --progress --partial \
                 --remove-source-files --list-only",
            ),
        ])
        .operands(&[Value])
        .does(B::RemoteCopy)
        .examples(&[
            "rsync -az --exclude b.example: d/ a.example::m => host a.example",
            "rsync -e 'ssh -J j.example' f a.example: => host a.example; shell ssh -J j.example \
             \"$@\"",
            "rsync -a …/ b.example/ => copy b.example/",
            "rsync --log-file l --stop-at 23:59 f a.example: => host a.example; write l",
            "rsync --rsync-path 'x y' f a.example: => host a.example; remote shell x y",
            "RSYNC_PROXY=p.example:1 rsync f a.example::m => host a.example; host p.example",
            "RSYNC_PROXY=p.example:1 rsync f a.example:d => host a.example",
            "rsync --list-only a.example:f . => host a.example",
        ]),
    direct("nc netcat nc.openbsd nc.traditional")
        .shared(NETCAT)
        .options(&[
            (Host, "-x"),
            (Value, "-q -I -O -P -T -V -W -X -M"),
            (Flag, "-b -d -D -F -N -r -S"),
        ])
        .operands(&[Value, Value])
        .does(B::Netcat)
        .examples(&[
            "nc -zw2 a.example 22 => host a.example",
            "nc -l 8080 =>",
            "nc -dx p.example:1 a.example 2 => host p.example; host a.example",
        ]),
    direct("ncat")
        .shared(NETCAT)
        .options(&[
            (Host, "--proxy"),
            (Written, "-x|--hex-dump"),
            (SourceFile(Other), "--lua-exec"),
            (
                Value,
                "-d|--delay --proxy-type --proxy-auth --proxy-dns --ssl-servername --ssl-cert \
                 --ssl-key --ssl-trustfile --ssl-ciphers --ssl-alpn --allow --allowfile --deny \
                 --denyfile",
            ),
            (Flag, "--ssl --ssl-verify --sctp --send-only --recv-only"),
        ])
        .operands(&[Value, Value])
        .does(B::Netcat)
        .examples(&[
            "ncat --proxy p.example:1 a.example 2 => host p.example; host a.example",
            "ncat -d 1 -x f -o g a.example 2 => host a.example; write f; write g",
        ]),
    direct("socat")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Written, "-lf -r -R"),
            (Value, "-b -t -T -L -W -lp"),
            (Flag, "-d -u -U -v -x"),
        ])
        .operands(&[SocatAddress])
        .examples(&[
            "socat TCP-LISTEN:80,fork tcp4:a.example:80,retry=1 => host a.example",
            "socat - PROXY:p.example:a.example:443 => host p.example; host a.example",
            "socat UNIX-CONNECT:a.example 'EXEC:x y,pty' => shell x y",
            "socat -r f - CREATE:g => write f; write g",
            "socat OPEN:f OPEN:g,creat,append => write g",
            "socat OPENSSL-DTLS-SERVER:4433 - =>",
        ]),
    direct("telnet")
        .options(&[
            (Written, "-n|--trace"),
            (
                Value,
                "-l|--user -b -e|--escape -k|--realm -X|--disable-auth",
            ),
            (Flag, "-4 -6 -8 -a -c -d -E -K -L -r -x"),
        ])
        .operands(&[Host, Value])
        .examples(&[
            "telnet -l me a.example 23 => host a.example",
            "telnet -n f a.example => host a.example; write f",
        ]),
    direct("ftp tftp ncftp")
        .options(&[
            (Written, "-o"),
            (Argument, "-u"),
            (Value, "-N -P -q -r -s -T -x"),
            (Flag, "-4 -6 -A -a -d -e -f -g -i -n -p -R -t -V -v"),
        ])
        .operands(&[Host, Argument])
        .examples(&[
            "ftp ftp://a.example/f => host a.example",
            "ftp -q 5 -o f -e a.example => host a.example; write f",
        ]),
    row("lftp")
        .options(&[(Value, "-u -p -e -c -f")])
        .operands(&[Host, Value])
        .examples(&["lftp -u me,pw sftp://a.example => host a.example"]),
    direct("ping arping")
        .options(&[
            (Value, "-c -e -F -i -I -l -m -M -N -p -Q -s -S -t -T -w -W"),
            (Flag, "-4 -6 -a -A -b -D -f -n -o -O -q -v"),
        ])
        .operands(&[Host])
        .examples(&[
            "ping -c … -W1 a.example => host a.example",
            "ping -N name a.example => host a.example",
        ]),
    direct("fping")
        .options(&[
            (Value, "-b -B -c -C -f -H -i -I -O -p -Q -r -S -t -T -x -X"),
            (Flag, "-4 -6 -a -A -d -D -e -l -m -M -n -N -o -q -R -s -u"),
        ])
        .operands(&[Host])
        .examples(&["fping -r 1 -s a.example => host a.example"]),
    direct("mtr")
        .options(&[
            (
                Value,
                "-a -B -c -f -F -G -i -I -L -m -M -o -P -Q -s -U -y -Z",
            ),
            (Flag, "-4 -6 -b -C -e -j -l -n -p -r -S -t -T -u -w -x -z"),
        ])
        .operands(&[Host, Value])
        .examples(&["mtr -P 443 -rwz a.example => host a.example"]),
    direct("traceroute tracepath")
        .options(&[
            (Value, "-c -f -i -m -p -q -s -z"),
            (Flag, "-4 -6 -I -n -r -T -U"),
        ])
        .operands(&[Host, Value])
        .examples(&["traceroute -m 5 a.example => host a.example"]),
    direct("ssh-keyscan")
        .options(&[(Value, "-f -O -p -t -T")])
        .operands(&[Host])
        .examples(&["ssh-keyscan -t rsa a.example => host a.example"]),
    direct("nmap")
        .options(&[
            (
                Value,
                "-p -T -e -iL -oN -oX -oG -oA --script --top-ports --exclude -s -P",
            ),
            (Flag, "-f"),
        ])
        .operands(&[Host])
        .examples(&["nmap -sV -p 22 -f 192.0.2.1 => host 192.0.2.1"]),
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
                    (Written, "-sess_out -keylogfile -msgfile"),
                    (
                        Value,
                        "-servername -port -CAfile -CApath -cert -key -pass -cipher -ciphersuites \
                         -starttls -alpn -verify -verify_hostname -name -sess_in -unix -bind \
                         -issuer -curves -groups -time -CAstore -cert_chain -certform -keyform \
                         -chainCAfile -verifyCAfile -CRL -proxy_user -proxy_pass -psk \
                         -psk_identity -xmpphost -nextprotoneg -sigalgs -min_protocol \
                         -max_protocol -verify_depth -verify_ip -verify_email -nameopt -early_data",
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
            "openssl s_client -cert_chain c.pem -sess_out f a.example:443 => host a.example; write \
             f",
        ]),
    postgres("psql pgcli")
        .options(&[
            DATABASE,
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
    postgres("pg_dump")
        .options(&[
            DATABASE,
            (Written, "-f|--file"),
            (
                Value,
                "-F|--format -t|--table -T|--exclude-table -n|--schema -N|--exclude-schema \
                 -j|--jobs -Z|--compress -E|--encoding -e|--extension -S|--superuser --role \
                 --section --exclude-table-data",
            ),
        ])
        .operands(&[Connection])
        .examples(&[
            "pg_dump -t … postgres://a.example/x => host a.example",
            "pg_dump x -f g -e … => write g",
        ]),
    postgres("pg_dumpall pg_restore")
        .options(&[DATABASE, (Written, "-f|--file")])
        .operands(&[Value])
        .examples(&[
            "pg_dumpall -t -h a.example -f g => host a.example; write g",
            "pg_restore --host=a.example … => host a.example",
        ]),
    postgres("pgbench")
        .options(&[
            (
                Value,
                "-b|--builtin -c|--client -D|--define -f|--file -F|--fillfactor -I|--init-steps \
                 -j|--jobs -L|--latency-limit -M|--protocol -P|--progress -R|--rate -s|--scale \
                 -t|--transactions -T|--time",
            ),
            (Connection, "--dbname"),
            // From release 17 a database follows `-d`, and is read as the operand that it equals.
            (Flag, "-C -d -i -l -n -N -r -S -v --debug"),
        ])
        .operands(&[Connection])
        .examples(&[
            "pgbench -n -h a.example => host a.example",
            "pgbench x -c … =>",
            "pgbench -d -h a.example x => host a.example",
            "pgbench -d host=a.example => host a.example",
            "pgbench -d a.example =>",
        ]),
    postgres("createuser")
        .options(&[(Flag, "-d|--createdb")])
        .operands(&[Value])
        .examples(&[
            "createuser -d -h a.example x => host a.example",
            "createuser -d … =>",
        ]),
    postgres("pg_isready pg_basebackup createdb dropdb dropuser vacuumdb reindexdb")
        .options(&[DATABASE, (Connection, "--maintenance-db")])
        .operands(&[Value])
        .examples(&[
            "pg_basebackup -N -h a.example => host a.example",
            "createdb --maintenance-db host=a.example x => host a.example",
        ]),
    mysql("mysql mariadb mysqlsh mycli")
        .options(&[
            (Written, "--tee"),
            (Hook, "--pager?"),
            (Value, "-D|--database -e|--execute"),
        ])
        .examples(&[
            "mysql -uroot -phunter -ha.example -e 'select 1' … => host a.example",
            "mysql --tee=f --pager=x => write f; shell x",
        ]),
    mysql("mysqldump mariadb-dump")
        .options(&[
            (Written, "-r|--result-file"),
            (Value, "-w|--where -T|--tab"),
        ])
        .examples(&["mysqldump -e -h a.example -r f x => host a.example; write f"]),
    mysql("mysqladmin mysqlimport mysqlcheck mysqlshow")
        .examples(&["mysqladmin -h a.example ping => host a.example"]),
    direct("redis-benchmark")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Host, "-h -u"),
            (Inert, "--version --help"),
            (
                Value,
                "-a -c -d -k -n -p -P -r -s -t --user --dbnum --threads --precision",
            ),
            (Flag, "-I -l -q -x --cluster --csv --tls"),
        ])
        .operands(&[Tail(Data)])
        .examples(&[
            "redis-benchmark -c 50 -h a.example => host a.example",
            "redis-benchmark -c 50 set -h a.example =>",
        ]),
    direct("redis-cli valkey-cli keydb-cli")
        .with(Traits::SINGLE_DASH)
        .options(&[
            (Host, "-h -u"),
            (Tail(Data), "--cluster"),
            (Written, "--rdb"),
            (Inert, "-v|--version --help"),
            (
                Value,
                "-p -a|--pass -n -s -r -i -d -t --user --sni --cacert --cert --key --pattern \
                 --eval -D --cacertdir --pipe-timeout",
            ),
            (Flag, "-c -x -e --tls --raw --scan --csv --json --insecure"),
        ])
        .operands(&[Tail(Data)])
        .does(B::Redis)
        .examples(&[
            "redis-cli -u redis://:pw@a.example:1/0 set k https://b.example => host a.example",
            "redis-cli --cluster check a.example:6379 => host a.example",
            "redis-cli -h a.example --rdb f => host a.example; write f",
        ]),
    direct("mongosh mongo mongodump mongorestore mongoexport mongoimport mongostat")
        .options(&[
            (Host, "-h|--host"),
            (DatabaseUrl, "--uri"),
            (
                Value,
                "--port -u|--username -p|--password -d|--db -c|--collection -o|--out -f|--file \
                 -q|--query --eval --authenticationDatabase --tlsCAFile --authenticationMechanism \
                 --tlsCertificateKeyFile --tlsCertificateKeyFilePassword --tlsCRLFile \
                 --gssapiHostName --gssapiServiceName --keyVaultNamespace",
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
            "mongosh --tlsCertificateKeyFile c.pem a.example/x => host a.example",
        ]),
    direct("clickhouse-client mosquitto_pub mosquitto_sub ldapsearch influx")
        .options(&[(Host, "-h|--host"), (Value, "-q|--query -m|--message")])
        .examples(&["clickhouse-client --host a.example => host a.example"]),
    direct("kcat kafkacat")
        .options(&[(Host, "-b"), (Value, "-t -X")])
        .examples(&["kcat -b a.example:9092 -t t => host a.example"]),
];
