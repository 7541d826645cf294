// Installs the built packages outside the checkout, by both documented routes. Then follows today's
// manuals, and those of the last release, whose programs must keep working.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, posix } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { runDemoCommands } from "./demo-commands.ts";
import { runExamples } from "./examples.ts";
import { type Block, blocksOf, manualOf } from "./manual.ts";
import { install, smokeTest } from "./project.ts";
import { startStandIns } from "./stand-ins.ts";
import { type Package, packages, ROOT, shell, toolPath } from "./workspace.ts";

const RELEASED = join(ROOT, "scripts/release/fixtures/released-manuals.json");
/** The packages are built already, and `pack` would build each of them again. */
const AS_BUILT = { npm_config_ignore_scripts: "true" };

const readme = blocksOf(join(ROOT, "README.md"));
const [gitRoute] = readme.filter(({ code }) => code.includes("git+file:"));
/** Without the commands that start the demo, run the tests, or set up a coding agent. */
const firstProgram = readme.filter(
  (block) => block !== gitRoute && !/pnpm\S* demo|mcp add/.test(block.code),
);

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
  "atif-export": { installedMiB: 9, loadedKiB: 170 },
  "runtime-registry": { installedMiB: 12, loadedKiB: 420 },
  "readonly-child": { installedMiB: 31, loadedKiB: 240 },
  "notebook-session": { installedMiB: 20, loadedKiB: 1200 },
  "syllable-walker": { installedMiB: 12, loadedKiB: 210 },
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
async function loadedKiB({ name }: Package, project: string): Promise<number> {
  const script = `require("${name}"), JSON.stringify(Object.keys(require.cache))`;
  const files: string[] = JSON.parse(await shell(project, `node --print '${script}'`));
  return Math.round(bytesOf(files.filter((file) => !file.includes("/node_modules/zod/"))) / 1024);
}

/** Runs the released manual in a copy of the project, since both manuals leave files behind. */
async function followManuals(id: string, manual: Block[], project: string): Promise<object> {
  const released: Block[] = JSON.parse(readFileSync(RELEASED, "utf8"))[id] ?? [];
  await shell(scratch, `cp -a "${project}" "${project}-released"`);
  return {
    examples: await runExamples(manual, project, standIns),
    "released examples": await runExamples(released, `${project}-released`, standIns),
  };
}

async function checkTarball(pkg: Package): Promise<void> {
  const manual = manualOf(pkg.dir);
  const project = await install(manual, join(scratch, pkg.id), AS_BUILT);
  const tarball = join(project, readdirSync(project).find((name) => name.includes(pkg.id)) ?? "");
  await shell(
    ROOT,
    `${toolPath("publint")} run --strict "${tarball}"; ${toolPath("attw")} "${tarball}"`,
  );

  const sizes = { installedMiB: installedMiB(project), loadedKiB: await loadedKiB(pkg, project) };
  for (const size of ["installedMiB", "loadedKiB"] as const) {
    const budget = BUDGETS[pkg.id]?.[size] ?? 0;
    assert(sizes[size] <= budget, `${pkg.id}'s ${size} is ${sizes[size]}, over its ${budget}`);
  }
  // Before the examples install optional peers, so that it is shown to work without them.
  await smokeTest(pkg, project);
  if (process.env.BENCHWORK_NEWEST_NODE)
    await smokeTest(pkg, project, process.env.BENCHWORK_NEWEST_NODE);
  rows[pkg.id] = {
    "tarball kB": Math.round(statSync(tarball).size / 1000),
    ...sizes,
    "browser kB gzipped": browserKilobytes(pkg, project),
    ...(await followManuals(pkg.id, manual, project)),
  };
}

/** Installs the last commit, so uncommitted changes are not seen. The tarballs' types were checked. */
async function checkGitUrl(): Promise<void> {
  const ids = packages()
    .map(({ id }) => id)
    .join(" ");
  const code = gitRoute?.code.replace(/(?<=for name in )[^;]+/, ids) ?? "";
  const project = await install([{ language: "sh", code }], join(scratch, "git"), {
    BENCHWORK_NO_TYPES: "1",
  });
  for (const pkg of packages()) await smokeTest(pkg, project);
}

async function checkReadme(): Promise<void> {
  const project = await install(firstProgram, join(scratch, "readme"), AS_BUILT);
  rows.README = await followManuals("README", firstProgram, project);
  assert.match(readFileSync(join(project, "out/report.html"), "utf8"), /Spelt sells best/);
}

const { values, positionals: only } = parseArgs({
  options: { freeze: { type: "boolean" } },
  allowPositionals: true,
});
const rows: Record<string, object> = {};
const standIns = await startStandIns();
try {
  const jobs = [
    ...(only.length > 0 ? [] : [checkGitUrl, checkReadme]),
    ...packages(only).map((pkg) => () => checkTarball(pkg)),
  ];
  const failures: unknown[] = [];
  const work = async (): Promise<void> => {
    for (let job = jobs.shift(); job; job = jobs.shift())
      await job().catch((error) => failures.push(error));
  };
  // More jobs than cores, since each waits for downloads and servers much of the time.
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, work));
  console.table(rows);
  if (failures.length > 0) throw new AggregateError(failures);
  // Last, since they build again, and nothing may be packed meanwhile.
  if (only.length === 0) await runDemoCommands(join(scratch, "readme/out/notebook.ipynb"));
  if (values.freeze) {
    const manuals = packages().map(({ id, dir }) => [id, manualOf(dir)]);
    writeFileSync(
      RELEASED,
      `${JSON.stringify({ README: firstProgram, ...Object.fromEntries(manuals) }, null, 1)}\n`,
    );
  }
} finally {
  await standIns.stop();
  rmSync(scratch, { recursive: true, force: true });
}
