export { AtifExportError, type AtifExportErrorCode } from "./errors.ts";
export { type ExportResult, exportTrajectory } from "./export/export.ts";
export type { ExportTrajectoryOptions } from "./export/options.ts";
export type {
  ConversationRecords,
  MessageRecord,
  ToolStepRecord,
  TurnRecord,
  UsageRecord,
  VoiceResponseRecord,
  VoiceSessionRecord,
} from "./export/records.ts";
export type { Finding, RuleId } from "./finding.ts";
export { type RedactOptions, redactTrajectory } from "./redact/redact.ts";
export { type NamedRun, runsCsv } from "./runs/csv.ts";
export {
  type ChatMessage,
  type DatasetOptions,
  type DatasetResult,
  type TrainingExample,
  trainingExamples,
} from "./runs/dataset.ts";
export { type Ending, type RunSummary, summarizeRun, sumRuns } from "./runs/summary.ts";
export {
  type Agent,
  agentSchema,
  type ContentPart,
  contentPartSchema,
  type FinalMetrics,
  finalMetricsSchema,
  type Metrics,
  metricsSchema,
  type ObservationResult,
  observationResultSchema,
  type Step,
  type SubagentRef,
  stepSchema,
  subagentRefSchema,
  type ToolCall,
  type Trajectory,
  toolCallSchema,
  trajectorySchema,
} from "./schema.ts";
export { type TrajectoryStats, trajectoryStats } from "./stats.ts";
export type { TextSource } from "./text-source.ts";
export type { ValidateOptions } from "./validate/findings.ts";
export {
  parseTrajectory,
  type Validation,
  validateJson,
  validateTrajectory,
} from "./validate/validate.ts";
export type { Warning, WarningCode } from "./warnings.ts";
export { stringifyTrajectory, trajectoryChunks, type WriteOptions } from "./write.ts";
