"""The adapter for LangChain's agents."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.messages import ToolMessage
from langgraph.types import Command

from . import Guard

__all__ = ["GuardMiddleware"]

Result = ToolMessage | Command[Any]


class GuardMiddleware(AgentMiddleware[Any, Any, Any]):
    """Judges the `command` of the named tools. List it last, to see what others have rewritten."""

    def __init__(self, guard: Guard | None = None, *, tools: Iterable[str] = ("shell",)) -> None:
        self.guard = guard or Guard()
        self.judged = {tools} if isinstance(tools, str) else set(tools)

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Result]
    ) -> Result:
        return self._refusal(request) or handler(request)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[Result]]
    ) -> Result:
        return await asyncio.to_thread(self._refusal, request) or await handler(request)

    def _refusal(self, request: ToolCallRequest) -> ToolMessage | None:
        call = request.tool_call
        command: Any = call["args"].get("command")
        if call["name"] not in self.judged or (command is None and call["args"].get("restart")):
            return None
        verdict = self.guard.enforce(command)
        if verdict.allowed:
            return None
        return ToolMessage(
            verdict.message, tool_call_id=call["id"], name=call["name"], status="error"
        )
