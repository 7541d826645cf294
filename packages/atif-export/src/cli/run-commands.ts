/** The commands that work on many runs at once. */
import { resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { Masker } from "@benchwork/defaults/mask";
import { AtifExportError } from "../errors.ts";
import type { ImportLogOptions } from "../import/import.ts";
import { holdsNothing } from "../import/log-reader.ts";
import { stringifyExact } from "../json/exact.ts";
import { readRuns } from "../node/runs.ts";
import { type NamedRun, runsCsv } from "../runs/csv.ts";
import { type DatasetResult, trainingExamples } from "../runs/dataset.ts";
import { summarizeRun } from "../runs/summary.ts";
import type { Trajectory } from "../schema.ts";
import { Tally } from "../stats.ts";
import type { WarningCode } from "../warnings.ts";
import {
  isFolder,
  readPrices,
  reportError,
  reportMasks,
  reportWarnings,
  withProgress,
  writeTo,
} from "./io.ts";
import { runRow, statsTables } from "./stats-tables.ts";

interface Reading {
  options: ImportLogOptions;
  json: boolean | undefined;
  /** Warnings that do not bear on what the command writes. */
  quiet?: ReadonlySet<WarningCode>;
  /** A file to pass over. */
  except?: string;
  onFailure?(file: string, error: AtifExportError): void;
}

/** Names each file that cannot be read, and goes on. */
async function* runsAt(
  paths: string[],
  { options, json, quiet, except, onFailure }: Reading,
): AsyncGenerator<{ file: string; trajectory: Trajectory }> {
  const stdin = paths.includes("-") ? await buffer(process.stdin) : "";
  const outcomes = readRuns(
    paths.map((path) => (path === "-" ? { name: path, open: () => stdin } : path)),
    options,
  );
  for (let done = 0; ; done++) {
    const { value: outcome } = await withProgress(`Reading run ${done + 1}`, () => outcomes.next());
    if (!outcome) return;
    if (resolve(outcome.name) === except) continue;
    const file = outcome.part ? `${outcome.name}:${outcome.part}` : outcome.name;
    if (outcome.ok) {
      const warnings = outcome.warnings.filter(({ code }) => !quiet?.has(code));
      reportWarnings(
        warnings.map((warning) => ({ ...warning, file: warning.file ?? file })),
        json,
      );
      yield { file, trajectory: outcome.trajectory };
    } else if (holdsNothing(outcome.error) && !paths.includes(file)) {
      // Claude Code leaves a file for every session that is opened, even if nothing is said.
      reportWarnings(
        [{ code: "record_skipped", file, message: "Skipped this file, which holds no message." }],
        json,
      );
    } else {
      reportError(outcome.error, file);
      onFailure?.(file, outcome.error);
    }
  }
}

export async function statsCommand(
  paths: string[],
  { csv, json, prices }: { csv?: boolean; json?: boolean; prices?: string },
): Promise<void> {
  const entries: object[] = [];
  const tally = new Tally();
  let files = 0;
  async function* summaries(): AsyncGenerator<NamedRun> {
    const runs = runsAt(paths, {
      // Only a row leaves the program, so only the row is masked.
      options: { mask: false, prices: await readPrices(prices) },
      json,
      quiet: new Set(["media_omitted"]),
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

interface DatasetFlags {
  out: string;
  mask: boolean;
  redact?: boolean;
  withoutFailures?: boolean;
  minReward?: number;
  json?: boolean;
}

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
    for await (const { trajectory } of runsAt(paths, {
      options: { mask: false, redact },
      json,
      except,
    })) {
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
  if (counts.mediaOmitted > 0)
    reportWarnings([
      {
        code: "media_omitted",
        message: `${counts.mediaOmitted} images or clips became a note in the text.`,
      },
    ]);
  reportMasks(counts.masked);
  console.error(`lines: ${counts.lines}, runs: ${counts.runs}${leftOut()}`);
}
