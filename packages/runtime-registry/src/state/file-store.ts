import { mkdir, open, readFile, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import pLimit from "p-limit";
import writeFileAtomic from "write-file-atomic";
import { systemCodeOf } from "../errors.ts";
import { withLock } from "./lock.ts";
import type { StateStore } from "./store.ts";

/** One JSON file for each document. Processes that share the directory lose no write. */
export function createFileStore(directory: string): StateStore {
  const folder = resolve(directory);
  const fileOf = (key: string): string => join(folder, `${encodeURIComponent(key)}.json`);
  const inTurn = pLimit(1);

  async function read(key: string): Promise<string | undefined> {
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(fileOf(key)));
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  const update: StateStore["update"] = async (key, change) => {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await withLock(join(folder, ".lock"), async () => {
      const current = await read(key);
      const next = change(current);
      if (next !== current) await replaceFile(fileOf(key), next);
    });
  };

  return { read, update: (key, change) => inTurn(update, key, change) };
}

/** Writes or deletes a file so that a power cut leaves the old or the new state, whole. */
export async function replaceFile(file: string, text: string | undefined): Promise<void> {
  await (text === undefined ? rm(file, { force: true }) : writeFileAtomic(file, text));
  // Windows cannot open a directory, and journals the rename itself.
  if (process.platform === "win32") return;
  const directory = await open(dirname(file), "r");
  await directory.sync().finally(() => directory.close());
}
