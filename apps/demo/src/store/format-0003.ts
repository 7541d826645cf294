import { projectBranch } from "@benchwork/notebook-export";
import type { Checkpoint, Draft, SavedState } from "@benchwork/notebook-session";
import { type Kysely, PostgresAdapter, sql } from "kysely";
import type {
  OldCell,
  OldCheckpoint,
  OldMessage,
  OldState,
  OldTurn,
  Tables0002,
} from "./format-0002-rows.ts";
import { inputOf, replyOf } from "./question-entries.ts";
import type { Tables } from "./tables.ts";

type Database = Kysely<Tables0002 & Tables>;
type OldBranch = Tables0002["branches"];

/** The tables of cells, messages and branches become each session's list of entries. */
export async function up(db: Database): Promise<void> {
  const binary = db.getExecutor().adapter instanceof PostgresAdapter ? "bytea" : "blob";
  await sql`create table entries (
    "sessionId" text not null, seq integer not null, body text not null, outputs ${sql.raw(binary)},
    primary key ("sessionId", seq))`.execute(db);
  for (const session of await db.selectFrom("sessions").selectAll().execute())
    await new Conversion(db, session).run();
  const old = "turns messages displayUpdates outputs cells checkpoints branches sessions";
  for (const table of old.split(" ")) await db.schema.dropTable(table).execute();
}

/** Writes one session's rows as entries, in the order in which they were made. */
class Conversion {
  readonly #db: Database;
  readonly #session: Tables0002["sessions"];
  #cells: OldCell[] = [];
  #branches: OldBranch[] = [];
  #checkpoints: OldCheckpoint[] = [];
  #turns = new Map<number, OldTurn>();
  /** The new `seq` of each message, and of each call by its id. */
  readonly #places = new Map<number | string | undefined, number>();
  readonly #citations: number[] = [];
  #written = { entries: 0, cells: 0, checkpoints: 0 };
  #stamp: { branchId: string; createdAt: number };
  #activeBranch: string;

  constructor(db: Database, session: Tables0002["sessions"]) {
    this.#db = db;
    this.#session = session;
    this.#stamp = { branchId: session.id, createdAt: session.createdAt };
    this.#activeBranch = session.id;
  }

  async run(): Promise<void> {
    const { id, body } = this.#session;
    const { pendingFiles, ...settings } = JSON.parse(body);
    const branches = this.#db.selectFrom("branches").selectAll().where("sessionId", "=", id);
    this.#branches = await branches.execute();
    this.#cells = await this.#read("cells", "revision");
    this.#checkpoints = await this.#read("checkpoints", "createdAt");
    this.#turns = new Map((await this.#read<OldTurn>("turns", "seq")).map((t) => [t.seq, t]));

    // The registry keeps the session's runtimes and snapshots under its id.
    await this.#add({ type: "settings", settings: { ...settings, runtimeSession: id } });
    for (const message of await this.#read<OldMessage>("messages", "seq")) {
      await this.#addCellsBefore(message.createdAt);
      await this.#addMessage(message);
    }
    await this.#addCellsBefore(Infinity);
    // Format 0001 wrote a move and its message apart, so a kill could leave the move alone.
    const { activeBranchId } = this.#session;
    const unseen = this.#branches.filter((each) => each.id !== id && !this.#places.has(each.id));
    const isBehind = this.#written.checkpoints < this.#checkpoints.length;
    for (const branch of isBehind ? this.#branches : unseen) await this.#addChange(branch.id);
    if (this.#activeBranch !== activeBranchId) await this.#addChange(activeBranchId);
    if (pendingFiles) await this.#add({ type: "settings", settings: { pendingFiles } });
  }

  async #read<Row>(
    table: "cells" | "checkpoints" | "messages" | "turns",
    order: string,
  ): Promise<Row[]> {
    const query = this.#db.selectFrom(table).selectAll().orderBy(sql.ref(order));
    const rows = await query.where("sessionId", "=", this.#session.id).execute();
    return rows.map(({ body, sessionId: _, ...columns }) => ({ ...JSON.parse(body), ...columns }));
  }

  async #add(draft: Draft, outputs: Uint8Array | null = null): Promise<number> {
    const seq = this.#written.entries++;
    const { branchId, createdAt } = this.#stamp;
    const body = JSON.stringify({ ...draft, seq, at: Math.floor(createdAt / 1000), branchId });
    const row = { sessionId: this.#session.id, seq, body, outputs };
    await this.#db.insertInto("entries").values(row).execute();
    return seq;
  }

  /** Cells are numbered anew, since refused ones left gaps among the revisions. */
  #numberOf(revision: number): number {
    return this.#cells.findLastIndex((cell) => cell.revision <= revision) + 1;
  }

  /** The only messages that a branch still shows are citations. */
  #messageCursorOf(cursor: number): number {
    return (this.#places.get(this.#citations.findLast((seq) => seq < cursor) ?? -1) ?? -1) + 1;
  }

  #authorOf({ agent }: OldCell | OldMessage): { agent?: string; call?: number } {
    return { agent: agent?.name, call: this.#places.get(agent?.call && `call ${agent.call}`) };
  }

  async #addCellsBefore(time: number): Promise<void> {
    for (const cell of this.#cells.slice(this.#written.cells)) {
      if (cell.createdAt > time) return;
      await this.#addCell(cell, ++this.#written.cells);
    }
  }

  async #addCell(cell: OldCell, number: number): Promise<void> {
    const { revision, branchId, createdAt, outcome, receipt, help, agent, ...rest } = cell;
    const { cellType, language, code, jupyterId, jupyterMetadata, jupyterAttachments, ...result } =
      rest;
    this.#stamp = { branchId, createdAt };
    const key = { sessionId: this.#session.id, revision };
    // One cell's outputs at a time, since together they can be larger than memory.
    const outputs = await this.#db
      .selectFrom("outputs")
      .selectAll()
      .where((where) => where.and(key))
      .executeTakeFirst();
    const updates = await this.#db
      .selectFrom("displayUpdates")
      .select("body")
      .where((where) => where.and(key))
      .executeTakeFirst();
    const source = {
      ...({ type: "cell", number, cellType, code, jupyterId } as const),
      ...this.#authorOf(cell),
      // A note that was written in the demo belongs to both languages.
      language: cellType === "code" || jupyterId ? language : undefined,
      jupyterMetadata: jupyterMetadata ?? undefined,
      jupyterAttachments: jupyterAttachments ?? undefined,
    };
    const status = outcome === "running" ? "interrupted" : outcome;
    const outputSize = outputs?.size;
    if (cell.number === null)
      return void (await this.#add({ ...source, status, outputSize }, outputs?.gzip));
    await this.#add({ ...source, status: "running" });
    await this.#add(
      {
        ...result,
        ...({ type: "result", number, status, outputSize, target: receipt } as const),
        pages: help ? [{ "text/plain": help }] : undefined,
        displayUpdates: updates && JSON.parse(updates.body),
      },
      outputs?.gzip,
    );
  }

  async #addMessage(message: OldMessage): Promise<void> {
    const { seq, kind, text, branchId, createdAt, inputs = [], task, checkpointId } = message;
    const author = this.#authorOf(message);
    const turn = this.#turns.get(seq);
    this.#stamp = { branchId, createdAt };
    if (kind === "citation") {
      this.#citations.push(seq);
      for (const input of inputs)
        this.#places.set(seq, await this.#add({ type: "citation", ...input }));
    } else if (kind === "task") {
      const extra = { checkpoint: checkpointId };
      this.#places.set(seq, await this.#add({ type: "prompt", kind, text, extra }));
    } else if (kind === "question") {
      const thread = await this.#add({ type: "prompt", kind, text, ...author });
      const calls = await this.#addCalls(turn, { thread });
      if (!turn?.answer) return;
      const { success: ok, summary: prose, citations = [], ...rest } = turn.answer;
      const answer = { ...rest, ok, prose, citations };
      await this.#add(await replyOf(answer, turn.model, { thread, calls }));
    } else if (kind === "step") {
      const { agent } = author;
      const calls = await this.#addCalls(turn, { agent });
      const { model, reasoning, usage } = turn ?? {};
      // A call that came through MCP has no reply.
      if (model === null) return;
      await this.#add({ type: "reply", text, calls, agent, model, reasoning, usage });
    } else {
      const next = this.#checkpoints[this.#written.checkpoints];
      const isChange = branchId !== this.#activeBranch || (next && next.createdAt < createdAt);
      if (isChange && !task) return this.#addChange(branchId, message);
      const extra = task && { task: this.#places.get(task.seq), state: task.state };
      await this.#add({ type: "event", text, extra });
    }
  }

  async #addCalls(
    turn: OldTurn | undefined,
    owner: { agent?: string; thread?: number },
  ): Promise<number[]> {
    const calls: number[] = [];
    for (const { id, name, arguments: text, result } of turn?.calls ?? []) {
      const call = await this.#add({ type: "call", name, input: inputOf(text), ...owner });
      if (result) await this.#add({ type: "answer", call, ...result });
      if (owner.agent) this.#places.set(`call ${id}`, call);
      calls.push(call);
    }
    return calls;
  }

  /** Only each branch's last head and state were kept, so every change carries those. */
  async #addChange(id: string, message?: OldMessage): Promise<void> {
    const [from, to] = [this.#activeBranch, id].map((name) =>
      this.#branches.find((branch) => branch.id === name),
    );
    const checkpoints: Checkpoint[] = [];
    for (const old of this.#checkpoints.slice(this.#written.checkpoints)) {
      if (message && old.createdAt > message.createdAt) break;
      checkpoints.push(await this.#checkpointOf(old));
    }
    this.#written.checkpoints += checkpoints.length;
    const left = from !== to && from?.state;
    await this.#add({
      type: "change",
      text: message?.text ?? `Switched to ${id}.`,
      ...(message && this.#authorOf(message)),
      branch: { id, headId: to?.headId },
      checkpoints,
      left: left ? await this.#stateOf(JSON.parse(left), from) : undefined,
    });
    this.#places.set(id, this.#written.entries - 1);
    this.#activeBranch = id;
  }

  async #checkpointOf({ createdAt: _, state, revert, ...old }: OldCheckpoint): Promise<Checkpoint> {
    return {
      ...old,
      cellCursor: this.#numberOf(old.cellCursor),
      messageCursor: this.#messageCursorOf(old.messageCursor),
      revert: revert && {
        ...revert,
        resumeCellCursor: this.#numberOf(revert.resumeCellCursor ?? 0),
        resumeMessageCursor: this.#messageCursorOf(revert.resumeMessageCursor ?? 0),
      },
      state: state && (await this.#stateOf(state, { id: "\tno branch", headId: old.id })),
    };
  }

  /** `branch` shows the cells that the state was taken after, and perhaps later ones. */
  async #stateOf(old: OldState, branch: Pick<OldBranch, "id" | "headId">): Promise<SavedState> {
    const { snapshotId, variablesId = snapshotId, problem, unsaved, isSandboxed } = old;
    const history = {
      sessionId: this.#session.id,
      branches: [{ id: branch.id, headId: branch.headId }],
      checkpoints: this.#checkpoints,
      cells: this.#cells.map(({ branchId, revision, number }) => ({ branchId, revision, number })),
    };
    const { cells } = await projectBranch(history, { branchId: branch.id });
    // The active branch may have gone back since it was last left, and then shows other cells.
    const end = cells.findIndex(({ revision }) => revision === old.lastRevision);
    const held =
      end === -1
        ? this.#cells.filter(({ revision }) => revision === old.lastRevision)
        : cells.slice(0, end + 1);
    const last = held.findLast(({ number }) => number !== null);
    const isUnknown = end === -1 && old.lastRevision > 0 && !last;
    return {
      variables: old.hasVariables ? variablesId : undefined,
      files: old.hasFiles ? snapshotId : undefined,
      ...{ problem, unsaved, isSandboxed },
      ...(old.lostRevisions.length > 0
        ? { lastCell: -1, loss: "branch" }
        : { lastCell: isUnknown ? -1 : this.#numberOf(last?.revision ?? 0) }),
    };
  }
}
