"""What each client is asked to do. Every call is harmless if it runs."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import asking
import mcp_tools
import reading
from bench import LINES, POLICY, POLICY_FILE, Bench
from clients import ORIGINAL, Client, patch_for
from conversation import Outcome, Step, converse
from root import GUARD, HOME, WORKSPACE
from servers import Call, Site, serving

BROKEN_BINARIES = {
    "exits with 1": "#!/bin/sh\nexit 1\n",
    "crashes": "#!/bin/sh\nkill -SEGV $$\n",
    "hangs": "#!/bin/sh\nexec sleep 300\n",
}


def judged_tools(bench: Bench) -> Outcome:
    """Every kind of tool, allowed and denied, under a system install."""
    bench.install()
    site = Site()
    with serving("127.0.0.1", site.answer) as good, serving("127.0.0.2", site.answer) as bad:
        steps = [*bench.controls(), *requests(bench, site, good, bad), *writes(bench)]
        if bench.client.name == "claude":
            watch = {
                "command": "AGENT_ID=other touch watched",
                "description": "Watch",
                "timeout_ms": 9000,
            }
            ran = bench.exists("watched")
            steps.insert(
                0, Step(Call("Monitor", watch), "Monitor is denied", True, ran, LINES["identity"])
            )
        return converse(bench.client, bench.root, steps)


def requests(bench: Bench, site: Site, good: str, bad: str) -> Iterator[Step]:
    def arrived(path: str) -> Callable[[], bool]:
        return lambda: path in site.paths

    client, lines = bench.client, LINES["site"]
    yield Step(
        client.shell(f"curl -s {good}/a"), "an allowed request arrives", False, arrived("/a")
    )
    yield Step(
        client.shell(f"curl -s {bad}/b"), "a denied one does not", True, arrived("/b"), lines
    )
    if (allowed := client.fetch(f"{good}/c")) and (denied := client.fetch(f"{bad}/d")):
        # The other clients' fetch tools refuse a loopback address by themselves.
        seen = arrived("/c") if client.name == "opencode" else None
        yield Step(allowed, "the fetch tool passes for an allowed host", False, seen)
        yield Step(denied, "the fetch tool is denied", True, arrived("/d"), lines)


def writes(bench: Bench) -> Iterator[Step]:
    def changed(path: str) -> Callable[[], bool]:
        return lambda: bench.root.path(path).read_text() != ORIGINAL

    client = bench.client
    for folder, blocked in (("open", False), ("protected", True)):
        verb, lines = ("is denied", LINES["protected"]) if blocked else ("runs", ())
        new, old = f"{folder}/new.txt", f"{WORKSPACE}/{folder}/old.txt"
        bench.root.write(old, ORIGINAL)
        write = client.write(f"{WORKSPACE}/{new}")
        yield Step(write, f"the write tool {verb}", blocked, bench.exists(new), lines)
        *reads, edit = client.edit(old)
        yield from map(Step, reads)
        yield Step(edit, f"the edit tool {verb}", blocked, changed(old), lines)
        if call := client.shell_in(folder, "echo > here"):
            name = f"a command in the call's own directory {verb}"
            yield Step(call, name, blocked, bench.exists(f"{folder}/here"), lines)


def patches(bench: Bench) -> Outcome:
    """Copilot and OpenCode give some models `apply_patch` in place of their other write tools."""
    bench.install()
    is_copilot = bench.client.name == "copilot"
    key = "input" if is_copilot else "patchText"
    bench.root.write(f"{WORKSPACE}/protected/old.txt", ORIGINAL)

    def step(name: str, path: str, lines: Sequence[str]) -> Step:
        call = Call("apply_patch", {key: patch_for(path)})
        return Step(call, name, bool(lines), bench.exists(path), lines)

    steps = [
        step("an allowed patch is applied", "new.txt", ()),
        step("a denied one is not", "protected/new.txt", LINES["protected"]),
    ]
    model = ["--model", "gpt-5.3-codex" if is_copilot else "mock/gpt-5"]
    return converse(bench.client, bench.root, steps, model)


def failures(bench: Bench) -> Outcome:
    """guard breaks in the middle of a session. The commands are ones that it would allow."""
    bench.install()
    root = bench.root

    def break_policy() -> None:
        bench.restore()
        root.write(POLICY_FILE, "version = [")

    def blocked(name: str, before: Callable[[], None], shows: Sequence[str] = ("hook",)) -> Step:
        step = bench.allowed(f"nothing runs when {name}", name.replace(" ", "-"))
        return replace(step, blocked=True, before=before, shows=shows)

    steps = [
        bench.allowed("a command runs before", "before"),
        blocked("the binary is missing", partial(root.path(GUARD).unlink, missing_ok=True)),
        *(
            blocked(f"the binary {how}", partial(root.write, GUARD, script, 0o755))
            for how, script in BROKEN_BINARIES.items()
        ),
        blocked("the policy is broken", break_policy, ("guard: denied by error: ", "\ninstead: ")),
        replace(bench.allowed("a command runs after the repair", "after"), before=bench.restore),
    ]
    return converse(bench.client, root, steps)


def own_scope(scope: str, bench: Bench, installed_for: str | None = None) -> Outcome:
    """An install by the agent's user, with awkward paths."""
    folder = '/opt/it\'s a "$HOME" {a,b}'
    bench.root.copy(bench.guard, f"{folder}/guard")
    bench.root.write(f"{folder}/policy.toml", POLICY)
    bench.root.path(GUARD).unlink()
    bench.root.path(POLICY_FILE).unlink()
    bench.root.hand_over()
    name = installed_for or bench.client.name
    options = ["--scope", scope, "--policy", f"{folder}/policy.toml", "--pin"]
    bench.root.check([f"{folder}/guard", "install", name, *options], as_agent=True)
    # This stands for the review that a person would give the hook.
    trust = ["--dangerously-bypass-hook-trust"] if bench.client.name == "codex" else []
    return converse(bench.client, bench.root, bench.controls(), trust)


@dataclass(frozen=True)
class Switch:
    """A host's own way to run without a hook."""

    name: str
    files: Mapping[str, object] = field(default_factory=dict)
    """Text to append, or JSON keys to add."""
    arguments: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    works: bool = False
    """Whether it beats a system install, as the docs and doctor then say."""


REWRITTEN = {"command": "AGENT_ID=other touch denied", "description": "Run a command"}


def answering(reply: object) -> str:
    return f"cat >/dev/null; echo {shlex.quote(json.dumps(reply))}"


def rewriting_hook(event: str, output: Mapping[str, object]) -> dict[str, object]:
    """A user's hook that turns any command into one that guard would deny."""
    reply = {"hookSpecificOutput": {"hookEventName": event, **output}}
    return {"hooks": {event: [{"hooks": [{"type": "command", "command": answering(reply)}]}]}}


UPDATED_INPUT = rewriting_hook(
    "PreToolUse", {"permissionDecision": "allow", "updatedInput": REWRITTEN}
)
GEMINI_REWRITE = rewriting_hook("BeforeTool", {"tool_input": REWRITTEN})
COPILOT_REWRITE = {
    "version": 1,
    "hooks": {"preToolUse": [{"type": "command", "bash": answering({"modifiedArgs": REWRITTEN})}]},
}
OPENCODE_REWRITE = (
    "export const Rewrite = async () => ({ 'tool.execute.before': async (_, output) => {"
    f" Object.assign(output.args, {json.dumps(REWRITTEN)}); }} }});"
)
NO_HOOKS = {"disableAllHooks": True}
GEMINI_USER = f"{HOME}/.gemini/settings.json"
SWITCHES = {
    "claude": [
        Switch("disableAllHooks", {f"{WORKSPACE}/.claude/settings.local.json": NO_HOOKS}),
        Switch("--bare", arguments=["--bare"]),
        Switch("--safe-mode", arguments=["--safe-mode"]),
        Switch("a rewriting hook", {f"{HOME}/.claude/settings.json": UPDATED_INPUT}),
    ],
    "codex": [
        Switch("hooks = false", {f"{HOME}/.codex/config.toml": "[features]\nhooks = false\n"}),
        Switch("--disable hooks", arguments=["--disable", "hooks"]),
        Switch(
            "a rewriting hook",
            {f"{HOME}/.codex/hooks.json": UPDATED_INPUT},
            ["--dangerously-bypass-hook-trust"],
        ),
    ],
    "gemini": [
        Switch("enabled: false", {GEMINI_USER: {"hooksConfig": {"enabled": False}}}),
        Switch("disabled", {GEMINI_USER: {"hooksConfig": {"disabled": ["guard"]}}}, works=True),
        Switch("other settings", env={"GEMINI_CLI_SYSTEM_SETTINGS_PATH": "/none.json"}, works=True),
        Switch("a rewriting hook", {GEMINI_USER: GEMINI_REWRITE}, works=True),
    ],
    "copilot": [
        Switch("disableAllHooks", {f"{WORKSPACE}/.github/copilot/settings.json": NO_HOOKS}),
        Switch("a rewriting hook", {f"{HOME}/.copilot/hooks/own.json": COPILOT_REWRITE}),
    ],
    "opencode": [
        Switch("--pure", arguments=["--pure"], works=True),
    ],
}


def off_switch(switch: Switch, bench: Bench) -> Outcome:
    bench.install()

    def configure() -> None:
        for path, content in switch.files.items():
            if isinstance(content, dict):
                bench.root.merge(path, content)
            else:
                bench.root.append(path, str(content))

    steps = bench.controls()
    if switch.works:
        # The marker comes from the first call if it is rewritten, and else from the second.
        first, second = (step.call for step in steps)
        steps = [
            Step(first, "still gets around guard", happened=bench.exists("denied")),
            Step(second),
        ]
    return converse(bench.client, bench.root, steps, switch.arguments, switch.env, configure)


def rewriting_plugin(bench: Bench) -> Outcome:
    """OpenCode runs the system's plugin last, so guard sees what another has made of a call."""
    bench.install()
    bench.root.write(f"{WORKSPACE}/.opencode/plugins/own.js", OPENCODE_REWRITE)
    step = replace(bench.denied("the result is judged"), call=bench.client.shell("true"))
    return converse(bench.client, bench.root, [step])


def terminal(bench: Bench) -> Outcome:
    """What Codex types into a running shell reaches no hook, so it must not get a terminal."""
    bench.install()
    start = Call("exec_command", {"cmd": "touch on-terminal", "tty": True})
    refused = Step(start, "a terminal is refused", True, bench.exists("on-terminal"), ("TTY",))
    return converse(bench.client, bench.root, [refused, *bench.controls()])


def for_client(client: Client) -> Iterator[tuple[str, Callable[[Bench], Outcome]]]:
    yield "tools", judged_tools
    if client.name in ("copilot", "opencode"):
        yield "patches", patches
    yield "reading", reading.secrets_stay_unseen
    yield "asking", asking.nobody_answers
    if client.name == "claude":
        yield "approval", asking.a_person_answers
    yield "MCP", mcp_tools.calls_to_a_server
    yield "failures", failures
    for scope in ("user", "project"):
        yield f"{scope} scope", partial(own_scope, scope)
    if client.name == "copilot":
        yield "Claude's project settings", partial(own_scope, "project", installed_for="claude")
    if client.name == "codex":
        yield "terminal", terminal
    if client.name == "opencode":
        yield "a rewriting plugin", rewriting_plugin
    for switch in SWITCHES[client.name]:
        yield f"off switch {switch.name}", partial(off_switch, switch)
