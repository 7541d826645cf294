import type * as z from "zod";
import type { Root } from "./root.ts";

/** A failure whose message is written for the model, and names nothing outside the root. */
export class ToolError extends Error {}

export interface ToolContext {
  root: Root;
  rgPath: string | undefined;
  signal: AbortSignal;
}

export interface ToolDefinition<Input = never> {
  description: string;
  input: z.ZodType;
  run(input: Input, context: ToolContext): Promise<string>;
}

export function defineTool<Schema extends z.ZodType>(
  description: string,
  input: Schema,
  run: (input: z.output<Schema>, context: ToolContext) => Promise<string>,
): ToolDefinition {
  return { description, input, run };
}
