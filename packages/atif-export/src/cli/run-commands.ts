/** The commands that work on many runs at once. */
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { Masker } from "@benchwork/defaults/mask";
import { AtifExportError } from "../errors.ts";
import type { ImportLogOptions } from "../import/import.ts";
import type { ImportOutcome } from "../import/import-many.ts";
import { stringifyExact } from "../json/exact.ts";
import { readRuns } from "../node/runs.ts";
import { type NamedRun, runsCsv } from "../runs/csv.ts";
import { type DatasetOptions, type DatasetResult, trainingExamples } from "../runs/dataset.ts";
import { summarizeRun } from "../runs/summary.ts";
import { Tally } from "../stats.ts";
import {
  isFolder,
  type OutputFlags,
  readPrices,
  reportMasks,
  reportWarnings,
  writeTo,
} from "./io.ts";
import { reported } from "./outcomes.ts";
import { runRow, statsTables } from "./stats-tables.ts";

async function outcomesAt(
  paths: string[],
  options: ImportLogOptions,
): Promise<AsyncGenerator<ImportOutcome, void>> {
  const stdin = paths.includes("-") ? await buffer(process.stdin) : "";
  const files = paths.map((path) => (path === "-" ? { name: path, open: () => stdin } : path));
  return readRuns(files, options);
}

export async function statsCommand(
  paths: string[],
  { csv, json, prices }: { csv?: boolean; json?: boolean; prices?: string },
): Promise<void> {
  const entries: object[] = [];
  const tally = new Tally();
  let files = 0;
  async function* summaries(): AsyncGenerator<NamedRun> {
    // Only a row leaves the program, so only the row is masked.
    const outcomes = await outcomesAt(paths, { mask: false, prices: await readPrices(prices) });
    const runs = reported(outcomes, {
      isNamed: (file) => paths.includes(file),
      json,
      quiet: "media_omitted",
      onFailure: (file, { code, message }) =>
        entries.push({ file, ok: false, error: { code, message } }),
    });
    for await (const { file, trajectory } of runs) {
      const run = new Masker().value(summarizeRun(trajectory));
      tally.addStats(run);
      files++;
      yield { file, ...run };
    }
  }

  if (csv) return writeTo("-", runsCsv(summaries()));
  const rows: string[][] = [];
  for await (const run of summaries()) {
    if (json) entries.push({ ok: true, ...run });
    else rows.push(runRow(run));
  }
  if (paths.some(isFolder)) entries.push({ total: true, files, ...tally.stats });
  if (json) console.log(JSON.stringify(entries, undefined, 2));
  else if (files > 0) console.log(statsTables(rows, tally.stats));
}

type DatasetFlags = OutputFlags & DatasetOptions;

const SKIPPED: Record<NonNullable<DatasetResult["skipped"]>, string> = {
  failures: "with failures",
  low_reward: "below the reward",
  no_reward: "without a reward",
  no_exchange: "without a prompt and a reply",
};

export async function datasetCommand(
  paths: string[],
  { out, redact, json, mask, withoutFailures, minReward }: DatasetFlags,
): Promise<void> {
  const except = out === "-" ? undefined : resolve(out);
  if (paths.some((path) => resolve(path) === except))
    throw new AtifExportError("invalid_options", `--out would replace the input ${out}.`);
  const counts = { lines: 0, runs: 0, mediaOmitted: 0, masked: 0 };
  const skipped = new Map<keyof typeof SKIPPED, number>();
  const leftOut = (): string =>
    [...skipped].map(([reason, runs]) => `; left out ${runs} ${SKIPPED[reason]}`).join("");

  async function* lines(): AsyncGenerator<string> {
    const outcomes = await outcomesAt(paths, { mask: false, redact });
    const isNamed = (file: string): boolean => paths.includes(file);
    for await (const { trajectory } of reported(outcomes, { isNamed, json, except })) {
      const result = trainingExamples(trajectory, { mask, withoutFailures, minReward });
      if (result.skipped) skipped.set(result.skipped, (skipped.get(result.skipped) ?? 0) + 1);
      else counts.runs++;
      counts.lines += result.examples.length;
      counts.mediaOmitted += result.mediaOmitted;
      counts.masked += result.masked;
      for (const example of result.examples) yield `${stringifyExact(example)}\n`;
    }
    // Thrown here, so that an empty file does not replace an earlier dataset.
    if (counts.lines === 0)
      throw new AtifExportError("empty_conversation", `No run is left to write${leftOut()}.`);
  }

  await writeTo(out, lines());
  if (json)
    return console.error(JSON.stringify({ ...counts, skipped: Object.fromEntries(skipped) }));
  const message = `${counts.mediaOmitted} images or clips became a note in the text.`;
  if (counts.mediaOmitted > 0) reportWarnings([{ code: "media_omitted", message }]);
  reportMasks(counts.masked);
  console.error(`lines: ${counts.lines}, runs: ${counts.runs}${leftOut()}`);
}
