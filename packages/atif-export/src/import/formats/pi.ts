/** The session files of the pi coding agent: a header, then a tree of entries. */
import { isObject, type JsonObject } from "../../json/value.ts";
import { toTimestamp } from "../../time.ts";
import { isCount } from "../../tokens.ts";
import { type Builder, mark, markExitCode, type OpenStep } from "../builder.ts";
import { blocksOf } from "../content.ts";
import { asObject, asObjects, asString, kinds } from "../fields.ts";
import type { Format, Reader } from "../importer.ts";
import type { Counts } from "../usage.ts";
import { toolDefinitions } from "./chat.ts";

const BOOKKEEPING = kinds("model_change thinking_level_change label session_info custom");
const HARNESS_ROLES = kinds("custom hookMessage branchSummary");
const EXIT_CODE = /Command exited with code (\d+)\s*$/;

function piCounts(usage: unknown): Counts | undefined {
  if (!isObject(usage)) return undefined;
  const { input, output, cacheRead, cacheWrite, totalTokens: total } = usage;
  // `input` leaves the cache out, except with Google's API, so the total is the safer source.
  const hasTotal = isCount(total) && isCount(output) && total > output;
  return {
    prompt: hasTotal ? total - output : [input, cacheRead, cacheWrite],
    completion: output,
    cached: cacheRead,
    costUsd: asObject(usage.cost).total,
    extra: { cache_creation_input_tokens: cacheWrite },
  };
}

function addReply(builder: Builder, message: JsonObject, time: unknown): OpenStep {
  const step = builder.addModelCall(time, message.model, piCounts(message.usage));
  for (const item of blocksOf(message.content)) {
    const block = asObject(item);
    if (block.type === "thinking") step.reasoning.push(asString(block.thinking) ?? "");
    else if (block.type === "toolCall")
      builder.addCall(step, block.id, block.name, block.arguments);
    else builder.addContent(step, item);
  }
  const error = asString(message.errorMessage);
  if (message.stopReason === "aborted") mark(step, { interrupted: true, error });
  else if (message.stopReason === "error" || error) mark(step, { is_error: true, error });
  return step;
}

/** The prompt, or a change to it, is in named sections. Each tool is listed once, when it is added. */
function addSystemMessage(builder: Builder, message: JsonObject, time: unknown): OpenStep {
  const sections = Object.entries(asObject(message.sections));
  const texts = sections.flatMap(([, text]) => asString(text) ?? []);
  const step = builder.addStep("system", time, message.content || undefined);
  if (texts.length > 0) builder.addContent(step, texts.join("\n\n"));
  const { header } = builder;
  header.toolDefinitions ??= [];
  header.toolDefinitions.push(...toolDefinitions(message.toolsAdded));
  const removed = [
    ...sections.filter(([, text]) => text === null).map(([section]) => ({ section })),
    ...asObjects(message.toolsRemoved).map(({ name }) => ({ tool: name })),
  ];
  if (removed.length > 0) step.extra = { removed };
  return step;
}

function addMessage(builder: Builder, message: JsonObject, time: unknown): OpenStep | undefined {
  const { role, content } = message;
  if (role === "assistant") return addReply(builder, message, time);
  if (role === "system") return addSystemMessage(builder, message, time);
  if (role === "user") return builder.addStep("user", time, content);
  if (role === "compactionSummary") return builder.addCompaction(time, message.summary);
  if (HARNESS_ROLES.has(role)) return builder.addStep("system", time, content ?? message.summary);
  if (role === "bashExecution") {
    const step = builder.addCommand(time, message.command, message.output, message.exitCode);
    if (message.cancelled === true) mark(step, { interrupted: true });
    return step;
  }
  if (role === "toolResult") {
    const failed = message.isError === true;
    const result = builder.addResult(message.toolCallId, content, failed, time);
    if (failed) markExitCode(result, EXIT_CODE);
  } else builder.context.warnUnknown("role", role);
  return undefined;
}

function addEntry(builder: Builder, entry: JsonObject): OpenStep | undefined {
  const { type, timestamp } = entry;
  if (type === "message") return addMessage(builder, asObject(entry.message), timestamp);
  if (type === "compaction") return builder.addCompaction(timestamp, entry.summary);
  if (type === "branch_summary") return builder.addStep("system", timestamp, entry.summary);
  if (type === "custom_message") return builder.addStep("system", timestamp, entry.content);
  if (type !== "usage" && !BOOKKEEPING.has(type)) builder.context.warnUnknown("entry type", type);
  return undefined;
}

/** A model call that left no reply: one that wrote a summary, warmed the cache or ran inside a tool. */
function addSideCall(builder: Builder, entry: JsonObject): OpenStep | undefined {
  const { role, usage = entry.usage } = asObject(entry.message);
  const counts = role === "assistant" ? undefined : piCounts(usage);
  return counts && builder.addModelCall(entry.timestamp, entry.model, counts);
}

interface Entry {
  parent: Entry | undefined;
  steps: OpenStep[];
}

class PiReader implements Reader {
  #builder: Builder;
  readonly #entries = new Map<unknown, Entry>();
  #last: Entry | undefined;
  /** In a session branched from another, entries older than this are the other's. */
  #branchedAt = "";

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  add(record: JsonObject): void {
    if (record.type === "session") this.#readHeader(record);
    else this.#addEntry(record);
  }

  #addEntry(record: JsonObject): void {
    const steps = [addSideCall, addEntry].flatMap((add) => add(this.#builder, record) ?? []);
    for (const step of steps) {
      if (step.timestamp && step.timestamp < this.#branchedAt) step.is_copied_context = true;
    }
    // Version 1 has no ids, and a torn line leaves a gap. Neither undoes what came before.
    const parent =
      record.parentId === null ? undefined : (this.#entries.get(record.parentId) ?? this.#last);
    if (record.type !== "message" && !("parentId" in record) && steps.length === 0) return;
    this.#last = { parent, steps };
    this.#entries.set(record.id ?? this.#last, this.#last);
  }

  #readHeader({ id, timestamp, parentSession, branchedFrom }: JsonObject): void {
    if ((this.#builder.header.sessionId ?? id) !== id) {
      this.finish();
      this.#builder = this.#builder.startConversation();
    }
    const parent = asString(parentSession ?? branchedFrom);
    this.#builder.header.sessionId = asString(id);
    this.#builder.header.extra = { parent_session: parent };
    this.#branchedAt = (parent && toTimestamp(timestamp)) || "";
  }

  finish(): void {
    const undone = new Set(this.#entries.values());
    for (let entry = this.#last; entry; entry = entry.parent) undone.delete(entry);
    for (const { steps } of undone) for (const step of steps) mark(step, { rolled_back: true });
    this.#entries.clear();
    this.#last = undefined;
  }
}

export const pi: Format = {
  recognizes: (record) =>
    record.type === "session" && "id" in record && ("cwd" in record || "timestamp" in record),
  read: (builder) => new PiReader(builder),
};
