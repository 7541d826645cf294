import { NotebookExportError, quote } from "../errors.ts";
import { loadChain, loadCheckpoint } from "./chain.ts";
import {
  type Cell,
  type Checkpoint,
  cellPosition,
  checkId,
  checkRecord,
  type Message,
} from "./records.ts";
import { type Awaitable, type HistorySource, type HistoryStore, toStore } from "./store.ts";

/** A damaged chain can repeat rows without end; no real session comes near this. */
const MAX_ROWS = 10_000_000;

export interface ProjectBranchOptions {
  /** Default: the root branch. */
  branchId?: string | null;
}

export interface Projection<C extends Cell = Cell, M extends Message = Message> {
  cells: C[];
  messages: M[];
}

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

/** The rows that a branch shows, in order. They are the source's own objects, not copies. */
export async function projectBranch<C extends Cell, M extends Message>(
  source: HistorySource<C, M>,
  options: ProjectBranchOptions = {},
): Promise<Projection<C, M>> {
  const store = toStore(source);
  const branchId = options.branchId ?? store.sessionId;
  checkId("sessionId", store.sessionId);
  checkId("branchId", branchId);
  const chain = await loadChain(store, branchId);
  return {
    cells: await projectRows<C>(store, chain, branchId, {
      name: "cell",
      cursor: "cellCursor",
      resumeCursor: "resumeCellCursor",
      list: (id) => store.listCells(id),
      position: cellPosition,
      lastCovered: (cursor) => cursor,
    }),
    messages: await projectRows<M>(store, chain, branchId, {
      name: "message",
      cursor: "messageCursor",
      resumeCursor: "resumeMessageCursor",
      list: (id) => store.listMessages(id),
      position: (message) => message.seq,
      lastCovered: (cursor) => cursor - 1,
    }),
  };
}

async function projectRows<Row>(
  store: HistoryStore,
  chain: readonly Checkpoint[],
  branchId: string,
  kind: RowKind<Row>,
): Promise<Row[]> {
  const rowsByBranch = new Map<string, Row[]>();
  const projected: Row[] = [];
  let mark: { branchId: string; cursor: number } | undefined;

  const addRows = async (id: string, cursor: number): Promise<void> => {
    const rows = rowsByBranch.get(id) ?? (await sortedRows(id, kind));
    rowsByBranch.set(id, rows);
    const start = mark?.branchId === id ? countCovered(rows, mark.cursor, kind) : 0;
    const end = countCovered(rows, cursor, kind);
    if (projected.length + end - start > MAX_ROWS) {
      const message = `branch ${quote(branchId)} shows more than ${MAX_ROWS} ${kind.name}s`;
      throw new NotebookExportError("too_large", message, { recordId: branchId });
    }
    rows.slice(start, end).forEach((row, offset) => {
      checkRecord(kind.name, row, () => placeOf(start + offset, id));
      projected.push(row);
    });
  };

  for (const checkpoint of chain) {
    let cursor: number;
    if (checkpoint.revert) {
      cursor = await resumeCursorOf(store, checkpoint, kind);
    } else {
      const lowest = mark?.branchId === checkpoint.branchId ? mark.cursor : 0;
      cursor = checkCursor(checkpoint, kind.cursor, checkpoint[kind.cursor], lowest);
      await addRows(checkpoint.branchId, cursor);
    }
    mark = { branchId: checkpoint.branchId, cursor };
  }
  await addRows(branchId, Number.POSITIVE_INFINITY);
  return projected;
}

async function sortedRows<Row>(branchId: string, kind: RowKind<Row>): Promise<Row[]> {
  const rows = [...(await kind.list(branchId))];
  rows.forEach((row, place) => {
    // An abandoned row only has to sort; its other fields may be damaged.
    if (row && Number.isSafeInteger(kind.position(row))) return;
    checkRecord(kind.name, row, () => placeOf(place, branchId));
  });
  return rows.sort((a, b) => kind.position(a) - kind.position(b));
}

function placeOf(index: number, branchId: string): string {
  return `number ${index + 1} of branch ${quote(branchId)}`;
}

function countCovered<Row>(rows: readonly Row[], cursor: number, kind: RowKind<Row>): number {
  const last = kind.lastCovered(cursor);
  let low = 0;
  let high = rows.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (kind.position(rows[middle] as Row) <= last) low = middle + 1;
    else high = middle;
  }
  return low;
}

async function resumeCursorOf<Row>(
  store: HistoryStore,
  checkpoint: Checkpoint,
  kind: RowKind<Row>,
): Promise<number> {
  const cursor = checkpoint.revert?.[kind.resumeCursor];
  const undoId = checkpoint.revert?.undoId;
  if (cursor != null || undoId == null) {
    return checkCursor(checkpoint, `revert.${kind.resumeCursor}`, cursor, 0);
  }
  const undo = await loadCheckpoint(store, undoId);
  return checkCursor(undo, kind.cursor, undo[kind.cursor], 0);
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
