import { type JSONSchema7, jsonSchema, type Tool, tool } from "ai";
import type { ChildStructured } from "./handoff.ts";
import type { RunReadOnlyChildOpts } from "./options.ts";
import { TASK_SCHEMA, TOOL_DESCRIPTION } from "./prompts.ts";
import { runReadOnlyChild } from "./run.ts";

export { type CreateLanguageModelOptions, createLanguageModel } from "./model/choose.ts";

export interface CreateAiSdkToolOptions extends Omit<RunReadOnlyChildOpts, "task" | "signal"> {
  /** What the parent model is told about the tool. */
  description?: string;
}

/** A tool for the AI SDK. Your code gets `structured` as its output; the parent model gets the prose alone. */
export function createAiSdkTool({
  description = TOOL_DESCRIPTION,
  ...options
}: CreateAiSdkToolOptions): Tool<{ task: string }, ChildStructured> {
  return tool({
    description,
    inputSchema: jsonSchema<{ task: string }>(TASK_SCHEMA as unknown as JSONSchema7),
    execute: async (input, { abortSignal }) =>
      (await runReadOnlyChild({ ...options, task: input?.task, signal: abortSignal })).structured,
    toModelOutput: ({ output }) => ({
      type: output.ok ? "text" : "error-text",
      value: output.prose,
    }),
  });
}
