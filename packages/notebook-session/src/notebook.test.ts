import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { openRegistry } from "@benchwork/runtime-registry";
import { startKernel } from "@benchwork/runtime-registry/kernel";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { createMemoryStore, KernelPool, openNotebook, staleCells } from "./index.ts";
import {
  exported,
  isAlive,
  needsSandbox,
  notebookOf,
  open,
  places,
  shownBy,
  testNotebook,
  until,
  write,
} from "./testing/setup.ts";

const WHOLE = { restored: { variables: true, files: true }, missing: [], left: [], problems: [] };
const CHANGE = "import random\nx = random.random()\nopen('x.txt', 'w').write(repr(x))\nx";
const STATE = "globals().get('x'), __import__('os').path.exists('x.txt') and open('x.txt').read()";
const HANG = "print('up', flush=True)\nwhile True: pass";
const numbers = (cells) => cells.map(({ number }) => number);
const isUp = (notebook) => until(() => expect(notebook.progress.cell?.outputs).toHaveLength(1));

test("after any moves, variables and files are what they were at that point", async () => {
  const kinds = fc.constantFrom("run", "run", "checkpoint", "fork", "revert", "undo", "openBranch");
  const steps = fc.array(fc.tuple(kinds, fc.nat()), { minLength: 14, maxLength: 14 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { notebook } = await testNotebook();
    const { history } = notebook;
    const probe = async () => shownBy(await notebook.runtimes.run("python", STATE));
    await notebook.run("pass");
    await notebook.checkpoint();
    const stateAfter = new Map([[1, await probe()]]);
    for (const [kind, choice] of steps) {
      const pick = (list) => list[choice % list.length].id;
      if (kind === "run") stateAfter.set((await notebook.run(CHANGE)).number, await probe());
      else if (kind === "checkpoint") await notebook.checkpoint();
      else if (kind === "openBranch")
        await notebook.openBranch(pick([...history.branches.values()]));
      else if (kind !== "undo") await notebook[kind](pick(history.checkpoints));
      else if (
        history.checkpoints.some((each) => each.revert && each.branchId === history.branch.id)
      )
        await notebook.undo();
      const { cells } = history.branch;
      expect([await probe(), notebook.variablesLost, staleCells(cells)]).toEqual([
        stateAfter.get(cells.at(-1).number),
        undefined,
        [],
      ]);
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 2, endOnFailure: true });
});

test("a move leaves a file that someone made by hand, and undo works after a restart", async () => {
  const { notebook, workspace, where } = await testNotebook();
  await notebook.run("x = 0");
  await notebook.checkpoint("Start");
  const drawn = shownBy(await notebook.run(CHANGE));
  write(join(workspace, "mine.txt"), "by hand");
  expect(await notebook.revert("start")).toMatchObject({ ...WHOLE, left: ["mine.txt"] });
  expect(existsSync(join(workspace, "x.txt"))).toBe(false);
  await notebook.close();
  const again = await open(where);
  await again.undo();
  expect(shownBy(await again.run(STATE))).toBe(`(${drawn}, '${drawn}')`);
  expect(readFileSync(join(workspace, "mine.txt"), "utf8")).toBe("by hand");
});

test("a branch's version of a file that was left in place is kept as a checkpoint", async () => {
  const { notebook, workspace } = await testNotebook();
  await notebook.checkpoint("start");
  await notebook.run("open('out.txt', 'w').write('of the first branch')");
  await notebook.fork("start", { name: "other" });
  write(join(workspace, "out.txt"), "by hand");
  expect((await notebook.openBranch("s")).left).toEqual(["out.txt"]);
  await notebook.openBranch("other");
  const { state } = notebook.history.checkpoints.find(({ label }) => label === "Not restored");
  expect(await notebook.runtimes.savedFiles(state.files)).toContainEqual({
    path: "out.txt",
    size: 19,
    saved: true,
  });
});

test("a move goes back to the runtime of that point, and says so", async () => {
  const { notebook, where } = await testNotebook();
  await notebook.close();
  const [other, own] = [places().runtime, where.runtime];
  await (await openNotebook({ ...where, session: "other", runtime: other })).close();
  const again = await open(where);
  await again.run("x = 1");
  await again.checkpoint("start");
  await again.useRuntime("python", other);
  await again.run("x = 2");
  expect((await again.revert("start")).problems).toEqual([expect.stringMatching(/^Cells run on/)]);
  const back = await again.run("x");
  expect([shownBy(back), back.target.runtimeId]).toEqual(["1", own]);
  await again.undo();
  expect(shownBy(await again.run("x"))).toBe("2");
});

test("a move names what it could not bring back, with its cell, and later ones still do", async () => {
  const { notebook } = await testNotebook();
  await notebook.run("n = 1\nrows = (n for n in [1])");
  expect((await notebook.checkpoint()).state.unsaved).toMatchObject([{ name: "rows" }]);
  expect(await notebook.revert("k1")).toMatchObject({
    ...WHOLE,
    missing: [{ name: "rows", cell: 1 }],
  });
  expect((await notebook.checkpoint()).state.unsaved).toMatchObject([{ name: "rows" }]);
  expect(await notebook.replay()).toMatchObject({ fromSnapshot: 0, replayed: 1 });
  expect(shownBy(await notebook.run("list(rows)"))).toBe("[1]");
  await notebook.revert("k1");
  await notebook.run("rows = [1]");
  expect((await notebook.checkpoint()).state.unsaved).toEqual([]);
});

test("a replay starts from the nearest snapshot, repeats no change to a file, and names what differs", async () => {
  const { notebook, workspace } = await testNotebook();
  const drawn = shownBy(await notebook.run("import os, random\nkept = random.random()\nkept"));
  await notebook.checkpoint();
  await notebook.run("open('log', 'a').write('once'); open('log').read()");
  await notebook.run("os.urandom(8)");
  await notebook.run("object()");
  await notebook.run("class Page:\n  _repr_html_ = lambda _: os.urandom(8).hex()\nPage()");
  await notebook.run("while True: pass", { timeoutMs: 100 });
  await notebook.run("os._exit(1)");
  expect(notebook.variablesLost).toBe("crash");
  expect(await notebook.replay()).toMatchObject({
    fromSnapshot: 1,
    replayed: 4,
    differing: [3, 5].map((number) => ({ number, difference: "gave other output" })),
    skipped: [
      { number: 6, reason: "it timed out" },
      { number: 7, reason: "it ended its kernel" },
    ],
  });
  expect([shownBy(await notebook.run("kept")), notebook.variablesLost]).toEqual([drawn, undefined]);
  expect(readFileSync(join(workspace, "log"), "utf8")).toBe("once");
});

test("an edit or a drop leaves the exports, stays in the trajectory, and marks what may not follow", async () => {
  const { notebook } = await testNotebook();
  await notebook.run("x = 'ol' + 'd'");
  await notebook.note("A tpyo");
  await notebook.run("print(x)");
  await notebook.run("'needless'");
  await notebook.checkpoint();
  await notebook.edit(2, "A note");
  await notebook.drop(4);
  expect(await exported(notebook, "markdown")).not.toMatch(/tpyo|needless|no longer/);
  await notebook.edit(1, "x = 'new'");
  expect(numbers(await notebook.cells())).toEqual([6, 5, 3]);
  expect(await exported(notebook, "markdown")).toMatch(/may no longer follow.*old/s);
  await expect(notebook.drop(1)).rejects.toThrow("Cell 6 took its place");

  expect((await notebook.replay()).renewed).toEqual([
    { number: 6, now: 7 },
    { number: 3, now: 8 },
  ]);
  expect((await notebook.cells()).map(shownBy)).toEqual(["", "", "new"]);
  expect(await exported(notebook, "markdown")).not.toContain("no longer");
  const trajectory = await notebook.trajectory();
  expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
  expect(trajectory.steps.filter(({ extra }) => extra.rolled_back)).toEqual([]);
  const { extra } = trajectory.steps.find(({ message }) => message === "A tpyo");
  expect(extra.left_notebook).toBe(true);
  await notebook.revert("k1");
  expect(numbers(await notebook.cells())).toEqual([1, 2, 3, 4]);
});

test("a turn that is taken back is marked whole, until that is undone", async () => {
  const { notebook } = await testNotebook();
  const undone = async () =>
    (await notebook.trajectory()).steps.flatMap((step) =>
      step.extra.rolled_back ? step.message : [],
    );
  await notebook.record({ steps: [{ text: "Hello." }] }, { prompt: "First" });
  await notebook.checkpoint("start");
  await notebook.record({ steps: [{ text: "Hmm." }] }, { prompt: "Second" });
  await notebook.revert("start", { agent: "Agent" });
  expect(await undone()).toEqual([]);
  await notebook.record({ steps: [{ text: "Done." }] });
  await notebook.revert("start");
  expect(await undone()).toEqual(["Second", "Hmm.", "Done."]);
  await notebook.undo();
  expect(await undone()).toEqual([]);
});

test("a cell that ran after a restart is marked as not following", async () => {
  const { notebook } = await testNotebook();
  await notebook.run("x = 1");
  await notebook.restart();
  await notebook.run("x");
  expect([numbers(staleCells(await notebook.cells())), notebook.variablesLost]).toEqual([
    [2],
    "restart",
  ]);
});

test("cells sent at once run in order, and a listener sees their output as it comes", async () => {
  const { notebook } = await testNotebook();
  const seen = [];
  notebook.subscribe((event) => seen.push(event.progress?.cell?.outputs[0]?.text));
  const hanging = notebook.run(`n = 0\n${HANG}`);
  const cells = Promise.all(Array.from({ length: 9 }, () => notebook.run("n += 1\nn")));
  const withdrawn = notebook.run("n = 99", { signal: AbortSignal.timeout(1) });
  await expect(withdrawn).rejects.toMatchObject({ code: "cancelled" });
  await until(() => expect(seen).toContain("up\n"));
  notebook.interrupt();
  expect((await hanging).status).toBe("interrupted");
  expect((await cells).map((cell) => cell.number - Number(shownBy(cell)))).toEqual(
    Array(9).fill(1),
  );
});

test("bad input gets a code and advice, and a refused cell takes no number", async () => {
  const { notebook, where } = await testNotebook();
  await notebook.checkpoint("Loaded");
  await expect(notebook.revert("k9")).rejects.toMatchObject({
    code: "unknown_checkpoint",
    message: expect.stringContaining("k1 (Loaded)"),
  });
  await expect(notebook.openBranch("nope")).rejects.toMatchObject({ code: "unknown_branch" });
  await expect(notebook.edit(3, "1")).rejects.toMatchObject({ code: "unknown_cell" });
  await expect(notebook.run("1", { language: "r" })).rejects.toMatchObject({
    code: "RUNTIME_NOT_ENABLED",
  });
  await expect(
    openNotebook({ ...where, session: "t", runtime: "/no/python" }),
  ).rejects.toMatchObject({ code: "RUNTIME_NOT_FOUND" });
  await expect(openNotebook({ ...where, workspace: "/no/folder" })).rejects.toMatchObject({
    code: "no_workspace",
  });
  expect((await notebook.run("1")).number).toBe(1);
  expect((await notebook.trajectory()).steps.filter(({ tool_calls }) => tool_calls)).toHaveLength(
    1,
  );
});

test("closing ends a running cell and its kernel, and only needed snapshots are kept", async () => {
  const { notebook, where } = await testNotebook();
  const pid = Number(shownBy(await notebook.run("import os\nos.getpid()")));
  const running = notebook.run(HANG);
  await isUp(notebook);
  await notebook.close();
  expect([(await running).status, isAlive(pid)]).toEqual(["interrupted", false]);
  await expect(notebook.run("1")).rejects.toMatchObject({ code: "closed" });
  for (const _ of [1, 2, 3]) {
    const again = await openNotebook(where);
    await again.variables();
    await again.close();
  }
  expect(await (await open(where)).runtimes.snapshots()).toHaveLength(2);
});

test("a move that was cut off before the files is finished at the next opening", async () => {
  const { notebook, where, workspace } = await testNotebook();
  const first = shownBy(await notebook.run(CHANGE));
  await notebook.checkpoint();
  await notebook.run(CHANGE);
  vi.spyOn(notebook.runtimes, "restart").mockRejectedValueOnce(new Error("killed"));
  await expect(notebook.revert("k1")).rejects.toThrow("killed");
  const record = join(where.root, "notebooks/s/record.jsonl");
  const atKill = readFileSync(record);
  await notebook.close();
  writeFileSync(record, atKill);
  const again = await open(where);
  expect(again.recovery.restore.restored.files).toBe(true);
  expect(readFileSync(join(workspace, "x.txt"), "utf8")).toBe(first);
  expect(shownBy(await again.run("x"))).toBe(first);
});

test("an agent's code never runs outside the sandbox, even in a replay or a restore", async (context) => {
  needsSandbox(context);
  const { notebook, top } = await testNotebook();
  writeFileSync(join(top, "secret"), "");
  await notebook.run("mine = 41");
  const cell = await notebook.run(`import os\nsees = os.path.exists('${top}/secret')\nmine, sees`, {
    agent: "A",
  });
  expect(shownBy(cell)).toBe("(41, False)");
  await notebook.setSandbox(false);
  expect(notebook.variablesLost).toBe("sandbox");
  await notebook.replay();
  expect(shownBy(await notebook.run("sees"))).toBe("False");
  await notebook.checkpoint("inside");
  await notebook.setSandbox(false);
  expect((await notebook.revert("inside")).restored.variables).toBe(true);
  expect(notebook.runtimes.confinement.sandbox).toBe(true);
});

test("a notebook file keeps its prose, ids, tags and skipped cells in place", async () => {
  const { notebook } = await testNotebook();
  const old = [{ output_type: "stream", name: "stdout", text: ["from the file\n"] }];
  const attachments = { "dot.png": { "image/png": "AAAA" } };
  const cells = [
    { cell_type: "markdown", source: "# Title ![](attachment:dot.png)", attachments },
    "1 / 0",
    { source: "while True: pass", metadata: { tags: ["skip-execution"] }, outputs: old },
    { cell_type: "raw", source: "as it is", colour: "red" },
    HANG,
    "2",
  ];
  const running = notebook.runFile(
    notebookOf(cells, { language_info: { name: "python", version: "2.7" } }),
  );
  await until(() => expect(notebook.progress.cell?.outputs[0]?.text).toBe("up\n"));
  notebook.interrupt();
  expect(await running).toEqual({
    cells: 6,
    ran: 2,
    failed: [2, 5],
    notReached: 1,
    warnings: ["c3: field_ignored: colour"],
  });
  const file = JSON.parse(await exported(notebook, "python"));
  expect(file.metadata.language_info.version).toMatch(/^3\./);
  expect(file.cells).toMatchObject([
    { id: "c0", cell_type: "markdown", attachments },
    { id: "c1", execution_count: 2, outputs: [{ ename: "ZeroDivisionError" }] },
    { id: "c2", execution_count: null, metadata: { tags: ["skip-execution"] }, outputs: old },
    { id: "c3", cell_type: "raw", source: ["as it is"] },
    { id: "c4" },
    { id: "c5", execution_count: null },
  ]);
});

test("a display update shows in the earlier cell, on its own branch alone", async () => {
  const { notebook } = await testNotebook();
  await notebook.run("bar = display('first', display_id=True)");
  await notebook.checkpoint();
  await notebook.run("bar.update('second')");
  expect(shownBy((await notebook.cells())[0])).toBe("'second'");
  await notebook.fork("k1");
  expect(shownBy((await notebook.cells())[0])).toBe("'first'");
});

test("a key reaches no export, but stays in the record", async () => {
  const { notebook } = await testNotebook();
  const key = `ghp_${"Ab3".repeat(12)}`;
  await notebook.run(`print('${key}')`);
  const trajectory = await notebook.trajectory();
  const documents = [
    await exported(notebook, "ipynb"),
    await exported(notebook, "html"),
    JSON.stringify(trajectory),
  ];
  expect([documents.some((text) => text.includes(key)), trajectory.extra.masked]).toEqual([
    false,
    3,
  ]);
  expect(shownBy((await notebook.cells())[0])).toBe(key);
});

async function pooled(pool, count) {
  const { root, workspace, runtime } = places();
  const registry = await openRegistry({ root, startKernel });
  onTestFinished(() => registry.close());
  const shared = { registry, workspace, runtime, pool, store: createMemoryStore() };
  const notebooks = [];
  for (let at = 0; at < count; at++) notebooks.push(await open({ ...shared, session: `s${at}` }));
  const live = () => registry.usage(runtime).idle + registry.usage(runtime).running;
  return { notebooks, registry, live };
}

test("a pool caps the kernels, and each notebook still has its own variables", async () => {
  const { notebooks, registry, live } = await pooled(new KernelPool({ max: 2 }), 5);
  let most = 0;
  registry.subscribe(() => (most = Math.max(most, live())));
  await Promise.all(notebooks.map((notebook, at) => notebook.run(`n = ${at}`)));
  const cells = await Promise.all(notebooks.map((notebook) => notebook.run("n")));
  expect([cells.map(shownBy).join(), most]).toEqual(["0,1,2,3,4", 2]);
});

test("idle kernels are stopped, unless that would lose a variable", async () => {
  const { notebooks, live } = await pooled(new KernelPool({ max: 1, idleMs: 50 }), 2);
  await notebooks[0].run("n = 1");
  await until(() => expect(live()).toBe(0));
  await notebooks[0].run("lazy = iter(each for each in [n])");
  await expect(notebooks[1].run("1")).rejects.toMatchObject({ code: "too_many_kernels" });
  expect(shownBy(await notebooks[0].run("n = next(lazy); del lazy; n"))).toBe("1");
  expect(shownBy(await notebooks[1].run("2"))).toBe("2");
});
