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

/**
 * `installedMiB` counts all that a package depends on, optional peers apart. `loadedKiB` is the code
 * that its main entry loads; it leaves no room for a part that should wait for its first use.
 */
const BUDGETS: Record<string, { installedMiB: number; loadedKiB: number }> = {
  "notebook-export": { installedMiB: 14, loadedKiB: 290 },
  "atif-export": { installedMiB: 9, loadedKiB: 150 },
  "runtime-registry": { installedMiB: 12, loadedKiB: 360 },
  "readonly-child": { installedMiB: 28, loadedKiB: 1000 },
  "syllable-walker": { installedMiB: 21, loadedKiB: 210 },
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

const bytesOf = (files: string[]): number =>
  files.reduce((sum, file) => sum + statSync(file).size, 0);

function installedMiB(project: string): number {
  const files = readdirSync(join(project, "node_modules"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => join(file.parentPath, file.name));
  return Number((bytesOf(files) / 2 ** 20).toFixed(1));
}

/** Without an installed zod, which every package needs and whose next release may be larger. */
function loadedKiB({ name }: Package, project: string): number {
  const script = `require("${name}"), JSON.stringify(Object.keys(require.cache))`;
  const files: string[] = JSON.parse(run(project, "node", "--print", script));
  return Math.round(bytesOf(files.filter((file) => !file.includes("/node_modules/zod/"))) / 1024);
}

async function checkTarball(pkg: Package): Promise<object> {
  const manual = manualOf(pkg.dir);
  const project = emptyProject(join(scratch, pkg.id));
  await install(manual, project);
  const tarball = join(project, readdirSync(project).find((name) => name.endsWith(".tgz")) ?? "");
  run(ROOT, toolPath("publint"), "run", "--strict", tarball);
  run(ROOT, toolPath("attw"), tarball);

  const sizes = { installedMiB: installedMiB(project), loadedKiB: loadedKiB(pkg, project) };
  for (const size of ["installedMiB", "loadedKiB"] as const) {
    const budget = BUDGETS[pkg.id]?.[size] ?? 0;
    assert(sizes[size] <= budget, `${pkg.id}'s ${size} is ${sizes[size]}, over its ${budget}`);
  }
  // Before the examples install optional peers, so that it is shown to work without them.
  smokeTest(pkg, project);
  return {
    "tarball kB": Math.round(statSync(tarball).size / 1000),
    "installed MiB": sizes.installedMiB,
    "loaded KiB": sizes.loadedKiB,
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
    console.error(`${pkg.id}: from a tarball and from a git URL`);
    [rows[pkg.id]] = await Promise.all([checkTarball(pkg), checkGitUrl(pkg)]);
  }
  console.table(rows);
  if (only.length === 0) await checkReadme();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
