import { randomUUID } from "node:crypto";
import { chmod, rename, rm, writeFile } from "node:fs/promises";
import { Kysely, sql } from "kysely";
import { DemoError } from "../errors.ts";
import { migrate, refuseUnknownDatabase } from "./migrations.ts";
import { sqliteDialect } from "./sqlite.ts";
import type { Database, Tables } from "./tables.ts";

export function isPostgresUrl(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

/** `location` is a PostgreSQL URL, a SQLite file, or nothing for SQLite in memory. */
export async function openDatabase(location?: string): Promise<Database> {
  const isPostgres = location !== undefined && isPostgresUrl(location);
  const owner = randomUUID();
  const dialect = isPostgres
    ? (await import("./postgres.ts")).postgresDialect(location, owner)
    : sqliteDialect(location);
  const db = new Kysely<Tables>({ dialect });
  try {
    await refuseUnknownDatabase(db, !isPostgres);
    // Earlier versions made the file readable by everyone. Someone else's keeps its mode.
    if (location && !isPostgres) await chmod(location, 0o600).catch(() => {});
    if (!isPostgres) await sql`pragma journal_mode = wal`.execute(db);
    await migrate(db);
    await db.updateTable("instance").set({ owner }).execute();
    return db;
  } catch (cause) {
    await db.destroy().catch(() => {});
    if (cause instanceof DemoError) throw cause;
    // A URL may hold a password, so it is not repeated.
    const message = `cannot open ${isPostgres ? "PostgreSQL" : location}: ${(cause as Error).message}`;
    throw new DemoError("database_unavailable", message, { cause });
  }
}

/** Writes a SQLite database out, whole or not at all, for its owner alone to read. */
export async function saveDatabase(db: Database, file: string): Promise<void> {
  const draft = `${file}.tmp`;
  try {
    await writeFile(draft, "", { mode: 0o600 });
    await sql`vacuum into ${draft}`.execute(db);
    await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}
