// The verdict, and how it is read from the binary's replies.

/** What guard decided. */
export interface Verdict {
  readonly allowed: boolean;
  /** The id of the rule that denies. */
  readonly rule: string | null;
  /** The denial's two lines, for the model. Empty if the command is allowed. */
  readonly message: string;
  /** Whether a person may overrule the denial. */
  readonly ask: boolean;
}

export interface Reply {
  /** The exit status, or the signal that ended the process. */
  status: number | string;
  stdout: string;
  stderr: string;
}

const ALLOWED: Verdict = Object.freeze({ allowed: true, rule: null, message: "", ask: false });
const DENIAL = /^guard: (?:denied by|(needs approval under)) ([^:\n]+): [^\n]*\n[^\n]+/;

export function failure(cause: string): Verdict {
  const lines = [
    `guard: denied by error: ${cause.trim().replace(/\s+/g, " ")}`.slice(0, 300),
    "instead: ask the operator to check how guard is installed and called",
  ];
  return { allowed: false, rule: "error", message: lines.join("\n"), ask: false };
}

/** Reads the reply of `guard check --json`. */
export function fromCheck(reply: Reply): Verdict {
  const { verdict, rule, message, ask } = fieldsOf(reply.stdout);
  if (reply.status === 0 && verdict === "allow") return ALLOWED;
  const denies = (reply.status === 1 || reply.status === 2) && verdict === "deny";
  if (denies && typeof rule === "string" && typeof message === "string") {
    return { allowed: false, rule, message, ask: ask === true };
  }
  return denialOnStderr(reply);
}

/** Reads the reply of `guard hook`. */
export function fromHook(reply: Reply): Verdict {
  return reply.status === 0 && reply.stdout === "" ? ALLOWED : denialOnStderr(reply);
}

function fieldsOf(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

function denialOnStderr({ status, stderr }: Reply): Verdict {
  const [message, asks, rule] = DENIAL.exec(stderr) ?? [];
  if (status === 2 && message && rule) return { allowed: false, rule, message, ask: Boolean(asks) };
  const ending = typeof status === "number" ? `status ${status}` : status;
  return failure(`guard ended with ${ending} and no verdict. ${stderr}`);
}
