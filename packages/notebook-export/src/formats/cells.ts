import { type JupyterOutput, mapValues } from "../history/jupyter.ts";
import { type Cell, checkRecord } from "../history/records.ts";
import { type Document, isCode, type NumberedCell } from "./document.ts";
import { maskBundle, maskOutputs } from "./masks.ts";
import { figureOutputs, textOutputs } from "./outputs.ts";

/** What every format writes of a cell. Take text from here and not from `cell`, which is unmasked. */
export interface LoadedCell extends NumberedCell {
  code: string;
  outputs: readonly JupyterOutput[];
  /** The number in `In [3]`, or null for a cell that has none. */
  prompt: number | null;
  warning: string | undefined;
  metadata: Cell["jupyterMetadata"];
  attachments: Cell["jupyterAttachments"];
  files: Record<"figures" | "read" | "written", string[]>;
  /** Whether the outputs were given in Jupyter's form, and not as `stdout`, `error` and so on. */
  isJupyter: boolean;
}

export async function jupyterOutputsOf(
  { cell, revision }: NumberedCell,
  { loadOutputs, outputs }: Document,
): Promise<Cell["jupyterOutputs"]> {
  if (cell.jupyterOutputs || !loadOutputs || !outputs || !isCode(cell)) return cell.jupyterOutputs;
  const { id, branchId } = cell;
  const jupyterOutputs = await loadOutputs(cell);
  checkRecord("cell", { id, branchId, jupyterOutputs }, () => `at revision ${revision}`);
  return jupyterOutputs;
}

export async function loadCell(numbered: NumberedCell, document: Document): Promise<LoadedCell> {
  const { cell, revision } = numbered;
  const given = document.loadOutputs
    ? await jupyterOutputsOf(numbered, document)
    : cell.jupyterOutputs;
  const hasOutputs = document.outputs && isCode(cell);
  let outputs = hasOutputs ? (given ?? textOutputs(cell, document)) : [];
  if (hasOutputs && !given && cell.figures?.length) {
    outputs = outputs.concat(await figureOutputs(cell, document));
  }
  const hasNumber = !given || cell.index != null || cell.status != null;
  return document.masks.within(numbered, (mask) => ({
    cell,
    revision,
    code: mask(cell.code ?? ""),
    outputs: maskOutputs(outputs, mask),
    prompt: hasNumber ? Math.max(given ? 0 : 1, cell.index ?? revision) : null,
    warning: mask(cell.warning || undefined),
    metadata: mask(cell.jupyterMetadata),
    attachments:
      cell.jupyterAttachments &&
      mapValues(cell.jupyterAttachments, (bundle) => maskBundle(bundle, mask)),
    files: {
      figures: mask(cell.figures) ?? [],
      read: mask(cell.filesRead) ?? [],
      written: mask(cell.filesWritten) ?? [],
    },
    isJupyter: Boolean(given),
  }));
}
