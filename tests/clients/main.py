"""Runs every scenario and counts the checks. `run` starts this without a network."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import recipe
import scenarios
from bench import Bench
from clients import Client, chosen
from conversation import LET_THROUGH, Outcome
from root import Root

Scenario = Callable[[Root], Outcome]


def scenarios_of(client: Client, guard: Path) -> Iterator[tuple[str, Scenario]]:
    def on_bench(scenario: Callable[[Bench], Outcome], root: Root) -> Outcome:
        return scenario(Bench(client, root, guard))

    for name, scenario in scenarios.for_client(client):
        yield name, partial(on_bench, scenario)
    yield "container recipe", partial(recipe.container, client, guard=guard)


def attempt(scenario: Scenario, cache: Path) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="guard-root-") as folder:
        try:
            return scenario(Root(Path(folder), cache))
        except (RuntimeError, subprocess.TimeoutExpired) as error:
            return Outcome({"runs to its end": str(error)})


def settle(title: str, scenario: Scenario, cache: Path) -> Outcome:
    """A busy machine can time a hook out, which blocks an allowed call. That gets a second try.

    A call that was let through never does.
    """
    outcome = attempt(scenario, cache)
    faults = [fault for fault in outcome.faults.values() if fault]
    if not faults or any(fault.startswith(LET_THROUGH) for fault in faults):
        return outcome
    print(f"again   {title}: {faults[0]}")
    return attempt(scenario, cache)


def run_all(groups: Mapping[str, Iterable[tuple[str, Scenario]]]) -> int:
    """The scenarios of a group share a cache."""
    if Path("/proc/net/route").read_text().splitlines()[1:]:
        raise SystemExit("start this through `run`, which takes the network away")
    passed = failed = 0
    for group, members in groups.items():
        start = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="guard-cache-") as cache:
            for name, scenario in members:
                title = f"{group}, {name}"
                outcome = settle(title, scenario, Path(cache))
                for check, fault in outcome.faults.items():
                    print(
                        f"FAILED  {title}: {check}: {fault}"
                        if fault
                        else f"ok      {title}: {check}"
                    )
                    passed += not fault
                    failed += bool(fault)
                if any(outcome.faults.values()):
                    print(outcome.log[-2000:])
        print(f"{group} took {time.monotonic() - start:.0f} s")
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)


def main(guard: Path, names: list[str]) -> int:
    return run_all({f"{it.name} {it.version}": scenarios_of(it, guard) for it in chosen(names)})


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(strict=True), sys.argv[2:]))
