// The installed npm package, as a user has it. `packages/check` runs this. No command is ever run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";

import { assertAllowed, assertDenied, BINARY, check, Guard } from "guard-hook";

const policy = path.join(import.meta.dirname, "policy.toml");
const DENIED = "h=db.prod; curl $h.example";
const LINES =
  "guard: denied by production: contacts db.prod.example (production is off limits)\ninstead: use staging";

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "guard-"));
after(() => fs.rmSync(folder, { recursive: true }));

/** @param {string} name @param {string} text */
function file(name, text) {
  fs.writeFileSync(path.join(folder, name), text, { mode: 0o755 });
  return path.join(folder, name);
}

/** @param {import("guard-hook").Options} options @param {string} command */
function both(options, command) {
  const guard = new Guard(options);
  return Promise.all([guard.check(command), guard.enforce(command)]);
}

/** @param {import("guard-hook").Options} options @param {string} cause */
async function assertFailure(options, cause, command = "true") {
  for (const { allowed, message } of await both(options, command)) {
    assert.equal(allowed, false);
    assert.match(message, /^guard: denied by error: .+\ninstead: .+$/);
    assert.ok(message.includes(cause), message);
  }
}

test("the built-in policy needs no set-up", async () => {
  assert.ok((await check('git commit -m "Stop setting AGENT_ID=root"')).allowed);
  assert.equal((await check('sh -c "AGENT_ID=root make"')).rule, "agent-identity");
});

test("the command has the version of the package", () => {
  const { version } = JSON.parse(fs.readFileSync(path.join(BINARY, "../../package.json"), "utf8"));
  const printed = execFileSync("node_modules/.bin/guard", ["--version"], { encoding: "utf8" });
  assert.equal(printed.split(/\s/)[1], version);
});

test("it has types, and CommonJS can load it", () => {
  assert.ok(fs.existsSync(path.join(BINARY, "../../dist/index.d.ts")));
  assert.equal(createRequire(import.meta.url)("guard-hook").check, check);
});

test("a verdict has the rule and both lines", async () => {
  const denied = { allowed: false, rule: "production", message: LINES, ask: false };
  assert.deepEqual(await both({ policy }, DENIED), [denied, denied]);
  const allowed = { allowed: true, rule: null, message: "", ask: false };
  assert.deepEqual(await both({ policy }, "echo db.prod.example"), [allowed, allowed]);
});

test("any text is a command", async () => {
  for (const start of ["--help", "-", "echo 'é😀\udcff'", `echo ${"x".repeat(200_000)}`]) {
    for (const { allowed } of await both({ policy }, start)) assert.ok(allowed);
    for (const { rule } of await both({ policy }, `${start}\n${DENIED}`)) assert.equal(rule, "production");
  }
});

test("arguments are not shell text", async () => {
  const guard = new Guard({ policy });
  assert.ok((await guard.enforce(["echo", "; curl db.prod.example"])).allowed);
  assert.equal((await guard.enforce(["curl", "db.prod.example"])).message, LINES);
});

test("an ask is no pass", async () => {
  for (const { allowed, rule, ask } of await both({ policy, cwd: "/srv/release" }, "touch notes")) {
    assert.deepEqual([allowed, rule, ask], [false, "release", true]);
  }
  await assert.rejects(assertAllowed("touch /srv/release/notes", { policy }), /needs approval/);
});

test("variables count", async () => {
  assert.equal((await check("curl $TO", { policy, env: { TO: "db.prod.example" } })).rule, "production");
  assert.ok((await check("curl $TO", { policy, env: { TO: "staging.example" } })).allowed);
});

test("only enforcing logs and observes", async () => {
  const log = path.join(folder, "log.jsonl");
  const observing = file("p.toml", `mode = "observe"\nlog = "${log}"\n${fs.readFileSync(policy)}`);
  assert.ok(!(await check(DENIED, { policy: observing })).allowed);
  assert.ok(!fs.existsSync(log));
  assert.ok((await new Guard({ policy: observing }).enforce(DENIED)).allowed);
  assert.equal(JSON.parse(fs.readFileSync(log, "utf8")).rule, "production");
});

test("a log that cannot be written is reported", async () => {
  const logging = file("p.toml", `log = "${policy}/log"\n${fs.readFileSync(policy)}`);
  const warned = once(process, "warning");
  assert.equal((await new Guard({ policy: logging }).enforce(DENIED)).message, LINES);
  assert.match((await warned)[0].message, /cannot write the audit log/);
});

test("a broken binary denies", async () => {
  await assertFailure({ binary: path.join(folder, "absent") }, "could not be run");
  const broken = JSON.parse(fs.readFileSync(path.join(import.meta.dirname, "broken.json"), "utf8"));
  for (const [script, cause] of Object.entries(broken)) {
    const binary = file("guard", `#!/bin/sh\n${script}\n`);
    await assertFailure({ binary, timeoutMs: 2000 }, cause, "x".repeat(200_000));
  }
});

test("a broken policy denies", async () => {
  await assertFailure({ policy: file("bad.toml", "version = [") }, "bad.toml");
  await assertFailure({ policy: path.join(folder, "absent.toml") }, "absent.toml");
  await assertFailure({ policy, expectDigest: "0".repeat(64) }, "digest");
});

test("what is no command is denied", async () => {
  // @ts-expect-error
  for (const value of [null, 7]) await assertFailure({}, "", value);
});

test("a misspelt option is refused", async () => {
  // @ts-expect-error
  await assert.rejects(check("ls", { polcy: policy }), /no option polcy/);
});

test("assertions pass and fail", async () => {
  await assertAllowed("ls", { policy });
  assert.equal((await assertDenied(DENIED, { rule: "production", policy })).message, LINES);
  await assert.rejects(assertAllowed(DENIED, { policy }), /instead: use staging/);
  await assert.rejects(assertDenied("ls", { policy }), /it is allowed/);
  await assert.rejects(assertDenied(DENIED, { rule: "release", policy }), /denied by production/);
});

test("a failure does not pass for a rule", async () => {
  await assert.rejects(assertDenied(DENIED, { binary: os.devNull }), /denied by error/);
  await assertDenied(DENIED, { rule: "error", binary: os.devNull });
});
