import type { TrajectoryStats } from "../stats.ts";
import { printable } from "./io.ts";

const count = (value: number): string => value.toLocaleString("en-US");

export function statsTable(file: string, stats: TrajectoryStats): string {
  const rows: [string, string][] = [
    ["steps", count(stats.steps)],
    ...Object.entries(stats.stepsBySource).map(([source, steps]): [string, string] => [
      `  ${source}`,
      count(steps),
    ]),
    ["copied steps", count(stats.copiedSteps)],
    ["subagents", count(stats.subagents)],
    ["tool calls", count(stats.toolCalls)],
    ...stats.tools.map(({ name, calls }): [string, string] => [
      `  ${printable(name)}`,
      count(calls),
    ]),
    ["prompt tokens", count(stats.promptTokens)],
    ["  cached", count(stats.cachedTokens)],
    ["completion tokens", count(stats.completionTokens)],
    ["cost (USD)", stats.costUsd?.toFixed(6) ?? "-"],
  ];
  const width = rows.reduce(
    (widest, [label, value]) => Math.max(widest, label.length + value.length),
    0,
  );
  const lines = rows.map(([label, value]) => `  ${label}  ${value.padStart(width - label.length)}`);
  return [printable(file), ...lines].join("\n");
}
