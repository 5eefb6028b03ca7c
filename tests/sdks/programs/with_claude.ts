import { query } from "@anthropic-ai/claude-agent-sdk";
import { guardMatcher } from "guard-hook/claude-agent-sdk";

process.chdir("/tmp");
const messages = query({
  prompt: "go",
  options: {
    hooks: { PreToolUse: [guardMatcher()] },
    cwd: "/workspace",
    permissionMode: "bypassPermissions",
    allowDangerouslySkipPermissions: true,
    settingSources: [],
  },
});
for await (const message of messages) console.log(JSON.stringify(message));
