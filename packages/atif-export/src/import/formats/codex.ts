/** Codex rollouts: lines of `{timestamp, type, payload}`. What `codex exec` prints has its own reader. */
import { isObject, type JsonObject } from "../../json/value.ts";
import { readCount } from "../../tokens.ts";
import { type Builder, mark, markResult, type OpenStep } from "../builder.ts";
import { errorText, readParts } from "../content.ts";
import { asObject, asObjects, asString, kinds } from "../fields.ts";
import type { Format, Reader, RelatedLogs } from "../importer.ts";
import { toMetrics } from "../usage.ts";
import { toolDefinitions } from "./chat.ts";
import { CodexExecReader, isExecEvent } from "./codex-exec.ts";
import {
  applyOutcome,
  exitCodeIn,
  isFailedScript,
  type Outcome,
  Scripts,
} from "./codex-outcomes.ts";
import { CodexReplay } from "./codex-replay.ts";
import { CodexUsage, type UsageReport } from "./codex-usage.ts";
import { addModelItem, addOutput, isModelItem, isOutput } from "./response-items.ts";

const LINE_TYPES = kinds(
  "session_meta turn_context response_item event_msg compacted token_usage_record",
);
const BOOKKEEPING = kinds(`world_state inter_agent_communication_metadata retained_context
  security_risk_score ghost_snapshot compaction context_compaction`);
const OUTCOME_EVENTS = kinds(
  "exec_command_end patch_apply_end mcp_tool_call_end dynamic_tool_call_response",
);
/** Newer rollouts hold these inside `item_completed`, in place of the events above. */
const OUTCOME_ITEMS = kinds("CommandExecution FileChange McpToolCall DynamicToolCall");
/** Events that echo an item or describe the interface. */
const QUIET_EVENT =
  /^(?:user_message|agent_(?:message|reasoning)|item_|thread_|collab_|sub_agent_|exec_|patch_|apply_patch_|mcp_|web_search_|image_generation_|view_image_|dynamic_tool_|guardian_|hook_|undo_|plan_|raw_response_|(?:entered|exited)_review_mode|context_compacted|turn_diff|session_configured|terminal_interaction|background_event|shutdown_complete)/;
/** Text in the user's role that starts like this was written by Codex, not typed. */
const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|subagent_notification|turn_aborted|skill|user_shell_command|user_action|goal_context|recommended_plugins|hook_prompt|codex_internal_context)[ >]|# AGENTS\.md instructions|Warning: (?:apply_patch was requested via|The maximum number of unified exec|Your account was flagged for))/;

/** Until September 2025, a rollout was such a header and then items without an envelope. */
const isBareHeader = (line: JsonObject): boolean =>
  line.type === undefined &&
  typeof line.id === "string" &&
  typeof line.timestamp === "string" &&
  ("instructions" in line || "git" in line) &&
  !("input" in line || "output" in line);

/** A free-form tool's text is imported as `{ input }`. */
const FREE_FORM = {
  type: "object",
  properties: { input: { type: "string" } },
  required: ["input"],
};

/** Tools come in namespaces, and a later list may repeat some. */
function withTools(known: JsonObject[], tools: unknown): JsonObject[] {
  const added = asObjects(tools)
    .flatMap((tool) => (tool.type === "namespace" ? asObjects(tool.tools) : [tool]))
    .map((tool) => (tool.type === "custom" ? { ...tool, parameters: FREE_FORM } : tool));
  const all = [...known, ...toolDefinitions(added)];
  return [
    ...new Map(all.map((tool) => [asObject(tool.function).name ?? tool.type, tool])).values(),
  ];
}

class CodexReader implements Reader {
  readonly #builder: Builder;
  readonly #usage = new CodexUsage();
  readonly #scripts = new Scripts();
  readonly #outcomes: Outcome[] = [];
  /** The steps that no rollback has undone. */
  readonly #standing: OpenStep[] = [];
  #replay = new CodexReplay({});
  #sawMeta = false;
  #isBare = false;
  #line: JsonObject = {};
  #turn: JsonObject = {};
  /**
   * The latest model call, still without usage. A tool output starts a new piece, as the only
   * boundary in logs that state no usage; usage, when it comes, joins the pieces again.
   */
  #pieces: OpenStep[] = [];
  #call: "open" | "answered" | "closed" = "closed";
  #turnHasItems = false;
  /** Usage that came before any item, as in Codex 0.47. It takes the items that get none. */
  #prepaid: OpenStep | undefined;
  #lastError: string | undefined;

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  add(line: JsonObject): void {
    const payload = asObject(line.payload);
    this.#line = line;
    if (line.type === "response_item") this.#addItem(payload);
    else if (line.type === "event_msg") this.#addEvent(payload);
    else if (line.type === "session_meta") this.#readSession(payload);
    else if (line.type === "turn_context") this.#readTurn(payload);
    else if (line.type === "token_usage_record") this.#bill(this.#usage.readUsageRecord(payload));
    else if (line.type === "compacted") {
      // Without a summary, the model goes on from the replacement history.
      const summary =
        asString(payload.message) ||
        asObjects(payload.replacement_history).flatMap(({ content }) => content);
      this.#keep(this.#builder.addCompaction(line.timestamp, summary));
    } else if (line.type === "inter_agent_communication") this.#addNotice(payload);
    else if (isBareHeader(line) || line.record_type === "state") {
      this.#isBare = true;
      if (line.id) this.#readSession(line);
    } else if (this.#isBare) this.#addItem(line);
    else if (!BOOKKEEPING.has(line.type)) this.#builder.context.warnUnknown("line type", line.type);
  }

  /** A message from the harness, or from the agent that `author` names. */
  #addNotice({ author, content }: JsonObject): void {
    const step = this.#keep(this.#builder.addStep("system", this.#line.timestamp, content));
    if (typeof author === "string") step.extra = { author };
  }

  #readSession(meta: JsonObject): void {
    const { header } = this.#builder;
    if (this.#sawMeta) {
      this.#replay.sawParentMeta ||= meta.id !== header.sessionId;
      return;
    }
    this.#sawMeta = true;
    this.#replay = new CodexReplay(meta, this.#line.timestamp);
    header.sessionId = asString(meta.id);
    header.agentVersion = asString(meta.cli_version);
    header.extra = {
      forked_from_id: asString(meta.forked_from_id),
      parent_thread_id: meta.forked_from_id
        ? asString(meta.parent_thread_id)
        : this.#replay.parentId,
      history_base_thread_id: asString(asObject(meta.history_base).thread_id),
    };
  }

  #readTurn(turn: JsonObject): void {
    this.#settle();
    this.#turn = turn;
    this.#pieces = [];
    this.#turnHasItems = false;
    const prompt = this.#standing.at(-1);
    // Without a `task_started` event, a turn's prompt comes before the line that names the turn.
    if (this.#replay.startTurn(turn.turn_id) && prompt?.source === "user")
      prompt.is_copied_context = undefined;
  }

  /** Ends the model call in progress. */
  #settle(): void {
    if (this.#prepaid)
      for (const piece of this.#pieces.splice(0)) this.#builder.mergeSteps(this.#prepaid, piece);
    this.#prepaid = undefined;
    this.#call = "closed";
  }

  #keep(step: OpenStep): OpenStep {
    if (this.#replay.covers(this.#line, step)) step.is_copied_context = true;
    this.#standing.push(step);
    if (step.source !== "agent") this.#settle();
    return step;
  }

  /** The step that the model's next item belongs to. */
  #modelStep(): OpenStep {
    const current = this.#pieces.at(-1);
    if (current && this.#call === "open") return current;
    if (this.#call === "closed" && !this.#prepaid) this.#pieces = [];
    const step = this.#keep(this.#builder.addModelCall(this.#line.timestamp, this.#turn.model));
    step.reasoning_effort = asString(this.#turn.effort);
    this.#pieces.push(step);
    this.#call = "open";
    return step;
  }

  #bill(report: UsageReport): void {
    if (report === "repeat") return;
    if (report.counts) {
      // A call may leave no item, as compaction does, and its tokens still count.
      const [step = this.#modelStep(), ...rest] = this.#pieces;
      for (const piece of rest) this.#builder.mergeSteps(step, piece);
      step.metrics = toMetrics(report.counts, this.#builder.context.warn);
      this.#prepaid = this.#turnHasItems ? undefined : step;
      this.#pieces = [];
    }
    this.#call = "closed";
  }

  #addEvent(event: JsonObject): void {
    const builder = this.#builder;
    const { type } = event;
    const time = this.#line.timestamp;
    if (type === "token_count") this.#bill(this.#usage.readTokenCount(event));
    else if (type === "task_started" || type === "turn_started") {
      this.#replay.startTurn(event.turn_id);
      this.#lastError = undefined;
    } else if (type === "thread_rolled_back")
      this.#rollBack(readCount(event.num_turns, builder.context.warn));
    else if (type === "turn_aborted")
      this.#keep(builder.addFailure(time, errorText(event.reason), { interrupted: true }));
    else if (type === "warning") this.#keep(builder.addStep("system", time, errorText(event)));
    else if (type === "error" || type === "stream_error") {
      this.#lastError = errorText(event);
      this.#keep(builder.addFailure(time, this.#lastError));
    } else if (type === "task_complete" || type === "turn_complete") {
      const error = errorText(event.error);
      if (error !== undefined && error !== this.#lastError)
        this.#keep(builder.addFailure(time, error));
      this.#lastError = undefined;
    } else if (OUTCOME_EVENTS.has(type)) this.#outcomes.push(...this.#scripts.outcomeOf(event));
    else if (type === "item_completed") {
      const item = asObject(event.item);
      if (OUTCOME_ITEMS.has(item.type)) this.#outcomes.push(...this.#scripts.outcomeOf(item));
    } else if (!QUIET_EVENT.test(asString(type) ?? "")) builder.context.warnUnknown("event", type);
  }

  #rollBack(turns: number): void {
    this.#settle();
    for (let left = turns; left > 0; ) {
      const step = this.#standing.pop();
      if (!step) break;
      mark(step, { rolled_back: true });
      // Codex counts another agent's message as a turn too.
      if (step.source === "user" || step.extra?.author) left--;
    }
  }

  #addItem(item: JsonObject): void {
    const builder = this.#builder;
    const type = item.type ?? (item.role ? "message" : undefined);
    const time = this.#line.timestamp;
    if (isModelItem(item)) {
      this.#turnHasItems = true;
      this.#scripts.start(item);
      addModelItem(builder, this.#modelStep(), item);
    } else if (isOutput(item)) {
      const result = addOutput(builder, item, time);
      markResult(result, isFailedScript(result), exitCodeIn(result));
      this.#scripts.end(item);
      if (this.#call === "open") this.#call = "answered";
    } else if (type === "additional_tools") {
      builder.header.toolDefinitions = withTools(builder.header.toolDefinitions ?? [], item.tools);
    } else if (type === "message" && item.role === "user") {
      const parts = readParts(item.content, builder.context);
      const injected = parts.filter(({ text }) => INJECTED.test(text ?? ""));
      const typed = parts.filter(({ text }) => !INJECTED.test(text ?? ""));
      for (const step of builder.addPrompt(time, typed, injected)) this.#keep(step);
    } else if (type === "message" || type === "agent_message") this.#addNotice(item);
    else if (!BOOKKEEPING.has(type)) builder.context.warnUnknown("item type", type);
  }

  finish(related: RelatedLogs): Promise<void> {
    this.#settle();
    for (const outcome of this.#outcomes) applyOutcome(this.#builder, outcome);
    return this.#replay.finish(this.#builder, related);
  }
}

export const codex: Format = {
  recognizes: (line) =>
    (LINE_TYPES.has(line.type) && isObject(line.payload)) ||
    isExecEvent(line) ||
    isBareHeader(line) ||
    line.record_type === "state",
  read(builder) {
    let reader: Reader | undefined;
    return {
      add(line) {
        reader ??= isExecEvent(line) ? new CodexExecReader(builder) : new CodexReader(builder);
        reader.add(line);
      },
      finish: (related) => reader?.finish?.(related),
    };
  },
};
