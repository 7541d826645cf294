import { execFile, execFileSync, spawn } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { discoverInterpreters, openRegistry, type Registry } from "../dist/index.js";
import { startKernel } from "../dist/kernel.js";
import { printTable, report, type Task, timed } from "./timing.ts";

const tools = process.env.BENCHWORK_CONDA_ENV;
if (!tools) throw new Error("Set BENCHWORK_CONDA_ENV to a conda env with python, pip, uv and R.");

const run = promisify(execFile);
const dir = realpathSync(mkdtempSync(join(tmpdir(), "bench-")));

/** The two sides take turns after a warm-up, so that other load falls on both. */
async function compare(
  task: string,
  ours: Task,
  peer: string,
  theirs: Task,
  target: string,
  rounds = 9,
): Promise<void> {
  const [own, other]: [number[], number[]] = [[], []];
  for (let round = 0; round <= rounds; round++) {
    const times = [await timed(ours), await timed(ours), await timed(ours)];
    const peerTime = await timed(theirs);
    if (round === 0) continue;
    own.push(...times);
    other.push(peerTime);
  }
  report(task, own, peer, other, target);
}

function makeVenvs(count: number): { workspace: string; pythons: string[]; discover: Task } {
  const workspace = join(dir, `${count}`);
  const pythons = Array.from({ length: count }, (_, index) => {
    cpSync(join(dir, "template"), join(workspace, `v${index}`), {
      recursive: true,
      verbatimSymlinks: true,
    });
    return join(workspace, `v${index}/bin/python`);
  });
  // An empty home and PATH leave the venvs and the fixed system locations.
  const machine = { env: { HOME: join(dir, "home") } };
  async function discover(): Promise<void> {
    const found = await discoverInterpreters({ workspace, machine });
    const runnable = found.filter(({ envId, runnable }) => runnable && envId.startsWith(workspace));
    if (runnable.length !== count) throw new Error(`Found ${runnable.length} of ${count} venvs.`);
  }
  return { workspace, pythons, discover };
}

async function benchmarkDiscovery(): Promise<void> {
  execFileSync("python3", ["-m", "venv", "--without-pip", join(dir, "template")]);
  const [hundred, thousand] = [makeVenvs(100), makeVenvs(1000)];
  const limit = pLimit(8);
  const question = "import json, sys; print(json.dumps([sys.version, sys.prefix]))";
  const spawnEach: Task = () =>
    Promise.all(hundred.pythons.map((python) => limit(() => run(python, ["-I", "-c", question]))));
  await compare(
    "Discover 100 venvs",
    hundred.discover,
    "one spawn each, 8 at a time",
    spawnEach,
    "at least 50",
  );
  await compare(
    "Discover 100 venvs",
    hundred.discover,
    "ours, 1,000 venvs",
    thousand.discover,
    "at most 12",
  );

  // uv runs a shim afresh each time, so it gets the real directories, whose answers it caches.
  const found = (await discoverInterpreters()).filter(({ language }) => language === "python");
  const PATH = [...new Set(found.map(({ envId }) => dirname(envId)))].join(":");
  const env = { ...process.env, PATH, UV_CACHE_DIR: join(dir, "uv") };
  const uv: Task = () =>
    run(join(`${tools}`, "bin/uv"), ["python", "list", "--offline", "--only-installed"], {
      env,
      cwd: dir,
    });
  await compare(
    `Whole discovery, ${found.length} Pythons`,
    () => discoverInterpreters({ machine: { env } }),
    "cached `uv python list`",
    uv,
    "at least 1",
    21,
  );
}

/** A first result and 100 more from a new session, in turns with the same from a new ipykernel. */
async function benchmarkKernels(registry: Registry, python: string): Promise<void> {
  const script = fileURLToPath(new URL("time_ipykernel.py", import.meta.url));
  const peer = spawn(python, [script], { cwd: dir, stdio: ["pipe", "pipe", "ignore"] });
  const answers = createInterface(peer.stdout)[Symbol.asyncIterator]();
  const [ours, theirs]: [number[][], number[][]] = [[], []];
  for (let round = 0; round <= 9; round++) {
    const session = registry.session(`bench-${round}`, { cwd: dir });
    await session.bind("python", python);
    async function cell(): Promise<void> {
      const { jupyterOutputs } = await session.run("python", "1 + 1");
      if (jupyterOutputs.length !== 1) throw new Error("The cell gave no result.");
    }
    const times = [];
    for (let count = 0; count <= 100; count++) times.push(await timed(cell));
    if (!(await session.run("python", "get_ipython()")).ok) throw new Error("IPython is missing.");
    await session.close();
    ours.push(times);
    peer.stdin.write("\n");
    theirs.push(JSON.parse((await answers.next()).value));
  }
  peer.stdin.end();
  const firsts = (rounds: number[][]): number[] => rounds.slice(1).flatMap((t) => t.slice(0, 1));
  const laters = (rounds: number[][]): number[] => rounds.slice(1).flatMap((t) => t.slice(1));
  report("First result of a session", firsts(ours), "ipykernel", firsts(theirs), "at least 2.5");
  report("Each later cell", laters(ours), "ipykernel", laters(theirs), "at least 2");
}

async function benchmarkRegistry(): Promise<void> {
  const registry = await openRegistry({ root: join(dir, "root"), startKernel });
  const [python, r] = [join(`${tools}`, "bin/python"), join(`${tools}`, "bin/R")];
  for (const runtime of [python, r]) await registry.enable(runtime);
  const count = async (runtime: string): Promise<number> =>
    (await registry.packages(runtime)).length;
  const pip: Task = () =>
    run(python, ["-m", "pip", "list", "--format=json", "--disable-pip-version-check"]);
  await compare(
    `List ${await count(python)} Python packages`,
    () => count(python),
    "`pip list`",
    pip,
    "at least 20",
  );
  const installed: Task = () =>
    run(r, ["--vanilla", "--no-echo", "-e", "x <- installed.packages()"]);
  await compare(
    `List ${await count(r)} R packages`,
    () => count(r),
    "`installed.packages()`",
    installed,
    "none",
  );

  await benchmarkKernels(registry, python);
  await registry.close();
}

try {
  await benchmarkDiscovery();
  await benchmarkRegistry();
} finally {
  rmSync(dir, { recursive: true });
}

printTable();
