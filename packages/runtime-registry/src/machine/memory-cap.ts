import { readFileSync, statfsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { descendantsOf, numbersIn, orNone } from "./process-tree.ts";
import type { Program } from "./run-program.ts";

/** OpenBLAS maps 136 MiB for a thread without using it, and numpy and scipy each bring a copy. */
const RESERVE_MIB_PER_THREAD = 2 * 136;
const RESERVE_MIB = 64;

/** Makes an allocation far past the cap an ordinary error, which costs no variables. */
export function withDataLimit({ command, args, env }: Program, capMiB: number): Program {
  const affordable = Math.min(Math.ceil(capMiB / 1024), availableParallelism());
  const threads = Number.parseInt(env.OPENBLAS_NUM_THREADS ?? "", 10) || affordable;
  const kib = (capMiB + RESERVE_MIB + threads * RESERVE_MIB_PER_THREAD) * 1024;
  return {
    command: "/bin/sh",
    // This fails only where a lower limit is in force already.
    args: ["-c", 'ulimit -d "$0" 2>/dev/null; exec "$@"', String(kib), command, ...args],
    env: { ...env, OPENBLAS_NUM_THREADS: String(threads) },
  };
}

const sum = (numbers: number[]): number => numbers.reduce((total, each) => total + each, 0);

/**
 * Whether a process and its descendants hold more, with what they keep in a sandbox's temporary
 * folders. Those are measured through a process that is inside it.
 */
export function exceedsCap(
  pid: number,
  capMiB: number,
  sandbox?: { pid: number; temporary: string[] },
): boolean {
  const tree = [pid, ...descendantsOf(pid)];
  const temporary = sandbox?.temporary ?? [];
  const storedKiB = temporary.flatMap((folder) =>
    orNone(() => [statfsSync(`/proc/${sandbox?.pid}/root${folder}`)]).map(
      ({ blocks, bfree, bsize }) => ((blocks - bfree) * bsize) / 1024,
    ),
  );
  const room = capMiB * 1024 - sum(storedKiB);
  const quick = (each: number): number[] =>
    numbersIn(`/proc/${each}/status`, /^Rss(?:Anon|Shmem):\s*(\d+)/gm);
  if (sum(tree.flatMap(quick)) <= room) return false;
  // That counts a page once for each forked worker that shares it, and again if a folder holds it.
  const exact = (each: number): number[] =>
    orNone(() => readFileSync(`/proc/${each}/smaps`, "utf8").split(/^(?=[\da-f]+-)/m))
      .filter((mapping) => {
        const file = /^.*? (\/.*)/.exec(mapping)?.[1] ?? "";
        return !temporary.some((folder) => dirname(file) === folder);
      })
      .map((mapping) => Number(/^Pss:\s*(\d+)/m.exec(mapping)?.[1] ?? 0));
  return tree.length === 1 || sum(tree.flatMap(exact)) > room;
}
