import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { exportHistory } from "@benchwork/notebook-export";
import { illustratedHistory } from "./history.ts";

interface Sample {
  seconds: number;
  cpuSeconds?: number;
  addedMiB?: number;
  bytes?: number;
}

const NBFORMAT = `
import json, sys, time, nbformat
notebook = nbformat.v4.reads(open(sys.argv[1]).read())
start, cpu = time.perf_counter(), time.process_time()
text = nbformat.writes(notebook)
seconds, cpu = time.perf_counter() - start, time.process_time() - cpu
assert text + "\\n" == open(sys.argv[1]).read()
print(json.dumps({"seconds": seconds, "cpuSeconds": cpu}))`;

/** Runs the contenders in turn, three times over, so that a busy machine slows them alike. */
function medians(...contenders: (() => Sample)[]): Sample[] {
  const rounds = [1, 2, 3].map(() => contenders.map((run) => run()));
  return contenders.map(
    (_, at) =>
      rounds.map((round) => round[at] as Sample).sort((a, b) => a.seconds - b.seconds)[1] as Sample,
  );
}

function reported(command: string, args: string[]): () => Sample {
  return () => JSON.parse(execFileSync(command, args).toString());
}

function wallTime(command: string, args: string[]): () => Sample {
  return () => {
    const start = performance.now();
    execFileSync(command, args, { stdio: "ignore" });
    return { seconds: (performance.now() - start) / 1000 };
  };
}

const prefix = process.env.BENCHWORK_CONDA_ENV;
if (!prefix) throw new Error("Set BENCHWORK_CONDA_ENV to a conda environment that has nbconvert");
const folder = mkdtempSync(join(tmpdir(), "notebook-export-bench-"));
const notebook = join(folder, "peer.ipynb");
const python = join(prefix, "bin/python");
const round = (value = 0): number => Number(value.toFixed(2));

async function notebookFor(part: string): Promise<Uint8Array> {
  if (part.endsWith(".ipynb")) return readFileSync(part);
  const history = illustratedHistory(Number(part.split(" ")[1]));
  return (await exportHistory(history, { format: "python" })).data;
}

async function compareHtml(cases: string[]): Promise<void> {
  const rows: Record<string, object> = {};
  for (const name of cases) {
    writeFileSync(notebook, await notebookFor(name));
    const [ours, peer] = medians(
      wallTime(process.execPath, [
        "bin.js",
        "export",
        notebook,
        "-f",
        "html",
        "-o",
        folder,
        "--force",
      ]),
      wallTime(python, ["-m", "nbconvert", "--to", "html", notebook]),
    ) as [Sample, Sample];
    rows[name] = {
      "wall s": round(ours.seconds),
      "nbconvert wall s": round(peer.seconds),
      "times faster": round(peer.seconds / ours.seconds),
    };
  }
  if (cases.length > 0) console.table(rows);
}

function compareWriting(cases: string[]): void {
  const rows: Record<string, object> = {};
  for (const name of cases) {
    const script = ["--expose-gc", "--import=tsx", "bench/measure.ts", ...name.split(" ")];
    const [buffered, streamed, peer] = medians(
      reported(process.execPath, [...script, "buffered", notebook]),
      reported(process.execPath, [...script, "streamed"]),
      ...(name.endsWith("python") ? [reported(python, ["-c", NBFORMAT, notebook])] : []),
    ) as [Sample, Sample, Sample?];
    rows[name] = {
      MB: round((buffered.bytes ?? 0) / 1e6),
      "wall s": round(buffered.seconds),
      "streamed wall s": round(streamed.seconds),
      "streamed +MiB": Math.round(streamed.addedMiB ?? 0),
      ...(peer && {
        "nbformat wall s": round(peer.seconds),
        "times faster": round(peer.seconds / buffered.seconds),
        "in CPU time": round((peer.cpuSeconds ?? 0) / (buffered.cpuSeconds ?? 0)),
      }),
    };
  }
  if (cases.length > 0) console.table(rows);
}

// Name parts to run only those: `bench "html 40" "text 100000 bundle" mine.ipynb`.
const DEFAULT_PARTS = [
  "html 40",
  "html 400",
  "text 10000 python",
  "text 100000 python",
  "images 2000 python",
];
const parts = process.argv.length > 2 ? process.argv.slice(2) : DEFAULT_PARTS;
const isHtml = (part: string): boolean => /^html |\.ipynb$/.test(part);
await compareHtml(parts.filter(isHtml));
compareWriting(parts.filter((part) => !isHtml(part)));
rmSync(folder, { recursive: true });
console.log(`load average: ${loadavg().map(round).join(", ")}`);
