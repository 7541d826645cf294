import { parseArguments, type ResultDraft } from "../draft.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import type { Warn } from "../warnings.ts";
import { blocksOf, readParts, readToolOutput } from "./content.ts";
import { asObject, asString, type Context, warnUnknown } from "./context.ts";
import type { OpenStep, Thread } from "./thread.ts";
import { anthropicMetrics } from "./usage.ts";

// Server and MCP tools put their own prefix before these two types.
export const isToolUse = (block: JsonObject): boolean =>
  asString(block.type)?.endsWith("tool_use") ?? false;
export const isToolResult = (block: JsonObject): boolean =>
  asString(block.type)?.endsWith("tool_result") ?? false;

function addResult(
  thread: Thread,
  block: JsonObject,
  timestamp: string | undefined,
  context: Context,
  warn: Warn,
): ResultDraft {
  const result = {
    content: readToolOutput(block.content, context, warn),
    extra: block.is_error === true ? { is_error: true } : undefined,
  };
  thread.addResult(asString(block.tool_use_id) ?? "", result, timestamp, warn);
  return result;
}

export function addAssistantContent(
  thread: Thread,
  step: OpenStep,
  content: unknown,
  context: Context,
  warn: Warn,
): void {
  for (const item of blocksOf(content)) {
    const block = asObject(item);
    if (block.type === "thinking") step.reasoning.push(asString(block.thinking) ?? "");
    else if (isToolResult(block))
      addResult(thread, block, step.timestamp ?? undefined, context, warn);
    else if (isToolUse(block)) {
      const call = { id: asString(block.id) ?? "", name: asString(block.name) ?? "" };
      thread.addCall(step, { ...call, ...parseArguments(block.input, warn) }, warn);
    } else step.parts.push(...readParts([item], context, warn));
  }
}

/** Returns the tool results. A message that holds nothing else makes no step. */
export function addUserContent(
  thread: Thread,
  fields: { source: "user" | "system"; timestamp: string | undefined },
  content: unknown,
  context: Context,
  warn: Warn,
): ResultDraft[] {
  const results: ResultDraft[] = [];
  const others: unknown[] = [];
  for (const block of blocksOf(content)) {
    if (isObject(block) && isToolResult(block))
      results.push(addResult(thread, block, fields.timestamp, context, warn));
    else others.push(block);
  }
  if (others.length > 0 || results.length === 0) {
    thread.addStep({ ...fields, parts: readParts(others, context, warn) });
  }
  return results;
}

export function addAnthropicMessage(
  thread: Thread,
  message: JsonObject,
  timestamp: string | undefined,
  context: Context,
  warn: Warn,
): void {
  const { role, content } = message;
  if (role === "assistant") {
    const step = thread.addStep({
      source: "agent",
      timestamp,
      model_name: asString(message.model),
      metrics: anthropicMetrics(message.usage, warn),
      llm_call_count: 1,
    });
    addAssistantContent(thread, step, content, context, warn);
    if (message.tool_calls || message.function_call) {
      warn("unknown_record", "Skipped tool calls in OpenAI's form; import this log as openai.");
    }
  } else if (role === "user" || role === "system") {
    addUserContent(thread, { source: role, timestamp }, content, context, warn);
  } else warnUnknown(warn, "role", role);
}
