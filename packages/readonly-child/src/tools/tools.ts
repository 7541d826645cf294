import * as z from "zod";
import { withDeadline } from "../abort.ts";
import { capForModel } from "../cap.ts";
import { describeIssues, messageOf, parseOptions } from "../errors.ts";
import type { ToolSpec } from "../model/types.ts";
import {
  type CreateReadOnlyToolsOptions,
  type ReadOnlyToolName,
  type ToolsOptions,
  toolsOptionsSchema,
} from "../options.ts";
import { scratchBase } from "../scratch/base.ts";
import { find } from "./find.ts";
import { grep } from "./grep.ts";
import { ls } from "./ls.ts";
import { MAX_RESULT_BYTES } from "./page.ts";
import { withoutNulls } from "./parameters.ts";
import { read } from "./read.ts";
import { messageForModel, Root } from "./root.ts";
import { type ToolDefinition, ToolError } from "./tool.ts";

export interface ToolResult {
  /** At most 51,200 bytes of well-formed text. */
  text: string;
  isError: boolean;
}

export interface ReadOnlyTool extends ToolSpec {
  name: ReadOnlyToolName;
  /** Takes the arguments as an object or as JSON text. Rejects only when `signal` aborts. */
  execute(input: unknown, options?: { signal?: AbortSignal }): Promise<ToolResult>;
}

export interface Toolbox {
  tools: ReadOnlyTool[];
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
  const result = schema.safeParse(withoutNulls(value));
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

export function toolResult(text: string, isError: boolean): ToolResult {
  return { text: capForModel(text, MAX_RESULT_BYTES).shown, isError };
}

export async function openToolbox(options: ToolsOptions): Promise<Toolbox> {
  const { rgPath, toolTimeoutMs } = options;
  const root = await Root.open(options.cwd, options.deny, scratchBase(options.scratchDir));
  const running = new Set<Promise<unknown>>();
  const tooSlow = (): Error =>
    new ToolError(`The call took over ${toolTimeoutMs} ms. Try a narrower one.`);

  const tools = [...new Set(options.tools)].map((name): ReadOnlyTool => {
    const definition = DEFINITIONS[name];
    return {
      name,
      description: definition.description,
      inputSchema: toInputSchema(definition),
      async execute(input, { signal: outer } = {}) {
        try {
          const text = await withDeadline(outer, toolTimeoutMs, tooSlow, (signal) => {
            const call = definition.run(parseArguments(definition, input), {
              root,
              rgPath,
              signal,
            });
            running.add(call);
            return call.finally(() => running.delete(call));
          });
          return toolResult(text, false);
        } catch (error) {
          outer?.throwIfAborted();
          return toolResult(messageForModel(error), true);
        }
      },
    };
  });
  return { tools, idle: () => Promise.allSettled(running) };
}

/** The confined tools by themselves, for use in another agent loop. */
export async function createReadOnlyTools(
  options: CreateReadOnlyToolsOptions,
): Promise<ReadOnlyTool[]> {
  return (await openToolbox(parseOptions(toolsOptionsSchema, options))).tools;
}
