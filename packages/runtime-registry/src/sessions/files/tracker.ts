import { mkdir, realpath } from "node:fs/promises";
import { relative, sep } from "node:path";
import pLimit from "p-limit";
import { invalidArgument } from "../../errors.ts";
import {
  type Change,
  type Found,
  isFileOrLink,
  Listing,
  stampOf,
} from "../../machine/workspace/listing.ts";

/** Paths relative to the workspace, written with `/`. */
export interface FileChanges {
  created: string[];
  changed: string[];
  deleted: string[];
}

/** What each changed path held at first. */
type Originals = Map<string, Found | undefined>;

/** Tells a session's own changes to its workspace from everyone else's, by when they happen. */
export class FileTracker {
  readonly #cwd: string;
  readonly #excluded: () => string[];
  readonly #onOwn: (changes: Change[]) => Promise<void>;
  readonly #inTurn = pLimit(1);
  /** One for each cell or restore that is running. */
  readonly #running = new Set<Originals>();
  #byOthers: Originals = new Map();
  #listing: Listing | undefined;
  #closed = false;

  constructor(cwd: string, excluded: () => string[], onOwn: (changes: Change[]) => Promise<void>) {
    this.#cwd = cwd;
    this.#excluded = excluded;
    this.#onOwn = onOwn;
  }

  /** The workspace as it is now, with each file looked at. */
  look(): Promise<Listing> {
    return this.#inTurn(() => this.#look(false));
  }

  /** Counts changes as the session's own until the returned function is called, which names them. */
  begin(): Promise<() => Promise<FileChanges>> {
    return this.#inTurn(async () => {
      await this.#look();
      const originals: Originals = new Map();
      this.#running.add(originals);
      return () =>
        this.#inTurn(async () =>
          summary(originals, await this.#look().finally(() => this.#running.delete(originals))),
        );
    });
  }

  /** What `work` changes is not the doing of the one cell that is about to run. */
  async asOthers<T>(work: () => Promise<T>): Promise<T> {
    const [only, ...more] = this.#running;
    if (!only || more.length > 0) return work();
    return this.#inTurn(async () => {
      const result = work();
      await result.catch(() => {});
      this.#running.delete(only);
      await this.#look().finally(() => this.#running.add(only));
      return result;
    });
  }

  changedByOthers(): Promise<string[]> {
    return this.#inTurn(async () => {
      const listing = await this.#look();
      const originals = this.#byOthers;
      this.#byOthers = new Map();
      return Object.values(summary(originals, listing)).flat().sort();
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => {
      this.#closed = true;
      this.#listing?.close();
    });
  }

  async #look(quick = !this.#closed): Promise<Listing> {
    // A cell may have deleted it.
    await mkdir(this.#cwd, { recursive: true });
    this.#listing ??= new Listing(await realpath(this.#cwd));
    const excluded = await this.#excludedIn(this.#listing.root);
    const changes = await this.#listing.refresh({ quick, excluded });
    for (const originals of this.#running.size > 0 ? this.#running : [this.#byOthers])
      for (const { path, before } of changes) if (!originals.has(path)) originals.set(path, before);
    if (this.#running.size > 0) await this.#onOwn(changes);
    return this.#listing;
  }

  async #excludedIn(root: string): Promise<string[]> {
    const real = await Promise.all(
      this.#excluded().map((path) => realpath(path).catch(() => path)),
    );
    if (real.includes(root)) throw invalidArgument(`The workspace ${root} is the registry's root.`);
    return real.map((path) => relative(root, path).replaceAll(sep, "/"));
  }
}

function summary(originals: Originals, { entries }: Listing): FileChanges {
  const files: FileChanges = { created: [], changed: [], deleted: [] };
  for (const path of [...originals.keys()].sort()) {
    const [before, after] = [originals.get(path), entries.get(path)];
    if (stampOf(before) === stampOf(after)) continue;
    if (isFileOrLink(after)) files[isFileOrLink(before) ? "changed" : "created"].push(path);
    else if (isFileOrLink(before)) files.deleted.push(path);
  }
  return files;
}
