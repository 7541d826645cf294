import { readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  type Cell as ExportCell,
  type ExportHistoryOptions,
  type ExportStream,
  type History as Outline,
  streamHistory,
} from "@benchwork/notebook-export";
import { figuresIn } from "@benchwork/notebook-export/node";
import { sha256, sizeInside } from "../compare/files.ts";
import type { Cell } from "../record/entries.ts";
import { type BranchView, type History, staleCells } from "../record/history.ts";

export type ExportOptions = Pick<
  ExportHistoryOptions,
  "format" | "branchId" | "outputs" | "mask" | "plotlyScript" | "packages" | "foldCode"
>;

const STALE =
  "This output may no longer follow from the cells above it: they were edited or dropped, or the kernel had run other cells.";

export const TASK_HEADING = "**Task**\n\n";

export interface Row extends ExportCell {
  cell: Cell;
}

export function rowsOf(cells: readonly Cell[]): Row[] {
  const stale = new Set(staleCells(cells));
  return cells.map((cell) => {
    const { number, cellType, language, code, status, role } = cell;
    const hasEnded = cellType === "code" && !cell.outcomeUnknown;
    const ending = status === "running" || status === "cancelled" ? "interrupted" : status;
    return {
      cell,
      id: cell.jupyterId ?? `cell-${number}`,
      branchId: cell.branchId,
      index: status === "skipped" ? null : number,
      cellType,
      language,
      code: role === "task" ? `${TASK_HEADING}${code.replace(/^/gm, "> ")}` : code,
      status: hasEnded && ending !== "skipped" ? ending : null,
      origin: cell.agent ? "agent" : "user",
      kernelId: cell.kernelId,
      createdAt: Math.floor(cell.at),
      warning: stale.has(cell) ? STALE : undefined,
      jupyterAttachments: cell.jupyterAttachments,
      jupyterMetadata: cell.jupyterMetadata,
    };
  });
}

/** The rows are in their final order, so the branch starts from nothing. */
function outlineOf(
  { id: sessionId, settings }: History,
  { id: branchId, citations }: BranchView,
  rows: Row[],
): Outline<Row> {
  return {
    sessionId,
    jupyterMetadata: settings.title
      ? { ...settings.jupyterMetadata, title: settings.title }
      : settings.jupyterMetadata,
    branches: [{ id: branchId, headId: "start" }],
    checkpoints: [{ id: "start", branchId: sessionId, cellCursor: 0, messageCursor: 0 }],
    cells: rows.map((row, at) => ({ ...row, branchId, revision: at + 1 })),
    messages: citations.map(({ name, versionId }, seq) => ({
      id: `${seq}`,
      branchId,
      seq,
      inputs: [{ name, versionId }],
    })),
  };
}

export async function exportRows(
  history: History,
  branch: BranchView,
  rows: Row[],
  options: ExportHistoryOptions<Row>,
): Promise<ExportStream> {
  const { workspace = "." } = history.settings;
  const cells = rows.map(({ cell }) => cell);
  return streamHistory(outlineOf(history, branch, rows), {
    producer: { namespace: "benchwork", name: "Benchwork" },
    report: true,
    loadOutputs: async ({ cell }) => (await history.withOutputs(cell, cells)).jupyterOutputs,
    loadFigure: await figuresIn(workspace).catch(() => undefined),
    async loadInput({ name, versionId }) {
      if ((await sizeInside(workspace, name)) === undefined) return undefined;
      const bytes = await readFile(join(workspace, name));
      // A file that has changed since is not what was cited.
      return `sha256:${sha256(bytes)}` === versionId ? bytes : undefined;
    },
    ...options,
    branchId: branch.id,
  });
}

/** One branch as a notebook, a report or a bundle. Outputs are read one cell at a time. */
export async function exportBranch(
  history: History,
  options: ExportOptions = {},
): Promise<ExportStream> {
  const branch = await history.project(options.branchId ?? history.branch.id);
  const rows = rowsOf(branch.cells.filter(({ status }) => status !== "running"));
  return exportRows(history, branch, rows, { ...options, format: options.format ?? "ipynb" });
}
