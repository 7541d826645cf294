import { type Cell, type ExportWarning, importNotebook } from "@benchwork/notebook-export";
import type { JupyterOutput, NotebookLanguage } from "@benchwork/runtime-registry";
import { DemoError } from "../errors.ts";
import { DEFAULT_TIMEOUT_MS } from "../limits.ts";
import type { NewCell } from "../store/cell-store.ts";
import type { CellOutputs, StoredCell } from "../store/records.ts";
import { confineAgent } from "./agent-sandbox.ts";
import type { Caller } from "./caller.ts";
import type { RanResult } from "./kernels.ts";
import type { CellRequest } from "./queue.ts";
import { type Session, updateSettings } from "./session.ts";

/** `result` is the registry's own, for a cell that ran. */
export type FinishedCell = StoredCell & CellOutputs & { result?: RanResult };
type Draft = Omit<NewCell, "branchId" | "outcome">;

export interface NotebookReport {
  cells: number;
  ran: number;
  /** The numbers of the cells that did not end well. */
  failed: number[];
  /** Code cells that got no turn, because the run was interrupted. */
  notReached: number;
  /** What the file holds that could not be kept as it was. */
  warnings: string[];
}

export function addCell(
  session: Session,
  request: CellRequest,
  caller: Caller,
): Promise<FinishedCell> {
  const { timeoutMs, cellType = "code", ...source } = request;
  const draft = { ...source, cellType, agent: caller.actor };
  return cellType === "code" ? run(session, draft, timeoutMs, caller) : keep(session, draft, []);
}

export const describeWarning = ({ cellId, code, detail }: ExportWarning): string =>
  [cellId, code, detail].filter(Boolean).join(": ");

/** The language of the notebook's kernel. Refuses a notebook that the demo cannot run. */
export function languageOf(cells: readonly Cell[]): NotebookLanguage {
  const language = cells.find((cell) => cell.language)?.language?.toLowerCase() ?? "python";
  if (language === "python" || language === "r") return language;
  throw new DemoError("unsupported_language", `the notebook is in ${language}, not Python or R`);
}

/** Appends every cell of a notebook file, and runs its code cells in order, past failures. */
export async function runNotebook(
  session: Session,
  { notebook, timeoutMs }: { notebook: Uint8Array; timeoutMs: number },
  caller: Caller,
): Promise<NotebookReport> {
  const { cells, jupyterMetadata, warnings } = importNotebook(notebook);
  const language = languageOf(cells);
  await session.kernels.bindIfUnbound(language);
  // As in Jupyter, the version on record is that of the runtime which ran the cells.
  const version = (await session.kernels.runtimes.bindings())[language]?.version;
  const language_info = { name: language, ...Object(jupyterMetadata?.language_info), version };
  await updateSettings(session, { jupyterMetadata: { ...jupyterMetadata, language_info } });

  const report: NotebookReport = {
    cells: cells.length,
    ran: 0,
    failed: [],
    notReached: 0,
    warnings: warnings.map(describeWarning),
  };
  let refusal: unknown;
  for (const [done, cell] of cells.entries()) {
    session.queue.report({ batch: { kind: "notebook", done, total: cells.length } });
    const { jupyterAttachments, jupyterMetadata } = cell;
    const draft: Draft = {
      cellType: cell.cellType ?? "code",
      language,
      code: cell.code ?? "",
      jupyterId: cell.id ?? undefined,
      jupyterAttachments,
      jupyterMetadata,
    };
    if (wantsRunning(draft)) {
      try {
        if (!refusal && !caller.signal?.aborted) {
          const { outcome, number } = await run(session, draft, timeoutMs, caller);
          report.ran++;
          if (outcome !== "ok") report.failed.push(number as number);
          continue;
        }
      } catch (error) {
        if (!caller.signal?.aborted) refusal = error;
      }
      report.notReached++;
    }
    // A cell that does not run keeps its place, and the outputs that the file had.
    await keep(session, draft, (cell.jupyterOutputs ?? []) as JupyterOutput[]);
  }
  if (refusal) throw refusal;
  return report;
}

function wantsRunning({ cellType, code, jupyterMetadata }: Draft): boolean {
  const tags = jupyterMetadata?.tags;
  const isSkipped = Array.isArray(tags) && tags.includes("skip-execution");
  return cellType === "code" && code.trim() !== "" && !isSkipped;
}

async function keep(
  session: Session,
  draft: Draft,
  jupyterOutputs: JupyterOutput[],
): Promise<FinishedCell> {
  const { store, branchId } = session;
  await session.backlog.flush();
  const outcome = draft.cellType === "code" ? "skipped" : "ok";
  const cell = await store.cells.add({ ...draft, branchId, outcome });
  if (jupyterOutputs.length > 0) await store.cells.finish(cell, { jupyterOutputs });
  return { ...cell, jupyterOutputs };
}

async function run(
  session: Session,
  draft: Draft,
  timeoutMs: number | undefined,
  { signal }: Caller,
): Promise<FinishedCell> {
  const { store, backlog, kernels, queue, branchId } = session;
  await backlog.flush();
  await kernels.bindIfUnbound(draft.language);
  // An agent's cell leaves the notice of the last restore up, as the person may not have read it.
  if (!draft.agent) session.recovery = undefined;
  if (draft.agent) await confineAgent(session);
  const withdraw = async (refusal: unknown): Promise<never> => {
    await backlog.save(() => store.cells.withdrawRunning()).catch(() => {});
    throw refusal;
  };

  // Saved before it runs, so that a cell cut off by a crash is still on record.
  const started = await store.cells.add({ ...draft, branchId, outcome: "running" }).catch(withdraw);
  const show = (outputs: readonly JupyterOutput[]): void =>
    queue.report({ cell: { revision: started.revision, outputs } });
  show([]);
  session.announce("notebook");
  const options = { timeoutMs: timeoutMs ?? DEFAULT_TIMEOUT_MS, signal, onJupyterOutputs: show };
  const result = await kernels.run(started, options).catch(withdraw);

  const { status: outcome, target: receipt, kernelId, durationMs, truncated, displayIds } = result;
  const help = result.pages?.map((page) => page["text/plain"] ?? "").join("\n");
  const cell = {
    ...started,
    outcome,
    receipt,
    kernelId,
    durationMs,
    truncated,
    displayIds,
    help,
    outcomeUnknown: result.outcomeUnknown,
  };
  await backlog.save(() => store.cells.finish(cell, result));
  return { ...cell, jupyterOutputs: result.jupyterOutputs, result };
}
