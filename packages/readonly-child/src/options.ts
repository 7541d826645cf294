import * as z from "zod";
import { DEFAULT_MODEL_VISIBLE_CAP } from "./cap.ts";
import type { ChildEvent } from "./events.ts";
import type { ModelOption, PiModelRegistry } from "./model/types.ts";
import { DEFAULT_DENY } from "./tools/deny.ts";

export const SDK_READ_ONLY_TOOLS = Object.freeze(["read", "grep", "find", "ls"] as const);
export type ReadOnlyToolName = (typeof SDK_READ_ONLY_TOOLS)[number];

export function limit(minimum: number): z.ZodCustom<number, number> {
  return z.custom<number>(
    (value) =>
      value === Number.POSITIVE_INFINITY || (Number.isInteger(value) && Number(value) >= minimum),
    `expected a whole number from ${minimum} up, or Infinity`,
  );
}

const fileName = z
  .string()
  .regex(
    /^[\w-][\w.-]{0,127}$/,
    'expected 1 to 128 letters, digits, ".", "_" or "-", with no leading dot',
  );

export const toolsOptionsSchema = z.strictObject({
  /** The one directory tree that the tools can see. */
  cwd: z.string().min(1),
  tools: z.array(z.enum(SDK_READ_ONLY_TOOLS)).readonly().default(SDK_READ_ONLY_TOOLS),
  /** Globs to hide. Replaces `DEFAULT_DENY`. */
  deny: z.array(z.string().regex(/[^!/]/, "expected a glob")).readonly().default(DEFAULT_DENY),
  /** Where answers are saved. Hidden from the tools if it is inside `cwd`. */
  scratchDir: z.string().min(1).optional(),
  /** A ripgrep binary to use in place of the bundled one. */
  rgPath: z.string().min(1).optional(),
  toolTimeoutMs: limit(1).default(20_000),
});

export const sessionOptionsSchema = toolsOptionsSchema.extend({
  model: z.custom<ModelOption>().optional(),
  /** Goes with a pi model. */
  modelRegistry: z.custom<PiModelRegistry>().optional(),
  /** Whether to ask for streamed replies. Default: yes, unless `model` is an AI SDK object. */
  stream: z.boolean().optional(),
  /** Replaces the package's own system prompt. */
  systemPrompt: z.string().optional(),
  onEvent: z
    .custom<(event: ChildEvent) => unknown>(
      (value) => typeof value === "function",
      "expected a function",
    )
    .optional(),
  maxSteps: limit(1).default(25),
  maxToolCalls: limit(0).default(100),
  maxTotalTokens: limit(1).default(1_000_000),
  maxContextBytes: limit(1).default(400_000),
  maxOutputTokens: z.int().min(1).default(16_384),
  maxRetries: limit(0).default(2),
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
  /** Names the scratch file. */
  step: fileName.default("child"),
  /** The most UTF-8 bytes of `prose`. */
  modelVisibleCap: capSchema,
  signal: z.instanceof(AbortSignal).optional(),
});

export type CreateReadOnlyToolsOptions = z.input<typeof toolsOptionsSchema>;
export type CreateReadOnlySessionOptions = z.input<typeof sessionOptionsSchema>;
export type RunReadOnlyChildOpts = z.input<typeof runOptionsSchema>;

export type ToolsOptions = z.output<typeof toolsOptionsSchema>;
export type SessionOptions = z.output<typeof sessionOptionsSchema>;
export type RunOptions = z.output<typeof runOptionsSchema>;
