import { buildSteps } from "../draft.ts";
import { AtifExportError, describeValue } from "../errors.ts";
import { compact, nonEmpty, requireShallow } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { maskData } from "../redact/mask.ts";
import type { Agent, Trajectory } from "../schema.ts";
import type { Warning } from "../warnings.ts";
import { checkOwnership, checkRecordIds } from "./integrity.ts";
import { type ExportTrajectoryOptions, exportOptionsSchema, type Options } from "./options.ts";
import { type ConversationRecords, recordsSchema } from "./records.ts";
import { toStep } from "./steps.ts";
import { buildTimeline, usageOf, type WarnAbout } from "./timeline.ts";
import { createUsageReader, finalMetrics, recordedUsage } from "./usage.ts";

export interface ExportResult {
  trajectory: Trajectory;
  warnings: Warning[];
  /** How many credentials were replaced. */
  masked: number;
}

function toAgent({ name, version, modelName, tools }: Options["agent"]): Agent {
  const definitions = tools.map(({ name, description, inputSchema: parameters }) =>
    requireShallow({ type: "function", function: compact({ name, description, parameters }) }),
  );
  return compact({ name, version, model_name: modelName, tool_definitions: nonEmpty(definitions) });
}

function defaultNotes({ limits, totals }: Options): string {
  return [
    "Typed and voice messages are merged by time, one step each; an agent step holds all the model and tool calls of its turn.",
    Number.isFinite(limits.contentBytes)
      ? `Content over ${limits.contentBytes} bytes is cut and flagged in extra.truncated.`
      : "Content is not cut.",
    totals === "steps"
      ? "Totals add up the steps shown."
      : "Totals are all that the store counted, steps left out included.",
  ].join(" ");
}

/** Turns a stored conversation into a trajectory that passes strict validation. */
export function exportTrajectory(
  conversationRecords: ConversationRecords,
  exportOptions: ExportTrajectoryOptions = {},
): ExportResult {
  checkOwnership(conversationRecords ?? {});
  const given = {
    options: parseInput(exportOptionsSchema, exportOptions, "invalid_options"),
    records: parseInput(recordsSchema, conversationRecords, "invalid_records"),
  };
  checkRecordIds(given.records);
  // Masked first, because a cut could leave most of a key, and a digest could give away a password.
  const { data, masked } = maskData(given, given.options.mask);
  const { options, records } = data;

  const warnings: Warning[] = [];
  const warnAbout: WarnAbout = (recordId) => (code, message) => {
    warnings.push(compact({ code, message, recordId }));
  };
  for (const key of Object.keys(conversationRecords).sort()) {
    // A misspelt list would otherwise vanish, with its calls and tokens.
    if (Object.hasOwn(records, key) || !Array.isArray(Object(conversationRecords)[key])) continue;
    warnAbout()("record_skipped", `${describeValue(key)} is not messages, turns or voiceSessions.`);
  }
  const readUsage = createUsageReader(warnAbout);
  const timeline = buildTimeline(records, options.limits, warnAbout);
  const stepUsage = timeline.entries.map(
    ({ work }) => work && readUsage(usageOf(work), work.record.id),
  );
  const drafts = timeline.entries.map((entry, index) =>
    toStep(entry, stepUsage[index], options, warnAbout),
  );
  if (drafts.length === 0) {
    if (!options.allowEmpty) {
      const message =
        "The conversation is empty, and ATIF needs a step. Set allowEmpty for a placeholder.";
      throw new AtifExportError("empty_conversation", message);
    }
    drafts.push({ source: "system", message: "", extra: { placeholder: true } });
    warnAbout()("placeholder_step", "The conversation is empty; wrote a placeholder step.");
  }

  const id = records.conversation.id.toWellFormed();
  const usages = { steps: stepUsage, recorded: recordedUsage(records, readUsage) };
  const trajectory: Trajectory = {
    schema_version: options.schemaVersion,
    session_id: id,
    trajectory_id: id,
    agent: toAgent(options.agent),
    steps: buildSteps(drafts),
    notes: options.notes ?? defaultNotes(options),
    final_metrics: finalMetrics(usages, options.totals, drafts.length, warnAbout()),
    extra: compact({
      exporter: options.exporterId,
      scope: options.scope,
      exported_at: options.exportedAt,
      messages_truncated: timeline.messagesTruncated,
      voice_sessions_truncated: timeline.voiceSessionsTruncated,
    }),
  };
  return { trajectory, warnings, masked };
}
