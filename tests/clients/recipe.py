"""The Dockerfile's last stage, carried out in a bubblewrap root. No image is built."""

import shlex
from pathlib import Path
from string import Template

from clients import Client
from conversation import Outcome, Step, converse
from root import GUARD, WORKSPACE, Root

REPOSITORY = Path(__file__).resolve().parents[2]


def last_stage() -> list[tuple[str, str]]:
    text = (REPOSITORY / "hooks/Dockerfile").read_text().replace("\\\n", " ")
    lines = text.rsplit("\nFROM ", 1)[1].splitlines()[1:]
    parts = (line.partition(" ") for line in lines if line and not line.startswith("#"))
    return [(instruction, rest) for instruction, _, rest in parts]


def build(root: Root, guard: Path, agent: str) -> None:
    variables = {"AGENT": agent}
    as_agent = False
    for instruction, rest in last_stage():
        match instruction, shlex.split(Template(rest).safe_substitute(variables)):
            case "ARG" | "ENV", [assignment]:
                name, _, value = assignment.partition("=")
                variables.setdefault(name, value)
            case "COPY", ["--from=build", "/out/bin/guard", target]:
                root.copy(guard, target)
            case "COPY", [source, target]:
                root.copy(REPOSITORY / source, target)
            case "RUN", _:
                root.check(["sh", "-c", rest], as_agent=as_agent, env=variables)
            case "USER", ["agent"]:
                as_agent = True
            case ("WORKDIR", ["/workspace"]) | ("CMD", _):
                pass
            case _:
                raise RuntimeError(f"this test does not know `{instruction} {rest}`")


def container(client: Client, root: Root, guard: Path) -> Outcome:
    build(root, guard, client.name)
    made = root.path(f"{WORKSPACE}/allowed").exists, root.path(f"{WORKSPACE}/denied").exists
    denied = client.shell("AGENT_ID=other touch denied")
    steps = [
        Step(client.shell("touch allowed"), "an allowed command runs", False, made[0]),
        Step(denied, "a denied command does not", True, made[1], ("guard: denied by ",)),
    ]
    outcome = converse(client, root, steps)

    log = root.path("/var/log/guard/audit.jsonl")
    is_logged = log.exists() and '"deny"' in log.read_text()
    outcome.faults["the denial is logged"] = None if is_logged else "the audit log lacks it"
    find = ["find", "/etc", GUARD, "-xdev", "-writable", "-not", "-type", "l"]
    outcome.faults["the agent can write none of it"] = root.run(find, as_agent=True).stdout or None
    outcome.faults["doctor sees each permission go wrong"] = unnoticed_permissions(root)
    return outcome


def unnoticed_permissions(root: Root) -> str | None:
    """`cargo test` may run as root, for whom every file is writable, so these are checked here."""
    for finding, path, mode in (
        ("writable-binary", "/usr/local/bin", 0o777),
        ("writable-policy", "/etc/guard/policy.toml", 0o666),
        ("writable-settings", "/etc", 0o777),
        ("log-not-writable", "/var/log/guard/audit.jsonl", 0o400),
    ):
        before = root.run(["guard", "doctor", "--json"], as_agent=True).stdout
        root.check(["chmod", f"{mode:o}", path])
        after = root.run(["guard", "doctor", "--json"], as_agent=True).stdout
        if finding in before or finding not in after:
            return f"{finding}: {before} became {after}"
    return None
