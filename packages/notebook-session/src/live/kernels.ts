import type {
  NotebookLanguage,
  NotebookRuntimeBindings,
  RunOptions,
  RunResult,
  Session,
} from "@benchwork/runtime-registry";
import { NotebookError } from "../errors.ts";
import type { CodeCell, Loss, SavedState, Unsaved } from "../record/entries.ts";

export type RanResult = Exclude<RunResult, { status: "refused" }>;

/** A session's kernels, and how far they hold the work of its cells. */
export class Kernels {
  readonly runtimes: Session;
  /** As in a cell's `after`. */
  lastCell = 0;
  loss: Loss | undefined;
  /** What a restore could not bring back. Later snapshots lack it too, until it is set again. */
  missing: Unsaved[] = [];
  /** They were stopped, or have not been started yet, and come back for the next cell. */
  isAsleep = true;
  /** Whether the files are as the last cell left them, apart from what others changed. */
  filesFollow = false;
  /** The runtime of each kernel that holds variables. */
  readonly #live = new Map<NotebookLanguage, string>();

  constructor(runtimes: Session) {
    this.runtimes = runtimes;
  }

  /** Throws if the cell is refused. */
  async run({ language, code, number }: CodeCell, options: RunOptions): Promise<RanResult> {
    const result = await this.runtimes.run(language, code, { ...options, executionCount: number });
    if (result.status === "refused") throw new NotebookError(result.code, result.error);
    // The kernel died between two cells, so this one ran without their variables.
    if (result.freshKernel) this.#lose(language, "crash");
    if (result.target.selection !== "unresolved") this.#live.set(language, result.target.runtimeId);
    this.lastCell = number;
    this.missing = this.missing.filter(
      (each) => each.language !== language || !result.effects?.writes.includes(each.name),
    );
    if (result.stateLost) this.#lose(language, result.status === "cancelled" ? "runtime" : "crash");
    return result;
  }

  /** What a cell that ran now would come after. */
  after({ language, code }: Pick<CodeCell, "language" | "code">): number {
    const isNeeded = (each: Unsaved): boolean =>
      each.language === language && code.includes(each.name);
    return this.missing.some(isNeeded) ? -1 : this.lastCell;
  }

  holds(language: NotebookLanguage): boolean {
    return this.#live.has(language);
  }

  async restart(cause: Loss, only?: NotebookLanguage): Promise<void> {
    await this.runtimes.restart(only);
    for (const language of only ? [only] : this.#live.keys()) this.#lose(language, cause);
  }

  /** Notes that the kernels are new, or hold what a restore has just given them. */
  async reset(
    { lastCell, loss }: Pick<SavedState, "lastCell" | "loss">,
    missing?: Unsaved[],
  ): Promise<void> {
    Object.assign(this, { lastCell, loss, missing: missing ?? [] });
    this.#live.clear();
    if (!missing) return;
    for (const { language, runtimeId } of Object.values(await this.runtimes.bindings())) {
      const held = await this.runtimes.variables(language);
      if (held.length > 0) this.#live.set(language, runtimeId);
    }
  }

  rebound(bindings: NotebookRuntimeBindings): void {
    for (const [language, runtimeId] of this.#live) {
      const binding = bindings[language];
      if (binding?.runtimeId !== runtimeId || binding.status === "unavailable")
        this.#lose(language, "runtime");
    }
  }

  #lose(language: NotebookLanguage, cause: Loss): void {
    if (!this.#live.delete(language)) return;
    Object.assign(this, { lastCell: -1, loss: cause });
    this.missing = this.missing.filter((each) => each.language !== language);
  }
}
