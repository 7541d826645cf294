/** `setTimeout` fires at once for anything longer, about 25 days. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Settles as `work` does, or rejects on abort even if the work ignores the signal. */
export function untilAborted<T>(work: T | PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(signal.reason);
    if (signal.aborted) onAbort();
    else signal.addEventListener("abort", onAbort, { once: true });
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", onAbort));
  });
}

/** Runs `work` with a signal that follows `outer`, and aborts with `reason()` after `ms`. */
export async function withDeadline<T>(
  outer: AbortSignal | undefined,
  ms: number,
  reason: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(reason()), Math.min(ms, MAX_TIMER_MS));
  // Adds no listener to `outer`, which many children may share.
  const signal = outer ? AbortSignal.any([outer, deadline.signal]) : deadline.signal;
  try {
    signal.throwIfAborted();
    return await untilAborted(work(signal), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for clean-up, whose failure or slowness must not affect the result. */
export async function waitAtMost(
  work: Promise<unknown>,
  ms: number,
  signal?: AbortSignal,
): Promise<void> {
  await withDeadline(
    signal,
    ms,
    () => new Error("too slow"),
    () => work,
  ).catch(() => {});
}

/** Calls the user's code, whose failure, thrown or rejected, is not the child's. */
export function callQuietly(call: () => unknown): void {
  (async () => call())().catch(() => {});
}
