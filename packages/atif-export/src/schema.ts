import * as z from "zod";

export const SCHEMA_VERSIONS = [
  "ATIF-v1.0",
  "ATIF-v1.1",
  "ATIF-v1.2",
  "ATIF-v1.3",
  "ATIF-v1.4",
  "ATIF-v1.5",
  "ATIF-v1.6",
  "ATIF-v1.7",
  "ATIF-v1.8",
] as const;

/** Levels of subagents embedded in subagents. */
export const MAX_SUBAGENT_DEPTH = 50;

const freeForm = z.record(z.string(), z.unknown());
const extra = freeForm.nullish();
const text = z.string().nullish();
const integer = z.int().nullish();

export const imageSourceSchema = z.strictObject({
  media_type: z.enum(["image/jpeg", "image/png", "image/gif", "image/webp"]),
  path: z.string(),
});

export const audioSourceSchema = z.strictObject({
  media_type: z.enum([
    "audio/wav",
    "audio/mpeg",
    "audio/mp4",
    "audio/aac",
    "audio/ogg",
    "audio/flac",
    "audio/webm",
    "audio/aiff",
  ]),
  path: z.string(),
  duration_sec: z.number().min(0).nullish(),
});

const absent = z.null().optional();

export const contentPartSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string(), source: absent }),
  z.strictObject({ type: z.literal("image"), text: absent, source: imageSourceSchema }),
  z.strictObject({ type: z.literal("audio"), text: absent, source: audioSourceSchema }),
]);

const content = z.union([z.string(), z.array(contentPartSchema)]);

export const agentSchema = z.strictObject({
  name: z.string(),
  version: z.string(),
  model_name: text,
  tool_definitions: z.array(freeForm).nullish(),
  extra,
});

export const toolCallSchema = z.strictObject({
  tool_call_id: z.string(),
  function_name: z.string(),
  arguments: freeForm,
  extra,
});

export const subagentRefSchema = z.strictObject({
  trajectory_id: text,
  session_id: text,
  trajectory_path: text,
  extra,
});

export const observationResultSchema = z.strictObject({
  source_call_id: text,
  content: content.nullish(),
  subagent_trajectory_ref: z.array(subagentRefSchema).nullish(),
  extra,
});

export const metricsSchema = z.strictObject({
  prompt_tokens: integer,
  completion_tokens: integer,
  cached_tokens: integer,
  cost_usd: z.number().nullish(),
  prompt_token_ids: z.array(z.int()).nullish(),
  completion_token_ids: z.array(z.int()).nullish(),
  logprobs: z.array(z.number()).nullish(),
  extra,
});

export const finalMetricsSchema = z.strictObject({
  total_prompt_tokens: integer,
  total_completion_tokens: integer,
  total_cached_tokens: integer,
  total_cost_usd: z.number().nullish(),
  total_steps: z.int().min(0).nullish(),
  extra,
});

export const stepSchema = z.strictObject({
  step_id: z.int().min(1),
  timestamp: text,
  source: z.enum(["system", "user", "agent"]),
  model_name: text,
  reasoning_effort: z.union([z.string(), z.number()]).nullish(),
  message: content,
  reasoning_content: text,
  tool_calls: z.array(toolCallSchema).nullish(),
  observation: z.strictObject({ results: z.array(observationResultSchema) }).nullish(),
  metrics: metricsSchema.nullish(),
  is_copied_context: z.boolean().nullish(),
  llm_call_count: z.int().min(0).nullish(),
  extra,
});

const ownFields = z.strictObject({
  schema_version: z.enum(SCHEMA_VERSIONS).optional(),
  session_id: text,
  trajectory_id: text,
  agent: agentSchema,
  steps: z.array(stepSchema),
  notes: text,
  final_metrics: finalMetricsSchema.nullish(),
  continued_trajectory_ref: text,
  extra,
});

// Spelled out, because a declaration file cannot hold an inferred type that refers to itself.
export interface Trajectory extends z.infer<typeof ownFields> {
  subagent_trajectories?: Trajectory[] | null | undefined;
}
type Subagents = z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodType<Trajectory, Trajectory>>>>;

export const trajectorySchema = z.strictObject({
  ...ownFields.shape,
  get subagent_trajectories(): Subagents {
    return z.array(trajectorySchema).nullish();
  },
});

export type Agent = z.infer<typeof agentSchema>;
export type Step = z.infer<typeof stepSchema>;
export type ContentPart = z.infer<typeof contentPartSchema>;
export type ToolCall = z.infer<typeof toolCallSchema>;
export type ObservationResult = z.infer<typeof observationResultSchema>;
export type SubagentRef = z.infer<typeof subagentRefSchema>;
export type Metrics = z.infer<typeof metricsSchema>;
export type FinalMetrics = z.infer<typeof finalMetricsSchema>;
