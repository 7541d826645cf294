// docs/benchmarks/notebook-session.md has the method. Name parts to run only those.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { openRegistry, type Session } from "@benchwork/runtime-registry";
import { startKernel } from "@benchwork/runtime-registry/kernel";
import { median, timed } from "../../runtime-registry/bench/timing.ts";
import { distil } from "../src/hand-over/distil.ts";
import { KernelPool, type Notebook, type OpenNotebookOptions, openNotebook } from "../src/index.ts";
import type { CodeCell } from "../src/record/entries.ts";

const tools = process.env.BENCHWORK_CONDA_ENV;
if (!tools) throw new Error("Set BENCHWORK_CONDA_ENV to an environment that has pandas.");
const top = mkdtempSync(join(tmpdir(), "benchwork-bench-"));
const [root, rich, bare] = [
  join(top, "root"),
  join(tools, "bin/python"),
  join(top, "venv/bin/python"),
];
execFileSync(rich, ["-m", "venv", "--without-pip", join(top, "venv")]);
const registry = await openRegistry({ root, startKernel });
setFlagsFromString("--expose-gc");
const collect: () => void = runInNewContext("gc");
const show = (what: string, ...figures: (number | string)[]): void =>
  console.log(
    `${what}: ${figures.map((each) => (typeof each === "number" ? each.toFixed(2) : each)).join(" ")}`,
  );

function folder(name: string): string {
  mkdirSync(join(top, name), { recursive: true });
  return join(top, name);
}

const open = (session: string, runtime: string, more?: OpenNotebookOptions): Promise<Notebook> =>
  openNotebook({ root, registry, session, runtime, workspace: folder(session), ...more });

/** The peer: the same kernel, with nothing tracked or recorded. */
async function unrecorded(name: string, runtime: string): Promise<Session> {
  await registry.enable(runtime);
  const session = registry.session(name, { cwd: folder(name) });
  await session.bind("python", runtime);
  return session;
}

async function recording(): Promise<void> {
  const [notebook, plain, tracked] = [
    await open("long", bare),
    await unrecorded("plain", bare),
    await unrecorded("tracked", bare),
  ];
  const code = (n: number): string => `x = ${n}\nx + 1`;
  for (let n = 0; n < 10_000; n++) await notebook.run(code(n));
  const times: number[][] = [[], [], []];
  for (let n = 0; n < 2000; n++) {
    times[0]?.push(await timed(() => plain.run("python", code(n))));
    times[1]?.push(
      await timed(() => tracked.run("python", code(n), { trackFiles: true, trackEffects: true })),
    );
    times[2]?.push(await timed(() => notebook.run(code(n))));
  }
  const [alone = 0, withTracking = 0, whole = 0] = times.map((each) => median(each.slice(1000)));
  show(
    "A cell at 10,000 cells, ms",
    alone,
    "unrecorded,",
    withTracking - alone,
    "tracking,",
    whole - withTracking,
    "recording",
  );
  await Promise.all([notebook.close(), plain.close(), tracked.close()]);
  const opens: number[] = [];
  for (let n = 0; n < 5; n++) {
    const start = performance.now();
    const again = await open("long", bare);
    opens.push(performance.now() - start);
    await again.close();
  }
  show("Reopening 12,000 cells, ms", median(opens));
}

async function manySessions(): Promise<void> {
  const pool = new KernelPool({ max: 8 });
  const notebooks: Notebook[] = [];
  for (let n = 0; n < 200; n++) notebooks.push(await open(`s${n}`, bare, { pool }));
  let most = 0;
  const stop = registry.subscribe(() => {
    most = Math.max(most, registry.usage(bare).idle + registry.usage(bare).running);
  });
  for (let round = 0; round < 4; round++) {
    const answer = async (notebook: Notebook, n: number): Promise<void> => {
      const { jupyterOutputs } = await notebook.run(
        `total = ${round ? "total + 1000" : n}; print(total)`,
      );
      if (Object(jupyterOutputs[0]).text !== `${n + 1000 * round}\n`)
        throw new Error(`Session ${n} answered wrongly.`);
    };
    const time = await timed(() => Promise.all(notebooks.map(answer)));
    collect();
    show(
      `200 sessions, round ${round + 1}`,
      time / 1000,
      "s,",
      process.memoryUsage().heapUsed / 2 ** 20,
      `MiB of heap, at most ${most} kernels`,
    );
  }
  stop();
  for (const notebook of notebooks) await notebook.close({ forget: true });
}

const LARGE = [
  "import numpy as np, pandas as pd",
  "df = pd.DataFrame(np.random.default_rng(1).random((2**23, 16))).add_prefix('c')",
  "df.head()",
  "df.shape",
  "df['key'] = (df.c0 * 10).astype(int)",
  "df.c1.describe()",
  "df.loc[5, 'c2'] = 0",
  "means = df.groupby('key').c3.mean()",
  "df.isna().sum()",
  "print(means.round(3))",
];

async function tracking(): Promise<void> {
  const [own, peer]: [number[], number[]] = [[], []];
  for (let n = 0; n < 5; n++) {
    const [notebook, plain] = [await open(`large${n}`, rich), await unrecorded(`peer${n}`, rich)];
    own.push(
      await timed(async () => {
        for (const code of LARGE) await notebook.run(code);
      }),
    );
    await notebook.close({ forget: true });
    peer.push(
      await timed(async () => {
        for (const code of LARGE) await plain.run("python", code);
      }),
    );
    await plain.close();
  }
  show(
    "Ten cells on a 1 GiB frame, ms",
    median(own),
    "against",
    median(peer),
    "unrecorded, ratio",
    median(own) / median(peer),
  );
}

async function handingOver(): Promise<void> {
  const slow = "sum(n * n for n in range(10**7))";
  const chain = ["a = 1", ...Array(4).fill(`a += ${slow}`)];
  const sessions = {
    "slow dead ends": ["a = 1", ...Array(8).fill(`a + ${slow}`), "print(a)"],
    "every cell needed": [...chain, "print(a)"],
    "a result that differs": [...chain, "a + 1", "import time; print(a, time.time())"],
  };
  for (const [name, cells] of Object.entries(sessions)) {
    const notebook = await open(name, rich, { sandbox: true });
    const once = await timed(async () => {
      for (const code of cells) await notebook.run(code);
    });
    show(
      `Hand-over against one run, ${name}`,
      (await timed(() => notebook.handOver(folder(`${name} out`)))) / once,
    );
    await notebook.close({ forget: true });
  }
  for (const length of [1000, 10_000, 100_000]) {
    const effects = (n: number): object => ({
      reads: [`v${n - 2}`],
      writes: [`v${n}`],
      opened: [],
      named: [],
    });
    const cells = Array.from({ length }, (_, n) => ({
      number: n + 1,
      language: "python",
      code: "",
      effects: effects(n),
    }));
    const times: number[] = [];
    while (times.length < 9)
      times.push(await timed(async () => distil(cells as CodeCell[], new Set([length]))));
    show(`Distilling ${length} cells, ms`, median(times));
  }
}

try {
  for (const [name, part] of Object.entries({ recording, manySessions, tracking, handingOver }))
    if (process.argv.length === 2 || process.argv.includes(name)) await part();
  show("Load", loadavg()[0] ?? 0);
} finally {
  await registry.close();
  rmSync(top, { recursive: true, force: true });
}
