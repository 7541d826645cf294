import type { Variables } from "../machine/machine.ts";
import type { SandboxPlan } from "../machine/sandbox.ts";
import type { CellEffects, Variable } from "../shapes/inspection.ts";
import type { DisplayUpdate, JupyterOutput, MimeBundle } from "../shapes/jupyter.ts";
import type { CellOutput, Confinement, NotebookLanguage } from "../shapes/schemas.ts";
import type { KernelLimits } from "./limits.ts";

/** An admitted runtime. A kernel must start exactly this interpreter, in this environment. */
export interface KernelLaunch {
  language: NotebookLanguage;
  runtimeId: string;
  interpreterPath: string;
  cwd: string;
  env: Variables;
  /** Given these two, a kernel is used only if its `confinement` says that it applied them. */
  sandbox?: SandboxPlan;
  memoryMiB?: number;
  /** Given for a runtime on a Jupyter server, whose kernel only this function can start. */
  startRemote?: (limits?: Partial<KernelLimits>) => Promise<JupyterOutputKernel>;
  /** Aborted when the kernel is no longer wanted before it is ready. */
  signal?: AbortSignal;
}

export interface CellOptions {
  /** Called with each piece of output as it arrives. */
  onOutput?: (output: CellOutput) => void;
  /** Called after each change with the cell's whole list. Outputs are replaced, never changed. */
  onJupyterOutputs?: (outputs: readonly JupyterOutput[]) => void;
  /** The cell's number in tracebacks and `execution_count`. Default: one more than the last. */
  executionCount?: number;
  /** The cell is interrupted after this long. Default: 120 000; `Infinity` for no limit. */
  timeoutMs?: number;
  /** Adds `effects` to the result, where the kernel can tell them. */
  trackEffects?: boolean;
  /** Interrupts the cell. */
  signal?: AbortSignal;
}

export interface CellResult {
  /** `cancelled`: the kernel was stopped under the cell. `crashed`: it ended by itself. */
  status: "ok" | "error" | "interrupted" | "timeout" | "cancelled" | "crashed";
  /** The connection to a server was lost, and the cell may have run in whole, in part or not at all. */
  outcomeUnknown?: true;
  /** On a server: each path that differs between there and here, and why. `.` stands for all. */
  unsynced?: { name: string; reason: string }[];
  outputs: CellOutput[];
  /** Output was left out because of a limit. */
  truncated: boolean;
  /** The kernel ended with this cell, and its variables with it. */
  stateLost: boolean;
  durationMs: number;
  /** As a notebook would hold them, with updates and clears applied. */
  jupyterOutputs?: JupyterOutput[];
  /** For each display id, its positions in `jupyterOutputs`. */
  displayIds?: Record<string, number[]>;
  /** The last content given to each display id, which also replaces it in earlier cells. */
  displayUpdates?: DisplayUpdate[];
  /** Help that the cell asked for. A notebook keeps no output for it. */
  pages?: MimeBundle[];
  effects?: CellEffects;
}

export interface JupyterCellResult extends CellResult {
  /** The status is `ok`. */
  ok: boolean;
  jupyterOutputs: JupyterOutput[];
}

export interface Kernel {
  readonly state: "idle" | "busy" | "dead";
  readonly confinement?: Confinement;
  /** Runs one cell at a time. */
  execute(code: string, options?: CellOptions): Promise<CellResult>;
  /** Describes the variables, without running any code of a cell's. */
  variables?(signal: AbortSignal): Promise<Variable[]>;
  /** Ends the kernel, cancelling a running cell, and resolves once it has exited. */
  stop(): Promise<void>;
  /** Resolves when the kernel has ended, for whatever reason. */
  readonly exited: Promise<void>;
}

export interface JupyterOutputKernel extends Kernel {
  execute(code: string, options?: CellOptions): Promise<JupyterCellResult>;
}

export type StartKernel = (launch: KernelLaunch) => Promise<Kernel>;
