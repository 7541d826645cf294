import type { NotebookRuntimeBindings } from "../shapes/schemas.ts";

export type RegistryEvent =
  /** The list of runtimes, a grant or a repair marker changed. */
  | { type: "runtimes" }
  | { type: "packages"; runtimeId: string }
  | { type: "usage"; runtimeId: string }
  | { type: "bindings"; sessionId: string; bindings: NotebookRuntimeBindings };

export interface Progress {
  phase: "waiting" | "resolving" | "installing" | "removing" | "verifying";
  message: string;
}

export interface WorkOptions {
  /** Stops the wait or the installer. An installer stopped while writing leaves a repair marker. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
