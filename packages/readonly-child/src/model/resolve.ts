import type { LanguageModelV3 } from "@ai-sdk/provider";
import { ReadOnlyChildError } from "../errors.ts";
import { fromAiSdk } from "./ai-sdk.ts";
import { chooseProvider } from "./choose.ts";
import { fromPi } from "./pi.ts";
import type { AiSdkModel, ChildModel, ModelOption, PiModel, PiModelRegistry } from "./types.ts";

interface ModelOptions {
  model?: ModelOption;
  modelRegistry?: PiModelRegistry;
  stream?: boolean;
  fetch?: typeof fetch;
  maxOutputTokens?: number;
}

function invalid(message: string): ReadOnlyChildError {
  return new ReadOnlyChildError("invalid-options", `model: ${message}`);
}

export const missingModel = (): ReadOnlyChildError =>
  invalid(
    'required, as there is no default. Give "anthropic/ID", "openai/ID", { baseURL, id } or a model object',
  );

/** Checks the `model` option without loading a provider, reading a key or using the network. */
export function resolveModel(options: ModelOptions): ChildModel {
  const { model, modelRegistry, stream, maxOutputTokens } = options;
  if (model == null) throw missingModel();
  const fields: Record<string, unknown> = Object(model);
  if (typeof fields.turn === "function") return model as ChildModel;
  if (fields.specificationVersion !== undefined) {
    const version = String(fields.specificationVersion);
    if (version === "v3" || version === "v4")
      return fromAiSdk(model as AiSdkModel, { stream: stream ?? false, maxOutputTokens });
    throw invalid(`expected an AI SDK model of version v3 or v4, got ${version}`);
  }
  if (fields.api !== undefined && fields.provider !== undefined) {
    if (modelRegistry) return fromPi(model as PiModel, modelRegistry);
    throw invalid("a pi model needs modelRegistry");
  }
  const load = chooseProvider(model, options);
  let loading: Promise<LanguageModelV3> | undefined;
  return {
    async turn(request) {
      loading ??= load();
      return fromAiSdk(await loading, { stream: stream ?? true, maxOutputTokens }).turn(request);
    },
  };
}
