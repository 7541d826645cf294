import { randomUUID } from "node:crypto";
import { readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { RuntimeRegistryError, systemCodeOf } from "../../errors.ts";
import { kernelStateSchema } from "../../kernels/kernel-state.ts";
import { Chunks, damaged, hashOf, hashSchema } from "../../machine/chunks.ts";
import { nodeFileSystem } from "../../machine/file-system.ts";
import { replaceFile } from "../../machine/replace-file.ts";
import { notebookLanguageSchema } from "../../shapes/schemas.ts";
import { Ledger } from "../files/ledger.ts";
import { markTree } from "../files/tree.ts";

const savedKernelSchema = kernelStateSchema.extend({
  /** Shared by snapshots between which no cell ran. */
  stamp: z.string(),
  runtimeId: z.string(),
  version: z.string().optional(),
  packages: z.record(z.string(), z.string()),
  /** The confinement of the code that could have shaped it. */
  sandbox: z.boolean(),
  network: z.boolean(),
});
export type SavedKernel = z.infer<typeof savedKernelSchema>;

const filesSchema = z.object({
  tree: hashSchema,
  bytes: z.number(),
  skipped: kernelStateSchema.shape.skipped,
  /** The workspace's real path, and the ledger's end at that time. Format 1 has neither. */
  workspace: z.string().optional(),
  ledger: z.int().optional(),
});
export type StoredFiles = z.infer<typeof filesSchema>;

/** A restore that is under way: the snapshots that it is between, and the paths that it changes. */
const restoringSchema = z.object({ from: z.string(), to: z.string(), paths: z.array(z.string()) });
export type Restoring = z.infer<typeof restoringSchema>;

const VERSION = 2;
const manifestSchema = z.object({
  createdAt: z.string(),
  /** Absent if variables were not asked for. A language without a kernel has no entry. */
  kernels: z.partialRecord(notebookLanguageSchema, savedKernelSchema).optional(),
  files: filesSchema.optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** An id is the start of its manifest's hash, so it also proves the manifest whole. */
const idOf = (text: string): string => hashOf(text).slice(0, 16);
const ID = /^[0-9a-f]{16}$/;

/** One session's snapshots on disk. A snapshot exists from the moment its manifest does. */
export class Shelf {
  readonly ledger: Ledger;
  readonly #folder: string;

  constructor(root: string, sessionId: string) {
    this.#folder = join(root, "snapshots", hashOf(sessionId));
    this.ledger = new Ledger(join(this.#folder, "ledger"));
  }

  /** Two stores, because a sandboxed kernel is told every hash in the variables' one. */
  chunks(kind: "variables" | "files"): Promise<Chunks> {
    return Chunks.open(join(this.#folder, kind));
  }

  async ids(): Promise<string[]> {
    return (await nodeFileSystem.list(this.#folder)).filter((name) => ID.test(name));
  }

  /** Oldest first. One whose manifest cannot be read is left out. */
  async all(): Promise<{ id: string; manifest: Manifest }[]> {
    const found: { id: string; manifest: Manifest }[] = [];
    for (const id of await this.ids())
      await this.read(id).then(
        (manifest) => found.push({ id, manifest }),
        () => {},
      );
    return found.sort((a, b) => a.manifest.createdAt.localeCompare(b.manifest.createdAt));
  }

  async restoring(): Promise<Restoring | undefined> {
    const text = await readFile(join(this.#folder, "restoring"), "utf8").catch(() => undefined);
    return text === undefined ? undefined : restoringSchema.parse(JSON.parse(text));
  }

  setRestoring(restoring: Restoring | undefined): Promise<void> {
    return replaceFile(join(this.#folder, "restoring"), restoring && JSON.stringify(restoring));
  }

  async write(manifest: Manifest): Promise<string> {
    const text = JSON.stringify({ version: VERSION, nonce: randomUUID(), ...manifest });
    // Not synced, like the chunks: that would wait for all that the disk has yet to write.
    const draft = join(this.#folder, "variables", "draft-manifest");
    await writeFile(draft, text, { mode: 0o600 });
    await rename(draft, join(this.#folder, idOf(text)));
    return idOf(text);
  }

  async read(id: string): Promise<Manifest> {
    const missing = new RuntimeRegistryError(
      "SNAPSHOT_NOT_FOUND",
      `This session has no snapshot ${JSON.stringify(id)}.`,
    );
    if (!ID.test(id)) throw missing;
    const text = await readFile(join(this.#folder, id), "utf8").catch((error) => {
      throw systemCodeOf(error) === "ENOENT" ? missing : error;
    });
    if (idOf(text) !== id) throw damaged("its manifest", "has changed");
    const json: unknown = JSON.parse(text);
    if (z.object({ version: z.int() }).parse(json).version > VERSION)
      throw new RuntimeRegistryError("SNAPSHOT_INCOMPATIBLE", "A newer release made the snapshot.");
    return manifestSchema.parse(json);
  }

  /** Also clears what a failed or killed save left behind. Returns the bytes freed. */
  async delete(ids: string[]): Promise<number> {
    const restoring = await this.restoring();
    if (restoring && [restoring.from, restoring.to].some((id) => ids.includes(id)))
      await this.setRestoring(undefined);
    for (const id of ids) if (ID.test(id)) await rm(join(this.#folder, id), { force: true });
    const [variables, files] = [await this.chunks("variables"), await this.chunks("files")];
    const [wanted, pages] = [new Set<string>(), new Set<string>()];
    const remaining = await this.ids();
    for (const id of remaining) {
      try {
        const manifest = await this.read(id);
        for (const { parts } of Object.values(manifest.kernels ?? {}))
          for (const hash of parts.flat()) wanted.add(hash);
        if (manifest.files) await markTree(manifest.files.tree, files, wanted, pages);
      } catch (error) {
        if (systemCodeOf(error) === "SNAPSHOT_DAMAGED") continue;
        // There is no telling what a newer release's snapshot needs.
        if (systemCodeOf(error) === "SNAPSHOT_INCOMPATIBLE") return 0;
        throw error;
      }
    }
    const freed = (await variables.keepOnly(wanted)) + (await files.keepOnly(wanted));
    if (remaining.length === 0) await this.clear();
    return freed;
  }

  clear(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }
}
