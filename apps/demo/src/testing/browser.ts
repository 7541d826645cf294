import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { startServer } from "../server/start.ts";
import { clientOf, demoFile, onPath, testDemo } from "./setup.ts";

export const CHROMIUM = process.env.BENCHWORK_CHROMIUM ?? onPath("chromium");

const LOOKS = {
  dark: ["dark", 1280],
  narrow: ["light", 375],
  light: ["light", 1280],
};

/** Gives a function that serves a new demo and opens it in a page. One browser serves the file. */
export function browserPages() {
  let browser;
  afterAll(() => browser?.close());

  return async ({ skip }, demoOptions) => {
    skip(!CHROMIUM, "needs chromium on PATH, or BENCHWORK_CHROMIUM");
    browser ??= await chromium.launch({
      executablePath: CHROMIUM,
      args: ["--disable-gpu", "--disable-quic"],
    });
    const demo = await testDemo(demoOptions);
    const { url, server } = await startServer(demo, 0, demoFile("dist/web"));
    const stopServer = () => server.close().closeAllConnections();
    const page = await browser.newPage({ viewport: { width: 1280, height: 860 } });
    // On a busy machine, importing pandas and Plotly alone can take half of this.
    page.setDefaultTimeout(60_000);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    let origin;
    page.on("request", (request) => {
      const target = request.url();
      if (/^http/.test(target) && !target.startsWith(origin)) problems.push(target);
    });
    const visit = async (address) => {
      await page.goto("about:blank");
      origin = new URL(address).origin;
      await page.goto(address);
    };
    onTestFinished(async () => {
      await page.close();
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
    return { page, demo, url, call: clientOf(url), press, see, review, visit, stopServer };
  };
}

/** Checks accessibility and width in each look. BENCHWORK_SCREENSHOTS names a folder for pictures. */
async function reviewLooks(page, name) {
  await page.evaluate(axe.source);
  for (const [look, [colorScheme, width]] of Object.entries(LOOKS)) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const folder = process.env.BENCHWORK_SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      await page.screenshot({ path: join(folder, `${name}-${look}.png`) });
    }
    const faults = await page.evaluate(async () => {
      const { violations } = await window.axe.run(
        // A traceback's colours are the kernel's choice.
        { exclude: [".nb-error"] },
        { runOnly: ["wcag2a", "wcag2aa"], iframes: false },
      );
      const overflows = document.documentElement.scrollWidth > innerWidth;
      return violations
        .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)
        .concat(overflows ? "wider than the window" : []);
    });
    expect(faults, `${name}, ${look}`).toEqual([]);
  }
}

export async function downloaded(page, start) {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  const chunks = await (await download.createReadStream()).toArray();
  return { name: download.suggestedFilename(), bytes: Buffer.concat(chunks) };
}

/** Gives a function that opens a new session's notebook, with a runtime enabled if one is named. */
export function notebookPages(openPage = browserPages()) {
  return async (context, runtime, demoOptions) => {
    const app = await openPage(context, demoOptions);
    const { page, demo, press, see } = app;
    if (runtime) await demo.runtimes.enable(runtime);
    await press("New session");
    await see("No cells yet");
    const session = demo.sessions.get(demo.sessions.list()[0].id);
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
  };
}
