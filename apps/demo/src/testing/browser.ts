import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { getRequestListener } from "@hono/node-server";
import { expect, onTestFinished } from "vitest";
import { createApp } from "../server/app.ts";
import { clientOf, demoFile, onPath, testDemo } from "./setup.ts";

export const CHROMIUM = process.env.BENCHWORK_CHROMIUM ?? onPath("chromium");
const AXE = readFileSync(demoFile("node_modules/axe-core/axe.min.js"), "utf8");

/** Each with the rules of accessibility that it can change. The last gets them all. */
const LOOKS = {
  dark: ["dark", 1280, ["color-contrast", "link-in-text-block"]],
  narrow: ["light", 375, ["scrollable-region-focusable"]],
  light: ["light", 1280, ["wcag2a", "wcag2aa"]],
};

/** A window or a renderer costs more than most tests, so a worker's tests are tabs that share both. */
let shared;
async function openWindow() {
  const { chromium } = await import("playwright-core");
  // vitest leaves a worker no time for a polite end. On exit, Playwright removes browser and profile at once.
  process.once("SIGTERM", () => process.exit());
  return chromium.launchPersistentContext("", {
    executablePath: CHROMIUM,
    args: [
      ...["--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu", "--disable-quic"],
      ...["--disable-site-isolation-trials", "--renderer-process-limit=1", "--kiosk"],
    ],
    viewport: { width: 1280, height: 860 },
    // A spinner would be drawn in software, 60 times a second.
    reducedMotion: "reduce",
    handleSIGTERM: false,
  });
}

let server;
let answer;

/** Every demo gets the same address, so that the browser compiles the page's scripts once. */
async function serve(demo) {
  if (!server) {
    server = createServer((request, response) =>
      answer ? answer(request, response) : request.socket.destroy(),
    );
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
  }
  const token = randomBytes(24).toString("hex");
  answer = getRequestListener(createApp(demo, token, demoFile("dist/web")).fetch);
  const stopServer = () => {
    answer = undefined;
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}/#token=${token}`, stopServer };
}

/** Serves a new demo, and opens it in a tab once `prepare` is done with it. */
export async function openPage({ skip }, demoOptions, prepare) {
  skip(!CHROMIUM, "needs chromium on PATH, or BENCHWORK_CHROMIUM");
  shared ??= openWindow();
  const tabs = await shared;
  const demo = await testDemo(demoOptions);
  await prepare?.(demo);
  const { url, stopServer } = await serve(demo);
  const page = await tabs.newPage();
  // On a busy machine, importing pandas and Plotly alone can take half of this.
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  const devtools = await tabs.newCDPSession(page);
  let origin;
  page.on("request", (request) => {
    const target = request.url();
    if (/^http/.test(target) && !target.startsWith(origin)) problems.push(target);
  });
  const visit = async (address) => {
    if (origin) await page.goto("about:blank");
    origin = new URL(address).origin;
    await devtools.send("Storage.clearDataForOrigin", { origin, storageTypes: "local_storage" });
    await page.goto(address);
  };
  onTestFinished(async () => {
    for (const tab of tabs.pages().slice(1)) await tab.close();
    stopServer();
    expect(problems).toEqual([]);
  });
  await visit(url);

  /** By keyboard, so every journey also shows that no mouse is needed. */
  const press = async (name, within = page) => {
    const [button, link] = ["button", "link"].map((role) =>
      within.getByRole(role, { name, exact: true, disabled: false }),
    );
    await button.or(link).press("Enter");
  };
  const see = (text, within = page) =>
    within.getByText(text).filter({ visible: true }).first().waitFor();
  const review = (name) => reviewLooks(page, name);
  return { page, devtools, demo, url, call: clientOf(url), press, see, review, visit, stopServer };
}

/** Checks accessibility and width in each look. BENCHWORK_SCREENSHOTS names a folder for pictures. */
async function reviewLooks(page, name) {
  if (!(await page.evaluate("window.axe?.version"))) await page.evaluate(AXE);
  for (const [look, [colorScheme, width, runOnly]] of Object.entries(LOOKS)) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const folder = process.env.BENCHWORK_SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, `${name}-${look}.png`) });
    }
    const faults = await page.evaluate(async (runOnly) => {
      const { violations } = await window.axe.run(
        // A traceback's colours are the kernel's choice.
        { exclude: [".nb-error"] },
        { runOnly, resultTypes: ["violations"], iframes: false },
      );
      const overflows = document.documentElement.scrollWidth > innerWidth;
      return violations
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)
        .concat(overflows ? "wider than the window" : []);
    }, runOnly);
    expect(faults, `${name}, ${look}`).toEqual([]);
  }
}

export async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  const chunks = await (await download.createReadStream()).toArray();
  return { name: download.suggestedFilename(), bytes: Buffer.concat(chunks) };
}

/** Opens a new session's notebook, with a runtime enabled if one is named. */
export async function openNotebook(context, runtime, demoOptions) {
  let session;
  const app = await openPage(context, demoOptions, async (demo) => {
    if (runtime) await demo.runtimes.enable(runtime);
    session = await demo.sessions.create();
  });
  const { page, press, see } = app;
  await see("No cells yet");
  const editor = page.getByRole("textbox", { name: "Code" });
  const run = async (code) => {
    await editor.fill(code);
    await editor.press("Shift+Enter");
  };
  const cell = (number) => page.getByRole("article", { name: `Cell ${number}`, exact: true });
  const download = async (name) => {
    await press("Download");
    return downloaded(page, () => press(name)).finally(() => page.keyboard.press("Escape"));
  };
  return { ...app, session, editor, run, cell, download };
}
