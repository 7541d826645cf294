// The record's format. Any change but a new optional field needs a new version of it.
import type { Checkpoint as HistoryCheckpoint } from "@benchwork/notebook-export";
import type { CellResult, RuntimeTargetReceipt } from "@benchwork/runtime-registry";
import * as z from "zod";

export const languageSchema = z.enum(["python", "r"]);
const text = z.string();
const names = z.array(text);
const object = z.record(text, z.unknown());
/** Another package made it, and defines its fields. */
const foreign = <T>(): z.ZodType<T> => z.custom<T>((value) => value instanceof Object);

const unsavedSchema = z.object({ language: languageSchema.optional(), name: text, reason: text });
/** A variable, or without a language a file, that a snapshot lacks. */
export type Unsaved = z.infer<typeof unsavedSchema>;

const lossSchema = z.enum(["crash", "restart", "runtime", "sandbox", "branch", "reopened"]);
/** Why the kernels lack the variables of cells that the branch shows. */
export type Loss = z.infer<typeof lossSchema>;

const stateSchema = z.object({
  /** Snapshots. One is absent if that part could not be saved, and `problem` says why. */
  variables: text.optional(),
  files: text.optional(),
  problem: text.optional(),
  unsaved: z.array(unsavedSchema),
  /** The last cell that the kernels had run, as in a cell's `after`. */
  lastCell: z.int(),
  loss: lossSchema.optional(),
  isSandboxed: z.boolean(),
  /** The id of each language's runtime. */
  runtimes: z.partialRecord(languageSchema, text).optional(),
});
/** The variables and files at one point of the history. */
export type SavedState = z.infer<typeof stateSchema>;

export interface Checkpoint extends HistoryCheckpoint {
  label?: string;
  state?: SavedState;
  /** How many cells and notes it shows. */
  cellCount: number;
}

const settingsSchema = z.object({
  title: text.optional(),
  workspace: text.optional(),
  /** The id under which the registry keeps the runtimes and snapshots. */
  runtimeSession: text.optional(),
  /** Set once an agent has worked here, until the person leaves the sandbox. */
  isSandboxed: z.boolean().optional(),
  /** The person agreed that agents may run cells where no sandbox can be had. */
  trustsAgents: z.boolean().optional(),
  /** That of the last notebook file that was run here. */
  jupyterMetadata: object.optional(),
  /** During a move or a replay: the snapshot whose files the workspace must end with. */
  pendingFiles: text.nullable().optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

/** An agent's name, and the `seq` of the call that it was making. Both are absent for the person. */
const author = { agent: text.optional(), call: z.int().optional() };

/** `skipped` cells came from a notebook file, and did not run here. */
const statusSchema = z.enum([
  ...["running", "skipped", "ok", "error"],
  ...["interrupted", "timeout", "cancelled", "crashed"],
] as const);

const sourceSchema = z.object({
  /** Cells and notes count from 1, in the order in which they were added. */
  number: z.int().min(1),
  cellType: z.enum(["code", "markdown", "raw"]),
  /** A note without one belongs to both languages' notebooks. */
  language: languageSchema.optional(),
  code: text,
  status: statusSchema,
  ...author,
  /** Marks a note that is part of the talk with an agent, and no finding. */
  role: z.enum(["task", "remark"]).optional(),
  /** The cell whose place it takes, or that it stands above. Otherwise it goes last. */
  replaces: z.int().optional(),
  above: z.int().optional(),
  /** The cell that the kernels had run just before: 0 for none, and -1 if they had lost something. */
  after: z.int().optional(),
  /** A snapshot of the files as it found them, taken if they were not as the last cell left them. */
  filesBefore: text.optional(),
  jupyterId: text.optional(),
  jupyterMetadata: object.optional(),
  jupyterAttachments: z.record(text, object).optional(),
});
export type CellSource = z.infer<typeof sourceSchema>;

export const resultSchema = z.object({
  number: z.int(),
  status: statusSchema,
  target: foreign<RuntimeTargetReceipt>().optional(),
  kernelId: text.optional(),
  durationMs: z.number().optional(),
  truncated: z.boolean().optional(),
  outcomeUnknown: z.literal(true).optional(),
  pages: foreign<NonNullable<CellResult["pages"]>>().optional(),
  displayIds: z.record(text, z.array(z.int())).optional(),
  displayUpdates: foreign<NonNullable<CellResult["displayUpdates"]>>().optional(),
  effects: z.object({ reads: names, writes: names, opened: names, named: names }).optional(),
  files: z.object({ created: names, changed: names, deleted: names }).optional(),
  /** Of the files that it wrote, by path. */
  digests: z.record(text, text).optional(),
  /** Corrects the cell's own, if its kernel turned out to have ended. */
  after: z.int().optional(),
});

/** `thread` is the `seq` of the question that a sub-agent's entry helps to answer. */
const thread = z.int().optional();

const stamp = z.object({
  /** Its place in the record, from 0. */
  seq: z.int(),
  /** In milliseconds since 1970. */
  at: z.number(),
  branchId: text,
});
const entry = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...stamp.shape, ...shape });

/** `outputSize` is the length of the outputs' JSON, which a store keeps apart. */
const outputSize = z.int().optional();

export const entrySchema = z.discriminatedUnion("type", [
  entry("settings", { settings: settingsSchema }),
  entry("cell", { ...sourceSchema.shape, outputSize }),
  entry("result", { ...resultSchema.shape, outputSize }),
  /** The latest cell was refused, and gives its number back. */
  entry("withdrawal", { number: z.int() }),
  entry("drop", { number: z.int(), ...author }),
  /** A checkpoint or a move. `left` is the state of the branch that it leaves. */
  entry("change", {
    text,
    ...author,
    branch: z.object({ id: text, headId: text.nullish() }),
    checkpoints: z.array(foreign<Checkpoint>()),
    left: stateSchema.optional(),
    pendingFiles: text.optional(),
  }),
  /** The kernels were saved and stopped. */
  entry("pause", { state: stateSchema }),
  entry("citation", { name: text, versionId: text }),
  entry("event", { text, extra: object.optional() }),
  /** `above` is the `seq` of the first call that it led to, if that was on record before it. */
  entry("prompt", {
    kind: z.enum(["task", "question", "instructions"]),
    text,
    ...author,
    above: z.int().optional(),
    extra: object.optional(),
  }),
  entry("call", { name: text, input: z.unknown(), agent: text.optional(), thread }),
  entry("answer", { call: z.int(), text, isError: z.boolean() }),
  /** One reply of a model, or a sub-agent's whole answer. */
  entry("reply", {
    text,
    calls: z.array(z.int()),
    agent: text.optional(),
    thread,
    model: text.optional(),
    reasoning: text.optional(),
    requests: z.int().optional(),
    usage: z
      .object({ inputTokens: z.int(), outputTokens: z.int(), cachedInputTokens: z.int() })
      .partial()
      .optional(),
    extra: object.optional(),
  }),
]);

export type Entry = z.infer<typeof entrySchema>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;
/** An entry before the record has given it its place. */
export type Draft<Type extends Entry["type"] = Entry["type"]> = {
  [Each in Type]: Omit<EntryOf<Each>, keyof z.infer<typeof stamp>>;
}[Type];

/** A cell or note, with its result once it has one. */
export type Cell = CellSource &
  z.infer<typeof resultSchema> &
  z.infer<typeof stamp> & { outputSize?: number; resultSeq?: number };

export type CodeCell = Cell & { language: z.infer<typeof languageSchema> };

/** A cell that hung or ended its kernel would do so again, so nothing runs it a second time. */
export const isRepeatable = (cell: Cell): cell is CodeCell =>
  cell.cellType === "code" &&
  (cell.status === "ok" || cell.status === "error") &&
  !cell.outcomeUnknown;
