import { firstDifference } from "../compare/outputs.ts";
import { type Cell, isRepeatable } from "../record/entries.ts";
import { staleCells } from "../record/history.ts";
import { type NewCell, runCell } from "./cells.ts";
import type { RanResult } from "./kernels.ts";
import { addCheckpoint } from "./moves.ts";
import type { Caller, Live } from "./parts.ts";
import { confineAgent, needsSandbox } from "./sandbox.ts";
import {
  ONLY_FILES,
  restoreFiles,
  restoreState,
  saveState,
  storedStates,
  sweep,
} from "./states.ts";

export interface ReplayReport {
  replayed: number;
  total: number;
  /** How many earlier cells a snapshot stood in for. */
  fromSnapshot: number;
  /** Cells whose output may not have followed from those above. Each now has a new version. */
  renewed: { number: number; now: number }[];
  /** Cells that did not do what the record shows, or were left out. */
  differing: { number: number; difference: string }[];
  skipped: { number: number; reason: string }[];
  /** Why files were not put back. */
  problems: string[];
}

const ENDINGS: Partial<Record<Cell["status"], string>> = {
  ok: "worked",
  error: "failed",
  timeout: "timed out",
  crashed: "ended its kernel",
};
type Ending = Pick<Cell, "status" | "outcomeUnknown">;

function endingOf(cell: Ending): string {
  if (cell.outcomeUnknown) return "lost its server, with an unknown outcome";
  return ENDINGS[cell.status] ?? `was ${cell.status}`;
}

/** For a cell that did something else when it ran again. */
export const changeOf = (before: Ending, now: Ending): string =>
  now.status === before.status
    ? "gave other output"
    : `${endingOf(before)} before, and ${endingOf(now)} now`;

/** What a new version of a cell takes over from the old one. */
export function nextVersion(cell: Cell, { agent, call }: Caller): NewCell {
  const { cellType, language, code, role, jupyterId, jupyterMetadata, jupyterAttachments } = cell;
  const kept = { cellType, language, code, role, jupyterId, jupyterMetadata, jupyterAttachments };
  return { ...kept, replaces: cell.number, agent: agent ?? cell.agent, call };
}

/** Time enough for a cell that has run before. */
export const patienceFor = (
  { durationMs = 0 }: Pick<Cell, "durationMs">,
  usualMs: number,
): number => Math.max(usualMs, Math.ceil(3 * durationMs));

/**
 * Rebuilds the variables from the nearest whole snapshot and the cells after it. Each finds the files
 * that it found before, and the workspace ends as it began. With `renew`, stale cells get new
 * versions instead, and the files that those write are kept.
 */
export async function replay(live: Live, caller: Caller, renew: boolean): Promise<ReplayReport> {
  const { record, kernels } = live;
  const shown = [...record.branch.cells];
  const involvesAgent =
    caller.agent !== undefined || shown.some((cell) => cell.agent && isRepeatable(cell));
  // Asked first, so that a refused replay costs no variables.
  if (involvesAgent) await needsSandbox(live);
  const stale = new Set(staleCells(shown));
  const renewed = renew ? stale : new Set<Cell>();
  const renews = renewed.size > 0;
  if (renews) await addCheckpoint(live, await saveState(live), "Before the replay", caller);
  await kernels.restart("restart");
  if (involvesAgent) await confineAgent(live);

  const present = await kernels.runtimes.snapshot(ONLY_FILES);
  const files = present.ok ? present.id : undefined;
  await record.announce({ type: "settings", settings: { pendingFiles: files } });
  const start = await restoreNearest(live, shown, stale, files !== undefined);
  const cells = shown
    .slice(start)
    .filter(({ cellType, status }) => cellType === "code" && status !== "skipped");
  const report: ReplayReport = {
    replayed: 0,
    total: cells.filter(isRepeatable).length,
    fromSnapshot: shown.slice(0, start).filter(isRepeatable).length,
    renewed: [],
    differing: [],
    skipped: [],
    problems: [],
  };
  try {
    await runAgain(live, cells, { renewed, hasFiles: !!files }, caller, report);
  } finally {
    if (report.replayed < report.total)
      Object.assign(kernels, { lastCell: -1, loss: kernels.loss ?? "restart" });
    if (files && (!renews || kernels.loss))
      report.problems = (await restoreFiles(live, files)).problems;
    await record.report({ type: "settings", settings: { pendingFiles: null } });
    await record.report({ type: "event", text: describeReplay(report).join("\n") });
    await sweep(live);
  }
  return report;
}

async function runAgain(
  live: Live,
  cells: Cell[],
  { renewed, hasFiles }: { renewed: Set<Cell>; hasFiles: boolean },
  caller: Caller,
  report: ReplayReport,
): Promise<void> {
  const { record, kernels, queue } = live;
  const { signal } = caller;
  let hasStopped = false;
  for (const cell of cells) {
    const { number } = cell;
    hasStopped ||= Boolean(signal?.aborted);
    if (!isRepeatable(cell) || hasStopped) {
      const reason = hasStopped ? "the replay had stopped" : `it ${endingOf(cell)}`;
      report.skipped.push({ number, reason });
      continue;
    }
    queue.report({ batch: { kind: "replay", done: report.replayed, total: report.total } });
    const options = { timeoutMs: patienceFor(cell, live.timeoutMs), signal };
    const filesBefore = filesBeforeOriginal(record.cells, cell);
    if (hasFiles && filesBefore && report.renewed.length === 0)
      await restoreFiles(live, filesBefore);
    let result: RanResult;
    if (renewed.has(cell)) {
      const source = { ...nextVersion(cell, caller), language: cell.language };
      const now = await runCell(live, source, options);
      report.renewed.push({ number, now: now.number });
      result = now;
    } else result = await kernels.run(cell, options);
    if (
      result.status !== cell.status ||
      firstDifference(await record.outputs(cell), result.jupyterOutputs)
    )
      report.differing.push({ number, difference: changeOf(cell, result) });
    if (result.status === "ok" || result.status === "error") report.replayed++;
    else hasStopped = true;
  }
}

/** An edit ran out of order, so its place in the notebook had the files of the cell's first version. */
function filesBeforeOriginal(all: readonly Cell[], cell: Cell): string | undefined {
  const earlier = cell.replaces && all[cell.replaces - 1];
  return earlier ? filesBeforeOriginal(all, earlier) : cell.filesBefore;
}

/** Resolves to how many of the shown cells the kernels now hold. */
async function restoreNearest(
  live: Live,
  shown: Cell[],
  stale: Set<Cell>,
  files: boolean,
): Promise<number> {
  const counts = new Map(
    shown.flatMap((cell, at) =>
      isRepeatable(cell) && !stale.has(cell) ? [[cell.number, at + 1]] : [],
    ),
  );
  const whole = storedStates(live.record)
    .filter(
      ({ variables, loss, unsaved }) =>
        variables && !loss && !unsaved.some((each) => each.language),
    )
    .map((state) => ({ state, count: counts.get(state.lastCell) ?? 0 }))
    .filter(({ state, count }) => count > 0 && (state.files || !files))
    .sort((a, b) => b.count - a.count);
  for (const { state, count } of whole) {
    const { restored } = await restoreState(live, state, files);
    if (restored.variables && live.kernels.missing.length === 0) return count;
  }
  await live.kernels.runtimes.restart();
  await live.kernels.reset({ lastCell: 0 });
  return 0;
}

export function describeReplay(report: ReplayReport): string[] {
  const { replayed, total, fromSnapshot, renewed, differing, skipped, problems } = report;
  const start = fromSnapshot ? `, after a snapshot of ${fromSnapshot}` : "";
  const versions = renewed.map(({ number, now }) => `${number} is now ${now}`);
  return [
    `Replayed ${replayed} of ${total} cells${start}.`,
    ...(renewed.length > 0 ? [`New versions: cell ${versions.join(", ")}.`] : []),
    ...differing.map(({ number, difference }) => `Cell ${number} ${difference}.`),
    ...skipped.map(({ number, reason }) => `Cell ${number} was skipped: ${reason}.`),
    ...problems,
  ];
}
