import { expect, test } from "vitest";
import { openNotebook } from "../../testing/browser.ts";
import { cell, needsSandbox, scriptedLlm } from "../../testing/model.ts";
import { bareVenv } from "../../testing/setup.ts";

test("the agent's work shows live as its own, and is stopped and taken back", async (context) => {
  needsSandbox(context);
  const llm = await scriptedLlm(
    [["add_note", { text: "## My plan" }], cell("depth * 2")],
    [cell("import time\nprint('still', 'going', flush=True)\ntime.sleep(100)")],
  );
  const {
    page,
    run,
    cell: shown,
    press,
    see,
    review,
  } = await openNotebook(context, bareVenv(), { llm });
  await run("depth = 21");
  await shown(1).getByTitle("Show the receipt").waitFor();
  await page.getByLabel("Task", { exact: true }).fill("Double the depth");
  await page.getByRole("button", { name: "Send" }).dblclick();
  await see("still going");
  await see("42", shown(4));
  await see("Agent", shown(4));
  await see("Agent", page.getByRole("article", { name: "Note" }));
  await see("now run in the sandbox");
  await review("agent");

  await press("Stop");
  await see("The agent was stopped, after 2 steps and 220 tokens.");
  await press("Take back its turn");
  await see("Restored the variables and files.");
  await shown(4).waitFor({ state: "detached" });
  await press("Connect your own");
  expect(await page.getByRole("dialog").innerText()).toMatch(
    /http:\/\/127.0.0.1:\d+\/api\/sessions\/\w+\/mcp.*Bearer \w{48}/s,
  );
  await review("agent-connect");
});

test("a move lists what it did not restore, and a replay what differs", async (context) => {
  const { page, run, cell: shown, press, see, review } = await openNotebook(context, bareVenv());
  await run("import os\nrows = (n for n in [1])\nos.urandom(4)");
  await shown(1).getByTitle("Show the receipt").waitFor();
  await press("Checkpoint");
  await see("The last checkpoint is partial. Not saved: rows");
  await press("Revert to k1");
  await see(/but not exactly:\s*Not restored: rows/);
  await page.getByText("The last checkpoint is").waitFor({ state: "detached" });
  await review("notebook-restored");
  await press("partial: k1");
  await see("Not saved: rows");
  await review("notebook-partial");
  await page.keyboard.press("Escape");
  await press("Replay");
  await see("Cell 1 gave other output.");
});
