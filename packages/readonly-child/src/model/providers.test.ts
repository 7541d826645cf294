import { readFileSync } from "node:fs";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { AuthStorage, ModelRegistry } from "@earendil-works/pi-coding-agent";
import { describe, expect, test, vi } from "vitest";
import { type RunReadOnlyChildOpts, runReadOnlyChild } from "../index.ts";
import { piModel } from "../testing/pi.ts";
import { type Script, THREE_CALLS } from "../testing/server.ts";
import { hashTree, MARKER } from "../testing/tree.ts";
import { SIGNATURE } from "../testing/wire.ts";
import { API_KEY, createWorld } from "../testing/world.ts";

const { cwd, home, play } = await createWorld();

function hosted(provider: string, model: string) {
  return (baseURL: string) => {
    process.env[`${provider}_BASE_URL`] = baseURL;
    process.env[`${provider}_API_KEY`] = API_KEY;
    return { model };
  };
}

const PROVIDERS = {
  "anthropic/ID": hosted("ANTHROPIC", "anthropic/claude-sonnet-5-6"),
  "openai/ID": hosted("OPENAI", "openai/gpt-6.1-sol"),
  compatible: (baseURL: string) => ({ model: { baseURL, id: "local", apiKey: API_KEY } }),
  pi: (baseURL: string) => piModel(baseURL, ModelRegistry.inMemory(AuthStorage.inMemory())),
  "Anthropic object": (baseURL: string) => ({
    model: createAnthropic({ baseURL, apiKey: API_KEY })("claude-sonnet-5-6"),
  }),
  "OpenAI object": (baseURL: string) => ({
    model: createOpenAI({ baseURL, apiKey: API_KEY })("gpt-6.1-sol"),
  }),
  "compatible object": (baseURL: string) => ({
    model: createOpenAICompatible({ name: "x", baseURL, apiKey: API_KEY })("local"),
  }),
};
type Provider = keyof typeof PROVIDERS;

async function ask(
  provider: Provider,
  script: Script,
  options: Partial<RunReadOnlyChildOpts> = {},
) {
  const { baseURL, requests } = play(script);
  delete process.env.ANTHROPIC_API_KEY;
  delete process.env.OPENAI_API_KEY;
  const handoff = await runReadOnlyChild({
    cwd,
    task: "Where is the needle?",
    ...PROVIDERS[provider](baseURL),
    ...options,
  });
  return { ...handoff.structured, requests };
}

describe.each(Object.keys(PROVIDERS) as Provider[])("%s", (provider) => {
  const streams = !provider.endsWith("object");

  test("makes three calls, then answers", async () => {
    const result = await ask(provider, THREE_CALLS);
    expect(result).toMatchObject({
      ok: true,
      prose: "The needle is in src/a.ts:2.",
      steps: 4,
      toolCalls: 3,
      usage: { inputTokens: 400, outputTokens: 40, cachedInputTokens: 160, estimated: false },
    });
    expect(result.requests.map(({ results }) => results)).toEqual([0, 1, 2, 3]);
    expect(Boolean(result.requests[0]?.body.stream)).toBe(streams);
    expect(result.requests[3]?.raw).toContain("src/a.ts:2: const needle = 2;");
    const tools = result.requests[0]?.body.tools;
    expect(tools.map((tool) => (tool.function ?? tool).name)).toEqual([
      "read",
      "grep",
      "find",
      "ls",
    ]);
  });

  test("answers parallel calls, sends nothing from outside the root and changes nothing in it", async () => {
    const before = hashTree(cwd);
    const paths = [
      "../app-old/secret.txt",
      `${home}/app-old`,
      "out-file",
      "out-dir/secret.txt",
      ".env",
      "to-env",
      ".git/config",
      "pipe",
      "loop",
      ".",
    ];
    const calls = paths.flatMap((path): [string, object][] => [
      ["read", { path }],
      ["grep", { pattern: "needle", path }],
    ]);
    calls.push(["write", { path: "README.md", content: "changed" }]);
    const result = await ask(provider, [{ calls }, { text: ["One, ", "two."] }]);
    expect(result).toMatchObject({ ok: true, prose: "One, two.", toolCalls: 21 });
    expect(result.requests[1]?.results).toBe(21);
    expect(result.requests[1]?.raw).toContain("There is no tool");
    for (const { raw } of result.requests) expect(raw).not.toContain(MARKER);
    expect(hashTree(cwd)).toBe(before);
  });

  test("a blank answer fails, and an earlier remark does not stand in", async () => {
    const result = await ask(provider, [
      { text: "Let me look.", calls: [["ls", {}]] },
      { text: " \n" },
    ]);
    expect(result).toMatchObject({ ok: false, code: "empty-output", scratchPath: null });
    expect(result.partialPath).toBeUndefined();
  });

  test("a reply cut at the token limit fails and is kept", async () => {
    const result = await ask(provider, [{ text: "It is in", stop: "length" }]);
    expect(result.code).toBe("output-limit");
    expect(readFileSync(result.partialPath as string, "utf8")).toBe("It is in");
  });

  test("a 401 fails at once, without the key that the server quoted", async () => {
    const { requests, ...result } = await ask(provider, [{ status: 401 }]);
    expect(result).toMatchObject({
      ok: false,
      code: "provider",
      error: "HTTP 401: Refused the key [redacted]",
    });
    expect(JSON.stringify(result)).not.toContain(API_KEY);
    expect(requests).toHaveLength(1);
  });

  test("a 429 is retried, and a lasting 500 fails", async () => {
    const headers = { "retry-after": "0" };
    expect((await ask(provider, [{ status: 429, headers }, { text: "Done." }])).prose).toBe(
      "Done.",
    );
    const result = await ask(provider, [{ status: 500, headers }], { maxRetries: 1 });
    expect(result.error).toContain("HTTP 500");
    expect(result.requests).toHaveLength(2);
  });

  test.each(["cut", "reset"] as const)("a reply that is %s fails", async (fault) => {
    const result = await ask(provider, [{ text: "It is in", fault }], { maxRetries: 0 });
    expect(result).toMatchObject({ ok: false, code: "provider" });
    const partial = result.partialPath && readFileSync(result.partialPath, "utf8");
    if (fault === "cut") expect(partial).toBe(streams ? "It is in" : undefined);
  });

  test("abort ends a stalled request", async () => {
    const controller = new AbortController();
    const stall = () => {
      setImmediate(() => controller.abort());
      return { text: "It is", fault: "stall" as const };
    };
    const result = await ask(provider, stall, { signal: controller.signal });
    expect(result).toMatchObject({ code: "aborted", error: "aborted" });
    await result.requests[0]?.closed;
  });

  test("endless calls end in a wrap-up turn with tools forbidden", async () => {
    const script: Script = ({ body }) =>
      !body.tools || JSON.stringify(body.tool_choice)?.includes("none")
        ? { text: "So far." }
        : { calls: [["ls", {}]] };
    const result = await ask(provider, script, { maxSteps: 2 });
    expect(result).toMatchObject({ ok: true, limitReached: "maxSteps", steps: 3 });
    expect(result.prose).toMatch(/^\[Limit reached \(maxSteps\).*\]\nSo far\.$/);
  });
});

test.each(["anthropic/ID", "openai/ID", "Anthropic object", "OpenAI object"] as const)(
  "%s gets its signed reasoning back",
  async (provider) => {
    const { requests } = await ask(provider, [
      { reasoning: true, calls: [["ls", {}]] },
      { text: "Done." },
    ]);
    expect(requests[1]?.raw).toContain(SIGNATURE);
    expect(requests[1]?.raw).toContain(
      /openai/i.test(provider) ? '"store":false' : '"cache_control"',
    );
  },
);

test.each(["anthropic/ID", "openai/ID", "compatible", "compatible object"] as const)(
  "%s: broken arguments are a tool error",
  async (provider) => {
    const result = await ask(provider, [
      {
        calls: [
          ["read", '{"path": '],
          ["read", { path: 7 }],
        ],
      },
      { text: "Done." },
    ]);
    expect(result.ok).toBe(true);
    expect(result.requests[1]?.raw).toMatch(/arguments are not JSON.*Wrong arguments: path/);
  },
);

test.each(["compatible", "compatible object", "pi"] as const)(
  "%s: missing usage is estimated",
  async (provider) => {
    const { usage } = await ask(provider, [{ text: "12345678", usage: false }]);
    expect(usage).toMatchObject({ outputTokens: 2, estimated: true });
    expect(usage.inputTokens).toBeGreaterThan(100);
  },
);

test("a reported 0 is not replaced by an estimate", async () => {
  const { usage } = await ask("compatible", [
    { text: "Done.", usage: { input: 0, output: 0, cached: 0 } },
  ]);
  expect(usage).toEqual({
    inputTokens: 0,
    outputTokens: 0,
    cachedInputTokens: 0,
    estimated: false,
  });
});

test("retries a dropped connection and a 408, but no 409 or redirect", async () => {
  const headers = { "retry-after": "0" };
  expect(
    (await ask("compatible", [{ fault: "reset" }, { status: 408, headers }, { text: "Done." }])).ok,
  ).toBe(true);
  expect((await ask("compatible", [{ status: 409, headers }])).requests).toHaveLength(1);
  const elsewhere = play([{ text: "Done." }]);
  const redirected = await ask("compatible", [
    { status: 307, headers: { location: `${elsewhere.baseURL}/chat/completions` } },
  ]);
  expect(redirected.error).toContain("HTTP 307");
  expect(elsewhere.requests).toEqual([]);
});

test("a Retry-After past the deadline fails at once, with the reason and the wait", async () => {
  const result = await ask("compatible", [
    { status: 429, headers: { "retry-after": "3600" } },
    { text: "Too soon." },
  ]);
  expect(result).toMatchObject({
    code: "provider",
    error: expect.stringMatching(/HTTP 429.*3600 s, after the time limit/),
  });
});

test("a stalled stream times out and keeps what had arrived", async () => {
  const result = await ask("compatible", [{ text: "It is in", fault: "stall" }], {
    timeoutMs: 2000,
  });
  expect(result.code).toBe("timeout");
  expect(readFileSync(result.partialPath as string, "utf8")).toBe("It is in");
});

test("a missing key is a provider failure that names the variable", async () => {
  const { baseURL, requests } = play([{ text: "Done." }]);
  vi.stubEnv("ANTHROPIC_BASE_URL", baseURL).stubEnv("ANTHROPIC_API_KEY", undefined);
  const { structured } = await runReadOnlyChild({
    cwd,
    task: "?",
    model: "anthropic/claude-sonnet-5-6",
  });
  expect(structured).toMatchObject({
    code: "provider",
    error: expect.stringContaining("ANTHROPIC_API_KEY"),
  });
  expect(requests).toEqual([]);
});
