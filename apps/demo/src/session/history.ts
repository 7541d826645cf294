import {
  type Branch,
  type Checkpoint,
  planCheckpoint,
  planFork,
  planRevert,
  planUndo,
  projectBranch,
} from "@benchwork/notebook-export";
import { generateNames } from "@benchwork/syllable-walker";
import { DemoError } from "../errors.ts";
import type { SavedState, SessionBody, StoredCheckpoint } from "../store/records.ts";
import type { Caller } from "./caller.ts";
import {
  type Outline,
  outlineOf,
  type RestoreReport,
  type Session,
  shownCells,
  updateSettings,
} from "./session.ts";
import { discardState, reportRestore, restoreState, saveWholeState } from "./states.ts";

export type Marked = { checkpointId: string } & Pick<SavedState, "unsaved" | "problem">;
export type Moved = { branchId: string } & RestoreReport;

interface Plan {
  branch: Branch;
  checkpoints: Checkpoint[];
  text: string;
  /** The label for the checkpoint that the branch ends on. */
  label?: string;
  /** The checkpoint whose state the move goes to. Without one, it is the branch's own. */
  targetId?: string;
}

export function freshName(taken: Iterable<string>): string {
  const [name] = generateNames({ count: 1, style: "lower", exclude: taken }).names;
  if (name === undefined) throw new DemoError("no_name", "every name has been used");
  return name;
}

export async function checkpoint(
  session: Session,
  { label }: { label?: string },
  caller: Caller,
): Promise<Marked> {
  await session.backlog.flush();
  const state = await saveWholeState(session);
  const checkpointId = await addCheckpoint(session, state, label, caller);
  return { checkpointId, unsaved: state.unsaved, problem: state.problem };
}

/** Keeps a state of the present cells that could not be restored. Resolves to a notice of that. */
export async function keepState(
  session: Session,
  state: SavedState,
  label: string,
): Promise<string> {
  const id = await addCheckpoint(session, state, label, {});
  return `What was saved is kept as the checkpoint ${id}.`;
}

async function addCheckpoint(
  session: Session,
  state: SavedState,
  label: string | undefined,
  caller: Caller,
): Promise<string> {
  const history = await currentOutline(session);
  const id = `k${history.checkpoints.length + 1}`;
  const change = planCheckpoint(history, { id, branchId: session.branchId });
  await record(session, history, { ...change, text: `Checkpoint ${id}.`, label }, state, caller);
  return id;
}

export function fork(
  session: Session,
  { checkpointId: targetId, name }: { checkpointId: string; name?: string },
  caller: Caller,
): Promise<Moved> {
  return move(session, caller, (history) => {
    const branchId = name ?? freshName((history.branches ?? []).map((branch) => branch.id));
    const change = planFork(history, { branchId, checkpointId: targetId });
    return { ...change, targetId, text: `Forked ${branchId} from ${targetId}.` };
  });
}

export function revert(
  session: Session,
  { checkpointId: targetId }: { checkpointId: string },
  caller: Caller,
): Promise<Moved> {
  const { branchId } = session;
  return move(session, caller, (history) => ({
    ...planRevert(history, { ...revertIds(history), branchId, targetId }),
    targetId,
    text: `Reverted ${branchId} to ${targetId}.`,
    label: `Revert to ${targetId}`,
  }));
}

export function undo(session: Session, _: object, caller: Caller): Promise<Moved> {
  const { branchId } = session;
  return move(session, caller, (history) => {
    const change = planUndo(history, { ...revertIds(history), branchId });
    const targetId = change.checkpoints.at(-1)?.revert?.targetId;
    return { ...change, targetId, text: `Undid the last revert of ${branchId}.`, label: "Undo" };
  });
}

export async function openBranch(
  session: Session,
  { branchId }: { branchId: string },
  caller: Caller,
): Promise<Moved> {
  if (branchId === session.branchId) {
    return { branchId, restored: { variables: false, files: false }, missing: [], problems: [] };
  }
  return move(session, caller, (history) => {
    const branch = history.branches?.find(({ id }) => id === branchId);
    if (!branch) throw new DemoError("unknown_branch", `there is no branch "${branchId}"`);
    return { branch, checkpoints: [], text: `Switched to ${branchId}.` };
  });
}

function move(
  session: Session,
  caller: Caller,
  makePlan: (history: Outline) => Plan,
): Promise<Moved> {
  return session.workspace.exclusively(async () => {
    const { store, branchId: from } = session;
    const history = await currentOutline(session);
    const plan = makePlan(history);
    const { id: branchId } = plan.branch;
    const branchStates = await store.branchStates();
    const target = plan.targetId
      ? history.checkpoints.find(({ id }) => id === plan.targetId)?.state
      : branchStates.get(branchId);

    const left = await saveWholeState(session);
    // Files that could not be saved are not replaced.
    const pendingFiles = left.hasFiles && target?.hasFiles ? target.snapshotId : undefined;
    await record(session, history, plan, left, caller, { ...session.settings, pendingFiles });
    session.branchId = branchId;
    const cells = await shownCells(store, branchId);
    const restore = await restoreState(session, target, cells, left.hasFiles);
    await updateSettings(session, { pendingFiles: undefined });

    const { problems } = restore;
    if (left.problem) {
      const reason = left.problem === target?.problem ? "the reason is the same." : left.problem;
      problems.push(`What you left was not all saved: ${reason}`);
    }
    // The next move away overwrites this branch's state, so one that was not restored is kept apart.
    if (!plan.targetId && target && hasMoreThan(target, restore))
      problems.push(await keepState(session, target, "Not restored"));
    if (branchId !== from) await discardState(session, branchStates.get(from));
    await reportRestore(session, restore);
    return { branchId, ...restore };
  });
}

function hasMoreThan(state: SavedState, { restored }: RestoreReport): boolean {
  const hasAllVariables = state.hasVariables && state.lostRevisions.length === 0;
  return (state.hasFiles && !restored.files) || (hasAllVariables && !restored.variables);
}

/** Stores the plan. `state` goes with its new checkpoint, or else with the branch that it leaves. */
async function record(
  session: Session,
  history: Outline,
  plan: Plan,
  state: SavedState,
  { actor }: Caller,
  settings?: SessionBody,
): Promise<void> {
  const { store, branchId } = session;
  const { branch, label, text } = plan;
  const cellCount = (await projectBranch(history, { branchId })).cells.length;
  const checkpoints = plan.checkpoints.map((checkpoint): StoredCheckpoint => {
    const target = history.checkpoints.find(({ id }) => id === checkpoint.revert?.targetId);
    return {
      ...checkpoint,
      label: checkpoint.id === branch.headId ? label : "Set aside",
      ...(target ? { cellCount: target.cellCount, state: target.state } : { cellCount, state }),
    };
  });
  const left = branch.id === branchId ? undefined : { id: branchId, state };
  await store.saveChange({
    branch,
    checkpoints,
    left,
    event: { kind: "event", text, agent: actor },
    settings,
  });
}

async function currentOutline({ backlog, store }: Session): Promise<Outline> {
  await backlog.flush();
  return outlineOf(store);
}

function revertIds({ checkpoints }: Outline): { undoId: string; id: string } {
  return { undoId: `k${checkpoints.length + 1}`, id: `k${checkpoints.length + 2}` };
}
