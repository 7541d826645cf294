import * as z from "zod";
import { toJsonData, toPlain } from "../json/exact.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { toTimestamp } from "../time.ts";

export const text = z.string().overwrite((value) => value.toWellFormed());
// Optional fields take `null` too, since that is what a database row holds.
const optionalText = text.nullish();
const position = z.number();

function orElse<Schema extends z.ZodType>(
  schema: Schema,
  fallback: z.output<Schema>,
): z.ZodPipe<z.ZodOptional<z.ZodNullable<Schema>>, z.ZodTransform<z.output<Schema>>> {
  return schema.nullish().transform((value) => value ?? fallback);
}

export const time = z.custom<string | Date | bigint>().transform((value, context) => {
  const timestamp = toTimestamp(value);
  if (timestamp !== undefined) return timestamp;
  const message = "expected an RFC 3339 time with a zone, a Date or bigint microseconds";
  context.issues.push({ code: "custom", message, input: value });
  return z.NEVER;
});

/** Not `z.record`, whose copy would drop a `__proto__` key and the spelling of numbers. */
export const jsonObject = z
  .custom<JsonObject>((value) => isObject(toPlain(value)), "expected an object")
  .transform((value) => toJsonData(value));
const jsonValue = z
  .unknown()
  .transform((value) => toJsonData(value))
  .optional();

/** A wrong figure is read as 0 with a warning, so that it does not block the export. */
const figure = z.custom<number | null>().optional();

const usageSchema = z.object({
  /** Cached tokens included. */
  inputTokens: figure,
  outputTokens: figure,
  cachedInputTokens: figure,
  pricingId: optionalText,
  estimatedCostMicroUsd: figure,
});

const toolStepSchema = z.object({
  callId: text,
  toolName: text,
  sequence: position,
  generation: position.nullish(),
  status: orElse(text, "complete"),
  /** JSON text, as the model wrote it. */
  rawArguments: optionalText,
  argumentDigest: optionalText,
  moduleId: optionalText,
  executorId: optionalText,
  executorDisclosure: jsonValue,
  /** The content is `result`, else `error`. As in all JSON, `NaN` becomes `null`. */
  result: jsonValue,
  error: jsonValue,
  outcomeDigest: optionalText,
});

const stepRecord = {
  id: text,
  createdAt: time,
  status: orElse(text, "complete"),
  /** Merged into the step's `extra`, where the exporter's own keys win. */
  extra: jsonObject.nullish(),
};

const modelRecord = {
  ...stepRecord,
  assistantMessageId: optionalText,
  toolSteps: orElse(z.array(toolStepSchema), []),
};

const messageSchema = z.object({
  ...stepRecord,
  conversationId: z.string(),
  role: z.enum(["user", "assistant", "system"]),
  content: optionalText,
  modality: orElse(z.enum(["text", "voice"]), "text"),
  interrupted: orElse(z.boolean(), false),
  voiceSessionId: optionalText,
});

const turnSchema = z.object({
  ...modelRecord,
  conversationId: z.string(),
  errorMessage: optionalText,
  receipt: z
    .object({
      modelId: optionalText,
      usage: usageSchema.nullish(),
      /** 0 marks a step that ran no model. */
      providerCallCount: z.int().min(0).nullish(),
    })
    .nullish(),
});

const voiceResponseSchema = z.object({
  ...modelRecord,
  generation: position,
  startedSequence: position,
  usage: usageSchema.nullish(),
});

const voiceSessionSchema = z.object({
  id: text,
  conversationId: z.string(),
  startedAt: time,
  generation: position,
  modelId: optionalText,
  /** Already the sum of the session's responses. */
  usage: usageSchema.nullish(),
  responses: orElse(z.array(voiceResponseSchema), []),
});

export const recordsSchema = z.object({
  user: z.object({ id: z.string() }).nullish(),
  owner: z.object({ id: z.string(), userId: z.string() }).nullish(),
  conversation: z.object({ id: z.string().min(1), ownerId: z.string().nullish() }),
  messages: z.array(messageSchema),
  turns: orElse(z.array(turnSchema), []),
  voiceSessions: orElse(z.array(voiceSessionSchema), []),
});

export type ConversationRecords = z.input<typeof recordsSchema>;
export type MessageRecord = z.input<typeof messageSchema>;
export type TurnRecord = z.input<typeof turnSchema>;
export type VoiceSessionRecord = z.input<typeof voiceSessionSchema>;
export type VoiceResponseRecord = z.input<typeof voiceResponseSchema>;
export type ToolStepRecord = z.input<typeof toolStepSchema>;
export type UsageRecord = z.input<typeof usageSchema>;

export type Records = z.output<typeof recordsSchema>;
export type Message = z.output<typeof messageSchema>;
export type Turn = z.output<typeof turnSchema>;
export type VoiceSession = z.output<typeof voiceSessionSchema>;
export type VoiceResponse = z.output<typeof voiceResponseSchema>;
export type ToolStep = z.output<typeof toolStepSchema>;
