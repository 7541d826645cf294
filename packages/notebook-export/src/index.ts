export type { BundleManifest } from "./bundle/manifest.ts";
export {
  type BundleIssue,
  type BundleVerdict,
  type VerifyBundleOptions,
  verifyBundle,
} from "./bundle/verify.ts";
export { NotebookExportError, type NotebookExportErrorCode } from "./errors.ts";
export {
  type ExportDescriptor,
  type ExportResult,
  type ExportStream,
  exportHistory,
  streamHistory,
} from "./export.ts";
export type { ExportWarning } from "./formats/document.ts";
export {
  applyChange,
  type HistoryChange,
  type PlanCheckpointOptions,
  type PlanForkOptions,
  type PlanRevertOptions,
  type PlanUndoOptions,
  planCheckpoint,
  planFork,
  planRevert,
  planUndo,
} from "./history/changes.ts";
export type { JupyterOutput } from "./history/jupyter.ts";
export { type ProjectBranchOptions, type Projection, projectBranch } from "./history/projection.ts";
export type { Branch, Cell, Checkpoint, History, Message } from "./history/records.ts";
export type { HistoryStore } from "./history/store.ts";
export { type ImportNotebookOptions, importNotebook } from "./import.ts";
export type {
  ExportFormat,
  ExportHistoryOptions,
  Figure,
  Producer,
  ReportSummary,
} from "./options.ts";
export { type NotebookIssue, type NotebookVerdict, validateNotebook } from "./validate.ts";
