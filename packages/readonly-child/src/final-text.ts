/** The least that a message needs. This package's, pi's and the AI SDK's messages all fit. */
export interface MessageLike {
  role: string;
  content?: unknown;
}

export function lastAssistantMessage<Message extends MessageLike>(
  messages: readonly Message[],
): Message | undefined {
  return messages.findLast((message) => message?.role === "assistant");
}

/** The text of the last assistant message. An earlier one is a remark, never the answer. */
export function extractFinalAssistantText<Message extends MessageLike>(
  messages: readonly Message[],
): string {
  const content = lastAssistantMessage(messages)?.content;
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return "";
  return content
    .map((part) => (part?.type === "text" && typeof part.text === "string" ? part.text : ""))
    .join("");
}
