"""The verdict, and how it is read from the binary's replies."""

import json
import re
import signal
from dataclasses import dataclass
from subprocess import CompletedProcess

DENIAL = re.compile(r"guard: (?:denied by|(?P<ask>needs approval under)) (?P<rule>[^:\n]+): .*\n.+")


@dataclass(frozen=True)
class Verdict:
    """What guard decided. It is true only if the command is allowed."""

    allowed: bool
    rule: str | None = None
    """The id of the rule that denies."""
    message: str = ""
    """The denial's two lines, for the model."""
    ask: bool = False
    """Whether a person may overrule the denial."""

    def __bool__(self) -> bool:
        return self.allowed


@dataclass(frozen=True)
class Reply:
    status: int
    stdout: str
    stderr: str

    @classmethod
    def of(cls, done: CompletedProcess[bytes]) -> "Reply":
        stdout, stderr = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return cls(done.returncode, stdout, stderr)


def failure(
    cause: str, instead: str = "ask the operator to check how guard is installed and called"
) -> Verdict:
    first = f"guard: denied by error: {' '.join(cause.split())}"[:300]
    return Verdict(False, "error", f"{first}\ninstead: {instead}")


def from_check(reply: Reply) -> Verdict:
    """Reads the reply of `guard check --json`."""
    try:
        fields = json.loads(reply.stdout)
    except ValueError:
        fields = None
    match reply.status, fields:
        case 0, {"verdict": "allow"}:
            return Verdict(True)
        case 1 | 2, {"verdict": "deny", "rule": str(rule), "message": str(message)}:
            return Verdict(False, rule, message, fields.get("ask") is True)
    return denial_on_stderr(reply)


def from_hook(reply: Reply) -> Verdict:
    """Reads the reply of `guard hook`."""
    return Verdict(True) if reply.status == 0 and not reply.stdout else denial_on_stderr(reply)


def denial_on_stderr(reply: Reply) -> Verdict:
    if reply.status == 2 and (denial := DENIAL.match(reply.stderr)):
        return Verdict(False, denial["rule"], denial[0], bool(denial["ask"]))
    ending = signal.Signals(-reply.status).name if reply.status < 0 else f"status {reply.status}"
    return failure(f"guard ended with {ending} and no verdict. {reply.stderr}")
