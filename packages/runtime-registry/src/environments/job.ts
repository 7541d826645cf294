import { notify } from "../callbacks.ts";
import { type Runtime, scopeOf } from "../discovery/runtime.ts";
import { RuntimeRegistryError, throwIfAborted } from "../errors.ts";
import { installerVariables } from "../grants/child-env.ts";
import type { Machine, Variables } from "../machine/machine.ts";
import { withSignalNamed } from "../machine/process-group.ts";
import { type Program, type ProgramResult, runProgram } from "../machine/run-program.ts";
import { withScratchDirectory } from "../machine/scratch.ts";
import type { NotebookLanguage } from "../shapes/schemas.ts";
import { linesOf } from "../text.ts";
import { confineInstaller, type InstallSite, type Needs } from "./confined.ts";
import type { Journal, Operation } from "./journal.ts";
import type { Leases } from "./leases.ts";
import {
  describeSources,
  type Method,
  type PackageSource,
  type PackageSources,
  type SourceOptions,
  type Sources,
} from "./sources/sources.ts";
import { redact, type Setting } from "./sources/user-settings.ts";

export interface InstallerOptions extends SourceOptions {
  /** The directory for managed environments and, by default, the state. Made on first write. */
  root: string;
  /** The path of micromamba. Default: the first on PATH. */
  micromamba?: string;
  /**
   * The conda specs that every new environment of a language starts from. Default: Python 3.12 with
   * pip, IPython and matplotlib; R 4.5 with repr and IRdisplay.
   */
  defaultPackages?: Partial<Record<NotebookLanguage, string[]>>;
  /** Variables for kernels, probes and installers, which inherit only a short list of the host's. */
  childEnv?: Variables;
}

export interface Progress {
  phase: "waiting" | "resolving" | "installing" | "removing" | "verifying";
  message: string;
}

export interface WorkOptions {
  /** Stops the wait or the installer. An installer stopped while writing leaves a repair marker. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** A folder whose settings files do not count, as those in an open session's never do. */
  workspace?: string;
}

/** The sessions, as far as a change to their environment must know them. */
export interface Occupants {
  countUsing(scope: string): number;
  hasKernelOn(scope: string): boolean;
  stopKernelsOn(scope: string): Promise<void>;
}

/** If this names the folders that a session's cells can write, that session's installers are confined. */
export type WorkspacesOf = () => Promise<string[] | undefined>;

export type StartJob = (work: WorkOptions) => Job;

const MAX_LOG = 64 * 1024;
const INSTALLER_TIMEOUT_MS = 2 * 60 * 60 * 1000;
const MAX_REPORT = 64 * 1024 * 1024;

/** One request that changes an environment: its lease, its installers, its progress and its log. */
export class Job {
  readonly machine: Machine;
  readonly options: InstallerOptions;
  readonly journal: Journal;
  readonly sources: Sources;
  /** Decides how its installers are confined. */
  site: InstallSite | undefined;
  readonly #asked = new Map<Method, PackageSource[]>();
  readonly #leases: Leases;
  readonly #work: WorkOptions;
  #log = "";

  constructor(
    machine: Machine,
    options: InstallerOptions,
    leases: Leases,
    journal: Journal,
    sources: Sources,
    work: WorkOptions,
  ) {
    this.machine = machine;
    this.options = options;
    this.journal = journal;
    this.sources = sources;
    this.#leases = leases;
    this.#work = work;
  }

  get log(): string {
    return redact(this.#log);
  }

  /** The sources that the request has turned to so far. */
  get asked(): PackageSources {
    return { sources: [...this.#asked.values()].flat(), ignoredSettings: this.sources.ignored };
  }

  turnTo(method: Method, settings: Setting[]): void {
    this.#asked.set(method, describeSources(method, settings));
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
    this.report("waiting", `Waiting for ${runtime.label}`);
    return this.#leases.hold(scopeOf(runtime), "exclusive", this.#work.signal, async () => {
      await this.journal.assertSettled(scopeOf(runtime));
      return action();
    });
  }

  /** Without an operation, the program must be one that changes nothing. */
  async run(
    operation: Operation | undefined,
    program: Program,
    { quiet = false, ...needs }: Needs & { quiet?: boolean } = {},
  ): Promise<ProgramResult> {
    const { signal } = this.#work;
    const env = { ...installerVariables(this.machine), ...program.env };
    const onText = (text: string): void => {
      this.#append(text);
      const line = linesOf(text).at(-1);
      if (line) this.report("installing", line.slice(0, 200));
    };
    const options = {
      timeoutMs: INSTALLER_TIMEOUT_MS,
      signal,
      ...(quiet ? { maxOutput: MAX_REPORT } : { onText }),
    };
    const result = await withScratchDirectory(async (scratch) => {
      const { machine, site } = this;
      const plain = { ...program, env };
      const confined = site ? await confineInstaller(machine, plain, site, needs, scratch) : plain;
      const ended = await (operation?.run ?? runProgram)(confined, options);
      return confined === plain ? ended : withSignalNamed(ended);
    });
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
