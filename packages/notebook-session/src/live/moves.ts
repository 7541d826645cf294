import {
  type HistoryChange,
  planCheckpoint,
  planFork,
  planRevert,
  planUndo,
} from "@benchwork/notebook-export";
import { NotebookError } from "../errors.ts";
import type { Checkpoint, EntryOf, SavedState } from "../record/entries.ts";
import type { History } from "../record/history.ts";
import type { Caller, Live } from "./parts.ts";
import {
  type RestoreReport,
  recordFindings,
  restoreRuntimes,
  restoreState,
  saveState,
  sweep,
} from "./states.ts";

export type Moved = { branchId: string } & RestoreReport;

export interface Plan {
  branch: EntryOf<"change">["branch"];
  checkpoints: HistoryChange["checkpoints"];
  text: string;
  /** The label for the checkpoint that the branch ends on. */
  label?: string;
  /** The checkpoint whose state the move goes to. Without one, it is the branch's own. */
  target?: Checkpoint;
}

const MAX_LISTED = 30;

/** By id, or else the latest with that label. */
function findCheckpoint({ checkpoints }: History, name: string): Checkpoint {
  const fold = (text = ""): string => text.trim().normalize().toLowerCase();
  const found =
    checkpoints.find(({ id }) => id === fold(name)) ??
    checkpoints.findLast(({ label }) => label && fold(label) === fold(name));
  if (found) return found;
  const known = checkpoints
    .slice(-MAX_LISTED)
    .map(({ id, label }) => (label ? `${id} (${label})` : id));
  const message = `There is no checkpoint "${name}". ${known[0] ? `There are: ${known.join(", ")}.` : "None has been made."}`;
  throw new NotebookError("unknown_checkpoint", message);
}

function nextIds({ checkpoints, branch }: History): Record<"undoId" | "id" | "branchId", string> {
  const made = checkpoints.length;
  return { undoId: `k${made + 1}`, id: `k${made + 2}`, branchId: branch.id };
}

export function forkPlan(history: History, checkpoint: string, branchId: string): Plan {
  const target = findCheckpoint(history, checkpoint);
  const change = planFork(history.outline(), { branchId, checkpointId: target.id });
  return { ...change, target, text: `Forked ${branchId} from ${target.id}.` };
}

export function revertPlan(history: History, checkpoint: string): Plan {
  const target = findCheckpoint(history, checkpoint);
  return {
    ...planRevert(history.outline(), { ...nextIds(history), targetId: target.id }),
    target,
    text: `Reverted ${history.branch.id} to ${target.id}.`,
    label: `Revert to ${target.id}`,
  };
}

export function undoPlan(history: History): Plan {
  const change = planUndo(history.outline(), nextIds(history));
  const target = findCheckpoint(history, change.checkpoints.at(-1)?.revert?.targetId ?? "");
  const text = `Undid the last revert of ${history.branch.id}.`;
  return { ...change, target, text, label: "Undo" };
}

export async function switchPlan(history: History, branchId: string): Promise<Plan> {
  const { id } = await history.project(branchId);
  const branch = { id, headId: history.branches.get(id)?.headId };
  return { branch, checkpoints: [], text: `Switched to ${id}.` };
}

export async function addCheckpoint(
  live: Live,
  state: SavedState,
  label: string | undefined,
  caller: Caller,
): Promise<Checkpoint> {
  const { undoId: id, branchId } = nextIds(live.record);
  const change = planCheckpoint(live.record.outline(), { id, branchId });
  await store(live, { ...change, text: `Checkpoint ${id}.`, label }, state, caller);
  return findCheckpoint(live.record, id);
}

export async function move(live: Live, plan: Plan, caller: Caller): Promise<Moved> {
  const { record } = live;
  const { id: branchId } = plan.branch;
  const target = plan.target ? plan.target.state : record.branches.get(branchId)?.state;
  const left = await saveState(live);
  // Files that could not be saved are not replaced.
  await store(live, plan, left, caller, left.files && target?.files);
  const notices = await restoreRuntimes(live, target);
  const restore = await restoreState(live, target, left.files !== undefined);
  await record.report({ type: "settings", settings: { pendingFiles: null } });

  const { problems, restored } = restore;
  problems.push(...notices);
  if (left.problem) {
    const reason = left.problem === target?.problem ? "the reason is the same." : left.problem;
    problems.push(`What you left was not all saved: ${reason}`);
  }
  // The next move away overwrites this branch's state, so one that was not restored is kept apart.
  const saved =
    target?.files && restore.left.length > 0
      ? await live.kernels.runtimes.savedFiles(target.files)
      : [];
  const leftInPlace = new Set(restore.left);
  const hasMore =
    saved.some(({ path }) => leftInPlace.has(path)) ||
    (target?.files && !restored.files) ||
    (target?.variables && !target.loss && !restored.variables);
  if (!plan.target && target && hasMore) {
    const { id } = await addCheckpoint(live, target, "Not restored", {});
    problems.push(`What was saved is kept as the checkpoint ${id}.`);
  }
  await recordFindings(live, restore);
  await sweep(live);
  return { branchId, ...restore };
}

/** `state` goes with the plan's new checkpoint, or else with the branch that it leaves. */
async function store(
  { record }: Live,
  { branch, label, text, ...plan }: Plan,
  state: SavedState,
  { agent, call }: Caller,
  pendingFiles?: string,
): Promise<void> {
  const checkpoints = plan.checkpoints.map((checkpoint): Checkpoint => {
    const { cellCount, state: own } = (checkpoint.revert && plan.target) || {
      cellCount: record.branch.cells.length,
      state,
    };
    const isHead = checkpoint.id === branch.headId;
    return { ...checkpoint, label: isHead ? label : "Set aside", cellCount, state: own };
  });
  const left = branch.id === record.branch.id ? undefined : state;
  const change = { text, agent, call, branch, checkpoints, left, pendingFiles };
  await record.announce({ type: "change", ...change });
}
