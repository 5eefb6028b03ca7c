//! `scripts` and `writes`.

use super::*;

#[test]
fn scripts() {
    under("scripts = ['**/acme/internal/**', 'ops/*.sh', '~/bin/x']\nexcept = 'ops/safe.sh'", script)
        .gives(Yes, "acme/internal/a/b.py; acme/cli/../internal/a; ¿/acme/internal/a; acme/internal/¿; a/ops/x.sh; /home/me/bin/x")
        .gives(Maybe, "∞/x.sh")
        .gives(No, "acme/internal/../cli.py; ¿/build.sh; ops/¿; ops/a/x.sh; devops/x.sh; ops/safe.sh; /home/you/bin/x");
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
    under("writes = ['**/.claude/settings.json', '/etc/guard/policy.toml', '*.pem', 'keys/', '/dev/sd[a-c]']", write)
        .gives(Yes, ".claude/settings.json; ¿/.claude/settings.json; ¿.pem; a/keys/b/c; keys/¿; /dev/sdb")
        .gives(Maybe, "/etc/guard/¿; .claude/¿; .claude/¿.json; /etc/¿/policy.toml; /dev/sd¿; ∞")
        .gives(No, "¿; ¿/src.tar; /tmp/¿; /etc/¿; /etc/guard/¤; /etc/guard/¿.log; .claude; .claude/plans/¿; keys; /dev/sdd");
}

#[test]
fn an_unknown_part_counts_only_where_the_known_parts_fit() {
    under(
        "writes = ['/etc/guard/policy.toml', '.claude/settings.json', '/srv/[ab]/key']",
        write,
    )
    .gives(Maybe, "/etc/∞; /srv/a/¿")
    .gives(
        No,
        "/var/∞.log; ¿/guard/policy.toml; /¿/settings.json; /srv/c/¿; /etc/¿/notes",
    );
}

#[test]
fn what_a_search_did_not_reach_is_matched_as_a_pattern() {
    let rule = "writes = ['.guard.toml', '*.pem', '/srv/*', '/etc/a/b.conf']";
    let (yes, no) = (
        "§/§.pem; ¶/§.pem; /srv/§",
        "p/§/src/§.ts; /srv/§/a; /opt/¶/§.ts; /etc/§.conf",
    );
    under(rule, write)
        .gives(Yes, yes)
        .gives(Maybe, "p/§; p/¶; /srv/¶; /etc/§/§.conf; /etc/a/¶/§.conf")
        .gives(No, no);
    under("writes = '/etc/a/b/c'", remove)
        .gives(Maybe, "/etc/§; /etc/∞/b")
        .gives(No, "/var/§");
}

#[test]
fn braces_nest_and_may_be_escaped() {
    under(
        r"writes = ['/{a,b{c,d}}/x', '/e\{f,g\}', '/h[{]{i,j}', '/k{[,],l}']",
        write,
    )
    .gives(Yes, "/a/x; /bc/x; /bd/x; /e{f,g}; /h{i; /k,; /kl")
    .gives(No, "/b/x; /d/x; /ef; /hi; /k[");
}

#[test]
fn a_home_rule_holds_without_home() {
    under("writes = '~/.ssh/**'", write)
        .on(&Memory::new())
        .gives(Yes, "/root/.ssh/a; /home/x/.ssh/a")
        .gives(No, "/app/.ssh/a");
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
    under(rule, remove).on(&machine).gives(Yes, folders).gives(
        No,
        "build; build/link; fixtures; hooks; /etc/other; ¿; /tmp/¿",
    );
    under(rule, write).on(&machine).gives(No, folders);
}

#[test]
fn a_folder_is_searched_as_deep_as_a_glob_reaches() {
    let machine = (machine()
        .with_file("/srv/a/keys/k", "")
        .with_file("/srv/b/notes", ""))
    .with_file("/app/conf/.guard.toml", "")
    .with_file("/app/vendor/x/.guard.toml", "");
    let rule = "writes = ['/srv/*/keys/*', '.guard.toml', '/app/vendor/**']\nexcept = 'vendor/**'";
    under(rule, remove)
        .on(&machine)
        .gives(Yes, "/srv/a; /srv/a/keys; conf")
        .gives(No, "/srv/b; /srv/¿; vendor; vendor/x");
}

#[test]
fn a_glob_may_stand_for_a_folder_alone() {
    let rule = "writes = ['~/.', '/srv/*/.']";
    under(rule, remove)
        .gives(Yes, "/; /home; /home/me; /home/me/*; /srv; /srv/a")
        .gives(
            No,
            "/home/me/a; /home/me/a/*; /home/me/¿; /home/you; /srv/a/b",
        );
    under(rule, write).gives(No, "/home/me; /srv/a");
}

#[test]
fn a_folder_too_large_to_search_is_unsure_only_where_a_glob_could_match() {
    let crowded = |folder: &str| {
        let names = (0..=Limit::Search.most()).map(|n| n.to_string());
        let add = |machine: Memory, name| machine.with_file(&format!("{folder}/{name}"), "");
        names.chain(["last.env".to_owned()]).fold(machine(), add)
    };
    for (rule, folder, expected) in [
        ("writes = '/data/**/*.db'", "/data/big", Maybe),
        ("writes = '/data/**/*.db'", "/app/big", No),
        ("writes = '*.pem'", "/app/big", Maybe),
        ("writes = 'last.env'", "/app/big", Yes),
        ("writes = '/data/*/last.env'", "/data/big", Yes),
        ("writes = '/data/*/last.envrc'", "/data/big", No),
        (
            "writes = '/data/**/*.db'\nexcept = '/data/big/**'",
            "/data/big",
            No,
        ),
        ("writes = '/data/*.db'", "/data/a.db.d/big", No),
    ] {
        let answer = answer(&policy(rule, &machine()), &crowded(folder), &remove(folder));
        assert_eq!(answer, expected, "{folder} under {rule}");
    }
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
fn the_sieve_keeps_every_rule_that_a_file_meets() {
    let parts = [
        "app", "a", "key.pem", "*.pem", "*", "**", "k?y*", "[ak]*", "{a,lib}", "*ey*", ".",
    ];
    let names = ["app", "a", "key.pem", "lib", "b.pem", ".."];
    let mut random = fastrand::Rng::with_seed(5);
    let mut path_of = |names: &[&str]| {
        let names = (0..random.usize(1..4)).map(|_| *random.choice(names).unwrap());
        let path = names.collect::<Vec<_>>().join("/");
        if random.bool() {
            path
        } else {
            format!("/{path}")
        }
    };
    let globs = (0..100).map(|_| path_of(&parts));
    let entries =
        globs.chain([r"re:\.\./lib/.*", r"re:.*\.pem|/a", "re:(a", "~/a"].map(String::from));
    let rule = |(at, entry)| format!("\n[[rule]]\nid = 'r{at}'\nreason = 'r'\nwrites = '{entry}'");
    let text = entries.enumerate().map(rule).collect::<String>();
    let files = ["/app/a", "/app/lib/key.pem", "/a/app", "/key.pem"];
    let machine = (files.iter()).fold(machine(), |machine, file| machine.with_file(file, ""));
    let policy = policy(&format!("hosts = 'a.example'{text}"), &machine);
    let met = |rules: &Rules, path: &str| -> Vec<_> {
        let effects = [remove(path), write(path)].map(Effect::from);
        let hits = effects.iter().flat_map(|effect| rules.hits(effect));
        hits.map(|hit| hit.map(|hit| hit.rule.id.to_owned()))
            .collect()
    };
    let busy = Rules::new(&policy, &[], &machine);
    for path in (0..100)
        .map(|_| path_of(&names))
        .chain(files.map(String::from))
    {
        assert_eq!(
            met(&busy, &path),
            met(&Rules::new(&policy, &[], &machine), &path),
            "{path}"
        );
    }
    assert!(busy.sieve.get().is_some());
}
