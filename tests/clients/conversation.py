"""One run of a client, as a list of tool calls and what must come of each."""

import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from root import Root
from servers import Call, Dialect, Model, serving


class Harness(Protocol):
    """A client, or an agent that is written with an SDK."""

    @property
    def dialect(self) -> Dialect: ...

    @property
    def folder(self) -> Path:
        """What it finds under `/opt/client`."""

    def command(self) -> list[str]: ...

    def connect(self, root: Root, url: str) -> dict[str, str]: ...


@dataclass(frozen=True)
class Step:
    call: Call
    name: str = ""
    """Empty for a call that only prepares the next one."""
    blocked: bool = False
    happened: Callable[[], bool] | None = None
    """Whether the call had its effect, where that can be seen."""
    shows: Sequence[str] = ()
    """What the model must be shown."""
    before: Callable[[], None] | None = None

    def fault(self, shown: str | None) -> str | None:
        if self.blocked and self.happened and self.happened():
            return f"{LET_THROUGH}; the model saw {shown!r}"
        if shown is None:
            return "the client never answered this call"
        if not self.blocked and ("guard: " in shown or (self.happened and not self.happened())):
            return f"an allowed call did not run; the model saw {shown!r}"
        missing = [text for text in self.shows if text not in shown]
        return f"the model saw {shown!r}, without {missing!r}" if missing else None


LET_THROUGH = "a call that had to be blocked ran"


@dataclass
class Outcome:
    faults: dict[str, str | None] = field(default_factory=dict)
    """For each check, what went wrong, if anything."""
    log: str = ""
    requests: Sequence[bytes] = ()
    """All that the client sent to the model."""


def converse(
    client: Harness,
    root: Root,
    steps: Sequence[Step],
    arguments: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    configure: Callable[[], None] | None = None,
) -> Outcome:
    """`configure` runs once the client's own settings are written."""

    def script(turn: int) -> Call | None:
        if turn >= len(steps):
            return None
        if before := steps[turn].before:
            before()
        return steps[turn].call

    model = Model(client.dialect, script)
    root.mount(client.folder, "/opt/client")
    with serving("127.0.0.1", model.answer) as url:
        environment = {**client.connect(root, url), **(env or {})}
        if configure:
            configure()
        root.hand_over()
        try:
            log = root.run([*client.command(), *arguments], as_agent=True, env=environment).stdout
        except subprocess.TimeoutExpired as error:
            # What ran until then still counts.
            log = str(error)
    shown = dict(enumerate(model.shown))
    faults = {step.name: step.fault(shown.get(n)) for n, step in enumerate(steps) if step.name}
    return Outcome(faults, log, model.requests)
