import * as z from "zod";
import { type Chunks, hashSchema } from "../../machine/chunks.ts";
import { stampOf } from "../../machine/workspace/listing.ts";

const fileSchema = z.object({
  kind: z.literal("file"),
  mode: z.int(),
  mtimeMs: z.int(),
  chunks: z.array(hashSchema),
  /** A small file's one chunk is stored inside another, at this offset. */
  packed: z.tuple([hashSchema, z.int()]).optional(),
  /** Format 1 has neither. */
  size: z.int().optional(),
  stamp: z.string().optional(),
  /** It was so new that another change could have left its stamp the same. */
  fresh: z.literal(true).optional(),
});
const entrySchema = z.discriminatedUnion("kind", [
  fileSchema,
  z.object({ kind: z.literal("folder"), mode: z.int() }),
  /** `behind` is a hash of the stamps of what the link leads to outside the workspace. */
  z.object({ kind: z.literal("link"), target: z.string(), behind: z.string().optional() }),
  z.object({ kind: z.literal("unsaved"), size: z.int(), stamp: z.string(), reason: z.string() }),
  z.object({ kind: z.literal("foreign"), reason: z.string().optional() }),
]);
export type FileEntry = z.infer<typeof fileSchema>;
export type Entry = z.infer<typeof entrySchema>;
/** A workspace as it was saved: by relative path, each folder before what it holds. */
export type Tree = Map<string, Entry>;

const pageSchema = z.array(z.tuple([z.string(), entrySchema]));
/** Format 1 has no pages, but the entries themselves. */
const rootSchema = z.union([z.array(hashSchema), pageSchema]);
const ENTRIES_PER_PAGE = 128;

/** Gives nothing for a file of format 1, whose stamp is not known. */
export const savedStampOf = (entry: Entry | undefined): string | undefined =>
  entry?.kind === "file" || entry?.kind === "unsaved" ? entry.stamp : stampOf(entry);

/** The path alone decides, so that a new or deleted file changes no page but its own. */
function endsPage(path: string): boolean {
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = Math.imul(hash ^ path.charCodeAt(at), 0x9e3779b1);
  return hash >>> 0 < 2 ** 32 / ENTRIES_PER_PAGE;
}

type Page = [string, Entry][];

/** Stores trees in pages, which they share wherever they are equal. */
export class TreeWriter {
  /** The last tree's pages, by their last paths. Most of the next one's hold the same objects. */
  #pages = new Map<string, { page: Page; hash: string }>();

  async store(tree: Tree, chunks: Chunks): Promise<string> {
    const add = (value: unknown): Promise<string> => chunks.add(Buffer.from(JSON.stringify(value)));
    const pages = new Map<string, { page: Page; hash: string }>();
    let page: Page = [];
    let left = tree.size;
    for (const pair of tree) {
      page.push(pair);
      if (--left > 0 && !endsPage(pair[0])) continue;
      const last = this.#pages.get(pair[0]);
      const isStored = last && chunks.names.has(last.hash) && isSame(last.page, page);
      pages.set(pair[0], isStored ? last : { page, hash: await add(page) });
      page = [];
    }
    this.#pages = pages;
    return add([...pages.values()].map(({ hash }) => hash));
  }
}

const isSame = (a: Page, b: Page): boolean =>
  a.length === b.length &&
  a.every(([path, entry], at) => b[at]?.[1] === entry && b[at][0] === path);

const readJson = async (hash: string, chunks: Chunks): Promise<unknown> =>
  JSON.parse((await chunks.read(hash)).toString());

/** Each entry of a stored tree, leaving out the pages in `seen` and adding the others to it. */
async function entriesOf(
  hash: string,
  chunks: Chunks,
  seen = new Set<string>(),
): Promise<[string, Entry][]> {
  const entries: [string, Entry][] = [];
  for (const item of rootSchema.parse(await readJson(hash, chunks))) {
    if (typeof item !== "string") entries.push(item);
    else if (!seen.has(item)) {
      for (const pair of pageSchema.parse(await readJson(item, chunks))) entries.push(pair);
      seen.add(item);
    }
  }
  return entries;
}

export const readTree = async (hash: string, chunks: Chunks): Promise<Tree> =>
  new Map(await entriesOf(hash, chunks));

/** Adds every chunk that a stored tree needs to `needed`. */
export async function markTree(
  hash: string,
  chunks: Chunks,
  needed: Set<string>,
  seenPages: Set<string>,
): Promise<void> {
  needed.add(hash);
  for (const [, entry] of await entriesOf(hash, chunks, seenPages))
    if (entry.kind === "file")
      for (const each of entry.packed ? [entry.packed[0]] : entry.chunks) needed.add(each);
  for (const page of seenPages) needed.add(page);
}
