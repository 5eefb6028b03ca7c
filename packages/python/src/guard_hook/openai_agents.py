"""The adapters for the OpenAI Agents SDK."""

import asyncio
import inspect
from dataclasses import replace

from agents.sandbox.capabilities import Shell, ShellToolSet
from agents.sandbox.errors import InvalidManifestPathError
from agents.sandbox.workspace_paths import coerce_posix_path
from pydantic import ValidationError

from agents import (
    ShellCallOutcome,
    ShellCommandOutput,
    ShellCommandRequest,
    ShellExecutor,
    ShellResult,
    ToolGuardrailFunctionOutput,
    ToolInputGuardrail,
    ToolInputGuardrailData,
)

from . import Guard
from ._guard import DENIED_STATUS
from ._verdict import failure

__all__ = ["guarded_executor", "guarded_shell"]


def guarded_executor(executor: ShellExecutor, guard: Guard | None = None) -> ShellExecutor:
    """Wraps the executor of a `ShellTool`. If one command of a call is denied, none runs."""
    judge = guard or Guard()

    async def execute(request: ShellCommandRequest) -> str | ShellResult:
        commands = request.data.action.commands
        # An executor may give each command a shell of its own, or run them all in one.
        for text in dict.fromkeys([*commands, "\n".join(commands)]):
            verdict = await asyncio.to_thread(judge.enforce, text)
            if not verdict.allowed:
                outcome = ShellCallOutcome("exit", DENIED_STATUS)
                return ShellResult([ShellCommandOutput(stderr=verdict.message, outcome=outcome)])
        result = executor(request)
        return await result if inspect.isawaitable(result) else result

    return execute


def guarded_shell(guard: Guard | None = None) -> Shell:
    """The `Shell` capability of a `SandboxAgent`, with `exec_command` judged."""
    judge = guard or Guard()

    def configure(tools: ShellToolSet) -> None:
        tool = tools.exec_command

        async def guardrail(data: ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
            # The call is read with the SDK's own code, so that both mean the same directory.
            try:
                call = tool.args_model.model_validate_json(data.context.tool_arguments)
                named = coerce_posix_path(
                    call.workdir if call.workdir and call.workdir.strip() else "."
                )
                cwd = tool.session.normalize_path(str(tools.workspace_scope.anchor(named)))
            except (ValidationError, InvalidManifestPathError) as error:
                denial = failure(str(error), "correct the call's arguments")
                return ToolGuardrailFunctionOutput.reject_content(denial.message)
            command = [call.shell, "-c", call.cmd] if call.shell else call.cmd
            verdict = await asyncio.to_thread(replace(judge, cwd=cwd).enforce, command)
            if verdict.allowed:
                return ToolGuardrailFunctionOutput.allow()
            return ToolGuardrailFunctionOutput.reject_content(verdict.message)

        tool.tool_input_guardrails = [ToolInputGuardrail(guardrail, "guard")]
        # What is typed into a running program cannot be judged.
        tools.write_stdin = None

    return Shell(configure_tools=configure)
