/** Imports a list of messages that the caller holds already parsed. */
import * as z from "zod";
import { AtifExportError } from "../errors.ts";
import { toJsonData } from "../json/exact.ts";
import { parseInput } from "../parse-input.ts";
import { type ChatFormat, ChatReader, roleOf } from "./chat.ts";
import {
  asObject,
  createContext,
  finish,
  type ImportResult,
  importOptionsSchema,
  warnAt,
} from "./context.ts";

const object = z.custom<object>(
  (value) => typeof value === "object" && value !== null,
  "expected an object",
);

const messagesOptionsSchema = importOptionsSchema.extend({
  /** The `usage` of each response, as the API gave it, in the order of the assistant messages. */
  usage: z.array(object.nullish()).readonly().default([]),
  /** The request's `tools`. */
  tools: z.array(object).readonly().optional(),
  /** The request's `system` prompt, where it is not among the messages. */
  system: z.union([z.string(), z.array(object).readonly()]).optional(),
});
const listSchema = z.object({ messages: z.array(z.unknown()) });

export type ImportMessagesOptions = z.input<typeof messagesOptionsSchema>;

function importMessages(
  format: ChatFormat,
  messages: readonly object[],
  options: ImportMessagesOptions,
): ImportResult {
  const { usage, tools, system, ...shared } = parseInput(
    messagesOptionsSchema,
    options,
    "invalid_options",
  );
  parseInput(listSchema, { messages }, "invalid_records");
  const context = createContext(shared);
  const reader = new ChatReader(format, context);
  reader.add(toJsonData({ system, tools, messages: [] }), warnAt(context));
  let responses = 0;
  messages.forEach((value, index) => {
    const message = asObject(value);
    const ownUsage = roleOf(message) === "assistant" ? usage[responses++] : undefined;
    reader.add(
      toJsonData(ownUsage ? { ...message, usage: ownUsage } : message),
      warnAt(context, index + 1),
    );
  });
  if (usage.length > responses) {
    const message = `usage has ${usage.length} entries for ${responses} assistant messages.`;
    throw new AtifExportError("invalid_options", message);
  }
  return finish(reader, format, context);
}

/** Imports the `messages` of OpenAI's Chat Completions API, or of a compatible server. */
export function importOpenAiMessages(
  messages: readonly object[],
  options: ImportMessagesOptions = {},
): ImportResult {
  return importMessages("openai", messages, options);
}

/** Imports the `messages` of Anthropic's Messages API. */
export function importAnthropicMessages(
  messages: readonly object[],
  options: ImportMessagesOptions = {},
): ImportResult {
  return importMessages("anthropic", messages, options);
}
