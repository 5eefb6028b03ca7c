"""The adapter for mini-swe-agent."""

from dataclasses import replace
from typing import Any

from minisweagent.environments.local import LocalEnvironment

from . import Guard
from ._guard import DENIED_STATUS, Options

__all__ = ["GuardedEnvironment"]


class GuardedEnvironment(LocalEnvironment):
    """A `LocalEnvironment` that judges each command. A settings file gives `guard` as a mapping."""

    def __init__(self, *, guard: Guard | Options | None = None, **config: Any) -> None:  # noqa: ANN401
        super().__init__(**config)
        self.guard = guard if isinstance(guard, Guard) else Guard(**(guard or {}))

    def execute(
        self, action: dict[str, Any], cwd: str = "", *, timeout: int | None = None
    ) -> dict[str, Any]:
        env = {**self.guard.env, **self.config.env}
        guard = replace(self.guard, cwd=cwd or self.config.cwd or None, env=env)
        verdict = guard.enforce(action.get("command", ""))
        if verdict.allowed:
            return super().execute(action, cwd, timeout=timeout)
        return {"output": verdict.message, "returncode": DENIED_STATUS, "exception_info": ""}
