import { existsSync } from "node:fs";
import { AtifExportError } from "../errors.ts";
import { exportTrajectory } from "../export/export.ts";
import type { ExportTrajectoryOptions } from "../export/options.ts";
import type { ConversationRecords } from "../export/records.ts";
import type { LogFormat } from "../import/context.ts";
import { importLog } from "../import/import.ts";
import { parseExact } from "../json/exact.ts";
import { MAX_DEPTH, parseOrThrow } from "../json/value.ts";
import { importLogFile, type ValidateFileOptions, validateFile } from "../node/files.ts";
import { trajectoryStats } from "../stats.ts";
import { readText } from "../text-source.ts";
import { trajectoryOrThrow, type Validation, validateJson } from "../validate/validate.ts";
import {
  type OutputFlags,
  openInput,
  printable,
  reportError,
  saveMediaIn,
  withProgress,
  writeResult,
} from "./io.ts";
import { statsTable } from "./stats-table.ts";

type RecordsFile = ConversationRecords & { options?: ExportTrajectoryOptions };

export async function exportCommand(path: string, flags: OutputFlags): Promise<void> {
  const result = await withProgress(`Exporting ${path}`, async () => {
    const text = await readText(openInput(path));
    // The records put a few levels of their own around each free-form value.
    const file = parseOrThrow(text, (json) => parseExact(json, MAX_DEPTH + 8)) as RecordsFile;
    return exportTrajectory(file, file?.options ?? {});
  });
  await writeResult(result, flags);
}

export async function importCommand(
  path: string,
  flags: OutputFlags & { from?: LogFormat; media?: string },
): Promise<void> {
  const options = {
    from: flags.from,
    saveMedia: flags.media ? saveMediaIn(flags.media, flags.out) : undefined,
  };
  const result = await withProgress(`Importing ${path}`, () =>
    path === "-" ? importLog(process.stdin, options) : importLogFile(path, options),
  );
  await writeResult(result, flags);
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
): Promise<void> {
  const entries: object[] = [];
  for (const file of files) {
    try {
      const report = await inspect(file);
      if (json) entries.push({ file, ...report });
      else console.log(format(file, report));
    } catch (error) {
      if (!(error instanceof AtifExportError)) throw error;
      reportError(error, file);
      entries.push({ file, valid: false, error: { code: error.code, message: error.message } });
    }
  }
  if (json) console.log(JSON.stringify(entries, undefined, 2));
}

export function validateCommand(
  files: string[],
  flags: ValidateFileOptions & { json?: boolean },
): Promise<void> {
  return reportOnFiles(
    files,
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

export function statsCommand(files: string[], flags: { json?: boolean }): Promise<void> {
  return reportOnFiles(
    files,
    flags.json,
    async (file) => trajectoryStats(trajectoryOrThrow(await check(file, {}))),
    statsTable,
  );
}
