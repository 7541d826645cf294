import type { CellOutput, JupyterOutput } from "@benchwork/runtime-registry";
import { type Kysely, PostgresAdapter, sql } from "kysely";
import type { Tables0002 } from "./format-0002-rows.ts";
import { packOutputs } from "./notebook-store.ts";

type OldOutput = Exclude<CellOutput, { type: "figure" }> | { type: "figure"; name: string };
type Database = Kysely<Tables0002 & { figures: { sessionId: string; name: string; body: string } }>;

/** Cells gain a type and a number, and their outputs become Jupyter's. Branches gain a state. */
export async function up(db: Database): Promise<void> {
  const columns = [
    ["instance", "owner", "text"],
    ["sessions", "lastNumber", "integer not null default 0"],
    ["sessions", "body", "text not null default '{}'"],
    ["cells", "cellType", "text not null default 'code'"],
    ["cells", "number", "integer"],
    ["branches", "state", "text"],
  ] as const;
  for (const [table, name, type] of columns) {
    await db.schema.alterTable(table).addColumn(name, sql.raw(type)).execute();
  }
  const binary = db.getExecutor().adapter instanceof PostgresAdapter ? "bytea" : "blob";
  const tables = {
    outputs: `size integer not null, gzip ${binary} not null`,
    displayUpdates: "body text not null",
  };
  for (const [table, own] of Object.entries(tables)) {
    await sql`create table ${sql.table(table)} (
      "sessionId" text not null references sessions (id), revision integer not null, ${sql.raw(own)},
      primary key ("sessionId", revision))`.execute(db);
  }

  await db.updateTable("sessions").set("lastNumber", sql.ref<number>("lastRevision")).execute();
  // One at a time, since the cells together can be larger than memory.
  for (const key of await db.selectFrom("cells").select(["sessionId", "revision"]).execute()) {
    await convertCell(db, key);
  }
  await db.schema.dropTable("figures").execute();
}

async function convertCell(
  db: Database,
  key: { sessionId: string; revision: number },
): Promise<void> {
  const { sessionId, revision } = key;
  const row = await db
    .selectFrom("cells")
    .select("body")
    .where((where) => where.and(key))
    .executeTakeFirstOrThrow();
  const { outputs, ...body }: { outputs: OldOutput[]; truncated?: boolean } = JSON.parse(row.body);

  const convert = async (output: OldOutput): Promise<JupyterOutput> => {
    if (output.type === "stream") {
      return { output_type: "stream", name: output.name, text: output.text };
    }
    if (output.type === "error") {
      const { name: ename, message: evalue, traceback } = output;
      return { output_type: "error", ename, evalue, traceback };
    }
    if (output.type === "result") {
      const data = { "text/plain": output.text, ...(output.html && { "text/html": output.html }) };
      // Format 0001 kept `display(x)` and a cell's value alike, and the value comes last.
      return output === outputs.findLast(({ type }) => type === "result")
        ? { output_type: "execute_result", execution_count: revision, data, metadata: {} }
        : { output_type: "display_data", data, metadata: {} };
    }
    const figure = await db
      .selectFrom("figures")
      .select("body")
      .where((where) => where.and({ sessionId, name: output.name }))
      .executeTakeFirstOrThrow();
    const { mimeType, data } = JSON.parse(figure.body);
    return { output_type: "display_data", data: { [mimeType]: data }, metadata: {} };
  };
  const converted = await Promise.all(outputs.map(convert));
  if (body.truncated) {
    converted.push({ output_type: "stream", name: "stderr", text: "[Output cut at its limit]\n" });
  }

  await db
    .insertInto("outputs")
    .values({ ...key, size: JSON.stringify(converted).length, gzip: packOutputs(converted) })
    .execute();
  await db
    .updateTable("cells")
    .set({ number: revision, body: JSON.stringify(body) })
    .where((where) => where.and(key))
    .execute();
}
