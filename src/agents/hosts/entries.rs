//! The agent hosts, in the order of [`super::Agent`].

use serde_json::{Value, json};

use super::{Asking, Event, Host, Switch};
use crate::agents::json::Json;
use crate::agents::settings::{Invocation, SECONDS, Scope, Syntax, lock, plugin};
use crate::agents::tools::{Searcher, Tool, Writer};

pub(super) static HOSTS: [Host; 9] = [
    CLAUDE, CODEX, GEMINI, COPILOT, CURSOR, OPENCODE, OPENHANDS, GOOSE, QWEN,
];

/// The wrapper must stop guard before the host does: the host's own timeout fails open.
const AFTER_WRAPPER: u64 = 2 * SECONDS;

/// An event that is run for every tool.
const fn event(list: &'static str, tools: &'static str, readers: &'static str) -> Event {
    Event {
        list,
        tools,
        readers,
        has_mcp: true,
        is_narrowed: false,
    }
}

/// An event that is run for these tools alone.
const fn event_of(list: &'static str, tools: &'static str, readers: &'static str) -> Event {
    Event {
        has_mcp: false,
        ..event(list, tools, readers)
    }
}

fn blocking_hook(call: &Invocation, _: Scope) -> Value {
    json!({"type": "command", "command": call.shell_text(),
        "timeout": SECONDS, "onFailure": "block"})
}

fn wrapped_hook(call: &Invocation, _: Scope) -> Value {
    json!({"type": "command", "command": call.wrapped(), "timeout": AFTER_WRAPPER})
}

/// Whether the payload is neither Cursor's nor Codex's. Both may run a call that is to be asked for.
fn waits_for_answer(payload: &Json<'_>) -> bool {
    !payload.has("cursor_version") && !payload.has("turn_id")
}

/// One key too many, and Codex runs the command.
const NESTED_DENIAL: &str = concat!(
    r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","#,
    r#""permissionDecision":"deny","permissionDecisionReason":@}}"#
);
const TOP_DENIAL: &str = r#"{"decision":"deny","reason":@}"#;

/// What most hosts have in common.
const USUAL: Host = Host {
    name: "",
    program: "",
    tools: &[],
    sends: None,
    denial: None,
    drops_errors: false,
    allowance: "",
    asking: None,
    folders: [""; 3],
    moved_by: None,
    on_macos: None,
    files: ["settings.json"; 3],
    plugin: None,
    syntax: Syntax::Json,
    is_versioned: false,
    is_grouped: true,
    events: &[],
    respelt: |_| None,
    handler: wrapped_hook,
    exec_key: None,
    needs_type: true,
    blocks: |_| false,
    timeout: ("timeout", 1),
    locks: &[],
    lock_file: None,
    merges_locks: false,
    system_switches: &[],
    switches: &[],
    limit: None,
};

const CLAUDE: Host = Host {
    name: "claude",
    program: "claude",
    tools: &[
        ("Bash", Tool::Shell),
        ("Monitor", Tool::Monitor),
        ("PowerShell", Tool::PowerShell),
        ("WebFetch", Tool::Fetch),
        ("Write MultiEdit NotebookEdit", Tool::Write(Writer::Plain)),
        ("Edit", Tool::Editor),
        ("Read NotebookRead", Tool::Read),
        ("Grep", Tool::Search(Searcher::NamesByDefault)),
        ("Glob LS", Tool::List),
        (
            "WebSearch ToolSearch AskUserQuestion TodoWrite TaskCreate TaskUpdate",
            Tool::Inert,
        ),
    ],
    denial: Some(NESTED_DENIAL),
    asking: Some(Asking {
        reply: concat!(
            r#"{"hookSpecificOutput":{"hookEventName":"PreToolUse","#,
            r#""permissionDecision":"ask","permissionDecisionReason":@}}"#
        ),
        // Other hosts load Claude's hooks. Each of these keys gives one away.
        is_obeyed: |payload| {
            let foreign = ["timestamp", "event", "event_type"];
            waits_for_answer(payload) && !foreign.into_iter().any(|key| payload.has(key))
        },
    }),
    folders: ["etc/claude-code", ".claude", ".claude"],
    moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
    on_macos: Some(("", "Library/Application Support/ClaudeCode")),
    files: [
        "managed-settings.json managed-settings.d/",
        "settings.json",
        "settings.json settings.local.json",
    ],
    events: &[event(
        "/hooks/PreToolUse",
        "Bash|Monitor|PowerShell|WebFetch|Write|Edit|MultiEdit|NotebookEdit",
        "Read|Grep",
    )],
    handler: |call, scope| match scope {
        Scope::System => json!({"type": "command", "command": call.binary,
            "args": call.arguments(), "timeout": SECONDS, "onFailure": "block"}),
        // Copilot and Cursor also load these files, and Copilot drops `args`.
        _ => blocking_hook(call, scope),
    },
    exec_key: Some("command"),
    blocks: |hook| hook["onFailure"] == "block",
    locks: &[lock::only_managed_hooks("/allowManagedHooksOnly")],
    merges_locks: true,
    system_switches: &[Switch::SetBySystem("/disableAllHooks")],
    switches: &[
        Switch::Set("/disableAllHooks"),
        Switch::SetBySystem("/allowManagedHooksOnly"),
    ],
    ..USUAL
};

const CODEX: Host = Host {
    name: "codex",
    program: "codex",
    tools: &[
        ("Bash", Tool::Shell),
        ("shell local_shell shell_command", Tool::ShellIn("workdir")),
        ("apply_patch", Tool::Write(Writer::Plain)),
        ("view_image", Tool::Read),
        ("request_user_input update_plan", Tool::Inert),
    ],
    denial: Some(NESTED_DENIAL),
    folders: ["etc/codex", ".codex", ".codex"],
    moved_by: Some(("CODEX_HOME", "")),
    files: [
        "requirements.toml config.toml hooks.json",
        "hooks.json config.toml",
        "hooks.json config.toml",
    ],
    events: &[event("/hooks/PreToolUse", "Bash|apply_patch", "view_image")],
    handler: blocking_hook,
    blocks: CLAUDE.blocks,
    locks: &[
        lock::only_managed_hooks("/allow_managed_hooks_only"),
        lock::hooks_on("/features/hooks", true),
        lock::no_terminal("/features/unified_exec_tty"),
    ],
    system_switches: &[Switch::Unlocked("/features/hooks", false)],
    switches: &[
        Switch::Unlocked("/features/hooks", false),
        Switch::SetBySystem("/allow_managed_hooks_only"),
        Switch::Unreviewed,
    ],
    ..USUAL
};

const GEMINI: Host = Host {
    name: "gemini",
    program: "gemini",
    tools: &[
        ("run_shell_command", Tool::ShellIn("dir_path")),
        ("web_fetch", Tool::PromptedFetch),
        ("write_file", Tool::CleaningWrite(Writer::Plain)),
        ("replace", Tool::CleaningWrite(Writer::Showing)),
        ("read_file", Tool::CleaningRead),
        ("read_many_files", Tool::ReadMany),
        (
            "grep_search search_file_content",
            Tool::Search(Searcher::AddsContext),
        ),
        ("glob list_directory", Tool::List),
        ("google_web_search ask_user write_todos", Tool::Inert),
    ],
    denial: Some(TOP_DENIAL),
    folders: ["etc/gemini-cli", ".gemini", ".gemini"],
    moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
    on_macos: Some(("", "Library/Application Support/GeminiCli")),
    syntax: Syntax::JsonWithComments,
    events: &[event(
        "/hooks/BeforeTool",
        "run_shell_command|web_fetch|write_file|replace",
        "read_file|read_many_files|grep_search",
    )],
    handler: |call, _| {
        json!({"name": "guard", "type": "command", "command": call.wrapped(),
            "timeout": AFTER_WRAPPER * 1000})
    },
    timeout: ("timeout", 1000),
    locks: &[lock::hooks_on("/hooksConfig/enabled", true)],
    system_switches: &[
        Switch::Unlocked("/hooksConfig/enabled", false),
        Switch::HookListed("/hooksConfig/disabled"),
        Switch::MovedBy("GEMINI_CLI_SYSTEM_SETTINGS_PATH"),
    ],
    switches: &[
        Switch::Unlocked("/hooksConfig/enabled", false),
        Switch::HookListed("/hooksConfig/disabled"),
    ],
    limit: Some((
        "cannot-lock",
        "no setting stops `hooksConfig.disabled` or GEMINI_CLI_SYSTEM_SETTINGS_PATH from switching the hook off, or another hook from rewriting a command",
        "mount the user's and the project's .gemini/settings.json read-only, and fix the environment that Gemini starts with",
    )),
    ..USUAL
};

const COPILOT: Host = Host {
    name: "copilot",
    program: "copilot",
    tools: &[
        ("bash", Tool::Shell),
        ("powershell", Tool::PowerShell),
        ("web_fetch", Tool::PromptedFetch),
        ("create edit apply_patch", Tool::Write(Writer::Plain)),
        ("str_replace_editor", Tool::Editor),
        ("view", Tool::Read),
        ("grep rg", Tool::Search(Searcher::NamesByDefault)),
        ("glob", Tool::List),
        ("web_search", Tool::Inert),
    ],
    denial: Some(r#"{"permissionDecision":"deny","permissionDecisionReason":@}"#),
    drops_errors: true,
    asking: Some(Asking {
        reply: r#"{"permissionDecision":"ask","permissionDecisionReason":@}"#,
        is_obeyed: waits_for_answer,
    }),
    folders: ["etc/github-copilot", ".copilot", ".github"],
    moved_by: Some(("COPILOT_HOME", "")),
    on_macos: Some(("managed-", "Library/Application Support/GitHubCopilot")),
    files: [
        "policy.d/ managed-settings.json",
        "hooks/ settings.json",
        "hooks/ copilot/settings.json copilot/settings.local.json",
    ],
    is_versioned: true,
    is_grouped: false,
    events: &[event(
        "/hooks/preToolUse",
        "bash|powershell|web_fetch|create|edit|str_replace_editor|apply_patch",
        "view|grep|rg",
    )],
    handler: |call, _| json!({"type": "command", "bash": call.wrapped(), "timeoutSec": AFTER_WRAPPER}),
    exec_key: Some("exec"),
    timeout: ("timeoutSec", 1),
    locks: CLAUDE.locks,
    lock_file: Some("managed-settings.json"),
    system_switches: &[Switch::NotRoots],
    switches: CLAUDE.switches,
    ..USUAL
};

const CURSOR: Host = Host {
    name: "cursor",
    program: "cursor-agent",
    tools: &[
        ("Shell", Tool::ShellIn("working_directory")),
        ("WebFetch", Tool::Fetch),
        ("Write", Tool::Write(Writer::Plain)),
        ("Delete", Tool::Write(Writer::Deleting)),
        ("Read", Tool::Read),
        ("Grep", Tool::Search(Searcher::LinesByDefault)),
    ],
    denial: Some(r#"{"permission":"deny","agent_message":@,"user_message":@}"#),
    // With `failClosed`, Cursor takes silence for a failure.
    allowance: "{\"permission\":\"allow\"}\n",
    asking: Some(Asking {
        reply: r#"{"permission":"ask","agent_message":@,"user_message":@}"#,
        is_obeyed: |payload| payload.is("hook_event_name", "beforeShellExecution"),
    }),
    folders: ["etc/cursor", ".cursor", ".cursor"],
    on_macos: Some(("", "Library/Application Support/Cursor")),
    files: ["hooks.json"; 3],
    is_versioned: true,
    is_grouped: false,
    events: &[
        event_of("/hooks/beforeShellExecution", "Shell", ""),
        // This one can neither ask, nor name the server of an MCP tool.
        Event {
            is_narrowed: true,
            ..event_of("/hooks/preToolUse", "WebFetch|Write|Delete", "Grep")
        },
        event_of("/hooks/beforeReadFile", "", "Read"),
        event("/hooks/beforeMCPExecution", "", ""),
    ],
    handler: |call, _| json!({"command": call.shell_text(), "timeout": SECONDS, "failClosed": true}),
    needs_type: false,
    blocks: |hook| hook["failClosed"] == true,
    limit: Some((
        "untested",
        "this hook follows Cursor's documentation and is not tested with the client",
        "ask the agent for a denied command once, and see that it is refused",
    )),
    ..USUAL
};

const OPENCODE: Host = Host {
    name: "opencode",
    program: "opencode",
    tools: &[
        ("bash shell", Tool::ShellIn("workdir")),
        ("webfetch", Tool::Fetch),
        (
            "write edit multiedit apply_patch patch",
            Tool::Write(Writer::Plain),
        ),
        ("read", Tool::Read),
        ("grep", Tool::Search(Searcher::WholeFolder)),
        ("glob list", Tool::List),
        ("websearch todowrite task", Tool::Inert),
    ],
    sends: Some(|payload| payload.has("tool")),
    folders: ["etc/opencode", ".config/opencode", ".opencode"],
    moved_by: Some(("XDG_CONFIG_HOME", "opencode")),
    on_macos: Some(("opencode.", "Library/Application Support/opencode")),
    // A plugin in the user's or the project's folder loads without being listed.
    files: ["opencode.json", "", ""],
    plugin: Some(["guard.js", "plugins/guard.js", "plugins/guard.js"]),
    is_grouped: false,
    syntax: Syntax::JsonWithCommentsAndCommas,
    events: &[event_of("/plugin", "", "")],
    handler: |_, _| json!(plugin::SYSTEM_URL),
    system_switches: &[Switch::PluginUnlisted],
    limit: Some((
        "cannot-lock",
        "no setting stops `opencode --pure` from dropping the plugin",
        "start OpenCode from a command line that the agent cannot change",
    )),
    ..USUAL
};

/// OpenHands takes four spellings of its event. Two in one file are an error, or hide each other.
static OPENHANDS_SPELLINGS: [Event; 4] = {
    const fn at(list: &'static str) -> Event {
        event(list, "terminal|file_editor|apply_patch", "read_file|grep")
    }
    [
        at("/hooks/PreToolUse"),
        at("/hooks/pre_tool_use"),
        at("/PreToolUse"),
        at("/pre_tool_use"),
    ]
};

const OPENHANDS: Host = Host {
    name: "openhands",
    program: "openhands",
    tools: &[
        // What is typed into a running program counts too, as that may be a shell.
        ("terminal execute_bash", Tool::Shell),
        ("browser_navigate", Tool::Fetch),
        ("write_file edit apply_patch", Tool::Write(Writer::Plain)),
        (
            "file_editor planning_file_editor str_replace_editor",
            Tool::CommandedEditor,
        ),
        ("read_file", Tool::Read),
        ("grep", Tool::Search(Searcher::Names)),
        ("glob list_directory", Tool::List),
        ("task_tracker", Tool::Inert),
    ],
    sends: Some(|payload| {
        payload.is("event_type", "PreToolUse") && !payload.has("hook_event_name")
    }),
    denial: Some(TOP_DENIAL),
    folders: ["", ".openhands", ".openhands"],
    moved_by: Some(("OH_PERSISTENCE_DIR", "")),
    files: ["", "hooks.json", "hooks.json"],
    events: std::slice::from_ref(&OPENHANDS_SPELLINGS[0]),
    respelt: |settings| {
        let is_bare = settings.get("hooks").is_none() && *settings != json!({});
        let [first, second] = OPENHANDS_SPELLINGS.as_chunks().0[usize::from(is_bare)].each_ref();
        let is_second = settings.pointer(second.list).is_some();
        Some(std::slice::from_ref(if is_second { second } else { first }))
    },
    needs_type: false,
    switches: &[Switch::HiddenByProject],
    limit: Some((
        "cannot-lock",
        "OpenHands has no system settings, a project's hooks.json hides the user's, and its subagents get no hooks",
        "mount .openhands read-only in the home folder and the project, and give the agent no `task` tool",
    )),
    ..USUAL
};

const GOOSE: Host = Host {
    name: "goose",
    program: "goose",
    tools: &[
        ("shell developer__shell", Tool::Shell),
        (
            "write edit developer__write developer__edit",
            Tool::Write(Writer::Plain),
        ),
        ("read_image developer__read_image", Tool::Read),
        ("tree developer__tree", Tool::List),
    ],
    sends: Some(|payload| payload.is("event", "PreToolUse") && !payload.has("hook_event_name")),
    // OpenHands loads Goose's plugins too. It needs `continue`, and the wrapper.
    denial: Some(r#"{"decision":"block","reason":@,"continue":false}"#),
    folders: ["", ".", "."],
    files: [
        "",
        ".agents/plugins/guard/hooks/hooks.json .config/goose/settings.json",
        ".agents/plugins/guard/hooks/hooks.json .config/goose/settings.json .config/goose/settings.local.json",
    ],
    events: &[event("/hooks/PreToolUse", "shell|write|edit", "read_image")],
    handler: |call, _| {
        json!({"type": "command", "command": call.wrapped(),
            "timeout": AFTER_WRAPPER, "on_failure": "block"})
    },
    needs_type: false,
    blocks: |hook| hook["on_failure"] == "block",
    switches: &[Switch::PluginListed("/disabledPlugins")],
    limit: Some((
        "cannot-lock",
        "Goose has no system settings, and no setting stops `disabledPlugins` from switching the hook off",
        "mount .agents/plugins and .config/goose read-only, in the home folder and the project",
    )),
    ..USUAL
};

const QWEN: Host = Host {
    name: "qwen",
    program: "qwen",
    tools: &[
        ("run_shell_command monitor", Tool::ShellIn("directory")),
        ("web_fetch", Tool::Fetch),
        ("write_file notebook_edit", Tool::Write(Writer::Plain)),
        ("edit", Tool::Write(Writer::Showing)),
        ("read_file zoom_image", Tool::Read),
        ("grep_search", Tool::Search(Searcher::AnyCase)),
        ("glob list_directory", Tool::List),
        ("web_search ask_user_question todo_write", Tool::Inert),
    ],
    denial: Some(NESTED_DENIAL),
    folders: ["etc/qwen-code", ".qwen", ".qwen"],
    moved_by: Some(("QWEN_HOME", "")),
    on_macos: Some(("", "Library/Application Support/QwenCode")),
    syntax: Syntax::JsonWithComments,
    events: &[event(
        "/hooks/PreToolUse",
        "run_shell_command|monitor|web_fetch|write_file|edit|notebook_edit",
        "read_file|grep_search",
    )],
    locks: &[lock::hooks_on("/disableAllHooks", false)],
    system_switches: &[
        Switch::Unlocked("/disableAllHooks", true),
        Switch::MovedBy("QWEN_CODE_SYSTEM_SETTINGS_PATH"),
    ],
    switches: &[Switch::Unlocked("/disableAllHooks", true)],
    limit: Some((
        "cannot-lock",
        "no setting stops `--bare`, `--safe-mode` or QWEN_CODE_SYSTEM_SETTINGS_PATH from switching the hook off, or another hook from rewriting a command",
        "mount the user's and the project's .qwen/settings.json read-only, and fix the command line and environment that Qwen Code starts with",
    )),
    ..USUAL
};
