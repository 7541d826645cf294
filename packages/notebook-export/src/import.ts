import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { NotebookExportError, quote } from "./errors.ts";
import type { ExportWarning } from "./formats/document.ts";
import {
  isJsonType,
  type JupyterOutput,
  jsonObject,
  kernelLanguage,
  type MimeBundle,
  mapValues,
  multiline,
  outputSchema,
  textOf,
} from "./history/jupyter.ts";
import { type Cell, checkId, type History } from "./history/records.ts";
import { parseJson } from "./json.ts";
import { upgradeVersion3, version3Schema } from "./nbformat3.ts";

export interface ImportNotebookOptions {
  /** Default: `notebook`. */
  sessionId?: string | null;
}

const LATEST_MINOR = 5;
const CELL_TYPES = ["code", "markdown", "raw"] as const;
const NOTEBOOK_FIELDS = ["nbformat", "nbformat_minor", "metadata", "cells"];
const CELL_FIELDS = "id cell_type source metadata attachments execution_count outputs".split(" ");
const OUTPUT_FIELDS = new Map<string, string[]>(
  outputSchema.options.map(({ shape }) => [shape.output_type.value, Object.keys(shape)]),
);

type Warn = (code: ExportWarning["code"], detail: string) => void;

// Looser than `validateNotebook`: Jupyter opens files with missing or surplus fields, too.
const notebookSchema = z.object({
  nbformat_minor: z.number().nullish(),
  metadata: jsonObject.nullish(),
  cells: z.array(
    z.looseObject({
      cell_type: z.string(),
      source: multiline.nullish(),
      metadata: z.looseObject({ tags: z.array(z.string()).nullish() }).nullish(),
      attachments: z.record(z.string(), jsonObject).nullish(),
      execution_count: z.int().nullish(),
      outputs: z.array(z.looseObject({ output_type: z.string() })).nullish(),
    }),
  ),
});

type NotebookCell = z.infer<typeof notebookSchema>["cells"][number];

/** Turns a notebook of format 3 or 4, given parsed, as text or as bytes, into a one-branch history. */
export function importNotebook(
  input: unknown,
  options: ImportNotebookOptions = {},
): History & { warnings: ExportWarning[] } {
  const sessionId = options.sessionId ?? "notebook";
  checkId("sessionId", sessionId);
  const isEncoded =
    typeof input === "string" || ArrayBuffer.isView(input) || input instanceof ArrayBuffer;
  let json = isEncoded ? parseJson(input, "the notebook") : input;
  const version = (json as { nbformat?: unknown } | null | undefined)?.nbformat;
  if (version === 3) json = upgradeVersion3(checked(version3Schema, json, []));
  else if (version !== 4) {
    const advice = version === 2 ? "; `jupyter nbconvert --to notebook` upgrades it" : "";
    throw invalid(["nbformat"], `expected 3 or 4, got ${quote(version)}${advice}`);
  }
  const notebook = checked(notebookSchema, json, []);
  const jupyterMetadata = notebook.metadata ?? {};
  const language = kernelLanguage(jupyterMetadata) ?? "python";
  const isFuture = (notebook.nbformat_minor ?? 0) > LATEST_MINOR;
  const warnings: ExportWarning[] = [];
  warnOfOtherFields(notebook, NOTEBOOK_FIELDS, (code, detail) => warnings.push({ code, detail }));
  const cells = notebook.cells.map((cell, at) => {
    const id = typeof cell.id === "string" && cell.id ? cell.id : `cell-${at + 1}`;
    const warn: Warn = (code, detail) => warnings.push({ code, cellId: id, detail });
    const content = contentOf(cell, ["cells", at], isFuture, warn);
    return { id, branchId: sessionId, revision: at + 1, language, ...content };
  });
  return { sessionId, cells, jupyterMetadata, warnings };
}

/** Exports are nbformat 4.5, which has no place for them. */
function warnOfOtherFields(object: object, known: string[], warn: Warn, owner = ""): void {
  for (const field of Object.keys(object))
    if (!known.includes(field)) warn("field_ignored", owner + field);
}

/** A later minor version may add kinds of cell and output. They are kept, wrapped in known kinds. */
function contentOf(
  cell: NotebookCell,
  path: PropertyKey[],
  isFuture: boolean,
  warn: Warn,
): Partial<Cell> {
  const code = textOf(cell.source) ?? "";
  if (isFuture && !CELL_TYPES.some((type) => type === cell.cell_type)) {
    warn("output_rewritten", `a ${quote(cell.cell_type)} cell became a raw one`);
    return { cellType: "raw", code, jupyterMetadata: { ...cell.metadata, original_cell: cell } };
  }
  const cellType = checked(z.enum(CELL_TYPES), cell.cell_type, [...path, "cell_type"]);
  warnOfOtherFields(cell, CELL_FIELDS, warn);
  const outputs = (cell.outputs ?? []).map((output, at): JupyterOutput => {
    const fields = OUTPUT_FIELDS.get(output.output_type);
    if (isFuture && !fields) {
      warn("output_rewritten", `a ${quote(output.output_type)} output became JSON`);
      return { output_type: "display_data", data: { "application/json": output }, metadata: {} };
    }
    const known = checked(outputSchema, output, [...path, "outputs", at]);
    warnOfOtherFields(output, fields ?? [], warn, `outputs[${at}].`);
    if (known.output_type === "stream") return { ...known, text: textOf(known.text) ?? "" };
    return known.output_type === "error" ? known : { ...known, data: joinLines(known.data) };
  });
  return {
    cellType,
    code,
    ...(cell.execution_count != null && { index: cell.execution_count }),
    ...((cellType === "code" || outputs.length > 0) && { jupyterOutputs: outputs }),
    ...(cell.attachments && { jupyterAttachments: mapValues(cell.attachments, joinLines) }),
    jupyterMetadata: cell.metadata ?? {},
  };
}

function joinLines(bundle: MimeBundle): MimeBundle {
  return mapValues(bundle, (value, type) => (isJsonType(type) ? value : (textOf(value) ?? value)));
}

/** Gives the value itself: zod's copy would lack any key named `__proto__`. */
function checked<T>(schema: z.ZodType<T>, value: unknown, path: PropertyKey[]): T {
  const issue = schema.safeParse(value).error?.issues[0];
  if (!issue) return value as T;
  throw invalid([...path, ...issue.path], issue.message.replace(/^Invalid (input|option): /, ""));
}

function invalid(path: PropertyKey[], problem: string): NotebookExportError {
  const field = toDotPath(path);
  const message = `the notebook, field ${field}: ${problem}`;
  return new NotebookExportError("invalid_notebook", message, { field });
}
