import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { openNotebook } from "../../testing/browser.ts";
import { bareVenv, handleOf } from "../../testing/setup.ts";

test("a session shows its date and its fate, and can be renamed and deleted", async (context) => {
  const { page, demo, press, see, review } = await openNotebook(context, bareVenv());
  await see(new RegExp(`started .*${new Date().getFullYear()}`));
  await see("saved when you stop the demo");
  await see(/The first cell will use Python 3/);
  await press("Rename");
  await page.getByLabel("Name", { exact: true }).fill("Spring <tides>");
  await review("notebook-rename");
  await press("Save");
  await page.getByRole("heading", { name: "Spring <tides>" }).waitFor();
  await page.getByRole("option", { name: /^Spring <tides> · .*\d/ }).waitFor({ state: "attached" });
  await press("Delete");
  await press("Delete for good");
  await see("Analyse, branch");
  expect(demo.sessions.list()).toEqual([]);
});

test("drafts outlast a closed tab", async (context) => {
  const { page, editor, press, see } = await openNotebook(context);
  await editor.fill("half a thought");
  await press("Ask");
  await page.getByLabel("Question").fill("half a question");
  // A closed tab takes this with it.
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  expect(await page.getByLabel("Question").inputValue()).toBe("half a question");
  await press("Notebook");
  await see("half a thought", editor);
});

test("a double click acts once, even when the first click is answered before the second", async (context) => {
  const { page, session, see, press } = await openNotebook(context);
  await session.notebook.checkpoint();
  const posts = [];
  page.on(
    "request",
    (request) => request.method() === "POST" && posts.push(request.url().split("/").pop()),
  );
  const doubleClick = async (name) => {
    const answered = page.waitForResponse((response) => response.request().method() === "POST");
    await page.getByRole("button", { name, exact: true }).click();
    await (await answered).finished();
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
  };
  await doubleClick("Revert to k1");
  await press("Fork from k1");
  await doubleClick("Fork");
  await press("Ask");
  await page.getByLabel("Question").fill("anything");
  await doubleClick("Ask");
  await press("Runtimes");
  await page.getByLabel("Environment name").fill("not a name");
  await doubleClick("Create");
  await press("Names");
  await doubleClick(/^Save/);
  await doubleClick("New session");
  await see("No cells yet");
  expect(posts).toEqual(["revert", "fork", "questions", "create", "save-session", "sessions"]);
  expect(session.notebook.history.checkpoints).toHaveLength(3);
});

test("the page follows a printing cell until the user scrolls up", async (context) => {
  const { page, session, run, cell, see } = await openNotebook(context, bareVenv());
  for (let n = 0; n < 3; n++) await run("print(*range(30), sep='\\n')");
  await run(
    "import os, time\nprint('be' + 'fore', flush=True)\nwhile not os.path.exists('go'): time.sleep(0.02)\nprint(*range(30), 'af' + 'ter', sep='\\n')",
  );
  await see("before", cell(4));
  await page.waitForFunction(() => scrollY > 500);
  await page.mouse.move(20, 300);
  await page.mouse.wheel(0, -5000);
  await page.waitForFunction(() => scrollY === 0);
  writeFileSync(join(session.workspace.path, "go"), "");
  await cell(4).getByTitle("Show the receipt").waitFor();
  await see("after", cell(4));
  expect(await page.evaluate(() => scrollY)).toBe(0);
});

test("a result that cannot be saved is announced, until it is", async (context) => {
  const { page, session, run, cell, see, review } = await openNotebook(context, bareVenv());
  const { store } = session.notebook.history;
  const { append } = store;
  const full = vi.spyOn(store, "append").mockImplementation(async (id, entry, outputs) => {
    if (entry.type === "result") throw new Error("the disk is full");
    await append(id, entry, outputs);
  });
  await run("6 * 7");
  await see("not saved yet, because the disk is full");
  await review("notebook-unsaved");
  full.mockRestore();
  await see("42", cell(1));
  await page.getByRole("alert").waitFor({ state: "hidden" });
});

test("a cell whose server was lost is never said to have failed or stopped", async (context) => {
  const { session, cell, see, press } = await openNotebook(context, bareVenv());
  const { notebook, run, exported } = handleOf(session);
  const { runtimes } = notebook;
  const ran = runtimes.run;
  // As the registry reports a connection that was lost for good.
  const lost = { status: "crashed", outcomeUnknown: true, truncated: true };
  vi.spyOn(runtimes, "run").mockImplementation(async (...all) => ({
    ...(await ran(...all)),
    ...lost,
  }));
  await run("6 * 7");
  await see("Outcome unknown", cell(1));
  const replayed = await notebook.replay();
  const texts = [await cell(1).innerText(), await exported("markdown"), await exported("python")];
  expect(JSON.stringify([texts, replayed, await notebook.trajectory()])).not.toMatch(
    /crash|limit|ended its/i,
  );
  await press("Trajectory");
  await see(/^outcome unknown$/);
});
