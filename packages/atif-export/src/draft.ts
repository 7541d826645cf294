/** Steps as the exporter and the importers collect them, before ids and key order are settled. */
import { describeValue } from "./errors.ts";
import { boundJson } from "./json/bound-json.ts";
import { boundText } from "./json/bound-text.ts";
import { parseExact, toJsonData } from "./json/exact.ts";
import { compact, isObject, type JsonObject, nonEmpty } from "./json/value.ts";
import type { ObservationResult, Step, ToolCall } from "./schema.ts";
import type { Warn } from "./warnings.ts";

export type ResultDraft = Omit<ObservationResult, "source_call_id">;

export interface CallDraft {
  /** May be empty or repeat. */
  id: string;
  name: string;
  arguments: JsonObject;
  extra: JsonObject;
  results: ResultDraft[];
  warn: Warn;
}

export interface StepDraft extends Omit<Step, "step_id" | "tool_calls" | "observation"> {
  calls?: CallDraft[];
  /** Results that answer no call. */
  results?: ResultDraft[];
}

export interface ParsedArguments {
  arguments: JsonObject;
  /** Says why `arguments` is empty, when the model wrote something else. */
  extra: JsonObject;
}

export function truncationFlags(originalBytes: number | undefined): JsonObject | undefined {
  return originalBytes === undefined
    ? undefined
    : { truncated: true, original_bytes: originalBytes };
}

/** Reads a call's arguments from JSON text, or from a value that a log already holds parsed. */
export function parseArguments(
  raw: unknown,
  warn: Warn,
  rawLimit = Number.POSITIVE_INFINITY,
): ParsedArguments {
  let state = "not_object";
  let value = raw;
  if (raw == null || raw === "") state = "missing";
  else if (typeof raw === "string") {
    try {
      value = toJsonData(parseExact(raw));
    } catch {
      // Text nested past the limit lands here too: one bad call must not cost the whole run.
      state = "invalid";
    }
  }
  if (isObject(value)) return { arguments: value, extra: {} };
  warn("arguments_unreadable", `A call's arguments are ${state.replace("_", " an ")}; wrote {}.`);
  if (state === "missing") return { arguments: {}, extra: { arguments_state: state } };
  const { text, originalBytes } =
    typeof raw === "string" ? boundText(raw, rawLimit) : boundJson(raw, rawLimit);
  const extra = { arguments_state: state, raw_arguments: text, ...truncationFlags(originalBytes) };
  return { arguments: {}, extra };
}

/** Gives each call an id of its own. The first use of an id keeps it. */
function createIdSource(drafts: readonly StepDraft[]): (id: string) => string {
  const nextSuffix = new Map<string, number>();
  // Starts with every given id, so that a new one never takes the name of a later call.
  const taken = new Set<string>();
  for (const { calls = [] } of drafts) for (const { id } of calls) taken.add(id);
  return (id) => {
    let suffix = nextSuffix.get(id) ?? 1;
    let unique = id;
    if (id === "" || suffix > 1) {
      while (taken.has(`${id || "call"}_${suffix}`)) suffix++;
      unique = `${id || "call"}_${suffix}`;
      taken.add(unique);
    }
    nextSuffix.set(id, suffix + 1);
    return unique;
  };
}

function toResult(draft: ResultDraft, callId?: string, originalId?: string): ObservationResult {
  return compact({
    source_call_id: callId,
    content: draft.content,
    subagent_trajectory_ref: draft.subagent_trajectory_ref,
    extra: nonEmpty(compact({ ...draft.extra, original_call_id: originalId })),
  });
}

export function buildSteps(drafts: readonly StepDraft[]): Step[] {
  const uniqueId = createIdSource(drafts);
  return drafts.map((draft, index) => {
    const calls: ToolCall[] = [];
    const results = draft.results?.map((result) => toResult(result)) ?? [];
    for (const call of draft.calls ?? []) {
      const id = uniqueId(call.id);
      const originalId = id === call.id ? undefined : call.id;
      if (originalId !== undefined) {
        const message = `Call id ${describeValue(originalId)} is empty or taken; wrote ${describeValue(id)}.`;
        call.warn("call_id_renamed", message);
      }
      const extra = nonEmpty(compact({ ...call.extra, original_call_id: originalId }));
      calls.push(
        compact({ tool_call_id: id, function_name: call.name, arguments: call.arguments, extra }),
      );
      for (const result of call.results) results.push(toResult(result, id, originalId));
    }
    return compact({
      step_id: index + 1,
      timestamp: draft.timestamp,
      source: draft.source,
      model_name: draft.model_name,
      reasoning_effort: draft.reasoning_effort,
      message: draft.message,
      reasoning_content: draft.reasoning_content,
      tool_calls: calls.length > 0 ? calls : undefined,
      observation: results.length > 0 ? { results } : undefined,
      metrics: draft.metrics,
      is_copied_context: draft.is_copied_context,
      llm_call_count: draft.llm_call_count,
      extra: draft.extra && nonEmpty(draft.extra),
    });
  });
}
