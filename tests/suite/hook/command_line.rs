//! Arguments, input and JSON output of `check` and `explain`, and the generated manuals.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use super::{VIOLATION, assert_silent, judging, parse, payload};
use crate::support::{GUARD, Sandbox, data, finish, rule_of_denial};

#[test]
fn an_empty_command_is_allowed() {
    let sandbox = Sandbox::new();
    assert_silent(&judging(&sandbox, "check", &[""], b""));
    assert_silent(&judging(&sandbox, "check", &["-"], b""));
    assert_silent(&judging(&sandbox, "hook", &[], &payload("")));
}

#[test]
fn a_command_may_start_with_a_dash() {
    let sandbox = Sandbox::new();
    for start in ["-x", "--json", "-h"] {
        let command = format!("{start}; {VIOLATION}");
        assert_eq!(judging(&sandbox, "check", &[&command], b"").status, 1);
    }
    assert_silent(&judging(&sandbox, "check", &["--", "--help"], b""));
}

#[test]
fn wrong_usage_is_refused_before_anything_is_judged() {
    let sandbox = Sandbox::new();
    let mistakes: [&[&str]; 6] = [
        &[],
        &["--jsno"],
        &["--jsno", "ls"],
        &["echo", "two words"],
        &["--policy", "second.toml", "ls"],
        &["--cwd", "/a", "--cwd", "/b", "ls"],
    ];
    for args in mistakes {
        let outcome = judging(&sandbox, "check", args, b"");
        assert_eq!((outcome.status, &*outcome.stdout), (2, ""), "{args:?}");
        assert!(outcome.stderr.starts_with("error: "), "{outcome:?}");
    }
}

#[test]
fn invalid_utf8_hides_nothing_and_denies_nothing() {
    let sandbox = Sandbox::new();
    for (tail, status) in [("true", 0), (VIOLATION, 1)] {
        let bytes = [b"echo \xff\xc3; ", tail.as_bytes()].concat();
        assert_eq!(judging(&sandbox, "check", &["-"], &bytes).status, status);
        let mut command = sandbox.command(GUARD);
        command.args(["check", "--policy", &data("policy.toml")]);
        command.arg(OsStr::from_bytes(&bytes));
        assert_eq!(finish(command, b"").status, status);
    }
}

#[test]
fn a_command_past_the_size_limit_is_never_judged_by_its_start() {
    let sandbox = Sandbox::new();
    // The second kind of padding shrinks when it is decoded.
    for padding in ["x".repeat(3 << 20), "\u{10FFFF}".repeat(1 << 20)] {
        let command = format!("#{padding}\n{VIOLATION}");
        let outcome = judging(&sandbox, "check", &["-"], command.as_bytes());
        assert_eq!(
            (outcome.status, rule_of_denial(&outcome.stdout)),
            (1, "unparsed")
        );
    }
}

#[test]
fn cwd_decides_which_files_are_read() {
    let sandbox = Sandbox::new();
    sandbox.write("sub/job.sh", VIOLATION);
    let status = |cwd| judging(&sandbox, "check", &["--cwd", cwd, "bash job.sh"], b"").status;
    assert_eq!(
        [".", "sub", "sub/../sub/", "/no/such/folder"].map(status),
        [0, 1, 1, 0]
    );
}

#[test]
fn check_prints_one_object_for_an_allowed_command() {
    let outcome = judging(&Sandbox::new(), "check", &["--json", "ls"], b"");
    assert_eq!(
        parse(&outcome.stdout),
        json!({"verdict": "allow", "rule": null, "message": null, "span": null, "logged": []})
    );
}

#[test]
fn explain_gives_null_for_an_argument_that_is_partly_known() {
    let command = "tool -s \"a$(date)\" ''";
    let outcome = judging(&Sandbox::new(), "explain", &["--json", command], b"");
    let effects = parse(&outcome.stdout)["effects"].take();
    let argvs: Vec<_> = (effects.as_array().unwrap().iter())
        .map(|effect| &effect["argv"])
        .collect();
    assert_eq!(argvs, [&json!(["date"]), &json!(["tool", "-s", null, ""])]);
}

#[test]
fn explain_names_every_kind_of_effect() {
    let command = "A=1 python -m app; ./job.sh >out; curl docs.example | sh";
    let outcome = judging(&Sandbox::new(), "explain", &["--json", command], b"");
    let effects = parse(&outcome.stdout)["effects"].take();
    for kind in [
        "run", "module", "script", "variable", "host", "write", "unknown",
    ] {
        let mut effects = effects.as_array().unwrap().iter();
        assert!(effects.any(|effect| effect["kind"] == kind), "{kind}");
    }
}

#[test]
fn explain_passes_no_control_character_to_the_terminal() {
    let command = "sudo $'\\e[2J' '\x1b]0;x\x07\r' > '\u{9b}\u{202e}'; AGENT_ID='\x1b' true";
    let shown = judging(&Sandbox::new(), "explain", &[command], b"").stdout;
    assert!(shown.contains("\\u{1b}[2J"), "{shown}");
    let is_obeyed = |c: char| (c.is_control() && c != '\n') || c == '\u{202e}';
    assert!(!shown.contains(is_obeyed), "{shown:?}");
}

#[test]
fn bash_completes_a_subcommand_and_an_option() {
    let sandbox = Sandbox::new();
    sandbox.write("guard.bash", sandbox.guard(&["completions", "bash"]).stdout);
    let script = r#". ./guard.bash
        COMP_WORDS=(guard repl) COMP_CWORD=1; _guard guard repl guard; echo "$COMPREPLY"
        COMP_WORDS=(guard hook --ag) COMP_CWORD=2; _guard guard --ag hook; echo "$COMPREPLY""#;
    let mut bash = sandbox.command("bash");
    bash.args(["-c", script]);
    assert_eq!(finish(bash, b"").stdout, "replay\n--agent\n");
}

#[test]
fn there_is_a_man_page_for_guard_and_for_each_command() {
    let sandbox = Sandbox::new();
    assert!(sandbox.guard(&["man"]).stdout.contains(".TH guard 1"));
    assert_silent(&sandbox.guard(&["man", "--output", "man1"]));
    let page = std::fs::read_to_string(sandbox.directory.join("man1/guard-hook.1")).unwrap();
    assert!(page.contains(r"\-\-expect\-digest"), "{page}");
}
