import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { DemoError } from "../errors.ts";

/**
 * Makes this process the only user of a SQLite file, under any of its names. The driver's own lock
 * is a folder, which outlives a killed process and names no owner, so pid files stand in for it.
 */
export function claimFile(file: string): { path: string; release(): void } {
  mkdirSync(dirname(file), { recursive: true });
  // Creates the file if need be, so that a link to a new one can be resolved too.
  appendFileSync(file, "", { mode: 0o600 });
  const path = realpathSync.native(file);
  const { dev, ino } = statSync(path, { bigint: true });
  const held: string[] = [];
  const release = (): void => {
    for (const pidFile of held) rmSync(pidFile, { force: true });
  };
  try {
    // Hard links share no path, only their inode.
    const byInode = join(tmpdir(), `benchwork-${process.getuid?.() ?? 0}-${dev}-${ino}.pid`);
    for (const pidFile of [`${path}.pid`, byInode]) {
      takePidFile(pidFile, file);
      held.push(pidFile);
    }
  } catch (error) {
    release();
    throw error;
  }
  rmSync(`${path}.lock`, { recursive: true, force: true });
  return { path, release };
}

function takePidFile(pidFile: string, file: string): void {
  const create = (): void => writeFileSync(pidFile, String(process.pid), { flag: "wx" });
  try {
    create();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const owner = Number(readFileSync(pidFile, "utf8"));
    if (isAlive(owner)) {
      const message = `process ${owner} is using ${file}; if that is no demo, delete ${pidFile}`;
      throw new DemoError("database_in_use", message);
    }
    rmSync(pidFile);
    create();
  }
}

function isAlive(pid: number): boolean {
  try {
    // In a container, the killed owner may have had the same pid as this process.
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
