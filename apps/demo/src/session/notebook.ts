import { type History, projectBranch } from "@benchwork/notebook-export";
import type { NotebookLanguage, RunResult, Session } from "@benchwork/runtime-registry";
import pLimit from "p-limit";
import type { Changes } from "../changes.ts";
import { DemoError } from "../errors.ts";
import type { CellOutline, StoredCell, StoredCheckpoint, StoredMessage } from "../store/records.ts";
import type { SessionStore } from "../store/session-store.ts";
import { separateFigures } from "./cell-outputs.ts";
import { isReplayable, KernelMemory, type LossCause } from "./kernel-memory.ts";

export const MAX_WAITING = 100;
/** The page reads the live output again and again; the finished cell has all of it. */
const LIVE_OUTPUT_LENGTH = 20_000;
const REPLAY_BATCH = 200;
/** A replayed cell gets at least the usual time, and more if it took long before. */
const DEFAULT_TIMEOUT_MS = 120_000;

export interface CellRequest {
  language: NotebookLanguage;
  code: string;
  timeoutMs?: number;
}

export type Activity =
  | { kind: "cell"; revision: number; output: string }
  | { kind: "replay"; done: number; total: number };

export interface ReplayReport {
  replayed: number;
  total: number;
  /** Revisions of cells that worked when they were recorded and failed now. */
  failed: number[];
}

/** The shape of the history, without code or output. */
export interface Outline extends History<CellOutline, StoredMessage> {
  checkpoints: StoredCheckpoint[];
}

/** Runs one session's cells, in order, on its active branch. */
export class Notebook {
  readonly memory = new KernelMemory();
  branchId: string;
  activity: Activity | null = null;
  readonly #queue = pLimit(1);
  #abort = new AbortController();
  readonly #store: SessionStore;
  readonly #kernels: Session;
  readonly #changes: Changes;

  constructor(store: SessionStore, kernels: Session, changes: Changes, branchId: string) {
    this.#store = store;
    this.#kernels = kernels;
    this.#changes = changes;
    this.branchId = branchId;
  }

  /** Cells, replays and branch changes take turns, so each sees the others whole. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#queue.pendingCount >= MAX_WAITING) {
      throw new DemoError("busy", `${MAX_WAITING} requests are already waiting in this session`);
    }
    return this.#queue(async () => {
      this.#abort = new AbortController();
      try {
        return await work();
      } finally {
        this.#show(null);
        const { sessionId } = this.#store;
        this.#changes.announce(`notebook/${sessionId}`, `files/${sessionId}`);
      }
    });
  }

  run(request: CellRequest, prepare: () => Promise<void>): Promise<StoredCell> {
    const { language, code, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
    return this.inTurn(async () => {
      await prepare();
      // Saved before it runs, so that a cell cut off by a crash is still on record.
      const started = await this.#store.startCell(this.branchId, language, code);
      const { revision } = started;
      let output = "";
      this.#show({ kind: "cell", revision, output });
      this.#changes.announce(`notebook/${this.#store.sessionId}`);

      const result = await this.#kernels.run(language, code, {
        timeoutMs,
        signal: this.#abort.signal,
        onOutput: (piece) => {
          if (piece.type !== "stream") return;
          output = (output + piece.text).slice(-LIVE_OUTPUT_LENGTH);
          this.#show({ kind: "cell", revision, output });
        },
      });
      if (result.status === "refused") {
        await this.#store.withdrawCell(revision);
        throw new DemoError(result.code, result.error);
      }

      this.memory.ran(started, result);
      const { outputs, figures } = separateFigures(revision, result.outputs);
      const { status: outcome, target: receipt, kernelId, durationMs, truncated } = result;
      const cell = { ...started, outcome, outputs, receipt, kernelId, durationMs, truncated };
      await this.#store.finishCell(cell, figures);
      return cell;
    });
  }

  /** Restores the variables by running the branch's cells in new kernels. Appends no cell. */
  replay(): Promise<ReplayReport> {
    return this.inTurn(async () => {
      const outlines = (await this.shownCells()).filter(isReplayable);
      const report: ReplayReport = { replayed: 0, total: outlines.length, failed: [] };
      await this.restartKernels("restart");
      try {
        for await (const cell of this.#withBodies(outlines)) {
          this.#show({ kind: "replay", done: report.replayed, total: report.total });
          const result = await this.#rerun(cell);
          if (result.status !== "ok" && result.status !== "error") break;
          if (result.status === "error" && cell.outcome === "ok") report.failed.push(cell.revision);
          report.replayed++;
          if (this.#abort.signal.aborted) break;
        }
      } finally {
        // Even a replay that was refused halfway has had side effects.
        const text = `Replayed ${report.replayed} of ${report.total} cells.`;
        await this.#store.addMessage(this.branchId, { kind: "event", text });
      }
      return report;
    });
  }

  idle(): Promise<void> {
    return this.#queue(() => {});
  }

  interrupt(): void {
    this.#abort.abort();
  }

  async restartKernels(cause: LossCause): Promise<void> {
    await this.#kernels.restart();
    this.memory.forget(cause);
  }

  async outline(): Promise<Outline> {
    const store = this.#store;
    return {
      sessionId: store.sessionId,
      branches: await store.branches(),
      checkpoints: await store.checkpoints(),
      cells: await store.cellOutlines(),
      messages: await store.messages(),
    };
  }

  async shownCells(): Promise<CellOutline[]> {
    return (await projectBranch(await this.outline(), { branchId: this.branchId })).cells;
  }

  async #rerun(cell: StoredCell): Promise<RunResult> {
    const result = await this.#kernels.run(cell.language, cell.code, {
      timeoutMs: Math.max(DEFAULT_TIMEOUT_MS, Math.ceil(2 * (cell.durationMs ?? 0))),
      signal: this.#abort.signal,
    });
    if (result.status === "refused" && result.code !== "ABORTED")
      throw new DemoError(result.code, result.error);
    this.memory.ran(cell, result);
    return result;
  }

  async *#withBodies(outlines: readonly CellOutline[]): AsyncGenerator<StoredCell> {
    for (let start = 0; start < outlines.length; start += REPLAY_BATCH) {
      const revisions = outlines.slice(start, start + REPLAY_BATCH).map((cell) => cell.revision);
      yield* await this.#store.cells({ revisions });
    }
  }

  #show(activity: Activity | null): void {
    this.activity = activity;
    this.#changes.announce(`activity/${this.#store.sessionId}`);
  }
}
