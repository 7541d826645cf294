import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Demo, openDemo } from "../src/demo.ts";
import { startServer } from "../src/server/start.ts";

const ROUND_TRIPS = 500;
const LONG_SESSION_CELLS = 5000;

const IPYKERNEL = `
import json, time
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel()
times = []
for _ in range(${2 * ROUND_TRIPS}):
    start = time.perf_counter()
    client.execute_interactive("1 + 1", output_hook=lambda message: None)
    times.append(1000 * (time.perf_counter() - start))
manager.shutdown_kernel(now=True)
print(json.dumps(times))`;

const prefix = process.env.BENCHWORK_CONDA_ENV;
if (!prefix) throw new Error("Set BENCHWORK_CONDA_ENV to a conda environment that has ipykernel");
const python = join(prefix, "bin/python");
const results: Record<string, number> = {};

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function median(times: number[]): number {
  return Number(times.toSorted((a, b) => a - b)[times.length >> 1]?.toFixed(2));
}

/** The first half warms up. */
async function roundTrip(demo: Demo): Promise<number> {
  const { notebook } = await demo.sessions.create();
  const times: number[] = [];
  while (times.length < 2 * ROUND_TRIPS)
    times.push(await milliseconds(() => notebook.run("1 + 1")));
  return median(times.slice(ROUND_TRIPS));
}

async function longSession(demo: Demo): Promise<void> {
  const { notebook } = await demo.sessions.create();
  for (let n = 1; n <= LONG_SESSION_CELLS; n++) {
    await notebook.run(`values = [n * ${n} for n in range(10)]\nprint(*values, sep="\\n")`);
  }
  const { url, server } = await startServer(demo, 0, "dist/web");
  const executablePath =
    process.env.BENCHWORK_CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim();
  // Loaded late, so that it is not counted in the peak of memory.
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const [opens, runs]: [number[], number[]] = [[], []];
  for (let last = LONG_SESSION_CELLS; last < LONG_SESSION_CELLS + 5; last++) {
    const page = await browser.newPage();
    const finished = (cell: number): Promise<unknown> =>
      page.waitForFunction((id) => document.getElementById(id), `receipt-${cell}`);
    opens.push(await milliseconds(() => page.goto(url).then(() => finished(last))));
    await page.locator(".cm-content").fill("1 + 1");
    runs.push(
      await milliseconds(() => page.keyboard.press("Shift+Enter").then(() => finished(last + 1))),
    );
    await page.close();
  }
  await browser.close();
  server.close();
  results["open 5,000 cells, cold cache (ms)"] = median(opens);
  results["then Shift+Enter to result on screen (ms)"] = median(runs);
}

async function largeOutputs(demo: Demo): Promise<void> {
  const { notebook } = await demo.sessions.create();
  for (let n = 0; n < 150; n++) await notebook.run("import os\nprint(os.urandom(10**6).hex())");
  for await (const _ of notebook.streamTrajectory());
  for (const format of ["python", "html", "bundle"])
    for await (const _ of await notebook.export({ format }));
  results["150 cells of 2 MB, peak (MiB)"] = Math.round(process.resourceUsage().maxRSS / 1024);
}

const folder = mkdtempSync(join(tmpdir(), "demo-bench-"));
const peerEnv = { ...process.env, PATH: `${join(prefix, "bin")}:${process.env.PATH}` };
const peer = execFileSync(python, ["-c", IPYKERNEL], { env: peerEnv, stdio: "pipe" });
results["round trip, ipykernel (ms)"] = median(JSON.parse(peer.toString()).slice(ROUND_TRIPS));

for (const [store, db] of Object.entries({
  memory: undefined,
  "a SQLite file": join(folder, "demo.db"),
})) {
  const demo = await openDemo({ db, dataDir: folder });
  try {
    await demo.runtimes.enable(python);
    results[`round trip, ${store} (ms)`] = await roundTrip(demo);
    await (db ? longSession : largeOutputs)(demo);
  } finally {
    await demo.close();
  }
}
rmSync(folder, { recursive: true });
console.table(results);
