// The sandbox's start, and snapshots beside dill and replay. `--no-replay` spares a minute.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openRegistry, type Session, type SessionOptions } from "../dist/index.js";
import { startKernel } from "../dist/kernel.js";
import { printTable, report, succeed, type Task, timed } from "./timing.ts";

const tools = process.env.BENCHWORK_CONDA_ENV;
if (!tools) throw new Error("Set BENCHWORK_CONDA_ENV to a conda env with pandas and dill.");

const dir = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));
const [root, cwd, python] = [join(dir, "root"), join(dir, "work"), join(tools, "bin/python")];
const registry = await openRegistry({ root, startKernel });

const FRAMES = `import numpy as np, pandas as pd
frames = [pd.DataFrame(np.random.rand(1_250_000, 10)) for _ in range(5)]`;
// dill gets the frames alone, since its dump_module fails on IPython's namespace here.
const DUMP = "with open('session.pkl', 'wb') as file: dill.dump(frames, file)";
const LOAD = "import dill\nwith open('session.pkl', 'rb') as file: frames = dill.load(file)";
const MINUTE = `import time, numpy as np, pandas as pd
means, start = [], time.monotonic()
while time.monotonic() < start + 60: means.append(np.random.rand(10**6).mean())
result = pd.Series(means)`;

async function open(id: string, options: SessionOptions = {}): Promise<Session> {
  const session = registry.session(id, { cwd, ...options });
  await succeed(session.bind("python", python));
  return session;
}

const run = (session: Session, code: string): Promise<unknown> =>
  succeed(session.run("python", code));

async function benchmarkStart(): Promise<void> {
  const sides = [await open("inside", { sandbox: true }), await open("outside")];
  const times: [number[], number[]] = [[], []];
  for (let round = 0; round <= 15; round++) {
    for (const [side, session] of sides.entries()) {
      const time = await timed(() => run(session, "1"));
      if (round > 0) times[side]?.push(time);
      await session.restart();
    }
  }
  report(
    "First result in the sandbox",
    times[0],
    "ours, without it",
    times[1],
    "adds at most 50 ms",
  );
}

const diskUse = (): number =>
  readdirSync(root, { recursive: true, encoding: "utf8" }).reduce(
    (sum, name) => sum + statSync(join(root, name)).size,
    0,
  );

async function benchmarkFrames(sandbox: boolean): Promise<void> {
  const [ours, peer] = [await open("ours", { sandbox }), await open("dill", { sandbox })];
  const times: Record<"save" | "dump" | "restore" | "load" | "start", number[]> = {
    save: [],
    dump: [],
    restore: [],
    load: [],
    start: [],
  };
  for (const session of [ours, peer]) await run(session, FRAMES);
  await run(peer, "import dill");
  let id = "";
  const measure = (name: keyof typeof times, task: Task) => async (): Promise<void> =>
    void times[name].push(await timed(task));
  const saves = [
    measure("save", async () => ({ id } = await succeed(ours.snapshot()))),
    measure("dump", () => run(peer, DUMP)),
  ];
  const loads = [
    measure("restore", () => succeed(ours.restore(id))),
    measure("load", () => run(peer, LOAD)),
  ];
  for (let round = 0; round < 6; round++) {
    await ours.deleteSnapshots();
    rmSync(join(cwd, "session.pkl"), { force: true });
    await run(ours, "pass");
    // The order alternates, since memory that the other side has just freed is quicker to get.
    for (const save of saves.reverse()) await save();
    for (const session of [ours, peer]) await session.restart();
    await measure("start", () => run(peer, "import pandas"))();
    await peer.restart();
    for (const load of loads.reverse()) await load();
    for (const session of [ours, peer]) await run(session, "assert frames[4].size == 12_500_000");
  }
  const where = sandbox ? "sandboxed" : "unconfined";
  report(`Save 500 MB of frames, ${where}`, times.save, "dill", times.dump, "at least 1");
  report(`Restore them, ${where}`, times.restore, "dill", times.load, "at least 1.5");
  report("A new kernel that only imports pandas", times.start, "dill", times.load, "none");
  const before = diskUse();
  await run(ours, "frames[2].iloc[5, 5] = 0; note = 'changed'");
  await succeed(ours.snapshot());
  console.log(
    `A second snapshot added ${((100 * (diskUse() - before)) / before).toFixed(2)}% (target: under 1%).\n`,
  );
  for (const session of [ours, peer]) await session.close({ forget: true });
}

async function benchmarkReplay(): Promise<void> {
  const session = await open("replay");
  // Running the cell in a new kernel is what a replay does.
  const replay = await timed(() => run(session, MINUTE));
  const { id } = await succeed(session.snapshot());
  const times = [];
  for (let round = 0; round < 3; round++) {
    await run(session, "result = result * 2");
    times.push(await timed(() => succeed(session.restore(id))));
  }
  report("Go back over a minute of work", times, "replay", [replay], "at least 70");
}

try {
  mkdirSync(cwd);
  await registry.enable(python);
  await benchmarkStart();
  for (const sandbox of [true, false]) await benchmarkFrames(sandbox);
  if (!process.argv.includes("--no-replay")) await benchmarkReplay();
} finally {
  await registry.close();
  rmSync(dir, { recursive: true });
}
printTable();
