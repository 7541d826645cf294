// Installs each package alone, outside the checkout, by both documented routes, and uses it.
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { runExamples, typeCheckExamples } from "./readme-examples.ts";
import { type Package, packages, ROOT, run, toolPath } from "./workspace.ts";

const BROWSER_ENTRIES: Record<string, string> = {
  "notebook-export": ".",
  "atif-export": ".",
  "runtime-registry": "./shapes",
  "syllable-walker": ".",
};

const scratch = mkdtempSync(join(tmpdir(), "benchwork-installs-"));

function emptyProject(name: string): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true }\n');
  return project;
}

function npmInstall(project: string, ...specs: string[]): void {
  run(project, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...specs);
}

function smokeTest({ id, name }: Package, project: string): void {
  copyFileSync(join(ROOT, "scripts/smoke", `${id}.mjs`), join(project, "smoke.mjs"));
  copyFileSync(join(ROOT, "scripts/release/smoke-runner.mjs"), join(project, "smoke-runner.mjs"));
  for (const style of ["import", "require"]) run(project, "node", "smoke-runner.mjs", name, style);
}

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

function checkTarball(pkg: Package): object {
  const tarball = join(scratch, `${pkg.id}.tgz`);
  run(pkg.dir, "pnpm", "pack", "--out", tarball);
  run(ROOT, toolPath("publint"), "run", "--strict", tarball);
  run(ROOT, toolPath("attw"), tarball);

  const project = emptyProject(pkg.id);
  npmInstall(project, tarball);
  const installedMiB = mebibytes(join(project, "node_modules"));
  smokeTest(pkg, project);
  const examplesRun = runExamples(pkg, project);

  // Optional peers come last, so that everything above is shown to work without them.
  const { peerDependencies = {}, devDependencies = {} } = pkg.manifest;
  const peers = Object.keys(peerDependencies).map((peer) => `${peer}@${devDependencies[peer]}`);
  if (peers.length > 0) npmInstall(project, "--ignore-scripts", ...peers);
  return {
    "tarball kB": Math.round(statSync(tarball).size / 1000),
    "installed MiB": installedMiB,
    "browser kB gzipped": browserKilobytes(pkg, project),
    "examples run": examplesRun,
    "type-checked": typeCheckExamples(pkg, project),
  };
}

/** Installs the last commit, so uncommitted changes are not seen. */
function checkGitUrl(pkg: Package): void {
  const commit = run(ROOT, "git", "rev-parse", "HEAD").trim();
  const spec = `git+${pathToFileURL(ROOT).href.replace(/\/$/, "")}#${commit}&path:packages/${pkg.id}`;
  const project = emptyProject(`${pkg.id}-git`);
  run(project, "pnpm", "add", `--allow-build=${pkg.name}@${spec}`, spec);
  smokeTest(pkg, project);
}

try {
  const rows: Record<string, object> = {};
  for (const pkg of packages(process.argv.slice(2))) {
    console.error(`${pkg.id}: from a tarball`);
    rows[pkg.id] = checkTarball(pkg);
    console.error(`${pkg.id}: from a git URL`);
    checkGitUrl(pkg);
  }
  console.table(rows);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
