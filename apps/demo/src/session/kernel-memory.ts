import type {
  NotebookLanguage,
  NotebookRuntimeBindings,
  RunResult,
} from "@benchwork/runtime-registry";
import type { CellOutline } from "../store/records.ts";

export type LossCause = "crash" | "branch" | "runtime" | "restart";

interface LiveKernel {
  runtimeId: string;
  revisions: Set<number>;
}

/** A cell that hung or killed its kernel would do so again, so a replay leaves it out. */
export function isReplayable(cell: CellOutline): boolean {
  return cell.outcome === "ok" || cell.outcome === "error";
}

/** Which cells the live kernels have run, and so whether the page must offer a replay. */
export class KernelMemory {
  readonly #kernels = new Map<NotebookLanguage, LiveKernel>();
  #cause: LossCause = "restart";

  ran({ language, revision }: CellOutline, result: RunResult): void {
    if (result.status === "refused" || result.target.selection === "unresolved") return;
    if (result.freshKernel) {
      if (this.#kernels.has(language)) this.#cause = "crash";
      this.#kernels.set(language, { runtimeId: result.target.runtimeId, revisions: new Set() });
    }
    this.#kernels.get(language)?.revisions.add(revision);
    if (result.stateLost && this.#kernels.delete(language)) {
      this.#cause = result.status === "cancelled" ? "runtime" : "crash";
    }
  }

  rebound(bindings: NotebookRuntimeBindings): void {
    for (const [language, { runtimeId }] of this.#kernels) {
      const binding = bindings[language];
      if (binding?.runtimeId === runtimeId && binding.status !== "unavailable") continue;
      this.#kernels.delete(language);
      this.#cause = "runtime";
    }
  }

  forget(cause: LossCause): void {
    this.#kernels.clear();
    this.#cause = cause;
  }

  /** Why variables of these cells are missing, or `null` if none are. */
  loss(cells: readonly CellOutline[]): LossCause | null {
    const isLost = (cell: CellOutline): boolean =>
      isReplayable(cell) && !this.#kernels.get(cell.language)?.revisions.has(cell.revision);
    return cells.some(isLost) ? this.#cause : null;
  }
}
