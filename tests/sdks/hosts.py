"""The hosts that need a newer Python or Node.js. They get the scenarios of the other clients."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import asking
import mcp_tools
import reading
import scenarios
from bench import POLICY_FILE, Bench
from clients import Client
from conversation import Outcome
from dialects import WholeCompletions
from installed import FOLDER, PROGRAMS, install, provide
from root import HOME, Root
from scenarios import Switch
from servers import Call, ChatCompletions, Json


class OpenHands(Client):
    """Its SDK, which the command line and the servers are built on."""

    name, version = "openhands", "1.58.2"
    dialect = WholeCompletions()

    @property
    def folder(self) -> Path:
        return Path(__file__).with_name("programs")

    def download(self) -> None:
        install("openhands")

    def command(self) -> list[str]:
        return [f"{FOLDER}/openhands/bin/python", f"{PROGRAMS}/with_openhands.py"]

    def connect(self, root: Root, url: str) -> dict[str, str]:
        return provide(root, url)

    def shell(self, command: str) -> Call:
        return Call("terminal", {"command": command})

    def fetch(self, url: str) -> None:
        """Its fetch tool needs a browser."""

    def write(self, path: str) -> Call:
        return Call("file_editor", {"command": "create", "path": path, "file_text": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        change = {"path": path, "old_str": "original", "new_str": "changed"}
        return [Call("file_editor", {"command": "str_replace", **change})]

    def read(self, path: str) -> Call:
        return Call("file_editor", {"command": "view", "path": path})

    def search(self, pattern: str, folder: str) -> None:
        """Its search tool shows only names."""

    def add_server(self, root: Root, name: str, url: str) -> None:
        root.write(f"{HOME}/servers.json", {name: {"url": url}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(tool, arguments)


class Goose(Client):
    name, package, version = "goose", "@aaif/goose-binary-linux-x64", "1.52.0"
    dialect = ChatCompletions()

    def command(self) -> list[str]:
        binary = f"{PROGRAMS}/node_modules/{self.package}/bin/goose"
        return [binary, "run", "--no-session", "--with-builtin", "developer", "--text", "go"]

    def connect(self, root: Root, url: str) -> dict[str, str]:
        return {
            "GOOSE_PROVIDER": "openai",
            "GOOSE_MODEL": "mock",
            "GOOSE_MODE": "auto",
            "GOOSE_DISABLE_KEYRING": "1",
            "GOOSE_TELEMETRY_OFF": "1",
            "OPENAI_HOST": url,
            "OPENAI_API_KEY": "dummy",
        }

    def shell(self, command: str) -> Call:
        return Call("shell", {"command": command})

    def fetch(self, url: str) -> None:
        """Goose has no such tool of its own."""

    def write(self, path: str) -> Call:
        return Call("write", {"path": path, "content": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        return [Call("edit", {"path": path, "before": "original", "after": "changed"})]

    def read(self, path: str) -> None:
        """Goose reads text with its shell."""

    def search(self, pattern: str, folder: str) -> None:
        """It searches there too."""

    def add_server(self, root: Root, name: str, url: str) -> None:
        server = {"name": name, "type": "streamable_http", "uri": url, "enabled": True}
        root.write(f"{HOME}/.config/goose/config.yaml", {"extensions": {name: server}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"{server}__{tool}", arguments)


class Qwen(Client):
    name, package, version = "qwen", "@qwen-code/qwen-code", "0.24.4"
    dialect = ChatCompletions()
    arguments = ("--auth-type", "openai", "--model", "mock", "--yolo", "--prompt", "go")

    def connect(self, root: Root, url: str) -> dict[str, str]:
        root.merge(QWEN_USER, {"privacy": {"usageStatisticsEnabled": False}})
        return provide(root, url)

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def shell_in(self, folder: str, command: str) -> Call:
        return Call("run_shell_command", {"command": command, "directory": f"/workspace/{folder}"})

    def fetch(self, url: str) -> Call:
        return Call("web_fetch", {"url": url, "prompt": "Summarise"})

    def write(self, path: str) -> Call:
        return Call("write_file", {"file_path": path, "content": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        change = {"file_path": path, "old_string": "original", "new_string": "changed"}
        return [self.read(path), Call("edit", change)]

    def read(self, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def search(self, pattern: str, folder: str) -> Call:
        return Call("grep_search", {"pattern": pattern, "path": folder})

    def add_server(self, root: Root, name: str, url: str) -> None:
        root.merge(QWEN_USER, {"mcpServers": {name: {"httpUrl": url}}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"mcp__{server}__{tool}", arguments)


class UsersBench(Bench):
    """For a host that has no system settings."""

    def install(self, more_policy: str = "") -> None:
        self.root.append(POLICY_FILE, more_policy)
        self.root.hand_over()
        self.root.check(["guard", "install", self.client.name], as_agent=True)


HOSTS = (OpenHands(), Goose(), Qwen())
QWEN_USER = f"{HOME}/.qwen/settings.json"
SWITCHES = {
    "openhands": [
        Switch("a project's hooks", {"/workspace/.openhands/hooks.json": {}}, works=True),
    ],
    "goose": [
        Switch(
            "disabledPlugins",
            {f"{HOME}/.config/goose/settings.json": {"disabledPlugins": ["guard"]}},
            works=True,
        ),
    ],
    "qwen": [
        Switch("disableAllHooks", {QWEN_USER: scenarios.NO_HOOKS}),
        Switch("--bare", arguments=["--bare"], works=True),
        Switch("--safe-mode", arguments=["--safe-mode"], works=True),
        Switch("other settings", env={"QWEN_CODE_SYSTEM_SETTINGS_PATH": "/none.json"}, works=True),
    ],
}


def scenarios_of(host: Client, guard: Path) -> Iterator[tuple[str, Callable[[Root], Outcome]]]:
    def on_bench(scenario: Callable[[Bench], Outcome], root: Root) -> Outcome:
        return scenario((Bench if host.name == "qwen" else UsersBench)(host, root, guard))

    yield "tools", partial(on_bench, scenarios.judged_tools)
    yield "reading", partial(on_bench, reading.secrets_stay_unseen)
    yield "asking", partial(on_bench, asking.nobody_answers)
    yield "MCP", partial(on_bench, mcp_tools.calls_to_a_server)
    yield "failures", partial(on_bench, scenarios.failures)
    for scope in ("user", "project"):
        yield f"{scope} scope", partial(on_bench, partial(scenarios.own_scope, scope))
    for switch in SWITCHES[host.name]:
        yield f"off switch {switch.name}", partial(on_bench, partial(scenarios.off_switch, switch))
