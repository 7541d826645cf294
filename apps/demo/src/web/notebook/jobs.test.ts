// What a person comes to do, each from its start to its end.
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startJupyter } from "../../../../../packages/runtime-registry/src/testing/jupyter-server.ts";
import { NEEDS_TOOLS, TOOLS } from "../../../../../packages/runtime-registry/src/testing/setup.ts";
import { downloaded, openNotebook } from "../../testing/browser.ts";
import { cell as call, needsSandbox, scriptedLlm } from "../../testing/model.ts";
import { bareVenv, notebookOf, tempDir } from "../../testing/setup.ts";

const csv = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

async function withAgent(context, ...replies) {
  needsSandbox(context);
  const llm = await scriptedLlm(...replies);
  const app = await openNotebook(context, bareVenv(), { llm });
  const say = async (text) => {
    await app.page.getByLabel("Task", { exact: true }).fill(text);
    await app.press("Send");
  };
  return { ...app, llm, say };
}

test("fix a typo, and leave with a clean notebook", async (context) => {
  needsSandbox(context);
  const { page, run, cell, press, see, review } = await openNotebook(context, bareVenv());
  const change = async (article, code) => {
    await press("Edit", article);
    await page.getByLabel("New version").fill(code);
    await page.getByLabel("New version").press("Shift+Enter");
  };
  for (const code of ["depths = [12, 150]", "print('looking')", "dephts", "sum(depths) / 2"])
    await run(code);
  await see("81.0", cell(4));
  await press("Remove", cell(3));
  await change(cell(1), "depths = [12, 15]");
  await see("May be stale", cell(4));
  await review("job-edit");
  await press("Replay");
  await see("13.5", cell(8));

  await page.getByLabel("Language").selectOption("Markdown");
  await run("The maen is 13.5 m.");
  await change(
    page.getByRole("article", { name: "Note" }),
    "The mean is 13.5 m, in 97.3% of years.",
  );
  await see("of years", page.locator(".prose"));
  await press("Hand over");
  const dialog = page.getByRole("dialog");
  await see("gave the same results", dialog);
  expect(await dialog.innerText()).toMatch(
    /kept\s+6, 8\s+Left out\s+7\s.*numbers in the notes: 97.3/s,
  );
  await review("job-hand-over");
  const { bytes } = await downloaded(page, () => press("notebook.ipynb"));
  expect(JSON.parse(bytes).cells.map(({ source }) => source.join(""))).toEqual([
    "depths = [12, 15]",
    "sum(depths) / 2",
    "The mean is 13.5 m, in 97.3% of years.",
  ]);
});

test("talk to the agent", async (context) => {
  let held;
  const send = (delta, finish_reason) =>
    held.write(`data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`);
  const { page, llm, say, cell, press, see, review, download } = await withAgent(
    context,
    { content: "I will add up the years.", calls: [call("sum([40, 2])")] },
    "The total by year is **42**.",
    (response) => response.writeHead(400).end('{"error":{"message":"Out of credit"}}'),
    (response) => (held = response),
  );
  await say("Total the sales by year");
  await see("The agent finished");
  await see("42", cell(2));
  await say("Now do the same by month");
  await see("Out of credit");
  await press("Retry");
  await see("Waiting for the model…");
  await expect.poll(() => held, { timeout: 30_000 }).toBeDefined();
  send({ content: "By month it is **3.5**" });
  await see("3.5", page.getByRole("article", { name: "Reply so far" }).locator("strong"));
  await review("job-conversation");
  send({ content: " on average." }, "stop");
  held.end();
  await see("on average", page.getByRole("article", { name: "Note" }));

  const talk = /Total the sales.*I will add up.*42.*The total by year.*Now do the same/s;
  expect(JSON.stringify(llm.requests.at(-1).messages)).toMatch(talk);
  expect(await page.locator(".notebook").innerText()).toMatch(talk);
  expect(`${(await download("Markdown report")).bytes}`).toMatch(talk);
});

test("take back the agent's turn", async (context) => {
  const other = bareVenv();
  const app = await withAgent(
    context,
    [["use_runtime", { runtime: other }], call("depth = 0\nopen('theirs.txt', 'w').close()")],
    "Done.",
  );
  const { page, demo, session, llm, say, run, cell, press, see, review } = app;
  const runtime = async () => (await session.notebook.runtimes.bindings()).python.runtimeId;
  await run("depth = 21\ndepth");
  await cell(1).getByTitle("Show the receipt").waitFor();
  const own = await runtime();
  await demo.runtimes.enable(other);
  await say("Tidy up");
  await see("The agent finished");
  await run("print('my own')");
  await page.getByLabel(/choose files/).setInputFiles(csv("mine.csv", "a"));
  await see("mine.csv");

  await press("Take back its turn");
  await see("You have added 1 cell since", page.getByRole("dialog"));
  await review("job-take-back");
  await press("Take back both");
  await see("The agent's turn was taken back.");
  await see("Restored the variables and files.");
  expect([await runtime(), readdirSync(session.workspace.path)]).toEqual([own, ["mine.csv"]]);
  await review("job-taken-back");

  await press("Undo revert");
  await see("The agent finished");
  await see("my own", cell(5).locator(".output"));
  expect(await runtime()).toBe(other);
  await say("Where were we?");
  await see("without running a cell");
  expect(JSON.stringify(llm.requests.at(-1).messages)).toMatch(/Added cell 5. Reverted.*Undid/);
});

test("an agent's first cell costs no variables unless the person agrees", async (context) => {
  const { say, run, cell, press, see } = await withAgent(
    context,
    [call("1")],
    [call("6 * 7")],
    "Done.",
  );
  await run("rows = (n for n in [1])");
  await cell(1).getByTitle("Show the receipt").waitFor();
  await say("Go");
  await see(/An agent's cell was refused.*rows/);
  await press("Enter the sandbox without the variables");
  await see("Variables do not follow into or out of the sandbox");
  await press("Retry");
  await see("42", cell(3));
});

test("open a notebook that reads data/x.csv", async (context) => {
  const { page, devtools, session, cell, press, see, review } = await openNotebook(
    context,
    bareVenv(),
  );
  const folder = join(tempDir(), "data");
  mkdirSync(join(folder, "raw"), { recursive: true });
  for (const name of ["x.csv", "raw/old.csv"]) writeFileSync(join(folder, name), "high ");
  // A real drop, which alone gives a page the entries of a folder.
  const target = page.getByText("Drop or choose files");
  await target.scrollIntoViewIfNeeded();
  const { x, y } = await target.boundingBox();
  const data = { items: [], files: [folder], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
  await see("data/x.csv");

  await page.getByLabel(/choose files/).setInputFiles(csv("y (1).csv", "water"));
  await press("Move y (1).csv");
  await page.getByLabel("Name", { exact: true }).fill("data/x.csv");
  await press("Move");
  await see("already has", page.getByRole("dialog"));
  await page.getByLabel("Name", { exact: true }).fill("data/y.csv");
  await press("Move");
  await press("Delete data/raw/old.csv");
  await press("Delete the file");
  const buffer = notebookOf(["print(open('data/x.csv').read() + open('data/y.csv').read())"]);
  await page.getByLabel("Open an .ipynb").setInputFiles(csv("t.ipynb", buffer));
  await see("high water", cell(1));
  const { files } = await session.workspace.list();
  expect(files.map(({ name }) => name)).toEqual(["data/x.csv", "data/y.csv"]);
  await review("job-folder");
});

test("use an uploaded file on a remote kernel", async (context) => {
  context.skip(!TOOLS, NEEDS_TOOLS);
  const { address, token, stop } = await startJupyter(TOOLS);
  onTestFinished(stop);
  const registry = { machine: { env: { JUPYTER_TOKEN: token } } };
  const app = await openNotebook(context, undefined, { registry });
  const { page, session, run, cell, press, see, review } = app;
  await press("Runtimes");
  await page.getByLabel("Server address").fill(`${address}/lab`);
  await press("Connect");
  const card = page.getByRole("listitem").filter({ hasText: "kernelspecs/python3" });
  await press("Enable", card);
  await press("Use it", card);
  await see("Used by this session", card);
  await press("Notebook");

  await page.getByLabel(/choose files/).setInputFiles(csv("tides.csv", "40\n2\n"));
  await see("tides.csv");
  await run("import os\ntotal = sum(map(int, open('tides.csv')))\nprint(total, os.getcwd())");
  await see(/^42 \//, cell(1));
  expect(await cell(1).innerText()).not.toContain(session.workspace.path);
  await press("Checkpoint");
  await see(/The last checkpoint is partial.*on a server/);
  await run("with open('total.txt', 'w') as file: file.write(str(total))");
  expect(`${(await downloaded(page, () => press("Download total.txt"))).bytes}`).toBe("42");
  await review("job-remote");

  await press("Revert to k1");
  await see("Restored the files.");
  await review("job-remote-revert");
  await press("Replay");
  await see("Replayed 1 of 1 cells.");
  await run("total, os.path.exists('total.txt')");
  await see("(42, False)");
});
