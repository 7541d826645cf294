import type { Cell, Message } from "../history/records.ts";
import type { Awaitable } from "../history/store.ts";
import type { Figure, Producer } from "../options.ts";

export interface ExportWarning {
  code:
    | "lone_surrogate"
    | "unsupported_language"
    | "id_rewritten"
    | "figure_unavailable"
    | "unknown_branch";
  cellId?: string;
}

export interface NumberedCell {
  cell: Cell;
  revision: number;
}

/** A projected branch and the settled options: all that a format needs. */
export interface Document {
  sessionId: string;
  branchId: string;
  cells: readonly NumberedCell[];
  messages: readonly Message[];
  producer: Producer;
  outputs: boolean;
  loadFigure: ((name: string, cell: Cell) => Awaitable<Figure | null | undefined>) | undefined;
  warnings: Warnings;
}

export class Warnings {
  readonly list: ExportWarning[] = [];
  readonly #repaired = new Set<Cell | undefined>();

  add(code: ExportWarning["code"], cell?: Cell): void {
    this.list.push(cell?.id == null ? { code } : { code, cellId: cell.id });
  }

  /** Replaces lone surrogates, which UTF-8 cannot hold. Warns once for each cell. */
  wellFormed(text: string, cell?: Cell): string {
    if (text.isWellFormed()) return text;
    if (!this.#repaired.has(cell)) this.add("lone_surrogate", cell);
    this.#repaired.add(cell);
    return text.toWellFormed();
  }
}

export function languageOf(cell: Cell): string {
  return cell.language?.toLowerCase() || "python";
}

export function statusOf(cell: Cell): string | undefined {
  return cell.status?.toLowerCase();
}
