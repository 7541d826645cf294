import { after, onAbort } from "../../callbacks.ts";
import type { JupyterServer } from "../../discovery/remote/jupyter-server.ts";
import { messageOf, RuntimeRegistryError, throwIfAborted } from "../../errors.ts";
import type { NotebookLanguage } from "../../shapes/schemas.ts";
import { checkCell } from "../cell-request.ts";
import type { CellOptions, JupyterCellResult, JupyterOutputKernel, Kernel } from "../contract.ts";
import type { KernelLimits } from "../limits.ts";
import { OutputArea } from "../output-area.ts";
import type { Execution } from "./execution.ts";
import { KernelLink, kernelModelSchema } from "./kernel-link.ts";

/** IRkernel dies of an interrupt that lands just before or after a cell's own code. */
const INTERRUPT_DELAY_MS = 200;

export interface RemoteLaunch {
  server: JupyterServer;
  kernelspec: string;
  language: NotebookLanguage;
  signal?: AbortSignal;
}

export async function startRemoteKernel(
  { server, kernelspec, language, signal }: RemoteLaunch,
  limits: KernelLimits,
): Promise<JupyterOutputKernel> {
  const { startTimeoutMs } = limits;
  const failure = (reason: string): RuntimeRegistryError =>
    new RuntimeRegistryError(
      "KERNEL_UNAVAILABLE",
      `No ${kernelspec} kernel was started. ${reason}`,
    );
  throwIfAborted(signal);
  // Not cancelled by the signal, since the answer has the id that is needed to delete the kernel.
  const request = { body: { name: kernelspec }, timeoutMs: startTimeoutMs };
  const { id } = await server
    .request("POST", "kernels", kernelModelSchema, request)
    .catch((error) => Promise.reject(failure(messageOf(error))));

  const link = new KernelLink(server, id);
  const cancelTimeout = after(startTimeoutMs, () =>
    link.end(`was not ready within ${startTimeoutMs} ms`),
  );
  const stopListening = onAbort(signal, () => link.end("is no longer wanted"));
  const refusal = await link.connect(Math.max(startTimeoutMs - 1000, 0));
  const isReady = refusal === undefined && (await link.settle());
  cancelTimeout();
  stopListening();
  if (isReady) return new RemoteKernel(link, language, limits);
  link.end(`could not be reached: ${refusal ?? "the connection dropped"}`);
  await link.ended;
  throwIfAborted(signal);
  throw failure(`The kernel on ${server.address} ${link.ending}.`);
}

interface Cell {
  outputs: OutputArea;
  /** Absent until the code is sent. */
  execution?: Execution;
  endedBy?: "interrupted" | "timeout" | "cancelled";
  /** The connection dropped after the code was sent. */
  dropped?: boolean;
  /** Called whenever an interrupt may have become due. */
  onEvent(): void;
}

class RemoteKernel implements JupyterOutputKernel {
  readonly exited: Promise<void>;
  readonly #link: KernelLink;
  readonly #language: NotebookLanguage;
  readonly #limits: KernelLimits;
  #cell: Cell | undefined;
  #lastCount = 0;
  /** The link was opened again, and the kernel has not yet shown that it is the same one. */
  #unverified = false;

  constructor(link: KernelLink, language: NotebookLanguage, limits: KernelLimits) {
    this.#link = link;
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
    const startedAt = performance.now();
    const cleanUps: (() => void)[] = [];
    let isInterrupting = false;
    let interruption: Promise<void> | undefined;
    const cell: Cell = {
      outputs: new OutputArea(this.#language, this.#limits, { ...options, executionCount }),
      onEvent() {
        if (!cell.endedBy || !cell.execution || isInterrupting) return;
        if (!cell.execution.begun && !cell.dropped) return;
        isInterrupting = true;
        const send = (): void => {
          if (!cell.execution?.reply) interruption = link.interrupt();
        };
        cleanUps.push(after(INTERRUPT_DELAY_MS, send));
      },
    };
    const interrupt = (reason: "interrupted" | "timeout"): void => {
      if (cell.endedBy) return;
      cell.endedBy = reason;
      cell.onEvent();
      const graceMs = INTERRUPT_DELAY_MS + this.#limits.interruptGraceMs;
      cleanUps.push(after(graceMs, () => link.end("did not stop when it was interrupted")));
    };
    this.#cell = cell;
    try {
      // IRkernel can be restarted without a word, so it is checked before every cell.
      if (!link.isOpen || this.#unverified || this.#language === "r")
        await this.#resume(options.signal);
      throwIfAborted(options.signal);
      if (code.trim() !== "") this.#lastCount = executionCount;
      cleanUps.push(after(timeoutMs, () => interrupt("timeout")));
      cleanUps.push(onAbort(options.signal, () => interrupt("interrupted")));
      if (!link.ending) await this.#run(cell, code);
      for (const cleanUp of cleanUps) cleanUp();
      // An interrupt that is still on its way would stop the next cell.
      if (interruption && !link.ending) {
        await interruption;
        this.#unverified = true;
      }
      return { ...(await this.#resultOf(cell)), durationMs: performance.now() - startedAt };
    } finally {
      this.#cell = undefined;
    }
  }

  stop(): Promise<void> {
    if (this.#cell) this.#cell.endedBy = "cancelled";
    this.#link.end("was stopped");
    return this.exited;
  }

  /** Checks that the kernel is the same. No cell is in doubt yet, so one out of reach is kept. */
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

  async #run(cell: Cell, code: string): Promise<void> {
    const link = this.#link;
    // R's parser takes neither a byte order mark nor a carriage return.
    const execution = link.send(code.replace(/^\ufeff|\r(?=\n)/g, ""), cell.outputs);
    cell.execution = execution;
    const { onEvent } = cell;
    while (
      !(await link.settle(execution, { unsure: cell.dropped === true, onEvent })) &&
      !link.ending
    ) {
      cell.dropped = true;
      const failure = await link.connect(this.#limits.reconnectMs);
      if (failure) link.end(`could not be reached again (${failure})`);
    }
    execution.finish();
    // IRkernel's count is 1 both when it is new and in its first reply, so the next one is fetched.
    if (this.#language === "r" && execution.reply?.execution_count === 1) await link.settle();
    const exits = execution.reply?.payload.some(
      ({ source, keepkernel }) => source === "ask_exit" && !keepkernel,
    );
    if (exits) link.end("was asked to exit");
  }

  async #resultOf(cell: Cell): Promise<Omit<JupyterCellResult, "durationMs">> {
    const { outputs, execution } = cell;
    const { ending } = this.#link;
    const isGone = ending !== undefined && (await this.#link.ended);
    const known = knownStatus(cell, ending, isGone);
    const status = known ?? cell.endedBy ?? (ending ? "crashed" : "interrupted");
    const mayLackOutput = cell.dropped === true || !known;
    if (!known || known === "crashed") {
      const ename = known ? "KernelDied" : "ConnectionLost";
      const evalue = explain(cell, ending, isGone);
      outputs.receive({ type: "error", ename, evalue, traceback: [`${ename}: ${evalue}`] });
    } else if (mayLackOutput) {
      const text = "[The connection dropped during this cell, so output may be missing.]\n";
      outputs.receive({ type: "stream", name: "stderr", text });
    }
    const collected = outputs.collect();
    return {
      ok: status === "ok",
      status,
      ...(!known && { outcomeUnknown: true }),
      ...collected,
      truncated: collected.truncated || mayLackOutput || execution?.throttled === true,
      stateLost: ending !== undefined,
    };
  }
}

function knownStatus(
  { execution, endedBy, dropped }: Cell,
  ending: string | undefined,
  isGone: boolean,
): JupyterCellResult["status"] | undefined {
  if (!execution) return endedBy ?? "crashed";
  const { reply } = execution;
  if (reply && (execution.done || !ending || dropped))
    return endedBy ?? (reply.status === "ok" ? "ok" : "error");
  if (ending && !isGone) return undefined;
  // The cell may have finished unseen, before the kernel went.
  return endedBy ?? (dropped || !ending ? undefined : "crashed");
}

function explain(
  { execution, dropped }: Cell,
  ending: string | undefined,
  isGone: boolean,
): string {
  const kernel = ending ? `The kernel ${ending}; its variables are lost.` : "The kernel is kept.";
  if (!execution) return `${kernel} The cell was not run.`;
  if (isGone && !dropped) return kernel;
  const known = execution.begun
    ? "The cell began, but how it ended is not known."
    : "Whether the cell ran is not known.";
  const running = ending && !isGone ? " It may still be running." : "";
  return `The connection was lost. ${known}${running} It was not sent again. ${kernel}`;
}
