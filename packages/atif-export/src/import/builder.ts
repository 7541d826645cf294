/** The one place where steps are collected and become a trajectory. Every importer writes here. */
import { append } from "../append.ts";
import {
  buildSteps,
  type CallDraft,
  parseArguments,
  type ResultDraft,
  type StepDraft,
} from "../draft.ts";
import { describeValue } from "../errors.ts";
import { compact, type JsonObject, nonEmpty, tooDeep } from "../json/value.ts";
import {
  type ContentPart,
  type FinalMetrics,
  MAX_SUBAGENT_DEPTH,
  type Trajectory,
} from "../schema.ts";
import { toTimestamp } from "../time.ts";
import type { Warn } from "../warnings.ts";
import { joinParts, readParts, readToolOutput } from "./content.ts";
import type { Context } from "./context.ts";
import { asString } from "./fields.ts";
import { type Counts, toMetrics } from "./usage.ts";

/** A step that later records may still add to. `parts` and `reasoning` are joined at the end. */
export interface OpenStep extends StepDraft {
  parts: ContentPart[];
  reasoning: string[];
  calls: CallDraft[];
}

/** What a log says about itself. */
export interface Header {
  agentName?: string;
  agentVersion?: string;
  modelName?: string;
  toolDefinitions?: JsonObject[];
  sessionId?: string;
  notes?: string;
  /** Totals that the log states apart from its steps. */
  totals?: FinalMetrics;
  extra?: JsonObject;
}

/** What can be said of a step in any format. These are the keys of its `extra`. */
export interface Marks {
  is_error?: true;
  interrupted?: true;
  rolled_back?: true;
  /** The text of the failure, where the step's message is something else. */
  error?: string;
}

export function mark(step: OpenStep, marks: Marks): void {
  step.extra = { ...step.extra, ...compact(marks) };
}

/** Any exit code but 0 is a failure. */
export function markResult(result: ResultDraft, isError: boolean, exitCode?: unknown): ResultDraft {
  const exit_code = Number.isSafeInteger(exitCode) ? exitCode : undefined;
  const is_error = isError || exit_code ? true : undefined;
  if (is_error || exit_code === 0)
    result.extra = { ...result.extra, ...compact({ is_error, exit_code }) };
  return result;
}

/** Marks a failed result with the exit code that its text states, if it states one. */
export function markExitCode(result: ResultDraft, pattern: RegExp): void {
  markResult(result, true, Number(pattern.exec(asString(result.content) ?? "")?.[1]));
}

/** The calls with one id in the latest step that used it. Some servers give every call one id. */
interface CallGroup {
  step: OpenStep;
  calls: CallDraft[];
  answered: number;
}

/** One agent's steps, with each result joined to its call whichever of the two comes first. */
export class Builder {
  readonly context: Context;
  readonly header: Header = {};
  readonly steps = new Set<OpenStep>();
  readonly subagents = new Map<string, Builder>();
  /** Further conversations that the same log turned out to hold. They all share this list. */
  readonly others: Builder[];
  /** Set in place of steps, when the log is a trajectory already. */
  document: Trajectory | undefined;
  readonly #calls = new Map<string, CallGroup>();
  readonly #orphans = new Map<string, { step: OpenStep; result: ResultDraft; warn: Warn }[]>();
  readonly #links: { callId: string; agentId: string }[] = [];

  constructor(context: Context, others: Builder[] = []) {
    this.others = others;
    this.context = context;
  }

  /** `content` is a string or any vendor's blocks. */
  addStep(
    source: OpenStep["source"],
    time?: unknown,
    content?: unknown,
    fields?: Partial<OpenStep>,
  ): OpenStep {
    const timestamp = toTimestamp(time);
    if (timestamp === undefined && time != null) {
      const message = `${describeValue(time)} is not a time with a zone; left it out.`;
      this.context.warn("invalid_timestamp", message);
    }
    const parts = content === undefined ? [] : readParts(content, this.context);
    const step: OpenStep = { source, timestamp, parts, reasoning: [], calls: [], message: "" };
    this.steps.add(step);
    return fields ? Object.assign(step, fields) : step;
  }

  addModelCall(time: unknown, model: unknown, counts?: Counts): OpenStep {
    const step = this.addStep("agent", time);
    step.model_name = asString(model);
    step.llm_call_count = 1;
    step.metrics = counts && toMetrics(counts, this.context.warn);
    return step;
  }

  /** An error or an aborted turn that is no part of a model call. */
  addFailure(time: unknown, text: unknown, marks: Marks = { is_error: true }): OpenStep {
    return this.addStep("system", time, text, { extra: { ...marks } });
  }

  addCompaction(time: unknown, summary: unknown): OpenStep {
    const step = this.addStep("system", time);
    step.results = [{ content: joinParts(readParts(summary, this.context)) }];
    step.extra = { context_management: { type: "compaction", boundary: "replace" } };
    return step;
  }

  /** A shell command that the person ran, and not the model. */
  addCommand(time: unknown, command: unknown, output: unknown, exitCode: unknown): OpenStep {
    const result = markResult({ content: asString(output) ?? "" }, false, exitCode);
    return this.addStep("system", time, command, { results: [result] });
  }

  /** A user message, of which the harness may have written some parts. Returns its steps. */
  addPrompt(time: unknown, typed: ContentPart[], injected: ContentPart[]): OpenStep[] {
    const steps: OpenStep[] = [];
    if (injected.length > 0) steps.push(this.addStep("system", time, [], { parts: injected }));
    if (typed.length > 0 || injected.length === 0)
      steps.push(this.addStep("user", time, [], { parts: typed }));
    return steps;
  }

  addContent(step: OpenStep, content: unknown): void {
    for (const part of readParts(content, this.context)) step.parts.push(part);
  }

  /** Moves the content of `step` to the end of `into`. */
  mergeSteps(into: OpenStep, step: OpenStep): void {
    for (const part of step.parts) into.parts.push(part);
    for (const text of step.reasoning) into.reasoning.push(text);
    for (const call of step.calls) into.calls.push(call);
    this.steps.delete(step);
  }

  /** `input` is an object or JSON text. `key` is what results will name, where that is not the id. */
  addCall(
    step: OpenStep,
    id: unknown,
    name: unknown,
    input: unknown,
    key = asString(id) ?? "",
  ): void {
    const { warn } = this.context;
    if (!asString(name)) warn("unknown_record", "A tool call names no tool; kept it without one.");
    const call: CallDraft = {
      id: asString(id) ?? "",
      name: asString(name) ?? "",
      ...parseArguments(input, warn),
      results: [],
      warn,
    };
    step.calls.push(call);
    const group = this.#calls.get(key);
    if (group?.step === step) group.calls.push(call);
    else this.#calls.set(key, { step, calls: [call], answered: 0 });
    for (const orphan of this.#orphans.get(key) ?? []) {
      this.steps.delete(orphan.step);
      this.attachResult(key, orphan.result);
    }
    this.#orphans.delete(key);
  }

  /** `output` is text, any vendor's blocks, or any JSON. */
  addResult(callId: unknown, output: unknown, isError = false, time?: unknown): ResultDraft {
    const result = markResult({ content: readToolOutput(output, this.context) }, isError);
    this.attachResult(asString(callId) ?? "", result, time);
    return result;
  }

  attachResult(key: string, result: ResultDraft, time?: unknown): void {
    const group = this.#calls.get(key);
    if (group) {
      group.calls[Math.min(group.answered++, group.calls.length - 1)]?.results.push(result);
      return;
    }
    const step = this.addStep("system", time, [], { results: [result] });
    append(this.#orphans, key, { step, result, warn: this.context.warn });
  }

  hasCall(id: unknown): boolean {
    return this.#calls.has(id as string);
  }

  /** The latest result of the latest call with this id. */
  resultOf(id: unknown): ResultDraft | undefined {
    const orphan = this.#orphans.get(id as string)?.at(-1);
    const call = this.#calls.get(id as string)?.calls.at(-1);
    return orphan?.result ?? call?.results.at(-1);
  }

  /** Says that a call ran a subagent, which `subagents` may or may not come to hold. */
  link(callId: string, agentId: string): void {
    this.#links.push({ callId, agentId });
  }

  startConversation(): Builder {
    const other = new Builder(this.context, this.others);
    this.others.push(other);
    return other;
  }

  /** The trajectory without totals, or `undefined` if there is no step. May be called again later. */
  toTrajectory(parent: Header, id?: string, depth = 0): Trajectory | undefined {
    if (depth > MAX_SUBAGENT_DEPTH) throw tooDeep("The chain of subagents", MAX_SUBAGENT_DEPTH);
    const { agent, schemaVersion, sessionId } = this.context.options;
    const header = { ...parent, ...compact(this.header) };
    const { agentName, agentVersion } = header;
    const inherited = { agentName, agentVersion, sessionId: header.sessionId };
    const children = [...this.subagents].flatMap(
      ([childId, child]) => child.toTrajectory(inherited, childId, depth + 1) ?? [],
    );
    if (this.steps.size === 0) {
      // A subagent's own file has no main agent, so its first agent stands in.
      const [first, ...rest] = children;
      if (first && rest.length > 0) {
        first.subagent_trajectories = [...(first.subagent_trajectories ?? []), ...rest];
      }
      return first;
    }
    this.#finishResults(children);
    for (const step of this.steps) {
      step.message = joinParts(step.parts);
      step.reasoning_content = step.reasoning.filter(Boolean).join("\n") || undefined;
    }
    const steps = buildSteps([...this.steps]);
    return {
      schema_version: this.context.hasAudio ? "ATIF-v1.8" : schemaVersion,
      session_id: sessionId ?? header.sessionId,
      trajectory_id: id ?? sessionId ?? header.sessionId,
      agent: compact({
        name: agent.name ?? agentName ?? "unknown",
        version: agent.version ?? agentVersion ?? "unknown",
        model_name:
          (id === undefined ? agent.modelName : undefined) ??
          header.modelName ??
          steps.find((step) => step.llm_call_count && step.model_name)?.model_name,
        tool_definitions: header.toolDefinitions && nonEmpty(header.toolDefinitions),
      }),
      steps,
      notes: header.notes,
      final_metrics: header.totals,
      extra: header.extra && nonEmpty(compact(header.extra)),
      subagent_trajectories: nonEmpty(children),
    };
  }

  #finishResults(children: Trajectory[]): void {
    for (const [key, orphans] of this.#orphans) {
      for (const { result, warn } of orphans) {
        result.extra = { ...result.extra, original_call_id: key };
        warn("result_without_call", `No call ${describeValue(key)}; its result is a system step.`);
      }
    }
    const embedded = new Map(children.map((child) => [child.trajectory_id, child]));
    for (const { callId, agentId } of this.#links) {
      const result = this.resultOf(callId);
      const child = embedded.get(agentId);
      if (child) child.extra = { parent_call_id: callId, ...child.extra };
      if (!result) continue;
      const others = result.subagent_trajectory_ref?.filter((ref) => ref.trajectory_id !== agentId);
      if (child) result.subagent_trajectory_ref = [...(others ?? []), { trajectory_id: agentId }];
      else result.extra = { ...result.extra, agent_id: agentId };
    }
  }
}
