import { callQuietly } from "./abort.ts";
import { capForModel } from "./cap.ts";
import { ReadOnlyChildError } from "./errors.ts";
import {
  type BudgetName,
  type ChildEvent,
  type ChildUsage,
  noProgress,
  type Progress,
} from "./events.ts";
import { requestTurn } from "./model/retry.ts";
import type { ChildMessage, ChildModel, ModelRequest, ModelToolCall, Turn } from "./model/types.ts";
import type { SessionOptions } from "./options.ts";
import { SYSTEM_PROMPT, WRAP_UP_PROMPT } from "./prompts.ts";
import { type ReadOnlyTool, type ToolResult, toolResult } from "./tools/tools.ts";

const BYTES_PER_TOKEN = 4;
/** Each search is multi-threaded already. */
const PARALLEL_CALLS = 4;

export interface LoopInput {
  model: ChildModel;
  tools: readonly ReadOnlyTool[];
  /** The history so far. The loop appends to it. */
  messages: ChildMessage[];
  options: SessionOptions;
  signal: AbortSignal;
}

function sizeOf(message: ChildMessage): number {
  const calls = message.role === "assistant" ? message.toolCalls : [];
  return calls.reduce(
    (bytes, call) => bytes + Buffer.byteLength(call.name + call.arguments),
    Buffer.byteLength(message.content),
  );
}

/** Takes one task from its first turn to an answer, within the budgets. */
export class Loop {
  readonly progress: Progress = noProgress();
  readonly #input: LoopInput;
  #historyBytes: number;

  constructor(input: LoopInput) {
    this.#input = input;
    this.#historyBytes = input.messages.reduce((bytes, message) => bytes + sizeOf(message), 0);
  }

  async run(task: string): Promise<string> {
    const { maxContextBytes, maxToolCalls } = this.#input.options;
    if (this.#historyBytes + Buffer.byteLength(task) > maxContextBytes) {
      throw new ReadOnlyChildError(
        "budget",
        `The task does not fit maxContextBytes (${maxContextBytes}).`,
      );
    }
    this.#append({ role: "user", content: task.toWellFormed() });
    for (;;) {
      const { limitReached } = this.progress;
      const turn = await this.#takeTurn(limitReached || maxToolCalls === 0 ? "none" : "auto");
      if (turn.toolCalls.length === 0 && turn.text.trim() !== "") return turn.text;
      if (limitReached) {
        throw new ReadOnlyChildError(
          "budget",
          `${limitReached} was reached, and the child gave no answer when asked to wrap up.`,
        );
      }
      if (turn.toolCalls.length === 0)
        throw new ReadOnlyChildError("empty-output", "The model's answer was blank.");
      await this.#runCalls(turn.toolCalls);
      this.progress.limitReached = this.#spentBudget();
      if (this.progress.limitReached) this.#append({ role: "user", content: WRAP_UP_PROMPT });
    }
  }

  #spentBudget(): BudgetName | undefined {
    const { steps, toolCalls, usage } = this.progress;
    const spent: [BudgetName, number][] = [
      ["maxSteps", steps],
      ["maxToolCalls", toolCalls],
      ["maxTotalTokens", usage.inputTokens + usage.outputTokens],
      ["maxContextBytes", this.#historyBytes],
    ];
    return (
      this.progress.limitReached ??
      spent.find(([name, used]) => used >= this.#input.options[name])?.[0]
    );
  }

  #append(message: ChildMessage): void {
    this.#input.messages.push(message);
    this.#historyBytes += sizeOf(message);
  }

  #emit(event: ChildEvent): void {
    callQuietly(() => this.#input.options.onEvent?.(event));
  }

  async #takeTurn(toolChoice: ModelRequest["toolChoice"]): Promise<Turn> {
    const { model, messages, options, signal } = this.#input;
    const { progress } = this;
    const system = options.systemPrompt ?? SYSTEM_PROMPT;
    const tools = this.#input.tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema,
    }));
    const createRequest = (): ModelRequest => {
      progress.latestText = "";
      const onText = (delta: string): void => {
        progress.latestText += delta;
      };
      const { maxOutputTokens } = options;
      return {
        system,
        messages: [...messages],
        tools,
        toolChoice,
        maxOutputTokens,
        signal,
        onText,
      };
    };
    const turn = await requestTurn(model, createRequest, options.maxRetries);
    signal.throwIfAborted();

    const { text, toolCalls, stopReason, replay } = turn;
    const message: ChildMessage = { role: "assistant", content: text, toolCalls, replay };
    const sentBytes = this.#historyBytes + Buffer.byteLength(system + JSON.stringify(tools));
    const usage = this.#countUsage(turn, sentBytes, sizeOf(message));
    progress.latestText = text;
    this.#emit({ type: "turn", step: ++progress.steps, text, usage });
    if (stopReason === "length") {
      throw new ReadOnlyChildError(
        "output-limit",
        `The reply was cut off at the model's limit (maxOutputTokens is ${options.maxOutputTokens}).`,
      );
    }
    if (stopReason === "error")
      throw new ReadOnlyChildError("provider", turn.error ?? "The model reported an error.");
    if (stopReason === "tool-calls" && toolCalls.length === 0) {
      throw new ReadOnlyChildError(
        "provider",
        "The model stopped to call a tool, but no call arrived.",
      );
    }
    this.#append(message);
    return turn;
  }

  #countUsage(
    { usage: reported = {} }: Turn,
    sentBytes: number,
    receivedBytes: number,
  ): ChildUsage {
    const usage = {
      inputTokens: reported.inputTokens ?? Math.ceil(sentBytes / BYTES_PER_TOKEN),
      outputTokens: reported.outputTokens ?? Math.ceil(receivedBytes / BYTES_PER_TOKEN),
      cachedInputTokens: reported.cachedInputTokens ?? 0,
      estimated: reported.inputTokens === undefined || reported.outputTokens === undefined,
    };
    const total = this.progress.usage;
    total.inputTokens += usage.inputTokens;
    total.outputTokens += usage.outputTokens;
    total.cachedInputTokens += usage.cachedInputTokens;
    total.estimated ||= usage.estimated;
    return usage;
  }

  async #runCalls(calls: readonly ModelToolCall[]): Promise<void> {
    // Text beside tool calls is a remark, not the start of an answer.
    this.progress.latestText = "";
    for (let start = 0; start < calls.length; start += PARALLEL_CALLS) {
      const batch = calls.slice(start, start + PARALLEL_CALLS);
      const answered = await Promise.all(
        batch.map(async (call) => ({ ...call, ...(await this.#runCall(call)) })),
      );
      this.#input.signal.throwIfAborted();
      for (const { id, name, text: fullText, isError } of answered) {
        const text = this.#fitHistory(fullText);
        this.#append({ role: "tool", toolCallId: id, toolName: name, content: text, isError });
        this.#emit({ type: "tool-result", id, name, text, isError });
      }
    }
  }

  /** Providers want a result for every call, so one past the budget is answered with a refusal. */
  async #runCall(call: ModelToolCall): Promise<ToolResult> {
    const { tools, options, signal } = this.#input;
    signal.throwIfAborted();
    this.#emit({ type: "tool-call", ...call });
    if (this.progress.limitReached || this.progress.toolCalls >= options.maxToolCalls) {
      return toolResult("Not run: the budget is spent.", true);
    }
    this.progress.toolCalls++;
    const tool = tools.find(({ name }) => name === call.name);
    if (tool) return tool.execute(call.arguments, { signal });
    const names = tools.map(({ name }) => name).join(", ") || "none";
    return toolResult(
      `There is no tool ${JSON.stringify(call.name)}. Available tools: ${names}.`,
      true,
    );
  }

  #fitHistory(text: string): string {
    const room = Math.max(0, this.#input.options.maxContextBytes - this.#historyBytes);
    const { shown, truncated } = capForModel(text, room);
    if (truncated) this.progress.limitReached ??= "maxContextBytes";
    // Some providers refuse an empty result.
    return shown || "[cut]";
  }
}
