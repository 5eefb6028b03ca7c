//! Programs for keys, passwords and encryption. To encrypt a secret is to encode it.

mod outputs;

use super::notation::*;

const TLS_FILES: &str = "-CAfile -cert -key -sess_in -issuer -cert_chain -chainCAfile -verifyCAfile \
    -CRL -early_data";

pub const ROWS: &[Spec] = &[
    text("openssl")
        .with(SingleDash)
        .network(Direct)
        .options(Written, "-out -keyout")
        .reads("-in -inkey -key -signkey -CA -CAkey -CAfile -certfile -config -extfile -kfile -sign -signature")
        .credentials("-k -K -hmac")
        .parameters("-pass -passin -passout -password")
        .flags("-noout -pubout -pubin -text -nokeys -export")
        .does(outputs::openssl)
        .subcommands(&[
            row("s_client s_time ocsp")
                .options(Host, "-connect -host -proxy -url")
                .options(Written, "-sess_out -keylogfile -msgfile")
                .reads(TLS_FILES)
                .credentials("-psk")
                .values(
                    "-servername -port -CApath -cipher -ciphersuites -starttls -alpn -verify \
                     -verify_hostname -name -unix -bind -curves -groups -time -CAstore -certform \
                     -keyform -proxy_user -proxy_pass -psk_identity -xmpphost -nextprotoneg -sigalgs \
                     -min_protocol -max_protocol -verify_depth -verify_ip -verify_email -nameopt",
                )
                .flags("-showcerts -quiet -brief -crlf -ign_eof -status -debug -msg -state")
                .operands(&[Host]),
            text("base64").flags("-d -A").does(outputs::base64),
            text("passwd").with(CredentialOnInput).values("-salt").operands(&[Credential]),
        ])
        .examples(&[
            "openssl s_client -servername b.example -connect a.example:443 => host a.example",
            "openssl x509 -in a.example =>",
            "openssl base64 -d <<< eA== => print x",
            "openssl s_client -cert_chain c.pem -sess_out f a.example:443 => host a.example; write \
             f",
        ]),
    text("ssh-keygen")
        .credentials("-N -P")
        .parameters("-f -F -r -Y")
        .reads("-s")
        .values("-a -b -C -D -E -I -m -M -n -O -R -t -V -w -z -Z")
        .flags("-B -e -i -l -L -Q -y")
        .does(outputs::key_file)
        .examples(&[
            "ssh-keygen -R a.example => maybe nothing",
            "ssh-keygen -C a.example -qf k => write k; maybe nothing",
            "ssh-keygen -lf k =>",
        ]),
    text("ssh-add")
        .values("-E -e -H -h -S -s -t")
        .operands(&[Read])
        .examples(&["ssh-add -h a.example k => maybe nothing"]),
    text("mkcert")
        .with(SingleDash)
        .options(Written, "-cert-file -key-file -p12-file")
        .examples(&["mkcert -key-file k a.example => write k; maybe nothing"]),
    text("gpg")
        .options(Host, "--keyserver")
        .options(Url, "--fetch-keys")
        .options(Written, "-o|--output")
        .reads("--passphrase-file --keyring -f|--recipient-file")
        .values("-r|--recipient -u|--local-user --homedir --cipher-algo --pinentry-mode --passphrase-fd")
        .credentials("--passphrase")
        .flags(
            "-c|--symmetric -e|--encrypt -d|--decrypt -s|--sign --clear-sign|--clearsign --enarmor \
             --dearmor -a|--armor -b|--detach-sign --import --verify --show-keys",
        )
        .does(outputs::gpg)
        .examples(&["gpg --keyserver hkps://a.example --search-keys b.example => host a.example"]),
    text("age")
        .note(Verb, "age")
        .with(Filter)
        .options(Written, "-o|--output")
        .reads("-i|--identity -R|--recipients-file")
        .values("-r|--recipient")
        .operands(&[Shown])
        .examples(&["age -r a -o g f => write g"]),
    text("keytool")
        .with(SingleDash)
        .options(Host, "-sslserver")
        .reads("-keystore -srckeystore")
        .examples(&[
            "keytool -importcert -alias a.example => maybe nothing",
            "keytool -printcert -sslserver a.example:443 => host a.example",
        ]),
    text("htpasswd")
        .options(AsksCredential, "-i")
        .values("-C")
        .flags("-n -v")
        .operands(&[Parameter, Credential])
        .does(outputs::htpasswd)
        .examples(&["htpasswd -bc f u p => write f", "htpasswd -nb u p =>"]),
    unscanned("passwd chpasswd").with(CredentialOnInput),
];
