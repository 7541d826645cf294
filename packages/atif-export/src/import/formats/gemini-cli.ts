/** Gemini CLI's chat recordings: one object, or a header and then a message a line. */
import { isObject, type JsonObject } from "../../json/value.ts";
import type { ContentPart } from "../../schema.ts";
import type { Warn } from "../../warnings.ts";
import { type Builder, mark, markResult, type OpenStep } from "../builder.ts";
import { blocksOf, readParts } from "../content.ts";
import { asArray, asObject, asObjects, asString, kinds } from "../fields.ts";
import type { Format, Reader } from "../importer.ts";

const NOTICES = kinds("info warning error");
const INJECTED = /^\s*<(?:session_context|hook_context)>/;
const EXIT_CODE = /^Exit Code: (-?\d+)$/gm;

const isHeader = (record: JsonObject): boolean => "sessionId" in record && "projectHash" in record;

/** Gemini's parts have no `type`. This gives them one that the shared reader knows. */
function toBlock(item: unknown): unknown {
  const { text, inlineData, fileData } = asObject(item);
  if (typeof text === "string") return { type: "text", text };
  const media = inlineData ?? fileData;
  return isObject(media)
    ? { type: "file", mimeType: media.mimeType, data: media.data ?? media.fileUri }
    : item;
}

function addResult(
  builder: Builder,
  id: unknown,
  name: unknown,
  parts: unknown[],
  failed: boolean,
): void {
  const responses = parts.map((part) => asObject(asObject(part).functionResponse).response);
  const blocks = parts.flatMap((part, index) => {
    const response = responses[index];
    const { output, error } = asObject(response);
    const values =
      response === undefined ? [toBlock(part)] : [output, error].filter((each) => each != null);
    return (values.length > 0 ? values : [response]).map((value) =>
      typeof value === "string" ? { type: "text", text: value } : value,
    );
  });
  const hasError = responses.some((response) => asObject(response).error != null);
  const result = builder.addResult(id, blocks.length > 1 ? blocks : blocks[0], failed || hasError);
  if (name !== "run_shell_command") return;
  const exitLine = [...(asString(result.content) ?? "").matchAll(EXIT_CODE)].at(-1);
  markResult(result, false, Number(exitLine?.[1]));
}

function addReply(builder: Builder, message: JsonObject): OpenStep {
  const { tokens } = message;
  const counts = isObject(tokens)
    ? {
        prompt: tokens.input,
        completion: [tokens.output, tokens.thoughts],
        cached: tokens.cached,
        extra: { reasoning_tokens: tokens.thoughts, tool_tokens: tokens.tool || undefined },
      }
    : undefined;
  const step = builder.addModelCall(message.timestamp, message.model, counts);
  for (const { subject, description } of asObjects(message.thoughts)) {
    step.reasoning.push([asString(subject), asString(description)].filter(Boolean).join(": "));
  }
  const calls = asObjects(message.toolCalls);
  for (const part of blocksOf(message.content)) {
    const { thought, text, functionCall } = asObject(part);
    if (isObject(functionCall)) {
      const key = functionCall.id === undefined ? "name" : "id";
      if (!calls.some((call) => call[key] === functionCall[key])) calls.push(functionCall);
    } else if (thought) step.reasoning.push(asString(text) ?? "");
    else builder.addContent(step, toBlock(part));
  }
  for (const { id, name, args, status, result, resultDisplay } of calls) {
    builder.addCall(step, id, name, args ?? {});
    const failed = status === "error" || status === "cancelled";
    const parts = result == null ? [] : blocksOf(result);
    if (parts.length > 0 || failed)
      addResult(builder, id, name, parts.length > 0 ? parts : [resultDisplay ?? status], failed);
  }
  return step;
}

function addUserMessage(builder: Builder, { content, timestamp }: JsonObject): OpenStep[] {
  const blocks: unknown[] = [];
  for (const part of blocksOf(content)) {
    const { functionResponse: echo } = asObject(part);
    if (!isObject(echo)) blocks.push(toBlock(part));
    else if (!builder.resultOf(echo.id) && echo.id !== undefined)
      addResult(builder, echo.id, echo.name, [part], false);
  }
  if (blocks.length === 0) return [];
  const parts = readParts(blocks, builder.context);
  // What stands beside a function's response is more of the tool's output, such as an image.
  const isEcho = blocks.length < blocksOf(content).length;
  const isInjected = ({ text }: ContentPart): boolean => isEcho || INJECTED.test(text ?? "");
  const typed = parts.filter((part) => !isInjected(part));
  return builder.addPrompt(timestamp, typed, parts.filter(isInjected));
}

function addMessage(builder: Builder, message: JsonObject): OpenStep[] {
  const { type, timestamp, content } = message;
  if (type === "gemini") return [addReply(builder, message)];
  if (type === "user") return addUserMessage(builder, message);
  if (!NOTICES.has(type)) {
    builder.context.warnUnknown("message type", type);
    return [];
  }
  const step = builder.addStep("system", timestamp, blocksOf(content).map(toBlock));
  if (type === "error") mark(step, { is_error: true });
  if (content === "Request cancelled.") mark(step, { interrupted: true });
  return [step];
}

class GeminiReader implements Reader {
  #builder: Builder;
  /** A message is written again whenever it changes, so none is read before the end. */
  readonly #messages = new Map<unknown, { message: JsonObject; warn: Warn }>();
  readonly #standing: unknown[] = [];
  readonly #undone = new Set<unknown>();

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  add(record: JsonObject): void {
    const { context } = this.#builder;
    if ("$rewindTo" in record) {
      const index = this.#standing.lastIndexOf(record.$rewindTo);
      if (index >= 0) for (const id of this.#standing.splice(index)) this.#undone.add(id);
      else if (!this.#undone.has(record.$rewindTo))
        context.warnUnknown("message to rewind to", record.$rewindTo);
    } else if (isObject(record.$set)) {
      for (const message of asObjects(record.$set.messages))
        if (!this.#messages.has(message.id)) this.#keep(message);
    } else if (isHeader(record)) {
      const { sessionId = record.sessionId } = this.#builder.header;
      if (sessionId !== record.sessionId) {
        this.finish();
        this.#builder = this.#builder.startConversation();
      }
      this.#builder.header.sessionId = asString(record.sessionId);
      context.eachIn("messages", asArray(record.messages), (message) =>
        this.#keep(asObject(message)),
      );
    } else if (!isObject(record.$patch)) {
      // A patch edits the history that is sent next, and the trajectory keeps what happened.
      this.#keep(record);
    }
  }

  #keep(message: JsonObject): void {
    const id = message.id ?? message;
    if (!this.#messages.has(id)) this.#standing.push(id);
    this.#messages.set(id, { message, warn: this.#builder.context.warn });
  }

  finish(): void {
    for (const [id, { message, warn }] of this.#messages) {
      this.#builder.context.warn = warn;
      const steps = addMessage(this.#builder, message);
      if (this.#undone.has(id)) for (const step of steps) mark(step, { rolled_back: true });
    }
    this.#messages.clear();
  }
}

export const geminiCli: Format = {
  recognizes: isHeader,
  read: (builder) => new GeminiReader(builder),
};
