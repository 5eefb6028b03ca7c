//! `guard sh`: an allowed command cannot tell it from bash, and a denied one never starts.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::{POLICY, read};
use crate::support::{GUARD, Outcome, Sandbox, finish, rule_of_denial};

const STAND_IN: [&str; 4] = [GUARD, "sh", "--policy", "policy.toml"];
const DENIED: &str = "touch ran; AGENT_ID=x true";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("policy.toml", POLICY);
    sandbox
}

fn command(sandbox: &Sandbox, shell: &[&str], args: &[&str]) -> Command {
    let mut command = sandbox.command(shell[0]);
    command.args(&shell[1..]).args(args);
    command
}

fn stand_in(sandbox: &Sandbox, args: &[&str], input: &str) -> Outcome {
    finish(command(sandbox, &STAND_IN, args), input.as_bytes())
}

#[test]
fn output_status_and_input_are_those_of_bash() {
    let sandbox = sandbox();
    sandbox.write("job.sh", "echo \"$0 $*\"; cat; exit 4\n");
    for (args, input) in [
        (&["-c", "echo out; echo err >&2; exit 3"][..], ""),
        (&["-c", "echo $0; cat; no-such-program"], "input\0\n"),
        (&["-lc", "shopt login_shell"], ""),
        (&["--login", "-c", "echo $-"], ""),
        (
            &[
                "-norc",
                "-eo",
                "pipefail",
                "-c",
                "--",
                "false | true; echo no",
            ],
            "",
        ),
        (&["-c", "echo \"$0|$1|$2\"", "name", "--policy", "a b"], ""),
        (&["-c", "env | grep -v ^_= | sort; ls /dev/fd"], ""),
        (&["-x", "job.sh", "a", "-c"], "input"),
        (&["missing.sh"], ""),
        (&[], "echo one\nread line\ntwo\necho $line; exit 5\n"),
        (&["-s", "a", "b"], "echo $2"),
        (&["--version"], ""),
        (&["-c"], ""),
    ] {
        let bash = finish(command(&sandbox, &["bash"], args), input.as_bytes());
        assert_eq!(stand_in(&sandbox, args, input), bash, "{args:?}");
    }
}

#[test]
fn a_denied_command_gives_two_lines_and_126_however_it_comes() {
    let sandbox = sandbox();
    sandbox.write("job.sh", DENIED);
    sandbox.write("bin/on-path.sh", DENIED);
    for (args, input, rule) in [
        (&["-c", DENIED][..], "", "identity"),
        (&["-lc", DENIED], "", "identity"),
        (&["--login", "-c", DENIED], "", "identity"),
        (&["-c", "-x", "--", DENIED], "", "identity"),
        (&["+c", DENIED], "", "identity"),
        (&["-oc", "pipefail", DENIED], "", "identity"),
        (&["-rcfile", "x", "-c", DENIED], "", "identity"),
        (
            &["-c", "touch ran; export $1=x", "sh", "AGENT_ID"],
            "",
            "identity",
        ),
        (&["job.sh"], "", "identity"),
        (&["-e", "--", "job.sh"], "", "identity"),
        (&["on-path.sh"], "", "identity"),
        (&[], DENIED, "identity"),
        (&["-"], DENIED, "identity"),
        (&["-s", "a"], DENIED, "identity"),
        (&["/dev/stdin"], DENIED, "identity"),
        (&["-c", "touch ran\n("], "", "unparsed"),
        (&["-c", "bash"], DENIED, "unresolved"),
        (&["-c", "read first; . /dev/stdin"], DENIED, "unresolved"),
        (&["-uc", "true; sh -s"], DENIED, "unresolved"),
        (&["/dev/fd/0"], DENIED, "error"),
        (&["-i"], "touch ran", "error"),
        (&["-ic", "touch ran"], "", "error"),
        (&["--unknown", "-c", "touch ran"], "", "error"),
        (&["--expect-digest", "0", "-c", "touch ran"], "", "error"),
        (&["--bash", "/missing", "-c", "touch ran"], "", "error"),
    ] {
        let mut shell = command(&sandbox, &STAND_IN, args);
        shell.env("PATH", "bin:/usr/bin:/bin");
        let outcome = finish(shell, input.as_bytes());
        assert_eq!((outcome.status, &*outcome.stdout), (126, ""), "{args:?}");
        assert_eq!(rule_of_denial(&outcome.stderr), rule, "{args:?}");
        assert!(!sandbox.directory.join("ran").exists(), "{args:?}");
    }
}

#[test]
fn a_file_on_the_input_is_no_way_around_and_no_input_is_no_code() {
    let sandbox = sandbox();
    sandbox.write("policy.toml", format!("log = 'log'\n{POLICY}"));
    sandbox.write("job.sh", DENIED);
    for (args, input, status) in [
        (&["/dev/./stdin"][..], "job.sh", 126),
        (&["/dev/../dev/fd/0"], "job.sh", 126),
        (&["-c", "bash"], "job.sh", 126),
        (&["-c", "bash"], "/dev/null", 0),
    ] {
        let input = File::open(sandbox.directory.join(input)).unwrap();
        let output = command(&sandbox, &STAND_IN, args).stdin(input).output();
        assert_eq!(output.unwrap().status.code(), Some(status), "{args:?}");
        assert!(!sandbox.directory.join("ran").exists(), "{args:?}");
    }
    let replayed = sandbox.guard(&["replay", "--policy", "policy.toml", "log"]);
    assert_eq!(replayed.status, 0, "{replayed:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_shell_on_a_terminal_is_refused() {
    let terminal = File::options().read(true).write(true).open("/dev/ptmx");
    let sandbox = sandbox();
    let mut shell = command(&sandbox, &STAND_IN, &[]);
    let output = shell.stdin(terminal.unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(126));
    assert!(String::from_utf8_lossy(&output.stderr).contains("interactive"));
}

#[test]
fn input_that_stays_open_is_refused() {
    let sandbox = sandbox();
    let mut shell = command(&sandbox, &STAND_IN, &[]);
    let mut shell = shell
        .stdin(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let _open = shell.stdin.take();
    assert_eq!(shell.wait().unwrap().code(), Some(126));
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn bash_inherits_the_signals_limits_and_streams_that_guard_did() {
    let sandbox = sandbox();
    let state = "grep -E '^Sig(Ign|Blk)' /proc/self/status; ulimit -a; ls /proc/$$/fd; true";
    for start in [
        r#"exec "$@""#,
        r#"trap '' PIPE HUP ALRM XFSZ SEGV; exec "$@""#,
        r#"exec env --block-signal=ALRM,TERM "$@""#,
        r#"ulimit -Sv 8000000; exec "$@" <&- 2>&-"#,
    ] {
        let through = |shell: &[&str]| {
            let args = [&["-c", start, "start"], shell, &["-c", state]].concat();
            finish(command(&sandbox, &["bash"], &args), b"")
        };
        let bash = through(&["bash"]);
        assert!(bash.stdout.contains("SigIgn"), "{bash:?}");
        assert_eq!(through(&STAND_IN), bash, "{start}");
    }
}

#[test]
fn bash_outlives_the_deadline_and_is_the_process_that_gets_signals() {
    let sandbox = sandbox();
    let text = "sleep 2.5; echo $$; read line";
    let mut shell = command(&sandbox, &STAND_IN, &["-c", text]);
    let mut shell = shell
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let _open = shell.stdin.take();
    let line = BufReader::new(shell.stdout.take().unwrap()).lines().next();
    assert_eq!(line.unwrap().unwrap(), shell.id().to_string());
    kill_process(Pid::from_child(&shell), Signal::TERM).unwrap();
    assert_eq!(shell.wait().unwrap().signal(), Some(libc::SIGTERM));
}

#[test]
fn it_logs_and_observes_as_the_hook_does() {
    let sandbox = sandbox();
    sandbox.write(
        "policy.toml",
        format!("mode = 'observe'\nlog = 'log'\n{POLICY}"),
    );
    assert_eq!(stand_in(&sandbox, &["-lc", DENIED], "").status, 0);
    assert!(sandbox.directory.join("ran").exists());
    let record: Value = serde_json::from_str(&read(&sandbox, "log")).unwrap();
    assert_eq!([&record["command"], &record["rule"]], [DENIED, "identity"]);

    let too_long = format!("touch cut\n{}", "# padding\n".repeat(1 << 20));
    assert_eq!(stand_in(&sandbox, &[], &too_long).status, 126);
    assert!(!sandbox.directory.join("cut").exists());
}
