import type { Stats } from "node:fs";
import { lstat, readdir, rmdir, unlink } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, parseOptions, ReadOnlyChildError, systemCode } from "../errors.ts";
import { FILE_MODE, requireOwnFolder, scratchBase } from "./base.ts";

const pruneOptionsSchema = z.strictObject({
  olderThanMs: z.number().min(0),
  scratchDir: z.string().min(1).optional(),
});

export type PruneScratchOptions = z.input<typeof pruneOptionsSchema>;

const ANSWER_OR_TEMPORARY = /^(?:[\w-][\w.-]*\.md|\.[\da-f-]{36}\.tmp)$/;

/** Answers have their own file mode, so a user's Markdown in `scratchDir` is never deleted. */
function isScratchFile(name: string, stats: Stats): boolean {
  const hasOurMode = process.platform === "win32" || (stats.mode & 0o777) === FILE_MODE;
  return stats.isFile() && hasOurMode && ANSWER_OR_TEMPORARY.test(name);
}

/** Another process may be pruning too, or the base may never have been made. */
function unlessGone(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
}

async function pruneRun(folder: string, cutoff: number): Promise<number> {
  let removed = 0;
  const names = await readdir(folder);
  for (const name of names) {
    const path = join(folder, name);
    const stats = await lstat(path).catch(unlessGone);
    if (!stats || !isScratchFile(name, stats) || Math.floor(stats.mtimeMs) > cutoff) continue;
    await unlink(path).catch(unlessGone);
    removed++;
  }
  // Fails, rightly, if a child has written here since the listing.
  if (removed > 0 && removed === names.length) await rmdir(folder).catch(() => {});
  return removed;
}

/** Deletes answers older than the given age, and the run folders that this empties. */
export async function pruneScratch(options: PruneScratchOptions): Promise<{ removed: number }> {
  const { olderThanMs, scratchDir } = parseOptions(pruneOptionsSchema, options);
  const base = scratchBase(scratchDir);
  const cutoff = Date.now() - olderThanMs;
  let removed = 0;
  try {
    if (scratchDir === undefined) await requireOwnFolder(base).catch(unlessGone);
    for (const entry of (await readdir(base, { withFileTypes: true }).catch(unlessGone)) ?? []) {
      if (entry.isDirectory())
        removed += (await pruneRun(join(base, entry.name), cutoff).catch(unlessGone)) ?? 0;
    }
  } catch (cause) {
    throw new ReadOnlyChildError(
      "scratch-write",
      `Scratch files could not be pruned: ${messageOf(cause)}`,
      { cause },
    );
  }
  return { removed };
}
