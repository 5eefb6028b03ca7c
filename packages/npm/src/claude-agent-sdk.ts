// The adapter for the Claude Agent SDK.

import { Guard } from "./guard.js";

interface Denial {
  hookEventName: "PreToolUse";
  permissionDecision: "deny";
  permissionDecisionReason: string;
}

/** It fits the SDK's `HookCallbackMatcher`. */
export interface GuardMatcher {
  hooks: ((payload: object) => Promise<{ hookSpecificOutput?: Denial }>)[];
  onFailure: "block";
}

/** An entry for `hooks.PreToolUse` that judges every tool call, those of subagents too. */
export function guardMatcher(guard: Guard = new Guard()): GuardMatcher {
  async function hook(payload: object): Promise<{ hookSpecificOutput?: Denial }> {
    const verdict = await guard.hook(payload);
    if (verdict.allowed) return {};
    return {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "deny",
        permissionDecisionReason: verdict.message,
      },
    };
  }
  return { hooks: [hook], onFailure: "block" };
}
