import type { ChildStructured } from "./handoff.ts";
import type { PiModel, PiModelRegistry } from "./model/types.ts";
import type { RunReadOnlyChildOpts } from "./options.ts";
import { TASK_SCHEMA, TOOL_DESCRIPTION } from "./prompts.ts";
import { runReadOnlyChild } from "./run.ts";

export { fromPi as createPiModel } from "./model/pi.ts";

/** `cwd`, `model` and `modelRegistry` default to pi's current ones. */
export interface CreatePiToolOptions
  extends Partial<Omit<RunReadOnlyChildOpts, "task" | "signal">> {
  /** Default: `readonly_child`. */
  name?: string;
  /** What the parent model is told about the tool. */
  description?: string;
}

/** Structural, so that it fits `registerTool` in every supported release of pi. */
export interface PiTool {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(
    toolCallId: string,
    parameters: unknown,
    signal: AbortSignal | undefined,
    onUpdate: unknown,
    context: { cwd: string; model: PiModel | undefined; modelRegistry: PiModelRegistry },
  ): Promise<{ content: { type: "text"; text: string }[]; details: ChildStructured }>;
}

/** A tool for pi's `registerTool`: the prose is its content, and `structured` its details. */
export function createPiTool({
  name = "readonly_child",
  description = TOOL_DESCRIPTION,
  ...options
}: CreatePiToolOptions = {}): PiTool {
  return {
    name,
    label: "Read-only child",
    description,
    parameters: TASK_SCHEMA,
    async execute(_toolCallId, parameters, signal, _onUpdate, context) {
      const { prose, structured } = await runReadOnlyChild({
        ...options,
        cwd: options.cwd ?? context.cwd,
        model: options.model ?? context.model,
        modelRegistry: options.modelRegistry ?? context.modelRegistry,
        task: Object(parameters).task,
        signal,
      });
      return { content: [{ type: "text", text: prose }], details: structured };
    },
  };
}
