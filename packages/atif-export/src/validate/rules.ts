/** The rules that relate one field to another. */
import type * as z from "zod";
import { describeValue } from "../errors.ts";
import type { JsonObject } from "../json/value.ts";
import {
  agentSchema,
  audioSourceSchema,
  type FinalMetrics,
  finalMetricsSchema,
  imageSourceSchema,
  type Metrics,
  metricsSchema,
  observationResultSchema,
  type Step,
  stepSchema,
  subagentRefSchema,
  type Trajectory,
  toolCallSchema,
  trajectorySchema,
} from "../schema.ts";
import { isIsoTimestamp, isRfc3339 } from "../time.ts";
import type { Walk } from "./findings.ts";

/** A value after its structure was checked: whatever was unfit is now `undefined`. */
type Checked<T> = T extends (infer Item)[]
  ? (Checked<Item> | undefined)[]
  : T extends object
    ? { [K in keyof T]?: Checked<T[K]> }
    : T;

const AGENT_FIELDS = [
  "model_name",
  "reasoning_effort",
  "reasoning_content",
  "tool_calls",
  "metrics",
];
const MODEL_OUTPUT_FIELDS = ["metrics", "reasoning_content"];
const COUNTS = ["prompt_tokens", "completion_tokens", "cached_tokens", "cost_usd"] as const;
/** Producers round a total cost to whole microdollars. */
const COST_TOLERANCE = 1e-6;

function stepRules(step: Checked<Step>, walk: Walk, given: JsonObject): void {
  const { source, timestamp, observation } = step;
  if (source === "user" || source === "system") {
    for (const field of AGENT_FIELDS) {
      if (given[field] != null) walk.report("R3", `a ${source} step cannot have ${field}`, field);
    }
  } else if (source === "agent" && step.llm_call_count === 0) {
    for (const field of MODEL_OUTPUT_FIELDS) {
      if (given[field] == null) continue;
      walk.report("R4", `a step with llm_call_count 0 cannot have ${field}`, field);
    }
  }
  if (timestamp != null) {
    if (!isIsoTimestamp(timestamp)) {
      walk.report("R11", `expected an ISO 8601 time, got ${describeValue(timestamp)}`, "timestamp");
    } else if (walk.strict && !isRfc3339(timestamp)) {
      const message = `expected an RFC 3339 time with a zone, got ${describeValue(timestamp)}`;
      walk.report("S7", message, "timestamp");
    }
  }
  if (!observation) return;
  if (source === "system") walk.requireVersion(2, "a system step's observation", "observation");
  const callIds = new Set(step.tool_calls?.map((call) => call?.tool_call_id));
  observation.results?.forEach((result, index) => {
    const id = result?.source_call_id;
    if (id == null || callIds.has(id)) return;
    const message = `this step has no tool call ${describeValue(id)}`;
    walk.report("R5", message, "observation", "results", index, "source_call_id");
  });
}

function refRules(_ref: unknown, walk: Walk, given: JsonObject): void {
  if (given.trajectory_id != null || given.trajectory_path != null) return;
  walk.report("R6", "a subagent ref needs trajectory_id or trajectory_path");
}

function mediaRules({ path }: { path?: string }, walk: Walk): void {
  if (path === undefined || path.includes("://") || !walk.mediaExists) return;
  if (!walk.mediaExists(path)) walk.report("R12", `no file at ${describeValue(path)}`, "path");
}

function countRules(counts: JsonObject, walk: Walk, prefix: "" | "total_"): void {
  for (const name of COUNTS) {
    const key = prefix + name;
    if (Number(counts[key]) < 0) walk.report("S3", `${key} is negative`, key);
  }
  const cached = counts[`${prefix}cached_tokens`];
  const prompt = counts[`${prefix}prompt_tokens`];
  if (typeof cached === "number" && typeof prompt === "number" && cached > prompt) {
    const message = `${cached} cached tokens exceed the ${prompt} prompt tokens that contain them`;
    walk.report("S3", message, `${prefix}cached_tokens`);
  }
}

function metricsRules(metrics: Checked<Metrics>, walk: Walk): void {
  if (!walk.strict) return;
  countRules(metrics, walk, "");
  const { logprobs, completion_token_ids: ids } = metrics;
  if (logprobs && ids && logprobs.length !== ids.length) {
    walk.report("S3", `${logprobs.length} logprobs for ${ids.length} token ids`, "logprobs");
  }
}

function totalRules(
  { steps = [], final_metrics: totals, notes }: Checked<Trajectory>,
  walk: Walk,
): void {
  if (!totals) return;
  for (const name of COUNTS) {
    const total = totals[`total_${name}`];
    if (total == null) continue;
    let sum = 0;
    for (const step of steps) if (!step?.is_copied_context) sum += step?.metrics?.[name] ?? 0;
    if (sum - total > (name === "cost_usd" ? COST_TOLERANCE * Math.max(1, sum) : 0)) {
      const message = `${total} is below the steps' sum, ${sum}`;
      walk.report("S4", message, "final_metrics", `total_${name}`);
    }
  }
  if (totals.total_steps != null && totals.total_steps !== steps.length && !notes) {
    const message = `${totals.total_steps} differs from the step count, ${steps.length}, and no notes say why`;
    walk.report("S4", message, "final_metrics", "total_steps");
  }
}

function linkRules({ steps }: Checked<Trajectory>, childIds: Set<string>, walk: Walk): void {
  const callIds = new Set<string>();
  steps?.forEach((step, stepIndex) => {
    step?.tool_calls?.forEach((call, index) => {
      const id = call?.tool_call_id;
      if (id === undefined) return;
      if (id === "" || callIds.has(id)) {
        const message = id === "" ? "the call id is empty" : `${describeValue(id)} is used twice`;
        walk.report("S1", message, "steps", stepIndex, "tool_calls", index, "tool_call_id");
      }
      callIds.add(id);
    });
    step?.observation?.results?.forEach((result, resultIndex) => {
      result?.subagent_trajectory_ref?.forEach((ref, index) => {
        const id = ref?.trajectory_id;
        if (id == null || ref?.trajectory_path != null || childIds.has(id)) return;
        const resultPath = ["steps", stepIndex, "observation", "results", resultIndex];
        const message = `no embedded trajectory has the id ${describeValue(id)}`;
        const refPath = [...resultPath, "subagent_trajectory_ref", index];
        walk.report("S2", message, ...refPath, "trajectory_id");
      });
    });
  });
}

function trajectoryRules(trajectory: Checked<Trajectory>, walk: Walk, given: JsonObject): void {
  if (trajectory.steps?.length === 0) walk.report("R1", "at least one step is required", "steps");
  trajectory.steps?.forEach((step, index) => {
    if (step?.step_id === undefined || step.step_id === index + 1) return;
    walk.report("R2", `expected ${index + 1}, got ${step.step_id}`, "steps", index, "step_id");
  });
  const childIds = new Set<string>();
  trajectory.subagent_trajectories?.forEach((child, index) => {
    if (!child) return;
    const id = child.trajectory_id;
    if (id == null || childIds.has(id)) {
      const message = "an embedded trajectory needs a trajectory_id that no sibling has";
      walk.report("R7", message, "subagent_trajectories", index, "trajectory_id");
    } else childIds.add(id);
  });
  if (!walk.strict) return;
  if (given.schema_version === undefined) {
    walk.report("S5", "the version is not stated", "schema_version");
  }
  if (given.session_id == null) walk.requireVersion(7, "leaving out session_id", "session_id");
  linkRules(trajectory, childIds, walk);
  totalRules(trajectory, walk);
}

/** `given` is the object before coercion, for rules about which fields are present. */
type Rules = (checked: never, walk: Walk, given: JsonObject) => void;

export const OBJECT_RULES = new Map<z.ZodType, Rules>([
  [trajectorySchema, trajectoryRules],
  [stepSchema, stepRules],
  [subagentRefSchema, refRules],
  [imageSourceSchema, mediaRules],
  [audioSourceSchema, mediaRules],
  [metricsSchema, metricsRules],
  [finalMetricsSchema, (totals: Checked<FinalMetrics>, walk) => countRules(totals, walk, "total_")],
]);

/** The minor version that brought each field added after v1.0. */
export const FIELD_VERSIONS = new Map<z.ZodType, Record<string, number>>([
  [
    trajectorySchema,
    { extra: 1, continued_trajectory_ref: 4, trajectory_id: 7, subagent_trajectories: 7 },
  ],
  [agentSchema, { tool_definitions: 5 }],
  // The format's history puts is_copied_context in v1.7, but Harbor has written it since v1.5.
  [stepSchema, { is_copied_context: 5, llm_call_count: 7 }],
  [toolCallSchema, { extra: 7 }],
  [observationResultSchema, { extra: 7 }],
  [subagentRefSchema, { trajectory_id: 7 }],
  [metricsSchema, { completion_token_ids: 3, prompt_token_ids: 4 }],
]);
