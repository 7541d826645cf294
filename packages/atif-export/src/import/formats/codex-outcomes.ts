/** How a Codex tool call ended: its output may say, or an event before or after it. */
import type { ResultDraft } from "../../draft.ts";
import { type JsonObject, parseIfJson } from "../../json/value.ts";
import { type Builder, markResult } from "../builder.ts";
import { errorText } from "../content.ts";
import { asArray, asObject, asString } from "../fields.ts";

const HEADER = /^((?:[^\n]{0,200}\n){1,8}?)Output:/;
const EXIT_LINE = /^(?:Exit code:|Process exited with code) (-?\d+)\r?$/m;

export function exitCodeIn({ content }: ResultDraft): unknown {
  const text = asString(content) ?? "";
  if (text.startsWith("{") && text.includes('"exit_code"'))
    return asObject(asObject(parseIfJson(text)).metadata).exit_code;
  // Only above `Output:`, because the command may print such a line too.
  const code = EXIT_LINE.exec(HEADER.exec(text)?.[1] ?? "")?.[1];
  return code === undefined ? undefined : Number(code);
}

/** The `exec` tool runs a script, and its output starts by saying whether that threw. */
export const isFailedScript = ({ content }: ResultDraft): boolean =>
  /^Script failed\r?\nWall time /.test((Array.isArray(content) ? content[0]?.text : content) ?? "");

/** The commands of a script have ids of their own, so their failures go to the script's call. */
export class Scripts {
  readonly #running = new Map<unknown, string>();
  #latest: unknown;

  start({ name, call_id, input }: JsonObject): void {
    if (name !== "exec" && name !== "wait") return;
    this.#running.set(call_id, asString(input) ?? "");
    this.#latest = call_id;
  }

  end({ call_id }: JsonObject): void {
    this.#running.delete(call_id);
  }

  /** The outcome of an event, unless it is that of a script's command that went well. */
  outcomeOf(event: JsonObject): Outcome[] {
    const outcome = outcomeOf(event);
    if (!asString(outcome.callId)?.startsWith("exec-")) return [outcome];
    if (!outcome.failed) return [];
    const command = JSON.stringify(asString(asArray(event.command).at(-1)) ?? "").slice(1, -1);
    const running = [...this.#running];
    const [callId = this.#latest] =
      running.find(([, script]) => script.includes(command)) ?? running.at(-1) ?? [];
    return [{ ...outcome, callId }];
  }
}

export interface Outcome {
  callId: unknown;
  failed: boolean;
  exitCode: unknown;
  /** Kept only for a failure, in case the log ends before the call's output. */
  output: unknown;
}

function outcomeOf(event: JsonObject): Outcome {
  const { Ok: answer = event.result, Err: error = errorText(event.error) } = asObject(event.result);
  const failed =
    Boolean(event.exit_code || error) ||
    event.success === false ||
    event.status === "failed" ||
    event.status === "declined" ||
    asObject(answer).isError === true;
  const output = failed
    ? (error ?? event.aggregated_output ?? event.stderr ?? asObject(answer).content)
    : undefined;
  return { callId: event.call_id ?? event.id, failed, exitCode: event.exit_code, output };
}

export function applyOutcome(
  builder: Builder,
  { callId, failed, exitCode, output }: Outcome,
): void {
  const result =
    builder.resultOf(callId) ??
    (failed && builder.hasCall(callId) ? builder.addResult(callId, output) : undefined);
  if (result) markResult(result, failed, exitCode);
}
