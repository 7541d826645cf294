import { randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, rmdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { identify, mayBeAlive } from "./liveness.ts";

/**
 * Keeps other processes out until the returned function is called. The lock is a directory with one entry that names its
 * holder, so a dead holder's lock is broken at once, and never a successor's by mistake.
 *
 * proper-lockfile is not used because loading it hooks the process's signals for good, which kills
 * a host in the middle of its own `process.once("SIGTERM")` shutdown.
 */
export async function takeLock(lock: string, patienceMs = 30_000): Promise<() => Promise<void>> {
  const { pid, startToken = "", bootId = "" } = await identify(process.pid);
  const holder = [pid, startToken, bootId, randomUUID()].join("_");
  const claim = `${lock}-${holder}`;
  await mkdir(join(claim, holder), { recursive: true });
  await acquire(claim, lock, patienceMs).finally(() => rm(claim, { recursive: true, force: true }));
  return () => release(lock, holder);
}

async function acquire(claim: string, lock: string, patienceMs: number): Promise<void> {
  const deadline = performance.now() + patienceMs;
  for (;;) {
    try {
      // Fails while the lock has an entry.
      return await rename(claim, lock);
    } catch (cause) {
      const [holder = ""] = await readdir(lock).catch(() => []);
      const [pid, startToken, bootId] = holder.split("_").map((part) => part || undefined);
      if (performance.now() > deadline) {
        throw new Error(`${lock} is held by process ${pid}. Delete it if that has ended.`, {
          cause,
        });
      }
      const held = pid && (await mayBeAlive({ pid: Number(pid), startToken, bootId }, "process"));
      if (!held) await release(lock, holder);
      await sleep(2 + Math.random() * 10);
    }
  }
}

/** Removing a directory fails unless it is empty, so neither step can undo another's lock. */
async function release(lock: string, holder: string): Promise<void> {
  for (const directory of [join(lock, holder), lock]) await rmdir(directory).catch(() => {});
}
