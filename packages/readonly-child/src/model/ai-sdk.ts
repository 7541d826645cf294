import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolResultPart,
} from "@ai-sdk/provider";
import { messageOf } from "../errors.ts";
import { collectStream, type Reply } from "./ai-sdk-stream.ts";
import { ProviderFailure, redact } from "./failure.ts";
import type { AiSdkModel, ChildMessage, ChildModel, ModelRequest, ModelTurn } from "./types.ts";

type AssistantParts = Extract<LanguageModelV3Message, { role: "assistant" }>["content"];

/** What some compatible servers call a normal end. */
const END_OF_TEXT = /^(?:eos|eos_token|end_turn|stop_sequence)$/;

/** Providers refuse a history whose arguments are no object; the tool has told the model already. */
function replayableInput(text: string): unknown {
  try {
    const input: unknown = JSON.parse(text);
    // Throws if the nesting is too deep to be sent again.
    return JSON.stringify(input).startsWith("{") ? input : {};
  } catch {
    return {};
  }
}

function toReplay(content: LanguageModelV3Content[]): AssistantParts {
  return content.flatMap((part): AssistantParts => {
    const providerOptions = part.providerMetadata;
    if (part.type === "tool-call") {
      const { toolCallId, toolName } = part;
      return [
        {
          type: "tool-call",
          toolCallId,
          toolName,
          input: replayableInput(part.input),
          providerOptions,
        },
      ];
    }
    // Anthropic refuses a blank text block.
    const isKept = part.type === "reasoning" || (part.type === "text" && part.text.trim() !== "");
    return isKept ? [{ type: part.type, text: part.text, providerOptions }] : [];
  });
}

function toPrompt(system: string, messages: readonly ChildMessage[]): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = system ? [{ role: "system", content: system }] : [];
  for (const message of messages) {
    if (message.role === "user")
      prompt.push({ role: "user", content: [{ type: "text", text: message.content }] });
    else if (message.role === "assistant")
      prompt.push({ role: "assistant", content: message.replay as AssistantParts });
    else {
      const { toolCallId, toolName, isError, content: value } = message;
      const output = { type: isError ? "error-text" : "text", value } as const;
      const result: LanguageModelV3ToolResultPart = {
        type: "tool-result",
        toolCallId,
        toolName,
        output,
      };
      const previous = prompt.at(-1);
      if (previous?.role === "tool") previous.content.push(result);
      else prompt.push({ role: "tool", content: [result] });
    }
  }
  // Each turn resends the history, and Anthropic caches it only up to a marked message.
  const last = prompt.at(-1);
  if (last) last.providerOptions = { anthropic: { cacheControl: { type: "ephemeral" } } };
  return prompt;
}

function toCallOptions(request: ModelRequest): LanguageModelV3CallOptions {
  const hasTools = request.tools.length > 0;
  return {
    prompt: toPrompt(request.system, request.messages),
    tools: hasTools ? request.tools.map((tool) => ({ type: "function", ...tool })) : undefined,
    toolChoice: hasTools ? { type: request.toolChoice } : undefined,
    maxOutputTokens: request.maxOutputTokens,
    abortSignal: request.signal,
    // Keeps the files' content off OpenAI's servers; reasoning then comes back encrypted.
    providerOptions: { openai: { store: false } },
  };
}

function toOutcome({ finishReason, error }: Reply): Pick<ModelTurn, "stopReason" | "error"> {
  if (error !== undefined) return { stopReason: "error", error: messageOf(error) };
  const { unified, raw } = finishReason ?? {};
  if (unified === "stop" || unified === "tool-calls" || unified === "length")
    return { stopReason: unified };
  if (END_OF_TEXT.test(raw ?? "")) return { stopReason: "stop" };
  return {
    stopReason: "error",
    error: raw
      ? `The model stopped with "${raw}".`
      : "The reply ended before the model had finished.",
  };
}

function toTurn(reply: Reply): ModelTurn {
  const { content, usage } = reply;
  return {
    ...toOutcome(reply),
    text: content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    toolCalls: content.flatMap((part) =>
      part.type === "tool-call"
        ? { id: part.toolCallId, name: part.toolName, arguments: part.input }
        : [],
    ),
    usage: {
      inputTokens: usage?.inputTokens.total,
      outputTokens: usage?.outputTokens.total,
      cachedInputTokens: usage?.inputTokens.cacheRead,
    },
    replay: toReplay(content),
  };
}

/** A server may quote the key in its error. The official providers keep their headers here. */
async function keysOf(model: AiSdkModel): Promise<string[]> {
  try {
    const { headers } = Object(model).config;
    const entries = Object.entries<string>(
      await (typeof headers === "function" ? headers() : headers),
    );
    return entries
      .filter(([name]) => /auth|key|token/i.test(name))
      .map(([, value]) => value.replace(/^Bearer /, ""));
  } catch {
    return [];
  }
}

export function fromAiSdk(model: AiSdkModel, stream: boolean): ChildModel {
  // Text and tool calls have the same shape in v4.
  const sdkModel = model as LanguageModelV3;
  return {
    async turn(request) {
      try {
        const options = toCallOptions(request);
        const reply: Reply = stream
          ? await collectStream((await sdkModel.doStream(options)).stream, request.onText)
          : await sdkModel.doGenerate(options);
        if (reply.error !== undefined && reply.content.length === 0) throw reply.error;
        const turn = toTurn(reply);
        return turn.error ? { ...turn, error: redact(turn.error, await keysOf(model)) } : turn;
      } catch (error) {
        throw new ProviderFailure(error, await keysOf(model));
      }
    },
  };
}
