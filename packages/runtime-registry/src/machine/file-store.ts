import { mkdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import pLimit from "p-limit";
import { systemCodeOf } from "../errors.ts";
import { takeLock } from "./lock.ts";
import { replaceFile } from "./replace-file.ts";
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
    const unlock = await takeLock(join(folder, ".lock"));
    try {
      const current = await read(key);
      const next = change(current);
      if (next !== current) await replaceFile(fileOf(key), next);
    } finally {
      await unlock();
    }
  };

  return { read, update: (key, change) => inTurn(update, key, change) };
}
