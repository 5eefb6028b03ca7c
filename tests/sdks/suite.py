"""Downloads what the chosen scenarios need, or runs them. `run` starts this once for each."""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import hosts
import sdks
from installed import install
from main import Scenario, run_all
from root import GUARD


def main(action: str, stage: Path, names: list[str]) -> int:
    known = ["sdks", *(sdk.name for sdk in sdks.SDKS), *(host.name for host in hosts.HOSTS)]
    if unknown := set(names) - set(known):
        raise SystemExit(
            f"no such name: {', '.join(sorted(unknown))}; there are {', '.join(known)}"
        )
    wanted = set(names or known)
    chosen_sdks = [replace(sdk, folder=stage) for sdk in sdks.SDKS if {"sdks", sdk.name} & wanted]
    chosen_hosts = [host for host in hosts.HOSTS if host.name in wanted]

    if action == "download":
        install(*{"python" if sdk.is_python else "node" for sdk in chosen_sdks})
        for host in chosen_hosts:
            host.download()
        return 0

    # The packages look for their own binary, so this lets a scenario break it.
    for own in ("guard_hook/guard", "node_modules/guard-hook/bin/guard"):
        (stage / own).unlink()
        (stage / own).symlink_to(GUARD)
    guard = stage / "bin/guard"
    groups: dict[str, list[tuple[str, Scenario]]] = {}
    if chosen_sdks:
        groups["SDKs"] = [(sdk.name, partial(sdks.adapter, sdk, guard)) for sdk in chosen_sdks]
    for host in chosen_hosts:
        groups[f"{host.name} {host.version}"] = list(hosts.scenarios_of(host, guard))
    return run_all(groups)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:]))
