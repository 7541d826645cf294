import type { JupyterOutput } from "@benchwork/runtime-registry";
import { DEFAULT_TIMEOUT_MS } from "../limits.ts";
import { type CellOutline, outcomeOf, type StoredCell } from "../store/records.ts";
import { assertAgentsMayRun, confineAgent } from "./agent-sandbox.ts";
import type { Caller } from "./caller.ts";
import { isReplayable, type RanResult } from "./kernels.ts";
import { replayFindings } from "./replay-findings.ts";
import { addEvent, type ReplayReport, type Session, shownCells } from "./session.ts";
import { restoreState, storedStates } from "./states.ts";

const ENDINGS: Record<string, string> = {
  ok: "worked",
  error: "failed",
  timeout: "timed out",
  crashed: "ended its kernel",
  interrupted: "was interrupted",
  cancelled: "was cancelled",
  unknown: "lost its server, with an unknown outcome",
};

/** Rebuilds the variables from the nearest whole snapshot and the cells after it. Appends no cell. */
export async function replay(session: Session, { actor, signal }: Caller): Promise<ReplayReport> {
  const { store, kernels, queue, branchId } = session;
  await session.backlog.flush();
  const shown = await shownCells(store, branchId);
  const revisions = new Set(shown.map(({ revision }) => revision));
  const all = await store.cells.list();
  const ran = all.filter(({ revision, number }) => number !== null && revisions.has(revision));
  const involvesAgent = actor !== undefined || ran.some((cell) => cell.agent);
  // Asked first, so that a refused replay costs no variables.
  if (involvesAgent) await assertAgentsMayRun(session);
  await kernels.restart("restart");
  if (involvesAgent) await confineAgent(session);
  const restoredUpTo = await restoreNearest(session, shown);
  const cells = ran.filter(({ revision }) => revision > restoredUpTo);
  const total = cells.filter(isReplayable).length;
  const fromSnapshot = ran.length - cells.length;
  const report: ReplayReport = {
    replayed: 0,
    total,
    fromSnapshot,
    failed: [],
    differing: [],
    skipped: [],
  };

  let refusal: unknown;
  let hasStopped = false;
  for (const cell of cells) {
    const number = cell.number as number;
    hasStopped ||= Boolean(signal?.aborted);
    if (hasStopped || !isReplayable(cell)) {
      const reason = isReplayable(cell)
        ? "the replay had stopped"
        : `it ${ENDINGS[outcomeOf(cell)]}`;
      report.skipped.push({ number, reason });
      continue;
    }
    queue.report({ batch: { kind: "replay", done: report.replayed, total } });
    // At least the usual time, and more if it took long before.
    const timeoutMs = Math.max(DEFAULT_TIMEOUT_MS, Math.ceil(2 * (cell.durationMs ?? 0)));
    const result = await kernels.run(cell, { timeoutMs, signal }).catch((error) => {
      refusal = signal?.aborted ? undefined : error;
    });
    const difference = result
      ? differenceOf(cell, await store.cells.outputs(cell.revision), result)
      : "was refused";
    if (difference) report.differing.push({ number, difference });
    if (result?.status === "error" && cell.outcome === "ok") report.failed.push(cell.revision);
    if (result?.status === "ok" || result?.status === "error") report.replayed++;
    else hasStopped = true;
  }

  session.recovery = { replay: report };
  const text = [
    `Replayed ${report.replayed} of ${total} cells${fromSnapshot ? `, after a snapshot of ${fromSnapshot}` : ""}.`,
    ...replayFindings(report),
  ];
  // Even a replay that was refused halfway has had side effects.
  await addEvent(session, text.join("\n"));
  if (refusal) throw refusal;
  return report;
}

/** Resolves to the last cell whose work is now in the kernels, or 0. */
async function restoreNearest(session: Session, shown: readonly CellOutline[]): Promise<number> {
  // The cells before a given cell are the same on every branch, so any state that ends here fits.
  const revisions = new Set(shown.map(({ revision }) => revision));
  const whole = (await storedStates(session))
    .filter(
      ({ lastRevision, lostRevisions }) =>
        revisions.has(lastRevision) && lostRevisions.length === 0,
    )
    .filter(
      ({ hasVariables, unsaved }) => hasVariables && !unsaved.some(({ language }) => language),
    )
    .sort((a, b) => b.lastRevision - a.lastRevision);
  for (const state of whole) {
    const { restored, missing } = await restoreState(session, state, shown, false);
    if (restored.variables && missing.length === 0) return state.lastRevision;
  }
  await session.kernels.restart("restart");
  return 0;
}

function differenceOf(
  cell: StoredCell,
  recorded: JupyterOutput[],
  now: RanResult,
): string | undefined {
  if (now.status !== cell.outcome)
    return `${ENDINGS[cell.outcome]} before, and ${ENDINGS[now.outcomeUnknown ? "unknown" : now.status]} now`;
  return contentOf(recorded) === contentOf(now.jupyterOutputs) ? undefined : "gave other output";
}

/** What outputs show, without what changes in every run: addresses, frames and how text was cut up. */
function contentOf(outputs: readonly JupyterOutput[]): string {
  const content = { stdout: "", stderr: "", shown: [] as unknown[] };
  for (const output of outputs) {
    if (output.output_type === "stream") content[output.name] += output.text;
    else if (output.output_type === "error") content.shown.push(output.ename, output.evalue);
    else {
      const { data } = output;
      const chart = data["image/png"] ?? data["application/vnd.plotly.v1+json"];
      // A text such as "<IPython.core.display.HTML object>" is the same whatever was shown.
      const text = /^<.*>$/.test(`${data["text/plain"]}`) ? undefined : data["text/plain"];
      content.shown.push(chart ?? text ?? data);
    }
  }
  return JSON.stringify(content).replace(/(?<=at |: )0x[0-9a-f]{6,}/g, "");
}
