import type {
  NotebookLanguage,
  NotebookRuntimeBinding,
  NotebookRuntimeBindings,
  Registry,
  Session as RegistrySession,
  RunResult,
  RuntimeBindingOperationResult,
} from "@benchwork/runtime-registry";
import { DemoError } from "../errors.ts";
import type { CellOutline, StoredCell, Unsaved } from "../store/records.ts";

export type LossCause = "crash" | "branch" | "runtime" | "restart" | "sandbox";
export type RanResult = Exclude<RunResult, { status: "refused" }>;
type Bound = Extract<RuntimeBindingOperationResult, { ok: true }>;
type RunOptions = Parameters<RegistrySession["run"]>[2];

/** A cell that hung or killed its kernel would do so again, so a replay leaves it out. */
export function isReplayable({ cellType, outcome }: CellOutline): boolean {
  return cellType === "code" && (outcome === "ok" || outcome === "error");
}

/** A Jupyter server's runtimes have an address as their id. */
const isRemote = ({ runtimeId }: NotebookRuntimeBinding): boolean => /^https?:/.test(runtimeId);

/** Why the runtime's packages cannot be listed, if they cannot. */
export function packageGap(binding: NotebookRuntimeBinding): string | undefined {
  if (isRemote(binding)) return "the runtime is on a server";
  return binding.reason === "missing" ? "the runtime is gone" : undefined;
}

/** A session's kernels, and which cells' variables they hold. */
export class Kernels {
  readonly runtimes: RegistrySession;
  /** Variables that a restore could not bring back. Later snapshots lack them too, until they are set again. */
  missing: Unsaved[] = [];
  readonly #checkSandbox: Registry["checkSandbox"];
  readonly #live = new Map<NotebookLanguage, { runtimeId: string; revisions: Set<number> }>();
  readonly #bound = new Set<NotebookLanguage>();
  #cause: LossCause = "restart";

  constructor(runtimes: RegistrySession, checkSandbox: Registry["checkSandbox"]) {
    this.#checkSandbox = checkSandbox;
    this.runtimes = runtimes;
  }

  /** Binds the runtime, or switches to it if the language has another. */
  async use(language: NotebookLanguage, runtimeId: string): Promise<Bound> {
    const current = (await this.runtimes.bindings())[language]?.runtimeId ?? runtimeId;
    const action = current === runtimeId ? "bind" : "switch";
    const result = await this.runtimes[action](language, runtimeId);
    if (!result.ok) throw new DemoError(result.code, result.error);
    return result;
  }

  /** A language's first cell takes the first runtime that the user has enabled for it. */
  async bindIfUnbound(language: NotebookLanguage): Promise<void> {
    if (this.#bound.has(language)) return;
    if (!(await this.runtimes.bindings())[language]) {
      const enabled = await this.runtimes.list();
      const runtime = enabled.find((listed) => listed.language === language && listed.runnable);
      if (!runtime) {
        const message = `No ${language === "r" ? "R" : "Python"} is enabled. Enable one under Runtimes.`;
        throw new DemoError("RUNTIME_NOT_ENABLED", message);
      }
      await this.use(language, runtime.runtimeId);
    }
    this.#bound.add(language);
  }

  /** Throws if the cell is refused. */
  async run(
    { language, code, revision, number }: StoredCell,
    options: RunOptions,
  ): Promise<RanResult> {
    const executionCount = number ?? undefined;
    const result = await this.runtimes.run(language, code, { ...options, executionCount });
    if (result.status === "refused") {
      const isConfined = result.code === "SANDBOX_UNAVAILABLE";
      const advice = isConfined ? " The user can leave the sandbox on the Notebook page." : "";
      throw new DemoError(result.code, result.error + advice);
    }
    if (result.freshKernel && result.target.selection !== "unresolved") {
      if (this.#live.has(language)) this.#cause = "crash";
      this.#live.set(language, { runtimeId: result.target.runtimeId, revisions: new Set() });
    }
    this.#live.get(language)?.revisions.add(revision);
    if (result.stateLost && this.#live.delete(language)) {
      this.#cause = result.status === "cancelled" ? "runtime" : "crash";
    }
    return result;
  }

  async restart(cause: LossCause, only?: NotebookLanguage): Promise<void> {
    await this.runtimes.restart(only);
    if (only) this.#live.delete(only);
    else this.#live.clear();
    this.missing = this.missing.filter(({ language }) => only && language !== only);
    this.#cause = cause;
  }

  /** Notes that a restore has given the kernels the work of these cells. */
  async hold(cells: readonly CellOutline[], missing: readonly Unsaved[]): Promise<void> {
    this.#live.clear();
    for (const { language, runtimeId } of Object.values(await this.runtimes.bindings())) {
      const revisions = cells.filter((cell) => cell.language === language).map((c) => c.revision);
      if (revisions.length > 0)
        this.#live.set(language, { runtimeId, revisions: new Set(revisions) });
    }
    this.missing = missing.filter(({ language }) => language);
    this.#cause = "branch";
  }

  /** Why cells cannot run in a sandbox, if they cannot. */
  async sandboxObstacle(): Promise<string | undefined> {
    const bindings = Object.values(await this.runtimes.bindings());
    const remote = bindings.find(isRemote);
    if (remote) return `${remote.label} runs on another machine, out of the sandbox's reach.`;
    const sandbox = await this.#checkSandbox();
    return sandbox.ok ? undefined : sandbox.error;
  }

  rebound(bindings: NotebookRuntimeBindings): void {
    for (const [language, { runtimeId }] of this.#live) {
      const binding = bindings[language];
      if (binding?.runtimeId === runtimeId && binding.status !== "unavailable") continue;
      this.#live.delete(language);
      this.#cause = "runtime";
    }
  }

  /** Those of the cells whose work the kernels lack. */
  lost(cells: readonly CellOutline[]): CellOutline[] {
    return cells.filter(
      (cell) => isReplayable(cell) && !this.#live.get(cell.language)?.revisions.has(cell.revision),
    );
  }

  /** Why variables of these cells are missing, or `null` if none are. */
  loss(cells: readonly CellOutline[]): LossCause | null {
    return this.lost(cells).length > 0 ? this.#cause : null;
  }
}
