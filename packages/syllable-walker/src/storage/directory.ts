import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { writeWhole } from "@benchwork/defaults/write-whole";
import { checkLimit } from "../check.ts";
import { messageOf, SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { checkPath, type WorkbenchStorage } from "./storage.ts";

const ABSENT = ["ENOENT", "ENOTDIR"];

/** Turns the listed system errors into undefined, and the others into `io_error`. */
async function attempt<Result>(
  action: Promise<Result>,
  expected: string[] = [],
): Promise<Result | undefined> {
  try {
    return await action;
  } catch (cause) {
    if (expected.includes((cause as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw new SyllableWalkerError("io_error", messageOf(cause), { cause });
  }
}

/** Undefined if nothing is at the path, or a folder is. */
export async function readFileIfAny(file: string): Promise<Uint8Array | undefined> {
  const found = await attempt(stat(file), ABSENT);
  if (!found || found.isDirectory()) return undefined;
  checkLimit(found.size, LIMITS.fileBytes, `${file}: size in bytes`);
  return attempt(readFile(file), ABSENT);
}

/** The directory is made on the first write. */
export function createDirectoryStorage(directory: string): WorkbenchStorage {
  const root = resolve(directory);
  const locate = (path: string): string => resolve(root, checkPath(path));

  async function prepare(path: string): Promise<string> {
    await attempt(mkdir(dirname(locate(path)), { recursive: true }));
    return locate(path);
  }

  async function write(path: string, bytes: Uint8Array): Promise<void> {
    await attempt(writeWhole(await prepare(path), bytes));
  }

  async function create(path: string, bytes: Uint8Array): Promise<boolean> {
    // An empty file claims the name, and the content then replaces it in one step.
    const claim = writeFile(await prepare(path), "", { flag: "wx" }).then(() => true);
    if (!(await attempt(claim, ["EEXIST"]))) return false;
    try {
      await write(path, bytes);
      return true;
    } catch (error) {
      await rm(locate(path), { force: true });
      throw error;
    }
  }

  return {
    read: async (path) => readFileIfAny(locate(path)),
    write,
    create,
    list: async (folder) => ((await attempt(readdir(locate(folder)), ABSENT)) ?? []).sort(),
    locate,
  };
}

export function toStorage(place: WorkbenchStorage | string): WorkbenchStorage {
  return typeof place === "string" ? createDirectoryStorage(place) : place;
}
