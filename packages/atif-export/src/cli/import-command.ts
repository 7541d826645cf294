import { basename, dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { AtifExportError } from "../errors.ts";
import { type ImportLogOptions, importLog, readOptions } from "../import/import.ts";
import { type ImportOutcome, importLogs, type LogFile, outcomesOf } from "../import/import-many.ts";
import type { LogFormat } from "../import/importers.ts";
import { makeFolder, readChunks, writeTrajectoryFile } from "../node/files.ts";
import { importLogFile, logFilesIn, neighboursOf } from "../node/log-files.ts";
import type { Redactions } from "../redact/redact.ts";
import {
  isFolder,
  type OutputFlags,
  printable,
  readPrices,
  reportMasks,
  reportRedactions,
  withProgress,
  writeResult,
} from "./io.ts";
import { MediaFolder } from "./media-folder.ts";
import { reported } from "./outcomes.ts";

interface ImportFlags extends OutputFlags {
  outDir?: string;
  from?: LogFormat;
  media?: string;
  prices?: string;
}

const OUTPUT_ENDING = ".atif.json";

async function importAll(
  path: string,
  folder: string,
  options: ImportLogOptions,
): Promise<AsyncGenerator<ImportOutcome<string>, void>> {
  if (path === "-") {
    const bytes = await buffer(process.stdin);
    return importLogs([{ name: "stdin", open: () => bytes }], options);
  }
  const isOutput = (file: string): boolean =>
    file.endsWith(OUTPUT_ENDING) && dirname(resolve(file)) === resolve(folder);
  if (isOutput(path)) {
    const message = `${path} would be replaced. Name another --out-dir.`;
    throw new AtifExportError("invalid_options", message);
  }
  if (!isFolder(path)) {
    const file = { name: basename(path), open: () => readChunks(path) };
    return outcomesOf(file, readOptions(options), neighboursOf(path));
  }
  // What an earlier run wrote there is no input. Other trajectories come after the logs that they may repeat.
  const isAtif = ({ name }: LogFile): number => Number(name.endsWith(OUTPUT_ENDING));
  const files = (await logFilesIn(path))
    .filter(({ name }) => !isOutput(join(path, name)))
    .sort((a, b) => isAtif(a) - isAtif(b));
  if (files.length > 0) return importLogs(files, options);
  const message = `${path} holds no log files, or only trajectories that --out-dir would replace.`;
  throw new AtifExportError("unknown_format", message);
}

/** The log's own name without its folders, which may name a user, and numbered if it is taken. */
function outputName({ name, part }: ImportOutcome<string>, taken: Set<string>): string {
  const stem =
    basename(name).replace(/(?:\.(?:atif\.json|jsonl?|ndjson|traj))?(?:\.zst)?$/i, "") +
    (part ? `-${part}` : "");
  let unique = stem;
  for (let copy = 2; taken.has(unique.toLowerCase()); copy++) unique = `${stem}_${copy}`;
  taken.add(unique.toLowerCase());
  return unique + OUTPUT_ENDING;
}

/** Prints each trajectory's path as it is written. */
async function importToFolder(
  path: string,
  folder: string,
  options: ImportLogOptions,
  { pretty, json }: ImportFlags,
  media: MediaFolder | undefined,
): Promise<void> {
  const outcomes = await importAll(path, folder, options);
  const taken = new Set<string>();
  const redactions: Redactions = {};
  let failed = 0;
  let masked = 0;
  const isNamed = (): boolean => !isFolder(path);
  for await (const outcome of reported(outcomes, { isNamed, json, onFailure: () => failed++ })) {
    const target = join(folder, outputName(outcome, taken));
    await makeFolder(folder);
    await media?.write();
    await writeTrajectoryFile(target, outcome.trajectory, { indent: pretty ? 2 : 0 });
    console.log(
      json
        ? JSON.stringify({ log: outcome.name, part: outcome.part, trajectory: target })
        : printable(`${outcome.file} -> ${target}`),
    );
    masked += outcome.masked;
    for (const [rule, count] of Object.entries(outcome.redactions ?? {}))
      redactions[rule] = (redactions[rule] ?? 0) + count;
  }
  reportMasks(masked, json);
  if (options.redact) reportRedactions(redactions, json);
  if (!json) console.error(`${taken.size} imported, ${failed} failed`);
}

export async function importCommand(
  path: string,
  flags: ImportFlags,
  command: Command,
): Promise<void> {
  const { out, outDir, prices, from, mask, redact } = flags;
  if (outDir !== undefined && out !== "-")
    command.error("error: give --out or --out-dir, not both");
  const folder = outDir ?? (isFolder(path) ? out : undefined);
  if (folder === "-") command.error("error: a folder of logs needs --out-dir <dir>");
  const media = flags.media
    ? new MediaFolder(flags.media, folder === undefined ? out : join(folder, OUTPUT_ENDING))
    : undefined;
  const options = { from, mask, redact, prices: await readPrices(prices), saveMedia: media?.add };
  if (folder !== undefined) return importToFolder(path, folder, options, flags, media);
  const result = await withProgress(`Importing ${path}`, () =>
    path === "-" ? importLog(process.stdin, options) : importLogFile(path, options),
  );
  await media?.write();
  await writeResult(result, flags);
}
