// Runs each notebook given as an argument unbroken, and again with a snapshot and a restore into a
// new kernel after every cell. Cells that differ between two unbroken runs are not compared.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { openRegistry } from "../dist/index.js";
import { startKernel } from "../dist/kernel.js";
import { succeed } from "./timing.ts";

const tools = process.env.BENCHWORK_CONDA_ENV;
if (!tools) throw new Error("Set BENCHWORK_CONDA_ENV to a conda env with pandas and matplotlib.");

const dir = mkdtempSync(join(tmpdir(), "bench-"));
const [cwd, python] = [join(dir, "work"), join(tools, "bin/python")];
const registry = await openRegistry({ root: join(dir, "root"), startKernel });
const SEED = "import random, numpy; random.seed(0); numpy.random.seed(0); del random, numpy";
const LEFT_OUT = /^\s*(!|%%?timeit|%(pip|conda))|fetch_\w+|load_dataset|urlopen|\(['"]https?:/m;
const totals = { notebooks: 0, snapshots: 0, reporting: 0, compared: 0, differing: 0, silent: 0 };

async function play(file: string, cells: string[], restores: boolean): Promise<string[][]> {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  const data = join(dirname(file), "data");
  if (existsSync(data)) cpSync(data, join(cwd, "data"), { recursive: true });
  const session = registry.session("notebook", { cwd, sandbox: true });
  await succeed(session.bind("python", python));
  await session.run("python", SEED);
  const results: string[][] = [];
  for (const code of cells) {
    const { outputs } = await session.run("python", code);
    const shown = JSON.stringify(outputs, (key, value) => (key === "traceback" ? [] : value));
    results.push([shown.replace(/0x[0-9a-f]{6,}/g, "")]);
    if (!restores) continue;
    const { id } = await succeed(session.snapshot());
    await session.restart();
    const { skipped } = await succeed(session.restore(id));
    results.at(-1)?.push(...skipped.map(({ name, reason }) => `${name}: ${reason}`));
    await session.deleteSnapshots();
  }
  await session.close({ forget: true });
  return results;
}

try {
  await registry.enable(python);
  for (const file of process.argv.slice(2)) {
    const notebook: { cells: { cell_type: string; source: string | string[] }[] } = JSON.parse(
      readFileSync(file, "utf8"),
    );
    const cells = notebook.cells
      .flatMap(({ cell_type, source }) => (cell_type === "code" ? [source].flat().join("") : []))
      .filter((code) => code.trim() && !LEFT_OUT.test(code));
    const [first, second] = [await play(file, cells, false), await play(file, cells, false)];
    let hasReported = false;
    for (const [at, [shown, ...reports]] of (await play(file, cells, true)).entries()) {
      const [place, expected] = [`${basename(file)}, cell ${at + 1}`, first[at]?.[0]];
      const isStable = expected === second[at]?.[0];
      if (isStable) totals.compared++;
      if (isStable && shown !== expected) {
        totals.differing++;
        if (!hasReported) totals.silent++;
        console.log(`${place} differs:\n  ${expected?.slice(0, 300)}\n  ${shown?.slice(0, 300)}`);
      }
      totals.snapshots++;
      if (reports.length === 0) continue;
      hasReported = true;
      totals.reporting++;
      console.log(`${place} reports ${reports.join("; ")}`);
    }
    totals.notebooks++;
    console.log(JSON.stringify(totals));
  }
} finally {
  await registry.close();
  rmSync(dir, { recursive: true });
}
