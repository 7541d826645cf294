import { constants } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isGuarded, isHidden } from "@benchwork/defaults/paths";
import type { SavedFile, Session } from "@benchwork/runtime-registry";
import { sizeInside } from "../compare/files.ts";
import type { Cell, CodeCell } from "../record/entries.ts";
import { filesRead, filesWritten } from "./distil.ts";

/** Past these, a check is not given the whole workspace to find out what else its cells read. */
const MAX_WHOLE = { files: 20_000, bytes: 2 ** 30 };

/** Where a copy of each input is, by its path in the workspace. */
export type Inputs = Map<string, string>;

export async function copyInto(folder: string, path: string, source: string): Promise<string> {
  const target = join(folder, path);
  await mkdir(dirname(target), { recursive: true });
  await copyFile(source, target, constants.COPYFILE_FICLONE);
  return target;
}

/** The workspace's files as they were before the session changed them. */
export class Originals {
  readonly #runtimes: Session;
  readonly #folder: string;
  /** The cells that have a snapshot of what they found, in the order in which they ran. */
  readonly #saved: Cell[];
  readonly #firstWriters = new Map<string, number>();
  readonly #listings = new Map<string, Map<string, SavedFile>>();
  #copies = 0;

  /** Copies go below `folder`. */
  constructor(runtimes: Session, added: readonly Cell[], folder: string) {
    this.#runtimes = runtimes;
    this.#folder = folder;
    this.#saved = added.filter(({ filesBefore }) => filesBefore);
    for (const cell of added.toReversed())
      for (const path of filesWritten(cell)) this.#firstWriters.set(path, cell.number);
  }

  /** Those that the cells seem to read, and have not made themselves. */
  readBy(cells: readonly CodeCell[]): Promise<Inputs> {
    const [readers, made] = [new Map<string, number>(), new Set<string>()];
    for (const cell of cells) {
      for (const path of filesRead(cell))
        if (!made.has(path) && !readers.has(path)) readers.set(path, cell.number);
      for (const path of filesWritten(cell)) made.add(path);
    }
    return this.#copy(readers);
  }

  /** All of them, or nothing if they are too many. */
  async all(): Promise<Inputs | undefined> {
    const sizes = new Map<string, number>();
    for (const { filesBefore } of this.#saved)
      for (const { path, size } of (await this.#listing(filesBefore as string)).values())
        sizes.set(path, size);
    const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    if (sizes.size > MAX_WHOLE.files || bytes > MAX_WHOLE.bytes) return undefined;
    return this.#copy(new Map([...sizes.keys()].map((path) => [path, Infinity])));
  }

  async #listing(snapshot: string): Promise<Map<string, SavedFile>> {
    const known = this.#listings.get(snapshot);
    if (known) return known;
    const files = await this.#runtimes.savedFiles(snapshot).catch(() => []);
    const listing = new Map(files.map((file) => [file.path, file]));
    this.#listings.set(snapshot, listing);
    return listing;
  }

  async #copy(readers: Map<string, number>): Promise<Inputs> {
    const inputs: Inputs = new Map();
    const bySnapshot = new Map<string, string[]>();
    const { cwd } = this.#runtimes;
    for (const [path, reader] of readers) {
      if (isHidden(path) || isGuarded(path)) continue;
      const writer = this.#firstWriters.get(path);
      const moment = Math.min(reader, writer ?? Infinity);
      const snapshot = this.#saved.findLast(({ number }) => number <= moment)?.filesBefore;
      const file = snapshot ? (await this.#listing(snapshot)).get(path) : undefined;
      if (snapshot && file?.saved) {
        if (!bySnapshot.has(snapshot)) bySnapshot.set(snapshot, []);
        bySnapshot.get(snapshot)?.push(path);
      }
      // It was too large to save, and no cell has changed it.
      else if (file && !writer && (await sizeInside(cwd, path)) !== undefined)
        inputs.set(path, join(cwd, path));
    }
    for (const [snapshot, paths] of bySnapshot) {
      const folder = join(this.#folder, `inputs-${this.#copies++}`);
      await this.#runtimes.copyFiles(snapshot, folder, paths);
      for (const path of paths)
        if ((await sizeInside(folder, path)) !== undefined) inputs.set(path, join(folder, path));
    }
    return inputs;
  }
}
