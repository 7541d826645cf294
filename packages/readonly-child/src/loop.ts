import { Masker } from "@benchwork/defaults/mask";
import { callQuietly } from "./abort.ts";
import { ContextWindow } from "./context-window.ts";
import { ReadOnlyChildError } from "./errors.ts";
import {
  type BudgetName,
  type ChildEvent,
  type ChildUsage,
  noProgress,
  type Progress,
} from "./events.ts";
import { type History, sizeOf } from "./history.ts";
import { ProviderFailure } from "./model/failure.ts";
import { requestTurn } from "./model/retry.ts";
import type { ChildMessage, ChildModel, ModelRequest, ModelToolCall, Turn } from "./model/types.ts";
import type { SessionOptions } from "./options.ts";
import { SYSTEM_PROMPT, WRAP_UP_PROMPT } from "./prompts.ts";
import { type CallResult, type Toolbox, toolError } from "./tools/tools.ts";

const BYTES_PER_TOKEN = 4;
const DEFAULT_MAX_OUTPUT_TOKENS = 16_384;
/** Kept free in a small window, for the wrap-up prompt and the error in estimating tokens. */
const SPARE_BYTES = 1000;
/** Each search is multi-threaded already. */
const PARALLEL_CALLS = 4;

export interface LoopInput {
  model: ChildModel;
  toolbox: Toolbox;
  history: History;
  options: SessionOptions;
}

const toMessage = ({ text, toolCalls, replay }: Turn): ChildMessage => ({
  role: "assistant",
  content: text,
  toolCalls,
  replay,
});

/** Takes one task from its first turn to an answer, within the budgets. */
export class Loop {
  readonly progress: Progress = noProgress();
  readonly #input: LoopInput;
  readonly #system: string;
  readonly #fixedBytes: number;
  readonly #window: ContextWindow;
  readonly #deadline: number;

  constructor(input: LoopInput) {
    this.#input = input;
    this.#deadline = performance.now() + input.options.timeoutMs;
    this.#system = input.options.systemPrompt ?? SYSTEM_PROMPT;
    this.#fixedBytes = Buffer.byteLength(this.#system + JSON.stringify(input.toolbox.specs));
    this.#window = new ContextWindow(input.options.contextWindow, this.#fixedBytes);
  }

  async run(task: string, signal: AbortSignal): Promise<string> {
    const { history, options } = this.#input;
    const { maxContextBytes, maxToolCalls } = options;
    if (history.bytes + Buffer.byteLength(task) > maxContextBytes) {
      throw new ReadOnlyChildError(
        "budget",
        `The task does not fit maxContextBytes (${maxContextBytes}).`,
      );
    }
    const masker = options.mask ? new Masker() : undefined;
    history.append({ role: "user", content: (masker?.text(task) ?? task).toWellFormed() });
    this.progress.masked += masker?.count ?? 0;
    for (;;) {
      const turn = await this.#takeTurn(maxToolCalls > 0, signal);
      if (turn.toolCalls.length === 0) return this.#answerIn(turn);
      await this.#runCalls(turn.toolCalls, signal);
      const spent = this.#spentBudget();
      if (spent) this.#wrapUp(spent);
    }
  }

  /** One more turn after the answer, without tools. */
  async followUp(prompt: string, signal: AbortSignal): Promise<string> {
    this.#input.history.append({ role: "user", content: prompt });
    return (await this.#takeTurn(false, signal)).text;
  }

  #answerIn({ text }: Turn): string {
    const { limitReached } = this.progress;
    if (text.trim() !== "") return text;
    if (!limitReached)
      throw new ReadOnlyChildError("empty-output", "The model's answer was blank.");
    const message = `${limitReached} was reached, and the child gave no answer when asked to wrap up.`;
    throw new ReadOnlyChildError("budget", message);
  }

  #wrapUp(limit: BudgetName): void {
    const { history } = this.#input;
    this.progress.limitReached ??= limit;
    if (history.messages.at(-1)?.role === "tool")
      history.append({ role: "user", content: WRAP_UP_PROMPT });
  }

  #spentBudget(): BudgetName | undefined {
    const { steps, toolCalls, usage, limitReached } = this.progress;
    const { history, options } = this.#input;
    const used = {
      maxSteps: steps,
      maxToolCalls: toolCalls,
      maxTotalTokens: usage.inputTokens + usage.outputTokens,
      maxContextBytes: history.bytes,
    };
    const names = Object.keys(used) as (keyof typeof used)[];
    // With a window, old results make way for new ones until the calls themselves fill it.
    const { room } = this.#window;
    history.shorten(room - SPARE_BYTES);
    const isFull = history.bytes > room;
    return (
      limitReached ??
      names.find((name) => used[name] >= options[name]) ??
      (isFull ? "contextWindow" : undefined)
    );
  }

  #emit(event: ChildEvent): void {
    callQuietly(() => this.#input.options.onEvent?.(event));
  }

  /** A request that does not fit the model's window is shortened, and sent again as the last. */
  async #takeTurn(mayCall: boolean, signal: AbortSignal): Promise<Turn> {
    const { history } = this.#input;
    for (;;) {
      const allowsCalls = mayCall && !this.progress.limitReached;
      let overflow: string;
      try {
        const turn = await this.#request(allowsCalls ? "auto" : "none", signal);
        const isWhole = this.#window.observe(
          history.bytes,
          turn.usage?.inputTokens,
          history.onlyGrew,
        );
        if (isWhole || !allowsCalls) return this.#accept(turn, allowsCalls);
        overflow = `The server reads only about ${this.#window.tokens} tokens of a request.`;
      } catch (error) {
        if (!(error instanceof ProviderFailure)) throw error;
        if (error.code !== "context-window")
          throw new ReadOnlyChildError(error.code, error.message);
        this.#window.tokens = error.window ?? this.#window.tokens;
        overflow = error.message;
      }
      if (!history.shorten(Math.min(this.#window.room, history.bytes / 2))) {
        throw new ReadOnlyChildError(
          "context-window",
          `The model's context window is too small. ${overflow}`,
        );
      }
      this.#wrapUp("contextWindow");
    }
  }

  async #request(toolChoice: ModelRequest["toolChoice"], signal: AbortSignal): Promise<Turn> {
    const { model, toolbox, history, options } = this.#input;
    const { progress } = this;
    const createRequest = (): ModelRequest => {
      progress.latestText = "";
      return {
        system: this.#system,
        messages: [...history.messages],
        tools: toolbox.specs,
        toolChoice,
        maxOutputTokens: this.#maxOutputTokens,
        signal,
        onText: (delta) => {
          progress.latestText += delta;
        },
      };
    };
    const turn = await requestTurn(model, createRequest, options, this.#deadline);
    signal.throwIfAborted();
    progress.latestText = turn.text;
    this.#emit({
      type: "turn",
      step: ++progress.steps,
      text: turn.text,
      usage: this.#countUsage(turn),
    });
    return turn;
  }

  get #maxOutputTokens(): number {
    const { maxOutputTokens, contextWindow = Number.POSITIVE_INFINITY } = this.#input.options;
    return maxOutputTokens ?? Math.min(DEFAULT_MAX_OUTPUT_TOKENS, Math.floor(contextWindow / 4));
  }

  #accept(turn: Turn, allowsCalls: boolean): Turn {
    const { stopReason, toolCalls, error } = turn;
    if (stopReason === "length") {
      const limit = this.#input.options.maxOutputTokens ?? "not set";
      const message = `The reply was cut off by the limit on output (maxOutputTokens is ${limit}) or by the model's context window.`;
      throw new ReadOnlyChildError("output-limit", message);
    }
    if (stopReason === "error")
      throw new ReadOnlyChildError("provider", error ?? "The model reported an error.");
    if (stopReason === "tool-calls" && toolCalls.length === 0) {
      throw new ReadOnlyChildError(
        "provider",
        "The model stopped to call a tool, but no call arrived.",
      );
    }
    // Some servers let a model call tools that it was denied. Its text is then the answer.
    const accepted =
      allowsCalls || toolCalls.length === 0 ? turn : { ...turn, toolCalls: [], replay: undefined };
    this.#input.history.markSent();
    this.#input.history.append(toMessage(accepted));
    return accepted;
  }

  #countUsage(turn: Turn): ChildUsage {
    const { inputTokens, outputTokens, cachedInputTokens = 0 } = turn.usage ?? {};
    const guess = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
    const usage = {
      inputTokens: inputTokens ?? guess(this.#input.history.bytes + this.#fixedBytes),
      outputTokens: outputTokens ?? guess(sizeOf(toMessage(turn))),
      cachedInputTokens,
      estimated: inputTokens === undefined || outputTokens === undefined,
    };
    const total = this.progress.usage;
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    total.cachedInputTokens += usage.cachedInputTokens;
    total.estimated ||= usage.estimated;
    return usage;
  }

  async #runCalls(calls: readonly ModelToolCall[], signal: AbortSignal): Promise<void> {
    const { history, options } = this.#input;
    // Text beside tool calls is a remark, not the start of an answer.
    this.progress.latestText = "";
    const limits = { signal, maxBytes: this.#window.resultBytes(calls.length) };
    for (let start = 0; start < calls.length; start += PARALLEL_CALLS) {
      const batch = calls.slice(start, start + PARALLEL_CALLS);
      const answered = await Promise.all(
        batch.map(async (call) => ({ ...call, ...(await this.#runCall(call, limits)) })),
      );
      signal.throwIfAborted();
      for (const { id, name, text: content, isError, shown, masked } of answered) {
        this.progress.masked += masked;
        const [at, room] = [history.messages.length, options.maxContextBytes - history.bytes];
        history.append({ role: "tool", toolCallId: id, toolName: name, content, isError }, shown);
        if (history.cut(at, room)) this.progress.limitReached ??= "maxContextBytes";
        this.#emit({
          type: "tool-result",
          id,
          name,
          text: history.messages[at]?.content ?? "",
          isError,
        });
      }
    }
  }

  /** Providers want a result for every call, so one past the budget is answered with a refusal. */
  async #runCall(
    call: ModelToolCall,
    limits: { signal: AbortSignal; maxBytes: number },
  ): Promise<CallResult> {
    const { toolbox, options } = this.#input;
    limits.signal.throwIfAborted();
    this.#emit({ type: "tool-call", ...call });
    if (this.progress.limitReached || this.progress.toolCalls >= options.maxToolCalls) {
      return toolError("Not run: the budget is spent.");
    }
    this.progress.toolCalls++;
    return toolbox.call(call.name, call.arguments, limits);
  }
}
