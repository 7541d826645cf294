import { lstatSync } from "node:fs";
import { mkdir, readdir, realpath, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isHidden } from "@benchwork/defaults/paths";
import { messageOf, RuntimeRegistryError } from "../../errors.ts";
import type { Skipped } from "../../kernels/kernel-state.ts";
import type { Chunks } from "../../machine/chunks.ts";
import { contains } from "../../machine/machine.ts";
import { type Change, inspect, isFileOrLink, stampOf } from "../../machine/workspace/listing.ts";
import { pinned } from "../../machine/workspace/pinned.ts";
import type { Rules } from "../confinement.ts";
import type { Write } from "../files/ledger.ts";
import {
  fileWriter,
  isDraft,
  type Outcome,
  planPutBack,
  putBack,
  sameContent,
} from "../files/put-back.ts";
import { behindLink, HIDDEN, type Settled, saveFiles, UNCHECKED } from "../files/save.ts";
import { FileTracker } from "../files/tracker.ts";
import { type Entry, readTree, savedStampOf, type Tree, TreeWriter } from "../files/tree.ts";
import type { Restoring, Shelf, StoredFiles } from "./shelf.ts";

export interface SavedFile {
  path: string;
  /** 0 for a link. */
  size: number;
  /** False for a file that was left in place: too large, hidden or unreadable. */
  saved: boolean;
}

/** A snapshot's files, with its tree read. */
export interface Files {
  stored: StoredFiles;
  tree: Tree;
}

const isSaved = (path: string, { kind }: Entry): boolean =>
  (kind === "file" || kind === "link") && !isHidden(path);

/** The files of a session's snapshots, and the record of which changes since are its own. */
export class SessionFiles {
  readonly tracker: FileTracker;
  readonly #cwd: string;
  readonly #shelf: Shelf;
  readonly #trees = new TreeWriter();
  readonly #rules: () => Rules;
  /** The files as last saved or put back. While there are none, no cell needs to be tracked. */
  #latest: Tree | undefined;
  /** Unless the last save failed: what it settled, which holds while none of these chunks has gone. */
  #lastSave: { settled: Settled; hashes: string[] } | undefined;
  #opening: Promise<void> | undefined;

  constructor(cwd: string, root: string, shelf: Shelf, rules: () => Rules) {
    this.#cwd = cwd;
    this.#shelf = shelf;
    this.#rules = rules;
    this.tracker = new FileTracker(
      cwd,
      () => [root, ...(rules().sandbox?.hidden ?? [])],
      (changes) => this.#record(changes),
    );
  }

  get hasSnapshots(): boolean {
    return this.#latest !== undefined;
  }

  /** Must precede all else. A restore that an earlier process did not finish is taken back here. */
  open(): Promise<void> {
    // Only one caller is told of a failure, so that it cannot block the session for good.
    const opening = this.#opening ?? this.#open();
    this.#opening ??= opening.catch(() => {});
    return opening;
  }

  /** Call it when no snapshot is left. */
  forget(): void {
    this.#latest = undefined;
  }

  async #open(): Promise<void> {
    const newest = (await this.#shelf.all()).findLast(({ manifest }) => manifest.files);
    if (!newest) return;
    this.#latest = await this.read(newest.id).then(
      ({ tree }) => tree,
      () => new Map(),
    );
    await this.rollBack();
  }

  async read(id: string): Promise<Files> {
    const { files: stored } = await this.#shelf.read(id);
    if (!stored)
      throw new RuntimeRegistryError("INVALID_ARGUMENT", `The snapshot ${id} has no files.`);
    return { stored, tree: await readTree(stored.tree, await this.#shelf.chunks("files")) };
  }

  async save(chunks: Chunks, maxBytes: number, signal?: AbortSignal): Promise<Files> {
    const listing = await this.tracker.look();
    const last = this.#lastSave;
    const settled = last?.hashes.every((hash) => chunks.names.has(hash))
      ? last.settled
      : new WeakMap();
    this.#lastSave = undefined;
    const { tree, bytes } = await saveFiles(listing, chunks, {
      settled,
      earlier: this.#latest ?? new Map(),
      maxBytes,
      isReachable: await this.#reachable(),
      signal,
    });
    this.#latest = tree;
    this.#lastSave = { settled, hashes: [...chunks.names] };
    const skipped: Skipped = [];
    for (const [name, entry] of tree)
      if ("reason" in entry && entry.reason && entry.reason !== HIDDEN)
        skipped.push({ name, reason: entry.reason });
    const [hash, ledger] = [await this.#trees.store(tree, chunks), await this.#shelf.ledger.end()];
    return { tree, stored: { tree: hash, bytes, skipped, workspace: listing.root, ledger } };
  }

  /** Format 1 does not say where it was made. */
  async isFromHere({ workspace }: StoredFiles): Promise<boolean> {
    return !workspace || workspace === (await realpath(this.#cwd).catch(() => workspace));
  }

  /** Until the shelf's `restoring` is cleared, `rollBack` undoes this, even in another process. */
  async restore(
    now: Files & { id: string },
    wanted: Files & { id: string },
    force: boolean,
  ): Promise<Outcome> {
    const { ledger } = wanted.stored;
    const expected = await this.#shelf.ledger.follow(ledger ?? 0, (path) =>
      savedStampOf(wanted.tree.get(path)),
    );
    const isOwn = (path: string): boolean =>
      force ||
      expected.get(path) === savedStampOf(now.tree.get(path)) ||
      // Format 1 cannot say who deleted a file, and nothing is lost if it comes back.
      (ledger === undefined && !now.tree.has(path));
    const { paths, skipped, left } = planPutBack(now.tree, wanted.tree, isOwn);
    await this.#shelf.setRestoring({ from: now.id, to: wanted.id, paths });
    const replaced = paths.filter((path) => wanted.tree.get(path)?.kind === "file");
    const altered = replaced.flatMap((path) => lostByReplacing(this.#cwd, path));
    const busy = await this.#putBack(paths, now.tree, wanted.tree);
    skipped.push(...altered.filter(({ name }) => !busy.includes(name)));
    skipped.push(...(await this.#changedBehindLinks(wanted.tree)));
    return { skipped, left: [...left, ...busy].sort() };
  }

  /** Takes back an unfinished restore, apart from what anyone has changed since. */
  async rollBack(): Promise<void> {
    const restoring = await this.#shelf.restoring();
    const manifest = restoring && (await this.#shelf.read(restoring.from).catch(() => undefined));
    if (!restoring || (manifest?.files && !(await this.isFromHere(manifest.files)))) return;
    try {
      await this.#rollBack(restoring);
    } catch (cause) {
      throw new RuntimeRegistryError(
        "SNAPSHOT_FAILED",
        `A restore changed only some files, and could not be taken back: ${messageOf(cause)} The snapshot ${restoring.from} has them as they were.`,
      );
    } finally {
      await this.#shelf.setRestoring(undefined);
    }
  }

  async #rollBack(restoring: Restoring): Promise<void> {
    const [from, to] = [await this.read(restoring.from), await this.read(restoring.to)];
    // Room for the files of both, and for what others have added since.
    const room = from.stored.bytes + to.stored.bytes + 2 ** 30;
    const { tree: now } = await this.save(await this.#shelf.chunks("files"), room);
    const planned = new Set(restoring.paths);
    const isOwn = (path: string): boolean =>
      isDraft(path) ||
      (planned.has(path) &&
        (!isFileOrLink(now.get(path)) || sameContent(now.get(path), to.tree.get(path))));
    // A killed restore has not recorded its writes, and older snapshots need the chain unbroken.
    const stampIn = (tree: Tree, path: string): string => savedStampOf(tree.get(path)) ?? "";
    const { ledger } = this.#shelf;
    const recorded = await ledger.follow(from.stored.ledger ?? 0, (path) =>
      stampIn(from.tree, path),
    );
    await ledger.add(
      restoring.paths
        .filter((path) => isOwn(path) && !recorded.has(path))
        .map((path) => [path, stampIn(from.tree, path), stampIn(now, path)]),
    );
    await this.#putBack(planPutBack(now, from.tree, isOwn).paths, now, from.tree);
  }

  async list(id: string): Promise<SavedFile[]> {
    const chunks = await this.#shelf.chunks("files");
    const files: SavedFile[] = [];
    for (const [path, entry] of (await this.read(id)).tree) {
      if (!isFileOrLink(entry)) continue;
      let size = ("size" in entry && entry.size) || 0;
      if (entry.kind === "file" && entry.size === undefined)
        for (const hash of entry.chunks) size += await chunks.sizeOf(hash);
      files.push({ path, size, saved: isSaved(path, entry) });
    }
    return files;
  }

  async copy(id: string, folder: string, paths?: string[]): Promise<void> {
    const { tree } = await this.read(id);
    const invalid = (message: string): Error =>
      new RuntimeRegistryError("INVALID_ARGUMENT", message);
    const canCopy = (path: string, entry = tree.get(path)): boolean =>
      entry !== undefined && (entry.kind === "folder" || isSaved(path, entry));
    const lacking = paths?.find((path) => !canCopy(path));
    if (lacking !== undefined) throw invalid(`The snapshot ${id} has no copy of ${lacking}.`);
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0) throw invalid(`The folder ${folder} is not empty.`);
    const target = await realpath(folder);
    const write = fileWriter(await this.#shelf.chunks("files"));
    const chosen = paths && new Set(paths);
    for (const [path, entry] of tree) {
      if (!canCopy(path, entry) || (chosen && !chosen.has(path))) continue;
      const place = join(target, path);
      await mkdir(entry.kind === "folder" ? place : dirname(place), { recursive: true });
      if (entry.kind === "file") await pinned(place, (file) => write(entry, file));
      if (entry.kind === "link") await symlink(entry.target, place);
    }
  }

  async #putBack(paths: string[], now: Tree, wanted: Tree): Promise<string[]> {
    if (paths.length === 0) return [];
    const chunks = await this.#shelf.chunks("files");
    const end = await this.tracker.begin();
    try {
      return await putBack(await realpath(this.#cwd), paths, { now, wanted }, chunks);
    } finally {
      await end();
      // Their stamps are new, so they will be read again, but they need not be stored again.
      this.#latest = new Map(now);
      for (const path of paths) {
        const entry = wanted.get(path);
        if (entry) this.#latest.set(path, entry);
      }
    }
  }

  async #changedBehindLinks(tree: Tree): Promise<Skipped> {
    const root = await realpath(this.#cwd);
    const skipped: Skipped = [];
    for (const [name, entry] of tree) {
      if (entry.kind !== "link" || !entry.behind) continue;
      const isUnchecked = entry.behind === UNCHECKED;
      if (!isUnchecked && entry.behind === (await behindLink(root, name, () => true))) continue;
      const what = isUnchecked ? "too many files to check" : "files that have changed";
      skipped.push({ name, reason: `it is a link to ${what}, and snapshots do not follow links` });
    }
    return skipped;
  }

  async #reachable(): Promise<(path: string) => boolean> {
    const writable = this.#rules().sandbox?.writable;
    if (!writable) return () => true;
    const real = await Promise.all(writable.map((path) => realpath(path).catch(() => path)));
    return (path) => real.some((folder) => contains(folder, path));
  }

  /** A write that cannot be recorded only makes a later restore leave that file, and name it. */
  async #record(changes: Change[]): Promise<void> {
    if (!this.hasSnapshots) return;
    const writes = changes.map(
      ({ path, before, after }): Write => [path, stampOf(before), stampOf(after)],
    );
    await this.#shelf.ledger.add(writes).catch(() => {});
  }
}

/** A file is put back as a new one, which belongs to this user and has no other name. */
function lostByReplacing(root: string, name: string): Skipped {
  const path = join(root, name);
  if (inspect(path)?.kind !== "file") return [];
  const { nlink, uid } = lstatSync(path);
  if (nlink > 1) return [{ name, reason: "its content is back, but no longer as a hard link" }];
  const isOwn = uid === (process.getuid?.() ?? uid);
  return isOwn ? [] : [{ name, reason: "its content is back, but its owner has changed" }];
}
