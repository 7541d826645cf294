/** OpenTelemetry traces that follow the GenAI semantic conventions. */
import type { ResultDraft } from "../../draft.ts";
import { type JsonObject, nonEmpty } from "../../json/value.ts";
import { Builder, mark, type OpenStep } from "../builder.ts";
import { readToolOutput } from "../content.ts";
import { asString } from "../fields.ts";
import type { Format } from "../importer.ts";
import type { Counts } from "../usage.ts";
import { inputOf, type Message, outputOf, toBlock } from "./otel-messages.ts";
import {
  ancestorsOf,
  hasContent,
  isTrace,
  modelCalls,
  operationOf,
  type Span,
  spansIn,
} from "./otel-spans.ts";

const isCall = ({ type }: JsonObject): boolean => type === "tool_call";
const isResult = ({ type }: JsonObject): boolean => type === "tool_call_response";
const timeOf = ({ start }: Span): bigint | undefined => (start ? start / 1000n : undefined);
const textIn = (parts: JsonObject[]): string =>
  parts
    .map((part) =>
      part.type === "reasoning" ? "" : (asString(part.content ?? part.text ?? part.uri) ?? ""),
    )
    .join("")
    .trim();
const callKey = ({ id, name }: JsonObject): string => `call ${asString(id) || asString(name)}`;

function countsOf({ attributes }: Span): Counts | undefined {
  const usage = (...names: string[]): unknown => {
    const count = names.map((name) => attributes[`usage.${name}`]).find((each) => each != null);
    return /^\d+$/.test(asString(count) ?? "") ? Number(count) : count;
  };
  const prompt = usage("input_tokens", "prompt_tokens");
  const completion = usage("output_tokens", "completion_tokens");
  if (prompt === undefined && completion === undefined) return undefined;
  return {
    prompt,
    completion,
    cached: usage("cache_read.input_tokens", "cache_read_input_tokens"),
    extra: {
      cache_creation_input_tokens: usage(
        "cache_creation.input_tokens",
        "cache_creation_input_tokens",
      ),
      reasoning_tokens: usage("reasoning.output_tokens", "reasoning_tokens"),
    },
  };
}

class Tally extends Map<string, number> {
  add(key: string): number {
    const count = (this.get(key) ?? 0) + 1;
    this.set(key, count);
    return count;
  }
}

/** Each call's input repeats the history, so a message is new only if it occurs more often than before. */
class Conversation {
  readonly builder: Builder;
  readonly #written = new Tally();
  /** The names of the calls that no tool span has run yet, by id. */
  readonly #notRun = new Map<string, unknown>();
  /** Results that so far hold only the error of their tool span. */
  readonly #bareFailures = new Map<string, ResultDraft>();
  #latest: OpenStep | undefined;
  #latestHasOutput = true;

  constructor(builder: Builder) {
    this.builder = builder;
  }

  addModelCall(span: Span): void {
    const { builder } = this;
    const { attributes } = span;
    this.#addInput(inputOf(attributes), timeOf(span));
    const model = attributes["response.model"] ?? attributes["request.model"];
    const step = builder.addModelCall(timeOf(span), model, countsOf(span));
    const parts = outputOf(attributes).flatMap((message) => message.parts);
    this.#addReply(step, parts);
    this.#latest = step;
    this.#latestHasOutput = parts.length > 0;
    if (span.error !== undefined) mark(step, { is_error: true, error: span.error || undefined });
  }

  #addReply(step: OpenStep, parts: JsonObject[]): void {
    this.#written.add(`assistant ${textIn(parts)}`);
    for (const part of parts) {
      if (isCall(part)) this.#addCall(step, part);
      else if (isResult(part)) this.#addResult(part.id, part.response ?? part.result);
      else if (part.type === "reasoning") step.reasoning.push(asString(part.content) ?? "");
      else this.builder.addContent(step, toBlock(part));
    }
  }

  #addCall(step: OpenStep, call: JsonObject): void {
    this.#written.add(callKey(call));
    this.#notRun.set(asString(call.id) ?? "", call.name);
    this.builder.addCall(step, call.id, call.name, call.arguments ?? {});
  }

  #addResult(id: unknown, output: unknown, failed = false): ResultDraft {
    this.#written.add(`result ${asString(id) ?? ""}`);
    return this.builder.addResult(id, output, failed);
  }

  #addInput(messages: Message[], time: unknown): void {
    const { builder } = this;
    const inInput = new Tally();
    const isNew = (key: string): boolean => inInput.add(key) > (this.#written.get(key) ?? 0);
    for (const message of messages) {
      const parts = message.parts.filter((part) => !isResult(part));
      if (message.role === "assistant" || message.role === "model") {
        const calls = parts.filter(isCall);
        const newCalls = calls.filter((call) => isNew(callKey(call)));
        const text = textIn(parts);
        const hasNewText = text !== "" && isNew(`assistant ${text}`);
        // If a span recorded no output, the next input shows what the model said.
        const unfilled =
          this.#latestHasOutput || this.#latest?.extra?.is_error ? undefined : this.#latest;
        if (newCalls.length > 0 || (hasNewText && (calls.length === 0 || unfilled))) {
          const said = parts.filter((part) => !isCall(part));
          this.#addReply(unfilled ?? builder.addStep("agent"), [...said, ...newCalls]);
          this.#latestHasOutput = true;
        }
      } else if (parts.length > 0) {
        const source = message.role === "user" ? "user" : "system";
        const key = `${source} ${textIn(parts)}`;
        // A prompt that ends the input again, after it was answered, was truly sent twice.
        const isResent =
          source === "user" && message === messages.at(-1) && !this.#latest?.extra?.is_error;
        if (isNew(key) || isResent) {
          this.#written.add(key);
          builder.addStep(source, time, parts.map(toBlock));
        }
      }
      for (const { id, response, result } of message.parts.filter(isResult)) {
        const key = asString(id) ?? "";
        const failure = this.#bareFailures.get(key);
        if (isNew(`result ${key}`)) this.#addResult(id, response ?? result);
        else if (failure) failure.content = readToolOutput(response ?? result, builder.context);
        this.#bareFailures.delete(key);
      }
    }
  }

  addToolRun(span: Span): void {
    const { "tool.name": name, "tool.call.result": output } = span.attributes;
    const id =
      asString(span.attributes["tool.call.id"]) ??
      [...this.#notRun].find(([, each]) => each === name)?.[0] ??
      span.id.slice(-16);
    if (!this.#notRun.has(id)) {
      this.#latest ??= this.builder.addStep("agent", timeOf(span));
      this.#addCall(this.#latest, { id, name, arguments: span.attributes["tool.call.arguments"] });
    }
    this.#notRun.delete(id);
    if (output == null && span.error === undefined) return;
    const result = this.#addResult(id, output ?? span.error, span.error !== undefined);
    if (span.error) result.extra = { ...result.extra, error: span.error };
    if (output == null) this.#bareFailures.set(id, result);
  }
}

function readSpans(root: Builder, byId: ReadonlyMap<string, Span>): void {
  const { context } = root;
  const spans = [...byId.values()]
    .filter(({ attributes }) => nonEmpty(attributes))
    .sort((a, b) => Number((a.start ?? 0n) - (b.start ?? 0n)));
  if (spans.length === 0) context.warnUnknown("trace", "without gen_ai attributes");
  const calls = modelCalls(spans, byId);
  const conversations = new Map<string | undefined, Conversation>();
  const firstInTrace = new Map<unknown, Conversation>();
  const conversationOf = (span: Span): Conversation => {
    const id = [span, ...ancestorsOf(span, byId)]
      .map(({ attributes }) => asString(attributes["conversation.id"]))
      .find(Boolean);
    const inTrace = firstInTrace.get(span.traceId);
    let conversation =
      id === undefined ? (inTrace ?? conversations.get(id)) : conversations.get(id);
    if (!conversation) {
      // A second conversation in one trace is a subagent's.
      const builder = inTrace
        ? new Builder(context)
        : conversations.size > 0
          ? root.startConversation()
          : root;
      inTrace?.builder.subagents.set(id ?? "", builder);
      builder.header.sessionId = id;
      conversation = new Conversation(builder);
      conversations.set(id, conversation);
    }
    if (!inTrace) firstInTrace.set(span.traceId, conversation);
    return conversation;
  };
  const isStep = (span: Span): boolean => calls.has(span) || operationOf(span) === "execute_tool";
  const toldErrors = new Set(spans.filter(isStep).map(({ error }) => error));
  for (const span of spans) {
    context.warn = span.warn;
    if (calls.has(span)) conversationOf(span).addModelCall(span);
    else if (isStep(span)) conversationOf(span).addToolRun(span);
    else if (operationOf(span) === "embeddings") context.warnUnknown("operation", "embeddings");
  }
  // An agent's span fails after the steps inside it, and often with the same message.
  for (const span of spans) {
    if (span.error === undefined || toldErrors.has(span.error)) continue;
    toldErrors.add(span.error);
    conversationOf(span).builder.addFailure(undefined, span.error);
  }
  if ([...calls].some(hasContent)) return;
  root.header.notes = "The trace records no gen_ai messages, so the steps have no text.";
  const foreign = spans.find(({ foreignContent }) => foreignContent);
  if (foreign) context.warnUnknown("attribute with messages", foreign.foreignContent);
}

export const otel: Format = {
  recognizes: isTrace,
  read(builder) {
    const byId = new Map<string, Span>();
    return {
      add(record) {
        if (!isTrace(record)) builder.context.warnUnknown("record", Object.keys(record)[0]);
        // An exporter that retries sends a span twice.
        for (const span of spansIn(record, builder.context.warn))
          byId.set(span.id.endsWith(" undefined") ? `${byId.size}` : span.id, span);
      },
      finish: () => readSpans(builder, byId),
    };
  },
};
