import { chmod, lstat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const FOLDER_MODE = 0o700;
export const FILE_MODE = 0o600;

/** Holds a list for each run of the answers saved in it. No run's name starts with a dot. */
export const LISTS_FOLDER = ".saved";

export function scratchBase(scratchDir: string | undefined): string {
  // Windows has no uid, but its temp directory is per user already.
  return resolve(scratchDir ?? join(tmpdir(), `readonly-child-${process.getuid?.() ?? "user"}`));
}

export async function requireRealFolder(path: string): Promise<{ uid: number; mode: number }> {
  const stats = await lstat(path);
  if (!stats.isDirectory()) throw new Error(`${path} is a symbolic link or a file, not a folder`);
  return stats;
}

/** Anyone can create the default folder's name first, in a shared temp directory. */
export async function requireOwnFolder(path: string): Promise<void> {
  const { uid, mode } = await requireRealFolder(path);
  if (!process.getuid) return;
  if (uid !== process.getuid()) throw new Error(`${path} belongs to another user`);
  if ((mode & 0o777) !== FOLDER_MODE) await chmod(path, FOLDER_MODE);
}
