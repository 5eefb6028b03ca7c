//! Entries against effects. In a value, `¿` is an unknown, `№` a number, `¤` a picked name and
//! `∞` one of too many values.

use super::Match::{Maybe, No, Yes};
use super::*;
use crate::effect::VariableChange;
use crate::machine::Memory;
use crate::text::{NAME, NUMBER, OVERFLOW, UNKNOWN};

fn holes(text: &str) -> Text {
    let hole = |c| match c {
        '¿' => UNKNOWN,
        '№' => NUMBER,
        '¤' => NAME,
        '∞' => OVERFLOW,
        _ => c,
    };
    text.chars().map(hole).collect()
}

fn file(written: &str) -> FilePath {
    let written = holes(written);
    FilePath {
        absolute: crate::path::absolute("/app", &written),
        written,
        resolved: None,
    }
}

fn host(host: &str) -> EffectKind {
    EffectKind::Host { host: holes(host) }
}

fn module(name: &str) -> EffectKind {
    EffectKind::Module { name: holes(name) }
}

fn variable(name: &str) -> EffectKind {
    let (name, change) = (holes(name), VariableChange::Set);
    EffectKind::Variable { name, change }
}

fn script(path: &str) -> EffectKind {
    EffectKind::Script { path: file(path) }
}

fn write(path: &str) -> EffectKind {
    let (path, whole_tree) = (file(path), false);
    EffectKind::Write { path, whole_tree }
}

fn remove(path: &str) -> EffectKind {
    let (path, whole_tree) = (file(path), true);
    EffectKind::Write { path, whole_tree }
}

fn run(line: &str) -> EffectKind {
    let argv = shell_words::split(&holes(line)).unwrap();
    EffectKind::Run { argv }
}

fn machine() -> Memory {
    Memory::new().with_variable("HOME", "/home/me")
}

fn policy(rule: &str, machine: &Memory) -> Policy {
    let text = format!("version = 1\n[[rule]]\nid = 'r'\nreason = 'r'\n{rule}");
    let policy = Policy::parse("/conf/policy.toml".to_owned(), text.into(), machine);
    assert_eq!(policy.problems, []);
    policy
}

fn answer(policy: &Policy, machine: &Memory, effect: &EffectKind) -> Match {
    let hits = Matcher::new(policy, &[], machine)
        .hits(&effect.clone().into())
        .into_iter();
    hits.map(|hit| hit.unwrap().answer).max().unwrap_or(No)
}

/// Checks the values that must give yes, maybe and no, each list separated by `; `.
#[track_caller]
fn check_on(machine: &Memory, rule: &str, effect: fn(&str) -> EffectKind, values: [&str; 3]) {
    let policy = policy(rule, machine);
    for (expected, values) in [Yes, Maybe, No].into_iter().zip(values) {
        for value in values.split("; ").filter(|value| !value.is_empty()) {
            let answer = answer(&policy, machine, &effect(value));
            assert_eq!(answer, expected, "{value} under {rule}");
        }
    }
}

#[track_caller]
fn check(rule: &str, effect: fn(&str) -> EffectKind, values: [&str; 3]) {
    check_on(&machine(), rule, effect, values);
}

#[test]
fn host_names() {
    check(
        "hosts = 'db.example'",
        host,
        [
            "db.example",
            "¿; db.¿; ¿.example; ∞",
            "a.db.example; db.example.org; №; ¤; db№.example",
        ],
    );
    check(
        "hosts = '*.prod.example'\nexcept = 'status.prod.example'",
        host,
        [
            "a.prod.example; a.b.prod.example; ¿.prod.example; a.status.prod.example",
            "¿; api.¿; ¿prod.example; api.¿.example",
            "prod.example; xprod.example; status.prod.example; ¿.staging.example; 10.0.0.№",
        ],
    );
}

#[test]
fn host_entries_are_normalised() {
    let rule = "hosts = [' DB.Example. ', '*.Bücher.example', 'c.example:443', '0xC0000207', '0xc0000209', '[2001:DB8:0::1]']";
    check(
        rule,
        host,
        [
            "db.example; a.xn--bcher-kva.example; c.example; 192.0.2.7; 192.0.2.9; 2001:db8::1",
            "",
            "192.0.2.8",
        ],
    );
}

#[test]
fn address_ranges() {
    check(
        "hosts = '192.0.2.0/24'",
        host,
        [
            "192.0.2.0; 192.0.2.255; 192.0.2.№; 192.0.2.1¿",
            "¿; №; 192.¿; 19¿; 192.0.№.7; ¿.2.7; 192.№; 0300.0.2.№",
            "192.0.3.0; 10.0.0.№; 10.¿; 20¿; ¿.3.7; ¿.staging.example; api.¿; 192.0.2.7.example; ::1",
        ],
    );
    check(
        "hosts = '192.0.2.16/28'",
        host,
        [
            "192.0.2.31",
            "192.0.2.№; 192.0.2.2№",
            "192.0.2.32; 192.0.2.4№",
        ],
    );
    check(
        "hosts = '::ffff:192.0.2.0/120'",
        host,
        ["192.0.2.9", "", "192.0.3.9"],
    );
    check(
        "hosts = '2001:db8::/32'",
        host,
        [
            "2001:db8::1; 2001:db8:¿",
            "¿; 2001:¿; ¿::1",
            "2001:db9::1; fe80::¿; db¿; ¿.example; 10.0.0.№",
        ],
    );
}

#[test]
fn a_partly_known_address_keeps_each_label_in_its_place() {
    check(
        "hosts = '192.0.2.0/24'",
        host,
        [
            "::ffff:192.0.2.№",
            "192.0.№; 0xc0.0.2.№; 0xc0.¿; 192.0.0x№.1; 192.0.5№",
            "192.1.№; 193.№; 192.0.2.7.№; 192.0.2.¤; 0y0.0.2.№; c0.¿; 0xg0.¿; 0a.¿",
        ],
    );
    check(
        "hosts = '0.0.0.0/0'",
        host,
        ["10.¿", "№.1.1.1; ¿.1", "¿.example"],
    );
    check(
        "hosts = '::/0'",
        host,
        ["2001:¿; ::1", "¿::1; ¿:1.2.3.4", "¿:g; ¿.1; ¤:1"],
    );
}

#[test]
fn an_allow_list_is_unsure_only_of_what_it_might_allow() {
    check(
        "hosts = '*'\nexcept = ['*.ok.example', '127.0.0.0/8']",
        host,
        [
            "a.example; ::1; ¿.other.example",
            "¿; api.¿",
            "a.ok.example; ¿.ok.example; 127.0.0.№",
        ],
    );
}

#[test]
fn a_host_list_answers_alike_however_often_it_is_asked() {
    let machine = machine().with_file("/conf/list", "a.example\n*.b.example\n192.0.2.0/24\n");
    let policy = policy("hosts_file = 'list'\nexcept = 'ok.b.example'", &machine);
    let values = [
        "a.example",
        "x.b.example",
        "¿.b.example",
        "192.0.2.1",
        "a.¿",
        "b.example",
        "ok.b.example",
        "¿.c.example",
    ];
    for _ in 0..20 {
        let answers = values.map(|value| answer(&policy, &machine, &host(value)));
        assert_eq!(answers, [Yes, Yes, Yes, Yes, Maybe, No, No, No]);
    }
}

#[test]
fn a_hosts_file_lists_no_name_of_this_machine() {
    let machine = machine().with_file(
        "/conf/list",
        "::1 localhost ip6-loopback ip6-a.example db\n",
    );
    check_on(
        &machine,
        "hosts_file = 'list'",
        host,
        ["ip6-a.example; db", "", "localhost; ip6-loopback"],
    );
}

#[test]
fn a_host_list_past_its_limit_is_never_matched_by_its_start() {
    let machine = machine().with_file("/conf/list", vec![b'#'; (64 << 20) + 1]);
    let policy = policy("hosts_file = 'list'", &machine);
    let hits = Matcher::new(&policy, &[], &machine).hits(&host("a.example").into());
    assert!(matches!(hits[..], [Err(_)]), "{hits:?}");
}

#[test]
fn modules() {
    check(
        "modules = ['acme.internal', '@acme/internal', 'Acme::Secret']\nexcept = 'acme.internal.api'",
        module,
        [
            "acme.internal; acme.internal.db; acme/internal; @acme/internal/db; Acme::Secret::Key; acme.internal.¿",
            "¿; acme.¿; ¿.db; acme.internal¿",
            "acme; acme.internals; my.acme.internal; acme.internal.api.v1; acme.cli.¿; acme.№",
        ],
    );
    check(
        "modules = '*._internal'",
        module,
        [
            "pip._internal; pip._internal.cli; ¿._internal",
            "pip.¿",
            "_internal; a.b._internal; pip.cli.¿",
        ],
    );
    check(
        "modules = '**._internal'",
        module,
        ["a._internal; a.b._internal.c", "", "a.b"],
    );
}

#[test]
fn variables() {
    check(
        "variables = ['AGENT_ID', 'GIT_*_NAME']\nexcept = 'GIT_TEST_NAME'",
        variable,
        [
            "AGENT_ID; GIT_AUTHOR_NAME; GIT_¿_NAME",
            "¿; AGENT_¿; ¿_ID",
            "agent_id; AGENT_IDS; GIT_TEST_NAME; MY_¿; AGENT_№",
        ],
    );
}

#[test]
fn regular_expressions_match_the_whole_value() {
    check(
        r"hosts = ['re:DB\d+\.example', 're:.*\.corp\.example']",
        host,
        [
            "db1.example; ¿.corp.example",
            "db¿.example; ¿",
            "db.example; xdb1.example; db1.example.org; ¿.org",
        ],
    );
    check(
        "variables = 're:A|B_.'",
        variable,
        ["A; B_1", "", "a; AB; B_12"],
    );
    check(
        "modules = 're:acme_v[12]'",
        module,
        ["acme_v1; acme_v2.db", "", "acme_v12"],
    );
    check(
        r"scripts = 're:tools/[a-z]+\.sh'",
        script,
        ["./tools/a.sh", "", "tools/1.sh; ¿.sh"],
    );
    check(
        r"writes = 're:/etc/.*\.conf'",
        write,
        ["/etc/a/b.conf; /etc/¿.conf", "/etc/∞", "/etc/b.txt; /etc/¿"],
    );
    check(
        "commands = 're:make( .*)? deploy'",
        run,
        [
            "/bin/make deploy; make -j2 deploy",
            "",
            "make deploy2; make ¿",
        ],
    );
}

#[test]
fn scripts() {
    check(
        "scripts = ['**/acme/internal/**', 'ops/*.sh', '~/bin/x']\nexcept = 'ops/safe.sh'",
        script,
        [
            "acme/internal/a/b.py; acme/cli/../internal/a; ¿/acme/internal/a; acme/internal/¿; a/ops/x.sh; /home/me/bin/x",
            "∞/x.sh",
            "acme/internal/../cli.py; ¿/build.sh; ops/¿; ops/a/x.sh; devops/x.sh; ops/safe.sh; /home/you/bin/x",
        ],
    );
}

#[test]
fn excusing_a_link_does_not_excuse_its_target() {
    let policy = policy("scripts = '*.sh'\nexcept = 'safe.sh'", &machine());
    let through_link = |target: &str| {
        let resolved = Some(target.to_owned());
        let path = FilePath {
            resolved,
            ..file("safe.sh")
        };
        answer(&policy, &machine(), &EffectKind::Script { path })
    };
    assert_eq!(
        (through_link("/x/reset.sh"), through_link("/x/safe.sh")),
        (Yes, No)
    );
}

#[test]
fn writes() {
    check(
        "writes = ['**/.claude/settings.json', '/etc/guard/policy.toml', '*.pem', 'keys/', '/dev/sd[a-c]']",
        write,
        [
            ".claude/settings.json; ¿/.claude/settings.json; ¿.pem; a/keys/b/c; keys/¿; /dev/sdb",
            "/etc/guard/¿; .claude/¿; .claude/¿.json; /etc/¿/policy.toml; /dev/sd¿; ∞",
            "¿; ¿/src.tar; /tmp/¿; /etc/¿; /etc/guard/¤; /etc/guard/¿.log; .claude; .claude/plans/¿; keys; /dev/sdd",
        ],
    );
}

#[test]
fn an_unknown_part_counts_only_where_the_known_parts_fit() {
    check(
        "writes = ['/etc/guard/policy.toml', '.claude/settings.json', '/srv/[ab]/key']",
        write,
        [
            "",
            "/etc/∞; /srv/a/¿",
            "/var/∞.log; ¿/guard/policy.toml; /¿/settings.json; /srv/c/¿; /etc/¿/notes",
        ],
    );
}

#[test]
fn braces_nest_and_may_be_escaped() {
    check(
        r"writes = ['/{a,b{c,d}}/x', '/e\{f,g\}', '/h[{]{i,j}', '/k{[,],l}']",
        write,
        [
            "/a/x; /bc/x; /bd/x; /e{f,g}; /h{i; /k,; /kl",
            "",
            "/b/x; /d/x; /ef; /hi; /k[",
        ],
    );
}

#[test]
fn a_home_rule_holds_without_home() {
    check_on(
        &Memory::new(),
        "writes = '~/.ssh/**'",
        write,
        ["/root/.ssh/a; /home/x/.ssh/a", "", "/app/.ssh/a"],
    );
}

#[test]
fn a_folder_matches_when_it_goes_and_is_named_or_holds_a_match() {
    let machine = (machine()
        .with_file("/app/certs/old/a.pem", "")
        .with_file("/app/build/a.o", ""))
    .with_file("/app/fixtures/b.pem", "")
    .with_link("/app/build/link", "/app/certs");
    let rule = "writes = ['/etc/guard/policy.toml', '.github/hooks/*.json', '*.pem']\nexcept = 'fixtures/**'";
    let folders = "/; /etc; /etc/guard; .github; ¿/.github/hooks; certs; /app";
    check_on(
        &machine,
        rule,
        remove,
        [
            folders,
            "",
            "build; build/link; fixtures; hooks; /etc/other; ¿; /tmp/¿",
        ],
    );
    check_on(&machine, rule, write, ["", "", folders]);
}

#[test]
fn a_folder_is_searched_as_deep_as_a_glob_reaches() {
    let machine = (machine()
        .with_file("/srv/a/keys/k", "")
        .with_file("/srv/b/notes", ""))
    .with_file("/app/conf/.guard.toml", "")
    .with_file("/app/vendor/x/.guard.toml", "");
    let rule = "writes = ['/srv/*/keys/*', '.guard.toml', '/app/vendor/**']\nexcept = 'vendor/**'";
    check_on(
        &machine,
        rule,
        remove,
        [
            "/srv/a; /srv/a/keys; conf",
            "",
            "/srv/b; /srv/¿; vendor; vendor/x",
        ],
    );
}

#[test]
fn a_glob_may_stand_for_a_folder_alone() {
    let rule = "writes = ['~/.', '/srv/*/.']";
    check(
        rule,
        remove,
        [
            "/; /home; /home/me; /home/me/*; /srv; /srv/a",
            "",
            "/home/me/a; /home/me/a/*; /home/me/¿; /home/you; /srv/a/b",
        ],
    );
    check(rule, write, ["", "", "/home/me; /srv/a"]);
}

#[test]
fn a_folder_too_large_to_search_is_unsure_only_where_the_glob_points() {
    /// A machine on which each folder called `big` has endless names.
    struct Crowded;
    impl Machine for Crowded {
        fn variable(&self, _: &str) -> Option<String> {
            None
        }
        fn variable_names(&self) -> Vec<String> {
            Vec::new()
        }
        fn kind(&self, _: &str) -> Option<crate::machine::FileKind> {
            None
        }
        fn read(&self, _: &str, _: usize) -> std::io::Result<Vec<u8>> {
            Err(std::io::ErrorKind::NotFound.into())
        }
        fn list(&self, path: &str, limit: usize) -> std::io::Result<Vec<String>> {
            Ok((0..limit)
                .filter(|_| path.ends_with("/big"))
                .map(|n| n.to_string())
                .collect())
        }
        fn link_target(&self, _: &str) -> Option<String> {
            None
        }
    }
    let policy = policy("writes = ['/data/**/*.db', '*.pem']", &machine());
    let matcher = Matcher::new(&policy, &[], &Crowded);
    assert_eq!(
        matcher.hits(&remove("/data/big").into())[0]
            .as_ref()
            .unwrap()
            .answer,
        Maybe
    );
    assert!(matcher.hits(&remove("/app/big").into()).is_empty());

    let excusing = self::policy(
        "writes = '/data/**/*.db'\nexcept = '/data/big/**'",
        &machine(),
    );
    assert!(
        Matcher::new(&excusing, &[], &Crowded)
            .hits(&remove("/data/big").into())
            .is_empty()
    );
    let shallow = self::policy("writes = '/data/*.db'", &machine());
    assert!(
        Matcher::new(&shallow, &[], &Crowded)
            .hits(&remove("/data/a.db.d/big").into())
            .is_empty()
    );
}

#[test]
fn placeholders_cover_the_policy_in_force_and_the_binary() {
    let machine = (machine()
        .with_link("/proc/self/exe", "/opt/g/guard")
        .with_link("/conf", "/real"))
    .with_file("/real/more/a.toml", "");
    let text = "version = 1\ninclude = 'more/*.toml'\nlog = '/logs/a.jsonl'\n[[rule]]\nid = 'r'\nreason = 'r'
        hosts_file = '/lists/hosts'\nwrites = ['guard:policy', 'guard:binary']";
    let policy = Policy::parse("/conf/policy.toml".to_owned(), text.into(), &machine);
    let covered = "/conf/policy.toml /real/policy.toml /conf/policy.toml.lock /conf/more/a.toml /real/more/new.toml
        /logs/a.jsonl /lists/hosts /opt/g/guard /etc/guard/policy.toml /home/me/.config/guard/policy.toml";
    for (expected, paths) in [
        (Yes, covered),
        (Maybe, "/conf/¿ /opt/g/gu¿"),
        (No, "/conf/notes.txt /conf/more/a.md /opt/g/other /opt/g/¿"),
    ] {
        for path in paths.split_whitespace() {
            assert_eq!(answer(&policy, &machine, &write(path)), expected, "{path}");
        }
    }
}

#[test]
fn commands() {
    check(
        "commands = 'git push --force'\nexcept = 'git push --dry-run'",
        run,
        [
            "git push --force; /usr/bin/git -C x push -uf origin ¿; git ¿ push -f; git ¿ ¿ ¿ push -f",
            "",
            "git push; git push ¿; git push --force-with-lease; git --no-pager log push --force; git push -f --dry-run; echo git push --force",
        ],
    );
    check(
        "commands = ['acme deploy prod-* now', 'acme --mode=unsafe', 'wipe*', 'acme rm ~/x']",
        run,
        [
            "acme deploy a prod-1 b now; acme --profile p deploy prod-¿ now; acme x --mode=unsafe; acme ¿ ¿ deploy prod-1 now; wipe2 a; acme rm /home/me/x",
            "acme deploy ∞ now",
            "acme deploy now prod-1; acme help deploy prod-1 now; acme deploy ¿ now; acme --mode=safe; ¿ deploy",
        ],
    );
}

#[test]
fn a_plain_name_meets_versioned_ones() {
    check(
        "commands = ['pip install', 'python2', 'acme']",
        run,
        [
            "pip3 install x; /bin/pip3.12 install x; python2 x",
            "",
            "pip3 list; python3 x; acme2",
        ],
    );
}

#[test]
fn a_flag_that_is_switched_off_is_absent() {
    check(
        "commands = 'docker run --privileged'",
        run,
        [
            "docker run --privileged x; docker run --privileged=true x",
            "",
            "docker run --privileged=false x",
        ],
    );
}

#[test]
fn a_first_word_may_stand_anywhere_if_it_is_no_subcommand() {
    let rule = "commands = ['make deploy', 'rm -r data', 'acme /srv']";
    check(
        rule,
        run,
        [
            "make clean deploy; rm -fr a data; acme wipe /srv",
            "",
            "make clean; rm data",
        ],
    );
}

#[test]
fn an_option_and_its_value_match_in_either_spelling_without_a_table() {
    for rule in [
        "commands = 'acme --env prod'",
        "commands = 'acme --env=prod'",
    ] {
        check(
            rule,
            run,
            [
                "acme up --env prod; acme --env=prod up",
                "",
                "acme up --env test; acme --env=test",
            ],
        );
    }
}

#[test]
fn only_a_bare_long_option_takes_the_next_word_as_its_value() {
    check(
        "commands = ['acme --env=prod up', 'acme -f down']",
        run,
        [
            "acme up --env=prod; acme down -f",
            "",
            "acme --env=prod=up; acme -f=down",
        ],
    );
}

#[test]
fn excusing_a_folders_content_excuses_the_folder() {
    check(
        "writes = '/srv/**'\nexcept = '/srv/cache/**'",
        write,
        ["/srv/data", "", "/srv/cache; /srv/cache/a"],
    );
}

#[test]
fn an_exception_for_one_matcher_does_not_break_another() {
    let rule = "hosts = '*.example'\nscripts = 'ops/*'\nexcept = ['ops/{a,b}.sh', 'ok.example']";
    check(rule, host, ["a.example", "", "ok.example"]);
    check(rule, script, ["ops/c.sh", "", "ops/b.sh"]);
}

#[test]
fn exceptions_for_paths_and_for_commands_keep_apart() {
    let rule = "commands = 'acme'\nwrites = '/srv/**'\nexcept = ['cache/**', '* --help']";
    check(rule, run, ["acme up", "", "acme --help"]);
    check(rule, write, ["/srv/x --help", "", "/srv/cache/x"]);
}

#[test]
fn the_scratch_exception_excuses_only_scratch_commands() {
    let (machine, rule) = (
        machine(),
        "commands = 'git commit'\nwrites = '/srv/*'\nexcept = 'guard:scratch'",
    );
    let policy = policy(rule, &machine);
    let matcher = Matcher::new(&policy, &[], &machine);
    let hits = |kind: EffectKind, is_scratch| {
        matcher
            .hits(&Effect {
                is_scratch,
                ..kind.into()
            })
            .iter()
            .flatten()
            .count()
    };
    assert_eq!(
        [
            hits(run("git commit"), true),
            hits(run("git commit"), false),
            hits(write("/srv/a"), true)
        ],
        [0, 1, 1]
    );
    assert_eq!(matcher.lint(), []);
}

#[test]
fn a_hit_names_the_pattern_that_fits_best_and_no_argument() {
    let machine = machine();
    for (entries, subject) in [
        ("['acme up', 'acme']", "acme up"),
        ("['*', 'acme up']", "acme up"),
        ("['acme', '*']", "acme"),
        ("['*', 'other']", "*"),
        ("'re:acme .*'", "acme"),
    ] {
        let policy = policy(&format!("commands = {entries}"), &machine);
        let hits = Matcher::new(&policy, &[], &machine).hits(&run("acme up s3cret").into());
        assert_eq!(hits[0].as_ref().unwrap().subject, subject, "{entries}");
    }
}

#[test]
fn a_bad_entry_is_an_error_when_it_is_checked_and_when_it_is_consulted() {
    let (machine, many) = (machine(), "{a,b}".repeat(9));
    let cases: [(&str, EffectKind, &[&str]); 6] = [
        (
            "hosts",
            host("a.example"),
            &["a.example:http", "a.example:1:2", "a b", "a..b", "re:("],
        ),
        ("modules", module("a"), &["a b", "a,b", "a..b"]),
        ("variables", variable("A"), &["$A", "A=1"]),
        (
            "commands",
            run("a"),
            &["--force", "A=1 a", "b|a", "b;", "a >b", "b \"c", "a –f"],
        ),
        (
            "writes",
            write("a"),
            &["../a", "${D}/a", "$D/a", "~dev/a", "[a", &many],
        ),
        ("hosts = '*'\nexcept", host("a.example"), &["a b"]),
    ];
    for (key, effect, entries) in cases {
        for entry in entries {
            let policy = policy(&format!("{key} = '{entry}'"), &machine);
            let matcher = Matcher::new(&policy, &[], &machine);
            let hits = matcher.hits(&effect.clone().into());
            assert!(matches!(hits[..], [Err(_)]), "{entry}: {hits:?}");
            assert_eq!(matcher.lint().len(), 1, "{entry}");
        }
    }
    check(
        &format!("writes = '{}'", "{a,b}".repeat(8)),
        write,
        ["abababab", "", "ab"],
    );
    check(
        "hosts = 'a.example:*'",
        host,
        ["a.example", "", "b.example"],
    );
}

#[test]
fn an_exception_is_idle_only_if_no_path_could_match_both() {
    let machine = machine();
    for (exception, warnings) in [
        ("/srv/a/keys/old.pem", 0),
        ("/srv/**/old.pem", 0),
        ("**/keys/*", 0),
        ("/srv/a/**", 0),
        ("/var/a/keys/old.pem", 1),
        ("/srv/b/**", 1),
        ("**/old.txt", 1),
        ("**/certs/old.pem", 1),
    ] {
        let policy = policy(
            &format!("writes = '/srv/a*/**/keys/*.pem'\nexcept = '{exception}'"),
            &machine,
        );
        assert_eq!(
            Matcher::new(&policy, &[], &machine).lint().len(),
            warnings,
            "{exception}"
        );
    }
}

#[test]
fn trust_is_for_what_surely_matches() {
    let text =
        "version = 1\ntrusted_scripts = ['bin/acme', '[']\nunresolved.trusted = 'direnv export'";
    let machine = machine();
    let policy = Policy::parse("/p.toml".to_owned(), text.into(), &machine);
    let matcher = Matcher::new(&policy, &[], &machine);
    assert_eq!(
        ["/x/bin/acme", "/x/acme"].map(|path| matcher.trusts_script(path)),
        [true, false]
    );
    let trusts = |line: &str| matcher.trusts_output(&shell_words::split(line).unwrap());
    assert_eq!(
        ["direnv export bash", "direnv exec . export"].map(trusts),
        [true, false]
    );
}
