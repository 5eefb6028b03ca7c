"""Writes link/hot.ld, which puts the code that a hook runs side by side.

    python3 link/order.py COMMANDS.jsonl

It builds guard and traces it on the commands, so it needs valgrind. See docs/architecture.md.
"""

import bisect
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
POLICY = str(TOP / "tests/data/policy.toml")
HOOK_RUNS = 12
# Each batch of commands adds the code that the smaller ones before it did not need.
BATCHES = (40, 200, 1500)


def build(scratch: Path) -> tuple[Path, Path]:
    """The binary with its symbols, and the linker's map of it."""
    link_map = scratch / "map"
    flags = ["-Cstrip=none", f"-Clink-arg=-Wl,-Map={link_map}"]
    subprocess.run(
        ["cargo", "rustc", "--release", "--bin=guard", "--", *flags], cwd=TOP, check=True
    )
    return next(TOP.glob("target/*/release/guard")), link_map


def input_sections(link_map: Path) -> list[tuple[int, str]]:
    """Where each piece of code starts, with a pattern that also names it in another build."""
    found = []
    row = re.compile(r" *(\w+) +\w+ +[1-9a-f]\w* +\d+ +(\S+):\((\.text\S*)\)$")
    for match in filter(None, map(row.match, link_map.read_text().splitlines())):
        address, file, section = match.groups()
        if member := re.search(r"(libc|libgcc\w*)\.a\((.+)\)", file):
            pattern = f"*{member[1]}.a:{member[2]}({section})"
        elif grammar := re.search(r"libtree_sitter_[a-z]+", file):
            pattern = f"*{grammar[0]}*:*({section})"
        else:
            # Hashes and numbered copies differ from build to build.
            name = re.sub(r"(17h[0-9a-f]{16}E|\.\d+$|\.(constprop|isra|part)\b).*", "*", section)
            name = re.sub(r"Cs\w{8,11}_(?=\d)", "Cs*_", name)
            pattern = f"*({name})" if name != ".text" else ""
        found.append((int(address, 16), pattern))
    return sorted(found)


def traced(argv: list[str], stdin: str, scratch: Path) -> set[str]:
    """The symbols of the functions that one process runs."""
    trace = scratch / "trace"
    tool = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={trace}"]
    subprocess.run(
        [*tool, *argv], input=stdin.encode(), cwd=scratch, capture_output=True, check=False
    )
    return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", trace.read_text(), re.MULTILINE))


def tiers(binary: Path, commands: list[str], scratch: Path) -> list[set[str]]:
    """The functions that hooks run, the most needed first."""
    hooks = []
    for number, command in enumerate(commands[:HOOK_RUNS]):
        options = ["--policy", POLICY, "--agent", "claude"] if number % 2 else []
        call = {"cwd": str(scratch), "tool_name": "Bash", "tool_input": {"command": command}}
        hooks.append(traced([str(binary), "hook", *options], json.dumps(call), scratch))
    replay = [str(binary), "replay", "-"]
    replay_itself = traced(replay, "", scratch)
    found = [set.intersection(*hooks), set.union(*hooks)]
    for size in BATCHES:
        lines = "".join(json.dumps({"command": command}) + "\n" for command in commands[:size])
        found.append(traced(replay, lines, scratch) - replay_itself)
    return found


def script(binary: Path, link_map: Path, commands: list[str], scratch: Path) -> str:
    symbols: dict[str, list[int]] = {}
    for row in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines():
        address, _, name = row.split()
        symbols.setdefault(name, []).append(int(address, 16))
    sections = input_sections(link_map)
    patterns: dict[str, None] = {}
    for tier in tiers(binary, commands, scratch):
        addresses = [address for name in tier for address in symbols.get(name, [])]
        places = {bisect.bisect(sections, address, key=lambda s: s[0]) - 1 for address in addresses}
        patterns |= dict.fromkeys(sorted(sections[place][1] for place in places if place >= 0))
    rows = "".join(f"    {pattern}\n" for pattern in patterns if pattern)
    head = "/* Written by link/order.py. A stale line costs a little speed and nothing else. */"
    return f"{head}\nSECTIONS {{\n  .text.hot : {{\n{rows}  }}\n}} INSERT AFTER .text;\n"


def main() -> None:
    commands = [json.loads(line)["command"] for line in Path(sys.argv[1]).read_text().splitlines()]
    random.Random(1).shuffle(commands)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (TOP / "link/hot.ld").write_text(script(*build(scratch), commands, scratch))


if __name__ == "__main__":
    main()
