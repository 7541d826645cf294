import * as z from "zod";
import { toDotPath } from "zod/v4/core";
import { NotebookExportError, quote } from "../errors.ts";
import { jsonObject, outputSchema } from "./jupyter.ts";

/** Keeps the longest line, with every character escaped, inside one JavaScript string. */
const MAX_TEXT_LENGTH = 64 * 2 ** 20;

const optionalString = z.string().nullish();
const optionalInt = z.int().nullish();
const optionalText = z.string().max(MAX_TEXT_LENGTH).nullish();
const optionalNames = z.array(z.string()).nullish();

// Cursors are checked where projection reads them, so that damage elsewhere does no harm.
const cursor = z.custom<number>().optional();

const schemas = {
  branch: z.object({
    id: z.string(),
    /** Its newest checkpoint. */
    headId: optionalString,
    /** A branch or checkpoint that names another session is treated as absent. */
    sessionId: optionalString,
  }),
  checkpoint: z.object({
    id: z.string(),
    branchId: z.string(),
    parentId: optionalString,
    sessionId: optionalString,
    revert: z
      .object({
        targetId: z.string(),
        undoId: optionalString,
        resumeCellCursor: cursor.nullable(),
        resumeMessageCursor: cursor.nullable(),
      })
      .nullish(),
  }),
  cell: z.object({
    id: optionalString,
    branchId: z.string(),
    /** Orders the cells, and rises from 1 across the session. */
    revision: optionalInt,
    /** The prompt number. */
    index: optionalInt,
    cellType: z.enum(["code", "markdown", "raw"]).nullish(),
    /** Default: `python`. */
    language: optionalString,
    /** The source of every type of cell. */
    code: optionalText,
    stdout: optionalText,
    stderr: optionalText,
    error: optionalText,
    status: z
      .string()
      .toLowerCase()
      .pipe(z.enum(["ok", "error", "interrupted", "timeout", "crashed"]))
      .nullish(),
    origin: optionalString,
    kernelId: optionalString,
    generationId: optionalString,
    /** In milliseconds since 1970. */
    createdAt: optionalInt,
    /** Names for `loadFigure`. */
    figures: optionalNames,
    filesRead: optionalNames,
    filesWritten: optionalNames,
    /** Added to the tags in the notebook, such as `raises-exception`. */
    tags: z.array(z.string().regex(/^[^,]+$/, "expected a non-empty tag without commas")).nullish(),
    /** A sentence of plain text that every format shows with the cell. */
    warning: optionalText,
    /** If present, these replace `stdout`, `stderr`, `error` and `figures`. */
    jupyterOutputs: z.array(outputSchema).readonly().nullish(),
    /** The files of a Markdown or raw cell: `{ name: { mimeType: base64 } }`. */
    jupyterAttachments: z.record(z.string(), jsonObject).nullish(),
    jupyterMetadata: jsonObject.nullish(),
  }),
  message: z.object({
    id: z.string(),
    branchId: z.string(),
    seq: z.int(),
    // The report skips malformed entries, since a message is never the point of an export.
    inputs: z.array(z.custom<{ name: string; versionId?: string | null }>()).nullish(),
  }),
  history: z.object({
    sessionId: z.string(),
    branches: z.array(z.unknown()).nullish(),
    checkpoints: z.array(z.unknown()).nullish(),
    cells: z.array(z.unknown()),
    messages: z.array(z.unknown()).nullish(),
    jupyterMetadata: jsonObject.nullish(),
  }),
};

export type RecordKind = keyof typeof schemas;
export type Branch = z.infer<typeof schemas.branch>;
export type Checkpoint = z.infer<typeof schemas.checkpoint> & {
  /** Covers the cells up to this `revision`, or `index` for a cell without one. */
  cellCursor: number;
  /** Covers the messages whose `seq` is below it. */
  messageCursor: number;
};
export type Cell = z.infer<typeof schemas.cell>;
export type Message = z.infer<typeof schemas.message>;

/** A whole session as plain data. `C` and `M` let rows keep the host's own fields. */
export interface History<C extends Cell = Cell, M extends Message = Message> {
  /** Also the id of the root branch. */
  sessionId: string;
  branches?: readonly Branch[] | null;
  checkpoints?: readonly Checkpoint[] | null;
  cells: readonly C[];
  messages?: readonly M[] | null;
  /** The metadata of the notebook as a whole. */
  jupyterMetadata?: Record<string, unknown> | null;
}

export function cellPosition(cell: Cell): number {
  return cell.revision ?? cell.index ?? 0;
}

export function isRecord(kind: RecordKind, record: unknown): boolean {
  return schemas[kind].safeParse(record).success;
}

/** Throws `invalid_record` for the first bad field. `place` locates a record that has no id. */
export function checkRecord(kind: RecordKind, record: unknown, place?: () => string): void {
  const issue = schemas[kind].safeParse(record).error?.issues[0];
  if (!issue) return;
  const id = (record as { id?: unknown } | null | undefined)?.id;
  const recordId = typeof id === "string" ? id : undefined;
  const field = toDotPath(issue.path) || undefined;
  const subject = [kind, recordId === undefined ? place?.() : quote(recordId)].join(" ").trim();
  const problem = issue.message.replace(/^Invalid (input|option): /, "");
  throw new NotebookExportError(
    "invalid_record",
    `${subject}${field ? `, field ${field}` : ""}: ${problem}`,
    { recordId, field },
  );
}

export function checkId(name: string, id: unknown): asserts id is string {
  if (typeof id === "string" && id.trim() !== "") return;
  const message = `${name} must be a non-blank string, got ${quote(id)}`;
  throw new NotebookExportError("invalid_argument", message, { field: name });
}
