import type { LanguageModel } from "ai";
import type { NamedModel } from "../session/questions.ts";

export type SdkModel = Extract<LanguageModel, { specificationVersion: "v3" }>;

/** The model that `--model` names, for the AI SDK's loop. */
export async function languageModelOf({ model }: NamedModel): Promise<SdkModel> {
  if (typeof model !== "string") {
    if (!("baseURL" in model)) return model as SdkModel;
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    // Gemini needs its thought signatures back, and the SDK returns them only under this name.
    return createOpenAICompatible({ ...model, name: "google" })(model.id);
  }
  const [, provider = "", id = ""] = /^(\w+)\/(.+)$/.exec(model) ?? [];
  if (provider.toLowerCase() === "openai") return (await import("@ai-sdk/openai")).openai(id);
  if (provider.toLowerCase() !== "anthropic") {
    throw new Error(`"${model}" is not anthropic/ID or openai/ID, so it needs --base-url.`);
  }
  const baseURL = process.env.ANTHROPIC_BASE_URL?.replace(/(\/v1)?\/*$/, "/v1") || undefined;
  return (await import("@ai-sdk/anthropic")).createAnthropic({ baseURL })(id);
}

/** A key in its usual shapes, and the user and password of a URL. */
const SECRET = /\b(?:sk-|Bearer )\S+|(?<=\/\/)[^\s/]+(?=@)/g;
/** Hiding a dummy key such as "x" would garble the message. */
const MIN_KEY_LENGTH = 4;

/** A provider's error, fit to store and show. Servers often quote the key that they refused. */
export function withoutKeys(message: string, { model }: NamedModel): string {
  const { ANTHROPIC_API_KEY, OPENAI_API_KEY } = process.env;
  const keys: string[] = [Object(model).apiKey, ANTHROPIC_API_KEY, OPENAI_API_KEY]
    .map((key = "") => key.trim())
    .filter((key) => key.length >= MIN_KEY_LENGTH);
  const hidden = keys.reduce((text, key) => text.replaceAll(key, "[redacted]"), message);
  return hidden.replace(SECRET, "[redacted]");
}
