import type { SandboxOptions } from "@benchwork/runtime-registry";
import type { Recorder } from "../record/recorder.ts";
import type { Kernels } from "./kernels.ts";
import type { Queue } from "./queue.ts";

/** Who asks for something. Without an `agent`, it is the person. */
export interface Caller {
  agent?: string;
  /** The `seq` of the call that the agent is making. */
  call?: number;
  signal?: AbortSignal;
}

/** The parts of an open notebook that its jobs work on. */
export interface Live {
  readonly record: Recorder;
  readonly kernels: Kernels;
  readonly queue: Queue;
  /** What agents' cells run under. */
  readonly sandbox: boolean | SandboxOptions;
  /** A cell's time limit where none is named. */
  readonly timeoutMs: number;
  /** Why cells cannot run in a sandbox, if they cannot. */
  sandboxObstacle(): Promise<string | undefined>;
}
