/** Claude Code's session files and its `stream-json` output: which agent and branch each line is in. */
import { describeValue } from "../../errors.ts";
import { compact, isObject, type JsonObject, nonEmpty, tooDeep } from "../../json/value.ts";
import { MAX_SUBAGENT_DEPTH } from "../../schema.ts";
import type { Warn } from "../../warnings.ts";
import { Builder, mark, type OpenStep } from "../builder.ts";
import { errorText } from "../content.ts";
import { asObject, asString, kinds } from "../fields.ts";
import type { Format, Reader, RelatedLogs } from "../importer.ts";
import { readCost } from "../usage.ts";
import { toolDefinitions } from "./chat.ts";
import { ClaudeAgent } from "./claude-agent.ts";
import { addClaudePrompt, isFromHarness, PromptQueue } from "./claude-prompts.ts";

/** Line types that hold no part of the conversation. */
const BOOKKEEPING = kinds(`summary file-history-snapshot file-history-delta attribution-snapshot
  custom-title ai-title last-prompt agent-name agent-color agent-setting permission-mode mode pr-link
  tag bridge-session frame-link relocated worktree-state atis-latch content-replacement
  stream_event rate_limit_event tool_progress tool_use_summary auth_status prompt_suggestion
  api-request api-request-route api-request-blob api-request-resumed call-started tools-used`);
/** Line types that may come before any message, and that no other log has. */
const OPENING_TYPES = kinds("summary api-request-route file-history-snapshot queue-operation");
const MAIN = "";

const isMessageLine = ({ type, message }: JsonObject): boolean =>
  (type === "user" || type === "assistant") && isObject(message) && "content" in message;
const isTurnResult = (line: JsonObject): boolean => line.type === "result" && "session_id" in line;

interface ChainLink {
  parent: unknown;
  agentId: string;
  steps: OpenStep[];
}

class ClaudeCodeReader implements Reader {
  readonly #root: Builder;
  readonly #agents = new Map<string, ClaudeAgent>();
  readonly #queue: PromptQueue;
  readonly #sessionIds = new Set<string>();
  /** Every line by its uuid, in file order. */
  readonly #chain = new Map<unknown, ChainLink>();
  #latest: ChainLink | undefined;
  /** The uuid of the latest prompt under each parent. */
  readonly #promptUnder = new Map<string, unknown>();
  readonly #undone = new Set<unknown>();
  /** Subagents' lines inside progress lines. They are read last, as the subagent's own file has more detail. */
  readonly #echoes: { agentId: string; line: JsonObject; warn: Warn }[] = [];
  /** The call that ran each subagent, where the subagent's own lines name it. */
  readonly #callOf = new Map<string, string>();

  /** The session's running cost, which is written when the program exits. */
  #cost: JsonObject | undefined;
  #isCostStale = false;
  #hasCopies = false;

  constructor(builder: Builder) {
    this.#root = builder;
    this.#agents.set(MAIN, new ClaudeAgent(builder));
    this.#queue = new PromptQueue(builder);
  }

  #agent(id: string): ClaudeAgent {
    const agent = this.#agents.get(id) ?? new ClaudeAgent(new Builder(this.#root.context));
    this.#agents.set(id, agent);
    return agent;
  }

  #agentIdOf(line: JsonObject): string {
    const callId = asString(line.parent_tool_use_id);
    if (callId) this.#callOf.set(callId, callId);
    if (line.isSidechain !== true) return callId ?? MAIN;
    // Older releases wrote no agentId; there a sidechain is known by its first line.
    return (
      asString(line.agentId) ||
      this.#chain.get(line.parentUuid)?.agentId ||
      asString(line.uuid) ||
      "sidechain"
    );
  }

  add(line: JsonObject): void {
    const { uuid } = line;
    if (this.#chain.has(uuid)) return;
    const { header } = this.#root;
    const session = asString(line.sessionId ?? line.session_id);
    const agentId = this.#agentIdOf(line);
    if (session !== undefined && !this.#sessionIds.has(session) && !BOOKKEEPING.has(line.type)) {
      this.#sessionIds.add(session);
      // A resumed session starts with lines of the one before it, so the last new id is its own.
      header.sessionId = session;
    }
    header.agentVersion ??= asString(line.claude_code_version ?? line.version);
    const steps = this.#read(line, agentId);
    // `/branch` stamps each line that it copies from the original session.
    this.#hasCopies ||= Boolean(line.forkedFrom);
    if (line.forkedFrom) for (const step of steps) step.is_copied_context = true;
    if (typeof uuid !== "string") {
      this.#latest?.steps.push(...steps);
      return;
    }
    this.#latest = { parent: line.parentUuid ?? line.logicalParentUuid, agentId, steps };
    this.#chain.set(uuid, this.#latest);
    if (line.type === "user" && "parentUuid" in line && steps.at(-1)?.source === "user") {
      // A rewind leaves no marker but a second prompt with the same parent.
      const parent = `${agentId} ${asString(line.parentUuid) ?? session}`;
      if (this.#promptUnder.has(parent)) this.#undone.add(this.#promptUnder.get(parent));
      this.#promptUnder.set(parent, uuid);
    }
  }

  #read(line: JsonObject, agentId: string, isEcho = false): OpenStep[] {
    const { type } = line;
    if (BOOKKEEPING.has(type)) return [];
    const agent = this.#agent(agentId);
    if (line.subtype === "compact_boundary" || line.isCompactSummary === true)
      return agent.addCompaction(line);
    if (isMessageLine(line)) {
      const message = asObject(line.message);
      if (type === "assistant" && agentId === MAIN) this.#isCostStale = true;
      return type === "user"
        ? agent.addUser(line, message.content, isEcho)
        : agent.addAssistant(line, message, isEcho);
    }
    if (type === "system") return agent.addNotice(line);
    if (type === "queue-operation") return this.#queue.addOperation(line);
    if (type === "attachment") return this.#addAttachment(line, agent.builder);
    if (isTurnResult(line)) return agent.addTurnResult(line);
    if (type === "progress") this.#addProgress(line);
    else if (type === "cost-state") {
      // For a model that it does not know, Claude Code guesses a price.
      this.#cost = line.hasUnknownModelCost === true ? undefined : line;
      this.#isCostStale = false;
    } else if (type === "api-request-shape") {
      // Calls that only write a title have no tools, and subagents' files are read later.
      this.#root.header.toolDefinitions ??= nonEmpty(toolDefinitions(asObject(line.shape).tools));
    } else this.#root.context.warnUnknown("line type", type);
    return [];
  }

  #stateCost({ totalCostUSD, modelUsage }: JsonObject): void {
    const byModel = Object.entries(asObject(modelUsage)).map(([model, usage]) => [
      model,
      readCost(asObject(usage).costUSD),
    ]);
    const cost_by_model = nonEmpty(compact(Object.fromEntries(byModel)));
    this.#root.header.totals = {
      total_cost_usd: readCost(totalCostUSD),
      extra: compact({ cost_by_model, cost_incomplete: this.#isCostStale || undefined }),
    };
  }

  #addAttachment({ attachment, timestamp }: JsonObject, builder: Builder): OpenStep[] {
    const fields = asObject(attachment);
    const { type, prompt, blockingError } = fields;
    if (type === "queued_command") {
      if (builder === this.#root) this.#queue.noteAttachment(prompt);
      return addClaudePrompt(builder, timestamp, prompt, isFromHarness(fields));
    }
    if (!/^hook_.*error/.test(asString(type) ?? "")) return [];
    const error =
      asObject(blockingError).blockingError ?? blockingError ?? (fields.stderr || fields);
    return [builder.addFailure(timestamp, errorText(error))];
  }

  #addProgress({ data, parentToolUseID, timestamp }: JsonObject): void {
    const { type, agentId: givenId, message } = asObject(data);
    const callId = asString(parentToolUseID);
    const agentId = asString(givenId) || callId;
    if (!agentId || !isObject(message) || (type !== "agent_progress" && !isMessageLine(message)))
      return;
    if (callId) this.#callOf.set(agentId, callId);
    this.#echoes.push({ agentId, line: { timestamp, ...message }, warn: this.#root.context.warn });
  }

  async finish(related: RelatedLogs): Promise<void> {
    await related.readSubagents(this.#sessionIds, (line) => this.add(line));
    for (const { agentId, line, warn } of this.#echoes) {
      this.#root.context.warn = warn;
      if (!this.#chain.has(line.uuid)) this.#read(line, agentId, true);
    }
    if (this.#undone.size > 0) this.#markUndone();
    if (this.#agents.size > 1) this.#markReplays();
    this.#embedSubagents();
    if (this.#cost && !this.#hasCopies) this.#stateCost(this.#cost);
  }

  #markUndone(): void {
    for (const [uuid, { parent, steps }] of this.#chain) {
      if (this.#undone.has(parent)) this.#undone.add(uuid);
      if (this.#undone.has(uuid)) for (const step of steps) mark(step, { rolled_back: true });
    }
  }

  /** A subagent that inherits the conversation may log its parent's responses again, under new uuids. */
  #markReplays(): void {
    const seen = new Set<string>();
    for (const { responses } of this.#agents.values()) {
      for (const [id, { step, sideCalls }] of responses) {
        if (seen.has(id)) for (const each of [step, ...sideCalls]) each.is_copied_context = true;
        seen.add(id);
      }
    }
  }

  #embedSubagents(): void {
    const agents = [...this.#agents.values()];
    for (const [agentId, callId] of this.#callOf) {
      const caller = agents.find(({ builder }) => builder.hasCall(callId));
      // Streamed lines know a subagent by its call alone, and its result by another id.
      const spawn = caller?.spawns.find((each) => each.callId === callId);
      if (spawn && !this.#agents.has(spawn.agentId)) spawn.agentId = agentId;
      else caller?.spawns.push({ agentId, callId, warn: this.#root.context.warn });
    }
    const unplaced = new Map(this.#agents);
    const embed = (id: string, parent: Builder | undefined, depth: number): void => {
      const agent = unplaced.get(id);
      if (!agent) return;
      if (depth > MAX_SUBAGENT_DEPTH) throw tooDeep("The chain of subagents", MAX_SUBAGENT_DEPTH);
      unplaced.delete(id);
      parent?.subagents.set(id, agent.builder);
      for (const { agentId, callId, warn } of agent.spawns) {
        embed(agentId, agent.builder, depth + 1);
        agent.builder.link(callId, agentId);
        if (this.#agents.has(agentId) || this.#callOf.has(agentId)) continue;
        warn("subagent_missing", `The log of subagent ${describeValue(agentId)} was not found.`);
      }
    };
    embed(MAIN, undefined, 0);
    // An interrupted subagent has no result that names it, but its tokens were spent.
    const named = new Set(agents.flatMap(({ spawns }) => spawns.map(({ agentId }) => agentId)));
    const parentsFirst = [...unplaced.keys()].sort(
      (a, b) => Number(named.has(a)) - Number(named.has(b)),
    );
    for (const id of parentsFirst) embed(id, this.#root, 1);
  }
}

export const claudeCode: Format = {
  recognizes: (line) =>
    isMessageLine(line) ||
    (isTurnResult(line) && "total_cost_usd" in line) ||
    OPENING_TYPES.has(line.type) ||
    ("parentUuid" in line && (line.type === "progress" || line.type === "attachment")) ||
    "claude_code_version" in line,
  read: (builder) => new ClaudeCodeReader(builder),
};
