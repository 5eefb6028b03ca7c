//! The configuration and input files of network clients.

use super::*;

const SSH_CONFIG: &str = "
Include more
Host db !db-test db-*
    HostName %h.prod.example
Host inner
    HostName inner.staging.example
    ProxyJump db
Host piped
    ProxyCommand ssh -W %h:%p db
Host old.prod.example
    HostName new.staging.example
Host *.looped.example
    ProxyCommand ssh -W %h:%p gate.looped.example
";

#[test]
fn ssh_aliases_are_followed() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.home.join(".ssh/config"), SSH_CONFIG);
    sandbox.write(
        sandbox.home.join(".ssh/more"),
        "Host extra\nHostname=192.0.2.1\n",
    );
    sandbox.write("other", "Host box\n  HostName box.prod.example\n");
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "ssh me@db uptime"),
            (HOSTS, "scp f db-2:"),
            (HOSTS, "rsync -a d/ inner:d/"),
            (HOSTS, "sftp piped"),
            (HOSTS, "git clone extra:app.git"),
            (HOSTS, "ssh -F other box uptime"),
            (ALLOWED, "ssh -F other db uptime"),
            (ALLOWED, "ssh db-test uptime; ssh box uptime"),
            (ALLOWED, "ssh old.prod.example uptime"),
            (ALLOWED, "ssh a.looped.example uptime"),
        ],
    );
}

#[test]
fn lists_and_configuration_files_name_hosts() {
    let sandbox = Sandbox::new();
    sandbox.write("live.cfg", "silent\nurl = \"https://api.prod.example/\"\n");
    sandbox.write(
        "stage.cfg",
        "# url = api.prod.example\n-e https://api.prod.example\n",
    );
    sandbox.write("urls", "https://docs.example/\nhttps://api.prod.example/\n");
    sandbox.write(
        "live.txt",
        "--extra-index-url https://pypi.prod.example/simple\nrich\n",
    );
    sandbox.write(
        "stage.txt",
        "rich  # not from https://pypi.prod.example/simple\n",
    );
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "curl -K live.cfg"),
            (HOSTS, "wget -i urls"),
            (HOSTS, "grep -v docs urls | xargs -n1 curl"),
            (HOSTS, "pip install -r live.txt"),
            (
                HOSTS,
                "echo 'proxy = 192.0.2.1' > ~/.curlrc; curl docs.example",
            ),
            (UNRESOLVED, "list-urls | wget -i -"),
            (ALLOWED, "curl -K stage.cfg docs.example"),
            (ALLOWED, "head -1 urls | xargs curl"),
            (ALLOWED, "pip install -r stage.txt; wget -i absent"),
        ],
    );
}

#[test]
fn an_unknown_argument_is_unresolved_only_where_it_could_be_a_host() {
    assert_rules(
        &Sandbox::new(),
        &[
            (UNRESOLVED, r#"git clone "$(tool)""#),
            (UNRESOLVED, r#"scp f "$(tool)""#),
            (UNRESOLVED, r#"docker pull "$(tool)""#),
            (UNRESOLVED, "curl -o x.sh docs.example/x.sh && sh x.sh"),
            (UNRESOLVED, "wget docs.example/x.py && python3 x.py"),
            (
                ALLOWED,
                r#"x=$(tool); gh pr view $x; pip install "$x"; npm run t -- $x"#,
            ),
            (
                ALLOWED,
                r#"x=$(tool); docker run --name $x img; docker exec "$x" ls"#,
            ),
            (
                ALLOWED,
                r#"x=$(tool); curl -H "$x" docs.example; scp "$x" docs.example:"#,
            ),
            (
                ALLOWED,
                r#"x=$(tool); rsync -a "$x/" "$x.bak/"; timeout "$x" make"#,
            ),
        ],
    );
}

#[test]
fn an_ssh_include_may_have_wildcards() {
    let sandbox = Sandbox::new();
    for (file, content) in [
        ("config", "Include conf.d/*.conf ~/.ssh/conf?g"),
        ("conf.d/1.conf", "Host first\nHostName a.staging.example"),
        (
            "conf.d/2.conf",
            "Host first second\nHostName b.prod.example",
        ),
        ("conf.d/3.off", "Host third\nHostName c.prod.example"),
    ] {
        sandbox.write(sandbox.home.join(".ssh").join(file), content);
    }
    assert_rules(
        &sandbox,
        &[
            (HOSTS, "ssh second"),
            (HOSTS, "cd ~/.ssh/conf.d; cp 3.off 3.conf; ssh third"),
            (ALLOWED, "ssh first; ssh third"),
        ],
    );
}
