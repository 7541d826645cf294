import type { Kysely } from "kysely";

export interface Tables {
  /** One row. Its id names the default data folder; `owner` is the launch that opened it last. */
  instance: { id: string; owner: string | null };
  /**
   * Each session's record. `body` is JSON, which escapes NUL and lone surrogates: neither SQLite's
   * driver nor PostgreSQL keeps those in plain text. `outputs` is gzipped JSON.
   */
  entries: { sessionId: string; seq: number; body: string; outputs: Uint8Array | null };
  registryState: { key: string; value: string | null };
}

export type Database = Kysely<Tables>;
