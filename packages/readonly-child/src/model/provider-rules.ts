import type {
  LanguageModelV3CallOptions,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
} from "@ai-sdk/provider";
import { limitImages, moveImagesOutOfResults } from "./images.ts";

export const isAnthropic = (provider: string): boolean => provider.includes("anthropic");
export const isChatCompletions = (provider: string): boolean => provider.endsWith(".chat");

/** Claude refuses a thinking block if the history before it has changed since it was written. */
export function withoutThinking(message: LanguageModelV3Message): LanguageModelV3Message {
  if (message.role !== "assistant") return message;
  return { ...message, content: message.content.filter(({ type }) => type !== "reasoning") };
}

/**
 * Anthropic caches a prompt only up to a marked message, and looks for the last request's entry no
 * more than 20 blocks before a mark. So the end of that request is marked as well as this one's.
 * A request may have four marks, so a caller that sets any is left to set them all.
 */
function markForCache(call: LanguageModelV3CallOptions): LanguageModelV3Prompt {
  const { prompt, tools = [] } = call;
  const parts = prompt.flatMap((message): object[] =>
    message.role === "system" ? [] : message.content,
  );
  const hasMarks = [call, ...tools, ...prompt, ...parts].some((each) => {
    const options = Object(each).providerOptions?.anthropic;
    return options?.cacheControl ?? options?.cache_control;
  });
  if (hasMarks) return prompt;
  const marked = [
    prompt.findLastIndex(({ role }) => role === "system"),
    prompt.findLastIndex(({ role }) => role === "assistant") - 1,
    prompt.length - 1,
  ];
  return prompt.map((message, at) => {
    if (!marked.includes(at)) return message;
    const anthropic = {
      ...message.providerOptions?.anthropic,
      cacheControl: { type: "ephemeral" },
    };
    return { ...message, providerOptions: { ...message.providerOptions, anthropic } };
  });
}

/** Gemini wants its signatures back. The SDK files them under any name, but reads only `google`. */
function withThoughtSignatures(message: LanguageModelV3Message): LanguageModelV3Message {
  if (message.role !== "assistant") return message;
  const content = message.content.map((part) => {
    const google = Object.values(part.providerOptions ?? {}).find((each) => each.thoughtSignature);
    return google ? { ...part, providerOptions: { ...part.providerOptions, google } } : part;
  });
  return { ...message, content };
}

/** Mends a request wherever its provider would refuse it, misread it or charge too much for it. */
export function withProviderRules(
  call: LanguageModelV3CallOptions,
  provider: string,
  seesImages: boolean,
): LanguageModelV3CallOptions {
  const { prompt, changedAt } = limitImages(call.prompt, seesImages);
  if (isAnthropic(provider)) {
    const kept = prompt.map((message, at) => (at < changedAt ? withoutThinking(message) : message));
    const whole = kept.filter(({ role, content }) => role !== "assistant" || content.length > 0);
    return { ...call, prompt: markForCache({ ...call, prompt: whole }) };
  }
  if (isChatCompletions(provider)) {
    return { ...call, prompt: moveImagesOutOfResults(prompt).map(withThoughtSignatures) };
  }
  if (!provider.endsWith(".responses")) return { ...call, prompt };
  return {
    ...call,
    prompt,
    // Unless told, the Responses API makes a schema strict, and its optional fields required.
    tools: call.tools?.map((tool) =>
      tool.type === "function" ? { ...tool, strict: tool.strict ?? false } : tool,
    ),
    // Keeps the conversation off OpenAI's servers; reasoning then comes back encrypted.
    providerOptions: {
      ...call.providerOptions,
      openai: { store: false, ...call.providerOptions?.openai },
    },
  };
}
