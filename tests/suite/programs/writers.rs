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
            (FROZEN, "aws s3 sync --delete s3://b conf"),
            (FROZEN, "aws s3 mv conf/app.toml s3://b"),
            (FROZEN, "gsutil cp gs://b/app.toml conf"),
            (UNRESOLVED, "aws s3 cp --recursive s3://b conf"),
            (
                ALLOWED,
                "aws s3 cp --recursive s3://b notes; aws s3 sync conf s3://b",
            ),
            (
                ALLOWED,
                "aws s3 sync s3://b conf --exclude '*' --include '*.csv'",
            ),
            (
                ALLOWED,
                "aws s3 sync s3://b conf --dryrun; aws s3 sync s3://b .",
            ),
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

#[test]
fn an_edit_that_gives_a_variable_another_value_counts() {
    let sandbox = Sandbox::new();
    let old = "ID=seven$(id -u)\nexport AGENT_ID=$ID\ncase $H in\n a) AGENT_ROLE=one ;;\nesac\n";
    sandbox.write(sandbox.home.join(".bashrc"), old);
    assert_rules(
        &sandbox,
        &[
            (ALLOWED, "sed -i 's/a)/b)/' ~/.bashrc"),
            (IDENTITY, "sed -i s/seven/eight/ ~/.bashrc"),
            (IDENTITY, "sed -i s/=one/=two/ ~/.bashrc"),
            (IDENTITY, "sed -i 's/^esac/esac; AGENT_ID=x/' ~/.bashrc"),
        ],
    );
}

#[test]
fn only_what_a_command_adds_to_a_start_up_file_counts() {
    let sandbox = Sandbox::new();
    let old = "AGENT_ID=7\nexport EDITOR=vi\n# unset AGENT_ROLE\nh=docs\nif c; then\n  curl $h.example\nfi\n";
    sandbox.write(sandbox.home.join(".bashrc"), old);
    sandbox.write("other", "AGENT_ID=8\n");
    assert_rules(
        &sandbox,
        &[
            (ALLOWED, "sed -i s/=vi/=nano/ ~/.bashrc"),
            (ALLOWED, "perl -pi -e 's/if c/if d/' ~/.bashrc"),
            (ALLOWED, "sed -i /EDITOR/d ~/.bashrc; echo A=1 >> ~/.bashrc"),
            (ALLOWED, "grep -v EDITOR ~/.bashrc > new; mv new ~/.bashrc"),
            (IDENTITY, "sed -i s/=7/=8/ ~/.bashrc"),
            (IDENTITY, "sed -i 's/^# //' ~/.bashrc"),
            (IDENTITY, "sed -i 's/h=docs/AGENT_ID=7/' ~/.bashrc"),
            (IDENTITY, "echo AGENT_ID=7 >> ~/.bashrc"),
            (IDENTITY, "cp other ~/.bashrc"),
            (HOSTS, "sed -i s/=docs/=api.prod/ ~/.bashrc"),
            (
                UNRESOLVED,
                "curl docs.example | cat ~/.bashrc - > new; mv new ~/.bashrc",
            ),
        ],
    );
}

#[test]
fn a_folder_named_bin_is_filled_like_any_other() {
    let sandbox = Sandbox::new();
    let policy = sandbox.write("policy.toml", POLICY.replace("conf/app.toml", "bin/app"));
    assert_rules_under(
        &sandbox,
        &policy,
        &[
            (UNRESOLVED, "aws s3 sync s3://b bin"),
            (UNRESOLVED, "tar xf a.tgz -C bin"),
            (ALLOWED, "gsutil cp 'gs://b/*.sh' bin"),
        ],
    );
}

#[test]
fn guard_does_not_write_its_own_policy_for_an_agent() {
    const PROTECTED: Option<&str> = Some("self-protection");
    let sandbox = Sandbox::new();
    let policy = "version = 1\ninclude = ['builtin:self-protection']";
    assert_rules_under(
        &sandbox,
        &sandbox.write("in-force.toml", policy),
        &[
            (PROTECTED, "guard init ~/.config/guard/policy.toml"),
            (PROTECTED, "guard init --policy=/etc/guard/policy.toml"),
            (PROTECTED, "cd /etc/guard && guard init"),
            (PROTECTED, "guard man --output /etc/guard/man"),
            (PROTECTED, "guard lock --policy draft.toml"),
            (ALLOWED, "guard init draft.toml; guard man --output man"),
            (ALLOWED, "guard validate --policy /etc/guard/policy.toml"),
            (ALLOWED, "guard install --help; guard check init"),
        ],
    );
}

#[test]
fn git_clean_removes_what_is_not_tracked() {
    let index_of = |path: &str| {
        let padding = 8 - (62 + path.len()) % 8;
        let entry = ["\0".repeat(62), path.to_owned(), "\0".repeat(padding)];
        format!("DIRC\0\0\0\x02\0\0\0\x01{}", entry.concat())
    };
    let sandbox = Sandbox::new();
    let policy = sandbox.write("policy.toml", POLICY);
    sandbox.write("conf/app.toml", "");
    for (index, expected) in [
        (index_of("src/a.py"), FROZEN),
        (index_of("conf/app.toml"), ALLOWED),
        ("DIRC\0\0\0\x05".to_owned(), ALLOWED),
    ] {
        sandbox.write(".git/index", index);
        assert_rules_under(
            &sandbox,
            &policy,
            &[
                (expected, "git clean -fdx conf"),
                (expected, "git -C conf clean -fx app.toml"),
                (expected, "git clean -fd"),
                (ALLOWED, "git clean -f; git clean -fdX"),
                (
                    ALLOWED,
                    "git clean -nfdx conf; git clean -fdx -e '*.toml' conf",
                ),
            ],
        );
    }
}
