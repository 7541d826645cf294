import type { Kysely } from "kysely";

// Whatever users or their programs wrote goes into a `body` of JSON text. JSON escapes NUL and
// lone surrogates, which neither SQLite's driver nor PostgreSQL keeps in a plain text column.

interface OfSession {
  sessionId: string;
}

export interface Tables {
  /** One row. Its id names the default data folder. */
  instance: { id: string };
  sessions: {
    id: string;
    createdAt: number;
    activeBranchId: string;
    lastRevision: number;
    lastSeq: number;
  };
  branches: OfSession & { id: string; headId: string | null; createdAt: number };
  checkpoints: OfSession & { id: string; createdAt: number; body: string };
  cells: OfSession & {
    revision: number;
    branchId: string;
    language: string;
    outcome: string;
    createdAt: number;
    body: string;
  };
  figures: OfSession & { name: string; body: string };
  messages: OfSession & { seq: number; branchId: string; createdAt: number; body: string };
  /** The answer to the question with the same `seq`. */
  turns: OfSession & { seq: number; createdAt: number; body: string };
  registryState: { key: string; value: string | null };
}

export type Database = Kysely<Tables>;

let lastTime = 0;

/** Microseconds since the epoch, never the same twice, so that times give the order of events. */
export function nextTime(): number {
  lastTime = Math.max(lastTime + 1, Date.now() * 1000);
  return lastTime;
}
