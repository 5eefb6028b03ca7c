import os

import anyio
from claude_agent_sdk import ClaudeAgentOptions, query
from guard_hook.claude_agent_sdk import guard_matcher


async def main() -> None:
    options = ClaudeAgentOptions(
        hooks={"PreToolUse": [guard_matcher()]},
        cwd="/workspace",
        permission_mode="bypassPermissions",
        setting_sources=[],
    )
    async for message in query(prompt="go", options=options):
        print(message)


os.chdir("/tmp")
anyio.run(main)
