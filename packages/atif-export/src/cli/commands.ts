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
import { redactResult } from "../redact/redact.ts";
import { readText } from "../text-source.ts";
import { type Validation, validateJson } from "../validate/validate.ts";
import {
  isFolder,
  type OutputFlags,
  openInput,
  printable,
  reportError,
  withProgress,
  writeResult,
} from "./io.ts";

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
  await writeResult({ ...result, ...redactResult(result, flags.redact) }, flags);
}

function check(file: string, options: ValidateFileOptions): Promise<Validation> {
  const mediaExists = options.checkMedia ? existsSync : undefined;
  return withProgress(`Reading ${file}`, () =>
    file === "-"
      ? validateJson(process.stdin, { strict: options.strict, mediaExists })
      : validateFile(file, options),
  );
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

/** Goes on past a file that cannot be read. */
export async function validateCommand(
  paths: string[],
  flags: ValidateFileOptions & { json?: boolean },
): Promise<void> {
  const entries: object[] = [];
  for (const file of await documentsAt(paths)) {
    try {
      const { valid, findings } = await check(file, flags);
      entries.push({ file, valid, findings });
      const count = `${findings.length} finding${findings.length === 1 ? "" : "s"}`;
      if (!valid) reportError(new AtifExportError("invalid_document", count), file);
      if (flags.json) continue;
      if (valid) console.log(printable(`${file}: valid`));
      for (const { rule, pointer, message } of findings)
        console.log(printable(`${file}: ${rule} ${pointer || "(top level)"}: ${message}`));
    } catch (error) {
      if (!(error instanceof AtifExportError)) throw error;
      reportError(error, file);
      entries.push({ file, valid: false, error: { code: error.code, message: error.message } });
    }
  }
  if (flags.json) console.log(JSON.stringify(entries, undefined, 2));
}
