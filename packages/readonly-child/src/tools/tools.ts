import { MASK, Masker } from "@benchwork/defaults/mask";
import * as z from "zod";
import { withDeadline } from "../abort.ts";
import { capForModel } from "../cap.ts";
import { describeIssues, messageOf, parseOptions, UNCOMPILED } from "../errors.ts";
import type { ToolSpec } from "../model/types.ts";
import { scratchBase } from "../scratch/base.ts";
import { BUILT_IN_READERS } from "./documents.ts";
import { messageForModel, ToolError } from "./errors.ts";
import { find } from "./find.ts";
import { grep } from "./grep.ts";
import { ls } from "./ls.ts";
import {
  type CreateReadOnlyToolsOptions,
  type ReadOnlyToolName,
  type ToolsOptions,
  toolsOptionsSchema,
} from "./options.ts";
import { MAX_RESULT_BYTES, Page, type ShownLine } from "./page.ts";
import { withoutNulls } from "./parameters.ts";
import { read } from "./read.ts";
import { Root } from "./root.ts";
import { maskLines } from "./shown-text.ts";
import type { ToolDefinition } from "./tool.ts";

export interface ToolResult {
  /** At most 51,200 bytes of well-formed text. */
  text: string;
  isError: boolean;
  /** How many credentials were masked in `text`. */
  masked: number;
}

export interface ReadOnlyTool extends ToolSpec {
  name: ReadOnlyToolName;
  /** Takes the arguments as an object or as JSON text. Rejects only when `signal` aborts. */
  execute(input: unknown, options?: { signal?: AbortSignal }): Promise<ToolResult>;
}

export interface CallResult extends ToolResult {
  shown: readonly ShownLine[];
}

export interface Toolbox {
  root: Root;
  specs: (ToolSpec & { name: ReadOnlyToolName })[];
  /** Rejects only when `signal` aborts. */
  call(
    name: string,
    input: unknown,
    options: { signal?: AbortSignal; maxBytes?: number },
  ): Promise<CallResult>;
  /** Resolves once the calls that were cut short have closed their files and ended their processes. */
  idle(): Promise<unknown>;
}

const DEFINITIONS: Record<ReadOnlyToolName, ToolDefinition> = { read, grep, find, ls };

function parseArguments({ input: schema }: ToolDefinition, input: unknown): never {
  let value = input ?? {};
  try {
    if (typeof input === "string") value = JSON.parse(input.trim() || "{}");
  } catch (error) {
    throw new ToolError(`The arguments are not JSON: ${messageOf(error)}`);
  }
  const result = schema.safeParse(withoutNulls(value), UNCOMPILED);
  if (!result.success) throw new ToolError(`Wrong arguments: ${describeIssues(result.error)}`);
  return result.data as never;
}

function toInputSchema({ input }: ToolDefinition): ToolSpec["inputSchema"] {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    override: ({ jsonSchema }) => {
      // zod's bound on every integer would only cost tokens.
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
    },
  });
  return schema;
}

export function toolError(message: string): CallResult {
  return {
    masked: 0,
    isError: true,
    text: capForModel(message, MAX_RESULT_BYTES).shown,
    shown: [],
  };
}

export async function openToolbox(options: ToolsOptions): Promise<Toolbox> {
  const { rgPath, toolTimeoutMs } = options;
  const root = await Root.open(options.cwd, options.deny, scratchBase(options.scratchDir));
  const running = new Set<Promise<unknown>>();
  const tooSlow = (): Error =>
    new ToolError(`The call took over ${toolTimeoutMs} ms. Try a narrower one.`);

  const readers = new Map(
    Object.entries({ ...BUILT_IN_READERS, ...options.readers }).map(([extension, reader]) => [
      extension.toLowerCase().replace(/^\.?/, "."),
      reader,
    ]),
  );
  const names = [...new Set(options.tools)];
  return {
    root,
    specs: names.map((name) => ({
      name,
      description: DEFINITIONS[name].description,
      inputSchema: toInputSchema(DEFINITIONS[name]),
    })),
    async call(name, input, { signal: outer, maxBytes = MAX_RESULT_BYTES }) {
      const known = names.find((each) => each === name);
      if (!known) {
        const available = names.join(", ") || "none";
        return toolError(
          `There is no tool ${JSON.stringify(name)}. Available tools: ${available}.`,
        );
      }
      const masker = options.mask ? new Masker() : undefined;
      const [definition, page] = [DEFINITIONS[known], new Page(maxBytes, masker)];
      try {
        await withDeadline(outer, toolTimeoutMs, tooSlow, (signal) => {
          const context = { root, rgPath, readers, masker, page, signal };
          const call = definition.run(parseArguments(definition, input), context);
          running.add(call);
          return call.finally(() => running.delete(call));
        });
        const text = capForModel(page.text, MAX_RESULT_BYTES).shown;
        // The masker also counts what it found in the rest of a file.
        const masked = masker?.count ? text.split(MASK).length - 1 : 0;
        return { isError: false, text, masked, shown: page.shown };
      } catch (error) {
        outer?.throwIfAborted();
        return toolError(maskLines(messageForModel(error), masker));
      }
    },
    idle: () => Promise.allSettled(running),
  };
}

/** The confined tools by themselves, for use in another agent loop. */
export async function createReadOnlyTools(
  options: CreateReadOnlyToolsOptions,
): Promise<ReadOnlyTool[]> {
  const { specs, call } = await openToolbox(parseOptions(toolsOptionsSchema, options));
  return specs.map((spec) => ({
    ...spec,
    async execute(input, { signal } = {}) {
      const { shown: _, ...result } = await call(spec.name, input, { signal });
      return result;
    },
  }));
}
