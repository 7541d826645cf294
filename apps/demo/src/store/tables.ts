import { gunzipSync, gzipSync } from "node:zlib";
import type { Kysely } from "kysely";

// Whatever users or their programs wrote goes into a `body` of JSON text. JSON escapes NUL and
// lone surrogates, which neither SQLite's driver nor PostgreSQL keeps in a plain text column.

interface OfSession {
  sessionId: string;
}

export interface Tables {
  /** One row. Its id names the default data folder; `owner` is the launch that opened it last. */
  instance: { id: string; owner: string | null };
  sessions: {
    id: string;
    createdAt: number;
    activeBranchId: string;
    lastRevision: number;
    lastNumber: number;
    lastSeq: number;
    body: string;
  };
  /** `state` is what was saved when the branch was last left. */
  branches: OfSession & {
    id: string;
    headId: string | null;
    state: string | null;
    createdAt: number;
  };
  checkpoints: OfSession & { id: string; createdAt: number; body: string };
  cells: OfSession & {
    revision: number;
    branchId: string;
    cellType: string;
    language: string;
    outcome: string;
    number: number | null;
    createdAt: number;
    body: string;
  };
  /** Apart from `cells`, so that listing cells stays light. `size` is that of the JSON text. */
  outputs: OfSession & { revision: number; size: number; gzip: Uint8Array };
  /** What a cell changed in the displays of earlier cells, whose own rows stay as they were. */
  displayUpdates: OfSession & { revision: number; body: string };
  messages: OfSession & { seq: number; branchId: string; createdAt: number; body: string };
  /** The calls and the answer of the question, or the agent's step, with the same `seq`. */
  turns: OfSession & { seq: number; createdAt: number; body: string };
  registryState: { key: string; value: string | null };
}

export type Database = Kysely<Tables>;

export function packOutputs(outputs: readonly unknown[]): { size: number; gzip: Uint8Array } {
  const text = JSON.stringify(outputs);
  // Copied, because zlib returns a view of a much larger buffer.
  return { size: text.length, gzip: Buffer.from(gzipSync(text, { level: 1 })) };
}

export function unpackOutputs<Output>(gzip: Uint8Array): Output[] {
  return JSON.parse(gunzipSync(gzip).toString());
}

let lastTime = 0;

/** Microseconds since the epoch, never the same twice, so that times give the order of events. */
export function nextTime(): number {
  lastTime = Math.max(lastTime + 1, Date.now() * 1000);
  return lastTime;
}

export function unpackRow<Row>({
  body,
  sessionId,
  ...columns
}: {
  body: string;
  sessionId?: string;
}): Row {
  return { ...JSON.parse(body), ...columns };
}
