import type { JupyterOutput, NotebookLanguage } from "@benchwork/runtime-registry";
import { bindDefault } from "@benchwork/runtime-registry/tools";
import { digestsOf } from "../compare/files.ts";
import { type CellSource, type CodeCell, isRepeatable, resultSchema } from "../record/entries.ts";
import type { CellWithOutputs } from "../record/history.ts";
import type { RanResult } from "./kernels.ts";
import type { Caller, Live } from "./parts.ts";
import { confineAgent } from "./sandbox.ts";
import { ONLY_FILES } from "./states.ts";

export type NewCell = Omit<CellSource, "number" | "status">;
export type RanCell = CodeCell & RanResult;

export interface CellOptions extends Caller {
  /** The cell is interrupted after this long. Default: the notebook's limit. */
  timeoutMs?: number;
  /** Called when its turn has come. */
  onStart?(number: number): void;
  /** Called after each change with all of its outputs. */
  onJupyterOutputs?(outputs: readonly JupyterOutput[]): void;
}

/** A note, or a cell that keeps the outputs which it came with. */
export async function addUnrun(
  { record }: Live,
  source: NewCell,
  jupyterOutputs: JupyterOutput[] = [],
): Promise<CellWithOutputs> {
  const number = record.cells.length + 1;
  const status = source.cellType === "code" ? "skipped" : "ok";
  await record.announce({ type: "cell", ...source, number, status }, jupyterOutputs);
  return { ...record.cell(number), jupyterOutputs };
}

/** Saves what others have put in the workspace, before a cell can overwrite it. */
async function saveInputs({ kernels }: Live, signal?: AbortSignal): Promise<string | undefined> {
  const changed = await kernels.runtimes.changedByOthers();
  if (changed.length === 0 && kernels.filesFollow) return undefined;
  kernels.filesFollow = false;
  const saved = await kernels.runtimes.snapshot({ ...ONLY_FILES, signal });
  return saved.ok ? saved.id : undefined;
}

export async function runCell(
  live: Live,
  source: NewCell & { language: NotebookLanguage },
  { signal, timeoutMs = live.timeoutMs, onStart, onJupyterOutputs }: CellOptions,
): Promise<RanCell> {
  const { record, kernels, queue } = live;
  const { runtimes } = kernels;
  const wasHeld = kernels.holds(source.language);
  if (!wasHeld) await bindDefault(runtimes, source.language);
  if (source.agent) await confineAgent(live);
  if (kernels.loss && !record.branch.cells.some(isRepeatable)) await kernels.reset({ lastCell: 0 });
  const number = record.cells.length + 1;
  const [after, filesBefore] = [kernels.after(source), await saveInputs(live, signal)];

  // On record before it runs, so that a cell that is cut off by a crash is still there.
  await record.announce({ type: "cell", ...source, number, status: "running", after, filesBefore });
  const cell = record.cell(number) as CodeCell;
  const show = (outputs: readonly JupyterOutput[]): void => {
    queue.report({ cell: { number, outputs } });
    onJupyterOutputs?.(outputs);
  };
  let result: RanResult;
  try {
    onStart?.(number);
    show([]);
    const tracking = { trackFiles: true, trackEffects: true };
    result = await kernels.run(cell, { ...tracking, timeoutMs, signal, onJupyterOutputs: show });
  } catch (refusal) {
    await record.report({ type: "withdrawal", number });
    throw refusal;
  }
  kernels.filesFollow = true;
  const written = [...(result.files?.created ?? []), ...(result.files?.changed ?? [])];
  const digests = written.length > 0 ? await digestsOf(runtimes.cwd, written) : undefined;
  const kept = resultSchema.parse({ ...result, number, digests });
  const lost = wasHeld && result.freshKernel && { after: -1 };
  await record.report({ type: "result", ...kept, ...lost }, result.jupyterOutputs);
  return { ...cell, ...result };
}
