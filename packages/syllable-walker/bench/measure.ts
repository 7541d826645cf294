import { readFileSync } from "node:fs";

export type Row = [measure: string, result: string];

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export async function timed<Result>(
  work: () => Result | Promise<Result>,
): Promise<[number, Result]> {
  const started = cpuMilliseconds();
  const result = await work();
  return [cpuMilliseconds() - started, result];
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export const ms = (value: number): string => `${value.toFixed(value < 10 ? 1 : 0)} ms`;

/** The first of several runs pays for compiling the code, so it is shown apart. */
export const coldAndWarm = ([first = 0, ...rest]: readonly number[]): string =>
  `${ms(median(rest))} (first run ${ms(first)})`;

export function readDictionary(): string[] {
  const lines = readFileSync("/usr/share/dict/words", "utf8").toLowerCase().split("\n");
  return [...new Set(lines.filter((word) => /^[a-z]+$/.test(word)))];
}
