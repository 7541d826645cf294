import { type Branch, type History as Outline, projectBranch } from "@benchwork/notebook-export";
import type { JupyterOutput } from "@benchwork/runtime-registry";
import { NotebookError } from "../errors.ts";
import {
  type Cell,
  type Checkpoint,
  type Entry,
  type EntryOf,
  isRepeatable,
  type SavedState,
  type Settings,
} from "./entries.ts";
import type { NotebookStore } from "./store.ts";

export type CellWithOutputs = Cell & { jupyterOutputs: JupyterOutput[] };

/** What one branch shows. */
export interface BranchView {
  id: string;
  cells: Cell[];
  /** Those, and the cells that were edited or dropped, in the order in which they were added. */
  added: Cell[];
  citations: EntryOf<"citation">[];
}

type CellRow = { branchId: string; revision: number };
type MessageRow = EntryOf<"drop" | "citation"> & { id: string };

/** What a session's entries add up to. It holds no outputs, and reads them when asked. */
export class History {
  readonly id: string;
  readonly entries: Entry[] = [];
  /** Of all branches. Cell `n` is at `n - 1`. */
  readonly cells: Cell[] = [];
  readonly checkpoints: Checkpoint[] = [];
  /** Each with the state in which it was last left. The first is named like the session. */
  readonly branches = new Map<string, Branch & { state?: SavedState }>();
  settings: Settings = {};
  /** The kernels' state, if they were saved and stopped, and nothing has run since. */
  paused: SavedState | undefined;
  /** The branch that is being worked on. */
  branch: BranchView;
  protected readonly store: NotebookStore;

  constructor(store: NotebookStore, id: string) {
    this.store = store;
    this.id = id;
    this.branch = { id, cells: [], added: [], citations: [] };
    this.branches.set(id, { id });
  }

  async load(): Promise<this> {
    for (const entry of await this.store.read(this.id)) this.apply(entry);
    this.branch = await this.project(this.branch.id);
    return this;
  }

  /** After a `change`, `branch` must be projected anew. */
  protected apply(entry: Entry): void {
    this.entries.push(entry);
    if (entry.type === "settings") this.settings = { ...this.settings, ...entry.settings };
    else if (entry.type === "cell") {
      const { type: _, ...cell } = entry;
      this.cells[cell.number - 1] = cell;
      show(this.branch, cell);
    } else if (entry.type === "result") {
      const { type: _, seq, at, branchId, ...result } = entry;
      Object.assign(this.cell(entry.number), result, { resultSeq: seq });
      this.paused = undefined;
    } else if (entry.type === "withdrawal") {
      const { replaces } = this.cell(entry.number);
      const [cell, earlier] = [this.cells.pop(), replaces ? [this.cell(replaces)] : []];
      this.branch.added.pop();
      this.branch.cells.splice(this.branch.cells.lastIndexOf(cell as Cell), 1, ...earlier);
    } else if (entry.type === "drop" || entry.type === "citation") note(this.branch, entry);
    else if (entry.type === "pause") this.paused = entry.state;
    else if (entry.type === "change") {
      const { branch, checkpoints, left, pendingFiles } = entry;
      if (left) Object.assign(this.branches.get(this.branch.id) ?? {}, { state: left });
      this.checkpoints.push(...checkpoints);
      this.branches.set(branch.id, { ...this.branches.get(branch.id), ...branch });
      this.settings = { ...this.settings, pendingFiles };
      this.branch = { ...this.branch, id: branch.id };
      this.paused = undefined;
    }
  }

  cell(number: number): Cell {
    const cell = this.cells[number - 1];
    if (cell) return cell;
    const message = `There is no cell ${number}. The session has ${this.cells.length}.`;
    throw new NotebookError("unknown_cell", message);
  }

  /** The latest entry of a type that passes the test. */
  last<Type extends Entry["type"]>(
    type: Type,
    test: (entry: EntryOf<Type>) => unknown,
  ): EntryOf<Type> | undefined {
    const isOfType = (entry: Entry): entry is EntryOf<Type> => entry.type === type;
    return this.entries.findLast(
      (entry): entry is EntryOf<Type> => isOfType(entry) && !!test(entry),
    );
  }

  /** The history in the form that notebook-export plans moves on. */
  outline(): Outline<CellRow, MessageRow> {
    return {
      sessionId: this.id,
      branches: [...this.branches.values()],
      checkpoints: this.checkpoints,
      cells: this.cells.map(({ branchId, number }) => ({ branchId, revision: number })),
      messages: this.entries.flatMap((entry) =>
        entry.type === "drop" || entry.type === "citation" ? { ...entry, id: `${entry.seq}` } : [],
      ),
    };
  }

  async project(branchId: string): Promise<BranchView> {
    if (!this.branches.has(branchId)) {
      const known = [...this.branches.keys()].join(", ");
      throw new NotebookError(
        "unknown_branch",
        `There is no branch "${branchId}". There are: ${known}.`,
      );
    }
    const { cells, messages } = await projectBranch(this.outline(), { branchId });
    const view: BranchView = { id: branchId, cells: [], added: [], citations: [] };
    const rows = [...cells.map(({ revision }) => this.cell(revision)), ...messages];
    for (const row of rows) {
      if ("type" in row) note(view, row);
      else show(view, row);
    }
    return view;
  }

  /** As the cell left them. */
  outputs({ seq, resultSeq = seq, outputSize }: Cell): Promise<JupyterOutput[]> {
    return outputSize ? this.store.outputs(this.id, resultSeq) : Promise.resolve([]);
  }

  /**
   * With the updates that later cells among `shown` made to its displays. They are applied on
   * reading, so a branch without those cells still shows the earlier content.
   */
  async withOutputs(
    cell: Cell,
    shown: readonly Cell[] = this.branch.cells,
  ): Promise<CellWithOutputs> {
    return updated({ ...cell, jupyterOutputs: await this.outputs(cell) }, shown);
  }
}

export function updated<
  Shown extends Pick<CellWithOutputs, "number" | "jupyterOutputs" | "displayIds">,
>(cell: Shown, others: readonly Pick<Cell, "number" | "displayUpdates">[]): Shown {
  const jupyterOutputs = [...cell.jupyterOutputs];
  const places = new Map(Object.entries(cell.displayIds ?? {}));
  for (const later of places.size > 0 ? others : []) {
    if (later.number <= cell.number) continue;
    for (const { displayId, data, metadata } of later.displayUpdates ?? []) {
      for (const at of places.get(displayId) ?? [])
        jupyterOutputs[at] = { ...jupyterOutputs[at], data, metadata } as JupyterOutput;
    }
  }
  return { ...cell, jupyterOutputs };
}

function show({ cells, added }: BranchView, cell: Cell): void {
  added.push(cell);
  const place = cell.replaces ?? cell.above;
  const at = place ? cells.findLastIndex(({ number }) => number === place) : -1;
  if (at === -1) cells.push(cell);
  else cells.splice(at, cell.replaces ? 1 : 0, cell);
}

function note({ cells, citations }: BranchView, entry: EntryOf<"drop" | "citation">): void {
  if (entry.type === "citation") citations.push(entry);
  const at =
    entry.type === "drop" ? cells.findLastIndex(({ number }) => number === entry.number) : -1;
  if (at !== -1) cells.splice(at, 1);
}

/** The cells whose output may not follow from those above, since the kernels had run others. */
export function staleCells(shown: readonly Cell[]): Cell[] {
  const ran = shown.filter(isRepeatable);
  const first = ran.findIndex(
    ({ after }, at) => after !== undefined && after !== (ran[at - 1]?.number ?? 0),
  );
  return first === -1 ? [] : ran.slice(first);
}
