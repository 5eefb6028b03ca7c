import os
import subprocess

from guard_hook import Guard
from guard_hook.openai_agents import guarded_executor

from agents import Agent, Runner, ShellCommandRequest, ShellTool


def execute(request: ShellCommandRequest) -> str:
    script = "\n".join(request.data.action.commands)
    return subprocess.check_output(["bash", "-c", script], cwd="/workspace", text=True)


os.chdir("/tmp")
tool = ShellTool(executor=guarded_executor(execute, Guard(cwd="/workspace")))
Runner.run_sync(Agent(name="agent", model="mock", tools=[tool]), "go", max_turns=30)
