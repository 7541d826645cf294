import { randomUUID } from "node:crypto";
import { rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";

type Content = Uint8Array | AsyncIterable<Uint8Array | string>;

/** Replaces the file in one step, so a full disk or a crash leaves the old one as it was. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  const old = await stat(path).catch(() => undefined);
  try {
    await writeFile(draft, content, { flag: "wx", flush: true, mode: old?.mode });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
