import type { ResultDraft } from "../draft.ts";
import { describeValue } from "../errors.ts";
import { compact, type JsonObject, tooDeep } from "../json/value.ts";
import { MAX_SUBAGENT_DEPTH, type Trajectory } from "../schema.ts";
import type { Warn } from "../warnings.ts";
import { addAssistantContent, addUserContent, isToolUse } from "./anthropic.ts";
import { blocksOf, joinParts, readParts, textPart } from "./content.ts";
import {
  asObject,
  asString,
  type Context,
  type Reader,
  readTimestamp,
  warnUnknown,
} from "./context.ts";
import { compactionFields, type OpenStep, Thread } from "./thread.ts";
import { anthropicMetrics } from "./usage.ts";

/** Line types that hold no part of the conversation. */
export const CLAUDE_BOOKKEEPING = new Set<unknown>([
  "summary",
  "progress",
  "queue-operation",
  "file-history-snapshot",
  "attachment",
  "custom-title",
  "ai-title",
  "last-prompt",
  "agent-name",
  "permission-mode",
  "pr-link",
  "tag",
]);

const MAIN = "";

interface AgentLog {
  id: string;
  thread: Thread;
  /** The results that name a subagent. */
  spawns: { agentId: string; result: ResultDraft; warn: Warn }[];
  /** Compaction steps, by the uuid of their boundary line. */
  compactions: Map<unknown, OpenStep>;
  awaitingSummary?: OpenStep;
}

export class ClaudeCodeReader implements Reader {
  readonly #context: Context;
  readonly #agents = new Map<string, AgentLog>();
  readonly #agentOfLine = new Map<unknown, string>();
  readonly #responses = new Map<string, OpenStep>();
  /** The step whose tokens count for each response id. */
  readonly #originals = new Map<string, OpenStep>();
  readonly #seenCalls = new Set<string>();
  readonly sessionIds = new Set<string>();
  #version: string | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  add(line: JsonObject, warn: Warn): void {
    const { type, uuid } = line;
    if (type !== "user" && type !== "assistant" && type !== "system") {
      if (!CLAUDE_BOOKKEEPING.has(type)) warnUnknown(warn, "line type", type);
      return;
    }
    if (this.#agentOfLine.has(uuid)) return;
    const agent = this.#agentOf(line);
    if (typeof uuid === "string") this.#agentOfLine.set(uuid, agent.id);
    if (typeof line.sessionId === "string") this.sessionIds.add(line.sessionId);
    this.#version ??= asString(line.version);

    const timestamp = readTimestamp(line.timestamp, warn);
    if (type === "assistant") this.#addAssistant(agent, asObject(line.message), timestamp, warn);
    else if (line.subtype === "compact_boundary" || line.isCompactSummary === true) {
      this.#addCompaction(agent, line, timestamp, warn);
    } else if (type === "user") this.#addUser(agent, line, timestamp, warn);
    else if (typeof line.content === "string") {
      const extra = compact({ subtype: asString(line.subtype) });
      agent.thread.addStep({ source: "system", timestamp, parts: [textPart(line.content)], extra });
    }
  }

  #agentOf(line: JsonObject): AgentLog {
    // Older releases wrote no agentId; there a sidechain is known by its first line.
    const id =
      line.isSidechain === true
        ? asString(line.agentId) ||
          this.#agentOfLine.get(line.parentUuid) ||
          asString(line.uuid) ||
          "sidechain"
        : MAIN;
    const agent = this.#agents.get(id) ?? {
      id,
      thread: new Thread(),
      spawns: [],
      compactions: new Map(),
    };
    this.#agents.set(id, agent);
    return agent;
  }

  #addAssistant(
    agent: AgentLog,
    message: JsonObject,
    timestamp: string | undefined,
    warn: Warn,
  ): void {
    const key = typeof message.id === "string" ? `${agent.id} ${message.id}` : undefined;
    const step =
      (key === undefined ? undefined : this.#responses.get(key)) ??
      agent.thread.addStep({ source: "agent", timestamp, model_name: asString(message.model) });
    if (key !== undefined && !this.#responses.has(key)) {
      this.#responses.set(key, step);
      this.#markReplay(String(message.id), step, agent.id === MAIN);
    }

    // Every line of a response repeats its usage, and the early ones may count only part of the output.
    const metrics = anthropicMetrics(message.usage, warn);
    if (metrics && (metrics.completion_tokens ?? 0) >= (step.metrics?.completion_tokens ?? 0)) {
      step.metrics = metrics;
    }
    const isSynthetic =
      message.model === "<synthetic>" &&
      !step.metrics?.prompt_tokens &&
      !step.metrics?.completion_tokens;
    const blocks = blocksOf(message.content).filter(
      (block) => !this.#isRepeatedCall(key, asObject(block)),
    );
    addAssistantContent(agent.thread, step, blocks, this.#context, warn);
    step.llm_call_count = isSynthetic ? 0 : 1;
    if (isSynthetic) Object.assign(step, { metrics: undefined, reasoning: [] });
  }

  /** A subagent that inherits the conversation may log its parent's responses again, under new uuids. */
  #markReplay(responseId: string, step: OpenStep, isMain: boolean): void {
    const original = this.#originals.get(responseId);
    if (original) (isMain ? original : step).is_copied_context = true;
    if (!original || isMain) this.#originals.set(responseId, step);
  }

  #isRepeatedCall(responseKey: string | undefined, block: JsonObject): boolean {
    if (responseKey === undefined || !isToolUse(block) || !asString(block.id)) return false;
    const key = `${responseKey} ${block.id}`;
    if (this.#seenCalls.has(key)) return true;
    this.#seenCalls.add(key);
    return false;
  }

  #addUser(agent: AgentLog, line: JsonObject, timestamp: string | undefined, warn: Warn): void {
    const source = line.isMeta === true ? "system" : "user";
    const { content } = asObject(line.message);
    const [result] = addUserContent(
      agent.thread,
      { source, timestamp },
      content,
      this.#context,
      warn,
    );
    const agentId = asString(asObject(line.toolUseResult).agentId);
    if (result && agentId) agent.spawns.push({ agentId, result, warn });
  }

  /** A boundary line and the summary line under it make one step, whichever comes first. */
  #addCompaction(
    agent: AgentLog,
    line: JsonObject,
    timestamp: string | undefined,
    warn: Warn,
  ): void {
    const isSummary = line.isCompactSummary === true;
    const boundaryId = asString(isSummary ? line.parentUuid : line.uuid);
    const partner =
      agent.compactions.get(boundaryId) ?? (isSummary ? agent.awaitingSummary : undefined);
    const step =
      partner ?? agent.thread.addStep({ source: "system", timestamp, ...compactionFields("") });
    if (partner) agent.compactions.delete(boundaryId);
    else if (boundaryId !== undefined) agent.compactions.set(boundaryId, step);
    agent.awaitingSummary = isSummary || partner ? undefined : step;
    if (isSummary) {
      const summary = readParts(asObject(line.message).content, this.#context, warn);
      step.results = [{ content: joinParts(summary) }];
    } else step.parts = readParts(line.content, this.#context, warn);
  }

  finish(): Trajectory | undefined {
    const unplaced = new Map([...this.#agents].filter(([, { thread }]) => !thread.isEmpty));
    // A subagent's own file has no main thread, so its first agent stands in.
    const root = unplaced.get(MAIN) ?? unplaced.values().next().value;
    return root && this.#embed(root, unplaced, 0);
  }

  /** Takes each agent out of `unplaced` as it is embedded, so none is counted twice. */
  #embed(agent: AgentLog, unplaced: Map<string, AgentLog>, depth: number): Trajectory {
    if (depth > MAX_SUBAGENT_DEPTH) throw tooDeep("The chain of subagents", MAX_SUBAGENT_DEPTH);
    unplaced.delete(agent.id);
    const children = new Map<string, Trajectory>();
    for (const { agentId, result, warn } of agent.spawns) {
      const child = unplaced.get(agentId);
      if (child) children.set(agentId, this.#embed(child, unplaced, depth + 1));
      if (children.has(agentId)) result.subagent_trajectory_ref = [{ trajectory_id: agentId }];
      else result.extra = { ...result.extra, agent_id: agentId };
      if (!this.#agents.has(agentId)) {
        warn("subagent_missing", `The log of subagent ${describeValue(agentId)} was not found.`);
      }
    }
    if (depth === 0) {
      // An interrupted subagent has no result that names it, but its tokens were spent.
      const named = new Set(
        [...unplaced.values()].flatMap(({ spawns }) => spawns.map(({ agentId }) => agentId)),
      );
      const parentsFirst = [...unplaced.values()].sort(
        (a, b) => Number(named.has(a.id)) - Number(named.has(b.id)),
      );
      for (const child of parentsFirst) {
        if (unplaced.has(child.id)) children.set(child.id, this.#embed(child, unplaced, 1));
      }
    }
    const header = {
      agentName: "claude-code",
      agentVersion: this.#version,
      // A resumed session starts with lines of the one before it.
      sessionId: [...this.sessionIds].at(-1),
      trajectoryId: agent.id === MAIN ? undefined : agent.id,
    };
    return agent.thread.toTrajectory(header, this.#context, [...children.values()]);
  }
}
