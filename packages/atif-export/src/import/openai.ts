import { parseArguments } from "../draft.ts";
import type { JsonObject } from "../json/value.ts";
import type { Warn } from "../warnings.ts";
import { readParts, readToolOutput } from "./content.ts";
import { asArray, asObject, asString, type Context, warnUnknown } from "./context.ts";
import type { OpenStep, Thread } from "./thread.ts";
import { openAiMetrics } from "./usage.ts";

/** The older `function_call` has no id, so its result finds it by name. */
const legacyKey = (name: unknown): string => `function ${asString(name) ?? ""}`;

function addCalls(thread: Thread, step: OpenStep, message: JsonObject, warn: Warn): void {
  for (const call of asArray(message.tool_calls).map(asObject)) {
    const { name, input, arguments: raw } = asObject(call.custom ?? call.function);
    const parsed = parseArguments(call.custom ? { input: input ?? "" } : raw, warn);
    thread.addCall(
      step,
      { id: asString(call.id) ?? "", name: asString(name) ?? "", ...parsed },
      warn,
    );
  }
  if (message.function_call) {
    const { name, arguments: raw } = asObject(message.function_call);
    const call = { id: "", name: asString(name) ?? "", ...parseArguments(raw, warn) };
    thread.addCall(step, call, warn, legacyKey(name));
  }
}

export function addOpenAiMessage(
  thread: Thread,
  message: JsonObject,
  timestamp: string | undefined,
  context: Context,
  warn: Warn,
): void {
  const { role, content } = message;
  if (role === "tool" || role === "function") {
    const key = role === "tool" ? (asString(message.tool_call_id) ?? "") : legacyKey(message.name);
    thread.addResult(key, { content: readToolOutput(content, context, warn) }, timestamp, warn);
  } else if (role === "assistant") {
    const spoken = asObject(message.audio).transcript;
    const step = thread.addStep({
      source: "agent",
      timestamp,
      model_name: asString(message.model),
      parts: [content, message.refusal, spoken].flatMap((each) => readParts(each, context, warn)),
      // Compatible servers put reasoning in one of these two.
      reasoning: [asString(message.reasoning_content) ?? asString(message.reasoning) ?? ""],
      metrics: openAiMetrics(message.usage, warn),
      llm_call_count: 1,
    });
    addCalls(thread, step, message, warn);
  } else if (role === "user" || role === "system" || role === "developer") {
    const source = role === "user" ? "user" : "system";
    thread.addStep({ source, timestamp, parts: readParts(content, context, warn) });
  } else warnUnknown(warn, "role", role);
}
