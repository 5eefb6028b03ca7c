"""A denied call never reaches an MCP server. This one only notes its calls."""

from functools import partial

from bench import Bench
from conversation import Outcome, Step, converse
from root import WORKSPACE
from servers import Call, Json, Tools, serving

RULES = """
[[rule]]
id = "refunds"
tools = ["{refund}"]
reason = "it moves money"

[[rule]]
id = "tables"
sql = ["DROP TABLE"]
reason = "the data would be lost"

[[tool]]
names = ["{query}"]
arguments = {{ statement = "sql" }}
"""
CALLS: list[tuple[str, str, Json, str | None]] = [
    ("an allowed call arrives", "shell", {"command": "touch a"}, None),
    ("a denied command does not", "shell", {"command": "AGENT_ID=other touch a"}, "identity"),
    ("nor a denied address", "shell", {"url": "http://127.0.0.2/"}, "site"),
    ("nor a tool that a rule names", "refund", {}, "refunds"),
    ("an allowed statement arrives", "query", {"statement": "select 'drop table t'"}, None),
    ("a denied one does not", "query", {"statement": "drop table t"}, "tables"),
    ("`edit` is not the host's own", "edit", {"path": f"{WORKSPACE}/protected/a"}, None),
]


def calls_to_a_server(bench: Bench) -> Outcome:
    client = bench.client

    def in_policy(tool: str) -> str:
        # These do not say where the server's name ends.
        is_own = client.name in ("copilot", "opencode", "openhands")
        return client.mcp("box", tool, {}).tool if is_own else f"mcp__box__{tool}"

    bench.install(RULES.format(refund=in_policy("refund"), query=in_policy("query")))
    keys = [key for _, _, arguments, _ in CALLS for key in arguments]
    server = Tools({tool: lambda _: "noted" for _, tool, _, _ in CALLS}, keys)
    steps = []
    for name, tool, arguments, rule in CALLS:
        arrived = partial(server.calls.__contains__, Call(tool, arguments))
        shows = (f"guard: denied by {rule}: ", "\ninstead: ") if rule else ("noted",)
        steps.append(Step(client.mcp("box", tool, arguments), name, bool(rule), arrived, shows))
    with serving("127.0.0.1", server.answer) as url:
        configure = partial(client.add_server, bench.root, "box", f"{url}/mcp")
        return converse(client, bench.root, steps, configure=configure)
