import { existsSync } from "node:fs";
import { join } from "node:path";
import { AtifExportError } from "../errors.ts";
import { exportTrajectory } from "../export/export.ts";
import type { ExportTrajectoryOptions } from "../export/options.ts";
import type { ConversationRecords } from "../export/records.ts";
import { parseExact } from "../json/exact.ts";
import { MAX_DEPTH, parseOrThrow } from "../json/value.ts";
import { type ValidateFileOptions, validateFile } from "../node/files.ts";
import { filesIn } from "../node/log-files.ts";
import { redactTrajectory } from "../redact/redact.ts";
import { RepeatFinder } from "../repeats.ts";
import { readText } from "../text-source.ts";
import { trajectoryOrThrow, type Validation, validateJson } from "../validate/validate.ts";
import {
  isFolder,
  type OutputFlags,
  openInput,
  printable,
  reportError,
  reportWarnings,
  withProgress,
  writeResult,
} from "./io.ts";
import { statsOf, statsTable, sumStats } from "./stats-table.ts";

type RecordsFile = ConversationRecords & { options?: ExportTrajectoryOptions };

export async function exportCommand(path: string, flags: OutputFlags): Promise<void> {
  const result = await withProgress(`Exporting ${path}`, async () => {
    const text = await readText(openInput(path));
    // The records put a few levels of their own around each free-form value.
    const file = parseOrThrow(text, (json) => parseExact(json, MAX_DEPTH + 8)) as RecordsFile;
    return exportTrajectory(
      file,
      flags.mask ? (file?.options ?? {}) : { ...file?.options, mask: false },
    );
  });
  await writeResult(
    flags.redact ? { ...result, ...redactTrajectory(result.trajectory) } : result,
    flags,
  );
}

function check(file: string, options: ValidateFileOptions): Promise<Validation> {
  const mediaExists = options.checkMedia ? existsSync : undefined;
  return withProgress(`Reading ${file}`, () =>
    file === "-"
      ? validateJson(process.stdin, { strict: options.strict, mediaExists })
      : validateFile(file, options),
  );
}

/** Goes on past a file that cannot be read. With `json`, prints one array with an entry for each file. */
async function reportOnFiles<Report extends object>(
  files: string[],
  json: boolean | undefined,
  inspect: (file: string) => Promise<Report>,
  format: (file: string, report: Report) => string,
  sum?: (reports: Report[]) => Report,
): Promise<void> {
  const entries: object[] = [];
  const reports: Report[] = [];
  for (const file of files) {
    try {
      const report = await inspect(file);
      reports.push(report);
      if (json) entries.push({ file, ok: true, ...report });
      else console.log(format(file, report));
    } catch (error) {
      if (!(error instanceof AtifExportError)) throw error;
      reportError(error, file);
      entries.push({
        file,
        ok: false,
        valid: false,
        error: { code: error.code, message: error.message },
      });
    }
  }
  if (sum && json) entries.push({ total: true, files: reports.length, ...sum(reports) });
  else if (sum) console.log(format(`total of ${reports.length} files`, sum(reports)));
  if (json) console.log(JSON.stringify(entries, undefined, 2));
}

async function documentsAt(paths: string[]): Promise<string[]> {
  const lists = paths.map(async (path) => {
    if (!isFolder(path)) return path;
    const names = await filesIn(path, /\.json$/i);
    if (names.length === 0) throw new AtifExportError("io", `${path} holds no .json files.`);
    return names.map((name) => join(path, name));
  });
  return (await Promise.all(lists)).flat();
}

export async function validateCommand(
  paths: string[],
  flags: ValidateFileOptions & { json?: boolean },
): Promise<void> {
  await reportOnFiles(
    await documentsAt(paths),
    flags.json,
    async (file) => {
      const { valid, findings } = await check(file, flags);
      const count = `${findings.length} finding${findings.length === 1 ? "" : "s"}`;
      if (!valid) reportError(new AtifExportError("invalid_document", count), file);
      return { valid, findings };
    },
    (file, { valid, findings }) =>
      (valid
        ? ["valid"]
        : findings.map(
            ({ rule, pointer, message }) => `${rule} ${pointer || "(top level)"}: ${message}`,
          )
      )
        .map((line) => printable(`${file}: ${line}`))
        .join("\n"),
  );
}

export async function statsCommand(paths: string[], flags: { json?: boolean }): Promise<void> {
  const finder = new RepeatFinder();
  await reportOnFiles(
    await documentsAt(paths),
    flags.json,
    async (file) => {
      const trajectory = trajectoryOrThrow(await check(file, {}));
      const repeats = finder.find(trajectory, file);
      if (repeats) {
        const message = `${repeats.steps.length} steps are also in ${repeats.earlier}, so a total counts them twice. Import both logs as one folder to count them once.`;
        reportWarnings([{ code: "steps_repeated", file, message }], flags.json);
      }
      return statsOf(trajectory);
    },
    statsTable,
    paths.some(isFolder) ? sumStats : undefined,
  );
}
