import type { Notebook } from "@benchwork/notebook-session";
import { conversation, notebookInstructions, notebookTools } from "@benchwork/notebook-session/ai";
import { createLanguageModel } from "@benchwork/readonly-child/ai";
import { streamText } from "ai";
import type { NamedModel, Questions, TokenBudget } from "./questions.ts";

const LONGEST_REPLY_TOKENS = 16_384;
/** How long a stopped step may take to end its calls, before its request is cut. */
const GRACE_MS = 15_000;
const IN_CONVERSATION =
  "Here you are in a conversation, which changes how you end: your last reply becomes the note, so give your findings there, in Markdown. Call hand_over only if the user asks for it.";

/** What the agent may use on a task, and how far it has come. */
export interface Work extends TokenBudget {
  readonly maxSteps: number;
  steps: number;
  calls: number;
  /** What the model has written of its present reply. */
  draft: string;
  isWaitingForModel: boolean;
}

export interface LoopParts {
  notebook: Notebook;
  questions: Questions;
  llm: NamedModel;
  onChange(): void;
}

/** Carries the recorded conversation on until the model answers. Resolves to a budget if that ended it. */
export async function runLoop(
  { notebook, questions, llm, onChange }: LoopParts,
  work: Work,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { maxSteps, maxTokens } = work;
  const spentBudget = (): string | undefined =>
    work.steps >= maxSteps
      ? `${maxSteps} steps`
      : work.tokens >= maxTokens
        ? `${maxTokens} tokens`
        : undefined;
  const model = await createLanguageModel(llm.model as Parameters<typeof createLanguageModel>[0]);
  const system = `${notebookInstructions(notebook)}\n${IN_CONVERSATION}`;
  await notebook.record({ steps: [] }, { system });
  signal.throwIfAborted();

  // The SDK reports no step whose request was cut, so one with calls is left to end by itself.
  const request = new AbortController();
  signal.addEventListener("abort", () =>
    setTimeout(() => request.abort(), work.isWaitingForModel ? 0 : GRACE_MS).unref(),
  );
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
  };
  let promptLength = 0;
  const result = streamText({
    model,
    system,
    messages: conversation(notebook),
    tools: notebookTools(notebook, { signal, extra: [questions.tool(work)] }),
    abortSignal: request.signal,
    // Some servers refuse a limit above their window, so one is sent only for a smaller budget.
    maxOutputTokens: maxTokens < LONGEST_REPLY_TOKENS ? Math.max(maxTokens, 16) : undefined,
    stopWhen: () => signal.aborted || failure !== undefined || spentBudget() !== undefined,
    prepareStep({ messages }) {
      promptLength = JSON.stringify(messages).length;
      return undefined;
    },
    onError: ({ error }) => fail(error),
    onChunk({ chunk }) {
      if (chunk.type === "text-delta") work.draft += chunk.text;
      if (chunk.type === "tool-call") work.isWaitingForModel = false;
      if (chunk.type === "tool-result") {
        const { code, error } = Object(Object(chunk.output).details);
        // Only the person can decide to give up their variables.
        if (code === "SANDBOX_LOSES_STATE") fail(new Error(error));
      }
      onChange();
    },
    async onStepFinish(step) {
      const { inputTokens, outputTokens } = step.usage;
      work.steps++;
      work.calls += step.toolCalls.length;
      // A server that reports no usage must not get around the budget.
      work.tokens += (inputTokens ?? promptLength >> 2) + (outputTokens ?? step.text.length >> 2);
      // Half an answer must not pass for findings.
      if (step.toolCalls.length === 0 && step.finishReason !== "stop") return;
      await notebook.record({ steps: [step] }).catch(fail);
      Object.assign(work, { draft: "", isWaitingForModel: true });
      onChange();
    },
  });
  await result.consumeStream({ onError: fail });

  signal.throwIfAborted();
  if (failure) throw failure;
  const [last] = (await result.steps).slice(-1);
  if (last?.toolCalls.length || (last?.finishReason === "length" && spentBudget()))
    return spentBudget();
  if (last?.finishReason !== "stop")
    throw new Error(`The model's reply ended with "${last?.rawFinishReason ?? "no reason"}".`);
  if (last.text.trim() === "") throw new Error("The model's answer was blank.");
  return undefined;
}
