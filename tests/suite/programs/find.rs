//! find, against `writes` rules and the files on disk.

use super::*;

const POLICY: &str = r#"
version = 1
include = ["builtin:default", "builtin:destructive"]
[[rule]]
id = "frozen"
writes = ["secrets/", "migrations/*.sql", ".github/workflows/**"]
reason = "it is frozen"
"#;
const FROZEN: Option<&str> = Some("frozen");
const PROTECTED: Option<&str> = Some("self-protection");
const VITAL: Option<&str> = Some("vital-folders");

fn project() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let files = "secrets/key migrations/001.sql .github/workflows/ci.yml .claude/settings.json \
        src/a.ts src/a.json src/__pycache__/a.pyc";
    for file in files.split(' ') {
        sandbox.write(file, "");
    }
    let policy = sandbox.write("../policy.toml", POLICY);
    (sandbox, policy)
}

#[test]
fn a_protected_file_that_is_chosen_counts() {
    let (sandbox, policy) = project();
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (FROZEN, "find . -name '*.sql' -delete"),
            (FROZEN, "find -name 001.sql -delete"),
            (FROZEN, "find src . -iname '00[0-9].SQL' -print -delete"),
            (
                FROZEN,
                "find .github -name '*.yml' -exec sed -i s/a/b/ {} +",
            ),
            (
                FROZEN,
                "find . -type f ! -path './.claude/*' -exec sed -i s/a/b/ {} +",
            ),
            (
                FROZEN,
                r"find . \( -name '*.o' -o -name key \) -exec mv {} /tmp \;",
            ),
            (
                FROZEN,
                "find . -name src -prune -o -name key -exec sh -c ': > \"$1\"' _ {} ';'",
            ),
            (FROZEN, r"find . \( -mtime +3 -o -name key \) -delete"),
            (FROZEN, "find . -type d -name 'migr*' -exec rm -r {} +"),
            (FROZEN, "find secrets -type f | xargs rm"),
            (
                FROZEN,
                "cd migrations && find . -type f -print0 | xargs -0 rm",
            ),
            (FROZEN, "rm $(find . -name key)"),
            (
                FROZEN,
                "find . -name key | while read -r f; do sed -i s/a/b/ \"$f\"; done",
            ),
            (FROZEN, "find . -name key | xargs -I{} cp /dev/null {}"),
            (FROZEN, "find . -name key | xargs -I{} env cp /dev/null {}"),
            (FROZEN, "cd src; cd ..; rm $(find . -name key)"),
            (FROZEN, "f=$(cd secrets; find . -type f); cd secrets; rm $f"),
            (
                FROZEN,
                "for f in $(find . -name key); do cp /dev/null $f; done",
            ),
            (FROZEN, "find secrets -mtime +30 -delete"),
            (PROTECTED, "find . -name settings.json -delete"),
            (UNRESOLVED, "find .claude -type f -mtime +1 -delete"),
            (
                UNRESOLVED,
                "find .claude -type f -exec grep -q a {} ';' -exec rm {} +",
            ),
            (FROZEN, "find . -name key -exec chmod 666 {} +"),
            (FROZEN, "find secrets -type f -exec chmod 666 {} +"),
            (VITAL, "find ~ -mindepth 1 -maxdepth 1 -exec rm -rf {} +"),
            (FROZEN, "find migrations -maxdepth 0 | xargs rm -r"),
        ],
    );
}

#[test]
fn what_is_not_surely_chosen_and_written_passes() {
    let (sandbox, policy) = project();
    sandbox.write("../home/old/a", "");
    sandbox.write(".claude/settings.json", "{}");
    std::os::unix::fs::symlink("../secrets", sandbox.directory.join("src/link")).unwrap();
    let cases = [
        "find . -name '*.pyc' -delete",
        "find . -name __pycache__ -type d -exec rm -rf {} +",
        "find . .claude migrations -type d -empty -delete",
        "find . -type l -delete",
        "find .claude -type f -empty -delete",
        "find . -type f -exec chmod 644 {} +",
        "find . -type f | xargs chown me",
        "find .claude -name '*.log' -mtime +1 -delete",
        "find . -type f | while read f; do case $f in *.ts) sed -i s/a/b/ $f;; esac; done",
        "find . -mtime +30 -name '*.sql' -delete",
        "find . ! -newer x -type f -delete",
        "find . -type f $TESTS -print -exec rm {} +",
        "find . -name \"$pattern\" -delete",
        "find . -name '*.json' -not -path './.claude/*' -delete",
        "find . -path ./.claude -prune -o -name '*.json' -exec rm {} +",
        "find . -maxdepth 1 -type f -exec rm {} +",
        "find . -mindepth 3 -name '*.sql' -exec rm {} +",
        "find src -type f -exec sed -i s/a/b/ {} +",
        "find . -type f | xargs wc -l",
        "find . -type f -exec grep -q a {} ';' -exec sed -i s/a/b/ {} +",
        "find . -name '*.sql' -exec cat {} + -o -name '*.pyc' -delete",
        "find . -name '*.json' -exec cp {} {}.bak ';'",
        "find . -type f -exec cp {} . ';'",
        "find . -type f | xargs cp -t /tmp/out",
        "find . -type f | grep pyc | xargs rm",
        "find . -type f -printf '%f\\n' | xargs rm",
        "for f in $(find . -name '*.sql'); do cat $f > \"${f%.sql}\"; cp $f \"${f/sql/txt}\"; done",
        "(cd src && find . -type f) | xargs rm",
        "cd src; files=$(find . -type f); cd ..; rm $files",
        "find ~ -mindepth 1 -maxdepth 1 -name old -exec rm -rf {} +",
    ];
    assert_rules_under(&sandbox, &policy, &cases.map(|command| (ALLOWED, command)));
}

#[test]
fn words_that_a_loop_collects_from_unknown_text_are_unknown() {
    let (sandbox, policy) = project();
    let collecting = |step: &str, command: &str| {
        format!("a=(); for f in $(find . -newer x); do {step}; done; {command}")
    };
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (
                ALLOWED,
                &collecting(r#"a+=("$f")"#, r#"git reset HEAD "${a[@]}""#),
            ),
            (
                ALLOWED,
                &collecting(r#"a+=(-o "$f")"#, r#"git push origin "${a[@]}""#),
            ),
            (ALLOWED, &collecting(r#"m="$m $f""#, "git reset $m")),
            (
                Some("hard-reset"),
                &collecting(r#"a+=("$f" --hard)"#, r#"git reset "${a[@]}""#),
            ),
            (
                UNRESOLVED,
                &collecting(r#"a+=("$f")"#, r#"curl "${a[40]}""#),
            ),
        ],
    );
}

#[test]
fn a_large_folder_is_not_denied_and_hides_no_other() {
    let (sandbox, policy) = project();
    for number in 0..6000 {
        sandbox.write(format!("node_modules/{number}.yml"), "");
    }
    let searches = ["o", "a", "so", "pyc", "log", "tmp"]
        .map(|end| format!("find . -name '*.{end}' -delete;"))
        .concat();
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (ALLOWED, "find . -name '*.pyc' -delete"),
            (
                ALLOWED,
                "find node_modules -type f -exec sed -i s/a/b/ {} +",
            ),
            (FROZEN, "find . -name '*.yml' -delete"),
            (
                ALLOWED,
                &format!("{searches} for f in src/*.ts docs/*.md; do sed -i s/a/b/ $f; done"),
            ),
            (
                FROZEN,
                &format!("{searches} find secrets -type f -exec rm {{}} +"),
            ),
        ],
    );
}

#[test]
fn a_search_that_is_cut_short_is_matched_as_a_pattern() {
    let sandbox = Sandbox::new();
    for number in 0..1100 {
        sandbox.write(format!("packages/p{number}/a.json"), "");
    }
    sandbox.write("packages/z/.claude/settings.json", "");
    let keys = "version = 1\ninclude = ['builtin:default']\n[unresolved]\nsearch = 'deny'\n\
        [[rule]]\nid = 'frozen'\nwrites = ['**/*.pem']\nreason = 'it is frozen'";
    let policy = sandbox.write("../policy.toml", keys);
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (ALLOWED, "sed -i s/a/b/ packages/*/*.ts"),
            (UNRESOLVED, "sed -i s/a/b/ packages/*/a.*"),
            (FROZEN, "rm packages/*/*.pem"),
            (FROZEN, "find packages -name '*.pem' | xargs rm"),
            (PROTECTED, "find packages -name '*.json' -delete"),
        ],
    );
}

#[test]
fn a_known_program_that_is_found_by_its_name_is_that_program() {
    let (sandbox, policy) = project();
    let each = |test: &str, words: &str| {
        format!("find /opt /srv {test} | while read f; do \"$f\" {words}; done")
    };
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (None, &each("-name go", "version")),
            (None, &each("-path '*/bin/go' -type f", "version")),
            (Some("force-push"), &each("-name git", "push -f")),
            (Some("unresolved"), &each("-name deploy.sh", "now")),
            (Some("unresolved"), &each("-path '*/bin/go*'", "version")),
        ],
    );
}

#[test]
fn paths_without_shell_syntax_may_be_spliced_into_code() {
    let (sandbox, policy) = project();
    sandbox.write("src/a;b.txt", "");
    let unresolved = Some("unresolved");
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (
                None,
                r"find . -name '*.ts' -exec sh -c 'echo {}; wc -l {}' \;",
            ),
            (
                None,
                "find src -name '*.json' | sort | xargs -I{} sh -c 'jq . {}'",
            ),
            (FROZEN, r"find . -name '*.sql' -exec sh -c 'rm {}' \;"),
            (unresolved, r"find . -name '*.txt' -exec sh -c 'wc {}' \;"),
            (
                unresolved,
                r"touch 'x;y.ts'; find . -name '*.ts' -exec sh -c 'wc {}' \;",
            ),
            (unresolved, r"find src -type f -exec sh -c 'wc {}' \;"),
            (unresolved, "find . -name '*.ts' | xargs -I{} sh -c '{}'"),
            (
                unresolved,
                "find . -name '*.ts' | xargs -I{} sh -c 'cd src; {} now'",
            ),
            (
                unresolved,
                "find . -name '*.ts' | sed 's/^/;/' | xargs -I{} sh -c 'wc {}'",
            ),
            (unresolved, r#"sh -c "wc $(find . -name '*.ts')""#),
            (
                unresolved,
                r#"ssh a.example "find . -name '*.ts' -exec sh -c 'wc {}' \;""#,
            ),
        ],
    );
}
