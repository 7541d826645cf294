import { tooDeep } from "./json/value.ts";
import {
  MAX_SUBAGENT_DEPTH,
  type Metrics,
  type ObservationResult,
  type Step,
  type Trajectory,
} from "./schema.ts";

export interface Usage {
  /** Cached tokens included. */
  promptTokens: number;
  cachedTokens: number;
  completionTokens: number;
  /** The sum of the costs that are known, or `null` if none is. */
  costUsd: number | null;
  /** Steps with tokens and no cost. Unless it is 0, `costUsd` is less than the whole. */
  unpricedSteps: number;
}

/** Sums over a trajectory's steps and those of its embedded subagents, less copied context. */
export interface TrajectoryStats extends Usage {
  steps: number;
  stepsBySource: { system: number; user: number; agent: number };
  /** Steps repeated from an earlier trajectory. They are in no other figure. */
  copiedSteps: number;
  subagents: number;
  toolCalls: number;
  failedCalls: number;
  /** Most used first. */
  tools: { name: string; calls: number; failed: number }[];
  /** Most tokens first. The name is `null` for steps that state none. */
  models: ({ name: string | null } & Usage)[];
}

export function* withSubagents(trajectory: Trajectory, depth = 0): Generator<Trajectory> {
  if (depth > MAX_SUBAGENT_DEPTH) throw tooDeep("The chain of subagents", MAX_SUBAGENT_DEPTH);
  yield trajectory;
  for (const child of trajectory.subagent_trajectories ?? [])
    yield* withSubagents(child, depth + 1);
}

const noUsage = (): Usage => ({
  promptTokens: 0,
  cachedTokens: 0,
  completionTokens: 0,
  costUsd: null,
  unpricedSteps: 0,
});

function addUsage(sum: Usage, more: Usage): void {
  sum.promptTokens += more.promptTokens;
  sum.cachedTokens += more.cachedTokens;
  sum.completionTokens += more.completionTokens;
  sum.unpricedSteps += more.unpricedSteps;
  // Whole nanodollars add without the drift of binary fractions.
  if (more.costUsd !== null)
    sum.costUsd = Math.round(((sum.costUsd ?? 0) + more.costUsd) * 1e9) / 1e9;
}

const usageOf = (metrics: Metrics): Usage => ({
  promptTokens: metrics.prompt_tokens ?? 0,
  cachedTokens: metrics.cached_tokens ?? 0,
  completionTokens: metrics.completion_tokens ?? 0,
  costUsd: metrics.cost_usd ?? null,
  unpricedSteps:
    metrics.cost_usd == null && (metrics.prompt_tokens || metrics.completion_tokens) ? 1 : 0,
});

export const isFailedStatus = (status: unknown): boolean =>
  status === "error" || status === "failed";

/** An import writes `is_error`, and an export the host's own `status`. */
const isFailure = ({ extra }: ObservationResult): boolean =>
  extra?.is_error === true || isFailedStatus(extra?.status);

/** Adds up steps, or the figures of whole runs. */
export class Tally {
  readonly #sums = {
    steps: 0,
    stepsBySource: { system: 0, user: 0, agent: 0 },
    copiedSteps: 0,
    subagents: 0,
    toolCalls: 0,
    failedCalls: 0,
    ...noUsage(),
  };
  readonly #tools = new Map<string, TrajectoryStats["tools"][number]>();
  readonly #models = new Map<string | null, TrajectoryStats["models"][number]>();

  #addCalls(name: string, calls: number, failed: number): void {
    const tool = this.#tools.get(name) ?? { name, calls: 0, failed: 0 };
    this.#tools.set(name, tool);
    tool.calls += calls;
    tool.failed += failed;
    this.#sums.toolCalls += calls;
    this.#sums.failedCalls += failed;
  }

  #addToModel(name: string | null, usage: Usage): void {
    const model = this.#models.get(name) ?? { name, ...noUsage() };
    this.#models.set(name, model);
    addUsage(model, usage);
  }

  addStep(step: Step, defaultModel: string | null): void {
    const sums = this.#sums;
    if (step.is_copied_context) {
      sums.copiedSteps++;
      return;
    }
    sums.steps++;
    sums.stepsBySource[step.source]++;
    const failures = step.observation?.results.filter(isFailure) ?? [];
    const failedIds =
      failures.length > 0 ? new Set(failures.map((each) => each.source_call_id)) : undefined;
    for (const call of step.tool_calls ?? [])
      this.#addCalls(call.function_name, 1, failedIds?.has(call.tool_call_id) ? 1 : 0);
    if (!step.metrics) return;
    const usage = usageOf(step.metrics);
    addUsage(sums, usage);
    this.#addToModel(step.model_name ?? defaultModel, usage);
  }

  addStats(stats: TrajectoryStats): void {
    const sums = this.#sums;
    for (const key of ["steps", "copiedSteps", "subagents"] as const) sums[key] += stats[key];
    for (const source of ["system", "user", "agent"] as const)
      sums.stepsBySource[source] += stats.stepsBySource[source];
    addUsage(sums, stats);
    for (const { name, calls, failed } of stats.tools) this.#addCalls(name, calls, failed);
    for (const model of stats.models) this.#addToModel(model.name, model);
  }

  get stats(): TrajectoryStats {
    const tokens = (usage: Usage): number => usage.promptTokens + usage.completionTokens;
    return {
      ...this.#sums,
      tools: [...this.#tools.values()].sort(
        (a, b) => b.calls - a.calls || (a.name < b.name ? -1 : 1),
      ),
      models: [...this.#models.values()].sort((a, b) => tokens(b) - tokens(a)),
    };
  }
}

export function trajectoryStats(trajectory: Trajectory): TrajectoryStats {
  const trajectories = [...withSubagents(trajectory)];
  const tally = new Tally();
  for (const { steps, agent } of trajectories)
    for (const step of steps) tally.addStep(step, agent.model_name ?? null);
  return { ...tally.stats, subagents: trajectories.length - 1 };
}
