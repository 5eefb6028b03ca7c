import asyncio
import os
import sys
from typing import Any

from guard_hook import Guard
from guard_hook.langchain import GuardMiddleware
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ShellToolMiddleware
from langchain.chat_models import init_chat_model

os.chdir("/tmp")
middleware: list[AgentMiddleware[Any, Any, Any]] = [
    ShellToolMiddleware("/workspace"),
    GuardMiddleware(Guard(cwd="/workspace")),
]
agent = create_agent(init_chat_model("anthropic:mock", streaming=True), middleware=middleware)
task: Any = {"messages": ["go"]}
if sys.argv[1:] == ["async"]:
    asyncio.run(agent.ainvoke(task))
else:
    agent.invoke(task)
