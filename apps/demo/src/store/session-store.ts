import type { Branch } from "@benchwork/notebook-export";
import { CellStore } from "./cell-store.ts";
import type {
  MessageBody,
  SavedState,
  SessionBody,
  StoredCheckpoint,
  StoredMessage,
  StoredSession,
  StoredTurn,
  TurnBody,
} from "./records.ts";
import { type Database, nextTime, unpackRow } from "./tables.ts";

const SESSION_TABLES = [
  "turns",
  "messages",
  "displayUpdates",
  "outputs",
  "cells",
  "checkpoints",
  "branches",
] as const;

export interface BranchChange {
  branch: Branch;
  checkpoints: StoredCheckpoint[];
  /** The branch that is being left, and its state. */
  left?: { id: string; state: SavedState };
  /** Recorded as a message, for the trajectory. */
  event: MessageBody;
  settings?: SessionBody;
}

export async function listSessions(db: Database): Promise<StoredSession[]> {
  const query = db.selectFrom("sessions").select(["id", "createdAt", "activeBranchId", "body"]);
  return (await query.orderBy("createdAt", "desc").execute()).map(unpackRow<StoredSession>);
}

export function insertSession(db: Database, id: string): Promise<StoredSession> {
  const session = { id, createdAt: nextTime(), activeBranchId: id };
  return db.transaction().execute(async (transaction) => {
    const counters = { lastRevision: 0, lastNumber: 0, lastSeq: -1 };
    await transaction
      .insertInto("sessions")
      .values({ ...session, ...counters, body: "{}" })
      .execute();
    const root = { sessionId: id, id, createdAt: session.createdAt };
    await transaction.insertInto("branches").values(root).execute();
    return session;
  });
}

/** Every query about one session. */
export class SessionStore {
  readonly sessionId: string;
  readonly cells: CellStore;
  readonly #db: Database;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.sessionId = sessionId;
    this.cells = new CellStore(db, sessionId);
  }

  async saveSettings(settings: SessionBody): Promise<void> {
    const update = this.#db.updateTable("sessions").set({ body: JSON.stringify(settings) });
    await update.where("id", "=", this.sessionId).execute();
  }

  delete(): Promise<void> {
    return this.#db.transaction().execute(async (transaction) => {
      for (const table of SESSION_TABLES) {
        await transaction.deleteFrom(table).where("sessionId", "=", this.sessionId).execute();
      }
      await transaction.deleteFrom("sessions").where("id", "=", this.sessionId).execute();
    });
  }

  /** Resolves to the message's `seq`. */
  addMessage(branchId: string, body: MessageBody): Promise<number> {
    return this.messageWriter(branchId, body)();
  }

  /** Gives an `addMessage` that is safe to repeat, as after a write whose answer was lost. */
  messageWriter(branchId: string, body: MessageBody): () => Promise<number> {
    const row = { sessionId: this.sessionId, branchId, createdAt: nextTime() };
    let seq: number | undefined;
    return async () => {
      seq ??= await this.#nextSeq();
      await this.#db
        .insertInto("messages")
        .values({ ...row, seq, body: JSON.stringify(body) })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      return seq;
    };
  }

  /** One statement counts and reads, so no two callers get the same number. */
  async #nextSeq(): Promise<number> {
    const { lastSeq } = await this.#db
      .updateTable("sessions")
      .set("lastSeq", (value) => value("lastSeq", "+", 1))
      .where("id", "=", this.sessionId)
      .returning("lastSeq")
      .executeTakeFirstOrThrow();
    return lastSeq;
  }

  async messages(branchId?: string): Promise<StoredMessage[]> {
    let query = this.#db.selectFrom("messages").selectAll().where("sessionId", "=", this.sessionId);
    if (branchId !== undefined) query = query.where("branchId", "=", branchId);
    const rows = await query.orderBy("seq").execute();
    return rows.map((row) => ({ ...unpackRow<StoredMessage>(row), id: `message-${row.seq}` }));
  }

  /** Replaces what was saved of that turn before. */
  async saveTurn(seq: number, turn: TurnBody): Promise<void> {
    const latest = { createdAt: nextTime(), body: JSON.stringify(turn) };
    await this.#db
      .insertInto("turns")
      .values({ sessionId: this.sessionId, seq, ...latest })
      .onConflict((conflict) => conflict.columns(["sessionId", "seq"]).doUpdateSet(latest))
      .execute();
  }

  /** All turns, or those of the given messages, by `seq`. */
  async turns(only?: number[]): Promise<Map<number, StoredTurn>> {
    if (only?.length === 0) return new Map();
    let query = this.#db.selectFrom("turns").selectAll().where("sessionId", "=", this.sessionId);
    if (only) query = query.where("seq", "in", only);
    return new Map((await query.execute()).map((row) => [row.seq, unpackRow<StoredTurn>(row)]));
  }

  branches(): Promise<Branch[]> {
    return this.#db
      .selectFrom("branches")
      .select(["id", "headId"])
      .where("sessionId", "=", this.sessionId)
      .orderBy("createdAt")
      .execute();
  }

  async branchStates(): Promise<Map<string, SavedState>> {
    const query = this.#db.selectFrom("branches").select(["id", "state"]);
    const rows = await query.where("sessionId", "=", this.sessionId).execute();
    return new Map(rows.flatMap(({ id, state }) => (state ? [[id, JSON.parse(state)]] : [])));
  }

  async checkpoints(id?: string): Promise<StoredCheckpoint[]> {
    let query = this.#db.selectFrom("checkpoints").select("body");
    query = query.where("sessionId", "=", this.sessionId);
    if (id !== undefined) query = query.where("id", "=", id);
    return (await query.orderBy("createdAt").execute()).map((row) => JSON.parse(row.body));
  }

  /** Saves all of the change or none of it, and makes its branch the active one. */
  saveChange({ branch, checkpoints, left, event, settings }: BranchChange): Promise<void> {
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
      if (left) {
        const update = transaction
          .updateTable("branches")
          .set({ state: JSON.stringify(left.state) });
        await update.where((where) => where.and({ sessionId, id: left.id })).execute();
      }
      await transaction
        .updateTable("sessions")
        .set({ activeBranchId: id, body: settings && JSON.stringify(settings) })
        .where("id", "=", sessionId)
        .execute();
      await new SessionStore(transaction, sessionId).addMessage(id, event);
    });
  }
}
