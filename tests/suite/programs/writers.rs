//! Programs that change files, against a `writes` rule.

use super::*;

const POLICY: &str = r#"
version = 1
[[rule]]
id = "frozen"
writes = ["conf/app.toml"]
reason = "it is frozen"
"#;
const FROZEN: Option<&str> = Some("frozen");

#[test]
fn only_the_files_that_a_program_changes_count() {
    let sandbox = Sandbox::new();
    let policy = sandbox.write("policy.toml", POLICY);
    sandbox.write("conf/app.toml", "");
    sandbox.write("new/app.toml", "");
    sandbox.write("notes/a.txt", "");
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (FROZEN, "cp new/app.toml conf"),
            (FROZEN, "cp -t conf new/app.toml"),
            (FROZEN, "rsync -a new/ conf/"),
            (FROZEN, "mv conf/app.toml new"),
            (FROZEN, "rm -r conf"),
            (FROZEN, "ln -sf ../new/app.toml conf/"),
            (FROZEN, "perl -pi -e s/a/b/ conf/app.toml"),
            (FROZEN, "wget -P conf docs.example/app.toml"),
            (FROZEN, "git -C conf checkout main -- app.toml"),
            (FROZEN, "find conf -name app.toml -delete"),
            (FROZEN, "echo conf/app.toml | xargs rm"),
            (FROZEN, "apply_patch <<E\n*** Delete File: conf/app.toml\nE"),
            (ALLOWED, "cp conf/app.toml new; cp notes/a.txt conf"),
            (
                ALLOWED,
                "sed -n p conf/app.toml; dd if=conf/app.toml of=copy",
            ),
            (ALLOWED, "touch -r conf/app.toml x; tar czf x.tgz conf"),
            (ALLOWED, "find . -name '*.pyc' -delete"),
            (ALLOWED, "cp -r notes/. .; rsync -a notes/ ./"),
        ],
    );
}

#[test]
fn a_copied_script_is_still_judged() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "unset AGENT_ID\n");
    assert_rules(
        &sandbox,
        &[
            (IDENTITY, "cp a.sh b.sh && sh b.sh"),
            (IDENTITY, "mv a.sh b.sh && sh b.sh"),
            (IDENTITY, "ln -s a.sh b.sh && sh b.sh"),
            (IDENTITY, "dd if=a.sh of=b.sh && sh b.sh"),
            (ALLOWED, "truncate -s0 a.sh && sh a.sh"),
        ],
    );
}
