// Saves and restores a session's variables and files, through the registry's snapshots.
import { DemoError } from "../errors.ts";
import type { CellOutline, SavedState, Unsaved } from "../store/records.ts";
import {
  addEvent,
  type RestoreReport,
  type Session,
  shownCells,
  updateSettings,
} from "./session.ts";

type Part = "variables" | "files";

const ONLY_FILES = { variables: false, files: true };
const ONLY_VARIABLES = { variables: true, files: false };

const withoutRepeats = (all: Unsaved[]): Unsaved[] => [
  ...new Map(all.map((each) => [`${each.language} ${each.name}`, each])).values(),
];

const unsavedOf = ({ unsaved }: SavedState, part: Part): Unsaved[] =>
  unsaved.filter(({ language }) => (language ? "variables" : "files") === part);

/** Never refuses: if all cannot be saved it saves the part that can, and says why. */
export async function saveState(session: Session, files = true): Promise<SavedState> {
  const { kernels, store, branchId } = session;
  const { runtimes } = kernels;
  const whole = await runtimes.snapshot({ files });
  let saved = whole;
  for (const part of files ? [ONLY_VARIABLES, ONLY_FILES] : []) {
    if (!saved.ok) saved = await runtimes.snapshot(part);
  }
  const cells = await shownCells(store, branchId);
  const variables = saved.ok ? saved.variables : undefined;
  const stillMissing = kernels.missing.filter(
    ({ language, name }) => !(language && variables?.[language]?.includes(name)),
  );
  return {
    snapshotId: saved.ok ? saved.id : undefined,
    hasVariables: variables !== undefined,
    hasFiles: saved.ok && saved.files,
    problem: whole.ok ? undefined : whole.error,
    unsaved: withoutRepeats([...stillMissing, ...(saved.ok ? saved.skipped : [])]),
    lastRevision: cells.at(-1)?.revision ?? 0,
    lostRevisions: kernels.lost(cells).map(({ revision }) => revision),
    isSandboxed: runtimes.confinement.sandbox,
  };
}

/** The states of all checkpoints, and of all branches as they were left. */
export async function storedStates({ store }: Session): Promise<SavedState[]> {
  const ofCheckpoints = (await store.checkpoints()).flatMap(({ state }) => state ?? []);
  return [...ofCheckpoints, ...(await store.branchStates()).values()];
}

/**
 * Like `saveState`. But if the kernels have lost their variables, as after a restart of the demo,
 * it refers to a stored state that has those of the same cells.
 */
export async function saveWholeState(session: Session): Promise<SavedState> {
  const state = await saveState(session);
  if (state.lostRevisions.length === 0) return state;
  const cells = await shownCells(session.store, session.branchId);
  const lastRun = cells.findLastIndex(({ number }) => number !== null);
  const samePoint = new Set(cells.slice(lastRun).map(({ revision }) => revision));
  const earlier = (await storedStates(session)).findLast(
    ({ hasVariables, lastRevision, lostRevisions }) =>
      hasVariables &&
      samePoint.has(lastRevision) &&
      lostRevisions.length < state.lostRevisions.length,
  );
  if (!earlier) return state;
  return {
    ...state,
    variablesId: earlier.variablesId ?? earlier.snapshotId,
    hasVariables: true,
    unsaved: [...unsavedOf(earlier, "variables"), ...unsavedOf(state, "files")],
    lostRevisions: earlier.lostRevisions,
    isSandboxed: earlier.isSandboxed,
  };
}

/** Deletes the state's snapshots, unless a stored state needs them. */
export async function discardState(session: Session, state: SavedState | undefined): Promise<void> {
  const idsOf = (each?: SavedState): string[] =>
    [each?.snapshotId, each?.variablesId].filter((id) => id !== undefined);
  const needed = new Set((await storedStates(session)).flatMap(idsOf));
  const unused = idsOf(state).filter((id) => !needed.has(id));
  if (unused.length > 0) await session.kernels.runtimes.deleteSnapshots(unused);
}

/** If the demo was killed during a move, gives the workspace the files of where that led. */
export async function finishMove(session: Session): Promise<void> {
  const { pendingFiles } = session.settings;
  if (!pendingFiles) return;
  const result = await session.kernels.runtimes.restore(pendingFiles, ONLY_FILES);
  const restore = {
    restored: { variables: false, files: result.ok },
    missing: result.ok ? result.skipped : [],
    problems: ["The demo stopped during the last move.", ...(result.ok ? [] : [result.error])],
  };
  await reportRestore(session, restore);
  await updateSettings(session, { pendingFiles: undefined });
}

/** Shows the report on the page, and puts whatever went wrong on record. */
export async function reportRestore(session: Session, restore: RestoreReport): Promise<void> {
  session.recovery = { restore };
  const missing = restore.missing.map(({ name, reason }) => `Not restored: ${name} (${reason}).`);
  const text = [...restore.problems, ...missing].join("\n");
  if (text) await addEvent(session, text);
}

/**
 * Brings back as much of a state as it can. The present variables are dropped even if that fails,
 * since they belong to another point of the history. `files` is false to leave the files alone.
 */
export async function restoreState(
  session: Session,
  state: SavedState | undefined,
  cells: readonly CellOutline[],
  files: boolean,
): Promise<RestoreReport> {
  const { kernels } = session;
  // The caller has saved what is being replaced, so the registry need not save the variables again.
  await kernels.restart("branch");
  const report: RestoreReport = {
    restored: { variables: false, files: false },
    missing: [],
    problems: [],
  };
  if (!state) return { ...report, problems: ["No snapshot was taken at that point."] };
  if (state.problem) report.problems.push(`Not all of it was saved: ${state.problem}`);
  // Loading variables can run code, so those from the sandbox are loaded only inside it.
  if (state.isSandboxed && !(await kernels.sandboxObstacle())) await setSandbox(session, true);

  const restore = async (part: Part): Promise<void> => {
    const scope = part === "files" ? ONLY_FILES : ONLY_VARIABLES;
    const id = (part === "variables" && state.variablesId) || (state.snapshotId as string);
    const result = await kernels.runtimes.restore(id, scope);
    if (!result.ok)
      return void report.problems.push(`The ${part} were not restored: ${result.error}`);
    await kernels.runtimes.deleteSnapshots([result.previous.id]);
    report.restored[part] = true;
    report.missing = withoutRepeats([
      ...report.missing,
      ...unsavedOf(state, part),
      ...result.skipped,
    ]);
  };
  if (files && state.hasFiles) await restore("files");
  if (state.hasVariables) await restore("variables");
  if (report.restored.variables) {
    const lost = new Set(state.lostRevisions);
    const held = cells.filter(
      ({ revision }) => revision <= state.lastRevision && !lost.has(revision),
    );
    await kernels.hold(held, report.missing);
    report.restored.variables = lost.size === 0;
  }
  return report;
}

/** Moves the session into or out of the sandbox, which ends its kernels. */
export async function setSandbox(session: Session, isSandboxed: boolean): Promise<void> {
  const { kernels } = session;
  if (kernels.runtimes.confinement.sandbox === isSandboxed) return;
  const result = await kernels.runtimes.confine({ sandbox: isSandboxed });
  if (!result.ok) throw new DemoError(result.code, result.error);
  await kernels.restart("sandbox");
  await updateSettings(session, { isSandboxed });
}
