import { capForModel } from "./cap.ts";
import type { ReadOnlyChildErrorCode } from "./errors.ts";
import type { BudgetName, ChildUsage, Progress } from "./events.ts";

/** Plain JSON for the parent's code, with no transcript or tool output. */
export interface ChildStructured {
  success: boolean;
  /** The same text as `prose`. */
  summary: string;
  scratchPath: string | null;
  /** The size of the whole answer, and of the part that `prose` shows. */
  bytesTotal: number;
  bytesShown: number;
  truncated: boolean;
  /** Of the scratch file. On success only. */
  sha256?: string;
  /** On failure only, like `error`. */
  code?: ReadOnlyChildErrorCode;
  error?: string;
  usage: ChildUsage;
  /** Model turns. */
  steps: number;
  toolCalls: number;
  /** The budget that made the child wrap up early, if one did. */
  limitReached?: BudgetName;
  /** Where the unfinished answer of a failed child was saved, if there was one. */
  partialPath?: string;
}

export interface ChildHandoff {
  success: boolean;
  /** For the parent model: never more than `modelVisibleCap` bytes. */
  prose: string;
  structured: ChildStructured;
  /** The absolute path of the whole answer, or `null` on failure. */
  scratchPath: string | null;
}

export interface Failure {
  code: ReadOnlyChildErrorCode;
  message: string;
  hadStarted: boolean;
  partialPath: string | undefined;
}

function toHandoff(
  outcome: Omit<ChildStructured, keyof Progress>,
  { usage, steps, toolCalls, limitReached }: Progress,
): ChildHandoff {
  const structured = {
    ...outcome,
    usage: { ...usage },
    steps,
    toolCalls,
    ...(limitReached && { limitReached }),
  };
  return {
    success: outcome.success,
    prose: outcome.summary,
    structured,
    scratchPath: outcome.scratchPath,
  };
}

export function successHandoff(
  answer: string,
  saved: { path: string; sha256: string },
  cap: number,
  progress: Progress,
): ChildHandoff {
  const { limitReached } = progress;
  const firstLine = limitReached
    ? `[Limit reached (${limitReached}): these findings may be incomplete.]\n`.slice(0, cap)
    : "";
  const { shown, ...sizes } = capForModel(answer, cap - firstLine.length, saved.path);
  return toHandoff(
    {
      success: true,
      summary: firstLine + shown,
      scratchPath: saved.path,
      ...sizes,
      sha256: saved.sha256,
    },
    progress,
  );
}

function describeFailure({ code, message, hadStarted }: Failure): { prose: string; error: string } {
  if (code === "aborted") {
    return {
      prose: `The child was aborted ${hadStarted ? "while it was running" : "before it started"}.`,
      error: code,
    };
  }
  if (code === "scratch-verify")
    return { prose: "The child's saved answer did not read back whole.", error: code };
  return { prose: `The child failed: ${message}`, error: message };
}

export function failureHandoff(failure: Failure, cap: number, progress: Progress): ChildHandoff {
  const { code, partialPath } = failure;
  const { prose, error } = describeFailure(failure);
  const outcome = {
    success: false,
    summary: capForModel(prose, cap).shown,
    scratchPath: null,
    bytesTotal: 0,
    bytesShown: 0,
    truncated: false,
    code,
    error: capForModel(error, cap).shown,
    ...(partialPath && { partialPath }),
  };
  return toHandoff(outcome, progress);
}
