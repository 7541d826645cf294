// Installs each package alone, outside the checkout, by both documented routes, and follows the manuals.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { runDemoCommands } from "./demo-commands.ts";
import { runExamples } from "./examples.ts";
import { blocksOf, manualOf } from "./manual.ts";
import { emptyProject, install, smokeTest } from "./project.ts";
import { type Package, packages, ROOT, run, toolPath } from "./workspace.ts";

// The README's first block holds the demo and test commands, and its last the install from git.
const readme = blocksOf(join(ROOT, "README.md"));
const agentManual = readme.slice(1, -1);
const gitRoute = readme.at(-1)?.code ?? "";

const BROWSER_ENTRIES: Record<string, string> = {
  "notebook-export": ".",
  "atif-export": ".",
  "runtime-registry": "./shapes",
  "syllable-walker": ".",
};

/** With all that it depends on, optional peers apart. */
const BUDGET_MIB: Record<string, number> = {
  "notebook-export": 14,
  "atif-export": 9,
  "runtime-registry": 12,
  "readonly-child": 28,
  "syllable-walker": 21,
};

const scratch = mkdtempSync(join(tmpdir(), "benchwork-installs-"));

function browserKilobytes({ id, name }: Package, project: string): number | undefined {
  const entry = BROWSER_ENTRIES[id];
  if (!entry) return undefined;
  const { outputFiles } = buildSync({
    stdin: { contents: `export * from "${posix.join(name, entry)}"`, resolveDir: project },
    platform: "browser",
    format: "esm",
    bundle: true,
    minify: true,
    write: false,
  });
  return Math.round(gzipSync(outputFiles[0]?.contents ?? "").length / 1000);
}

function mebibytes(dir: string): number {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const bytes = files.reduce(
    (sum, file) => sum + statSync(join(file.parentPath, file.name)).size,
    0,
  );
  return Number((bytes / 2 ** 20).toFixed(1));
}

async function checkTarball(pkg: Package): Promise<object> {
  const manual = manualOf(pkg.dir);
  const project = emptyProject(join(scratch, pkg.id));
  await install(manual, project);
  const tarball = join(project, readdirSync(project).find((name) => name.endsWith(".tgz")) ?? "");
  run(ROOT, toolPath("publint"), "run", "--strict", tarball);
  run(ROOT, toolPath("attw"), tarball);

  const installedMiB = mebibytes(join(project, "node_modules"));
  if (!(installedMiB <= (BUDGET_MIB[pkg.id] ?? 0))) {
    throw new Error(`${pkg.id} installs ${installedMiB} MiB, over its ${BUDGET_MIB[pkg.id]}`);
  }
  // Before the examples install optional peers, so that it is shown to work without them.
  smokeTest(pkg, project);
  return {
    "tarball kB": Math.round(statSync(tarball).size / 1000),
    "installed MiB": installedMiB,
    "browser kB gzipped": browserKilobytes(pkg, project),
    "examples run": await runExamples(manual, project),
  };
}

/** Installs the last commit, so uncommitted changes are not seen. */
async function checkGitUrl(pkg: Package): Promise<void> {
  const project = emptyProject(join(scratch, `${pkg.id}-git`));
  const code = gitRoute.replaceAll("notebook-export", pkg.id);
  await install([{ language: "sh", code }], project);
  smokeTest(pkg, project);
}

async function checkReadme(): Promise<void> {
  const project = emptyProject(join(scratch, "readme"));
  await install(agentManual, project);
  await runExamples(agentManual, project);
  const read = (name: string): string => readFileSync(join(project, name), "utf8");
  assert(read("analyse.mjs").trim().split("\n").length <= 30, "the README promises 30 lines");
  const [cell] = JSON.parse(read("sales.python.ipynb")).cells;
  assert.deepEqual(cell.outputs[0].data, { "text/plain": ["'spelt'"] });
  assert.match(read("sales.html"), /Spelt sells best/);
  await runDemoCommands(join(project, "sales.python.ipynb"));
}

try {
  const only = process.argv.slice(2);
  const rows: Record<string, object> = {};
  for (const pkg of packages(only)) {
    console.error(`${pkg.id}: from a tarball`);
    rows[pkg.id] = await checkTarball(pkg);
    console.error(`${pkg.id}: from a git URL`);
    await checkGitUrl(pkg);
  }
  console.table(rows);
  if (only.length === 0) await checkReadme();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
