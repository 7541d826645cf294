import { loadChain } from "./chain.ts";
import { type Cell, type Checkpoint, checkId, type Message } from "./records.ts";
import { cellReader, messageReader, type Progress, type RowReader } from "./rows.ts";
import { type HistorySource, type HistoryStore, toStore } from "./store.ts";

export interface ProjectBranchOptions {
  /** Default: the root branch. */
  branchId?: string | null;
}

export interface Projection<C extends Cell = Cell, M extends Message = Message> {
  cells: C[];
  messages: M[];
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
  const { checkpoints } = await loadChain(store, branchId);
  return {
    cells: await projectRows(cellReader(store), checkpoints, branchId),
    messages: await projectRows(messageReader(store), checkpoints, branchId),
  };
}

async function projectRows<Row>(
  reader: RowReader<Row>,
  chain: readonly Checkpoint[],
  branchId: string,
): Promise<Row[]> {
  const shown: Row[] = [];
  let progress: Progress = { count: 0 };
  for (const checkpoint of chain) progress = await reader.pass(checkpoint, progress, shown);
  await reader.finish(branchId, progress, shown);
  return shown;
}

/** Counts what branches show. A checkpoint that many of them share is passed only once. */
export function branchCounter(
  store: HistoryStore,
): (branchId: string) => Promise<{ cells: number; messages: number }> {
  const cells = cellReader(store);
  const messages = messageReader(store);
  const start: Record<"cells" | "messages", Progress> = {
    cells: { count: 0 },
    messages: { count: 0 },
  };
  // Holds promises, so that a damaged checkpoint fails all its descendants without a second walk.
  const passed = new Map<string, Promise<typeof start>>();
  return async (branchId) => {
    checkId("branchId", branchId);
    const { checkpoints, knownId } = await loadChain(store, branchId, passed);
    let progress = (knownId !== undefined && passed.get(knownId)) || Promise.resolve(start);
    for (const checkpoint of checkpoints) {
      progress = progress.then(async (before) => ({
        cells: await cells.pass(checkpoint, before.cells),
        messages: await messages.pass(checkpoint, before.messages),
      }));
      passed.set(checkpoint.id, progress);
    }
    const head = await progress;
    return {
      cells: await cells.finish(branchId, head.cells),
      messages: await messages.finish(branchId, head.messages),
    };
  };
}
