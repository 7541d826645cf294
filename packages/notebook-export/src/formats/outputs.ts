import { strFromU8 } from "fflate";
import { NotebookExportError, quote } from "../errors.ts";
import type { Cell } from "../history/records.ts";
import type { Figure } from "../options.ts";
import type { Document } from "./document.ts";
import { summarizeError } from "./error-summary.ts";
import { type Json, type JsonObject, Lines } from "./jupyter-json.ts";
import { linesWithoutTerminators } from "./text.ts";

const RASTER_TYPES = new Set(["image/png", "image/jpeg", "image/gif"]);
const MAX_FIGURE_BYTES = 256 * 2 ** 20;

export function textOutputs(cell: Cell, { producer }: Document): Json[] {
  const outputs: Json[] = [];
  for (const name of ["stdout", "stderr"] as const) {
    const text = cell[name];
    if (text) outputs.push({ name, output_type: "stream", text: new Lines(text) });
  }
  if (cell.error) {
    const traceback = linesWithoutTerminators(cell.error);
    const { ename, evalue } = summarizeError(traceback, `${producer.name}CellError`);
    outputs.push({ ename, evalue, output_type: "error", traceback });
  }
  return outputs;
}

export async function figureOutputs(cell: Cell, document: Document): Promise<Json[]> {
  const outputs: Json[] = [];
  const unloaded: string[] = [];
  for (const name of cell.figures ?? []) {
    const figure = await document.loadFigure?.(name, cell);
    const image = figure && imageData(figure, name, cell);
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

function imageData({ mimeType, data }: Figure, name: string, cell: Cell): JsonObject | undefined {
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
    return { [type]: new Lines(typeof data === "string" ? data : new TextDecoder().decode(data)) };
  }
  if (!RASTER_TYPES.has(type)) return undefined;
  return { [type]: typeof data === "string" ? data : btoa(strFromU8(data, true)) };
}

function displayData(caption: string, image?: JsonObject): Json {
  const data = { ...image, "text/plain": new Lines(caption) };
  return { data, metadata: {}, output_type: "display_data" };
}
