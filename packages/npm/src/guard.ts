// Starting the binary.

import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

import { failure, fromCheck, fromHook, type Reply, type Verdict } from "./verdict.js";

/** The binary that comes with this package. */
export const BINARY: string = fileURLToPath(new URL("../bin/guard", import.meta.url));

export interface Options {
  /** The policy file, in place of guard's search order. */
  policy?: string | undefined;
  /** Denies everything unless the policy has this digest. */
  expectDigest?: string | undefined;
  /** Where commands would run. The default is this process's directory. */
  cwd?: string | undefined;
  /** Variables that commands would have beyond this process's own. */
  env?: Record<string, string> | undefined;
  binary?: string | undefined;
  /** How long to wait for a verdict. The default is 5000. */
  timeoutMs?: number | undefined;
}

const OPTIONS = ["policy", "expectDigest", "cwd", "env", "binary", "timeoutMs"];

/** How commands are judged. No method rejects: a failure is a denial by `error`. */
export class Guard {
  readonly options: Readonly<Options>;

  constructor(options: Options = {}) {
    // A misspelt `policy` would otherwise put another policy in force.
    const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
    if (unknown) throw new TypeError(`guard has no option ${unknown}; it has ${OPTIONS.join(", ")}`);
    this.options = { ...options };
  }

  /** The verdict of `guard check`: nothing is logged, and the policy's mode is ignored. */
  check(command: string): Promise<Verdict> {
    const args = ["check", "--json", ...flag("cwd", this.options.cwd), "-"];
    return this.run(args, () => command, fromCheck);
  }

  /** The verdict of `guard hook` on shell text or arguments that an agent is about to run. */
  enforce(command: string | readonly string[]): Promise<Verdict> {
    return this.hook({ tool_name: "Bash", tool_input: { command } });
  }

  /** The verdict of `guard hook` on any tool call, as a known agent host describes it. */
  hook(payload: object): Promise<Verdict> {
    return this.run(["hook"], () => JSON.stringify({ cwd: this.options.cwd, ...payload }), fromHook);
  }

  private async run(
    args: string[],
    text: () => string,
    read: (reply: Reply) => Verdict,
  ): Promise<Verdict> {
    const { policy, expectDigest } = this.options;
    try {
      const flags = [...flag("policy", policy), ...flag("expect-digest", expectDigest)];
      const reply = await start([...args, ...flags], text(), this.options);
      const verdict = read(reply);
      const warning = reply.stderr.replace(verdict.message, "").trim();
      if (warning) process.emitWarning(warning);
      return verdict;
    } catch (error) {
      return failure(error instanceof Error ? error.message : String(error));
    }
  }
}

function flag(name: string, value: string | undefined): string[] {
  return value === undefined ? [] : [`--${name}=${value}`];
}

function start(args: string[], text: string, options: Options): Promise<Reply> {
  if (typeof text !== "string") throw new TypeError("the command is not a string");
  const { binary = BINARY, timeoutMs: timeout = 5000 } = options;
  const env = { ...process.env, ...options.env };
  return new Promise((resolve, reject) => {
    const child = execFile(binary, args, { env, timeout, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      if (typeof error?.code === "string") reject(new Error(`guard could not be run: ${error.message}`));
      else if (child.killed) reject(new Error(`guard gave no verdict in ${timeout / 1000} seconds`));
      else resolve({ status: error ? (error.code ?? error.signal ?? "an error") : 0, stdout, stderr });
    });
    // guard may deny before it has read everything. Its reply decides.
    child.stdin?.on("error", () => {}).end(text);
  });
}
