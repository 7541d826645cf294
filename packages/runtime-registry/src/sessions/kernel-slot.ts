import { randomUUID } from "node:crypto";
import { onAbort } from "../callbacks.ts";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import { executeWithJupyterOutputs } from "../kernels/cell-outputs.ts";
import type { CellOptions, JupyterCellResult, Kernel } from "../kernels/contract.ts";
import { type Skipped, withSnapshots } from "../kernels/kernel-state.ts";
import type { Variable } from "../shapes/inspection.ts";
import type { RuntimeUsage } from "../shapes/schemas.ts";
import type { Emit } from "./events.ts";
import type { KernelStarter } from "./kernel-starter.ts";
import { renewed, withOutputs } from "./sandbox/guarded-kernel.ts";
import type { SavedKernel } from "./snapshots/shelf.ts";

export interface KernelCellResult extends JupyterCellResult {
  /** Cells with the same id shared their variables. */
  kernelId: string;
  /** No cell had run in this kernel before. */
  freshKernel: boolean;
}

interface LiveKernel {
  id: string;
  runtime: Runtime;
  kernel: Kernel;
  used: boolean;
  /** What it last saved or loaded, until a cell runs. `lacking` is what a load did not bring. */
  unchanged?: { saved: SavedKernel; lacking?: Skipped };
}

/** A new kernel that has loaded a snapshot. */
export interface Loaded {
  runtime: Runtime;
  kernel: Kernel;
  saved: SavedKernel;
  lacking: Skipped;
}

interface RunningCell {
  interruption: AbortController;
  stopping: AbortController;
  done: Promise<void>;
}

/** The kernel of one language in one session: started by the first cell, and after each loss. */
export class KernelSlot {
  readonly #starter: KernelStarter;
  readonly #emit: Emit;
  #live: LiveKernel | undefined;
  #cell: RunningCell | undefined;

  constructor(starter: KernelStarter, emit: Emit) {
    this.#starter = starter;
    this.#emit = emit;
  }

  get usage(): keyof RuntimeUsage {
    if (this.#cell) return "running";
    return this.#live ? "idle" : "dormant";
  }

  /** Resolves when the running cell, if there is one, has ended. */
  get cellDone(): Promise<void> | undefined {
    return this.#cell?.done;
  }

  isOn(scope: string): boolean {
    return this.#live !== undefined && scopeOf(this.#live.runtime) === scope;
  }

  get runtime(): Runtime | undefined {
    return this.#live?.runtime;
  }

  get unchanged(): LiveKernel["unchanged"] {
    return this.#live?.unchanged;
  }

  run(runtime: Runtime, code: string, options: CellOptions): Promise<KernelCellResult> {
    return this.#occupy(runtime, options.signal, (controllers) =>
      this.#execute(runtime, code, options, controllers),
    );
  }

  /** Gives nothing if there is no kernel. */
  async save(
    signal: AbortSignal,
    save: (kernel: Kernel, interruption: AbortSignal) => Promise<SavedKernel>,
  ): Promise<SavedKernel | undefined> {
    const live = this.#live;
    if (!live) return undefined;
    const saved = await this.#occupy(live.runtime, signal, ({ interruption }) =>
      save(live.kernel, interruption.signal),
    );
    live.unchanged = { saved };
    return saved;
  }

  async variables(): Promise<Variable[]> {
    const live = this.#live;
    if (!live) return [];
    const list = live.kernel.variables?.bind(live.kernel);
    if (!list)
      throw new RuntimeRegistryError(
        "KERNEL_UNAVAILABLE",
        "This kernel cannot list its variables.",
      );
    return this.#occupy(live.runtime, undefined, ({ interruption }) => list(interruption.signal));
  }

  /** The old kernel is killed, since its exit would flush open files over restored ones. */
  async replace(loaded: Loaded | undefined): Promise<void> {
    if (this.#live) await withSnapshots(this.#live.kernel).discard();
    await this.#stopKernel();
    if (!loaded) return;
    const { runtime, kernel, ...unchanged } = loaded;
    Object.assign(this.#adopt(runtime, kernel), { used: true, unchanged });
    this.#announce(runtime);
  }

  /** The slot counts as running from this call on, before anything is awaited. */
  #occupy<T>(
    runtime: Runtime,
    signal: AbortSignal | undefined,
    work: (controllers: Omit<RunningCell, "done">) => Promise<T>,
  ): Promise<T> {
    const controllers = { interruption: new AbortController(), stopping: new AbortController() };
    const stopListening = onAbort(signal, () => controllers.interruption.abort());
    const result = work(controllers).finally(() => {
      stopListening();
      this.#cell = undefined;
      this.#announce(runtime);
    });
    const ignore = (): void => {};
    this.#cell = { ...controllers, done: result.then(ignore, ignore) };
    this.#announce(runtime);
    return result;
  }

  interrupt(): void {
    this.#cell?.interruption.abort();
  }

  /** Cancels a running cell, and resolves once the kernel has exited. */
  async stop(): Promise<void> {
    const cell = this.#cell;
    cell?.stopping.abort();
    await this.#stopKernel();
    await cell?.done;
    // The cell may have been starting one.
    if (cell) await this.#stopKernel();
  }

  async #execute(
    runtime: Runtime,
    code: string,
    options: CellOptions,
    { interruption, stopping }: Omit<RunningCell, "done">,
  ): Promise<KernelCellResult> {
    const reusable =
      this.#live?.runtime.envId === runtime.envId && this.#live.kernel.state === "idle";
    let live = (reusable && this.#live) || (await this.#start(runtime, stopping.signal));
    const start = (): Promise<Kernel> => this.#starter.start(runtime, stopping.signal);
    const renewal = await renewed(live.kernel, start, stopping.signal);
    if (renewal) {
      await this.#stopKernel();
      live = Object.assign(this.#adopt(runtime, renewal.kernel), { used: live.used });
    }
    throwIfAborted(stopping.signal);
    live.unchanged = undefined;
    const result = await executeWithJupyterOutputs(live.kernel, code, {
      ...options,
      signal: interruption.signal,
    });
    const freshKernel = !live.used;
    live.used = true;
    if (result.stateLost) this.#forget(live);
    const notes = renewal ? [renewal.note] : [];
    return { ...withOutputs(result, notes, runtime.language), kernelId: live.id, freshKernel };
  }

  async #start(runtime: Runtime, signal: AbortSignal): Promise<LiveKernel> {
    await this.#stopKernel();
    return this.#adopt(runtime, await this.#starter.start(runtime, signal));
  }

  #adopt(runtime: Runtime, kernel: Kernel): LiveKernel {
    const live = { id: randomUUID(), runtime, kernel, used: false };
    this.#live = live;
    const forget = (): void => this.#forget(live);
    kernel.exited.then(forget, forget);
    return live;
  }

  async #stopKernel(): Promise<void> {
    const live = this.#live;
    if (!live) return;
    await live.kernel.stop();
    this.#forget(live);
  }

  #forget(live: LiveKernel): void {
    if (this.#live !== live) return;
    this.#live = undefined;
    this.#announce(live.runtime);
  }

  #announce({ envId }: Runtime): void {
    this.#emit({ type: "usage", runtimeId: envId });
  }
}
