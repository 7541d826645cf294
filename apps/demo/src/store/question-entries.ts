// How a question's calls and answer stand in a session's record.
import type { Draft } from "@benchwork/notebook-session";
import { type ChildStructured, readFullAnswer } from "@benchwork/readonly-child";

/** Arguments that are no JSON, or whose digits a number might round, stay the text that they were. */
export function inputOf(text: string): unknown {
  try {
    return /\d{16}/.test(text) ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** `model` is `null` for the keyword searcher. */
export async function replyOf(
  answer: ChildStructured,
  model: string | null,
  place: Pick<Draft<"reply">, "thread" | "calls">,
): Promise<Draft<"reply">> {
  const whole = answer.ok ? await readFullAnswer(answer).catch(() => undefined) : undefined;
  const { inputTokens, outputTokens, cachedInputTokens } = answer.usage;
  return {
    type: "reply",
    ...place,
    text: whole ?? answer.prose,
    model: model ?? undefined,
    requests: model ? Math.max(1, answer.steps) : 0,
    usage: { inputTokens, outputTokens, cachedInputTokens },
    extra: {
      answered_by: model ?? "keyword searcher (not an LLM)",
      turn_status: answer.code,
      turn_error: answer.error,
      truncated: (answer.truncated && whole === undefined) || undefined,
      answer,
    },
  };
}
