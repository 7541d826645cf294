/**
 * `stats` on a folder of Claude Code's logs, as whole processes: beside a parse of each line, and
 * beside ccusage if `CCUSAGE` names its bin. Takes a folder of real logs, or writes 1,000 of 1 MB.
 */
import { spawnSync } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { claudeCodeLog } from "./inputs.ts";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const home = await mkdtemp(join(tmpdir(), "atif-export-bench-"));
const logs = join(home, "projects", "bench");

/** Python, because Node cannot ask what a child process used. */
const MEASURE = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss, file=sys.stderr)`;

interface Job {
  command: string[];
  /** Prompt and output tokens, from what the command printed. */
  tokens?(stdout: string): number[];
}

const jobs: Record<string, Job> = {
  "parse each line": { command: [process.execPath, here("parse-lines.mjs"), logs] },
  stats: {
    command: [process.execPath, here("../bin.js"), "stats", "--json", logs],
    tokens(stdout) {
      const { promptTokens, completionTokens } = JSON.parse(stdout).at(-1);
      return [promptTokens, completionTokens];
    },
  },
};
if (process.env.CCUSAGE) {
  jobs.ccusage = {
    command: [process.env.CCUSAGE, "claude", "daily", "--json", "--offline"],
    tokens(stdout) {
      const { totalTokens, outputTokens } = JSON.parse(stdout).totals;
      return [totalTokens - outputTokens, outputTokens];
    },
  };
}

function measure({ command, tokens }: Job): {
  seconds: number;
  megabytes: number;
  tokens?: string;
} {
  const env = { PATH: process.env.PATH, HOME: home, CLAUDE_CONFIG_DIR: home };
  const { stdout, stderr } = spawnSync("python3", ["-c", MEASURE, ...command], {
    env,
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  const [seconds = Number.NaN, kibibytes = Number.NaN] = stderr.split(" ").map(Number);
  return {
    seconds,
    megabytes: Math.round(kibibytes * 0.001024),
    tokens: tokens?.(stdout).join(" / "),
  };
}

/** Jobs take turns, so that a busy spell falls on all alike. Each row is the median of three. */
function compare(input: string): void {
  const rounds = [1, 2, 3].map(() => Object.values(jobs).map(measure));
  const medians = Object.keys(jobs).map(
    (_, job) =>
      rounds.flatMap((round) => round[job] ?? []).sort((a, b) => a.seconds - b.seconds)[1],
  );
  console.table(
    Object.keys(jobs).map((job, index) => ({
      input,
      job,
      "CPU s": medians[index]?.seconds.toFixed(2),
      "× peer": (Number(medians[index]?.seconds) / Number(medians[0]?.seconds)).toFixed(2),
      "peak MB": medians[index]?.megabytes,
      "prompt / output tokens": medians[index]?.tokens,
    })),
  );
}

try {
  const [given] = process.argv.slice(2);
  await mkdir(logs, { recursive: true });
  if (given) {
    await cp(given, logs, { recursive: true });
    compare(given);
  }
  for (let count = 1; !given && count <= 1000; count++) {
    await writeFile(join(logs, `session-${count}.jsonl`), [...claudeCodeLog(1e6, count)].join(""));
    if (count === 100 || count === 1000) compare(`${count} logs`);
  }
} finally {
  await rm(home, { recursive: true });
}
