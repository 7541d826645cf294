import { isObject, type JsonObject } from "../../json/value.ts";
import { asObject } from "../fields.ts";
import type { Counts } from "../usage.ts";

const fingerprint = (usage: JsonObject): string =>
  JSON.stringify([usage.input_tokens, usage.cached_input_tokens ?? 0, usage.output_tokens]);

export const codexCounts = (count: (name: string) => unknown): Counts => ({
  prompt: count("input_tokens"),
  completion: count("output_tokens"),
  cached: count("cached_input_tokens"),
  extra: {
    reasoning_output_tokens: count("reasoning_output_tokens"),
    cache_write_input_tokens: count("cache_write_input_tokens"),
  },
});

/**
 * What a usage line means for the model call in progress: nothing (`repeat`), or that it is over,
 * with its usage unless that is unknown or was counted already.
 */
export type UsageReport = "repeat" | { counts?: Counts };

/** Picks each model call's usage once from a rollout, which may state it several times. */
export class CodexUsage {
  #runningSum = fingerprint({ input_tokens: 0, output_tokens: 0 });
  readonly #responseIds = new Set<unknown>();
  /** By usage: how many more `token_count` events than `token_usage_record` lines have stated it. */
  readonly #balance = new Map<string, number>();

  readTokenCount({ info }: JsonObject): UsageReport {
    const { total_token_usage: total, last_token_usage: last } = asObject(info);
    if (!isObject(last)) return {};
    if (isObject(total)) {
      const sum = fingerprint(total);
      if (sum === this.#runningSum) return "repeat";
      this.#runningSum = sum;
    }
    return this.#countOnce(last, 1);
  }

  readUsageRecord(payload: JsonObject): UsageReport {
    const { response_id: id } = payload;
    const usage = payload.usage ?? payload.last_token_usage;
    if (!isObject(usage) || this.#responseIds.has(id)) return "repeat";
    if (typeof id === "string") this.#responseIds.add(id);
    return this.#countOnce(usage, -1);
  }

  #countOnce(usage: JsonObject, side: 1 | -1): UsageReport {
    if (!usage.input_tokens && !usage.output_tokens) return "repeat";
    const key = fingerprint(usage);
    const balance = this.#balance.get(key) ?? 0;
    if (balance + side === 0) this.#balance.delete(key);
    else this.#balance.set(key, balance + side);
    const wasStatedByTheOtherKind = balance * side < 0;
    return wasStatedByTheOtherKind ? {} : { counts: codexCounts((name) => usage[name]) };
  }
}
