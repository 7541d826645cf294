/** Token counts as ATIF defines them: the prompt includes the cache, the completion the reasoning. */
import { compact, isObject, type JsonObject, nonEmpty } from "../json/value.ts";
import type { Metrics } from "../schema.ts";
import { clampCached, isCount, readCount } from "../tokens.ts";
import type { Warn } from "../warnings.ts";
import { asNumber } from "./fields.ts";

/** One model call's figures, as a log states them. A list is added up. */
export interface Counts {
  prompt: unknown;
  completion: unknown;
  cached?: unknown;
  costUsd?: unknown;
  /** Further counts, such as cache writes. */
  extra?: JsonObject;
}

/** Agents write a cost of 0 for a model whose price they do not know. */
export function readCost(value: unknown): number | undefined {
  const cost = asNumber(value);
  return cost !== undefined && cost > 0 ? cost : undefined;
}

export function addUp(counts: unknown, warn: Warn): number {
  if (!Array.isArray(counts)) return readCount(counts, warn);
  let sum = 0;
  for (const count of counts) sum += readCount(count, warn);
  return sum;
}

export function toMetrics(counts: Counts, warn: Warn): Metrics {
  const prompt = addUp(counts.prompt, warn);
  const extra: JsonObject = {};
  for (const name in counts.extra)
    if (isCount(counts.extra[name])) extra[name] = counts.extra[name];
  return compact({
    prompt_tokens: prompt,
    completion_tokens: addUp(counts.completion, warn),
    cached_tokens: clampCached(readCount(counts.cached, warn), prompt, warn) || undefined,
    cost_usd: readCost(counts.costUsd),
    extra: nonEmpty(extra),
  });
}

/** Another vendor's usage would otherwise pass for a call that cost nothing. */
export function statesCounts(usage: unknown, names: string[], warn: Warn): usage is JsonObject {
  if (usage == null || (isObject(usage) && !nonEmpty(usage))) return false;
  if (isObject(usage) && names.some((name) => name in usage)) return true;
  warn("usage_adjusted", `The usage has neither ${names.join(" nor ")}; left it out.`);
  return false;
}
