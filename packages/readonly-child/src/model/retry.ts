import { setTimeout as sleep } from "node:timers/promises";
import { MAX_TIMER_MS, untilAborted } from "../abort.ts";
import { describeIssues, ReadOnlyChildError } from "../errors.ts";
import { ProviderFailure } from "./failure.ts";
import { type ChildModel, type ModelRequest, modelTurnSchema, type Turn } from "./types.ts";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

/** Jittered, so that children refused together do not all return together. */
const backoffMs = (attempt: number): number =>
  Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);

export async function requestTurn(
  model: ChildModel,
  createRequest: () => ModelRequest,
  maxRetries: number,
): Promise<Turn> {
  for (let attempt = 0; ; attempt++) {
    const request = createRequest();
    const { signal } = request;
    signal.throwIfAborted();
    try {
      const turn = modelTurnSchema.safeParse(await untilAborted(model.turn(request), signal));
      if (turn.success) return turn.data;
      throw new Error(`The model returned no valid turn: ${describeIssues(turn.error)}`);
    } catch (error) {
      signal.throwIfAborted();
      const failure = error instanceof ProviderFailure ? error : new ProviderFailure(error);
      if (!failure.canRetry || attempt >= maxRetries)
        throw new ReadOnlyChildError("provider", failure.message);
      await sleep(Math.min(failure.retryAfterMs ?? backoffMs(attempt), MAX_TIMER_MS), undefined, {
        signal,
      });
    }
  }
}
