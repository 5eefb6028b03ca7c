"""OpenHands' SDK with the hooks that it finds by itself."""

import json
from pathlib import Path

from openhands.sdk import LLM, Agent, Conversation, Tool
from openhands.sdk.hooks import HookConfig
from openhands.tools.file_editor import FileEditorTool
from openhands.tools.terminal import TerminalTool

tools = [Tool(name=TerminalTool.name), Tool(name=FileEditorTool.name)]
listed = Path.home() / "servers.json"
servers = json.loads(listed.read_text()) if listed.exists() else {}
agent = Agent(llm=LLM(model="openai/mock"), tools=tools, mcp_config=servers)
conversation = Conversation(
    agent, workspace="/workspace", hook_config=HookConfig.load(), stuck_detection=False
)
conversation.send_message("go")
conversation.run()
