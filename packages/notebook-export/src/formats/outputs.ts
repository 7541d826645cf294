import { strFromU8 } from "fflate";
import { NotebookExportError, quote } from "../errors.ts";
import type { JupyterOutput, MimeBundle } from "../history/jupyter.ts";
import type { Cell } from "../history/records.ts";
import type { Document } from "./document.ts";
import { summarizeError } from "./error-summary.ts";
import { linesWithoutTerminators } from "./text.ts";

const RASTER_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);
const MAX_FIGURE_BYTES = 256 * 2 ** 20;

/** Jupyter's form of a cell's `stdout`, `stderr` and `error`. */
export function textOutputs(cell: Cell, { producer }: Document): JupyterOutput[] {
  const outputs: JupyterOutput[] = [];
  for (const name of ["stdout", "stderr"] as const) {
    const text = cell[name];
    if (text) outputs.push({ name, output_type: "stream", text });
  }
  if (cell.error) {
    const traceback = linesWithoutTerminators(cell.error);
    const { ename, evalue } = summarizeError(traceback, `${producer.name}CellError`);
    outputs.push({ ename, evalue, output_type: "error", traceback });
  }
  return outputs;
}

export async function figureOutputs(cell: Cell, document: Document): Promise<JupyterOutput[]> {
  const outputs: JupyterOutput[] = [];
  const unloaded: string[] = [];
  for (const name of cell.figures ?? []) {
    const image = await loadImage(name, cell, document);
    if (image) {
      outputs.push(displayData(name, image));
    } else {
      unloaded.push(name);
      if (document.loadFigure) document.warnings.add("figure_unavailable", cell);
    }
  }
  if (unloaded.length > 0) {
    outputs.push(displayData(`[${document.producer.name} artifacts] ${unloaded.join(", ")}`));
  }
  return outputs;
}

export async function loadImage(
  name: string,
  cell: Cell,
  document: Document,
): Promise<MimeBundle | undefined> {
  const figure = await document.loadFigure?.(name, cell);
  if (!figure) return undefined;
  const { mimeType, data } = figure;
  const subject = `figure ${quote(name)}`;
  const details = { recordId: cell.id ?? undefined, field: "figures" };
  if (typeof mimeType !== "string" || !(typeof data === "string" || ArrayBuffer.isView(data))) {
    const message = `${subject}: loadFigure must give a mimeType, and data as bytes or a string`;
    throw new NotebookExportError("invalid_argument", message, details);
  }
  if (data.length > MAX_FIGURE_BYTES) {
    const message = `${subject} has ${data.length} bytes; the limit is ${MAX_FIGURE_BYTES}`;
    throw new NotebookExportError("too_large", message, details);
  }
  const type = mimeType.replace(/;.*/s, "").trim().toLowerCase();
  if (type === "image/svg+xml") {
    return { [type]: typeof data === "string" ? data : new TextDecoder().decode(data) };
  }
  if (!RASTER_TYPES.has(type)) return undefined;
  return { [type]: typeof data === "string" ? data : btoa(strFromU8(data, true)) };
}

function displayData(caption: string, image?: MimeBundle): JupyterOutput {
  const data = { ...image, "text/plain": caption };
  return { data, metadata: {}, output_type: "display_data" };
}
