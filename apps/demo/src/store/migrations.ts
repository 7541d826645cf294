import { randomUUID } from "node:crypto";
import { type CreateTableBuilder, type Migration, Migrator, sql } from "kysely";
import { DemoError } from "../errors.ts";
import type { Database } from "./tables.ts";

const MIGRATION_TABLE = "kysely_migration";

/** The newest name is the format's version. Add to the list; never edit a released entry. */
const MIGRATIONS: Record<string, Migration> = {
  "0001": {
    async up(db: Database): Promise<void> {
      const ofSession = (
        table: string,
        key: string,
        type: "text" | "integer",
      ): CreateTableBuilder<string, string> =>
        db.schema
          .createTable(table)
          .addColumn("sessionId", "text", (column) => column.notNull().references("sessions.id"))
          .addColumn(key, type, (column) => column.notNull())
          .addPrimaryKeyConstraint(`${table}_key`, ["sessionId", key]);
      // A double holds microseconds exactly, and both drivers return it as a number.
      const time = "double precision";

      const tables = [
        db.schema.createTable("instance").addColumn("id", "text", (column) => column.primaryKey()),
        db.schema
          .createTable("sessions")
          .addColumn("id", "text", (column) => column.primaryKey())
          .addColumn("createdAt", time, (column) => column.notNull())
          .addColumn("activeBranchId", "text", (column) => column.notNull())
          .addColumn("lastRevision", "integer", (column) => column.notNull())
          .addColumn("lastSeq", "integer", (column) => column.notNull()),
        ofSession("branches", "id", "text")
          .addColumn("headId", "text")
          .addColumn("createdAt", time, (column) => column.notNull()),
        ofSession("checkpoints", "id", "text")
          .addColumn("createdAt", time, (column) => column.notNull())
          .addColumn("body", "text", (column) => column.notNull()),
        ofSession("cells", "revision", "integer")
          .addColumn("branchId", "text", (column) => column.notNull())
          .addColumn("language", "text", (column) => column.notNull())
          .addColumn("outcome", "text", (column) => column.notNull())
          .addColumn("createdAt", time, (column) => column.notNull())
          .addColumn("body", "text", (column) => column.notNull()),
        ofSession("figures", "name", "text").addColumn("body", "text", (column) =>
          column.notNull(),
        ),
        ofSession("messages", "seq", "integer")
          .addColumn("branchId", "text", (column) => column.notNull())
          .addColumn("createdAt", time, (column) => column.notNull())
          .addColumn("body", "text", (column) => column.notNull()),
        ofSession("turns", "seq", "integer")
          .addColumn("createdAt", time, (column) => column.notNull())
          .addColumn("body", "text", (column) => column.notNull()),
        db.schema
          .createTable("registryState")
          .addColumn("key", "text", (column) => column.primaryKey())
          .addColumn("value", "text"),
      ];
      for (const table of tables) await table.execute();
      await db.insertInto("instance").values({ id: randomUUID() }).execute();
    },
  },
};

/** Someone's own data, named by mistake, must not gain tables. Reads only. */
export async function refuseForeignDatabase(db: Database): Promise<void> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (tables.length === 0 || tables.some((table) => table.name === MIGRATION_TABLE)) return;
  const message = "the file holds another program's tables and was left untouched; name a new file";
  throw new DemoError("foreign_database", message);
}

/** Reads only, so a database that it refuses stays as it was. */
export async function refuseNewerDatabase(db: Database): Promise<void> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some((table) => table.name === MIGRATION_TABLE)) return;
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
