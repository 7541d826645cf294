import type { Branch, Cell, HistoryStore } from "@benchwork/notebook-export";
import type { NotebookLanguage } from "@benchwork/runtime-registry";
import type {
  CellBody,
  CellOutline,
  MessageBody,
  StoredCell,
  StoredCheckpoint,
  StoredFigure,
  StoredMessage,
  StoredTurn,
  TurnBody,
} from "./records.ts";
import { type Database, nextTime } from "./tables.ts";

export interface SessionSummary {
  id: string;
  createdAt: number;
  activeBranchId: string;
}

export interface BranchChange {
  branch: Branch;
  checkpoints: StoredCheckpoint[];
  /** Recorded as a message, for the trajectory. */
  description: string;
}

export function listSessions(db: Database): Promise<SessionSummary[]> {
  return db
    .selectFrom("sessions")
    .select(["id", "createdAt", "activeBranchId"])
    .orderBy("createdAt", "desc")
    .execute();
}

export function insertSession(db: Database, id: string): Promise<SessionSummary> {
  const session = { id, createdAt: nextTime(), activeBranchId: id };
  return db.transaction().execute(async (transaction) => {
    const counters = { lastRevision: 0, lastSeq: -1 };
    await transaction
      .insertInto("sessions")
      .values({ ...session, ...counters })
      .execute();
    const root = { sessionId: id, id, createdAt: session.createdAt };
    await transaction.insertInto("branches").values(root).execute();
    return session;
  });
}

function unpack<Row>({ body, sessionId: _, ...columns }: { body: string; sessionId: string }): Row {
  return { ...JSON.parse(body), ...columns };
}

/** Every query about one session. */
export class SessionStore {
  readonly sessionId: string;
  readonly #db: Database;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.sessionId = sessionId;
  }

  async startCell(branchId: string, language: NotebookLanguage, code: string): Promise<StoredCell> {
    const revision = await this.#next("lastRevision");
    const columns = {
      revision,
      branchId,
      language,
      outcome: "running" as const,
      createdAt: nextTime(),
    };
    const body: CellBody = { code, outputs: [] };
    await this.#db
      .insertInto("cells")
      .values({ ...columns, sessionId: this.sessionId, body: JSON.stringify(body) })
      .execute();
    return { ...columns, ...body };
  }

  async finishCell(cell: StoredCell, figures: ReadonlyMap<string, StoredFigure>): Promise<void> {
    const { sessionId } = this;
    const { revision, outcome, branchId: _b, language: _l, createdAt: _c, ...body } = cell;
    // Figures go first, so that a finished cell never names one that is absent.
    for (const [name, figure] of figures) {
      const row = { sessionId, name, body: JSON.stringify(figure) };
      await this.#db.insertInto("figures").values(row).execute();
    }
    await this.#db
      .updateTable("cells")
      .set({ outcome, body: JSON.stringify(body) })
      .where((where) => where.and({ sessionId, revision }))
      .execute();
  }

  /** For a cell that was refused, and so never ran. */
  async withdrawCell(revision: number): Promise<void> {
    const key = { sessionId: this.sessionId, revision };
    await this.#db
      .deleteFrom("cells")
      .where((where) => where.and(key))
      .execute();
  }

  async cells(only: { branchId?: string; revisions?: number[] } = {}): Promise<StoredCell[]> {
    if (only.revisions?.length === 0) return [];
    let query = this.#db.selectFrom("cells").selectAll().where("sessionId", "=", this.sessionId);
    if (only.branchId !== undefined) query = query.where("branchId", "=", only.branchId);
    if (only.revisions) query = query.where("revision", "in", only.revisions);
    return (await query.orderBy("revision").execute()).map(unpack<StoredCell>);
  }

  cellOutlines(): Promise<CellOutline[]> {
    return this.#db
      .selectFrom("cells")
      .select(["revision", "branchId", "language", "outcome"])
      .where("sessionId", "=", this.sessionId)
      .orderBy("revision")
      .$castTo<CellOutline>()
      .execute();
  }

  async figure(name: string): Promise<StoredFigure | undefined> {
    const row = await this.#db
      .selectFrom("figures")
      .select("body")
      .where((where) => where.and({ sessionId: this.sessionId, name }))
      .executeTakeFirst();
    return row && JSON.parse(row.body);
  }

  async addMessage(branchId: string, body: MessageBody): Promise<number> {
    const seq = await this.#next("lastSeq");
    const columns = { sessionId: this.sessionId, seq, branchId, createdAt: nextTime() };
    await this.#db
      .insertInto("messages")
      .values({ ...columns, body: JSON.stringify(body) })
      .execute();
    return seq;
  }

  async messages(branchId?: string): Promise<StoredMessage[]> {
    let query = this.#db.selectFrom("messages").selectAll().where("sessionId", "=", this.sessionId);
    if (branchId !== undefined) query = query.where("branchId", "=", branchId);
    const rows = await query.orderBy("seq").execute();
    return rows.map((row) => ({ ...unpack<StoredMessage>(row), id: `message-${row.seq}` }));
  }

  async addTurn(seq: number, body: TurnBody): Promise<void> {
    const columns = { sessionId: this.sessionId, seq, createdAt: nextTime() };
    await this.#db
      .insertInto("turns")
      .values({ ...columns, body: JSON.stringify(body) })
      .execute();
  }

  async turns(): Promise<Map<number, StoredTurn>> {
    const query = this.#db.selectFrom("turns").selectAll().where("sessionId", "=", this.sessionId);
    return new Map((await query.execute()).map((row) => [row.seq, unpack<StoredTurn>(row)]));
  }

  branches(): Promise<Branch[]> {
    return this.#db
      .selectFrom("branches")
      .select(["id", "headId"])
      .where("sessionId", "=", this.sessionId)
      .orderBy("createdAt")
      .execute();
  }

  async checkpoints(id?: string): Promise<StoredCheckpoint[]> {
    let query = this.#db.selectFrom("checkpoints").select("body");
    query = query.where("sessionId", "=", this.sessionId);
    if (id !== undefined) query = query.where("id", "=", id);
    return (await query.orderBy("createdAt").execute()).map((row) => JSON.parse(row.body));
  }

  /** Saves all of the change or none of it, and makes its branch the active one. */
  saveChange({ branch, checkpoints, description }: BranchChange): Promise<void> {
    const { sessionId } = this;
    const { id, headId } = branch;
    return this.#db.transaction().execute(async (transaction) => {
      for (const checkpoint of checkpoints) {
        const body = JSON.stringify(checkpoint);
        const row = { sessionId, id: checkpoint.id, createdAt: nextTime(), body };
        await transaction.insertInto("checkpoints").values(row).execute();
      }
      await transaction
        .insertInto("branches")
        .values({ sessionId, id, headId, createdAt: nextTime() })
        .onConflict((conflict) => conflict.columns(["sessionId", "id"]).doUpdateSet({ headId }))
        .execute();
      await transaction
        .updateTable("sessions")
        .set({ activeBranchId: id })
        .where("id", "=", sessionId)
        .execute();
      const event: MessageBody = { kind: "event", text: description };
      await new SessionStore(transaction, sessionId).addMessage(id, event);
    });
  }

  /** notebook-export's store interface over SQL. */
  asHistory(toCell: (cell: StoredCell) => Cell): HistoryStore {
    return {
      sessionId: this.sessionId,
      getBranch: async (id) => (await this.branches()).find((branch) => branch.id === id),
      getCheckpoint: async (id) => (await this.checkpoints(id))[0],
      listCells: async (branchId) =>
        (await this.cells({ branchId })).filter((cell) => cell.outcome !== "running").map(toCell),
      listMessages: (branchId) => this.messages(branchId),
    };
  }

  /** One statement counts and reads, so no two callers get the same number. */
  async #next(counter: "lastRevision" | "lastSeq"): Promise<number> {
    const row = await this.#db
      .updateTable("sessions")
      .set(counter, (value) => value(counter, "+", 1))
      .where("id", "=", this.sessionId)
      .returning(["lastRevision", "lastSeq"])
      .executeTakeFirstOrThrow();
    return row[counter];
  }
}
