import { randomUUID } from "node:crypto";
import { constants } from "node:fs";
import { mkdir, open, rename, rm, rmdir, symlink, unlink } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { systemCodeOf } from "../../errors.ts";
import type { Skipped } from "../../kernels/kernel-state.ts";
import type { Chunks } from "../../machine/chunks.ts";
import { inspect, isFileOrLink, stampOf } from "../../machine/workspace/listing.ts";
import { pinned } from "../../machine/workspace/pinned.ts";
import { type Entry, type FileEntry, savedStampOf, type Tree } from "./tree.ts";

export interface Outcome {
  /** The session's work that cannot be taken back. */
  skipped: Skipped;
  /** Other people's work. */
  left: string[];
}

const DRAFT = ".restoring-";
export const isDraft = (path: string): boolean => posix.basename(path).startsWith(DRAFT);

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  if (a?.kind !== "file" || b?.kind !== "file") return savedStampOf(a) === savedStampOf(b);
  return a.mode === b.mode && a.chunks.join() === b.chunks.join();
}

const mtimeOf = (entry: Entry | undefined): number => (entry?.kind === "file" ? entry.mtimeMs : 0);

/** The paths to change, each folder before what it holds. Nothing goes that `now` has no copy of. */
export function planPutBack(
  now: Tree,
  wanted: Tree,
  isOwn: (path: string) => boolean,
): Outcome & { paths: string[] } {
  const plan: Outcome & { paths: string[] } = { paths: [], skipped: [], left: [] };
  const isUnknown = (path: string): boolean =>
    path !== "." &&
    ([now, wanted].some((tree) => tree.get(path)?.kind === "foreign") ||
      isUnknown(posix.dirname(path)));
  for (const path of [...new Set([...now.keys(), ...wanted.keys()])].sort()) {
    const [is, was] = [now.get(path), wanted.get(path)];
    if (sameContent(is, was)) {
      if (is?.kind === was?.kind && mtimeOf(is) !== mtimeOf(was) && isOwn(path))
        plan.paths.push(path);
      continue;
    }
    const skip = (reason: string): number => plan.skipped.push({ name: path, reason });
    if (isUnknown(path)) {
      if (is?.kind === "foreign" && was) skip("what is there now cannot be saved, so it was left");
    } else if (!isOwn(path)) {
      if (isFileOrLink(is) || isFileOrLink(was)) plan.left.push(path);
    } else if (was?.kind === "unsaved") skip(`it has changed, and was not saved: ${was.reason}`);
    else if (is?.kind === "unsaved") skip(`it cannot be saved first, so it was left: ${is.reason}`);
    else plan.paths.push(path);
  }
  return plan;
}

/** Carries out a plan. Nothing is written through or below a link. Gives the paths that it left. */
export async function putBack(
  root: string,
  paths: string[],
  { now, wanted }: { now: Tree; wanted: Tree },
  chunks: Chunks,
): Promise<string[]> {
  const at = (path: string, use: (path: string) => Promise<void>): Promise<void> =>
    pinned(join(root, path), use);
  const left = new Set<string>();
  const seen = new Set<number>();
  // Someone may be editing the file at this very moment.
  function isAsSaved(path: string): boolean {
    const [found, saved] = [inspect(join(root, path)), savedStampOf(now.get(path))];
    if (found?.kind !== "file") return stampOf(found) === saved;
    // Replacing one name of a hard link moves the change time, a stamp's last part, of the others.
    const withoutChangeTime = (stamp = ""): string => stamp.replace(/[^:]*$/, "");
    if (seen.has(found.ino)) return withoutChangeTime(stampOf(found)) === withoutChangeTime(saved);
    if (stampOf(found) === saved) seen.add(found.ino);
    return seen.has(found.ino);
  }
  for (const path of [...paths].reverse()) {
    const kind = now.get(path)?.kind;
    if (!kind || kind === wanted.get(path)?.kind) continue;
    if (!isAsSaved(path)) left.add(path);
    else {
      await at(path, kind === "folder" ? rmdir : unlink).catch((error) => {
        if (systemCodeOf(error) !== "ENOTEMPTY") throw error;
        left.add(path);
      });
    }
  }
  const folders = new Set(["."]);
  const planned = new Set(paths);
  for (const [path, { kind }] of now)
    if (kind === "folder" && !planned.has(path)) folders.add(path);
  const write = fileWriter(chunks);
  for (const path of paths) {
    const entry = wanted.get(path);
    if (!entry || left.has(path)) continue;
    const isFree =
      now.get(path)?.kind === entry.kind ? isAsSaved(path) : !inspect(join(root, path));
    if (!isFree || !folders.has(posix.dirname(path))) left.add(path);
    else await at(path, (place) => put(place, entry, write));
    if (entry.kind === "folder" && !left.has(path)) folders.add(path);
  }
  for (const path of [...paths].reverse()) {
    const entry = wanted.get(path);
    if (entry?.kind === "folder" && folders.has(path))
      await at(path, (place) => setMode(place, entry.mode));
  }
  return [...left].filter((path) => isFileOrLink(now.get(path)) || isFileOrLink(wanted.get(path)));
}

type FileWriter = (entry: FileEntry, path: string) => Promise<void>;

/** Writes saved files to paths that do not exist yet. */
export function fileWriter(chunks: Chunks): FileWriter {
  let pack: { hash: string; content: Buffer } | undefined;
  return async (entry, path) => {
    const file = await open(path, "wx", 0o600);
    try {
      if (entry.packed) {
        const [hash, offset] = entry.packed;
        if (pack?.hash !== hash) pack = { hash, content: await chunks.read(hash) };
        await file.writeFile(pack.content.subarray(offset, offset + (entry.size ?? 0)));
      } else for (const hash of entry.chunks) await file.writeFile(await chunks.read(hash));
      await file.chmod(entry.mode);
      await file.utimes(new Date(), new Date(entry.mtimeMs));
    } finally {
      await file.close();
    }
  };
}

/** A rename replaces a link instead of writing through it, and leaves no half of a file. */
async function put(path: string, entry: Entry, write: FileWriter): Promise<void> {
  if (entry.kind === "folder") return void (await mkdir(path, { recursive: true }));
  const draft = join(dirname(path), DRAFT + randomUUID());
  try {
    if (entry.kind === "link") await symlink(entry.target, draft);
    if (entry.kind === "file") await write(entry, draft);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

async function setMode(path: string, mode: number): Promise<void> {
  const folder = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW);
  await folder.chmod(mode).finally(() => folder.close());
}
