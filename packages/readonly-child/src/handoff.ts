import { capForModel } from "./cap.ts";
import { type Citation, formatCitation } from "./citations.ts";
import type { ReadOnlyChildErrorCode } from "./errors.ts";
import type { BudgetName, ChildUsage, Progress } from "./events.ts";

/** Plain JSON for the parent's code, with no transcript or tool output. */
export interface ChildStructured<Value = unknown> {
  ok: boolean;
  /** For the parent model: never more than `modelVisibleCap` bytes. */
  prose: string;
  /** The absolute path of the whole answer, or `null` if none was saved. */
  scratchPath: string | null;
  /** If the answer could not be saved: why not, and all of it. */
  unsaved?: { reason: string; answer: string };
  /** The size of the whole answer, and of the part that `prose` shows. */
  bytesTotal: number;
  bytesShown: number;
  truncated: boolean;
  /** Of the scratch file. */
  sha256?: string;
  /** Each `path:line` in the whole answer. */
  citations: Citation[];
  /** On success with a `schema`: the answer as JSON, or its last fenced block, checked against it. */
  value?: Value;
  /** On failure only, like `error`. */
  code?: ReadOnlyChildErrorCode;
  error?: string;
  usage: ChildUsage;
  /** Model turns. */
  steps: number;
  toolCalls: number;
  /** How many credentials were masked in the task and in the tools' results. */
  masked: number;
  /** The budget that made the child wrap up early, if one did. */
  limitReached?: BudgetName;
  /** Where the unfinished answer of a failed child was saved, if there was one. */
  partialPath?: string;
}

/** `structured`, with the fields that most callers need at hand. */
export interface ChildHandoff<Value = unknown>
  extends Pick<ChildStructured<Value>, "ok" | "prose" | "value" | "scratchPath"> {
  structured: ChildStructured<Value>;
}

export interface Failure {
  code: ReadOnlyChildErrorCode;
  message: string;
  hadStarted: boolean;
  partialPath: string | undefined;
}

function toHandoff(
  outcome: Omit<ChildStructured, keyof Progress>,
  { usage, steps, toolCalls, masked, limitReached }: Progress,
): ChildHandoff {
  const structured = {
    ...outcome,
    usage: { ...usage },
    steps,
    toolCalls,
    masked,
    ...(limitReached && { limitReached }),
  };
  return {
    ok: outcome.ok,
    prose: outcome.prose,
    structured,
    scratchPath: outcome.scratchPath,
    ...("value" in outcome && { value: outcome.value }),
  };
}

export interface Answer {
  text: string;
  citations: Citation[];
  value?: unknown;
}

/** Takes at most a quarter of the cap, and names as many citations as fit there. */
function unverifiedNotice(citations: readonly Citation[], cap: number): string {
  const names = citations.filter(({ verified }) => !verified).map(formatCitation);
  for (let count = Math.min(names.length, 50); count >= 0 && names.length > 0; count--) {
    const rest = names.length - count;
    const list = [
      ...names.slice(0, count),
      ...(rest > 0 ? [`${rest} ${count > 0 ? "more" : "in all"}`] : []),
    ];
    const notice = `\n\n[Unverified citations, of lines that the child did not have: ${list.join(", ")}]`;
    if (Buffer.byteLength(notice) <= (count > 0 ? cap / 4 : cap)) return notice.toWellFormed();
  }
  return "";
}

export function successHandoff(
  { text, ...findings }: Answer,
  saved: Pick<ChildStructured, "scratchPath" | "sha256" | "unsaved">,
  cap: number,
  progress: Progress,
): ChildHandoff {
  const { limitReached } = progress;
  const firstLine = limitReached
    ? `[Limit reached (${limitReached}): these findings may be incomplete.]\n`.slice(0, cap)
    : "";
  const room = cap - firstLine.length;
  const lastLine = unverifiedNotice(findings.citations, room);
  const { shown, ...sizes } = capForModel(
    text,
    room - Buffer.byteLength(lastLine),
    saved.scratchPath,
  );
  return toHandoff(
    {
      ok: true,
      prose: firstLine + shown + lastLine,
      ...saved,
      ...sizes,
      ...findings,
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
  return { prose: `The child failed: ${message}`, error: message };
}

export function failureHandoff(failure: Failure, cap: number, progress: Progress): ChildHandoff {
  const { code, partialPath } = failure;
  const { prose, error } = describeFailure(failure);
  const outcome = {
    ok: false,
    prose: capForModel(prose, cap).shown,
    scratchPath: null,
    bytesTotal: 0,
    bytesShown: 0,
    truncated: false,
    citations: [],
    code,
    error: capForModel(error, cap).shown,
    ...(partialPath && { partialPath }),
  };
  return toHandoff(outcome, progress);
}
