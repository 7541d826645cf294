import { generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, test } from "vitest";
import * as z from "zod";
import { imported } from "../../testing/logs.ts";
import { expectStrictlyValid } from "../../testing/records.ts";
import { importAiSdkMessages, importAiSdkResult } from "../index.ts";

function request() {
  const usage = {
    inputTokens: { total: 100, cacheRead: 60, cacheWrite: 10 },
    outputTokens: { total: 9, reasoning: 4 },
  };
  const call = (id: string) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: "look",
    input: JSON.stringify({ id }),
  });
  const replies = [[call("good"), call("bad")], [{ type: "text", text: "Done." }]];
  const next = () => {
    const content = replies.shift();
    return {
      content,
      usage,
      warnings: [],
      finishReason: { unified: replies.length ? "tool-calls" : "stop" },
    };
  };
  const model = new MockLanguageModelV3({
    modelId: "m",
    doGenerate: async () => next(),
    async doStream() {
      const { content, ...finish } = next();
      const chunks = content.flatMap((part) =>
        part.type === "text"
          ? [
              { type: "text-start", id: "t" },
              { type: "text-delta", id: "t", delta: part.text },
              { type: "text-end", id: "t" },
            ]
          : [part],
      );
      return {
        stream: simulateReadableStream({ chunks: [...chunks, { type: "finish", ...finish }] }),
      };
    },
  });
  const look = tool({
    inputSchema: z.object({ id: z.string() }),
    async execute({ id }) {
      if (id === "bad") throw new Error("No such id.");
      return { type: "text", value: 1 };
    },
  });
  return { model, tools: { look }, prompt: "Look.", stopWhen: stepCountIs(3) };
}

const results = [
  { source_call_id: "good", content: '{"type":"text","value":1}' },
  { source_call_id: "bad", content: "No such id.", extra: { is_error: true } },
];

test.each([generateText, streamText])("takes the SDK's own result: %#", async (run) => {
  const result = await run(request());
  const { trajectory, warnings } = await importAiSdkResult(result, {
    system: "Be brief.",
    prompt: "Look.",
  });
  expectStrictlyValid(trajectory);
  expect(warnings).toEqual([]);
  const metrics = { prompt_tokens: 100, cached_tokens: 60, completion_tokens: 9 };
  expect(trajectory.steps).toMatchObject([
    { source: "system" },
    { source: "user", message: "Look." },
    { model_name: "m", metrics, observation: { results } },
    { message: "Done.", metrics },
  ]);
  expect(trajectory.final_metrics?.total_prompt_tokens).toBe((await result.totalUsage).inputTokens);
  expect(importAiSdkMessages((await result.response).messages).trajectory.steps).toMatchObject([
    { observation: { results } },
    { message: "Done." },
  ]);
});

test("reads the UI messages that the SDK hands over to be stored", async () => {
  let messages;
  const stream = streamText(request()).toUIMessageStream({
    onError: (error) => error.message ?? error,
    onFinish: (event) => {
      messages = event.messages;
    },
  });
  await stream.pipeTo(new WritableStream());
  expect(await imported([messages])).toMatchObject({
    steps: [{ observation: { results } }, { message: "Done." }],
    warnings: [],
  });
});

test("version 4's repeats count once, and Anthropic's cache is added to its input", async () => {
  const toolInvocation = {
    state: "result",
    toolCallId: "c",
    toolName: "f",
    args: { a: 1 },
    result: 2,
  };
  const parts = [
    { type: "text", text: "Hi" },
    { type: "tool-invocation", toolInvocation },
  ];
  const { steps } = await imported([
    { role: "assistant", content: "Hi", parts, toolInvocations: [toolInvocation] },
  ]);
  expect(steps).toMatchObject([
    { message: "Hi", tool_calls: [{}], observation: { results: [{ content: "2" }] } },
  ]);
  const step = {
    text: "Hi",
    usage: { promptTokens: 3, completionTokens: 1 },
    providerMetadata: { anthropic: { cacheReadInputTokens: 50 } },
  };
  expect((await importAiSdkResult({ steps: [step] })).trajectory.steps[0]?.metrics).toMatchObject({
    prompt_tokens: 53,
    cached_tokens: 50,
  });
});

test("an image given as bytes reaches the media sink", () => {
  const saved = [];
  const content = [{ type: "image", image: Buffer.from("hi"), mediaType: "image/png" }];
  importAiSdkMessages([{ role: "user", content }], {
    saveMedia: ({ bytes }) => `${saved.push([...bytes])}`,
  });
  expect(saved).toEqual([[104, 105]]);
});

test.each([generateText, streamText])("records what toModelOutput sent: %#", async (run) => {
  const settings = request();
  const value = [
    { type: "text", text: "A chart." },
    { type: "image-data", data: "aGk=", mediaType: "image/png" },
  ];
  settings.tools.look.toModelOutput = () => ({ type: "content", value });
  const result = await run(settings);
  const saved = [];
  const saveMedia = ({ bytes }) => `${saved.push([...bytes])}.png`;
  const expected = [{ content: [{ text: "A chart." }, { source: { path: "1.png" } }] }, results[1]];
  const { trajectory } = await importAiSdkResult(result, { saveMedia });
  expect(trajectory.steps[0]?.observation?.results).toMatchObject(expected);
  expect(saved).toEqual([[104, 105]]);
  const { steps } = await imported([{ steps: await result.steps }]);
  expect(steps[0]?.observation?.results[0]?.content).toBe("A chart.\n[image/png omitted]");
});

test("turns add up, also when the history was trimmed, and a partial total says so", async () => {
  const first = await generateText(request());
  const ask = (content: string) => ({ role: "user", content });
  const messages = [ask("Look."), ...first.response.messages, ask("Again.")];
  const second = await generateText({ ...request(), prompt: undefined, messages });
  const whole = await importAiSdkResult([first, second], { messages });
  expect(whole.trajectory.steps.map((step) => step.model_name ?? step.message)).toEqual([
    "Look.",
    "m",
    "m",
    "Again.",
    "m",
    "m",
  ]);
  const trimmed = await importAiSdkResult([first, second], { messages: messages.slice(-2) });
  for (const { trajectory } of [whole, trimmed]) {
    expect(trajectory.final_metrics).toMatchObject({ total_prompt_tokens: 400 });
    expect(trajectory.final_metrics?.extra).toBeUndefined();
  }
  const partial = await importAiSdkResult(second, { messages });
  expect(partial.trajectory.final_metrics?.extra).toEqual({ usage_incomplete: true });
  expect(partial.warnings.map(({ code }) => code)).toContain("usage_missing");
});
