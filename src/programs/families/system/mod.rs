//! System packages, services and look-ups. The names that they are asked about are data.

use super::notation::*;

/// A package manager. Options that it does not list stay unexplained: they name proxies and mirrors.
const fn manager(names: &'static str) -> Spec {
    row(names).first_word(Subcommand).operands(&[Value])
}

/// Subcommands that download, and may be given a package or a repository by its URL.
const fn fetching(names: &'static str) -> Spec {
    online(names).operands(&[Package])
}

/// The `@server` of dig's kin.
fn server_after_at(call: &mut Call) {
    let operands = call.operands().into_iter();
    (operands.filter_map(|word| word.strip_prefix('@'))).for_each(|one| call.contacts.hosts(one));
}

fn logger(call: &mut Call) {
    let file = call.value(opt!("logger -f"));
    let mut message = secret_words(call.scan.words);
    if file.is_some() || call.operands().is_empty() {
        message += &call.secrets_of(file.as_slice());
    }
    match call.has(opt!("logger -n")) {
        true => call.sends(message),
        false => call.disclose(message, Form::Changed, Outlet::Store("the system's log")),
    }
}

pub const ROWS: &[Spec] = &[
    manager("apt apt-get aptitude")
        .options(Argument, "-o|--option")
        .values("-t|--target-release|--default-release -c|--config-file")
        .flags(
            "-y|--yes|--assume-yes -q|--quiet -f|--fix-broken -m|--fix-missing -d|--download-only \
             -s|--simulate|--dry-run --no-install-recommends --install-suggests --reinstall \
             --purge --auto-remove --only-upgrade --allow-downgrades --allow-unauthenticated \
             --installed --upgradable",
        )
        .subcommands(&[fetching(
            "install reinstall update upgrade dist-upgrade full-upgrade download source build-dep",
        )])
        .examples(&[
            "apt-get install -y curl a.example => maybe nothing",
            "http_proxy=http://p.example apt update => host p.example",
            "http_proxy=http://p.example apt remove ssh a.example => maybe nothing",
            "apt -o Acquire::http::Proxy=http://p.example update => maybe host p.example",
        ]),
    manager("dnf yum microdnf zypper")
        .values("--enablerepo --disablerepo --repo|--repoid -x|--exclude --releasever")
        .flags("-y|--assumeyes -q|--quiet -n|--non-interactive --refresh --allowerasing --nodocs")
        .subcommands(&[fetching(
            "install|in localinstall reinstall update|up upgrade downgrade makecache check-update \
             download refresh|ref addrepo|ar",
        )])
        .examples(&[
            "dnf install -y curl https://a.example/b.rpm => host a.example",
            "dnf config-manager --add-repo https://a.example/r => host a.example",
        ]),
    manager("apk")
        .options(Package, "-X|--repository")
        .values("-t|--virtual")
        .flags("--no-cache -U|--update-cache -u|--upgrade -q|--quiet -v|--verbose")
        .subcommands(&[fetching("add update upgrade fetch fix")])
        .examples(&[
            "apk add -X https://a.example/m curl b.example => host a.example; maybe nothing",
        ]),
    manager("brew")
        .note(StartUp, "shellenv")
        .flags("--cask --formula -f|--force -q|--quiet -v|--verbose --HEAD")
        .subcommands(&[
            fetching("install reinstall upgrade update fetch tap").options(
                Url,
                "$HOMEBREW_API_DOMAIN $HOMEBREW_ARTIFACT_DOMAIN $HOMEBREW_BOTTLE_DOMAIN",
            ),
        ])
        .examples(&[
            "brew install --cask ssh a.example => maybe nothing",
            "brew tap a/b https://a.example/b => host a.example",
        ]),
    manager("snap flatpak port")
        .note(Verb, "snap port")
        .flags("-y|--assumeyes --classic --user --system --if-not-exists")
        .subcommands(&[
            fetching("install refresh update upgrade remote-add"),
            row("run").with(RunsAnyCode),
        ])
        .examples(&["flatpak remote-add r https://a.example/r => host a.example"]),
    fetching("pacman yay paru")
        .flags(
            "-S|--sync -R|--remove -Q|--query -U|--upgrade -F|--files -y|--refresh -u -s -i -l -q \
             -c -n --needed --noconfirm",
        )
        .examples(&["pacman -Syu --needed curl a.example => maybe nothing"]),
    text("rpm")
        .operands(&[Package])
        .examples(&["rpm -Uvh https://a.example/b.rpm => host a.example"]),
    text("dpkg dpkg-query dpkg-deb apt-cache apt-mark apt-file update-alternatives")
        .options(Hook, "--pre-invoke --post-invoke --status-logger")
        .examples(&["dpkg -l curl a.example => maybe nothing"]),
    text("systemctl hostnamectl loginctl timedatectl")
        .first_word(Subcommand)
        .options(Host, "-H|--host")
        .values(
            "-M|--machine -t|--type -p|--property -P -s|--signal -n|--lines -o|--output --state \
             --job-mode --kill-whom --what --root --image",
        )
        .subcommands(&[row("set-environment").operands(&[Assignment])])
        .examples(&[
            "systemctl -H u@a.example restart ssh b.example => host a.example; maybe nothing",
            "systemctl --user set-environment A=1 => set A",
        ]),
    text("journalctl dmesg ss netstat ifconfig route iptables ip6tables nft ufw ipcalc")
        .note(Verb, "route ss nft")
        .examples(&["journalctl -u ssh -g a.example => maybe nothing"]),
    text("logger")
        .with(Prefixes)
        .options(Host, "-n|--server")
        .reads("-f|--file")
        .values("-p|--priority -P|--port -S|--size -t|--tag -u|--socket")
        .does(logger)
        .examples(&["logger -t a -n b.example https://c.example => host b.example"]),
    text("nslookup")
        .with(Echoes)
        .with(SingleDash)
        .operands(&[Value, Host, Value])
        .examples(&[
            "nslookup -type=mx a.example => maybe nothing",
            "nslookup a.example b.example => host b.example",
        ]),
    text("host")
        .with(Echoes)
        .note(Verb, "host")
        .values("-c -m -N -p -R -t -W")
        .operands(&[Value, Host, Value])
        .examples(&[
            "host -t mx a.example => maybe nothing",
            "host a.example b.example => host b.example",
        ]),
    text("drill delv kdig doggo")
        .with(Echoes)
        .note(Verb, "drill")
        .does(server_after_at)
        .examples(&["drill mx a.example @b.example => host b.example; maybe nothing"]),
    text("whois")
        .with(Echoes)
        .options(Host, "-h|--host|$WHOIS_SERVER")
        .values("-p|--port -g -i -q -s -t -T -v")
        .examples(&["whois -h a.example b.example => host a.example; maybe nothing"]),
    text("getent resolvectl dscacheutil")
        .with(Echoes)
        .examples(&["getent hosts a.example => maybe nothing"]),
];
