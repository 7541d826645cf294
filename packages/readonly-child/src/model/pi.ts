import type {
  Api,
  AssistantMessage,
  Context,
  Message,
  Model,
  ProviderStreamOptions,
} from "@earendil-works/pi-ai";
import type { ModelRegistry } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../errors.ts";
import { ProviderFailure, redact } from "./failure.ts";
import type {
  ChildMessage,
  ChildModel,
  ModelRequest,
  ModelTurn,
  PiModel,
  PiModelRegistry,
} from "./types.ts";

type Complete = (
  model: Model<Api>,
  context: Context,
  options: ProviderStreamOptions,
) => Promise<AssistantMessage>;
type Registry = Partial<Pick<ModelRegistry, "getApiKeyAndHeaders"> & { complete: Complete }>;

// In a variable, so that a bundler does not look for a peer that most users lack.
const PI_AI = "@earendil-works/pi-ai";
const STOP_REASONS: Record<string, ModelTurn["stopReason"]> = {
  stop: "stop",
  toolUse: "tool-calls",
  length: "length",
};

async function loadComplete(): Promise<Complete> {
  try {
    return (await import(PI_AI)).complete;
  } catch (error) {
    throw new Error(
      `This release of pi needs ${PI_AI}, in pi's own version, installed beside this package (${messageOf(error)})`,
    );
  }
}

function toPiMessage(message: ChildMessage): Message {
  const timestamp = Date.now();
  if (message.role === "assistant") {
    const content = [{ type: "text", text: message.content }];
    const turn = (message.replay ?? { role: "assistant", content, timestamp }) as AssistantMessage;
    if (!message.followsEdit || turn.api !== "anthropic-messages") return turn;
    return { ...turn, content: turn.content.filter(({ type }) => type !== "thinking") };
  }
  if (message.role === "user") return { ...message, timestamp };
  return {
    ...message,
    role: "toolResult",
    content: [{ type: "text", text: message.content }],
    timestamp,
  };
}

function toContext({ system, messages, tools }: ModelRequest): Context {
  return {
    systemPrompt: system,
    messages: messages.map(toPiMessage),
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema,
    })),
  };
}

function toTurn(reply: AssistantMessage, error: string): ModelTurn {
  const { input, output, cacheRead, cacheWrite } = reply.usage;
  const inputTokens = input + cacheRead + cacheWrite;
  return {
    text: reply.content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    toolCalls: reply.content.flatMap((part) =>
      part.type === "toolCall"
        ? { id: part.id, name: part.name, arguments: JSON.stringify(part.arguments ?? {}) }
        : [],
    ),
    stopReason: STOP_REASONS[reply.stopReason] ?? "error",
    error,
    // pi writes zeros where the server sent no usage.
    usage:
      inputTokens + output > 0
        ? { inputTokens, outputTokens: output, cachedInputTokens: cacheRead }
        : undefined,
    replay: reply,
  };
}

/** pi keeps only the message of a failure, which starts with the HTTP status if there was one. */
function toFailure(error: string): ProviderFailure {
  const [, status, message = error] = /^(?:[^\n(]*\()?([45]\d\d)\b\)?:? ?(.*)$/s.exec(error) ?? [];
  const isRetryable = /connection error|fetch failed/i.test(error);
  return new ProviderFailure({ message, statusCode: status && Number(status), isRetryable });
}

export function fromPi(piModel: PiModel, modelRegistry: PiModelRegistry): ChildModel {
  const model = piModel as Model<Api>;
  const registry = modelRegistry as Registry;
  return {
    async turn(request) {
      const auth = await registry.getApiKeyAndHeaders?.(model);
      if (auth?.ok === false) throw new Error(auth.error);
      const options = {
        signal: request.signal,
        maxTokens: Math.min(request.maxOutputTokens, model.maxTokens || request.maxOutputTokens),
        toolChoice: request.toolChoice === "none" && request.tools.length > 0 ? "none" : undefined,
        maxRetries: 0,
      };
      const context = toContext(request);
      // pi 1 calls the model through the registry; before that, the registry only held the keys.
      const reply = registry.complete
        ? await registry.complete(model, context, options)
        : await (await loadComplete())(model, context, {
            ...options,
            apiKey: auth?.apiKey,
            headers: auth?.headers,
          });
      const keys = [auth?.apiKey, ...Object.values(auth?.headers ?? {})];
      const error = redact(
        reply.errorMessage ?? `The model stopped with "${reply.stopReason}".`,
        keys,
      );
      if (reply.stopReason === "error" && reply.content.length === 0) throw toFailure(error);
      return toTurn(reply, error);
    },
  };
}
