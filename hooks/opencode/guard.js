// guard's plugin for OpenCode. `guard install opencode` writes this file.

import { spawn } from "node:child_process";

/** @type {[string, ...string[]]} */
const COMMAND = ["/usr/local/bin/guard","hook","--agent","opencode","--policy","/etc/guard/policy.toml"];
const TIMEOUT_MS = 5000;

/**
 * Resolves only if guard ends in silence with status 0.
 * @param {string} payload
 * @returns {Promise<void>}
 */
function ask(payload) {
  return new Promise((resolve, reject) => {
    const [program, ...args] = COMMAND;
    const child = spawn(program, args);
    /** @param {string} cause */
    const fail = (cause) =>
      reject(new Error(`guard: hook failed: ${cause}\ninstead: ask the operator to run \`guard doctor\``));
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      fail(`no answer in ${TIMEOUT_MS} ms`);
    }, TIMEOUT_MS);

    let stdout = "";
    let stderr = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    child.on("error", (error) => {
      clearTimeout(timer);
      fail(error.message);
    });
    child.on("close", (status, signal) => {
      clearTimeout(timer);
      if (status === 0 && stdout === "") resolve();
      else if (status === 2 && stderr !== "") reject(new Error(stderr.trimEnd()));
      else fail(status === 0 ? "unexpected output" : `ended with ${signal ?? `status ${status}`}`);
    });
    // guard may deny before it has read everything. Its status decides.
    child.stdin.on("error", () => {});
    child.stdin.end(payload);
  });
}

/** @param {{directory: string, worktree: string}} session */
export const Guard = async ({ directory, worktree }) => ({
  /**
   * OpenCode runs the tool unless this throws.
   * @param {{tool: string, sessionID: string, callID: string}} input
   * @param {{args: unknown}} output
   */
  "tool.execute.before": async (input, output) => {
    await ask(JSON.stringify({ ...input, args: output.args, directory, worktree }));
  },
});
