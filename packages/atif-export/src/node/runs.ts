/** Reads every run under some files and folders, one at a time. */
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { AtifExportError } from "../errors.ts";
import { asObject, asString } from "../import/fields.ts";
import type { ImportLogOptions } from "../import/import.ts";
import { type ImportOutcome, importLogs, type LogFile } from "../import/import-many.ts";
import { compact, isObject, type JsonObject, parseIfJson } from "../json/value.ts";
import { maskData } from "../redact/mask.ts";
import type { Warning } from "../warnings.ts";
import { readChunks } from "./files.ts";
import { logFilesIn, subagentFilesBeside } from "./log-files.ts";

/** Harbor gives each trial a folder, with the trajectory under `agent` and the verdict in `result.json`. */
const HARBOR_TRAJECTORY = /(?:^|[\\/])agent[\\/]trajectory(?:\.[\w-]+)?\.json$/;
const HARBOR_RECORD = /^(?:config|result|lock)\.json$/;

const trialOf = (trajectory: string): string => dirname(dirname(resolve(trajectory)));

async function harborVerdict(
  trajectory: string,
  warnings: Warning[],
): Promise<JsonObject | undefined> {
  const text = await readFile(join(trialOf(trajectory), "result.json"), "utf8").catch(() => "");
  const result = parseIfJson(text);
  if (!isObject(result)) {
    // A trial that is still running has no verdict, and its row says so.
    const message = "Skipped the trial's result.json, which is no JSON object.";
    if (text.trim()) warnings.push({ code: "record_skipped", message });
    return undefined;
  }
  const { reward } = asObject(asObject(result.verifier_result).rewards);
  const error = asString(asObject(result.exception_info).exception_type);
  return compact({
    task_name: result.task_name,
    reward,
    is_error: error ? true : undefined,
    error,
  });
}

/** A trial also holds settings, the verifier's files, and the raw log that its trajectory repeats. */
function withoutHarborExtras(paths: string[]): string[] {
  const trials = new Set(paths.filter((path) => HARBOR_TRAJECTORY.test(path)).map(trialOf));
  const all = new Set(paths.map((path) => resolve(path)));
  for (const trial of trials) if (!all.has(join(trial, "result.json"))) trials.delete(trial);
  const jobs = new Set([...trials].map((trial) => dirname(trial)));
  return paths.filter((path) => {
    if (trials.size === 0 || HARBOR_TRAJECTORY.test(path)) return true;
    const folders = dirname(resolve(path)).split(sep);
    if (jobs.has(folders.join(sep)) && HARBOR_RECORD.test(basename(path))) return false;
    return !folders.some((_, index) => trials.has(folders.slice(0, index + 1).join(sep)));
  });
}

async function filesAt(path: string): Promise<string[]> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry?.isDirectory()) return [path];
  return withoutHarborExtras((await logFilesIn(path)).map(({ name }) => join(path, name)));
}

/**
 * `importLogs` for files and folders, of ATIF or of any log. An outcome's `name` is its path.
 * A Harbor trial's task, reward and error go into the trajectory's `extra`.
 */
export async function* readRuns<Name extends string = never>(
  paths: Iterable<string | LogFile>,
  options: Omit<ImportLogOptions<Name>, "subagentLogs"> = {},
): AsyncGenerator<ImportOutcome<Name>, void> {
  const files = new Map<string, LogFile>();
  const named: string[] = [];
  for (const path of paths) {
    if (typeof path !== "string") {
      files.set(path.name, path);
      continue;
    }
    const names = await filesAt(path);
    if (names[0] === path) named.push(path);
    for (const name of names) files.set(resolve(name), { name, open: () => readChunks(name) });
    if (names.length > 0) continue;
    const error = new AtifExportError("unknown_format", "The folder holds no log files.");
    yield { name: path, ok: false, error };
  }
  for (const name of await subagentFilesBeside(named))
    if (!files.has(resolve(name)))
      files.set(resolve(name), { name, open: () => readChunks(name), onlyAsSubagent: true });
  for await (const outcome of importLogs(files.values(), options)) {
    if (outcome.ok && HARBOR_TRAJECTORY.test(resolve(outcome.name))) {
      const { trajectory, name, warnings } = outcome;
      const verdict = maskData(await harborVerdict(name, warnings), options.mask ?? true).data;
      if (verdict) trajectory.extra = { ...trajectory.extra, ...verdict };
    }
    yield outcome;
  }
}
