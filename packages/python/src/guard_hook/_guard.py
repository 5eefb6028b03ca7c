"""Starting the binary."""

import json
import logging
import os
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

from ._verdict import Reply, Verdict, failure, from_check, from_hook

BINARY = Path(__file__).absolute().with_name("guard")
"""The binary that comes with this package."""

DENIED_STATUS = 126
"""The exit status that adapters give a denied command, as `guard sh` does."""

StrPath = str | os.PathLike[str]
Flags = Mapping[str, StrPath | None]
Reader = Callable[[Reply], Verdict]


class Options(TypedDict, total=False):
    """The fields of `Guard`, as keyword arguments."""

    policy: StrPath | None
    expect_digest: str | None
    cwd: StrPath | None
    env: Mapping[str, str]
    binary: StrPath
    timeout: float


@dataclass(frozen=True, kw_only=True)
class Guard:
    """How commands are judged. No method raises: a failure is a denial by `error`."""

    policy: StrPath | None = None
    """The policy file, in place of guard's search order."""
    expect_digest: str | None = None
    """Denies everything unless the policy has this digest."""
    cwd: StrPath | None = None
    """Where commands would run. The default is this process's directory."""
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Variables that commands would have beyond this process's own."""
    binary: StrPath = BINARY
    timeout: float = 5.0
    """Seconds to wait for a verdict."""

    def check(self, command: str) -> Verdict:
        """The verdict of `guard check`: nothing is logged, and the policy's mode is ignored."""
        return self._run(["check", "--json", "-"], {"cwd": self.cwd}, lambda: command, from_check)

    def enforce(self, command: str | list[str]) -> Verdict:
        """The verdict of `guard hook` on shell text or arguments that an agent is about to run."""
        return self.hook({"tool_name": "Bash", "tool_input": {"command": command}})

    def hook(self, payload: Mapping[str, object]) -> Verdict:
        """The verdict of `guard hook` on any tool call, as a known agent host describes it."""

        def text() -> str:
            cwd = {} if self.cwd is None else {"cwd": os.fspath(self.cwd)}
            return json.dumps({**cwd, **payload})

        return self._run(["hook"], {}, text, from_hook)

    def _run(
        self, words: list[str], options: Flags, text: Callable[[], str], read: Reader
    ) -> Verdict:
        options = {**options, "policy": self.policy, "expect-digest": self.expect_digest}
        try:
            flags = [f"--{name}={os.fspath(it)}" for name, it in options.items() if it is not None]
            done = subprocess.run(
                [self.binary, *words, *flags],
                input=os.fsencode(text()),
                capture_output=True,
                env={**os.environ, **self.env},
                timeout=self.timeout,
                check=False,
            )
            reply = Reply.of(done)
            verdict = read(reply)
        except subprocess.TimeoutExpired:
            return failure(f"guard gave no verdict in {self.timeout:g} seconds")
        except Exception as error:  # noqa: BLE001 (a harness may run the tool if its hook raises)
            return failure(f"guard could not be run: {error}")
        if warning := reply.stderr.removeprefix(verdict.message).strip():
            logging.getLogger("guard_hook").warning("%s", warning)
        return verdict
