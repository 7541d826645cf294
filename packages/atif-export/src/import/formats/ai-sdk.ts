/** Vercel's AI SDK, versions 4 to 7: model messages, UI messages, and the steps of a result. */
import { memberAsText } from "../../json/exact.ts";
import { isObject, type JsonObject } from "../../json/value.ts";
import type { Warn } from "../../warnings.ts";
import { type Builder, mark, type OpenStep } from "../builder.ts";
import { blocksOf, errorText } from "../content.ts";
import {
  asArray,
  asNumber,
  asObject,
  asObjects,
  asString,
  fromMilliseconds,
  kinds,
} from "../fields.ts";
import type { Format } from "../importer.ts";
import { type Counts, statesCounts } from "../usage.ts";
import { partsAsSeen } from "./ai-sdk-objects.ts";
import { hasBody, readChat, someMessage, warnOfForeign } from "./chat.ts";

const OWN_PARTS = kinds("tool-call tool-result reasoning");
const QUIET_PARTS = kinds(
  "step-start redacted-reasoning tool-approval-request tool-approval-response",
);
const FAILED_OUTPUTS = kinds("error-text error-json execution-denied");
const SOURCES = kinds("source source-url source-document");
const COUNT_FIELDS = ["inputTokens", "outputTokens", "promptTokens", "inputTokenDetails"];

function countsOf({ usage, providerMetadata }: JsonObject, warn: Warn): Counts | undefined {
  if (!statesCounts(usage, COUNT_FIELDS, warn)) return undefined;
  const input = asNumber(usage.inputTokens ?? usage.promptTokens);
  const output = asNumber(usage.outputTokens ?? usage.completionTokens);
  if (input === undefined && output === undefined) return undefined;
  const { anthropic, bedrock, openai } = asObject(providerMetadata);
  const details = asObject(usage.inputTokenDetails);
  const cache = asObject(anthropic ?? asObject(bedrock).usage);
  const cached =
    details.cacheReadTokens ??
    usage.cachedInputTokens ??
    cache.cacheReadInputTokens ??
    asObject(openai).cachedPromptTokens;
  const written =
    details.cacheWriteTokens ?? cache.cacheCreationInputTokens ?? cache.cacheWriteInputTokens;
  const reasoning = asNumber(
    asObject(usage.outputTokenDetails).reasoningTokens ?? usage.reasoningTokens,
  );
  // Before version 6 each provider counted its own way: Anthropic's input leaves out the cache,
  // and Google's output the reasoning.
  const lacksCache = !usage.inputTokenDetails && Boolean(anthropic ?? bedrock);
  const lacksReasoning = usage.totalTokens === (input ?? 0) + (output ?? 0) + (reasoning ?? 0);
  return {
    prompt: lacksCache ? [input, cached, written] : input,
    completion: lacksReasoning ? [output, reasoning] : output,
    cached,
    extra: { cache_creation_input_tokens: written, reasoning_tokens: reasoning },
  };
}

/** In a model message, the output says what kind it is. In a step, it is the tool's own value. */
function addResultPart(builder: Builder, part: JsonObject, isRaw: boolean): void {
  const { toolCallId: id, output } = part;
  if (part.type === "tool-error") builder.addResult(id, errorText(part.error), true);
  else if (isRaw || !isObject(output) || !("value" in output || FAILED_OUTPUTS.has(output.type))) {
    const value = memberAsText(part, "output" in part ? "output" : "result");
    builder.addResult(id, value, part.isError === true);
  } else {
    const key = "value" in output ? "value" : "reason";
    const value = output.type === "content" ? output.value : memberAsText(output, key);
    builder.addResult(id, value, FAILED_OUTPUTS.has(output.type));
  }
}

/** In a UI message, one part is both the call and its result. */
function addInvocation(builder: Builder, step: OpenStep, part: JsonObject): void {
  const { toolCallId: id, state } = part;
  const name = part.toolName ?? asString(part.type)?.slice("tool-".length);
  builder.addCall(step, id, name, part.input ?? part.args ?? part.rawInput ?? {});
  if (state === "output-available") builder.addResult(id, memberAsText(part, "output"));
  else if (state === "result") builder.addResult(id, memberAsText(part, "result"));
  else if (state === "output-error") builder.addResult(id, part.errorText, true);
  else if (state === "output-denied") builder.addResult(id, asObject(part.approval).reason, true);
}

function addPart(builder: Builder, step: OpenStep, item: unknown, isRaw = false): void {
  const part = asObject(item);
  const type = asString(part.type) ?? "";
  const isAgent = step.source === "agent";
  if (QUIET_PARTS.has(type)) return;
  if (SOURCES.has(type) || type.startsWith("data-")) {
    const key = SOURCES.has(type) ? "sources" : "data";
    step.extra ??= {};
    step.extra[key] ??= [];
    asArray(step.extra[key]).push(part);
  } else if (isAgent && type === "reasoning")
    step.reasoning.push(asString(part.text ?? part.reasoning) ?? "");
  else if (isAgent && type === "tool-invocation" && part.toolInvocation)
    addInvocation(builder, step, asObject(part.toolInvocation));
  else if (isAgent && "state" in part && /^(?:tool-|dynamic-tool$)/.test(type))
    addInvocation(builder, step, part);
  else if (isAgent && type === "tool-call")
    builder.addCall(step, part.toolCallId, part.toolName, part.input ?? part.args);
  else if (type === "tool-result" || type === "tool-error")
    addResultPart(builder, part, isRaw && !part.isAsSeen);
  else builder.addContent(step, item);
}

/** Version 4 repeats the parts in `content` and `toolInvocations`; older messages have only those. */
function partsOf(message: JsonObject): unknown[] {
  const attachments = asObjects(message.experimental_attachments).map(
    ({ url, contentType: mediaType, name: filename }) => ({
      type: "file",
      url,
      mediaType,
      filename,
    }),
  );
  if (asArray(message.parts).length > 0) return [...asArray(message.parts), ...attachments];
  const invocations = asArray(message.toolInvocations).map((toolInvocation) => ({
    type: "tool-invocation",
    toolInvocation,
  }));
  return [...blocksOf(message.content), ...invocations, ...attachments];
}

function addMessage(builder: Builder, message: JsonObject): void {
  const { role } = message;
  if (!hasBody(builder, message, ["content", "parts", "toolInvocations"])) return;
  warnOfForeign(builder, message, ["tool_calls"]);
  const time = fromMilliseconds(message.createdAt ?? message.timestamp);
  const parts = partsOf(message);
  if (role === "tool") {
    for (const part of parts.map(asObject)) {
      if (part.type === "tool-result") addResultPart(builder, part, false);
      else if (!QUIET_PARTS.has(part.type)) builder.context.warnUnknown("content block", part.type);
    }
  } else if (role === "assistant") {
    let step = builder.addModelCall(time, message.modelId, countsOf(message, builder.context.warn));
    if (isObject(message.metadata)) step.extra = { metadata: message.metadata };
    for (const part of parts) {
      const hasOutput = step.parts.length + step.reasoning.length + step.calls.length > 0;
      if (asObject(part).type === "step-start" && hasOutput)
        step = builder.addModelCall(time, undefined);
      else addPart(builder, step, part);
    }
  } else if (role === "user" || role === "system") {
    const step = builder.addStep(role, time);
    if (isObject(message.metadata)) step.extra = { metadata: message.metadata };
    for (const part of parts) addPart(builder, step, part);
  } else builder.context.warnUnknown("role", role);
}

function addResultStep(builder: Builder, result: JsonObject): void {
  const { modelId, timestamp, messages } = asObject(result.response);
  // Calls that were approved since the last request run before the first step.
  const [first] = asObjects(messages);
  if (result.stepNumber === 0 && first?.role === "tool") addMessage(builder, first);
  const step = builder.addModelCall(timestamp, modelId, countsOf(result, builder.context.warn));
  const parts = Array.isArray(result.content)
    ? partsAsSeen(result)
    : [
        { type: "reasoning", text: result.reasoning },
        result.text,
        ...asArray(result.files),
        ...asObjects(result.toolCalls).map((call) => ({ ...call, type: "tool-call" })),
        ...asObjects(result.toolResults).map((each) => ({ ...each, type: "tool-result" })),
      ];
  for (const part of parts) addPart(builder, step, part, true);
  if (result.finishReason === "error") mark(step, { is_error: true });
}

const isResult = ({ steps }: JsonObject): boolean =>
  asObjects(steps).some((step) => "finishReason" in step && "usage" in step);

export const aiSdk: Format = {
  recognizes: (record) =>
    isResult(record) ||
    someMessage(
      record,
      ({ content, parts, toolInvocations }) =>
        Array.isArray(toolInvocations) ||
        asObjects(parts).some((part) => typeof part.type === "string" && !("content" in part)) ||
        asObjects(content).some(
          (part) =>
            OWN_PARTS.has(part.type) || part.mediaType || (part.type === "image" && part.image),
        ),
    ),
  read(builder) {
    const chat = readChat(builder, addMessage);
    return {
      add(record) {
        if (!Array.isArray(record.steps) || "messages" in record) chat.add(record);
        builder.context.eachIn("steps", asArray(record.steps), (step) =>
          addResultStep(builder, asObject(step)),
        );
      },
    };
  },
};
