import type { Chunks } from "../bytes.ts";
import type { Cell } from "../history/records.ts";
import { CellIds } from "./cell-ids.ts";
import { type Document, languageOf, type NumberedCell, statusOf } from "./document.ts";
import { type Json, JupyterJsonWriter, Lines, sortKeys } from "./jupyter-json.ts";
import { figureOutputs, textOutputs } from "./outputs.ts";

const KERNELS = {
  python: { title: "Python", kernel: "python3", name: "python", type: "x-python", extension: "py" },
  r: { title: "R", kernel: "ir", name: "R", type: "x-r-source", extension: "r" },
};

export type NotebookLanguage = keyof typeof KERNELS;

export function hasNotebook(cell: Cell): boolean {
  return Object.hasOwn(KERNELS, languageOf(cell));
}

/** An nbformat 4.5 notebook, in the bytes that Jupyter itself would save. */
export async function* writeNotebook(document: Document, language: NotebookLanguage): Chunks {
  const { warnings } = document;
  const out = new JupyterJsonWriter();
  const ids = new CellIds();
  let isEmpty = true;

  out.write('{\n "cells": ');
  for (const numbered of document.cells) {
    const { cell, revision } = numbered;
    if (languageOf(cell) !== language) continue;

    const wantedId = warnings.wellFormed(cell.id || `export-${revision}`, cell);
    const id = ids.claim(wantedId);
    if (id !== wantedId) warnings.add("id_rewritten", cell);

    let outputs = document.outputs ? textOutputs(cell, document) : [];
    if (document.outputs && cell.figures?.length) {
      outputs = outputs.concat(await figureOutputs(cell, document));
    }
    const repair = (text: string): string => warnings.wellFormed(text, cell);
    out.write(`${isEmpty ? "[" : ","}
  {
   "cell_type": "code",
   "execution_count": ${document.outputs ? Math.max(1, cell.index ?? revision) : null},
   "id": "${id}",
   "metadata": {${cellMetadata(numbered, document.producer.namespace, repair)}
   },
   "outputs": `);
    out.json(outputs, 3, repair);
    out.ascii(',\n   "source": ');
    out.json(new Lines(cell.code ?? ""), 3, repair);
    out.ascii("\n  }");
    isEmpty = false;
    if (out.hasChunks) yield* out.take();
  }
  out.write(`${isEmpty ? "[" : "\n "}],\n "metadata": `);
  out.json(notebookMetadata(document, language), 1, (text) => warnings.wellFormed(text));
  out.write(',\n "nbformat": 4,\n "nbformat_minor": 5\n}\n');
  yield* out.end();
}

/** A template, because this block is a quarter of a typical notebook and always has one shape. */
function cellMetadata(
  { cell, revision }: NumberedCell,
  namespace: string,
  repair: (text: string) => string,
): string {
  const text = (value: string | null | undefined): string =>
    value == null ? "null" : JSON.stringify(repair(value));
  const list = (values: readonly string[] | null | undefined): string =>
    values?.length ? `[\n      ${values.map(text).join(",\n      ")}\n     ]` : "[]";
  const provenance = `
    "${namespace}": {
     "cell_index": ${cell.index ?? null},
     "created_at": ${cell.createdAt ?? null},
     "figures": ${list(cell.figures)},
     "files_read": ${list(cell.filesRead)},
     "files_written": ${list(cell.filesWritten)},
     "generation_id": ${text(cell.generationId)},
     "history_is_read_only": true,
     "kernel_id": ${text(cell.kernelId)},
     "origin": ${text(cell.origin)},
     "producing_cell_id": ${text(cell.id)},
     "state_revision": ${revision},
     "status": ${text(statusOf(cell))}
    }`;
  if (!cell.error) return provenance;
  // The tag lets nbclient and nbconvert carry on past a failure that the history recorded.
  const tags = `
    "tags": [
     "raises-exception"
    ]`;
  return namespace < "tags" ? `${provenance},${tags}` : `${tags},${provenance}`;
}

function notebookMetadata(document: Document, language: NotebookLanguage): Json {
  const { title, kernel, name, type, extension } = KERNELS[language];
  const { producer } = document;
  return sortKeys({
    [producer.namespace]: {
      branch_id: document.branchId,
      history_is_read_only: true,
      language,
      session_id: document.sessionId,
    },
    kernelspec: {
      display_name: `${title} (${producer.name} export)`,
      language: name,
      name: kernel,
    },
    language_info: { file_extension: `.${extension}`, mimetype: `text/${type}`, name },
  });
}
