import type { JupyterOutput } from "@benchwork/runtime-registry";
import pLimit from "p-limit";
import { NotebookError } from "../errors.ts";

const MAX_WAITING = 1000;

/** How far the running job has got. */
export interface Progress {
  /** For a job of many cells. */
  batch?: { kind: "replay" | "notebook" | "check"; done: number; total: number };
  cell?: { number: number; outputs: readonly JupyterOutput[] };
}

/** Runs a notebook's jobs one at a time, so that no branch changes under a running cell. */
export class Queue {
  progress: Progress = {};
  /** Jobs that are running or waiting. */
  size = 0;
  readonly #oneAtATime = pLimit(1);
  readonly #onProgress: () => void;
  #abort = new AbortController();
  #isClosed = false;

  constructor(onProgress: () => void) {
    this.#onProgress = onProgress;
  }

  /** The job's signal fires on `interrupt`, or when `cancel` does. */
  run<T>(job: (signal: AbortSignal) => Promise<T>, cancel?: AbortSignal): Promise<T> {
    const cancelled = (): NotebookError =>
      this.#isClosed
        ? new NotebookError("closed", "The notebook is closed.")
        : new NotebookError("cancelled", "It was cancelled before its turn.");
    return new Promise((resolve, reject) => {
      if (this.size >= MAX_WAITING)
        throw new NotebookError("busy", `${MAX_WAITING} requests are waiting in this notebook.`);
      let abort: AbortController | undefined;
      const onCancel = (): void => (abort ? abort.abort() : reject(cancelled()));
      cancel?.addEventListener("abort", onCancel);
      this.size++;
      this.#oneAtATime(async () => {
        try {
          if (this.#isClosed || cancel?.aborted) throw cancelled();
          abort = this.#abort = new AbortController();
          return await job(abort.signal);
        } finally {
          cancel?.removeEventListener("abort", onCancel);
          this.size--;
          this.progress = {};
          this.#onProgress();
        }
      }).then(resolve, reject);
    });
  }

  report(progress: Progress): void {
    this.progress = { ...this.progress, ...progress };
    this.#onProgress();
  }

  interrupt(): void {
    this.#abort.abort();
  }

  /** Stops the running job, refuses the others, and resolves when none is left. */
  close(): Promise<void> {
    this.#isClosed = true;
    this.interrupt();
    return this.#oneAtATime(() => {});
  }
}
