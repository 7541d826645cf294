import * as z from "zod";
import { callback, limit } from "../schemas.ts";
import { DEFAULT_DENY } from "./deny.ts";
import type { FileReader } from "./tool.ts";

export const SDK_READ_ONLY_TOOLS = Object.freeze(["read", "grep", "find", "ls"] as const);
export type ReadOnlyToolName = (typeof SDK_READ_ONLY_TOOLS)[number];

export const toolsOptionsSchema = z.strictObject({
  /** The one directory tree that the tools can see. */
  cwd: z.string().min(1),
  tools: z.array(z.enum(SDK_READ_ONLY_TOOLS)).readonly().default(SDK_READ_ONLY_TOOLS),
  /** Globs to hide. Replaces `DEFAULT_DENY`. */
  deny: z.array(z.string().regex(/[^!/]/, "expected a glob")).readonly().default(DEFAULT_DENY),
  /** `false` lets the model see credentials in the files and in its task. */
  mask: z.boolean().default(true),
  /** By extension, such as `.pdf`: how to turn that kind of file into text. */
  readers: z
    .record(z.string(), callback<FileReader>())
    .refine(
      (readers) => Object.keys(readers).every((key) => /^\.?[^./]+$/.test(key)),
      "expected extensions such as .pdf as keys",
    )
    .optional(),
  /** Where answers are saved. Hidden from the tools if it is inside `cwd`. */
  scratchDir: z.string().min(1).optional(),
  /** A ripgrep binary to use in place of the bundled one. */
  rgPath: z.string().min(1).optional(),
  /** For one call. Past it, the model gets a tool error and goes on. Default: 20,000. */
  toolTimeoutMs: limit(1).default(20_000),
});

export type CreateReadOnlyToolsOptions = z.input<typeof toolsOptionsSchema>;
export type ToolsOptions = z.output<typeof toolsOptionsSchema>;
