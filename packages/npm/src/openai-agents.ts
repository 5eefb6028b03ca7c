// The adapter for the OpenAI Agents SDK.

import { Guard } from "./guard.js";

/** The exit status of a denied command, as in `guard sh`. */
const DENIED_STATUS = 126;

/** It fits the SDK's `Shell`. */
export interface Shell<Action, Result> {
  run(action: Action): Promise<Result>;
}

/** It fits the SDK's `ShellResult`. */
export type Denied = {
  output: { stdout: string; stderr: string; outcome: { type: "exit"; exitCode: number } }[];
};

/** Wraps the shell of a `shellTool`. If one command of a call is denied, none runs. */
export function guardedShell<Action extends { commands: string[] }, Result>(
  shell: Shell<Action, Result>,
  guard: Guard = new Guard(),
): Shell<Action, Result | Denied> {
  return {
    async run(action) {
      // A shell may give each command a process of its own, or run them all in one.
      for (const text of new Set([...action.commands, action.commands.join("\n")])) {
        const verdict = await guard.enforce(text);
        if (!verdict.allowed) {
          const outcome = { type: "exit", exitCode: DENIED_STATUS } as const;
          return { output: [{ stdout: "", stderr: verdict.message, outcome }] };
        }
      }
      return shell.run(action);
    },
  };
}
