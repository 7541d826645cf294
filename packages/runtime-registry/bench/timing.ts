import { availableParallelism, cpus, loadavg } from "node:os";

export type Task = () => Promise<unknown>;

export async function timed(task: Task): Promise<number> {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

export async function succeed<T extends { ok: boolean }>(
  work: Promise<T>,
): Promise<T & { ok: true }> {
  const result = await work;
  if (!result.ok) throw new Error(JSON.stringify(result).slice(0, 500));
  return result as T & { ok: true };
}

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

const rows: string[][] = [];

export function report(
  task: string,
  own: number[],
  peer: string,
  other: number[],
  target: string,
): void {
  const [a, b] = [median(own), median(other)];
  rows.push([task, a.toFixed(1), peer, b.toFixed(1), (b / a).toFixed(2), target]);
}

export function printTable(): void {
  const header = ["Task", "Ours (ms)", "Peer", "Peer (ms)", "Peer / ours", "Target"];
  for (const row of [header, header.map(() => "---"), ...rows])
    console.log(`| ${row.join(" | ")} |`);
  console.log(
    `\nNode ${process.version}, ${availableParallelism()} x ${cpus()[0]?.model}, load ${loadavg()[0]}`,
  );
}
