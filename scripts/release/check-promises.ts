// Holds this checkout to each release: its API, its manuals' programs, and the data that it writes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { apiLosses } from "./api-losses.ts";
import { runReleasedExamples } from "./examples.ts";
import { manualOf } from "./manual.ts";
import { emptyProject, install, installPeers, smokeTest } from "./project.ts";
import { STORED_FORMATS } from "./stored-data.ts";
import { type Package, packages, ROOT, run } from "./workspace.ts";

const RELEASES = ["178cafb"];

async function checkPrograms(released: Package, current: Package, scratch: string): Promise<void> {
  const apiOf = ({ dir }: Package): string => readFileSync(join(dir, "api.txt"), "utf8");
  assert.deepEqual(apiLosses(apiOf(released), apiOf(current)), [], "released API is missing");
  const project = emptyProject(join(scratch, current.id));
  await install(manualOf(current.dir), project);
  smokeTest(released, project);
  installPeers(released, project);
  await runReleasedExamples(manualOf(released.dir), project);
}

/** `later` without the fields that it has gained. */
function asFarAs(earlier: unknown, later: unknown): unknown {
  if (!(earlier instanceof Object && later instanceof Object)) return later;
  const field = (key: string | number): unknown =>
    asFarAs(Reflect.get(earlier, key), Reflect.get(later, key));
  if (Array.isArray(later)) return later.map((_, at) => field(at));
  return Object.fromEntries(Object.keys(earlier).map((key) => [key, field(key)]));
}

async function checkRelease(commit: string, scratch: string): Promise<void> {
  const checkout = join(scratch, "release");
  run(scratch, "git", "clone", "--quiet", "--no-checkout", ROOT, checkout);
  run(checkout, "git", "checkout", "--quiet", commit);
  run(checkout, "pnpm", "install", "--frozen-lockfile");
  // Writing data needs only its code: no declarations, and no pages.
  run(checkout, "pnpm", "--recursive", "exec", "tsup", "--no-dts");

  for (const [name, { write, read }] of Object.entries(STORED_FORMATS)) {
    console.error(`${commit}: ${name}`);
    const dir = join(scratch, name.replace(/\W+/g, "-"));
    mkdirSync(dir);
    await write(checkout, dir);
    const written = await read(checkout, dir);
    assert.deepEqual(asFarAs(written, await read(ROOT, dir)), written);
  }
  for (const released of packages([], checkout)) {
    console.error(`${commit}: ${released.id}'s API and programs`);
    await checkPrograms(released, packages([released.id])[0] as Package, scratch);
  }
}

for (const commit of RELEASES) {
  if (spawnSync("git", ["cat-file", "-e", commit], { cwd: ROOT }).status !== 0) {
    console.error(`Skipped ${commit}: this clone lacks it. Fetch the whole history.`);
    continue;
  }
  const scratch = mkdtempSync(join(tmpdir(), "benchwork-promises-"));
  await checkRelease(commit, scratch).finally(() => rmSync(scratch, { recursive: true }));
}
