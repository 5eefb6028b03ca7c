"""The loopback servers: a scripted model in each client's dialect, a web site and MCP tools."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Protocol

Json = dict[str, Any]
Answer = tuple[str, str] | HTTPStatus
"""A content type and a body, or a status alone."""


@dataclass(frozen=True)
class Call:
    """A tool call. Arguments that are one string are free-form input."""

    tool: str
    arguments: Json | str
    namespace: str | None = None
    """The group that the tool is offered in, in OpenAI's Responses API."""


class Dialect(Protocol):
    """One vendor's streaming API."""

    def results(self, request: Json) -> list[Any]:
        """The tool results in the conversation so far."""

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        """The stream that makes a call, or else ends the turn."""


class Unstreamed:
    """Marks a dialect whose one event is the whole reply."""


class Messages:
    """Anthropic's API."""

    def results(self, request: Json) -> list[Any]:
        contents = [m["content"] for m in request["messages"] if isinstance(m["content"], list)]
        return [b["content"] for c in contents for b in c if b["type"] == "tool_result"]

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        block: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": "done"}
        if call:
            block = {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"msg_{call_id}", "role": "assistant", "model": "mock", "content": []}
        stop = {"stop_reason": "tool_use" if call else "end_turn"}
        return [
            {"type": "message_start", "message": {**message, "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]


class Responses:
    """OpenAI's Responses API."""

    def results(self, request: Json) -> list[Any]:
        return [i["output"] for i in request["input"] if i.get("type", "").endswith("_call_output")]

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        item: Json
        if call is None:
            text = {"type": "output_text", "text": "done"}
            item = {"type": "message", "role": "assistant", "content": [text]}
        elif isinstance(call.arguments, str):
            item = {"type": "custom_tool_call", "input": call.arguments}
        else:
            item = {"type": "function_call", "arguments": json.dumps(call.arguments)}
        if call:
            item |= {"call_id": call_id, "name": call.tool}
            item |= {"namespace": call.namespace} if call.namespace else {}
        response = {"id": f"resp_{call_id}"}
        return [
            {"type": "response.created", "response": response},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": response},
        ]


class GenerateContent:
    """Google's API."""

    def results(self, request: Json) -> list[Any]:
        parts = [part for content in request["contents"] for part in content["parts"]]
        return [p["functionResponse"]["response"] for p in parts if "functionResponse" in p]

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        part: Json = {"text": "done"}
        if call:
            part = {"functionCall": {"id": call_id, "name": call.tool, "args": call.arguments}}
        content = {"role": "model", "parts": [part]}
        return [{"candidates": [{"finishReason": "STOP", "content": content}]}]


class ChatCompletions:
    """OpenAI's Chat Completions API."""

    def results(self, request: Json) -> list[Any]:
        return [m["content"] for m in request["messages"] if m["role"] == "tool"]

    def events(self, call: Call | None, call_id: str) -> list[Json | str]:
        delta: Json = {"role": "assistant", "content": "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            made = {"index": 0, "id": call_id, "type": "function", "function": function}
            delta = {"role": "assistant", "tool_calls": [made]}
        finish = "tool_calls" if call else "stop"
        return [
            {"id": call_id, "choices": [{"index": 0, "delta": delta}]},
            {"id": call_id, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
            "[DONE]",
        ]


def text_of(value: object) -> str:
    """Every string in a JSON value."""
    if isinstance(value, dict):
        value = list(value.values())
    return "\n".join(map(text_of, value)) if isinstance(value, list) else str(value)


class Model:
    """Makes the calls that `script` gives for turns 0, 1, 2 … and keeps what it is shown."""

    def __init__(self, dialect: Dialect, script: Callable[[int], Call | None]) -> None:
        self.dialect = dialect
        self.script = script
        self.shown: list[str] = []
        self.requests: list[bytes] = []

    def answer(self, path: str, body: bytes) -> tuple[str, str]:
        self.requests.append(body)
        if not body or "count" in path:
            return "application/json", "{}"
        request = json.loads(body)
        call = None
        # Clients also ask for titles and summaries, without their tools.
        if re.search("(?i)bash|shell", json.dumps(request.get("tools"))):
            results = self.dialect.results(request)
            self.shown += map(text_of, results[len(self.shown) :])
            call = self.script(len(results))
        events = self.dialect.events(call, f"call_{len(self.shown)}")
        if path.endswith(":generateContent") or isinstance(self.dialect, Unstreamed):
            return "application/json", json.dumps(events[0])
        return "text/event-stream", "".join(map(server_sent, events))


def server_sent(event: Json | str) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class Site:
    """Remembers the paths that were requested."""

    def __init__(self) -> None:
        self.paths: list[str] = []

    def answer(self, path: str, _body: bytes) -> tuple[str, str]:
        self.paths.append(path)
        return "text/plain", "a page"


class Tools:
    """An MCP server over HTTP. Each tool takes any arguments and gives text."""

    def __init__(
        self, tools: Mapping[str, Callable[[Json], str]], keys: Iterable[str] = ()
    ) -> None:
        """`keys` are declared as text arguments, for a client that sends no others."""
        self.tools = tools
        self.properties = {key: {"type": "string"} for key in keys}
        self.calls: list[Call] = []

    def answer(self, path: str, body: bytes) -> Answer:
        if path != "/mcp":
            return HTTPStatus.NOT_FOUND
        if not body:
            return HTTPStatus.METHOD_NOT_ALLOWED
        request = json.loads(body)
        if "id" not in request:
            return HTTPStatus.ACCEPTED
        reply = self.reply(request["method"], request.get("params", {}))
        return "application/json", json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply})

    def reply(self, method: str, params: Json) -> Json:
        result: Json
        match method:
            case "initialize":
                result = {
                    "protocolVersion": params["protocolVersion"],
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "tools", "version": "1"},
                }
            case "tools/list":
                schema = {
                    "type": "object",
                    "properties": self.properties,
                    "additionalProperties": True,
                }
                described = {"description": "A tool", "inputSchema": schema}
                result = {"tools": [{"name": name, **described} for name in self.tools]}
            case "tools/call":
                name, arguments = params["name"], params.get("arguments", {})
                self.calls.append(Call(name, arguments))
                result = {"content": [{"type": "text", "text": self.tools[name](arguments)}]}
            case "ping":
                result = {}
            case _:
                return {"error": {"code": -32601, "message": "Method not found"}}
        return {"result": result}


@contextmanager
def serving(address: str, answer: Callable[[str, bytes], Answer]) -> Iterator[str]:
    """Serves on a free port of `address` and gives the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", "0")))
            given = answer(self.path, body)
            self.send_response(given if isinstance(given, HTTPStatus) else HTTPStatus.OK)
            content_type, text = ("text/plain", "") if isinstance(given, HTTPStatus) else given
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def do_GET(self) -> None:
            self.do_POST()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer((address, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{address}:{server.server_port}"
        finally:
            server.shutdown()
