import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

interface Sample {
  seconds: number;
  addedMiB: number;
  bytes: number;
}

const NBFORMAT = `
import json, sys, time, nbformat
notebook = nbformat.v4.reads(open(sys.argv[1]).read())
start = time.process_time()
text = nbformat.writes(notebook)
seconds = time.process_time() - start
assert text + "\\n" == open(sys.argv[1]).read()
print(json.dumps({"seconds": seconds}))`;

function medianOfThree(command: string, args: string[]): Sample {
  const samples = [1, 2, 3].map((): Sample => JSON.parse(execFileSync(command, args).toString()));
  return samples.sort((a, b) => a.seconds - b.seconds)[1] as Sample;
}

const prefix = process.env.BENCHWORK_CONDA_ENV;
if (!prefix) throw new Error("Set BENCHWORK_CONDA_ENV to a conda environment that has nbformat");
const folder = mkdtempSync(join(tmpdir(), "notebook-export-bench-"));
const notebook = join(folder, "peer.ipynb");
const rows: Record<string, object> = {};

for (const cells of [10_000, 100_000]) {
  for (const format of ["python", "markdown", "bundle"]) {
    const script = ["--expose-gc", "--import=tsx", "bench/measure.ts", String(cells), format];
    const buffered = medianOfThree(process.execPath, [...script, "buffered", notebook]);
    const streamed = medianOfThree(process.execPath, [...script, "streamed"]);
    const peer =
      format === "python" && medianOfThree(join(prefix, "bin/python"), ["-c", NBFORMAT, notebook]);
    rows[`${format}, ${cells}`] = {
      MB: Math.round(buffered.bytes / 1e6),
      "CPU s": +buffered.seconds.toFixed(3),
      "streamed CPU s": +streamed.seconds.toFixed(3),
      "streamed +MiB": Math.round(streamed.addedMiB),
      ...(peer && {
        "nbformat CPU s": +peer.seconds.toFixed(2),
        "times faster": +(peer.seconds / buffered.seconds).toFixed(1),
      }),
    };
  }
}
rmSync(folder, { recursive: true });
console.table(rows);
