// What real servers do, played by a scripted one.
import { Readable } from "node:stream";
import { expect, test, vi } from "vitest";
import { runReadOnlyChild } from "../index.ts";
import { writeTree } from "../testing/tree.ts";
import { anthropic, chat } from "../testing/wire.ts";
import { API_KEY, createWorld } from "../testing/world.ts";

const { newFolder, play } = await createWorld();
const cwd = writeTree(newFolder(), { "big.txt": "some words on a line\n".repeat(3000) });
const READ = { calls: [["read", { path: "big.txt" }]] };
const DONE = { text: "Done." };

async function ask(script, { model, ...options } = {}) {
  const { baseURL, requests } = play(script);
  for (const name of ["ANTHROPIC", "OPENAI"]) {
    vi.stubEnv(`${name}_BASE_URL`, name === "OPENAI" ? baseURL : baseURL.replace(/v1$/, ""));
    vi.stubEnv(`${name}_API_KEY`, API_KEY);
  }
  model ??= { baseURL, id: "local", apiKey: API_KEY };
  const { structured } = await runReadOnlyChild({ cwd, task: "The task.", model, ...options });
  return { ...structured, requests };
}

const failing = (status, body) => ({
  respond: (response) =>
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body)),
});
const streaming = (...events) => ({
  respond(response) {
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
  },
});
const tokensOf = ({ raw }) => Math.ceil(raw.length / 3);
const counted = (reply, input) => ({ ...reply, usage: { input, output: 9, cached: 0 } });
const CLAUDE = { model: "anthropic/claude-sonnet-5-6" };

test.each([4096, 8192])(
  "a window of %i tokens holds a long investigation",
  async (contextWindow) => {
    let turns = 0;
    const result = await ask((request) => counted(++turns < 9 ? READ : DONE, tokensOf(request)), {
      contextWindow,
    });
    expect(result).toMatchObject({ prose: "Done.", toolCalls: 8 });
    expect(Math.max(...result.requests.map(tokensOf))).toBeLessThan(0.9 * contextWindow);
    expect(result.requests.at(-1).raw).toMatch(/The task.*Removed to fit.*Continue with offset/);
  },
);

test.each([
  { error: { code: 400, type: "exceed_context_size_error", message: "too long", n_ctx: 4096 } },
  { object: "error", message: "This model's maximum context length is 4096 tokens." },
  { error: { code: "context_length_exceeded", message: "Too long." } },
])("a refused size shortens the results and wraps up: %j", async (body) => {
  const script = (request) =>
    tokensOf(request) > 4096 ? failing(400, body) : request.results ? DONE : READ;
  expect(await ask(script)).toMatchObject({ ok: true, limitReached: "contextWindow" });
  expect(await ask([failing(400, body)])).toMatchObject({ code: "context-window" });
});

test("an answer from a server that dropped the task is not passed on", async () => {
  const result = await ask((request) => {
    const tokens = tokensOf(request);
    return counted(
      tokens > 4096 ? { text: "What task?" } : request.results ? DONE : READ,
      Math.min(tokens, 4096),
    );
  });
  expect(result.prose).toMatch(/^\[Limit reached \(contextWindow\).*\nDone\.$/);
});

test("a request that is only a little over the server's window is noticed too", async () => {
  const read = { calls: [["read", { path: "big.txt", limit: 600 }]] };
  const result = await ask((request) =>
    counted(request.results ? DONE : read, Math.min(tokensOf(request), 4096)),
  );
  expect(result.limitReached).toBe("contextWindow");
});

test("a task that the server cuts to the given window fails", async () => {
  const options = { task: "word ".repeat(5000), contextWindow: 4096 };
  expect(await ask([counted(DONE, 4096)], options)).toMatchObject({ code: "context-window" });
});

test("fewer tokens after old results made way are not taken for a dropped task", async () => {
  const read = (limit) => ({ calls: [["read", { path: "big.txt", limit }]] });
  const script = [counted(read(90), 1000), counted(read(900), 2500), counted(DONE, 2400)];
  const result = await ask(script, { contextWindow: 5000 });
  expect(result.prose).toBe("Done.");
});

test("a Chat Completions server gets max_tokens only on request, and no tools in a wrap-up", async () => {
  const script = [READ, { ...READ, text: "So far." }];
  const { requests, prose } = await ask(script, { maxSteps: 1 });
  expect(prose).toMatch(/So far\.$/);
  expect(requests.map(({ body }) => [body.max_tokens, body.tools?.length])).toEqual([
    [undefined, 4],
    [undefined, undefined],
  ]);
  expect((await ask([DONE], { maxOutputTokens: 99 })).requests[0].body.max_tokens).toBe(99);
});

test("Responses is told that the tools are not strict", async () => {
  const { requests } = await ask([DONE], { model: "openai/gpt-6.1-sol" });
  expect(requests[0].body.tools.map((tool) => tool.strict)).toEqual([false, false, false, false]);
});

test("Gemini gets its thought signature back", async () => {
  const { opening, closing } = chat(READ, 0);
  const extra_content = { google: { thought_signature: "signed" } };
  Object.assign(opening[0].choices[0].delta.tool_calls[0], { extra_content });
  const { requests } = await ask([streaming(...opening, closing[0]), DONE]);
  expect(requests[1].body.messages[2].tool_calls[0].extra_content).toEqual(extra_content);
});

const words = `No such model for ${API_KEY}`;
test.each([
  [[{ error: { message: words } }]],
  [{ error: words }],
  [{ message: words }],
  [{ detail: words }],
  [words],
])("the server's words are found in %j", async (body) => {
  expect((await ask([failing(400, body)])).error).toBe("HTTP 400: No such model for [redacted]");
});

test("ANTHROPIC_BASE_URL may lack /v1, and a host's fetch is used", async () => {
  const fetch = vi.fn(globalThis.fetch);
  expect((await ask([DONE], { ...CLAUDE, fetch })).ok).toBe(true);
  expect(fetch.mock.calls[0][0]).toMatch(/\d\/v1\/messages$/);
});

test("a passing error in a stream is retried before any content, and not after", async () => {
  const [start, block, delta] = anthropic(DONE, 0).opening;
  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const onRetry = vi.fn();
  expect((await ask([streaming(start, block, overloaded), DONE], { ...CLAUDE, onRetry })).ok).toBe(
    true,
  );
  expect(onRetry.mock.calls).toEqual([
    [{ reason: expect.stringContaining("Overloaded"), waitMs: expect.any(Number) }],
  ]);
  expect((await ask([streaming(start, block, delta, overloaded), DONE], CLAUDE)).error).toMatch(
    /broke off.*Overloaded/,
  );
  expect((await ask([streaming({ error: { message: "Busy", code: 503 } }), DONE])).ok).toBe(true);
  expect((await ask([streaming({ error: { message: "Bad", code: 400 } }), DONE])).error).toBe(
    "Bad",
  );
});

test.each([
  [{ stop_reason: "pause_turn" }, "provider", /paused/],
  [{ stop_reason: "model_context_window_exceeded" }, "context-window", /context window/],
  [
    { stop_reason: "refusal", stop_details: { type: "refusal", explanation: "Policy." } },
    "provider",
    /refused: Policy/,
  ],
])("%j fails by name", async (delta, code, error) => {
  const { opening, closing } = anthropic({ text: "Half" }, 0);
  const result = await ask([streaming(...opening, { ...closing[0], delta }, closing[1])], CLAUDE);
  expect(result).toMatchObject({ code, error: expect.stringMatching(error) });
});

test.each([
  ["line", "data: ".padEnd(65_536, "x"), true],
  ["body", "x".repeat(65_536), false],
  [
    "text",
    `data: ${JSON.stringify(chat({ text: "x".repeat(999) }, 0).opening[0])}\n\n`.repeat(64),
    true,
  ],
])("an endless %s is refused", async (_, chunk, stream) => {
  const forever = function* () {
    for (;;) yield chunk;
  };
  const respond = (response) => Readable.from(forever()).pipe(response.writeHead(200));
  const result = await ask([{ respond }], { stream });
  expect(result.code).toBe("reply-too-large");
  await result.requests[0].closed;
});

test("text with very few tokens for its size is not taken for a dropped task", async () => {
  const script = [counted(READ, 6000), counted(READ, 6068), counted(DONE, 6136)];
  expect((await ask(script)).prose).toBe("Done.");
});

test("lines that a wrap-up removed no longer verify a citation", async () => {
  const tooLong = failing(400, { error: { code: "context_length_exceeded" } });
  const script = [READ, { calls: [["ls", {}]] }, tooLong, { text: "big.txt:1, big.txt:1900" }];
  const { citations, requests } = await ask(script);
  expect(requests.map(({ raw }) => raw.includes("1900\\t"))).toEqual([false, true, true, false]);
  expect(citations.map(({ verified }) => verified)).toEqual([true, false]);
});
