/** The last stage of every import: prices, totals, masks and the list of warnings. */
import { AtifExportError, describeValue } from "../errors.ts";
import { compact, type JsonObject, nonEmpty } from "../json/value.ts";
import { maskData } from "../redact/mask.ts";
import { type Redactions, redactResult } from "../redact/redact.ts";
import type { Repeats } from "../repeats.ts";
import type { Trajectory } from "../schema.ts";
import { trajectoryStats, withSubagents } from "../stats.ts";
import type { Warning } from "../warnings.ts";
import type { Builder } from "./builder.ts";
import type { Context } from "./context.ts";
import { costOf, findPrice } from "./prices.ts";

export interface BuildResult {
  trajectory: Trajectory;
  warnings: Warning[];
  /** How many credentials were replaced with `[masked]`. */
  masked: number;
  /** With the `redact` option: how often each rule replaced something. */
  redactions?: Redactions;
}

/** Agents write 0 for a price that they do not know, and a sum of some steps is no total. */
function statesWholeCost(trajectory: Trajectory): boolean {
  const { total_cost_usd: cost, extra } = trajectory.final_metrics ?? {};
  if (!cost || extra?.cost_incomplete === true) return false;
  return cost > (trajectoryStats(trajectory).costUsd ?? 0) + 1e-6;
}

/** Returns whether it priced a step. */
function fillCosts(trajectory: Trajectory, context: Context): boolean {
  const { prices } = context.options;
  // A total that the log states is the real cost, which estimates could only contradict.
  if (!prices || statesWholeCost(trajectory)) return false;
  const found = new Map<string, JsonObject | undefined>();
  for (const { steps, agent } of withSubagents(trajectory)) {
    for (const step of steps) {
      const { metrics } = step;
      if (!metrics || metrics.cost_usd != null) continue;
      if (!metrics.prompt_tokens && !metrics.completion_tokens) continue;
      const model = step.model_name ?? agent.model_name ?? "";
      if (!found.has(model)) found.set(model, findPrice(prices, model));
      const price = found.get(model);
      if (!price) continue;
      const { extra, ...counts } = metrics;
      const cost_usd = costOf(metrics, price);
      step.metrics = { ...counts, cost_usd, extra: { ...extra, estimate: true } };
    }
  }
  for (const [model, price] of found) {
    const subject = model ? `model ${describeValue(model)}` : "steps that name no model";
    if (!price) context.warn("price_missing", `No price for ${subject}; the total cost omits it.`);
  }
  return [...found.values()].some(Boolean);
}

/** Each total is the sum of the steps, or the log's own figure if that is higher. */
function withTotals(trajectory: Trajectory): Trajectory {
  const stated = trajectory.final_metrics ?? {};
  const sums = trajectoryStats(trajectory);
  const prompt = Math.max(sums.promptTokens, stated.total_prompt_tokens ?? 0);
  const completion = Math.max(sums.completionTokens, stated.total_completion_tokens ?? 0);
  // A log that states no usage did not use zero tokens.
  const hasUsage = prompt + completion > 0;
  const isCostIncomplete =
    (sums.costUsd !== null || Boolean(stated.total_cost_usd)) &&
    sums.unpricedSteps > 0 &&
    !statesWholeCost(trajectory);
  return compact({
    ...trajectory,
    final_metrics: compact({
      total_prompt_tokens: hasUsage ? prompt : undefined,
      total_completion_tokens: hasUsage ? completion : undefined,
      total_cached_tokens:
        Math.max(sums.cachedTokens, stated.total_cached_tokens ?? 0) || undefined,
      total_cost_usd: stated.total_cost_usd
        ? Math.max(stated.total_cost_usd, sums.costUsd ?? 0)
        : sums.costUsd,
      total_steps: trajectory.steps.length,
      extra: nonEmpty(compact({ ...stated.extra, cost_incomplete: isCostIncomplete || undefined })),
    }),
    subagent_trajectories: trajectory.subagent_trajectories?.map(withTotals),
  });
}

const inFileOrder = (a: Warning, b: Warning): number =>
  (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0);

const withCount = (warning: Warning): Warning =>
  warning.count ? { ...warning, message: `${warning.message} (${warning.count} times)` } : warning;

/** Leaves the builder as it was, so that it can take more steps and be finished again. */
export function finish(
  builder: Builder,
  agentName?: string,
  findRepeats?: (draft: Trajectory) => Repeats | undefined,
): BuildResult {
  const { context } = builder;
  const warningsBefore = context.warnings.length;
  context.moveTo();
  const draft = builder.document ?? builder.toTrajectory({ agentName });
  if (!draft) {
    const subject = agentName ? `The ${agentName} log` : "The builder";
    throw new AtifExportError(
      "empty_conversation",
      `${subject} holds no message, and ATIF needs a step.`,
    );
  }
  const repeats = findRepeats?.(draft);
  if (repeats) {
    for (const step of repeats.steps) step.is_copied_context = true;
    // Totals that the log states would count the copies too.
    for (const each of withSubagents(draft))
      each.final_metrics = { extra: each.final_metrics?.extra };
    const message = `${repeats.steps.length} steps are also in ${repeats.earlier}. They count there, and are copied context here.`;
    context.warn("steps_repeated", message);
  }
  const isPriced = fillCosts(draft, context);
  const trajectory = builder.document && !isPriced && !repeats ? draft : withTotals(draft);
  const warnings = context.warnings.map(withCount).sort(inFileOrder);
  context.warnings.length = warningsBefore;
  const { mask, redact } = context.options;
  const result = redactResult({ trajectory, warnings }, redact);
  const { data, masked } = maskData(result.trajectory, mask);
  return { ...result, trajectory: data, masked };
}
