/** The builder as callers get it: the same one that the importers use, behind checks of its input. */
import * as z from "zod";
import { AtifExportError, describeValue } from "../errors.ts";
import { stringifyExact, toJsonData } from "../json/exact.ts";
import { compact, isObject, type JsonObject } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { type ContentPart, contentPartSchema } from "../schema.ts";
import type { WarningCode } from "../warnings.ts";
import { Builder, mark, markResult, type OpenStep } from "./builder.ts";
import { textPart } from "./content.ts";
import { Context, type ImportOptions, importOptionsSchema } from "./context.ts";
import { type BuildResult, finish } from "./finish.ts";
import { toMetrics } from "./usage.ts";

const count = z.int().min(0).optional();
const freeForm = z.custom<JsonObject>(isObject, "expected an object");
const partsSchema = z.array(contentPartSchema);

const stepFields = {
  message: z.union([z.string(), partsSchema]).default(""),
  /** An RFC 3339 time or a `Date`. The builder reads no clock. */
  timestamp: z.custom<string | Date>().optional(),
  /** Marks the step as failed, and says why. */
  error: z.string().optional(),
  interrupted: z.boolean().optional(),
  rolledBack: z.boolean().optional(),
  isCopiedContext: z.boolean().optional(),
  extra: freeForm.optional(),
};

const stepSchema = z.discriminatedUnion("source", [
  z.strictObject({ source: z.enum(["system", "user"]), ...stepFields }),
  z.strictObject({
    source: z.literal("agent"),
    ...stepFields,
    modelName: z.string().optional(),
    reasoning: z.string().optional(),
    /** `promptTokens` includes `cachedTokens`. */
    usage: z
      .strictObject({
        promptTokens: count,
        completionTokens: count,
        cachedTokens: count,
        costUsd: z.number().min(0).optional(),
      })
      .optional(),
  }),
]);

const callSchema = z.strictObject({
  id: z.string(),
  name: z.string(),
  /** An object, or the JSON text that the model wrote. */
  arguments: z.unknown(),
});

const resultSchema = z.strictObject({
  callId: z.string(),
  /** Text, ATIF content parts, or any value, which is written as JSON text. */
  content: z.unknown().optional(),
  isError: z.boolean().optional(),
  exitCode: z.int().optional(),
  extra: freeForm.optional(),
});

const subagentSchema = z.object({ id: z.string(), callId: z.string().optional() });

export interface TrajectoryBuilder {
  /** An agent step stands for one model call. */
  addStep(step: z.input<typeof stepSchema>): void;
  /** Adds a tool call to the latest agent step. */
  addCall(call: z.input<typeof callSchema>): void;
  /** Joins a result to its call, whichever of the two comes first. */
  addResult(result: z.input<typeof resultSchema>): void;
  /** Returns the builder of an embedded subagent. The result of `callId` will refer to it. */
  addSubagent(id: string, callId?: string): TrajectoryBuilder;
  /** Reports something skipped or changed. Equal `unknown_record` warnings are counted as one. */
  warn(code: WarningCode, message: string): void;
  /** The trajectory so far. More steps may follow. */
  build(): BuildResult;
}

const check = <Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> =>
  parseInput(schema, toJsonData(input), "invalid_records");

export function toPublicBuilder(builder: Builder): TrajectoryBuilder {
  const { context } = builder;
  let latestAgentStep: OpenStep | undefined;
  const noteAudio = (parts: ContentPart[]): ContentPart[] => {
    context.hasAudio ||= parts.some(({ type }) => type === "audio");
    return parts;
  };
  const toContent = (value: unknown): string | ContentPart[] => {
    if (value === undefined || typeof value === "string") return value ?? "";
    const parts = partsSchema.min(1).safeParse(value).data;
    return parts ? noteAudio(parts) : stringifyExact(value);
  };
  return {
    addStep(input) {
      const given = check(stepSchema, input);
      const step = builder.addStep(given.source, given.timestamp);
      step.parts =
        typeof given.message === "string" ? [textPart(given.message)] : noteAudio(given.message);
      step.is_copied_context = given.isCopiedContext || undefined;
      step.extra = given.extra;
      mark(step, {
        is_error: given.error === undefined ? undefined : true,
        error: given.error,
        interrupted: given.interrupted || undefined,
        rolled_back: given.rolledBack || undefined,
      });
      if (given.source !== "agent") return;
      latestAgentStep = Object.assign(step, {
        model_name: given.modelName,
        reasoning: [given.reasoning ?? ""],
        llm_call_count: 1,
      });
      if (!given.usage) return;
      const { promptTokens, completionTokens, cachedTokens, costUsd } = given.usage;
      const counts = { prompt: promptTokens, completion: completionTokens, cached: cachedTokens };
      step.metrics = compact({ ...toMetrics(counts, context.warn), cost_usd: costUsd });
    },
    addCall(input) {
      const call = check(callSchema, input);
      if (!latestAgentStep) {
        const message = `Call ${describeValue(call.id)} has no agent step to belong to. Add one first.`;
        throw new AtifExportError("invalid_records", message);
      }
      builder.addCall(latestAgentStep, call.id, call.name, call.arguments);
    },
    addResult(input) {
      const { callId, content, isError = false, exitCode, extra } = check(resultSchema, input);
      const value = typeof input.content === "bigint" ? input.content : content;
      const result = { content: toContent(value), extra };
      builder.attachResult(callId, markResult(result, isError, exitCode));
    },
    addSubagent(id, callId) {
      const given = check(subagentSchema, { id, callId });
      const child = builder.subagents.get(given.id) ?? new Builder(context);
      builder.subagents.set(given.id, child);
      if (given.callId !== undefined) builder.link(given.callId, given.id);
      return toPublicBuilder(child);
    },
    warn: (code, message) => context.warn(code, message),
    build: () => finish(builder),
  };
}

/** Records an agent's run step by step. What it builds passes strict validation. */
export function createTrajectoryBuilder(options: ImportOptions = {}): TrajectoryBuilder {
  return toPublicBuilder(
    new Builder(new Context(parseInput(importOptionsSchema, options, "invalid_options"))),
  );
}
