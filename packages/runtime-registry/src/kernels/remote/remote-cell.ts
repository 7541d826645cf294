import { after } from "../../callbacks.ts";
import type { JupyterCellResult } from "../contract.ts";
import type { OutputArea } from "../output-area.ts";
import type { Execution } from "./execution.ts";
import type { KernelLink } from "./kernel-link.ts";

/** IRkernel dies of an interrupt that lands just before or after a cell's own code. */
const INTERRUPT_DELAY_MS = 200;

type Wish = "interrupted" | "timeout" | "cancelled";

/** One cell on a server: how it is stopped, and what is known of how it ended. */
export class RemoteCell {
  /** Absent until the code is sent. */
  execution: Execution | undefined;
  /** The connection dropped after the code was sent. */
  dropped = false;
  readonly #link: KernelLink;
  readonly #graceMs: number;
  readonly #timers: (() => void)[] = [];
  /** Why the cell should stop. It may still end by itself, before an interrupt reaches it. */
  #wish: Wish | undefined;
  #isInterrupting = false;
  #interruption: Promise<void> | undefined;
  #wasInterrupted = false;
  /** When it was interrupted, the server knew of no running cell. Its end had not yet reached us. */
  #seemedOver = false;
  /** How many of its messages had arrived when it was last checked. */
  #heard = 0;
  #isClosed = false;

  constructor(link: KernelLink, graceMs: number) {
    this.#link = link;
    this.#graceMs = INTERRUPT_DELAY_MS + graceMs;
  }

  limitTo(timeoutMs: number): void {
    this.#after(timeoutMs, () => this.end("timeout"));
  }

  end(reason: "interrupted" | "timeout"): void {
    if (this.#wish) return;
    this.#wish = reason;
    if (!this.execution && reason === "interrupted") return;
    this.interruptIfDue();
    this.#after(this.#graceMs, () => this.#enforce(true));
  }

  /** The kernel is being stopped under it. */
  cancel(): void {
    if (!this.#isClosed) this.#wish = "cancelled";
  }

  /** An interrupt is ignored before the code has begun. One that failed is tried again. */
  interruptIfDue(): void {
    const { execution } = this;
    if (!this.#wish || this.#isInterrupting || !(execution?.begun || this.dropped)) return;
    this.#isInterrupting = true;
    this.#after(INTERRUPT_DELAY_MS, () => {
      if (!execution?.reply) this.#interruption = this.#interrupt();
    });
  }

  /** Says whether an interrupt was sent. */
  async close(): Promise<boolean> {
    this.#isClosed = true;
    for (const cancel of this.#timers) cancel();
    if (!this.#link.ending) await this.#interruption;
    return this.#interruption !== undefined;
  }

  async result(outputs: OutputArea, note = ""): Promise<Omit<JupyterCellResult, "durationMs">> {
    const { ending } = this.#link;
    const isGone = ending !== undefined && (await this.#link.ended);
    const known = this.#knownStatus(ending, isGone);
    const status = known ?? this.#cause ?? (ending ? "crashed" : "interrupted");
    const mayLackOutput = this.dropped || !known;
    const say = (text: string): void => outputs.receive({ type: "stream", name: "stderr", text });
    if (note) say(note);
    if (!known || known === "crashed")
      outputs.fail(known ? "KernelDied" : "ConnectionLost", this.#explain(ending, isGone));
    else if (mayLackOutput)
      say("[The connection dropped during this cell, so output may be missing.]\n");
    const collected = outputs.collect();
    return {
      ok: status === "ok",
      status,
      ...(!known && { outcomeUnknown: true }),
      ...collected,
      truncated: collected.truncated || mayLackOutput || this.execution?.throttled === true,
      stateLost: ending !== undefined,
    };
  }

  async #interrupt(): Promise<void> {
    this.#seemedOver = (await this.#link.askServer()) === "idle";
    if (this.execution?.reply) return;
    this.#wasInterrupted = await this.#link.interrupt();
    this.#isInterrupting = this.#wasInterrupted;
  }

  /** Why the cell ended, if that was our doing. */
  get #cause(): Wish | undefined {
    const reply = this.execution?.reply;
    const isStopped = reply?.ename === "KeyboardInterrupt" || reply?.status === "abort";
    const isOurs = this.#wasInterrupted && (isStopped || !this.#seemedOver);
    return isOurs || this.#wish === "cancelled" ? this.#wish : undefined;
  }

  #after(delayMs: number, action: () => void): void {
    if (!this.#isClosed) this.#timers.push(after(delayMs, action));
  }

  /** Ends a kernel that will not stop. Silence may also mean that the cell's end has not reached us. */
  async #enforce(mayReconnect: boolean): Promise<void> {
    const { execution } = this;
    const link = this.#link;
    const isOver = execution?.reply || (link.isOpen && (await link.askServer()) === "idle");
    if (this.#isClosed) return;
    const isDraining = execution?.reply && execution.messages > this.#heard;
    this.#heard = execution?.messages ?? 0;
    if (!link.isOpen || isDraining) this.#after(this.#graceMs, () => this.#enforce(mayReconnect));
    else if (mayReconnect && (isOver || this.dropped)) {
      if (!this.dropped) link.drop();
      this.#after(this.#graceMs + 1000, () => this.#enforce(false));
    } else link.end("did not stop when it was interrupted");
  }

  #knownStatus(
    ending: string | undefined,
    isGone: boolean,
  ): JupyterCellResult["status"] | undefined {
    const { execution, dropped } = this;
    if (!execution) return this.#wish ?? "crashed";
    const { reply } = execution;
    if (reply && (execution.done || !ending || dropped))
      return this.#cause ?? (reply.status === "ok" ? "ok" : "error");
    // Over a connection that dropped, the cell may have finished unseen.
    if (dropped || !isGone) return undefined;
    return this.#wish ?? "crashed";
  }

  #explain(ending: string | undefined, isGone: boolean): string {
    const kernel = ending ? `The kernel ${ending}; its variables are lost.` : "The kernel is kept.";
    if (!this.execution) return `${kernel} The cell was not run.`;
    if (isGone && !this.dropped) return kernel;
    const known = this.execution.begun
      ? "The cell began, but how it ended is not known."
      : "Whether the cell ran is not known.";
    const running = ending && !isGone ? " It may still be running." : "";
    return `The connection was lost. ${known}${running} It was not sent again. ${kernel}`;
  }
}
