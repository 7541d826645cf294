/** A result counts only its own call. The history before it is messages, which state no usage. */
import { append } from "../../append.ts";
import type { JsonObject } from "../../json/value.ts";
import { blocksOf } from "../content.ts";
import { asObject, asObjects, asString } from "../fields.ts";

/** What a reply has in common as a step and as a message: its calls, or else its text. */
function replyKey({ content, text, toolCalls }: JsonObject): string {
  const parts = content === undefined ? [text, ...asObjects(toolCalls)] : blocksOf(content);
  const ids = new Set(parts.flatMap((part) => asString(asObject(part).toolCallId) ?? []));
  if (ids.size > 0) return JSON.stringify([...ids].sort());
  return parts
    .map((part) => asString(part) ?? (asObject(part).type === "text" ? asObject(part).text : ""))
    .join("");
}

/**
 * Gives each earlier step's usage to the message that it became. A step that is no longer in the
 * history is returned as `dropped`, since its tokens were spent all the same.
 */
export function withEarlierUsage(
  history: JsonObject[],
  earlierSteps: JsonObject[],
): { messages: JsonObject[]; dropped: JsonObject[] } {
  const waiting = new Map<string, JsonObject[]>();
  for (const step of earlierSteps) append(waiting, replyKey(step), step);
  const dropped = new Set(earlierSteps);
  // From the end, because a history loses its oldest messages first.
  const messages = history.toReversed().map((message) => {
    const step = message.role === "assistant" ? waiting.get(replyKey(message))?.pop() : undefined;
    if (!step) return message;
    dropped.delete(step);
    const { modelId, timestamp } = asObject(step.response);
    const { usage, providerMetadata } = step;
    return { ...message, usage, providerMetadata, modelId, timestamp };
  });
  return { messages: messages.reverse(), dropped: [...dropped] };
}
