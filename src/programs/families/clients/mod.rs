//! Network clients.

mod servers;

use super::notation::*;

const NETCAT: Spec = SHARED
    .options(Hook, "-e|--exec -c|--sh-exec")
    .options(Written, "-o|--output")
    .values("-w|--wait -p|--source-port -s|--source -i|--idle-timeout -m|--max-conns -g -G")
    .flags("-l|--listen -U|--unixsock -4 -6 -C -k -n -t -u|--udp -v|--verbose -z");

const BROKER: Spec = direct("")
    .options(Host, "-h|--host")
    .values("-q|--query -m|--message");

pub const ROWS: &[Spec] = &[
    direct("nc netcat nc.openbsd nc.traditional")
        .sharing(NETCAT)
        .options(Host, "-x")
        .values("-q -I -O -P -T -V -W -X -M")
        .flags("-b -d -D -F -N -r -S")
        .operands(&[Parameter, Parameter])
        .does(servers::netcat)
        .examples(&[
            "nc -zw2 a.example 22 => host a.example",
            "nc -l 8080 =>",
            "nc -dx p.example:1 a.example 2 => host p.example; host a.example",
        ]),
    direct("ncat")
        .sharing(NETCAT)
        .options(Host, "--proxy")
        .options(Written, "-x|--hex-dump")
        .options(SourceFile(Other), "--lua-exec")
        .values(
            "-d|--delay --proxy-type --proxy-auth --proxy-dns --ssl-servername --ssl-cert \
             --ssl-key --ssl-trustfile --ssl-ciphers --ssl-alpn --allow --allowfile --deny \
             --denyfile",
        )
        .flags("--ssl --ssl-verify --sctp --send-only --recv-only")
        .operands(&[Parameter, Parameter])
        .does(servers::netcat)
        .examples(&[
            "ncat --proxy p.example:1 a.example 2 => host p.example; host a.example",
            "ncat -d 1 -x f -o g a.example 2 => host a.example; write f; write g",
        ]),
    direct("socat")
        .with(SingleDash)
        .options(Written, "-lf -r -R")
        .values("-b -t -T -L -W -lp")
        .flags("-d -u -U -v -x")
        .operands(&[Parameter])
        .does(servers::socat)
        .examples(&[
            "socat TCP-LISTEN:80,fork tcp4:a.example:80,retry=1 => host a.example",
            "socat - PROXY:p.example:a.example:443 => host p.example; host a.example",
            "socat UNIX-CONNECT:a.example 'EXEC:x y,pty' => shell x y",
            "socat -r f - CREATE:g => write f; write g",
            "socat OPEN:f OPEN:g,creat,append => write g",
            "socat OPENSSL-DTLS-SERVER:4433 - =>",
        ]),
    direct("telnet")
        .options(Written, "-n|--trace")
        .values("-l|--user -b -e|--escape -k|--realm -X|--disable-auth")
        .flags("-4 -6 -8 -a -c -d -E -K -L -r -x")
        .operands(&[Host, Value])
        .examples(&[
            "telnet -l me a.example 23 => host a.example",
            "telnet -n f a.example => host a.example; write f",
        ]),
    direct("ftp tftp ncftp")
        .options(Written, "-o")
        .options(Argument, "-u")
        .values("-N -P -q -r -s -T -x")
        .does(|call| servers::transfers(call, &[]))
        .flags("-4 -6 -A -a -d -e -f -g -i -n -p -R -t -V -v")
        .operands(&[Host, Argument])
        .examples(&[
            "ftp ftp://a.example/f => host a.example",
            "ftp -q 5 -o f -e a.example => host a.example; write f",
        ]),
    row("lftp")
        .parameters("-e -c")
        .reads("-f")
        .values("-u -p")
        .does(|call| servers::transfers(call, &Vec::from_iter(call.values(opt!("lftp -e -c")))))
        .operands(&[Host, Value])
        .examples(&["lftp -u me,pw sftp://a.example => host a.example"]),
    direct("ping ping6 arping")
        .with(IgnoresInput)
        .values("-c -e -F -i -I -l -m -M -N -p -Q -s -S -t -T -w -W")
        .flags("-4 -6 -a -A -b -D -f -n -o -O -q -v")
        .operands(&[Host])
        .examples(&[
            "ping -c … -W1 a.example => host a.example",
            "ping -N name a.example => host a.example",
        ]),
    direct("fping")
        .with(IgnoresInput)
        .parameters("-f")
        .does(servers::listed)
        .values("-b -B -c -C -H -i -I -O -p -Q -r -S -t -T -x -X")
        .flags("-4 -6 -a -A -d -D -e -l -m -M -n -N -o -q -R -s -u")
        .operands(&[Host])
        .examples(&["fping -r 1 -s a.example => host a.example"]),
    direct("mtr")
        .with(IgnoresInput)
        .values("-a -B -c -f -F -G -i -I -L -m -M -o -P -Q -s -U -y -Z")
        .flags("-4 -6 -b -C -e -j -l -n -p -r -S -t -T -u -w -x -z")
        .operands(&[Host, Value])
        .examples(&["mtr -P 443 -rwz a.example => host a.example"]),
    direct("traceroute traceroute6 tracepath")
        .with(IgnoresInput)
        .values("-c -f -i -m -p -q -s -z")
        .flags("-4 -6 -I -n -r -T -U")
        .operands(&[Host, Value])
        .examples(&["traceroute -m 5 a.example => host a.example"]),
    direct("ssh-keyscan")
        .with(IgnoresInput)
        .parameters("-f")
        .values("-O -p -t -T")
        .does(servers::listed)
        .operands(&[Host])
        .examples(&["ssh-keyscan -t rsa a.example => host a.example"]),
    direct("nmap")
        .with(IgnoresInput)
        .values("-p -T -e -iL -oN -oX -oG -oA --script --top-ports --exclude -s -P")
        .flags("-f")
        .operands(&[Host])
        .examples(&["nmap -sV -p 22 -f 192.0.2.1 => host 192.0.2.1"]),
    text("dig")
        .with(Echoes)
        .values("-p -t -x -q -f -b")
        .does(servers::dig)
        .examples(&["dig @a.example b.example => host a.example"]),
    BROKER
        .named("influx")
        .examples(&["influx --host a.example => host a.example"]),
    BROKER
        .named("mosquitto_pub mosquitto_sub")
        .credentials("-P|--pw")
        .options(Sent, "-f|--file")
        .reads("--cafile --cert --key")
        .examples(&["mosquitto_pub --host a.example => host a.example"]),
    BROKER
        .named("ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami")
        .credentials("-w")
        .reads("-y -f")
        .examples(&["ldapsearch -h a.example => host a.example"]),
    text("mail mailx sendmail mutt")
        .note(Verb, "mail")
        .options(Sent, "-a -A|--attach")
        .options(Argument, "-S")
        .values("-b -c -f -r -s|--subject")
        .does(|call| {
            call.sends_file("-");
            call.sends(secret_words(call.scan.words));
        })
        .examples(&["mail -s a.example me@b.example => maybe nothing"]),
    direct("kcat kafkacat")
        .options(Host, "-b")
        .values("-t -X")
        .examples(&["kcat -b a.example:9092 -t t => host a.example"]),
    unscanned("ipmitool").credentials("-P"),
];
