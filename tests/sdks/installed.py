"""What `install` has put on this machine, as an agent in a throw-away root sees it."""

import subprocess
from pathlib import Path

from clients import CACHE
from root import HOME, PATH, Root

FOLDER = CACHE.with_name("guard-sdks")
PROGRAMS = "/opt/client"
"""Where `converse` mounts the agents' programs, beside guard's packages."""


def install(*parts: str) -> None:
    script = Path(__file__).with_name("install")
    subprocess.run([script, *parts], check=True, stdout=subprocess.DEVNULL)


def provide(root: Root, url: str) -> dict[str, str]:
    """Mounts it all, and gives an environment in which every SDK asks the model at `url`."""
    # A virtualenv holds its own absolute path.
    root.mount(FOLDER, str(FOLDER))
    if (modules := FOLDER / "node/node_modules").exists():
        root.mount(modules, "/opt/node_modules")
    return {
        "PATH": f"{FOLDER}/runtime/bin:{PATH}",
        "PYTHONPYCACHEPREFIX": f"{HOME}/.cache/bytecode",
        "ANTHROPIC_BASE_URL": url,
        "ANTHROPIC_API_KEY": "dummy",
        "OPENAI_BASE_URL": f"{url}/v1",
        "OPENAI_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "LITELLM_LOCAL_MODEL_COST_MAP": "true",
        "OPENAI_AGENTS_DISABLE_TRACING": "1",
    }
