import type { Masker } from "@benchwork/defaults/mask";
import type * as z from "zod";
import type { Page } from "./page.ts";
import type { Root } from "./root.ts";

/** Turns a file that has passed confinement into text. `path` is relative to the root. */
export type FileReader = (
  bytes: Uint8Array,
  file: { path: string; signal: AbortSignal },
) => string | Promise<string>;

export interface ToolContext {
  root: Root;
  rgPath: string | undefined;
  /** By extension, in lower case and with its dot. */
  readers: ReadonlyMap<string, FileReader>;
  /** Absent if masking is off. */
  masker: Masker | undefined;
  /** Empty at first. The tool writes its result here. */
  page: Page;
  signal: AbortSignal;
}

export interface ToolDefinition<Input = never> {
  description: string;
  input: z.ZodType;
  run(input: Input, context: ToolContext): Promise<void>;
}

export function defineTool<Schema extends z.ZodType>(
  description: string,
  input: Schema,
  run: (input: z.output<Schema>, context: ToolContext) => Promise<void>,
): ToolDefinition {
  return { description, input, run };
}
