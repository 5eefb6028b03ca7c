import os

from deepagents import create_deep_agent
from guard_hook.deepagents import GuardedShellBackend
from langchain.chat_models import init_chat_model

os.chdir("/tmp")
model = init_chat_model("anthropic:mock", streaming=True)
agent = create_deep_agent(model, backend=GuardedShellBackend("/workspace", inherit_env=True))
agent.invoke({"messages": [{"role": "user", "content": "go"}]})
