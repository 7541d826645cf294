import { basename, join } from "node:path";
import {
  createReadOnlyTools,
  type ModelOption,
  readFullAnswer,
  runReadOnlyChild,
} from "@benchwork/readonly-child";
import { DemoError } from "../errors.ts";
import type { Backlog } from "../store/backlog.ts";
import type { ToolCall, TurnBody } from "../store/records.ts";
import type { SessionStore } from "../store/session-store.ts";
import type { Caller } from "./caller.ts";
import { keywordSearcher } from "./keyword-searcher.ts";

/** Far below the package's default, so that the page shows the cap at work. */
const ANSWER_CAP_BYTES = 2000;

export interface NamedModel {
  name: string;
  model: ModelOption;
}

export interface Question extends Partial<TurnBody> {
  seq: number;
  text: string;
  calls: ToolCall[];
  /** With neither this nor an `answer`, the server stopped while the child was working. */
  running: boolean;
  /** Set while the child waits to send a failed request again. */
  retry?: { reason: string; waitMs: number };
}

type Running = Pick<Question, "calls" | "retry"> & { seq?: number; abort: AbortController };

interface QuestionsOptions {
  store: SessionStore;
  backlog: Backlog;
  announce(...topics: ("questions" | "notebook")[]): void;
  workspace: string;
  scratchDir: string;
  llm: NamedModel | undefined;
}

/** Puts questions about the workspace to a read-only child, one at a time. */
export class Questions {
  readonly #options: QuestionsOptions;
  #running: Running | undefined;
  #finished: Promise<unknown> = Promise.resolve();

  constructor(options: QuestionsOptions) {
    this.#options = options;
  }

  ask(branchId: string, text: string, caller: Caller): Promise<Question> {
    if (this.#running) throw new DemoError("busy", "this session's last question is still open");
    const question = this.#answer(branchId, text, caller).finally(() => {
      this.#running = undefined;
      this.#options.announce("questions", "notebook");
    });
    this.#finished = question.catch(() => {});
    return question;
  }

  /** Resolves once the cancelled question is on record. */
  async cancel(): Promise<void> {
    this.#running?.abort.abort();
    await this.#finished;
  }

  async list(): Promise<Question[]> {
    const { store } = this.#options;
    const running = this.#running;
    const questions = (await store.messages()).filter(({ kind }) => kind === "question");
    const turns = await store.turns(questions.map(({ seq }) => seq));
    return questions.map(({ seq, text }) => {
      const turn = turns.get(seq);
      const live = running?.seq === seq && !turn?.answer ? running : undefined;
      const calls = live?.calls ?? turn?.calls ?? [];
      return { seq, text, ...turn, calls, running: Boolean(live), retry: live?.retry };
    });
  }

  /** The answer without its cap. */
  async fullAnswer(turn: TurnBody | undefined): Promise<string> {
    const { store, scratchDir } = this.#options;
    const { scratchPath, sha256 } = turn?.answer ?? {};
    if (!scratchPath) throw new DemoError("not_found", "that question has no answer");
    // The data folder may have moved since the answer was written.
    return readFullAnswer({
      scratchPath: join(scratchDir, store.sessionId, basename(scratchPath)),
      sha256,
    });
  }

  /** A file's lines from `offset`, numbered as the child sees them. */
  async excerpt(path: string, offset: number, limit: number): Promise<string> {
    const [read] = await createReadOnlyTools({ cwd: this.#options.workspace, tools: ["read"] });
    const result = await read?.execute({ path, offset, limit });
    if (result?.isError !== false) throw new DemoError("not_found", `${path}: ${result?.text}`);
    return result.text;
  }

  async #answer(branchId: string, text: string, caller: Caller): Promise<Question> {
    const { actor: agent, signal, budget } = caller;
    const { store, backlog, announce, workspace, scratchDir, llm } = this.#options;
    const model = llm?.name ?? null;
    const calls: ToolCall[] = [];
    const abort = new AbortController();
    const running: Running = { calls, abort };
    this.#running = running;
    const seq = await store.addMessage(branchId, { kind: "question", text, agent });
    running.seq = seq;
    announce("questions");

    const { structured } = await runReadOnlyChild({
      task: text,
      cwd: workspace,
      model: llm?.model ?? keywordSearcher,
      scratchDir,
      runId: store.sessionId,
      step: `question-${seq}`,
      modelVisibleCap: agent ? undefined : ANSWER_CAP_BYTES,
      maxTotalTokens: budget && Math.max(1, budget.maxTokens - budget.tokens),
      signal: signal ? AbortSignal.any([signal, abort.signal]) : abort.signal,
      onRetry: (retry) => {
        running.retry = retry;
        announce("questions");
      },
      onEvent: (event) => {
        running.retry = undefined;
        if (event.type === "turn") {
          if (budget) budget.tokens += event.usage.inputTokens + event.usage.outputTokens;
        } else if (event.type === "tool-call") {
          calls.push({ id: event.id, name: event.name, arguments: event.arguments });
        } else {
          const call = calls.find(({ id, result }) => id === event.id && !result);
          if (call) call.result = { text: event.text, isError: event.isError };
          // Saved as they finish, so that a crash loses none. The backlog reports a failure.
          backlog.save(() => store.saveTurn(seq, { model, calls })).catch(() => {});
        }
        announce("questions");
      },
    });
    const { prose: summary, ...rest } = structured;
    const turn = { model, calls, answer: { ...rest, success: rest.ok, summary } };
    await backlog.save(() => store.saveTurn(seq, turn));
    return { seq, text, running: false, ...turn };
  }
}
