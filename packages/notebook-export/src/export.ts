import { writeBundle } from "./bundle/write.ts";
import { bytesOf, type Chunks, concatBytes, Digest, type Piece, type Pieces } from "./bytes.ts";
import { NotebookExportError } from "./errors.ts";
import {
  type Document,
  type ExportWarning,
  misplacedFields,
  Warnings,
} from "./formats/document.ts";
import { citedInputs } from "./formats/inputs.ts";
import { Masks } from "./formats/masks.ts";
import { belongsIn, hasNotebook, mainLanguage, writeNotebook } from "./formats/notebook.ts";
import { projectBranch } from "./history/projection.ts";
import type { Cell } from "./history/records.ts";
import { type HistorySource, strayCells } from "./history/store.ts";
import {
  type ExportFormat,
  type ExportHistoryOptions,
  fileStem,
  resolveFormat,
  resolvePackages,
  resolveProducer,
  resolveSummary,
  unknownOptions,
} from "./options.ts";

export interface ExportDescriptor {
  /** The session id's letters, numbers, `-` and `_`, up to 120 bytes, and the format's suffix. */
  filename: string;
  contentType: string;
  sizeBytes: number;
  /** Lower-case hex. */
  sha256: string;
  immutable: true;
  /** How many credentials were masked. */
  masked: number;
  warnings: ExportWarning[];
}

export interface ExportResult extends ExportDescriptor {
  data: Uint8Array<ArrayBuffer>;
}

/** Can be iterated once. The name and type come first, so that they can go into HTTP headers. */
export interface ExportStream extends AsyncIterable<Uint8Array> {
  filename: string;
  contentType: string;
  /** Available after the last chunk. */
  descriptor(): ExportDescriptor;
}

interface Writer {
  suffix: string;
  contentType: string;
  write(document: Document, stem: string): Pieces;
  /** For a format that has no place for some languages: whether it has one for this cell. */
  accepts?(document: Document): (cell: Cell) => boolean;
}

const WRITERS: Record<ExportFormat, Writer> = {
  python: {
    suffix: ".python.ipynb",
    contentType: "application/x-ipynb+json",
    write: (document) => writeNotebook(document, "python"),
    accepts: () => hasNotebook,
  },
  r: {
    suffix: ".r.ipynb",
    contentType: "application/x-ipynb+json",
    write: (document) => writeNotebook(document, "r"),
    accepts: () => hasNotebook,
  },
  ipynb: {
    suffix: ".ipynb",
    contentType: "application/x-ipynb+json",
    write: (document) => writeNotebook(document, mainLanguage(document)),
    accepts: (document) => belongsIn.bind(null, mainLanguage(document)),
  },
  html: {
    suffix: ".html",
    contentType: "text/html; charset=utf-8",
    async *write(document) {
      // Loaded on demand, so that notebooks never pay for the rendering libraries.
      yield* (await import("./formats/html.ts")).writeHtml(document);
    },
  },
  markdown: {
    suffix: ".md",
    contentType: "text/markdown; charset=utf-8",
    async *write(document) {
      yield* (await import("./formats/markdown.ts")).writeMarkdown(document);
    },
  },
  bundle: {
    suffix: ".notebooks.zip",
    contentType: "application/zip",
    write: writeBundle,
    accepts: () => hasNotebook,
  },
};

export async function exportHistory<C extends Cell>(
  source: HistorySource<C>,
  options: ExportHistoryOptions<C> = {},
): Promise<ExportResult> {
  const { pieces, describe } = await prepare(source, options);
  const all: Piece[] = [];
  for await (const piece of pieces) all.push(piece);
  const data = concatBytes(all);
  return { ...describe(new Digest().add(data)), data };
}

/** Projects and checks the history first, so a bad one rejects before any byte is written. */
export async function streamHistory<C extends Cell>(
  source: HistorySource<C>,
  options: ExportHistoryOptions<C> = {},
): Promise<ExportStream> {
  const { filename, contentType, pieces, describe } = await prepare(source, options);
  let descriptor: ExportDescriptor | undefined;
  async function* measure(): Chunks {
    const digest = new Digest();
    for await (const piece of pieces) {
      const chunk = bytesOf(piece);
      digest.add(chunk);
      yield chunk;
    }
    descriptor = describe(digest);
  }
  let isTaken = false;
  return {
    filename,
    contentType,
    [Symbol.asyncIterator]() {
      // A spent generator would give a retry an empty file, and no error.
      if (isTaken) throw new NotebookExportError("invalid_argument", "a stream can be read once");
      isTaken = true;
      return measure();
    },
    descriptor() {
      if (descriptor) return descriptor;
      throw new NotebookExportError("invalid_argument", "read the stream to its end first");
    },
  };
}

interface Prepared extends Pick<ExportDescriptor, "filename" | "contentType"> {
  pieces: Pieces;
  describe(digest: Digest): ExportDescriptor;
}

async function prepare<C extends Cell>(
  source: HistorySource<C>,
  options: ExportHistoryOptions<C>,
): Promise<Prepared> {
  const format = resolveFormat(options.format);
  const document = await loadDocument(source, options);
  const { suffix, contentType, write, accepts } = WRITERS[format];
  const isAccepted = accepts?.(document);
  for (const { cell } of document.cells) {
    if (isAccepted?.(cell) === false) document.warnings.add("unsupported_language", cell);
    for (const field of misplacedFields(cell)) document.warnings.add("field_ignored", cell, field);
  }
  const stem = fileStem(document.sessionId);
  const file = { filename: stem + suffix, contentType };
  return {
    ...file,
    pieces: write(document, stem),
    describe: (digest) => ({
      ...file,
      sizeBytes: digest.size,
      sha256: digest.sha256(),
      immutable: true,
      masked: document.masks.count,
      warnings: document.warnings.list,
    }),
  };
}

async function loadDocument<C extends Cell>(
  source: HistorySource<C>,
  options: ExportHistoryOptions<C>,
): Promise<Document> {
  const producer = resolveProducer(options.producer);
  const { cells, messages } = await projectBranch(source, options);
  const { filter, loadFigure, loadOutputs, plotlyScript, report, loadInput } = options;
  const warnings = new Warnings();
  const masks = new Masks(options.mask !== false);
  const masked = masks.within(source, (mask) => ({
    jupyterMetadata: mask(source.jupyterMetadata ?? {}),
    packages: mask(resolvePackages(options.packages)),
    summary: mask(resolveSummary(options.summary)),
  }));
  for (const name of unknownOptions(options)) warnings.add("unknown_option", undefined, name);
  for (const cell of strayCells(source)) warnings.add("unknown_branch", cell);
  return {
    sessionId: source.sessionId,
    branchId: options.branchId ?? source.sessionId,
    cells: cells
      .map((cell, at) => ({ cell, revision: Math.max(1, cell.revision ?? cell.index ?? at + 1) }))
      .filter(({ cell }) => !filter || filter(cell)),
    inputs: citedInputs(messages),
    ...masked,
    foldCode: options.foldCode,
    plotlyScript,
    report,
    loadInput,
    producer,
    outputs: options.outputs ?? true,
    // The formats only ever hand back the cells that were projected above.
    loadFigure: (loadFigure ?? undefined) as Document["loadFigure"],
    loadOutputs: loadOutputs as Document["loadOutputs"],
    warnings,
    masks,
  };
}
