/** The lines of one Claude Code agent: the main one, or a subagent. */
import { compact, type JsonObject } from "../../json/value.ts";
import { readCount } from "../../tokens.ts";
import type { Warn } from "../../warnings.ts";
import { type Builder, mark, markExitCode, type OpenStep } from "../builder.ts";
import { blocksOf, errorText, joinParts, readParts } from "../content.ts";
import { asArray, asObject, asString } from "../fields.ts";
import { readCost, toMetrics } from "../usage.ts";
import {
  addAssistantBlock,
  addSideCalls,
  addToolResult,
  anthropicCounts,
  isToolResult,
  isToolUse,
} from "./anthropic.ts";
import { addClaudePrompt, isFromHarness } from "./claude-prompts.ts";

const EXIT_CODE = /^(?:Error: )?Exit code (\d+)/;

/** Each method takes a line and returns the steps that it made. */
export class ClaudeAgent {
  readonly builder: Builder;
  /** The calls that ran a subagent. */
  readonly spawns: { callId: string; agentId: string; warn: Warn }[] = [];
  /** By message id: the response's step, then those of the further model calls inside it. */
  readonly responses = new Map<string, { step: OpenStep; sideCalls: OpenStep[] }>();
  /** Compaction steps that still lack their boundary line or their summary, by the boundary's uuid. */
  readonly #compactions = new Map<unknown, OpenStep>();
  #awaitingSummary: OpenStep | undefined;
  /** The model calls since the last `result` line. */
  #turn: OpenStep[] = [];

  constructor(builder: Builder) {
    this.builder = builder;
  }

  /** `isEcho` is for a line that may repeat what another line said under another uuid. */
  addAssistant(line: JsonObject, message: JsonObject, isEcho: boolean): OpenStep[] {
    const { builder } = this;
    const { warn } = builder.context;
    const known = this.responses.get(message.id as string);
    const response = known ?? {
      step: builder.addModelCall(line.timestamp, message.model),
      sideCalls: [],
    };
    const { step, sideCalls } = response;
    if (!known) this.#turn.push(step);
    if (!known && typeof message.id === "string") this.responses.set(message.id, response);

    // Every line of a response repeats its usage, and the early ones may count only part of the output.
    const sideCallsBefore = sideCalls.length;
    const counts = anthropicCounts(message.usage, warn);
    const metrics = counts && toMetrics(counts, warn);
    if (metrics && (metrics.completion_tokens ?? 0) >= (step.metrics?.completion_tokens ?? 0)) {
      step.metrics = metrics;
      addSideCalls(builder, message, line.timestamp, sideCalls);
    }
    for (const block of blocksOf(message.content)) {
      if (!this.#isRepeat(step, asObject(block), isEcho)) addAssistantBlock(builder, step, block);
    }
    const isSynthetic =
      message.model === "<synthetic>" &&
      !step.metrics?.prompt_tokens &&
      !step.metrics?.completion_tokens;
    step.llm_call_count = isSynthetic ? 0 : 1;
    if (isSynthetic) Object.assign(step, { metrics: undefined, reasoning: [] });
    if (line.isApiErrorMessage === true || line.error)
      mark(step, { is_error: true, error: errorText(line.error) });
    const added = sideCalls.slice(sideCallsBefore);
    return known ? added : [step, ...added];
  }

  #isRepeat(step: OpenStep, block: JsonObject, isEcho: boolean): boolean {
    if (isToolUse(block)) return Boolean(block.id) && step.calls.some(({ id }) => id === block.id);
    if (!isEcho) return false;
    if (isToolResult(block)) return this.builder.resultOf(block.tool_use_id) !== undefined;
    if (block.type === "thinking") return step.reasoning.includes(block.thinking as string);
    return block.type === "text" && step.parts.some(({ text }) => text === block.text);
  }

  addUser(line: JsonObject, content: unknown, isEcho: boolean): OpenStep[] {
    const { builder } = this;
    const blocks = blocksOf(content);
    const others: unknown[] = [];
    let agentId = asString(asObject(line.toolUseResult ?? line.tool_use_result).agentId);
    for (const item of blocks) {
      const block = asObject(item);
      if (!isToolResult(block)) others.push(item);
      else if (!isEcho || !builder.resultOf(block.tool_use_id)) {
        const result = addToolResult(builder, block, line.timestamp);
        if (result.extra?.is_error) markExitCode(result, EXIT_CODE);
        const callId = asString(block.tool_use_id) ?? "";
        if (agentId) this.spawns.push({ callId, agentId, warn: builder.context.warn });
        agentId = undefined;
      }
    }
    if (others.length === 0 && blocks.length > 0) return [];
    const steps = addClaudePrompt(builder, line.timestamp, others, isFromHarness(line));
    return isEcho ? steps.filter((step) => !this.#dropIfSaid(step)) : steps;
  }

  #dropIfSaid(step: OpenStep): boolean {
    const { steps } = this.builder;
    const text = step.parts[0]?.text;
    return (
      [...steps].some((other) => other !== step && other.parts[0]?.text === text) &&
      steps.delete(step)
    );
  }

  /** A boundary line and the summary line under it make one step, whichever comes first. */
  addCompaction(line: JsonObject): OpenStep[] {
    const { builder } = this;
    const isSummary = line.isCompactSummary === true;
    const boundaryId = asString(isSummary ? line.parentUuid : line.uuid);
    const partner =
      this.#compactions.get(boundaryId) ?? (isSummary ? this.#awaitingSummary : undefined);
    const step = partner ?? builder.addCompaction(line.timestamp, "");
    if (partner) this.#compactions.delete(boundaryId);
    else if (boundaryId !== undefined) this.#compactions.set(boundaryId, step);
    this.#awaitingSummary = isSummary || partner ? undefined : step;
    if (isSummary)
      step.results = [
        { content: joinParts(readParts(asObject(line.message).content, builder.context)) },
      ];
    else builder.addContent(step, line.content);
    return [step];
  }

  /** A system line without text or errors is bookkeeping, such as the duration of a turn. */
  addNotice(line: JsonObject): OpenStep[] {
    const errors = [line.error, ...asArray(line.hookErrors)].flatMap(
      (error) => errorText(error) ?? [],
    );
    const texts = [...(typeof line.content === "string" ? [line.content] : []), ...errors];
    if (texts.length === 0) return [];
    const is_error = errors.length > 0 || line.level === "error" || undefined;
    const extra = compact({ subtype: asString(line.subtype), is_error });
    return [this.builder.addStep("system", line.timestamp, texts, { extra })];
  }

  /** The line that ends each turn of `--output-format stream-json`. */
  addTurnResult(line: JsonObject): OpenStep[] {
    const { builder } = this;
    const { warn } = builder.context;
    const calls = this.#turn.flatMap(({ metrics }) => metrics ?? []);
    const last = calls.at(-1);
    const usage = asObject(line.usage);
    if (last) {
      // Assistant lines are written before their output is counted, so only this line has the sum.
      const counted = calls.reduce((sum, call) => sum + (call.completion_tokens ?? 0), 0);
      const missing = readCount(usage.output_tokens, warn) - counted;
      if (missing > 0) {
        last.completion_tokens = (last.completion_tokens ?? 0) + missing;
        last.extra = { ...last.extra, rest_of_turn_output_tokens: missing };
      }
    } else if (this.#turn.length === 0 && (usage.input_tokens || usage.output_tokens)) {
      const step = builder.addModelCall(line.timestamp, undefined, anthropicCounts(usage, warn));
      step.llm_call_count = readCount(line.num_turns, warn) || 1;
      builder.addContent(step, line.result);
    }
    this.#turn = [];
    const cost = readCost(line.total_cost_usd);
    if (cost) builder.header.totals = { total_cost_usd: cost };
    const errors = asArray(line.errors).map(errorText);
    const subtype = asString(line.subtype);
    if (errors.length === 0 && line.is_error !== true && !subtype?.startsWith("error")) return [];
    const text = errors.length > 0 ? errors : (line.result ?? line.subtype);
    const extra = compact({ is_error: true, subtype });
    return [builder.addStep("system", line.timestamp, text, { extra })];
  }
}
