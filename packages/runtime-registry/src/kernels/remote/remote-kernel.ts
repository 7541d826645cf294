import { onAbort } from "../../callbacks.ts";
import { RuntimeRegistryError, throwIfAborted } from "../../errors.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import { checkCell } from "../cell-request.ts";
import type { CellOptions, JupyterCellResult, JupyterOutputKernel, Kernel } from "../contract.ts";
import type { KernelLimits } from "../limits.ts";
import { OutputArea } from "../output-area.ts";
import type { KernelLink } from "./kernel-link.ts";
import { RemoteCell } from "./remote-cell.ts";
import { type KernelFiles, TURNED_OFF } from "./sync/kernel-files.ts";

export class RemoteKernel implements JupyterOutputKernel {
  readonly exited: Promise<void>;
  readonly #link: KernelLink;
  readonly #language: NotebookLanguage;
  readonly #limits: KernelLimits;
  readonly #files: KernelFiles | undefined;
  readonly #stopping = new AbortController();
  #cell: RemoteCell | undefined;
  #lastCount = 0;
  /** The link was opened again, and the kernel has not yet shown that it is the same one. */
  #unverified = false;

  constructor(
    link: KernelLink,
    language: NotebookLanguage,
    limits: KernelLimits,
    files?: KernelFiles,
  ) {
    this.#link = link;
    this.#files = files;
    this.#language = language;
    this.#limits = limits;
    this.exited = link.ended.then(() => {});
  }

  get state(): Kernel["state"] {
    if (this.#cell) return "busy";
    return this.#link.ending ? "dead" : "idle";
  }

  async execute(code: string, options: CellOptions = {}): Promise<JupyterCellResult> {
    const link = this.#link;
    const request = checkCell(code, options, this.#lastCount, this.state, this.#limits);
    const { timeoutMs, executionCount } = request;
    const { signal } = options;
    const startedAt = performance.now();
    const outputs = new OutputArea(this.#language, this.#limits, { ...options, executionCount });
    const cell = new RemoteCell(link, this.#limits.interruptGraceMs);
    this.#cell = cell;
    const stopListening = onAbort(signal, () => cell.end("interrupted"));
    try {
      // IRkernel can be restarted without a word, so it is checked before every cell.
      if (!link.isOpen || this.#unverified || this.#language === "r") await this.#resume(signal);
      throwIfAborted(signal);
      const files = link.ending ? undefined : this.#files;
      await files?.beforeCell(this.#signalOf(signal));
      if (code.trim() !== "") this.#lastCount = executionCount;
      cell.limitTo(timeoutMs);
      if (!link.ending && !signal?.aborted) await this.#run(cell, code, outputs);
      // An interrupt that is still on its way would stop the next cell.
      if (await cell.close()) this.#unverified = true;

      // What an interrupted cell wrote is fetched all the same.
      const copied = await files?.afterCell(this.#signalOf(signal?.aborted ? undefined : signal));
      if (cell.execution?.wasSkipped) {
        throw new RuntimeRegistryError(
          "KERNEL_UNAVAILABLE",
          "The cell was not run: the kernel dropped it, because another client's cell had just failed. Run it again.",
        );
      }
      const result = await cell.result(outputs, copied?.note);
      const problems = this.#files ? (copied?.problems ?? []) : [TURNED_OFF];
      const unsynced = problems.map(({ name, reason }) => ({ name, reason }));
      return { ...result, unsynced, durationMs: performance.now() - startedAt };
    } finally {
      stopListening();
      void cell.close();
      this.#cell = undefined;
    }
  }

  stop(): Promise<void> {
    this.#cell?.cancel();
    this.#stopping.abort();
    this.#link.end("was stopped");
    return this.exited;
  }

  #signalOf(signal: AbortSignal | undefined): AbortSignal {
    return signal ? AbortSignal.any([signal, this.#stopping.signal]) : this.#stopping.signal;
  }

  /** Checks that the kernel was not restarted. One that is out of reach is kept, as it runs no cell. */
  async #resume(signal: AbortSignal | undefined): Promise<void> {
    const link = this.#link;
    this.#unverified = true;
    const failure = link.isOpen ? undefined : await link.connect(this.#limits.reconnectMs);
    const deadline = performance.now() + this.#limits.startTimeoutMs;
    const givesUp = (): boolean => signal?.aborted || performance.now() > deadline;
    this.#unverified = failure !== undefined || !(await link.settle(undefined, { givesUp }));
    if (!this.#unverified || link.ending) return;
    throwIfAborted(signal);
    const cause = link.isOpen
      ? "the kernel does not answer; another client may be using it"
      : `the server cannot be reached (${failure ?? "the connection dropped"})`;
    throw new RuntimeRegistryError(
      "KERNEL_UNAVAILABLE",
      `The cell was not run, because ${cause}. The kernel is kept, so try again or restart it.`,
    );
  }

  async #run(cell: RemoteCell, code: string, outputs: OutputArea): Promise<void> {
    const link = this.#link;
    // R's parser takes neither a byte order mark nor a carriage return.
    const execution = link.send(code.replace(/^\ufeff|\r(?=\n)/g, ""), outputs);
    cell.execution = execution;
    const onEvent = (): void => cell.interruptIfDue();
    while (!(await link.settle(execution, { unsure: cell.dropped, onEvent })) && !link.ending) {
      cell.dropped = true;
      const failure = await link.connect(this.#limits.reconnectMs);
      if (failure) link.end(`could not be reached again (${failure})`);
    }
    execution.finish();
    // A restart is noticed by a count that falls. IRkernel's first reply has the count of a new
    // kernel, so a marker fetches the next one.
    if (this.#language === "r" && execution.reply?.execution_count === 1) await link.settle();
    const exits = execution.reply?.payload.some(
      ({ source, keepkernel }) => source === "ask_exit" && !keepkernel,
    );
    if (exits) link.end("was asked to exit");
  }
}
