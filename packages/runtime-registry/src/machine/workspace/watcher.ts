import { type FSWatcher, readFileSync, statfsSync, watch } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { systemCodeOf } from "../../errors.ts";

/** ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. A shared disk does not tell of others' changes. */
const LOCAL = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x1021994, 0x794c7630];

const isLocal = (path: string): boolean => LOCAL.includes(statfsSync(path).type >>> 0);

/** A mount over a watched folder raises no event. */
const mounts = (): string => readFileSync("/proc/self/mountinfo", "latin1");

const limitOf = (name: string): number =>
  Number(readFileSync(`/proc/sys/fs/inotify/${name}`, "latin1"));

// Linux drops the events that overflow its queue, and Node does not say so. All of a process's
// watchers share that queue, so a large burst of events for any of them makes each distrust its own.
let burst = 0;
let floods = 0;

function countEvent(limit: number): void {
  if (burst++ === 0) setImmediate(() => (burst = 0));
  if (burst === limit) floods++;
}

/** Collects the paths in a workspace that Linux says were touched. */
export class Watcher {
  readonly #root: string;
  readonly #maxFolders: number;
  readonly #maxBurst: number;
  readonly #folders = new Map<string, FSWatcher>();
  #touched = new Set<string>();
  #floods = floods;
  #mounts = mounts();
  #broken = false;

  /** Gives nothing where events cannot be relied on. */
  static open(root: string): Watcher | undefined {
    try {
      return isLocal(root) ? new Watcher(root) : undefined;
    } catch {
      return undefined;
    }
  }

  private constructor(root: string) {
    this.#root = root;
    // The user's editor needs watches too.
    this.#maxFolders = limitOf("max_user_watches") / 4;
    this.#maxBurst = Math.ceil(limitOf("max_queued_events") / 4);
  }

  /** Call it before reading the folder. `prefix` is "" or ends in `/`. */
  add(prefix: string): void {
    if (this.#broken) return;
    const folder = `${this.#root}/${prefix}`;
    try {
      if (this.#folders.size >= this.#maxFolders || !isLocal(folder)) {
        this.close();
        return;
      }
      const watcher = watch(folder, { persistent: false }, (_, name) => {
        countEvent(this.#maxBurst);
        // An event for the folder itself has no name, and its parent gets one too.
        if (name) this.#touched.add(prefix + name);
      });
      this.remove(prefix);
      this.#folders.set(
        prefix,
        watcher.on("error", () => this.close()),
      );
    } catch (error) {
      if (!["ENOENT", "EACCES"].includes(systemCodeOf(error) ?? "")) this.close();
    }
  }

  remove(prefix: string): void {
    this.#folders.get(prefix)?.close();
    this.#folders.delete(prefix);
  }

  /** The paths touched since the last call, or nothing if some may have been missed. */
  async take(): Promise<Set<string> | undefined> {
    // Between two turns of the event loop, Node reads every event that is waiting.
    await yieldToOthers();
    await yieldToOthers();
    const [touched, mounted] = [this.#touched, mounts()];
    const isWhole = !this.#broken && this.#floods === floods && this.#mounts === mounted;
    this.#touched = new Set();
    this.#floods = floods;
    this.#mounts = mounted;
    return isWhole ? touched : undefined;
  }

  close(): void {
    this.#broken = true;
    for (const prefix of this.#folders.keys()) this.remove(prefix);
  }
}
