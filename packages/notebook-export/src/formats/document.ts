import type { Cell } from "../history/records.ts";
import type { Awaitable } from "../history/store.ts";
import type {
  CitedInput,
  ExportHistoryOptions,
  Figure,
  PackageLists,
  Producer,
  ReportSummary,
} from "../options.ts";
import type { Masks } from "./masks.ts";

export interface ExportWarning {
  code:
    | "lone_surrogate"
    | "unsupported_language"
    | "id_rewritten"
    | "figure_unavailable"
    | "unknown_branch"
    | "unknown_option"
    | "field_ignored"
    | "output_rewritten"
    | "content_not_shown"
    | "input_unavailable"
    | "input_hidden"
    | "input_masked";
  cellId?: string;
  /** The option, field or file in question, or what a report could not show. */
  detail?: string;
}

export interface NumberedCell {
  cell: Cell;
  revision: number;
}

/** A projected branch and the settled options: all that a format needs. */
export interface Document
  extends Pick<
    ExportHistoryOptions,
    "plotlyScript" | "foldCode" | "report" | "loadInput" | "loadOutputs"
  > {
  sessionId: string;
  branchId: string;
  cells: readonly NumberedCell[];
  inputs: readonly CitedInput[];
  summary: ReportSummary | undefined;
  jupyterMetadata: Record<string, unknown>;
  packages: PackageLists | undefined;
  producer: Producer;
  outputs: boolean;
  loadFigure: ((name: string, cell: Cell) => Awaitable<Figure | null | undefined>) | undefined;
  warnings: Warnings;
  masks: Masks;
}

export class Warnings {
  readonly list: ExportWarning[] = [];
  readonly #repaired = new Set<Cell | undefined>();

  add(code: ExportWarning["code"], cell?: Cell, detail?: string): void {
    this.list.push({
      code,
      ...(cell?.id != null && { cellId: cell.id }),
      ...(detail && { detail }),
    });
  }

  /** Notes that a lone surrogate was replaced, once for each cell. */
  repaired(cell?: Cell): void {
    if (!this.#repaired.has(cell)) this.add("lone_surrogate", cell);
    this.#repaired.add(cell);
  }

  /** Replaces lone surrogates, which UTF-8 cannot hold. */
  wellFormed(text: string, cell?: Cell): string {
    if (text.isWellFormed()) return text;
    this.repaired(cell);
    return text.toWellFormed();
  }
}

export function isCode(cell: Cell): boolean {
  return (cell.cellType ?? "code") === "code";
}

export function wasStopped(cell: Cell): boolean {
  const status = statusOf(cell);
  return status === "interrupted" || status === "timeout" || status === "crashed";
}

/** The fields that a cell of its type cannot have. */
export function misplacedFields(cell: Cell): string[] {
  if (isCode(cell)) {
    const { jupyterAttachments: attachments } = cell;
    return attachments && Object.keys(attachments).length > 0 ? ["jupyterAttachments"] : [];
  }
  const fields = ["jupyterOutputs", "stdout", "stderr", "error", "figures"] as const;
  return fields.filter((field) => cell[field]?.length);
}

export function languageOf(cell: Cell): string {
  return cell.language?.toLowerCase() || "python";
}

export function statusOf(cell: Cell): string | undefined {
  return cell.status?.toLowerCase();
}
