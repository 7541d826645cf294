/** What went wrong in a step or call, as importers, the exporter and Harbor record it in `extra`. */
import type { Step } from "@benchwork/atif-export";
import type { Tone } from "../ui/feedback.tsx";

export interface Mark {
  kind: "failed" | "aborted" | "undone" | "copied" | "plain";
  text: string;
}

export const TONES: Record<Mark["kind"], Tone> = {
  failed: "bad",
  aborted: "warn",
  undone: "warn",
  copied: "",
  plain: "",
};

const FAILED_STATUS = /error|fail|time.?out|timed|died|crash|denied/i;
const ABORTED_STATUS = /interrupt|cancel|abort/i;

export function outcomeMarks(extra: Step["extra"], failure: string): Mark[] {
  const { is_error, tool_result_is_error, exit_code: code, interrupted, turn_error } = extra ?? {};
  const status = String(
    extra?.status ?? extra?.turn_status ?? extra?.response_status ?? extra?.message_status ?? "",
  );
  const hasCode = typeof code === "number";
  const marks: Mark[] = [];
  if (hasCode) marks.push({ kind: code === 0 ? "plain" : "failed", text: `exit ${code}` });
  if (interrupted || ABORTED_STATUS.test(status)) marks.push({ kind: "aborted", text: "aborted" });
  else if (status === "unknown") marks.push({ kind: "aborted", text: "outcome unknown" });
  else if (FAILED_STATUS.test(status)) marks.push({ kind: "failed", text: status });
  else if ((is_error || tool_result_is_error || turn_error) && !(hasCode && code !== 0))
    marks.push({ kind: "failed", text: failure });
  return marks;
}

export function stepMarks({ extra, is_copied_context }: Step): Mark[] {
  const marks = outcomeMarks(extra, "error");
  if (extra?.rolled_back) marks.push({ kind: "undone", text: "undone" });
  if (extra?.left_notebook) marks.push({ kind: "plain", text: "since edited or removed" });
  if (is_copied_context) marks.push({ kind: "copied", text: "copied context" });
  if (extra?.context_management) marks.push({ kind: "plain", text: "compaction" });
  return marks;
}
