//! `guard install` and `guard uninstall`.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{AGENTS, POLICY, read, rooted, scopes_of, succeed};
use crate::support::{GUARD, Sandbox, finish};

fn files_below(folder: &Path) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files.extend(files_below(&path));
        } else {
            files.insert(path.clone(), fs::read_to_string(path).unwrap());
        }
    }
    files
}

fn settings(sandbox: &Sandbox, path: &str) -> Value {
    serde_json::from_str(&read(sandbox, path)).unwrap()
}

#[test]
fn the_files_in_hooks_are_what_install_writes() {
    for (scope, kept, written) in [
        (
            "system",
            "claude/managed-settings.json",
            "etc/claude-code/managed-settings.json",
        ),
        ("user", "claude/settings.json", ".claude/settings.json"),
        (
            "system",
            "codex/requirements.toml",
            "etc/codex/requirements.toml",
        ),
        (
            "system",
            "gemini/settings.json",
            "etc/gemini-cli/settings.json",
        ),
        (
            "system",
            "copilot/guard.json",
            "etc/github-copilot/policy.d/guard.json",
        ),
        (
            "system",
            "copilot/managed-settings.json",
            "etc/github-copilot/managed-settings.json",
        ),
        ("system", "cursor/hooks.json", "etc/cursor/hooks.json"),
        (
            "system",
            "opencode/opencode.json",
            "etc/opencode/opencode.json",
        ),
        ("system", "opencode/guard.js", "etc/opencode/guard.js"),
        ("user", "openhands/hooks.json", ".openhands/hooks.json"),
        (
            "user",
            "goose/hooks.json",
            ".agents/plugins/guard/hooks/hooks.json",
        ),
        (
            "system",
            "qwen/settings.json",
            "etc/qwen-code/settings.json",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("etc/guard/policy.toml", POLICY);
        sandbox.write("usr/bin/timeout", "");
        let agent = kept.split('/').next().unwrap();
        succeed(
            &sandbox,
            &[
                "install",
                agent,
                "--scope",
                scope,
                "--binary",
                "/usr/local/bin/guard",
            ],
        );
        let kept = format!("{}/hooks/{kept}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(
            read(&sandbox, written),
            fs::read_to_string(&kept).unwrap(),
            "{kept}"
        );
    }
}

#[test]
fn a_dry_run_and_a_second_run_change_nothing_and_uninstall_leaves_nothing() {
    for agent in AGENTS {
        for &scope in scopes_of(agent) {
            let sandbox = Sandbox::new();
            let files = || files_below(&sandbox.directory);
            let run = |verb, more: &[&str]| {
                succeed(&sandbox, &[&[verb, agent, "--scope", scope], more].concat()).stdout
            };
            let shown = run("install", &["--dry-run"]);
            assert_eq!(fs::read_dir(&sandbox.directory).unwrap().count(), 0);
            run("install", &[]);
            let installed = files();
            assert!(
                installed.values().all(|text| shown.contains(text)),
                "{shown}"
            );
            assert!(installed.values().any(|text| text.contains(GUARD)));
            assert!(run("install", &[]).starts_with("already installed"));
            run("uninstall", &["--dry-run"]);
            assert_eq!(files(), installed, "{agent} {scope}");
            run("uninstall", &[]);
            assert_eq!(files(), BTreeMap::new(), "{agent} {scope}");
            assert!(run("uninstall", &[]).starts_with("not installed"));
        }
    }
}

const BUSY_CLAUDE: &str = r#"{
    "zeta": [1.0, 1e3, 123456789012345678901234567890, "\u00e9"],
    "allowManagedHooksOnly": false,
    "hooks": {
        "Stop": [],
        "PreToolUse": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": "safeguard hook --agent claude"}]},
            {"matcher": "Read", "hooks": [{"type": "command", "command": "guard hook"}]}
        ]
    },
    "alpha": {"b": null, "a": {}}
}
"#;
const BUSY_GEMINI: &str = "// ours\r\n{\r\n\t\"ui\": {\"theme\": \"x\"}, // dark\r\n\t\"hooksConfig\": {\r\n\t\t\"enabled\": true\r\n\t},\r\n\t\"hooks\": {}\r\n}";
const BUSY_CODEX: &str = r#"# ours
allowed_sandbox_modes = [ "read-only" ]

[features]
unified_exec_tty   = true  # for the debugger
zeta = false

[[hooks.PreToolUse]]
matcher = 'Bash'
[[hooks.PreToolUse.hooks]]
type = "command"
command = "audit"

[rules]
since = 2020-01-01
"#;

#[test]
fn install_and_uninstall_give_back_the_same_bytes() {
    let (claude, codex) = (
        "etc/claude-code/managed-settings.json",
        "etc/codex/requirements.toml",
    );
    let copilot = "etc/github-copilot/managed-settings.json";
    for (agent, path, text) in [
        ("claude", claude, BUSY_CLAUDE),
        ("claude", claude, "{}\n"),
        ("claude", claude, "\u{FEFF}{\n  \"a\": 1\n}\n"),
        (
            "claude",
            claude,
            "{\n  \"hooks\": {\n    \"PreToolUse\": []\n  }\n}\n",
        ),
        ("gemini", "etc/gemini-cli/settings.json", BUSY_GEMINI),
        ("codex", codex, BUSY_CODEX),
        ("codex", codex, &BUSY_CODEX.replace('\n', "\r\n")),
        ("copilot", copilot, "{}\n"),
        ("copilot", copilot, "{\"allowManagedHooksOnly\": true}"),
        ("copilot", copilot, "{\"allowManagedHooksOnly\": false}"),
        ("codex", codex, "# nothing yet\n"),
        ("codex", codex, "features.zeta = true\n\n[hooks]\n"),
        (
            "codex",
            codex,
            "[hooks]\nPreToolUse = [{ matcher = \"x\", hooks = [] }]\n",
        ),
        (
            "cursor",
            "etc/cursor/hooks.json",
            "{\n  \"version\": 1\n}\n",
        ),
        (
            "cursor",
            "etc/cursor/hooks.json",
            "{\n  \"hooks\": {\n    \"stop\": []\n  }\n}\n",
        ),
        (
            "opencode",
            "etc/opencode/opencode.json",
            "{\n  \"plugin\": [\n    \"a\", // b\n  ],\n}\n",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        let before = files_below(&sandbox.directory);
        for policy in ["/one.toml", "/other.toml"] {
            succeed(
                &sandbox,
                &["install", agent, "--scope", "system", "--policy", policy],
            );
        }
        let installed: String = files_below(&sandbox.directory).into_values().collect();
        assert!(installed.contains("/other.toml") && !installed.contains("/one.toml"));
        succeed(&sandbox, &["uninstall", agent, "--scope", "system"]);
        assert_eq!(files_below(&sandbox.directory), before);
    }
}

#[test]
fn other_hooks_stay_and_so_does_what_was_added_since() {
    let sandbox = Sandbox::new();
    let path = "etc/claude-code/managed-settings.json";
    sandbox.write(path, BUSY_CLAUDE);
    let mut expected = settings(&sandbox, path);
    succeed(&sandbox, &["install", "claude", "--scope", "system"]);

    let mut edited = settings(&sandbox, path);
    assert_eq!(edited["allowManagedHooksOnly"], true);
    let theirs = json!({"type": "command", "command": "audit"});
    let group = &mut edited["hooks"]["PreToolUse"][2];
    group["hooks"].as_array_mut().unwrap().push(theirs.clone());
    let kept = json!({"hooks": [theirs]});
    expected["hooks"]["PreToolUse"]
        .as_array_mut()
        .unwrap()
        .push(kept);
    sandbox.write(path, edited.to_string());

    succeed(&sandbox, &["uninstall", "claude", "--scope", "system"]);
    assert_eq!(settings(&sandbox, path).to_string(), expected.to_string());
}

#[test]
fn a_file_that_cannot_be_edited_is_left_alone() {
    let claude = "etc/claude-code/managed-settings.json";
    for (agent, path, text, cause) in [
        ("claude", claude, "{\"a\": ", "line 1"),
        (
            "claude",
            claude,
            "{} // Claude takes no comments",
            "omments",
        ),
        ("claude", claude, "[]", "not a JSON object"),
        (
            "claude",
            claude,
            r#"{"hooks": {}, "hooks": {}}"#,
            "`hooks` twice",
        ),
        (
            "claude",
            claude,
            r#"{"hooks": {"PreToolUse": {}}}"#,
            "`hooks.PreToolUse`",
        ),
        (
            "codex",
            "etc/codex/requirements.toml",
            "a = 1\n[b",
            "line 2",
        ),
        (
            "codex",
            "etc/codex/requirements.toml",
            "features = 1",
            "`features.hooks`",
        ),
        ("opencode", "etc/opencode/opencode.json", "{", "line 1"),
        (
            "opencode",
            "etc/opencode/guard.js",
            "// another guard",
            "not guard's plugin",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, text);
        let before = files_below(&sandbox.directory);
        let outcome = rooted(&sandbox, &["install", agent, "--scope", "system"]);
        assert_eq!(outcome.status, 2, "{text}");
        assert!(
            outcome.stderr.contains(path) && outcome.stderr.contains(cause),
            "{outcome:?}"
        );
        rooted(&sandbox, &["uninstall", agent, "--scope", "system"]);
        assert_eq!(files_below(&sandbox.directory), before);
    }
}

#[test]
fn openhands_hooks_go_where_the_file_has_its_own() {
    let theirs = json!([{"hooks": [{"command": "audit"}]}]);
    for (before, list) in [
        (json!({"pre_tool_use": theirs}), "/pre_tool_use"),
        (json!({"PreToolUse": theirs}), "/PreToolUse"),
        (json!({"stop": theirs}), "/PreToolUse"),
        (
            json!({"hooks": {"pre_tool_use": theirs}}),
            "/hooks/pre_tool_use",
        ),
        (json!({"hooks": {"Stop": theirs}}), "/hooks/PreToolUse"),
    ] {
        let (sandbox, path) = (Sandbox::new(), ".openhands/hooks.json");
        sandbox.write(path, before.to_string());
        succeed(&sandbox, &["install", "openhands"]);
        let installed = settings(&sandbox, path);
        assert!(installed.pointer(list).unwrap().to_string().contains(GUARD));
        succeed(&sandbox, &["doctor"]);
        succeed(&sandbox, &["uninstall", "openhands"]);
        assert_eq!(settings(&sandbox, path), before);
    }
}

#[test]
fn a_scope_that_the_host_lacks_is_refused() {
    let sandbox = Sandbox::new();
    let outcome = rooted(&sandbox, &["install", "goose", "--scope", "system"]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("goose has no system settings"));
    assert_eq!(fs::read_dir(&sandbox.directory).unwrap().count(), 0);
}

#[test]
fn macos_has_its_own_system_paths() {
    for (agent, expected) in [
        ("claude", "@/ClaudeCode/managed-settings.json"),
        ("codex", "etc/codex/requirements.toml"),
        ("gemini", "@/GeminiCli/settings.json"),
        (
            "copilot",
            "@/GitHubCopilot/.managed-settings.json.guard-undo,@/GitHubCopilot/managed-settings.json,etc/github-copilot/policy.d/guard.json",
        ),
        ("cursor", "@/Cursor/hooks.json"),
        ("opencode", "@/opencode/opencode.json,etc/opencode/guard.js"),
        ("qwen", "@/QwenCode/settings.json"),
    ] {
        let sandbox = Sandbox::new();
        let run = |verb| {
            succeed(
                &sandbox,
                &[verb, agent, "--scope", "system", "--os", "macos"],
            )
        };
        run("install");
        let expected = expected.replace('@', "Library/Application Support");
        let expected = expected.split(',').map(|path| sandbox.directory.join(path));
        let written = files_below(&sandbox.directory).into_keys();
        assert_eq!(Vec::from_iter(written), Vec::from_iter(expected));
        let report = rooted(&sandbox, &["doctor", "--os", "macos", "--json"]).stdout;
        assert!(
            report.contains(r#""fails_closed":true"#) && !report.contains("not-locked"),
            "{report}"
        );
        run("uninstall");
        assert_eq!(files_below(&sandbox.directory), BTreeMap::new());
    }
}

#[test]
fn a_link_stays_a_link_and_a_private_file_stays_private() {
    let sandbox = Sandbox::new();
    let real = sandbox.write("dotfiles/claude.json", "{}");
    fs::set_permissions(&real, Permissions::from_mode(0o600)).unwrap();
    fs::create_dir(sandbox.directory.join(".claude")).unwrap();
    let link = sandbox.directory.join(".claude/settings.json");
    symlink("../dotfiles/claude.json", &link).unwrap();
    succeed(&sandbox, &["install", "claude"]);
    assert!(link.is_symlink() && read(&sandbox, &real).contains(GUARD));
    assert_eq!(
        fs::metadata(&real).unwrap().permissions().mode() & 0o777,
        0o600
    );
}

#[test]
fn system_settings_are_readable_under_any_umask() {
    let sandbox = Sandbox::new();
    let mut shell = sandbox.command("sh");
    shell.args([
        "-c",
        r#"umask 077; "$0" install copilot --scope system --root ."#,
        GUARD,
    ]);
    assert_eq!(finish(shell, b"").status, 0);
    let mode = |path| {
        fs::metadata(sandbox.directory.join(path))
            .unwrap()
            .permissions()
            .mode()
    };
    assert_eq!(mode("etc/github-copilot") & 0o777, 0o755);
    assert_eq!(
        mode("etc/github-copilot/policy.d/guard.json") & 0o777,
        0o644
    );
}

#[test]
fn without_a_root_the_hosts_own_folders_are_used() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.guard(&["install", "claude"]).status, 0);
    assert!(sandbox.home.join(".claude/settings.json").exists());
    assert_eq!(
        sandbox
            .guard(&["install", "copilot", "--scope", "project"])
            .status,
        0
    );
    assert!(sandbox.directory.join(".github/hooks/guard.json").exists());
    let mut moved = sandbox.command(GUARD);
    moved
        .args(["install", "codex"])
        .env("CODEX_HOME", sandbox.home.join("moved"));
    assert_eq!(finish(moved, b"").status, 0);
    assert!(sandbox.home.join("moved/hooks.json").exists());
}

#[test]
fn awkward_paths_reach_the_hook_whole() {
    for (agent, path, pointer) in [
        (
            "codex",
            ".codex/hooks.json",
            "/hooks/PreToolUse/0/hooks/0/command",
        ),
        (
            "gemini",
            ".gemini/settings.json",
            "/hooks/BeforeTool/0/hooks/0/command",
        ),
    ] {
        let sandbox = Sandbox::new();
        let folder = "it's a \"$HOME\" {a,b} `x` \\ *\né";
        let policy = sandbox.write(format!("{folder}/policy.toml"), POLICY);
        let binary = policy.replace("policy.toml", "guard");
        symlink(GUARD, &binary).unwrap();
        let install = [
            "install", agent, "--binary", &binary, "--policy", &policy, "--pin",
        ];
        succeed(&sandbox, &install);
        assert!(
            succeed(&sandbox, &install)
                .stdout
                .starts_with("already installed")
        );

        let written = settings(&sandbox, path);
        let run = || {
            let mut shell = sandbox.command("bash");
            shell.args(["-c", written.pointer(pointer).unwrap().as_str().unwrap()]);
            finish(
                shell,
                br#"{"tool_name":"Bash","tool_input":{"command":"AGENT_ID=x ls"}}"#,
            )
        };
        assert!(run().stdout.contains("denied by identity"), "{:?}", run());
        fs::write(&policy, "version = 1\n").unwrap();
        assert_eq!(run().status, 2, "the pin holds");
    }
}

#[test]
fn only_a_digest_can_be_expected() {
    let sandbox = Sandbox::new();
    let install =
        |digest: &str| rooted(&sandbox, &["install", "claude", "--expect-digest", digest]);
    for text in ["", "abc", &"g".repeat(64)] {
        assert_eq!(install(text).status, 2, "{text}");
    }
    assert_eq!(files_below(&sandbox.directory), BTreeMap::new());
    assert_eq!(install(&format!("sha256:{}", "A".repeat(64))).status, 0);
}

#[test]
fn a_broken_policy_is_a_warning_and_cannot_be_pinned() {
    let sandbox = Sandbox::new();
    let install = ["install", "claude", "--policy", "missing.toml"];
    assert_eq!(
        rooted(&sandbox, &[&install[..], &["--pin"]].concat()).status,
        2
    );
    assert_eq!(files_below(&sandbox.directory), BTreeMap::new());
    assert!(
        succeed(&sandbox, &install)
            .stderr
            .contains("every call is denied")
    );
}
