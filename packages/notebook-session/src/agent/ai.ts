import { Masker } from "@benchwork/defaults/mask";
import { type AiSdkOptions, type AiSdkTools, toAiSdkTools } from "@benchwork/runtime-registry/ai";
import type { ModelMessage } from "ai";
import type { Notebook } from "../notebook.ts";
import { type AgentTurn, turnsOf } from "../record/turns.ts";
import { createNotebookTools, type NotebookToolOptions } from "./tools.ts";

export { notebookInstructions } from "./describe.ts";

/** The tools for `generateText` and `streamText`. Pass the result to `notebook.record`. */
export function notebookTools(
  notebook: Notebook,
  options: NotebookToolOptions & AiSdkOptions = {},
): AiSdkTools<string> {
  return toAiSdkTools(createNotebookTools(notebook, options), options);
}

function messagesOf({ reply, calls }: AgentTurn): ModelMessage[] {
  const named = calls.map((call) => ({
    call,
    toolCallId: `call-${call.seq}`,
    toolName: call.name,
  }));
  const content = [
    ...(reply?.text.trim() ? [{ type: "text" as const, text: reply.text }] : []),
    ...named.map(({ call: { input }, ...ids }) => ({
      type: "tool-call" as const,
      ...ids,
      input: input instanceof Object ? input : {},
    })),
  ];
  const results = named.map(({ call: { answer }, ...ids }) => ({
    type: "tool-result" as const,
    ...ids,
    output: {
      type: answer?.isError === false ? ("text" as const) : ("error-text" as const),
      value: answer?.text ?? "The call did not finish.",
    },
  }));
  const messages: ModelMessage[] = [
    { role: "assistant", content },
    { role: "tool", content: results },
  ];
  return messages.filter((message) => message.content.length > 0);
}

/**
 * The recorded turns as `messages`, so that the next turn sees them, after a restart too. Figures
 * and reasoning are left out. An event with `extra.tells_agent` goes in as the user's words.
 */
export function conversation(notebook: Notebook, { mask = true } = {}): ModelMessage[] {
  const messages = (turnsOf(notebook.history).get(undefined) ?? []).flatMap(
    (turn): ModelMessage[] => {
      if (turn.type === "agent") return turn.reply ? messagesOf(turn) : [];
      const isSaid =
        (turn.type === "prompt" && turn.kind === "task") ||
        (turn.type === "event" && turn.extra?.tells_agent);
      return isSaid ? [{ role: "user", content: turn.text }] : [];
    },
  );
  return mask ? new Masker().value(messages) : messages;
}
