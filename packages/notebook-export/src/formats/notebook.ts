import { ChunkWriter, type Pieces } from "../bytes.ts";
import {
  isJsonType,
  type JupyterOutput,
  kernelLanguage,
  type MimeBundle,
  mapValues,
  textOf,
} from "../history/jupyter.ts";
import type { Cell } from "../history/records.ts";
import { escapeHtml } from "../render/markup.ts";
import { CellIds } from "./cell-ids.ts";
import { type LoadedCell, loadCell } from "./cells.ts";
import { type Document, isCode, languageOf, statusOf, wasStopped } from "./document.ts";
import { plainText } from "./fences.ts";
import { jupyterJson, LongTexts, numberChange, sortKeys } from "./jupyter-json.ts";
import { splitLines } from "./text.ts";

const KERNELS = new Map([
  [
    "python",
    { title: "Python", kernel: "python3", name: "python", type: "x-python", suffix: "py" },
  ],
  ["r", { title: "R", kernel: "ir", name: "R", type: "x-r-source", suffix: "r" }],
]);

/** Jupyter saves these types as arrays of lines. */
const SAVED_AS_LINES = /^(text\/|image\/svg\+xml$|application\/javascript$)/;

/** Whether the cell is in the Python or the R notebook. */
export function hasNotebook(cell: Cell): boolean {
  return !isCode(cell) || KERNELS.has(languageOf(cell));
}

/** The language of the notebook that a history came from, or else of its first code cell. */
export function mainLanguage({ jupyterMetadata, cells }: Document): string {
  const first = cells.find(({ cell }) => isCode(cell))?.cell;
  return kernelLanguage(jupyterMetadata) ?? (first ? languageOf(first) : "python");
}

/** Prose goes into every notebook, unless it names Python or R. */
export function belongsIn(language: string, cell: Cell): boolean {
  if (isCode(cell)) return languageOf(cell) === language;
  return !cell.language || languageOf(cell) === language || !KERNELS.has(languageOf(cell));
}

/** An nbformat 4.5 notebook, laid out as Jupyter itself would save it. */
export async function* writeNotebook(document: Document, language: string): Pieces {
  const { warnings } = document;
  const out = new ChunkWriter();
  const ids = new CellIds();
  const images = new LongTexts();
  const metadata = notebookMetadata(document, language);
  warnOfNumbers(metadata, document);
  const notebook = { cells: [], metadata, nbformat: 4, nbformat_minor: 5 };
  // The cells are written one at a time, into the empty list of this frame.
  const frame = jupyterJson(notebook, 0, () => warnings.repaired());
  const listEnd = frame.indexOf("]");
  let isEmpty = true;

  out.write(frame.slice(0, listEnd));
  for (const numbered of document.cells) {
    const { cell, revision } = numbered;
    if (!belongsIn(language, cell)) continue;

    const wantedId = warnings.wellFormed(cell.id || `export-${revision}`, cell);
    const id = ids.claim(wantedId);
    if (id !== wantedId) warnings.add("id_rewritten", cell);

    const loaded = await loadCell(numbered, document);
    const value = notebookCell(loaded, id, images, document);
    if (loaded.isJupyter || loaded.metadata || loaded.attachments)
      warnOfNumbers(value, document, cell);
    out.write(isEmpty ? "\n  " : ",\n  ");
    const json = jupyterJson(value, 2, () => warnings.repaired(cell));
    images.write(json, out);
    isEmpty = false;
    if (out.hasChunks) yield* out.take();
  }
  out.write(`${isEmpty ? "" : "\n "}${frame.slice(listEnd)}\n`);
  yield* out.end();
}

function warnOfNumbers(value: unknown, { warnings }: Document, cell?: Cell): void {
  const change = numberChange(value);
  if (change) warnings.add("output_rewritten", cell, change);
}

function notebookCell(
  loaded: LoadedCell,
  id: string,
  images: LongTexts,
  document: Document,
): object {
  const { cell, code, warning } = loaded;
  const { namespace } = document.producer;
  const metadata = cellMetadata(loaded, namespace);
  const saveBundle = (bundle: MimeBundle): unknown =>
    savedBundle(bundle, images, () => document.warnings.add("output_rewritten", cell));
  if (!isCode(cell)) {
    const attachments = loaded.attachments && mapValues(loaded.attachments, saveBundle);
    const saved = sortKeys(attachments ?? undefined);
    const isWarned = warning && cell.cellType === "markdown";
    const source = splitLines(isWarned ? `> **Warning:** ${plainText(warning)}\n\n${code}` : code);
    return { attachments: saved, cell_type: cell.cellType, id, metadata, source };
  }
  const shown = warning && document.outputs ? [warningOutput(warning, namespace)] : [];
  return {
    cell_type: "code",
    execution_count: document.outputs ? loaded.prompt : null,
    id,
    metadata,
    outputs: [...shown, ...loaded.outputs].map((output) => savedOutput(output, saveBundle)),
    source: splitLines(code),
  };
}

/** As an output, the warning goes when the cell is run again. */
function warningOutput(warning: string, namespace: string): JupyterOutput {
  const text = `Warning: ${warning}`;
  const html = `<div class="alert alert-warning">${escapeHtml(text)}</div>`;
  const data = { "text/html": html, "text/plain": text };
  return { output_type: "display_data", data, metadata: { [namespace]: { warning: true } } };
}

/** Leaves out what a kernel sends but a file may not hold, such as `transient`. */
function savedOutput(output: JupyterOutput, saveBundle: (bundle: MimeBundle) => unknown): unknown {
  const { output_type } = output;
  if (output_type === "stream") {
    return { name: output.name, output_type, text: splitLines(textOf(output.text) ?? "") };
  }
  if (output_type === "error") {
    return { ename: output.ename, evalue: output.evalue, output_type, traceback: output.traceback };
  }
  return sortKeys({
    data: saveBundle(output.data),
    execution_count:
      output_type === "execute_result" ? (output.execution_count ?? null) : undefined,
    metadata: output.metadata ?? {},
    output_type,
  });
}

function savedBundle(bundle: MimeBundle, images: LongTexts, onRewrite: () => void): MimeBundle {
  return mapValues(bundle, (value, type) => {
    if (isJsonType(type) || value === undefined) return value;
    let text = textOf(value);
    if (text === undefined) {
      // nbformat allows only text under this type.
      text = JSON.stringify(sortKeys(value));
      onRewrite();
    }
    return SAVED_AS_LINES.test(type) ? splitLines(text) : images.hold(text);
  });
}

function cellMetadata(loaded: LoadedCell, namespace: string): unknown {
  const { cell, revision, files, metadata, warning } = loaded;
  const provenance = {
    cell_index: cell.index ?? null,
    created_at: cell.createdAt ?? null,
    figures: files.figures,
    files_read: files.read,
    files_written: files.written,
    generation_id: cell.generationId ?? null,
    history_is_read_only: true,
    kernel_id: cell.kernelId ?? null,
    origin: cell.origin ?? null,
    producing_cell_id: cell.id ?? null,
    state_revision: revision,
    status: statusOf(cell) ?? null,
    warning,
  };
  const added = [...(cell.tags ?? []), ...(isCode(cell) ? rerunTags(loaded) : [])];
  if (!metadata && added.length === 0) return { [namespace]: provenance };

  // Jupyter never saves `trusted`: a file may not vouch for itself.
  const { trusted: _, tags, ...own } = metadata ?? {};
  const ownTags = Array.isArray(tags) ? tags : undefined;
  return sortKeys({
    ...own,
    // A cell imported from an earlier export keeps that record until it is run again.
    [namespace]:
      (cell.status == null && Object.hasOwn(own, namespace) && own[namespace]) || provenance,
    tags: ownTags || added.length > 0 ? [...new Set([...(ownTags ?? []), ...added])] : undefined,
  });
}

/** With these, nbclient carries on past a recorded failure, and leaves out what never finished. */
function rerunTags({ cell, outputs, isJupyter }: LoadedCell): string[] {
  const { status, jupyterMetadata } = cell;
  const hasFailed =
    cell.error ||
    (isJupyter && statusOf(cell) === "error") ||
    // An imported cell has metadata and no status. Its tags stay as its author left them.
    ((status || !jupyterMetadata) &&
      (cell.jupyterOutputs ?? outputs).some((output) => output.output_type === "error"));
  const tags = hasFailed ? ["raises-exception"] : [];
  return wasStopped(cell) ? [...tags, "skip-execution"] : tags;
}

function notebookMetadata(document: Document, language: string): unknown {
  const { producer } = document;
  const { signature, orig_nbformat, orig_nbformat_minor, widgets, ...own } =
    document.jupyterMetadata;
  const kernel = KERNELS.get(language);
  const defaults = {
    kernelspec: kernel && {
      display_name: `${kernel.title} (${producer.name} export)`,
      language: kernel.name,
      name: kernel.kernel,
    },
    language_info: kernel
      ? { file_extension: `.${kernel.suffix}`, mimetype: `text/${kernel.type}`, name: kernel.name }
      : { name: language },
  };
  const isOwnKernel = kernelLanguage(own) === language;
  return sortKeys({
    ...(isOwnKernel ? { ...defaults, ...own } : { ...own, ...defaults }),
    // Saved widget state is output, too.
    widgets: document.outputs ? widgets : undefined,
    [producer.namespace]: {
      branch_id: document.branchId,
      history_is_read_only: true,
      language,
      session_id: document.sessionId,
    },
  });
}
