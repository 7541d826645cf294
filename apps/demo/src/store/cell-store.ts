import type { JupyterOutput } from "@benchwork/runtime-registry";
import type { CellBody, CellOutline, CellOutputs, DisplayUpdate, StoredCell } from "./records.ts";
import { type Database, nextTime, packOutputs, unpackOutputs, unpackRow } from "./tables.ts";

export type NewCell = Omit<CellOutline, "revision" | "number"> & CellBody;

/** The queries about one session's cells. */
export class CellStore {
  readonly #db: Database;
  readonly #sessionId: string;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.#sessionId = sessionId;
  }

  /** Gives the cell its revision, and a number if it is about to run. */
  async add(cell: NewCell): Promise<StoredCell> {
    const { branchId, cellType, language, outcome, ...body } = cell;
    const willRun = outcome === "running";
    // One statement counts and reads, so no two callers get the same number.
    const { lastRevision: revision, lastNumber } = await this.#db
      .updateTable("sessions")
      .set((value) => ({
        lastRevision: value("lastRevision", "+", 1),
        lastNumber: value("lastNumber", "+", Number(willRun)),
      }))
      .where("id", "=", this.#sessionId)
      .returning(["lastRevision", "lastNumber"])
      .executeTakeFirstOrThrow();
    const number = willRun ? lastNumber : null;
    const row = { revision, number, branchId, cellType, language, outcome, createdAt: nextTime() };
    await this.#db
      .insertInto("cells")
      .values({ ...row, sessionId: this.#sessionId, body: JSON.stringify(body) })
      .execute();
    return { ...row, ...body };
  }

  /** Safe to repeat. Outputs go first, so that a finished cell never lacks them. */
  async finish(cell: StoredCell, { jupyterOutputs, displayUpdates }: CellOutputs): Promise<void> {
    const { revision, outcome, number, branchId, cellType, language, createdAt, ...body } = cell;
    const key = { sessionId: this.#sessionId, revision };
    if (jupyterOutputs.length > 0) {
      await this.#db
        .insertInto("outputs")
        .values({ ...key, ...packOutputs(jupyterOutputs) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    if (displayUpdates?.length) {
      await this.#db
        .insertInto("displayUpdates")
        .values({ ...key, body: JSON.stringify(displayUpdates) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    await this.#db
      .updateTable("cells")
      .set({ outcome, body: JSON.stringify(body) })
      .where((where) => where.and(key))
      .execute();
  }

  /** For a cell that was added as running and then never ran. */
  async withdrawRunning(): Promise<void> {
    await this.#db
      .deleteFrom("cells")
      .where((where) => where.and({ sessionId: this.#sessionId, outcome: "running" }))
      .execute();
  }

  async list(only: { branchId?: string; revisions?: number[] } = {}): Promise<StoredCell[]> {
    const { branchId, revisions } = only;
    if (revisions?.length === 0) return [];
    let query = this.#db.selectFrom("cells").selectAll().where("sessionId", "=", this.#sessionId);
    if (branchId !== undefined) query = query.where("branchId", "=", branchId);
    if (revisions) query = query.where("revision", "in", revisions);
    return (await query.orderBy("revision").execute()).map(unpackRow<StoredCell>);
  }

  outlines(): Promise<CellOutline[]> {
    return this.#db
      .selectFrom("cells")
      .select(["revision", "number", "branchId", "cellType", "language", "outcome"])
      .where("sessionId", "=", this.#sessionId)
      .orderBy("revision")
      .$castTo<CellOutline>()
      .execute();
  }

  /** The outputs as the cell left them, or `null` if they are larger than `maxSize`. */
  outputs(revision: number): Promise<JupyterOutput[]>;
  outputs(revision: number, maxSize?: number): Promise<JupyterOutput[] | null>;
  async outputs(revision: number, maxSize = 2 ** 31 - 1): Promise<JupyterOutput[] | null> {
    const row = await this.#db
      .selectFrom("outputs")
      .select((value) =>
        value.case().when("size", "<=", maxSize).then(value.ref("gzip")).end().as("gzip"),
      )
      .where((where) => where.and({ sessionId: this.#sessionId, revision }))
      .executeTakeFirst();
    if (!row) return [];
    return row.gzip && unpackOutputs(row.gzip);
  }

  /** The revisions, in order, of the cells that updated a display. */
  async updaters(): Promise<number[]> {
    const query = this.#db.selectFrom("displayUpdates").select("revision").orderBy("revision");
    const rows = await query.where("sessionId", "=", this.#sessionId).execute();
    return rows.map((row) => row.revision);
  }

  async displayUpdates(revision: number): Promise<DisplayUpdate[]> {
    const row = await this.#db
      .selectFrom("displayUpdates")
      .select("body")
      .where((where) => where.and({ sessionId: this.#sessionId, revision }))
      .executeTakeFirst();
    return row ? JSON.parse(row.body) : [];
  }
}
