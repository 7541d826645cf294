import { createHash, randomUUID } from "node:crypto";
import { createReadStream, readdirSync } from "node:fs";
import { chmod, mkdir, rename, rm, rmdir, unlink, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf } from "../../../errors.ts";
import { GuardSearch } from "../../../machine/guards.ts";
import { inspect, isFresh, stampOf } from "../../../machine/workspace/listing.ts";
import { openInPlace, pinned } from "../../../machine/workspace/pinned.ts";
import {
  type FileItem,
  type Item,
  type Items,
  isPassedOver,
  LINK,
  MAX_ITEMS,
  objectionTo,
  pathIn,
  RUN_UNASKED,
  SECRET,
  tooLarge,
} from "./items.ts";

/** The workspace. It has the sandbox's guards, and nothing is read or written through a link. */
export class LocalSide {
  readonly root: string;
  readonly #guards: GuardSearch;
  /** Paths that are left whether or not they exist, with the reasons. */
  readonly #reserved: Map<string, string>;

  /** All are real paths. `runFrom` is what PATH and its kin name. */
  constructor(root: string, registryRoot: string, runFrom: string[]) {
    this.root = root;
    this.#guards = new GuardSearch([root], { skipped: [registryRoot], revealed: [] });
    this.#reserved = new Map(runFrom.map((path) => [path, RUN_UNASKED]));
    this.#reserved.set(registryRoot, "it holds the registry's state");
  }

  async list(maxFileBytes: number): Promise<Items> {
    const guards = await this.#guards.find();
    const itemAt = (folder: string, name: string): Item | undefined => {
      const path = `${this.root}/${pathIn(folder, name)}`;
      const found = inspect(path);
      if (!found) return undefined;
      if (found.kind === "link") return { kind: "left", reason: LINK };
      if (found.kind === "foreign") return { kind: "left", reason: found.reason ?? "" };
      const guard = guards.get(path);
      const size = found.kind === "file" ? found.size : undefined;
      const reason =
        (guard?.isLocked && "it may not be read") ||
        (guard && (guard.hides ? SECRET : RUN_UNASKED)) ||
        this.#reserved.get(join(path)) ||
        objectionTo(folder, name, size, maxFileBytes);
      if (reason) return { kind: "left", reason };
      return size === undefined
        ? { kind: "folder" }
        : { kind: "file", size, stamp: stampOf(found) };
    };
    const items: Items = new Map();
    const folders = [""];
    for (const folder of folders) {
      for (const name of readdirSync(join(this.root, folder)).sort()) {
        const item = isPassedOver(name) ? undefined : itemAt(folder, name);
        if (item) items.set(pathIn(folder, name), item);
        if (item?.kind === "folder") folders.push(pathIn(folder, name));
        if (items.size > MAX_ITEMS)
          throw tooLarge(this.root, `more than ${MAX_ITEMS} files and folders`);
      }
    }
    return items;
  }

  /** A file's stamp, or "" if it is so new that another change could leave the stamp the same. */
  lastingStamp(path: string, { stamp }: FileItem): string {
    const found = inspect(join(this.root, path));
    return found?.kind === "file" && !isFresh(found.ctimeMs) ? stamp : "";
  }

  read(path: string): AsyncIterable<Buffer> {
    return createReadStream("", { fd: openInPlace(join(this.root, path)) });
  }

  async hash(path: string): Promise<string> {
    const hash = createHash("sha256");
    for await (const piece of this.read(path)) hash.update(piece);
    return hash.digest("hex");
  }

  /** Fails if anything is there, as it may be under another spelling of the name. */
  makeFolder(path: string): Promise<void> {
    return this.#at(path, (place) => mkdir(place));
  }

  /** A folder must be empty, and a file as it was listed. */
  remove(path: string, listed: Item): Promise<void> {
    return this.#at(path, async (place) => {
      if (listed.kind !== "file") return rmdir(place);
      modeIfAsListed(place, listed);
      await unlink(place);
    });
  }

  /** Puts the content in place in one step, once all of it has arrived. */
  write(path: string, listed: FileItem | undefined, content: AsyncIterable<Buffer>): Promise<void> {
    return this.#at(path, async (place) => {
      const draft = join(dirname(place), `.fetching-${randomUUID()}`);
      try {
        await writeFile(draft, content, { flag: "wx", mode: listed ? 0o600 : 0o666 });
        const mode = modeIfAsListed(place, listed);
        if (mode !== undefined) await chmod(draft, mode);
        await rename(draft, place);
      } finally {
        await rm(draft, { force: true });
      }
    });
  }

  async #at(path: string, use: (place: string) => Promise<void>): Promise<void> {
    const place = join(this.root, path);
    const reason = this.#reserved.get(place);
    if (reason) throw new Error(reason);
    await pinned(place, use).catch((cause) => {
      throw Object.assign(cause, { message: messageOf(cause).replaceAll(`${this.root}/`, "") });
    });
  }
}

function modeIfAsListed(place: string, listed: FileItem | undefined): number | undefined {
  const found = inspect(place);
  if (stampOf(found) !== (listed?.stamp ?? "")) throw new Error("it has just changed here");
  if (found?.kind !== "file") return undefined;
  if ((found.mode & 0o200) === 0) throw new Error("it is read-only here");
  return found.mode;
}
