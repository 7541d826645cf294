import { lstat, readdir, readFile, rmdir, unlink } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf, parseOptions, ReadOnlyChildError, systemCode } from "../errors.ts";
import { LISTS_FOLDER, requireOwnFolder, scratchBase } from "./base.ts";
import { sha256Of } from "./write.ts";

const pruneOptionsSchema = z.strictObject({
  olderThanMs: z.number().min(0),
  scratchDir: z.string().min(1).optional(),
});

export type PruneScratchOptions = z.input<typeof pruneOptionsSchema>;

/** Another process may be pruning too, or the base may never have been made. */
function unlessGone(error: unknown): undefined {
  if (systemCode(error) !== "ENOENT") throw error;
}

/** Only a file that is listed with its hash is an answer. No name or mode tells one from a user's. */
async function pruneRun(base: string, run: string, cutoff: number): Promise<number> {
  const [folder, list] = [join(base, run), join(base, LISTS_FOLDER, run)];
  const entries = new Set((await readFile(list, "utf8")).split("\n"));
  const listed = new Set([...entries].map((entry) => entry.split(" ")[1]));
  let removed = 0;
  const names = await readdir(folder);
  for (const name of names.filter((each) => listed.has(each))) {
    const path = join(folder, name);
    const stats = await lstat(path).catch(unlessGone);
    if (!stats?.isFile() || Math.floor(stats.mtimeMs) > cutoff) continue;
    const bytes = await readFile(path).catch(unlessGone);
    if (!bytes || !entries.has(`${sha256Of(bytes)} ${name}`)) continue;
    await unlink(path).catch(unlessGone);
    removed++;
  }
  if (removed > 0 && removed === names.length) {
    // Fails, rightly, if a child has written here since the listing.
    await rmdir(folder)
      .then(() => unlink(list))
      .catch(() => {});
  }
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
        removed += (await pruneRun(base, entry.name, cutoff).catch(unlessGone)) ?? 0;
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
