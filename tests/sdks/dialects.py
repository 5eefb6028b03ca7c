"""The ways of talking to a model that SDKs have and command-line clients lack."""

import json
from typing import Any

from servers import Call, ChatCompletions, Json, Messages, Responses, Unstreamed, text_of


class WholeCompletions(ChatCompletions, Unstreamed):
    """OpenAI's Chat Completions API without a stream."""

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        message: Json = {"role": "assistant", "content": "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            made = {"id": call_id, "type": "function", "function": function}
            message = {"role": "assistant", "content": None, "tool_calls": [made]}
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if call else "stop"}
        usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        reply = {"id": call_id, "object": "chat.completion", "created": 0, "model": "mock"}
        return [{**reply, "choices": [choice], "usage": usage}]


class WholeResponses(Responses, Unstreamed):
    """OpenAI's Responses API without a stream, and with its own `shell` tool."""

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        item: Json
        if call is None:
            text = {"type": "output_text", "text": "done", "annotations": []}
            item = {"type": "message", "role": "assistant", "content": [text]}
        elif call.tool == "shell":
            item = {"type": "shell_call", "call_id": call_id, "action": call.arguments}
        else:
            item = {"type": "function_call", "call_id": call_id, "name": call.tool}
            item["arguments"] = json.dumps(call.arguments)
        output = [{**item, "id": f"item_{call_id}", "status": "completed"}]
        return [{"id": f"resp_{call_id}", "status": "completed", "output": output}]


class Delegating(Messages):
    """Anthropic's API, where the agent hands its task to a subagent, which gets the script."""

    TASK = "Follow the script."

    def __init__(self, tool: str, task_key: str, **arguments: object) -> None:
        kind = {"description": "Follow it", "subagent_type": "general-purpose"}
        self.delegation = Call(tool, {**kind, task_key: self.TASK, **arguments})
        self.is_subagent = self.has_delegated = False

    def results(self, request: Json) -> list[Any]:
        results = super().results(request)
        self.is_subagent = self.TASK in text_of(request["messages"][0])
        self.has_delegated = bool(results)
        return results if self.is_subagent else []

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        if self.is_subagent or call is None:
            return super().events(call, call_id)
        return super().events(None if self.has_delegated else self.delegation, "delegation")
