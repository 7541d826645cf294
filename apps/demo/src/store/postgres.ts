import { type Dialect, PostgresDialect } from "kysely";
import pg from "pg";
import { DemoError } from "../errors.ts";

/** An arbitrary number that stands for "a demo has this database open". */
const OWNER_LOCK = 0x62656e63;

export function postgresDialect(connectionString: string): Dialect {
  return new PostgresDialect({
    pool: async () => {
      const config = { connectionString, connectionTimeoutMillis: 10_000 };
      const report = (error: Error): void => console.error(`PostgreSQL: ${error.message}`);
      // The lock lasts as long as this connection, so a killed demo leaves none behind.
      const owner = new pg.Client(config).on("error", report);
      await owner.connect();
      const { rows } = await owner.query("select pg_try_advisory_lock($1) as won", [OWNER_LOCK]);
      if (!rows[0].won) {
        await owner.end();
        throw new DemoError("database_in_use", "another demo is using this database");
      }
      const pool = new pg.Pool(config).on("error", report);
      return {
        connect: () => pool.connect(),
        end: () => pool.end().then(() => owner.end()),
      };
    },
  });
}
