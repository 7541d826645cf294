import { expect, test } from "vitest";
import { at, exported, message, response, session, turn } from "../testing/records.ts";

const usage = (inputTokens: number, fields = {}) => ({ inputTokens, outputTokens: 1, ...fields });
const priced = (estimatedCostMicroUsd: number) => ({ pricingId: "list", estimatedCostMicroUsd });

test("content is cut to the limit, marker included", () => {
  const [step] = exported({
    messages: [message("a", 1, { content: `\ud800${"😀".repeat(5000)}` })],
  }).steps;
  expect(step?.message).toBe(`\uFFFD${"😀".repeat(2039)} …[truncated by export bound]`);
  expect(step?.extra).toMatchObject({ truncated: true, original_bytes: 20_003 });
});

const records = {
  messages: [message("a", 1), message("b", 5)],
  turns: [
    turn("t1", 1, { assistantMessageId: "a", receipt: { usage: usage(10, priced(100_000)) } }),
    turn("t0", 0, { receipt: { usage: usage(20, priced(200_000)) } }),
    turn("t2", 2, { receipt: { usage: usage(300) } }),
    turn("t3", 0, { assistantMessageId: "b", receipt: { usage: usage(4000) } }),
  ],
};

test("cut records count in the recorded total alone", () => {
  const result = exported(records, { limits: { messages: 1 } });
  expect(result.final_metrics).toEqual({
    total_prompt_tokens: 30,
    total_completion_tokens: 2,
    total_cost_usd: 0.3,
    total_steps: 2,
    extra: {
      recorded: { total_prompt_tokens: 4330, total_completion_tokens: 4, total_cost_usd: 0.3 },
    },
  });
  expect(result.extra).toEqual({ messages_truncated: true, voice_sessions_truncated: false });
  const headline = exported(records, {
    limits: { messages: 1 },
    totals: "recorded",
  }).final_metrics;
  expect(headline).toMatchObject({ total_prompt_tokens: 4330, extra: { cost_incomplete: true } });
  expect(exported(records, { limits: { messages: null } }).final_metrics?.extra).toEqual({
    cost_incomplete: true,
  });
});

test("a session's usage stands for its responses, and a cut session's messages stay", () => {
  const voiceSessions = [
    session("kept", 0, {
      usage: usage(50),
      responses: [response("r1", 1, { usage: usage(40) })],
    }),
    session("cut", 2, {
      responses: [response("r2", 3, { assistantMessageId: "a", usage: usage(700) })],
    }),
  ];
  const result = exported(
    { messages: [message("a", 3)], voiceSessions },
    { limits: { voiceSessions: 1 }, exportedAt: at(9) },
  );
  expect(result.final_metrics).toMatchObject({
    total_prompt_tokens: 40,
    extra: { recorded: { total_prompt_tokens: 750 } },
  });
  expect(result.steps[1]?.extra?.details_omitted).toBe(true);
  expect(result.extra).toMatchObject({
    voice_sessions_truncated: true,
    exported_at: "1970-01-01T00:00:09.000000Z",
  });
});

test("odd usage is repaired with a warning", () => {
  const odd = { inputTokens: 5, outputTokens: -1, cachedInputTokens: 9 };
  const { steps, warned } = exported({
    turns: [
      turn("odd", 1, { receipt: { providerCallCount: 0, usage: odd } }),
      turn("none", 2, { receipt: { providerCallCount: 0, usage: { inputTokens: 0 } } }),
    ],
  });
  expect(steps.map((step) => [step.metrics, step.llm_call_count])).toEqual([
    [{ prompt_tokens: 5, completion_tokens: 0, cached_tokens: 5 }, undefined],
    [undefined, 0],
  ]);
  expect(warned).toEqual(Array(3).fill("usage_adjusted"));
});
