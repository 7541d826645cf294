import { existsSync } from "node:fs";
import { after, onAbort } from "../callbacks.ts";
import { abortError, RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import type { Chunks } from "../machine/chunks.ts";
import { describeExit, type Exit } from "../machine/process-group.ts";
import { lastLines } from "../machine/run-program.ts";
import { confinementOf } from "../shapes/confinement.ts";
import { type CellEffects, type Variable, variableSchema } from "../shapes/inspection.ts";
import type { Confinement } from "../shapes/schemas.ts";
import { checkCell } from "./cell-request.ts";
import type {
  CellOptions,
  JupyterCellResult,
  JupyterOutputKernel,
  Kernel,
  KernelLaunch,
} from "./contract.ts";
import { type DriverMessage, DriverProcess } from "./driver-process.ts";
import {
  type Exchange,
  type KernelState,
  loadState,
  type Skipped,
  type SnapshotKernel,
  saveState,
} from "./kernel-state.ts";
import { type KernelLimits, limitsOf } from "./limits.ts";
import { OutputArea } from "./output-area.ts";

export type StartKernelOptions = Partial<KernelLimits>;

const EXIT_GRACE_MS = 1000;
const OUT_OF_MEMORY = /^\w*MemoryError:|cannot allocate|memory exhausted/i;

/** Starts a persistent Python or R kernel that needs nothing installed in its environment. */
export async function startKernel(
  launch: KernelLaunch,
  options: StartKernelOptions = {},
): Promise<JupyterOutputKernel> {
  throwIfAborted(launch.signal);
  if (launch.startRemote) return launch.startRemote(options);
  const kernel = new PipeKernel(launch, limitsOf(options));
  await kernel.ready();
  return kernel;
}

/** The stretch from a request, or the start of the process, until the driver is idle again. */
interface Turn {
  outputs: OutputArea;
  /** The driver has begun the cell. A SIGINT before that would be ignored. */
  started: boolean;
  failed?: boolean;
  report?: unknown;
  effects?: CellEffects;
  endedBy?: "interrupted" | "timeout" | "cancelled";
  /** Set if the process ended with it. */
  exit?: Exit;
  finish?(exit?: Exit): void;
}

class PipeKernel implements JupyterOutputKernel, SnapshotKernel {
  readonly exited: Promise<void>;
  readonly confinement: Confinement;
  readonly #driver: DriverProcess;
  readonly #limits: KernelLimits;
  readonly #launch: KernelLaunch;
  #lastCount = 0;
  #turn: Turn | undefined;
  #ending = false;

  constructor(launch: KernelLaunch, limits: KernelLimits) {
    this.confinement = confinementOf(launch);
    this.#limits = limits;
    this.#launch = launch;
    this.#driver = new DriverProcess(launch, limits, (message) => this.#receive(message));
    this.exited = this.#driver.exited.then((exit) => {
      this.#ending = true;
      this.#turn?.finish?.(exit);
    });
  }

  get state(): Kernel["state"] {
    if (this.#turn) return "busy";
    return this.#ending ? "dead" : "idle";
  }

  async ready(): Promise<void> {
    const { interpreterPath, cwd, signal } = this.#launch;
    const turn = await this.#takeTurn({ timeoutMs: this.#limits.startTimeoutMs, signal }, 0);
    const { exit } = turn;
    if (!exit) return;
    throwIfAborted(signal);
    const printed = turn.outputs
      .collect()
      .outputs.map((output) => (output.type === "stream" ? output.text : ""))
      .join("");
    let reason = `${this.#describe(exit)}. ${lastLines(printed)}`;
    if (turn.endedBy) reason = `was not ready within ${this.#limits.startTimeoutMs} ms.`;
    if (!existsSync(cwd))
      reason = `could not be started: its working directory ${cwd} does not exist.`;
    throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", `${interpreterPath} ${reason}`.trim());
  }

  async execute(code: string, options: CellOptions = {}): Promise<JupyterCellResult> {
    const request = checkCell(code, options, this.#lastCount, this.state, this.#limits);
    const { timeoutMs, executionCount } = request;
    // As in Jupyter, a blank cell takes no number.
    if (code.trim() !== "") this.#lastCount = executionCount;
    const startedAt = performance.now();
    const cell = { ...options, timeoutMs, executionCount };
    const ending = this.#takeTurn(cell, this.#limits.interruptGraceMs);
    this.#driver.send(code, options.trackEffects ? `${executionCount}+` : executionCount);
    const { outputs, endedBy, exit, failed, effects } = await ending;
    if (exit && !endedBy) {
      const evalue = `The kernel ${this.#describe(exit)}; its variables are lost.`;
      outputs.fail(this.#driver.outOfMemory ? "MemoryCapExceeded" : "KernelDied", evalue);
    }
    const outcome = failed ? "error" : "ok";
    const status = endedBy ?? (exit ? "crashed" : outcome);
    return {
      ok: status === "ok",
      status,
      ...outputs.collect(),
      ...(effects && { effects }),
      stateLost: exit !== undefined,
      durationMs: performance.now() - startedAt,
    };
  }

  async saveState(chunks: Chunks, maxBytes: number, signal: AbortSignal): Promise<KernelState> {
    const saved = await saveState(this.#exchange(signal), chunks, maxBytes);
    return { ...saved, executionCount: this.#lastCount };
  }

  loadState(state: KernelState, chunks: Chunks, signal: AbortSignal): Promise<Skipped> {
    this.#lastCount = state.executionCount;
    return loadState(this.#exchange(signal), state, chunks);
  }

  async variables(signal: AbortSignal): Promise<Variable[]> {
    return variableSchema.array().parse(await this.#exchange(signal).ask("variables", ""));
  }

  discard(): Promise<void> {
    this.#kill();
    return this.exited;
  }

  #exchange(signal: AbortSignal): Exchange {
    const ask: Exchange["ask"] = async (verb, request) => {
      throwIfAborted(signal);
      if (this.state !== "idle")
        throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", `The kernel is ${this.state}.`);
      // A save that is slow to stop is not killed, since that would lose the variables.
      const ending = this.#takeTurn({ signal }, verb === "load" ? 0 : Infinity);
      this.#driver.send(request, verb);
      const turn = await ending;
      const { exit } = turn;
      if (turn.endedBy) throw abortError(signal);
      if (!exit && turn.report) return turn.report;
      const error = turn.outputs.collect().outputs.find((output) => output.type === "error");
      const cause = exit ? `it ${this.#describe(exit)}` : `${error?.name}: ${error?.message}`;
      const loss = exit && verb === "save" ? " Its variables are lost." : "";
      throw new RuntimeRegistryError(
        "SNAPSHOT_FAILED",
        `The kernel could not ${verb === "variables" ? "list" : verb} its variables: ${cause}.${loss}`,
      );
    };
    return { ...this.#launch, scratch: this.#driver.scratch, signal, ask };
  }

  async stop(): Promise<void> {
    if (this.#turn) {
      this.#turn.endedBy = "cancelled";
      this.#kill();
    }
    this.#ending = true;
    this.#driver.endRequests();
    const cancelKill = after(EXIT_GRACE_MS, () => this.#kill());
    await this.exited;
    cancelKill();
  }

  #describe(exit: Exit): string {
    const { memoryMiB } = this.confinement;
    if (this.#driver.outOfMemory)
      return `was stopped for passing its memory cap of ${memoryMiB} MiB`;
    return `${describeExit(exit)}${memoryMiB ? ` (its memory is capped at ${memoryMiB} MiB)` : ""}`;
  }

  /** A timeout or an abort interrupts the turn, and kills the driver if it goes on for `graceMs`. */
  #takeTurn(cell: CellOptions, graceMs: number): Promise<Turn> {
    const outputs = new OutputArea(this.#launch.language, this.#limits, cell);
    const turn: Turn = { outputs, started: false };
    this.#turn = turn;
    const cancels: (() => void)[] = [];
    const end = (reason: "interrupted" | "timeout"): void => {
      if (turn.endedBy) return;
      turn.endedBy = reason;
      if (turn.started) this.#driver.signal("SIGINT");
      // Code that is busy outside the interpreter's loop never sees the signal.
      if (graceMs === 0) this.#kill();
      else cancels.push(after(graceMs, () => this.#kill()));
    };
    cancels.push(after(cell.timeoutMs ?? Infinity, () => end("timeout")));
    cancels.push(onAbort(cell.signal, () => end("interrupted")));
    return new Promise((resolve) => {
      turn.finish = (exit) => {
        this.#turn = undefined;
        for (const cancel of cancels) cancel();
        resolve({ ...turn, exit });
      };
    });
  }

  #kill(): void {
    this.#ending = true;
    this.#driver.signal("SIGKILL");
  }

  #receive(message: DriverMessage): void {
    const turn = this.#turn;
    // What background threads print between cells belongs to no cell.
    if (!turn) return;
    switch (message.type) {
      case "idle":
        turn.failed = message.failed;
        turn.effects = message.effects;
        // Once the kill is sent, a late answer must not report the state as kept.
        if (!this.#ending) turn.finish?.();
        break;
      case "started":
        turn.started = true;
        if (turn.endedBy) this.#driver.signal("SIGINT");
        break;
      case "oversize":
        turn.outputs.cut("maxFigureBytes");
        break;
      case "report":
        turn.report = message.report;
        break;
      case "capture":
        turn.outputs.capture(message.widget ?? undefined);
        break;
      case "sync":
        break;
      case "error": {
        const { memoryMiB } = this.confinement;
        if (memoryMiB && OUT_OF_MEMORY.test(`${message.ename}: ${message.evalue}`)) {
          const cause = `The kernel's memory is capped at ${memoryMiB} MiB.`;
          message.evalue = `${message.evalue} (${cause})`.trim();
          message.traceback.push(cause);
        }
        turn.outputs.receive(message);
        break;
      }
      default:
        turn.outputs.receive(message);
    }
  }
}
