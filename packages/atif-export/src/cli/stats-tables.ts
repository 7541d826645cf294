/** What `stats` prints for a person: a row for each run, then the totals by model and by tool. */
import type { NamedRun } from "../runs/csv.ts";
import type { TrajectoryStats, Usage } from "../stats.ts";
import { printable } from "./io.ts";

const TEXT_HEADS = ["file", "agent", "model", "task", "ending"];
const USAGE_HEADS = ["prompt", "cached", "output", "USD"];
const count = (value: number): string => value.toLocaleString("en-US");

function usageCells(usage: Usage): string[] {
  const { promptTokens, cachedTokens, completionTokens, costUsd, unpricedSteps } = usage;
  const tokens = [promptTokens, cachedTokens, completionTokens];
  const cost = costUsd === null ? "-" : `${unpricedSteps > 0 ? "≥" : ""}${costUsd.toFixed(4)}`;
  return [...tokens.map((each) => (promptTokens + completionTokens > 0 ? count(each) : "-")), cost];
}

const workCells = (stats: TrajectoryStats): string[] => [
  ...[stats.steps, stats.toolCalls, stats.failedCalls].map(count),
  ...usageCells(stats),
];

function duration(seconds: number | null): string {
  if (seconds === null) return "-";
  if (seconds < 120) return `${seconds.toFixed(0)}s`;
  return seconds < 7200 ? `${(seconds / 60).toFixed(0)}m` : `${(seconds / 3600).toFixed(1)}h`;
}

function shorten(text: string, width: number, keep: "start" | "end" = "start"): string {
  if (text.length <= width) return text;
  return (
    keep === "start" ? `${text.slice(0, width - 1)}…` : `…${text.slice(1 - width)}`
  ).toWellFormed();
}

/** The first `textColumns` are aligned left, and the numbers after them right. */
function table(cells: string[][], textColumns: number): string {
  const rows = cells.map((row) => row.map(printable));
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export const runRow = (run: NamedRun): string[] => [
  shorten(run.file, 28, "end"),
  shorten(run.agent, 14),
  shorten(run.model ?? "-", 20),
  shorten(run.task ?? "-", 24),
  run.ending,
  ...workCells(run),
  duration(run.seconds),
];

export function statsTables(rows: string[][], totals: TrajectoryStats): string {
  const { models, tools, costUsd, unpricedSteps } = totals;
  const heads = [...TEXT_HEADS, "steps", "calls", "failed", ...USAGE_HEADS, "time"];
  const total =
    rows.length > 1
      ? [[`total of ${count(rows.length)} runs`, "", "", "", "", ...workCells(totals)]]
      : [];
  const modelRows = models.map((model) => [shorten(model.name ?? "-", 60), ...usageCells(model)]);
  const toolRows = tools.map(({ name, calls, failed }) => [
    shorten(name, 60),
    count(calls),
    count(failed),
  ]);
  return [
    table([heads, ...rows, ...total], TEXT_HEADS.length),
    models.length > 0 && table([["model", ...USAGE_HEADS], ...modelRows], 1),
    tools.length > 0 && table([["tool", "calls", "failed"], ...toolRows], 1),
    unpricedSteps > 0 &&
      `${count(unpricedSteps)} of the steps had no price${costUsd === null ? "" : ", so ≥ marks a partial cost"}. --prices FILE fills them in.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}
