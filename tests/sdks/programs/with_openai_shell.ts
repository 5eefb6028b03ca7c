import { execFileSync } from "node:child_process";

import { Agent, run, type Shell, shellTool } from "@openai/agents";
import { Guard } from "guard-hook";
import { guardedShell } from "guard-hook/openai-agents";

const cwd = "/workspace";
const bash: Shell = {
  async run({ commands }) {
    const stdout = execFileSync("bash", ["-c", commands.join("\n")], { cwd, encoding: "utf8" });
    return { output: [{ stdout, stderr: "", outcome: { type: "exit", exitCode: 0 } }] };
  },
};

process.chdir("/tmp");
const tool = shellTool({ shell: guardedShell(bash, new Guard({ cwd })) });
await run(new Agent({ name: "agent", model: "mock", tools: [tool] }), "go", { maxTurns: 30 });
