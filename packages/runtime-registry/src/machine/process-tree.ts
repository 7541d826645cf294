// Linux only.
import { readdirSync, readFileSync } from "node:fs";
import { attempt } from "../errors.ts";

/** A process may end at any moment, and then has nothing to tell. */
export const orNone = <T>(read: () => T[]): T[] => attempt(read) ?? [];

export const numbersIn = (file: string, pattern: RegExp): number[] =>
  orNone(() => [...readFileSync(file, "latin1").matchAll(pattern)].map(([, n]) => Number(n)));

export function descendantsOf(pid: number): number[] {
  return orNone(() => readdirSync(`/proc/${pid}/task`))
    .flatMap((task) => numbersIn(`/proc/${pid}/task/${task}/children`, /(\d+)/g))
    .flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Signals each descendant once, also those that appear meanwhile. */
export function signalDescendants(pid: number, signal: "SIGSTOP" | "SIGCONT"): void {
  const done = new Set<number>();
  do {
    const rest = descendantsOf(pid).filter((each) => !done.has(each));
    if (rest.length === 0) return;
    for (const each of rest) {
      done.add(each);
      attempt(() => process.kill(each, signal));
    }
    // What starts after a SIGCONT was never stopped.
  } while (signal === "SIGSTOP");
}
