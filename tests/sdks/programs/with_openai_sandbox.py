import os

from agents.sandbox import Manifest, SandboxAgent, SandboxRunConfig
from agents.sandbox.sandboxes.unix_local import UnixLocalSandboxClient
from guard_hook.openai_agents import guarded_shell

from agents import RunConfig, Runner

os.chdir("/tmp")
# The local sandbox takes a temporary folder in place of the default root, `/workspace`.
os.symlink("/workspace", "/tmp/root")
agent = SandboxAgent[None](name="agent", model="mock", capabilities=[guarded_shell()])
sandbox = SandboxRunConfig(client=UnixLocalSandboxClient(), manifest=Manifest(root="/tmp/root"))
Runner.run_sync(agent, "go", max_turns=30, run_config=RunConfig(sandbox=sandbox))
