import { messageOf } from "./errors.ts";

/** Calls a host's listener. Its failure must not strand a kernel or a half-done install. */
export function notify<T>(listener: ((value: T) => void) | undefined, value: T): void {
  try {
    listener?.(value);
  } catch (error) {
    process.emitWarning(`A runtime-registry listener threw: ${messageOf(error)}`);
  }
}

/** Runs `action` on abort, at once if that has happened. Returns the way to stop listening. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): () => void {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action, { once: true });
  return () => signal?.removeEventListener("abort", action);
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A timer for which `Infinity` means never; `setTimeout` would fire at once. */
export function after(delayMs: number, action: () => void): () => void {
  if (delayMs > LONGEST_TIMER_MS) return () => {};
  const timer = setTimeout(action, delayMs);
  return () => clearTimeout(timer);
}
