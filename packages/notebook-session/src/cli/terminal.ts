import { stripVTControlCharacters } from "node:util";

/** A stranger's notebook must not steer the terminal. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "\ufffd");

export const remark = (text: string): void => console.error(printable(text));

/** Fires at the first Ctrl+C, or when the process is asked to end. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController();
  // Not `once`: a client may send several in a row, while the variables are still being saved.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stop.abort());
  return stop.signal;
}

/** Shows on a terminal how far the work has come. */
export async function withProgress<T>(
  verb: string,
  work: (controls: {
    signal: AbortSignal;
    onProgress(at: { done: number; total: number }): void;
  }) => Promise<T>,
): Promise<T> {
  const spinner = process.stderr.isTTY
    ? (await import("yocto-spinner")).default({ handleSignals: false })
    : undefined;
  return work({
    signal: stopSignal(),
    onProgress({ done, total }) {
      if (spinner) spinner.start().text = `${verb} cell ${done + 1} of ${total}. Ctrl+C cancels.`;
    },
  }).finally(() => spinner?.stop());
}
