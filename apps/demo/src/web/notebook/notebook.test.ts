import { verifyBundle } from "@benchwork/notebook-export";
import { expect, test } from "vitest";
import { browserPages, downloaded } from "../../testing/browser.ts";
import { condaProgram, PYTHON } from "../../testing/setup.ts";

const openPage = browserPages();

async function openNotebook(context, runtime) {
  const app = await openPage(context);
  const { page, demo, press, see } = app;
  if (runtime) await demo.runtimes.enable(runtime);
  await press("New session");
  await see("No cells yet");
  const editor = page.getByRole("textbox", { name: "Code" });
  const run = async (code) => {
    await editor.fill(code);
    await editor.press("Shift+Enter");
  };
  const cell = (revision) => page.getByRole("article", { name: `Cell ${revision}`, exact: true });
  return { ...app, editor, run, cell };
}

test("one click runs the sample, which can be branched and downloaded", async (context) => {
  const { page, press, see, review } = await openPage(context);
  await see(/Enable Python .* and run the sample session/);
  await review("welcome");
  await press(/Enable Python/);
  await see("Saltmere has the widest mean range: 6.95 m");
  await page.getByRole("img", { name: "figure-3-1.svg" }).evaluate((image) => image.decode());
  await review("notebook");

  const python = await downloaded(page, () => press("Python notebook"));
  expect(JSON.parse(python.bytes).cells).toHaveLength(5);
  expect((await downloaded(page, () => press("R notebook"))).name).toMatch(/^[a-z]+\.r\.ipynb$/);
  expect(verifyBundle((await downloaded(page, () => press("ZIP bundle"))).bytes).valid).toBe(true);

  await press("Undo revert");
  await see("Peaks instead of means: 9.2");
  await press("Open medians");
  await see("Median at Saltmere: 6.55");
  await press("Revert to k1");
  await see("branch medians · 4 cells");
  await page.getByLabel("Checkpoint label").fill("Clean <b>start</b>");
  await press("Checkpoint");
  await see("Clean <b>start</b>");
  await press("Fork from k3");
  await see(/branch (?!medians)\w+ · 4 cells/);
  await see("A kernel cannot go back in time");
  await review("notebook-branched");
  await press("Replay");
  await page.getByRole("button", { name: "Replay" }).waitFor({ state: "hidden" });
});

test("Python cells stream, stop, crash and replay", async (context) => {
  const { page, run, cell, press, see, review } = await openNotebook(context, PYTHON);
  await review("notebook-empty");
  await run("import time\nkept = 6 * 7");
  await run("print('tick' * 2, flush=True)\ntime.sleep(60)");
  await see("ticktick", cell(2));
  await see("Running", cell(2));
  await review("notebook-running");
  await press("Interrupt");
  await see("Interrupted", cell(2));

  await page.getByLabel("Timeout").selectOption("2 s");
  await run("time.sleep(60)");
  await see("Timed out", cell(3));
  await page.getByLabel("Timeout").selectOption("2 min");
  await run("import os; os._exit(1)");
  await see("The kernel ended, so its variables are lost.");
  await review("notebook-crashed");
  await press("Replay");
  await page.getByRole("button", { name: "Replay" }).waitFor({ state: "hidden" });
  await run("kept");
  await see("42", cell(5).locator("pre"));
  await press(/^Python 3/, cell(5));
  await cell(5).getByText("explicit-binding").waitFor();
  await review("notebook-receipt");
});

test("R cells keep state, plot and fail", async (context) => {
  const { page, run, cell, see, review } = await openNotebook(context, condaProgram(context, "R"));
  await page.getByLabel("Language").selectOption("R");
  await run("tides <- c(2.5, 3, 6.5)");
  await run("plot(tides)\nmean(tides)");
  await see("[1] 4", cell(2));
  await cell(2)
    .getByRole("img")
    .evaluate((image) => image.decode());
  await run('stop(paste("too", "low"))');
  await see("too low", cell(3));
  await review("notebook-r");
});

test("markup in output, figures and file names stays inert", async (context) => {
  const { page, run, cell, press, see } = await openNotebook(context, PYTHON);
  await run(`class Figure:
    def _repr_svg_(self):
        return '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><script>top.ran = 1</script></svg>'
print('<' + 'i>text</i>')
Figure()`);
  await see("<i>text</i>", cell(1));
  await cell(1)
    .getByRole("img")
    .evaluate((image) => image.decode());

  const name = "<i>é & 100%.csv";
  const upload = (text) =>
    page
      .getByLabel(/choose a file/)
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await upload("old");
  await see("3 bytes");
  await upload("newer");
  await press("Replace");
  await see("5 bytes");
  await press(`Cite ${name}`);
  await see("cited as");
  const report = await downloaded(page, () => press("Markdown report"));
  expect(`${report.bytes}`).toContain(`- \`${name}\` — version \`sha256:`);
  expect(await page.evaluate(() => [window.ran, document.querySelector("i")])).toEqual([
    undefined,
    null,
  ]);
});

test("a refused cell keeps its code, and a lost server or token is explained", async (context) => {
  const { page, run, editor, see, review, stopServer } = await openNotebook(context);
  await run("print(1)");
  await see("No Python is enabled");
  expect(await editor.innerText()).toBe("print(1)");
  await review("notebook-refused");

  const token = await page.evaluate(() => localStorage.getItem("benchwork-token"));
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await see("Open the address that the demo printed");
  await review("no-token");
  await page.goto(`${page.url().split("#")[0]}#token=${token}`);
  await see("No cells yet");
  stopServer();
  await see("The demo server does not answer");
  await review("no-server");
});

test("a long session opens at its newest cells", async (context) => {
  const { page, demo, press, cell, review } = await openNotebook(context);
  const { id, store } = demo.sessions.get((await demo.sessions.list())[0].id);
  for (let n = 1; n <= 230; n++) {
    await store.finishCell(
      { ...(await store.startCell(id, "python", `${n}`)), outcome: "ok" },
      new Map(),
    );
  }
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/notebook", (route) => held.then(() => route.continue()));
  await page.reload();
  await page.getByText("Loading…").waitFor();
  await review("loading");
  release();
  await cell(230).waitFor();
  expect(await page.getByRole("article").count()).toBeLessThanOrEqual(100);
  await press(/Show earlier cells/);
  await cell(1).waitFor();
});
