import { createReadStream, existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type Content, writeWhole } from "@benchwork/defaults/write-whole";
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
  return writeOutput(path, fileChunks(trajectory, options));
}

export function writeOutput(path: string, content: Content): Promise<void> {
  return writeWhole(path, content).catch((cause) => {
    throw ioError("write", path, cause);
  });
}
