import type { LanguageModelV3 } from "@ai-sdk/provider";
import * as z from "zod";
import { parseOptions, ReadOnlyChildError } from "../errors.ts";
import { boundedFetch, maxReplyBytes } from "./bounded-fetch.ts";
import { withProviderRules } from "./provider-rules.ts";
import type { CompatibleEndpoint } from "./types.ts";

export interface CreateLanguageModelOptions {
  /** In place of the global one. Use it to reach a proxy. */
  fetch?: typeof fetch;
  /**
   * Whether the model can see images. If not, a line of text stands for each. Default: yes, but no
   * for a model given by address, since a server for text alone refuses the whole request.
   */
  images?: boolean;
  /** The longest reply that you will ask for. Above 32,768 it raises the limit on a reply's bytes. */
  maxOutputTokens?: number;
}

type Load = (id: string, via: typeof fetch) => Promise<LanguageModelV3>;

const endpointSchema = z.object({
  model: z.strictObject({
    baseURL: z
      .url({ protocol: /^https?$/, error: "expected an http or https URL" })
      .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "cannot hold credentials; use apiKey"),
    id: z.string().min(1),
    apiKey: z.string().optional(),
  }),
});

/** Anthropic's own SDK takes the address without `/v1`, and the AI SDK with it. */
function anthropicBaseUrl(): string | undefined {
  const url = process.env.ANTHROPIC_BASE_URL?.trim().replace(/\/+$/, "");
  return url ? url.replace(/(\/v\d+)?$/, (version) => version || "/v1") : undefined;
}

const HOSTED = new Map<string, Load>([
  [
    "anthropic",
    async (id, fetch) => {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic({ fetch, baseURL: anthropicBaseUrl() })(id);
    },
  ],
  ["openai", async (id, fetch) => (await import("@ai-sdk/openai")).createOpenAI({ fetch })(id)],
]);

/** Checks a model's name or address at once. The result loads its provider. */
export function chooseProvider(
  model: unknown,
  options: CreateLanguageModelOptions,
): () => Promise<LanguageModelV3> {
  const fetch = boundedFetch(options.fetch, maxReplyBytes(options.maxOutputTokens));
  if (typeof model === "string") {
    const [, provider = "", id = ""] = /^(\w+)\/(.+)$/.exec(model) ?? [];
    const load = HOSTED.get(provider.toLowerCase());
    if (load) return () => load(id, fetch);
    throw new ReadOnlyChildError(
      "invalid-options",
      `model: expected "anthropic/ID" or "openai/ID", got ${JSON.stringify(model)}. Any other model needs a base URL`,
    );
  }
  const { id, ...endpoint } = parseOptions(endpointSchema, { model }).model;
  return async () => {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    const settings = { ...endpoint, name: "compatible", includeUsage: true, fetch };
    return createOpenAICompatible(settings)(id);
  };
}

/**
 * A model for the AI SDK's `streamText` and `generateText` that talks to its provider as the child
 * does. A model object of your own gets the same requests, but keeps its own connection.
 */
export async function createLanguageModel(
  model: string | CompatibleEndpoint | LanguageModelV3,
  options: CreateLanguageModelOptions = {},
): Promise<LanguageModelV3> {
  const isObject = Object(model).specificationVersion === "v3";
  const inner = isObject ? (model as LanguageModelV3) : await chooseProvider(model, options)();
  const { provider, modelId, supportedUrls } = inner;
  const { images = isObject || typeof model === "string" } = options;
  return {
    specificationVersion: "v3",
    provider,
    modelId,
    supportedUrls,
    doGenerate: (call) => inner.doGenerate(withProviderRules(call, provider, images)),
    doStream: (call) => inner.doStream(withProviderRules(call, provider, images)),
  };
}
