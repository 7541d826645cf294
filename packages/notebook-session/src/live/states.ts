// Saves and restores a session's variables and files, through the registry's snapshots.
import type { SavedState, Unsaved } from "../record/entries.ts";
import type { History } from "../record/history.ts";
import type { Live } from "./parts.ts";
import { setSandbox } from "./sandbox.ts";

export interface RestoreReport {
  restored: { variables: boolean; files: boolean };
  /** Single variables and files that did not come back. `cell` is the one that last set a variable. */
  missing: (Unsaved & { cell?: number })[];
  /** Files that someone else has changed since. They were left as they are. */
  left: string[];
  /** Why the variables or the files as a whole were not saved or restored. */
  problems: string[];
}

export const ONLY_FILES = { variables: false, files: true };
const ONLY_VARIABLES = { variables: true, files: false };

export const nothingRestored = (): RestoreReport => ({
  restored: { variables: false, files: false },
  missing: [],
  left: [],
  problems: [],
});

const withoutRepeats = (all: Unsaved[]): Unsaved[] => [
  ...new Map(all.map((each) => [`${each.language} ${each.name}`, each])).values(),
];

/** Never refuses: if all cannot be saved it saves the part that can, and says why. */
export async function saveState({ kernels }: Live, files = true): Promise<SavedState> {
  const { runtimes, lastCell, loss, missing } = kernels;
  const whole = await runtimes.snapshot({ files });
  let saved = whole;
  for (const part of files ? [ONLY_VARIABLES, ONLY_FILES] : []) {
    if (!saved.ok) saved = await runtimes.snapshot(part);
  }
  return {
    variables: saved.ok && saved.variables ? saved.id : undefined,
    files: saved.ok && saved.files ? saved.id : undefined,
    problem: whole.ok ? undefined : whole.error,
    unsaved: withoutRepeats([...missing, ...(saved.ok ? saved.skipped : [])]),
    lastCell,
    loss,
    isSandboxed: runtimes.confinement.sandbox,
    runtimes: Object.fromEntries(
      Object.values(await runtimes.bindings()).map((each) => [each.language, each.runtimeId]),
    ),
  };
}

export function storedStates({ checkpoints, branches, paused }: History): SavedState[] {
  const states = [...checkpoints, ...branches.values()].map(({ state }) => state);
  return [...states, paused].filter((state) => state !== undefined);
}

/** Deletes the snapshots that nothing on record refers to. */
export async function sweep({ record, kernels: { runtimes } }: Live): Promise<void> {
  // What is not saved yet may still be lost, and the older record would then need its snapshots.
  if (record.unsaved) return;
  const needed = new Set([
    ...storedStates(record).flatMap(({ variables, files }) => [variables, files]),
    ...record.cells.map(({ filesBefore }) => filesBefore),
    record.settings.pendingFiles,
  ]);
  const unused = (await runtimes.snapshots()).map(({ id }) => id).filter((id) => !needed.has(id));
  if (unused.length > 0) await runtimes.deleteSnapshots(unused);
}

export async function restoreFiles(
  { kernels }: Live,
  snapshot: string,
  report = nothingRestored(),
): Promise<RestoreReport> {
  kernels.filesFollow = false;
  const result = await kernels.runtimes.restore(snapshot, ONLY_FILES);
  if (result.ok) {
    report.restored.files = true;
    report.missing.push(...result.skipped);
    report.left = result.left;
  } else report.problems.push(`The files were not restored: ${result.error}`);
  return report;
}

/** Variables load only where they were made. Resolves to a sentence for each runtime that differed. */
export async function restoreRuntimes(
  { kernels: { runtimes } }: Live,
  state: SavedState | undefined,
): Promise<string[]> {
  const notices: string[] = [];
  for (const { language, runtimeId, label } of Object.values(await runtimes.bindings())) {
    const earlier = state?.runtimes?.[language] ?? runtimeId;
    if (earlier === runtimeId) continue;
    const result = await runtimes.switch(language, earlier);
    notices.push(
      result.ok
        ? `Cells run on ${result.bound.label} again, as they did at that point.`
        : `Cells still run on ${label}, and not on ${earlier}: ${result.error}`,
    );
  }
  return notices;
}

/**
 * Brings back as much of a state as it can. The present variables are dropped even if that fails,
 * since they belong to another point of the history. `files` is false to leave the files alone.
 */
export async function restoreState(
  live: Live,
  state: SavedState | undefined,
  files: boolean,
): Promise<RestoreReport> {
  const { kernels, record } = live;
  await kernels.reset({ lastCell: -1, loss: "branch" });
  // The caller has saved what is being replaced, so the registry need not save the variables again.
  await kernels.runtimes.restart();
  const report = nothingRestored();
  if (!state) return { ...report, problems: ["No snapshot was taken at that point."] };
  if (state.problem) report.problems.push(`Not all of it was saved: ${state.problem}`);
  // Loading variables can run code, so those from the sandbox are loaded only inside it.
  if (state.isSandboxed && live.sandbox !== false && !(await live.sandboxObstacle()))
    await setSandbox(live, true);
  if (files && state.files) await restoreFiles(live, state.files, report);
  if (!state.variables) return report;

  const trust = live.sandbox === false;
  const result = await kernels.runtimes.restore(state.variables, { ...ONLY_VARIABLES, trust });
  if (!result.ok) {
    report.problems.push(`The variables were not restored: ${result.error}`);
    return report;
  }
  const missing = withoutRepeats([...state.unsaved, ...result.skipped]).filter(
    (each) => each.language,
  );
  await kernels.reset(state, missing);
  report.restored.variables = !state.loss;
  for (const each of missing) {
    const writer = record.branch.cells.findLast(
      ({ language, effects }) => language === each.language && effects?.writes.includes(each.name),
    );
    report.missing.push({ ...each, cell: writer?.number });
  }
  return report;
}

/** A sentence for each thing that going back to this state would not bring back. */
export function gapsIn(state: SavedState | undefined): string[] {
  if (!state) return ["It holds cells, but no variables or files."];
  return [
    state.problem ?? [],
    state.loss ? "Variables had been lost before it was made." : [],
    state.unsaved.map(({ name, reason }) => `Not saved: ${name} (${reason}).`),
  ].flat();
}

export function restoreHeadline({ restored }: RestoreReport, ending = "."): string {
  const parts = [restored.variables && "variables", restored.files && "files"].filter(Boolean);
  return parts[0] ? `Restored the ${parts.join(" and ")}${ending}` : "Nothing was restored.";
}

/** A sentence for each thing that did not come back. */
export function restoreFindings({ problems, missing, left }: RestoreReport): string[] {
  return [
    ...problems,
    ...missing.map(
      ({ name, reason, cell }) =>
        `Not restored: ${name} (${reason}).${cell ? ` Cell ${cell} set it.` : ""}`,
    ),
    ...(left.length > 0 ? [`Left as someone else changed them: ${left.join(", ")}.`] : []),
  ];
}

export async function recordFindings({ record }: Live, report: RestoreReport): Promise<void> {
  const text = restoreFindings(report).join("\n");
  if (text) await record.report({ type: "event", text });
}
