import { isObject, type JsonObject } from "../json/value.ts";
import { isToolResult, isToolUse } from "./anthropic.ts";
import { type ChatFormat, unwrapResponse } from "./chat.ts";
import { CLAUDE_BOOKKEEPING } from "./claude-code.ts";
import { asArray, asObject, type LogFormat } from "./context.ts";

const OPENAI_ROLES = new Set<unknown>(["developer", "tool", "function"]);
const OPENAI_BLOCKS = new Set<unknown>(["image_url", "input_audio", "refusal", "file"]);
const ANTHROPIC_BLOCKS = new Set<unknown>(["thinking", "redacted_thinking", "image", "document"]);

function vendorOf(message: JsonObject): ChatFormat | undefined {
  const usage = asObject(message.usage);
  const blocks = asArray(message.content).map(asObject);
  const isOpenAi =
    OPENAI_ROLES.has(message.role) ||
    message.tool_calls ||
    message.function_call ||
    "prompt_tokens" in usage ||
    blocks.some(({ type }) => OPENAI_BLOCKS.has(type));
  if (isOpenAi) return "openai";
  const isAnthropic =
    "input_tokens" in usage ||
    blocks.some(
      (block) => ANTHROPIC_BLOCKS.has(block.type) || isToolUse(block) || isToolResult(block),
    );
  return isAnthropic ? "anthropic" : undefined;
}

/** The format that a record's shape points to. `chat` is a message that either vendor could have sent. */
export function detectFormat(record: JsonObject): LogFormat | "chat" | undefined {
  const { type } = record;
  if (typeof type === "string" && isObject(record.payload)) return "codex";
  const isClaudeLine = isObject(record.message)
    ? type === "user" || type === "assistant"
    : "sessionId" in record && "uuid" in record;
  if (isClaudeLine || CLAUDE_BOOKKEEPING.has(type)) return "claude-code";
  if (Array.isArray(record.messages)) {
    const vendor = record.messages.map((message) => vendorOf(asObject(message))).find(Boolean);
    return vendor ?? ("system" in record ? "anthropic" : "chat");
  }
  const message = unwrapResponse(record);
  return typeof message.role === "string" ? (vendorOf(message) ?? "chat") : undefined;
}
