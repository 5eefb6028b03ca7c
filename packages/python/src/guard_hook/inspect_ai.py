"""The adapter for Inspect."""

from typing import Any, Literal

from anyio.to_thread import run_sync
from inspect_ai.approval import Approval, Approver, approver
from inspect_ai.model import ChatMessage
from inspect_ai.tool import ToolCall, ToolCallView

from . import Guard

__all__ = ["guard_approver"]


@approver
def guard_approver(
    guard: Guard | None = None, otherwise: Literal["approve", "escalate"] = "approve"
) -> Approver:
    """Rejects what guard denies of `bash`, `bash_session` and `python`.

    `otherwise` is the decision on all else: "escalate" leaves it to the next approver.
    """
    judge = guard or Guard()

    async def approve(
        message: str, call: ToolCall, view: ToolCallView, history: list[ChatMessage]
    ) -> Approval:
        commands: dict[str, Any] = {
            "bash": call.arguments.get("command"),
            "bash_session": call.arguments.get("input") or "",
            "python": ["python3", "-c", call.arguments.get("code")],
        }
        if call.function in commands:
            verdict = await run_sync(judge.enforce, commands[call.function])
            if not verdict.allowed:
                return Approval(decision="reject", explanation=verdict.message)
        return Approval(decision=otherwise)

    return approve
