//! HTTP clients.

pub mod downloads;
mod uploads;

use super::notation::*;

const CURL: Spec = SHARED
    .options(
        Proxy,
        "-x|--proxy --preproxy --proxy1.0 --socks4 --socks4a --socks5 --socks5-hostname",
    )
    .options(Resolve, "--resolve")
    .options(ConnectTo, "--connect-to")
    .options(Host, "--dns-servers --doh-url --ipfs-gateway")
    .options(Redirect, "-L|--location --location-trusted --follow")
    .options(
        Written,
        "-D|--dump-header -c|--cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl \
         --hsts --alt-svc $SSLKEYLOGFILE",
    )
    .options(Inert, "-V|--version -M|--manual -h|--help")
    .parameters(
        "-o|--output -w|--write-out -K|--config --url --expand-url --variable --output-dir \
         --noproxy --unix-socket|--abstract-unix-socket --max-redirs",
    )
    .parameters("-H|--header --proxy-header -d|--data --data-ascii --data-binary --data-urlencode --json \
         -F|--form -T|--upload-file --url-query -u|--user -U|--proxy-user -A|--user-agent \
         -e|--referer")
    .credentials("-b|--cookie --oauth2-bearer --pass --proxy-pass --tlspassword --proxy-tlspassword")
    .reads("-E|--cert --key --cacert --crlfile --netrc-file --pubkey --proxy-cert --proxy-key \
         --proxy-cacert --proxy-crlfile --etag-compare")
    .values(
        "-X|--request -m|--max-time -C|--continue-at -P|--ftp-port -Q|--quote -r|--range \
         -t|--telnet-option -y|--speed-time -Y|--speed-limit \
         -z|--time-cond --data-raw --form-string --request-target --aws-sigv4 --capath --cert-type \
         --ciphers --connect-timeout --create-file-mode --curves --delegation \
         --dns-interface --dns-ipv4-addr --dns-ipv6-addr --ech --egd-file --engine --expect100-timeout --expand-data --expand-header --expand-json --ftp-account \
         --ftp-alternative-to-user --ftp-method --ftp-ssl-ccc-mode --happy-eyeballs-timeout-ms \
         --haproxy-clientip --hostpubmd5 --hostpubsha256 --interface --ip-tos --keepalive-cnt \
         --keepalive-time --key-type --krb --limit-rate --local-port --login-options \
         --mail-auth --mail-from --mail-rcpt --max-filesize --parallel-max --pinnedpubkey --proto --proto-default --proto-redir \
         --proxy-capath --proxy-cert-type --proxy-ciphers \
         --proxy-key-type --proxy-pinnedpubkey --proxy-service-name --proxy-tls13-ciphers --proxy-tlsauthtype \
         --proxy-tlsuser --random-file --rate --retry --retry-delay \
         --retry-max-time --sasl-authzid --service-name --socks5-gssapi-service --tftp-blksize \
         --tls-max --tls13-ciphers --tlsauthtype --tlsuser --trace-config",
    )
    .flags(
        "-s|--silent -S|--show-error -f|--fail -i|--include -I|--head -k|--insecure -v|--verbose \
         -O|--remote-name -J|--remote-header-name -g|--globoff -G|--get -q|--disable \
         -N|--no-buffer -n|--netrc -a|--append -B|--use-ascii -j|--junk-session-cookies \
         -l|--list-only -p|--proxytunnel -R|--remote-time -Z|--parallel -0 -1 -2 -3 -4|--ipv4 \
         -6|--ipv6 -#|--progress-bar -:|--next --remote-name-all --compressed --create-dirs \
         --fail-with-body --fail-early --http1.0 --http1.1 --http2 --http2-prior-knowledge \
         --http3 --anyauth --basic --digest --negotiate --ntlm --path-as-is --raw \
         --retry-all-errors --retry-connrefused --ssl --ssl-reqd --tcp-nodelay --tlsv1 --tlsv1.2 \
         --tlsv1.3 --crlf --trace-time --no-location --cert-status --compressed-ssh \
         --disable-eprt --disable-epsv --disallow-username-in-url --doh-cert-status \
         --doh-insecure --false-start --form-escape --ftp-create-dirs --ftp-pasv --ftp-pret \
         --ftp-skip-pasv-ip --ftp-ssl-ccc --ftp-ssl-control --haproxy-protocol --http0.9 \
         --http3-only --ignore-content-length --mail-rcpt-allowfails --netrc-optional \
         --parallel-immediate --post301 --post302 --post303 --proxy-anyauth --proxy-basic \
         --proxy-digest --proxy-insecure --proxy-negotiate --proxy-ntlm --proxy-tlsv1 \
         --remove-on-error --sasl-ir --socks5-basic --socks5-gssapi --ssl-allow-beast \
         --ssl-no-revoke --ssl-revoke-best-effort --styled-output --suppress-connect-headers \
         --tcp-fastopen --tlsv1.0 --tlsv1.1 --tr-encoding --xattr",
    );

const WGET: Spec = SHARED
    .options(
        Written,
        "-o|--output-file -a|--append-output --save-cookies --rejected-log --hsts-file",
    )
    // It logs each line, be that a URL or not.
    .options(Shown, "-i|--input-file")
    .options(Hook, "--use-askpass")
    .options(Url, "-B|--base")
    .options(Host, "--dns-servers")
    .options(Inert, "-V|--version -h|--help")
    .parameters(
        "-O|--output-document -P|--directory-prefix -e|--execute --config \
         --max-redirect --warc-file",
    )
    .options(Sent, "--post-file --body-file")
    .credentials("--password --http-password --ftp-password --proxy-password")
    .reads("--load-cookies --ca-certificate --certificate --private-key --crl-file")
    .values(
        "-t|--tries -T|--timeout -w|--wait -Q|--quota -U|--user-agent -l|--level -A|--accept \
         -R|--reject -D|--domains -I|--include-directories -X|--exclude-directories -n --header \
         --referer --method --post-data --body-data --user --http-user --ftp-user --proxy-user --accept-regex --reject-regex --exclude-domains --bind-address \
         --ca-directory --certificate-type --private-key-type --pinnedpubkey --ciphers --secure-protocol --compression --cut-dirs \
         --default-page --connect-timeout --dns-timeout --read-timeout --waitretry \
         --retry-on-http-error --limit-rate --progress --prefer-family --restrict-file-names \
         --local-encoding --remote-encoding --report-speed --start-pos --backups? --warc-header --warc-max-size --warc-dedup --warc-tempdir --regex-type --follow-tags \
         --ignore-tags",
    )
    .flags(
        "-q|--quiet -v|--verbose -c|--continue -b|--background -d|--debug -r|--recursive \
         -m|--mirror -N|--timestamping -S|--server-response -k|--convert-links \
         -p|--page-requisites -E|--adjust-extension -H|--span-hosts -x|--force-directories \
         -4|--inet4-only -6|--inet6-only -F|--force-html -K|--backup-converted -L|--relative \
         --no-verbose|-nv --no-clobber|-nc --no-directories|-nd --no-host-directories|-nH \
         --no-parent|-np --no-config --random-wait --ignore-case --ask-password --unlink --xattr \
         --protocol-directories --ignore-length --save-headers --keep-session-cookies \
         --content-on-error --auth-no-challenge --preserve-permissions --retr-symlinks \
         --delete-after --follow-ftp --spider --no-proxy --show-progress --content-disposition \
         --trust-server-names --https-only --retry-connrefused",
    );

const HTTPIE: Spec = gnu("http httpie xh")
    .with(HttpClient)
    .with(IgnoresInput)
    .options(Redirect, "-F|--follow")
    .options(Inert, "--version --help")
    .flags("--offline")
    .parameters("-o|--output --proxy")
    .reads("--cert --cert-key")
    .credentials("--bearer --cert-key-pass")
    .parameters("-p|--print")
    .values(
        "-a|--auth -A|--auth-type -P|--history-print -s|--style --session \
         --session-read-only --pretty --timeout --verify --ssl --raw \
         --max-redirects --default-scheme --boundary --ciphers \
         --format-options --max-headers --response-charset --response-mime",
    )
    .flags(
        "-d|--download -j|--json -f|--form -b|--body -h|--headers -v|--verbose -q|--quiet \
         -S|--stream -I|--ignore-stdin -c|--continue --check-status --multipart --all \
         -x|--compress -m|--meta --chunked --path-as-is --ignore-netrc --sorted --unsorted \
         --traceback --debug",
    )
    .operands(&[Value, Value, Value]);

pub const ROWS: &[Spec] = &[
    gnu("curl curlie")
        .with(HttpClient)
        .with(IgnoresInput)
        .sharing(CURL)
        .operands(&[Parameter])
        .does(downloads::curl)
        .examples(&[
            "curl -sSo a.example -H … -d https://b.example c.example/d => host c.example; write \
             a.example",
            "curl -fsSLO https://a.example/d/f.sh?q => host a.example; redirect; write f.sh",
            "curl --url https://a.example --output-dir d -o f => host a.example; write d/f",
            "curl 'https://{a,b}[1-2].example/[1-9]' => host a1.example; host a2.example; host \
             b1.example; host b2.example",
            "curl 'http://[2001:db8::1]/' => host 2001:db8::1",
            "curl --resolve a.example:443:192.0.2.1 https://a.example => host 192.0.2.1; host \
             a.example",
            "curl --connect-to ::b.example: a.example => host b.example; host a.example",
            "curl -x p.example:3128 a.example => host p.example; host a.example",
            "https_proxy=p.example curl https://a.example => host a.example; host p.example",
            "https_proxy=p.example curl http://a.example => host a.example",
            "https_proxy=p.example NO_PROXY=.example curl https://a.example => host a.example",
            "curl -K - <<< 'url = \"https://a.example\"' => run curl -q --url https://a.example",
            "curl -L --max-redirs 0 a.example => host a.example",
            "curl -L --no-location a.example => host a.example",
            "curl --no-location -L a.example => host a.example; redirect",
            "curl -L a.example --next --max-redirs 0 a.example => host a.example; redirect",
            "curl --new-option … a.example => host a.example",
            "curl … => host …",
            "curl --unix-socket s a.example -: b.example => host b.example",
            "all_proxy=p.example curl smtp://a.example => host a.example; host p.example",
            "all_proxy=p.example curl --noproxy a.example a.example => host a.example",
            "all_proxy=p.example no_proxy=* curl --noproxy '' a.example => host a.example; host \
             p.example",
            "curl --hsts f -w '%output{>>g}x' a.example => host a.example; write f; write g",
        ]),
    gnu("wget")
        .with(IgnoresInput)
        .sharing(WGET)
        .operands(&[Parameter])
        .does(downloads::wget)
        .examples(&[
            "wget https://a.example/f?a=b => host a.example; redirect; write f?a=b",
            "wget -e output_document=f -e input=- <<< a.example => host a.example; redirect; \
             write f",
            "wget -nv -P d https://a.example/f => host a.example; redirect; write d/f",
            "wget -qO- --max-redirect=0 --referer https://b.example a.example => host a.example",
            "wget --spider -e https_proxy=p.example -i - <<< https://a.example => host a.example; \
             host p.example; redirect",
        ]),
    gnu("aria2c")
        .with(IgnoresInput)
        .options(
            Written,
            "-l|--log --save-session --save-cookies --server-stat-of --dht-file-path \
             --dht-file-path6",
        )
        .options(
            Hook,
            "--on-download-start --on-download-complete --on-download-error --on-download-pause \
             --on-download-stop --on-bt-download-complete",
        )
        .options(
            Host,
            "--async-dns-server --bt-tracker --dht-entry-point --dht-entry-point6",
        )
        .options(Argument, "-T|--torrent-file -M|--metalink-file")
        .options(Proxy, "--all-proxy --http-proxy --https-proxy --ftp-proxy")
        .parameters("-o|--out -d|--dir -i|--input-file --conf-path")
        .reads("--load-cookies --ca-certificate --certificate --private-key --netrc-path")
    .values(
            "-x|--max-connection-per-server -s|--split -j|--max-concurrent-downloads \
             -k|--min-split-size -m|--max-tries -t|--timeout -U|--user-agent --header --referer \
             --checksum --http-user --http-passwd --ftp-user --ftp-passwd -u|--max-upload-limit \
             -O|--index-out --connect-timeout --retry-wait --max-download-limit --file-allocation --log-level \
             --console-log-level --summary-interval --seed-time --interface --no-proxy \
             --all-proxy-user --all-proxy-passwd --select-file --server-stat-if \
             --proxy-method",
        )
        .flags("-c|--continue -q|--quiet -n|--no-netrc -D -p -P -R -S -V -Z")
        .operands(&[Parameter])
        .does(downloads::aria)
        .examples(&[
            "aria2c --file-allocation none https://a.example/f => host a.example; write f",
            "aria2c -x 4 -d d https://a.example/f => host a.example; write d/f",
            "aria2c -n https://a.example/f --retry-wait 5 => host a.example; write f",
            "aria2c -l f --on-download-stop x => write f; shell x",
        ]),
    gnu("axel")
        .with(IgnoresInput)
        .parameters("-o|--output")
        .values(
            "-n|--num-connections -s|--max-speed -H|--header -U|--user-agent -T|--timeout \
             --max-redirect -S|--search?",
        )
        .flags("-a|--alternate -c|--no-clobber -k|--insecure -N|--no-proxy -q|--quiet -v|--verbose")
        .operands(&[Parameter])
        .does(downloads::aria)
        .examples(&["axel -n 4 https://a.example/f => host a.example; write f"]),
    HTTPIE
        .named("https xhs")
        .does(|call| downloads::httpie(call, "https://"))
        .examples(&[
            "https --proxy https:http://p.example a.example => host a.example; host p.example",
        ]),
    HTTPIE
        .note(Importable, "httpie")
        .does(|call| downloads::httpie(call, ""))
        .examples(&[
            "http -a u:p POST a.example/x url=https://b.example … => host a.example",
            "http :8000/x => host localhost",
            "http --response-charset utf8 a.example => host a.example",
            "http --new-option b.example a.example => host b.example; host a.example",
        ]),
    single_dash("grpcurl")
        .options(Written, "-protoset-out")
        .options(Host, "-alts-handshaker-service")
        .reads("-proto -protoset -cacert -cert -key")
    .values(
            "-d -H -rpc-header -reflect-header -proto-out-dir \
             -alts-target-service-account -import-path -authority -servername \
             -format -max-time -connect-timeout -keepalive-time -max-msg-sz -user-agent",
        )
        .flags(
            "-plaintext -insecure -v -vv -emit-defaults -expand-headers -msg-template \
             -use-reflection -allow-unknown-fields -format-error -alts",
        )
        .options(Inert, "-unix -version -help")
        .operands(&[Host, Value])
        .subcommands(&[text("list describe")])
        .examples(&[
            "grpcurl -plaintext -d {} a.example:443 b.example.S/M => host a.example",
            "grpcurl -protoset-out f -format-error a.example:443 list => host a.example; write f",
        ]),
    single_dash("lynx w3m links elinks")
        .values("-T -cols -o -width")
        .examples(&["lynx -dump https://a.example => host a.example"]),
];
