import { createHash, randomUUID } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import * as z from "zod";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import { nodeFileSystem } from "./file-system.ts";

export const CHUNK_BYTES = 2 ** 20;
const HASH = /^[0-9a-f]{64}$/;
export const hashSchema = z.string().regex(HASH);
export const hashOf = (content: Uint8Array | string): string =>
  createHash("sha256").update(content).digest("hex");

/** A folder of byte strings, each named by its hash, so that equal data is stored once. */
export class Chunks {
  readonly folder: string;
  readonly names: Set<string>;
  /** Of the chunks that this object has stored. */
  addedBytes = 0;
  /** Reused, since new memory takes longer to get than to fill. */
  readonly #buffers: Buffer[] = [];

  private constructor(folder: string, names: string[]) {
    this.folder = folder;
    this.names = new Set(names.filter((name) => HASH.test(name)));
  }

  static async open(folder: string): Promise<Chunks> {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return new Chunks(folder, await readdir(folder));
  }

  pathOf(hash: string): string {
    return join(this.folder, hash);
  }

  /** A place for unfinished work, on the same disk. `keepOnly` clears what a crash leaves there. */
  draft(): string {
    return join(this.folder, `draft-${randomUUID()}`);
  }

  async add(content: Uint8Array): Promise<string> {
    const hash = hashOf(content);
    if (this.names.has(hash)) return hash;
    const draft = this.draft();
    await writeFile(draft, content, { mode: 0o600 });
    await this.adopt(draft, hash);
    return hash;
  }

  /** Moves in a file whose hash is known already. */
  async adopt(file: string, hash: string): Promise<void> {
    const { size } = await stat(file);
    await rename(file, this.pathOf(hash));
    if (!this.names.has(hash)) this.addedBytes += size;
    this.names.add(hash);
  }

  /** A cell may have put a link or a pipe at the path; neither is read. */
  async addFile(path: string, signal?: AbortSignal): Promise<string[]> {
    const file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const buffer = this.#buffers.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      const status = await file.stat();
      if (!status.isFile()) throw new Error(`${path} is not a file.`);
      const hashes: string[] = [];
      for (let position = 0; position < status.size; ) {
        throwIfAborted(signal);
        const { bytesRead } = await file.read({ buffer, position });
        if (bytesRead === 0) break;
        hashes.push(await this.add(buffer.subarray(0, bytesRead)));
        position += bytesRead;
      }
      return hashes;
    } finally {
      this.#buffers.push(buffer);
      await file.close();
    }
  }

  async sizeOf(hash: string): Promise<number> {
    if (!this.names.has(hash)) throw damaged(hash, "is missing");
    return (await stat(this.pathOf(hash))).size;
  }

  /** A damaged chunk is deleted, so that the next snapshot stores that data afresh. */
  async read(hash: string): Promise<Buffer> {
    if (!this.names.has(hash)) throw damaged(hash, "is missing");
    const content = await readFile(this.pathOf(hash));
    if (hashOf(content) === hash) return content;
    this.names.delete(hash);
    await rm(this.pathOf(hash), { force: true });
    throw damaged(hash, "has changed");
  }

  /** Throws as `read` would. Blocking reads into one buffer take half the time. */
  async verify(hashes: string[], signal?: AbortSignal): Promise<void> {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (const hash of new Set(hashes)) {
      throwIfAborted(signal);
      if (!this.names.has(hash)) throw damaged(hash, "is missing");
      const descriptor = openSync(this.pathOf(hash), "r");
      let size: number;
      try {
        size = readSync(descriptor, buffer);
      } finally {
        closeSync(descriptor);
      }
      if (hashOf(buffer.subarray(0, size)) !== hash) await this.read(hash);
      await yieldToOthers();
    }
  }

  /** Joins chunks into a file that does not exist yet. */
  async extract(
    hashes: string[],
    path: string,
    { signal }: { signal?: AbortSignal },
  ): Promise<void> {
    const file = await open(path, "wx", 0o600);
    try {
      for (const hash of hashes) {
        throwIfAborted(signal);
        await file.writeFile(await this.read(hash));
      }
    } finally {
      await file.close();
    }
  }

  /** Returns the bytes freed. */
  async keepOnly(wanted: Set<string>): Promise<number> {
    let freed = 0;
    for (const name of await nodeFileSystem.list(this.folder)) {
      if (wanted.has(name)) continue;
      freed += (await stat(this.pathOf(name))).size;
      this.names.delete(name);
      await rm(this.pathOf(name), { recursive: true, force: true });
    }
    return freed;
  }
}

export function damaged(what: string, how: string): RuntimeRegistryError {
  return new RuntimeRegistryError("SNAPSHOT_DAMAGED", `The snapshot is damaged: ${what} ${how}.`);
}

export function tooLarge(what: string): RuntimeRegistryError {
  return new RuntimeRegistryError(
    "SNAPSHOT_TOO_LARGE",
    `The snapshot would be too large: ${what}. Delete what is not needed, or raise the session's maxSnapshotBytes.`,
  );
}
