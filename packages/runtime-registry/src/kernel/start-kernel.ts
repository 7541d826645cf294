import { existsSync } from "node:fs";
import { after, onAbort } from "../callbacks.ts";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import { describeExit, type Exit } from "../process/group.ts";
import { lastLines } from "../process/run-program.ts";
import type { CellOptions, CellResult, Kernel, KernelLaunch } from "./contract.ts";
import { type DriverMessage, DriverProcess } from "./driver-process.ts";
import { DEFAULT_LIMITS, type KernelLimits, Outputs } from "./outputs.ts";

export type StartKernelOptions = Partial<KernelLimits>;

const DEFAULT_TIMEOUT_MS = 120_000;
const EXIT_GRACE_MS = 1000;

/** Starts a persistent Python or R kernel that needs nothing installed in its environment. */
export async function startKernel(
  launch: KernelLaunch,
  options: StartKernelOptions = {},
): Promise<Kernel> {
  throwIfAborted(launch.signal);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const kernel = new PipeKernel(launch, { ...DEFAULT_LIMITS, ...Object.fromEntries(given) });
  await kernel.ready(launch);
  return kernel;
}

/** The stretch from a request, or the start of the process, until the driver is idle again. */
interface Turn {
  outputs: Outputs;
  /** The driver has begun the cell. A SIGINT before that would be ignored. */
  started: boolean;
  endedBy?: "interrupted" | "timeout" | "cancelled";
  finish(exit?: Exit): void;
}

class PipeKernel implements Kernel {
  readonly exited: Promise<void>;
  readonly #driver: DriverProcess;
  readonly #limits: KernelLimits;
  #turn: Turn | undefined;
  #ending = false;

  constructor(launch: KernelLaunch, limits: KernelLimits) {
    this.#limits = limits;
    this.#driver = new DriverProcess(launch, limits, (message) => this.#receive(message));
    this.exited = this.#driver.exited.then((exit) => {
      this.#ending = true;
      this.#turn?.finish(exit);
    });
  }

  get state(): Kernel["state"] {
    if (this.#turn) return "busy";
    return this.#ending ? "dead" : "idle";
  }

  async ready({ interpreterPath, cwd, signal }: KernelLaunch): Promise<void> {
    const { turn, ended } = this.#begin();
    const cancelTimeout = after(this.#limits.startTimeoutMs, () => {
      turn.endedBy = "timeout";
      this.#kill();
    });
    const stopListening = onAbort(signal, () => this.#kill());
    const exit = await ended;
    cancelTimeout();
    stopListening();
    if (!exit) return;
    throwIfAborted(signal);
    const printed = turn.outputs.items
      .map((output) => (output.type === "stream" ? output.text : ""))
      .join("");
    let reason = `${describeExit(exit)}. ${lastLines(printed)}`;
    if (turn.endedBy) reason = `was not ready within ${this.#limits.startTimeoutMs} ms.`;
    if (!existsSync(cwd))
      reason = `could not be started: its working directory ${cwd} does not exist.`;
    throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", `${interpreterPath} ${reason}`.trim());
  }

  async execute(
    code: string,
    { onOutput, timeoutMs = DEFAULT_TIMEOUT_MS, signal }: CellOptions = {},
  ): Promise<CellResult> {
    this.#checkRequest(code, timeoutMs);
    throwIfAborted(signal);
    const startedAt = performance.now();
    const { turn, ended } = this.#begin(onOutput);
    let cancelKill = (): void => {};
    const interrupt = (reason: "interrupted" | "timeout"): void => {
      if (turn.endedBy) return;
      turn.endedBy = reason;
      if (turn.started) this.#driver.signal("SIGINT");
      // Code that is busy outside the interpreter's loop never sees the signal.
      cancelKill = after(this.#limits.interruptGraceMs, () => this.#kill());
    };
    const cancelTimeout = after(timeoutMs, () => interrupt("timeout"));
    const stopListening = onAbort(signal, () => interrupt("interrupted"));
    this.#driver.send(code);
    const exit = await ended;
    cancelTimeout();
    cancelKill();
    stopListening();

    const { outputs, endedBy } = turn;
    if (exit && !endedBy) {
      const message = `The kernel ${describeExit(exit)}; its variables are lost.`;
      outputs.add({
        type: "error",
        name: "KernelDied",
        message,
        traceback: [`KernelDied: ${message}`],
      });
    }
    const outcome = outputs.items.some(({ type }) => type === "error") ? "error" : "ok";
    return {
      status: endedBy ?? (exit ? "crashed" : outcome),
      outputs: outputs.items,
      truncated: outputs.truncated,
      stateLost: exit !== undefined,
      durationMs: performance.now() - startedAt,
    };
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

  #checkRequest(code: string, timeoutMs: number): void {
    if (typeof code !== "string" || !(timeoutMs >= 0)) {
      throw new RuntimeRegistryError(
        "INVALID_ARGUMENT",
        `Expected code as a string and a timeoutMs of 0 or more; got ${typeof code} and ${timeoutMs}.`,
      );
    }
    if (this.state !== "idle")
      throw new RuntimeRegistryError("KERNEL_UNAVAILABLE", `The kernel is ${this.state}.`);
    const bytes = Buffer.byteLength(code);
    const { maxCodeBytes } = this.#limits;
    if (bytes > maxCodeBytes) {
      throw new RuntimeRegistryError(
        "CELL_TOO_LARGE",
        `A cell may have ${maxCodeBytes} bytes of code; this one has ${bytes}.`,
      );
    }
  }

  #begin(onOutput?: CellOptions["onOutput"]): { turn: Turn; ended: Promise<Exit | undefined> } {
    const turn: Turn = {
      outputs: new Outputs(this.#limits, onOutput),
      started: false,
      finish: () => {},
    };
    const ended = new Promise<Exit | undefined>((resolve) => {
      turn.finish = (exit) => {
        this.#turn = undefined;
        resolve(exit);
      };
    });
    this.#turn = turn;
    return { turn, ended };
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
        // Once the kill is sent, a late answer must not report the state as kept.
        if (!this.#ending) turn.finish();
        break;
      case "started":
        turn.started = true;
        if (turn.endedBy) this.#driver.signal("SIGINT");
        break;
      case "truncated":
        turn.outputs.truncated = true;
        break;
      default:
        turn.outputs.add(message);
    }
  }
}
