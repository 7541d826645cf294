import { execFileSync } from "node:child_process";
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { trajectoryChunks } from "../dist/index.js";
import { claudeCodeLog, records, trajectory } from "./inputs.ts";

const jobScript = fileURLToPath(new URL("job.mjs", import.meta.url));
const folder = await mkdtemp(join(tmpdir(), "atif-export-bench-"));
const file = join(folder, "input");
const rows: object[] = [];

const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** The first job is the peer. Jobs take turns, so that a busy spell falls on all alike. */
async function compare(
  input: string,
  content: () => string | Iterable<string>,
  jobs: Record<string, string>,
): Promise<void> {
  // An argument, such as "10000 steps", picks one input.
  if ((process.argv[2] ?? input) !== input) return;
  await writeFile(file, content());
  const megabytes = (await stat(file)).size / 1e6;
  // Short runs vary more.
  const runs = Array.from({ length: megabytes < 50 ? 11 : 3 }, () =>
    Object.keys(jobs).map((job) =>
      JSON.parse(execFileSync(process.execPath, [jobScript, job, file], { encoding: "utf8" })),
    ),
  );
  const figure = (index: number, key: string): number => median(runs.map((run) => run[index][key]));
  for (const [index, job] of Object.values(jobs).entries()) {
    rows.push({
      input: `${input}, ${megabytes.toFixed(1)} MB`,
      job,
      "CPU s": Number(figure(index, "seconds").toFixed(2)),
      "× peer": Number((figure(index, "seconds") / figure(0, "seconds")).toFixed(2)),
      "peak MB": Math.round(figure(index, "megabytes")),
    });
  }
}

try {
  const json = "JSON.parse + JSON.stringify";
  for (const count of [10_000, 100_000]) {
    await compare(`${count} steps`, () => trajectoryChunks(trajectory(count)), {
      json,
      validate: "parse, validate, write",
      strict: "the same, strict",
    });
  }
  for (const count of [10_000, 100_000]) {
    await compare(`${count} messages`, () => JSON.stringify(records(count)), {
      json,
      export: "export, write",
      unmaskedExport: "the same, mask: false",
    });
  }
  await compare("Claude Code log", () => claudeCodeLog(100e6), {
    lines: "parse each line, write the lot",
    stream: "parse and write line by line",
    import: "import, write",
    unmaskedImport: "the same, mask: false",
  });
  console.table(rows);
} finally {
  await rm(folder, { recursive: true });
}
