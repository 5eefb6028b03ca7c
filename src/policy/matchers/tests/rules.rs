//! What holds across matchers: exceptions, bad entries and trust.

use super::*;
use crate::model::trust::Trust;

#[test]
fn excusing_a_folders_content_excuses_the_folder() {
    under("writes = '/srv/**'\nexcept = '/srv/cache/**'", write)
        .gives(Yes, "/srv/data")
        .gives(No, "/srv/cache; /srv/cache/a");
}

#[test]
fn an_exception_for_one_matcher_does_not_break_another() {
    let rule = "hosts = '*.example'\nscripts = 'ops/*'\nexcept = ['ops/{a,b}.sh', 'ok.example']";
    under(rule, host)
        .gives(Yes, "a.example")
        .gives(No, "ok.example");
    under(rule, script)
        .gives(Yes, "ops/c.sh")
        .gives(No, "ops/b.sh");
}

#[test]
fn exceptions_for_paths_and_for_commands_keep_apart() {
    let rule = "commands = 'acme'\nwrites = '/srv/**'\nexcept = ['cache/**', '* --help']";
    under(rule, run)
        .gives(Yes, "acme up")
        .gives(No, "acme --help");
    under(rule, write)
        .gives(Yes, "/srv/x --help")
        .gives(No, "/srv/cache/x");
}

#[test]
fn the_scratch_exception_excuses_only_scratch_effects() {
    let (machine, rule) = (
        machine(),
        "commands = 'git commit'\nwrites = '/srv/*'\nexcept = 'guard:scratch'",
    );
    let policy = policy(rule, &machine);
    let matcher = Rules::new(&policy, &[], &machine);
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
            hits(write("/srv/a"), false)
        ],
        [0, 1, 1]
    );
    assert_eq!(matcher.lint("/app"), []);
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
        ("variables", variable("A"), &["$A", "=1", "A B=1"]),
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
            let matcher = Rules::new(&policy, &[], &machine);
            let effect = effect.clone().into();
            let hits = matcher.hits(&effect);
            assert!(matches!(hits[..], [Err(_)]), "{entry}: {hits:?}");
            assert_eq!(matcher.lint("/app").len(), 1, "{entry}");
        }
    }
    under(&format!("writes = '{}'", "{a,b}".repeat(8)), write)
        .gives(Yes, "abababab")
        .gives(No, "ab");
    under("hosts = 'a.example:*'", host)
        .gives(Yes, "a.example")
        .gives(No, "b.example");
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
            Rules::new(&policy, &[], &machine).lint("/app").len(),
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
    let matcher = Rules::new(&policy, &[], &machine);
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
