// Judges a coding agent's Bash command by what it would do. The `guard` binary in this package does
// the judging. If it fails in any way, that is a denial.

import { AssertionError } from "node:assert";

import { Guard, type Options } from "./guard.js";
import type { Verdict } from "./verdict.js";

export { BINARY, Guard, type Options } from "./guard.js";
export type { Verdict } from "./verdict.js";

/** Judges `command` without running it. */
export async function check(command: string, options: Options = {}): Promise<Verdict> {
  return new Guard(options).check(command);
}

/** Fails a test, with the denial's two lines, unless `command` is allowed. */
export async function assertAllowed(command: string, options: Options = {}): Promise<void> {
  const verdict = await check(command, options);
  if (!verdict.allowed) {
    const message = `expected ${JSON.stringify(command)} to be allowed, but:\n${verdict.message}`;
    throw new AssertionError({ message });
  }
}

/**
 * Fails a test unless `command` is denied, and by `rule` if that is given.
 * A broken policy denies everything, so `error` counts only if `rule` names it.
 */
export async function assertDenied(
  command: string,
  { rule, ...options }: Options & { rule?: string } = {},
): Promise<Verdict> {
  const verdict = await check(command, options);
  const expected = `expected ${JSON.stringify(command)} to be denied by ${rule ?? "a rule"}, but`;
  if (verdict.allowed) {
    throw new AssertionError({ message: `${expected} it is allowed` });
  }
  if (rule === undefined ? verdict.rule === "error" : verdict.rule !== rule) {
    throw new AssertionError({ message: `${expected}:\n${verdict.message}` });
  }
  return verdict;
}
