import { lstatSync, readdirSync, readlinkSync, type Stats } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import { messageOf, RuntimeRegistryError, systemCodeOf } from "../../errors.ts";

export const MAX_ENTRIES = 2_000_000;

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

/**
 * Whether a second change could still get this same time. Some file systems keep times to 2 s, and
 * the others to a tick of the clock.
 */
export const isFresh = (changedAt: number, now = Date.now()): boolean =>
  changedAt > now - (changedAt % 1000 === 0 ? 2000 : 20);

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
  readonly entries = new Map<string, Found>();
  readonly root: string;
  /** Folders that are not looked into. */
  excluded: string[] = [];
  readonly #maxEntries: number;
  /** The names in each folder, by the prefix of their paths: "" or "data/". */
  readonly #names = new Map<string, string[]>();

  constructor(root: string, maxEntries = MAX_ENTRIES) {
    this.root = root;
    this.#maxEntries = maxEntries;
  }

  /** Looks at the disk again, and gives what is different. */
  async refresh(): Promise<Change[]> {
    const changes: Change[] = [];
    const folders = [{ prefix: "", names: readdirSync(this.root) }];
    let seen = 0;
    for (const { prefix, names } of folders) {
      const present = new Set(names);
      for (const name of this.#names.get(prefix) ?? [])
        if (!present.has(name)) this.#set(prefix + name, undefined, changes);
      this.#names.set(prefix, names);
      const isVenv = present.has("pyvenv.cfg");
      for (const name of names) {
        const path = prefix + name;
        const isLeft = LEFT_ALONE.has(name) || (isVenv && VENV_PART.test(name));
        const found = isLeft
          ? { kind: "foreign" as const }
          : this.#inspect(path, (inner) => folders.push({ prefix: `${path}/`, names: inner }));
        this.#set(path, found, changes);
        if (++seen > this.#maxEntries) throw this.#tooMany();
        // Blocking calls are several times faster here, so they are made in short bursts.
        if (seen % 1000 === 0) await yieldToOthers();
      }
    }
    return changes;
  }

  #inspect(path: string, onFolder: (names: string[]) => void): Found | undefined {
    const full = `${this.root}/${path}`;
    const found = inspect(full);
    if (found?.kind !== "folder") return found;
    if (this.excluded.includes(path)) return { kind: "foreign" };
    try {
      const names = readdirSync(full);
      if (names.includes("conda-meta")) return { kind: "foreign" };
      onFolder(names);
      return found;
    } catch (error) {
      return unreadable(full, error);
    }
  }

  #set(path: string, after: Found | undefined, changes: Change[]): void {
    const before = this.entries.get(path);
    if (isSame(before, after)) return;
    if (before?.kind === "folder" && after?.kind !== "folder") {
      for (const name of this.#names.get(`${path}/`) ?? [])
        this.#set(`${path}/${name}`, undefined, changes);
      this.#names.delete(`${path}/`);
    }
    if (after) this.entries.set(path, after);
    else this.entries.delete(path);
    changes.push({ path, before, after });
  }

  #tooMany(): RuntimeRegistryError {
    return new RuntimeRegistryError(
      "SNAPSHOT_TOO_LARGE",
      `${this.root} holds more than ${this.#maxEntries} files and folders. Choose a smaller folder as the workspace.`,
    );
  }
}

function isSame(a: Found | undefined, b: Found | undefined): boolean {
  if (a?.kind !== "file" || b?.kind !== "file") return stampOf(a) === stampOf(b);
  return a.ctimeMs === b.ctimeMs && a.mtimeMs === b.mtimeMs && a.size === b.size && a.ino === b.ino;
}
