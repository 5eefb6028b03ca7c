"""A throw-away root file system, entered with bubblewrap."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

AGENT_ID = 1000
HOME = "/home/agent"
WORKSPACE = "/workspace"
GUARD = "/usr/local/bin/guard"
PATH = "/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/node"
SECONDS_PER_RUN = 400


def program(name: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise SystemExit(f"{name} is not installed")
    return os.path.realpath(found)


class Root:
    """This machine's `/usr`, read-only, with an `/etc`, `/usr/local` and `/home` of its own."""

    def __init__(self, folder: Path, cache: Path) -> None:
        """`cache` outlives the root, for what a client unpacks on its first start."""
        self.folder = folder
        self.cache = cache
        self.mounts: list[str] = []
        for name in ("/usr/local/bin", "/home", "/tmp", "/var/log"):
            self.path(name).mkdir(parents=True)
        folder.chmod(0o755)
        self.path("/tmp").chmod(0o1777)
        self.write("/etc/passwd", "root:x:0:0::/root:/bin/bash\n")
        self.write("/etc/group", "root:x:0:\n")
        self.write("/etc/hosts", "127.0.0.1 localhost\n")
        self.mount(Path("/usr"), "/usr")
        self.mount(self.path("/usr/local"), "/usr/local", writable=True)
        self.mount(Path(program("node")), "/opt/node/node")
        for name in ("/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs"):
            if Path(name).exists():
                self.mount(Path(name), name)

    def path(self, inside: str) -> Path:
        return self.folder / inside.lstrip("/")

    def mount(self, outside: Path, inside: str, *, writable: bool = False) -> None:
        self.path(inside).parent.mkdir(parents=True, exist_ok=True)
        self.mounts += ["--bind" if writable else "--ro-bind", str(outside), inside]

    def write(self, inside: str, content: object, mode: int = 0o644) -> None:
        """Writes text, or anything else as JSON."""
        path = self.path(inside)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        path.chmod(mode)

    def append(self, inside: str, text: str) -> None:
        path = self.path(inside)
        self.write(inside, (path.read_text() if path.exists() else "") + text)

    def merge(self, inside: str, settings: Mapping[str, object]) -> None:
        """Adds top-level keys to a JSON file."""
        path = self.path(inside)
        self.write(inside, {**(json.loads(path.read_text()) if path.exists() else {}), **settings})

    def copy(self, outside: Path, inside: str) -> None:
        path = self.path(inside)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        shutil.copy(outside, path)

    def add_agent(self) -> None:
        self.check(["useradd", "--uid", str(AGENT_ID), "--shell", "/bin/bash", "agent"])
        for name in (HOME, WORKSPACE):
            self.path(name).mkdir()

    def hand_over(self) -> None:
        """Gives the agent what the test has put into its home and workspace."""
        os.chown(self.cache, AGENT_ID, AGENT_ID)
        self.path(f"{HOME}/.cache").mkdir(exist_ok=True)
        for top in (self.path(HOME), self.path(WORKSPACE)):
            for path in (top, *top.rglob("*")):
                os.lchown(path, AGENT_ID, AGENT_ID)

    def run(
        self, argv: Sequence[str], *, as_agent: bool, env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        enter = [program("bwrap"), "--unshare-pid", "--unshare-ipc", "--die-with-parent"]
        enter += ["--bind", str(self.folder), "/", *self.mounts, "--proc", "/proc", "--dev", "/dev"]
        if as_agent:
            enter += ["--bind", str(self.cache), f"{HOME}/.cache"]
            ids = [f"--reuid={AGENT_ID}", f"--regid={AGENT_ID}", "--clear-groups"]
            enter += ["setpriv", *ids, "env", f"--chdir={WORKSPACE}", f"PWD={WORKSPACE}"]
        home = HOME if as_agent else "/root"
        return subprocess.run(
            [*enter, *argv],
            env={"PATH": PATH, "HOME": home, "SHELL": "/bin/bash", **(env or {})},
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=SECONDS_PER_RUN,
            check=False,
        )

    def check(
        self, argv: Sequence[str], *, as_agent: bool = False, env: Mapping[str, str] | None = None
    ) -> None:
        done = self.run(argv, as_agent=as_agent, env=env)
        if done.returncode != 0:
            raise RuntimeError(f"{argv} ended with {done.returncode}:\n{done.stdout}")
