"""The adapter for deepagents. It is a backend, because middleware does not reach subagents."""

from dataclasses import replace
from typing import Any

from deepagents.backends import LocalShellBackend
from deepagents.backends.protocol import ExecuteResponse

from . import Guard
from ._guard import DENIED_STATUS

__all__ = ["GuardedShellBackend"]


class GuardedShellBackend(LocalShellBackend):
    """A `LocalShellBackend` that judges each command. It takes the same arguments, and `guard`."""

    def __init__(self, *args: Any, guard: Guard | None = None, **options: Any) -> None:  # noqa: ANN401
        super().__init__(*args, **options)
        guard = guard or Guard()
        self.guard = replace(guard, cwd=self.cwd, env={**guard.env, **(options.get("env") or {})})

    def execute(self, command: str, *, timeout: int | None = None) -> ExecuteResponse:
        verdict = self.guard.enforce(command)
        if verdict.allowed:
            return super().execute(command, timeout=timeout)
        return ExecuteResponse(output=verdict.message, exit_code=DENIED_STATUS)
