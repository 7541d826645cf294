// What the Notebook page shows. It imports only these types, so each sentence is made here.
import {
  type Cell,
  type Checkpoint,
  describeReplay,
  gapsIn,
  type Loss,
  type Notebook,
  type Progress,
  restoreFindings,
  restoreHeadline,
  staleCells,
} from "@benchwork/notebook-session";
import type { JupyterOutput, NotebookRuntimeBindings } from "@benchwork/runtime-registry";
import type { Session } from "./session.ts";
import type { WaitingCell } from "./waiting.ts";
import type { FileList } from "./workspace.ts";

/** The page reads a running cell's output again and again; the finished cell has all of it. */
const LIVE = { outputs: 20, textLength: 20_000, displaySize: 300_000 };

const LOSSES: Record<Loss, string> = {
  crash: "The kernel ended, so its variables are lost.",
  branch: "Variables of this branch's cells were not restored.",
  runtime: "The runtime changed, so the variables are lost.",
  restart: "The kernel has not run these cells, so their variables are lost.",
  reopened: "The demo stopped before it had saved the variables.",
  sandbox: "Variables do not follow into or out of the sandbox, so they are lost.",
};

export interface NotebookView {
  branchId: string;
  branches: { id: string; headId: string | null; cellCount: number }[];
  /** `gaps` has a sentence for each thing that going back there would not bring back. */
  checkpoints: (Checkpoint & { gaps: string[] })[];
  /** The cells that the branch shows, in order. Their bodies are read in pages. */
  numbers: number[];
  /** Those whose output may not follow from the cells above. */
  stale: number[];
  /** The last of them that updated a display. Earlier cells may look different since. */
  lastUpdater?: number;
  /** The notes that may define a macro or a label for other cells. */
  formulas: Pick<Cell, "number" | "code">[];
  /** Those that the branch has code in. */
  languages: string[];
  running?: Cell;
  queued: WaitingCell[];
  bindings: NotebookRuntimeBindings;
  /** Why variables are missing, if they are. */
  variablesLost?: string;
  /** What the latest move or replay brought back. */
  recovery?: { headline: string; details: string[]; lacksVariables: boolean };
  isSandboxed: boolean;
}

export interface ShownCell extends Cell {
  /** `null` if they are large, and must be asked for. */
  jupyterOutputs: readonly JupyterOutput[] | null;
}

export interface ProgressView extends Progress {
  /** Why finished work is not saved yet. */
  unsaved?: string;
  /** Set while the built-in agent works. */
  reply?: { draft: string; isWaitingForModel: boolean };
}

export interface FilesView extends FileList {
  cited: { name: string; versionId: string; state: "same" | "changed" | "missing" }[];
}

export async function notebookView({ notebook, waiting }: Session): Promise<NotebookView> {
  const { history, runtimes } = notebook;
  const bindings = await runtimes.bindings();
  const branches: NotebookView["branches"] = [];
  for (const { id, headId = null } of [...history.branches.values()]) {
    const { cells } = id === history.branch.id ? history.branch : await history.project(id);
    branches.push({ id, headId, cellCount: cells.length });
  }
  const { id: branchId, cells } = history.branch;
  const code = cells.filter(({ cellType }) => cellType === "code");
  const running = code.find(({ status }) => status === "running");
  return {
    branchId,
    branches,
    checkpoints: history.checkpoints.map((each) => ({ ...each, gaps: gapsIn(each.state) })),
    numbers: cells.map(({ number }) => number),
    // A cell that runs in the place of another has not yet ended, and would seem to be missing.
    stale: running ? [] : staleCells(cells).map(({ number }) => number),
    lastUpdater: code.findLast(({ displayUpdates }) => displayUpdates?.length)?.number,
    formulas: cells
      .filter(({ cellType, code }) => cellType === "markdown" && code.includes("\\"))
      .map(({ number, code }) => ({ number, code })),
    languages: [...new Set(code.flatMap(({ language }) => language ?? []))],
    running,
    queued: waiting.list(),
    bindings,
    variablesLost: notebook.variablesLost && LOSSES[notebook.variablesLost],
    recovery: recoveryView(notebook),
    isSandboxed: runtimes.confinement.sandbox,
  };
}

function recoveryView({ recovery: { restore, replay } = {} }: Notebook): NotebookView["recovery"] {
  if (replay) {
    const [headline = "", ...details] = describeReplay(replay);
    return { headline, details, lacksVariables: false };
  }
  if (!restore) return undefined;
  const { missing } = restore;
  return {
    headline: restoreHeadline(restore, missing.length > 0 ? ", but not exactly:" : "."),
    details: restoreFindings(restore),
    lacksVariables: missing.some(({ language }) => language),
  };
}

/** Cells as the active branch shows them. */
export function cellsView(
  { notebook: { history } }: Session,
  numbers: number[],
  maxSize = Infinity,
): Promise<ShownCell[]> {
  const shown = numbers.map((number) => history.cell(number));
  return Promise.all(
    shown.map((cell) =>
      (cell.outputSize ?? 0) > maxSize
        ? { ...cell, jupyterOutputs: null }
        : history.withOutputs(cell),
    ),
  );
}

export function progressView({ notebook, agent }: Session): ProgressView {
  const { batch, cell } = notebook.progress;
  const outputs = cell?.outputs.slice(-LIVE.outputs).map(lighten) ?? [];
  return {
    batch,
    cell: cell && { ...cell, outputs },
    unsaved: notebook.unsaved,
    reply: agent.work,
  };
}

function lighten(output: JupyterOutput): JupyterOutput {
  if (output.output_type === "stream")
    return { ...output, text: output.text.slice(-LIVE.textLength) };
  if (JSON.stringify(output).length <= LIVE.displaySize) return output;
  const text = "[A large output; it shows when the cell ends]";
  return { output_type: "stream", name: "stdout", text };
}

export async function filesView(
  { notebook, workspace }: Session,
  search?: string,
): Promise<FilesView> {
  const pins = new Map(notebook.history.branch.citations.map((pin) => [pin.name, pin.versionId]));
  const cited = [...pins].map(async ([name, versionId]): Promise<FilesView["cited"][number]> => {
    const now = await workspace.version(name).catch(() => undefined);
    return { name, versionId, state: now === versionId ? "same" : now ? "changed" : "missing" };
  });
  return { ...(await workspace.list(search)), cited: await Promise.all(cited) };
}
