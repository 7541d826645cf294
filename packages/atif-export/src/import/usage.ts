/** Each vendor's token counts as ATIF defines them: `prompt_tokens` is all input, cached or not. */
import { compact, isObject, type JsonObject, nonEmpty } from "../json/value.ts";
import type { Metrics } from "../schema.ts";
import { clampCached, isCount, readCount } from "../tokens.ts";
import type { Warn } from "../warnings.ts";
import { asObject } from "./context.ts";

function toMetrics(
  prompt: unknown,
  cached: unknown,
  completion: unknown,
  extra: JsonObject,
  warn: Warn,
): Metrics {
  const promptTokens = readCount(prompt, warn);
  return compact({
    prompt_tokens: promptTokens,
    completion_tokens: readCount(completion, warn),
    cached_tokens: clampCached(readCount(cached, warn), promptTokens, warn) || undefined,
    extra: nonEmpty(
      Object.fromEntries(Object.entries(extra).filter(([, count]) => isCount(count))),
    ),
  });
}

/** Another vendor's usage would otherwise pass for a call that cost nothing. */
function statesCounts(usage: unknown, names: [string, string], warn: Warn): usage is JsonObject {
  if (usage == null || (isObject(usage) && !nonEmpty(usage))) return false;
  if (isObject(usage) && names.some((name) => name in usage)) return true;
  warn("usage_adjusted", `The usage has neither ${names.join(" nor ")}; left it out.`);
  return false;
}

export function openAiMetrics(usage: unknown, warn: Warn): Metrics | undefined {
  if (!statesCounts(usage, ["prompt_tokens", "completion_tokens"], warn)) return undefined;
  const { cached_tokens } = asObject(usage.prompt_tokens_details);
  const { reasoning_tokens } = asObject(usage.completion_tokens_details);
  return toMetrics(
    usage.prompt_tokens,
    cached_tokens,
    usage.completion_tokens,
    { reasoning_tokens },
    warn,
  );
}

/** Anthropic's `input_tokens` leaves out what was read from or written to the cache. */
export function anthropicMetrics(usage: unknown, warn: Warn): Metrics | undefined {
  if (!statesCounts(usage, ["input_tokens", "output_tokens"], warn)) return undefined;
  const { cache_creation_input_tokens } = usage;
  const cached = readCount(usage.cache_read_input_tokens, warn);
  const prompt =
    readCount(usage.input_tokens, warn) + cached + readCount(cache_creation_input_tokens, warn);
  return toMetrics(prompt, cached, usage.output_tokens, { cache_creation_input_tokens }, warn);
}

export function codexMetrics(usage: JsonObject, warn: Warn): Metrics {
  const { reasoning_output_tokens, cache_write_input_tokens } = usage;
  const extra = { reasoning_output_tokens, cache_write_input_tokens };
  return toMetrics(usage.input_tokens, usage.cached_input_tokens, usage.output_tokens, extra, warn);
}
