/** Anthropic's Messages API. Claude Code's logs hold the same messages. */
import type { ResultDraft } from "../../draft.ts";
import type { JsonObject } from "../../json/value.ts";
import type { Warn } from "../../warnings.ts";
import type { Builder, OpenStep } from "../builder.ts";
import { blocksOf } from "../content.ts";
import { asObject, asObjects, asString, kinds } from "../fields.ts";
import type { Format } from "../importer.ts";
import { type Counts, statesCounts, toMetrics } from "../usage.ts";
import { hasBody, isPlainChat, readChat, someMessage, warnOfForeign } from "./chat.ts";

const OWN_BLOCKS = kinds("thinking redacted_thinking");
const FOREIGN_FIELDS = ["tool_calls", "function_call", "toolCalls", "parts", "message"];
/** The top level of a usage leaves these model calls out. */
const SIDE_CALLS = kinds("advisor_message compaction");

// Server and MCP tools put their own prefix before these two types.
export const isToolUse = (block: JsonObject): boolean =>
  asString(block.type)?.endsWith("tool_use") ?? false;
export const isToolResult = (block: JsonObject): boolean =>
  asString(block.type)?.endsWith("tool_result") ?? false;

/** `input_tokens` leaves out what was read from or written to the cache. */
export function anthropicCounts(usage: unknown, warn: Warn): Counts | undefined {
  if (!statesCounts(usage, ["input_tokens", "output_tokens"], warn)) return undefined;
  const { cache_creation_input_tokens, cache_read_input_tokens: cached } = usage;
  return {
    prompt: [usage.input_tokens, cached, cache_creation_input_tokens],
    completion: usage.output_tokens,
    cached,
    extra: {
      cache_creation_input_tokens,
      ephemeral_1h_input_tokens:
        asObject(usage.cache_creation).ephemeral_1h_input_tokens || undefined,
    },
  };
}

/** Gives each further model call inside a response a step. `known` holds those made before. */
export function addSideCalls(
  builder: Builder,
  message: JsonObject,
  time: unknown,
  known: OpenStep[],
): void {
  const { warn } = builder.context;
  const { iterations } = asObject(message.usage);
  if (!iterations) return;
  const calls = asObjects(iterations).filter(({ type }) => SIDE_CALLS.has(type));
  for (const [index, call] of calls.entries()) {
    const step = known[index] ?? builder.addModelCall(time, call.model ?? message.model);
    const counts = anthropicCounts(call, warn);
    step.metrics = counts && toMetrics(counts, warn);
    step.extra = { iteration: call.type };
    known[index] = step;
  }
}

/** A server tool reports its failure as the type of its content. */
const isFailedResult = (block: JsonObject): boolean =>
  block.is_error === true || (asString(asObject(block.content).type)?.endsWith("_error") ?? false);

export const addToolResult = (builder: Builder, block: JsonObject, time: unknown): ResultDraft =>
  builder.addResult(block.tool_use_id, block.content, isFailedResult(block), time);

export function addAssistantBlock(builder: Builder, step: OpenStep, item: unknown): void {
  const block = asObject(item);
  if (block.type === "thinking") step.reasoning.push(asString(block.thinking) ?? "");
  else if (isToolUse(block)) builder.addCall(step, block.id, block.name, block.input);
  else if (isToolResult(block)) addToolResult(builder, block, step.timestamp);
  else builder.addContent(step, block.type === "compaction" ? block.content : item);
}

function addMessage(builder: Builder, message: JsonObject): void {
  const { role, content, timestamp } = message;
  if (role === "assistant") {
    const counts = anthropicCounts(message.usage, builder.context.warn);
    const step = builder.addModelCall(timestamp, message.model, counts);
    for (const block of blocksOf(content)) addAssistantBlock(builder, step, block);
    addSideCalls(builder, message, timestamp, []);
    warnOfForeign(builder, message, FOREIGN_FIELDS);
  } else if (role !== "user" && role !== "system") builder.context.warnUnknown("role", role);
  else if (hasBody(builder, message, ["content"])) {
    const results = asObjects(content).filter(isToolResult);
    for (const block of results) addToolResult(builder, block, timestamp);
    const others = blocksOf(content).filter((block) => !isToolResult(asObject(block)));
    if (others.length > 0 || results.length === 0) builder.addStep(role, timestamp, others);
  }
}

export const anthropic: Format = {
  recognizes: (record) =>
    ("system" in record && "messages" in record && isPlainChat(record)) ||
    someMessage(
      record,
      ({ usage, content }) =>
        ("input_tokens" in asObject(usage) && content !== undefined) ||
        asObjects(content).some(
          (block) =>
            OWN_BLOCKS.has(block.type) ||
            asObject(block.source).type ||
            isToolUse(block) ||
            isToolResult(block),
        ),
    ),
  read: (builder) => readChat(builder, addMessage),
};
