//! Revisions of packs, and the pins of earlier releases.

use std::fs;
use std::os::unix::fs::symlink;

use sha2::{Digest, Sha256};

use super::*;

const POLICY: &str = "version = 1\ninclude = ['builtin:git-identity']\n";
/// What version 0.1.0 wrote and printed for it.
const LOCK: &str = "# guard lock, version 1
14d351401e8873266f3c04ee47de1a40456e8c90c553acde2c625eab7f8df093  policy.toml
bb14823a70fa0ddad39d1e2e4181d68f2e9d3becc3ce336287ac1e1dee2d1f59  builtin:git-identity
";
const DIGEST: &str = "1635917cbd6e6d7193f1c94cf446c0c5510ac6a3c73cc216aa2ba42809db7fb1";
/// Only the second revision denies this.
const RENAME: &str = "git config rename-section draft user";

/// The verdicts on a command that every revision denies, and on one that the first allows.
fn verdicts(sandbox: &Sandbox, options: &[&str]) -> [String; 2] {
    ["git config user.name Dev", RENAME]
        .map(|command| verdict(hook_in(sandbox, ".", options, command)))
}

const FIRST: [&str; 2] = ["git-identity", "allow"];
const SECOND: [&str; 2] = ["git-identity", "git-identity"];

#[test]
fn a_released_revision_never_changes() {
    for (revision, sha256) in [
        (
            "default/1",
            "e05b09174c65d27dfaff82987345126a6cb7009eda0e984dcb906aa06345042e",
        ),
        (
            "destructive/1",
            "6de7a84a4d6a3275eac029154ffa7037c8983a7feeb8fa9ee79a56159a1d76e6",
        ),
        (
            "git-identity/1",
            "bb14823a70fa0ddad39d1e2e4181d68f2e9d3becc3ce336287ac1e1dee2d1f59",
        ),
        (
            "git-identity/2",
            "c7b47efbd94b385ef497cdb924da13b30e58c45493fd0c3184d41710348b5004",
        ),
        (
            "infrastructure/1",
            "1565ddfd8505ab07452c551ab76cfd90f55524fefb416d03ac7542abe0fcc2d1",
        ),
        (
            "publishing/1",
            "aaba2fa47efbaeb7f305256379ae6069bdea54d1dd60bee647cc75db2a5d1a62",
        ),
        (
            "self-protection/1",
            "eb7a5eff4654400e249bdeccf8743af207ad89fb607d6e09ff15beb2a5c728a2",
        ),
    ] {
        let file = format!("{}/rules/{revision}.toml", env!("CARGO_MANIFEST_DIR"));
        let found = Sha256::digest(fs::read(file).unwrap());
        assert_eq!(format!("{found:x}"), sha256, "{revision}");
    }
}

#[test]
fn a_bare_name_is_the_newest_and_so_is_the_newer_of_two() {
    for (packs, expected) in [
        ("'builtin:git-identity'", SECOND),
        ("'builtin:git-identity@1'", FIRST),
        ("'builtin:git-identity@1', 'builtin:git-identity@2'", SECOND),
        ("'builtin:git-identity@99'", ["error"; 2]),
        ("'builtin:git-identity@'", ["error"; 2]),
    ] {
        let sandbox = with_policy(format!("version = 1\ninclude = [{packs}]"));
        assert_eq!(verdicts(&sandbox, &[]), expected, "{packs}");
    }
}

#[test]
fn an_earlier_lock_keeps_its_revisions_until_it_is_renewed() {
    let sandbox = with_policy(POLICY);
    sandbox.write("policy.toml.lock", LOCK);
    assert_eq!(verdicts(&sandbox, &[]), FIRST);
    assert_eq!(verdicts(&sandbox, &["--expect-digest", DIGEST]), FIRST);
    let report = guard(&sandbox, &["validate", "--strict"]);
    assert!(
        report.status == 0 && report.stdout.contains("git-identity@2 is newer"),
        "{report:?}"
    );

    assert_eq!(guard(&sandbox, &["lock"]).status, 0);
    assert_eq!(verdicts(&sandbox, &[]), SECOND);
    assert_eq!(
        verdicts(&sandbox, &["--expect-digest", DIGEST]),
        ["error"; 2]
    );
    assert_eq!(
        json_of(&guard(&sandbox, &["validate", "--json"]))["notes"],
        Value::Null
    );
}

#[test]
fn an_earlier_lock_blames_the_changed_file_and_not_the_pack() {
    let sandbox = with_policy(format!("{POLICY}\n"));
    sandbox.write("policy.toml.lock", LOCK);
    let problems = &json_of(&guard(&sandbox, &["validate", "--json"]))["problems"];
    assert_eq!(
        problems[0]["file"],
        json!(sandbox.directory.join("policy.toml"))
    );
    assert_eq!(problems[1], Value::Null);
}

#[test]
fn an_earlier_lock_holds_behind_a_link() {
    let sandbox = Sandbox::new();
    sandbox.write("real/policy.toml", POLICY);
    sandbox.write("real/policy.toml.lock", LOCK);
    symlink("real/policy.toml", sandbox.directory.join("policy.toml")).unwrap();
    assert_eq!(verdicts(&sandbox, &[]), FIRST);
}

#[test]
fn an_earlier_digest_holds_without_a_lock_and_doctor_mentions_the_newer_revision() {
    let sandbox = with_policy(POLICY);
    assert_eq!(verdicts(&sandbox, &["--expect-digest", DIGEST]), FIRST);

    let policy = sandbox.directory.join("policy.toml");
    let command = format!(
        "{} hook --policy {} --expect-digest {DIGEST}",
        crate::support::GUARD,
        policy.display()
    );
    let hooks = json!([{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]);
    sandbox.write(
        ".claude/settings.json",
        json!({"hooks": {"PreToolUse": hooks}}).to_string(),
    );
    let report = sandbox.guard(&["doctor"]).stdout;
    assert!(report.contains("git-identity@2 is newer"), "{report}");
}

/// The second release had the first revision of every pack but `git-identity`.
#[test]
fn the_pins_of_each_release_keep_all_of_its_revisions() {
    let names = "default self-protection destructive git-identity infrastructure publishing";
    let packs = names.split(' ').map(|name| format!("'builtin:{name}', "));
    let policy = format!("version = 1\ninclude = [{}]\n", String::from_iter(packs));
    let sha256 = |bytes: &[u8]| format!("{:x}", Sha256::digest(bytes));
    for (identity, expected) in [(1, FIRST), (2, SECOND)] {
        let mut lock = format!(
            "# guard lock, version 1\n{}  policy.toml\n",
            sha256(policy.as_bytes())
        );
        for name in names.split(' ') {
            let revision = if name == "git-identity" { identity } else { 1 };
            let file = format!(
                "{}/rules/{name}/{revision}.toml",
                env!("CARGO_MANIFEST_DIR")
            );
            lock += &format!("{}  builtin:{name}\n", sha256(&fs::read(file).unwrap()));
        }
        let pins = lock.lines().skip(1).flat_map(|line| [&line[..64], "\n"]);
        let digest = sha256(String::from_iter(pins).as_bytes());
        let (pinned, locked) = (with_policy(&policy), with_policy(&policy));
        locked.write("policy.toml.lock", &lock);
        let pin = ["--expect-digest", &digest];
        for (sandbox, options) in [(&pinned, &pin[..]), (&locked, &[]), (&locked, &pin)] {
            assert_eq!(verdicts(sandbox, options), expected);
            for newer in [
                "aws s3 ls --profile a",
                "rm -r .git",
                "cdk destroy",
                "jsr publish",
            ] {
                assert_eq!(hook_in(sandbox, ".", options, newer), None, "{newer}");
                assert!(hook(&pinned, newer).is_some(), "{newer}");
            }
        }
    }
}
