/** Reads OTLP or Jaeger JSON into spans, and picks the ones that are model calls. */
import { append } from "../../append.ts";
import { parseExact, toJsonData } from "../../json/exact.ts";
import { isObject, type JsonObject } from "../../json/value.ts";
import type { Warn } from "../../warnings.ts";
import { asObject, asObjects, asString, kinds } from "../fields.ts";

export interface Span {
  id: string;
  parentId: string;
  traceId: unknown;
  /** Nanoseconds since the epoch. */
  start: bigint | undefined;
  /** The `gen_ai.*` attributes, without that prefix. */
  attributes: JsonObject;
  /** The name of an attribute that holds messages in the form of some one library. */
  foreignContent: string | undefined;
  /** Set if the span failed. */
  error: string | undefined;
  warn: Warn;
}

const PREFIX = "gen_ai.";
const MODEL_OPERATIONS = kinds("chat generate_content text_completion");
const INPUT = /^(?:input\.messages$|system_instructions$|prompt\.\d)/;
const OUTPUT = /^(?:output\.messages$|completion\.\d)/;
const FOREIGN_CONTENT =
  /^(?:ai\.prompt|llm\.input_messages|gcp\.vertex\.agent\.llm_request|input\.value|gen_ai\.prompt$)/;
const MESSAGE_EVENT = /^gen_ai\.(?:\w+\.message|choice|content\.\w+)$/;
const USAGE = /^usage\./;

function toInteger(value: unknown): bigint | undefined {
  const isInteger = Number.isInteger(value) || /^-?\d{1,40}$/.test(asString(value) ?? "");
  return isInteger ? BigInt(value as string | number) : undefined;
}

function decode(any: unknown): unknown {
  const { stringValue, intValue, doubleValue, boolValue, bytesValue, arrayValue, kvlistValue } =
    asObject(any);
  if (isObject(arrayValue)) return asObjects(arrayValue.values).map(decode);
  if (isObject(kvlistValue)) {
    return Object.fromEntries(
      asObjects(kvlistValue.values).map(({ key, value }) => [asString(key), decode(value)]),
    );
  }
  const integer = toInteger(intValue);
  if (integer !== undefined)
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  return stringValue ?? doubleValue ?? boolValue ?? bytesValue ?? null;
}

/** Attributes that hold lists may be structured or JSON text. */
export function structured(value: unknown): unknown {
  try {
    return typeof value === "string" ? toJsonData(parseExact(value)) : value;
  } catch {
    return value;
  }
}

function toSpan(span: JsonObject, warn: Warn): Span {
  const events = asObjects(span.events);
  const attributes: JsonObject = Object.create(null);
  const pairs = [...events, span].flatMap((holder) => asObjects(holder.attributes));
  for (const { key, value } of pairs) {
    if (typeof key === "string" && key.startsWith(PREFIX))
      attributes[key.slice(PREFIX.length)] = toJsonData(decode(value));
  }
  if (events.some(({ name }) => MESSAGE_EVENT.test(asString(name) ?? "")))
    warn("unknown_record", "Skipped messages that are recorded as span events.");
  const { code, message } = asObject(span.status);
  const traceId = asString(span.traceId);
  return {
    id: `${traceId} ${asString(span.spanId)}`,
    parentId: `${traceId} ${asString(span.parentSpanId) ?? ""}`,
    traceId,
    start: toInteger(span.startTimeUnixNano),
    attributes,
    foreignContent: asObjects(span.attributes)
      .map(({ key }) => FOREIGN_CONTENT.exec(asString(key) ?? "")?.[0])
      .find(Boolean),
    error: code === 2 || code === "STATUS_CODE_ERROR" ? (asString(message) ?? "") : undefined,
    warn,
  };
}

/** Jaeger's interface downloads the same spans under other names. */
function fromJaeger({ traceID, spanID, references, startTime, tags }: JsonObject): JsonObject {
  const tag = (name: string): unknown => asObjects(tags).find(({ key }) => key === name)?.value;
  return {
    traceId: traceID,
    spanId: spanID,
    parentSpanId: asObjects(references).find(({ refType }) => refType === "CHILD_OF")?.spanID,
    startTimeUnixNano: `${toInteger(startTime)}000`,
    attributes: asObjects(tags).map(({ key, value }) => ({ key, value: { stringValue: value } })),
    status: { code: tag("error") === true ? 2 : 0, message: tag("otel.status_description") },
  };
}

export const isTrace = (record: JsonObject): boolean =>
  Array.isArray(record.resourceSpans ?? record.batches) ||
  asObjects(record.data).some((trace) => "traceID" in trace);

export const spansIn = (record: JsonObject, warn: Warn): Span[] =>
  asObjects(record.resourceSpans ?? record.batches)
    .flatMap((resource) => asObjects(resource.scopeSpans ?? resource.instrumentationLibrarySpans))
    .flatMap((scope) => asObjects(scope.spans))
    .concat(asObjects(record.data).flatMap((trace) => asObjects(trace.spans).map(fromJaeger)))
    .map((span) => toSpan(span, warn));

export const operationOf = (span: Span): unknown => span.attributes["operation.name"];
const has = (span: Span, pattern: RegExp): boolean =>
  Object.keys(span.attributes).some((key) => pattern.test(key));
export const hasContent = (span: Span): boolean => has(span, INPUT) || has(span, OUTPUT);

function describesCall(span: Span): boolean {
  const operation = operationOf(span);
  if (operation === "execute_tool" || operation === "embeddings") return false;
  return MODEL_OPERATIONS.has(operation) || has(span, USAGE) || hasContent(span);
}

export function* ancestorsOf(span: Span, byId: ReadonlyMap<string, Span>): Generator<Span> {
  const seen = new Set([span]);
  let parent = byId.get(span.parentId);
  while (parent && !seen.has(parent)) {
    seen.add(parent);
    yield parent;
    parent = byId.get(parent.parentId);
  }
}

function inherit(span: Span, wrapper: Span, pattern: RegExp): void {
  if (has(span, pattern)) return;
  for (const key in wrapper.attributes)
    if (pattern.test(key)) span.attributes[key] = wrapper.attributes[key];
}

/**
 * The innermost spans that describe a model call. Agent and wrapper spans repeat the calls below
 * them, and so only fill in what those leave out.
 */
export function modelCalls(spans: Span[], byId: ReadonlyMap<string, Span>): Set<Span> {
  const calls = new Set(spans.filter(describesCall));
  const wrappersOf = new Map<Span, Span[]>();
  for (const span of calls) {
    const wrappers: Span[] = [];
    let isInsideTool = false;
    for (const parent of ancestorsOf(span, byId)) {
      isInsideTool ||= operationOf(parent) === "execute_tool";
      // Some libraries put a tool's span under the model call that asked for it.
      if (calls.has(parent) && !(isInsideTool && MODEL_OPERATIONS.has(operationOf(parent))))
        wrappers.push(parent);
    }
    wrappersOf.set(span, wrappers);
  }
  for (const wrappers of wrappersOf.values()) for (const wrapper of wrappers) calls.delete(wrapper);
  const below = new Map<Span, Span[]>();
  for (const span of calls)
    for (const wrapper of wrappersOf.get(span) ?? []) append(below, wrapper, span);
  for (const [wrapper, inner] of below) {
    const [first, last] = [inner[0] as Span, inner.at(-1) as Span];
    inherit(first, wrapper, INPUT);
    inherit(last, wrapper, OUTPUT);
    if (!inner.some((span) => has(span, USAGE))) inherit(last, wrapper, USAGE);
  }
  return calls;
}
