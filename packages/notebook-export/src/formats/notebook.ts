import { type Chunks, ChunkWriter } from "../bytes.ts";
import type { Cell } from "../history/records.ts";
import { CellIds } from "./cell-ids.ts";
import { type Document, languageOf, type NumberedCell, statusOf } from "./document.ts";
import { type Json, Lines, sortKeys, writeJson } from "./jupyter-json.ts";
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
  const out = new ChunkWriter();
  const ids = new CellIds();
  let isEmpty = true;

  out.write('{\n "cells": [');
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
    const json = {
      cell_type: "code",
      execution_count: document.outputs ? Math.max(1, cell.index ?? revision) : null,
      id,
      metadata: cellMetadata(numbered, document.producer.namespace),
      outputs,
      source: new Lines(cell.code ?? ""),
    };
    out.write(isEmpty ? "\n  " : ",\n  ");
    writeJson(out, json, "\n  ", (text) => warnings.wellFormed(text, cell));
    isEmpty = false;
    if (out.hasChunks) yield* out.take();
  }
  out.write(`${isEmpty ? "" : "\n "}],\n "metadata": `);
  writeJson(out, notebookMetadata(document, language), "\n ", (text) => warnings.wellFormed(text));
  out.write(',\n "nbformat": 4,\n "nbformat_minor": 5\n}\n');
  yield* out.end();
}

function cellMetadata({ cell, revision }: NumberedCell, namespace: string): Json {
  const metadata = {
    [namespace]: {
      cell_index: cell.index ?? null,
      created_at: cell.createdAt ?? null,
      figures: cell.figures ?? [],
      files_read: cell.filesRead ?? [],
      files_written: cell.filesWritten ?? [],
      generation_id: cell.generationId ?? null,
      history_is_read_only: true,
      kernel_id: cell.kernelId ?? null,
      origin: cell.origin ?? null,
      producing_cell_id: cell.id ?? null,
      state_revision: revision,
      status: statusOf(cell) ?? null,
    },
  };
  // The tag lets nbclient and nbconvert carry on past a failure that the history recorded.
  return cell.error ? sortKeys({ ...metadata, tags: ["raises-exception"] }) : metadata;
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
