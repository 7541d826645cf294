import { readdir } from "node:fs/promises";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { type ImportLogOptions, type ImportResult, importOne } from "../import/import.ts";
import type { LogFile } from "../import/import-many.ts";
import {
  type Neighbours,
  SUBAGENT_FILE,
  type SubagentLog,
  sessionInName,
} from "../import/related-logs.ts";
import type { TextSource } from "../text-source.ts";
import { ioError, readChunks } from "./files.ts";

const LOG_NAME = /\.(?:json|jsonl|ndjson|traj|zst)$/i;
/** Codex keeps each day's rollouts in a folder of their own. */
const DAY_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;

/** The sorted paths, relative to the folder, of the files at any depth whose names match. */
export async function filesIn(folder: string, pattern: RegExp): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch((cause) => {
    throw ioError("read", folder, cause);
  });
  return entries
    .filter((entry) => !entry.isDirectory() && pattern.test(entry.name))
    .map(({ parentPath, name }) => relative(folder, join(parentPath, name)))
    .sort();
}

/** The `.json`, `.jsonl`, `.ndjson`, `.traj` and `.zst` files at any depth, for `importLogs`. */
export async function logFilesIn(folder: string): Promise<LogFile[]> {
  const names = await filesIn(folder, LOG_NAME);
  return names.map((name) => ({ name, open: () => readChunks(join(folder, name)) }));
}

/** Every place where a release of Claude Code has kept the subagents of the sessions at these paths. */
export async function subagentFilesBeside(paths: string[]): Promise<string[]> {
  const isDeep = new Map<string, boolean>();
  for (const path of paths.filter((each) => !SUBAGENT_FILE.test(each))) {
    const folder = dirname(path);
    isDeep.set(join(folder, basename(path, extname(path)), "subagents"), true);
    isDeep.set(join(folder, "subagents"), true).set(folder, false);
  }
  const files: string[] = [];
  for (const [place, recursive] of isDeep) {
    const names = await readdir(place, { recursive }).catch(() => []);
    for (const name of names.sort()) if (SUBAGENT_FILE.test(name)) files.push(join(place, name));
  }
  return files;
}

async function* subagentLogsBeside(path: string): AsyncGenerator<SubagentLog> {
  for (const file of await subagentFilesBeside([path]))
    yield { name: relative(dirname(path), file), source: readChunks(file) };
}

async function sessionBeside(path: string, id: string): Promise<TextSource | undefined> {
  const folder = dirname(resolve(path));
  const top = folder.replace(DAY_FOLDER, "");
  const names = await readdir(top, { recursive: top !== folder }).catch(() => []);
  const name = names.find((each) => sessionInName(each) === id);
  return name === undefined ? undefined : readChunks(join(top, name));
}

export const neighboursOf = (path: string): Neighbours => ({
  subagents: () => subagentLogsBeside(path),
  session: (id) => sessionBeside(path, id),
});

/** `importLog` for a file. Finds a Claude Code session's subagents and a Codex fork's parent by itself. */
export function importLogFile<Name extends string = never>(
  path: string,
  options: ImportLogOptions<Name> = {},
): Promise<ImportResult<Name>> {
  return importOne(readChunks(path), options, neighboursOf(path));
}
