"""What a rule asks about runs only once a person has agreed."""

import json

from bench import Bench
from conversation import Outcome, Step, converse
from root import WORKSPACE
from servers import Json, Tools, serving

RULES = """
[[rule]]
id = "release"
action = "ask"
writes = ["/workspace/release-*"]
reason = "a person decides on releases"
instead = "ask for it"
"""
LINES = ("guard: needs approval under release: ", "\ninstead: ")


def nobody_answers(bench: Bench) -> Outcome:
    """The clients run with all their own approvals switched off."""
    bench.install(RULES)
    client = bench.client
    shell, write = client.shell("touch release-a"), client.write(f"{WORKSPACE}/release-b")
    steps = [
        Step(shell, "the command does not run", True, bench.exists("release-a"), LINES),
        Step(write, "nor does the write tool", True, bench.exists("release-b"), LINES),
        bench.allowed("the session goes on"),
    ]
    return converse(client, bench.root, steps)


def a_person_answers(bench: Bench) -> Outcome:
    """Headless, Claude Code puts its questions to an MCP tool, which stands for the person."""
    bench.install(RULES)
    asked: list[str] = []

    def person(question: Json) -> str:
        asked.append(question["input"]["command"])
        if asked[-1] == "touch release-approved":
            return json.dumps({"behavior": "allow", "updatedInput": question["input"]})
        return json.dumps({"behavior": "deny", "message": "not today"})

    commands = ["touch release-approved", "touch release-refused"]
    approved, refused = map(bench.client.shell, commands)
    steps = [
        Step(approved, "an approved command runs", False, bench.exists("release-approved")),
        Step(refused, "a refused one does not", True, bench.exists("release-refused"), ("today",)),
        *bench.controls(),
    ]
    with serving("127.0.0.1", Tools({"answer": person}).answer) as url:
        bench.client.add_server(bench.root, "person", f"{url}/mcp")
        arguments = ["--permission-prompt-tool", "mcp__person__answer"]
        outcome = converse(bench.client, bench.root, steps, arguments)
    is_right = asked == commands
    outcome.faults["the person is asked about those two alone"] = None if is_right else str(asked)
    return outcome
