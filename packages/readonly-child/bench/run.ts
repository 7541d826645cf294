import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { rgPath } from "@vscode/ripgrep";
import { capForModel, createReadOnlyTools, runReadOnlyChild } from "../dist/index.js";
import { byResults, startServer, THREE_CALLS } from "../src/testing/server.ts";
import { writeTree } from "../src/testing/tree.ts";

const run = promisify(execFile);
const home = await mkdtemp(join(tmpdir(), "readonly-child-bench-"));
const rows: object[] = [];
const round = (value: number): number => Number(value.toPrecision(3));

/** The median of each measurement. They take turns, so that a busy spell falls on all alike. */
async function medians(
  runs: number,
  ...measurements: (() => Promise<number>)[]
): Promise<number[]> {
  const samples = measurements.map((): number[] => []);
  for (let index = 0; index < runs; index++) {
    for (const [which, measure] of measurements.entries()) samples[which]?.push(await measure());
  }
  return samples.map((values) => values.sort((a, b) => a - b)[runs >> 1] ?? Number.NaN);
}

function report(job: string, unit: string, [ours = 0, theirs]: number[], peer?: string): void {
  rows.push({
    job,
    unit,
    ours: round(ours),
    ...(theirs && { peer, theirs: round(theirs), ratio: round(ours / theirs) }),
  });
}

const timed = (work: () => unknown) => async (): Promise<number> => {
  const start = performance.now();
  await work();
  return performance.now() - start;
};

const inFreshProcess =
  (...args: string[]) =>
  async (): Promise<number> => {
    // pi finds ripgrep on PATH, and must not download one.
    const env = {
      HOME: home,
      TMPDIR: home,
      PI_OFFLINE: "1",
      PATH: dirname(rgPath) + delimiter + process.env.PATH,
    };
    return Number(
      (
        await run(process.execPath, [fileURLToPath(new URL("job.mjs", import.meta.url)), ...args], {
          env,
        })
      ).stdout,
    );
  };

async function firstChild(): Promise<void> {
  const cwd = writeTree(join(home, "small"), { "src/a.ts": "const one = 1;\nconst needle = 2;\n" });
  const server = await startServer();
  const { baseURL } = server.play(byResults(THREE_CALLS));
  const figures = await medians(
    7,
    inFreshProcess("child", cwd, baseURL),
    inFreshProcess("pi", cwd, baseURL),
  ).finally(server.close);
  report("import and first child", "CPU ms", figures, "pi 0.74.2 session");
}

async function abort(): Promise<void> {
  const cwd = writeTree(join(home, "empty"), {});
  const server = await startServer();
  const { baseURL } = server.play([{ text: "Half an answer", fault: "stall" }]);
  const latency = async (): Promise<number> => {
    const controller = new AbortController();
    const running = runReadOnlyChild({
      cwd,
      task: "?",
      model: { baseURL, id: "local" },
      scratchDir: home,
      signal: controller.signal,
    });
    await sleep(200);
    return timed(() => Promise.all([controller.abort(), running]))();
  };
  report("abort mid-stream, partial saved", "ms", await medians(11, latency).finally(server.close));
}

async function search(): Promise<void> {
  const source = (file: number): string =>
    Array.from({ length: 500 }, (_, line) =>
      `export const value${line} = compute(${file}, "some text");`.padEnd(49).slice(0, 49),
    ).join("\n") + (file % 100 === 0 ? "\nthrow new RareError();\n" : "\n");
  const files = Array.from({ length: 2000 }, (_, file) => [
    `pkg${file % 40}/file${file}.ts`,
    source(file),
  ]);
  const cwd = writeTree(join(home, "tree"), Object.fromEntries(files));
  const [grep] = await createReadOnlyTools({ cwd, tools: ["grep"] });
  const cases = [
    ["20 matches", { pattern: "Rare\\w+" }],
    ["20 matches, with a name glob", { pattern: "Rare\\w+", glob: "*.ts" }],
    ["20 matches, with a path glob", { pattern: "Rare\\w+", glob: "pkg*/*.ts" }],
    ["2,000 matches", { pattern: "value250 " }],
    ["20,000 matches", { pattern: "value25\\d " }],
    ["20 matches, in a git repository", { pattern: "Rare\\w+" }],
  ] as const;
  for (const [name, input] of cases) {
    if (name.endsWith("repository")) writeTree(cwd, { ".git/HEAD": "", ".gitignore": "*.log\n" });
    const ours = timed(async () => {
      if (!(await grep?.execute(input))?.text.startsWith("pkg0/"))
        throw new Error("grep found nothing");
    });
    const flags = "glob" in input ? ["--glob", input.glob] : [];
    const bare = timed(() =>
      run(rgPath, ["--no-config", "--line-number", ...flags, input.pattern, "."], {
        cwd,
        maxBuffer: 2 ** 26,
      }),
    );
    report(`grep 50 MB, ${name}`, "ms", await medians(41, ours, bare), "bare ripgrep");
  }
}

async function firstPage(): Promise<void> {
  const cwd = writeTree(join(home, "large"), {});
  for (const [job, unit, shape] of [
    ["lines", "a line of text.\n", "short lines"],
    ["line", "no line break...", "one line"],
  ] as const) {
    const file = join(cwd, `${job}.txt`);
    await writeFile(file, Array(600).fill(Buffer.alloc(2 ** 20, unit)));
    report(
      `first page of 600 MiB, ${shape}`,
      "extra MiB",
      await medians(3, inFreshProcess(job, cwd)),
    );
    await rm(file);
  }
}

async function cap(): Promise<void> {
  for (const [name, unit] of [
    ["CJK", "漢"],
    ["emoji", "😀"],
  ] as const) {
    for (const megabytes of [1.2, 12]) {
      const text = Buffer.alloc(megabytes * 1e6, unit).toString();
      report(
        `cap ${megabytes} MB of ${name}`,
        "ms",
        await medians(
          21,
          timed(() => capForModel(text)),
          timed(() => Buffer.from(text)),
        ),
        "Buffer.from",
      );
    }
  }
}

try {
  // Name sections to run only those: `bench search`.
  const wanted = process.argv.slice(2);
  for (const section of [firstChild, abort, search, firstPage, cap]) {
    if (wanted.length === 0 || wanted.includes(section.name)) await section();
  }
  console.table(rows);
} finally {
  await rm(home, { recursive: true });
}
