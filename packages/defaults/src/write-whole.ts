import { createHash, randomUUID } from "node:crypto";
import { createReadStream, rmSync } from "node:fs";
import { chmod, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

export type Content =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const drafts = new Set<string>();

function discardDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

async function hashOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/**
 * Replaces a file in one step, so that a full disk or a crash leaves the old one as it was.
 * write-file-atomic and atomically both take a short write for a whole one, and so cut files.
 * With `keeps`, a file that has other content is not replaced, and that error is thrown.
 */
export async function writeWhole(
  path: string,
  content: Content,
  { keeps }: { keeps?: () => Error } = {},
): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // Renaming over a pipe or a device such as /dev/null would replace it.
  if (old && !old.isFile()) return writeFile(path, content);
  const target = old ? await realpath(path) : path;
  const draft = join(dirname(target), `.${randomUUID()}.tmp`);
  drafts.add(draft);
  if (drafts.size === 1) process.on("exit", discardDrafts);
  try {
    await writeFile(draft, content, { flag: "wx", flush: true, mode: old?.mode });
    if (old && keeps && (await hashOf(draft)) !== (await hashOf(target))) throw keeps();
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true }).catch(() => {});
    drafts.delete(draft);
    if (drafts.size === 0) process.off("exit", discardDrafts);
  }
}
