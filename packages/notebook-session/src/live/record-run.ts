import type { CellSource } from "../record/entries.ts";
import { addUnrun } from "./cells.ts";
import type { Live } from "./parts.ts";

/** One reply of a model, as the AI SDK gives it. Any other loop can make the same. */
export interface ModelStep {
  text?: string;
  reasoningText?: string;
  /** Each `tool-result` has the tool's whole result as its `output`. */
  content?: readonly {
    type: string;
    toolCallId?: string;
    toolName?: string;
    input?: unknown;
    output?: unknown;
    error?: unknown;
  }[];
  usage?: {
    inputTokens?: number;
    outputTokens?: number;
    inputTokenDetails?: { cacheReadTokens?: number };
  };
  response?: { modelId?: string };
}

/** The result of `generateText` or `streamText`. */
export interface ModelRun {
  steps: readonly ModelStep[] | PromiseLike<readonly ModelStep[]>;
}

export interface RecordOptions {
  prompt?: string;
  /** Logged only if it is not the same as last time. */
  system?: string;
  /** Your own data about the prompt, kept in its entry. */
  extra?: Record<string, unknown>;
  /** Default: `Agent`. */
  agent?: string;
}

export const DEFAULT_AGENT = "Agent";

type Part = NonNullable<ModelStep["content"]>[number];

/** In the order of the calls. A streamed step lists them in the order in which they ended. */
function outcomesOf({ content = [] }: ModelStep): Part[] {
  const placeOf = ({ toolCallId }: Part): number =>
    content.findIndex((part) => part.toolCallId === toolCallId);
  return content
    .filter(({ type }) => type === "tool-result" || type === "tool-error")
    .sort((a, b) => placeOf(a) - placeOf(b));
}

/** A notebook's tool records itself, and gives the `seq` of its call in its result. */
const recordedCall = ({ output }: Part): number | undefined => {
  const { notebookCall } = Object(output) as { notebookCall?: unknown };
  return typeof notebookCall === "number" ? notebookCall : undefined;
};

/** The task and the model's remarks become notes above the cells that they led to. */
export async function recordRun(live: Live, run: ModelRun, options: RecordOptions): Promise<void> {
  const { record, queue } = live;
  const { prompt, system, extra, agent = DEFAULT_AGENT } = options;
  const steps = await run.steps;
  const firstCalls = steps.map((step) =>
    outcomesOf(step)
      .map(recordedCall)
      .find((seq) => seq !== undefined),
  );
  const first = firstCalls.find((seq) => seq !== undefined);
  const notes: (Pick<CellSource, "code" | "role" | "agent"> & { since?: number })[] = [];
  const told = record.last("prompt", ({ kind }) => kind === "instructions");
  if (system && told?.text !== system)
    await record.report({ type: "prompt", kind: "instructions", text: system, above: first });
  if (prompt) {
    await record.report({ type: "prompt", kind: "task", text: prompt, above: first, extra });
    notes.push({ code: prompt, role: "task", since: first });
  }
  for (const [at, step] of steps.entries()) {
    const calls: number[] = [];
    for (const part of outcomesOf(step))
      calls.push(recordedCall(part) ?? (await recordCall(live, part, agent)));
    const { text = "", reasoningText: reasoning, response, usage } = step;
    const { inputTokens, outputTokens, inputTokenDetails } = usage ?? {};
    await record.report({
      type: "reply",
      ...{ text, calls, agent, reasoning, model: response?.modelId },
      usage: usage && {
        inputTokens,
        outputTokens,
        cachedInputTokens: inputTokenDetails?.cacheReadTokens,
      },
    });
    const role = calls.length > 0 ? "remark" : undefined;
    if (text.trim()) notes.push({ code: text, role, agent, since: firstCalls[at] });
  }

  const added = queue.run(async () => {
    const { cells, added } = record.branch;
    for (const { since = Infinity, ...note } of notes) {
      // A remark about work that has been taken back stays in the trajectory alone.
      const isUndone =
        note.role === "remark" &&
        record.cells.some((cell) => cell.call === since && !added.includes(cell));
      const above = cells.find(
        ({ seq, role, replaces }) => seq > since && !role && !replaces,
      )?.number;
      if (!isUndone) await addUnrun(live, { cellType: "markdown", ...note, above });
    }
  });
  // A remark must not hold up the loop while the cell that it speaks of is still running.
  if (queue.size > 1 && notes.every(({ role }) => role === "remark")) added.catch(() => {});
  else await added;
}

/** For a tool of the host's own, or a call that reached no tool. */
async function recordCall(
  { record }: Live,
  { type, toolName, input, output, error }: Part,
  agent: string,
): Promise<number> {
  const { seq } = await record.report({ type: "call", name: toolName ?? "", input, agent });
  const isError = type === "tool-error";
  const text = isError
    ? String(error)
    : typeof output === "string"
      ? output
      : (JSON.stringify(output) ?? "");
  await record.report({ type: "answer", call: seq, text, isError });
  return seq;
}
