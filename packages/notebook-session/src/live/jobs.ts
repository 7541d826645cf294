import { isRepeatable, type Loss } from "../record/entries.ts";
import type { Caller, Live } from "./parts.ts";
import type { KernelPool, Sleeper } from "./pool.ts";
import { type ReplayReport, replay } from "./replay.ts";
import { sleep, wake } from "./sleep.ts";
import type { RestoreReport } from "./states.ts";

/** What the latest move, replay or reopening brought back. */
export interface Recovery {
  restore?: RestoreReport;
  replay?: ReplayReport;
}

type Job<T> = (signal: AbortSignal) => Promise<T>;

/** Gives each job its turn in the queue, and first brings back the kernels or variables that it needs. */
export class Jobs implements Sleeper {
  recovery: Recovery | undefined;
  readonly #live: Live;
  readonly #pool: KernelPool;

  constructor(live: Live, pool: KernelPool) {
    this.#live = live;
    this.#pool = pool;
  }

  get isBusy(): boolean {
    return this.#live.queue.size > 0;
  }

  get variablesLost(): Loss | undefined {
    const { kernels, record } = this.#live;
    if (!record.branch.cells.some(isRepeatable)) return undefined;
    if (!kernels.isAsleep) return kernels.loss;
    return record.paused ? record.paused.loss : "reopened";
  }

  run<T>({ signal }: Caller, job: Job<T>): Promise<T> {
    return this.#live.queue.run(job, signal).finally(() => this.#pool.rest(this));
  }

  withKernels<T>(caller: Caller, job: Job<T>): Promise<T> {
    return this.run(caller, async (signal) => {
      await this.#pool.enter(this, signal);
      const restore = await wake(this.#live);
      if (restore) this.recovery = { restore };
      return job(signal);
    });
  }

  /** Variables that a kill cost are rebuilt unasked only where a replay can reach nothing outside. */
  withVariables<T>(caller: Caller, job: Job<T>): Promise<T> {
    const [{ kernels }, seen] = [this.#live, this.recovery];
    return this.withKernels(caller, async (signal) => {
      const { sandbox, network } = kernels.runtimes.confinement;
      // An agent's cell leaves the last notice up, as the person may not have read it.
      if (!caller.agent && this.recovery === seen) this.recovery = undefined;
      if (kernels.loss === "reopened" && sandbox && !network)
        this.recovery = { replay: await replay(this.#live, { signal }, false) };
      return job(signal);
    });
  }

  sleep(): Promise<boolean> {
    return this.#live.queue.run(async () => {
      const isAsleep = await sleep(this.#live, false);
      if (isAsleep) this.#pool.leave(this);
      return isAsleep;
    });
  }

  async close(savesVariables: boolean): Promise<void> {
    await this.#live.queue.close();
    try {
      if (savesVariables) await sleep(this.#live, true);
    } finally {
      this.#pool.leave(this);
    }
  }
}
