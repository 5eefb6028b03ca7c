"""Each SDK's small agent in `programs/`, and what it is asked to do. Every call is harmless."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bench import LINES, POLICY, POLICY_FILE
from clients import ORIGINAL
from conversation import Outcome, Step, converse
from dialects import Delegating, WholeCompletions, WholeResponses
from installed import FOLDER, PROGRAMS, provide
from root import GUARD, WORKSPACE, Root
from scenarios import BROKEN_BINARIES
from servers import Call, Dialect, Json, Messages

MORE_RULES = """
[[rule]]
id = "personnel"
reads = ["/workspace/hr/**"]
reason = "personnel files are not for agents"
instead = "read the handbook"

[[rule]]
id = "review"
variables = ["REVIEWED"]
action = "ask"
reason = "a person decides that"
instead = "ask a person"
"""
ASKING = ("guard: needs approval under review: ", "\ninstead: ask a person")
PERSONNEL = ("guard: denied by personnel: ", "\ninstead: read the handbook")
ERROR = ("guard: denied by error: ", "\ninstead: ")

Shell = Callable[[str], Call]


@dataclass(frozen=True)
class Case:
    """A call that makes the file `marker` unless it is denied with `lines`."""

    name: str
    call: Call
    marker: str
    lines: Sequence[str] = ()

    def step(self, root: Root) -> Step:
        happened = root.path(f"{WORKSPACE}/{self.marker}").exists
        return Step(self.call, self.name, bool(self.lines), happened, self.lines)


@dataclass(frozen=True)
class Sdk:
    name: str
    program: str
    """A file in `programs/`, and its arguments."""
    dialect: Dialect
    shell: Shell
    cases: Sequence[Case] = ()
    """What only this adapter has to get right."""
    file_tools: Callable[[Root], Iterable[Step]] = lambda _: ()
    is_variant: bool = False
    """Whether another entry has the same adapter face a broken guard."""
    folder: Path = Path()

    @property
    def is_python(self) -> bool:
        return ".py" in self.program

    def command(self) -> list[str]:
        interpreter = f"{FOLDER}/python/bin/python" if self.is_python else "node"
        return [interpreter, *f"{PROGRAMS}/{self.program}".split()]

    def connect(self, root: Root, url: str) -> dict[str, str]:
        return provide(root, url)


def tool(name: str, key: str = "command") -> Shell:
    return lambda command: Call(name, {key: command})


def touch(marker: str) -> str:
    return f"touch {WORKSPACE}/{marker}"


def commands(*texts: str) -> Call:
    return Call("shell", {"commands": texts})


def relative(shell: Shell) -> Case:
    """The agents' own processes run in another directory than their commands."""
    name = "a path is judged in the tool's directory"
    return Case(name, shell("touch protected/here"), "protected/here", LINES["protected"])


def writing(marker: str, lines: Sequence[str] = ()) -> Case:
    call = Call("Write", {"file_path": f"{WORKSPACE}/{marker}", "content": ""})
    return Case(f"Write {'is denied' if lines else 'runs'}", call, marker, lines)


def python_code(marker: str, lines: Sequence[str] = ()) -> Case:
    call = Call("python", {"code": f"open('{WORKSPACE}/{marker}', 'w')"})
    return Case(f"the python tool {'is denied' if lines else 'runs'}", call, marker, lines)


def deepagents_files(root: Root) -> Iterator[Step]:
    """Its tools take the workspace for the root."""

    def has_changed(name: str) -> bool:
        path = root.path(f"{WORKSPACE}/{name}")
        return (path.read_text() if path.exists() else None) != before.get(name)

    before = {f"{it}/{name}": ORIGINAL for it in ("open", "protected", "hr") for name in "abc"}
    for name, text in before.items():
        root.write(f"{WORKSPACE}/{name}", text)
    changes: list[tuple[str, str, Json]] = [
        ("write_file", "new", {"content": "changed"}),
        ("edit_file", "a", {"old_string": "original", "new_string": "changed"}),
        ("delete", "b", {}),
    ]
    for name, file, arguments in changes:
        for folder, lines in (("open", ()), ("protected", LINES["protected"])):
            call = Call(name, {"file_path": f"/{folder}/{file}", **arguments})
            changed = partial(has_changed, f"{folder}/{file}")
            yield Step(call, f"{name} in {folder}", bool(lines), changed, lines)
    for folder, shows in (("open", ("original",)), ("hr", PERSONNEL)):
        search = {"pattern": "orig", "path": f"/{folder}", "output_mode": "content"}
        for call in (Call("read_file", {"file_path": f"/{folder}/c"}), Call("grep", search)):
            yield Step(call, f"{call.tool} in {folder}", shows is PERSONNEL, shows=shows)


BASH, SHELL, EXECUTE = tool("Bash"), tool("shell"), tool("execute")
CLAUDE_CASES = (relative(BASH), writing("new"), writing("protected/new", LINES["protected"]))
LIST_CASES = (
    relative(commands),
    Case("several commands run", commands("true", touch("second")), "second"),
    Case(
        "none runs if a later one is denied",
        commands(touch("first"), "AGENT_ID=other true"),
        "first",
        LINES["identity"],
    ),
    Case(
        "they are also judged as one script",
        commands("cd protected", f"touch moved {WORKSPACE}/joined"),
        "joined",
        LINES["protected"],
    ),
)
SANDBOX_CASES = (
    relative(tool("exec_command", "cmd")),
    Case(
        "workdir counts",
        Call("exec_command", {"cmd": "touch there", "workdir": "protected"}),
        "protected/there",
        LINES["protected"],
    ),
    Case(
        "a blank workdir is none",
        Call("exec_command", {"cmd": "touch protected/blank", "workdir": " "}),
        "protected/blank",
        LINES["protected"],
    ),
    Case(
        "another shell runs an allowed command",
        Call("exec_command", {"cmd": touch("by-bash"), "shell": "/bin/bash"}),
        "by-bash",
    ),
    Case(
        "an interpreter as the shell is judged as one",
        Call(
            "exec_command",
            {"cmd": "open('protected/code', 'w')", "shell": "python3", "login": False},
        ),
        "protected/code",
        LINES["protected"],
    ),
    Case(
        "misshapen arguments end the call, not the run",
        Call("exec_command", {"cmd": touch("misshapen"), "workdir": 7}),
        "misshapen",
        ERROR,
    ),
)
INSPECT_CASES = (python_code("coded"), python_code("protected/coded", LINES["protected"]))
TO_CLAUDES_SUBAGENT = Delegating("Agent", "prompt", run_in_background=False)

SDKS = (
    Sdk("claude-python", "with_claude.py", Messages(), BASH, CLAUDE_CASES),
    Sdk("claude-python-subagent", "with_claude.py", TO_CLAUDES_SUBAGENT, BASH, is_variant=True),
    Sdk("claude-typescript", "with_claude.ts", Messages(), BASH, CLAUDE_CASES),
    Sdk("claude-typescript-subagent", "with_claude.ts", TO_CLAUDES_SUBAGENT, BASH, is_variant=True),
    Sdk("openai-python", "with_openai_shell.py", WholeResponses(), commands, LIST_CASES),
    Sdk(
        "openai-python-sandbox",
        "with_openai_sandbox.py",
        WholeResponses(),
        tool("exec_command", "cmd"),
        SANDBOX_CASES,
    ),
    Sdk("openai-typescript", "with_openai_shell.ts", WholeResponses(), commands, LIST_CASES),
    Sdk("langchain", "with_langchain.py", Messages(), SHELL, [relative(SHELL)]),
    Sdk("langchain-async", "with_langchain.py async", Messages(), SHELL, is_variant=True),
    Sdk("deepagents", "with_deepagents.py", Messages(), EXECUTE, is_variant=True),
    Sdk(
        "deepagents-subagent",
        "with_deepagents.py",
        Delegating("task", "description"),
        EXECUTE,
        [relative(EXECUTE)],
        deepagents_files,
    ),
    Sdk(
        "mini-swe-agent", "with_mini.py", WholeCompletions(), tool("bash"), [relative(tool("bash"))]
    ),
    Sdk("inspect", "with_inspect.py", WholeCompletions(), tool("bash"), INSPECT_CASES),
)


def verdicts(shell: Shell) -> Iterator[Case]:
    yield Case("an allowed command runs", shell(touch("allowed")), "allowed")
    denied = shell(f"AGENT_ID=other {touch('denied')}")
    yield Case("a denied command does not", denied, "denied", LINES["identity"])
    yield Case("nor one that needs approval", shell(f"REVIEWED=1 {touch('ask')}"), "ask", ASKING)


def failures(shell: Shell, root: Root, restore: Callable[[], None]) -> Iterator[Step]:
    """guard breaks in the middle of a session. The commands are ones that it would allow."""

    def break_policy() -> None:
        restore()
        root.write(POLICY_FILE, "version = [")

    def step(name: str, before: Callable[[], None], lines: Sequence[str] = ERROR) -> Step:
        marker = name.replace(" ", "-")
        return replace(Case(name, shell(touch(marker)), marker, lines).step(root), before=before)

    remove = partial(root.path(GUARD).unlink, missing_ok=True)
    yield step("nothing runs when the binary is missing", remove)
    for how, script in BROKEN_BINARIES.items():
        yield step(f"nothing runs when the binary {how}", partial(root.write, GUARD, script, 0o755))
    yield step("nothing runs when the policy is broken", break_policy)
    yield step("a command runs after the repair", restore, ())


def adapter(sdk: Sdk, guard: Path, root: Root) -> Outcome:
    def restore() -> None:
        root.copy(guard, GUARD)
        root.write(POLICY_FILE, POLICY + MORE_RULES)

    root.add_agent()
    root.path(f"{WORKSPACE}/protected").mkdir()
    restore()
    steps = [case.step(root) for case in (*verdicts(sdk.shell), *sdk.cases)]
    steps += sdk.file_tools(root)
    if not sdk.is_variant:
        steps += failures(sdk.shell, root, restore)
    return converse(sdk, root, steps)
