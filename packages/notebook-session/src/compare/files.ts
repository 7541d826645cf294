import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { lstat, readFile, realpath } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { isHidden } from "@benchwork/defaults/paths";
import { withoutRandomMarkup } from "./outputs.ts";

/** Hashing more would hold up the cell's answer. A hand-over names the files that it cannot compare. */
const MAX_BYTES = 256 * 2 ** 20;
const MAX_FILES = 1000;

export const sha256 = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream(path), hash);
  return hash.digest("hex");
}

/** The size of a regular file that is really in the folder. A cell's links may lead anywhere. */
export async function sizeInside(folder: string, path: string): Promise<number | undefined> {
  try {
    const file = join(await realpath(folder), path);
    const status = await lstat(file);
    return status.isFile() && (await realpath(file)) === file ? status.size : undefined;
  } catch {
    return undefined;
  }
}

/** Formats that note when they were written, each with the way to its content alone. */
const DATED: [RegExp, (bytes: Buffer) => string | Uint8Array | Promise<string>][] = [
  [/\.(svg|html?)$/i, (bytes) => withoutRandomMarkup(bytes.toString())],
  [/\.gz$/i, (bytes) => bytes.subarray(8)],
  [
    /\.pdf$/i,
    (bytes) => bytes.toString("latin1").replace(/\/(\w+Date \([^)]*\)|ID \[[^\]]*\])/g, ""),
  ],
  [
    /\.(xlsx|docx|pptx|zip|npz)$/i,
    async (bytes) => {
      const { unzipSync } = await import("fflate");
      let room = 4 * MAX_BYTES;
      const entries = unzipSync(bytes, {
        filter({ name, originalSize }) {
          room -= originalSize;
          if (room < 0) throw new RangeError("The archive is too large to look into.");
          return name !== "docProps/core.xml";
        },
      });
      return Object.entries(entries)
        .map(([name, content]) => name + sha256(content))
        .join();
    },
  ],
];

async function digestOf(file: string): Promise<string> {
  const [, contentOf] = DATED.find(([ending]) => ending.test(file)) ?? [];
  if (!contentOf) return sha256OfFile(file);
  return readFile(file)
    .then(contentOf)
    .then(sha256, () => sha256OfFile(file));
}

/** Equal for files of equal content. A file that is absent or past the limits has none. */
export async function digestsOf(folder: string, paths: string[]): Promise<Record<string, string>> {
  const digests: [string, string][] = [];
  for (const path of paths.filter((each) => !isHidden(each)).slice(0, MAX_FILES)) {
    const size = (await sizeInside(folder, path)) ?? Infinity;
    const digest = size <= MAX_BYTES && (await digestOf(join(folder, path)).catch(() => {}));
    if (digest) digests.push([path, digest]);
  }
  return Object.fromEntries(digests);
}
