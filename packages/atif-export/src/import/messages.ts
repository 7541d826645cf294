/** Imports messages and results that the caller holds as objects. */
import * as z from "zod";
import { AtifExportError } from "../errors.ts";
import { toJsonData } from "../json/exact.ts";
import type { JsonObject } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { Builder } from "./builder.ts";
import { Context, importOptionsSchema } from "./context.ts";
import { asObject, asObjects } from "./fields.ts";
import { finish } from "./finish.ts";
import { toPlainMessage, toPlainStep } from "./formats/ai-sdk-objects.ts";
import { withEarlierUsage } from "./formats/ai-sdk-turns.ts";
import { roleOf } from "./formats/chat.ts";
import type { ImportResult } from "./import.ts";
import { IMPORTERS } from "./importers.ts";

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

const resultOptionsSchema = importOptionsSchema.extend({
  /** A result does not hold what was asked, so pass these three as you passed them to the SDK. */
  system: z.union([z.string(), object]).optional(),
  prompt: z.union([z.string(), z.array(object).readonly()]).optional(),
  messages: z.array(object).readonly().optional(),
});

export type ImportMessagesOptions = z.input<typeof messagesOptionsSchema>;
export type ImportAiSdkOptions = z.input<typeof resultOptionsSchema>;

function importMessages(
  format: "openai" | "anthropic" | "ai-sdk",
  messages: readonly object[],
  options: ImportMessagesOptions,
): ImportResult {
  const settings = parseInput(messagesOptionsSchema, options, "invalid_options");
  const { usage, tools, system } = settings;
  parseInput(listSchema, { messages }, "invalid_records");
  const context = new Context(settings);
  const builder = new Builder(context);
  const reader = IMPORTERS[format].read(builder);
  reader.add(toJsonData({ system, tools, messages: [] }));
  let responses = 0;
  messages.forEach((value, index) => {
    const message = asObject(value);
    const ownUsage = roleOf(message) === "assistant" ? usage[responses++] : undefined;
    context.moveTo(index + 1);
    const plain = format === "ai-sdk" ? toPlainMessage(message) : message;
    reader.add(toJsonData(ownUsage ? { ...plain, usage: ownUsage } : plain));
  });
  if (usage.length > responses) {
    const message = `usage has ${usage.length} entries for ${responses} assistant messages.`;
    throw new AtifExportError("invalid_options", message);
  }
  return { ...finish(builder, format), format };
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

/** Imports the AI SDK's `ModelMessage`s or `UIMessage`s. */
export function importAiSdkMessages(
  messages: readonly object[],
  options: ImportMessagesOptions = {},
): ImportResult {
  return importMessages("ai-sdk", messages, options);
}

/** What `generateText` or `streamText` returned. */
export interface AiSdkResult {
  steps: readonly object[] | PromiseLike<readonly object[]>;
  consumeStream?(): unknown;
}

async function stepsOf(result: AiSdkResult): Promise<JsonObject[]> {
  // Before version 5, a stream that nobody reads never ends.
  await result?.consumeStream?.();
  const schema = z.object({ steps: z.array(object) });
  const { steps } = parseInput(schema, { steps: await result?.steps }, "invalid_records");
  return steps.map(toPlainStep);
}

/** From version 7, the results of calls that were approved since the last request are in no step. */
async function approvedResults(result: AiSdkResult): Promise<JsonObject[]> {
  const [first] = asObjects(await asObject(result).responseMessages);
  return first?.role === "tool" ? [toPlainMessage(first)] : [];
}

/**
 * Imports what the AI SDK returned, with each step's usage and each result as the model saw it.
 * For a conversation, pass every turn's result in order, and the options of the last call.
 */
export async function importAiSdkResult(
  results: AiSdkResult | readonly AiSdkResult[],
  options: ImportAiSdkOptions = {},
): Promise<ImportResult> {
  const settings = parseInput(resultOptionsSchema, options, "invalid_options");
  const { system, prompt, messages } = settings;
  const turns = [results].flat();
  const last = turns.pop() as AiSdkResult;
  const steps = await stepsOf(last);
  const asMessages = (role: string, given: unknown): JsonObject[] =>
    (typeof given === "string" ? [{ role, content: given }] : [given ?? []].flat()).map(
      toPlainMessage,
    );
  const asked = [prompt, messages].flatMap((given) => asMessages("user", given));
  const earlierSteps = (await Promise.all(turns.map(stepsOf))).flat();
  const history = withEarlierUsage([...asked, ...(await approvedResults(last))], earlierSteps);
  const builder = new Builder(new Context(settings));
  const reader = IMPORTERS["ai-sdk"].read(builder);
  reader.add(toJsonData({ messages: asMessages("system", system), steps: history.dropped }));
  reader.add(toJsonData({ messages: history.messages, steps }));
  if (history.messages.some(({ role, usage }) => role === "assistant" && !usage)) {
    builder.header.totals = { extra: { usage_incomplete: true } };
    const message =
      "The totals leave out earlier replies. Pass the results of all turns, as an array.";
    builder.context.warn("usage_missing", message);
  }
  return { ...finish(builder, "ai-sdk"), format: "ai-sdk" };
}
