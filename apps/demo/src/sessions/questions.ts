import { basename, join } from "node:path";
import type { Caller, EntryOf, Notebook } from "@benchwork/notebook-session";
import {
  defineTool,
  type NotebookContext,
  said,
  type ToolDefinition,
} from "@benchwork/notebook-session/tools";
import {
  type ChildStructured,
  createReadOnlyTools,
  type ModelOption,
  readFullAnswer,
  runReadOnlyChild,
} from "@benchwork/readonly-child";
import * as z from "zod";
import { DemoError } from "../errors.ts";
import { MAX_QUESTION_LENGTH } from "../limits.ts";
import { inputOf, replyOf } from "../store/question-entries.ts";
import { keywordSearcher } from "./keyword-searcher.ts";

/** Far below the package's default, so that the page shows the cap at work. */
const ANSWER_CAP_BYTES = 2000;

export const questionText = z.string().trim().min(1).max(MAX_QUESTION_LENGTH);

export interface NamedModel {
  name: string;
  model: ModelOption;
}

/** The tokens that an agent's task may use, and has used. A sub-agent spends from them too. */
export interface TokenBudget {
  readonly maxTokens: number;
  tokens: number;
}

export interface Question {
  seq: number;
  text: string;
  calls: { name: string; input: string; result?: Pick<EntryOf<"answer">, "text" | "isError"> }[];
  /** Absent for the keyword searcher. */
  model?: string;
  answer?: ChildStructured;
  /** With neither this nor an `answer`, the server stopped while the child was working. */
  running: boolean;
  /** Set while the child waits to send a failed request again. */
  retry?: { reason: string; waitMs: number };
}

type Running = Pick<Question, "retry"> & { seq?: number; abort: AbortController };

export interface QuestionsOptions {
  scratchDir: string;
  llm: NamedModel | undefined;
  onChange(): void;
}

/** Puts questions about the workspace to a read-only child, one at a time. */
export class Questions {
  readonly #notebook: Notebook;
  readonly #options: QuestionsOptions;
  #running: Running | undefined;
  #finished: Promise<unknown> = Promise.resolve();

  constructor(notebook: Notebook, options: QuestionsOptions) {
    this.#notebook = notebook;
    this.#options = options;
  }

  ask(text: string, caller: Caller = {}, budget?: TokenBudget): Promise<ChildStructured> {
    if (this.#running) throw new DemoError("busy", "this session's last question is still open");
    const answer = this.#answer(text, caller, budget).finally(() => {
      this.#running = undefined;
      this.#options.onChange();
    });
    this.#finished = answer.catch(() => {});
    return answer;
  }

  /** `ask`, for an agent. */
  tool(budget?: TokenBudget): ToolDefinition<NotebookContext> {
    return defineTool(
      "ask",
      "Put a question about the files to a helper that can only read them.",
      { text: questionText },
      async ({ text }, { caller }) => {
        const { prose, ok } = await this.ask(text, caller, budget);
        return said(prose, {}, ok);
      },
    );
  }

  /** Resolves once the cancelled question is on record. */
  async cancel(): Promise<void> {
    this.#running?.abort.abort();
    await this.#finished;
  }

  list(): Question[] {
    const questions = new Map<number | undefined, Question>();
    const calls = new Map<number, Question["calls"][number]>();
    for (const entry of this.#notebook.history.entries) {
      const { seq } = entry;
      if (entry.type === "prompt" && entry.kind === "question") {
        const live = this.#running?.seq === seq ? this.#running : undefined;
        const { text } = entry;
        questions.set(seq, { seq, text, calls: [], running: Boolean(live), retry: live?.retry });
      } else if (entry.type === "call" && entry.thread !== undefined) {
        const { name, input } = entry;
        const call = { name, input: typeof input === "string" ? input : JSON.stringify(input) };
        calls.set(seq, call);
        questions.get(entry.thread)?.calls.push(call);
      } else if (entry.type === "answer") {
        Object.assign(calls.get(entry.call) ?? {}, { result: entry });
      } else if (entry.type === "reply") {
        const { model, thread, extra } = entry;
        Object.assign(questions.get(thread) ?? {}, { model, answer: extra?.answer });
      }
    }
    return [...questions.values()];
  }

  /** The answer without its cap. */
  async fullAnswer(seq: number): Promise<string> {
    const { id, history } = this.#notebook;
    const reply = history.last("reply", ({ thread }) => thread === seq);
    if (!reply) throw new DemoError("not_found", "that question has no answer");
    if (!reply.extra?.truncated) return reply.text;
    // Older databases kept it in a file alone, and the data folder may have moved since.
    const { scratchPath, sha256 } = reply.extra.answer as ChildStructured;
    const moved = join(this.#options.scratchDir, id, basename(scratchPath ?? ""));
    return readFullAnswer({ scratchPath: moved, sha256 });
  }

  /** A file's lines from `offset`, numbered as the child sees them. */
  async excerpt(path: string, offset: number, limit: number): Promise<string> {
    const [read] = await createReadOnlyTools({ cwd: this.#notebook.workspace, tools: ["read"] });
    const result = await read?.execute({ path, offset, limit });
    if (result?.isError !== false) throw new DemoError("not_found", `${path}: ${result?.text}`);
    return result.text;
  }

  async #answer(text: string, caller: Caller, budget?: TokenBudget): Promise<ChildStructured> {
    const { agent, call, signal } = caller;
    const { scratchDir, llm, onChange } = this.#options;
    const notebook = this.#notebook;
    const report = async (entry: Parameters<Notebook["log"]>[0]): Promise<number> =>
      (await notebook.log(entry, { hasHappened: true })).seq;
    const running: Running = { abort: new AbortController() };
    this.#running = running;
    const prompt = await notebook.log({ type: "prompt", kind: "question", text, agent, call });
    const thread = prompt.seq;
    running.seq = thread;
    const calls: { id: string; seq: Promise<number>; answered?: Promise<number> }[] = [];

    const { structured } = await runReadOnlyChild({
      task: text,
      cwd: notebook.workspace,
      model: llm?.model ?? keywordSearcher,
      scratchDir,
      runId: notebook.id,
      step: `answer-${thread}`,
      modelVisibleCap: agent ? undefined : ANSWER_CAP_BYTES,
      maxTotalTokens: budget && Math.max(1, budget.maxTokens - budget.tokens),
      signal: AbortSignal.any([running.abort.signal, ...(signal ? [signal] : [])]),
      onRetry(retry) {
        running.retry = retry;
        onChange();
      },
      onEvent(event) {
        running.retry = undefined;
        if (event.type === "turn") {
          if (budget) budget.tokens += event.usage.inputTokens + event.usage.outputTokens;
        } else if (event.type === "tool-call") {
          const [{ id, name }, input] = [event, inputOf(event.arguments)];
          calls.push({ id, seq: report({ type: "call", name, input, thread }) });
        } else {
          const { id, text, isError } = event;
          const open = calls.find((each) => each.id === id && !each.answered);
          if (open)
            open.answered = open.seq.then((call) =>
              report({ type: "answer", call, text, isError }),
            );
        }
      },
    });
    await Promise.all(calls.map(({ answered }) => answered));
    const place = { thread, calls: await Promise.all(calls.map(({ seq }) => seq)) };
    await report(await replyOf(structured, llm?.name ?? null, place));
    return structured;
  }
}
