import { gunzipSync, gzipSync } from "node:zlib";
import { localClaims, type NotebookStore } from "@benchwork/notebook-session";
import type { Database } from "./tables.ts";

/** Copied, because zlib returns a view of a much larger buffer. */
export const packOutputs = (outputs: readonly unknown[]): Uint8Array =>
  Buffer.from(gzipSync(JSON.stringify(outputs), { level: 1 }));

/** notebook-session's store interface over SQL. */
export function notebookStore(db: Database): NotebookStore {
  const entries = db.selectFrom("entries");
  return {
    // The database as a whole belongs to one process.
    claim: localClaims(),
    async ids() {
      const rows = await entries.select("sessionId").where("seq", "=", 0).execute();
      return rows.map(({ sessionId }) => sessionId);
    },
    async read(id) {
      const query = entries.select("body").where("sessionId", "=", id).orderBy("seq");
      return (await query.execute()).map(({ body }) => JSON.parse(body));
    },
    async outputs(sessionId, seq) {
      const query = entries.select("outputs").where((where) => where.and({ sessionId, seq }));
      const outputs = (await query.executeTakeFirst())?.outputs;
      return outputs ? JSON.parse(gunzipSync(outputs).toString()) : [];
    },
    async append(sessionId, entry, outputs) {
      const row = { body: JSON.stringify(entry), outputs: outputs ? packOutputs(outputs) : null };
      // A write that seemed to fail may have gone through, and the next one takes its place.
      await db
        .insertInto("entries")
        .values({ sessionId, seq: entry.seq, ...row })
        .onConflict((conflict) =>
          conflict.columns(["sessionId", "seq"]).doUpdateSet((value) => ({
            body: value.ref("excluded.body"),
            outputs: value.ref("excluded.outputs"),
          })),
        )
        .execute();
    },
    async delete(id) {
      await db.deleteFrom("entries").where("sessionId", "=", id).execute();
    },
  };
}
