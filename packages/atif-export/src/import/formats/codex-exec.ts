/** What `codex exec --json` prints. It has no prompt, model or time, and usage only for a whole turn. */
import { compact, isObject, type JsonObject } from "../../json/value.ts";
import { readCount } from "../../tokens.ts";
import { type Builder, markResult, type OpenStep } from "../builder.ts";
import { errorText } from "../content.ts";
import { asObject, asString, kinds } from "../fields.ts";
import type { Reader } from "../importer.ts";
import { toMetrics } from "../usage.ts";
import { codexCounts } from "./codex-usage.ts";

type Call = [name: unknown, input: unknown, output?: unknown];

function callIn(item: JsonObject): Call | undefined {
  const { type, tool, prompt, receiver_thread_ids } = item;
  switch (type) {
    case "command_execution":
      return [type, { command: item.command }, item.aggregated_output];
    case "file_change":
      return [type, { changes: item.changes }];
    case "web_search":
      return [type, { query: item.query }];
    case "todo_list":
      return [type, { items: item.items }];
    case "mcp_tool_call":
      return [tool, item.arguments ?? {}, errorText(item.error) ?? asObject(item.result).content];
    case "collab_tool_call":
      return [tool, compact({ prompt, receiver_thread_ids }), item.agents_states];
    default:
      return undefined;
  }
}

const ITEM_EVENTS = kinds("item.started item.updated item.completed");

export const isExecEvent = (line: JsonObject): boolean =>
  (line.type === "thread.started" && "thread_id" in line) ||
  (ITEM_EVENTS.has(line.type) && isObject(line.item));

export class CodexExecReader implements Reader {
  #builder: Builder;
  /** The turn's latest step. A result ends it, because the model is then called again. */
  #step: OpenStep | undefined;
  #isAnswered = false;
  readonly #running = new Set<unknown>();
  /** The thread's usage so far. A resumed thread goes on counting. */
  #counted: JsonObject = {};
  #lastError: string | undefined;

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  add(event: JsonObject): void {
    const { type } = event;
    if (type === "thread.started") this.#startThread(asString(event.thread_id));
    else if (type === "turn.started") {
      this.#step = undefined;
      this.#lastError = undefined;
      this.#running.clear();
    } else if (ITEM_EVENTS.has(type))
      this.#addItem(asObject(event.item), type === "item.completed");
    else if (type === "turn.completed") this.#bill(asObject(event.usage));
    else if (type === "turn.failed" || type === "error") {
      const text = errorText(event.error ?? event);
      if (text !== this.#lastError) this.#builder.addFailure(undefined, text);
      this.#lastError = text;
      this.#isAnswered = true;
    } else this.#builder.context.warnUnknown("event", type);
  }

  #startThread(id: string | undefined): void {
    if ((this.#builder.header.sessionId ?? id) !== id) {
      this.#builder = this.#builder.startConversation();
      this.#counted = {};
      this.#step = undefined;
    }
    this.#builder.header.sessionId = id;
  }

  #modelStep(): OpenStep {
    if (!this.#step || this.#isAnswered) this.#step = this.#builder.addStep("agent");
    this.#isAnswered = false;
    return this.#step;
  }

  #addItem(item: JsonObject, isComplete: boolean): void {
    const builder = this.#builder;
    const call = callIn(item);
    if (call) {
      const [name, input, output] = call;
      if (!this.#running.has(item.id)) builder.addCall(this.#modelStep(), item.id, name, input);
      this.#running.add(item.id);
      if (!isComplete) return;
      const failed = item.status === "failed" || item.status === "declined";
      markResult(builder.addResult(item.id, output), failed, item.exit_code);
      this.#running.delete(item.id);
      this.#isAnswered = true;
    } else if (!isComplete) return;
    else if (item.type === "agent_message") builder.addContent(this.#modelStep(), item.text);
    else if (item.type === "reasoning") this.#modelStep().reasoning.push(asString(item.text) ?? "");
    // Codex reports warnings in this way, and goes on.
    else if (item.type === "error") builder.addStep("system", undefined, errorText(item));
    else builder.context.warnUnknown("item type", item.type);
  }

  #bill(usage: JsonObject): void {
    const { warn } = this.#builder.context;
    const added = (name: string): number =>
      Math.max(0, readCount(usage[name], warn) - readCount(this.#counted[name], warn));
    const counts = codexCounts(added);
    (this.#step ?? this.#modelStep()).metrics = toMetrics(counts, warn);
    this.#counted = usage;
    this.#step = undefined;
  }
}
