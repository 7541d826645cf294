import {
  type HistoryChange,
  planCheckpoint,
  planFork,
  planRevert,
  planUndo,
  projectBranch,
} from "@benchwork/notebook-export";
import { generateNames } from "@benchwork/syllable-walker";
import { DemoError } from "../errors.ts";
import type { StoredCheckpoint } from "../store/records.ts";
import type { BranchChange, SessionStore } from "../store/session-store.ts";
import type { Notebook, Outline } from "./notebook.ts";

export function freshName(taken: Iterable<string>): string {
  const [name] = generateNames({ count: 1, style: "lower", exclude: taken }).names;
  if (name === undefined) throw new DemoError("no_name", "every name has been used");
  return name;
}

/** Checkpoint, fork, revert, undo and switch. Each resolves to the id it made or moved to. */
export class Branches {
  readonly #store: SessionStore;
  readonly #notebook: Notebook;

  constructor(store: SessionStore, notebook: Notebook) {
    this.#store = store;
    this.#notebook = notebook;
  }

  checkpoint(label?: string): Promise<string> {
    return this.#notebook.inTurn(async () => {
      const history = await this.#notebook.outline();
      const id = `k${history.checkpoints.length + 1}`;
      const change = planCheckpoint(history, { id, branchId: this.#notebook.branchId });
      const checkpoints = await this.#describe(history, change, label);
      await this.#store.saveChange({ ...change, checkpoints, description: `Checkpoint ${id}.` });
      return id;
    });
  }

  fork(checkpointId: string, name?: string): Promise<string> {
    return this.#travel(async (history) => {
      const branchId = name ?? freshName((history.branches ?? []).map((branch) => branch.id));
      const { branch } = planFork(history, { branchId, checkpointId });
      return { branch, checkpoints: [], description: `Forked ${branchId} from ${checkpointId}.` };
    });
  }

  revert(targetId: string): Promise<string> {
    return this.#travel(async (history, branchId) => {
      const change = planRevert(history, { ...revertIds(history), branchId, targetId });
      const checkpoints = await this.#describe(history, change, `Revert to ${targetId}`);
      return { ...change, checkpoints, description: `Reverted ${branchId} to ${targetId}.` };
    });
  }

  undo(): Promise<string> {
    return this.#travel(async (history, branchId) => {
      const change = planUndo(history, { ...revertIds(history), branchId });
      const checkpoints = await this.#describe(history, change, "Undo");
      return { ...change, checkpoints, description: `Undid the last revert of ${branchId}.` };
    });
  }

  switchTo(branchId: string): Promise<string> {
    return this.#travel(async (history) => {
      const branch = history.branches?.find(({ id }) => id === branchId);
      if (!branch) throw new DemoError("unknown_branch", `there is no branch "${branchId}"`);
      return { branch, checkpoints: [], description: `Switched to ${branchId}.` };
    });
  }

  /** A kernel cannot go back in time, so every move through the history restarts it. */
  #travel(plan: (history: Outline, branchId: string) => Promise<BranchChange>): Promise<string> {
    const notebook = this.#notebook;
    return notebook.inTurn(async () => {
      const change = await plan(await notebook.outline(), notebook.branchId);
      await this.#store.saveChange(change);
      notebook.branchId = change.branch.id;
      await notebook.restartKernels("branch");
      return change.branch.id;
    });
  }

  async #describe(
    history: Outline,
    { branch, checkpoints }: HistoryChange,
    label: string | undefined,
  ): Promise<StoredCheckpoint[]> {
    const shownNow = (await projectBranch(history, { branchId: branch.id })).cells.length;
    return checkpoints.map((checkpoint) => {
      const target = history.checkpoints.find(({ id }) => id === checkpoint.revert?.targetId);
      return {
        ...checkpoint,
        label: checkpoint.id === branch.headId ? label : "Set aside",
        cellCount: target?.cellCount ?? shownNow,
      };
    });
  }
}

function revertIds({ checkpoints }: Outline): { undoId: string; id: string } {
  return { undoId: `k${checkpoints.length + 1}`, id: `k${checkpoints.length + 2}` };
}
