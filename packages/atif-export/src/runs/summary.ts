/** One row for a run: what it was asked, how it ended, and what it took. */
import { Masker } from "@benchwork/defaults/mask";
import type { Step, Trajectory } from "../schema.ts";
import {
  isFailedStatus,
  Tally,
  type TrajectoryStats,
  trajectoryStats,
  type Usage,
  withSubagents,
} from "../stats.ts";

/** `completed` means that the agent had the last word, not that it was right. */
export type Ending = "completed" | "error" | "interrupted" | "unfinished";

/** Where the steps lack a figure, it is the document's own total. `null` is unknown. */
export interface RunSummary extends TrajectoryStats {
  agent: string;
  /** The model that used the most tokens. */
  model: string | null;
  /** `extra.task_name`, or else the start of the first prompt. Always masked. */
  task: string | null;
  ending: Ending;
  /** `reward` in the document's `extra`, or in that of its `final_metrics`. */
  reward: number | null;
  startedAt: string | null;
  /** From the first step to the last. */
  seconds: number | null;
}

const TASK_LENGTH = 200;

export const isStanding = (step: Step): boolean =>
  !step.is_copied_context && step.extra?.rolled_back !== true;

export function isFailedStep({ extra }: Step): boolean {
  const status = extra?.turn_status ?? extra?.response_status ?? extra?.message_status;
  return extra?.is_error === true || extra?.turn_error != null || isFailedStatus(status);
}

function endingOf({ steps, extra }: Trajectory): Ending {
  if (extra?.is_error === true) return "error";
  // SWE-agent and mini-swe-agent say how they ended.
  if (typeof extra?.exit_status === "string" && extra.exit_status !== "")
    return /^submitted$/i.test(extra.exit_status) ? "completed" : "error";
  for (const step of steps.toReversed()) {
    if (step.extra?.rolled_back === true) continue;
    if (step.extra?.interrupted === true) return "interrupted";
    if (isFailedStep(step)) return "error";
    if (step.source === "user" && !isLocalCommand(step)) return "unfinished";
    if (step.source !== "agent" || (step.message === "" && !step.tool_calls?.length)) continue;
    // A step of several model calls, as an export writes, holds the reply to its own results.
    const awaitsReply = step.tool_calls?.some(({ function_name }) => !HANDS_IN.test(function_name));
    return awaitsReply && (step.llm_call_count ?? 1) === 1 ? "unfinished" : "completed";
  }
  return "unfinished";
}

/** Tools with which an agent ends its run. Model-written, from the agents' own tool lists. */
const HANDS_IN =
  /^(?:submit|finish|final_answer|complete_task|mark_task_complete|StructuredOutput)$/;

/** Such as Claude Code's `/exit`, to which no model replies. */
const isLocalCommand = ({ message }: Step): boolean =>
  typeof message === "string" && /^\s*<(?:command-name|bash-input)>/.test(message);

function taskOf({ steps, extra }: Trajectory): string | null {
  const prompts = steps.filter((step) => step.source === "user" && !isLocalCommand(step));
  const message = (prompts.find(isStanding) ?? prompts[0])?.message ?? "";
  const prompt = typeof message === "string" ? message : message.map(({ text }) => text).join(" ");
  const task = new Masker().text(typeof extra?.task_name === "string" ? extra.task_name : prompt);
  const start = task
    .trimStart()
    .slice(0, 10 * TASK_LENGTH)
    .replace(/\s+/g, " ")
    .trimEnd();
  // Joined anew, because a slice would keep the whole prompt in memory.
  return [...start].slice(0, TASK_LENGTH).join("") || null;
}

function timesOf(trajectory: Trajectory): Pick<RunSummary, "startedAt" | "seconds"> {
  let [first, last] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { steps } of withSubagents(trajectory)) {
    for (const { timestamp, is_copied_context } of steps) {
      if (!timestamp || is_copied_context) continue;
      // A time without a zone must not depend on the reader's.
      const lacksZone = !timestamp.endsWith("Z") && /[T ][\d:.]+$/.test(timestamp);
      const time = Date.parse(lacksZone ? `${timestamp}Z` : timestamp);
      if (time < first) first = time;
      if (time > last) last = time;
    }
  }
  return {
    startedAt: first <= last ? new Date(first).toISOString() : null,
    seconds: first < last ? (last - first) / 1000 : null,
  };
}

/** Some logs state tokens or cost only for the whole run. */
function withStatedTotals(
  stats: TrajectoryStats,
  { final_metrics: totals, agent }: Trajectory,
): TrajectoryStats {
  const stated: Partial<Usage> = {};
  if (stats.promptTokens + stats.completionTokens === 0) {
    stated.promptTokens = totals?.total_prompt_tokens ?? 0;
    stated.cachedTokens = totals?.total_cached_tokens ?? 0;
    stated.completionTokens = totals?.total_completion_tokens ?? 0;
    if (stated.promptTokens + stated.completionTokens > 0 && stats.costUsd === null)
      stated.unpricedSteps = Math.max(stats.stepsBySource.agent, 1);
  }
  const cost = totals?.total_cost_usd ?? 0;
  // A total that only repeats the steps' sum says nothing of the unpriced ones.
  const isPriced = stats.costUsd !== null && stats.unpricedSteps === 0;
  if (!isPriced && cost > (stats.costUsd ?? 0) + 1e-6) {
    stated.costUsd = cost;
    if (totals?.extra?.cost_incomplete !== true) stated.unpricedSteps = 0;
  }
  const run = { ...stats, ...stated };
  const { promptTokens, cachedTokens, completionTokens, costUsd, unpricedSteps } = run;
  if (promptTokens + completionTokens === 0 && costUsd === null) return run;
  if (stats.models.length > 1) {
    const costs = stated.unpricedSteps === 0 ? Object(totals?.extra?.cost_by_model) : {};
    const models = stats.models.map((model) => {
      const own: unknown = costs[model.name ?? ""];
      return typeof own === "number" ? { ...model, costUsd: own, unpricedSteps: 0 } : model;
    });
    return { ...run, models };
  }
  const name = stats.models[0]?.name ?? agent.model_name ?? null;
  return {
    ...run,
    models: [{ name, promptTokens, cachedTokens, completionTokens, costUsd, unpricedSteps }],
  };
}

export function summarizeRun(trajectory: Trajectory): RunSummary {
  const stats = withStatedTotals(trajectoryStats(trajectory), trajectory);
  const reward = trajectory.extra?.reward ?? trajectory.final_metrics?.extra?.reward;
  return {
    agent: trajectory.agent.name,
    model: stats.models[0]?.name ?? trajectory.agent.model_name ?? null,
    task: taskOf(trajectory),
    ending: endingOf(trajectory),
    reward: typeof reward === "number" ? reward : null,
    ...timesOf(trajectory),
    ...stats,
  };
}

/** The totals of several runs, also by model and by tool. */
export function sumRuns(runs: Iterable<TrajectoryStats>): TrajectoryStats {
  const tally = new Tally();
  for (const run of runs) tally.addStats(run);
  return tally.stats;
}
