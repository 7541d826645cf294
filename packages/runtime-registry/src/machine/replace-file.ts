import { open, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { writeWhole } from "@benchwork/defaults/write-whole";

/**
 * Writes or deletes a file so that a power cut or a full disk leaves the old or the new state.
 *
 * Neither usual library will do. write-file-atomic 6 takes a short write for a whole one, and
 * atomically hooks the process's signals, which kills a host in the middle of its own shutdown.
 */
export async function replaceFile(file: string, text: string | undefined): Promise<void> {
  if (text === undefined) await rm(file, { force: true });
  else await writeWhole(file, text);
  // Windows cannot open a directory, and journals the rename itself.
  if (process.platform === "win32") return;
  const directory = await open(dirname(file), "r");
  await directory.sync().finally(() => directory.close());
}
