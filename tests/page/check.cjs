// Checks in a real browser that logged text stays text, and that the page fits every screen.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");
const logs = require("./logs.cjs");

const [guard, screenshots] = process.argv.slice(2).map((name) => path.resolve(name));
const folder = fs.mkdtempSync(path.join(os.tmpdir(), "guard-page-"));

const ELEMENTS =
  "html head meta link title style body header main footer section div span p h1 h2 a b i small ul li details summary bdi mark figure figcaption pre code br";
const ATTRIBUTES = "lang charset http-equiv content name rel href class id style title role aria-label open";

/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {(page: import("playwright-core").Page) => Promise<void>} Look */

/**
 * Saves a log, and gives the path of its page.
 * @param {string} name
 * @param {object[]} records
 */
function report(name, records) {
  fs.writeFileSync(path.join(folder, name), records.map((it) => `${JSON.stringify(it)}\n`).join(""));
  fs.writeFileSync(path.join(folder, "policy.toml"), logs.POLICY);
  const page = path.join(folder, `${records.length}.html`);
  execFileSync(guard, ["report", "--policy", "policy.toml", "--html", page, name], { cwd: folder });
  return page;
}

/**
 * Opens a page, uses all of it, and gives what it did that it must not.
 * @param {Browser} browser
 * @param {string} file
 * @param {import("playwright-core").BrowserContextOptions} options
 * @param {Look} look
 */
async function visit(browser, file, options, look = async () => {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const url = pathToFileURL(file).href;
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
  page.on("request", (request) => request.url() !== url && faults.push(`request: ${request.url()}`));
  await page.goto(url);
  await look(page);
  const found = await page.evaluate(async () => {
    const all = [...document.querySelectorAll("*")];
    const elements = all.map((element) => element.localName);
    const attributes = all.flatMap((element) => element.getAttributeNames());
    document.querySelectorAll("details").forEach((details) => (details.open = true));
    await new Promise((resolve) => setTimeout(resolve, 200));
    const { scrollWidth, clientWidth } = document.documentElement;
    return { elements, attributes, ran: "ran" in window, isTooWide: scrollWidth > clientWidth };
  });
  const foreign = [
    ...found.elements.filter((name) => !ELEMENTS.split(" ").includes(name)),
    ...found.attributes.filter((name) => !ATTRIBUTES.split(" ").includes(name)),
  ];
  faults.push(...foreign.map((name) => `markup: ${name}`));
  if (found.ran) faults.push("a script ran");
  if (found.isTooWide) faults.push("it scrolls sideways");
  await context.close();
  return faults;
}

/**
 * @param {Browser} browser
 * @param {string} origin
 */
async function checkHostile(browser, origin) {
  const texts = logs.markup(origin);
  const hidden = "a\u202eb\u0000\u001b[2J";
  const file = report('<img src=x onerror="window.ran=1">.jsonl', logs.hostile([...texts, hidden, "w".repeat(5000)]));
  /** @type {Look} */
  const look = async (page) => {
    for (const table of "rules hosts sessions exceptions agents users machines policies limits".split(" ")) {
      for (const part of [".name bdi", "pre"]) {
        const shown = await page.locator(`#${table} ${part}`).allTextContents();
        for (const text of [...texts, String.raw`a\u{202e}b\u{0}\u{1b}[2J`]) {
          assert.ok(shown.includes(text), `#${table} ${part} lacks ${text}`);
        }
      }
    }
  };
  // Escaping must hold by itself, without the page's content security policy.
  for (const bypassCSP of [false, true]) {
    const viewport = { width: 360, height: 740 };
    assert.deepEqual(await visit(browser, file, { bypassCSP, viewport }, look), []);
  }

  // The same check finds each kind of fault in a page that does not escape.
  const unescaped = path.join(folder, "unescaped.html");
  fs.writeFileSync(unescaped, texts.slice(0, 2).join(""));
  const faults = (await visit(browser, unescaped, {})).join("\n");
  for (const fault of ["a script ran", "request: ", "markup: img", "console: "]) {
    assert.ok(faults.includes(fault), `the check misses "${fault}"`);
  }
}

/** @param {Browser} browser */
async function checkScreens(browser) {
  const file = report("audit.jsonl", logs.fleet());
  const backgrounds = new Set();
  for (const colorScheme of /** @type {const} */ (["light", "dark"])) {
    for (const width of [1200, 360]) {
      /** @type {Look} */
      const look = async (page) => {
        const row = page.locator("#rules .row").nth(1);
        assert.ok(await row.locator("pre").first().isHidden());
        await row.locator("summary").click();
        assert.ok(await row.locator("pre").first().isVisible());
        backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
        if (screenshots) {
          await page.screenshot({ path: path.join(screenshots, `${colorScheme}-${width}.png`), fullPage: true });
        }
      };
      assert.deepEqual(await visit(browser, file, { colorScheme, viewport: { width, height: 800 } }, look), []);
    }
  }
  assert.equal(backgrounds.size, 2);
  assert.deepEqual(await visit(browser, report("empty.jsonl", []), {}), []);
}

async function main() {
  const server = http.createServer((_, response) => response.writeHead(404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  // The browser can look up no name, so nothing but that server is within reach.
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  try {
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    await checkHostile(browser, `http://127.0.0.1:${port}`);
    await checkScreens(browser);
    console.log("the page holds");
  } finally {
    await browser.close();
    server.close();
    fs.rmSync(folder, { recursive: true });
  }
}

main();
