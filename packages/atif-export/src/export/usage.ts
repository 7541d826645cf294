import { compact, nonEmpty } from "../json/value.ts";
import type { FinalMetrics, Metrics } from "../schema.ts";
import { clampCached, isCount, readCount } from "../tokens.ts";
import type { Warn } from "../warnings.ts";
import type { Options } from "./options.ts";
import type { Records, UsageRecord } from "./records.ts";
import { sortSessions, turnWork, usageOf, voiceWork, type WarnAbout } from "./timeline.ts";

const FIGURES = ["prompt", "completion", "cached", "microUsd"] as const;

export type Usage = Record<(typeof FIGURES)[number], number> & { pricingId?: string };
type Total = Record<(typeof FIGURES)[number], number> & { priced?: true; unpriced?: true };

/** The figures of a usage record, or `undefined` when it has neither tokens nor cost. */
function readUsage(record: UsageRecord, warn: Warn): Usage | undefined {
  const prompt = readCount(record.inputTokens, warn);
  const completion = readCount(record.outputTokens, warn);
  const cached = clampCached(readCount(record.cachedInputTokens, warn), prompt, warn);
  const { pricingId, estimatedCostMicroUsd: cost } = record;
  const hasPricing = pricingId != null && pricingId !== "unpriced";
  if (hasPricing && isCount(cost)) {
    return prompt + completion + cost > 0
      ? { prompt, completion, cached, microUsd: cost, pricingId }
      : undefined;
  }
  if (hasPricing && cost != null) {
    warn("usage_adjusted", "The cost is not a whole number of micro-USD; left unpriced.");
  }
  return prompt + completion > 0 ? { prompt, completion, cached, microUsd: 0 } : undefined;
}

export type UsageReader = (record: UsageRecord | null | undefined, id: string) => Usage | undefined;

/** Reads each record once, so that one counted in a step and in the store's total warns once. */
export function createUsageReader(warnAbout: WarnAbout): UsageReader {
  const known = new Map<UsageRecord, Usage | undefined>();
  return (record, id) => {
    if (!record) return undefined;
    if (!known.has(record)) known.set(record, readUsage(record, warnAbout(id)));
    return known.get(record);
  };
}

export function toMetrics({ prompt, completion, cached, microUsd, pricingId }: Usage): Metrics {
  const isPriced = pricingId !== undefined;
  return compact({
    prompt_tokens: prompt,
    completion_tokens: completion,
    cached_tokens: cached || undefined,
    cost_usd: isPriced ? microUsd / 1e6 : undefined,
    extra: isPriced ? { pricing_id: pricingId, estimate: true } : undefined,
  });
}

/** Everything the store counted, whether or not it was exported. */
export function recordedUsage(records: Records, read: UsageReader): (Usage | undefined)[] {
  const sessions = sortSessions(records.voiceSessions);
  const work = [...turnWork(records.turns), ...voiceWork(sessions.filter(({ usage }) => !usage))];
  return [
    ...work.map((each) => read(usageOf(each), each.record.id)),
    ...sessions.map(({ usage, id }) => read(usage, id)),
  ];
}

function add(usages: readonly (Usage | undefined)[]): Total {
  const total: Total = { prompt: 0, completion: 0, cached: 0, microUsd: 0 };
  for (const usage of usages) {
    if (!usage) continue;
    for (const figure of FIGURES) total[figure] += usage[figure];
    total[usage.pricingId === undefined ? "unpriced" : "priced"] = true;
  }
  return total;
}

function toTotals(total: Total): FinalMetrics {
  return compact({
    total_prompt_tokens: total.prompt,
    total_completion_tokens: total.completion,
    total_cached_tokens: total.cached || undefined,
    total_cost_usd: total.priced ? total.microUsd / 1e6 : undefined,
  });
}

export function finalMetrics(
  usages: Record<Options["totals"], readonly (Usage | undefined)[]>,
  headline: Options["totals"],
  stepCount: number,
  warn: Warn,
): FinalMetrics {
  const steps = add(usages.steps);
  const recorded = add(usages.recorded);
  const shown = { ...(headline === "recorded" ? recorded : steps) };
  // A total below the sum of its own steps would contradict the document.
  const tooLow = FIGURES.filter((figure) => shown[figure] < steps[figure]);
  for (const figure of tooLow) shown[figure] = steps[figure];
  shown.priced ||= steps.priced;
  if (tooLow.length > 0) {
    warn("usage_adjusted", "The recorded totals are below the steps' sum; raised to it.");
  }
  const differs = FIGURES.some((figure) => recorded[figure] !== steps[figure]);
  const extra = compact({
    recorded: differs ? toTotals(recorded) : undefined,
    cost_incomplete: (shown.priced && shown.unpriced) || undefined,
  });
  return compact({ ...toTotals(shown), total_steps: stepCount, extra: nonEmpty(extra) });
}
