import { withDeadline } from "./abort.ts";
import { parseOptions, ReadOnlyChildError } from "./errors.ts";
import { noProgress, type Progress } from "./events.ts";
import { Loop } from "./loop.ts";
import { missingModel, resolveModel } from "./model/resolve.ts";
import type { ChildMessage, ChildModel } from "./model/types.ts";
import {
  type CreateReadOnlySessionOptions,
  type SessionOptions,
  sessionOptionsSchema,
  taskSchema,
} from "./options.ts";
import { openToolbox, type Toolbox } from "./tools/tools.ts";

export interface ReadOnlySession {
  readonly messages: readonly ChildMessage[];
  /** Resolves to the whole answer, or rejects with a `ReadOnlyChildError`. Budgets are per prompt. */
  prompt(task: string): Promise<string>;
  /** Ends the prompt in progress, if any. */
  abort(): void;
  /** Aborts, and resolves once no file or process is left open. Safe to call again. */
  dispose(): Promise<void>;
}

export const timedOut = (ms: number): ReadOnlyChildError =>
  new ReadOnlyChildError("timeout", `The child did not finish within ${ms} ms.`);

export class Session implements ReadOnlySession {
  readonly messages: ChildMessage[] = [];
  /** Of the latest prompt. */
  progress: Progress = noProgress();
  readonly #options: SessionOptions;
  readonly #model: ChildModel | undefined;
  readonly #toolbox: Toolbox;
  #running: AbortController | undefined;
  #isDisposed = false;

  constructor(options: SessionOptions, model: ChildModel | undefined, toolbox: Toolbox) {
    this.#options = options;
    this.#model = model;
    this.#toolbox = toolbox;
  }

  async prompt(task: string): Promise<string> {
    parseOptions(taskSchema, { task });
    const model = this.#model;
    if (!model) throw missingModel();
    if (this.#isDisposed || this.#running) {
      const state = this.#isDisposed ? "was disposed" : "is busy with another prompt";
      throw new ReadOnlyChildError("invalid-options", `The session ${state}.`);
    }
    const options = this.#options;
    const { messages } = this;
    const start = messages.length;
    this.#running = new AbortController();
    try {
      return await withDeadline(
        this.#running.signal,
        options.timeoutMs,
        () => timedOut(options.timeoutMs),
        (signal) => {
          const loop = new Loop({ model, tools: this.#toolbox.tools, messages, options, signal });
          this.progress = loop.progress;
          return loop.run(task);
        },
      );
    } catch (error) {
      if (messages.length > start) this.#dropUnfinishedTurn();
      throw error;
    } finally {
      this.#running = undefined;
    }
  }

  /** Providers refuse a history with a blank turn or an unanswered call, which would end the session. */
  #dropUnfinishedTurn(): void {
    const index = this.messages.findLastIndex(({ role }) => role !== "tool");
    const turn = this.messages[index];
    if (turn?.role !== "assistant") return;
    const results = this.messages.length - 1 - index;
    if (results === 0 || results < turn.toolCalls.length) this.messages.length = index;
  }

  abort(): void {
    this.#running?.abort(new ReadOnlyChildError("aborted", "The child was aborted."));
  }

  async dispose(): Promise<void> {
    this.#isDisposed = true;
    this.abort();
    await this.#toolbox.idle();
  }
}

/** A child that keeps its history between prompts. Needs no key or network until the first. */
export async function createReadOnlySession(
  options: CreateReadOnlySessionOptions,
): Promise<{ session: ReadOnlySession }> {
  const parsed = parseOptions(sessionOptionsSchema, options);
  const model = parsed.model == null ? undefined : resolveModel(parsed);
  return { session: new Session(parsed, model, await openToolbox(parsed)) };
}
