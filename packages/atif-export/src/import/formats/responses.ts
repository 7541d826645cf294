/** OpenAI's Responses API: items, requests and responses. */
import { isObject, type JsonObject } from "../../json/value.ts";
import { type Builder, mark, type OpenStep } from "../builder.ts";
import { blocksOf, errorText } from "../content.ts";
import { asArray, asObject, asObjects, asString, fromSeconds, kinds } from "../fields.ts";
import type { Format, Reader } from "../importer.ts";
import { statesCounts } from "../usage.ts";
import { hasBody, isPlainChat, toolDefinitions } from "./chat.ts";
import {
  addModelItem,
  addOutput,
  callIdOf,
  isCall,
  isModelItem,
  isOutput,
} from "./response-items.ts";

const OWN_BLOCKS = kinds("input_text output_text input_image input_file");
const BOOKKEEPING = kinds("mcp_list_tools additional_tools item_reference");

const isResponse = (record: JsonObject): boolean => record.object === "response";
const isRequest = ({ input, type, role }: JsonObject): boolean =>
  type === undefined && role === undefined && (typeof input === "string" || Array.isArray(input));
const isOwnItem = (item: JsonObject): boolean =>
  ((isCall(item) || isOutput(item)) && callIdOf(item) !== undefined) ||
  (item.type === "reasoning" && Array.isArray(item.summary ?? item.content)) ||
  (typeof item.role === "string" &&
    asObjects(item.content).some(({ type }) => OWN_BLOCKS.has(type)));

/** Tells an item from others when a later request sends it again, with or without its id and status. */
function identity(item: JsonObject): string {
  if (isCall(item) || isOutput(item)) return `${item.type} ${callIdOf(item)}`;
  const texts = blocksOf(item.content).map((block) => asString(block) ?? asObject(block).text);
  return JSON.stringify([item.role ?? item.type, texts]);
}

/** One conversation's items. A run of reasoning, assistant and call items is one model call. */
export class ItemReader {
  readonly builder: Builder;
  /** The model call that the next item of the model would join. */
  step: OpenStep | undefined;
  /** What has been said, less reasoning, which clients often leave out when they send it again. */
  readonly history: string[] = [];
  #instructions: unknown;

  constructor(builder: Builder) {
    this.builder = builder;
  }

  add(item: JsonObject): void {
    const { builder } = this;
    const { type = "message", role, content } = item;
    if (BOOKKEEPING.has(type)) return;
    if (type !== "reasoning") this.history.push(identity(item));
    if (isModelItem(item)) {
      this.step ??= builder.addModelCall(undefined, undefined);
      addModelItem(builder, this.step, item);
      return;
    }
    if (isOutput(item)) addOutput(builder, item);
    else if (type === "compaction") builder.addCompaction(undefined, "");
    else if (type !== "message") builder.context.warnUnknown("item type", type);
    else if (role !== "user" && role !== "system" && role !== "developer")
      builder.context.warnUnknown("role", role);
    else if (hasBody(builder, item, ["content"]))
      builder.addStep(role === "user" ? "user" : "system", undefined, content);
    if (type === "message" || type === "compaction" || isOutput(item)) this.step = undefined;
  }

  /** Requests and responses both state these, again and again. */
  readSettings({ instructions, tools, model }: JsonObject): void {
    const { header } = this.builder;
    header.modelName ??= asString(model);
    if (asArray(tools).length > 0) header.toolDefinitions = toolDefinitions(tools);
    if (!asString(instructions) || instructions === this.#instructions) return;
    this.#instructions = instructions;
    this.builder.addStep("system", undefined, instructions);
  }
}

export function addResponse(items: ItemReader, response: JsonObject): OpenStep {
  const { builder } = items;
  const { usage, error, status } = response;
  const counts = statesCounts(usage, ["input_tokens", "output_tokens"], builder.context.warn)
    ? {
        prompt: usage.input_tokens,
        completion: usage.output_tokens,
        cached: asObject(usage.input_tokens_details).cached_tokens,
        extra: { reasoning_tokens: asObject(usage.output_tokens_details).reasoning_tokens },
      }
    : undefined;
  const step = builder.addModelCall(fromSeconds(response.created_at), response.model, counts);
  builder.context.eachIn("output", asArray(response.output), (item) => {
    items.step = step;
    items.add(asObject(item));
  });
  items.step = undefined;
  if (error || status === "failed") mark(step, { is_error: true, error: errorText(error) });
  else if (status === "cancelled" || status === "incomplete") {
    const { reason } = asObject(response.incomplete_details);
    mark(step, { interrupted: true, error: asString(reason) });
  }
  return step;
}

class ResponsesReader implements Reader {
  #current: ItemReader;
  /** The conversation that each response id, or each id of a stored conversation, belongs to. */
  readonly #conversations = new Map<unknown, ItemReader>();
  #awaitsResponse = false;

  constructor(builder: Builder) {
    this.#current = new ItemReader(builder);
  }

  add(record: JsonObject): void {
    if (isResponse(record)) this.#addResponse(record);
    else if (isRequest(record)) this.#addRequest(record);
    else if (Array.isArray(record.messages))
      this.#addRequest({ ...record, input: record.messages });
    else this.#current.add(record);
  }

  #addResponse(response: JsonObject): void {
    if (typeof response.id === "string" && this.#conversations.has(response.id)) {
      this.#current.builder.context.warn(
        "record_skipped",
        "Skipped a response that the log holds twice.",
      );
      return;
    }
    this.#current = this.#conversations.get(response.previous_response_id) ?? this.#current;
    this.#current.readSettings(response);
    addResponse(this.#current, response);
    if (typeof response.id === "string") this.#conversations.set(response.id, this.#current);
    this.#awaitsResponse = false;
  }

  #addRequest(request: JsonObject): void {
    const { input, conversation } = request;
    let items = typeof input === "string" ? [{ role: "user", content: input }] : asObjects(input);
    const storedId = isObject(conversation) ? conversation.id : conversation;
    const link = request.previous_response_id ?? storedId;
    const linked = this.#conversations.get(link);
    if (linked) this.#current = linked;
    // A log of requests alone has no response that a link could name.
    else if (
      this.#current.history.length > 0 &&
      !(request.previous_response_id && this.#awaitsResponse)
    ) {
      const repeated = link == null ? this.#repeatedCount(items) : 0;
      if (repeated === 0) this.#current = new ItemReader(this.#current.builder.startConversation());
      items = items.slice(repeated);
    }
    if (storedId != null) this.#conversations.set(storedId, this.#current);
    this.#current.readSettings(request);
    this.#current.step = undefined;
    this.#current.builder.context.eachIn("input", items, (item) =>
      this.#current.add(asObject(item)),
    );
    this.#awaitsResponse = true;
  }

  /** A request without a link goes on with the conversation if it sends all of it again. */
  #repeatedCount(items: JsonObject[]): number {
    const { history } = this.#current;
    let matched = 0;
    for (const [index, item] of items.entries()) {
      if (item.type === "reasoning" || BOOKKEEPING.has(item.type)) continue;
      if (identity(item) !== history[matched]) break;
      if (++matched === history.length) return index + 1;
    }
    return 0;
  }
}

export const responses: Format = {
  recognizes: (record) =>
    isResponse(record) ||
    isOwnItem(record) ||
    (isRequest(record) &&
      (typeof record.input === "string"
        ? !("output" in record) &&
          ["model", "instructions", "previous_response_id"].some((key) => key in record)
        : asObjects(record.input).some((item) => isOwnItem(item) || isPlainChat(item)))),
  read: (builder) => new ResponsesReader(builder),
};
