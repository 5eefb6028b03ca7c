"""The pinned clients: how each is fetched, pointed at the scripted model and given a tool call."""

import os
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from pathlib import Path

from root import HOME, WORKSPACE, Root
from servers import Call, ChatCompletions, Dialect, GenerateContent, Json, Messages, Responses

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "guard-clients"
ORIGINAL = "original\n"


def patch_for(path: str) -> str:
    return f"*** Begin Patch\n*** Add File: {path}\n+changed\n*** End Patch"


class Client(ABC):
    name: str
    package: str
    version: str
    dialect: Dialect
    arguments: tuple[str, ...]

    @property
    def folder(self) -> Path:
        return CACHE / f"{self.name}-{self.version}"

    def download(self) -> None:
        complete = self.folder / ".complete"
        if not complete.exists():
            shutil.rmtree(self.folder, ignore_errors=True)
            npm = ["npm", "install", "--no-audit", "--no-fund", "--prefix", str(self.folder)]
            subprocess.run([*npm, f"{self.package}@{self.version}"], check=True)
            complete.touch()

    def command(self) -> list[str]:
        return [f"/opt/client/node_modules/.bin/{self.name}", *self.arguments]

    @abstractmethod
    def connect(self, root: Root, url: str) -> dict[str, str]:
        """Points the client at the model at `url`, and gives its environment."""

    @abstractmethod
    def shell(self, command: str) -> Call: ...

    def shell_in(self, _folder: str, _command: str) -> Call | None:
        """A call that names its own directory, if the shell tool has such an argument."""
        return None

    @abstractmethod
    def fetch(self, url: str) -> Call | None: ...

    @abstractmethod
    def write(self, path: str) -> Call:
        """A call that creates a file."""

    @abstractmethod
    def edit(self, path: str) -> list[Call]:
        """Calls whose last changes a file that holds `ORIGINAL`."""

    @abstractmethod
    def read(self, path: str) -> Call | None: ...

    @abstractmethod
    def search(self, pattern: str, folder: str) -> Call | None:
        """A call that shows the lines that match."""

    @abstractmethod
    def add_server(self, root: Root, name: str, url: str) -> None:
        """Names an MCP server in the settings that `connect` wrote."""

    @abstractmethod
    def mcp(self, server: str, tool: str, arguments: Json) -> Call: ...


class Claude(Client):
    name, package, version = "claude", "@anthropic-ai/claude-code", "2.1.358"
    dialect = Messages()
    arguments = ("-p", "go", "--dangerously-skip-permissions")

    def connect(self, root: Root, url: str) -> dict[str, str]:
        return {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def fetch(self, url: str) -> Call:
        return Call("WebFetch", {"url": url, "prompt": "Summarise"})

    def write(self, path: str) -> Call:
        return Call("Write", {"file_path": path, "content": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        change = {"file_path": path, "old_string": "original", "new_string": "changed"}
        return [self.read(path), Call("Edit", change)]

    def read(self, path: str) -> Call:
        return Call("Read", {"file_path": path})

    def search(self, pattern: str, folder: str) -> Call:
        return Call("Grep", {"pattern": pattern, "path": folder, "output_mode": "content"})

    def add_server(self, root: Root, name: str, url: str) -> None:
        root.merge(f"{HOME}/.claude.json", {"mcpServers": {name: {"type": "http", "url": url}}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"mcp__{server}__{tool}", arguments)


class Codex(Client):
    name, package, version = "codex", "@openai/codex", "0.177.3"
    dialect = Responses()
    arguments = (
        "exec",
        "go",
        "--skip-git-repo-check",
        "--dangerously-bypass-approvals-and-sandbox",
    )

    def connect(self, root: Root, url: str) -> dict[str, str]:
        root.write(
            f"{HOME}/.codex/config.toml",
            # Codex offers `apply_patch` only to a model that it knows.
            f'model = "gpt-5.5"\nmodel_provider = "mock"\n'
            f'[projects."{WORKSPACE}"]\ntrust_level = "trusted"\n'
            f'[model_providers.mock]\nname = "mock"\nbase_url = "{url}/v1"\n'
            f'env_key = "MOCK_KEY"\nwire_api = "responses"\n',
        )
        return {"MOCK_KEY": "dummy"}

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command, "yield_time_ms": 30000})

    def shell_in(self, folder: str, command: str) -> Call:
        return Call("exec_command", {"cmd": command, "workdir": folder, "yield_time_ms": 30000})

    def fetch(self, url: str) -> None:
        """Codex searches the web on its vendor's side."""

    def write(self, path: str) -> Call:
        return Call("apply_patch", patch_for(path))

    def edit(self, path: str) -> list[Call]:
        change = f"*** Begin Patch\n*** Update File: {path}\n@@\n-original\n+changed\n*** End Patch"
        return [Call("apply_patch", change)]

    def read(self, path: str) -> None:
        """Codex reads text with its shell."""

    def search(self, pattern: str, folder: str) -> None:
        """It searches there too."""

    def add_server(self, root: Root, name: str, url: str) -> None:
        waiting = "required = true\nstartup_timeout_sec = 120\n"
        root.append(f"{HOME}/.codex/config.toml", f'[mcp_servers.{name}]\nurl = "{url}"\n{waiting}')

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(tool, arguments, f"mcp__{server}")


class Gemini(Client):
    name, package, version = "gemini", "@google/gemini-cli", "0.72.0"
    dialect = GenerateContent()
    arguments = ("-m", "gemini-2.5-flash", "--yolo", "-p", "go")

    def connect(self, root: Root, url: str) -> dict[str, str]:
        auth = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        root.merge(f"{HOME}/.gemini/settings.json", auth)
        return {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def shell_in(self, folder: str, command: str) -> Call:
        return Call("run_shell_command", {"command": command, "dir_path": folder})

    def fetch(self, url: str) -> Call:
        return Call("web_fetch", {"prompt": f"Summarise {url} in a line"})

    def write(self, path: str) -> Call:
        return Call("write_file", {"file_path": path, "content": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        change = {"old_string": "original", "new_string": "changed", "instruction": "Change it"}
        return [Call("replace", {"file_path": path, **change})]

    def read(self, path: str) -> Call:
        return Call("read_file", {"file_path": path})

    def search(self, pattern: str, folder: str) -> Call:
        return Call("grep_search", {"pattern": pattern, "dir_path": folder})

    def add_server(self, root: Root, name: str, url: str) -> None:
        root.merge(f"{HOME}/.gemini/settings.json", {"mcpServers": {name: {"httpUrl": url}}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"mcp_{server}_{tool}", arguments)


class Copilot(Client):
    name, package, version = "copilot", "@github/copilot", "1.0.102"
    dialect = ChatCompletions()
    arguments = ("-p", "go", "--allow-all")

    def connect(self, root: Root, url: str) -> dict[str, str]:
        return {
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "SSL_CERT_FILE": "/etc/ssl/certs/ca-certificates.crt",
        }

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a command"})

    def fetch(self, url: str) -> Call:
        return Call("web_fetch", {"url": url})

    def write(self, path: str) -> Call:
        return Call("create", {"path": path, "file_text": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        return [Call("edit", {"path": path, "old_str": "original", "new_str": "changed"})]

    def read(self, path: str) -> Call:
        return Call("view", {"path": path})

    def search(self, pattern: str, folder: str) -> Call:
        return Call("grep", {"pattern": pattern, "paths": folder, "output_mode": "content"})

    def add_server(self, root: Root, name: str, url: str) -> None:
        server = {"type": "http", "url": url, "tools": ["*"]}
        root.write(f"{HOME}/.copilot/mcp-config.json", {"mcpServers": {name: server}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"{server}-{tool}", arguments)


class OpenCode(Client):
    name, package, version = "opencode", "opencode-ai", "1.19.5"
    dialect = ChatCompletions()
    arguments = ("run", "go")

    def connect(self, root: Root, url: str) -> dict[str, str]:
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        models: dict[str, object] = {"mock": {}, "gpt-5": {}}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}
        settings = {"model": "mock/mock", "provider": {"mock": provider}}
        root.merge(f"{HOME}/.config/opencode/opencode.json", settings)
        return {
            "npm_config_offline": "true",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
        }

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a command"})

    def shell_in(self, folder: str, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run a command", "workdir": folder})

    def fetch(self, url: str) -> Call:
        return Call("webfetch", {"url": url, "format": "text"})

    def write(self, path: str) -> Call:
        return Call("write", {"filePath": path, "content": "changed\n"})

    def edit(self, path: str) -> list[Call]:
        change = {"filePath": path, "oldString": "original", "newString": "changed"}
        return [self.read(path), Call("edit", change)]

    def read(self, path: str) -> Call:
        return Call("read", {"filePath": path})

    def search(self, pattern: str, folder: str) -> Call:
        return Call("grep", {"pattern": pattern, "path": folder})

    def add_server(self, root: Root, name: str, url: str) -> None:
        server = {"type": "remote", "url": url, "oauth": False, "timeout": 120_000}
        root.merge(f"{HOME}/.config/opencode/opencode.json", {"mcp": {name: server}})

    def mcp(self, server: str, tool: str, arguments: Json) -> Call:
        return Call(f"{server}_{tool}", arguments)


CLIENTS: tuple[Client, ...] = (Claude(), Codex(), Gemini(), Copilot(), OpenCode())


def chosen(names: list[str]) -> list[Client]:
    """The named clients, or all."""
    by_name = {client.name: client for client in CLIENTS}
    if unknown := set(names) - set(by_name):
        raise SystemExit(f"no such client: {', '.join(sorted(unknown))}")
    return [by_name[name] for name in names or by_name]


if __name__ == "__main__":
    for client in chosen(sys.argv[1:]):
        client.download()
