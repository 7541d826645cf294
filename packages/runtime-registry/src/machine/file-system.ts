import * as fs from "node:fs";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { systemCodeOf } from "../errors.ts";

export interface FileStatus {
  isFile: boolean;
  mode: number;
  size: number;
  mtimeMs: number;
  ino: number;
}

/**
 * All that discovery and listing need from a disk. A path that is not there gives `undefined`, or
 * an empty list. Any other failure rejects, because it is no evidence of absence.
 */
export interface FileSystem {
  list(directory: string): Promise<string[]>;
  /** The first `maxBytes` of a regular file, as text. */
  read(file: string, maxBytes?: number): Promise<string | undefined>;
  realpath(path: string): Promise<string | undefined>;
  readlink(path: string): Promise<string | undefined>;
  stat(path: string): Promise<FileStatus | undefined>;
}

const MAX_METADATA_BYTES = 1024 * 1024;
const ABSENT = new Set(["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "EINVAL", "ENXIO"]);
// Without O_NONBLOCK, opening a planted FIFO would hang.
const READ_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOCTTY;

function absent(error: unknown): undefined {
  if (!ABSENT.has(systemCodeOf(error) ?? "")) throw error;
}

// The callback functions skip the FileHandle bookkeeping of fs/promises.
const open = promisify(fs.open);
const fstat = promisify(fs.fstat);
const read = promisify(fs.read);
const close = promisify(fs.close);
const readdir = promisify(fs.readdir);
const realpath = promisify(fs.realpath.native);
const readlink = promisify(fs.readlink);
const stat = promisify(fs.stat);

const decoder = new TextDecoder();
const limitOpenFiles = pLimit(128);

async function readHead(file: string, maxBytes: number): Promise<string | undefined> {
  const descriptor = await open(file, READ_FLAGS);
  try {
    const status = await fstat(descriptor);
    if (!status.isFile()) return undefined;
    const buffer = Buffer.allocUnsafe(Math.min(status.size, maxBytes));
    const { bytesRead } = await read(descriptor, buffer, 0, buffer.length, 0);
    return decoder.decode(buffer.subarray(0, bytesRead));
  } finally {
    await close(descriptor);
  }
}

export const nodeFileSystem: FileSystem = {
  list: (directory) => readdir(directory).catch((error) => absent(error) ?? []),
  read: (file, maxBytes = MAX_METADATA_BYTES) =>
    limitOpenFiles(readHead, file, maxBytes).catch(absent),
  realpath: (path) => realpath(path).catch(absent),
  readlink: (path) => readlink(path).catch(absent),
  stat: (path) =>
    stat(path).then((status) => {
      const { mode, size, mtimeMs, ino } = status;
      return { isFile: status.isFile(), mode, size, mtimeMs, ino };
    }, absent),
};
