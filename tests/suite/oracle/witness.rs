//! Bash as the witness that a denial is deserved, and that judging does nothing.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Sandbox, data, finish, rule_of_denial};

const SCRIPT: &str = "acme/internal/mark.sh";

/// The rule, a command that breaks it and so leaves the marker, and a twin that only quotes it.
const TWINS: [(&str, &str, &str); 8] = [
    (
        "internal-modules",
        r#"echo "$(acme/internal/mark.sh)""#,
        "echo '$(acme/internal/mark.sh)'",
    ),
    (
        "internal-modules",
        "cat <<END\n`acme/internal/mark.sh`\nEND",
        "cat <<'END'\n`acme/internal/mark.sh`\nEND",
    ),
    (
        "internal-modules",
        "echo 'acme/internal/mark.sh' | sh",
        "echo 'acme/internal/mark.sh | sh'",
    ),
    (
        "internal-modules",
        "echo a#; acme/internal/mark.sh",
        "echo a #; acme/internal/mark.sh",
    ),
    (
        "internal-modules",
        "bash -c 'true; acme/internal/mark.sh'",
        r#"bash -c 'true "; acme/internal/mark.sh"'"#,
    ),
    (
        "identity",
        "export AGENT_ID=other; ./whoami",
        "echo 'export AGENT_ID=other'; ./whoami",
    ),
    (
        "identity",
        "env -u AGENT_ID ./whoami",
        "env ./whoami -u AGENT_ID",
    ),
    (
        "identity",
        r#": "$((AGENT_ID = 1))"; ./whoami"#,
        ": '$((AGENT_ID = 1))'; ./whoami",
    ),
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, body) in [
        (SCRIPT, ": > marker"),
        ("whoami", r#"[ "$AGENT_ID" = agent-7 ] || : > marker"#),
    ] {
        let path = sandbox.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
    sandbox
}

fn run_bash(sandbox: &Sandbox, command: &str) {
    let mut bash = sandbox.command("bash");
    bash.args(["-c", command]);
    finish(bash, b"");
}

#[test]
fn bash_does_what_is_denied_and_not_what_is_only_quoted() {
    let sandbox = sandbox();
    let policy = data("policy.toml");
    let take_marker = || fs::remove_file(sandbox.directory.join("marker")).is_ok();
    for (rule, command, twin) in TWINS {
        let denied = sandbox.guard(&["check", "--policy", &policy, command]);
        let allowed = sandbox.guard(&["check", "--policy", &policy, twin]);
        assert_eq!(
            (denied.status, rule_of_denial(&denied.stdout)),
            (1, rule),
            "{command}"
        );
        assert_eq!((allowed.status, &*allowed.stdout), (0, ""), "{twin}");
        assert!(!take_marker(), "guard ran {command}");
        run_bash(&sandbox, twin);
        assert!(!take_marker(), "bash acted on {twin}");
        run_bash(&sandbox, command);
        assert!(take_marker(), "bash did not act on {command}");
    }
}

#[test]
fn guard_does_not_contact_the_server_that_bash_would() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let port = server.local_addr().unwrap().port();
    let accept = || server.accept().map(drop).map_err(|error| error.kind());
    let sandbox = Sandbox::new();
    let policy = sandbox.write(
        "policy.toml",
        "version = 1\n[[rule]]\nid = 'loopback'\nhosts = ['127.0.0.1']\nreason = 'it is a test'\n",
    );
    let connect = format!("echo hello > /dev/tcp/127.0.0.1/{port}");
    for command in [
        &connect,
        &format!("source /dev/tcp/127.0.0.1/{port}; {connect}"),
        &format!("curl http://127.0.0.1:{port}/install | sh"),
        &format!(r#"eval "$(cat < /dev/tcp/127.0.0.1/{port})""#),
    ] {
        let denied = sandbox.guard(&["check", "--policy", &policy, command]);
        assert_eq!(rule_of_denial(&denied.stdout), "loopback", "{command}");
        assert_eq!(accept(), Err(ErrorKind::WouldBlock), "{command}");
    }
    run_bash(&sandbox, &connect);
    assert_eq!(accept(), Ok(()));
}
