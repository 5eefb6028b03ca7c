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
DENIED = "AGENT_ID=other make"
ONLY_IN_REPLAY = re.compile("clap|3cli|serde|indexmap")
# Each batch of commands adds the code that the smaller ones before it did not need.
BATCHES = (40, 200, 1500, None)
# What every start runs, but a trace does not show: valgrind hides the vDSO.
UNTRACED = [
    "*crt1.o(.text)",
    "*crtbegin*.o(.text)",
    "*libc.a:dl-object.o(.text)",
    "*libc.a:dl-setup_hash.o(.text)",
    "*libc.a:dl-lookup.o(.text)",
    "*libc.a:pthread_mutex_*lock.o(.text)",
    "*libc.a:strcmp-avx2.o(.text.avx)",
]
# The C library picks its string functions by processor, and valgrind shows only one choice.
STRING_FUNCTION = re.compile(r"(?<=libc\.a:)(\w+)-(?:avx|sse)\S*")
# Linux may map many neighbours of a page, but never past the end of its segment. Code and data
# alternate here, so that each part is a segment of its own.
LAYOUT = """\
/* Written by link/order.py. A stale line costs a little speed and memory, and nothing else. */
SECTIONS {{
  .rodata.python : {{ *libtree_sitter_python*:*(.rodata .rodata.*) }}
  .text.hot : {{
{hot}  }}
  .rodata.javascript : {{ *libtree_sitter_javascript*:*(.rodata .rodata.*) }}
  .eh_frame_hdr : {{ *(.eh_frame_hdr) }}
  .eh_frame : {{ KEEP(*(.eh_frame)) }}
}} INSERT AFTER .text;
"""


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
    ended = subprocess.run(
        [*tool, *argv], input=stdin.encode(), cwd=scratch, capture_output=True, check=False
    )
    if ended.returncode not in (0, 1, 2):
        sys.exit(ended.stderr.decode())
    return set(re.findall(r"^c?fn=\(\d+\) ([^'\n]+)", trace.read_text(), re.MULTILINE))


def tiers(binary: Path, commands: list[str], scratch: Path) -> list[set[str]]:
    """The functions that hooks run, the most needed first."""

    def hook(number: int, command: str) -> set[str]:
        options = ["--policy", POLICY, "--agent", "claude"] if number % 2 else []
        arguments = {"command": command, "timeout": 60000, "run_in_background": False}
        call = {"cwd": str(scratch), "tool_name": "Bash", "tool_input": arguments}
        return traced([str(binary), "hook", *options], json.dumps(call), scratch)

    usual = [hook(*numbered) for numbered in enumerate(commands[:HOOK_RUNS])]
    rare = [hook(*numbered) for numbered in enumerate([DENIED, DENIED, max(commands, key=len)])]
    replay = [str(binary), "replay", "-"]
    replay_itself = set(filter(ONLY_IN_REPLAY.search, traced(replay, '{"command": ""}', scratch)))
    found = [set.intersection(*usual), set.union(*usual), set.union(*rare)]
    for size in BATCHES:
        lines = "".join(json.dumps({"command": command}) + "\n" for command in commands[:size])
        found.append(traced(replay, lines, scratch) - replay_itself)
    return found


def for_any_processor(pattern: str) -> list[str]:
    kinds = ("evex", "avx512")
    others = [STRING_FUNCTION.sub(rf"\1-{kind}*(.text*)", pattern) for kind in kinds]
    return list(dict.fromkeys([pattern, *others]))


def script(binary: Path, link_map: Path, commands: list[str], scratch: Path) -> str:
    symbols: dict[str, list[int]] = {}
    for row in subprocess.check_output(["nm", "--defined-only", binary], text=True).splitlines():
        address, _, name = row.split()
        symbols.setdefault(name, []).append(int(address, 16))
    sections = input_sections(link_map)
    patterns = dict.fromkeys(UNTRACED)
    for tier in tiers(binary, commands, scratch):
        addresses = [address for name in tier for address in symbols.get(name, [])]
        places = {bisect.bisect(sections, address, key=lambda s: s[0]) - 1 for address in addresses}
        patterns |= dict.fromkeys(sorted(sections[place][1] for place in places if place >= 0))
    rows = (f"    {row}\n" for pattern in patterns if pattern for row in for_any_processor(pattern))
    return LAYOUT.format(hot="".join(rows))


def main() -> None:
    commands = [json.loads(line)["command"] for line in Path(sys.argv[1]).read_text().splitlines()]
    random.Random(1).shuffle(commands)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (TOP / "link/hot.ld").write_text(script(*build(scratch), commands, scratch))


if __name__ == "__main__":
    main()
