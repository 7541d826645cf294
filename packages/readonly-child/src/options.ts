import * as z from "zod";
import { DEFAULT_MODEL_VISIBLE_CAP } from "./cap.ts";
import type { ChildEvent, RetryNotice } from "./events.ts";
import type { ModelOption, PiModelRegistry } from "./model/types.ts";
import { callback, limit } from "./schemas.ts";
import { toolsOptionsSchema } from "./tools/options.ts";
import type { ValueSchema } from "./value.ts";

const fileName = z
  .string()
  .regex(
    /^[\w-][\w.-]{0,127}$/,
    'expected 1 to 128 letters, digits, ".", "_" or "-", with no leading dot',
  );

export const sessionOptionsSchema = toolsOptionsSchema.extend({
  model: z.custom<ModelOption>().optional(),
  /** Goes with a pi model. */
  modelRegistry: z.custom<PiModelRegistry>().optional(),
  /** Whether to ask for streamed replies. Default: yes, unless `model` is an AI SDK object. */
  stream: z.boolean().optional(),
  /** Replaces the package's own system prompt, so ask for citations in yours. */
  systemPrompt: z.string().optional(),
  /** For a model given by name or address, in place of the global one. Use it to reach a proxy. */
  fetch: callback<typeof fetch>().optional(),
  /** Hears of each turn, tool call and result. What it throws is ignored. */
  onEvent: callback<(event: ChildEvent) => unknown>().optional(),
  /** Called before the child waits to send a failed request again. */
  onRetry: callback<(notice: RetryNotice) => unknown>().optional(),
  /** The model's window in tokens. Results and history are sized to fit it. */
  contextWindow: z.int().min(2048).optional(),
  /** Model turns before the child must wrap up. Default: 25. */
  maxSteps: limit(1).default(25),
  /** Default: 100. */
  maxToolCalls: limit(0).default(100),
  /** Input and output over all turns. Default: 1,000,000. */
  maxTotalTokens: limit(1).default(1_000_000),
  /** Text in the history. Default: 400,000. */
  maxContextBytes: limit(1).default(400_000),
  /** Default: 16,384, or a quarter of a smaller window, but a Chat Completions server is left to choose. */
  maxOutputTokens: z.int().min(1).optional(),
  /** For each turn. A `Retry-After` that is past `timeoutMs` fails the run at once. Default: 2. */
  maxRetries: limit(0).default(2),
  /** For the whole run. Default: 600,000. */
  timeoutMs: limit(1).default(600_000),
});

export const capSchema = limit(0).default(DEFAULT_MODEL_VISIBLE_CAP);

export const taskSchema = z.object({
  task: z.string().regex(/\S/, "expected a task that is not blank"),
});

export const runOptionsSchema = sessionOptionsSchema.extend({
  ...taskSchema.shape,
  /** Names the scratch folder. Children that share it never overwrite each other. */
  runId: fileName.optional(),
  /** Names the scratch file: 1 to 128 letters, digits, `.`, `_` or `-`. Default: `child`. */
  step: fileName.default("child"),
  /** The most UTF-8 bytes of `prose`. */
  modelVisibleCap: capSchema,
  /** A zod schema or a JSON Schema. The hand-off then has a `value` that fits it. */
  schema: z.custom<ValueSchema>((value) => Object(value) === value, "expected a schema").optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

export type CreateReadOnlySessionOptions = z.input<typeof sessionOptionsSchema>;
export type RunReadOnlyChildOpts = z.input<typeof runOptionsSchema>;

export type SessionOptions = z.output<typeof sessionOptionsSchema>;
export type RunOptions = z.output<typeof runOptionsSchema>;
