import { setTimeout as sleep } from "node:timers/promises";
import { callQuietly, MAX_TIMER_MS, untilAborted } from "../abort.ts";
import { describeIssues, UNCOMPILED } from "../errors.ts";
import type { RetryNotice } from "../events.ts";
import { ProviderFailure } from "./failure.ts";
import { type ChildModel, type ModelRequest, modelTurnSchema, type Turn } from "./types.ts";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

/** Jittered, so that children refused together do not all return together. */
const backoffMs = (attempt: number): number =>
  Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);

/**
 * Rejects with a `ProviderFailure`, unless the request was aborted.
 * `deadline` is on the clock of `performance.now()`.
 */
export async function requestTurn(
  model: ChildModel,
  createRequest: () => ModelRequest,
  { maxRetries, onRetry }: { maxRetries: number; onRetry?: (notice: RetryNotice) => unknown },
  deadline: number,
): Promise<Turn> {
  for (let attempt = 0; ; attempt++) {
    const request = createRequest();
    const { signal } = request;
    signal.throwIfAborted();
    try {
      const reply = await untilAborted(model.turn(request), signal);
      const turn = modelTurnSchema.safeParse(reply, UNCOMPILED);
      if (turn.success) return turn.data;
      throw new Error(`The model returned no valid turn: ${describeIssues(turn.error)}`);
    } catch (error) {
      signal.throwIfAborted();
      const failure = error instanceof ProviderFailure ? error : new ProviderFailure(error);
      if (!failure.canRetry || attempt >= maxRetries) throw failure;
      const waitMs = Math.round(Math.min(failure.retryAfterMs ?? backoffMs(attempt), MAX_TIMER_MS));
      if (performance.now() + waitMs >= deadline) {
        failure.message += ` (The next try would be in ${Math.ceil(waitMs / 1000)} s, after the time limit.)`;
        throw failure;
      }
      callQuietly(() => onRetry?.({ reason: failure.message, waitMs }));
      await sleep(waitMs, undefined, { signal });
    }
  }
}
