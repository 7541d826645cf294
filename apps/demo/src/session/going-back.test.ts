import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { startJupyter } from "../../../../packages/runtime-registry/src/testing/jupyter-server.ts";
import {
  bareVenv,
  demoFile,
  handleOf,
  PYTHON,
  pythonSession,
  shownBy,
  spawnDemo,
  tempDir,
  testDemo,
  testSession,
} from "../testing/setup.ts";
import { exportBranch } from "./documents.ts";

const WHOLE = { restored: { variables: true, files: true }, missing: [], problems: [] };
const CHANGE = "import random\nx = random.random()\nopen('x.txt', 'w').write(repr(x))\nx";
const SLOW_TO_SAVE = `import time
class Slow:
  def __getstate__(self): open('saving', 'w').close(); time.sleep(0.5)
slow = Slow()`;
const STATE = "globals().get('x'), __import__('os').path.exists('x.txt') and open('x.txt').read()";

test("after any moves, variables and files are what they were at that point", async () => {
  const kinds = fc.constantFrom(
    "cell",
    "cell",
    "checkpoint",
    "fork",
    "revert",
    "undo",
    "openBranch",
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(kinds, fc.nat()), { minLength: 14, maxLength: 14 }),
      async (steps) => {
        const { act, run, view, session, demo } = await pythonSession();
        const probe = async () => shownBy(await session.kernels.runtimes.run("python", STATE));
        await run("pass");
        await act("checkpoint");
        const stateAfter = new Map([[1, await probe()]]);
        for (const [kind, choice] of steps) {
          const { checkpoints, branches, branchId } = await view();
          const pick = (list) => list[choice % list.length].id;
          if (kind === "cell") stateAfter.set((await run(CHANGE)).revision, await probe());
          else if (
            kind !== "undo" ||
            checkpoints.some((each) => each.revert && each.branchId === branchId)
          ) {
            await act(kind, { checkpointId: pick(checkpoints), branchId: pick(branches) });
          }
          const { revisions, variablesLost } = await view();
          expect([await probe(), variablesLost]).toEqual([stateAfter.get(revisions.at(-1)), null]);
        }
        await demo.close();
      },
    ),
    { seed: 16, numRuns: 2, endOnFailure: true },
  );
});

test("a move names what it could not bring back, and later ones still do", async () => {
  const { act, run } = await pythonSession();
  await run("n = 1\nrows = (n for n in [1])");
  const first = await act("checkpoint");
  expect(first.unsaved).toMatchObject([{ name: "rows" }]);
  expect(await act("revert", first)).toMatchObject({ ...WHOLE, missing: [{ name: "rows" }] });
  expect((await act("checkpoint")).unsaved).toMatchObject([{ name: "rows" }]);
  expect(await act("replay")).toMatchObject({ fromSnapshot: 0, replayed: 1 });
  expect(shownBy(await run("list(rows)"))).toBe("[1]");
  await act("revert", first);
  await run("rows = [1]");
  expect((await act("checkpoint")).unsaved).toEqual([]);
});

test("a replay starts from the nearest snapshot, and names what differs or is skipped", async () => {
  const { act, run } = await pythonSession();
  const drawn = shownBy(await run("import os, random\nkept = random.random()\nkept"));
  await act("checkpoint");
  await run("open('later.txt').read()");
  await run("open('later.txt', 'w').close()\nos.urandom(8)");
  await run("object()");
  await run("class Page:\n  _repr_html_ = lambda _: os.urandom(8).hex()\nPage()");
  await run("os._exit(1)");
  expect(await act("replay")).toMatchObject({
    fromSnapshot: 1,
    replayed: 4,
    differing: [
      { number: 2, difference: "failed before, and worked now" },
      { number: 3, difference: "gave other output" },
      { number: 5, difference: "gave other output" },
    ],
    skipped: [{ number: 6, reason: "it ended its kernel" }],
  });
  expect(shownBy(await run("kept"))).toBe(drawn);
});

test("files that are too large to save are left alone, and the move says so", async () => {
  const { act, run, session } = await pythonSession();
  await run("x = 1");
  const start = await act("checkpoint");
  await run("x = 2\nopen('big', 'wb').truncate(5 * 2**30)");
  const { restored, problems } = await act("revert", start);
  expect([restored, problems]).toEqual([
    { variables: true, files: false },
    [expect.stringContaining("limit")],
  ]);
  expect([shownBy(await run("x")), existsSync(join(session.workspace.path, "big"))]).toEqual([
    "1",
    true,
  ]);
});

test("a branch's files that could not be restored are kept as a checkpoint", async () => {
  const { act, run, session } = await pythonSession();
  const start = await act("checkpoint");
  const drawn = shownBy(await run(CHANGE));
  const other = await act("fork", start);
  await run("open('big', 'wb').truncate(5 * 2**30)");
  expect((await act("openBranch", { branchId: session.id })).problems.at(-1)).toContain("k2");
  await run("__import__('os').remove('big')");
  await act("openBranch", other);
  await act("fork", { checkpointId: "k2" });
  expect(shownBy(await run(STATE))).toBe(`(${drawn}, '${drawn}')`);
});

test("a file that is uploaded during a move is not lost", async () => {
  const { act, run, session } = await pythonSession();
  const start = await act("checkpoint");
  await run(SLOW_TO_SAVE);
  const moved = act("revert", start);
  await vi.waitUntil(() => existsSync(join(session.workspace.path, "saving")), 60_000);
  await act("upload", { name: "new.csv", bytes: Buffer.from("a") });
  await moved;
  expect(readdirSync(session.workspace.path)).toEqual(["new.csv"]);
});

test("a move that was cut off before the files is finished at the next start", async () => {
  const dataDir = tempDir();
  const options = { db: join(dataDir, "s.db"), dataDir };
  const { act, run, session, demo } = await pythonSession(options);
  const first = shownBy(await run(CHANGE));
  const start = await act("checkpoint");
  await run(CHANGE);
  vi.spyOn(session.kernels, "restart").mockRejectedValue(new Error("killed"));
  await expect(act("revert", start)).rejects.toThrow("killed");
  await demo.close();
  const { recovery } = await handleOf(await testDemo(options), session.id).view();
  expect(recovery.restore.restored.files).toBe(true);
  expect(readFileSync(join(session.workspace.path, "x.txt"), "utf8")).toBe(first);
});

test("snapshots outlast kill -9, and go with their session", async () => {
  const data = tempDir();
  const flags = ["--db", join(data, "s.db"), "--data", data];
  let demo = await spawnDemo(flags);
  await demo.call("POST", "/runtimes/enable", { runtime: bareVenv() });
  const { id } = await demo.call("POST", "/sessions");
  const call = (method, path, body) => demo.call(method, `/sessions/${id}${path}`, body);
  const run = async (code) => shownBy(await call("POST", "/cells", { language: "python", code }));
  const first = await run(CHANGE);
  const { checkpointId } = await call("POST", "/checkpoints", {});
  const second = await run(CHANGE);
  await call("POST", "/fork", { checkpointId, name: "other" });
  await demo.stop("SIGKILL");

  demo = await spawnDemo(flags);
  expect(await call("PUT", "/branch", { branchId: id })).toMatchObject(WHOLE);
  await demo.stop("SIGKILL");

  // Leaving the branch with an empty kernel must not cost it its variables.
  demo = await spawnDemo(flags);
  expect(await call("PUT", "/branch", { branchId: "other" })).toMatchObject(WHOLE);
  expect(await call("PUT", "/branch", { branchId: id })).toMatchObject(WHOLE);
  expect(await run(STATE)).toBe(`(${second}, '${second}')`);
  expect(await call("POST", "/revert", { checkpointId })).toMatchObject(WHOLE);
  expect(readFileSync(join(data, "workspaces", id, "x.txt"), "utf8")).toBe(first);
  const stored = () => readdirSync(join(data, "runtimes/snapshots"), { recursive: true });
  expect(stored()).not.toEqual([]);
  await call("DELETE", "");
  expect(stored()).toEqual([]);
});

test("a checkpoint of format 0001 works by replay", async () => {
  const dataDir = tempDir();
  copyFileSync(demoFile("fixtures/format-0001.db"), join(dataDir, "s.db"));
  const demo = await testDemo({ db: join(dataDir, "s.db"), dataDir });
  const [{ id }] = await demo.sessions.list();
  const { act, view } = handleOf(demo, id);
  await act("useRuntime", {
    language: "python",
    runtimeId: (await demo.runtimes.enable(PYTHON)).envId,
  });
  expect(await act("revert", { checkpointId: "k1" })).toMatchObject({
    restored: { variables: false, files: false },
    problems: ["No snapshot was taken at that point."],
  });
  expect((await view()).variablesLost).toBe("branch");
  expect((await act("replay")).replayed).toBe((await view()).revisions.length);
  expect((await view()).variablesLost).toBeNull();
});

test("a session on a Jupyter server goes back by replay, and can be bundled", async ({ skip }) => {
  const tools = process.env.BENCHWORK_CONDA_ENV;
  skip(!tools, "needs Jupyter: set BENCHWORK_CONDA_ENV");
  const { address, stop } = await startJupyter(tools, { token: "" });
  onTestFinished(stop);
  const { demo, session, act, run } = await testSession();
  await demo.runtimes.addServer(address, {});
  const { envId } = await demo.runtimes.enable(`${address}/kernelspecs/python3`);
  await act("useRuntime", { language: "python", runtimeId: envId });
  await run("x = 1");
  const start = await act("checkpoint");
  await run("x = 2");
  const { problems, missing } = await act("revert", start);
  expect(`${problems}`.match(/on a server/g)).toHaveLength(1);
  expect(missing).toMatchObject([{ name: "the server's files" }]);
  await act("replay");
  expect(shownBy(await run("x"))).toBe("1");
  const bundle = join(tempDir(), "bundle.zip");
  await writeFile(bundle, await exportBranch(session, demo.runtimes.registry, "bundle"));
  const read = "import sys, zipfile; print(zipfile.ZipFile(sys.argv[1]).read('packages.json'))";
  expect(`${execFileSync(PYTHON, ["-c", read, bundle])}`).toContain(
    "python (not listed: the runtime is on a server)",
  );
  if (!(await session.kernels.runtimes.confine({ sandbox: true })).ok) return;
  await expect(run("x")).rejects.toThrow("can leave the sandbox");
});
