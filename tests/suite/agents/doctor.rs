//! `guard doctor`. Its findings for an unprivileged user are checked in `tests/clients`.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use serde_json::{Value, json};

use super::{AGENTS, POLICY, read, rooted, scopes_of, succeed};
use crate::support::{GUARD, Sandbox, finish};

const CLAUDE: &str = "etc/claude-code/managed-settings.json";
const CODEX: &str = "etc/codex/requirements.toml";
const GEMINI: &str = "etc/gemini-cli/settings.json";
const QWEN: &str = "etc/qwen-code/settings.json";

fn installed(agent: &str, scope: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("etc/guard/policy.toml", POLICY);
    succeed(&sandbox, &["install", agent, "--scope", scope]);
    sandbox
}

/// The report, once it is seen to agree with the exit status and to give a fix for everything.
fn report(sandbox: &Sandbox) -> Value {
    let outcome = rooted(sandbox, &["doctor", "--json"]);
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.status, i32::from(!ids(&report, "error").is_empty()));
    for finding in report["findings"].as_array().unwrap() {
        assert!(!finding["fix"].as_str().unwrap().is_empty());
    }
    report
}

fn ids<'r>(report: &'r Value, level: &str) -> Vec<&'r str> {
    (report["findings"].as_array().unwrap().iter())
        .filter(|finding| finding["level"] == level)
        .map(|finding| finding["id"].as_str().unwrap())
        .collect()
}

#[track_caller]
fn edit(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    let text = read(sandbox, path);
    assert!(text.contains(from), "{from} is not in {text}");
    sandbox.write(path, text.replace(from, to));
}

#[test]
fn nothing_installed_is_an_error() {
    assert_eq!(ids(&report(&Sandbox::new()), "error"), ["not-installed"]);
    assert_eq!(
        Sandbox::new()
            .guard(&["doctor", "--root", "missing"])
            .status,
        2
    );
}

#[test]
fn the_widest_install_fails_closed_and_its_limits_are_stated() {
    for agent in AGENTS {
        let sandbox = installed(agent, scopes_of(agent)[0]);
        let report = report(&sandbox);
        let is_root = fs::metadata(&sandbox.directory).unwrap().uid() == 0;
        let errors = Vec::from_iter((agent == "copilot" && !is_root).then_some("disabled"));
        assert_eq!(ids(&report, "error"), errors, "{report}");
        assert_eq!(report["hooks"][0]["agent"], agent);
        assert_eq!(report["hooks"][0]["fails_closed"], true);
        let warnings = ids(&report, "warning");
        assert!(!warnings.contains(&"not-locked"), "{report}");
        assert!(warnings.contains(&"writable-settings") && warnings.contains(&"writable-policy"));
        let cannot_lock = ids(&report, "note").contains(&"cannot-lock");
        assert_eq!(
            cannot_lock,
            matches!(
                agent,
                "gemini" | "opencode" | "openhands" | "goose" | "qwen"
            )
        );
        assert_eq!(rooted(&sandbox, &["doctor", "--strict"]).status, 1);
    }
}

#[test]
fn each_weakening_is_found() {
    let copilot = "etc/github-copilot/policy.d/guard.json";
    for (agent, path, from, to, id) in [
        ("claude", CLAUDE, "\"block\"", "\"continue\"", "fails-open"),
        (
            "claude",
            CLAUDE,
            "\"timeout\": 5",
            "\"timeout\": \"5\"",
            "fails-open",
        ),
        (
            "claude",
            CLAUDE,
            "\"timeout\": 5",
            "\"async\": true",
            "fails-open",
        ),
        ("claude", CLAUDE, "\"claude\"", "\"gemini\"", "fails-open"),
        (
            "claude",
            CLAUDE,
            "\"hooks\": [",
            "\"matcher\": \"Bash\", \"hooks\": [",
            "unjudged-tools",
        ),
        ("qwen", QWEN, "false", "true", "disabled"),
        (
            "qwen",
            QWEN,
            "\"timeout\": 10",
            "\"timeout\": 4",
            "fails-open",
        ),
        (
            "claude",
            CLAUDE,
            "allowManagedHooksOnly",
            "disableAllHooks",
            "disabled",
        ),
        ("claude", CLAUDE, "true", "false", "not-locked"),
        ("claude", CLAUDE, "true", "yes", "unreadable-settings"),
        ("claude", CLAUDE, GUARD, "/missing/guard", "missing-binary"),
        ("claude", CLAUDE, GUARD, "guard", "relative-binary"),
        (
            "claude",
            CLAUDE,
            "policy.toml",
            "missing.toml",
            "broken-policy",
        ),
        (
            "codex",
            CODEX,
            "policy.toml",
            "policy.toml || true",
            "fails-open",
        ),
        ("codex", CODEX, "tty = false", "tty = true", "not-locked"),
        ("codex", CODEX, "hooks = true", "hooks = false", "disabled"),
        ("gemini", GEMINI, "10000", "10", "fails-open"),
        (
            "gemini",
            GEMINI,
            "echo 'guard: hook failed' >&2; ",
            "",
            "fails-open",
        ),
        (
            "gemini",
            GEMINI,
            "\"enabled\": true",
            "\"disabled\": [\"guard\"]",
            "disabled",
        ),
        (
            "copilot",
            "etc/github-copilot/managed-settings.json",
            "true",
            "false",
            "not-locked",
        ),
        ("copilot", copilot, "KILL 5", "KILL 50", "fails-open"),
        (
            "cursor",
            "etc/cursor/hooks.json",
            "true,",
            "false,",
            "fails-open",
        ),
        (
            "opencode",
            "etc/opencode/guard.js",
            "await ask",
            "ask",
            "fails-open",
        ),
        (
            "opencode",
            "etc/opencode/opencode.json",
            "guard.js",
            "x.js",
            "disabled",
        ),
    ] {
        let sandbox = installed(agent, "system");
        let has_it = || {
            let report = report(&sandbox);
            [ids(&report, "error"), ids(&report, "warning")]
                .concat()
                .contains(&id)
        };
        assert!(!has_it(), "{agent} has {id} from the start");
        edit(&sandbox, path, from, to);
        assert!(has_it(), "{agent} with {to:?}: {}", report(&sandbox));
    }
}

#[test]
fn a_switch_stops_a_users_hook_but_not_the_systems() {
    for (agent, path, text) in [
        (
            "claude",
            ".claude/settings.local.json",
            r#"{"disableAllHooks": true}"#,
        ),
        ("codex", ".codex/config.toml", "[features]\nhooks = false"),
    ] {
        let sandbox = installed(agent, "user");
        assert!(ids(&report(&sandbox), "warning").contains(&"not-locked"));
        sandbox.write(path, text);
        assert!(ids(&report(&sandbox), "error").contains(&"disabled"));
        succeed(&sandbox, &["install", agent, "--scope", "system"]);
        let report = report(&sandbox);
        assert_eq!(ids(&report, "error"), [""; 0]);
        let enabled = [0, 1].map(|index| report["hooks"][index]["enabled"] == true);
        assert_eq!(enabled, [true, false]);
    }
}

#[test]
fn copilots_switch_stops_a_projects_hook() {
    let sandbox = installed("copilot", "project");
    assert_eq!(ids(&report(&sandbox), "error"), [""; 0]);
    sandbox.write(
        ".github/copilot/settings.json",
        "// off\n{\"disableAllHooks\": true}",
    );
    assert_eq!(ids(&report(&sandbox), "error"), ["disabled"]);
}

#[test]
fn a_users_hook_is_stopped_by_its_hosts_own_switch() {
    for (agent, path, text) in [
        (
            "goose",
            ".config/goose/settings.json",
            r#"{"disabledPlugins": ["guard"]}"#,
        ),
        ("openhands", "app/.openhands/hooks.json", "{}"),
        (
            "qwen",
            "app/.qwen/settings.json",
            r#"{"disableAllHooks": true}"#,
        ),
    ] {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.directory.join("app")).unwrap();
        let run = |args: &[&str]| {
            let mut guard = sandbox.command(GUARD);
            guard.args(args).env("HOME", &sandbox.directory);
            guard.current_dir(sandbox.directory.join("app"));
            finish(guard, b"").stdout
        };
        run(&["install", agent]);
        assert!(!run(&["doctor"]).contains("does not run"), "{agent}");
        sandbox.write(path, text);
        assert!(run(&["doctor"]).contains("does not run"), "{agent}");
    }
}

#[test]
fn observing_is_a_warning() {
    let sandbox = installed("claude", "system");
    assert!(!ids(&report(&sandbox), "warning").contains(&"observing"));
    sandbox.write(
        "etc/guard/policy.toml",
        format!("mode = 'observe'\n{POLICY}"),
    );
    assert!(ids(&report(&sandbox), "warning").contains(&"observing"));
}

#[test]
fn copilot_skips_a_policy_that_others_can_write() {
    let sandbox = installed("copilot", "system");
    let file = sandbox
        .directory
        .join("etc/github-copilot/policy.d/guard.json");
    fs::set_permissions(file, Permissions::from_mode(0o664)).unwrap();
    assert_eq!(ids(&report(&sandbox), "error"), ["disabled"]);
}

#[test]
fn trust_is_read_from_the_hosts_records() {
    let sandbox = installed("codex", "user");
    assert_eq!(ids(&report(&sandbox), "error"), ["untrusted"]);
    let key = format!(
        "{}/.codex/hooks.json:pre_tool_use:0:0",
        sandbox.directory.display()
    );
    let record = format!("[hooks.state.\"{key}\"]\ntrusted_hash = \"sha256:0\"\n");
    sandbox.write(".codex/config.toml", &record);
    assert_eq!(ids(&report(&sandbox), "error"), [""; 0]);
    sandbox.write(".codex/config.toml", record + "enabled = false\n");
    assert_eq!(ids(&report(&sandbox), "error"), ["disabled"]);

    let sandbox = installed("gemini", "system");
    assert!(ids(&report(&sandbox), "warning").contains(&"untrusted"));
    let trusted = json!({sandbox.home.to_str().unwrap(): "TRUST_PARENT"});
    sandbox.write(".gemini/trustedFolders.json", trusted.to_string());
    assert!(!ids(&report(&sandbox), "warning").contains(&"untrusted"));
}

#[test]
fn the_policy_is_the_one_that_the_hook_names() {
    let sandbox = Sandbox::new();
    let log = sandbox.directory.join("audit.jsonl");
    let policy = sandbox.write("team.toml", format!("version = 1\nlog = {log:?}\n"));
    succeed(
        &sandbox,
        &["install", "claude", "--policy", &policy, "--pin"],
    );
    let summary = &report(&sandbox)["policies"][0];
    assert!(read(&sandbox, ".claude/settings.json").contains(summary["digest"].as_str().unwrap()));
    let expected = json!({
        "path": policy, "valid": true, "digest": summary["digest"], "locked": false,
        "pinned": true, "log": log, "log_writable": true,
    });
    assert_eq!(*summary, expected);
    assert!(!log.exists(), "doctor writes nothing");

    assert_eq!(sandbox.guard(&["lock", "--policy", &policy]).status, 0);
    fs::create_dir(&log).unwrap();
    assert_eq!(report(&sandbox)["policies"][0]["locked"], true);
    assert_eq!(ids(&report(&sandbox), "error"), ["log-not-writable"]);
    fs::remove_dir(&log).unwrap();
    std::os::unix::fs::symlink(sandbox.home.join("elsewhere"), &log).unwrap();
    assert_eq!(ids(&report(&sandbox), "error"), ["log-not-writable"]);
    sandbox.write("team.toml", "version = 1\n");
    assert_eq!(ids(&report(&sandbox), "error"), ["broken-policy"]);
}

#[test]
fn the_longest_name_stays_apart_from_its_scope() {
    let printed = rooted(&installed("openhands", "user"), &["doctor"]);
    assert!(printed.stdout.contains("openhands user"), "{printed:?}");
}

#[test]
fn an_unwired_client_is_found_and_not_started() {
    let sandbox = Sandbox::new();
    let client = sandbox.write("bin/gemini", "#!/bin/sh\n: > started\n");
    fs::set_permissions(client, Permissions::from_mode(0o755)).unwrap();
    let mut doctor = sandbox.command(GUARD);
    doctor
        .arg("doctor")
        .env("PATH", sandbox.directory.join("bin"));
    assert!(
        finish(doctor, b"")
            .stdout
            .contains("bin/gemini is installed and does not call guard")
    );
    assert!(!sandbox.directory.join("started").exists());
}

#[test]
fn settings_pass_no_control_character_to_the_terminal() {
    let sandbox = installed("claude", "project");
    let hostile = r"hook --policy /\u001b[2J \u001b[2J";
    edit(
        &sandbox,
        ".claude/settings.json",
        "hook --agent claude --policy",
        hostile,
    );
    sandbox.write(".cursor/hooks.json", r#"{"\u001b": 1, "\u001b": 2}"#);
    for args in [&["doctor"][..], &["install", "cursor"]] {
        let outcome = rooted(&sandbox, args);
        let shown = outcome.stdout + &outcome.stderr;
        assert!(
            shown.contains(r"\u{1b}") && !shown.contains('\x1b'),
            "{shown:?}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_no_crash_and_no_clean_report() {
    let sandbox = installed("claude", "system");
    for (line, status) in [
        ("doctor --root . >/dev/full", 2),
        ("doctor --root missing 2>/dev/full", 2),
        ("install gemini --root . >/dev/full 2>&1", 0),
    ] {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", &format!("\"$0\" {line}"), GUARD]);
        assert_eq!(finish(shell, b"").status, status, "{line}");
    }
}

#[test]
fn the_report_for_people() {
    let sandbox = Sandbox::new();
    sandbox.write("etc/guard/policy.toml", POLICY);
    let binary = sandbox.write("usr/local/bin/guard", "");
    fs::set_permissions(binary, Permissions::from_mode(0o755)).unwrap();
    let install = [
        "install",
        "codex",
        "--scope",
        "system",
        "--binary",
        "/usr/local/bin/guard",
    ];
    let mut text = succeed(&sandbox, &install).stdout + "\n";
    edit(&sandbox, CODEX, "onFailure = \"block\"", "");
    text += &rooted(&sandbox, &["doctor"]).stdout;
    let digest = report(&sandbox)["policies"][0]["digest"].take();
    let text = text.replace(digest.as_str().unwrap(), "[digest]");
    insta::assert_snapshot!(text.replace(sandbox.directory.to_str().unwrap(), ""));
}
