/** Trajectories as fine-tuning data, in the shape of a Chat Completions request. */
import * as z from "zod";
import { append } from "../append.ts";
import { stringifyExact } from "../json/exact.ts";
import { compact, type JsonObject, nonEmpty } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { maskData } from "../redact/mask.ts";
import type { ObservationResult, Step, Trajectory } from "../schema.ts";
import { withSubagents } from "../stats.ts";
import { isFailedStep, isStanding, summarizeRun } from "./summary.ts";

const optionsSchema = z.strictObject({
  /** Keep only a run that was completed, with no failed call or step. */
  withoutFailures: z.boolean().default(false),
  /** Keep only a run with a reward of at least this. */
  minReward: z.number().optional(),
  /** Replace unmistakable credentials with `[masked]`. */
  mask: z.boolean().default(true),
});

export type DatasetOptions = z.input<typeof optionsSchema>;

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  reasoning_content?: string;
  tool_calls?: { id: string; type: "function"; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
  /** 0 on a call that no model made, so that it is not learnt. */
  weight?: 0;
}

export interface TrainingExample {
  messages: ChatMessage[];
  tools?: JsonObject[];
}

export interface DatasetResult {
  /** One for the run, one for each subagent, and a further one after each compaction. */
  examples: TrainingExample[];
  /** Why there is none. */
  skipped?: "failures" | "low_reward" | "no_reward" | "no_exchange";
  /** Images and clips that became a note in the text. */
  mediaOmitted: number;
  masked: number;
}

type Content = ObservationResult["content"];

const joined = (...texts: (string | undefined)[]): string => texts.filter(Boolean).join("\n\n");

class Conversation {
  messages: ChatMessage[] = [];
  readonly finished: ChatMessage[][] = [];
  mediaOmitted = 0;

  #text(content: Content): string {
    if (!Array.isArray(content)) return content ?? "";
    this.mediaOmitted += content.filter(({ source }) => source).length;
    return content.map(({ text, source }) => text ?? `[${source?.media_type} omitted]`).join("\n");
  }

  #textOf(results: ObservationResult[]): string {
    return joined(...results.map(({ content }) => this.#text(content)));
  }

  /** Many chat templates refuse two messages of one role in a row, and a system message after the first. */
  #say(role: "system" | "user", content: string): void {
    if (!content) return;
    const last = this.messages.at(-1);
    const allowed = last && last.role !== "system" ? "user" : role;
    if (last?.role === allowed) last.content = joined(last.content, content);
    else this.messages.push({ role: allowed, content });
  }

  #reply(step: Step): void {
    const results = new Map<string | undefined, ObservationResult[]>();
    for (const result of step.observation?.results ?? [])
      append(results, result.source_call_id ?? undefined, result);
    const loose = results.get(undefined) ?? [];
    const allCalls = step.tool_calls ?? [];
    // Some agents, such as Terminus, record one result for all the calls of a step.
    const lastOpen = allCalls.findLast((call) => !results.has(call.tool_call_id));
    if (lastOpen && loose.length > 0) results.set(lastOpen.tool_call_id, loose.splice(0));
    const isAnswered = results.has(lastOpen?.tool_call_id ?? "");
    const calls = allCalls.filter((call) => isAnswered || results.has(call.tool_call_id));
    const isModel = step.llm_call_count !== 0;
    const text = isModel ? this.#text(step.message) : "";
    // The message of a step with several model calls is what the last one said, after the results.
    const [before, after] =
      calls.length > 0 && (step.llm_call_count ?? 1) > 1 ? ["", text] : [text, ""];
    if (before || calls.length > 0) {
      const tool_calls = calls.map((call) => ({
        id: call.tool_call_id,
        type: "function" as const,
        function: { name: call.function_name, arguments: stringifyExact(call.arguments) },
      }));
      const last = this.messages.at(-1);
      const earlier = last?.role === "assistant" && isModel ? this.messages.pop() : undefined;
      this.messages.push(
        compact({
          role: "assistant" as const,
          content: joined(earlier?.content, before),
          reasoning_content:
            joined(earlier?.reasoning_content, step.reasoning_content ?? "") || undefined,
          tool_calls: nonEmpty(tool_calls),
          weight: isModel ? undefined : (0 as const),
        }),
      );
    }
    for (const { tool_call_id } of calls) {
      const content = this.#textOf(results.get(tool_call_id) ?? []);
      this.messages.push({ role: "tool", tool_call_id, content });
    }
    if (after) this.messages.push({ role: "assistant", content: after });
    this.#say("user", this.#textOf(loose));
  }

  add(step: Step): void {
    const results = step.observation?.results ?? [];
    if (Object(step.extra?.context_management).boundary === "replace") {
      // From here on the model saw the summary, and not what came before it.
      const [first] = this.messages;
      this.finish();
      if (first?.role === "system") this.messages.push({ ...first });
      this.#say("user", this.#textOf(results));
    } else if (step.source === "agent") {
      // A reply that was broken off is nothing to learn from, but calls that ran are part of the history.
      if (results.length > 0 || !(isFailedStep(step) || step.extra?.interrupted === true))
        this.#reply(step);
    } else if (step.source === "user" || !isFailedStep(step))
      // Another agent's message is a subagent's prompt.
      this.#say(
        step.extra?.author ? "user" : step.source,
        joined(this.#text(step.message), this.#textOf(results)),
      );
  }

  finish(): void {
    const { messages } = this;
    if (messages.at(-1)?.role === "user") messages.pop();
    const isPrompted = messages.some(({ role }) => role === "user" || role === "system");
    if (isPrompted && messages.some(({ role, weight }) => role === "assistant" && weight !== 0))
      this.finished.push(messages);
    this.messages = [];
  }
}

/** Responses lists a function's fields flat, and Chat Completions under `function`. */
function toTool(tool: JsonObject): JsonObject {
  if (tool.function || typeof tool.name !== "string") return tool;
  const { name, description, input_schema, parameters = input_schema } = tool;
  return { type: "function", function: compact({ name, description, parameters }) };
}

function reasonToSkip(
  trajectory: Trajectory,
  { withoutFailures, minReward }: DatasetOptions,
): DatasetResult["skipped"] {
  const { reward, ending, failedCalls } = summarizeRun(trajectory);
  if (minReward !== undefined && reward === null) return "no_reward";
  if (minReward !== undefined && reward !== null && reward < minReward) return "low_reward";
  if (!withoutFailures) return undefined;
  const hasFailedStep = [...withSubagents(trajectory)].some(({ steps }) =>
    steps.some((step) => !step.is_copied_context && isFailedStep(step)),
  );
  return ending !== "completed" || failedCalls > 0 || hasFailedStep ? "failures" : undefined;
}

/** Leaves out undone steps, copied context, and calls that got no result. */
export function trainingExamples(
  trajectory: Trajectory,
  options: DatasetOptions = {},
): DatasetResult {
  const settings = parseInput(optionsSchema, options, "invalid_options");
  const skipped = reasonToSkip(trajectory, settings);
  if (skipped) return { examples: [], skipped, mediaOmitted: 0, masked: 0 };
  const examples: TrainingExample[] = [];
  let mediaOmitted = 0;
  for (const { steps, agent } of withSubagents(trajectory)) {
    const conversation = new Conversation();
    for (const step of steps) if (isStanding(step)) conversation.add(step);
    conversation.finish();
    const tools = nonEmpty(agent.tool_definitions?.map(toTool) ?? []);
    for (const messages of conversation.finished) examples.push(compact({ messages, tools }));
    mediaOmitted += conversation.mediaOmitted;
  }
  const { data, masked } = maskData(examples, settings.mask);
  const reason = data.length === 0 && ({ skipped: "no_exchange" } as const);
  return { examples: data, ...reason, mediaOmitted, masked };
}
