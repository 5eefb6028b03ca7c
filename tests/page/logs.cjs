// Made-up logs for the page.

/**
 * Ways out of text, attributes, comments and raw elements. A request could only go to `origin`.
 * @param {string} origin
 */
function markup(origin) {
  const run = "window.ran=1";
  return [
    `<script>${run}</script>`,
    `"><img src=${origin}/a onerror=${run}>`,
    `' autofocus tabindex=0 onfocus='${run}`,
    `" autofocus tabindex=0 onfocus="${run}`,
    `</title></style></pre><svg onload=${run}>`,
    `--><link rel=stylesheet href=${origin}/b>`,
    `<style>@import "${origin}/c"</style>`,
    `<iframe src=${origin}/d></iframe><!--`,
    `<a href=javascript:${run}>&lt;b&gt;</a>`,
    `{} {0} \${${run}} <plaintext>`,
  ];
}

/**
 * Records for each text, which stands in every field that can hold it.
 * @param {string[]} texts
 */
function hostile(texts) {
  const fields = "agent user machine session directory command rule source cause digest".split(" ");
  const lists = "hosts logged excused gave_up".split(" ");
  return texts.flatMap((text) => {
    const record = {
      version: 1,
      time: "2026-03-02T09:15:04.211Z",
      verdict: "deny",
      call: "shell",
      ...Object.fromEntries(fields.map((field) => [field, text])),
      ...Object.fromEntries(lists.map((list) => [list, [text]])),
    };
    const tool = { ...record, call: text, tool: text, command: null, targets: [text], arguments: [text], ask: true };
    return [record, record, record, tool, { ...record, time: text }, { ...record, verdict: text }];
  });
}

const POLICY = `version = 1
include = ["builtin:default@1"]
`;

/** @type {[weight: number, command: string, host?: string | null, outcome?: object][]} */
const CALLS = [
  [4000, "cargo test"],
  [3000, "git status"],
  [420, "npm ci", "registry.npm.example"],
  [300, "git fetch origin", "git.corp.example"],
  [170, "pip install -r requirements.txt", "pypi.corp.example"],
  [90, "curl https://api.staging.example/health", "api.staging.example"],
  [40, "docker pull images.corp.example/base", "images.corp.example"],
  [95, "alembic upgrade head", null, { logged: ["migrations"] }],
  [35, "psql -h replica.prod.example -c 'select 1'", "replica.prod.example", { excused: ["production"] }],
  [22, "psql -h db.prod.example", "db.prod.example", deny("production", "contacts db.prod.example (production is off limits)")],
  [9, "curl https://api.prod.example/v1/users", "api.prod.example", deny("production", "contacts api.prod.example (production is off limits)")],
  [20, "cat .env", null, deny("dotenv", "prints .env (it holds credentials)")],
  [12, "git push origin main", "git.corp.example", deny("main-branch", "pushes to main (changes go through review)")],
  [8, 'eval "$(setup-env)"', null, deny("unresolved", "runs the output of `setup-env` as code")],
  [28, "git branch -D spike", null, { ...deny("lost-work", "runs git branch -D (it may hold the only copy)"), ask: true }],
];

/**
 * @param {string} rule
 * @param {string} cause
 */
function deny(rule, cause) {
  return { verdict: "deny", rule, cause, source: "/etc/guard/policy.toml" };
}

/** Four weeks of a small team, the same every time. */
function fleet() {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  /** @type {<T>(list: T[]) => T} */
  const pick = (list) => list[Math.floor(random() ** 2 * list.length)];
  const weighted = CALLS.flatMap((call) => Array(call[0]).fill(call));
  const records = [];
  for (let day = 0; day < 28; day++) {
    const calls = (day % 7 > 4 ? 150 : 900 + 25 * day) * (0.7 + 0.6 * random());
    for (let call = 0; call < calls; call++) {
      const [, command, host, outcome] = weighted[Math.floor(random() * weighted.length)];
      const user = pick(["agent", "ci", "review-bot"]);
      records.push({
        version: 1,
        time: new Date(Date.UTC(2026, 2, 2 + day, 8) + (call / calls) * 36e6).toISOString(),
        agent: pick(["claude", "codex", "cursor", "gemini"]),
        directory: "/srv/billing",
        call: "shell",
        command,
        verdict: "allow",
        digest: (day < 10 ? "5f1c09ab" : "c27e44d0").repeat(8),
        user,
        machine: `dev-${pick([1, 2, 3, 4, 5])}`,
        session: `${(0x9e3779b1 * (day + 2)).toString(16).slice(-8)}-${user}`,
        hosts: host ? [host] : [],
        ...outcome,
      });
    }
  }
  return records;
}

module.exports = { POLICY, fleet, hostile, markup };
