"""The adapter for deepagents. It is a backend, because middleware does not reach subagents."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from deepagents.backends import LocalShellBackend
from deepagents.backends.protocol import (
    DeleteResult,
    EditResult,
    ExecuteResponse,
    GrepResult,
    ReadResult,
    WriteResult,
)

from . import Guard, Verdict
from ._guard import DENIED_STATUS

__all__ = ["GuardedShellBackend"]


class GuardedShellBackend(LocalShellBackend):
    """A `LocalShellBackend` that judges commands and file tools. It also takes `guard`."""

    def __init__(self, *args: Any, guard: Guard | None = None, **options: Any) -> None:  # noqa: ANN401
        super().__init__(*args, **options)
        guard = guard or Guard()
        self.guard = replace(guard, cwd=self.cwd, env={**guard.env, **(options.get("env") or {})})

    def execute(self, command: str, *, timeout: int | None = None) -> ExecuteResponse:
        verdict = self.guard.enforce(command)
        if verdict.allowed:
            return super().execute(command, timeout=timeout)
        return ExecuteResponse(output=verdict.message, exit_code=DENIED_STATUS)

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> ReadResult:
        if error := self._refusal(file_path, self._as_tool("Read")):
            return ReadResult(error=error)
        return super().read(file_path, offset, limit)

    def write(self, file_path: str, content: str) -> WriteResult:
        if error := self._refusal(file_path, self._as_tool("Write")):
            return WriteResult(error=error)
        return super().write(file_path, content)

    def edit(
        self, file_path: str, old_string: str, new_string: str, replace_all: bool = False
    ) -> EditResult:
        if error := self._refusal(file_path, self._as_tool("Edit")):
            return EditResult(error=error)
        return super().edit(file_path, old_string, new_string, replace_all)

    def delete(self, file_path: str) -> DeleteResult:
        if error := self._refusal(file_path, self._as_command("rm", "-r")):
            return DeleteResult(error=error)
        return super().delete(file_path)

    def grep(
        self,
        pattern: str,
        path: str | None = None,
        glob: str | None = None,
        *,
        max_count: int | None = None,
        context_lines: int = 0,
    ) -> GrepResult:
        # Without ripgrep, the backend also searches hidden and ignored files.
        search = ["rg", "--fixed-strings", "--hidden", "--no-ignore", f"--regexp={pattern}"]
        search += [f"--glob={glob}"] if glob else []
        search += [f"--context={context_lines}"] if context_lines else []
        if error := self._refusal(path or ".", self._as_command(*search)):
            return GrepResult(error=error)
        return super().grep(pattern, path, glob, max_count=max_count, context_lines=context_lines)

    def _as_tool(self, name: str) -> Callable[[str], Verdict]:
        return lambda path: self.guard.hook({"tool_name": name, "tool_input": {"file_path": path}})

    def _as_command(self, *words: str) -> Callable[[str], Verdict]:
        return lambda path: self.guard.enforce([*words, "--", path])

    def _refusal(self, path: str, judge: Callable[[str], Verdict]) -> str:
        """Why a tool may not have `path`, which may be relative to a virtual root, or nothing."""
        try:
            real = self._resolve_path(path)
        except (OSError, RuntimeError, ValueError) as error:
            return f"Error: cannot resolve {path}: {error}"
        return judge(str(real)).message
