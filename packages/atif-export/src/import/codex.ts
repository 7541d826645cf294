import { parseArguments } from "../draft.ts";
import type { JsonObject } from "../json/value.ts";
import type { Trajectory } from "../schema.ts";
import { toTimestamp } from "../time.ts";
import { readCount } from "../tokens.ts";
import type { Warn } from "../warnings.ts";
import { CodexUsage, type UsageReport } from "./codex-usage.ts";
import { joinParts, readParts, readToolOutput, textPart } from "./content.ts";
import {
  asArray,
  asObject,
  asString,
  type Context,
  type Reader,
  readTimestamp,
  warnUnknown,
} from "./context.ts";
import { compactionFields, type Header, type OpenStep, Thread } from "./thread.ts";
import { codexMetrics } from "./usage.ts";

const BOOKKEEPING = new Set<unknown>([
  "world_state",
  "inter_agent_communication_metadata",
  "ghost_snapshot",
]);
const INJECTED_TEXT =
  /^\s*(?:<environment_context>|<user_instructions>|# AGENTS\.md instructions for )/;
/** These ids start with their time of creation, so they sort by it. */
const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7/;

/** For each kind of call, its arguments. A built-in tool is named after its kind. */
const CALL_ARGUMENTS = new Map<unknown, (item: JsonObject) => unknown>([
  ["function_call", (item) => item.arguments],
  ["custom_tool_call", (item) => ({ input: item.input ?? "" })],
  ["tool_search_call", (item) => item.arguments],
  ["web_search_call", (item) => item.action],
  ["local_shell_call", (item) => item.action],
  ["image_generation_call", (item) => ({ prompt: item.revised_prompt ?? "" })],
]);
const OUTPUTS = new Set<unknown>([
  "function_call_output",
  "custom_tool_call_output",
  "tool_search_output",
]);

interface Line {
  payload: JsonObject;
  /** Read on demand, so that lines which make no step raise no warning about their time. */
  time: unknown;
  warn: Warn;
}

export class CodexReader implements Reader {
  readonly #context: Context;
  readonly #thread = new Thread();
  readonly #usage = new CodexUsage();
  #header: Header | undefined;
  #turn: Pick<OpenStep, "model_name" | "reasoning_effort"> = {};
  /** Set in a forked session, whose log may begin with a replay of its parent's. */
  #fork: { id: string; startedAt: string } | undefined;
  #isReplayedTurn = false;
  /** The steps that no rollback has undone. */
  readonly #standing: OpenStep[] = [];
  /**
   * The latest model call, still without usage. A tool output starts a new piece, as the only
   * boundary in logs that state no usage; usage, when it comes, joins the pieces again.
   */
  #pieces: OpenStep[] = [];
  #call: "open" | "answered" | "closed" = "closed";
  #builtInCalls = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  add(record: JsonObject, warn: Warn): void {
    const payload = asObject(record.payload);
    const line = { payload, time: record.timestamp, warn };
    if (record.type === "response_item") this.#addItem(line);
    else if (record.type === "event_msg") this.#addEvent(line);
    else if (record.type === "session_meta") this.#readSession(line);
    else if (record.type === "compacted") this.#addCompaction(line);
    else if (record.type === "token_usage_record")
      this.#bill(this.#usage.readUsageRecord(payload), line);
    else if (record.type === "turn_context") {
      this.#turn = {
        model_name: asString(payload.model),
        reasoning_effort: asString(payload.effort),
      };
      this.#startTurn(payload);
    } else if (!BOOKKEEPING.has(record.type)) warnUnknown(warn, "line type", record.type);
  }

  #readSession({ payload, time }: Line): void {
    // Any later session_meta is the parent's, replayed.
    if (this.#header) return;
    const sessionId = asString(payload.id);
    const parent = asString(payload.forked_from_id);
    const agentVersion = asString(payload.cli_version);
    this.#header = {
      agentName: "codex",
      agentVersion,
      sessionId,
      extra: { forked_from_id: parent },
    };
    if (parent)
      this.#fork = { id: sessionId ?? "", startedAt: toTimestamp(payload.timestamp ?? time) ?? "" };
  }

  #startTurn(payload: JsonObject): void {
    const id = asString(payload.turn_id) ?? "";
    const forkId = this.#fork?.id ?? "";
    this.#isReplayedTurn =
      UUID_V7.test(id) && UUID_V7.test(forkId) && id.slice(0, 13) < forkId.slice(0, 13);
  }

  #addStep(fields: Parameters<Thread["addStep"]>[0], { time, warn }: Line): OpenStep {
    const timestamp = readTimestamp(time, warn);
    const predatesFork = timestamp !== undefined && timestamp < (this.#fork?.startedAt ?? "");
    const is_copied_context = this.#isReplayedTurn || predatesFork || undefined;
    const step = this.#thread.addStep({ ...fields, timestamp, is_copied_context });
    this.#standing.push(step);
    if (fields.source !== "agent") this.#call = "closed";
    return step;
  }

  /** The step that the model's next item belongs to. */
  #modelStep(line: Line): OpenStep {
    const current = this.#pieces.at(-1);
    if (current && this.#call === "open") return current;
    if (this.#call === "closed") this.#pieces = [];
    const step = this.#addStep({ source: "agent", ...this.#turn, llm_call_count: 1 }, line);
    this.#pieces.push(step);
    this.#call = "open";
    return step;
  }

  #bill(report: UsageReport, line: Line): void {
    if (report === "repeat") return;
    if (report.usage) {
      // A call may leave no item, as compaction does, and its tokens still count.
      const [step = this.#modelStep(line), ...rest] = this.#pieces;
      for (const piece of rest) this.#thread.mergeSteps(step, piece);
      step.metrics = codexMetrics(report.usage, line.warn);
      this.#pieces = [];
    }
    this.#call = "closed";
  }

  /** Other events echo the items or describe the interface. */
  #addEvent(line: Line): void {
    const { payload } = line;
    if (payload.type === "token_count") this.#bill(this.#usage.readTokenCount(payload), line);
    else if (payload.type === "task_started") this.#startTurn(payload);
    else if (payload.type === "thread_rolled_back")
      this.#rollBack(readCount(payload.num_turns, line.warn));
  }

  #rollBack(turns: number): void {
    for (let left = turns; left > 0; ) {
      const step = this.#standing.pop();
      if (!step) break;
      step.extra = { ...step.extra, rolled_back: true };
      if (step.source === "user") left--;
    }
    this.#call = "closed";
  }

  #addItem(line: Line): void {
    const { payload: item, warn } = line;
    if (item.type === "message" || item.type === "agent_message") this.#addMessage(line);
    else if (item.type === "reasoning") {
      const parts = readParts(
        [...asArray(item.summary), ...asArray(item.content)],
        this.#context,
        warn,
      );
      const { reasoning } = this.#modelStep(line);
      for (const { text } of parts) reasoning.push(text ?? "");
    } else if (CALL_ARGUMENTS.has(item.type)) this.#addCall(line);
    else if (OUTPUTS.has(item.type)) {
      const content = readToolOutput(item.output ?? item.tools, this.#context, warn);
      this.#thread.addResult(
        asString(item.call_id) ?? "",
        { content },
        toTimestamp(line.time),
        warn,
      );
      if (this.#call === "open") this.#call = "answered";
    } else if (!BOOKKEEPING.has(item.type)) warnUnknown(warn, "item type", item.type);
  }

  #addMessage(line: Line): void {
    const { role, content, author } = line.payload;
    const parts = readParts(content, this.#context, line.warn);
    if (role === "assistant") {
      const step = this.#modelStep(line);
      for (const part of parts) step.parts.push(part);
      return;
    }
    const isTyped = role === "user" && !INJECTED_TEXT.test(parts[0]?.text ?? "");
    const extra = typeof author === "string" ? { author } : undefined;
    this.#addStep({ source: isTyped ? "user" : "system", parts, extra }, line);
  }

  #addCall(line: Line): void {
    const { payload: item, warn } = line;
    const name = asString(item.name) ?? String(item.type).replace(/_call$/, "");
    const id = asString(item.call_id) ?? asString(item.id) ?? `${name}_${++this.#builtInCalls}`;
    const parsed = parseArguments(CALL_ARGUMENTS.get(item.type)?.(item), warn);
    this.#thread.addCall(this.#modelStep(line), { id, name, ...parsed }, warn);
    if (item.type === "image_generation_call" && typeof item.result === "string") {
      const image = { type: "input_image", image_url: `data:image/png;base64,${item.result}` };
      this.#thread.addResult(
        id,
        { content: readToolOutput(image, this.#context, warn) },
        undefined,
        warn,
      );
    }
  }

  #addCompaction(line: Line): void {
    const { message, replacement_history: history } = line.payload;
    // Without a summary, the model goes on from the replacement history.
    const summary = asString(message)
      ? [textPart(String(message))]
      : asArray(history).flatMap((item) =>
          readParts(asObject(item).content, this.#context, line.warn),
        );
    this.#addStep({ source: "system", ...compactionFields(joinParts(summary)) }, line);
  }

  finish(): Trajectory | undefined {
    if (this.#thread.isEmpty) return undefined;
    return this.#thread.toTrajectory(this.#header ?? { agentName: "codex" }, this.#context);
  }
}
