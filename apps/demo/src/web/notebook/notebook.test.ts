import { verifyBundle } from "@benchwork/notebook-export";
import { expect, test } from "vitest";
import { downloaded, openNotebook, openPage } from "../../testing/browser.ts";
import { bareVenv, condaProgram } from "../../testing/setup.ts";

test("one click runs the sample, which can be branched and downloaded", async (context) => {
  const { page, press, see, review } = await openPage(context);
  await see(/Enable Python .* and run the sample session/);
  await review("welcome");
  await press(/Enable Python/);
  await see("Saltmere has the widest mean range: 6.95 m");
  await page.locator(".output img").evaluate((image) => image.decode());
  await review("notebook");

  await press("Download");
  await review("notebook-download");
  const python = await downloaded(page, () => press("Python notebook"));
  expect(JSON.parse(python.bytes).cells).toHaveLength(5);
  expect(await page.getByRole("button", { name: "R notebook" }).count()).toBe(0);
  expect(verifyBundle((await downloaded(page, () => press("ZIP bundle"))).bytes).ok).toBe(true);

  await page.keyboard.press("Escape");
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
  await page.getByLabel("Name", { exact: true }).fill("medians");
  await press("Fork");
  await see("already taken", page.getByRole("dialog"));
  await page.getByLabel("Name", { exact: true }).fill("second try");
  await press("Fork");
  await see("branch second try · 4 cells");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await see("Restored the variables and files.");
  await review("notebook-branched");
});

test("Python cells stream, stop, crash and replay", async (context) => {
  const { page, run, cell, press, see, review } = await openNotebook(context, bareVenv());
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

test("many queued cells survive a reload, and can be removed or interrupted", async (context) => {
  const { page, session, run, cell, press, see, review } = await openNotebook(context, bareVenv());
  await run("import time\nseen = []\nprint('up' * 2, flush=True)\ntime.sleep(100)");
  await see("upup", cell(1));
  for (let n = 0; n < 8; n++) await run(`seen.append(${n})`);
  await run("seen");
  const queued = page.getByRole("article", { name: "Queued cell" });
  await queued.nth(8).waitFor();
  await page.reload();
  await press("Remove", queued.nth(3));
  await queued.nth(8).waitFor({ state: "hidden" });
  await review("notebook-queued");
  for (let n = 0; n < 8; n++) session.notebook.checkpoint();
  await press("Interrupt");
  await see("Interrupted", cell(1));
  await see("[0, 1, 2, 4, 5, 6, 7]", cell(9));
  await see("k8 · 9 cells");
  const here = await page.getByText("Here", { exact: true }).boundingBox();
  const tree = await page.locator(".tree").boundingBox();
  expect(here.y + here.height).toBeLessThanOrEqual(tree.y + tree.height);
});

test("a tab keeps its session, draft and settings", async (context) => {
  const { page, demo, editor, see } = await openNotebook(context);
  const [{ id }] = demo.sessions.list();
  const home = page.url().split("#")[0];
  await editor.fill("x <- 1");
  await page.getByLabel("Language").selectOption("R");
  await page.getByLabel("Timeout").selectOption("1 h");
  await page.goto(home);
  await see("x <- 1");
  const other = await demo.sessions.create();
  await page.locator(`option[value=${other.id}]`).waitFor({ state: "attached" });
  expect(await page.locator("h1").innerText()).toBe(id);
  expect(await page.getByLabel("Language").inputValue()).toBe("r");
  expect(await page.getByLabel("Timeout").inputValue()).toBe("3600000");
  await page.goto(`${home}#/notebook/gone-1`);
  await see("There is no session gone-1");
});

test("every file of a drop is uploaded, or its failure is named", async (context) => {
  const { page, press, see } = await openNotebook(context);
  const upload = (text, ...names) =>
    page
      .getByLabel(/choose files/)
      .setInputFiles(
        names.map((name) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) })),
      );
  const file = (name) => page.getByRole("listitem").filter({ hasText: name });
  await upload("old", "a.csv", "b:.csv", "c.csv");
  await see("b:.csv: a file name must");
  await see("3 bytes", file("c.csv"));
  await upload("newer", "a.csv", "c.csv");
  await see("a.csv", page.getByRole("dialog"));
  await press("Cancel");
  await see("c.csv", page.getByRole("dialog"));
  await press("Replace");
  await see("5 bytes", file("c.csv"));
  await see("3 bytes", file("a.csv"));
});

test("R cells keep state, plot and fail", async (context) => {
  const { page, run, cell, see, review } = await openNotebook(context, condaProgram(context, "R"));
  await page.getByLabel("Language").selectOption("R");
  await run("tides <- c(2.5, 3, 6.5)");
  await run("plot(tides)\nmean(tides)");
  await see(/^(\[1\] )?4$/, cell(2).locator(".output"));
  await cell(2)
    .getByRole("img")
    .evaluate((image) => image.decode());
  await run('stop(paste("too", "low"))');
  await see("too low", cell(3));
  await review("notebook-r");
});

test("markup in output, figures and file names stays inert", async (context) => {
  const { page, run, cell, press, see, download } = await openNotebook(context, bareVenv());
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
      .getByLabel(/choose files/)
      .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  await upload("old");
  await see("3 bytes");
  await upload("newer");
  await press("Replace");
  await see("5 bytes");
  await press(`Cite ${name}`);
  await see("cited as");
  const report = await download("Markdown report");
  expect(`${report.bytes}`).toContain(`- \`${name}\` — version \`sha256:`);
  expect(await page.evaluate(() => [window.ran, document.querySelector("i")])).toEqual([
    undefined,
    null,
  ]);
});

test("a refused cell keeps its code, and a lost server or token is explained", async (context) => {
  const { page, run, editor, press, see, review, stopServer } = await openNotebook(context);
  await run("print(1)");
  await see("Enable one under Runtimes");
  await review("notebook-refused");
  await editor.fill("draft");
  await press("Edit");
  await see("print(1)", editor);
  expect(await editor.innerText()).toBe("print(1)\ndraft");

  const token = await page.evaluate(() => localStorage.getItem("benchwork-token"));
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await see("Open the address that the demo printed");
  await review("no-token");
  await page.goto(`${page.url().split("#")[0]}#token=${token}`);
  await see(/run the sample session/);
  stopServer();
  await page.evaluate(() => {
    document.body.style.height = "3000px";
    scrollTo(0, 2000);
  });
  const notice = page.getByText("If you restarted it");
  expect((await notice.boundingBox()).y).toBeGreaterThanOrEqual(0);
  await review("no-server");
  await run("print(2)");
  await see("Is it still running?");
  expect(await editor.innerText()).toBe("print(2)");
  await press("Names");
  await see("This page cannot be shown");
});

test("a long session opens at its newest cells", async (context) => {
  const { page, session, press, see, review } = await openNotebook(context);
  const add = (n) => session.notebook.note(`Note ${n}`);
  const cell = (n) => page.getByText(`Note ${n}`, { exact: true });
  for (let n = 1; n <= 250; n++) await add(n);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route("**/notebook", (route) => held.then(() => route.continue()));
  await page.reload();
  await page.getByText("Loading…").first().waitFor();
  await review("loading");
  release();
  await cell(250).waitFor();
  expect(await page.getByRole("article").count()).toBe(100);
  await page.waitForFunction(() => scrollY > document.body.scrollHeight - 2 * innerHeight);
  // A cell that begins a new page leaves those that are being read in place.
  await add(251);
  await cell(251).waitFor();
  await see("150 cells above");
  await press(/Show earlier cells/);
  await cell(1).waitFor();
});
