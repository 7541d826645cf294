import { type Cell, type ExportWarning, importNotebook } from "@benchwork/notebook-export";
import type { JupyterOutput, NotebookLanguage } from "@benchwork/runtime-registry";
import { bindDefault } from "@benchwork/runtime-registry/tools";
import { NotebookError } from "../errors.ts";
import { addUnrun, type CellOptions, type NewCell, runCell } from "./cells.ts";
import type { Live } from "./parts.ts";

export interface FileReport {
  cells: number;
  ran: number;
  /** The numbers of the cells that did not end well. */
  failed: number[];
  /** Code cells that got no turn, because the run was interrupted. */
  notReached: number;
  /** What the file holds that could not be kept as it was. */
  warnings: string[];
}

export const describeWarning = ({ cellId, code, detail }: ExportWarning): string =>
  [cellId, code, detail].filter(Boolean).join(": ");

/** The language of a notebook file's kernel. Refuses one that cannot run here. */
export function languageOf(cells: readonly Cell[]): NotebookLanguage {
  const language = cells.find((cell) => cell.language)?.language?.toLowerCase() ?? "python";
  if (language === "python" || language === "r") return language;
  throw new NotebookError(
    "unsupported_language",
    `The notebook is in ${language}, not Python or R.`,
  );
}

export function hasTag({ jupyterMetadata }: Pick<Cell, "jupyterMetadata">, tag: string): boolean {
  return Array.isArray(jupyterMetadata?.tags) && jupyterMetadata.tags.includes(tag);
}

export const wantsRunning = (cell: Pick<Cell, "cellType" | "code" | "jupyterMetadata">): boolean =>
  cell.cellType === "code" && Boolean(cell.code?.trim()) && !hasTag(cell, "skip-execution");

/** Adds every cell of a notebook file, and runs its code cells in order, past failures. */
export async function runFile(
  live: Live,
  file: Uint8Array | string,
  options: CellOptions,
): Promise<FileReport> {
  const { record, kernels, queue } = live;
  const { cells, jupyterMetadata, warnings } = importNotebook(file);
  const language = languageOf(cells);
  await bindDefault(kernels.runtimes, language);
  // As in Jupyter, the version on record is that of the runtime which ran the cells.
  const version = (await kernels.runtimes.bindings())[language]?.version;
  const language_info = { name: language, ...Object(jupyterMetadata?.language_info), version };
  const settings = { jupyterMetadata: { ...jupyterMetadata, language_info } };
  await record.announce({ type: "settings", settings });

  const report: FileReport = {
    cells: cells.length,
    ran: 0,
    failed: [],
    notReached: 0,
    warnings: warnings.map(describeWarning),
  };
  let refusal: unknown;
  for (const [done, cell] of cells.entries()) {
    queue.report({ batch: { kind: "notebook", done, total: cells.length } });
    const source = {
      cellType: cell.cellType ?? "code",
      language,
      code: cell.code ?? "",
      agent: options.agent,
      call: options.call,
      jupyterId: cell.id ?? undefined,
      jupyterAttachments: cell.jupyterAttachments ?? undefined,
      jupyterMetadata: cell.jupyterMetadata ?? undefined,
    } satisfies NewCell;
    if (wantsRunning(source)) {
      try {
        if (!refusal && !options.signal?.aborted) {
          const { ok, number } = await runCell(live, source, options);
          report.ran++;
          if (!ok) report.failed.push(number);
          continue;
        }
      } catch (error) {
        if (!options.signal?.aborted) refusal = error;
      }
      report.notReached++;
    }
    // A cell that does not run keeps its place, and the outputs that the file had.
    await addUnrun(live, source, (cell.jupyterOutputs ?? []) as JupyterOutput[]);
  }
  if (refusal) throw refusal;
  return report;
}
