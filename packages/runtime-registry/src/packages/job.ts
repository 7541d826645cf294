import { notify } from "../callbacks.ts";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import type { Operation } from "../journal/journal.ts";
import { installerVariables } from "../process/child-env.ts";
import { type Program, type ProgramResult, runProgram } from "../process/run-program.ts";
import type { Context } from "../registry/context.ts";
import type { Progress, WorkOptions } from "../registry/events.ts";

const MAX_LOG = 64 * 1024;
const INSTALLER_TIMEOUT_MS = 2 * 60 * 60 * 1000;
const MAX_REPORT = 64 * 1024 * 1024;

/** Logs reach agents, and the address of a private index can hold a password or a token. */
function redact(text: string): string {
  return text
    .replace(/\/\/[^/\s@]+@/g, "//***@")
    .replace(/(https?:\/\/[^/\s]+\/t\/)[^/\s]+/g, "$1***");
}

/** One request that changes an environment: its lease, its installers, its progress and its log. */
export class Job {
  readonly context: Context;
  readonly #work: WorkOptions;
  #log = "";

  constructor(context: Context, work: WorkOptions) {
    this.context = context;
    this.#work = work;
  }

  get log(): string {
    return redact(this.#log);
  }

  note(line: string): void {
    this.#append(`${line}\n`);
  }

  report(phase: Progress["phase"], message: string): void {
    notify(this.#work.onProgress, { phase, message: redact(message) });
  }

  failure(message: string): RuntimeRegistryError {
    return new RuntimeRegistryError("INSTALL_FAILED", redact(message).trim());
  }

  /** Runs `action` when no cell, listing or earlier installer is using the runtime. */
  exclusively<T>(runtime: Runtime, action: () => Promise<T>): Promise<T> {
    const { leases, journal } = this.context;
    this.report("waiting", `Waiting for ${runtime.label}`);
    return leases.hold(scopeOf(runtime), "exclusive", this.#work.signal, async () => {
      await journal.assertSettled(scopeOf(runtime));
      return action();
    });
  }

  /** Without an operation, the program must be one that changes nothing. */
  async run(
    operation: Operation | undefined,
    program: Program,
    { quiet = false } = {},
  ): Promise<ProgramResult> {
    const { signal } = this.#work;
    const env = { ...installerVariables(this.context.catalog.machine), ...program.env };
    const onText = (text: string): void => {
      this.#append(text);
      const line = text
        .trim()
        .split(/[\r\n]+/)
        .at(-1);
      if (line) this.report("installing", line.trim().slice(0, 200));
    };
    const options = {
      timeoutMs: INSTALLER_TIMEOUT_MS,
      signal,
      ...(quiet ? { maxOutput: MAX_REPORT } : { onText }),
    };
    const result = await (operation?.run ?? runProgram)({ ...program, env }, options);
    if (!result.signal) return result;
    if (!operation) throwIfAborted(signal);
    const ending = signal?.aborted ? "was cancelled" : result.ending;
    throw new RuntimeRegistryError(
      "INSTALL_INTERRUPTED",
      `The installer ${ending} before it had finished.`,
    );
  }

  #append(text: string): void {
    this.#log = (this.#log + text).slice(-MAX_LOG);
  }
}
