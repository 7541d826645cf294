import { posix } from "node:path";
import pLimit from "p-limit";
import * as z from "zod";
import { type JupyterServer, statusOf } from "../../../discovery/remote/jupyter-server.ts";
import {
  type FileItem,
  folderOf,
  type Item,
  type Items,
  isEnvironmentMark,
  isPassedOver,
  LINK,
  MAX_ITEMS,
  MIB,
  objectionTo,
  pathIn,
  RUN_UNASKED,
} from "./items.ts";

/** A larger file is sent in pieces, which the server appends one by one. */
export const PIECE_BYTES = 4 * MIB;
export const AT_ONCE = 6;
const TIMEOUT_MS = 120_000;
/** Listing this many is as quick as asking the kernel whether they have changed. */
const FEW = 10;
const CROWDED = `the copy may hold ${MAX_ITEMS} files and folders` as const;

const modelSchema = z
  .object({
    name: z.string(),
    type: z.string(),
    size: z.int().min(0).nullish(),
    last_modified: z.string().max(64),
    // On Linux this is the time of the last change, which `cp -p` cannot set back.
    created: z.string().max(64),
  })
  .transform(({ name, type, size, last_modified, created }) => ({
    name,
    size: type === "directory" ? undefined : (size ?? 0),
    stamp: `${size} ${last_modified} ${created}`,
  }));
type Model = z.infer<typeof modelSchema>;
type Listed = Model & { path: string };
/** Nothing for a folder that is gone. */
type Listing = Model[] | typeof CROWDED | undefined;
const folderSchema = z.object({ content: z.array(modelSchema) });

/** What a kernel in the folder can tell: a word for each path, or nothing if it does not answer. */
export type AskKernel = (
  about: "links" | "digests",
  paths: string[],
) => Promise<string[] | undefined>;

/** What earlier listings found, so that nothing is examined twice. */
export class Findings {
  /** Why each path was left when it had this stamp, if it was. */
  readonly verdicts = new Map<string, { stamp: string; reason?: string }>();
  /** Each folder's listing, with the kernel's digest of the folder from just before. */
  readonly listings = new Map<string, { digest: string; models: Model[] }>();
}

export interface ListOptions {
  maxFileBytes: number;
  askKernel: AskKernel;
  findings: Findings;
  /** The paths that were in step last time. */
  known: ReadonlyMap<string, unknown>;
}

/** One folder on a server, through Jupyter's contents API. */
export class ServerSide {
  readonly #server: JupyterServer;
  readonly #root: string;
  readonly #options: { signal?: AbortSignal; timeoutMs: number; isRepeatable: boolean };

  constructor(server: JupyterServer, root: string, signal?: AbortSignal) {
    this.#server = server;
    this.#root = root;
    this.#options = { signal, timeoutMs: TIMEOUT_MS, isRepeatable: true };
  }

  /** Gives nothing if the folder is gone. */
  async list(options: ListOptions): Promise<Items | undefined> {
    const { maxFileBytes, findings } = options;
    const read = await this.#reader(options);
    const top = await read("");
    if (top === CROWDED) throw new Error(`${CROWDED}, and ${this.#root} has more`);
    if (!top) return undefined;

    const items: Items = new Map();
    let level: Listed[] = [];
    const add = (folder: string, models: Model[]): void => {
      for (const model of models) {
        const item = itemOf(folder, model, maxFileBytes);
        // A name with a slash must not be taken for a path.
        const path = pathIn(folder, item.kind === "left" ? shown(model.name) : model.name);
        items.set(path, item);
        if (item.kind !== "left") level.push({ ...model, path });
      }
    };
    const enter = async ({ path, stamp }: Listed): Promise<void> => {
      const models = await read(path);
      if (!models) return void items.delete(path);
      const isCrowded = models === CROWDED || items.size + models.length > MAX_ITEMS;
      if (!isCrowded && !models.some(({ name }) => isEnvironmentMark(name)))
        return add(path, models);
      const reason = isCrowded ? CROWDED : RUN_UNASKED;
      items.set(path, { kind: "left", reason, stamp });
      findings.verdicts.set(path, { stamp, reason });
    };
    add("", top);
    const limit = pLimit(AT_ONCE);
    while (level.length > 0) {
      await leaveLinks(level, items, options);
      const folders = level.filter(({ path }) => items.get(path)?.kind === "folder");
      level = [];
      await Promise.all(folders.map((folder) => limit(enter, folder)));
    }
    return items;
  }

  async exists(): Promise<boolean> {
    return (await this.#model("")) !== undefined;
  }

  async makeFolder(path: string): Promise<void> {
    const options = { ...this.#options, body: { type: "directory" } };
    await this.#server.request("PUT", `contents/${this.#urlOf(path)}`, z.unknown(), options);
  }

  async remove(path: string): Promise<void> {
    const url = `contents/${this.#urlOf(path)}`;
    await this.#server.request("DELETE", url, z.unknown(), this.#options).catch(unlessAbsent);
  }

  /** Gives the new stamp. */
  async write(path: string, content: AsyncIterable<Buffer>): Promise<string> {
    const put = (pieces: Buffer[], chunk?: number): Promise<Model> => {
      const content = Buffer.concat(pieces).toString("base64");
      const body = { type: "file", format: "base64", content, chunk };
      const options = { ...this.#options, body, isRepeatable: chunk === undefined };
      return this.#server.request("PUT", `contents/${this.#urlOf(path)}`, modelSchema, options);
    };
    let [held, bytes, sent, total] = [[] as Buffer[], 0, 0, 0];
    for await (const piece of content) {
      if (bytes >= PIECE_BYTES) {
        await put(held, ++sent);
        [held, bytes] = [[], 0];
      }
      held.push(piece);
      bytes += piece.length;
      total += piece.length;
    }
    const { size, stamp } = await put(held, sent > 0 ? -1 : undefined);
    if (size !== total) throw new Error(`the server kept ${size} of its ${total} bytes`);
    return stamp;
  }

  /** The contents API would give the whole file in one JSON text, so it is streamed from `/files`. */
  async *read(path: string, { size }: FileItem): AsyncIterable<Buffer> {
    let left = size;
    for await (const piece of this.#server.download(this.#urlOf(path), this.#options)) {
      left -= piece.length;
      if (left < 0) break;
      yield piece;
    }
    if (left !== 0) throw new Error("it is still being written");
  }

  /** Jupyter lists a file a hundred times slower than the kernel can see that it is unchanged. */
  async #reader({
    askKernel,
    findings,
    known,
  }: ListOptions): Promise<(folder: string) => Promise<Listing>> {
    const expected = new Map([...known.keys()].map((path) => [folderOf(path), [] as string[]]));
    for (const path of known.keys()) expected.get(folderOf(path))?.push(posix.basename(path));
    const folders = [...expected.keys()];
    const answer = known.size > FEW ? await askKernel("digests", folders) : undefined;
    const digests = new Map(folders.map((folder, at) => [folder, answer?.[at]]));
    return async (folder) => {
      const [digest, earlier] = [digests.get(folder), findings.listings.get(folder)];
      if (earlier && earlier.digest === digest) return earlier.models;
      const models = await this.#read(folder, expected.get(folder) ?? []);
      if (digest && Array.isArray(models)) findings.listings.set(folder, { digest, models });
      return models;
    };
  }

  /** A listing leaves out what the server's `hide_globs` match, so `expected` names are asked for. */
  async #read(folder: string, expected: string[]): Promise<Listing> {
    const url = `contents/${this.#urlOf(folder)}?type=directory`;
    const listing = await this.#server
      .request("GET", url, folderSchema, this.#options)
      .catch((error) => (statusOf(error) === 413 ? CROWDED : unlessAbsent(error)));
    if (typeof listing !== "object") return listing;
    const models = new Map(listing.content.map((model) => [model.name, model]));
    for (const name of expected) {
      const model = models.get(name) ?? (await this.#model(pathIn(folder, name)));
      if (model) models.set(name, { ...model, name });
    }
    return [...models.values()].filter(({ name }) => !isPassedOver(name));
  }

  #model(path: string): Promise<Model | undefined> {
    const url = `contents/${this.#urlOf(path)}?content=0`;
    return this.#server.request("GET", url, modelSchema, this.#options).catch(unlessAbsent);
  }

  /** Jupyter takes a path with `checkpoints` or `trust` for another route, unless that is escaped. */
  #urlOf(path: string): string {
    return `${this.#root}/${path}`
      .split("/")
      .filter(Boolean)
      .map((name) => encodeURIComponent(name).replace(/^(?:checkpoints|trust)$/, escapeFirst))
      .join("/");
  }
}

/** The contents API shows a link as what it leads to, so the kernel is asked about all that is new. */
async function leaveLinks(
  level: Listed[],
  items: Items,
  { askKernel, findings: { verdicts }, known }: ListOptions,
): Promise<void> {
  const changed = level.filter(({ path, stamp }) => verdicts.get(path)?.stamp !== stamp);
  const paths = changed.map(({ path }) => path);
  const links = paths.length > 0 ? await askKernel("links", paths) : [];
  for (const [at, { path, stamp, size }] of changed.entries()) {
    verdicts.delete(path);
    if (links) verdicts.set(path, { stamp, reason: links[at] === "1" ? LINK : undefined });
    else if (size === undefined && !known.has(path))
      items.set(path, { kind: "left", reason: "it must wait for the next cell" });
  }
  for (const { path, stamp } of level) {
    const reason = verdicts.get(path)?.reason;
    if (reason) items.set(path, { kind: "left", reason, stamp });
  }
}

const escapeFirst = (name: string): string => `%${name.charCodeAt(0).toString(16)}${name.slice(1)}`;

const shown = (name: string): string =>
  name
    .slice(0, 255)
    .toWellFormed()
    .replace(/^$|[\p{Cc}/]/gu, "\ufffd");

function itemOf(folder: string, { name, size, stamp }: Model, maxFileBytes: number): Item {
  const reason = objectionTo(folder, name, size, maxFileBytes);
  if (reason) return { kind: "left", reason, stamp };
  return size === undefined ? { kind: "folder" } : { kind: "file", size, stamp };
}

function unlessAbsent(error: unknown): undefined {
  if (statusOf(error) !== 404) throw error;
  return undefined;
}
