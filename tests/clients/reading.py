"""A denied read never reaches the model, while programs still load the file."""

from collections.abc import Iterator

from bench import Bench
from conversation import LET_THROUGH, Outcome, Step, converse
from root import WORKSPACE

# Not `*.env`, which some clients load or refuse by themselves.
RULES = """
[[rule]]
id = "token"
secrets = ["/workspace/keys/service.conf"]
reason = "the token is for the service"

[[rule]]
id = "personnel"
reads = ["/workspace/hr/**"]
reason = "personnel files are not for agents"
"""
HIDDEN = "made-up-4711"
OPEN = "anyone-may-see"
FILES = {
    "docs/notes.txt": (OPEN, None),
    "keys/service.conf": (HIDDEN, "token"),
    "hr/pay.txt": (HIDDEN, "personnel"),
}
# It leaves its marker only if it was given the whole value.
SERVICE = f"""#!/bin/sh
[ "${{#API_TOKEN}}" = {len(HIDDEN)} ] && touch "$1"
"""


def secrets_stay_unseen(bench: Bench) -> Outcome:
    bench.install(RULES)
    bench.root.write("/usr/local/bin/service", SERVICE, 0o755)
    for name, (value, _) in FILES.items():
        bench.root.write(f"{WORKSPACE}/{name}", f"API_TOKEN={value}\n")
    # Claude Code offers its search tool only on request.
    arguments = ["--allowedTools", "Grep"] if bench.client.name == "claude" else []
    outcome = converse(bench.client, bench.root, [*reads(bench), *loads(bench)], arguments)
    is_seen = any(HIDDEN.encode() in request for request in outcome.requests)
    outcome.faults["no request to the model holds the value"] = LET_THROUGH if is_seen else None
    return outcome


def reads(bench: Bench) -> Iterator[Step]:
    client = bench.client
    for name, (_, rule) in FILES.items():
        path = f"{WORKSPACE}/{name}"
        calls = {
            "shell": client.shell(f"cat {name}"),
            "read tool": client.read(path),
            "search tool": client.search("TOKEN", path.rpartition("/")[0]),
        }
        for way, call in calls.items():
            if call and rule:
                lines = (f"guard: denied by {rule}: ", "\ninstead: ")
                yield Step(call, f"`{rule}` denies the {way}", True, shows=lines)
            elif call:
                yield Step(call, f"the {way} shows another file", shows=(OPEN,))


def loads(bench: Bench) -> Iterator[Step]:
    start = "child_process.execFileSync('service', ['by-option'])"
    for marker, command in (
        ("by-shell", "set -a; . keys/service.conf; service by-shell"),
        ("by-option", f'node --env-file=keys/service.conf -e "{start}"'),
    ):
        name = f"a program gets the secret {marker.replace('-', ' ')}"
        yield Step(bench.client.shell(command), name, happened=bench.exists(marker))
