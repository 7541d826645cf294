import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { messageOf, RuntimeRegistryError, systemCodeOf } from "../../errors.ts";
import { changedSince } from "./changed-since.ts";
import { Watcher } from "./watcher.ts";

const MAX_ENTRIES = 2_000_000;
/** Looking at this many files takes a few milliseconds. */
const FEW = 1000;
const LARGE_BYTES = 2 ** 20;
/** Some file systems keep times to 2 s, and the others to a tick of the clock. */
const COARSEST_MS = 2000;

const LEFT_ALONE = new Set([".git", "node_modules", "__pycache__"]);
/** Only these belong to a venv, since `python -m venv .` makes one among the user's own files. */
export const VENV_PART =
  /^(?:bin|scripts|include|lib|lib64|share|etc|man|pyvenv\.cfg|\.gitignore|\.lock|cachedir\.tag)$/i;

export interface FoundFile extends Pick<Stats, "ino" | "size" | "mtimeMs" | "ctimeMs"> {
  kind: "file";
  mode: number;
}

export type Found =
  | FoundFile
  | { kind: "folder"; mode: number }
  | { kind: "link"; target: string }
  /** Not looked into. With a `reason`, the user would have expected otherwise. */
  | { kind: "foreign"; reason?: string };

const FOREIGN: Found = { kind: "foreign" };

export interface Change {
  path: string;
  before?: Found;
  after?: Found;
}

/** A text that differs after any change to what is at a path. It is empty where nothing is. */
export function stampOf(found: Found | undefined): string {
  switch (found?.kind) {
    case undefined:
      return "";
    case "file":
      return `${found.ino}:${found.size}:${found.mtimeMs}:${found.ctimeMs}`;
    case "folder":
      return `folder:${found.mode}`;
    case "link":
      return `link:${found.target}`;
    case "foreign":
      return "foreign";
  }
}

/** Whether a second change could still get this same time. */
export const isFresh = (changedAt: number, now = Date.now()): boolean =>
  changedAt > now - (changedAt % 1000 === 0 ? COARSEST_MS : 20);

export const isFileOrLink = (found: { kind: string } | undefined): boolean =>
  found !== undefined && found.kind !== "folder" && found.kind !== "foreign";

/** What is at a path, without following a link there. */
export function inspect(path: string): Found | undefined {
  try {
    const status = lstatSync(path);
    const { ino, size, mtimeMs, ctimeMs } = status;
    const mode = status.mode & 0o777;
    if (status.isFile()) return { kind: "file", mode, ino, size, mtimeMs, ctimeMs };
    if (status.isDirectory()) return { kind: "folder", mode };
    if (status.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
    return { kind: "foreign", reason: "it is a socket, pipe or device" };
  } catch (error) {
    return unreadable(path, error);
  }
}

function unreadable(path: string, error: unknown): Found | undefined {
  if (path.includes("\ufffd")) return { kind: "foreign", reason: "its name is not UTF-8" };
  if (["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "")) return undefined;
  return { kind: "foreign", reason: messageOf(error) };
}

/** What a folder holds, by relative paths written with `/`. Links are not followed. */
export class Listing {
  entries = new Map<string, Found>();
  readonly root: string;
  readonly #maxEntries: number;
  /** The names in each folder, by the prefix of their paths: "" or "data/". */
  readonly #names = new Map<string, Set<string>>();
  /** A write through a memory map raises no event, and it is large files that get mapped. */
  readonly #large = new Set<string>();
  #excluded: string[] = [];
  #isSorted = true;
  #scanned = "";
  /** When every file was last looked at, by the calendar's clock and by the steady one. */
  #checked = { date: 0, tick: 0 };
  #watcher: Watcher | undefined;
  #changes: Change[] = [];

  constructor(root: string, maxEntries = MAX_ENTRIES) {
    this.root = root;
    this.#maxEntries = maxEntries;
  }

  /**
   * Looks at the disk again, and gives what is different. `excluded` paths are not looked into.
   * With `quick`, a large workspace is looked at only where the system has reported a change.
   */
  async refresh({ quick = false, excluded = [] as string[] } = {}): Promise<Change[]> {
    const { ino, birthtimeMs } = lstatSync(this.root);
    const scanned = JSON.stringify([ino, birthtimeMs, excluded]);
    const touched = await this.#watcher?.take();
    const isCurrent = scanned === this.#scanned;
    this.#scanned = "";
    this.#excluded = excluded;
    const started = { date: Date.now(), tick: performance.now() };
    const isHeard = touched !== undefined && isCurrent;
    if (isHeard && quick && this.#large.size <= FEW)
      for (const path of this.#large) touched.add(path);
    if (isHeard) await this.#revisit(touched);
    if (!isHeard || !quick) {
      const unheard = isHeard ? await this.#unheard() : undefined;
      if (quick && this.entries.size > FEW) this.#watcher ??= Watcher.open(this.root);
      await (unheard ? this.#revisit(unheard) : this.#scan(""));
      this.#checked = started;
    }
    this.#scanned = scanned;
    return this.#changes.splice(0);
  }

  /** Every path in order, so each folder comes before what it holds, and what is at each. */
  sorted(): { paths: string[]; found: Found[] } {
    if (!this.#isSorted)
      this.entries = new Map([...this.entries].sort(([a], [b]) => (a < b ? -1 : 1)));
    this.#isSorted = true;
    return { paths: [...this.entries.keys()], found: [...this.entries.values()] };
  }

  close(): void {
    this.#watcher?.close();
  }

  /** Writes through a memory map, or a hard link elsewhere, raise no event but do move the change time. */
  #unheard(): Promise<Set<string> | undefined> {
    const { date, tick } = this.#checked;
    // The clock may have been set back since.
    const since = Math.min(date, Date.now() - (performance.now() - tick));
    return changedSince(this.root, [...this.#names.keys()], since - COARSEST_MS);
  }

  async #revisit(touched: Set<string>): Promise<void> {
    // A mark changes what is listed of the folder that holds it.
    const paths = [...touched].map((path) => path.replace(/(^|\/)(pyvenv\.cfg|conda-meta)$/, ""));
    for (const path of new Set(paths.sort())) {
      if (path === "") return this.#scan("");
      const at = path.lastIndexOf("/") + 1;
      const [prefix, name] = [path.slice(0, at), path.slice(at)];
      const names = this.#names.get(prefix);
      if (!names) continue;
      const found = this.#inspect(path, name, names);
      if (found) names.add(name);
      else names.delete(name);
      if (found?.kind === "folder") await this.#scan(`${path}/`);
      else this.#set(path, found);
    }
  }

  /** Lists a folder and all below it. */
  async #scan(top: string): Promise<void> {
    const folders = [top];
    let seen = 0;
    for (const prefix of folders) {
      this.#watcher?.add(prefix);
      const names = this.#enter(prefix);
      for (const name of names) {
        const path = prefix + name;
        const found = this.#inspect(path, name, names);
        if (found?.kind !== "folder") this.#set(path, found);
        else folders.push(`${path}/`);
        // Blocking calls are several times faster here, so they are made in short bursts.
        if (++seen % FEW === 0) await yieldToOthers();
      }
    }
  }

  /** Notes the folder itself and what is gone from it, and gives the names to look at. */
  #enter(prefix: string): Set<string> {
    const path = prefix.slice(0, -1);
    const full = `${this.root}/${path}`;
    let names: Set<string>;
    try {
      names = new Set(readdirSync(full));
    } catch (error) {
      if (!path) throw error;
      this.#set(path, unreadable(full, error));
      return new Set();
    }
    if (path) {
      this.#set(path, names.has("conda-meta") ? FOREIGN : inspect(full));
      if (this.entries.get(path)?.kind !== "folder") return new Set();
    }
    for (const name of this.#names.get(prefix) ?? [])
      if (!names.has(name)) this.#set(prefix + name, undefined);
    this.#names.set(prefix, names);
    return names;
  }

  #inspect(path: string, name: string, siblings: Set<string>): Found | undefined {
    const found = inspect(`${this.root}/${path}`);
    const isLeftAlone =
      LEFT_ALONE.has(name) ||
      (siblings.has("pyvenv.cfg") && VENV_PART.test(name)) ||
      this.#excluded.includes(path);
    return found && isLeftAlone ? FOREIGN : found;
  }

  #set(path: string, after: Found | undefined): void {
    const before = this.entries.get(path);
    if (isSame(before, after)) return;
    if (before?.kind === "folder" && after?.kind !== "folder") {
      for (const name of this.#names.get(`${path}/`) ?? []) this.#set(`${path}/${name}`, undefined);
      this.#names.delete(`${path}/`);
    }
    if (after) this.entries.set(path, after);
    else this.entries.delete(path);
    if (before && after?.kind !== "folder") this.#watcher?.remove(`${path}/`);
    if (after?.kind === "file" && after.size >= LARGE_BYTES) this.#large.add(path);
    else if (before) this.#large.delete(path);
    if (!before) this.#isSorted = false;
    this.#changes.push({ path, before, after });
    if (before || this.entries.size <= this.#maxEntries) return;
    this.entries.delete(path);
    throw new RuntimeRegistryError(
      "SNAPSHOT_TOO_LARGE",
      `${this.root} holds more than ${this.#maxEntries} files and folders. Choose a smaller folder as the workspace.`,
    );
  }
}

function isSame(a: Found | undefined, b: Found | undefined): boolean {
  if (a?.kind !== "file" || b?.kind !== "file") return stampOf(a) === stampOf(b);
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}
