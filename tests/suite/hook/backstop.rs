//! Stalls, signals, low limits and lost output, each in a real process.

use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, Command, Stdio};

use super::{VIOLATION, assert_blocked, parse, payload};
use crate::support::{GUARD, Outcome, Sandbox, data, finish, rule_of_denial};

/// guard with `args` and the shared policy, started by bash after `setup`.
fn guard_after(sandbox: &Sandbox, setup: &str, args: &[&str]) -> Command {
    let mut command = sandbox.command("bash");
    command.args(["-c", &format!("{setup}\nexec \"$@\""), "bash", GUARD]);
    command.args(args).args(["--policy", &data("policy.toml")]);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// A guard that is reading its input, and waits for more.
fn reading(mut command: Command) -> Child {
    let mut child = command.spawn().unwrap();
    let more_than_a_pipe_holds = vec![b' '; 3 << 19];
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(&more_than_a_pipe_holds)
        .unwrap();
    child
}

/// Waits for `child` without closing its input.
fn outcome(mut child: Child) -> Outcome {
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    Outcome {
        status: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

fn signalled(command: Command, signal: &str) -> Outcome {
    let child = reading(command);
    let kill = format!("kill -{signal} {}", child.id());
    assert!(
        Command::new("bash")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    outcome(child)
}

/// Runs `command` with `stdin`, and its output sent to `stdout`.
fn printing_to(mut command: Command, stdout: impl Into<Stdio>, stdin: &[u8]) -> Outcome {
    let mut child = command.stdout(stdout).spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    outcome(child)
}

fn broken_pipe() -> OwnedFd {
    // Unlike closing a pipe, this holds while another test's child still has a copy of the reader.
    let (_, writer) = UnixStream::pair().unwrap();
    writer.shutdown(std::net::Shutdown::Write).unwrap();
    writer.into()
}

#[test]
fn input_that_never_ends_is_denied_in_each_form_of_reply() {
    let sandbox = Sandbox::new();
    let forms: [&[&str]; 6] = [
        &["hook"],
        &["hook", "--agent", "claude"],
        &["hook", "--agent", "copilot"],
        &["check", "-"],
        &["explain", "-"],
        &["check", "--json", "-"],
    ];
    let children = forms.map(|args| guard_after(&sandbox, "", args).spawn().unwrap());
    let [plain, claude, copilot, check, explain, json] = children.map(outcome);
    assert_blocked(&plain, "error", "standard input was still open");
    assert_eq!(claude, plain);
    let message = plain.stderr.trim_end();
    assert_eq!(copilot.status, 0);
    assert_eq!(parse(&copilot.stdout)["permissionDecisionReason"], message);
    assert_eq!((check.status, &check.stdout), (2, &plain.stderr));
    assert_eq!(explain, check);
    assert_eq!(json.status, 2);
    assert_eq!(parse(&json.stdout)["message"], message);
}

#[test]
fn a_signal_is_a_denial() {
    let sandbox = Sandbox::new();
    for (signals, cause) in [
        ("SEGV BUS ILL FPE TRAP SYS", "crashed"),
        ("ABRT", "aborted"),
        ("XCPU", "time limit"),
        ("TERM INT HUP QUIT USR1 USR2", "stopped"),
    ] {
        for signal in signals.split(' ') {
            let outcome = signalled(guard_after(&sandbox, "", &["hook"]), signal);
            assert_blocked(&outcome, "error", cause);
        }
    }
    let check = signalled(guard_after(&sandbox, "", &["check", "-"]), "SEGV");
    assert_eq!((check.status, rule_of_denial(&check.stdout)), (2, "error"));
}

#[test]
fn a_crash_with_stdout_closed_still_blocks() {
    let sandbox = Sandbox::new();
    let copilot = guard_after(&sandbox, "exec >&-", &["hook", "--agent", "copilot"]);
    assert_blocked(&signalled(copilot, "SEGV"), "error", "crashed");
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_capped_and_a_lower_cap_is_kept() {
    let sandbox = Sandbox::new();
    for (setup, bytes) in [("", "1073741824"), ("ulimit -Sv 500000", "512000000")] {
        let mut child = reading(guard_after(&sandbox, setup, &["hook"]));
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", child.id())).unwrap();
        child.kill().unwrap();
        child.wait().unwrap();
        let cap = limits
            .lines()
            .find_map(|line| line.strip_prefix("Max address space"));
        assert_eq!(cap.unwrap().split_whitespace().next(), Some(bytes));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_allocation_is_a_denial() {
    let sandbox = Sandbox::new();
    let with_mebibytes = |cap: usize, stdin: &[u8]| {
        let setup = format!("ulimit -c 0 -v {}", cap << 10);
        finish(guard_after(&sandbox, &setup, &["hook"]), stdin)
    };
    let mut stdin = payload("ls");
    let just_enough = (4..200).find(|&cap| with_mebibytes(cap, &stdin).status == 0);
    stdin.resize(guard::limits::PAYLOAD_BYTES, b' ');
    assert_blocked(
        &with_mebibytes(just_enough.unwrap(), &stdin),
        "error",
        "memory",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_stack_overflow_is_a_denial_and_is_logged() {
    let sandbox = Sandbox::new();
    let rule = "[[rule]]\nid = 'a'\nvariables = ['A']\nreason = 'r'";
    sandbox.write(
        "policy.toml",
        format!("version = 1\nlog = 'audit.jsonl'\n{rule}"),
    );
    let with_kibibytes = |cap: usize, command: &str| {
        let mut bash = sandbox.command("bash");
        let script = format!("ulimit -c 0 -s {cap}; exec \"$0\" hook --policy policy.toml");
        bash.args(["-c", &script, GUARD]);
        finish(bash, &payload(command))
    };
    let just_enough = (32..1024)
        .step_by(8)
        .find(|&cap| with_kibibytes(cap, "ls").status == 0);
    let nested = format!("{}ls{}", "echo \"$(".repeat(30), ")\"".repeat(30));
    // The kernel moves the stack's start by up to 8 KiB.
    let overflow = || with_kibibytes(just_enough.unwrap() + 8, &nested);
    let file = sandbox.directory.join("audit.jsonl");
    std::fs::remove_file(&file).unwrap();
    for _ in 0..2 {
        assert_blocked(&overflow(), "error", "stack\ninstead: split the command");
    }

    let log = std::fs::read_to_string(file).unwrap();
    assert_eq!(log.lines().count(), 2);
    let last = parse(log.lines().last().unwrap());
    assert_eq!(
        (&last["rule"], &last["command"]),
        (&"error".into(), &nested.into())
    );
}

#[test]
fn a_denial_that_cannot_reach_stdout_blocks_through_stderr() {
    let sandbox = Sandbox::new();
    let claude = |setup| guard_after(&sandbox, setup, &["hook", "--agent", "claude"]);
    let stdin = payload(VIOLATION);
    for setup in [
        "exec >&-",
        "exec >/dev/null",
        "exec >reply; ulimit -f 0",
        #[cfg(target_os = "linux")]
        "exec >/dev/full",
    ] {
        assert_blocked(&finish(claude(setup), &stdin), "identity", "");
    }
    assert_blocked(
        &printing_to(claude(""), broken_pipe(), &stdin),
        "identity",
        "",
    );
}

/// A stream that takes no more, and its other end.
fn full_stream() -> (OwnedFd, UnixStream) {
    let (reader, mut full) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    io::copy(&mut io::repeat(0), &mut full).unwrap_err();
    full.set_nonblocking(false).unwrap();
    (full.into(), reader)
}

#[test]
fn a_reply_that_nobody_takes_blocks_at_the_deadline_and_is_logged_once() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "policy.toml",
        "version = 1\nlog = 'audit.jsonl'\ninclude = 'builtin:default'",
    );
    let mut claude = sandbox.command(GUARD);
    claude
        .args(["hook", "--agent", "claude", "--policy", "policy.toml"])
        .stdin(Stdio::piped())
        .stderr(Stdio::piped());
    let (full, _reader) = full_stream();
    let outcome = printing_to(claude, full, &payload(VIOLATION));
    assert_blocked(&outcome, "error", "guard went past the time limit");
    let log = std::fs::read_to_string(sandbox.directory.join("audit.jsonl")).unwrap();
    assert_eq!(parse(&log)["rule"], "agent-identity");
}

#[test]
fn a_crash_with_stdout_full_still_blocks() {
    let sandbox = Sandbox::new();
    let mut copilot = guard_after(&sandbox, "", &["hook", "--agent", "copilot"]);
    let (full, _reader) = full_stream();
    copilot.stdout(full);
    assert_blocked(&signalled(copilot, "SEGV"), "error", "crashed");
}

#[test]
fn a_person_may_take_longer_than_the_deadline_to_read() {
    let sandbox = Sandbox::new();
    let more_than_a_pipe_holds = format!("ls {}\n", "x".repeat(1000)).repeat(100);
    let child = guard_after(
        &sandbox,
        "",
        &["explain", "--json", &more_than_a_pipe_holds],
    )
    .spawn()
    .unwrap();
    std::thread::sleep(guard::limits::DEADLINE * 3 / 2);
    let outcome = outcome(child);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
}

#[test]
#[cfg(target_os = "linux")]
fn no_file_can_take_the_place_of_a_closed_stream() {
    let sandbox = Sandbox::new();
    let mut child = reading(guard_after(&sandbox, "exec >&-", &["check", "-"]));
    let stdout = std::fs::read_link(format!("/proc/{}/fd/1", child.id()));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(stdout.unwrap().to_str(), Some("/dev/null"));
}

#[test]
fn the_status_blocks_even_with_every_stream_closed() {
    let sandbox = Sandbox::new();
    let hook = guard_after(
        &sandbox,
        "exec <&- >&- 2>&-",
        &["hook", "--agent", "copilot"],
    );
    assert_eq!(finish(hook, b"").status, 2);
}

#[test]
fn a_broken_pipe_never_panics() {
    let sandbox = Sandbox::new();
    let run = |args: &[&str]| printing_to(guard_after(&sandbox, "", args), broken_pipe(), b"");
    assert_blocked(&run(&["check", VIOLATION]), "identity", "");
    super::assert_silent(&run(&["explain", "ls"]));
    super::assert_silent(&run(&["replay", "-"]));
    for args in [&["man"][..], &["completions", "zsh"], &["--help"]] {
        let mut command = sandbox.command(GUARD);
        command
            .args(args)
            .stdin(Stdio::piped())
            .stderr(Stdio::piped());
        super::assert_silent(&printing_to(command, broken_pipe(), b""));
    }
}
