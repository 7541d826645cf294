import type { RunSummary } from "./summary.ts";

export type NamedRun = RunSummary & { file: string };
type Cell = string | number | null;

/** A log that states no usage did not use zero tokens. */
const ifCounted = (run: RunSummary, tokens: number): Cell =>
  run.promptTokens + run.completionTokens > 0 ? tokens : null;

const COLUMNS: Record<string, (run: NamedRun) => Cell> = {
  file: (run) => run.file,
  agent: (run) => run.agent,
  model: (run) => run.model,
  task: (run) => run.task,
  ending: (run) => run.ending,
  reward: (run) => run.reward,
  steps: (run) => run.steps,
  subagents: (run) => run.subagents,
  tool_calls: (run) => run.toolCalls,
  failed_calls: (run) => run.failedCalls,
  prompt_tokens: (run) => ifCounted(run, run.promptTokens),
  cached_tokens: (run) => ifCounted(run, run.cachedTokens),
  completion_tokens: (run) => ifCounted(run, run.completionTokens),
  cost_usd: (run) => (run.unpricedSteps > 0 ? null : run.costUsd),
  known_cost_usd: (run) => run.costUsd,
  started_at: (run) => run.startedAt,
  seconds: (run) => run.seconds,
};

function toField(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula, also after a `;` that it splits at.
  const text = cell.replace(/\p{Cc}/gu, " ").replace(/(?<=^|;)(?=[\s"]{0,99}[=+@＝＋＠－-])/g, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The header, then a line for each run. An unknown value is empty, and no cell starts a formula. */
export async function* runsCsv(
  runs: Iterable<NamedRun> | AsyncIterable<NamedRun>,
): AsyncGenerator<string, void> {
  yield `${Object.keys(COLUMNS).join(",")}\n`;
  for await (const run of runs)
    yield `${Object.values(COLUMNS)
      .map((cell) => toField(cell(run)))
      .join(",")}\n`;
}
