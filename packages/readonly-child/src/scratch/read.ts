import { constants } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import * as z from "zod";
import { DEFAULT_MODEL_VISIBLE_CAP } from "../cap.ts";
import { messageOf, parseOptions, ReadOnlyChildError } from "../errors.ts";
import { limit } from "../schemas.ts";
import { isBoundary } from "../utf8.ts";
import { sha256Of } from "./write.ts";

const MAX_CODE_POINT_BYTES = 4;

const pageOptionsSchema = z.strictObject({
  /** In bytes. `bytesShown` of a hand-off is where its prose stopped. */
  offset: z.int().min(0).default(0),
  /** The most bytes to return. */
  length: limit(MAX_CODE_POINT_BYTES).default(DEFAULT_MODEL_VISIBLE_CAP),
});

export type ReadScratchPageOptions = z.input<typeof pageOptionsSchema>;

export interface ScratchPage {
  text: string;
  /** Where `text` starts: the offset asked for, moved on to a whole character. */
  offset: number;
  /** Where the next page starts, or `null` after the last. */
  nextOffset: number | null;
  bytesTotal: number;
}

async function withFile<T>(
  path: string,
  use: (handle: FileHandle, size: number) => Promise<T>,
): Promise<T> {
  let handle: FileHandle | undefined;
  try {
    handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
    return await use(handle, stats.size);
  } catch (cause) {
    throw new ReadOnlyChildError(
      "scratch-read",
      `The scratch file cannot be read: ${messageOf(cause)}`,
      { cause },
    );
  } finally {
    await handle?.close();
  }
}

/** The whole answer of a hand-off's `structured`, checked against its hash. */
export async function readFullAnswer({
  scratchPath,
  sha256,
  unsaved,
}: {
  scratchPath: string | null;
  sha256?: string;
  unsaved?: { answer: string };
}): Promise<string> {
  if (unsaved) return unsaved.answer;
  if (!scratchPath)
    throw new ReadOnlyChildError("scratch-read", "The child failed, so it saved no answer.");
  const bytes = await withFile(scratchPath, (handle) => handle.readFile());
  if (sha256Of(bytes) === sha256) return bytes.toString();
  throw new ReadOnlyChildError(
    "scratch-verify",
    `${scratchPath} no longer has the SHA-256 of the answer.`,
  );
}

/** A byte range of a scratch file, in whole characters. */
export async function readScratchPage(
  path: string,
  options: ReadScratchPageOptions = {},
): Promise<ScratchPage> {
  const { offset: wanted, length } = parseOptions(pageOptionsSchema, options);
  return withFile(path, async (handle, bytesTotal) => {
    const offset = Math.min(wanted, bytesTotal);
    const buffer = Buffer.alloc(Math.min(length + MAX_CODE_POINT_BYTES, bytesTotal - offset));
    const bytes = buffer.subarray(
      0,
      (await handle.read(buffer, 0, buffer.length, offset)).bytesRead,
    );
    let start = 0;
    while (!isBoundary(bytes, start)) start++;
    let end = Math.min(start + length, bytes.length);
    while (!isBoundary(bytes, end)) end--;
    const nextOffset = offset + end < bytesTotal ? offset + end : null;
    return {
      text: bytes.toString("utf8", start, end),
      offset: offset + start,
      nextOffset,
      bytesTotal,
    };
  });
}
