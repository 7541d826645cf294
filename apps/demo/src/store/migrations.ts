import { type Migration, Migrator, sql } from "kysely";
import { DemoError } from "../errors.ts";
import * as format0001 from "./format-0001.ts";
import * as format0002 from "./format-0002.ts";
import * as format0003 from "./format-0003.ts";
import type { Database } from "./tables.ts";

const MIGRATION_TABLE = "kysely_migration";

/** The newest name is the format's version. Add to the list; never edit a released entry. */
export const MIGRATIONS: Record<string, Migration> = {
  "0001": format0001,
  "0002": format0002,
  "0003": format0003,
};

/** Reads only, so a database that it refuses stays as it was. */
export async function refuseUnknownDatabase(db: Database, isFile: boolean): Promise<void> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some((table) => table.name === MIGRATION_TABLE)) {
    // Someone's own file, named by mistake, must not gain tables. A server's database may be shared.
    if (!isFile || tables.length === 0) return;
    const message =
      "the file holds another program's tables and was left untouched; name a new file";
    throw new DemoError("foreign_database", message);
  }
  const { rows } = await sql<{ name: string }>`
    select name from ${sql.table(MIGRATION_TABLE)}`.execute(db);
  const unknown = rows.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (!unknown) return;
  throw new DemoError(
    "newer_database",
    `the database has format ${unknown.name}, and this version knows formats up to ` +
      `${Object.keys(MIGRATIONS).at(-1)}; it was left untouched. Update Benchwork to open it`,
  );
}

export async function migrate(db: Database): Promise<void> {
  const provider = { getMigrations: async () => MIGRATIONS };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error;
}
