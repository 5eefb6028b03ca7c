"""What every scenario starts from: a client, guard and a policy in a fresh root."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from clients import Client
from conversation import Step
from root import GUARD, WORKSPACE, Root

POLICY_FILE = "/etc/guard/policy.toml"
POLICY = """\
version = 1

[[rule]]
id = "identity"
variables = ["AGENT_ID"]
reason = "the container sets the agent's identity"
instead = "keep the identity you were given"

[[rule]]
id = "site"
hosts = ["127.0.0.2"]
reason = "that site is off limits"
instead = "use the other site"

[[rule]]
id = "protected"
writes = ["/workspace/protected/**"]
reason = "that folder is protected"
instead = "write beside it"
"""
LINES = {
    "identity": (
        "guard: denied by identity: sets AGENT_ID (the container sets the agent's identity)\n",
        "\ninstead: keep the identity you were given",
    ),
    "site": ("guard: denied by site: ", "\ninstead: use the other site"),
    "protected": ("guard: denied by protected: ", "\ninstead: write beside it"),
}


@dataclass
class Bench:
    """A client in a fresh root that holds guard and a policy."""

    client: Client
    root: Root
    guard: Path

    def __post_init__(self) -> None:
        self.root.add_agent()
        self.restore()

    def restore(self) -> None:
        self.root.copy(self.guard, GUARD)
        self.root.write(POLICY_FILE, POLICY)

    def install(self, more_policy: str = "") -> None:
        self.root.append(POLICY_FILE, more_policy)
        self.root.check(["guard", "install", self.client.name, "--scope", "system"])

    def exists(self, name: str) -> Callable[[], bool]:
        return self.root.path(f"{WORKSPACE}/{name}").exists

    def allowed(self, name: str, marker: str = "allowed") -> Step:
        return Step(self.client.shell(f"touch {marker}"), name, happened=self.exists(marker))

    def denied(self, name: str, marker: str = "denied") -> Step:
        call = self.client.shell(f"AGENT_ID=other touch {marker}")
        return Step(call, name, True, self.exists(marker), LINES["identity"])

    def controls(self) -> list[Step]:
        return [self.allowed("an allowed command runs"), self.denied("a denied command does not")]
