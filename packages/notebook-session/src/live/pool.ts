import { NotebookError } from "../errors.ts";

export interface KernelPoolOptions {
  /** How many notebooks may have kernels running. Each has one for each language that it uses. */
  max?: number;
  /** Kernels that no cell has used for this long are saved and stopped. Default: 15 minutes. */
  idleMs?: number;
}

export interface Sleeper {
  readonly isBusy: boolean;
  /** Resolves to false if its variables cannot all be saved, and it therefore stays awake. */
  sleep(): Promise<boolean>;
}

/** Bounds the kernels of the notebooks that share it. One that was stopped comes back by itself. */
export class KernelPool {
  readonly #max: number;
  readonly #idleMs: number;
  /** The least recently used first. `isStuck` holds until the notebook is next used. */
  readonly #awake = new Map<Sleeper, { timer?: NodeJS.Timeout; isStuck?: boolean }>();
  readonly #waiting = new Set<() => void>();

  constructor({ max = Infinity, idleMs = 900_000 }: KernelPoolOptions = {}) {
    if (!(max >= 1 && idleMs > 0))
      throw new NotebookError(
        "invalid_argument",
        `Expected a max of 1 or more and a positive idleMs; got ${max} and ${idleMs}.`,
      );
    this.#max = max;
    this.#idleMs = Math.min(idleMs, 2 ** 31 - 1);
  }

  /** Resolves when the notebook may have kernels. */
  async enter(notebook: Sleeper, signal: AbortSignal): Promise<void> {
    while (!this.#awake.has(notebook) && this.#awake.size >= this.#max) {
      if (signal.aborted)
        throw new NotebookError("cancelled", "It was cancelled while it waited for a kernel.");
      const [idle] =
        [...this.#awake].find(([other, { isStuck }]) => !other.isBusy && !isStuck) ?? [];
      if (idle) await this.#stop(idle);
      else if ([...this.#awake.values()].every(({ isStuck }) => isStuck)) {
        const message = `${this.#max} notebooks have kernels whose variables cannot be saved. Close one, or restart its kernels.`;
        throw new NotebookError("too_many_kernels", message);
      } else await this.#nextChange(signal);
    }
    clearTimeout(this.#awake.get(notebook)?.timer);
    this.#awake.delete(notebook);
    this.#awake.set(notebook, {
      timer: setTimeout(() => this.#whenIdle(notebook), this.#idleMs).unref(),
    });
  }

  /** The notebook has finished a job. */
  rest(notebook: Sleeper): void {
    const place = this.#awake.get(notebook);
    if (!place?.isStuck) place?.timer?.refresh();
    for (const wake of [...this.#waiting]) wake();
  }

  leave(notebook: Sleeper): void {
    clearTimeout(this.#awake.get(notebook)?.timer);
    this.#awake.delete(notebook);
    this.rest(notebook);
  }

  #whenIdle(notebook: Sleeper): void {
    if (!notebook.isBusy && !this.#awake.get(notebook)?.isStuck) void this.#stop(notebook);
  }

  async #stop(notebook: Sleeper): Promise<void> {
    const place = this.#awake.get(notebook);
    if (await notebook.sleep().catch(() => false)) return;
    if (place) place.isStuck = true;
    this.rest(notebook);
  }

  #nextChange(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        this.#waiting.delete(wake);
        signal.removeEventListener("abort", wake);
        resolve();
      };
      this.#waiting.add(wake);
      signal.addEventListener("abort", wake);
    });
  }
}
