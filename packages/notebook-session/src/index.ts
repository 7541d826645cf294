export type { ExportOptions } from "./documents/export.ts";
export type { TrajectoryOptions } from "./documents/trajectory.ts";
export { NotebookError } from "./errors.ts";
export type { HandOver, HandOverOptions } from "./hand-over/hand-over.ts";
export { describeProof, type Proof } from "./hand-over/proof.ts";
export { type VerifyOptions, verify } from "./hand-over/verify.ts";
export type { CellOptions, RanCell } from "./live/cells.ts";
export type { Recovery } from "./live/jobs.ts";
export type { Moved } from "./live/moves.ts";
export type { FileReport } from "./live/notebook-file.ts";
export type { Caller } from "./live/parts.ts";
export { KernelPool, type KernelPoolOptions } from "./live/pool.ts";
export type { Progress } from "./live/queue.ts";
export type { ModelRun, ModelStep, RecordOptions } from "./live/record-run.ts";
export { describeReplay, type ReplayReport } from "./live/replay.ts";
export { gapsIn, type RestoreReport, restoreFindings, restoreHeadline } from "./live/states.ts";
export type { Notebook, NotebookEvent } from "./notebook.ts";
export {
  listSessions,
  type OpenNotebookOptions,
  openNotebook,
  type SessionSummary,
} from "./open.ts";
export type {
  Cell,
  Checkpoint,
  Draft,
  Entry,
  EntryOf,
  Loss,
  SavedState,
} from "./record/entries.ts";
export { createFolderStore } from "./record/folder-store.ts";
export { type CellWithOutputs, type History, staleCells } from "./record/history.ts";
export { createMemoryStore, localClaims, type NotebookStore } from "./record/store.ts";
export { type RunFileOptions, runNotebookFile } from "./run-file.ts";
export { enableNamed, isUnder, suggestRuntime } from "./runtimes.ts";
export { type WriteOptions, writeDocuments } from "./write-documents.ts";
