"""Judges a coding agent's Bash command by what it would do.

The `guard` binary in this package does the judging. If it fails in any way, that is a denial.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._guard import BINARY, Guard
from ._verdict import Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._guard import Options

__all__ = ["BINARY", "Guard", "Verdict", "assert_allowed", "assert_denied", "check"]


def check(command: str, **options: Unpack[Options]) -> Verdict:
    """Judges `command` without running it. The options are those of `Guard`."""
    return Guard(**options).check(command)


def assert_allowed(command: str, **options: Unpack[Options]) -> None:
    """Fails a test, with the denial's two lines, unless `command` is allowed."""
    __tracebackhide__ = True
    verdict = check(command, **options)
    if not verdict.allowed:
        raise AssertionError(f"expected {command!r} to be allowed, but:\n{verdict.message}")


def assert_denied(command: str, *, rule: str | None = None, **options: Unpack[Options]) -> Verdict:
    """Fails a test unless `command` is denied, and by `rule` if that is given.

    A broken policy denies everything, so `error` counts only if `rule` names it.
    """
    __tracebackhide__ = True
    verdict = check(command, **options)
    expected = f"expected {command!r} to be denied by {rule or 'a rule'}, but"
    if verdict.allowed:
        raise AssertionError(f"{expected} it is allowed")
    if verdict.rule != rule and (rule is not None or verdict.rule == "error"):
        raise AssertionError(f"{expected}:\n{verdict.message}")
    return verdict
