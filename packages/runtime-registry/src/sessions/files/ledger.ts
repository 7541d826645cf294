import { createReadStream } from "node:fs";
import { appendFile, mkdir, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";

/** A path, with its stamps before and after. */
const writeSchema = z.tuple([z.string(), z.string(), z.string()]);
export type Write = z.infer<typeof writeSchema>;

/**
 * Every change that a session's cells and restores made to its workspace, one JSON line each. A file
 * is the session's own work if these lead from its stamp in a snapshot to its stamp now. Anyone
 * else's change breaks that chain, and so does a lost line, which only leaves the file in place.
 */
export class Ledger {
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  /** The position after the last write. */
  end(): Promise<number> {
    return stat(this.#file).then(
      ({ size }) => size,
      () => 0,
    );
  }

  async add(writes: Write[]): Promise<void> {
    if (writes.length === 0) return;
    await mkdir(dirname(this.#file), { recursive: true, mode: 0o700 });
    // Each line begins with its break, so that a line cut short by a crash spoils no other.
    const text = writes.map((write) => `\n${JSON.stringify(write)}`).join("");
    await appendFile(this.#file, text, { mode: 0o600 });
  }

  /** For each path written since `start`, the stamp that the session left, or none if others had a part. */
  async follow(
    start: number,
    stampAtStart: (path: string) => string | undefined,
  ): Promise<Map<string, string | undefined>> {
    const stamps = new Map<string, string | undefined>();
    const others = new Set<string | undefined>();
    if (start >= (await this.end())) return stamps;
    for await (const line of createInterface(createReadStream(this.#file, { start }))) {
      const write = parsed(line);
      if (!write) continue;
      const [path, before, after] = write;
      const expected = stamps.has(path) ? stamps.get(path) : stampAtStart(path);
      stamps.set(path, expected === before ? after : undefined);
      if (expected !== before) others.add(identityOf(before));
    }
    // Someone else's file is still theirs after a cell has moved it.
    others.delete(undefined);
    for (const [path, stamp] of stamps)
      if (others.has(identityOf(stamp))) stamps.set(path, undefined);
    return stamps;
  }
}

/** The part of a file's stamp that a rename keeps. */
const identityOf = (stamp = ""): string | undefined => /^\d+:\d+:[^:]+/.exec(stamp)?.[0];

function parsed(line: string): Write | undefined {
  try {
    return line ? writeSchema.parse(JSON.parse(line)) : undefined;
  } catch {
    return undefined;
  }
}
