import * as z from "zod";
import { parseOptions, ReadOnlyChildError } from "../errors.ts";
import type { SessionOptions } from "../options.ts";
import { fromAiSdk } from "./ai-sdk.ts";
import { fromPi } from "./pi.ts";
import type { AiSdkModel, ChildModel, PiModel } from "./types.ts";

const endpointSchema = z.object({
  model: z.strictObject({
    baseURL: z
      .url({ protocol: /^https?$/, error: "expected an http or https URL" })
      .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "cannot hold credentials; use apiKey"),
    id: z.string().min(1),
    apiKey: z.string().optional(),
  }),
});

/** A redirect would take the files that the child has read to a host nobody chose. */
const fetchDirect: typeof fetch = (input, init) => fetch(input, { ...init, redirect: "manual" });

const HOSTED = new Map<string, (id: string) => Promise<AiSdkModel>>([
  [
    "anthropic",
    async (id) => (await import("@ai-sdk/anthropic")).createAnthropic({ fetch: fetchDirect })(id),
  ],
  [
    "openai",
    async (id) => (await import("@ai-sdk/openai")).createOpenAI({ fetch: fetchDirect })(id),
  ],
]);

function onFirstUse(load: () => Promise<AiSdkModel>, stream: boolean): ChildModel {
  let loading: Promise<AiSdkModel> | undefined;
  return {
    async turn(request) {
      loading ??= load();
      return fromAiSdk(await loading, stream).turn(request);
    },
  };
}

function invalid(message: string): ReadOnlyChildError {
  return new ReadOnlyChildError("invalid-options", `model: ${message}`);
}

export const missingModel = (): ReadOnlyChildError =>
  invalid(
    'required, as there is no default. Give "anthropic/ID", "openai/ID", { baseURL, id } or a model object',
  );

/** Checks the `model` option without loading a provider, reading a key or using the network. */
export function resolveModel({ model, modelRegistry, stream }: SessionOptions): ChildModel {
  if (model == null) throw missingModel();
  if (typeof model === "string") {
    const [, provider = "", id = ""] = /^(\w+)\/(.+)$/.exec(model) ?? [];
    const load = HOSTED.get(provider.toLowerCase());
    if (load) return onFirstUse(() => load(id), stream ?? true);
    throw invalid(
      `expected "anthropic/ID" or "openai/ID", got ${JSON.stringify(model)}. Any other model needs a base URL`,
    );
  }
  const fields: Record<string, unknown> = Object(model);
  if (typeof fields.turn === "function") return model as ChildModel;
  if (fields.specificationVersion !== undefined) {
    const version = String(fields.specificationVersion);
    if (version === "v3" || version === "v4")
      return fromAiSdk(model as AiSdkModel, stream ?? false);
    throw invalid(`expected an AI SDK model of version v3 or v4, got ${version}`);
  }
  if (fields.api !== undefined && fields.provider !== undefined) {
    if (modelRegistry) return fromPi(model as PiModel, modelRegistry);
    throw invalid("a pi model needs modelRegistry");
  }
  const { id, ...endpoint } = parseOptions(endpointSchema, { model }).model;
  return onFirstUse(async () => {
    const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
    return createOpenAICompatible({
      ...endpoint,
      name: "compatible",
      includeUsage: true,
      fetch: fetchDirect,
    })(id);
  }, stream ?? true);
}
