import { randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { AtifExportError } from "../errors.ts";
import type { Trajectory } from "../schema.ts";
import { type Validation, validateJson } from "../validate/validate.ts";
import { trajectoryChunks, type WriteOptions } from "../write.ts";

export interface ValidateFileOptions {
  /** Also apply rules S1 to S8. */
  strict?: boolean;
  /** Apply R12: media files must exist, relative to the document's folder. */
  checkMedia?: boolean;
}

export function ioError(verb: "read" | "write", path: string, cause: unknown): AtifExportError {
  if (cause instanceof AtifExportError) return cause;
  // Node appends the system call and its path, which may be that of a temporary file.
  const reason = (cause as Error).message.replace(/, \w+(?: '.*)?$/s, "");
  return new AtifExportError("io", `Cannot ${verb} ${path}: ${reason}`, { cause });
}

/** Opens the file on first use, so that a source nobody reads holds no descriptor. */
export async function* readChunks(path: string): AsyncGenerator<Uint8Array> {
  try {
    yield* createReadStream(path);
  } catch (cause) {
    throw ioError("read", path, cause);
  }
}

export function validateFile(
  path: string,
  { strict, checkMedia }: ValidateFileOptions = {},
): Promise<Validation> {
  const mediaExists = (mediaPath: string): boolean => existsSync(resolve(dirname(path), mediaPath));
  return validateJson(readChunks(path), {
    strict,
    mediaExists: checkMedia ? mediaExists : undefined,
  });
}

export function* fileChunks(trajectory: Trajectory, options?: WriteOptions): Generator<string> {
  yield* trajectoryChunks(trajectory, options);
  yield "\n";
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((cause) => {
    throw ioError("write", path, cause);
  });
}

/** Writes a document of any size, whole or not at all. */
export function writeTrajectoryFile(
  path: string,
  trajectory: Trajectory,
  options?: WriteOptions,
): Promise<void> {
  return writeWhole(path, fileChunks(trajectory, options));
}

/** The libraries for atomic writes need all the content in memory, and miss a write that a full disk cuts short. */
export async function writeWhole(
  path: string,
  chunks: Uint8Array | Iterable<string> | AsyncIterable<string>,
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  const temporary = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    // A rename would replace a device or pipe such as /dev/null.
    if (existing && !existing.isFile()) return await writeFile(target, chunks);
    await writeFile(temporary, chunks, { flag: "wx", mode: existing?.mode, flush: true });
    await rename(temporary, target);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => {});
    throw ioError("write", path, cause);
  }
}
