import { describeValue } from "./errors.ts";
import type { Warn } from "./warnings.ts";

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

/** A token count. Anything but a whole number from 0 up reads as 0. */
export function readCount(value: unknown, warn: Warn): number {
  if (isCount(value)) return value;
  if (value != null)
    warn("usage_adjusted", `${describeValue(value)} is no token count; read as 0.`);
  return 0;
}

/** Cached tokens are a share of the prompt, so they cannot exceed it. */
export function clampCached(cached: number, prompt: number, warn: Warn): number {
  if (cached <= prompt) return cached;
  warn("usage_adjusted", `${cached} cached tokens exceed ${prompt} input tokens; clamped.`);
  return prompt;
}
