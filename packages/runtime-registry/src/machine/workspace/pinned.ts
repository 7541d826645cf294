import { closeSync, constants, openSync, readlinkSync } from "node:fs";
import { open, readlink } from "node:fs/promises";
import { basename, dirname, join } from "node:path";

/**
 * Hands `use` a path that stays in the real folder above `path`. A sandboxed cell's background
 * process could otherwise swap that folder for a link at the right moment. Only Linux can promise this.
 */
export async function pinned<T>(path: string, use: (path: string) => Promise<T>): Promise<T> {
  if (process.platform !== "linux") return use(path);
  const folder = await open(dirname(path), constants.O_RDONLY | constants.O_DIRECTORY);
  try {
    const held = `/proc/self/fd/${folder.fd}`;
    if ((await readlink(held)) !== dirname(path)) throw new Error(`${dirname(path)} has moved.`);
    return await use(join(held, basename(path)));
  } catch (error) {
    if (error instanceof Error)
      error.message = error.message.replace(/\/proc\/self\/fd\/\d+/g, () => dirname(path));
    throw error;
  } finally {
    await folder.close();
  }
}

/** Opens a file for reading. A cell may have put a link or a pipe at the path, or a link above it. */
export function openInPlace(path: string): number {
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  if (process.platform !== "linux" || readlinkSync(`/proc/self/fd/${file}`) === path) return file;
  closeSync(file);
  throw Object.assign(new Error(`${path} has moved.`), { code: "ENOENT" });
}
