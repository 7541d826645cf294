// Stops a notebook's kernels while it is idle or closed, and brings them back.
import { isRepeatable } from "../record/entries.ts";
import type { Live } from "./parts.ts";
import {
  type RestoreReport,
  recordFindings,
  restoreFiles,
  restoreState,
  saveState,
  storedStates,
  sweep,
} from "./states.ts";

/** Resolves to whether the kernels were stopped. Unless `always`, not if that would lose anything. */
export async function sleep(live: Live, always: boolean): Promise<boolean> {
  const { kernels, record } = live;
  if (kernels.isAsleep) return true;
  const state = await saveState(live, false);
  const isWhole = state.variables && state.unsaved.length === kernels.missing.length;
  if (isWhole || always) {
    await record.announce({ type: "pause", state });
    await kernels.runtimes.restart();
    kernels.isAsleep = true;
  }
  await sweep(live);
  return kernels.isAsleep;
}

/** Resolves to a report if something did not come back. */
export async function wake(live: Live): Promise<RestoreReport | undefined> {
  const { kernels, record } = live;
  if (!kernels.isAsleep) return undefined;
  const last = record.branch.added.findLast(
    ({ cellType, status }) => cellType === "code" && status !== "skipped",
  );
  // Without a pause the process was killed, and an earlier snapshot may still be of this very point.
  const state =
    record.paused ??
    storedStates(record).findLast((each) => each.variables && each.lastCell === last?.number);
  const report = last && state ? await restoreState(live, state, false) : undefined;
  if (!report) await kernels.reset({ lastCell: 0 });
  if (!report?.restored.variables && !state?.loss && record.branch.cells.some(isRepeatable))
    await kernels.reset({ lastCell: -1, loss: "reopened" });
  kernels.isAsleep = false;
  if (!report || report.problems.length + report.missing.length === 0) return undefined;
  await recordFindings(live, report);
  return report;
}

/** Finishes what a killed process left half done. */
export async function repair(live: Live): Promise<RestoreReport | undefined> {
  const { record } = live;
  const last = record.cells.at(-1);
  if (last?.status === "running")
    await record.announce({ type: "result", number: last.number, status: "interrupted" });
  const { pendingFiles } = record.settings;
  if (!pendingFiles) return undefined;
  const report = await restoreFiles(live, pendingFiles);
  report.problems.unshift("The program was stopped during the last move or replay.");
  await recordFindings(live, report);
  await record.announce({ type: "settings", settings: { pendingFiles: null } });
  return report;
}
