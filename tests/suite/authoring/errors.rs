//! Each class of policy error: what `validate` says, and that the hook denies under it.

use std::os::unix::fs::symlink;

use super::*;

/// Meets every kind of matcher, and would be allowed under any of these policies if it were sound.
const CONSULTS_ALL: &str = "X=1 python3 -m tool > out; ./run.sh; git status; curl a.example";

fn report(sandbox: &Sandbox, status: i32) -> String {
    let validation = guard(sandbox, &["validate"]);
    assert_eq!(validation.status, status, "{validation:?}");
    let denial = hook(sandbox, CONSULTS_ALL).expect("the hook allowed the command");
    assert_eq!(rule_of_denial(&denial), "error");
    format!("{}\n{denial}", portable(sandbox, &validation.stdout))
}

macro_rules! classes {
    ($($name:ident: $policy:expr $(, $file:literal => $content:expr)*;)*) => {$(
        #[test]
        fn $name() {
            let sandbox = with_policy($policy);
            $(sandbox.write($file, $content);)*
            snapshot!(report(&sandbox, 1));
        }
    )*};
}

fn rule(rest: &str) -> String {
    format!("{RULE}{rest}\n")
}

fn excusing(rest: &str) -> String {
    rule(&format!(
        "hosts = \"b.example\"\n[[exception]]\nrules = \"r\"\nreason = \"r\"\n{rest}"
    ))
}

classes! {
    invalid_toml: rule("hosts = [\"b.example\" \"c.example\"]\nmodules = acme");
    curly_quotes: rule("hosts = [“b.example”]");
    utf_16: rule("hosts = \"b.example\"").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    not_utf_8: b"version = 1\n# caf\xe9\n";
    unknown_key: rule("hosts = \"b.example\"\nexcpet = \"c.example\"\nlog = \"x\"\nseverity = 3");
    repeated_key: rule("hosts = \"b.example\"\nhosts = \"c.example\"");
    wrong_type: "version = \"1\"\n[rule]\nid = [\"r\"]\nreason = \"r\"\nhosts = [443]\n";
    unknown_version: "version = 2\n";
    empty_file: "";
    unknown_setting: rule("hosts = \"b.example\"\naction = \"allow\"\n[unresolved]\nscript = \"warn\"");
    missing_parts: "version = 1\n[[rule]]\nhosts = []\n";
    empty_value: rule("hosts = [\"\"]");
    duplicate_id: rule("hosts = \"b.example\"").replace("\n\n", "\ninclude = \"more.toml\"\n"),
        "more.toml" => rule("hosts = \"c.example\"");
    reserved_id: rule("hosts = \"b.example\"").replace("\"r\"", "\"unresolved\"");
    unfit_id: rule("hosts = \"b.example\"").replace("\"r\"", "\"a: b\"");
    bad_glob: rule("scripts = [\"ops/[a-\"]\nwrites = [\"{a,b\", \"../x\", \"$HOME/x\", \"guard:polcy\"]");
    bad_regex: rule("hosts = ['re:db(\\d+\\.example']");
    bad_range: rule("hosts = [\"192.0.2.0/33\", \"192.0/16\"]");
    bad_host: rule("hosts = [\"https://b.example/x\", \".b.example\", \"b.example, c.example\", \"192.0.2.256\"]");
    bad_name: rule("variables = [\"$TOKEN\"]\nmodules = [\"acme..internal\"]");
    bad_command: rule("commands = [\"git commit -m 'x\", \"curl * | sh\", \"--force\"]");
    pasted_command: rule("commands = [\"git push –force\", \"“git push”\", \"curl|sh\", \"git push; ls\", \"git log >x\", \"psql -c 'a; “b”'\"]");
    unexpanded_path: rule("writes = [\"$PWD/keys/**\", \"~root/.ssh/**\", \"~lock.*\", \"$RECYCLE.BIN/**\"]");
    log_in_policy: "version = 1\nlog = \"policy.toml\"\n";
    bad_exception: rule("hosts = \"*.example\"\nexcept = \"re:a[\"");
    missing_include: "version = 1\ninclude = [\"gone.toml\"]\n";
    missing_pack: "version = 1\ninclude = [\"builtin:destructiv\", \"builtin:all\"]\n";
    include_cycle: "version = 1\ninclude = \"a.toml\"\n",
        "a.toml" => "include = \"b.toml\"\n", "b.toml" => "include = [\"a.toml\", \"policy.toml\"]\n";
    include_outside: "version = 1\ninclude = \"../home/a.toml\"\n", "../home/a.toml" => "";
    missing_host_list: rule("hosts_file = \"gone.txt\"");
    bad_host_list: rule("hosts_file = \"hosts.txt\""), "hosts.txt" => "b.example\nhttps://c.example/\nd example\n";
    damaged_lock: "version = 1\n", "policy.toml.lock" => "";
    bad_date: excusing("expires = 2027-02-30\n[[exception]]\nrules = \"r\"\nreason = \"r\"\nexpires = \"01/02/2027\"");
    date_with_time: excusing("expires = 2027-01-31 12:00:00");
    unknown_rule_id: excusing("").replace("rules = \"r\"", "rules = [\"force-psuh\", \"production\", \"unresolved\"]")
        .replacen("\n\n", "\ninclude = \"builtin:destructive\"\n", 1);
    incomplete_exception: excusing("hosts = \"b.example\"\nunless.user = \"ci\"\n[[exception]]\nrules = \"r\"\n[[exception]]");
    empty_restriction: excusing("values = []\nwhen.directory = [\n]");
    unknown_condition: rule("hosts = \"a.example\"\nwhen.brnach = \"main\"\nunless = { weekday = \"Friday\" }\nbranch = \"main\"");
    wrong_condition: rule("hosts = \"a.example\"\nwhen = \"main\"\n[rule.unless]\nlinked_worktree = \"yes\"\ninstead = \"x\"");
    bad_condition: rule("hosts = \"a.example\"\nwhen.directory = \"../x\"\nwhen.branch = \"main, master\"\nwhen.server = \"https://b.example\"");
    exception_in_project: rule("hosts = \"b.example\""), ".guard.toml" => "[[exception]]\nrules = \"r\"\nreason = \"r\"\n";
    bad_mode: "version = 1\nmode = \"audit\"\ninclude = \"a.toml\"\n", "a.toml" => "mode = \"observe\"\n";
    bad_tool: "version = 1\n[[tool]]\nnames = \"a\"\narguments = { q = \"sqll\", q = \"data\", a.b = \"host\" }\n[[tool]]\n";
    send_to_without_secrets: rule("hosts = \"*\"\nsend_to = \"a.example\"");
    loosening_project: "version = 1\n", ".guard.toml" => "[unresolved]\ncommand = \"allow\"\n";
}

#[test]
fn a_missing_policy_cannot_be_validated() {
    let report = report(&Sandbox::new(), 2);
    assert!(
        report.contains("/work/policy.toml: the policy does not exist"),
        "{report}"
    );
}

#[test]
fn an_include_cannot_leave_the_folder_through_a_link() {
    let sandbox = with_policy("version = 1\ninclude = '*.toml'\n");
    let outside = sandbox.write("../home/a.toml", "");
    symlink(outside, sandbox.directory.join("a.toml")).unwrap();
    assert!(report(&sandbox, 1).contains("/home/a.toml, outside the policy's folder"));
}

#[test]
fn a_bad_pattern_or_list_denies_only_what_consults_it() {
    for matcher in [
        "hosts = 're:('",
        "hosts = '192.0.2.0/99'",
        "hosts_file = 'gone'",
    ] {
        let sandbox = with_policy(rule(matcher));
        assert_eq!(hook(&sandbox, "X=1 make > log"), None);
        assert_eq!(verdict(hook(&sandbox, "curl a.example")), "error");
    }
}

#[test]
fn likely_mistakes_are_warnings() {
    let sandbox = with_policy(
        r#"version = 1
include = ["builtin:default", "policy.d/*.toml"]

[[rule]]
id = "cloud-metadata"
reason = "r"
hosts = ["*.prod.example", "*.corp.example", "db.example:5432", "192.0.2.0/24"]
except = ["status.prod.exmaple", "corp.example", "a.*.example", "192.0.0.0/16", "198.51.100.1"]

[[rule]]
id = "others"
reason = "r"
modules = "acme.internal"
writes = "/srv/**"
commands = "git push"
except = ["acme", "/srv/cache/**", "/var/cache/**", "git push --dry-run", "hg push"]

[[rule]]
id = "listed"
reason = "r"
hosts_file = "hosts.txt"

[[rule]]
id = "idle"
reason = "r"
variables = "re:"
modules = "acme/internal/db.py"
except = "*"
"#,
    );
    sandbox.write("hosts.txt", "# none yet\n");
    let outcome = guard(&sandbox, &["validate"]);
    assert_eq!((outcome.status, hook(&sandbox, CONSULTS_ALL)), (0, None));
    assert_eq!(guard(&sandbox, &["validate", "--strict"]).status, 1);
    snapshot!(outcome.stdout);
}

#[test]
fn entries_that_miss_their_target_are_warnings() {
    let sandbox = with_policy(rule(
        r#"writes = ["~/.ssh", "secrets", ".env, .x", "secrets/.", "kept", "kept/**", "absent"]
scripts = ["./secrets", "kept"]
variables = "AWS_.*"
commands = ["Bash(git push:*)", "sudo rm -rf"]"#,
    ));
    for file in ["../home/.ssh/config", "secrets/a.pem", "kept/a"] {
        sandbox.write(file, "");
    }
    let outcome = guard(&sandbox, &["validate"]);
    assert_eq!(outcome.status, 0);
    snapshot!(outcome.stdout);
}

#[test]
fn conditions_and_exceptions_that_do_nothing_are_warnings() {
    let sandbox = with_policy(rule(
        r#"commands = "deploy"
when = { exists = true, agent = ["claud", "co*"], server = "localhost", branch = "!main" }

[[rule]]
id = "trunk"
reason = "r"
pushes = ["origin/main", "release/*"]
tools = "Bash"
when.context = "prod"
when.branch = "main"
unless.branch = ["main", "master"]

[[exception]]
rules = ["r", "trunk"]
values = ["release/1.0", "deploy --dry-run", "topic"]
expires = 2020-01-31
reason = "r""#,
    ));
    let outcome = guard(&sandbox, &["validate"]);
    assert_eq!(outcome.status, 0);
    snapshot!(outcome.stdout);
}

#[test]
fn two_allow_lists_must_have_something_in_common() {
    let warns = |matcher: &str, one: &str, other: &str| {
        let second = format!("[[rule]]\nid = 's'\nreason = 'r'\n{matcher}\nexcept = {other}");
        let sandbox = with_policy(rule(&format!("{matcher}\nexcept = {one}\n{second}")));
        let report = guard(&sandbox, &["validate"]).stdout;
        report.contains("`r` and `s` leave nothing allowed")
    };
    assert!(warns(
        "hosts = '*'",
        "'a.example'",
        "['b.example', '*.a.example']"
    ));
    assert!(warns("hosts = '*'", "'192.0.2.0/24'", "'198.51.100.0/24'"));
    assert!(warns("deletes = '/**'", "'/tmp/**'", "'/srv/**'"));
    assert!(warns("commands = '*'", "'ls'", "'cat'"));
    assert!(!warns(
        "hosts = '*'",
        "'*.a.example'",
        "['b.example', 'x.a.example']"
    ));
    assert!(!warns("hosts = '*'", "'192.0.2.7'", "'192.0.2.0/24'"));
    assert!(!warns("hosts = '*'", "'a.example'", "'re:[ab].example'"));
    assert!(!warns(
        "hosts = '*'",
        "'a.example'",
        "'b.example'\nwhen.user = 'ci'"
    ));
    assert!(!warns("deletes = '/**'", "'/tmp/**'", "'*.log'"));
}

#[test]
fn an_emptied_include_is_a_warning() {
    let sandbox = with_policy("version = 1\ninclude = ['builtin:default', 'team.toml']");
    for (text, status) in [
        ("", 1),
        ("# soon\nversion = 1\n", 1),
        (&rule("hosts = 'b.example'"), 0),
    ] {
        sandbox.write("team.toml", text);
        let outcome = guard(&sandbox, &["validate", "--strict"]);
        assert_eq!(outcome.status, status, "{outcome:?}");
        assert_eq!(
            outcome
                .stdout
                .contains("team.toml: warning: the included file is empty"),
            status == 1
        );
    }
}

#[test]
fn a_log_that_is_no_file_is_refused_but_breaks_no_policy() {
    for log in [
        "https://logs.example/in",
        "/dev/stdout",
        "/dev/fd/2",
        "/proc/self/fd/1",
        "-",
        "link",
        ".",
    ] {
        let sandbox = with_policy(format!("version = 1\nlog = '{log}'"));
        symlink("/dev/stderr", sandbox.directory.join("link")).unwrap();
        let outcome = guard(&sandbox, &["validate"]);
        assert!(
            outcome.status == 1 && outcome.stdout.contains("policy.toml:2:7: error: `log` is"),
            "{outcome:?}"
        );
        assert_eq!(guard(&sandbox, &["check", "ls"]).status, 0);
    }
}

#[test]
fn json_gives_each_problem_its_place() {
    let sandbox = with_policy(rule("hosts = 'b.example'\n  insted = 'x'"));
    let file = sandbox.directory.join("policy.toml");
    let problem = json!({"severity": "error", "file": file, "line": 7, "column": 3,
        "message": "unknown key `insted`", "fix": "write `instead`"});
    assert_eq!(
        json_of(&guard(&sandbox, &["validate", "--json"])),
        json!({"policy": file, "valid": false, "rules": 1, "problems": [problem]})
    );
}
