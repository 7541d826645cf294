// A folder for each session. record.jsonl has a header and then an entry on each line, which also
// says where in outputs.jsonl its outputs are. An entry exists once its line has its line end.
import { appendFileSync, closeSync, fstatSync, fsyncSync, ftruncateSync, openSync } from "node:fs";
import { mkdir, open, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { takeLock } from "@benchwork/runtime-registry";
import * as z from "zod";
import { NotebookError, systemCodeOf } from "../errors.ts";
import { type Entry, entrySchema } from "./entries.ts";
import type { NotebookStore } from "./store.ts";

const FORMAT = 1;
const [RECORD, OUTPUTS] = ["record.jsonl", "outputs.jsonl"];
/** A client that reconnects starts a new server while the old one is still saving. */
const PATIENCE_MS = 3000;

type Span = [start: number, length: number];
const headerSchema = z.object({ format: z.int() });
const spanSchema = z.object({ outputs: z.tuple([z.int(), z.int()]).optional() });

/** Escapes capitals too, since some file systems would take two names for one. */
const folderName = (id: string): string =>
  id.replace(/[^a-z\d_-]/gu, (sign) => Buffer.from(sign).toString("hex").replace(/../g, "%$&"));

/** A file that grows by whole pieces. What a full disk or a kill left half written is cut off. */
class Log {
  size: number;
  readonly #descriptor: number;
  #isTorn = true;

  constructor(path: string, wholeSize?: number) {
    this.#descriptor = openSync(path, "a", 0o600);
    this.size = wholeSize ?? fstatSync(this.#descriptor).size;
  }

  /** Blocking, since a trip through the thread pool takes longer than the write. */
  append(value: unknown): Span {
    const line = Buffer.from(`${JSON.stringify(value)}\n`);
    if (this.#isTorn) ftruncateSync(this.#descriptor, this.size);
    this.#isTorn = true;
    appendFileSync(this.#descriptor, line);
    this.#isTorn = false;
    this.size += line.length;
    return [this.size - line.length, line.length];
  }

  close(): void {
    fsyncSync(this.#descriptor);
    closeSync(this.#descriptor);
  }
}

const damaged = (path: string, where: string, cause: unknown): NotebookError =>
  new NotebookError(
    "damaged_record",
    `${path} is damaged ${where}, and was left untouched. Put back a copy, or start another session.`,
    { cause },
  );

/** Format 1. It is whole after `kill -9`, and readable by its owner alone. */
export function createFolderStore(folder: string): NotebookStore {
  const pathOf = (id: string, name = ""): string => join(folder, folderName(id), name);
  const writers = new Map<string, { record: Log; outputs: Log }>();
  const spans = new Map<string, (Span | undefined)[]>();

  const wholeLines = async (id: string): Promise<Buffer> => {
    const bytes = await readFile(pathOf(id, RECORD)).catch((error) => {
      if (systemCodeOf(error) !== "ENOENT") throw error;
      return Buffer.alloc(0);
    });
    return bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
  };

  async function read(id: string): Promise<Entry[]> {
    const path = pathOf(id, RECORD);
    const lines = new TextDecoder().decode(await wholeLines(id)).split("\n");
    const [entries, found] = [[] as Entry[], [] as (Span | undefined)[]];
    for (const [at, line] of lines.entries()) {
      if (line.trim() === "") continue;
      try {
        const json: unknown = JSON.parse(line);
        if (at === 0 && headerSchema.parse(json).format > FORMAT) {
          const message = `A newer release wrote ${path}. Update Benchwork to open it.`;
          throw new NotebookError("newer_format", message);
        }
        if (at === 0) continue;
        const entry = entrySchema.parse(json);
        if (entry.seq !== entries.length) throw new Error(`Expected entry ${entries.length}.`);
        entries.push(entry);
        found.push(spanSchema.parse(json).outputs);
      } catch (cause) {
        throw cause instanceof NotebookError ? cause : damaged(path, `at line ${at + 1}`, cause);
      }
    }
    // The writer may have added to its own list since the file was read.
    if (found.length >= (spans.get(id)?.length ?? 0)) spans.set(id, found);
    return entries;
  }

  return {
    read,
    async ids() {
      const entries = await readdir(folder, { withFileTypes: true }).catch((error) => {
        if (systemCodeOf(error) !== "ENOENT") throw error;
        return [];
      });
      return entries
        .filter((entry) => entry.isDirectory() && /^([a-z\d_-]|%[\da-f]{2})+$/.test(entry.name))
        .map(({ name }) => decodeURIComponent(name));
    },
    async outputs(id, seq) {
      if (seq >= (spans.get(id)?.length ?? 0)) await read(id);
      const [position, length] = spans.get(id)?.[seq] ?? [];
      if (!length) return [];
      const path = pathOf(id, OUTPUTS);
      try {
        const file = await open(path);
        const reading = file.read({ buffer: Buffer.alloc(length), position });
        return JSON.parse((await reading.finally(() => file.close())).buffer.toString());
      } catch (cause) {
        throw damaged(path, `at byte ${position}`, cause);
      }
    },
    async claim(id) {
      await mkdir(pathOf(id), { recursive: true, mode: 0o700 });
      const unlock = await takeLock(pathOf(id, "lock"), PATIENCE_MS).catch((cause: Error) => {
        if (systemCodeOf(cause)) throw cause;
        const message = `The session "${id}" is open elsewhere. Close it there, or name another session. ${cause.message}`;
        throw new NotebookError("session_in_use", message, { cause });
      });
      try {
        const record = new Log(pathOf(id, RECORD), (await wholeLines(id)).length);
        const outputs = new Log(pathOf(id, OUTPUTS));
        writers.set(id, { record, outputs });
        return async () => {
          writers.delete(id);
          for (const log of [outputs, record]) log.close();
          await unlock();
        };
      } catch (error) {
        await unlock();
        throw error;
      }
    },
    async append(id, entry, outputs) {
      const logs = writers.get(id);
      if (!logs) throw new NotebookError("closed", `The session "${id}" is not open for writing.`);
      if (logs.record.size === 0) logs.record.append({ format: FORMAT });
      const span = outputs && logs.outputs.append(outputs);
      logs.record.append({ ...entry, outputs: span });
      const known = spans.get(id);
      if (known?.length === entry.seq) known.push(span);
    },
    async delete(id) {
      spans.delete(id);
      await rm(pathOf(id), { recursive: true, force: true });
    },
  };
}
