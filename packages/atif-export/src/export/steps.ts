/** Turns one entry of the timeline into a step. */
import { type CallDraft, parseArguments, type StepDraft, truncationFlags } from "../draft.ts";
import { boundJson } from "../json/bound-json.ts";
import { type Bounded, boundText } from "../json/bound-text.ts";
import { digestJson } from "../json/digest.ts";
import { mergeExact, parseExact } from "../json/exact.ts";
import { compact, type JsonObject, requireShallow } from "../json/value.ts";
import { isFailedStatus } from "../stats.ts";
import type { Warn } from "../warnings.ts";
import type { Options } from "./options.ts";
import { compareToolSteps } from "./order.ts";
import type { ToolStep } from "./records.ts";
import type { Entry, WarnAbout, Work } from "./timeline.ts";
import { toMetrics, type Usage } from "./usage.ts";

function boundContent(what: string, value: unknown, options: Options, warn: Warn): Bounded {
  const limit = options.limits.contentBytes;
  const bounded = typeof value === "string" ? boundText(value, limit) : boundJson(value, limit);
  if (bounded.originalBytes !== undefined) {
    warn("content_truncated", `Cut ${what} from ${bounded.originalBytes} bytes to fit ${limit}.`);
  }
  return bounded;
}

function toCall(step: ToolStep, options: Options, warn: Warn): CallDraft {
  const { contentBytes, argumentBytes } = options.limits;
  const parsed = parseArguments(step.rawArguments, warn, contentBytes);
  const outcome = step.result ?? step.error;
  const digest = (value: unknown): string | undefined =>
    options.computeDigests && value != null ? digestJson(value) : undefined;

  const bounded = Number.isFinite(argumentBytes)
    ? boundJson(parsed.arguments, argumentBytes)
    : undefined;
  const cutFrom = bounded?.originalBytes;
  if (cutFrom !== undefined) {
    warn("arguments_truncated", `Cut arguments from ${cutFrom} bytes to fit ${argumentBytes}.`);
  }
  const content = boundContent("a tool result", outcome ?? "", options, warn);
  const isReadable = parsed.extra.arguments_state === undefined;
  return {
    id: step.callId,
    name: step.toolName,
    arguments: bounded && cutFrom ? (parseExact(bounded.text) as JsonObject) : parsed.arguments,
    extra: {
      argument_digest: step.argumentDigest ?? digest(isReadable ? parsed.arguments : undefined),
      status: step.status,
      module_id: step.moduleId,
      executor_id: step.executorId,
      ...requireShallow({ executor_disclosure: step.executorDisclosure }),
      ...parsed.extra,
      ...truncationFlags(cutFrom),
    },
    results: [
      {
        content: content.text,
        extra: {
          status: step.status,
          // An error is a failure, also where the host's status does not say so.
          is_error: (step.error != null && !isFailedStatus(step.status)) || undefined,
          outcome_digest: step.outcomeDigest ?? digest(outcome),
          ...truncationFlags(content.originalBytes),
        },
      },
    ],
    warn,
  };
}

function messageExtra(entry: Entry): JsonObject {
  if (entry.message) {
    const { modality, interrupted, status, role, voiceSessionId } = entry.message;
    return {
      surface: modality,
      interrupted,
      message_status: status === "complete" ? undefined : status,
      voice_session_id: role === "user" && modality === "voice" ? voiceSessionId : undefined,
      details_omitted: entry.detailsOmitted || undefined,
    };
  }
  const { kind, record } = entry.work;
  if (kind === "turn") return { surface: "text" };
  return {
    surface: "voice",
    interrupted: record.status === "interrupted",
    tool_only_response: record.toolSteps.length > 0 || undefined,
  };
}

function callCount(work: Work, usage: Usage | undefined, warn: Warn): number | null | undefined {
  if (work.kind === "voice") return 1;
  const count = work.record.receipt?.providerCallCount;
  if (count !== 0 || !usage) return count;
  warn("usage_adjusted", "providerCallCount is 0 but there is usage; left out llm_call_count.");
  return undefined;
}

export function toStep(
  entry: Entry,
  usage: Usage | undefined,
  options: Options,
  warnAbout: WarnAbout,
): StepDraft {
  const { message, work } = entry;
  const text = message?.content ?? "";
  const content = boundContent("a message", text, options, warnAbout(message?.id));
  const extra = messageExtra(entry);
  const step: StepDraft = {
    timestamp: (message ?? work?.record)?.createdAt,
    source: message && message.role !== "assistant" ? message.role : "agent",
    message: content.text,
  };
  let cutFrom = content.originalBytes;

  if (work) {
    const warn = warnAbout(work.record.id);
    step.model_name = work.kind === "turn" ? work.record.receipt?.modelId : work.session.modelId;
    step.calls = work.record.toolSteps
      .toSorted(compareToolSteps)
      .map((toolStep) => toCall(toolStep, options, warn));
    step.metrics = usage && toMetrics(usage);
    step.llm_call_count = callCount(work, usage, warn);
    extra[work.kind === "turn" ? "turn_status" : "response_status"] = work.record.status;
    if (work.kind === "turn" && work.record.errorMessage != null) {
      const error = boundContent("a turn's error", work.record.errorMessage, options, warn);
      extra.turn_error = error.text;
      cutFrom ??= error.originalBytes;
    }
  }

  step.extra = compact({ ...extra, ...truncationFlags(cutFrom) });
  if (message?.extra) step.extra = mergeExact(message.extra, step.extra);
  if (work?.record.extra) step.extra = mergeExact(work.record.extra, step.extra);
  return step;
}
