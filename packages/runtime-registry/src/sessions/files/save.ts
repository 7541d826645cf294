import { closeSync, readSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { isHidden } from "@benchwork/defaults/paths";
import { systemCodeOf, throwIfAborted } from "../../errors.ts";
import { CHUNK_BYTES, type Chunks, hashOf } from "../../machine/chunks.ts";
import {
  type FoundFile,
  inspect,
  isFresh,
  Listing,
  stampOf,
} from "../../machine/workspace/listing.ts";
import { openInPlace, pinned } from "../../machine/workspace/pinned.ts";
import type { Entry, FileEntry, Tree } from "./tree.ts";

export const HIDDEN = "it may hold credentials";
const TOO_LARGE = "it is too large for the session's maxSnapshotBytes";
/** Smaller files are stored many to a chunk, since making a file costs more than filling it. */
const PACKED_BYTES = 64 * 1024;
const MAX_ENTRIES_BEHIND_LINK = 20_000;
export const UNCHECKED = "unchecked";

export interface SaveOptions {
  /** Files whose stamps are the same as here are not read again. */
  earlier: Tree;
  /** The files that need no second look, which this save adds to. All their chunks must be stored. */
  settled: Settled;
  maxBytes: number;
  /** Whether cells could change what is at a real path outside the workspace. */
  isReachable: (path: string) => boolean;
  signal?: AbortSignal;
}

/** A listing keeps the same object for as long as a file is unchanged. */
export type Settled = WeakMap<FoundFile, FileEntry>;

const unsaved = (found: FoundFile, reason: string): Entry => ({
  kind: "unsaved",
  size: found.size,
  stamp: stampOf(found),
  reason,
});

/** Copies a workspace's files into chunks, all but the largest if they do not fit. */
export async function saveFiles(
  listing: Listing,
  chunks: Chunks,
  { earlier, settled, maxBytes, isReachable, signal }: SaveOptions,
): Promise<{ tree: Tree; bytes: number }> {
  const { root } = listing;
  const { paths, found: all } = listing.sorted();
  const tooLarge = largest(
    all.filter((each) => each.kind === "file"),
    maxBytes,
  );
  const pack = new Pack(chunks);
  const startedAt = Date.now();
  const has = (hash: string): boolean => chunks.names.has(hash);
  const isStored = (entry: Entry): boolean =>
    entry.kind === "file" && (entry.packed ? has(entry.packed[0]) : entry.chunks.every(has));

  async function copy(path: string, found: FoundFile, known?: FileEntry): Promise<FileEntry> {
    const { mode, size, mtimeMs, ctimeMs } = found;
    const entry: FileEntry = {
      ...{ kind: "file", mode, mtimeMs: Math.round(mtimeMs), chunks: [], size },
      ...{ stamp: stampOf(found), ...(isFresh(ctimeMs, startedAt) && { fresh: true }) },
    };
    if (size > PACKED_BYTES)
      entry.chunks = await pinned(join(root, path), (file) => chunks.addFile(file, signal));
    else if (size > 0) await pack.add(join(root, path), entry, known);
    return entry;
  }

  async function entryOf(path: string, found: FoundFile): Promise<Entry | undefined> {
    throwIfAborted(signal);
    if (isHidden(path)) return unsaved(found, HIDDEN);
    const last = earlier.get(path);
    const known = last?.kind === "file" && isStored(last) ? last : undefined;
    try {
      const isSame = known?.stamp === stampOf(found) && !known.fresh;
      const entry = isSame ? known : await copy(path, found, known);
      if (!entry.fresh) settled.set(found, entry);
      return entry;
    } catch (error) {
      if (systemCodeOf(error) === "EACCES") return unsaved(found, "it may not be read");
      if (systemCodeOf(error) !== "ENOENT") throw error;
      return undefined;
    }
  }

  const tree: Tree = new Map();
  let bytes = 0;
  for (const [at, found] of all.entries()) {
    const path = paths[at] as string;
    if (tree.size % 1000 === 0) await yieldToOthers().then(() => throwIfAborted(signal));
    if (found.kind === "link") {
      tree.set(path, { ...found, behind: await behindLink(root, path, isReachable) });
      continue;
    }
    if (found.kind !== "file") {
      tree.set(path, found);
      continue;
    }
    const entry = tooLarge.has(found)
      ? unsaved(found, TOO_LARGE)
      : (settled.get(found) ?? (await entryOf(path, found)));
    if (entry) tree.set(path, entry);
    if (entry?.kind === "file") bytes += found.size;
  }
  await pack.flush();
  return { tree, bytes };
}

/** The fewest files without which the rest fit. */
function largest(files: FoundFile[], maxBytes: number): Set<FoundFile> {
  const left = new Set<FoundFile>();
  let excess = files.reduce((sum, { size }) => sum + size, -maxBytes);
  for (const file of excess > 0 ? files.sort((a, b) => b.size - a.size) : []) {
    if (excess <= 0) break;
    left.add(file);
    excess -= file.size;
  }
  return left;
}

/** Gathers small files into one chunk. Their entries are whole only after `flush`. */
class Pack {
  readonly #chunks: Chunks;
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  #waiting: [FileEntry, number][] = [];
  #used = 0;

  constructor(chunks: Chunks) {
    this.#chunks = chunks;
  }

  async add(path: string, entry: FileEntry, known: FileEntry | undefined): Promise<void> {
    if (this.#used + PACKED_BYTES > CHUNK_BYTES) await this.flush();
    const file = openInPlace(path);
    try {
      entry.size = readSync(file, this.#buffer, this.#used, entry.size ?? 0, 0);
    } finally {
      closeSync(file);
    }
    entry.chunks = [hashOf(this.#buffer.subarray(this.#used, this.#used + entry.size))];
    if (known?.chunks.join() === entry.chunks[0]) entry.packed = known?.packed;
    else {
      this.#waiting.push([entry, this.#used]);
      this.#used += entry.size;
    }
  }

  async flush(): Promise<void> {
    if (this.#waiting.length === 0) return;
    const hash = await this.#chunks.add(this.#buffer.subarray(0, this.#used));
    for (const [entry, offset] of this.#waiting) entry.packed = [hash, offset];
    this.#waiting = [];
    this.#used = 0;
  }
}

/** Nothing outside the workspace is copied or put back, but a restore must say if it has changed. */
export async function behindLink(
  root: string,
  path: string,
  isReachable: SaveOptions["isReachable"],
): Promise<string | undefined> {
  const real = await realpath(join(root, path)).catch(() => root);
  if (join(real, "/").startsWith(join(root, "/")) || !isReachable(real)) return undefined;
  const found = inspect(real);
  if (found?.kind !== "folder") return hashOf(stampOf(found));
  return new Listing(real, MAX_ENTRIES_BEHIND_LINK).refresh().then(
    (all) =>
      hashOf(
        all
          .map(({ path, after }) => `${path}\0${stampOf(after)}`)
          .sort()
          .join("\0"),
      ),
    () => UNCHECKED,
  );
}
