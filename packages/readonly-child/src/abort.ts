import { setMaxListeners } from "node:events";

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
  outer?.throwIfAborted();
  const own = new AbortController();
  const { signal } = own;
  // HTTP clients leave a listener for each request; they go with this signal.
  setMaxListeners(Number.POSITIVE_INFINITY, signal);
  const timer = setTimeout(() => own.abort(reason()), Math.min(ms, MAX_TIMER_MS));
  // Adds no listener to `outer`, which many children may share. It is not handed on, because
  // Node never frees such a signal while it has a listener.
  const link = outer && AbortSignal.any([outer]);
  const follow = (): void => own.abort(outer?.reason);
  link?.addEventListener("abort", follow);
  try {
    return await untilAborted(work(signal), signal);
  } finally {
    clearTimeout(timer);
    link?.removeEventListener("abort", follow);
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
