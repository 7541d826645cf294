import type { StateStore } from "@benchwork/runtime-registry";
import type { Database } from "./tables.ts";

/** runtime-registry's store interface over SQL. */
export function registryStateStore(db: Database): StateStore {
  return {
    async read(key) {
      const query = db.selectFrom("registryState").select("value").where("key", "=", key);
      return (await query.executeTakeFirst())?.value ?? undefined;
    },
    update: (key, change) =>
      db.transaction().execute(async (transaction) => {
        // Reading by upsert locks the row, even a new one, in both SQLite and PostgreSQL.
        const { value } = await transaction
          .insertInto("registryState")
          .values({ key, value: null })
          .onConflict((conflict) => conflict.column("key").doUpdateSet({ key }))
          .returning("value")
          .executeTakeFirstOrThrow();
        await transaction
          .updateTable("registryState")
          .set({ value: change(value ?? undefined) ?? null })
          .where("key", "=", key)
          .execute();
      }),
  };
}
