import {
  buildSteps,
  type CallDraft,
  type ParsedArguments,
  type ResultDraft,
  type StepDraft,
} from "../draft.ts";
import { describeValue } from "../errors.ts";
import { compact, type JsonObject, nonEmpty } from "../json/value.ts";
import type { ContentPart, Trajectory } from "../schema.ts";
import { trajectoryStats } from "../stats.ts";
import type { Warn } from "../warnings.ts";
import { joinParts } from "./content.ts";
import type { Context } from "./context.ts";

/** A step that later lines of the log may still add to. */
export interface OpenStep extends Omit<StepDraft, "message" | "reasoning_content"> {
  parts: ContentPart[];
  reasoning: string[];
  calls: CallDraft[];
}

/** What a log says about itself. */
export interface Header {
  agentName: string;
  agentVersion?: string;
  modelName?: string;
  toolDefinitions?: JsonObject[];
  sessionId?: string;
  /** Set for a subagent; the main trajectory is named after the session. */
  trajectoryId?: string;
  extra?: JsonObject;
}

export function compactionFields(
  summary: string | ContentPart[],
): Pick<OpenStep, "results" | "extra"> {
  return {
    results: [{ content: summary }],
    extra: { context_management: { type: "compaction", boundary: "replace" } },
  };
}

/** The calls with one id in the latest step that used it. Some servers give every call one id. */
interface CallGroup {
  step: OpenStep;
  calls: CallDraft[];
  answered: number;
}

/** One agent's steps, with each result joined to its call whichever of the two comes first. */
export class Thread {
  readonly #steps = new Set<OpenStep>();
  readonly #calls = new Map<string, CallGroup>();
  readonly #orphans = new Map<string, { step: OpenStep; result: ResultDraft; warn: Warn }[]>();

  get isEmpty(): boolean {
    return this.#steps.size === 0;
  }

  addStep(fields: Partial<OpenStep> & Pick<OpenStep, "source">): OpenStep {
    const step: OpenStep = { parts: [], reasoning: [], calls: [], ...fields };
    this.#steps.add(step);
    return step;
  }

  /** Moves the content of `step` to the end of `into`. */
  mergeSteps(into: OpenStep, step: OpenStep): void {
    for (const part of step.parts) into.parts.push(part);
    for (const text of step.reasoning) into.reasoning.push(text);
    for (const call of step.calls) into.calls.push(call);
    this.#steps.delete(step);
  }

  /** `key` is what its results will name, where that is not the id. */
  addCall(
    step: OpenStep,
    call: { id: string; name: string } & ParsedArguments,
    warn: Warn,
    key = call.id,
  ): void {
    if (call.name === "") warn("unknown_record", "A tool call names no tool; kept it without one.");
    const draft: CallDraft = { ...call, results: [], warn };
    step.calls.push(draft);
    const group = this.#calls.get(key);
    if (group?.step === step) group.calls.push(draft);
    else this.#calls.set(key, { step, calls: [draft], answered: 0 });
    for (const orphan of this.#orphans.get(key) ?? []) {
      this.#steps.delete(orphan.step);
      this.addResult(key, orphan.result, undefined, orphan.warn);
    }
    this.#orphans.delete(key);
  }

  addResult(key: string, result: ResultDraft, timestamp: string | undefined, warn: Warn): void {
    const group = this.#calls.get(key);
    if (group) {
      group.calls[Math.min(group.answered++, group.calls.length - 1)]?.results.push(result);
      return;
    }
    const step = this.addStep({ source: "system", timestamp, results: [result] });
    const waiting = this.#orphans.get(key) ?? [];
    waiting.push({ step, result, warn });
    this.#orphans.set(key, waiting);
  }

  toTrajectory(header: Header, context: Context, subagents: Trajectory[] = []): Trajectory {
    for (const [key, orphans] of this.#orphans) {
      for (const { result, warn } of orphans) {
        result.extra = { ...result.extra, original_call_id: key };
        warn("result_without_call", `No call ${describeValue(key)}; its result is a system step.`);
      }
    }
    const steps = buildSteps(
      Array.from(this.#steps, (step) => ({
        ...step,
        message: joinParts(step.parts),
        reasoning_content: step.reasoning.filter(Boolean).join("\n") || undefined,
      })),
    );
    const { agent, schemaVersion, sessionId = header.sessionId } = context.options;
    const isMain = header.trajectoryId === undefined;
    const trajectory: Trajectory = {
      schema_version: context.hasAudio ? "ATIF-v1.8" : schemaVersion,
      session_id: sessionId,
      trajectory_id: header.trajectoryId ?? sessionId,
      agent: compact({
        name: agent.name ?? header.agentName,
        version: agent.version ?? header.agentVersion ?? "unknown",
        model_name:
          (isMain ? agent.modelName : undefined) ??
          header.modelName ??
          steps.find((step) => step.llm_call_count && step.model_name)?.model_name,
        tool_definitions: header.toolDefinitions && nonEmpty(header.toolDefinitions),
      }),
      steps,
      final_metrics: undefined,
      extra: header.extra && nonEmpty(compact(header.extra)),
      subagent_trajectories: nonEmpty(subagents),
    };
    const { promptTokens, completionTokens, cachedTokens } = trajectoryStats(trajectory);
    // A log that states no usage did not use zero tokens.
    const hasUsage = promptTokens + completionTokens > 0;
    trajectory.final_metrics = compact({
      total_prompt_tokens: hasUsage ? promptTokens : undefined,
      total_completion_tokens: hasUsage ? completionTokens : undefined,
      total_cached_tokens: cachedTokens || undefined,
      total_steps: steps.length,
    });
    return compact(trajectory);
  }
}
