import * as z from "zod";

const count = z.number().min(0).optional();

const toolCallSchema = z.object({
  id: z.string(),
  name: z.string(),
  /** JSON text. */
  arguments: z.string(),
});

export const modelTurnSchema = z.object({
  text: z.string().default(""),
  toolCalls: z.array(toolCallSchema).default([]),
  stopReason: z.enum(["stop", "tool-calls", "length", "error"]),
  /** What went wrong, when `stopReason` is `error`. */
  error: z.string().optional(),
  /** A count that is left out is estimated; a 0 is believed. */
  usage: z.object({ inputTokens: count, outputTokens: count, cachedInputTokens: count }).optional(),
  /** Anything the model needs back, such as signed reasoning. It returns on this turn's message. */
  replay: z.unknown().optional(),
});

export type ModelToolCall = z.infer<typeof toolCallSchema>;
export type ModelTurn = z.input<typeof modelTurnSchema>;
export type Turn = z.output<typeof modelTurnSchema>;

export type ChildMessage =
  | { role: "user"; content: string }
  | {
      role: "assistant";
      content: string;
      toolCalls: ModelToolCall[];
      replay?: unknown;
      /** Set once an earlier result has been shortened. Claude then refuses this turn's thinking. */
      followsEdit?: true;
    }
  | { role: "tool"; toolCallId: string; toolName: string; content: string; isError: boolean };

export interface ToolSpec {
  name: string;
  description: string;
  /** JSON Schema. */
  inputSchema: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  messages: readonly ChildMessage[];
  tools: readonly ToolSpec[];
  /** `none` on the wrap-up turn, when the model must answer with what it has. */
  toolChoice: "auto" | "none";
  maxOutputTokens: number;
  signal: AbortSignal;
  /** Report text as it arrives, and it is kept as a partial answer if the turn never ends. */
  onText(delta: string): void;
}

/** All that the loop needs from a model. */
export interface ChildModel {
  /**
   * A reply without tool calls is the answer. An error with a `statusCode` of 408, 429 or 5xx, or with
   * `isRetryable` and no status, is retried, after its `responseHeaders["retry-after"]` if it has one.
   */
  turn(request: ModelRequest): ModelTurn | Promise<ModelTurn>;
}

/** A server that speaks OpenAI's Chat Completions API, such as llama.cpp, Ollama or vLLM. */
export interface CompatibleEndpoint {
  baseURL: string;
  id: string;
  apiKey?: string;
}

// The next three types list only the fields in use, so that this package's types need none of those libraries.
export interface AiSdkModel {
  readonly specificationVersion: "v3" | "v4";
  doGenerate(options: never): PromiseLike<unknown>;
  doStream(options: never): PromiseLike<unknown>;
}

export interface PiModel {
  id: string;
  api: string;
  provider: string;
}

export type PiModelRegistry =
  | { complete(model: never, context: never, options: never): Promise<unknown> }
  | { getApiKeyAndHeaders(model: never): Promise<unknown> };

/** A string is `anthropic/ID` or `openai/ID`. */
export type ModelOption = string | CompatibleEndpoint | AiSdkModel | PiModel | ChildModel;
