import type { ModelRegistry } from "@earendil-works/pi-coding-agent";

/** Registers a scripted server with pi as a provider of its own. */
export function piModel(
  baseUrl: string,
  modelRegistry: ModelRegistry,
  apiKey = "dummy-key-8d2e61",
) {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  modelRegistry.registerProvider("scripted", {
    baseUrl,
    apiKey,
    api: "openai-completions",
    models: [
      {
        id: "local",
        name: "Local",
        reasoning: false,
        input: ["text"],
        cost,
        contextWindow: 100_000,
        maxTokens: 4096,
      },
    ],
  });
  return { model: modelRegistry.find("scripted", "local"), modelRegistry };
}
