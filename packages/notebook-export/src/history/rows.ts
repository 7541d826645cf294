import { NotebookExportError, quote } from "../errors.ts";
import { loadCheckpoint } from "./chain.ts";
import {
  type Cell,
  type Checkpoint,
  cellPosition,
  checkRecord,
  isRecord,
  type Message,
} from "./records.ts";
import type { Awaitable, HistoryStore } from "./store.ts";

/** A damaged chain can repeat rows without end; no real session comes near this. */
const MAX_ROWS = 10_000_000;

/** All that differs between projecting cells and projecting messages. */
interface RowKind<Row> {
  name: "cell" | "message";
  cursor: "cellCursor" | "messageCursor";
  resumeCursor: "resumeCellCursor" | "resumeMessageCursor";
  list(branchId: string): Awaitable<readonly Row[]>;
  position(row: Row): number;
  /** The highest position that a cursor covers. */
  lastCovered(cursor: number): number;
}

/** How far a walk along a chain of checkpoints has come. */
export interface Progress {
  /** The rows shown so far. */
  count: number;
  /** Rows of this branch up to this cursor are dealt with: shown, or abandoned by a revert. */
  mark?: { branchId: string; cursor: number };
}

export function cellReader<C extends Cell>(store: HistoryStore<C>): RowReader<C> {
  return new RowReader<C>(store, {
    name: "cell",
    cursor: "cellCursor",
    resumeCursor: "resumeCellCursor",
    list: (id) => store.listCells(id),
    position: cellPosition,
    lastCovered: (cursor) => cursor,
  });
}

export function messageReader<M extends Message>(store: HistoryStore<Cell, M>): RowReader<M> {
  return new RowReader(store, {
    name: "message",
    cursor: "messageCursor",
    resumeCursor: "resumeMessageCursor",
    list: (id) => store.listMessages(id),
    position: (message) => message.seq,
    lastCovered: (cursor) => cursor - 1,
  });
}

/** Works out which rows each checkpoint adds. It reads, sorts and checks each branch once. */
export class RowReader<Row> {
  readonly #store: HistoryStore;
  readonly #kind: RowKind<Row>;
  readonly #branches = new Map<string, { rows: Row[]; damaged: number[] }>();

  constructor(store: HistoryStore, kind: RowKind<Row>) {
    this.#store = store;
    this.#kind = kind;
  }

  /** Applies one checkpoint. The rows that it adds are appended to `shown`, if that is given. */
  async pass(checkpoint: Checkpoint, before: Progress, shown?: Row[]): Promise<Progress> {
    const { branchId } = checkpoint;
    if (checkpoint.revert) {
      return { ...before, mark: { branchId, cursor: await this.#resumeCursor(checkpoint) } };
    }
    const field = this.#kind.cursor;
    const lowest = before.mark?.branchId === branchId ? before.mark.cursor : 0;
    const cursor = checkCursor(checkpoint, field, checkpoint[field], lowest);
    return { count: await this.#add(branchId, cursor, before, shown), mark: { branchId, cursor } };
  }

  /** Adds the branch's rows since its head, and gives the total. */
  finish(branchId: string, before: Progress, shown?: Row[]): Promise<number> {
    return this.#add(branchId, Number.POSITIVE_INFINITY, before, shown);
  }

  async #add(branchId: string, cursor: number, before: Progress, shown?: Row[]): Promise<number> {
    const { name } = this.#kind;
    const { rows, damaged } = this.#branches.get(branchId) ?? (await this.#load(branchId));
    const start = before.mark?.branchId === branchId ? this.#covered(rows, before.mark.cursor) : 0;
    const end = this.#covered(rows, cursor);
    const count = before.count + end - start;
    if (count > MAX_ROWS) {
      const message = `branch ${quote(branchId)} shows more than ${MAX_ROWS} ${name}s`;
      throw new NotebookExportError("too_large", message, { recordId: branchId });
    }
    // Damage matters only in a row that is shown.
    const first = damaged[countWhile(damaged, (place) => place < start)] ?? end;
    if (first < end) checkRecord(name, rows[first], () => placeOf(first, branchId));
    if (shown) for (let at = start; at < end; at++) shown.push(rows[at] as Row);
    return count;
  }

  async #load(branchId: string): Promise<{ rows: Row[]; damaged: number[] }> {
    const { name, list, position } = this.#kind;
    const rows = [...(await list(branchId))];
    rows.forEach((row, place) => {
      // The position is checked in every row, shown or not, because sorting needs it.
      if (row && Number.isSafeInteger(position(row))) return;
      checkRecord(name, row, () => placeOf(place, branchId));
    });
    rows.sort((a, b) => position(a) - position(b));
    const damaged = [...rows.keys()].filter((place) => !isRecord(name, rows[place]));
    this.#branches.set(branchId, { rows, damaged });
    return { rows, damaged };
  }

  #covered(rows: readonly Row[], cursor: number): number {
    const last = this.#kind.lastCovered(cursor);
    return countWhile(rows, (row) => this.#kind.position(row) <= last);
  }

  async #resumeCursor(checkpoint: Checkpoint): Promise<number> {
    const kind = this.#kind;
    const cursor = checkpoint.revert?.[kind.resumeCursor];
    const undoId = checkpoint.revert?.undoId;
    if (cursor != null || undoId == null) {
      return checkCursor(checkpoint, `revert.${kind.resumeCursor}`, cursor, 0);
    }
    const undo = await loadCheckpoint(this.#store, undoId);
    return checkCursor(undo, kind.cursor, undo[kind.cursor], 0);
  }
}

/** How many items at the start of a sorted list pass the test, by binary search. */
function countWhile<Item>(items: readonly Item[], test: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function placeOf(index: number, branchId: string): string {
  return `number ${index + 1} of branch ${quote(branchId)}`;
}

function checkCursor({ id }: Checkpoint, field: string, cursor: unknown, lowest: number): number {
  if (typeof cursor === "number" && Number.isSafeInteger(cursor) && cursor >= lowest) return cursor;
  const problem = `expected an integer of at least ${lowest}, got ${quote(cursor)}`;
  throw new NotebookExportError(
    "invalid_cursor",
    `checkpoint ${quote(id)}, field ${field}: ${problem}`,
    { recordId: id, field },
  );
}
