import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Content,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolResultPart,
} from "@ai-sdk/provider";
import { ReadOnlyChildError } from "../errors.ts";
import { collectStream, type Reply, refusalIn } from "./ai-sdk-stream.ts";
import { maxReplyBytes } from "./bounded-fetch.ts";
import { keysIn, ProviderFailure, redact } from "./failure.ts";
import {
  isAnthropic,
  isChatCompletions,
  withoutThinking,
  withProviderRules,
} from "./provider-rules.ts";
import type { AiSdkModel, ChildModel, ModelRequest, ModelTurn } from "./types.ts";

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
      const input = replayableInput(part.input);
      return [{ type: "tool-call", toolCallId, toolName, input, providerOptions }];
    }
    // Anthropic refuses a blank text block.
    const isKept = part.type === "reasoning" || (part.type === "text" && part.text.trim() !== "");
    return isKept ? [{ type: part.type, text: part.text, providerOptions }] : [];
  });
}

function toPrompt({ system, messages }: ModelRequest, provider: string): LanguageModelV3Prompt {
  const prompt: LanguageModelV3Prompt = system ? [{ role: "system", content: system }] : [];
  for (const message of messages) {
    if (message.role === "user")
      prompt.push({ role: "user", content: [{ type: "text", text: message.content }] });
    else if (message.role === "assistant") {
      const content = (message.replay ?? [
        { type: "text", text: message.content },
      ]) as AssistantParts;
      const turn = { role: "assistant" as const, content };
      prompt.push(message.followsEdit && isAnthropic(provider) ? withoutThinking(turn) : turn);
    } else {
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
  return prompt;
}

interface Settings {
  stream: boolean;
  /** As the user gave it. */
  maxOutputTokens: number | undefined;
}

function toCallOptions(
  request: ModelRequest,
  { provider }: LanguageModelV3,
  settings: Settings,
): LanguageModelV3CallOptions {
  // Among Chat Completions servers, Ollama ignores `tool_choice`, and vLLM refuses a `max_tokens`
  // above its window.
  const isChat = isChatCompletions(provider);
  const hasTools = request.tools.length > 0 && !(isChat && request.toolChoice === "none");
  const tools = request.tools.map((tool) => ({ type: "function" as const, ...tool }));
  const call: LanguageModelV3CallOptions = {
    prompt: toPrompt(request, provider),
    tools: hasTools ? tools : undefined,
    toolChoice: hasTools ? { type: request.toolChoice } : undefined,
    maxOutputTokens: isChat ? settings.maxOutputTokens : request.maxOutputTokens,
    includeRawChunks: true,
    abortSignal: request.signal,
  };
  return withProviderRules(call, provider, false);
}

function toOutcome({
  finishReason,
  error,
  refusal,
}: Reply): Pick<ModelTurn, "stopReason" | "error"> {
  const { unified, raw } = finishReason ?? {};
  const failed = (message: string): ModelTurn => ({ stopReason: "error", error: message });
  if (error !== undefined)
    return failed(`The reply broke off: ${new ProviderFailure(error).message}`);
  if (refusal || raw === "refusal")
    return failed(`The model refused: ${refusal || "no reason given"}`);
  if (raw === "pause_turn")
    return failed('The model paused before it had finished ("pause_turn").');
  if (raw === "model_context_window_exceeded") {
    throw new ReadOnlyChildError("context-window", "The reply filled the model's context window.");
  }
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
    return keysIn(await (typeof headers === "function" ? headers() : headers));
  } catch {
    return [];
  }
}

export function fromAiSdk(model: AiSdkModel, settings: Settings): ChildModel {
  // Text and tool calls have the same shape in v4.
  const sdkModel = model as LanguageModelV3;
  return {
    async turn(request) {
      try {
        const options = toCallOptions(request, sdkModel, settings);
        let reply: Reply;
        if (settings.stream) {
          const { stream } = await sdkModel.doStream(options);
          reply = await collectStream(
            stream,
            request.onText,
            maxReplyBytes(settings.maxOutputTokens),
          );
        } else {
          const result = await sdkModel.doGenerate(options);
          reply = { ...result, refusal: refusalIn(result.response?.body) };
        }
        // Before any content, an error is the request's, and it may be sent again.
        const hasContent = reply.content.some((part) => !("text" in part) || part.text !== "");
        const isOwn =
          reply.error !== undefined && new ProviderFailure(reply.error).code !== "provider";
        if (isOwn || (reply.error !== undefined && !hasContent)) throw reply.error;
        const turn = toTurn(reply);
        return turn.error ? { ...turn, error: redact(turn.error, await keysOf(model)) } : turn;
      } catch (error) {
        throw new ProviderFailure(error, await keysOf(model));
      }
    },
  };
}
