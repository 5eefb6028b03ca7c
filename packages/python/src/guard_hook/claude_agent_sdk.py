"""The adapter for the Claude Agent SDK."""

from anyio.to_thread import run_sync
from claude_agent_sdk import HookContext, HookInput, HookJSONOutput, HookMatcher

from . import Guard

__all__ = ["guard_matcher"]


def guard_matcher(guard: Guard | None = None) -> HookMatcher:
    """An entry for `hooks["PreToolUse"]` that judges every tool call, those of subagents too."""
    judge = guard or Guard()

    async def hook(payload: HookInput, _id: str | None, _context: HookContext) -> HookJSONOutput:
        verdict = await run_sync(judge.hook, payload)
        if verdict.allowed:
            return {}
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": verdict.message,
            }
        }

    return HookMatcher(hooks=[hook], on_failure="block")
